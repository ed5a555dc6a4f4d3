//! The one door to the library's insides, for this crate's program, tests and benchmarks. It is no part
//! of the API, and may change in any release.
//!
//! The public types have no `pub(crate)` field or method. What else they can do is in the traits of
//! [`ext`] and in the functions here, so the program cannot get at it by another way.

pub use crate::camera::{Closest, Cone, Lens, ObliquePlanes, Unprojection};
pub use crate::geometry::triangles::TriangleSteps;
pub use crate::geometry::{Approach, BOX_FACES, Descent, Slabs, Span, Sweep, can_place, cofactors};
#[cfg(feature = "model")]
pub use crate::model::inspect::*;
#[cfg(feature = "model")]
pub use crate::progress::{Cancelled, Progress};
pub use crate::scene::visits::{
    BvhBox, MeshVisits, Visits, depth, mesh_visits, nearest_boxes, visits,
};
pub use crate::scene::{
    ConeCast, Pair, WireHit, WireTree, Wires, affine_from_columns, bounds_of_all, coincide,
    error_scale, land, lift, pick_many_portably, pick_portably, quick_bounds, shelve,
    solid_crossings, support_point, surface_of, validate, with_bulk_reach,
    with_one_sided_triangles, with_wires,
};
#[cfg(feature = "walk")]
pub use crate::walk::{
    area::{searched_path, tile_counts},
    patches::{Patch, patches},
};

/// Further methods of the public types.
pub mod ext {
    pub use crate::camera::{CameraExt, ViewportExt};
    pub use crate::geometry::{AabbExt, ObbExt, RayExt, Trace};
    pub use crate::scene::MeshExt;
}
