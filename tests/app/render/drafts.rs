//! Drafts: what is drawn while the view moves, and that nothing of it is left once the view rests.

use std::time::Duration;

use raypick::Plane;
use raypick::app::document::{Document, PieceId, Random, Surfaces, Viewpoint};
use raypick::app::editor::{Command, Editor, Event, Toggle};
use raypick::app::image::Image;
use raypick::app::render::{Budget, Gpu, Renderer};
use raypick::app::scene_file;
use raypick::glam::{UVec2, Vec3, uvec2, vec3};
use serde_json::json;
use wgpu::{Backends, DeviceType};

use crate::document::import::try_open;
use crate::support::{editor_of_size, models, random, sample, with_gpu};

const SIZE: UVec2 = uvec2(320, 200);
/// Two pixels that differ by more than this in a channel, out of 255, show different things.
const VISIBLE_DIFFERENCE: u8 = 40;

fn editor_of(document: Document) -> Editor {
    editor_of_size(document, SIZE)
}

fn drafting_renderer(gpu: &Gpu) -> Renderer {
    let mut renderer = Renderer::offscreen(gpu);
    renderer.prefers_drafts = true;
    renderer
}

struct DrawnFrame {
    picture: Image,
    /// The units of work that the frame took.
    work: usize,
}

fn draw_frame(renderer: &mut Renderer, editor: &Editor) -> DrawnFrame {
    let before = renderer.totals().work_drawn;
    let picture = renderer.frame_image(&editor.draw_list(), |_| ()).unwrap();
    DrawnFrame { picture, work: renderer.totals().work_drawn - before }
}

pub fn picture_at_rest(renderer: &mut Renderer, editor: &Editor) -> Image {
    renderer.snapshot(&editor.draw_list(), |_| ()).unwrap()
}

/// Zooms a very little, which counts as a move of the view.
fn nudge(editor: &mut Editor) {
    let before = editor.draw_list().views;
    let middle = editor.views().layout.size.as_vec2() / 2.0;
    editor.handle(Event::CursorMoved { position: middle, over_panel: false });
    editor.handle(Event::Scrolled(0.01));
    editor.handle(Event::CursorLeft);
    assert_ne!(editor.draw_list().views, before);
}

/// The first frame after a small move from rest.
pub fn picture_while_moving(renderer: &mut Renderer, editor: &mut Editor) -> Image {
    picture_at_rest(renderer, editor);
    nudge(editor);
    draw_frame(renderer, editor).picture
}

fn fraction_that_differs(a: &Image, b: &Image) -> f64 {
    let differs = |(a, b): &(&[u8; 3], &[u8; 3])| {
        (0..3).any(|channel| a[channel].abs_diff(b[channel]) > VISIBLE_DIFFERENCE)
    };
    a.pixels.iter().zip(&b.pixels).filter(differs).count() as f64 / a.pixels.len() as f64
}

#[test]
fn a_draft_looks_like_one_exact_sample() {
    let thicket = crate::picking::surfaces::thicket(&mut Random(16));
    let mut solid_thicket = thicket.clone();
    solid_thicket.set_surfaces(Surfaces::Solid);
    let lines = b"v -1 0 0\nv 1 0 0\nv 0 1 0.5\nv 0 -1 1\nf 1 2 3\nl 1 2 3 4 1 3\n";
    // Beside each scene is the fraction of its pixels that may differ. The thicket is allowed more, since a draft blends
    // its transparent layers in another order.
    let scenes = [
        (scene_file::showcase().unwrap(), 0.001),
        (sample(), 0.001),
        (models(), 0.001),
        (crate::document::capsules::capsules(), 0.001),
        (try_open(&[("m.obj", lines)]).unwrap(), 0.001),
        (thicket, 0.01),
        (solid_thicket, 0.001),
    ];
    for backends in [Backends::PRIMARY, Backends::GL] {
        with_gpu(backends, |gpu| {
            let mut drafts = drafting_renderer(gpu);
            let mut exact = Renderer::offscreen(gpu);
            exact.prefers_drafts = false;
            for (scene, (document, allowed)) in scenes.iter().enumerate() {
                let saved = document.viewpoint();
                let cut = Plane::new(saved.target, vec3(0.3, 0.2, 1.0)).ok();
                let poses = [
                    (saved, None),
                    (saved, cut),
                    (Viewpoint { ortho_height: Some(saved.height() as f32), ..saved }, None),
                    (Viewpoint { near: Some(saved.distance() as f32 * 0.95), ..saved }, None),
                ];
                for (pose, (viewpoint, section)) in poses.into_iter().enumerate() {
                    let [draft, sample] = [&mut drafts, &mut exact].map(|renderer| {
                        let mut document = document.clone();
                        document.camera = Some(viewpoint);
                        document.set_section(section);
                        let mut editor = editor_of(document);
                        editor.show_grid();
                        editor.handle(Event::Command(Command::Select(PieceId(0))));
                        picture_while_moving(renderer, &mut editor)
                    });
                    let fraction = fraction_that_differs(&draft, &sample);
                    assert!(fraction <= *allowed, "scene {scene}, pose {pose}: {fraction}");
                }
            }
        });
    }
}

