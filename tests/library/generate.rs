//! Seeded inputs for the property tests.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use raypick::glam::{Quat, Vec3};
use raypick::{Aabb, Obb, Plane, Ray, Shape, Sphere};

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(0x5eed);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

pub fn point(reach: f32) -> impl Strategy<Value = Vec3> {
    [-reach..reach, -reach..reach, -reach..reach].prop_map(Vec3::from)
}

pub fn direction() -> impl Strategy<Value = Vec3> {
    point(1.0).prop_filter("too short", |direction| direction.length() > 0.1)
}

/// Every kind of shape, within a few times `scale` of `place`.
pub fn shape(place: Vec3, scale: f32) -> impl Strategy<Value = Shape> {
    let half = [0.01f32..3.0, 0.01f32..3.0, 0.01f32..3.0].prop_map(Vec3::from);
    (0..4, point(3.0), half, direction(), -4.0f32..4.0).prop_map(
        move |(kind, center, half, axis, angle)| {
            let (center, half) = (place + center * scale, half * scale);
            let rotation = Quat::from_axis_angle(axis.normalize(), angle);
            match kind {
                0 => Aabb::new(center - half, center + half).unwrap().into(),
                1 => Obb::new(center, half, rotation).unwrap().into(),
                2 => Sphere::new(center, half.x).unwrap().into(),
                _ => Plane::new(center, axis).unwrap().into(),
            }
        },
    )
}

/// Rays aimed near the shapes of [`shape`], from inside and outside, half of them of limited range.
pub fn ray(place: Vec3, scale: f32) -> impl Strategy<Value = Ray> {
    let range = proptest::option::of((0.0f32..6.0, 0.0f32..12.0));
    (point(6.0), point(3.0), range).prop_map(move |(from, to, range)| {
        let ray = Ray::new(place + from * scale, to - from).unwrap();
        range.map_or(ray, |(min, length)| {
            ray.with_range(min * scale, (min + length) * scale).unwrap()
        })
    })
}

/// A place and a scale: ordinary, far from the origin, and sizes whose squares `f32` cannot hold.
pub fn setting() -> impl Strategy<Value = (Vec3, f32)> {
    let far = Vec3::new(1e4, -2e4, 3e4);
    proptest::sample::select(vec![
        (Vec3::ZERO, 1.0),
        (far, 1.0),
        (Vec3::ZERO, 1e-25),
        (Vec3::ZERO, 1e25),
    ])
}
