//! The lines, labels and cards that are shown over the scene.
//!
//! Each overlay is one module that owns its state. It derives that state from the [`Context`], and
//! compares revisions to see when it is out of date, so no edit has to know of it.

mod bounds;
mod bvh;
mod cursor;
mod fit;
mod frozen_ray;
pub mod measurements;
mod mistake;
mod navmesh;
mod near_plane;
mod nearest;
mod route;
mod section;
mod sizes;
mod slab_planes;

use std::any::Any;
use std::sync::Arc;

use super::card::{Card, Label};
use super::context::Context;
use crate::app::render::draw_list::OverlayShape;
use crate::app::view::View;
pub use bounds::BoundsOverlay;
pub use bvh::BvhOverlay;
pub use fit::FitOverlay;
pub use frozen_ray::FrozenRay;
pub use navmesh::NavMeshOverlay;
pub use route::RouteOverlay;

/// Microseconds. The longest that an overlay fits volumes for on the window's thread, which is under a frame.
const MAX_IMMEDIATE_FIT: usize = 8000;

/// Every overlay, from the bottom to the top. Each checks for itself whether it is switched on.
pub fn all() -> Vec<Box<dyn Overlay>> {
    vec![
        Box::<RouteOverlay>::default(),
        Box::<NavMeshOverlay>::default(),
        Box::<BvhOverlay>::default(),
        Box::<BoundsOverlay>::default(),
        Box::<FitOverlay>::default(),
        Box::new(section::SectionOverlay),
        Box::<FrozenRay>::default(),
        Box::new(measurements::MeasurementsOverlay),
        Box::new(sizes::SizesCard),
        Box::new(mistake::MistakeCard),
        Box::new(cursor::CursorOverlay),
    ]
}

pub trait Overlay: Any + Send {
    /// Brings the overlay up to date with the context. It is called after every event.
    fn update(&mut self, _cx: &Context) {}

    /// Whether the overlay is waiting for a job, and so needs another update even with no event.
    fn is_busy(&self) -> bool {
        false
    }

    /// Whether dragged objects have to stay in the BVH, because the overlay reads it.
    fn reads_bvh(&self) -> bool {
        false
    }

    /// The lines that are the same in every view and seldom change, so that the GPU can keep them.
    fn retained(&self) -> Option<Arc<[OverlayShape]>> {
        None
    }

    /// Adds the lines that are rebuilt for each view and frame.
    fn draw(&self, _cx: &Context, _view: &View, _list: &mut Vec<OverlayShape>) {}

    /// The overlay's legend and settings, for the panels.
    fn card(&self, _cx: &Context) -> Option<Card> {
        None
    }

    /// Text to show beside points in the scene.
    fn labels(&self, _cx: &Context) -> Vec<Label> {
        Vec::new()
    }
}
