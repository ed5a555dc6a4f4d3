//! The real window with a thousand objects and with a million. It needs what the tests of the
//! window need, whose helpers it shares.

#![expect(dead_code, reason = "the tests use more of their helpers")]

mod common;
#[path = "../tests/app/desktop.rs"]
mod desktop;
#[path = "../tests/app/support.rs"]
mod support;

use std::time::Instant;

use common::{median, peak_megabytes, ratio};
use desktop::{Desktop, with_window_on};
use raypick::glam::{UVec2, uvec2};

const RUNS: usize = 3;
const STEPS: u32 = 21;

struct Figures {
    hover_ms: f64,
    orbit_ms: f64,
    seconds_to_rest: f64,
    peak_megabytes: f64,
}

/// From a move of the pointer until a row of the screen through it changes.
fn milliseconds_to_answer(desktop: &Desktop, to: UVec2) -> f64 {
    let before = desktop.row(to.y);
    desktop.point_at(to);
    let start = Instant::now();
    while desktop.row(to.y) == before {
        assert!(start.elapsed().as_secs() < 30, "the window does not answer");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    start.elapsed().as_secs_f64() * 1e3
}

fn measure(count: usize) -> Option<Figures> {
    let (mut figures, start) = (None, Instant::now());
    with_window_on(&["--random", &count.to_string()], "vulkan", 1.0, |desktop| {
        desktop.rest();
        let seconds_to_rest = start.elapsed().as_secs_f64();
        let place = |step: u32| uvec2(600 + 37 * step % 160, 290 + 53 * step % 140);
        let hover_ms = median((0..STEPS).map(|step| {
            desktop.rest();
            milliseconds_to_answer(desktop, place(step))
        }));
        desktop.xdotool("mousedown 1");
        let orbit_ms = median((0..STEPS).map(|step| milliseconds_to_answer(desktop, place(step))));
        desktop.xdotool("mouseup 1 key b key t key v");
        desktop.rest();
        let peak_megabytes = peak_megabytes(desktop.process());
        figures = Some(Figures { hover_ms, orbit_ms, seconds_to_rest, peak_megabytes });
    });
    figures
}

fn main() {
    let run = |_| Some([measure(1000)?, measure(1_000_000)?]);
    let Some(runs) = (0..RUNS).map(run).collect::<Option<Vec<_>>>() else { return };
    let row = |name: &str, figure: fn(&Figures) -> f64| {
        let [few, many] = [0, 1].map(|side| median(runs.iter().map(|run| figure(&run[side]))));
        let ratio = ratio(runs.iter().map(|[few, many]| figure(many) / figure(few)));
        println!("| {name} | {few:.1} | {many:.1} | {ratio} |");
    };
    println!("| | 1,000 objects | 1,000,000 | ratio |\n|---|--:|--:|--:|");
    row("A change of hover, ms", |figures| figures.hover_ms);
    row("A step of an orbit, ms", |figures| figures.orbit_ms);
    row("From start to rest, s", |figures| figures.seconds_to_rest);
    row("Peak memory, MB", |figures| figures.peak_megabytes);
}
