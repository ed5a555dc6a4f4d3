//! Draws a [`DrawList`], redoing only what has changed since the last one.
//!
//! The surface pass writes an id and a depth for each pixel, and the picture is shaded from those.
//! Edges and shadows are smoothed by taking the mean of several such samples; an adapter that cannot
//! afford them all at once adds one a frame while the camera rests. A change of hover redraws the
//! outlines, and a move within one object only the marks.

mod gpu;
mod image;
mod instances;
mod passes;
mod pipelines;
mod readback;
mod sun;
mod targets;
mod uniforms;

use std::sync::Arc;

use anyhow::Result;
use glam::UVec2;

use crate::app::draw::{DrawList, View};
pub use gpu::Gpu;
pub use image::Image;
use instances::{Marks, Solids};
use passes::Passes;
use pipelines::Pipelines;
pub use readback::Readback;
use targets::Targets;
use uniforms::{SAMPLES, Uniforms, ViewBuffer};

/// Pixels that a graphics card is given to shade in one frame: five samples of 1080p.
const HARDWARE_PIXELS_PER_FRAME: usize = 10_500_000;
/// Drawing an object costs about as much as shading this many pixels.
const PIXELS_PER_OBJECT: usize = 50;

pub struct Renderer {
    gpu: Gpu,
    /// What a frame may spend on samples. It always gets one.
    pixels_per_frame: usize,
    output_format: wgpu::TextureFormat,
    pipelines: Pipelines,
    targets: Targets,
    shadow_map: wgpu::TextureView,
    sun_buffer: ViewBuffer,
    view_buffers: Vec<ViewBuffer>,
    solids: Solids,
    volumes: Marks,
    /// What the textures show.
    drawn: Option<DrawList>,
    sun: Option<View>,
    samples: usize,
}

impl Renderer {
    pub fn offscreen(gpu: &Gpu) -> Self {
        Self::new(gpu, pipelines::COLOR_FORMAT)
    }

    /// `output_format` has 8 bits a channel and does not encode sRGB itself.
    pub fn new(gpu: &Gpu, output_format: wgpu::TextureFormat) -> Self {
        let pipelines = Pipelines::new(&gpu.device, output_format);
        let shadow_map = targets::texture(
            &gpu.device,
            UVec2::splat(sun::SHADOW_MAP_SIDE),
            pipelines::DEPTH_FORMAT,
        );
        Self {
            gpu: gpu.clone(),
            pixels_per_frame: if gpu.is_software() { 0 } else { HARDWARE_PIXELS_PER_FRAME },
            output_format,
            targets: Targets::new(&gpu.device, &pipelines.layouts, &shadow_map, UVec2::ONE),
            shadow_map,
            sun_buffer: ViewBuffer::new(gpu, &pipelines.layouts.view),
            pipelines,
            view_buffers: Vec::new(),
            solids: Solids::default(),
            volumes: Marks::default(),
            drawn: None,
            sun: None,
            samples: 0,
        }
    }

    /// Whether another frame would make the picture smoother.
    pub fn is_refining(&self) -> bool {
        self.samples < SAMPLES.len()
    }

