//! The tint on the pixels where a volume is hit in vain.
//!
//! The faces of the volume that a ray would hit are drawn as overlay triangles, which the shader leaves out wherever the
//! selection's silhouette is, or something else is in front.

use glam::{DVec3, Vec3};

use crate::app::render::draw_list::{OverlayShape, Rgba, overlay};
use crate::app::view::View;
use crate::fit::{BoundingVolume, Form};
use crate::geometry::BOX_FACES;
use crate::{Capsule, Shape};

const FALSE_HIT_COLOR: Rgba = [255, 64, 56, 90];

/// `segments` is the number in a circle, and has to be a multiple of 4.
pub fn draw(list: &mut Vec<OverlayShape>, volume: BoundingVolume, view: &View, segments: u16) {
    let form = volume.form();
    let quads = match form {
        Form::Capsule(capsule) => capsule_quads(capsule, segments),
        Form::Box { .. } => {
            let corners =
                Shape::from(volume).as_box().map(|(corners, _)| corners).unwrap_or_default();
            BOX_FACES.map(|face| face.map(|corner| corners[corner])).into()
        }
    };
    let eye = view.camera.eye().as_dvec3();
    // From inside a volume, a ray hits it on the way out.
    let is_inside = !view.is_orthographic() && form.distance_to(eye) == 0.0;
    for [a, b, c, d] in quads {
        let to_eye =
            if view.is_orthographic() { view.camera.world_from_view().z_axis } else { eye - a };
        let faces_eye = (c - a).cross(d - b).dot(to_eye) > 0.0;
        if faces_eye || is_inside {
            for corners in [[a, b, c], [a, c, d]] {
                let triangle =
                    overlay::triangle(corners.map(|corner| corner.as_vec3()), FALSE_HIT_COLOR);
                list.push(triangle.when_hidden(0.0).outside_selection());
            }
        }
    }
}

/// The faces of a capsule, counter-clockwise from outside.
fn capsule_quads(capsule: Capsule, segments: u16) -> Vec<[DVec3; 4]> {
    let [from, to] = capsule.ends().map(Vec3::as_dvec3);
    let axis = (to - from).normalize_or(DVec3::Y);
    let across = axis.any_orthonormal_vector();
    let angle = |steps: i32| std::f64::consts::TAU * f64::from(steps) / f64::from(segments);

    // The rings run from pole to pole. Each half has an equator of its own, and the side lies between the two.
    let quarter = i32::from(segments / 4);
    let lower = (-quarter..=0).map(|step| (from, angle(step)));
    let upper = (0..=quarter).map(|step| (to, angle(step)));
    let rings = Vec::from_iter(lower.chain(upper));
    let point = |(center, latitude): (DVec3, f64), step: i32| {
        let outwards = across * angle(step).cos() + axis.cross(across) * angle(step).sin();
        center + (outwards * latitude.cos() + axis * latitude.sin()) * f64::from(capsule.radius())
    };

    let mut quads = Vec::new();
    for pair in rings.windows(2) {
        let [below, above] = [pair[0], pair[1]];
        for step in 0..i32::from(segments) {
            quads.push([
                point(below, step),
                point(below, step + 1),
                point(above, step + 1),
                point(above, step),
            ]);
        }
    }
    quads
}
