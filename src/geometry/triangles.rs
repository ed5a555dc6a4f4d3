//! A line against four triangles at once.
//!
//! Nearly every line is plainly inside or outside, and Möller and Trumbore's test says which. The
//! few that pass just outside an edge go on to the watertight test in `edges`.

use std::ops::{Add, Mul, Sub};

use glam::{DVec3, Vec3};

use super::DIRECTION_ROUNDING;
use super::edges::{self, CANCELLED};

pub const LANES: usize = 4;

/// Its direction may have any length.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub origin: DVec3,
    pub direction: DVec3,
}

/// Bounds on a set of triangles. A girth is the sum of a vector's sizes along the axes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Girths {
    pub of_corners: f64,
    /// Of the two edges at a triangle's first corner, together.
    pub of_edges: f64,
}

impl Girths {
    /// The most that rounding a line's direction can change a corner's weight, times `climb`.
    #[inline(always)]
    fn doubt(&self, line: &Line) -> f64 {
        let lever = girth(line.origin) + self.of_corners + self.of_edges;
        lever * girth(line.direction) * self.of_edges * (2.0 * DIRECTION_ROUNDING)
    }

    #[inline]
    pub fn with(self, corners: [Vec3; 3]) -> Self {
        let [a, b, c] = corners.map(DVec3::from);
        Self {
            of_corners: self.of_corners.max(girth(a)),
            of_edges: self.of_edges.max(girth(b - a) + girth(c - a)),
        }
    }
}

#[inline(always)]
fn girth(vector: DVec3) -> f64 {
    vector.abs().element_sum()
}

/// Where a line meets a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// In lengths of the line's direction.
    pub distance: f64,
    /// Of the three corners; their sum is 1.
    pub weights: DVec3,
    /// Towards the side from which the corners run counter-clockwise; of any length.
    pub normal: DVec3,
    pub front: bool,
    /// The line passes outside, by no more than the rounding of its direction.
    pub is_touch: bool,
}

/// By corner, then by axis, then by lane. A lane with no triangle holds NaN.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub struct Triangles([[[f32; LANES]; 3]; 3]);

impl Triangles {
    pub const NONE: Self = Self([[[f32::NAN; LANES]; 3]; 3]);

    #[inline]
    pub fn set(&mut self, lane: usize, corners: [Vec3; 3]) {
        for ([x, y, z], corner) in self.0.iter_mut().zip(corners) {
            (x[lane], y[lane], z[lane]) = corner.into();
        }
    }

    pub fn get(&self, lane: usize) -> Option<[DVec3; 3]> {
        let corners = self.0.map(|axes| Vec3::from(axes.map(|lanes| lanes[lane])).as_dvec3());
        Some(corners).filter(|corners| !corners[0].is_nan())
    }

    /// Reports each lane that the line meets. A line that lies in a triangle's plane misses it, and
    /// so does any line if it has no area.
    #[inline(always)]
    pub fn for_each_contact(
        &self,
        line: &Line,
        girths: &Girths,
        mut found: impl FnMut(usize, Contact),
    ) {
        let [a, b, c] =
            [Vectors::widen(&self.0[0]), Vectors::widen(&self.0[1]), Vectors::widen(&self.0[2])];
        let direction = Vectors::splat(line.direction);
        let (to_b, to_c, to_a) = (b - a, c - a, a - Vectors::splat(line.origin));
        let (normal, swept) = (to_b.cross(to_c), direction.cross(to_a));
        // The weights of the corners, times `climb`.
        let climb = normal.dot(direction);
        let (of_b, of_c) = (Wide::splat(0.0) - to_c.dot(swept), to_b.dot(swept));
        let of_a = climb - of_b - of_c;

        let (least, greatest) = (of_a.min(of_b).min(of_c), of_a.max(of_b).max(of_c));
        // Outside, a line is to the left of one edge and to the right of another.
        let mut near =
            greatest.min(Wide::splat(0.0) - least).at_most(Wide::splat(girths.doubt(line)));
        while near != 0 {
            let lane = near.trailing_zeros() as usize % LANES;
            near &= near - 1;
            let (normal, climb) = (normal.lane(lane), climb.0[lane]);
            let front = climb < 0.0;
            // Half of what a touch forgives, so that the next triangle catches a line lost here.
            if is_zero(climb, normal * line.direction, DIRECTION_ROUNDING / 2.0) {
                continue;
            }
            let terms = normal * to_a.lane(lane);
            let height = terms.element_sum();
            let distance = if is_zero(height, terms, CANCELLED) { 0.0 } else { height / climb };
            let weights = DVec3::new(of_a.0[lane], of_b.0[lane], of_c.0[lane]) * climb.recip();
            let (distance, weights, is_touch) = if weights.min_element() >= 0.0 {
                (distance, weights, false)
            } else if let Some(close) = self.look_closely(lane, line) {
                (
                    close.touch_distance.unwrap_or(distance),
                    close.weights,
                    close.touch_distance.is_some(),
                )
            } else {
                continue;
            };
            found(lane, Contact { distance, weights, normal, front, is_touch });
        }
    }

    #[cold]
    #[inline(never)]
    fn look_closely(&self, lane: usize, line: &Line) -> Option<edges::Meeting> {
        edges::meet(self.get(lane)?.map(|corner| corner - line.origin), line.direction)
    }
}

/// Whether a sum is no more than `rounding` of its terms.
#[inline(always)]
fn is_zero(sum: f64, terms: DVec3, rounding: f64) -> bool {
    sum.abs() <= rounding * terms.abs().element_sum()
}

/// A number in each lane. The compiler turns it into whatever registers the CPU has.
#[derive(Clone, Copy)]
struct Wide([f64; LANES]);

impl Wide {
    #[inline(always)]
    fn splat(value: f64) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn each(self, Self(other): Self, with: impl Fn(f64, f64) -> f64) -> Self {
        let Self([a, b, c, d]) = self;
        Self([with(a, other[0]), with(b, other[1]), with(c, other[2]), with(d, other[3])])
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.each(other, |a, b| if a < b { a } else { b })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.each(other, |a, b| if a > b { a } else { b })
    }

    /// A bit for each lane.
    #[inline(always)]
    fn at_most(self, other: Self) -> u32 {
        (0..LANES)
            .map(|lane| u32::from(self.0[lane] <= other.0[lane]) << lane)
            .fold(0, |a, b| a | b)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Wide {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.each(other, f64::$method)
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul);

/// A vector in each lane.
#[derive(Clone, Copy)]
struct Vectors([Wide; 3]);

impl Vectors {
    #[inline(always)]
    fn splat(vector: DVec3) -> Self {
        Self([Wide::splat(vector.x), Wide::splat(vector.y), Wide::splat(vector.z)])
    }

    #[inline(always)]
    fn widen([x, y, z]: &[[f32; LANES]; 3]) -> Self {
        let widen = |&[a, b, c, d]: &[f32; LANES]| Wide([a.into(), b.into(), c.into(), d.into()]);
        Self([widen(x), widen(y), widen(z)])
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> DVec3 {
        DVec3::new(self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane])
    }

    #[inline(always)]
    fn dot(self, Self([x, y, z]): Self) -> Wide {
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }

    #[inline(always)]
    fn cross(self, Self([bx, by, bz]): Self) -> Self {
        let Self([ax, ay, az]) = self;
        Self([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])
    }
}

impl Sub for Vectors {
    type Output = Self;
    #[inline(always)]
    fn sub(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] - x, self.0[1] - y, self.0[2] - z])
    }
}
