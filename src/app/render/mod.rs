//! Draws a [`DrawList`], redoing only what has changed since the last one.
//!
//! The surface pass writes an id and a depth for each pixel, and the picture is shaded from those.
//! Edges and shadows are smoothed by taking the mean of several such samples; what an adapter
//! cannot afford at once is added frame by frame while the camera rests. A change of hover redraws
//! the outlines, and a move within one object only the marks.

mod gpu;
mod image;
mod instances;
mod meshes;
mod passes;
mod pipelines;
mod plan;
mod readback;
mod reference;
mod schedule;
mod sun;
mod targets;
mod tessellation;
mod triangles;
mod uniforms;

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use glam::UVec2;

use crate::app::draw::{DrawList, View};
use crate::app::progress::Progress;
pub use gpu::Gpu;
pub use image::Image;
use instances::{Marks, SolidBuffers};
use meshes::MeshBuffers;
use passes::Passes;
use pipelines::Pipelines;
use plan::Plan;
pub use readback::Readback;
use reference::ReferencePass;
pub use schedule::{Budget, Until};
use schedule::{PASSES_PER_SAMPLE, Schedule, Sweep};
use targets::Targets;
pub use tessellation::{Tessellated, Tessellation};
use uniforms::{Uniforms, ViewBuffer};

/// How much a renderer has done since it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Totals {
    pub solids_uploaded: usize,
    /// Into samples and shadows; outlines aside. Triangles count as the solids that they cost.
    pub solids_drawn: usize,
}

pub struct Renderer {
    gpu: Gpu,
    pub budget: Budget,
    output_format: wgpu::TextureFormat,
    pipelines: Pipelines,
    targets: Targets,
    shadow_map: wgpu::TextureView,
    sun_buffer: ViewBuffer,
    view_buffers: Vec<ViewBuffer>,
    solids: SolidBuffers,
    meshes: MeshBuffers,
    plan: Plan,
    /// Made when it is first asked for.
    reference: Option<ReferencePass>,
    overlays: [Marks; 3],
    /// What the textures show.
    drawn: Option<DrawList>,
    sun: Option<View>,
    schedule: Schedule,
    solids_drawn: usize,
}

impl Renderer {
    pub fn offscreen(gpu: &Gpu) -> Self {
        Self::new(gpu, pipelines::COLOR_FORMAT)
    }

    /// Offscreen, with each shader's source rewritten, as a driver's compiler might or a fault would.
    pub fn with_shaders(gpu: &Gpu, rewrite: &dyn Fn(&str) -> String) -> Self {
        Self::build(gpu, pipelines::COLOR_FORMAT, rewrite)
    }

    /// Something for an offscreen renderer to draw into.
    pub fn offscreen_target(gpu: &Gpu, size: UVec2) -> wgpu::TextureView {
        targets::texture(&gpu.device, size, pipelines::COLOR_FORMAT)
    }

    /// `output_format` has 8 bits a channel and does not encode sRGB itself.
    pub fn new(gpu: &Gpu, output_format: wgpu::TextureFormat) -> Self {
        Self::build(gpu, output_format, &str::to_owned)
    }

    fn build(
        gpu: &Gpu,
        output_format: wgpu::TextureFormat,
        rewrite: &dyn Fn(&str) -> String,
    ) -> Self {
        let pipelines = Pipelines::new(&gpu.device, output_format, rewrite);
        let shadow_map = targets::texture(
            &gpu.device,
            UVec2::splat(sun::SHADOW_MAP_SIDE),
            pipelines::DEPTH_FORMAT,
        );
        Self {
            gpu: gpu.clone(),
            budget: Budget::of(gpu.adapter.get_info().device_type),
            output_format,
            targets: Targets::new(&gpu.device, &pipelines.layouts, &shadow_map, UVec2::ONE),
            shadow_map,
            sun_buffer: ViewBuffer::new(gpu, &pipelines.layouts.view),
            meshes: MeshBuffers::new(gpu, &pipelines.layouts, Arc::default()),
            plan: Plan::default(),
            reference: None,
            pipelines,
            view_buffers: Vec::new(),
            solids: SolidBuffers::new(gpu),
            overlays: Default::default(),
            drawn: None,
            sun: None,
            schedule: Schedule::default(),
            solids_drawn: 0,
        }
    }

    /// Whether another frame would add to the picture.
    pub fn is_refining(&self) -> bool {
        !self.schedule.is_whole(self.plan.work())
            || self.schedule.wants_sample(self.plan.work(), self.budget)
    }

