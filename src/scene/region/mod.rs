//! Picking with an area of the screen: a rectangle, a lasso, or some pixels around the cursor.

mod frustum;
mod lasso;
mod nearest;
mod touch;

use glam::{Vec2, Vec3};

use super::{Hit, ObjectId, Scene, Shape, objects_in};
use crate::camera::{Camera, Viewport, ViewportExt};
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
    /// How far along the cursor's ray the point is, in world units.
    pub distance: f32,
    /// The outward normal at the point, of length 1. On an edge, it is that of a face which looks towards the
    /// eye, if one does.
    pub normal: Vec3,
}

impl Scene {
    /// Every object whose surface is within a rectangle of the screen and between the clip planes,
    /// hidden by others or not, in the order of insertion. `corners` are any two opposite ones. Points and
    /// lines have no surface, and are not taken.
    pub fn pick_rectangle(
        &self,
        camera: &Camera,
        viewport: Viewport,
        corners: [impl Into<Vec2>; 2],
    ) -> Vec<ObjectId> {
        self.pick_rectangle_where(camera, viewport, corners, |_| true)
    }

    /// [`Self::pick_rectangle`] among the objects that `accept` agrees to.
    pub fn pick_rectangle_where(
        &self,
        camera: &Camera,
        viewport: Viewport,
        corners: [impl Into<Vec2>; 2],
        accept: impl FnMut(ObjectId) -> bool,
    ) -> Vec<ObjectId> {
        let frustum = Frustum::new(camera, viewport, corners.map(Into::into));
        self.taken_in(frustum, accept, Frustum::touches)
    }

    /// [`Self::pick_rectangle`] for any outline, which is closed from its last point to its first. It may
    /// be concave and cross itself: all that it winds around is inside. One with no area, or with a point that is
    /// not finite, takes nothing. An outline that crosses itself many thousands of times takes seconds.
    ///
    /// ```
    /// use raypick::{Camera, Scene, Sphere, Viewport};
    ///
    /// let mut scene = Scene::new();
    /// let ball = scene.insert(Sphere::new([0.0, 0.0, -20.0], 1.0)?);
    /// let (camera, viewport) = (Camera::perspective(1.0)?, Viewport::new(800.0, 600.0)?);
    /// let around = [[300.0, 200.0], [500.0, 200.0], [400.0, 500.0]];
    /// assert_eq!(scene.pick_lasso(&camera, viewport, &around), [ball]);
    /// let notched = [[100.0, 100.0], [400.0, 400.0], [700.0, 100.0], [400.0, 500.0]];
    /// assert_eq!(scene.pick_lasso(&camera, viewport, &notched), []);
    /// # Ok::<(), raypick::Error>(())
    /// ```
    pub fn pick_lasso(
        &self,
        camera: &Camera,
        viewport: Viewport,
        outline: &[impl Copy + Into<Vec2>],
    ) -> Vec<ObjectId> {
        self.pick_lasso_where(camera, viewport, outline, |_| true)
    }

    /// [`Self::pick_lasso`] among the objects that `accept` agrees to.
    pub fn pick_lasso_where(
        &self,
        camera: &Camera,
        viewport: Viewport,
        outline: &[impl Copy + Into<Vec2>],
        accept: impl FnMut(ObjectId) -> bool,
    ) -> Vec<ObjectId> {
        let outline = Vec::<Vec2>::from_iter(outline.iter().map(|&point| point.into()));
        if !outline.iter().all(|point| point.is_finite()) {
            return Vec::new();
        }
        let around = outline
            .iter()
            .fold([Vec2::MAX, Vec2::MIN], |[min, max], &at| [min.min(at), max.max(at)]);
        let trapezoids = lasso::trapezoids(&Vec::from_iter(
            outline.iter().map(|&at| viewport.any_ndc(at.into())),
        ));
        self.taken_in(Frustum::new(camera, viewport, around), accept, |whole, shape| {
            let near = lasso::near(&trapezoids, whole.ndc_around(shape));
            near.filter_map(|corners| Frustum::behind(camera, viewport, corners))
                .any(|part| part.touches(shape))
        })
    }

    fn taken_in(
        &self,
        frustum: Option<Frustum>,
        mut accept: impl FnMut(ObjectId) -> bool,
        takes: impl Fn(&Frustum, &Shape) -> bool,
    ) -> Vec<ObjectId> {
        let Some(frustum) = frustum else { return Vec::new() };
        let taken =
            self.candidates(&frustum).filter(|&(id, shape)| accept(id) && takes(&frustum, shape));
        let mut ids = Vec::from_iter(taken.map(|(id, _)| id));
        ids.sort_unstable();
        ids
    }

    /// A pick that forgives a miss by up to `tolerance` pixels, for thin things. An exact hit wins, and
    /// else what is nearest on screen. Planes are only hit exactly, and points and lines are for [`Self::pick_at`].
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
        let ray = camera.ray(cursor, viewport)?;
        if let Some(Hit { object, point, distance, normal, .. }) =
            self.pick_where(&ray, &mut accept)
        {
            return Some(NearHit { object, point, pixels: 0.0, distance, normal });
        }
        let frustum = Frustum::new(camera, viewport, [cursor - tolerance, cursor + tolerance])?;
        let nearest_on = |(id, shape)| Some((frustum.nearest(shape, cursor.into())?, id));
        let near = self.candidates(&frustum).filter(|&(id, _)| accept(id)).filter_map(nearest_on);
        let (found, object) = near.min_by(|a, b| a.0.order(&b.0).then(a.1.cmp(&b.1)))?;
        let (point, pixels) = (frustum.to_world(found.point), found.pixels as f32);
        let direction = ray.direction().as_dvec3();
        let distance = (point - ray.origin().as_dvec3()).dot(direction).max(0.0) as f32;
        let (point, normal) =
            (point.as_vec3(), found.normal.normalize_or(-direction).as_vec3() + 0.0);
        (pixels <= tolerance).then_some(NearHit { object, point, pixels, distance, normal })
    }

    fn candidates(&self, frustum: &Frustum) -> impl Iterator<Item = (ObjectId, &Shape)> {
        objects_in(self, move |bounds| frustum.may_touch(bounds, &frustum.view_from_world))
    }
}
