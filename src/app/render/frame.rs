//! Recording phases: each walks the views and the renderers.

use std::ops::Range;

use wgpu::{Color, CompareFunction, LoadOp, RenderPass, StoreOp, TextureView};

use super::Gpu;
use super::phases::{PassState, Phase};
use super::plan::Plan;
use super::renderers::PrimitiveRenderer;
use super::targets::{Target, Targets};
use super::uniforms::Views;

pub struct Frame {
    pub gpu: Gpu,
    /// The commands since the last submission.
    pub encoder: wgpu::CommandEncoder,
    pub renderers: Vec<Box<dyn PrimitiveRenderer>>,
    pub plan: Plan,
    pub targets: Targets,
    pub views: Views,
    /// The one view of the shadow map.
    pub light: Views,
}

impl Frame {
    pub fn new(gpu: Gpu, renderers: Vec<Box<dyn PrimitiveRenderer>>) -> Self {
        let (encoder, plan) = (gpu.encoder(), Plan::default());
        let (targets, views, light) = Default::default();
        Self { gpu, encoder, renderers, plan, targets, views, light }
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

    /// Lets every renderer draw its part of a phase, in every view. Of the pieces, only those in `slices` are drawn.
    pub fn draw(&mut self, pass: &mut RenderPass, phase: Phase, slices: &[Range<usize>]) {
        self.bind_inputs(pass, phase);
        let Self { renderers, plan, views, light, .. } = self;
        let views = if phase == Phase::Shadow { light } else { views };
        views.each(pass, |pass, view| {
            for slice in slices {
                plan.visit(slice, |at, run, work| renderers[at].draw_run(pass, phase, run, work));
            }
            renderers.iter().for_each(|renderer| renderer.draw_view(pass, phase, view));
        });
    }

    /// Runs one step of the schedule.
    pub fn add_to_sample(&mut self, sample: usize, slices: Vec<(Phase, Range<usize>)>) {
        let weight = 1.0 / (sample + 1) as f64;
        for (phase, work) in slices {
            let mut pass = self.begin(phase, work.start);
            pass.set_blend_constant(Color { r: weight, g: weight, b: weight, a: weight });
            self.draw(&mut pass, phase, &[work]);
        }
        self.submit();
    }

    /// Puts the composite and the cursor's overlay into `output`, and lets `finish` draw over them.
    pub fn present(&mut self, output: &TextureView, finish: impl FnOnce(&mut RenderPass<'static>)) {
        self.targets.insert(Target::Output, output.clone());
        let mut pass = self.begin(Phase::Blit, 0);
        self.targets.release(&[Target::Output]);
        self.draw(&mut pass, Phase::Blit, &[]);
        self.draw(&mut pass, Phase::CursorOverlay, &[]);
        finish(&mut pass);
        drop(pass);
        self.submit();
    }
}
