//! Bounding volumes beside parry's: the area of the oriented box, the radius of the sphere, and the time.

use std::error::Error;

use glam::Vec3;
use parry3d::bounding_volume::details::point_cloud_bounding_sphere;
use parry3d::math::Vector;
use raypick::fit::{BoundingVolume, Fit};
use raypick::model::Model;

use crate::measure::timed;
use crate::table::{self, Runs};

const RUNS: usize = 7;

/// The vertices of a model, in world space.
pub fn load(path: &str) -> Result<Vec<Vec3>, Box<dyn Error>> {
    let model = Model::open(path)?;
    Ok(model.parts().flat_map(|part| part.vertices()).map(|vertex| vertex.position).collect())
}

/// Points spread evenly over a ball. That is the slowest case, since every one is on the convex hull.
pub fn on_ball(count: usize) -> Vec<Vec3> {
    let golden_angle = std::f64::consts::PI * (3.0 - 5f64.sqrt());
    let point = |index: usize| {
        let z = 1.0 - (2 * index + 1) as f64 / count as f64;
        let (y, x) = (golden_angle * index as f64).sin_cos();
        (glam::dvec2(x, y) * (1.0 - z * z).sqrt()).extend(z).as_vec3()
    };
    (0..count).map(point).collect()
}

/// Our time is for all four volumes, and parry's for its box and its sphere.
pub fn print(name: &str, points: &[Vec3]) -> Result<(), Box<dyn Error>> {
    println!("\n### {name}, {} points\n", points.len());
    let parry_points = Vec::from_iter(points.iter().map(|point| Vector::from(point.to_array())));
    let ours = || Fit::new(points.iter().copied());
    let parrys =
        || (parry3d::utils::obb(&parry_points).1, point_cloud_bounding_sphere(&parry_points));
    let seconds = Runs((0..RUNS).map(|_| vec![timed(parrys).1, timed(ours).1]).collect());

    let fit = ours()?;
    let (cuboid, sphere) = parrys();
    let [x, y, z] = cuboid.half_extents.to_array().map(f64::from);
    let areas = [8.0 * (x * y + y * z + z * x), BoundingVolume::Obb(fit.obb).area()];
    let radii = [sphere.radius, fit.sphere.radius()];
    table::header(&["box area", "ratio", "sphere radius", "ratio", "ms", "ratio"]);
    for (row, contestant) in ["parry3d", "raypick"].into_iter().enumerate() {
        println!(
            "| {contestant} | {:.5} | {:.3} | {:.5} | {:.3} | {:.3} | {} |",
            areas[row],
            areas[row] / areas[0],
            radii[row],
            radii[row] / radii[0],
            seconds.median(row) * 1e3,
            seconds.ratio(row)
        );
    }
    Ok(())
}
