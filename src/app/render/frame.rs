//! Records the GPU commands of a frame. For each phase of `phases.rs`, it walks the views and calls the renderers.

use std::ops::Range;

use wgpu::{Color, FilterMode, RenderPass, TextureView};

use super::Gpu;
use super::draw_list::Guides;
use super::jitter::sample_weight;
use super::phases::Phase;
use super::pipelines::{Compiler, Pipelines, Program, shader};
use super::plan::{Plan, Primitive};
use super::renderers::{MeshRenderer, OverlayRenderer, SolidRenderer};
use super::resources::texture_bindings;
use super::schedule::{DrawStep, PhaseSlice};
use super::targets::{ID_RANGES_FORMAT, RenderTarget, Targets};
use super::uniforms::ViewUniforms;

/// The renderers, pipelines and render targets that phases draw with. They last from frame to frame.
pub struct Frame {
    pub gpu: Gpu,
    /// The commands since the last submission.
    pub encoder: wgpu::CommandEncoder,
    pub solids: SolidRenderer,
    pub meshes: MeshRenderer,
    pub overlays: OverlayRenderer,
    /// The pipelines that draw one full-screen triangle.
    pub fullscreen: Pipelines,
    /// The pipeline that makes an outline mask from the id buffer.
    pub mask_from_ids: Pipelines,
    /// The pipelines for the backdrop of a draft.
    pub backdrop: Pipelines,
    /// The work of drawing all pieces.
    pub plan: Plan,
    /// The work of drawing the transparent triangles alone.
    pub transparent_plan: Plan,
    pub guides: Guides,
    pub targets: Targets,
    pub views: ViewUniforms,
    /// The one view of the shadow map.
    pub sun_view: ViewUniforms,
}

impl Frame {
    pub fn new(compiler: &Compiler) -> Self {
        let fullscreen = Program {
            source: shader!(
                "fullscreen",
                "lighting",
                "guides",
                "wireframe",
                "creases",
                "shading",
                "outline"
            ),
            switches: vec![
                "READS_PBR_FACTORS",
                "HAS_TRANSPARENCY",
                "HAS_GROUND",
                "HAS_WIREFRAME",
                "HAS_CREASES",
            ],
            ..Default::default()
        };
        let mask_from_ids = Program {
            source: shader!("gbuffer", "fullscreen", "id_ranges"),
            groups: vec![texture_bindings([ID_RANGES_FORMAT])],
            ..Default::default()
        };
        let backdrop = Program {
            source: shader!("fullscreen", "guides", "draft/backdrop"),
            switches: vec!["HAS_GROUND"],
            ..Default::default()
        };
        Self {
            gpu: compiler.gpu.clone(),
            encoder: compiler.gpu.encoder(),
            solids: SolidRenderer::new(compiler),
            meshes: MeshRenderer::new(compiler),
            overlays: OverlayRenderer::new(compiler),
            fullscreen: compiler.pipelines(fullscreen),
            mask_from_ids: compiler.pipelines(mask_from_ids),
            backdrop: compiler.pipelines(backdrop),
            plan: Plan::default(),
            transparent_plan: Plan::default(),
            guides: Guides::default(),
            targets: Targets::new(compiler.output_format),
            views: ViewUniforms::default(),
            sun_view: ViewUniforms::default(),
        }
    }

    pub fn submit(&mut self) {
        let encoder = std::mem::replace(&mut self.encoder, self.gpu.encoder());
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// Begins a pass on the phase's targets. It clears them only if none of the phase's work is `done` yet.
    pub fn begin(&mut self, phase: Phase, done: usize) -> RenderPass<'static> {
        phase.begin(&self.gpu, &mut self.encoder, &mut self.targets, done)
    }

