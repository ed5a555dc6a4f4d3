//! A collection of shapes that rays are cast against.

mod acceptor;
mod coincidence;
mod conecast;
mod crossings;
pub mod filter;
mod mesh;
mod observer;
mod occlusion;
mod packets;
mod ray_order;
mod raycast;
mod region;
mod shape;
mod spawn;
mod store;
pub mod visits;

pub use coincidence::{Pair, coincide, error_scale};
pub use conecast::{ConeCast, Element, PixelSizes, WireHit};
pub use crossings::solid_crossings;
#[cfg(feature = "walk")]
pub use mesh::triangles_in;
pub use mesh::wires::{WireTree, Wires};
pub use mesh::{
    Mesh, MeshExt, affine_from_columns, bounds_of_all, with_bulk_reach, with_one_sided_triangles,
    with_wires,
};
pub use packets::pick_many_portably;
pub use raycast::{Hit, pick_portably, surface_of};
pub use region::{NearHit, Region};
pub use shape::{Shape, as_box, quick_bounds, support_point};
use store::Entry;
pub use store::{ObjectId, Scene, land, lift, objects_in, shelve, validate};
