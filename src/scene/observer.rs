//! Observing a query at work. Every query takes the same steps, observed or not.

use glam::DVec3;

/// What a query reports its steps to. Each method does nothing unless it is overridden, and then costs
/// nothing.
pub trait Observer {
    #[inline(always)]
    fn enter_scene_node(&mut self, _node: usize) {}

    #[inline(always)]
    fn test_shape(&mut self, _slot: usize) {}

    /// A mesh is entered, with the ray in the mesh's own space.
    #[inline(always)]
    fn enter_mesh(&mut self, _origin: DVec3, _direction: DVec3) {}

    #[inline(always)]
    fn enter_mesh_node(&mut self) {}

    #[inline(always)]
    fn test_triangles(&mut self) {}
}

pub struct NoObserver;

impl Observer for NoObserver {}
