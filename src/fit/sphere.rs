//! The least sphere around some points.
//!
//! That sphere rests on at most four of them, its *support* (Welzl, "Smallest Enclosing Disks (Balls and Ellipsoids)",
//! 1991). The point that is furthest outside joins the support, and those that are no longer needed leave it, until none
//! is outside (Gärtner, "Fast and Robust Smallest Enclosing Balls", 1999). This takes a few passes and no recursion.

use glam::{DMat3, DVec3, Vec3};

use super::{F32_TEST_MARGIN, Points, WorkingSet, rounded_up};
use crate::{Error, Sphere};

/// How far a point may be outside and still count as inside, as a fraction of the squared radius. It is far below what
/// `f32` holds, and ends the search among points that all lie on one sphere.
const OUTSIDE_TOLERANCE: f64 = 1e-9;
/// Points count as collinear or coplanar if the determinant of their edges' dot products is less than this fraction of
/// its diagonal's product. Their circumcentre would be mostly rounding error.
const MIN_DETERMINANT: f64 = 1e-14;

/// The least ball around its support.
struct Ball {
    center: DVec3,
    squared_radius: f64,
    support: Vec<DVec3>,
}

pub fn fit(points: &Points, set: &WorkingSet) -> Result<Sphere, Error> {
    let first = points.first();
    let mut ball = Ball { center: first, squared_radius: 0.0, support: vec![first] };
    loop {
        // The working set is tried first, which leaves only a few passes over all points.
        let distance = |point: DVec3| point.distance_squared(ball.center);
        let grown = set
            .points()
            .iter()
            .max_by(|&&a, &&b| distance(a).total_cmp(&distance(b)))
            .and_then(|&furthest| ball.grown_to(furthest))
            .or_else(|| ball.grown_to(points.farthest(distance).0));
        match grown {
            Some(grown) => ball = grown,
            None => return around(ball.center.as_vec3(), points),
        }
    }
}

/// The least sphere with this centre. Measuring from the rounded centre is what keeps every point inside.
fn around(center: Vec3, points: &Points) -> Result<Sphere, Error> {
    let (_, squared_radius) = points.farthest(|point| point.distance_squared(center.into()));
    Sphere::new(center + 0.0, rounded_up(squared_radius.sqrt() * (1.0 + F32_TEST_MARGIN)))
}

impl Ball {
    /// The least ball around the support and one more point; `None` if that is no larger than this one.
    ///
    /// The least ball around some points is the largest of those that any four or fewer of them support.
    fn grown_to(&self, point: DVec3) -> Option<Self> {
        if point.distance_squared(self.center) <= self.squared_radius * (1.0 + OUTSIDE_TOLERANCE) {
            return None;
        }
        let subset = |bits: usize| {
            let chosen = (0..self.support.len()).filter(|index| bits >> index & 1 == 1);
            Vec::from_iter(chosen.map(|index| self.support[index]))
        };
        (1..1 << self.support.len())
            .map(subset)
            .filter_map(|others| Self::supported_by(point, others))
            .max_by(|a, b| a.squared_radius.total_cmp(&b.squared_radius))
            .filter(|grown| grown.squared_radius > self.squared_radius)
    }

    /// The ball that a point and up to three others support. It is centred on their circumcentre, which has to lie between
    /// them: otherwise a smaller ball would hold them, and the result is `None`.
    fn supported_by(point: DVec3, mut others: Vec<DVec3>) -> Option<Self> {
        if others.len() > 3 {
            return None;
        }
        // The centre is `point + edges * weights`, and projects onto the middle of each edge. For a missing edge the
        // equations get a row of the identity, which makes its weight 0.
        let mut edges = DMat3::ZERO;
        for (index, &other) in others.iter().enumerate() {
            *edges.col_mut(index) = other - point;
        }
        let mut products = edges.transpose() * edges;
        let squared_lengths = products.diagonal();
        for missing in others.len()..3 {
            products.col_mut(missing)[missing] = 1.0;
        }
        if products.determinant() <= MIN_DETERMINANT * products.diagonal().element_product() {
            return None;
        }
        let weights = products.inverse() * squared_lengths / 2.0;
        let is_between = weights.min_element() >= 0.0 && weights.element_sum() <= 1.0;
        if !is_between {
            return None;
        }
        let offset = edges * weights;
        others.push(point);
        Some(Self {
            center: point + offset,
            squared_radius: offset.length_squared(),
            support: others,
        })
    }
}
