//! Whether a shape's surface is within a frustum.

use glam::DVec3;

use super::frustum::{Frustum, nearest_t};
use crate::geometry::{BOX_FACES, Plane, Sphere, edges};
use crate::scene::Shape;

impl Frustum {
    /// Whether any of a shape's surface is inside.
    pub fn touches(&self, shape: &Shape) -> bool {
        match shape {
            Shape::Sphere(sphere) => self.touches_sphere(sphere),
            Shape::Plane(plane) => self.touches_plane(plane),
            Shape::Aabb(_) | Shape::Obb(_) | Shape::Mesh(_) => self.faces(shape).next().is_some(),
        }
    }

    /// Whether the frustum has corners on both sides of a plane. With no far plane, an edge ends on the
    /// side that it heads for.
    fn touches_plane(&self, plane: &Plane) -> bool {
        let point = self.view_from_world.transform_point3(plane.point().into());
        let normal = self.view_from_world.matrix3 * plane.normal().as_dvec3();
        let heights = |depth: f64| self.section(depth).map(|corner| normal.dot(corner - point));
        let near = heights(self.near);
        let at_end = |corner: usize| {
            let n_dot_d = normal.dot(self.section(1.0)[corner] - self.section(0.0)[corner]);
            if n_dot_d == 0.0 { near[corner] } else { n_dot_d }
        };
        let far = if self.far.is_finite() { heights(self.far) } else { [0, 1, 2, 3].map(at_end) };
        let all = || near.into_iter().chain(far);
        all().any(|height| height <= 0.0) && all().any(|height| height >= 0.0)
    }

    /// Whether some of the frustum is in the sphere, and some is not.
    fn touches_sphere(&self, sphere: &Sphere) -> bool {
        let center = self.view_from_world.transform_point3(sphere.center().into());
        let radius = f64::from(sphere.radius());
        // Any depth that is well past the sphere will do for the far end.
        let far = self.far.min(self.near.max(-center.z) + 2.0 * radius);
        let corners = [self.section(self.near), self.section(far)];
        let corners = corners.as_flattened();
        let distance = |face: [usize; 4]| distance_to_face(center, &face.map(|at| corners[at]));
        corners.iter().any(|corner| corner.distance(center) >= radius)
            && (self.contains(center) || BOX_FACES.into_iter().any(|face| distance(face) <= radius))
    }
}

fn distance_to_face(point: DVec3, face @ &[a, b, c, d]: &[DVec3; 4]) -> f64 {
    let over_it = |normal: &DVec3| {
        edges(face).all(|[from, to]| (to - from).cross(point - from).dot(*normal) >= 0.0)
    };
    if let Some(normal) = (c - a).cross(d - b).try_normalize().filter(over_it) {
        return normal.dot(point - a).abs();
    }
    let nearest = edges(face).map(|[from, to]| from.lerp(to, nearest_t(from - point, to - point)));
    nearest.map(|at| point.distance(at)).fold(f64::INFINITY, f64::min)
}