    /// While some objects are not in the picture yet: the share that is.
    pub fn share_drawn(&self) -> Option<f32> {
        let (drawn, count) = (self.schedule.objects_drawn(), self.plan.work());
        (drawn < count).then(|| drawn as f32 / count as f32)
    }

    pub fn totals(&self) -> Totals {
        Totals { solids_uploaded: self.solids.uploaded, solids_drawn: self.solids_drawn }
    }

    /// Draws one frame into `target`, and lets `finish` draw over it.
    pub fn draw(
        &mut self,
        list: &DrawList,
        target: &wgpu::TextureView,
        finish: impl FnOnce(&mut wgpu::RenderPass<'static>),
    ) -> Result<()> {
        self.update(list, |renderer, list| {
            renderer.advance(list);
            Ok(())
        })?;
        let marks: Vec<_> = list.marks.iter().map(|marks| Marks::new(&self.gpu, marks)).collect();
        self.submit(list, 0, |passes, encoder| finish(&mut passes.output(encoder, target, &marks)));
        self.gpu.check()
    }

    /// Draws frame after frame's share of the work, with nobody looking.
    pub fn finish(&mut self, list: &DrawList, until: Until, progress: &Progress) -> Result<()> {
        self.update(list, |renderer, list| {
            while let Some(share) =
                renderer.schedule.share_towards(until, renderer.plan.work(), renderer.budget)
            {
                progress.set("Drawing", share)?;
                // Or the bar would tell only how much has been asked for.
                renderer.gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
                renderer.advance(list);
            }
            Ok(())
        })
    }

    /// The finished picture, with all of its samples.
    pub fn snapshot(
        &mut self,
        list: &DrawList,
        finish: impl FnOnce(&mut wgpu::RenderPass<'static>),
    ) -> Result<Image> {
        self.finish(list, Until::Smooth, &Progress::default())?;
        let target = targets::texture(&self.gpu.device, list.size, self.output_format);
        self.draw(list, &target, finish)?;
        let bytes = Readback::start(&self.gpu, target.texture()).wait()?;
        let swapped = self.output_format == wgpu::TextureFormat::Bgra8Unorm;
        let pixel = |&[a, g, b, _]: &[u8; 4]| if swapped { [b, g, a] } else { [a, g, b] };
        Ok(Image { size: list.size, pixels: bytes.as_chunks().0.iter().map(pixel).collect() })
    }

    /// The buffer that the picture of `list` is shaded from. Each texel is two `u32`: an id,
    /// which the list's meshes can identify, and the bits of its depth.
    pub fn read_identities(&mut self, list: &DrawList) -> Result<Readback> {
        self.finish(list, Until::Centered, &Progress::default())?;
        Ok(Readback::start(&self.gpu, self.targets.centered.texture.texture()))
    }

    /// The volumes of `list` as plain triangles, one tessellation for each view, and a buffer of them like
    /// that of [`Self::read_identities`], whose depths are the hardware's own.
    pub fn read_reference(&mut self, list: &DrawList) -> Result<(Vec<Tessellation>, Readback)> {
        self.gpu.check_size(list.size)?;
        let tessellations: Vec<_> =
            list.views.iter().map(|view| Tessellation::new(&list.solids, view)).collect();
        let pass = self.reference.get_or_insert_with(|| ReferencePass::new(&self.gpu));
        let drawn = pass.draw(&self.gpu, list.size, &tessellations);
        Ok((tessellations, Readback::start(&self.gpu, drawn.texture())))
    }

    /// Forgets what `list` has made stale, lets `add` draw, and brings the kept picture up to date.
    fn update(
        &mut self,
        list: &DrawList,
        add: impl FnOnce(&mut Self, &DrawList) -> Result<()>,
    ) -> Result<()> {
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
        let new_solids = changed(|a, b| !a.solids.is_clone_of(&b.solids));
        if new_solids {
            self.solids.update(&self.gpu, &list.solids);
        }
        let new_meshes = changed(|a, b| !Arc::ptr_eq(&a.meshes, &b.meshes));
        if new_meshes {
            self.meshes.update(&self.pipelines.layouts, list.meshes.clone());
        }
        if new_meshes || changed(|a, b| a.solids.count() != b.solids.count()) {
            self.plan = Plan::new(list.solids.count(), &list.meshes);
        }
        let new_overlays = changed(|a, b| {
            !a.overlays().into_iter().zip(b.overlays()).all(|(a, b)| Arc::ptr_eq(a, b))
        });
        if new_overlays {
            self.overlays = list.overlays().map(|marks| Marks::new(&self.gpu, marks));
        }
        let sun =
            list.bounds.zip(list.views.first()).and_then(|(bounds, view)| sun::view(bounds, view));
        let new_shadows = std::mem::replace(&mut self.sun, sun) != sun || new_solids || new_meshes;
        let new_views = changed(|a, b| {
            (a.size, a.scale_factor, &a.views) != (b.size, b.scale_factor, &b.views)
        });
        if new_shadows || new_views {
            let shadows = if new_shadows { Sweep::default() } else { self.schedule.shadows };
            self.schedule = Schedule { shadows, ..Schedule::default() };
        }

        let before = self.schedule;
        let added = add(self, list);
        let new_mask = self.schedule.centered != before.centered
            || changed(|a, b| (&a.hover, &a.selection) != (&b.hover, &b.selection));
        let new_tint = changed(|a, b| a.hover_style != b.hover_style);
        if new_mask || new_tint || new_overlays || self.schedule != before {
            self.submit(list, 0, |passes, encoder| {
                if new_mask {
                    passes.mask(encoder, self.budget.for_outlines());
                }
                passes.picture(encoder, &self.overlays);
            });
        }
        added.and(self.gpu.check())
    }

    /// One frame's share of the drawing.
    fn advance(&mut self, list: &DrawList) {
        let count = self.plan.work();
        let mut samples =
            self.budget.samples_per_frame(list.size.element_product() as usize, count);
        if !self.schedule.is_whole(count) {
            self.advance_centered(list);
            samples -= 1;
        }
        while samples > 0
            && self.schedule.is_whole(count)
            && self.schedule.wants_sample(count, self.budget)
        {
            self.advance_jittered(list);
            samples -= 1;
        }
    }

    fn advance_centered(&mut self, list: &DrawList) {
        let (count, most) = (self.plan.work(), self.budget.objects);
        let objects = self.schedule.centered.advance(PASSES_PER_SAMPLE * count, most);
        // Shadows wait for the objects. Until then a slice of none keeps stale ones out of the map.
        let most_casters = if self.schedule.is_centered(count) { most } else { 0 };
        let casters = self.schedule.shadows.advance(count, most_casters).zip(self.sun);
        if let Some((_, sun)) = &casters {
            self.sun_buffer.write(&self.gpu, &Uniforms::for_shadow_map(sun));
        }
        self.solids_drawn += objects.as_ref().map_or(0, Range::len)
            + casters.as_ref().map_or(0, |(casters, _)| casters.len());
        self.submit(list, 0, |passes, encoder| {
            if let Some((casters, sun)) = casters {
                passes.shadows(encoder, &self.shadow_map, &self.sun_buffer, &sun, casters);
            }
            if let Some(objects) = objects {
                passes.surfaces(encoder, 0, objects);
            }
            passes.shade(encoder, 0);
        });
    }

    fn advance_jittered(&mut self, list: &DrawList) {
        let (count, sample) =
            (PASSES_PER_SAMPLE * self.plan.work(), 1 + self.schedule.finished_jittered);
        let objects =
            self.schedule.jittered.advance(count, self.budget.objects).unwrap_or_default();
        let is_last = objects.end == count;
        if is_last {
            (self.schedule.jittered, self.schedule.finished_jittered) = (Sweep::default(), sample);
        }
        self.solids_drawn += objects.len();
        self.submit(list, sample, |passes, encoder| {
            passes.surfaces(encoder, sample, objects);
            if is_last {
                passes.shade(encoder, sample);
            }
        });
    }

    /// Runs some passes with the views set up for one of the samples.
    fn submit(
        &self,
        list: &DrawList,
        sample: usize,
        record: impl FnOnce(&Passes, &mut wgpu::CommandEncoder),
    ) {
        let Self { gpu, pipelines, targets, solids, meshes, plan, view_buffers, .. } = self;
        for (view, buffer) in list.views.iter().zip(view_buffers) {
            buffer.write(gpu, &Uniforms::new(view, self.sun.as_ref(), list.scale_factor, sample));
        }
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        record(
            &Passes { list, pipelines, targets, solids, meshes, plan, view_buffers },
            &mut encoder,
        );
        gpu.queue.submit([encoder.finish()]);
    }
}
