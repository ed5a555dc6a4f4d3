//! Making the showcase's walkable area and asking it, and what the line of sight saves.

#![expect(dead_code, reason = "the other benchmarks use more of the helpers")]

mod common;

use std::hint::black_box;
use std::time::Instant;

use common::{median, ratio};
use raypick::app::document::{Random, Unit};
use raypick::app::picking::Picker;
use raypick::app::scene_file;
use raypick::glam::{Vec3, vec3};
use raypick::testing::Progress;
use raypick::{Ray, testing};

const RUNS: usize = 9;
const PAIRS: usize = 4000;

/// The mean time of a query, in microseconds.
fn time<T>(pairs: &[[Vec3; 2]], ask: impl Fn(Vec3, Vec3) -> T) -> f64 {
    let began = Instant::now();
    pairs.iter().for_each(|&[from, to]| _ = black_box(ask(from, to)));
    began.elapsed().as_secs_f64() * 1e6 / pairs.len() as f64
}

fn main() {
    let document = scene_file::showcase().unwrap();
    let walker = Unit::at(Vec3::ZERO).walker;
    let rebuild = || {
        time(&[[Vec3::ZERO; 2]; 10], |_, _| document.walk_area(walker, None, &Progress::default()))
    };
    println!(
        "A rebuild: {} ms\n",
        ratio(Vec::from_iter((0..RUNS).map(|_| rebuild() / 1e3)).into_iter())
    );

    let area = document.walk_area(walker, None, &Progress::default()).unwrap();
    let mut random = Random(1);
    let clicks = std::iter::repeat_with(|| {
        vec3(random.between(-12.0, 12.0), 20.0, random.between(-9.0, 15.5))
    });
    let mut clicks = clicks.filter_map(|above| {
        Some(Picker::new(&document).pick_past_units(&Ray::new(above, Vec3::NEG_Y).ok()?)?.point)
    });
    let can_stand = |&start: &Vec3| area.path(start, start).is_ok_and(|path| path.direct);
    let all: Vec<_> =
        (0..PAIRS).map(|_| [clicks.find(can_stand).unwrap(), clicks.next().unwrap()]).collect();

    println!(
        "| Goal | Share | Sight, µs | Path, µs | Search alone, µs | Search to path |\n|---|--:|--:|--:|--:|--:|"
    );
    for (name, kind) in [
        ("In sight", (true, true)),
        ("Out of sight", (true, false)),
        ("Out of reach", (false, false)),
    ] {
        let is_of_kind = |&[from, to]: &[Vec3; 2]| {
            area.path(from, to).is_ok_and(|path| (path.reached, path.direct) == kind)
        };
        let pairs: Vec<_> = all.iter().copied().filter(is_of_kind).collect();
        let run = |_| {
            [
                time(&pairs, |from, to| area.sight(from, to)),
                time(&pairs, |from, to| area.path(from, to)),
                time(&pairs, |from, to| testing::searched_path(&area, from, to)),
            ]
        };
        let runs: Vec<_> = (0..RUNS).map(run).collect();
        let [sight, path, search] = [0, 1, 2].map(|at| median(runs.iter().map(|run| run[at])));
        let share = 100 * pairs.len() / PAIRS;
        let saving = ratio(runs.iter().map(|run| run[2] / run[1]));
        println!("| {name} | {share}% | {sight:.1} | {path:.1} | {search:.1} | {saving} |");
    }
    let slowest = all
        .iter()
        .map(|&pair| time(&[pair; 5], |from, to| area.path(from, to)))
        .fold(0.0, f64::max);
    println!("\nThe slowest path: {slowest:.0} µs");
}
