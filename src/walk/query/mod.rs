//! Questions to the cells.

mod path;
mod search;
mod sight;
mod slide;
mod spot;

pub use path::{Path, tidy};
pub use sight::Sight;
pub use spot::Spot;
