//! Accessors of [`Model`] that the rest of the crate uses, but that are not public.

use std::path::PathBuf;
use std::sync::Arc;

use super::graph::FileCamera;
use super::{Clip, Extent, Model, Node, PrimitiveCounts, Surface};

impl Model {
    /// The node hierarchy, in file order.
    pub(crate) fn nodes(&self) -> &[Node] {
        &self.rig.nodes
    }

    /// The clips in file order, the broken ones too.
    pub(crate) fn all_clips(&self) -> &[Clip] {
        &self.rig.clips
    }

    /// The cameras, if the model was opened for drawing.
    pub(crate) fn cameras(&self) -> &[FileCamera] {
        &self.rig.cameras
    }

    /// The buffers, material libraries and textures that belong to the model. Unless it was opened for drawing,
    /// only those that were read.
    pub(crate) fn files(&self) -> &[PathBuf] {
        &self.rig.files
    }

    /// Whether a clip may move vertices, and not only whole parts.
    pub(crate) fn deforms(&self) -> bool {
        !self.rig.deformables.is_empty()
    }

    /// The surfaces in the present pose. One that several parts share is listed once.
    pub(crate) fn surfaces(&self) -> &[Arc<Surface>] {
        &self.posed.surfaces
    }

    /// A loose box around the parts that have any area.
    pub(crate) fn extent(&self) -> Option<Extent> {
        self.extent
    }

    /// The triangles, points and segments that are drawn, so a shared surface counts once for each of its parts.
    pub(crate) fn drawn_primitives(&self) -> PrimitiveCounts {
        self.parts().map(|part| part.surface().geometry.counts()).sum()
    }

    /// How many triangles, points and segments are in memory, so a shared surface counts once.
    pub(crate) fn stored_primitive_count(&self) -> usize {
        self.surfaces().iter().map(|surface| surface.geometry.counts().total()).sum()
    }
}
