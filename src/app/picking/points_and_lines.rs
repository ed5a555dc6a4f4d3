//! Picking points and lines. They have a size on screen and none in the world, so they are found by a cone around
//! the cursor's ray. A plain pick leaves all of that to the library's `pick_at`. This is for what needs the cone itself.

use glam::Vec2;

use super::{Pick, Picker};
use crate::app::document::Piece;
use crate::app::section;
use crate::app::view::View;
use crate::camera::Cone;
use crate::scene::{ConeCast, ElementHit, Frontmost};
use crate::{Element, Hit, Ray, Shape};

impl Picker<'_> {
    pub fn has_points_or_lines(self) -> bool {
        self.document.primitives().points_and_segments() > 0
    }

    /// The query for the points and lines around a pixel, clipped by the section; `None` if there are none to find.
    pub fn cone_cast(self, view: &View, pixel: Vec2) -> Option<ConeCast> {
        if !self.has_points_or_lines() {
            return None;
        }
        let mut cone = Cone::new(&view.camera, view.viewport, pixel)?;
        if let Some(plane) = self.document.section() {
            cone.section =
                section::for_points_and_lines(&plane, view.camera.eye().into(), cone.backward);
        }
        Some(ConeCast::new(cone, view.pixel_sizes()))
    }

    /// The library's `pick_at`, with a ray and a cone that the caller has made.
    pub fn pick_along(self, ray: &Ray, cone: Option<&ConeCast>) -> Option<Hit> {
        self.frontmost(self.pick(ray), cone).map(Frontmost::hit)
    }

    /// The point or line that shows in front of a hit on a face, or else that hit.
    pub fn frontmost(self, face: Option<Hit>, cone: Option<&ConeCast>) -> Option<Frontmost> {
        match cone {
            Some(cone) => cone.frontmost(self.scene(), face, self.drawn_filter()),
            None => face.map(Frontmost::Face),
        }
    }

    /// The nearest point or line in a cone, whatever faces are in front of it.
    pub fn nearest_element(self, cone: &ConeCast) -> Option<ElementHit> {
        cone.nearest(self.scene(), f32::INFINITY, self.drawn_filter())
    }

    /// One piece's nearest point or line, or the hit on `only` that one.
    pub fn element_of(
        self,
        cone: &ConeCast,
        piece: &Piece,
        only: Option<Element>,
    ) -> Option<ElementHit> {
        let id = self.object_id(piece.id);
        let (Some(element), Shape::Mesh(mesh)) = (only, piece.shape) else {
            return cone.nearest_of(self.scene(), id);
        };
        cone.test(id, mesh, element, piece.placed?.ends_in_world(element)?)
    }

    /// [`Self::pick_all`] with points and lines: one hit for each piece, in the order in which they hide each other.
    pub fn pick_all_along(self, ray: &Ray, cone: Option<&ConeCast>) -> Vec<Hit> {
        let faces = self.pick_all(ray);
        let Some(cone) = cone else { return faces };

        // Each hit goes with the distance that it is ordered by, which for a point or a line has the depth bias.
        let mut ordered = Vec::from_iter(faces.into_iter().map(|hit| (hit.distance, hit)));
        for ElementHit { face, hit, .. } in
            cone.nearest_of_each_object(self.scene(), self.drawn_filter())
        {
            let is_in_front_of_own_faces = ordered
                .iter()
                .all(|&(distance, other)| other.object != hit.object || distance > face.distance);
            if is_in_front_of_own_faces {
                ordered.retain(|(_, other)| other.object != hit.object);
                let next = ordered.iter().position(|&(distance, _)| distance > face.distance);
                ordered.insert(next.unwrap_or(ordered.len()), (face.distance, hit));
            }
        }

        // Points and lines may coincide. The list has to start with the one that a click picks.
        let picked = self.pick_along(ray, Some(cone)).map(|hit| hit.object);
        ordered.sort_by_key(|(_, hit)| Some(hit.object) != picked);
        ordered.into_iter().map(|(_, hit)| hit).collect()
    }
}

impl Pick {
    /// The query for points and lines that goes with the pick's ray.
    pub fn cone_cast(&self, picker: Picker) -> Option<ConeCast> {
        picker.cone_cast(&self.view, self.cone_center?)
    }

    /// The hit on every piece under the cursor, nearest first.
    pub fn all_hits(&self, picker: Picker) -> Vec<Hit> {
        picker.pick_all_along(&self.ray, self.cone_cast(picker).as_ref())
    }
}
