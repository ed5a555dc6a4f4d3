//! What is known of an adapter before it is opened, and the order in which adapters are tried.

use std::path::Path;

use serde::{Deserialize, Serialize};
use wgpu::{Backends, DeviceType, PowerPreference};

use super::crashes::Crashes;
use crate::app::render::kind_of;

/// The graphics APIs, from the most preferred to the least. On Windows, Intel's Vulkan driver is reported to crash
/// where its Direct3D 12 does not.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Backend {
    Dx12,
    Metal,
    Vulkan,
    Gl,
}

impl Backend {
    /// Those of `wanted` that this system may have, in order.
    pub fn among(wanted: Backends) -> Vec<Self> {
        let usable = wanted & wgpu::Instance::enabled_backend_features();
        let all = [Self::Dx12, Self::Metal, Self::Vulkan, Self::Gl];
        all.into_iter().filter(|backend| usable.contains(backend.flag())).collect()
    }

    pub fn flag(self) -> Backends {
        match self {
            Self::Dx12 => Backends::DX12,
            Self::Metal => Backends::METAL,
            Self::Vulkan => Backends::VULKAN,
            Self::Gl => Backends::GL,
        }
    }

    /// How a crash is remembered that came before the backend had named an adapter.
    pub fn identity(self) -> String {
        format!("the {self:?} backend")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Discrete,
    Integrated,
    Virtual,
    Software,
    /// OpenGL does not say what a card is.
    Other,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub name: String,
    pub backend: Backend,
    /// The adapter's place among its backend's, as the system lists them.
    pub index: usize,
    pub kind: Kind,
    pub driver: String,
}

impl Description {
    pub fn new(backend: Backend, index: usize, info: &wgpu::AdapterInfo) -> Self {
        let kind = match kind_of(info) {
            DeviceType::DiscreteGpu => Kind::Discrete,
            DeviceType::IntegratedGpu => Kind::Integrated,
            DeviceType::VirtualGpu => Kind::Virtual,
            DeviceType::Cpu => Kind::Software,
            DeviceType::Other => Kind::Other,
        };
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        Self { name: info.name.clone(), backend, index, kind, driver }
    }

    pub fn title(&self) -> String {
        format!("{} on {:?}", self.name, self.backend)
    }

    /// How a crash is remembered. It has the driver's version, so that a new driver gets a new chance.
    pub fn identity(&self) -> String {
        format!("{} ({})", self.title(), self.driver)
    }
}

impl Crashes {
    /// The note of a crash of this adapter, or of its whole backend.
    pub fn note_against(&self, adapter: &Description) -> Option<&Path> {
        self.note_of(&adapter.identity()).or(self.note_of(&adapter.backend.identity()))
    }
}

/// An adapter's place in the order. Each field counts for more than all those after it, and the least goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    has_crashed: bool,
    is_software: bool,
    backend: Backend,
    lacks_wanted_power: bool,
    index: usize,
}

impl Rank {
    pub fn of(adapter: &Description, power: PowerPreference, crashes: &Crashes) -> Self {
        let wanted_kind = match power {
            PowerPreference::HighPerformance => Some(Kind::Discrete),
            PowerPreference::LowPower => Some(Kind::Integrated),
            PowerPreference::None => None,
        };
        Self {
            has_crashed: crashes.note_against(adapter).is_some(),
            is_software: adapter.kind == Kind::Software,
            backend: adapter.backend,
            lacks_wanted_power: wanted_kind.is_some_and(|kind| kind != adapter.kind),
            index: adapter.index,
        }
    }

    /// The best that any adapter of a backend can have.
    pub fn best_of(backend: Backend, crashes: &Crashes) -> Self {
        let has_crashed = crashes.note_of(&backend.identity()).is_some();
        Self { has_crashed, is_software: false, backend, lacks_wanted_power: false, index: 0 }
    }
}
