//! Navmeshes of a level beside Recast's: the time to build, and the lengths of ways in plan.

use std::error::Error;

use glam::{Vec3, Vec3Swizzles};
use raypick::Scene;
use raypick::model::Model;
use raypick::walk::{Role, WalkArea, Walker};

use crate::measure::{on_one_core, timed};
use crate::recast::{self, Ways};
use crate::soup::Soup;
use crate::table::{self, Runs};

const RUNS: usize = 7;
const PAIRS: usize = 500;

/// As a share of a length. Our corners are polygons a little outside their arcs, and lengths are summed in `f32`.
const ROUNDING: f32 = 1e-3;

/// The triangles of a model, in world space.
pub fn load(path: &str) -> Result<Soup, Box<dyn Error>> {
    let mut soup = Soup::default();
    for part in Model::open(path)?.parts() {
        let positions = Vec::from_iter(part.vertices().map(|vertex| vertex.position));
        let is_mirrored = part.mesh().transform().matrix3.determinant() < 0.0;
        for &[a, b, c] in part.triangles() {
            let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
            soup.0.push(corners.map(|index| positions[index as usize]));
        }
    }
    Ok(soup)
}

fn area(level: &Soup, walker: Walker) -> Result<WalkArea, Box<dyn Error>> {
    let mut scene = Scene::new();
    scene.insert(level.mesh());
    Ok(WalkArea::new(&scene, walker, |_| Role::Floor)?)
}

fn length(area: &WalkArea, from: Vec3, to: Vec3) -> f32 {
    let path = area.path(from, to).ok().filter(|path| path.reached);
    path.map_or(f32::INFINITY, |it| {
        it.points.array_windows().map(|[a, b]| a.xz().distance(b.xz())).sum()
    })
}

/// Both start from bare triangles, so our time includes the mesh's BVH.
pub fn print(name: &str, level: &Soup, walker: Walker) -> Result<(), Box<dyn Error>> {
    println!("\n### {name}, {} triangles\n", level.0.len());
    let mut triangles = recast::triangles(level);
    let config = recast::config(&triangles, walker);
    let mut runs = Runs::default();
    for _ in 0..RUNS {
        let theirs = on_one_core(|| timed(|| recast::build(&mut triangles, &config).is_ok()));
        let ours = on_one_core(|| timed(|| area(level, walker).is_ok()));
        let bvh = on_one_core(|| timed(|| level.mesh()));
        runs.0.push([theirs.1, ours.1, bvh.1].map(|seconds| seconds * 1e3).into());
    }
    table::header(&["ms to build", "to Recast"]);
    for (row, name) in ["Recast", "raypick", "of which the BVH"].into_iter().enumerate() {
        println!("| {name} | {:.0} | {} |", runs.median(row), runs.ratio(row));
    }

    // Recast's outline may be nearer a wall than the radius by a cell and its simplification, and each of two
    // heights may be off by a cell.
    let thinner = walker.radius() - config.cell_size * (1.0 + config.max_simplification_error);
    let nimbler = Walker::new(thinner, walker.height() - config.cell_height)?
        .with_step(walker.step() + config.cell_height)?
        .with_slope(walker.slope())?;
    let exact = area(level, walker)?;
    let nimble = area(level, nimbler)?;
    let ways = Ways::new(&recast::build(&mut triangles, &config)?);
    let count = ways.middles.len();
    // A stride by a large prime meets each ordered pair once.
    let pairs = (0..count * count).map(|at| 15_485_863 * at % (count * count));
    let pairs = pairs.map(|pair| [pair / count, pair % count]).filter(|[a, b]| a != b);
    let joined = pairs.filter_map(|[a, b]| Some(([a, b], ways.length(a, b)?)));
    let mut ratios = Vec::new();
    let mut longer = 0;
    let mut unexplained = 0;
    for (pair, theirs) in joined.take(PAIRS) {
        let [from, to] = pair.map(|polygon| ways.middles[polygon]);
        let ours = length(&exact, from, to);
        ratios.push(f64::from(ours / theirs));
        longer += usize::from(ours > theirs * (1.0 + ROUNDING));
        let at_best = ours.min(length(&nimble, from, to));
        if at_best > theirs * (1.0 + ROUNDING) {
            unexplained += 1;
            println!("\nFrom {from} to {to} takes {at_best}, and Recast {theirs}.");
        }
    }
    let pairs = ratios.len();
    let missed = ratios.iter().filter(|ratio| ratio.is_infinite()).count();
    println!(
        "\nOur length to Recast's, on {pairs} ways: {}.",
        table::spread(ratios.into_iter().filter(|it| it.is_finite()))
    );
    println!(
        "{longer} are longer, of which {missed} are not reached. Voxels explain all but {unexplained}."
    );
    Ok(())
}
