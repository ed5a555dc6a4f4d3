//! Draws a [`DrawList`], redoing only what has changed since the last one.
//!
//! This is deferred shading: the G-buffer pass writes an id, a depth, a normal and a colour for each pixel, and
//! the picture is shaded from those. Edges and shadows are smoothed by TAA-style accumulation of jittered
//! samples; what an adapter cannot afford at once is added frame by frame while the camera rests. A change of
//! hover redraws the outlines, and a move within one object only the cursor's overlay.

mod composite;
mod frame;
mod gpu;
mod phases;
mod pipelines;
mod plan;
mod readback;
mod reference;
mod renderers;
mod resources;
mod schedule;
mod sun;
mod targets;
mod uniforms;

use anyhow::Result;
use glam::UVec2;
use wgpu::{RenderPass, TextureFormat, TextureView};

use crate::app::draw::{DrawList, View};
use crate::app::image::Image;
use crate::progress::Progress;
use frame::Frame;
pub use gpu::Gpu;
use phases::Phase;
use pipelines::Compiler;
use plan::Plan;
pub use readback::{Capture, Readback};
use reference::ReferencePass;
pub use reference::{Tessellated, Tessellation};
pub use renderers::Totals;
use renderers::{Stale, Triangles};
use schedule::Schedule;
pub use schedule::{Budget, Until};
use targets::{COLOR_FORMAT, Target};
use uniforms::Uniforms;

pub struct Renderer {
    pub budget: Budget,
    output_format: TextureFormat,
    frame: Frame,
    /// The pass for `verify`, which is made when it is first asked for.
    reference: Option<ReferencePass>,
    /// The list that the targets show.
    drawn: Option<DrawList>,
    sun: Option<View>,
    schedule: Schedule,
    totals: Totals,
}

impl Renderer {
    /// `output_format` has 8 bits a channel and does not encode sRGB itself.
    pub fn new(gpu: &Gpu, output_format: TextureFormat) -> Self {
        Self::compile(&Compiler { gpu, output_format, rewrite: &str::to_owned })
    }

    pub fn offscreen(gpu: &Gpu) -> Self {
        Self::new(gpu, COLOR_FORMAT)
    }

    /// An offscreen renderer with each shader's source rewritten, as a driver's compiler might or a fault would.
    pub fn with_shaders(gpu: &Gpu, rewrite: &dyn Fn(&str) -> String) -> Self {
        Self::compile(&Compiler { gpu, output_format: COLOR_FORMAT, rewrite })
    }

    /// Something for an offscreen renderer to draw into.
    pub fn offscreen_target(gpu: &Gpu, size: UVec2) -> TextureView {
        gpu.render_target(size, COLOR_FORMAT)
    }

    fn compile(compiler: &Compiler) -> Self {
        Self {
            budget: Budget::of(compiler.gpu.adapter.get_info().device_type),
            output_format: compiler.output_format,
            frame: Frame::new(compiler),
            reference: None,
            drawn: None,
            sun: None,
            schedule: Schedule::default(),
            totals: Totals::default(),
        }
    }

    /// Whether another frame would add to the picture.
    pub fn is_refining(&self) -> bool {
        self.schedule.share_towards(Until::Smooth, self.budget).is_some()
    }

