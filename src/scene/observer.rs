//! Observing a query at work. Every query takes the same steps, observed or not.

use glam::DVec3;

/// What a query reports to its observer, which is a function.
pub enum Step {
    EnterSceneNode(usize),
    /// The shape in this slot is tested.
    TestShape(usize),
    /// A mesh is entered, with the ray's origin and direction in the mesh's own space.
    EnterMesh(DVec3, DVec3),
    EnterMeshNode,
    TestTriangles,
}

/// The observer that costs nothing.
#[inline(always)]
pub fn ignore(_: Step) {}
