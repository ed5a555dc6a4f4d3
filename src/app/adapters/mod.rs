//! Choosing a graphics adapter, and falling back to the next when a driver fails.
//!
//! `order.rs` ranks the adapters, and [`AdapterSearch`] tries them in that order. A driver that crashes ends the process, so
//! `crashes.rs` leaves a note, and the next run tries that driver last. This file has the user's preferences, and the
//! messages about adapters.

mod crashes;
mod order;
mod search;

use std::path::Path;

use anyhow::{Error, Result, anyhow};
use wgpu::{Backends, InstanceDescriptor, PowerPreference};

use crate::app::render::Gpu;
use crate::app::text;
pub use crashes::Crashes;
use order::Rank;
pub use order::{AdapterDescription, AdapterKind, Backend};
pub use search::AdapterSearch;

const ADVICE: &str = "\
Install a graphics driver with Vulkan, Metal, Direct3D 12, OpenGL 3.3 or OpenGL ES 3. A software one will do; on
Debian or Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers
These commands need no adapter: raypick pick, raypick cast, raypick path, raypick info, raypick fit";

/// wgpu's environment variables, with which a user can exclude adapters.
const BACKEND_VARIABLE: &str = "WGPU_BACKEND";
const NAME_VARIABLE: &str = "WGPU_ADAPTER_NAME";

/// An adapter that is not open yet.
pub struct AdapterCandidate {
    pub description: AdapterDescription,
    instance: wgpu::Instance,
    adapter: wgpu::Adapter,
}

impl AdapterCandidate {
    /// Starts a backend, and asks it for its adapters.
    pub fn enumerate(backend: Backend, mut descriptor: InstanceDescriptor) -> Vec<Self> {
        descriptor.backends = backend.flag();
        // wgpu validates indirect draws with a shader of its own, and loses the whole device if a driver rejects that
        // shader. Nothing here is drawn indirectly.
        descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        let instance = wgpu::Instance::new(descriptor);
        let adapters = pollster::block_on(instance.enumerate_adapters(backend.flag()));
        let candidate = |(index, adapter): (usize, wgpu::Adapter)| {
            let description = AdapterDescription::new(backend, index, &adapter.get_info());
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
    name_filter: String,
    power: PowerPreference,
    pub crashes: Crashes,
}

impl Preferences {
    /// Reads wgpu's environment variables, and the notes of earlier crashes.
    pub fn from_environment() -> Self {
        Self {
            backends: Backend::among(Backends::from_env().unwrap_or(Backends::all())),
            name_filter: std::env::var(NAME_VARIABLE).unwrap_or_default().to_lowercase(),
            power: PowerPreference::from_env().unwrap_or_default(),
            crashes: Crashes::read(),
        }
    }

    pub fn allows(&self, adapter: &AdapterDescription) -> bool {
        adapter.name.to_lowercase().contains(&self.name_filter)
    }

    pub fn rank(&self, adapter: &AdapterDescription) -> Rank {
        Rank::new(adapter, self.power, &self.crashes)
    }
}

/// The error for when no adapter is found at all.
pub fn no_adapter_error() -> Error {
    let is_set = |variable: &&str| std::env::var_os(variable).is_some();
    let set_variables =
        Vec::from_iter([BACKEND_VARIABLE, NAME_VARIABLE].into_iter().filter(is_set));
    let (restriction, cause) = if set_variables.is_empty() {
        let backends = Backend::among(Backends::all());
        let names = Vec::from_iter(backends.iter().map(|backend| format!("{backend:?}")));
        (String::new(), format!("no driver of {} lists one", names.join(" or ")))
    } else {
        let variables = set_variables.join(" and ");
        let cause = format!("no driver lists one that is allowed; try without {variables}");
        (format!(" that matches {variables}"), cause)
    };
    anyhow!("no graphics adapter was found{restriction}.\n{ADVICE}\nCause: {cause}")
}

/// Tells the user that a backend or an adapter is tried last, and which crash note causes that.
pub fn tried_last_message(subject: &str, note: &Path) -> String {
    let subject = text::printable(subject);
    let note = text::path(note);
    format!("{subject} crashed in an earlier run, so it is tried last. To undo that, delete {note}")
}

/// An error as one printable line. wgpu's errors have many lines, and include text from the driver.
pub fn in_one_line(error: &Error) -> String {
    text::printable(&Vec::from_iter(format!("{error:#}").split_whitespace()).join(" "))
}
