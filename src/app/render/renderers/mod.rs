//! One renderer for each kind of primitive. Each owns its pipelines and buffers, and serves every phase
//! that it takes part in. A new kind is a module here and a line in [`all`].

mod fullscreen;
mod meshes;
mod overlays;
mod solids;

use std::ops::Range;

use wgpu::RenderPass;

use super::Gpu;
use super::phases::Phase;
use super::pipelines::Compiler;
use super::plan::Run;
use crate::app::draw::DrawList;

/// The phases of a renderer whose primitives are pieces, which are picked, cast shadows and get outlines.
const PIECE_PHASES: [Phase; 4] =
    [Phase::GBuffer, Phase::Coincident, Phase::Shadow, Phase::OutlineMask];

/// What has to be made again after a change. Each takes in all those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stale {
    Composite,
    OutlineMask,
    Samples,
    ShadowMap,
    Plan,
}

/// How much a renderer has done since it was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub solids_uploaded: usize,
    /// The solids drawn into samples and shadows, outlines aside. Triangles count as the solids that they cost.
    pub solids_drawn: usize,
}

/// When a renderer draws, bind group 0 holds the view and group 1 the phase's inputs.
pub trait PrimitiveRenderer {
    /// Takes in what differs from the last list, and says what that makes stale.
    fn prepare(&mut self, _: &Gpu, _: &DrawList, _: &mut Totals) -> Option<Stale> {
        None
    }

    /// The pieces that this renderer draws. Every piece that no renderer claims is a solid.
    fn runs(&self) -> Vec<Run> {
        Vec::new()
    }

    /// Draws a slice of the work of one of this renderer's runs.
    fn draw_run(&mut self, _: &mut RenderPass, _: Phase, _: &Run, _work: Range<usize>) {}

    /// Draws all that this renderer has in a view besides pieces.
    fn draw_view(&self, _: &mut RenderPass, _: Phase, _view: usize) {}
}

/// The renderer for solids is the first, as [`Plan`](super::plan::Plan) expects.
pub fn all(compiler: &Compiler) -> Vec<Box<dyn PrimitiveRenderer>> {
    vec![
        Box::new(solids::SolidRenderer::new(compiler)),
        Box::new(meshes::MeshRenderer::new(compiler)),
        Box::new(overlays::OverlayRenderer::new(compiler)),
        Box::new(fullscreen::FullscreenRenderer::new(compiler)),
    ]
}
