//! The scene that is open: objects and units with their names and colours, a camera, a section and measurements.
//!
//! - An **object** is an entry of a scene file's `objects`: a volume (a box, sphere, capsule or plane) or a model.
//! - A **unit** is a character that walks on the navmesh. A file lists units apart from objects, but the document
//!   stores both alike, and an [`Object`] describes either.
//! - A **part** is one named piece of geometry in a model's file, such as a glTF node's mesh or an OBJ group.
//! - A **piece** is what is drawn, picked and selected as one. A volume and a unit are one piece each, and a model
//!   has one piece for each of its parts.
//!
//! A [`Document`] keeps a library [`Scene`] in step with its objects, with one shape there for each piece. So there
//! are four kinds of id:
//!
//! | Id | Names |
//! | --- | --- |
//! | [`Slot`] | An object or a unit of the document. A deleted one keeps its slot, so that an undo can bring it back. |
//! | [`PieceId`] | A piece, among all pieces of the document. |
//! | [`PartId`] | A part, within its own model. |
//! | [`ObjectId`] | A piece's shape in the library's scene. Despite its name, it is not the id of an object. |
//!
//! A hit has an `ObjectId`, and the `Picker` that made it leads from there to the piece, its part and its object.
//!
//! This file has the document's storage and queries, and `change.rs` its edits. Reading and writing files is left to
//! `scene_file`, and casting rays to `picking`.

mod animation;
mod body;
mod cameras;
mod change;
mod color;
mod file;
mod footing;
mod framing;
mod gaps;
mod index;
mod lone_model;
mod measurement;
mod model_source;
mod motion;
mod object;
mod parameter;
mod part_edits;
mod placed;
mod pose;
mod random;
mod reload;
mod revision;
mod shapes;
mod surfaces;
mod unit;
mod verbatim;
mod viewpoint;
mod walking;
mod world_origin;

use std::sync::Arc;

pub use crate::app::ids::{PartId, PieceId, Slot};
use crate::model::PrimitiveCounts;
pub use crate::model::{loader::Purpose, material::Rgb};
use crate::{Aabb, ObjectId, Plane, Scene};
pub use animation::{Animation, ClipName, Cue, posed};
pub use body::Body;
pub use change::ObjectState;
pub use color::{format_color, parse_color};
pub use file::{SceneFile, Schema};
pub use gaps::Gaps;
use index::DocumentIndex;
pub use lone_model::Up;
pub use measurement::Measurement;
pub use model_source::{LoadedModel, ModelFile, ModelSource, open_model};
pub use motion::{Motion, rotation_about, round_axis_and_degrees};
pub use object::{Object, PALETTE, Piece, Properties};
pub use parameter::{Parameter, Parameters, TypedNumber};
pub use part_edits::{PartEdit, PartEdits, PartKey, has_numbers, same_parts};
pub use placed::{PlacedModel, PlacedPart, PlacedSurface};
pub use pose::Pose;
pub use random::Random;
pub use revision::{ChangeSet, Revision, Revisions};
pub use shapes::{Kind, Volume, VolumeOps};
pub use surfaces::Surfaces;
pub use unit::{Figure, Unit};
pub use verbatim::{Owner, Verbatim};
pub use viewpoint::Viewpoint;
pub use world_origin::{WorldOrigin, decimal};

/// A [`Body`] as a document keeps it.
#[derive(Clone, Debug)]
enum StoredBody {
    /// A volume. Its geometry is kept only in the library's scene.
    InScene(Kind),
    Model(Arc<PlacedModel>),
    Unit(Arc<Figure>),
}

impl StoredBody {
    fn kind(&self) -> Kind {
        match self {
            Self::InScene(kind) => *kind,
            Self::Model(_) => Kind::Model,
            Self::Unit(_) => Kind::Unit,
        }
    }

    fn model(&self) -> Option<&PlacedModel> {
        if let Self::Model(model) = self { Some(model) } else { None }
    }

    fn figure(&self) -> Option<&Figure> {
        if let Self::Unit(figure) = self { Some(figure) } else { None }
    }
}

#[derive(Clone, Debug)]
struct ObjectEntry {
    body: StoredBody,
    properties: Properties,
    is_deleted: bool,
}

#[derive(Clone, Copy, Debug)]
struct PieceEntry {
    /// The id of the piece's shape in the library's scene.
    in_scene: ObjectId,
    /// The slot of the piece's object.
    object: u32,
    /// The index of the piece's part in its model; 0 for a volume or a unit.
    part: u32,
    /// Whether the user has hidden or deleted the piece.
    is_hidden: bool,
    /// Whether the model's file hides the piece's node. It is false in a model that is marked as solid.
    is_hidden_by_file: bool,
    /// Whether the user has isolated other pieces, and so left this one out.
    is_left_out: bool,
    /// Whether the piece has anything to see or hit, and so counts in bounds.
    has_extent: bool,
}

