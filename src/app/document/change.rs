//! Filling a document, and changing its objects.

use std::sync::Arc;

use super::gaps::Gaps;
use super::{
    Body, Document, Edition, Kind, ObjectEntry, Piece, PieceEntry, Properties, Proxy, SceneFile,
    Volume,
};
use crate::app::progress::{Cancelled, Progress};
use crate::inspect::ext::*;
use crate::{Aabb, Scene, Shape, inspect};

/// All that an edit can change about an object.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub body: Body,
    pub properties: Properties,
    pub is_deleted: bool,
}

impl From<State> for ObjectEntry {
    fn from(State { body, properties, is_deleted }: State) -> Self {
        match body {
            Body::Volume(volume) => {
                Self { kind: Kind::of(&volume.into()), properties, model: None, is_deleted }
            }
            Body::Model(model) => {
                let kind = if model.unit().is_some() { Kind::Unit } else { Kind::Model };
                Self { kind, properties, model: Some(model), is_deleted }
            }
        }
    }
}

impl ObjectEntry {
    fn hides(&self, part: usize) -> bool {
        self.is_deleted
            || self.properties.hidden
            || self.model.as_ref().is_some_and(|model| model.part(part).hidden)
    }
}

impl Body {
    /// One for each piece.
    fn shapes(&self, proxy: Proxy) -> impl Iterator<Item = Shape> {
        let (volume, model) = match self {
            Self::Volume(volume) => (Some(Shape::from(*volume)), None),
            Self::Model(model) => (None, Some(model)),
        };
        volume.into_iter().chain(
            model.into_iter().flat_map(|model| model.parts()).map(move |part| proxy.around(&part)),
        )
    }
}

impl Document {
    /// This one with more objects after those that it has.
    pub fn extended(
        mut self,
        added: Vec<(Body, Properties)>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let state = |(body, properties)| State { body, properties, is_deleted: false };
        self.append(added.into_iter().map(state).collect(), progress)?;
        self.settle();
        Ok(self)
    }

    /// [`Self::settle`] has to follow.
    pub fn append(&mut self, added: Vec<State>, progress: &Progress) -> Result<(), Cancelled> {
        progress.set("Building the tree", 0.0)?;
        self.begin_change();
        let mut shapes = Vec::with_capacity(added.len());
        shapes.extend(added.iter().flat_map(|state| state.body.shapes(self.proxy)));
        let mut ids = self.scene.insert_all(shapes).into_iter();

        let (objects, pieces) = (Arc::make_mut(&mut self.objects), Arc::make_mut(&mut self.pieces));
        objects.reserve(added.len());
        pieces.reserve(ids.len());
        let (count, listing) = (added.len(), progress.part(0.7, 0.9));
        for (done, entry) in added.into_iter().map(ObjectEntry::from).enumerate() {
            listing.step("Measuring the scene", done, count)?;
            for (part, id) in
                (0..entry.model.as_ref().map_or(1, |model| model.parts().len())).zip(&mut ids)
            {
                pieces.push(PieceEntry {
                    id,
                    object: objects.len() as u32,
                    part: part as u32,
                    is_hidden: entry.hides(part),
                });
            }
            objects.push(entry);
        }
        Ok(())
    }

    pub fn state(&self, slot: usize) -> State {
        let ObjectEntry { properties, model, is_deleted, .. } = &self.objects[slot];
        let volume =
            || Volume::of(self.piece(self.pieces_of(slot).start).shape).expect("it is no model");
        let body = model.clone().map_or_else(|| Body::Volume(volume()), Body::Model);
        State { body, properties: properties.clone(), is_deleted: *is_deleted }
    }

    /// A model stays the same model. This does not look at other objects: until [`Self::settle`], the
    /// bounds only grow, the counts are as they were, and the object is picked without the tree.
    pub fn set(&mut self, slot: usize, state: State) {
        self.begin_change();
        let (numbers, entry) = (self.pieces_of(slot), ObjectEntry::from(state.clone()));
        let pieces = &mut Arc::make_mut(&mut self.pieces)[numbers];
        for (piece, shape) in pieces.iter_mut().zip(state.body.shapes(self.proxy)) {
            piece.is_hidden = entry.hides(piece.part as usize);
            self.hides_any |= piece.is_hidden;
            if let Some(bounds) = inspect::quick_bounds(&shape).filter(|_| !piece.is_hidden) {
                self.visible_bounds =
                    Some(self.visible_bounds.map_or(bounds, |all| all.union(&bounds)));
            }
            inspect::lift(&mut self.scene, piece.id, shape);
            if entry.is_deleted {
                inspect::shelve(&mut self.scene, piece.id);
            }
        }
        Arc::make_mut(&mut self.objects)[slot] = entry;
    }

