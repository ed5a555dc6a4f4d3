//! Sweeps over scenes, cameras and sizes in which no pixel may be wrong.

use raypick::app::document::{Document, Random, Viewpoint};
use raypick::app::editor::{Editor, Event, Layout};
use raypick::app::render::{Gpu, Renderer};
use raypick::app::scene_file;
use raypick::glam::{UVec2, Vec2, Vec3, uvec2, vec3};
use wgpu::Backends;

use super::translated::translated;
use crate::support::{models, random, sample, verified, with_gpu};

#[derive(Clone, Copy, Debug)]
enum CameraPose {
    AsSaved,
    Anywhere,
    /// With near and far planes that cut through objects.
    Clipped,
    InsideAnObject,
    AlongAnAxis,
}

#[derive(Clone, Copy)]
struct Setup {
    orthographic: bool,
    /// How far the scene is moved from the origin, along each axis.
    offset: f32,
}

/// No setup is both orthographic and far out, because `f32` cannot hold an orthographic ray's origin finely enough
/// there.
const SETUPS: [Setup; 3] = [
    Setup { orthographic: false, offset: 0.0 },
    Setup { orthographic: true, offset: 0.0 },
    Setup { orthographic: false, offset: 10_000.0 },
];
/// In a large picture, edges and ties together must be a smaller fraction of the pixels than this.
const MAX_TOLERATED_FRACTION: f64 = 0.001;
const CAMERA_POSES: [CameraPose; 5] = [
    CameraPose::AsSaved,
    CameraPose::Anywhere,
    CameraPose::Clipped,
    CameraPose::InsideAnObject,
    CameraPose::AlongAnAxis,
];

fn random_viewpoint(
    document: &Document,
    pose: CameraPose,
    orthographic: bool,
    random: &mut Random,
) -> Viewpoint {
    let saved = document.viewpoint();
    let saved_distance = saved.distance() as f32;
    let anywhere = Viewpoint {
        eye: saved.target
            + random.vector(-1.0, 1.0).normalize() * saved_distance * random.between(0.3, 1.0),
        fov_y: random.between(20.0, 110.0),
        far: None,
        ..saved
    };
    let posed = match pose {
        CameraPose::AsSaved => saved,
        CameraPose::Anywhere => anywhere,
        CameraPose::Clipped => {
            let distance = anywhere.distance() as f32;
            Viewpoint { near: Some(distance * 0.9), far: Some(distance * 1.1), ..anywhere }
        }
        CameraPose::InsideAnObject => {
            let all_bounds: Vec<_> =
                document.pieces().filter_map(|piece| piece.shape.bounds()).collect();
            let bounds = all_bounds[random.between(0.0, all_bounds.len() as f32) as usize];
            let eye = (bounds.min() + bounds.max()) / 2.0;
            Viewpoint {
                eye,
                target: eye + random.vector(-3.0, 3.0),
                near: Some(random.between(0.01, 0.4)),
                ..anywhere
            }
        }
        CameraPose::AlongAnAxis => Viewpoint {
            eye: saved.target + Vec3::AXES[random.between(0.0, 3.0) as usize] * saved_distance,
            ..saved
        },
    };
    Viewpoint { ortho_height: orthographic.then(|| posed.height() as f32), ..posed }
}

fn editor_with_layout(document: Document, layout: Layout) -> Editor {
    let mut editor = Editor::new(document);
    editor.handle(Event::Layout(layout));
    editor
}

/// Verifies every scene in every setup and pose, each time at the sizes that `sizes` returns next.
fn sweep(gpu: &Gpu, scenes: &[Document], mut sizes: impl FnMut() -> Vec<UVec2>) {
    let mut renderer = Renderer::offscreen(gpu);
    let mut random = Random(7);
    let mut failures = Vec::new();
    let mut pictures = 0;
    let mut pixels = 0;
    let mut most_tolerated = 0.0f64;
    let mut cases = Vec::new();
    for scene in scenes {
        for setup in SETUPS {
            cases.extend(CAMERA_POSES.map(|pose| (scene, setup, pose)));
        }
    }
    for (scene, Setup { orthographic, offset }, pose) in cases {
        for size in sizes() {
            let viewpoint = random_viewpoint(scene, pose, orthographic, &mut random);
            let mut layout = Layout::without_panels(size);
            // In every third picture, the view covers only part of the window.
            if pictures % 3 == 1 {
                layout.area_corner =
                    (size.as_vec2() * random.vector(0.0, 0.3).truncate()).as_uvec2();
                layout.area_size = size - layout.area_corner - size / 20;
            }
            let document = translated(scene, vec3(offset, offset, -offset), viewpoint);
            let editor = editor_with_layout(document, layout);
            let report = verified(&mut renderer, editor.picker(), &editor.draw_list(), Vec2::ZERO);
            let counts = report.counts;
            assert_eq!(counts.pixels, layout.area_size.element_product() as usize);

            // A small picture only has to have no wrong pixel.
            let is_large = size.cmpge(uvec2(800, 600)).all();
            let tolerated = if is_large {
                (counts.edge + counts.tie) as f64 / counts.pixels as f64
            } else {
                0.0
            };
            let is_inconclusive = is_large && !report.inconclusive_reasons.is_empty();
            if counts.wrong > 0 || is_inconclusive || tolerated >= MAX_TOLERATED_FRACTION {
                let title = &scene.title;
                let reasons = &report.inconclusive_reasons;
                let first_wrong = report.first_wrong.first();
                failures.push(format!(
                    "{title}, {pose:?}, {offset} away: {counts} {reasons:?}\n  {first_wrong:?}\n  {layout:?}\n  {viewpoint:?}"
                ));
            }
            pictures += 1;
            pixels += counts.pixels;
            most_tolerated = most_tolerated.max(tolerated);
        }
    }
    println!(
        "{}: {pictures} pictures, {pixels} pixels, at most {:.4}% edge and tie",
        gpu.name(),
        most_tolerated * 100.0
    );
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn small_sweep(gpu: &Gpu) {
    let mut sizes = [(1, 1), (161, 97), (200, 150), (3, 211), (320, 200), (97, 131), (2, 2)]
        .into_iter()
        .cycle();
    let scenes = [
        scene_file::showcase().unwrap(),
        random(300, 1),
        sample(),
        models(),
        crate::document::capsules::capsules(),
    ];
    sweep(gpu, &scenes, || sizes.by_ref().take(2).map(UVec2::from).collect());
}

#[test]
fn no_pixel_is_wrong_on_the_primary_backend() {
    with_gpu(Backends::PRIMARY, small_sweep);
}

#[test]
fn no_pixel_is_wrong_on_opengl() {
    with_gpu(Backends::GL, small_sweep);
}

#[test]
#[ignore = "takes many minutes; benches/README.md has its results"]
fn full_sweep() {
    let scenes = [scene_file::showcase().unwrap(), random(2000, 0), models()];
    for backends in [Backends::PRIMARY, Backends::GL] {
        let mut largest = [(1921, 1079), (3840, 2160), (1366, 769)].into_iter().cycle();
        let sizes = || {
            [(1, 1), (7, 1200), (333, 217), (800, 600)]
                .into_iter()
                .chain(largest.next())
                .map(UVec2::from)
                .collect()
        };
        with_gpu(backends, |gpu| sweep(gpu, &scenes, sizes));
    }
}