    /// The share of the objects that is in the picture, while some are not.
    pub fn share_drawn(&self) -> Option<f32> {
        let Schedule { work, samples, drawn, .. } = self.schedule;
        (samples == 0 && drawn < work).then(|| drawn as f32 / work as f32)
    }

    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// Draws one frame into `target`, and lets `finish` draw over it.
    pub fn draw(
        &mut self,
        list: &DrawList,
        target: &TextureView,
        finish: impl FnOnce(&mut RenderPass<'static>),
    ) -> Result<()> {
        self.update(list, |renderer| {
            renderer.advance(list);
            Ok(())
        })?;
        self.frame.present(target, finish);
        self.frame.gpu.check()
    }

    /// Draws frame after frame's share of the work, with nobody looking.
    pub fn finish(&mut self, list: &DrawList, until: Until, progress: &Progress) -> Result<()> {
        self.update(list, |renderer| {
            while let Some(share) = renderer.schedule.share_towards(until, renderer.budget) {
                progress.set("Drawing", share)?;
                // Without this wait, the bar would tell only how much has been asked for.
                renderer.frame.gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
                renderer.advance(list);
            }
            Ok(())
        })
    }

    /// The finished picture, with all of its samples.
    pub fn snapshot(
        &mut self,
        list: &DrawList,
        finish: impl FnOnce(&mut RenderPass<'static>),
    ) -> Result<Image> {
        self.finish(list, Until::Smooth, &Progress::default())?;
        let target = self.frame.gpu.render_target(list.size, self.output_format);
        self.draw(list, &target, finish)?;
        let bytes = Readback::start(&self.frame.gpu, &target).wait()?;
        let is_bgra = self.output_format == TextureFormat::Bgra8Unorm;
        let pixel = |&[a, g, b, _]: &[u8; 4]| if is_bgra { [b, g, a] } else { [a, g, b] };
        Ok(Image { size: list.size, pixels: bytes.as_chunks().0.iter().map(pixel).collect() })
    }

    /// Starts to read back all that `verify` compares with rays.
    pub fn capture(&mut self, list: &DrawList) -> Result<Capture> {
        self.finish(list, Until::Centered, &Progress::default())?;
        let Self { frame, reference, .. } = self;
        let ids = Readback::start(&frame.gpu, &frame.targets.get(&frame.gpu, Target::PickedIds));
        let tessellate = |view| Tessellation::new(&list.solids, view);
        let tessellations = Vec::from_iter(list.views.iter().map(tessellate));
        let pass = match reference {
            Some(pass) => pass,
            None => reference.insert(ReferencePass::new(frame)?),
        };
        Ok(Capture {
            size: list.size,
            ids,
            meshes: list.meshes.clone(),
            reference: pass.read(frame, list.size, &tessellations, list.section),
            tessellations,
            subpixel_step: pass.subpixel_step,
        })
    }

    /// Forgets what `list` has made stale, lets `add` draw, and brings the composite up to date. It leaves the
    /// views at the centred sample.
    fn update(&mut self, list: &DrawList, add: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.frame.gpu.check_size(list.size)?;
        let stale = self.prepare(list);
        let before = self.schedule;
        let added = add(self);
        let by_adding = if before.samples == 0 { Stale::OutlineMask } else { Stale::Composite };
        self.set_sample(list, 0);
        let stale = stale.max((self.schedule != before).then_some(by_adding));
        if stale >= Some(Stale::OutlineMask) {
            composite::draw_mask(&mut self.frame, list, self.budget.for_outlines());
        }
        if stale.is_some() {
            composite::draw(&mut self.frame, list);
            self.frame.submit();
        }
        added.and(self.frame.gpu.check())
    }

    /// Hands `list` to the renderers, and takes the schedule back as far as it has to go.
    fn prepare(&mut self, list: &DrawList) -> Option<Stale> {
        self.frame.guides = list.guides;
        let Frame { gpu, solids, meshes, overlays, plan, see_through_plan, targets, light, .. } =
            &mut self.frame;
        let sun = list.bounds.and_then(|bounds| sun::view(bounds, list.views.first()?));
        let old = self.drawn.replace(list.clone()).filter(|_| sun == self.sun);
        let stale = old.map_or(Some(Stale::ShadowMap), |old| stale_by_views(&old, list));
        let stale = stale.max(solids.prepare(gpu, list, &mut self.totals));
        let stale = stale.max(meshes.prepare(list)).max(overlays.prepare(gpu, list));
        if stale == Some(Stale::Plan) {
            *plan = Plan::new(list.solids.count(), meshes.runs(Triangles::All));
            *see_through_plan = Plan::of(meshes.runs(Triangles::SeeThrough));
        }
        if stale >= Some(Stale::ShadowMap) {
            light.write(gpu, sun.as_slice(), |sun| Uniforms::for_shadow_map(list, sun));
            (self.sun, self.schedule.shadows) = (sun, None);
        }
        if stale >= Some(Stale::Samples) {
            let (work, see_through_work) = (plan.work(), see_through_plan.work());
            targets.resize(list.size, see_through_work > 0);
            self.schedule =
                Schedule { work, see_through_work, samples: 0, drawn: 0, ..self.schedule };
        }
        stale
    }

    /// Draws one frame's share of the samples. Until the picture is whole, that is one step.
    fn advance(&mut self, list: &DrawList) {
        let pixels = list.size.element_product() as usize;
        for step in 0..self.budget.samples_per_frame(pixels, self.schedule.work) {
            if !self.is_refining() || (step > 0 && !self.schedule.is_whole()) {
                break;
            }
            let (sample, mut slices) = self.schedule.advance(self.budget);
            slices.retain(|&(phase, _)| phase != Phase::Shadow || self.sun.is_some());
            self.totals.solids_drawn += slices.iter().map(|(_, work)| work.len()).sum::<usize>();
            self.set_sample(list, sample);
            self.frame.add_to_sample(sample, slices);
        }
    }

    fn set_sample(&mut self, list: &DrawList, sample: usize) {
        let uniforms = |view: &View| Uniforms::new(list, view, self.sun.as_ref(), sample);
        self.frame.views.write(&self.frame.gpu, &list.views, uniforms);
    }
}

/// What a change of the section, the views or the highlights makes stale.
fn stale_by_views(old: &DrawList, new: &DrawList) -> Option<Stale> {
    if old.section != new.section {
        Some(Stale::ShadowMap)
    } else if (old.size, old.scale_factor, &old.views, old.guides)
        != (new.size, new.scale_factor, &new.views, new.guides)
    {
        Some(Stale::Samples)
    } else if (&old.hover, &old.selection) != (&new.hover, &new.selection) {
        Some(Stale::OutlineMask)
    } else {
        (old.hover_style != new.hover_style).then_some(Stale::Composite)
    }
}
