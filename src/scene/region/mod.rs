//! Picking with an area of the screen: a rectangle, or some pixels around the cursor.

mod frustum;
mod nearest;
mod touch;

use glam::{Vec2, Vec3};

use super::{ObjectId, Scene, Shape, objects_in};
use crate::camera::{Camera, Viewport};
use frustum::Frustum;

/// What lies at or near the cursor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearHit {
    /// The object that was found.
    pub object: ObjectId,
    /// Its point that is nearest to the cursor on screen, in world space.
    pub point: Vec3,
    /// How many pixels that is from the cursor; 0 for an exact hit.
    pub pixels: f32,
}

impl Scene {
    /// Every object whose surface is within a rectangle of the screen and between the clip planes,
    /// hidden by others or not, in the order of insertion. `corners` are any two opposite ones.
    pub fn pick_rectangle(
        &self,
        camera: &Camera,
        viewport: Viewport,
        corners: [impl Into<Vec2>; 2],
    ) -> Vec<ObjectId> {
        let Some(frustum) = Frustum::new(camera, viewport, corners.map(Into::into)) else {
            return Vec::new();
        };
        let touched = self.candidates(&frustum).filter(|(_, shape)| frustum.touches(shape));
        let mut ids: Vec<_> = touched.map(|(id, _)| id).collect();
        ids.sort_unstable();
        ids
    }

    /// A pick that forgives a miss by up to `tolerance` pixels, for thin things. An exact hit wins, and
    /// else what is nearest on screen. Planes are only hit exactly.
    pub fn pick_near(
        &self,
        camera: &Camera,
        viewport: Viewport,
        cursor: impl Into<Vec2>,
        tolerance: f32,
    ) -> Option<NearHit> {
        self.pick_near_where(camera, viewport, cursor, tolerance, |_| true)
    }

    /// [`Self::pick_near`] among the objects that `accept` agrees to.
    pub fn pick_near_where(
        &self,
        camera: &Camera,
        viewport: Viewport,
        cursor: impl Into<Vec2>,
        tolerance: f32,
        mut accept: impl FnMut(ObjectId) -> bool,
    ) -> Option<NearHit> {
        let cursor = cursor.into();
        if let Some(hit) = self.pick_where(&camera.ray(cursor, viewport)?, &mut accept) {
            return Some(NearHit { object: hit.object, point: hit.point, pixels: 0.0 });
        }
        let frustum = Frustum::new(camera, viewport, [cursor - tolerance, cursor + tolerance])?;
        let found = self.candidates(&frustum).filter(|&(id, _)| accept(id));
        let found =
            found.filter_map(|(id, shape)| Some((frustum.nearest(shape, cursor.into())?, id)));
        let (found, object) =
            found.min_by(|(a, first), (b, second)| a.order(b).then(first.cmp(second)))?;
        let point = frustum.view_from_world.inverse().transform_point3(found.point).as_vec3();
        Some(NearHit { object, point, pixels: found.pixels as f32 })
            .filter(|hit| hit.pixels <= tolerance)
    }

    fn candidates(&self, frustum: &Frustum) -> impl Iterator<Item = (ObjectId, &Shape)> {
        objects_in(self, move |bounds| frustum.may_touch(bounds, &frustum.view_from_world))
    }
}