    /// Begins a pass that keeps what is in its targets.
    pub fn resume(&mut self, phase: Phase) -> RenderPass<'static> {
        self.begin(phase, 1)
    }

    pub fn copy(&mut self, from: RenderTarget, to: RenderTarget) {
        let from = self.targets.get(&self.gpu, from).texture().clone();
        let to = self.targets.get(&self.gpu, to).texture().clone();
        self.encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), to.size());
    }

    /// Binds the targets that the phase reads, as bind group 1.
    pub fn bind_inputs(&mut self, pass: &mut RenderPass, phase: Phase) {
        let inputs = phase.state().inputs;
        let filter = if phase.is_draft() { FilterMode::Nearest } else { FilterMode::Linear };
        pass.set_bind_group(1, self.targets.as_inputs(&self.gpu, inputs, filter), &[]);
    }

    /// Draws the pieces that are in `slices` of the plan's work, in every view.
    pub fn draw_pieces(&mut self, pass: &mut RenderPass, phase: Phase, slices: &[Range<usize>]) {
        self.bind_inputs(pass, phase);
        let views = if phase == Phase::Shadow { &self.sun_view } else { &self.views };
        let plan = if phase.is_transparent() { &self.transparent_plan } else { &self.plan };
        views.for_each_view(pass, |pass, _| {
            for slice in slices {
                plan.visit(slice, |run, work| match run.primitive {
                    Primitive::Solid => self.solids.draw(pass, phase, run, work),
                    Primitive::Mesh => self.meshes.draw(pass, phase, run, work),
                });
            }
        });
    }

    pub fn draw_overlays(&mut self, pass: &mut RenderPass, phase: Phase) {
        self.bind_inputs(pass, phase);
        self.views.for_each_view(pass, |pass, view| self.overlays.draw(pass, phase, view));
    }

    /// Makes the outline mask from the picture's ids.
    pub fn draw_mask_from_ids(&mut self, pass: &mut RenderPass) {
        self.bind_inputs(pass, Phase::OutlineMask);
        pass.set_pipeline(self.mask_from_ids.get(Phase::OutlineMask, &[]));
        self.views.for_each_view(pass, |pass, _| pass.draw(0..3, 0..1));
    }

    /// Lights every pixel of every view. The first sample is all that a moving frame gets, so it is spared the creases.
    fn shade(&mut self, pass: &mut RenderPass, sample: usize) {
        self.bind_inputs(pass, Phase::Shading);
        let Guides { ground, wireframe, .. } = self.guides;
        let has_transparency = self.transparent_plan.work() > 0;
        let has_creases = sample > 0;
        let switches =
            [self.meshes.has_pbr_factors, has_transparency, ground, wireframe, has_creases];
        pass.set_pipeline(self.fullscreen.get(Phase::Shading, &switches));
        self.views.for_each_view(pass, |pass, _| pass.draw(0..3, 0..1));
    }

    /// Records and submits one step of the schedule, with a pass for each of its slices.
    pub fn run_step(&mut self, step: DrawStep) {
        let DrawStep { sample, slices, copies_ids } = step;
        let weight = sample_weight(sample);
        let last_opaque = slices.iter().rposition(|slice| Phase::OPAQUE.contains(&slice.phase));
        for (index, PhaseSlice { phase, work }) in slices.into_iter().enumerate() {
            // The accumulation buffer is cleared by the first sample, and other targets by their first slice.
            let done = if phase == Phase::Shading { sample } else { work.start };
            let mut pass = self.begin(phase, done);
            pass.set_blend_constant(Color { r: weight, g: weight, b: weight, a: weight });
            if phase == Phase::Shading {
                self.shade(&mut pass, sample);
            } else {
                self.draw_pieces(&mut pass, phase, &[work]);
            }
            drop(pass);
            if copies_ids && Some(index) == last_opaque {
                self.copy(RenderTarget::Ids, RenderTarget::PickedIds);
            }
        }
        self.submit();
    }

    /// Puts `picture` and the cursor's overlay into `output`, and lets `draw_on_top` draw over them.
    pub fn present(
        &mut self,
        picture: RenderTarget,
        output: &TextureView,
        draw_on_top: impl FnOnce(&mut RenderPass<'static>),
    ) {
        self.targets.insert(RenderTarget::Output, output.clone());
        // A software adapter copies several times faster than it draws, but not every window allows a copy.
        let picture_size = self.targets.get(&self.gpu, picture).texture().size();
        let can_copy = output.texture().usage().contains(wgpu::TextureUsages::COPY_DST)
            && output.texture().size() == picture_size;
        let mut pass = if can_copy {
            self.copy(picture, RenderTarget::Output);
            self.begin(Phase::CursorOverlay, 0)
        } else {
            self.blit(picture)
        };
        self.targets.release(&[RenderTarget::Output]);
        self.draw_overlays(&mut pass, Phase::CursorOverlay);
        draw_on_top(&mut pass);
        drop(pass);
        self.submit();
    }

    /// Draws `picture`, which is the history or the composite, into the output. Returns the pass, still open.
    fn blit(&mut self, picture: RenderTarget) -> RenderPass<'static> {
        let mut pass = self.begin(Phase::Blit, 0);
        let inputs: &[RenderTarget] = if picture == RenderTarget::Accumulation {
            &[RenderTarget::Accumulation]
        } else {
            &[RenderTarget::Composite]
        };
        pass.set_bind_group(1, self.targets.as_inputs(&self.gpu, inputs, FilterMode::Linear), &[]);
        pass.set_pipeline(self.fullscreen.get(Phase::Blit, &[]));
        self.views.for_each_view(&mut pass, |pass, _| pass.draw(0..3, 0..1));
        pass
    }
}
