//! What rays are cast against, and the queries that take a ray alone.

use super::{Proxy, ProxyScene};
use crate::app::document::{Document, Kind, Piece, PieceId, Revision, Slot, Surfaces};
use crate::app::section;
use crate::scene::visits::Visits;
use crate::{Hit, ObjectId, Ray, Scene};

/// A document as it is picked: without what is hidden or cut away, and with any proxies in place of its meshes.
#[derive(Clone, Copy)]
pub struct Picker<'a> {
    pub document: &'a Document,
    /// The volumes that stand in for the document's meshes, if the user has asked for that.
    pub proxies: Option<&'a ProxyScene>,
}

/// Names one state of a [`Picker`], so that what was worked out from it can tell when it is stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PickerRevision {
    document: Revision,
    proxies: Option<Revision>,
}

impl<'a> Picker<'a> {
    /// Picks the document's own shapes, with no proxies.
    pub fn new(document: &'a Document) -> Self {
        Self { document, proxies: None }
    }

    /// The library's scene, which has an object for each piece, or for each joint that a piece is picked by.
    pub fn scene(self) -> &'a Scene {
        self.proxies.map_or(self.document.scene(), ProxyScene::scene)
    }

    /// The filter that leaves hidden pieces out. Every query takes this one closure, because the traversal is
    /// compiled again for each type of closure.
    pub fn drawn_filter(self) -> impl Fn(ObjectId) -> bool + Copy {
        move |id| self.is_drawn(id, self.document.surfaces())
    }

    fn is_drawn(self, id: ObjectId, surfaces: Surfaces) -> bool {
        match self.proxies {
            None => self.document.is_drawn(id, surfaces),
            Some(proxies) => proxies.is_drawn(self.document, id, surfaces),
        }
    }

    /// The part of a ray that the section plane leaves; `None` if it leaves nothing.
    pub fn clip(self, ray: &Ray) -> Option<Ray> {
        match self.document.section() {
            Some(plane) => section::clip(&plane, ray),
            None => Some(*ray),
        }
    }

    /// The nearest surface along a ray. Points and lines have a size only on screen, so a ray alone passes them.
    pub fn pick(self, ray: &Ray) -> Option<Hit> {
        self.scene().pick_where(&self.clip(ray)?, self.drawn_filter())
    }

    /// [`Self::pick`] for many rays, which have to be [clipped](Self::clip) already.
    pub fn pick_many(self, clipped_rays: &[Ray], on_hit: &mut dyn FnMut(usize, &Hit)) {
        self.scene().pick_many_where(clipped_rays, self.drawn_filter(), on_hit);
    }

    /// The nearest surface of each piece along a ray, nearest first.
    pub fn pick_all(self, ray: &Ray) -> Vec<Hit> {
        let Some(ray) = self.clip(ray) else { return Vec::new() };
        self.scene().pick_all_where(&ray, self.drawn_filter())
    }

    /// [`Self::pick`] through the units, which finds where a click sends them.
    pub fn pick_past_units(self, ray: &Ray) -> Option<Hit> {
        self.pick_scenery(&self.clip(ray)?, &|_| true)
    }

    /// The nearest of the objects that `accept` agrees to, through the units. The section counts only if the ray is
    /// [clipped](Self::clip) already.
    pub fn pick_scenery(self, ray: &Ray, accept: &dyn Fn(Slot) -> bool) -> Option<Hit> {
        let is_drawn = self.drawn_filter();
        let is_scenery = |id| {
            let (slot, kind) = self.document.owner_of(self.piece_id(id));
            is_drawn(id) && kind != Kind::Unit && accept(slot)
        };
        self.scene().pick_where(ray, is_scenery)
    }

    /// Every entry into and exit from what is drawn, nearest first.
    pub fn crossings(self, ray: &Ray) -> Vec<Hit> {
        let Some(ray) = self.clip(ray) else { return Vec::new() };
        self.scene().crossings_where(&ray, self.drawn_filter())
    }

    /// [`Self::crossings`] with no section and with every triangle solid. What the user has hidden is still left out.
    pub fn solid_crossings(self, ray: &Ray) -> Vec<Hit> {
        self.scene().solid_crossings(ray, |id| self.is_drawn(id, Surfaces::Solid))
    }

    /// The BVH nodes and the shapes that [`Self::pick`] looks at.
    pub fn visits(self, ray: &Ray) -> Visits {
        let Some(ray) = self.clip(ray) else { return Visits::default() };
        self.scene().visits(&ray, self.drawn_filter())
    }

    /// The piece that an object of the [scene](Self::scene) stands for.
    pub fn piece_id(self, id: ObjectId) -> PieceId {
        self.proxies.map_or_else(|| self.document.piece_id(id), |proxies| proxies.piece_id(id))
    }

    /// The object of the [scene](Self::scene) that stands for a piece, or the first of them.
    pub fn object_id(self, id: PieceId) -> ObjectId {
        let proxy = self.proxies.and_then(|proxies| proxies.objects_of(id).next());
        proxy.unwrap_or_else(|| self.document.object_id(id))
    }

    /// The piece that was hit, whose `shape` is what the ray met.
    pub fn piece_of(self, hit: &Hit) -> Piece<'a> {
        self.piece_by_object_id(hit.object)
    }

    /// A piece, whose `shape` is its proxy if it has one, or the first of them.
    pub fn piece(self, id: PieceId) -> Piece<'a> {
        match self.proxies {
            None => self.document.piece(id),
            Some(_) => self.piece_by_object_id(self.object_id(id)),
        }
    }

    /// The [piece](Self::piece) with an id; `None` for a deleted piece, and past the last one.
    pub fn try_piece(self, id: PieceId) -> Option<Piece<'a>> {
        self.document.try_piece(id)?;
        Some(self.piece(id))
    }

    /// A piece that has proxies, once for each that is picked.
    pub fn proxies_of(self, id: PieceId) -> impl Iterator<Item = Piece<'a>> {
        let objects = self.proxies.into_iter().flat_map(move |proxies| proxies.objects_of(id));
        let is_drawn = self.drawn_filter();
        objects.filter(move |&id| is_drawn(id)).map(move |id| self.piece_by_object_id(id))
    }

    /// A [piece](Self::piece), with the one of its proxies that a ray hits first.
    pub fn piece_along(self, id: PieceId, ray: &Ray) -> Piece<'a> {
        let hits =
            self.proxies_of(id).filter_map(|piece| Some((piece, piece.shape.hit(ray)?.distance)));
        let nearest = hits.min_by(|(_, a), (_, b)| a.total_cmp(b));
        nearest.map_or_else(|| self.piece(id), |(piece, _)| piece)
    }

    /// The piece that an object of the [scene](Self::scene) stands for, whose `shape` is that object's.
    pub fn piece_by_object_id(self, id: ObjectId) -> Piece<'a> {
        match self.proxies {
            None => self.document.piece_by_object_id(id),
            Some(proxies) => proxies.piece(self.document, id),
        }
    }

    /// Changes with every edit of the objects, and with the choice of proxy.
    pub fn revision(self) -> PickerRevision {
        PickerRevision {
            document: self.document.revision(),
            proxies: self.proxies.map(ProxyScene::build),
        }
    }

    /// Changes only with what rays meet, and so not with names or colours.
    pub fn geometry_revision(self) -> PickerRevision {
        PickerRevision {
            document: self.document.revisions().geometry,
            proxies: self.proxies.map(ProxyScene::build),
        }
    }

    pub fn proxy(self) -> Proxy {
        self.proxies.map_or(Proxy::Triangles, ProxyScene::proxy)
    }
}