impl PieceEntry {
    fn is_drawn(&self, surfaces: Surfaces) -> bool {
        let file_hides_it = self.is_hidden_by_file && surfaces == Surfaces::Drawn;
        !(self.is_hidden || self.is_left_out || file_hides_it)
    }
}

/// The open scene. A clone is cheap, since all large fields are copied only on write.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub title: String,
    /// The file's camera, if it has one.
    pub camera: Option<Viewpoint>,
    /// The file's `$schema`, which is kept only for people who edit the file by hand.
    pub schema: Option<Schema>,
    /// The scene file that the document was opened from or last saved to. It is never a model's file.
    pub file: Option<SceneFile>,
    /// Warnings from opening the document, such as of what was skipped.
    pub warnings: Vec<String>,
    /// The point that the document's coordinates are measured from.
    pub world_origin: WorldOrigin,
    /// The file's numbers as they were written, for a save to put back.
    pub verbatim: Arc<Verbatim>,
    /// Whether the file on disk gives parts by their numbers, which a new export of a model may change.
    pub file_numbers_parts: bool,
    section: Option<Plane>,
    measurements: Arc<[Measurement]>,
    surfaces: Surfaces,
    revisions: Revisions,
    scene: Arc<Scene>,
    objects: Arc<Vec<ObjectEntry>>,
    /// The pieces in the file's order, which is also the order of their ids in the scene.
    pieces: Arc<Vec<PieceEntry>>,
    index: Arc<DocumentIndex>,
    /// Whether [`Self::set`] has changed geometry since the last [`Self::settle`], so that `index` is out of date.
    is_unsettled: bool,
    /// Whether a clip has moved a model since the last [`Self::settle`]. The navmesh is not updated until then.
    has_new_pose: bool,
    visible_bounds: Option<Aabb>,
    /// False only if every piece is drawn, which lets a pick skip looking its pieces up.
    hides_any: bool,
}

impl Document {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// The progress, from 0 to 1, of opening a document of volumes once they have all been read or generated.
    pub const PROGRESS_WHEN_LISTED: f32 = 0.4;

    /// The revision that follows every change of the objects.
    pub fn revision(&self) -> Revision {
        self.revisions.objects
    }

    pub fn revisions(&self) -> Revisions {
        self.revisions
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn object(&self, id @ Slot(slot): Slot) -> Object<'_> {
        let &ObjectEntry { ref body, ref properties, is_deleted } = &self.objects[slot];
        let DocumentIndex { units, all_units, unlisted, .. } = &*self.index;
        let model = body.model();
        let unit = body.figure().map(|figure| figure.unit);
        let objects_before = all_units.rank(slot);
        let (index, serial) = if unit.is_some() {
            (units.partition_point(|&unit_slot| unit_slot < slot), slot - objects_before)
        } else {
            (unlisted.rank(slot), objects_before)
        };
        Object { slot: id, serial, index, kind: body.kind(), properties, model, unit, is_deleted }
    }

