//! The fraction of lines that meet a volume in vain.

use std::f64::consts::PI;

use raypick::fit::{BoundingVolume, Fit};
use raypick::glam::{Affine3A, Quat, Vec3};
use raypick::{Mesh, Ray, Shape};

use super::clouds::cube;
use crate::generate::{Dice, ball};

const CUBE_TRIANGLES: [[u32; 3]; 12] = [
    [0, 4, 6],
    [0, 6, 2],
    [1, 3, 7],
    [1, 7, 5],
    [0, 1, 5],
    [0, 5, 4],
    [2, 6, 7],
    [2, 7, 3],
    [0, 2, 3],
    [0, 3, 1],
    [4, 5, 7],
    [4, 7, 6],
];

fn assert_near(found: [f64; 4], expected: [f64; 4], tolerance: f64) {
    let is_near =
        found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= tolerance);
    assert!(is_near, "{found:?} against {expected:?}");
}

#[test]
fn a_convex_mesh_has_the_false_hits_that_the_areas_give_wherever_it_is() {
    for (size, offset) in [(1.0, 0.0), (1e-6, 0.0), (1.0, 1e5)] {
        let corners = cube().map(|corner| Quat::from_rotation_x(0.4) * corner * size + offset);
        // Half of the cube, cut along a diagonal, leaves much of every volume empty.
        let wedge = [
            [0, 1, 2],
            [4, 6, 5],
            [0, 4, 5],
            [0, 5, 1],
            [0, 2, 6],
            [0, 6, 4],
            [1, 5, 6],
            [1, 6, 2],
        ];
        let area_of = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|corner| corners[corner as usize].as_dvec3());
            (b - a).cross(c - a).length() / 2.0
        };
        let area: f64 = wedge.iter().map(area_of).sum();
        let fit =
            Fit::new(wedge.as_flattened().iter().map(|&corner| corners[corner as usize])).unwrap();
        let found = fit.false_hits([&Mesh::new(&corners, &wedge).unwrap()]);
        assert_near(found, fit.volumes().map(|volume| 1.0 - area / volume.area()), 0.005);
    }
}

#[test]
fn a_flat_square_is_met_from_both_sides() {
    let square = Mesh::new(&cube()[..4], &[[0, 1, 3], [0, 3, 2]]).unwrap();
    let [sphere, aabb, _, obb] =
        Fit::new(cube()[..4].iter().copied()).unwrap().false_hits([&square]);
    assert!((sphere - (1.0 - 1.0 / PI)).abs() < 0.001, "{sphere}");
    assert!(aabb < 0.001, "{aabb}");
    assert!(obb < 0.001, "{obb}");
}

#[test]
fn without_triangles_every_hit_is_false() {
    let points = Mesh::points(&cube()).unwrap();
    assert_eq!(Fit::new(cube()).unwrap().false_hits([&points]), [1.0; 4]);
    assert_eq!(Fit::new([Vec3::ONE]).unwrap().false_hits([]), [1.0; 4]);
}

#[test]
fn scattered_parts_have_the_false_hits_that_random_lines_show() {
    let dice = &mut Dice(8);
    let (bumpy_positions, bumpy_triangles) = ball(6, 0.05);
    // The lines are chosen through the best volume, and a capsule and a box each have their own way.
    for (positions, triangles, step, is_round) in [
        (&bumpy_positions[..], &bumpy_triangles[..], Vec3::splat(0.7), true),
        (&cube()[..], &CUBE_TRIANGLES[..], Vec3::X, false),
    ] {
        let mesh = Mesh::new(positions, triangles).unwrap();
        let transforms = [-1.0, 0.0, 1.0].map(|place| {
            Affine3A::from_scale_rotation_translation(
                Vec3::splat(0.3),
                Quat::IDENTITY,
                step * place,
            )
        });
        let meshes = transforms.map(|transform| mesh.instance(transform).unwrap());
        let points = transforms
            .iter()
            .flat_map(|transform| positions.iter().map(|&point| transform.transform_point3(point)));
        let fit = Fit::new(points).unwrap();
        assert_eq!(matches!(fit.best(), BoundingVolume::Capsule(_)), is_round);

        let volumes = fit.volumes().map(Shape::from);
        let mut hits = [0; 4];
        let mut true_hits = 0;
        for _ in 0..600_000 {
            let ray = random_line(dice, &fit);
            for (count, volume) in hits.iter_mut().zip(&volumes) {
                *count += u32::from(volume.hit(&ray).is_some());
            }
            true_hits += u32::from(meshes.iter().any(|mesh| mesh.hit(&ray).is_some()));
        }
        let expected = hits.map(|hits| 1.0 - f64::from(true_hits) / f64::from(hits));
        assert_near(fit.false_hits(&meshes), expected, 0.01);
        assert_eq!(fit.false_hits(&meshes), fit.false_hits(&meshes), "a second run");
    }
}

/// A line in a random direction, through a random point of a square that faces it and covers all the volumes.
fn random_line(dice: &mut Dice, fit: &Fit) -> Ray {
    let direction = loop {
        let vector = dice.vector(-1.0, 1.0);
        if (0.1..1.0).contains(&vector.length()) {
            break vector.normalize();
        }
    };
    let reach = fit.sphere.radius() * 1.75;
    let (u, v) = direction.any_orthonormal_pair();
    let offset = u * dice.between(-1.0, 1.0) + v * dice.between(-1.0, 1.0) - direction;
    Ray::new(fit.sphere.center() + offset * reach, direction).unwrap()
}
