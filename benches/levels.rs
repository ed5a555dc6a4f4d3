//! How the time to build a navmesh grows with the level, and what an update costs beside a build.

#[path = "common/figures.rs"]
mod figures;
#[path = "../tests/library/walk/furniture.rs"]
mod furniture;
#[path = "../tests/library/walk/soup.rs"]
mod soup;

use std::hint::black_box;
use std::time::Instant;

use figures::{median, ratio};
use raypick::glam::{Quat, Vec3, vec3};
use raypick::walk::{Role, WalkArea, Walker};
use raypick::{Obb, ObjectId, Plane, Scene, Shape};
use soup::Soup;

const RUNS: usize = 3;
const MOVES: usize = 20;

struct Level {
    scene: Scene,
    first_obstacle: Option<ObjectId>,
}

impl Level {
    fn new(
        floors: impl IntoIterator<Item: Into<Shape>>,
        obstacles: impl IntoIterator<Item = Obb>,
    ) -> Self {
        let mut scene = Scene::new();
        scene.insert_all(floors);
        Self { first_obstacle: scene.insert_all(obstacles).first().copied(), scene }
    }

    fn of(soup: Soup) -> Self {
        Self::new([soup.mesh()], [])
    }

    fn role(&self, id: ObjectId) -> Role {
        if self.first_obstacle.is_some_and(|first| id >= first) {
            Role::Obstacle
        } else {
            Role::Floor
        }
    }

    fn build(&self) -> WalkArea {
        WalkArea::new(&self.scene, Walker::new(0.3, 1.6).unwrap(), |id| self.role(id)).unwrap()
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (black_box(work()), began.elapsed().as_secs_f64() * 1e3)
}

/// Crates at all angles, one to nine square units, evenly but not in rows.
fn crates(count: u32) -> impl Iterator<Item = Obb> {
    (0..count).map(move |at| {
        let [x, z, size] = [0.754_877_666, 0.569_840_291, 0.618_033_989]
            .map(|it: f64| (it * f64::from(at)).fract() as f32);
        let place = vec3(x - 0.5, 0.0, z - 0.5) * 3.0 * (count as f32).sqrt();
        let half = vec3(0.3 + 0.6 * size, 0.5, 0.9 - 0.5 * size);
        Obb::new(place + Vec3::Y * 0.5, half, Quat::from_rotation_y(at as f32)).unwrap()
    })
}

fn yard(count: u32) -> Level {
    Level::new([Plane::new(Vec3::ZERO, Vec3::Y).unwrap()], crates(count))
}

/// Whether a row's name has each word of the command line.
fn is_asked_for(name: &str) -> bool {
    std::env::args().skip(1).all(|word| word.starts_with('-') || name.contains(&word))
}

fn growth(name: &str, levels: [Level; 2]) {
    if !is_asked_for(name) {
        return;
    }
    let runs =
        Vec::from_iter((0..RUNS).map(|_| levels.each_ref().map(|it| timed(|| it.build()).1)));
    let [small, large] = [0, 1].map(|at| median(runs.iter().map(|run| run[at])));
    println!(
        "| {name} | {small:.0} ms | {large:.0} ms | {} |",
        ratio(runs.iter().map(|run| run[1] / run[0]))
    );
}

/// Moves the level's first obstacle along a line, as a drag does.
fn drag(name: &str, mut level: Level, from: Vec3, by: Vec3) {
    if !is_asked_for(name) {
        return;
    }
    let id = level.first_obstacle.unwrap();
    let mut area = level.build();
    let run = |_| {
        let build = timed(|| level.build()).1;
        let step = |step: usize| {
            let place = from + by * step as f32 / MOVES as f32;
            level.scene.replace(id, Obb::new(place, Vec3::splat(0.5), Quat::IDENTITY).unwrap());
            let (updated, time) =
                timed(|| area.updated(&level.scene, |id| level.role(id)).unwrap());
            area = updated;
            time
        };
        let steps = Vec::from_iter((0..MOVES).map(step));
        [build, median(steps.iter().copied()), steps[1..].iter().copied().fold(0.0, f64::max)]
    };
    let runs = Vec::from_iter((0..RUNS).map(run));
    let [build, update] = [0, 1].map(|at| median(runs.iter().map(|run| run[at])));
    let [usual, slowest] = [1, 2].map(|at| ratio(runs.iter().map(move |run| run[0] / run[at])));
    println!("| {name} | {build:.0} ms | {update:.1} ms | {usual} | {slowest} |");
}

fn main() {
    println!("| Level | Build | Ten times as large | Ratio |\n|---|--:|--:|--:|");
    growth("5,000 crates", [5000, 50_000].map(yard));
    growth(
        "Terrain of 20,000 triangles",
        [100, 316].map(|cells| Level::of(Soup::terrain(cells, 1.0))),
    );
    growth("10 houses of 3 storeys", [1, 10].map(|rows| Level::of(Soup::town(10, rows, 3))));
    growth("A house of 30 storeys", [30, 300].map(|storeys| Level::of(Soup::town(1, 1, storeys))));
    growth(
        "A spiral stair of 100 boxes",
        [100, 1000].map(|treads| Level::new(soup::spiral(treads, 0.0), [])),
    );

    growth("4 furnished rooms", [4, 40].map(|rooms| Level::of(Soup::furnished(rooms, 1))));
    growth("The same rooms, finer", [1, 10].map(|detail| Level::of(Soup::furnished(4, detail))));
    growth("A fan of 500 triangles", [500, 5000].map(|count| Level::of(Soup::fan(count))));
    growth("A pile of 20 slabs", [20, 200].map(|count| Level::of(Soup::pile(count))));
    growth(
        "A soup of 800 triangles",
        [20, 63].map(|cells| Level::of(Soup::terrain(cells, 1.0).jittered(0.001))),
    );

    println!(
        "\n| A crate is dragged | Build | Update | Build to update | To the slowest |\n|---|--:|--:|--:|--:|"
    );
    let start = Vec3::Y * 0.5;
    let by = vec3(30.0, 0.0, 17.0);
    drag("Among 10,000 crates", yard(10_000), start, by);
    let ground = soup::between([-160.0, -1.0, -160.0], [160.0, 0.0, 160.0]);
    drag(
        "Among 10,000 walkable crates",
        Level::new(crates(10_000).chain([ground]), crates(1)),
        start,
        by,
    );
    let on = |soup: Soup| Level::new([soup.mesh()], crates(1));
    drag("Over terrain of 200,000 triangles", on(Soup::terrain(316, 1.0)), start, by);
    let upstairs = vec3(-3.0, 150.0 * soup::STOREY + 0.5, 1.0);
    drag("In a house of 300 storeys", on(Soup::town(1, 1, 300)), upstairs, vec3(5.0, 0.0, 2.0));
}
