//! Walking: where a walker fits, what it can see, and the shortest path to anywhere else.
//!
//! Start with [`WalkArea`]. It needs the feature `walk`.
//!
//! The walkable area is a navigation mesh (navmesh): triangles that know their neighbours. It is cut
//! from the faces of the scene themselves, and only clutter is simplified first. Line of sight is a
//! navmesh raycast, and a path is found by an any-angle A* search.

// `build` turns a scene into a `NavMesh`, and `query` answers questions about it. Both use these words:
//
// - in XZ: seen from above. A point in XZ is a `DVec2` that holds the world's (x, z).
// - floor: one flat, convex face that can be walked on.
// - layer: floors that run into each other with no step, and have one height at each point in XZ.
// - clutter: faces that are narrow beside the walker. Where they crowd, they are wrapped on a grid of squares.
// - storey: one of several walkable heights over the same point in XZ.
// - cell: a triangle of the navmesh. It is stored in XZ, and takes its heights from its layer.
// - wall: an edge of a cell with no neighbour across it, whether at an obstacle or at a drop.
// - tile: the cells over one rectangle, which are built and rebuilt together.
// - island: cells that are connected to each other.
// - turning point: a corner of the walls that a shortest path can bend around.
mod area;
mod boxes;
mod build;
mod error;
mod face;
mod floor;
mod grid;
mod heightfield;
mod layer;
mod navmesh;
pub(crate) mod patches;
mod polygon;
mod query;
mod rect;
mod sizes;
mod tile;
mod walker;

pub use area::WalkArea;
pub(crate) use build::BuildError;
pub use error::WalkError;
pub use query::{Path, Sight};
pub use walker::{Role, Walker};
