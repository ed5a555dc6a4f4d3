//! Slow, plain answers in `f64` that share no code or method with the library's.

use std::f64::consts::TAU;

use raypick::glam::{DMat3, DQuat, DVec3};

use crate::generate::Dice;

pub fn distance_to_segment(point: DVec3, [from, to]: [DVec3; 2]) -> f64 {
    let t = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    (point - from).distance((to - from) * t.clamp(0.0, 1.0))
}

/// The least sphere's radius, from the circumcentre of every two, three and four points.
pub fn least_radius(points: &[DVec3]) -> f64 {
    let mut centers = Vec::new();
    for &a in points {
        for &b in points {
            centers.push(a.midpoint(b));
            for &c in points {
                let [ab, ac] = [b - a, c - a];
                let normal = ab.cross(ac);
                let across = ac * ab.length_squared() - ab * ac.length_squared();
                centers.push(a + across.cross(normal) / (2.0 * normal.length_squared()));
                for &d in points {
                    let ad = d - a;
                    let sum = across.cross(ad) + normal * ad.length_squared();
                    centers.push(a + sum / (2.0 * normal.dot(ad)));
                }
            }
        }
    }
    let radius =
        |center: DVec3| points.iter().map(|point| point.distance(center)).fold(0.0, f64::max);
    centers
        .into_iter()
        .filter(|center| center.is_finite())
        .map(radius)
        .fold(f64::INFINITY, f64::min)
}

/// The least box area that a long random search finds.
pub fn least_box_area(points: &[DVec3], dice: &mut Dice) -> f64 {
    let area = |rotation: &DQuat| {
        let to_box = DMat3::from_quat(*rotation).transpose();
        let mut min = DVec3::INFINITY;
        let mut max = DVec3::NEG_INFINITY;
        for &point in points {
            min = min.min(to_box * point);
            max = max.max(to_box * point);
        }
        let size = max - min;
        2.0 * (size.x * size.y + size.y * size.z + size.z * size.x)
    };
    let starts = (0..2000).map(|_| dice.rotation().as_dquat().normalize()).collect();
    random_search(starts, area, |rotation| *rotation * DQuat::from_scaled_axis(nudge(dice)))
}

/// The least capsule area that a long random search finds.
pub fn least_capsule_area(points: &[DVec3], dice: &mut Dice) -> f64 {
    let area = |&ends: &[DVec3; 2]| {
        let radius =
            points.iter().map(|&point| distance_to_segment(point, ends)).fold(0.0, f64::max);
        TAU * radius * (ends[0].distance(ends[1]) + 2.0 * radius)
    };
    let mut inside = || {
        let [a, b] = [(); 2].map(|()| points[dice.below(points.len())]);
        a.lerp(b, dice.between(0.0, 1.0).into())
    };
    let starts = (0..1000).map(|_| [inside(), inside()]).collect();
    random_search(starts, area, |ends| ends.map(|end| end + nudge(dice)))
}

/// A vector whose length is anything from about 1e-4 to 1.
fn nudge(dice: &mut Dice) -> DVec3 {
    dice.vector(-1.0, 1.0).as_dvec3() * 10f64.powf(dice.between(-4.0, 0.0).into())
}

/// Keeps every random change that lowers the cost, for ever fewer of the starts, and returns the least cost.
fn random_search<T>(
    mut field: Vec<T>,
    cost: impl Fn(&T) -> f64,
    mut changed: impl FnMut(&T) -> T,
) -> f64 {
    for (survivors, changes) in [(60, 100), (12, 500), (3, 3000)] {
        field.sort_by_cached_key(|state| cost(state).to_bits());
        field.truncate(survivors);
        for state in &mut field {
            let mut least = cost(state);
            for _ in 0..changes {
                let next = changed(state);
                let next_cost = cost(&next);
                if next_cost < least {
                    *state = next;
                    least = next_cost;
                }
            }
        }
    }
    field.iter().map(cost).fold(f64::INFINITY, f64::min)
}
