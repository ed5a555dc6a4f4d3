//! The renderer. It draws a [`DrawList`] with wgpu, and redoes only what has changed since the last one. It knows
//! nothing of the editor, the document or picking. Its WGSL is in `shaders/`.
//!
//! # A frame
//!
//! [`Renderer::draw`] takes four steps:
//!
//! 1. Upload what differs from the last draw list, and work out which render targets that makes stale.
//! 2. Draw some of the scene: a draft or one sample while the view moves, and further samples while it rests.
//! 3. If the hover, the selection, an overlay layer or the scene's picture has changed, draw the highlight and the
//!    layers over a copy of that picture. **A pick ends here**: `draw_highlight_and_layers` hands
//!    [`DrawList::hover`] and [`DrawList::selection`] to `highlight::draw_mask` and then to `composite::draw`.
//! 4. Put the result on the screen, under the cursor's overlay and the panels.
//!
//! So a change of hover costs only steps 3 and 4, and a move of the cursor within one object only step 4.
//!
//! `phases.rs` lists the passes behind these steps, and `frame.rs` records them by walking phases, views and
//! renderers. Each kind of primitive has one module in `renderers/`, which serves all of its phases.
//!
//! # What is drawn is what is picked
//!
//! Four choices serve that promise:
//!
//! - **The picture is shaded from the G-buffer**, so `verify` checks the very buffer that is shown. One test puts a
//!   transparent surface both into the ids and into the picture.
//! - **Fragments write their own depth**, linear and scaled by a power of two, which keeps all of a float's precision.
//! - **Objects are drawn in the scene's order**, so that of two equal depths the first object wins, as it does of two
//!   equal distances in a pick.
//! - **Sums whose order matters are sealed** from the shader compiler, since fast maths may regroup them.
//!
//! # Where each technique is explained
//!
//! | Technique | At the top of |
//! | --- | --- |
//! | The order of a frame's phases | `phases.rs` |
//! | Deferred shading from the G-buffer that `verify` reads | `shaders/shading.wgsl` |
//! | The G-buffer's layout, and the pass for coincident faces | `shaders/gbuffer.wgsl` |
//! | Fragments that write their own linear depth, and sealed sums | `shaders/view.wgsl` |
//! | Weighted blended transparency | `shaders/transparency.wgsl` |
//! | Anti-aliasing by accumulating jittered samples | `jitter.rs` |
//! | Drawing a large scene in slices, over several frames | `schedule.rs` |
//! | Drafts, which are shown while the view moves | `draft.rs` |
//! | Volumes that fragments ray-cast | `shaders/solids.wgsl` |
//! | Triangles stored in textures | `renderers/meshes/triangles.rs` |
//! | Tints and outlines | `highlight.rs` |
//! | The second drawing, which `verify` compares too | `reference/mod.rs` |
//! | Specialised pipelines, and the WGSL that may not be used | `pipelines.rs` |

mod composite;
mod draft;
pub mod draw_list;
mod frame;
mod gpu;
mod highlight;
mod jitter;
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

use std::time::{Duration, Instant};

use anyhow::Result;
use glam::UVec2;
use wgpu::{RenderPass, TextureFormat, TextureView};

use crate::app::image::Image;
use crate::app::view::View;
use crate::progress::Progress;
use draw_list::DrawList;
use frame::Frame;
pub use gpu::{Gpu, adapter_kind};
use phases::Phase;
use pipelines::Compiler;
use plan::Plan;
pub use readback::{Capture, Readback};
use reference::ReferencePass;
pub use reference::{TessellatedVolume, Tessellation};
pub use renderers::Totals;
use renderers::{Stale, TriangleSet};
pub use schedule::{Budget, Until};
use schedule::{DrawStep, PhaseSlice, Schedule};
pub use sun::to_sun;
use targets::{COLOR_FORMAT, RenderTarget};
use uniforms::Uniforms;

/// While the first draft is on screen, each pass of the first exact picture is cut into this many slices. A frame then
/// compiles one or two shaders instead of all, and the window responds in between.
const FIRST_PICTURE_SLICES: usize = 4;

