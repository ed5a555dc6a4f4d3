//! Faces that are too steep to be floors, but so low that they are stepped over.

use raypick::glam::{Affine3A, Vec3, vec3};

use super::World;
use super::soup::Soup;

/// Ground that has a cross-section along x, as pairs of x and height, and that climbs along z by a gradient.
fn ground(section: &[[f32; 2]], gradient: f32) -> Soup {
    let mut soup = Soup::default();
    for ends in section.array_windows::<2>() {
        let [from, to] = ends.map(|[x, y]| [-2.0, 2.0].map(|z| vec3(x, y + gradient * z, z)));
        soup.quad([from[0], from[1], to[1], to[0]]);
    }
    soup
}

/// The same ground with a bush beside the way, which has its chunks wrapped.
fn with_clutter(mut ground: Soup) -> Soup {
    for z in [-1.5, 1.5] {
        ground.bush(vec3(0.0, 0.0, z), 0.4, 1000);
    }
    ground
}

#[test]
fn steep_faces_are_stepped_over_if_together_they_rise_by_at_most_a_step() {
    let kerb: &[[f32; 2]] = &[[0.15, 0.2]];
    let rounded_kerb: &[[f32; 2]] = &[[0.05, 0.12], [0.12, 0.2], [0.19, 0.28]];
    let gutter: &[[f32; 2]] = &[[0.2, -0.25], [0.4, 0.0]];
    let ridge: &[[f32; 2]] = &[[0.2, 0.25], [0.4, 0.0]];
    let high_kerb: &[[f32; 2]] = &[[0.3, 0.4]];
    let bank_of_low_faces: &[[f32; 2]] = &[[0.15, 0.2], [0.3, 0.4], [0.45, 0.6]];
    let ditch: &[[f32; 2]] = &[[0.3, -0.45], [0.6, 0.0]];
    for (corners, is_crossed) in [
        (kerb, true),
        (rounded_kerb, true),
        (gutter, true),
        (ridge, true),
        (high_kerb, false),
        (bank_of_low_faces, false),
        (ditch, false),
    ] {
        let [_, top] = corners[corners.len() - 1];
        let section = [&[[-3.0, 0.0], [0.0, 0.0]], corners, &[[3.0, top]]].concat();
        for (gradient, degrees) in [(0.0, 0f32), (0.0, 40.0), (0.1, 0.0)] {
            let transform = Affine3A::from_rotation_y(degrees.to_radians());
            let [from, to] = [vec3(-2.0, 0.0, 0.0), vec3(2.0, top, 0.0)]
                .map(|end| transform.transform_point3(end));
            let bare = ground(&section, gradient);
            for (level, is_wrapped) in [(with_clutter(bare.clone()), true), (bare, false)] {
                let area =
                    World::default().floor(level.mesh().instance(transform).unwrap()).area(0.3);
                let context = format!(
                    "{corners:?}, gradient {gradient}, {degrees} degrees, wrapped: {is_wrapped}"
                );
                for (from, to) in [(from, to), (to, from)] {
                    let path = area.path(from, to).unwrap();
                    assert_eq!(path.reached, is_crossed, "{context}");
                    assert_eq!(path.direct, is_crossed, "{context}");
                }
            }
        }
    }
}

#[test]
fn a_kerb_is_crossed_at_a_mitred_corner() {
    let mut level = Soup::default();
    let ring = |half: f32, y: f32| {
        [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)]
            .map(|(x, z)| vec3(x * half, y, z * half))
    };
    let rings = [ring(6.0, 0.0), ring(2.15, 0.0), ring(2.0, 0.2)];
    for [outer, inner] in rings.array_windows() {
        for side in 0..4 {
            let next = (side + 1) % 4;
            level.quad([outer[side], outer[next], inner[next], inner[side]]);
        }
    }
    level.quad(rings[2]);
    let path = World::default()
        .floor(level.mesh())
        .area(0.3)
        .path(vec3(4.0, 0.0, 4.0), Vec3::Y * 0.2)
        .unwrap();
    assert!(path.direct, "{path:?}");
}

#[test]
fn a_kerb_that_grows_higher_is_crossed_only_where_it_is_low() {
    // The kerb's height grows along z, and is one step at z = 0.
    let top = |x: f32, z: f32| vec3(x, 0.3 + 0.04 * z, z);
    let mut level = Soup::default();
    level.sheet(vec3(-3.0, 0.0, -3.0), vec3(0.0, 0.0, 3.0));
    level.quad([vec3(0.0, 0.0, -3.0), vec3(0.0, 0.0, 3.0), top(0.15, 3.0), top(0.15, -3.0)]);
    level.quad([top(0.15, -3.0), top(0.15, 3.0), top(3.0, 3.0), top(3.0, -3.0)]);
    let path = World::default()
        .floor(level.mesh())
        .area(0.3)
        .path(vec3(-2.0, 0.0, 2.0), top(2.0, 2.0))
        .unwrap();
    let turning_z = path.points.iter().map(|point| point.z).fold(f32::MAX, f32::min);
    assert!(path.reached, "{path:?}");
    assert!((-0.5..=-0.25).contains(&turning_z), "{path:?}");
}