    /// Draws one frame into `target`, and lets `finish` draw over it.
    pub fn draw(
        &mut self,
        list: &DrawList,
        target: &wgpu::TextureView,
        finish: impl FnOnce(&mut wgpu::RenderPass<'static>),
    ) -> Result<()> {
        let cost = list.size.element_product() as usize + list.solids.len() * PIXELS_PER_OBJECT;
        self.update(list, (self.pixels_per_frame / cost.max(1)).max(1))?;
        let marks: Vec<_> = list.marks.iter().map(|marks| Marks::new(&self.gpu, marks)).collect();
        self.submit(list, 0, |passes, encoder| finish(&mut passes.output(encoder, target, &marks)));
        self.gpu.check()
    }

    /// The finished picture, with all of its samples.
    pub fn snapshot(
        &mut self,
        list: &DrawList,
        finish: impl FnOnce(&mut wgpu::RenderPass<'static>),
    ) -> Result<Image> {
        self.update(list, SAMPLES.len())?;
        let target = targets::texture(&self.gpu.device, list.size, self.output_format);
        self.draw(list, &target, finish)?;
        let bytes = Readback::start(&self.gpu, target.texture()).wait()?;
        let swapped = self.output_format == wgpu::TextureFormat::Bgra8Unorm;
        let pixel = |&[a, g, b, _]: &[u8; 4]| if swapped { [b, g, a] } else { [a, g, b] };
        Ok(Image { size: list.size, pixels: bytes.as_chunks().0.iter().map(pixel).collect() })
    }

    /// The buffer that the picture of `list` is shaded from. Each texel is two `u32`: the object's
    /// index plus 1, or 0 for none, and the bits of its depth.
    pub fn read_identities(&mut self, list: &DrawList) -> Result<Readback> {
        self.update(list, 0)?;
        Ok(Readback::start(&self.gpu, self.targets.centered.texture.texture()))
    }

    /// Brings the kept picture up to `list`. It adds up to `more_samples`, and always has the first.
    fn update(&mut self, list: &DrawList, more_samples: usize) -> Result<()> {
        self.gpu.check_size(list.size)?;
        let drawn = self.drawn.replace(list.clone());
        let changed = |differs: fn(&DrawList, &DrawList) -> bool| {
            drawn.as_ref().is_none_or(|old| differs(old, list))
        };

        if self.targets.size != list.size {
            self.targets = Targets::new(
                &self.gpu.device,
                &self.pipelines.layouts,
                &self.shadow_map,
                list.size,
            );
        }
        let layout = &self.pipelines.layouts.view;
        self.view_buffers.resize_with(list.views.len(), || ViewBuffer::new(&self.gpu, layout));
        let new_solids = changed(|a, b| !Arc::ptr_eq(&a.solids, &b.solids));
        if new_solids {
            self.solids = Solids::new(&self.gpu, &list.solids);
        }
        let new_volumes = changed(|a, b| !Arc::ptr_eq(&a.volumes, &b.volumes));
        if new_volumes {
            self.volumes = Marks::new(&self.gpu, &list.volumes);
        }
        self.update_shadows(list, new_solids);

        let new_scene = new_solids
            || changed(|a, b| {
                (a.size, a.scale_factor, &a.views) != (b.size, b.scale_factor, &b.views)
            });
        let first = if new_scene { 0 } else { self.samples };
        self.samples = (first + more_samples).clamp(1, SAMPLES.len());
        for number in first..self.samples {
            self.submit(list, number, |passes, encoder| passes.sample(encoder, number));
        }
        let new_mask =
            new_scene || changed(|a, b| (a.hover, a.selection) != (b.hover, b.selection));
        let new_tint = changed(|a, b| a.hover_style != b.hover_style);
        if new_mask || new_tint || new_volumes || first < self.samples {
            self.submit(list, 0, |passes, encoder| {
                if new_mask {
                    passes.mask(encoder);
                }
                passes.picture(encoder, &self.volumes);
            });
        }
        self.gpu.check()
    }

    fn update_shadows(&mut self, list: &DrawList, new_solids: bool) {
        let sun =
            list.bounds.zip(list.views.first()).and_then(|(bounds, view)| sun::view(bounds, view));
        let moved = std::mem::replace(&mut self.sun, sun) != sun;
        if let Some(sun) = sun.filter(|_| moved || new_solids) {
            self.sun_buffer.write(&self.gpu, &Uniforms::for_shadow_map(&sun));
            self.submit(list, 0, |passes, encoder| {
                passes.shadows(encoder, &self.shadow_map, &self.sun_buffer, &sun)
            });
        }
    }

    /// Runs some passes with the views set up for one of the samples.
    fn submit(
        &self,
        list: &DrawList,
        sample: usize,
        record: impl FnOnce(&Passes, &mut wgpu::CommandEncoder),
    ) {
        let Self { gpu, pipelines, targets, solids, view_buffers, .. } = self;
        for (view, buffer) in list.views.iter().zip(view_buffers) {
            buffer.write(gpu, &Uniforms::new(view, self.sun.as_ref(), list.scale_factor, sample));
        }
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        record(&Passes { list, pipelines, targets, solids, view_buffers }, &mut encoder);
        gpu.queue.submit([encoder.finish()]);
    }
}
