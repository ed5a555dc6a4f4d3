//! The insides of a model, for tests and fuzzers. They are exported by [`crate::inspect`].

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::graph::FileCamera;
use super::{Clip, Format, Model, Node, Part, Resolver, Result, Surface};
pub use super::{loader::Purpose, resolver::find};
use crate::progress::Progress;
pub use crate::text::is_active;

/// The hierarchy, in file order.
pub fn model_nodes(model: &Model) -> &[Node] {
    &model.rig.nodes
}

/// The triangles and materials, with shared ones listed once.
pub fn model_surfaces(model: &Model) -> &[Arc<Surface>] {
    &model.posed.surfaces
}

/// The clips in file order, the broken ones too.
pub fn model_clips(model: &Model) -> &[Clip] {
    &model.rig.clips
}

/// The cameras, if the model was opened for drawing.
pub fn model_cameras(model: &Model) -> &[FileCamera] {
    &model.rig.cameras
}

/// The buffers, material libraries and textures of the model. Unless it was opened for drawing, only those that
/// were read.
pub fn model_files(model: &Model) -> &[PathBuf] {
    &model.rig.files
}

/// The surface that a part is an instance of.
pub fn part_surface(part: Part<'_>) -> &Surface {
    part.surface
}

/// [`Model::open`] as the program does it: rebased, and with all textures decoded.
pub fn open_for_drawing(path: &Path) -> Result<Model> {
    Model::open_for(Purpose::Drawing, path, &Progress::default())
}

/// The same for [`Model::read`].
pub fn read_for_drawing(
    bytes: &[u8],
    format: Format,
    resolver: &dyn Fn(&str) -> io::Result<Vec<u8>>,
    progress: &Progress,
) -> Result<Model> {
    Model::load(bytes, format, "", Resolver::Caller(resolver), Purpose::Drawing, progress)
}
