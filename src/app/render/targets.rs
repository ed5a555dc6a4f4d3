//! The render targets: the textures that phases draw into and read from.

use std::collections::HashMap;

use glam::UVec2;
use wgpu::{BindGroup, TextureFormat, TextureView};

use super::Gpu;
use super::resources::bilinear;
use super::sun::SHADOW_MAP_SIDE;

/// The format of colours. It holds sRGB values, which the shaders encode themselves.
pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub const ID_RANGES_FORMAT: TextureFormat = TextureFormat::Rg32Uint;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    ShadowMap,
    /// The G-buffer's id and depth. Jittered samples have their own, so that the centred one is kept.
    Ids,
    /// The G-buffer's shading normal and base colour.
    NormalColor,
    /// What the rule for coincident faces needs to know of the nearest face.
    Faces,
    Depth,
    /// The accumulation buffer: the mean of the shaded samples so far.
    History,
    OutlineMask,
    /// The history with overlay layers and outlines.
    Composite,
    /// The caller's texture, whose format the caller chooses.
    Output,
    ReferenceIds,
    ReferenceDepth,
}

impl Target {
    pub fn format(self) -> TextureFormat {
        match self {
            Self::ShadowMap | Self::Depth | Self::ReferenceDepth => TextureFormat::Depth32Float,
            Self::Ids | Self::NormalColor | Self::ReferenceIds => TextureFormat::Rg32Uint,
            Self::Faces => TextureFormat::Rgba32Uint,
            Self::History | Self::OutlineMask | Self::Composite | Self::Output => COLOR_FORMAT,
        }
    }
}

/// Each texture and bind group is made when it is first used.
#[derive(Default)]
pub struct Targets {
    size: UVec2,
    /// Whether [`Target::Ids`] stands for the texture of the jittered samples.
    pub is_jittered: bool,
    textures: HashMap<(Target, bool), TextureView>,
    inputs: HashMap<(&'static [Target], bool), BindGroup>,
}

impl Targets {
    pub fn resize(&mut self, size: UVec2) {
        if std::mem::replace(&mut self.size, size) != size {
            self.textures.retain(|&(target, _), _| target == Target::ShadowMap);
            self.inputs.clear();
        }
    }

    pub fn get(&mut self, gpu: &Gpu, target: Target) -> TextureView {
        let size =
            if target == Target::ShadowMap { [SHADOW_MAP_SIDE; 2].into() } else { self.size };
        let entry = self.textures.entry((target, self.is_jittered && target == Target::Ids));
        entry.or_insert_with(|| gpu.render_target(size, target.format())).clone()
    }

    pub fn insert(&mut self, target: Target, texture: TextureView) {
        self.textures.insert((target, false), texture);
    }

    pub fn release(&mut self, targets: &[Target]) {
        self.textures.retain(|(target, _), _| !targets.contains(target));
    }

    /// The bind group through which a phase reads these targets.
    pub fn as_inputs(&mut self, gpu: &Gpu, targets: &'static [Target]) -> &BindGroup {
        let textures = Vec::from_iter(targets.iter().map(|&target| self.get(gpu, target)));
        let entry = self.inputs.entry((targets, self.is_jittered));
        entry.or_insert_with(|| gpu.bind_textures(&textures, bilinear()))
    }
}
