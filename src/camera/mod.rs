//! From a pixel to a ray, and from a point back to its pixel.

pub(crate) mod lens;
mod viewport;

use std::f32::consts::PI;

use glam::{DMat3, DVec2, DVec3, Vec2, Vec3};

use crate::error::{Error, check_finite, check_range, checked_unit};
use crate::geometry::Ray;
use lens::Lens;
pub use viewport::Viewport;

/// Relative: the two roundings of a direction, and that of a distance along it.
const CLIP_ROUNDING: f64 = 1.5 * f32::EPSILON as f64;

/// The sine of the angle below which a view runs along `up`. Both come from `f32` values, so a
/// smaller angle is rounding, and would roll the picture at random.
const ALONG_UP: f64 = 4.0 * f32::EPSILON as f64;

/// A lens and its place in the world. The aspect ratio is the viewport's, so it is never stale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub(crate) eye: Vec3,
    /// Its columns are right, up and backward.
    pub(crate) world_from_view: DMat3,
    pub(crate) lens: Lens,
    pub(crate) near: f32,
    pub(crate) far: f32,
}

/// Every value on the way from a pixel to its ray.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only the inspector reads the steps"))]
pub struct Unprojection {
    pub ndc: DVec2,
    pub scale: DVec2,
    pub view_origin: DVec3,
    pub view_direction: DVec3,
    pub ray: Ray,
}

impl Camera {
    /// A camera at the origin that looks along -Z, with a full vertical angle of `fov_y` radians.
    /// Its near plane is at 0.1, and it has no far plane.
    pub fn perspective(fov_y: f32) -> Result<Self, Error> {
        check_finite("fov_y", &[fov_y])?;
        check_range(fov_y > 0.0 && fov_y < PI, "fov_y", "above 0 and below 180 degrees")?;
        Ok(Self::at_origin(Lens::Perspective { fov_y }, 0.1))
    }

    /// A camera at the origin that looks along -Z and sees `height` world units from bottom to top.
    /// Its near plane is at 0, and it has no far plane.
    pub fn orthographic(height: f32) -> Result<Self, Error> {
        check_finite("height", &[height])?;
        check_range(height > 0.0, "height", "above 0")?;
        Ok(Self::at_origin(Lens::Orthographic { height }, 0.0))
    }

    fn at_origin(lens: Lens, near: f32) -> Self {
        Self { eye: Vec3::ZERO, world_from_view: DMat3::IDENTITY, lens, near, far: f32::INFINITY }
    }

    /// The same camera at `eye`, with `target` in the middle of its picture. When it looks straight
    /// along `up`, +X is to its right (or -Z, if `up` is mostly along X).
    pub fn looking_at(self, eye: Vec3, target: Vec3, up: Vec3) -> Result<Self, Error> {
        check_finite("eye", &eye.to_array())?;
        check_finite("target", &target.to_array())?;
        check_range(target != eye, "target", "a different point from eye")?;
        let up = checked_unit("up", up)?.as_dvec3();
        let backward = (eye.as_dvec3() - target.as_dvec3()).normalize();
        let mut right = up.cross(backward);
        if right.length() < ALONG_UP {
            let hint = if up.abs().max_position() == 0 { DVec3::NEG_Z } else { DVec3::X };
            right = hint.reject_from_normalized(backward);
        }
        let right = right.normalize();
        let world_from_view = DMat3::from_cols(right, backward.cross(right), backward);
        Ok(Self { eye, world_from_view, ..self })
    }

    /// The same camera, seeing only what lies between two depths along its view. `far` may be
    /// infinite. An orthographic `near` may be zero or negative.
    pub fn with_clip(self, near: f32, far: f32) -> Result<Self, Error> {
        check_finite("near", &[near])?;
        let orthographic = matches!(self.lens, Lens::Orthographic { .. });
        check_range(orthographic || near > 0.0, "near", "above 0 in perspective")?;
        check_range(far > near, "far", "above near")?;
        Ok(Self { near, far, ..self })
    }

    /// The ray through a window position; `None` outside the viewport.
    ///
    /// A perspective ray starts at the eye, an orthographic one on the near plane. Its range runs
    /// from the near plane to the far plane, so what is clipped is not picked. To pick what was
    /// drawn at pixel (i, j), pass its centre, (i + 0.5, j + 0.5).
    pub fn ray(&self, cursor: Vec2, viewport: Viewport) -> Option<Ray> {
        self.unproject(cursor.as_dvec2(), viewport).map(|steps| steps.ray)
    }

    /// [`Self::ray`] for a drag, which goes on when the cursor leaves the viewport. `None` if the
    /// viewport has no area or the cursor is not finite.
    pub fn drag_ray(&self, cursor: Vec2, viewport: Viewport) -> Option<Ray> {
        Some(self.unproject_ndc(viewport.any_ndc(cursor.as_dvec2()), viewport)?.ray)
    }

    pub(crate) fn unproject(&self, cursor: DVec2, viewport: Viewport) -> Option<Unprojection> {
        self.unproject_ndc(viewport.precise_ndc(cursor)?, viewport)
    }

    /// No matrix is inverted and no two world points are subtracted, so this holds with no far
    /// plane and far from the origin.
    fn unproject_ndc(&self, ndc: DVec2, viewport: Viewport) -> Option<Unprojection> {
        let (near, far) = (f64::from(self.near), f64::from(self.far));
        let scale = self.lens.scale(viewport.aspect()?);
        let (view_origin, view_direction) = self.lens.view_ray(ndc / scale, near);
        let origin = self.eye.as_dvec3() + self.world_from_view * view_origin;
        let direction = self.world_from_view * view_direction;
        // The clip planes are flat, so a slanted ray travels further to reach them.
        let slant = view_direction.length();
        // Its direction is rounded, and with that the distance to a face that lies in one of them.
        let slack = if slant == 1.0 { 0.0 } else { CLIP_ROUNDING };
        let distance_at =
            |depth: f64, outwards: f64| ((depth + view_origin.z) * slant * (1.0 + outwards)) as f32;
        let ray = Ray::new(origin.as_vec3(), direction.as_vec3()).ok()?;
        let ray = ray.with_range(distance_at(near, -slack), distance_at(far, slack)).ok()?;
        Some(Unprojection { ndc, scale, view_origin, view_direction, ray })
    }

    /// The window position at which a world point appears, which may be outside the viewport.
    /// Clipping is ignored. `None` if the viewport has no area, or if a perspective camera has
    /// the point beside or behind it.
    pub fn pixel(&self, point: Vec3, viewport: Viewport) -> Option<Vec2> {
        let in_view = self.world_from_view.transpose() * (point.as_dvec3() - self.eye.as_dvec3());
        let ndc = self.lens.across(in_view)? * self.lens.scale(viewport.aspect()?);
        Some(viewport.pixel(ndc).as_vec2()).filter(|pixel| pixel.is_finite())
    }
}