#[test]
fn flush_boxes_do_not_flicker_in_a_draft() {
    let scene = json!({"version": 1, "objects": [
        {"shape": "aabb", "min": [-1, -1, 0], "max": [1, 1, 0.3], "color": "#f00"},
        {"shape": "aabb", "min": [-0.9, -0.7, -1], "max": [0.8, 0.9, 0.3], "color": "#0f0"}]});
    with_gpu(Backends::PRIMARY, |gpu| {
        let mut renderer = drafting_renderer(gpu);
        let mut random = Random(1);
        for _ in 0..10 {
            let mut document = scene_file::parse("", &scene.to_string()).unwrap();
            let eye = random.vector(-0.7, 0.7) + Vec3::Z * 3.0;
            document.camera = Some(Viewpoint { eye, ..Viewpoint::DEFAULT });
            let draft = draw_frame(&mut renderer, &editor_of(document)).picture;
            let green = draft.pixels.iter().filter(|[r, g, _]| *g > 100 && *r < 50).count();
            assert!(green < 200, "{eye}: {green}");
        }
    });
}

#[test]
fn a_moving_frame_has_one_sample_on_any_adapter_and_the_rest_come_at_rest() {
    const OBJECTS: usize = 50;
    with_gpu(Backends::PRIMARY, |gpu| {
        for kind in [DeviceType::IntegratedGpu, DeviceType::DiscreteGpu, DeviceType::Cpu] {
            // An exact sample goes over the scene twice, and a draft once.
            for (prefers_drafts, passes) in [(false, 2), (true, 1)] {
                let mut editor = editor_of(random(OBJECTS, 0));
                let mut renderer = drafting_renderer(gpu);
                renderer.budget = Budget::for_adapter(kind);
                renderer.prefers_drafts = prefers_drafts;
                renderer.rest_delay = Duration::from_secs(3600);
                picture_at_rest(&mut renderer, &editor);
                nudge(&mut editor);
                assert_eq!(draw_frame(&mut renderer, &editor).work, passes * OBJECTS, "{kind:?}");
                assert_eq!(
                    draw_frame(&mut renderer, &editor).work,
                    0,
                    "a pause shorter than the rest delay adds no sample"
                );
                assert!(
                    picture_at_rest(&mut renderer, &editor)
                        == picture_at_rest(&mut drafting_renderer(gpu), &editor)
                );
            }
        }
    });
}

#[test]
fn there_is_no_draft_of_what_is_verified_or_has_a_wireframe() {
    with_gpu(Backends::PRIMARY, |gpu| {
        for (toggle, is_exact) in
            [(Toggle::Verify, true), (Toggle::Wireframe, true), (Toggle::Grid, false)]
        {
            let [preferring, exact] = [true, false].map(|prefers_drafts| {
                let mut editor = editor_of(sample());
                let mut renderer = Renderer::offscreen(gpu);
                renderer.prefers_drafts = prefers_drafts;
                editor.handle(Event::Command(Command::Toggle(toggle)));
                picture_while_moving(&mut renderer, &mut editor)
            });
            assert_eq!(preferring == exact, is_exact, "{toggle:?}");
        }
    });
}

#[test]
fn a_whole_draft_stays_until_the_exact_picture_is_whole() {
    with_gpu(Backends::PRIMARY, |gpu| {
        let knot = json!({"version": 1, "objects": [{"shape": "model", "path": "builtin:knot"}]});
        let mut editor = editor_of(scene_file::parse("", &knot.to_string()).unwrap());
        let mut renderer = Renderer::offscreen(gpu);
        // This budget is enough for a draft of the knot, but only for a fraction of a sample.
        renderer.budget = Budget { objects: 60, pixels: 0 };
        let draft = picture_while_moving(&mut renderer, &mut editor);
        let mut frames_of_draft = 0;
        while renderer.is_refining() {
            assert_eq!(renderer.fraction_drawn(), None);
            let picture = draw_frame(&mut renderer, &editor).picture;
            assert!(fraction_that_differs(&picture, &draft) < 0.02);
            frames_of_draft += usize::from(picture == draft);
        }
        assert!(frames_of_draft > 3, "{frames_of_draft}");
    });
}
