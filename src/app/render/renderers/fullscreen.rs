//! The full-screen triangle, for deferred shading and the blit.

use super::PrimitiveRenderer;
use crate::app::render::phases::Phase;
use crate::app::render::pipelines::{Compiler, Pipelines, Program, shader};

pub struct FullscreenRenderer(Pipelines);

impl FullscreenRenderer {
    pub fn new(compiler: &Compiler) -> Self {
        let program = Program { source: shader!("fullscreen", "shading"), ..Default::default() };
        Self(compiler.pipelines(program, &[Phase::Shading, Phase::Blit]))
    }
}

impl PrimitiveRenderer for FullscreenRenderer {
    fn draw_view(&self, pass: &mut wgpu::RenderPass, phase: Phase, _: usize) {
        let Some(pipeline) = self.0.get(&phase) else { return };
        pass.set_pipeline(pipeline);
        pass.draw(0..3, 0..1);
    }
}
