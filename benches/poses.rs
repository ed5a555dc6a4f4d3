//! Posing a skinned model and refitting its tree, against building that tree again.

#![expect(dead_code, reason = "the tests use more of their helpers")]

mod common;

use std::hint::black_box;
use std::time::Instant;

use common::{Ball, median, ratio};
use raypick::glam::Affine3A;
use raypick::model::{Format, Model};
use raypick::{Mesh, Scene};

const RUNS: usize = 9;
const FRAMES: u32 = 60;
const BUILDS: u32 = 6;

fn milliseconds_each(count: u32, work: impl FnMut(u32)) -> f64 {
    let start = Instant::now();
    (0..count).for_each(work);
    start.elapsed().as_secs_f64() * 1e3 / f64::from(count)
}

fn main() {
    let ball = Ball::new(100_000);
    let rest = Model::read(ball.skinned_glb(), Format::Gltf, |_| unreachable!()).unwrap();
    let run = |_| {
        let mut scene = Scene::new();
        let mut placed = rest.place(&mut scene, Affine3A::IDENTITY).unwrap();
        placed.set_pose(&mut scene, 0, 0.0).unwrap();
        let pose =
            |frame| placed.set_pose(&mut scene, 0, f64::from(frame) / f64::from(FRAMES)).unwrap();
        let build = |_| drop(black_box(Mesh::new(&ball.positions, &ball.triangles).unwrap()));
        [milliseconds_each(FRAMES, pose), milliseconds_each(BUILDS, build)]
    };
    let runs = Vec::from_iter((0..RUNS).map(run));
    let [pose, build] = [0, 1].map(|nth| median(runs.iter().map(|run| run[nth])));
    println!("| Pose and refit | Build | Ratio |\n|--:|--:|--:|");
    println!(
        "| {pose:.2} ms | {build:.1} ms | {} |",
        ratio(runs.iter().map(|run| run[0] / run[1]))
    );
}
