//! A collection of shapes that rays are cast against.

mod coincidence;
mod conecast;
mod filter;
mod mesh;
mod observer;
mod raycast;
mod region;
mod shape;
mod store;
mod packets;
mod ray_order;
pub mod visits;

pub use coincidence::{Pair, coincide, error_scale};
pub use conecast::{ConeCast, Element, WireHit};
pub use mesh::wires::{WireTree, Wires};
pub use mesh::{Mesh, MeshExt, bounds_of_all, triangles_in, with_wires};
pub use raycast::{Hit, pick_portably};
pub use region::NearHit;
pub use shape::{Shape, quick_bounds};
use store::Entry;
pub use store::{ObjectId, Scene, land, lift, objects_in, shelve, validate};
pub use packets::pick_many_portably;
