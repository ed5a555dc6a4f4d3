//! What a scene file holds: objects with their names and colours, and a camera.

mod json;
mod models;
mod object;
mod placed;
mod proxy;
mod random;
mod scene_file;
mod source;
mod values;
mod viewpoint;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

pub use crate::app::import::{Purpose, Rgb};
use crate::app::progress::{Cancelled, Progress};
use crate::internals::{self, Visits};
use crate::{Aabb, Hit, ObjectId, Ray, Scene, Shape};
pub use object::{Body, Kind, Object, Piece, Properties, Volume};
pub use placed::{PlacedModel, PlacedPart};
pub use proxy::Proxy;
pub use random::Random;
pub use source::{Opening, Up};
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
}

#[derive(Clone, Copy, Debug)]
struct PieceEntry {
    id: ObjectId,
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
    /// What was skipped in opening it.
    pub warnings: Vec<String>,
    edition: Edition,
    scene: Scene,
    objects: Arc<Vec<ObjectEntry>>,
    /// In the file's order, which is also the order of the ids.
    pieces: Arc<Vec<PieceEntry>>,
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

    /// This one with more objects after those that it has.
    pub fn extended(
        mut self,
        added: Vec<(Body, Properties)>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        progress.set("Building the tree", 0.0)?;
        let mut shapes = Vec::with_capacity(added.len());
        for (body, _) in &added {
            match body {
                Body::Volume(volume) => shapes.push(Shape::from(*volume)),
                Body::Model(model) => {
                    shapes.extend(model.parts().map(|part| part.mesh.clone().into()))
                }
            }
        }
        let mut ids = self.scene.insert_all(shapes).into_iter();

        let (objects, pieces) = (Arc::make_mut(&mut self.objects), Arc::make_mut(&mut self.pieces));
        objects.reserve(added.len());
        pieces.reserve(ids.len());
        let (count, listing) = (added.len(), progress.part(0.7, 0.9));
        for (done, (body, properties)) in added.into_iter().enumerate() {
            listing.step("Measuring the scene", done, count)?;
            let (kind, model) = match body {
                Body::Volume(volume) => (Kind::of(&volume.into()), None),
                Body::Model(model) => (Kind::Model, Some(model)),
            };
            for (part, id) in
                (0..model.as_ref().map_or(1, |model| model.parts().len())).zip(&mut ids)
            {
                let is_hidden = properties.hidden
                    || model.as_ref().is_some_and(|model| model.part(part).hidden);
                self.hides_any |= is_hidden;
                pieces.push(PieceEntry {
                    id,
                    object: objects.len() as u32,
                    part: part as u32,
                    is_hidden,
                });
            }
            self.triangles += model.as_ref().map_or(0, |placed| placed.model.triangles());
            objects.push(ObjectEntry { kind, properties, model });
        }
        let (visible_bounds, hidden) = (self.bounds_where(false), self.bounds_where(true));
        let bounds = visible_bounds.into_iter().chain(hidden).reduce(|a, b| a.union(&b));
        Ok(Self {
            bounds,
            visible_bounds,
            edition: Edition::next(),
            proxied: Default::default(),
            ..self
        })
    }

    fn bounds_where(&self, is_hidden: bool) -> Option<Aabb> {
        let mut meshes = Vec::new();
        let chosen = self.pieces.iter().filter(|piece| piece.is_hidden == is_hidden);
        let of_volume = |piece: &PieceEntry| match self.scene.get(piece.id)? {
            Shape::Mesh(mesh) => {
                meshes.push(mesh);
                None
            }
            volume => volume.bounds(),
        };
        let union = |a: Aabb, b: Aabb| a.union(&b);
        let volumes = chosen.filter_map(of_volume).reduce(union);
        volumes.into_iter().chain(internals::bounds_of_all(&meshes)).reduce(union)
    }

    /// The same objects, with a volume in place of each part's triangles wherever rays are cast.
    pub fn with_proxy(self: &Arc<Self>, proxy: Proxy) -> Arc<Self> {
        if proxy == Proxy::Triangles || self.triangles == 0 {
            return self.clone();
        }
        let make = || {
            let shape = |piece: Piece| {
                piece.part.map_or_else(|| piece.shape.clone(), |part| proxy.around(&part))
            };
            let mut scene = Scene::new();
            let ids = scene.insert_all(self.pieces().map(shape));
            let pieces =
                ids.into_iter().zip(&*self.pieces).map(|(id, &old)| PieceEntry { id, ..old });
            Arc::new(Self {
                title: self.title.clone(),
                warnings: self.warnings.clone(),
                edition: Edition::next(),
                scene,
                objects: self.objects.clone(),
                pieces: Arc::new(pieces.collect()),
                proxied: Default::default(),
                ..**self
            })
        };
        self.proxied[proxy as usize].get_or_init(make).clone()
    }

    pub fn edition(&self) -> Edition {
        self.edition
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn object(&self, index: usize) -> Object<'_> {
        let ObjectEntry { kind, properties, model } = &self.objects[index];
        Object { index, kind: *kind, properties, model: model.as_deref() }
    }

    pub fn objects(&self) -> impl ExactSizeIterator<Item = Object<'_>> {
        (0..self.objects.len()).map(|index| self.object(index))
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
            is_in_lone_object: self.objects.len() == 1,
        }
    }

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

    /// With every instance counted.
    pub fn triangles(&self) -> usize {
        self.triangles
    }

    pub fn pick(&self, ray: &Ray) -> Option<Hit> {
        self.scene.pick_where(ray, |id| self.is_visible(id))
    }

    /// What [`Self::pick`] looks at.
    pub fn visits(&self, ray: &Ray) -> Visits {
        internals::visits(&self.scene, ray, |id| self.is_visible(id))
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
