//! That each verdict is given when it should be, and that a small error is noticed.

use raypick::app::picking::Picker;
use raypick::app::render::{Gpu, Renderer};
use raypick::app::scene_file;
use raypick::app::verify::{Counts, Drawn};
use raypick::glam::{UVec2, uvec2, vec2};
use wgpu::Backends;

use super::{compare, counts};
use crate::support::{editor_of_size, run, with_gpu};

/// Draws one list of objects in 10 by 10 pixels, and compares the picture with picks in another list.
fn counts_between(gpu: &Gpu, drawn: &str, picked: &str) -> Counts {
    counts_between_with_lens(gpu, r#""ortho_height": 1"#, drawn, picked)
}

fn counts_between_with_lens(gpu: &Gpu, lens: &str, drawn: &str, picked: &str) -> Counts {
    let [drawn, picked] = [drawn, picked].map(|objects| {
        let camera = format!(r#""camera": {{"eye": [0, 0, 5], "target": [0, 0, 0], {lens}}}"#);
        scene_file::parse("", &format!(r#"{{"version": 1, {camera}, "objects": [{objects}]}}"#))
            .unwrap()
    });
    let list = editor_of_size(drawn, uvec2(10, 10)).draw_list();
    let drawn = Drawn::render(&mut Renderer::offscreen(gpu), &list).unwrap();
    compare(Picker::new(&picked), &list, &drawn).counts
}

#[test]
fn each_verdict_is_given_when_it_should_be() {
    let wall = |right: f32, front: f32| {
        format!(r#"{{"shape": "aabb", "min": [-9, -9, -1], "max": [{right}, 9, {front}]}}"#)
    };
    let two_walls = |first_front| format!("{},{}", wall(9.0, first_front), wall(9.0, 1.0));
    let zero = Counts { pixels: 100, ..Counts::default() };
    let all_same = Counts { same: 100, ..zero };
    let all_edge = Counts { edge: 100, ..zero };
    let all_tie = Counts { tie: 100, ..zero };
    let all_wrong = Counts { wrong: 100, ..zero };
    with_gpu(Backends::PRIMARY, |gpu| {
        assert_eq!(counts_between(gpu, &wall(9.0, 1.0), &wall(9.0, 1.0)), all_same);
        // The right object, at the wrong depth.
        assert_eq!(counts_between(gpu, &wall(9.0, 1.0), &wall(9.0, 1.001)), all_wrong);

        // A pixel is 0.1 wide, and one column has its centres at 0.05. So 1/16 pixel to their left is 0.04375.
        let one_column_edge = Counts { same: 90, edge: 10, ..zero };
        let one_column_wrong = Counts { same: 90, wrong: 10, ..zero };
        assert_eq!(counts_between(gpu, &wall(0.052, 1.0), &wall(0.045, 1.0)), one_column_edge);
        assert_eq!(counts_between(gpu, &wall(0.052, 1.0), &wall(0.043, 1.0)), one_column_wrong);

        assert_eq!(counts_between(gpu, &two_walls(0.5), &two_walls(1.0)), all_tie);
        assert_eq!(counts_between(gpu, &two_walls(0.5), &two_walls(1.001)), all_wrong);

        // A clip plane keeps faces within a margin beyond it. The drawn and the picked face lie on opposite sides of the
        // end of that margin: first within rounding of it, and then further.
        let margin = f32::EPSILON * (8.0 * (4.0 + 8.0 * 25f32.to_radians().tan()) + 2.0 * 5.0);
        for (lens, end) in [(r#""near": 4"#, 1.0 + margin), (r#""far": 4"#, 1.0 - margin)] {
            for (gap, expected) in [(1.5e-6, all_edge), (1e-3, all_wrong)] {
                let nearer = wall(9.0, end + gap);
                let further = wall(9.0, end - gap);
                assert_eq!(
                    counts_between_with_lens(gpu, lens, &nearer, &further),
                    expected,
                    "{lens}"
                );
                assert_eq!(
                    counts_between_with_lens(gpu, lens, &further, &nearer),
                    expected,
                    "{lens}"
                );
            }
        }
    });
}

#[test]
fn a_shift_of_a_tenth_of_a_pixel_in_any_direction_is_noticed() {
    with_gpu(Backends::PRIMARY, |gpu| {
        let editor = editor_of_size(scene_file::showcase().unwrap(), uvec2(320, 200));
        let mut renderer = Renderer::offscreen(gpu);
        for shift in [vec2(0.1, 0.0), vec2(-0.1, 0.0), vec2(0.0, 0.1), vec2(0.0, -0.1)] {
            let counts = counts(&mut renderer, &editor, shift);
            assert!(counts.wrong > 1000, "{shift}: {counts}");
        }
    });
}

#[test]
fn the_command_exits_1_for_a_shift_of_half_a_pixel_and_0_for_no_shift() {
    with_gpu(Backends::PRIMARY, |_| {
        let folder = tempfile::tempdir().unwrap();
        let diff = folder.path().join("diff.png");
        let arguments = ["verify", "--size", "320x200", "--viewport", "20,10,300,180", "--json"];
        let clean = run(&arguments, "");
        assert_eq!(clean.status, Some(0));
        assert_eq!(clean.json()[0]["wrong"], 0);
        assert_eq!(clean.json()[0]["pixels"], 300 * 180);
        for (shift, is_proved) in [("0,0", true), ("0.5,0", false)] {
            let text = run(&["verify", "--size", "80x50", "--shift", shift], "").stdout;
            assert_eq!(text.contains("\nproved"), is_proved, "{text}");
        }

        let shifted = run(
            &[&arguments[..], &["--shift", "0.5,0", "-o", diff.to_str().unwrap()]].concat(),
            "",
        );
        assert_eq!(shifted.status, Some(1));
        let report = &shifted.json()[0];
        let first_wrong = report["first_wrong"].as_array().unwrap();
        assert_eq!(first_wrong.len(), 10);
        let picture = crate::render::pictures::open(&diff);
        for wrong in first_wrong {
            let pixel = UVec2::from_array(serde_json::from_value(wrong["pixel"].clone()).unwrap());
            let [r, g, b] = picture.pixel(pixel);
            assert!(r > g + 50, "{pixel} is not reddish");
            // A wrong object is solid red, and a wrong depth is only tinted.
            let is_solid_red = [r, g, b] == [255, 48, 80];
            let is_wrong_object = wrong["gpu"]["index"] != wrong["cpu"]["index"];
            assert_eq!(is_solid_red, is_wrong_object, "{wrong}");
        }
        let [r, g, b] = picture.pixel(uvec2(30, 20));
        assert_eq!(r, g, "the sky is right, and stays grey");
        assert_eq!(g, b, "the sky is right, and stays grey");
    });
}
