//! Finding an adapter that draws: one ordered list, which is gone down until one does.

mod crashes;
mod order;

use std::path::Path;

use anyhow::{Error, Result, anyhow};
use wgpu::{Backends, InstanceDescriptor, PowerPreference};

use crate::app::jobs::catching_panics;
use crate::app::render::Gpu;
use crate::app::text;
pub use crashes::Crashes;
use crashes::Watch;
use order::Rank;
pub use order::{Backend, Description, Kind};

const ADVICE: &str = "\
Install a graphics driver with Vulkan, Metal, Direct3D 12, OpenGL 3.3 or OpenGL ES 3. A software one will do; on
Debian or Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers
These commands need no adapter: raypick pick, raypick cast, raypick path, raypick info";

/// wgpu's variables by which a user leaves some adapters out.
const BACKEND_VARIABLE: &str = "WGPU_BACKEND";
const NAME_VARIABLE: &str = "WGPU_ADAPTER_NAME";

/// An adapter that is not open yet.
pub struct Candidate {
    pub description: Description,
    instance: wgpu::Instance,
    adapter: wgpu::Adapter,
}

impl Candidate {
    /// Starts a backend, and asks it for its adapters.
    pub fn all_of(backend: Backend, mut descriptor: InstanceDescriptor) -> Vec<Self> {
        descriptor.backends = backend.flag();
        // Nothing is drawn indirectly, and a driver that rejects the shader for checking that
        // would cost the whole device.
        descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        let instance = wgpu::Instance::new(descriptor);
        let adapters = pollster::block_on(instance.enumerate_adapters(backend.flag()));
        let candidate = |(index, adapter): (usize, wgpu::Adapter)| {
            let description = Description::new(backend, index, &adapter.get_info());
            Self { description, instance: instance.clone(), adapter }
        };
        adapters.into_iter().enumerate().map(candidate).collect()
    }

    pub fn open(self) -> Result<Gpu> {
        Gpu::open(self.instance, self.adapter)
    }
}

/// What decides which adapters are tried, and in which order.
pub struct Preferences {
    pub backends: Vec<Backend>,
    /// What an adapter's name has to contain, in lower case.
    pub name: String,
    pub power: PowerPreference,
    pub crashes: Crashes,
}

impl Preferences {
    pub fn of_user() -> Self {
        Self {
            backends: Backend::among(Backends::from_env().unwrap_or(Backends::all())),
            name: std::env::var(NAME_VARIABLE).unwrap_or_default().to_lowercase(),
            power: PowerPreference::from_env().unwrap_or_default(),
            crashes: Crashes::read(),
        }
    }

    pub fn allow(&self, adapter: &Description) -> bool {
        adapter.name.to_lowercase().contains(&self.name)
    }

    pub fn rank(&self, adapter: &Description) -> Rank {
        Rank::of(adapter, self.power, &self.crashes)
    }
}

/// The error for a list with nothing on it.
pub fn none_found() -> Error {
    let is_set = |variable: &&str| std::env::var_os(variable).is_some();
    let given = Vec::from_iter([BACKEND_VARIABLE, NAME_VARIABLE].into_iter().filter(is_set));
    let limit = if given.is_empty() {
        String::new()
    } else {
        format!(" that matches {}", given.join(" and "))
    };
    anyhow!("no graphics adapter was found{limit}.\n{ADVICE}")
}

/// What a user is told of a backend or an adapter that has this note against it.
pub fn demotion(subject: &str, note: &Path) -> String {
    let (subject, note) = (text::printable(subject), text::path(note));
    format!("{subject} crashed in an earlier run, so it is tried last. To undo that, delete {note}")
}

/// An error of wgpu's has many lines, and a driver's own words among them.
pub fn in_one_line(error: &Error) -> String {
    text::printable(&Vec::from_iter(format!("{error:#}").split_whitespace()).join(" "))
}

/// How far down the list a run of the program has come.
pub struct Search {
    preferences: Preferences,
    failed: Vec<Description>,
    /// The adapter that was opened last.
    current: Option<Description>,
    watch: Option<Watch>,
}

impl Search {
    pub fn begin() -> Self {
        Self { preferences: Preferences::of_user(), failed: Vec::new(), current: None, watch: None }
    }

