//! The volumes are as small as they are said to be, and the best is chosen by the rule.

use std::f32::consts::TAU;

use raypick::fit::{BoundingVolume, Fit};
use raypick::glam::{DVec3, Quat, Vec3, vec3};

use super::clouds::{Cloud, cube};
use super::reference::{least_box_area, least_capsule_area, least_radius};
use crate::generate::Dice;

/// Some of a cloud's points, stretched and rotated at random: as the library takes them, and as the reference does.
fn placed(cloud: Cloud, count: usize, dice: &mut Dice) -> (Fit, Vec<DVec3>) {
    let rotation = dice.rotation();
    let stretch = (dice.vector(-1.0, 0.0) * [0.0, 0.5, 4.0][dice.below(3)]).exp();
    let points = Vec::from_iter(
        cloud.points(count, dice).into_iter().map(|point| rotation * (point * stretch)),
    );
    (Fit::new(points.iter().copied()).unwrap(), points.into_iter().map(DVec3::from).collect())
}

#[test]
fn the_sphere_is_the_least() {
    let dice = &mut Dice(1);
    for cloud in Cloud::ALL.repeat(30) {
        let (fit, points) = placed(cloud, 2 + dice.below(9), dice);
        let radius = f64::from(fit.sphere.radius());
        let least = least_radius(&points);
        assert!(radius <= least * (1.0 + 1e-6) + 1e-7, "{cloud:?}: {radius} against {least}");
    }
}

#[test]
fn the_box_and_the_capsule_are_within_one_percent_of_what_a_long_search_finds() {
    let dice = &mut Dice(2);
    let clouds = [Cloud::InCube, Cloud::OnSphere, Cloud::Flat, Cloud::CubeCorners, Cloud::Limb];
    for cloud in clouds.repeat(4) {
        for count in [5, 14, 90] {
            let (fit, points) = placed(cloud, count, dice);
            let [_, _, capsule, obb] = fit.volumes().map(|volume| volume.area());
            let least_box = least_box_area(&points, dice);
            assert!(
                obb <= least_box * 1.01,
                "{count} {cloud:?}: a box of {obb} against {least_box}"
            );
            let least_capsule = least_capsule_area(&points, dice);
            assert!(
                capsule <= least_capsule * 1.01,
                "{count} {cloud:?}: a capsule of {capsule} against {least_capsule}"
            );
        }
    }
}

#[test]
fn a_rotated_box_is_its_own_box_however_slim_it_is_and_whatever_is_inside() {
    let dice = &mut Dice(4);
    let sizes = [Vec3::ONE, vec3(4.0, 1.0, 0.25), vec3(1000.0, 2.0, 1.0), vec3(1.0, 0.7, 0.0)];
    for half_extents in sizes.repeat(5) {
        let rotation = dice.rotation();
        let points = Cloud::InCube.points(8000, dice).into_iter().chain(cube());
        let fit = Fit::new(points.map(|point| rotation * (point * half_extents))).unwrap();
        let mut sides = fit.obb.half_extents().to_array();
        sides.sort_by(|a, b| b.total_cmp(a));
        let error = (Vec3::from(sides) - half_extents).abs().max_element();
        assert!(error < 2e-3, "{sides:?} for {half_extents}");
    }
}

#[test]
fn a_regular_tetrahedron_gets_the_cube_that_its_edges_lie_in() {
    let dice = &mut Dice(5);
    for _ in 0..20 {
        let rotation = dice.rotation();
        let fit = Fit::new([0, 3, 5, 6].map(|corner| rotation * cube()[corner])).unwrap();
        let area = BoundingVolume::Obb(fit.obb).area();
        assert!((24.0..24.02).contains(&area), "{area}");
    }
}

#[test]
fn a_box_is_rotated_no_more_than_it_has_to_be() {
    let plank = cube().map(|corner| corner * vec3(4.0, 1.0, 0.5));
    let fit = Fit::new(plank).unwrap();
    assert_eq!(fit.obb.rotation(), Quat::IDENTITY);
    assert_eq!(fit.obb.half_extents(), vec3(4.0, 1.0, 0.5));

    let turn = Quat::from_rotation_y(0.5);
    let rotation = Fit::new(plank.map(|corner| turn * corner)).unwrap().obb.rotation();
    assert_eq!([rotation.x, rotation.z], [0.0; 2]);
    assert!(rotation.abs_diff_eq(turn, 1e-4), "{rotation}");
}

#[test]
fn the_best_volume_has_the_least_area_or_is_simpler_and_within_one_percent() {
    let dice = &mut Dice(6);
    let ball = Cloud::OnSphere.points(3000, dice);
    let pill = |length: f32| {
        ball.iter().map(move |point| {
            *point + Vec3::ONE.normalize() * length * point.element_sum().signum() / 2.0
        })
    };
    assert!(matches!(Fit::new(pill(0.01)).unwrap().best(), BoundingVolume::Sphere(_)));
    assert!(matches!(Fit::new(pill(0.1)).unwrap().best(), BoundingVolume::Capsule(_)));

    let long = Fit::new(pill(6.0)).unwrap().capsule;
    assert!((long.radius() - 1.0).abs() < 0.005, "{long:?}");
    assert!((long.ends()[0].distance(long.ends()[1]) - 6.0).abs() < 0.02, "{long:?}");

    let turned = |turn: f32| {
        Fit::new(cube().map(|corner| Quat::from_rotation_z(turn * TAU) * corner)).unwrap()
    };
    assert!(matches!(turned(0.001).best(), BoundingVolume::Aabb(_)));
    assert!(matches!(turned(0.002).best(), BoundingVolume::Obb(_)));
}