/// Draws one draw list after another, and keeps on the GPU what they have in common.
pub struct Renderer {
    pub budget: Budget,
    /// Whether a moving view gets a draft even if one frame could draw a whole sample.
    pub prefers_drafts: bool,
    /// How long a view has to stay unchanged to count as resting.
    pub rest_delay: Duration,
    /// When the view will count as resting, unless it moves again.
    rests_at: Instant,
    output_format: TextureFormat,
    frame: Frame,
    /// The second drawing for `verify`, which is set up by the first capture.
    reference: Option<ReferencePass>,
    /// The draw list that the render targets show.
    last_list: Option<DrawList>,
    /// The view from which the shadow map is drawn; `None` if nothing casts a shadow.
    sun: Option<View>,
    schedule: Schedule,
    /// Whether an exact picture of some object has been drawn, which compiles most of the shaders.
    has_compiled_shaders: bool,
    totals: Totals,
}

impl Renderer {
    /// `output_format` has 8 bits a channel and does not encode sRGB itself.
    pub fn new(gpu: &Gpu, output_format: TextureFormat) -> Self {
        Self::from_compiler(&Compiler { gpu, output_format, rewrite: &str::to_owned })
    }

    /// A renderer for pictures that are read back, and not shown in a window.
    pub fn offscreen(gpu: &Gpu) -> Self {
        Self::new(gpu, COLOR_FORMAT)
    }

    /// An offscreen renderer with each shader's source rewritten. Tests use this to inject a mistake, or to regroup
    /// a sum as a driver's compiler might.
    pub fn with_shaders(gpu: &Gpu, rewrite: &dyn Fn(&str) -> String) -> Self {
        Self::from_compiler(&Compiler { gpu, output_format: COLOR_FORMAT, rewrite })
    }

    /// A texture for an offscreen renderer to draw into.
    pub fn offscreen_target(gpu: &Gpu, size: UVec2) -> TextureView {
        gpu.render_target(size, COLOR_FORMAT)
    }

    fn from_compiler(compiler: &Compiler) -> Self {
        let kind = compiler.gpu.kind();
        Self {
            budget: Budget::for_adapter(kind),
            prefers_drafts: kind != wgpu::DeviceType::DiscreteGpu,
            rest_delay: Duration::ZERO,
            rests_at: Instant::now(),
            output_format: compiler.output_format,
            frame: Frame::new(compiler),
            reference: None,
            last_list: None,
            sun: None,
            schedule: Schedule::default(),
            has_compiled_shaders: false,
            totals: Totals::default(),
        }
    }

    /// Whether another frame would add to the picture.
    pub fn is_refining(&self) -> bool {
        self.schedule.fraction_done(Until::Smooth, self.budget).is_some()
    }

    /// The fraction of the objects that is in the picture; `None` once all of them are.
    pub fn fraction_drawn(&self) -> Option<f32> {
        self.schedule.fraction_shown()
    }

