//! A face: one triangle of a mesh in world space, and what it is to a walker.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::floor::Floor;
use super::rect::Rect;
use super::sizes::TOUCH_DISTANCE;
use super::walker::MAX_GRADIENT;
use super::{Walker, boxes, polygon};
use crate::bvh::Bounds;
use crate::scene::Mesh;

/// The width of a triangle in XZ, in world units, below which rounding decides its slope. Such a sliver is no
/// floor, and is stepped over as a gap.
const MIN_FLOOR_WIDTH: f64 = TOUCH_DISTANCE / 10.0;

/// What a face may be walked on as. Faces of every kind are obstacles to a walker on other floors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaceKind {
    /// The face is of a walkable object, faces up, and is not too steep.
    Floor,
    /// The face would be a floor if it were less steep. It may be low enough to be stepped over.
    Steep,
    /// The face is upright, faces down, or is of an object that is not walkable.
    Obstacle,
}

#[derive(Clone, Copy, Debug)]
pub struct Face {
    pub corners: [DVec3; 3],
    pub kind: FaceKind,
    /// The triangle's least altitude. It is small for a long, thin triangle as it is for a tiny one.
    pub width: f32,
}

impl Face {
    /// The faces of a mesh whose bounds touch a box. Triangles that are scaled to a point are left out.
    pub fn all_near(
        mesh: &Mesh,
        is_walkable: bool,
        walker: Walker,
        query: Bounds,
    ) -> impl Iterator<Item = Self> {
        // A mirroring transform reverses the winding, but the same side must stay the front.
        let winding_sign = mesh.world_from_local().matrix3.determinant().signum();
        let max_gradient = walker.max_gradient();
        let runs = mesh.two_sided_runs();
        let is_two_sided = move |index: usize| {
            runs.get(runs.partition_point(|run| run.end <= index))
                .is_some_and(|run| run.start <= index)
        };
        triangles_near(mesh, query).map(move |(index, corners @ [a, b, c])| {
            let normal = (b - a).cross(c - a) * winding_sign;
            let up = if is_two_sided(index) { normal.y.abs() } else { normal.y };
            let longest_edge =
                a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)).sqrt();
            let is_within = |gradient: f64| normal.xz().length_squared() <= (gradient * up).powi(2);
            // `up` is twice the area in XZ: the longest edge times the width.
            let kind = if !is_walkable || up <= MIN_FLOOR_WIDTH * longest_edge {
                FaceKind::Obstacle
            } else if is_within(max_gradient) {
                FaceKind::Floor
            } else if is_within(MAX_GRADIENT) {
                FaceKind::Steep
            } else {
                FaceKind::Obstacle
            };
            Self { corners, kind, width: (normal.length() / longest_edge) as f32 }
        })
    }

    pub fn rect(&self) -> Rect {
        Rect::around(self.corners.map(|corner| corner.xz()))
    }

    pub fn bounds(&self) -> Bounds {
        boxes::around(self.corners, DVec3::ZERO)
    }

    /// Whether the face is over or under a point in XZ.
    pub fn is_over(&self, point: DVec2) -> bool {
        polygon::encloses(polygon::edges(&self.corners.map(|corner| corner.xz())), point)
    }

    pub fn area(&self) -> f64 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).length() / 2.0
    }

    /// The heights of the lowest and the highest corner.
    pub fn heights(&self) -> [f64; 2] {
        let [a, b, c] = self.corners.map(|corner| corner.y);
        [a.min(b).min(c), a.max(b).max(c)]
    }

    /// The height gained per unit along x and along z. The face must not be an [`FaceKind::Obstacle`].
    fn gradient(&self) -> DVec2 {
        let [a, b, c] = self.corners;
        let normal = (b - a).cross(c - a);
        -normal.xz() / normal.y
    }

    /// The face as a floor, however steep it is. It must not be an [`FaceKind::Obstacle`].
    pub fn to_floor(self) -> Option<Floor> {
        Floor::new(self.corners[0], self.gradient(), self.corners.map(|corner| corner.xz()).into())
    }
}

/// A mesh's triangles whose bounds touch a box, in world space, each with its index.
fn triangles_near(mesh: &Mesh, query: Bounds) -> impl Iterator<Item = (usize, [DVec3; 3])> {
    let transform = mesh.world_from_local();
    let absolute = transform.matrix3.abs();
    let query_min = query.min.as_dvec3();
    let query_max = query.max.as_dvec3();
    let touches_query =
        move |min: DVec3, max: DVec3| min.cmple(query_max).all() && max.cmpge(query_min).all();
    let local_box_touches = move |local: Bounds| {
        let min = local.min.as_dvec3();
        let max = local.max.as_dvec3();
        let center = transform.transform_point3(min.midpoint(max));
        let extent = absolute * (max - min) / 2.0;
        touches_query(center - extent, center + extent)
    };
    mesh.numbered_triangles_in(local_box_touches).filter_map(move |(index, local)| {
        let corners @ [a, b, c] = local.map(|corner| transform.transform_point3(corner));
        let is_point = a == b && b == c;
        (!is_point && touches_query(a.min(b).min(c), a.max(b).max(c))).then_some((index, corners))
    })
}
