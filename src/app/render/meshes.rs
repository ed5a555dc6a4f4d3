//! Triangles, instances and textures on the GPU. Each is sent when it is first drawn, so that a large
//! model is spread over as many frames as its drawing is.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::UVec2;
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{
    BindGroup, BindGroupLayout, BindingResource, Buffer, RenderPass, TextureFormat, TextureView,
};

use super::instances::upload;
use super::pipelines::{COLOR_FORMAT, Layouts};
use super::plan::{INSTANCES_PER_PAGE, Stretch};
use super::{Gpu, targets, triangles};
use crate::app::draw::Meshes;
use crate::app::import::{Paint, Wrap};

/// A texture's address, which is its own for as long as the meshes are held. 0 is plain white.
type Address = usize;

/// A texture, how it wraps, and whether it is blocky.
type PaintKey = (Address, [Wrap; 2], bool);

pub struct MeshBuffers {
    gpu: Gpu,
    page_layout: BindGroupLayout,
    paint_layout: BindGroupLayout,
    meshes: Arc<Meshes>,
    pages: Vec<OnceCell<BindGroup>>,
    instances: Vec<OnceCell<Buffer>>,
    textures: RefCell<HashMap<Address, TextureView>>,
    paints: RefCell<HashMap<PaintKey, BindGroup>>,
}

impl MeshBuffers {
    pub fn new(gpu: &Gpu, layouts: &Layouts, meshes: Arc<Meshes>) -> Self {
        Self {
            gpu: gpu.clone(),
            page_layout: layouts.page.clone(),
            paint_layout: layouts.color.clone(),
            pages: vec![OnceCell::new(); meshes.pooled_triangles().div_ceil(triangles::PAGE)],
            instances: vec![OnceCell::new(); meshes.instances.len().div_ceil(INSTANCES_PER_PAGE)],
            textures: RefCell::default(),
            paints: RefCell::default(),
            meshes,
        }
    }

    /// Keeps the triangles and textures if they are the same.
    pub fn update(&mut self, layouts: &Layouts, meshes: Arc<Meshes>) {
        let old = std::mem::replace(self, Self::new(&self.gpu, layouts, meshes));
        if self.meshes.has_pool_of(&old.meshes) {
            (self.pages, self.textures, self.paints) = (old.pages, old.textures, old.paints);
        }
    }

    /// The ids of some pieces, as `shaders/ranges.wgsl` takes them. There has to be one.
    pub fn bind_ids(&self, pass: &mut RenderPass, pieces: &[usize]) {
        /// Every adapter takes this, and so many rows hold the most pieces that are not neighbours.
        const MAX_WIDTH: usize = 2048;
        let mut ranges: Vec<_> = pieces.iter().map(|&piece| self.meshes.ids_of(piece)).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|[next, more], [first, count]| {
            (*first + *count == *next).then(|| *count += *more).is_some()
        });
        let width = ranges.len().min(MAX_WIDTH);
        ranges.resize(ranges.len().next_multiple_of(width), ranges[ranges.len() - 1]);
        let size = UVec2::new(width as u32, (ranges.len() / width) as u32);
        pass.set_bind_group(
            2,
            &self.page(size, TextureFormat::Rg32Uint, bytemuck::cast_slice(&ranges)),
            &[],
        );
    }

    fn page(&self, size: UVec2, format: TextureFormat, bytes: &[u8]) -> BindGroup {
        let view = self.texture(size, 1, format, bytes);
        targets::bind(&self.gpu.device, &self.page_layout, &[BindingResource::TextureView(&view)])
    }

    /// Binds their buffer, and returns their numbers in it.
    fn bind_instances(&self, pass: &mut RenderPass, instances: &Range<usize>) -> Range<u32> {
        let (number, first) =
            (instances.start / INSTANCES_PER_PAGE, instances.start % INSTANCES_PER_PAGE);
        let buffer = self.instances[number].get_or_init(|| {
            let rest = &self.meshes.instances[number * INSTANCES_PER_PAGE..];
            upload(
                &self.gpu,
                &rest[..rest.len().min(INSTANCES_PER_PAGE)],
                wgpu::BufferUsages::VERTEX,
            )
        });
        pass.set_vertex_buffer(0, buffer.slice(..));
        first as u32..(first + instances.len()) as u32
    }

    pub fn draw(&self, pass: &mut RenderPass, stretch: &Stretch, instances: &Range<usize>) {
        let number = stretch.triangles.start / triangles::PAGE;
        let page = self.pages[number].get_or_init(|| {
            let (size, texels) = triangles::page(&self.meshes, number);
            self.page(size, TextureFormat::Rgba32Uint, bytemuck::cast_slice(&texels))
        });
        pass.set_bind_group(2, page, &[]);
        let instances = self.bind_instances(pass, instances);
        pass.draw(3 * stretch.triangles.start as u32..3 * stretch.triangles.end as u32, instances);
    }

    pub fn bind_paint(&self, pass: &mut RenderPass, paint: Option<&Paint>) {
        let key = paint.map_or((0, [Wrap::Clamp; 2], false), |paint| {
            (Arc::as_ptr(&paint.texture).addr(), paint.wrap, paint.is_blocky)
        });
        let make = || {
            let (address, wrap, is_blocky) = key;
            let unpacked = || {
                let white = [(UVec2::ONE, vec![[u8::MAX; 4]])];
                let levels = paint.map_or(&white[..], |paint| paint.texture.levels());
                let bytes: Vec<_> =
                    levels.iter().map(|(_, pixels)| pixels.as_flattened()).collect();
                self.texture(levels[0].0, levels.len() as u32, COLOR_FORMAT, &bytes.concat())
            };
            let view = self.textures.borrow_mut().entry(address).or_insert_with(unpacked).clone();
            let sampler = self.sampler(wrap, is_blocky);
            targets::bind(
                &self.gpu.device,
                &self.paint_layout,
                &[BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)],
            )
        };
        pass.set_bind_group(1, &*self.paints.borrow_mut().entry(key).or_insert_with(make), &[]);
    }

    fn texture(
        &self,
        size: UVec2,
        levels: u32,
        format: TextureFormat,
        bytes: &[u8],
    ) -> TextureView {
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: levels,
            ..targets::descriptor(size, format, wgpu::TextureUsages::TEXTURE_BINDING)
        };
        let Gpu { device, queue, .. } = &self.gpu;
        device
            .create_texture_with_data(queue, &descriptor, TextureDataOrder::MipMajor, bytes)
            .create_view(&Default::default())
    }

    fn sampler(&self, wrap: [Wrap; 2], is_blocky: bool) -> wgpu::Sampler {
        let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        });
        self.gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: if is_blocky {
                wgpu::FilterMode::Nearest
            } else {
                wgpu::FilterMode::Linear
            },
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        })
    }
}
