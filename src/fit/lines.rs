//! Lines from all directions, and the fraction of them that meets a volume in vain.
//!
//! Among all lines in space, the measure of those that meet a shape is proportional to the mean area of its silhouette. For
//! a convex shape, that is a quarter of its surface area (Cauchy). So only the object's mean silhouette has to be sampled,
//! once, and the false hits of every volume around it follow from that volume's area.
//!
//! A line through an evenly chosen point of a convex surface, in a cosine-weighted direction about the normal, is an evenly
//! chosen one of all lines that meet it.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec3};

use super::BoundingVolume;
use super::sampling::{even_fractions, on_unit_sphere};
use super::volume::Form;
use crate::{Capsule, Mesh, Ray, Scene};

/// The lines that are sampled. If they were random, a fraction's standard error would be under 0.003, and even ones do
/// better.
const SAMPLED_LINES: usize = 32_768;
/// How far outside a volume a ray starts, as a fraction of the volume's diameter. Triangles may lie in its surface, and
/// rounding must not put the start behind them.
const LEAD: f64 = 0.25;

/// The mean area of the silhouette of some meshes, over all directions. `around` has to hold them.
pub fn silhouette_area<'a>(
    around: BoundingVolume,
    meshes: impl IntoIterator<Item = &'a Mesh>,
) -> f64 {
    let lines = Lines::meeting(around);
    let scene = lines.solid_scene(meshes);
    let hits = lines.rays().filter(|ray| scene.is_occluded(ray)).count();
    around.area() / 4.0 * hits as f64 / SAMPLED_LINES as f64
}

/// Of the lines that meet a volume, the fraction that misses an object inside, whose mean silhouette has this area.
pub fn false_hits(volume: BoundingVolume, silhouette_area: f64) -> f64 {
    if silhouette_area == 0.0 {
        return 1.0;
    }
    (1.0 - 4.0 * silhouette_area / volume.area()).max(0.0)
}

/// An even sample of the lines that meet a volume. They are measured from the volume's centre, so that `f32` holds them
/// however far away it is.
pub struct Lines {
    form: Form,
    /// The transform from the volume's space to that of the lines.
    pub to_lines: DAffine3,
}

impl Lines {
    pub fn meeting(volume: BoundingVolume) -> Self {
        let form = volume.form();
        Self { form, to_lines: DAffine3::from_translation(-form.center()) }
    }

    /// A scene of some meshes in the lines' space, in which every triangle is hit from both sides.
    pub fn solid_scene<'a>(&self, meshes: impl IntoIterator<Item = &'a Mesh>) -> Scene {
        let moved = |mesh: &Mesh| {
            let transform = self.to_lines * mesh.transform().as_daffine3();
            mesh.instance(transform.as_affine3a()).map(Mesh::solid).ok()
        };
        let mut scene = Scene::new();
        scene.insert_all(meshes.into_iter().filter_map(moved));
        scene
    }

    /// The lines, as rays that start outside the volume. A volume with no area has none.
    pub fn rays(&self) -> impl Iterator<Item = Ray> {
        let lead = self.form.diameter() * LEAD;
        (0..SAMPLED_LINES).filter_map(move |index| {
            let [u, v, tilt, turn] = even_fractions(index);
            let SurfacePoint { offset, normal } = surface_point(&self.form, u, v)?;
            // An even point of a sphere that touches the surface gives a cosine-weighted direction.
            let (across, up) = normal.any_orthonormal_pair();
            let on_sphere = on_unit_sphere(tilt, turn);
            let outwards = across * on_sphere.x + up * on_sphere.y + normal * (1.0 + on_sphere.z);
            let outwards = outwards.try_normalize()?;
            Ray::new((offset + outwards * lead).as_vec3(), -outwards.as_vec3()).ok()
        })
    }
}

/// A point of a volume's surface.
struct SurfacePoint {
    /// The vector from the volume's centre.
    offset: DVec3,
    normal: DVec3,
}

/// Maps the unit square to a volume's surface, with equal areas for equal areas. `None` if it has no area.
fn surface_point(form: &Form, u: f64, v: f64) -> Option<SurfacePoint> {
    match *form {
        Form::Box { axes, half_extents, .. } => {
            let SurfacePoint { offset, normal } = on_box(half_extents, u, v)?;
            Some(SurfacePoint { offset: axes * offset, normal: axes * normal })
        }
        Form::Capsule(capsule) => on_capsule(capsule, u, v),
    }
}

/// `u` runs across the six faces in turn, and `v` along each.
fn on_box(half_extents: DVec3, u: f64, v: f64) -> Option<SurfacePoint> {
    let DVec3 { x, y, z } = half_extents;
    let areas = DVec3::new(y * z, z * x, x * y);
    let side = if u < 0.5 { -1.0 } else { 1.0 };
    let mut area_left = (2.0 * u).fract() * areas.element_sum();
    for axis in 0..3 {
        if area_left < areas[axis] {
            let normal = DVec3::AXES[axis] * side;
            let mut on_cube = normal;
            on_cube[(axis + 1) % 3] = 2.0 * area_left / areas[axis] - 1.0;
            on_cube[(axis + 2) % 3] = 2.0 * v - 1.0;
            return Some(SurfacePoint { offset: on_cube * half_extents, normal });
        }
        area_left -= areas[axis];
    }
    None
}

/// `u` runs from tip to tip, and `v` around the axis. Slices of equal height have equal areas, on the round ends too
/// (Archimedes).
fn on_capsule(capsule: Capsule, u: f64, v: f64) -> Option<SurfacePoint> {
    let radius = f64::from(capsule.radius());
    if radius == 0.0 {
        return None;
    }
    let [from, to] = capsule.ends().map(DVec3::from);
    let (axis, length) = (to - from).normalize_and_length();
    let height = (u - 0.5) * (length + 2.0 * radius);
    let on_axis = height.clamp(-length / 2.0, length / 2.0);
    let rise = ((height - on_axis) / radius).clamp(-1.0, 1.0);
    let (across, up) = axis.any_orthonormal_pair();
    let (sin, cos) = (v * TAU).sin_cos();
    let normal = axis * rise + (across * cos + up * sin) * (1.0 - rise * rise).sqrt();
    Some(SurfacePoint { offset: axis * on_axis + normal * radius, normal })
}
