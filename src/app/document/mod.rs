//! What a scene file holds: objects and units with their names and colours, and a camera.

mod change;
mod fields;
mod gaps;
mod json;
mod models;
mod motion;
mod object;
mod paths;
mod placed;
mod proxy;
mod random;
mod save;
mod scene_file;
mod source;
mod unit;
mod values;
mod viewpoint;
mod write;

use std::ops::Range;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

pub use crate::app::import::{Purpose, Rgb};

use crate::inspect::{self, Visits};
use crate::{Aabb, Hit, ObjectId, Ray, Scene};
pub use change::State;
use gaps::Gaps;
pub use motion::Motion;
pub use object::{Body, Kind, Object, PALETTE, Piece, Properties, Volume};
pub use paths::Schema;
pub use placed::{Origin, PlacedModel, PlacedPart, Pose};
pub use proxy::Proxy;
pub use random::Random;
pub use save::{SceneFile, Stamp};
pub use scene_file::SCHEMA;
pub use source::{Opening, Up};
pub use unit::Unit;
pub use values::{format_color, parse_color};
pub use viewpoint::Viewpoint;

/// Differs between any two documents that may pick differently, so what is kept of one is never
/// taken for another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edition(u64);

impl Edition {
    fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone, Debug)]
struct ObjectEntry {
    kind: Kind,
    properties: Properties,
    model: Option<Arc<PlacedModel>>,
    is_deleted: bool,
}

#[derive(Clone, Copy, Debug)]
struct PieceEntry {
    id: ObjectId,
    /// Its slot.
    object: u32,
    /// 0 for a volume.
    part: u32,
    is_hidden: bool,
}

#[derive(Clone, Debug)]
pub struct Document {
    pub title: String,
    /// The file's camera, if it has one.
    pub camera: Option<Viewpoint>,
    /// The file's `$schema`, which is only kept for whoever edits that by hand.
    pub schema: Option<Schema>,
    /// The scene file that it was opened from or last saved to. Never a model.
    pub file: Option<SceneFile>,
    /// What was skipped in opening it.
    pub warnings: Vec<String>,
    edition: Edition,
    scene: Scene,
    objects: Arc<Vec<ObjectEntry>>,
    /// In the file's order, which is also the order of the ids.
    pieces: Arc<Vec<PieceEntry>>,
    /// Of slots: the units; those and the deleted; and the units that are not deleted.
    all_units: Gaps,
    not_listed: Gaps,
    units: Vec<usize>,
    deleted_pieces: Gaps,
    /// What stands for each part in `scene`.
    proxy: Proxy,
    /// Pieces, the deleted aside.
    hidden: usize,
    triangles: usize,
    bounds: Option<Aabb>,
    visible_bounds: Option<Aabb>,
    hides_any: bool,
    proxied: [OnceLock<Arc<Document>>; Proxy::ALL.len()],
}

