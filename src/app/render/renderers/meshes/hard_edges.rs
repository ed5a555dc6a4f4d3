//! Keeps an edge hard where a file has smoothed its normals across it.
//!
//! Some exporters average the normals of all faces at a vertex, which shades a box like a pillow and hides its edges.

use glam::Vec3;

use crate::model::{Material, Vertex};

/// The cosine of 40 degrees. A vertex normal that leans further from its triangle's has been averaged across an edge: a
/// cube's lean by about 55 degrees, and those of a five-sided tube or an icosahedron by less than 38.
const MIN_SMOOTH_COSINE: f32 = 0.766;

/// A triangle's unit normal, or zero if it has no area.
pub fn face_normal(corners: &[Vertex; 3]) -> Vec3 {
    // It is worked out in `f64`, since in `f32` that of a sliver would be mostly rounding error.
    let [a, b, c] = corners.map(|corner| corner.position);
    (b - a).cross(c - a).normalize_or_zero().as_vec3()
}

/// The corner with its triangle's normal, if its own has been smoothed across a hard edge.
///
/// A textured triangle keeps its normals, since normal maps are baked for them, and foliage bends them on purpose.
pub fn hardened(corner: Vertex, face_normal: Vec3, material: Option<&Material>) -> Option<Vertex> {
    let normal = corner.normal?;
    let is_smooth = normal.dot(face_normal).abs() >= MIN_SMOOTH_COSINE * normal.length();
    let is_textured = || material.is_some_and(|material| material.maps.iter().any(Option::is_some));
    if is_smooth || face_normal == Vec3::ZERO || is_textured() {
        return None;
    }
    Some(Vertex { normal: Some(face_normal), ..corner })
}
