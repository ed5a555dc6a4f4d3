//! Going down the list of adapters until one draws.

use anyhow::{Error, Result, anyhow};
use wgpu::InstanceDescriptor;

use super::crashes::Watch;
use super::order::Rank;
use super::{
    ADVICE, Backend, Candidate, Description, Preferences, demotion, in_one_line, none_found,
};
use crate::app::jobs::catching_panics;
use crate::app::render::Gpu;
use crate::app::text;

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
