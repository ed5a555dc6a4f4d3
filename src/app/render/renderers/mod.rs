//! One renderer for each kind of primitive. Each owns its pipelines and buffers, and serves every phase
//! that it takes part in. When one draws, bind group 0 holds the view and group 1 the phase's inputs.
//!
//! Each `prepare` takes in what differs from the last draw list, and says what that makes [`Stale`].

mod meshes;
mod overlays;
mod solids;

pub use meshes::{MeshRenderer, Triangles};
pub use overlays::OverlayRenderer;
pub use solids::SolidRenderer;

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
