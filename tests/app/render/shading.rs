//! That shapes can be read: faces differ, and creases and steps show.

use std::f32::consts::TAU;

use raypick::app::document::{PALETTE, format_color};
use raypick::app::image::Image;
use raypick::app::render::Renderer;
use raypick::app::scene_file;
use raypick::glam::{UVec2, Vec3, uvec2};
use serde_json::{Value, json};
use wgpu::Backends;

use super::drafts::{picture_at_rest, picture_while_moving};
use crate::document::import::try_open;
use crate::support::{editor_of_size, with_gpu};

const SIZE: UVec2 = uvec2(120, 120);

/// A picture, and the function that gives a point's pixel in it.
fn picture(
    renderer: &mut Renderer,
    camera: Value,
    objects: Value,
) -> (Image, impl Fn(Vec3) -> UVec2 + use<>) {
    let scene = json!({"version": 3, "camera": camera, "objects": objects});
    let editor = editor_of_size(scene_file::parse("", &scene.to_string()).unwrap(), SIZE);
    let view = editor.views().view(0).unwrap();
    let image = renderer.snapshot(&editor.draw_list(), |_| ()).unwrap();
    (image, move |point| view.camera.pixel(point, view.viewport).unwrap().as_uvec2())
}

/// The greatest difference of two colours in any channel.
fn difference(a: [u8; 3], b: [u8; 3]) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
}

#[test]
fn from_every_corner_the_three_faces_of_a_box_differ() {
    with_gpu(Backends::PRIMARY, |gpu| {
        let mut renderer = Renderer::offscreen(gpu);
        for color in PALETTE {
            for corner in 0..8 {
                let signs =
                    Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
                let camera = json!({"eye": (signs * 4.0).to_array(), "target": [0, 0, 0]});
                let cube = json!([{"shape": "aabb", "min": [-1, -1, -1], "max": [1, 1, 1], "color": format_color(color)}]);
                let (image, pixel_of) = picture(&mut renderer, camera, cube);
                let [x, y, z] = Vec3::AXES.map(|axis| image.pixel(pixel_of(axis * signs)));
                let least = difference(x, y).min(difference(y, z)).min(difference(z, x));
                assert!(least >= 12, "from {signs}: {x:?}, {y:?} and {z:?}");
            }
        }
    });
}

#[test]
fn a_step_shows_from_straight_ahead_and_a_flush_joint_does_not() {
    with_gpu(Backends::PRIMARY, |gpu| {
        let mut renderer = Renderer::offscreen(gpu);
        // From behind, the sun casts no shadow that could give the step away.
        let orthographic = json!({"eye": [0, 0, -9], "target": [0, 0, 0], "ortho_height": 3});
        let perspective = json!({"eye": [0, 0, -4], "target": [0, 0, 0]});
        for camera in [orthographic, perspective] {
            for (setback, is_seen) in [(0.3, true), (0.0, false)] {
                let stairs = json!([
                    {"shape": "aabb", "min": [-1, -1, 0], "max": [1, 0, 1], "color": "#e07a5f"},
                    {"shape": "aabb", "min": [-1, 0, setback], "max": [1, 1, 1], "color": "#e07a5f"},
                ]);
                let (image, pixel_of) = picture(&mut renderer, camera.clone(), stairs);
                let edge = pixel_of(Vec3::ZERO);
                let face = image.pixel(edge + uvec2(0, 8));
                let across =
                    (edge.y - 3..edge.y + 3).map(|y| difference(image.pixel(edge.with_y(y)), face));
                let contrast = across.max().unwrap();
                assert!(
                    if is_seen { contrast >= 12 } else { contrast <= 2 },
                    "{contrast} at a setback of {setback}, {camera}"
                );
            }
        }
    });
}

/// An OBJ file of a tube around y, whose vertex normals are smooth all round. A face is turned to +z.
fn smooth_tube(sides: usize) -> String {
    let mut obj = String::new();
    for side in 0..sides {
        let (x, z) = (TAU * (side as f32 - 0.5) / sides as f32).sin_cos();
        obj += &format!("v {x} -1 {z}\nv {x} 1 {z}\nvn {x} 0 {z}\n");
    }
    for side in 0..sides {
        let [left, right] = [side, (side + 1) % sides].map(|index| index + 1);
        let corner = |column: usize, top: usize| format!("{}//{column}", 2 * column - 1 + top);
        let corners = [corner(left, 0), corner(right, 0), corner(right, 1), corner(left, 1)];
        obj += &format!("f {}\n", corners.join(" "));
    }
    obj
}

#[test]
fn a_box_with_smoothed_normals_has_flat_faces_and_a_tube_stays_round() {
    let camera = json!({"eye": [0, 0, 9], "target": [0, 0, 0], "ortho_height": 3});
    let scene =
        json!({"version": 3, "camera": camera, "objects": [{"shape": "model", "path": "m.obj"}]})
            .to_string();
    with_gpu(Backends::PRIMARY, |gpu| {
        let mut renderer = Renderer::offscreen(gpu);
        renderer.prefers_drafts = true;
        for (sides, is_flat) in [(4, true), (5, false)] {
            let tube = smooth_tube(sides);
            let document = try_open(&[("s.json", scene.as_bytes()), ("m.obj", tube.as_bytes())]);
            let mut editor = editor_of_size(document.unwrap(), SIZE);
            let at_rest = picture_at_rest(&mut renderer, &editor);
            let moving = picture_while_moving(&mut renderer, &mut editor);
            for image in [at_rest, moving] {
                // Both pixels are on the face, half a unit from its middle.
                let [left, right] = [40, 80].map(|x| image.pixel(uvec2(x, 60)));
                let contrast = difference(left, right);
                assert!(
                    if is_flat { contrast <= 2 } else { contrast >= 12 },
                    "{sides} sides: {left:?} and {right:?}"
                );
            }
        }
    });
}