    /// The objects that are not deleted. Units are not among them.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = Object<'_>> {
        let unlisted = &self.index.unlisted;
        (0..unlisted.rank(self.slots())).map(|index| self.object(Slot(unlisted.nth(index))))
    }

    /// The units that are not deleted.
    pub fn units(&self) -> impl ExactSizeIterator<Item = Object<'_>> {
        self.index.units.iter().map(|&slot| self.object(Slot(slot)))
    }

    /// The number of slots: all objects and units, deleted ones included.
    pub fn slots(&self) -> usize {
        self.objects.len()
    }

    pub fn pieces_of(
        &self,
        Slot(slot): Slot,
    ) -> impl ExactSizeIterator<Item = PieceId> + Clone + use<> {
        let start =
            |slot: usize| self.pieces.partition_point(|piece| (piece.object as usize) < slot);
        (start(slot)..start(slot + 1)).map(PieceId)
    }

    /// How many pieces there are, not counting deleted ones.
    pub fn piece_count(&self) -> usize {
        self.index.deleted_pieces.rank(self.pieces.len())
    }

    /// How many pieces are hidden.
    pub fn hidden(&self) -> usize {
        self.index.hidden
    }

    pub fn piece(&self, id: PieceId) -> Piece<'_> {
        let entry @ PieceEntry { in_scene, object, part, is_hidden, .. } = self.pieces[id.0];
        let slot = Slot(object as usize);
        let body = &self.objects[object as usize].body;
        let part = body.model().map(|model| model.part(PartId(part as usize)));
        let is_solid = body.model().is_some_and(|model| model.is_solid);
        Piece {
            id,
            object: self.object(slot),
            part,
            placed: part.map(|part| part.placed).or(body.figure().map(Figure::placed)),
            shape: self.scene.get(in_scene).expect("every listed piece is in the scene"),
            joint: None,
            is_hidden,
            is_drawn: entry.is_drawn(self.surfaces),
            surfaces: if is_solid { Surfaces::Solid } else { self.surfaces },
            is_in_lone_object: self.objects().len() == 1,
        }
    }

    /// All pieces. Those of deleted objects count as hidden.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = Piece<'_>> {
        (0..self.pieces.len()).map(|index| self.piece(PieceId(index)))
    }

    /// `None` for a deleted piece, and past the last one.
    pub fn try_piece(&self, id: PieceId) -> Option<Piece<'_>> {
        if id.0 >= self.pieces.len() {
            return None;
        }
        let piece = self.piece(id);
        (!piece.object.is_deleted).then_some(piece)
    }

    /// `None` for an empty model.
    pub fn first_piece(&self, slot: Slot) -> Option<Piece<'_>> {
        self.pieces_of(slot).next().map(|id| self.piece(id))
    }

    pub fn piece_by_object_id(&self, id: ObjectId) -> Piece<'_> {
        self.piece(self.piece_id(id))
    }

    /// The piece that an object of the library's scene stands for.
    pub fn piece_id(&self, id: ObjectId) -> PieceId {
        PieceId(self.pieces.partition_point(|piece| piece.in_scene < id))
    }

    /// The object of the library's scene that stands for a piece.
    pub fn object_id(&self, id: PieceId) -> ObjectId {
        self.pieces[id.0].in_scene
    }

    /// The slot and the kind of the object that a piece belongs to.
    pub fn owner_of(&self, id: PieceId) -> (Slot, Kind) {
        let slot = self.pieces[id.0].object as usize;
        (Slot(slot), self.objects[slot].body.kind())
    }

    /// Whether an object of the library's scene is drawn under a rule for surfaces. Every pick asks this.
    pub fn is_drawn(&self, id: ObjectId, surfaces: Surfaces) -> bool {
        !self.hides_any || self.is_piece_drawn(self.piece_id(id), surfaces)
    }

    pub fn is_piece_drawn(&self, id: PieceId, surfaces: Surfaces) -> bool {
        self.pieces[id.0].is_drawn(surfaces)
    }

    /// Whether any object is a model or a unit, deleted or not.
    pub fn has_meshes(&self) -> bool {
        self.objects.iter().any(|entry| !matches!(entry.body, StoredBody::InScene(_)))
    }

    /// The triangles, points and segments of all models, with every instance counted.
    pub fn primitives(&self) -> PrimitiveCounts {
        self.index.primitives
    }

    /// The first model that has a clip.
    pub fn first_animated(&self) -> Option<Slot> {
        self.index.first_animated
    }

    /// The sources of the models, without repeats.
    pub fn model_sources(&self) -> &[Arc<ModelSource>] {
        &self.index.model_sources
    }

    /// The slots of the objects and units that are deleted.
    pub fn deleted(&self) -> &Gaps {
        &self.index.deleted_objects
    }

    /// Which of the models' triangles are drawn and picked. Scene files do not store this.
    pub fn surfaces(&self) -> Surfaces {
        self.surfaces
    }

    /// The plane that cuts away what its normal points to.
    pub fn section(&self) -> Option<Plane> {
        self.section
    }

    pub fn measurements(&self) -> &Arc<[Measurement]> {
        &self.measurements
    }

    /// The bounds of everything but planes.
    pub fn bounds(&self) -> Option<Aabb> {
        self.index.bounds
    }

    pub fn bounds_of(&self, pieces: &[PieceId]) -> Option<Aabb> {
        index::tight_bounds(self, pieces.iter().map(|id| &self.pieces[id.0]))
    }

    pub fn visible_bounds(&self) -> Option<Aabb> {
        self.visible_bounds
    }

    /// The initial view: the file's camera, or else one that frames all that is visible, but for outliers.
    pub fn viewpoint(&self) -> Viewpoint {
        let framed = || Viewpoint::DEFAULT.framing(self.framed_bounds()?, 1.0);
        self.camera.or_else(framed).unwrap_or(Viewpoint::DEFAULT)
    }
}
