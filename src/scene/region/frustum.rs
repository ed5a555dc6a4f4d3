//! The part of the world that a rectangle of the screen shows. All of it is in view space.

use glam::{DAffine3, DVec2, DVec3, Vec2};

use crate::bvh::Bounds;
use crate::camera::{Camera, CameraExt, Framing, Lens, Viewport, ViewportExt};
use crate::geometry::{AabbExt, BOX_FACES, ObbExt, edges};
use crate::scene::{Shape, triangles_in};

/// The share by which a box is widened, so that rounding in `f64` never hides what touches exactly.
const BOX_ROUNDING: f64 = 1e-12;

/// One of the frustum's planes. A point is inside where `normal . point + offset` is not negative.
#[derive(Clone, Copy)]
struct HalfSpace {
    normal: DVec3,
    offset: f64,
}

impl HalfSpace {
    fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) + self.offset
    }
}

pub struct Frustum {
    pub view_from_world: DAffine3,
    pub lens: Lens,
    pub near: f64,
    pub far: f64,
    pub viewport: Viewport,
    pub framing: Framing,
    /// The rectangle's corners, as x and y at a depth of 1.
    min: DVec2,
    max: DVec2,
    sides: [HalfSpace; 6],
}

impl Frustum {
    /// The frustum behind a rectangle; `None` if none of the rectangle is in the viewport.
    pub fn new(camera: &Camera, viewport: Viewport, corners: [Vec2; 2]) -> Option<Self> {
        let framing = camera.framing(viewport)?;
        let [a, b] = corners.map(|corner| viewport.any_ndc(corner.into()));
        let min = framing.across(a.min(b).max(DVec2::NEG_ONE));
        let max = framing.across(a.max(b).min(DVec2::ONE));
        if a.is_nan() || b.is_nan() || min.cmpgt(max).any() {
            return None;
        }
        let (lens, near, far) = (camera.lens(), f64::from(camera.near()), f64::from(camera.far()));
        let side = |axis: DVec3, limit: f64| match lens {
            Lens::Perspective { .. } => HalfSpace { normal: axis.with_z(limit), offset: 0.0 },
            Lens::Orthographic { .. } => HalfSpace { normal: axis, offset: -limit },
        };
        let sides = [
            HalfSpace { normal: DVec3::NEG_Z, offset: -near },
            HalfSpace { normal: DVec3::Z, offset: far },
            side(DVec3::X, min.x),
            side(DVec3::NEG_X, -max.x),
            side(DVec3::Y, min.y),
            side(DVec3::NEG_Y, -max.y),
        ];
        let view_from_world = DAffine3::from_mat3(camera.view_from_world())
            * DAffine3::from_translation(-camera.eye().as_dvec3());
        Some(Self { view_from_world, lens, near, far, viewport, framing, min, max, sides })
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.sides.iter().all(|side| side.height(point) >= 0.0)
    }

    /// The frustum's corners at a depth, with bit 0 of the index for right and bit 1 for up.
    pub fn section(&self, depth: f64) -> [DVec3; 4] {
        let scale = if matches!(self.lens, Lens::Perspective { .. }) { depth } else { 1.0 };
        let (min, max) = (self.min * scale, self.max * scale);
        [min, min.with_x(max.x), min.with_y(max.y), max].map(|corner| corner.extend(-depth))
    }

    /// Frustum culling: false only if the box is wholly outside.
    pub fn may_touch(&self, bounds: Bounds, view_from_local: &DAffine3) -> bool {
        let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
        let center = view_from_local.transform_point3((min + max) / 2.0);
        let half = (max - min) / 2.0;
        self.sides.iter().all(|side| {
            let extent = (view_from_local.matrix3.transpose() * side.normal).abs().dot(half);
            let error_bound = BOX_ROUNDING * (extent + side.normal.abs().dot(center.abs()));
            side.height(center) + extent >= -error_bound
        })
    }

    /// What is inside of a convex polygon, by Sutherland and Hodgman's method.
    fn clip(&self, mut polygon: Vec<DVec3>) -> Vec<DVec3> {
        for side in self.sides {
            if polygon.iter().all(|&corner| side.height(corner) >= 0.0) {
                continue;
            }
            let kept = |[from, to]: [DVec3; 2]| {
                let (start, end) = (side.height(from), side.height(to));
                let crosses = (start < 0.0) != (end < 0.0);
                let crossing = crosses.then(|| from.lerp(to, start / (start - end)));
                (start >= 0.0).then_some(from).into_iter().chain(crossing)
            };
            polygon = edges(&polygon).flat_map(kept).collect();
        }
        polygon
    }

    /// What is inside of each of a box's faces or a mesh's triangles. Other shapes have none.
    pub fn faces<'a>(&'a self, shape: &'a Shape) -> impl Iterator<Item = Vec<DVec3>> + 'a {
        let of_box = |corners: [DVec3; 8]| {
            let corners = corners.map(|corner| self.view_from_world.transform_point3(corner));
            Box::new(BOX_FACES.into_iter().map(move |face| face.map(|at| corners[at]).into()))
        };
        let whole: Box<dyn Iterator<Item = Vec<DVec3>>> = match shape {
            Shape::Aabb(aabb) => of_box(aabb.corners().map(DVec3::from)),
            Shape::Obb(obb) => of_box(obb.precise_corners()),
            Shape::Mesh(mesh) => {
                let to_view = self.view_from_world * mesh.transform().as_daffine3();
                let triangles = triangles_in(mesh, move |bounds| self.may_touch(bounds, &to_view));
                let with_area = triangles.filter(|&[a, b, c]| (b - a).cross(c - a) != DVec3::ZERO);
                let in_view = move |corner| to_view.transform_point3(corner);
                Box::new(with_area.map(move |corners| corners.map(in_view).into()))
            }
            Shape::Sphere(_) | Shape::Plane(_) => Box::new(std::iter::empty()),
        };
        whole.map(|face| self.clip(face)).filter(|inside| !inside.is_empty())
    }
}

/// How far along an edge it comes nearest to the origin, from 0 to 1.
pub fn nearest_t(from: DVec3, to: DVec3) -> f64 {
    (from.dot(from - to) / from.distance_squared(to).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}
