//! What a frame costs the adapter, with no window: from an event until the picture is drawn.

#![expect(dead_code, reason = "the other benchmarks use more of the helpers")]

mod common;

use std::time::Instant;

use common::{Ball, median, ratio};
use raypick::app::document::Document;
use raypick::app::editor::{Button, Editor, Event, Layout};
use raypick::app::render::{Gpu, Renderer};
use raypick::glam::{uvec2, vec2};

const RUNS: usize = 3;
const STEPS: u32 = 21;

/// Milliseconds for a change of hover and for a step of an orbit, and the share of the scene in such a step.
fn measure(gpu: &Gpu, editor: &mut Editor, renderer: &mut Renderer) -> [f64; 3] {
    let list = editor.draw_list();
    renderer.snapshot(&list, |_| ()).unwrap();
    let target = Renderer::offscreen_target(gpu, list.size);
    let mut frames = |editor: &mut Editor| {
        median((0..STEPS).map(|step| {
            // On the scene and beside it, in turn.
            let position = vec2((100 + 860 * (step % 2)) as f32, (500 + 3 * step) as f32);
            let start = Instant::now();
            editor.handle(Event::CursorMoved { position, over_panel: false });
            renderer.draw(&editor.draw_list(), &target, |_| ()).unwrap();
            gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            start.elapsed().as_secs_f64() * 1e3
        }))
    };
    let hover = frames(editor);
    editor.handle(Event::Pressed(Button::Left));
    let orbit = frames(editor);
    editor.handle(Event::FocusLost);
    [hover, orbit, renderer.share_drawn().map_or(1.0, f64::from)]
}

fn main() {
    let (gpu, folder) = (Gpu::headless().unwrap(), tempfile::tempdir().unwrap());
    let model = |triangles, instances| {
        let path = folder.path().join("ball.glb");
        std::fs::write(&path, Ball::new(triangles).glb(instances)).unwrap();
        Document::open(&path, Default::default(), &Default::default())
    };
    let mut scenes = [
        ("Showcase", Document::showcase()),
        ("1,000 objects", Document::random(1000, 0, &Default::default())),
        ("1,000,000 objects", Document::random(1_000_000, 0, &Default::default())),
        ("1,000,000 triangles", model(1_000_000, 1)),
        ("1,000 instances of 1,000 triangles", model(1000, 1000)),
    ]
    .map(|(name, document)| {
        let mut editor = Editor::new(document.unwrap());
        editor.handle(Event::Layout(Layout::without_panels(uvec2(1920, 1080))));
        (name, editor, Renderer::offscreen(&gpu))
    });
    let run = |_| scenes.each_mut().map(|(_, editor, renderer)| measure(&gpu, editor, renderer));
    let runs: Vec<_> = (0..RUNS).map(run).collect();

    println!(
        "{}\n\n| Scene | Hover, ms | Orbit, ms | To the showcase's | Drawn in it |\n|---|--:|--:|--:|--:|",
        gpu.name()
    );
    for (row, (name, ..)) in scenes.iter().enumerate() {
        let [hover, orbit, share] =
            [0, 1, 2].map(|figure| median(runs.iter().map(|run| run[row][figure])));
        let ratio = ratio(runs.iter().map(|run| run[row][1] / run[0][1]));
        println!("| {name} | {hover:.2} | {orbit:.2} | {ratio} | {:.0}% |", share * 100.0);
    }
}