    /// When frames will begin to refine the picture; `None` if the view rests already.
    pub fn rests_at(&self) -> Option<Instant> {
        (self.rests_at > Instant::now()).then_some(self.rests_at)
    }

    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// Draws one frame into `target`, and lets `draw_on_top` add the panels.
    pub fn draw(
        &mut self,
        list: &DrawList,
        target: &TextureView,
        draw_on_top: impl FnOnce(&mut RenderPass<'static>),
    ) -> Result<()> {
        let has_moved = self.last_list.as_ref().is_none_or(|old| !has_same_views(old, list));
        let is_moving = has_moved || self.rests_at().is_some();
        self.update(list, is_moving, |renderer| {
            if is_moving {
                renderer.draw_moving(list);
            } else {
                renderer.refine(list);
            }
            Ok(())
        })?;
        self.frame.present(composite::final_picture(list), target, draw_on_top);
        if has_moved {
            self.rests_at = Instant::now() + self.rest_delay;
        }
        self.frame.gpu.check()
    }

    /// Does the work of as many frames as the picture needs to get as far as `until`, without presenting any.
    pub fn finish(&mut self, list: &DrawList, until: Until, progress: &Progress) -> Result<()> {
        self.update(list, false, |renderer| {
            while let Some(fraction) = renderer.schedule.fraction_done(until, renderer.budget) {
                progress.set("Drawing", fraction)?;
                // Without this wait, the progress bar would show how much work is queued, not how much is done.
                renderer.frame.gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
                renderer.refine(list);
            }
            Ok(())
        })
    }

    /// The finished picture, with all of its samples.
    pub fn snapshot(
        &mut self,
        list: &DrawList,
        draw_on_top: impl FnOnce(&mut RenderPass<'static>),
    ) -> Result<Image> {
        self.finish(list, Until::Smooth, &Progress::default())?;
        self.frame_image(list, draw_on_top)
    }

    /// Draws one frame, and reads it back.
    pub fn frame_image(
        &mut self,
        list: &DrawList,
        draw_on_top: impl FnOnce(&mut RenderPass<'static>),
    ) -> Result<Image> {
        let target = self.frame.gpu.render_target(list.size, self.output_format);
        self.draw(list, &target, draw_on_top)?;
        let bytes = Readback::start(&self.frame.gpu, &target).wait()?;
        let is_bgra = self.output_format == TextureFormat::Bgra8Unorm;
        let to_rgb = |&[first, green, third, _]: &[u8; 4]| {
            if is_bgra { [third, green, first] } else { [first, green, third] }
        };
        let (texels, _) = bytes.as_chunks();
        Ok(Image { size: list.size, pixels: texels.iter().map(to_rgb).collect() })
    }

    /// Starts to read back what `verify` compares with rays: the G-buffer's ids and depths, and the second drawing.
    pub fn capture(&mut self, list: &DrawList) -> Result<Capture> {
        self.finish(list, Until::Centered, &Progress::default())?;
        let Self { frame, reference, .. } = self;
        let ids =
            Readback::start(&frame.gpu, &frame.targets.get(&frame.gpu, RenderTarget::PickedIds));
        let tessellate = |view| Tessellation::new(&list.solids, view);
        let tessellations = Vec::from_iter(list.views.iter().map(tessellate));
        let reference = match reference {
            Some(pass) => pass,
            None => reference.insert(ReferencePass::new(frame)?),
        };
        Ok(Capture {
            size: list.size,
            ids,
            meshes: list.meshes.clone(),
            reference: reference.draw(frame, list.size, &tessellations, list.section),
            tessellations,
            subpixel_step: reference.subpixel_step,
        })
    }

    /// Brings the render targets up to date with `list`. `draw_scene` decides how much of the scene is drawn now.
    /// Afterwards the views' uniforms are those of the centred sample.
    fn update(
        &mut self,
        list: &DrawList,
        is_moving: bool,
        draw_scene: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        // 1. Upload the changes.
        self.frame.gpu.check_size(list.size)?;
        let mut stale = self.prepare(list);
        // A draft keeps the existing shadow map, so the sun does not follow its view.
        let is_draft = is_moving && self.wants_draft(list);
        if !is_draft {
            self.fit_shadow_map(list);
        }

        // 2. Draw the scene.
        let before = self.schedule;
        let scene_result = draw_scene(self);
        if self.schedule != before {
            // The outline mask depends on the ids, which change until the centred sample is finished.
            let ids_changed = before.samples == 0;
            stale =
                stale.max(Some(if ids_changed { Stale::OutlineMask } else { Stale::Composite }));
        }

        // 3. Draw over the scene, with no jitter.
        self.set_sample(list, 0);
        if let Some(stale) = stale {
            self.draw_highlight_and_layers(list, stale);
        }
        scene_result.and(self.frame.gpu.check())
    }

    /// The end of a pick: turns [`DrawList::hover`] and [`DrawList::selection`] into tints and outlines.
    ///
    /// The highlighted pieces go into a mask, which is kept until they or the ids change. The composite then draws the
    /// overlay layers, and the tints and outlines of that mask, over a copy of the scene's picture.
    fn draw_highlight_and_layers(&mut self, list: &DrawList, stale: Stale) {
        if stale >= Stale::OutlineMask {
            highlight::draw_mask(&mut self.frame, list, self.budget.for_outlines());
        }
        composite::draw(&mut self.frame, list);
        self.frame.submit();
    }

    /// Hands `list` to the renderers, and restarts whatever work it makes stale. Returns `None` if nothing is.
    fn prepare(&mut self, list: &DrawList) -> Option<Stale> {
        self.frame.guides = list.guides;
        let Frame {
            gpu, solids, meshes, overlays, plan, transparent_plan, targets, sun_view, ..
        } = &mut self.frame;
        let mut stale = match self.last_list.replace(list.clone()) {
            Some(old) => stale_by_views_or_highlights(&old, list),
            None => Some(Stale::ShadowMap),
        };
        stale = stale.max(solids.prepare(gpu, list, &mut self.totals));
        stale = stale.max(meshes.prepare(list));
        stale = stale.max(overlays.prepare(gpu, list));

        if stale == Some(Stale::Plan) {
            *plan = Plan::with_solids(list.solids.count(), meshes.runs(TriangleSet::All));
            *transparent_plan = Plan::without_solids(meshes.runs(TriangleSet::Transparent));
        }
        if stale >= Some(Stale::ShadowMap) {
            sun_view.write(gpu, self.sun.as_slice(), |sun| Uniforms::for_shadow_map(list, sun));
            self.schedule.shadows = None;
        }
        if stale >= Some(Stale::Samples) {
            let work = plan.work();
            let transparent_work = transparent_plan.work();
            targets.resize(list.size, transparent_work > 0);
            let shadows = self.schedule.shadows;
            self.schedule = Schedule { work, transparent_work, shadows, ..Schedule::default() };
        }
        stale
    }

    /// Fits the shadow map to the first view. If that moves the map, the shadows and the samples begin again.
    fn fit_shadow_map(&mut self, list: &DrawList) {
        let sun = list.bounds.and_then(|bounds| sun::view(bounds, list.views.first()?));
        if sun != self.sun {
            let Frame { gpu, sun_view, .. } = &mut self.frame;
            sun_view.write(gpu, sun.as_slice(), |sun| Uniforms::for_shadow_map(list, sun));
            self.sun = sun;
            self.schedule = Schedule { samples: 0, drawn: 0, shadows: None, ..self.schedule };
        }
    }

    /// Whether a moving view gets a draft, and not an exact sample.
    fn wants_draft(&self, list: &DrawList) -> bool {
        let is_sliced = self.schedule.work > self.budget.objects;
        (self.prefers_drafts || is_sliced) && draft::can_show(&self.frame, list)
    }

    /// Draws a draft or the first step of the centred sample, unless something of this view is drawn already.
    fn draw_moving(&mut self, list: &DrawList) {
        if self.schedule.is_begun() {
            return;
        }
        if self.wants_draft(list) {
            self.draw_draft(list);
        } else {
            self.draw_step(list);
        }
    }

    fn draw_draft(&mut self, list: &DrawList) {
        self.set_sample(list, 0);
        // A shadow map of another scene would be wrong, so the draft gets the first slice of a new one.
        if self.sun.is_some() && self.schedule.shadows.is_none() {
            let work = self.schedule.advance_shadows(self.budget.objects);
            let slices = vec![PhaseSlice { phase: Phase::Shadow, work }];
            self.frame.run_step(DrawStep { sample: 0, slices, copies_ids: false });
        }
        let drafted = draft::draw(&mut self.frame, self.budget.objects);
        self.schedule.drafted = Some(drafted);
        self.totals.work_drawn += drafted;
    }

    /// Draws as many samples as one frame can afford. Until the picture is whole, a frame takes only one step.
    fn refine(&mut self, list: &DrawList) {
        let pixels = list.size.element_product() as usize;
        for step in 0..self.budget.samples_per_frame(pixels, self.schedule.work) {
            if !self.is_refining() || (step > 0 && !self.schedule.is_whole()) {
                break;
            }
            self.draw_step(list);
        }
    }

    /// Draws the schedule's next step.
    fn draw_step(&mut self, list: &DrawList) {
        let mut budget = self.budget;
        let shows_whole_draft = self.schedule.drafted == Some(self.schedule.work);
        if shows_whole_draft && !self.has_compiled_shaders {
            budget.objects = budget.objects.min(self.schedule.work / FIRST_PICTURE_SLICES + 1);
        }
        let mut step = self.schedule.advance(budget);
        self.has_compiled_shaders |= self.schedule.is_whole() && self.schedule.work > 0;
        if self.sun.is_none() {
            step.slices.retain(|slice| slice.phase != Phase::Shadow);
        }
        self.totals.work_drawn += step.slices.iter().map(|slice| slice.work.len()).sum::<usize>();
        self.set_sample(list, step.sample);
        self.frame.run_step(step);
    }

    /// Writes each view's uniforms, with the jitter and the shadow tap of this sample.
    fn set_sample(&mut self, list: &DrawList, sample: usize) {
        let uniforms = |view: &View| Uniforms::new(list, view, self.sun.as_ref(), sample);
        self.frame.views.write(&self.frame.gpu, &list.views, uniforms);
    }
}

fn has_same_views(old: &DrawList, new: &DrawList) -> bool {
    old.size == new.size && old.scale_factor == new.scale_factor && old.views == new.views
}

/// What a change of the section, the views, the guides or the highlights makes stale.
fn stale_by_views_or_highlights(old: &DrawList, new: &DrawList) -> Option<Stale> {
    if old.section != new.section {
        Some(Stale::ShadowMap)
    } else if !has_same_views(old, new) || old.guides != new.guides {
        Some(Stale::Samples)
    } else if old.hover != new.hover || old.selection != new.selection {
        Some(Stale::OutlineMask)
    } else if old.hover_style != new.hover_style {
        Some(Stale::Composite)
    } else {
        None
    }
}
