//! Queries of the navmesh.

mod location;
mod path;
mod search;
mod sight;
mod slide;

pub use location::Location;
pub use path::{Path, tidy};
pub use sight::Sight;
