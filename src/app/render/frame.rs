//! Recording phases: each walks the views and the renderers.

use std::ops::Range;

use wgpu::{Color, CompareFunction, LoadOp, RenderPass, StoreOp, TextureView};

use super::Gpu;
use super::phases::{PassState, Phase};
use super::pipelines::{Compiler, Pipelines, Program, shader};
use super::plan::{Plan, Primitive};
use super::renderers::{MeshRenderer, OverlayRenderer, SolidRenderer};
use super::targets::{ID_RANGES_FORMAT, Target, Targets};
use super::uniforms::Views;

pub struct Frame {
    pub gpu: Gpu,
    /// The commands since the last submission.
    pub encoder: wgpu::CommandEncoder,
    pub solids: SolidRenderer,
    pub meshes: MeshRenderer,
    pub overlays: OverlayRenderer,
    /// The pipelines that draw one full-screen triangle.
    pub fullscreen: Pipelines,
    pub plan: Plan,
    pub targets: Targets,
    pub views: Views,
    /// The one view of the shadow map.
    pub light: Views,
}

impl Frame {
    pub fn new(compiler: &Compiler) -> Self {
        let program =
            Program { source: shader!("fullscreen", "shading", "outline"), ..Default::default() };
        let mut fullscreen =
            compiler.pipelines(program, &[Phase::Shading, Phase::Outline, Phase::Blit]);
        let source = shader!("gbuffer", "fullscreen", "id_ranges");
        let from_ids = Program { source, textures: &[ID_RANGES_FORMAT], ..Default::default() };
        fullscreen.extend(compiler.pipelines(from_ids, &[Phase::OutlineMask]));
        let (solids, meshes) = (SolidRenderer::new(compiler), MeshRenderer::new(compiler));
        let (gpu, overlays) = (compiler.gpu.clone(), OverlayRenderer::new(compiler));
        let (encoder, (plan, targets, views, light)) = (gpu.encoder(), Default::default());
        Self { gpu, encoder, solids, meshes, overlays, fullscreen, plan, targets, views, light }
    }

    pub fn submit(&mut self) {
        self.gpu.queue.submit([std::mem::replace(&mut self.encoder, self.gpu.encoder()).finish()]);
    }

    /// Begins a pass on a phase's targets. It clears them only if none of the phase's work is `done` yet.
    pub fn begin(&mut self, phase: Phase, done: usize) -> RenderPass<'static> {
        let PassState { entry_point, colors, clear, depth, .. } = phase.state();
        fn ops<T>(clear: Option<T>, done: usize) -> wgpu::Operations<T> {
            let load = clear.filter(|_| done == 0).map_or(LoadOp::Load, LoadOp::Clear);
            wgpu::Operations { load, store: StoreOp::Store }
        }
        let colors = Vec::from_iter(colors.iter().map(|&it| self.targets.get(&self.gpu, it)));
        let depth = depth.map(|(it, test)| (self.targets.get(&self.gpu, it), test));
        let color = |view| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: ops(clear, done),
        };
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some(entry_point),
            color_attachments: &Vec::from_iter(colors.iter().map(color).map(Some)),
            depth_stencil_attachment: depth.as_ref().map(|(view, test)| {
                let far = if *test == CompareFunction::Greater { 0.0 } else { 1.0 };
                let depth_ops = Some(ops(Some(far), done));
                wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
            }),
            ..Default::default()
        };
        self.encoder.begin_render_pass(&descriptor).forget_lifetime()
    }

    pub fn bind_inputs(&mut self, pass: &mut RenderPass, phase: Phase) {
        pass.set_bind_group(1, self.targets.as_inputs(&self.gpu, phase.state().inputs), &[]);
    }

    /// Draws the pieces that are in `slices` of the plan's work.
    pub fn draw_pieces(&mut self, pass: &mut RenderPass, phase: Phase, slices: &[Range<usize>]) {
        self.bind_inputs(pass, phase);
        let views = if phase == Phase::Shadow { &self.light } else { &self.views };
        views.each(pass, |pass, _| {
            for slice in slices {
                self.plan.visit(slice, |run, work| match run.primitive {
                    Primitive::Solid => self.solids.draw(pass, phase, run, work),
                    Primitive::Mesh => self.meshes.draw(pass, phase, run, work),
                });
            }
        });
    }

    pub fn draw_overlays(&mut self, pass: &mut RenderPass, phase: Phase) {
        self.bind_inputs(pass, phase);
        self.views.each(pass, |pass, view| self.overlays.draw(pass, phase, view));
    }

    pub fn draw_fullscreen(&mut self, pass: &mut RenderPass, phase: Phase) {
        self.bind_inputs(pass, phase);
        pass.set_pipeline(&self.fullscreen[&phase]);
        self.views.each(pass, |pass, _| pass.draw(0..3, 0..1));
    }

    /// Runs one step of the schedule.
    pub fn add_to_sample(&mut self, sample: usize, slices: Vec<(Phase, Range<usize>)>) {
        let weight = 1.0 / (sample + 1) as f64;
        for (phase, work) in slices {
            let mut pass = self.begin(phase, work.start);
            pass.set_blend_constant(Color { r: weight, g: weight, b: weight, a: weight });
            if phase == Phase::Shading {
                self.draw_fullscreen(&mut pass, phase);
            } else {
                self.draw_pieces(&mut pass, phase, &[work]);
            }
        }
        self.submit();
    }

    /// Puts the composite and the cursor's overlay into `output`, and lets `finish` draw over them.
    pub fn present(&mut self, output: &TextureView, finish: impl FnOnce(&mut RenderPass<'static>)) {
        self.targets.insert(Target::Output, output.clone());
        let mut pass = self.begin(Phase::Blit, 0);
        self.targets.release(&[Target::Output]);
        self.draw_fullscreen(&mut pass, Phase::Blit);
        self.draw_overlays(&mut pass, Phase::CursorOverlay);
        finish(&mut pass);
        drop(pass);
        self.submit();
    }
}