impl Document {
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            camera: None,
            schema: None,
            file: None,
            all_units: Gaps::default(),
            not_listed: Gaps::default(),
            units: Vec::new(),
            deleted_pieces: Gaps::default(),
            proxy: Proxy::Triangles,
            hidden: 0,
            warnings: Vec::new(),
            edition: Edition::next(),
            scene: Scene::new(),
            objects: Arc::default(),
            pieces: Arc::default(),
            triangles: 0,
            bounds: None,
            visible_bounds: None,
            hides_any: false,
            proxied: Default::default(),
        }
    }

    /// The share of opening a document of volumes that is done once they have been read or made.
    const SHARE_WHEN_LISTED: f32 = 0.4;

    pub fn edition(&self) -> Edition {
        self.edition
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn object(&self, slot: usize) -> Object<'_> {
        let ObjectEntry { kind, properties, model, is_deleted } = &self.objects[slot];
        let (index, serial) = match kind {
            Kind::Unit => {
                (self.units.partition_point(|&unit| unit < slot), slot - self.all_units.rank(slot))
            }
            _ => (self.not_listed.rank(slot), self.all_units.rank(slot)),
        };
        Object {
            slot,
            serial,
            index,
            kind: *kind,
            properties,
            model: model.as_deref(),
            is_deleted: *is_deleted,
        }
    }

    /// All but the units and the deleted.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = Object<'_>> {
        (0..self.not_listed.rank(self.slots())).map(|index| self.object(self.not_listed.nth(index)))
    }

    /// All but the deleted.
    pub fn units(&self) -> impl ExactSizeIterator<Item = Object<'_>> {
        self.units.iter().map(|&slot| self.object(slot))
    }

    /// How many objects it has had.
    pub fn slots(&self) -> usize {
        self.objects.len()
    }

    pub fn pieces_of(&self, slot: usize) -> Range<usize> {
        let start =
            |slot: usize| self.pieces.partition_point(|piece| (piece.object as usize) < slot);
        start(slot)..start(slot + 1)
    }

    /// How many pieces a list has: all but the deleted.
    pub fn rows(&self) -> usize {
        self.row_of(self.pieces.len())
    }

    pub fn row_of(&self, piece: usize) -> usize {
        self.deleted_pieces.rank(piece)
    }

    pub fn in_row(&self, row: usize) -> Piece<'_> {
        self.piece(self.deleted_pieces.nth(row))
    }

    /// How many pieces are hidden.
    pub fn hidden(&self) -> usize {
        self.hidden
    }

    pub fn piece(&self, number: usize) -> Piece<'_> {
        let PieceEntry { id, object, part, is_hidden } = self.pieces[number];
        let object = self.object(object as usize);
        Piece {
            number,
            object,
            part: object.model.map(|model| model.part(part as usize)),
            shape: self.scene.get(id).expect("every listed piece is in the scene"),
            is_hidden,
            is_in_lone_object: self.objects().len() == 1,
        }
    }

    /// Those of deleted objects are among them, as hidden.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = Piece<'_>> {
        (0..self.pieces.len()).map(|number| self.piece(number))
    }

    /// `None` past the last one.
    pub fn try_piece(&self, number: usize) -> Option<Piece<'_>> {
        (number < self.pieces.len()).then(|| self.piece(number))
    }

    pub fn piece_of(&self, hit: &Hit) -> Piece<'_> {
        self.piece_with(hit.object)
    }

    pub fn piece_with(&self, id: ObjectId) -> Piece<'_> {
        self.piece(self.number_of(id))
    }

    fn number_of(&self, id: ObjectId) -> usize {
        self.pieces.partition_point(|piece| piece.id < id)
    }

    fn is_visible(&self, id: ObjectId) -> bool {
        !(self.hides_any && self.pieces[self.number_of(id)].is_hidden)
    }

    /// Of models, with every instance counted.
    pub fn triangles(&self) -> usize {
        self.triangles
    }

    pub fn pick(&self, ray: &Ray) -> Option<Hit> {
        self.scene.pick_where(ray, |id| self.is_visible(id))
    }

    /// Where a unit is sent by a click.
    pub fn pick_past_units(&self, ray: &Ray) -> Option<Hit> {
        self.scene.pick_where(ray, |id| {
            self.is_visible(id) && self.piece_with(id).object.kind != Kind::Unit
        })
    }

    /// What [`Self::pick`] looks at.
    pub fn visits(&self, ray: &Ray) -> Visits {
        inspect::visits(&self.scene, ray, |id| self.is_visible(id))
    }

    pub fn pick_all(&self, ray: &Ray) -> Vec<Hit> {
        self.scene.pick_all_where(ray, |id| self.is_visible(id))
    }

    /// Of everything but planes.
    pub fn bounds(&self) -> Option<Aabb> {
        self.bounds
    }

    pub fn visible_bounds(&self) -> Option<Aabb> {
        self.visible_bounds
    }

    /// Where the scene is first seen from.
    pub fn viewpoint(&self) -> Viewpoint {
        let framed = || Viewpoint::DEFAULT.framing(self.visible_bounds?, 1.0);
        self.camera.or_else(framed).unwrap_or(Viewpoint::DEFAULT)
    }
}
