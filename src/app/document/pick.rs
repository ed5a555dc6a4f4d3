//! Casting rays against a document: past what is hidden, cut away, or not drawn by its material.

use std::fmt;

use super::{Document, Kind, PartId, Piece, Slot, section};
use crate::inspect::{self, Visits, ext::*, surface_of};
use crate::model::coverage::Uncovered;
use crate::{Hit, ObjectId, Ray, SurfaceHit, TriangleHit};

/// Which of a model's triangles are drawn and picked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Surfaces {
    /// As the file draws them: with its cut-outs, glass, one-sided faces and hidden nodes
    #[default]
    Drawn,
    /// Every triangle, from both sides, opaque
    Solid,
}

/// Why a ray passes through a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passed {
    Section,
    HiddenNode,
    Material(Uncovered),
}

impl fmt::Display for Passed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Section => f.write_str("cut away by the section"),
            Self::HiddenNode => f.write_str("its file hides it"),
            Self::Material(reason) => reason.fmt(f),
        }
    }
}

/// A place where a ray meets a surface, picked or not.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub hit: Hit,
    pub passed: Option<Passed>,
}

impl Piece<'_> {
    /// Why the piece's material leaves a place out, if it does.
    pub fn uncovered(&self, triangle: Option<TriangleHit>, front: bool) -> Option<Uncovered> {
        let placed = self.placed.filter(|_| self.surfaces == Surfaces::Drawn)?;
        placed.surface.geometry.uncovered(triangle?, front)
    }

    /// Why a ray passes through the piece at a hit, if it does. `kept` is the ray once it is [clipped](Document::clip).
    pub fn passed(&self, kept: Option<Ray>, hit: &SurfaceHit) -> Option<Passed> {
        match kept.is_some_and(|kept| kept.in_range(hit.distance.into())) {
            false => Some(Passed::Section),
            true if self.is_hidden_by_file() && !self.is_hidden => Some(Passed::HiddenNode),
            true => self.uncovered(hit.triangle, hit.front).map(Passed::Material),
        }
    }

    /// The first place that the piece's material draws. The ray has to be [clipped](Document::clip) already.
    pub fn hit(&self, ray: &Ray) -> Option<SurfaceHit> {
        self.shape.hit_filtered(ray, |hit| self.uncovered(hit.triangle, hit.front).is_none())
    }
}

impl Document {
    /// The stretch of a ray that the section leaves, if any.
    pub fn clip(&self, ray: &Ray) -> Option<Ray> {
        self.section.as_ref().map_or(Some(*ray), |plane| section::clip(plane, ray))
    }

    pub(super) fn is_drawn(&self, id: ObjectId) -> bool {
        !self.hides_any || self.pieces[self.number_of(id)].is_drawn(self.surfaces)
    }

    /// [`Piece::uncovered`] for every candidate of a pick, so without making the piece.
    fn is_covered(&self, hit: &Hit) -> bool {
        let uncovered = |triangle: TriangleHit| {
            let entry = self.pieces[self.number_of(hit.object)];
            let model =
                self.objects[entry.object as usize].body.model().filter(|it| !it.is_solid)?;
            model.surface(PartId(entry.part as usize)).geometry.uncovered(triangle, hit.front)
        };
        self.surfaces == Surfaces::Solid || hit.triangle.and_then(uncovered).is_none()
    }

    /// The filters of a pick. They are made in one place, since a traversal is compiled for each closure's type.
    fn filters(&self) -> (impl Fn(ObjectId) -> bool, impl Fn(&Hit) -> bool) {
        (|id| self.is_drawn(id), |hit: &Hit| self.is_covered(hit))
    }

    pub fn pick(&self, ray: &Ray) -> Option<Hit> {
        let (is_drawn, is_covered) = self.filters();
        self.scene.pick_filtered(&self.clip(ray)?, is_drawn, is_covered)
    }

    /// [`Self::pick`] for many rays, which have to be [clipped](Self::clip) already.
    pub fn pick_many(&self, rays: &[Ray], found: &mut dyn FnMut(usize, &Hit)) {
        let (is_drawn, is_covered) = self.filters();
        self.scene.pick_many_filtered(rays, is_drawn, is_covered, found);
    }

    /// Where a unit is sent by a click.
    pub fn pick_past_units(&self, ray: &Ray) -> Option<Hit> {
        self.pick_scenery(&self.clip(ray)?, &|_| true)
    }

    /// The nearest of the objects that `accept` agrees to, past units. The section counts only if the ray is
    /// [clipped](Self::clip).
    pub fn pick_scenery(&self, ray: &Ray, accept: &dyn Fn(Slot) -> bool) -> Option<Hit> {
        let is_scenery = |id| {
            let slot = self.pieces[self.number_of(id)].object as usize;
            self.is_drawn(id) && self.objects[slot].body.kind() != Kind::Unit && accept(Slot(slot))
        };
        self.scene.pick_filtered(ray, is_scenery, |hit| self.is_covered(hit))
    }

    /// What [`Self::pick`] looks at.
    pub fn visits(&self, ray: &Ray) -> Visits {
        let (is_drawn, is_covered) = self.filters();
        let visit = |ray| inspect::visits(&self.scene, &ray, is_drawn, is_covered);
        self.clip(ray).map(visit).unwrap_or_default()
    }

    pub fn pick_all(&self, ray: &Ray) -> Vec<Hit> {
        let (is_drawn, is_covered) = self.filters();
        let all = |ray| self.scene.pick_all_filtered(&ray, is_drawn, is_covered);
        self.clip(ray).map(all).unwrap_or_default()
    }

    /// The [crossings](Self::crossings) of all that is drawn from either side, since a way out is a back face.
    pub fn drawn_crossings(&self, ray: &Ray) -> Vec<Hit> {
        let kept = self.clip(ray);
        let is_drawn = |hit: &Hit| {
            let from_front = SurfaceHit { front: true, ..surface_of(hit) };
            self.piece_of(hit).passed(kept, &from_front).is_none()
        };
        self.crossings(ray).into_iter().map(|crossing| crossing.hit).filter(is_drawn).collect()
    }

    /// Every place where a ray passes through a piece that the user has not hidden, nearest first.
    pub fn crossings(&self, ray: &Ray) -> Vec<Crossing> {
        let is_shown =
            |id| !self.hides_any || self.pieces[self.number_of(id)].is_drawn(Surfaces::Solid);
        let kept = self.clip(ray);
        let crossing =
            |hit| Crossing { hit, passed: self.piece_of(&hit).passed(kept, &surface_of(&hit)) };
        self.scene.crossings_where(ray, is_shown).into_iter().map(crossing).collect()
    }
}
