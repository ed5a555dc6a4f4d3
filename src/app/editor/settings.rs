//! The user's choices of tool, overlays and modes. They are kept when the scene is reloaded.

use std::collections::BTreeSet;

use glam::Vec2;

use super::commands::{Toggle, ToolKind};
use crate::app::diagnose::MistakeId;
use crate::app::document::Kind;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    enabled: BTreeSet<Toggle>,
    pub tool: ToolKind,
    /// The kind of object that the Add tool makes.
    pub new_shape: Kind,
    /// The level of the BVH that the BVH overlay shows. The root is level 0.
    pub bvh_level: usize,
    /// A deliberate offset of the CPU's cursor during live verification, in physical pixels.
    pub verify_shift: Vec2,
    /// The mistake that is injected while [`Toggle::Mistake`] is on.
    pub mistake: MistakeId,
    /// The index of the model camera that was last looked through.
    pub camera: Option<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            enabled: BTreeSet::new(),
            tool: ToolKind::Select,
            new_shape: Kind::Aabb,
            bvh_level: 1,
            verify_shift: Vec2::ZERO,
            mistake: MistakeId::default(),
            camera: None,
        }
    }
}

impl Settings {
    pub fn is_on(&self, toggle: Toggle) -> bool {
        self.enabled.contains(&toggle)
    }

    /// Copies the toggles that are personal preferences, and so carry over to another scene.
    pub fn keep_preferences(&mut self, old: &Self) {
        for toggle in
            [Toggle::Grid, Toggle::OrbitsTarget, Toggle::NoSidePanel, Toggle::SidePanelWhenNarrow]
        {
            self.set(toggle, old.is_on(toggle));
        }
    }

    /// Switches a toggle on or off, and returns whether its state changed.
    pub fn set(&mut self, toggle: Toggle, is_on: bool) -> bool {
        if is_on { self.enabled.insert(toggle) } else { self.enabled.remove(&toggle) }
    }
}
