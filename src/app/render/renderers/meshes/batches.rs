//! Batches: the triangles that one call can draw, and the material that is bound for it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::UVec2;
use wgpu::{AddressMode, BindGroup, FilterMode, SamplerDescriptor, TextureView};

use super::triangles::PAGE;
use crate::app::draw::Pooled;
use crate::app::render::Gpu;
use crate::app::render::resources::bilinear;
use crate::app::render::targets::COLOR_FORMAT;
use crate::model::{TextureMap, Wrap};

/// The triangles that cost one unit of work: as many as a solid has vertices.
const TRIANGLES_PER_UNIT: usize = 8;
/// The units of work that starting a draw or an instance costs.
const OVERHEAD: usize = 4;

/// A texture's address, which is its own while the meshes are held; its wrapping; and its magnification filter.
type MaterialKey = (usize, [Wrap; 2], FilterMode);

fn key_of(map: Option<&TextureMap>) -> MaterialKey {
    map.map_or((0, [Wrap::Clamp; 2], FilterMode::Linear), |map| {
        let filter = if map.is_nearest { FilterMode::Nearest } else { FilterMode::Linear };
        (Arc::as_ptr(&map.texture).addr(), map.wrap, filter)
    })
}

/// Triangles of one surface that share a page and a material.
pub struct Batch {
    /// The triangles' numbers in the pool.
    pub triangles: Range<usize>,
    /// The batch's part of the work for one instance.
    pub work: Range<usize>,
    map: Option<TextureMap>,
}

impl Batch {
    pub fn all_of(pooled: &Pooled) -> Vec<Self> {
        let mut batches: Vec<Self> = Vec::new();
        for (run, material) in pooled.surface.geometry.runs() {
            let map = material.and_then(|material| material.texture_map.as_ref());
            let [mut start, end] = [run.start, run.end].map(|at| pooled.triangles.start + at);
            while start < end {
                let stop = end.min((start / PAGE + 1) * PAGE);
                let continues =
                    |last: &mut Self| start % PAGE != 0 && key_of(last.map.as_ref()) == key_of(map);
                let first = batches.pop_if(continues).map_or(start, |last| last.triangles.start);
                let done = batches.last().map_or(0, |last| last.work.end);
                let work = done..done + OVERHEAD + (stop - first) / TRIANGLES_PER_UNIT;
                batches.push(Self { triangles: first..stop, work, map: map.cloned() });
                start = stop;
            }
        }
        batches
    }
}

#[derive(Default)]
pub struct Materials {
    textures: HashMap<usize, TextureView>,
    bind_groups: HashMap<MaterialKey, BindGroup>,
}

impl Materials {
    /// A batch's base colour texture and its sampler. A batch with no texture gets a white one.
    pub fn of(&mut self, gpu: &Gpu, Batch { map, .. }: &Batch) -> &BindGroup {
        let key @ (address, wrap, mag_filter) = key_of(map.as_ref());
        self.bind_groups.entry(key).or_insert_with(|| {
            let texture = self.textures.entry(address).or_insert_with(|| {
                let white = [(UVec2::ONE, vec![[u8::MAX; 4]])];
                let levels = map.as_ref().map_or(&white[..], |map| map.texture.levels());
                let mips = Vec::from_iter(levels.iter().map(|(_, texels)| texels.as_flattened()));
                gpu.texture(levels[0].0, COLOR_FORMAT, &mips)
            });
            let mut filter = SamplerDescriptor { mag_filter, ..bilinear() };
            filter.mipmap_filter = wgpu::MipmapFilterMode::Linear;
            [filter.address_mode_u, filter.address_mode_v] = wrap.map(|wrap| match wrap {
                Wrap::Repeat => AddressMode::Repeat,
                Wrap::Mirror => AddressMode::MirrorRepeat,
                Wrap::Clamp => AddressMode::ClampToEdge,
            });
            gpu.bind_textures(std::slice::from_ref(texture), filter)
        })
    }
}
