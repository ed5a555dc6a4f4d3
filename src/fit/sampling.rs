//! Points and directions that are spread more evenly than random ones, and are the same in every run.

use std::f64::consts::TAU;

use glam::DVec3;

/// The point with this number in a sequence that fills the unit square, cube or hypercube evenly: the R sequence of Martin
/// Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences", 2018.
pub fn even_fractions<const N: usize>(index: usize) -> [f64; N] {
    /// For each `N` from 1, the positive root of `x^(N + 1) = x + 1`.
    const RATIOS: [f64; 4] =
        [1.618_033_988_749_895, 1.324_717_957_244_746, 1.220_744_084_605_76, 1.167_303_978_261_419];
    let mut step = 1.0;
    std::array::from_fn(|_| {
        step /= RATIOS[N - 1];
        (0.5 + step * index as f64).fract()
    })
}

/// The point of the unit sphere at a fraction of the way down from +Z, and a fraction of a turn about Z. Even fractions give
/// even points.
pub fn on_unit_sphere(down: f64, turn: f64) -> DVec3 {
    let z = 1.0 - 2.0 * down;
    let (y, x) = (turn * TAU).sin_cos();
    let radius = (1.0 - z * z).sqrt();
    DVec3::new(x * radius, y * radius, z)
}
