//! The bounding volumes of a document's models, with the figures that compare them. `raypick fit` prints these, and the
//! window shows them. The volumes are the library's, and the very ones that proxies are picked by.

mod joints;
mod table;

pub use joints::{JointReport, JointVolumes, clip_label};
pub use table::{FitRow, FitTable, NamedNumbers, percent};
