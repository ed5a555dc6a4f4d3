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
        let frustum = Frustum::new(camera, viewport, corners.map(Into::into));
        let Some(frustum) = frustum else { return Vec::new() };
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
        let nearest_on = |(id, shape)| Some((frustum.nearest(shape, cursor.into())?, id));
        let near = self.candidates(&frustum).filter(|&(id, _)| accept(id)).filter_map(nearest_on);
        let (found, object) = near.min_by(|a, b| a.0.order(&b.0).then(a.1.cmp(&b.1)))?;
        let point = frustum.view_from_world.inverse().transform_point3(found.point).as_vec3();
        let pixels = found.pixels as f32;
        (pixels <= tolerance).then_some(NearHit { object, point, pixels })
    }

    fn candidates(&self, frustum: &Frustum) -> impl Iterator<Item = (ObjectId, &Shape)> {
        objects_in(self, move |bounds| frustum.may_touch(bounds, &frustum.view_from_world))
    }
}
