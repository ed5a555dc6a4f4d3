//! Tests of what the renderer draws.

mod drafts;
mod guides;
mod large;
mod materials;
pub mod pictures;
mod shaders;
mod shading;
