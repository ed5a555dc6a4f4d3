//! Queries of the navmesh.
//!
//! Each starts by finding the cell that a point is in (`location`). Line of sight is a raycast from cell
//! to cell (`sight`). A path is that straight line if it ends in the goal's cell, and is otherwise
//! searched for (`search`); either is then draped over the floors (`path`). A move that slides along
//! walls is a series of raycasts (`slide`).

mod location;
mod path;
mod search;
mod sight;
mod slide;

pub use location::Location;
pub use path::{Path, Route, RoutePoint, route_length, to_f32};
pub use sight::Sight;