    /// Runs `work` on the first adapter that does not fail at it. An error that is not the adapter's is returned.
    pub fn headless<T>(mut work: impl FnMut(&Gpu) -> Result<T>) -> Result<T> {
        let mut search = Self::begin();
        loop {
            let gpu =
                search.open(|_| InstanceDescriptor::new_without_display_handle_from_env(), Ok)?;
            search.has_started();
            let done = catching_panics(|| work(&gpu));
            match gpu.check_when_idle() {
                Ok(()) => return done,
                Err(failure) => search.reject(&failure),
            }
        }
    }

    /// Opens the first adapter that has not failed yet, and with which `start` succeeds.
    pub fn open<T>(
        &mut self,
        descriptor: impl Fn(Backend) -> InstanceDescriptor,
        mut start: impl FnMut(Gpu) -> Result<T>,
    ) -> Result<T> {
        let mut unstarted = self.preferences.backends.clone();
        let mut found = Vec::new();
        let mut seen = Vec::from_iter(unstarted.iter().map(|backend| backend.identity()));
        loop {
            // A backend is started only if it may have the best adapter: merely starting OpenGL delays the first frame.
            while let Some(backend) = self.take_promising(&mut unstarted, &found) {
                let candidates = self.list(backend, descriptor(backend));
                seen.extend(candidates.iter().map(|it| it.description.identity()));
                found.extend(candidates);
                found.sort_by_key(|it| self.preferences.rank(&it.description));
            }
            if found.is_empty() {
                return Err(self.none_left());
            }
            let candidate = found.remove(0);
            self.watch(candidate.description.identity());
            self.current = Some(candidate.description.clone());
            match catching_panics(|| start(candidate.open()?)) {
                Ok(started) => {
                    self.tell_of_crashes(&seen);
                    return Ok(started);
                }
                Err(failure) => self.reject(&failure),
            }
        }
    }

    /// Says that the open adapter works, so that from now on only a crash is held against it.
    pub fn has_started(&mut self) {
        if let Some(watch) = &mut self.watch {
            watch.has_started();
        }
    }

    /// Strikes the open adapter off the list, and says why.
    pub fn reject(&mut self, failure: &Error) {
        if let Some(adapter) = self.current.take() {
            let title = text::printable(&adapter.title());
            text::warn(&format!("{title} failed: {}", in_one_line(failure)));
            self.failed.push(adapter);
        }
    }

    /// The adapter that was struck off last.
    pub fn last_failed(&self) -> Option<&Description> {
        self.failed.last()
    }

    /// Takes the backend out that may have a better adapter than any of `found`, which are in order.
    fn take_promising(&self, unstarted: &mut Vec<Backend>, found: &[Candidate]) -> Option<Backend> {
        let best_of = |backend: Backend| Rank::best_of(backend, &self.preferences.crashes);
        let backend = unstarted.iter().copied().min_by_key(|&it| best_of(it))?;
        if found.first().is_some_and(|it| self.preferences.rank(&it.description) < best_of(backend))
        {
            return None;
        }
        unstarted.retain(|&other| other != backend);
        Some(backend)
    }

    /// A backend's adapters that are still to be tried.
    fn list(&mut self, backend: Backend, descriptor: InstanceDescriptor) -> Vec<Candidate> {
        self.watch(backend.identity());
        let listed = catching_panics(|| Ok(Candidate::all_of(backend, descriptor)));
        let mut candidates = listed.unwrap_or_else(|failure| {
            text::warn(&format!("{} failed: {}", backend.identity(), in_one_line(&failure)));
            Vec::new()
        });
        candidates.retain(|it| self.preferences.allow(&it.description));
        candidates.retain(|it| !self.failed.contains(&it.description));
        candidates
    }

    fn watch(&mut self, identity: String) {
        // The last watch has to end first, since there is one at a time.
        self.watch = None;
        self.watch = Some(Watch::begin(identity));
    }

    /// Warns of each of the backends and adapters in `seen` that was passed over for having crashed.
    fn tell_of_crashes(&self, seen: &[String]) {
        let in_use = self.current.iter().flat_map(|it| [it.identity(), it.backend.identity()]);
        let in_use = Vec::from_iter(in_use);
        for identity in seen.iter().filter(|it| !in_use.contains(it)) {
            if let Some(note) = self.preferences.crashes.note_of(identity) {
                text::warn(&demotion(identity, note));
            }
        }
    }

    fn none_left(&self) -> Error {
        if self.failed.is_empty() {
            return none_found();
        }
        let titles = Vec::from_iter(self.failed.iter().map(|it| text::printable(&it.title())));
        anyhow!("every graphics adapter has failed: {}.\n{ADVICE}", titles.join("; "))
    }
}
