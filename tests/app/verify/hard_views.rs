//! Views in which rounding decides many pixels, none of which may be wrong.

use raypick::Shape;
use raypick::app::document::{PieceId, Viewpoint};
use raypick::app::editor::{Command, Event};
use raypick::app::render::Renderer;
use raypick::app::scene_file;
use raypick::glam::{Vec2, Vec3, uvec2, vec3};
use wgpu::Backends;

use super::counts;
use super::translated::translated;
use crate::support::{editor_of_size, random, sample, with_gpu};

#[test]
fn faces_seen_edge_on_and_impostors_that_fill_the_view_are_right() {
    let scene = random(2000, 0);
    let along_z = Viewpoint {
        eye: vec3(0.0, 0.05, 84.0),
        target: vec3(0.0, 0.05, 0.0),
        ..Viewpoint::DEFAULT
    };
    let Shape::Sphere(ball) = scene.piece(PieceId(2)).shape else { panic!("not a sphere") };
    let inside = Viewpoint {
        eye: ball.center() + vec3(0.3, 0.2, 0.4) * ball.radius(),
        near: Some(0.01),
        ..along_z
    };
    with_gpu(Backends::PRIMARY, |gpu| {
        for viewpoint in [along_z, inside] {
            let editor = editor_of_size(translated(&scene, Vec3::ZERO, viewpoint), uvec2(800, 600));
            assert_eq!(counts(&mut Renderer::offscreen(gpu), &editor, Vec2::ZERO).wrong, 0);
        }
    });
}

#[test]
fn the_second_drawing_has_no_slivers_where_it_is_clipped_to_a_large_view() {
    let viewpoint = Viewpoint {
        eye: vec3(-2.998537, 11.49522, 2.2465515),
        target: vec3(-3.9018846, 12.443743, 5.2046957),
        fov_y: 31.47667,
        near: Some(0.30032682),
        ..Viewpoint::DEFAULT
    };
    let scene = translated(&random(2000, 0), vec3(1e4, 1e4, -1e4), viewpoint);
    with_gpu(Backends::PRIMARY, |gpu| {
        let editor = editor_of_size(scene, uvec2(3840, 2160));
        assert_eq!(counts(&mut Renderer::offscreen(gpu), &editor, Vec2::ZERO).wrong, 0);
    });
}

#[test]
fn seams_that_lie_exactly_on_pixel_centres_do_not_crack() {
    with_gpu(Backends::PRIMARY, |gpu| {
        let showcase = scene_file::showcase().unwrap();
        let mut renderer = Renderer::offscreen(gpu);
        for (axis, ortho_height) in [(Vec3::Z, Some(20.0)), (Vec3::X, Some(20.0)), (Vec3::Z, None)]
        {
            for size in [uvec2(801, 601), uvec2(800, 600)] {
                let viewpoint = Viewpoint { eye: axis * 20.0, ortho_height, ..Viewpoint::DEFAULT };
                let editor = editor_of_size(translated(&showcase, Vec3::ZERO, viewpoint), size);
                assert_eq!(
                    counts(&mut renderer, &editor, Vec2::ZERO).wrong,
                    0,
                    "{viewpoint:?} at {size}"
                );
            }
        }
    });
}

#[test]
fn a_face_that_lies_in_a_clip_plane_is_drawn_and_picked_whole() {
    for clip in [r#""near": 2"#, r#""near": 1, "far": 2"#] {
        let camera = format!(r#"{{"eye": [0, 0, 3], "target": [0, 0, 0], {clip}}}"#);
        let cube = r#"{"shape": "aabb", "min": [-1, -1, -1], "max": [1, 1, 1]}"#;
        let scene = scene_file::parse(
            "",
            &format!(r#"{{"version": 1, "camera": {camera}, "objects": [{cube}]}}"#),
        );
        with_gpu(Backends::PRIMARY, |gpu| {
            let editor = editor_of_size(scene.unwrap(), uvec2(200, 200));
            assert_eq!(counts(&mut Renderer::offscreen(gpu), &editor, Vec2::ZERO).same, 200 * 200);
        });
    }
}

#[test]
fn all_four_views_are_verified() {
    with_gpu(Backends::PRIMARY, |gpu| {
        let mut editor = editor_of_size(scene_file::showcase().unwrap(), uvec2(406, 306));
        editor.handle(Event::Command(Command::ToggleFourViews));
        let counts = counts(&mut Renderer::offscreen(gpu), &editor, Vec2::ZERO);
        assert_eq!(counts.pixels, 400 * 300);
        assert_eq!(counts.wrong, 0);
    });
}

#[test]
fn surfaces_in_one_plane_are_drawn_as_they_are_picked() {
    with_gpu(Backends::PRIMARY, |gpu| {
        let editor = editor_of_size(sample(), uvec2(400, 300));
        let counts = counts(&mut Renderer::offscreen(gpu), &editor, Vec2::ZERO);
        assert_eq!(counts.tie, 0);
        assert_eq!(counts.wrong, 0);
    });
}