    /// Takes a saved file for its own.
    pub fn set_file(&mut self, title: String, file: Option<SceneFile>) {
        (self.title, self.file, self.proxied) = (title, file, Default::default());
    }

    fn begin_change(&mut self) {
        (self.edition, self.proxied) = (Edition::next(), Default::default());
    }

    /// Puts what has been set into the tree again.
    pub fn land(&mut self) {
        inspect::land(&mut self.scene);
    }

    /// That, and counts and measures everything again.
    pub fn settle(&mut self) {
        self.land();
        let is_deleted = |slot: usize| self.objects[slot].is_deleted;
        let is_unit = |slot: usize| self.objects[slot].kind == Kind::Unit;
        self.not_listed = Gaps(
            (0..self.objects.len()).filter(|&slot| is_deleted(slot) || is_unit(slot)).collect(),
        );
        self.all_units =
            Gaps(self.not_listed.0.iter().copied().filter(|&slot| is_unit(slot)).collect());
        self.units = self.all_units.0.iter().copied().filter(|&slot| !is_deleted(slot)).collect();
        self.deleted_pieces = Gaps(
            (0..self.pieces.len())
                .filter(|&at| is_deleted(self.pieces[at].object as usize))
                .collect(),
        );
        let models = self
            .objects
            .iter()
            .filter(|entry| !entry.is_deleted && entry.kind == Kind::Model)
            .filter_map(|entry| entry.model.as_ref());
        self.triangles = models.map(|placed| placed.model.triangles()).sum();
        let hidden = self.pieces.iter().filter(|piece| piece.is_hidden).count();
        (self.hides_any, self.hidden) = (hidden > 0, hidden - self.deleted_pieces.0.len());

        self.visible_bounds = self.bounds_where(|piece| !piece.is_hidden);
        let of_hidden =
            self.bounds_where(|piece| piece.is_hidden && !is_deleted(piece.object as usize));
        self.bounds = self.visible_bounds.into_iter().chain(of_hidden).reduce(|a, b| a.union(&b));
    }

    fn bounds_where(&self, wanted: impl Fn(&&PieceEntry) -> bool) -> Option<Aabb> {
        let mut meshes = Vec::new();
        let of_volume = |piece: &PieceEntry| match self.scene.get(piece.id)? {
            Shape::Mesh(mesh) => {
                meshes.push(mesh);
                None
            }
            volume => volume.bounds(),
        };
        let union = |a: Aabb, b: Aabb| a.union(&b);
        let volumes = self.pieces.iter().filter(wanted).filter_map(of_volume).reduce(union);
        volumes.into_iter().chain(inspect::bounds_of_all(&meshes)).reduce(union)
    }

    /// The same objects, with a volume in place of each part's triangles wherever rays are cast.
    pub fn with_proxy(self: &Arc<Self>, proxy: Proxy) -> Arc<Self> {
        if proxy == Proxy::Triangles || self.objects.iter().all(|entry| entry.model.is_none()) {
            return self.clone();
        }
        let make = || {
            let shape = |piece: Piece| {
                piece.part.map_or_else(|| piece.shape.clone(), |part| proxy.around(&part))
            };
            let mut scene = Scene::new();
            let ids = scene.insert_all(self.pieces().map(shape));
            self.deleted_pieces.0.iter().for_each(|&piece| inspect::shelve(&mut scene, ids[piece]));
            let pieces =
                ids.into_iter().zip(&*self.pieces).map(|(id, &old)| PieceEntry { id, ..old });
            Arc::new(Self {
                title: self.title.clone(),
                file: self.file.clone(),
                schema: self.schema.clone(),
                proxy,
                all_units: self.all_units.clone(),
                not_listed: self.not_listed.clone(),
                units: self.units.clone(),
                deleted_pieces: self.deleted_pieces.clone(),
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
}
