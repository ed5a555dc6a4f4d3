//! Every point is inside every volume, whatever the points are.

use proptest::prelude::*;
use raypick::fit::{BoundingVolume, Fit};
use raypick::glam::{DVec3, Quat, Vec3, vec3};

use super::clouds::Cloud;
use super::reference::distance_to_segment;
use crate::generate::{Dice, seeded};

/// The volumes that leave a point out, in `f64`.
fn missed_exactly(fit: &Fit, point: Vec3) -> Vec<BoundingVolume> {
    let point = point.as_dvec3();
    let holds = |volume: &BoundingVolume| match volume {
        BoundingVolume::Sphere(sphere) => {
            point.distance(sphere.center().into()) <= sphere.radius().into()
        }
        BoundingVolume::Aabb(aabb) => point == point.clamp(aabb.min().into(), aabb.max().into()),
        BoundingVolume::Capsule(capsule) => {
            distance_to_segment(point, capsule.ends().map(DVec3::from)) <= capsule.radius().into()
        }
        BoundingVolume::Obb(obb) => {
            let local =
                obb.rotation().as_dquat().normalize().inverse() * (point - obb.center().as_dvec3());
            local.abs().cmple(obb.half_extents().into()).all()
        }
    };
    fit.volumes().into_iter().filter(|volume| !holds(volume)).collect()
}

/// The volumes that leave a point out, by the tests that an engine would write in `f32`.
fn missed_in_f32(fit: &Fit, point: Vec3) -> Vec<BoundingVolume> {
    let holds = |volume: &BoundingVolume| match volume {
        BoundingVolume::Sphere(sphere) => point.distance(sphere.center()) <= sphere.radius(),
        BoundingVolume::Aabb(aabb) => point == point.clamp(aabb.min(), aabb.max()),
        BoundingVolume::Capsule(capsule) => {
            let [from, to] = capsule.ends();
            let t =
                (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
            (point - from - (to - from) * t.clamp(0.0, 1.0)).length() <= capsule.radius()
        }
        BoundingVolume::Obb(obb) => (obb.rotation().inverse() * (point - obb.center()))
            .abs()
            .cmple(obb.half_extents())
            .all(),
    };
    fit.volumes().into_iter().filter(|volume| !holds(volume)).collect()
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn every_point_is_inside_every_volume_after_rounding(
        cloud in prop::sample::select(&Cloud::ALL),
        count in prop_oneof![1..6usize, 6..200usize],
        size in prop::sample::select(&[1e-9f32, 1e-3, 1.0, 1e4, 1e12]),
        distance_in_sizes in prop::sample::select(&[0.0f32, 2.0, 1e3, 1e7]),
        is_rotated: bool,
        is_stretched: bool,
        seed: u64,
    ) {
        let dice = &mut Dice(seed);
        let rotation = if is_rotated { dice.rotation() } else { Quat::IDENTITY };
        let stretch = if is_stretched { dice.vector(-8.0, 0.0).exp() } else { Vec3::ONE };
        let center = dice.vector(-1.0, 1.0) * distance_in_sizes;
        let placed = |point: Vec3| (center + rotation * (point * stretch)) * size;
        let points = Vec::from_iter(cloud.points(count, dice).into_iter().map(placed));

        let fit = Fit::new(points.iter().copied()).unwrap();
        for &point in &points {
            prop_assert_eq!(missed_exactly(&fit, point), [], "{} in f64", point);
            prop_assert_eq!(missed_in_f32(&fit, point), [], "{} in f32", point);
        }
        let [sphere, aabb, capsule, obb] = fit.volumes().map(|volume| volume.area());
        prop_assert!(capsule <= sphere, "{capsule} against {sphere}");
        // An AABB's centre may lie between two numbers, which an OBB's cannot.
        if distance_in_sizes == 0.0 && !is_stretched {
            prop_assert!(obb <= aabb * (1.0 + 1e-5), "{obb} against {aabb}");
        }
        prop_assert_eq!(Fit::new(points).unwrap(), fit, "a second run");
    }
}

#[test]
fn points_that_are_too_many_for_the_search_to_see_are_inside_too() {
    let dice = &mut Dice(3);
    for cloud in Cloud::ALL {
        let rotation = dice.rotation();
        let placed = |point: Vec3| rotation * (point * vec3(3.0, 1.0, 0.9)) + 5.0;
        let points = Vec::from_iter(cloud.points(20_000, dice).into_iter().map(placed));
        let fit = Fit::new(points.iter().copied()).unwrap();
        for point in points {
            assert_eq!(missed_exactly(&fit, point), [], "{cloud:?}: {point}");
        }
    }
}

#[test]
fn one_point_gets_volumes_of_no_size() {
    let point = vec3(1e6, -0.1, 3.0);
    let fit = Fit::new([point; 5]).unwrap();
    assert_eq!(fit.volumes().map(|volume| volume.area()), [0.0; 4]);
    assert_eq!(fit.sphere.center(), point);
    assert_eq!(fit.obb.center(), point);
    assert_eq!(fit.capsule.ends(), [point; 2]);
}

#[test]
fn the_smallest_and_largest_numbers_are_held() {
    for size in [1e-44, 1e-38, 1e37] {
        let points = [vec3(1.0, 2.0, 0.0), vec3(-3.0, 1.0, 2.0), vec3(0.0, -2.0, 1.0), Vec3::ONE]
            .map(|point| point * size);
        let fit = Fit::new(points).unwrap();
        for point in points {
            assert_eq!(missed_exactly(&fit, point), [], "{point}");
        }
    }
}

#[test]
fn no_points_a_nan_and_a_size_beyond_f32_are_refused() {
    let error = |points: &[Vec3]| Fit::new(points.iter().copied()).unwrap_err().to_string();
    assert_eq!(error(&[]), "points must be one or more");
    assert_eq!(error(&[Vec3::ZERO, Vec3::NAN]), "points must be finite");
    assert!(error(&[Vec3::MIN, Vec3::MAX]).contains("to fit in f32"));
}
