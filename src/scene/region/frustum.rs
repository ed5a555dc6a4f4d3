//! The part of the world that a rectangle or a trapezoid of the screen shows. All of it is in view space.

use glam::{DAffine3, DVec2, DVec3, Vec2, Vec3};

use crate::bvh::Bounds;
use crate::camera::{Camera, CameraExt, Framing, Lens, Viewport, ViewportExt};
use crate::geometry::{Aabb, AabbExt, BOX_FACES, edges};
use crate::scene::{Shape, as_box, quick_bounds, triangles_in};

/// The share by which a box is widened, so that rounding in `f64` never hides what touches exactly.
const BOX_ROUNDING: f64 = 1e-12;

/// One of the frustum's planes. A point is inside where `normal . point + offset` is not negative.
#[derive(Clone, Copy)]
pub struct HalfSpace {
    normal: DVec3,
    offset: f64,
}

impl HalfSpace {
    pub fn height(&self, point: DVec3) -> f64 {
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
    /// The corners as x and y at a depth of 1, with bit 0 of the index for right and bit 1 for up.
    corners: [DVec2; 4],
    pub sides: [HalfSpace; 6],
}

impl Frustum {
    /// The frustum behind a rectangle; `None` if none of the rectangle is in the viewport.
    pub fn new(camera: &Camera, viewport: Viewport, corners: [Vec2; 2]) -> Option<Self> {
        let [a, b] = corners.map(|corner| viewport.any_ndc(corner.into()));
        let (min, max) = (a.min(b).max(DVec2::NEG_ONE), a.max(b).min(DVec2::ONE));
        if a.is_nan() || b.is_nan() || min.cmpgt(max).any() {
            return None;
        }
        Self::behind(camera, viewport, [min, min.with_x(max.x), min.with_y(max.y), max])
    }

    /// The frustum behind a trapezoid in NDC, whose top and bottom are level.
    pub fn behind(camera: &Camera, viewport: Viewport, corners: [DVec2; 4]) -> Option<Self> {
        let framing = camera.framing(viewport)?;
        let corners @ [bottom_left, bottom_right, top_left, top_right] =
            corners.map(|corner| framing.across(corner));
        let (lens, near, far) = (camera.lens(), f64::from(camera.near()), f64::from(camera.far()));
        let side = |inwards: DVec2, through: DVec2| match (lens, inwards.dot(through)) {
            (Lens::Perspective { .. }, limit) => {
                HalfSpace { normal: inwards.extend(limit), offset: 0.0 }
            }
            (Lens::Orthographic { .. }, limit) => {
                HalfSpace { normal: inwards.extend(0.0), offset: -limit }
            }
        };
        let leftwards =
            |along: DVec2| if along.x == 0.0 { DVec2::NEG_X } else { along.normalize().perp() };
        let sides = [
            HalfSpace { normal: DVec3::NEG_Z, offset: -near },
            HalfSpace { normal: DVec3::Z, offset: far },
            side(-leftwards(top_left - bottom_left), bottom_left),
            side(leftwards(top_right - bottom_right), bottom_right),
            side(DVec2::Y, bottom_left),
            side(DVec2::NEG_Y, top_left),
        ];
        let view_from_world = DAffine3::from_mat3(camera.view_from_world())
            * DAffine3::from_translation(-camera.eye().as_dvec3());
        Some(Self { view_from_world, lens, near, far, viewport, framing, corners, sides })
    }

    /// The frustum's corners at a depth, with bit 0 of the index for right and bit 1 for up.
    pub fn section(&self, depth: f64) -> [DVec3; 4] {
        let scale = if matches!(self.lens, Lens::Perspective { .. }) { depth } else { 1.0 };
        self.corners.map(|corner| (corner * scale).extend(-depth))
    }

    /// The least and the greatest corner of a rectangle that holds all that shows of a shape.
    pub fn ndc_around(&self, shape: &Shape) -> [DVec2; 2] {
        let widen = |[min, max]: [DVec2; 2], corner: Vec3| {
            let ndc = self
                .framing
                .ndc(self.lens.across(self.view_from_world.transform_point3(corner.into()))?);
            Some([min.min(ndc - BOX_ROUNDING), max.max(ndc + BOX_ROUNDING)])
        };
        let around =
            |bounds: Aabb| bounds.corners().into_iter().try_fold([DVec2::MAX, DVec2::MIN], widen);
        quick_bounds(shape).and_then(around).unwrap_or([DVec2::NEG_ONE, DVec2::ONE])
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
    pub fn faces<'a>(&'a self, shape: &'a Shape) -> impl Iterator<Item = Face> + 'a {
        let of_box = as_box(shape).into_iter().flat_map(|(corners, [x, y, z])| {
            let corners = corners.map(|corner| self.view_from_world.transform_point3(corner));
            let face = move |(face, normal): ([usize; 4], _)| Face {
                corners: face.map(|at| corners[at]).into(),
                normal,
            };
            BOX_FACES.into_iter().zip([-x, x, -y, y, -z, z]).map(face)
        });
        let mesh = if let Shape::Mesh(mesh) = shape { Some(mesh) } else { None };
        let of_mesh = mesh.into_iter().flat_map(move |mesh| {
            let to_world = mesh.transform().as_daffine3();
            let (to_view, for_normals) =
                (self.view_from_world * to_world, to_world.matrix3.inverse().transpose());
            let face = move |corners @ [a, b, c]: [DVec3; 3]| {
                let normal = Some((b - a).cross(c - a)).filter(|&normal| normal != DVec3::ZERO)?;
                let corners = corners.map(|corner| to_view.transform_point3(corner)).into();
                Some(Face { corners, normal: for_normals * normal })
            };
            triangles_in(mesh, move |bounds| self.may_touch(bounds, &to_view)).filter_map(face)
        });
        let inside =
            of_box.chain(of_mesh).map(|face| Face { corners: self.clip(face.corners), ..face });
        inside.filter(|face| !face.corners.is_empty())
    }
}

pub struct Face {
    pub corners: Vec<DVec3>,
    /// The outward normal in the world, of any length.
    pub normal: DVec3,
}
