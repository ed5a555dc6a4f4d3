//! The bounding volumes of a document's models, with the figures that compare them. `raypick fit` prints these, and the
//! window shows them. The volumes are the library's, and the very ones that proxies are picked by.

mod joint_report;
mod joint_volumes;
mod selection;
mod table;

pub use joint_report::{JointReport, clip_label};
pub use joint_volumes::JointVolumes;
pub use selection::{is_hidden_part, meshes_to_fit};
pub use table::{FitRow, FitTable, NamedNumbers, percent};
