//! A collection of shapes that rays are cast against.

pub(crate) mod coincidence;
mod mesh;
pub(crate) mod observer;
pub(crate) mod raycast;
mod region;
mod shape;
mod store;

pub use mesh::Mesh;
pub use raycast::Hit;
pub use region::NearHit;
pub use shape::Shape;
use store::Entry;
pub use store::{ObjectId, Scene};
