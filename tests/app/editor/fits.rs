//! The table of bounding volumes, and the volumes that are drawn around models.

use std::time::Duration;

use raypick::app::document::{PieceId, Volume};
use raypick::app::editor::overlays::{BoundsOverlay, FitOverlay};
use raypick::app::editor::{ClipCommand, Command, Event, Layout, Toggle};
use raypick::app::picking::{Picker, Proxy};
use raypick::app::render::Renderer;
use raypick::app::scene_file;
use raypick::fit::Fit;
use raypick::glam::{uvec2, vec2};
use raypick::{Hit, Ray, Shape};
use serde_json::json;
use wgpu::Backends;

use crate::helpers::folder::{Folder, cubes, in_window};
use crate::helpers::inside::Inside;
use crate::helpers::user::User;
use crate::support::{POSES_PATH, eventually, open, with_gpu};

const OPEN_TABLE: Command = Command::Toggle(Toggle::Proxies);
const SHOW_BOUNDS: Command = Command::Toggle(Toggle::Bounds);
const SWAYING: PieceId = PieceId(1);

fn table_fit(user: &User) -> Option<Fit> {
    user.editor.find().and_then(FitOverlay::table).map(|table| table.fit)
}

fn with_objects(objects: serde_json::Value) -> User {
    let camera = json!({"eye": [1, 2, 5], "target": [0, 0, 0]});
    let scene = json!({"version": 3, "camera": camera, "objects": objects});
    User::with(scene_file::parse("", &scene.to_string()).unwrap())
}

#[test]
fn the_table_is_about_the_selection_or_else_a_lone_model_and_not_the_camera() {
    let folder = Folder::new();
    let mut user = in_window(&folder.write("m.obj", cubes(&["a", "b", "c"])));
    let right_side = |user: &User| table_fit(user).map(|fit| fit.aabb.max().x);
    assert_eq!(right_side(&user), None);
    user.order(OPEN_TABLE);
    assert_eq!(right_side(&user), Some(5.0));
    user.order(Command::Select(PieceId(0)));
    assert_eq!(right_side(&user), Some(1.0));
    user.order(Command::ToggleSelected(PieceId(1)));
    assert_eq!(right_side(&user), Some(3.0));

    let table = |user: &User| user.editor.find().and_then(FitOverlay::table).copied();
    let before = table(&user);
    user.move_to(vec2(400.0, 300.0));
    user.editor.handle(Event::Scrolled(-10.0));
    assert_eq!(table(&user), before);
}

#[test]
fn the_table_goes_on_while_a_clip_plays_though_no_job_is_waited_for() {
    let mut user = User::with(open(POSES_PATH.as_ref()));
    user.order(Command::Select(SWAYING));
    user.order(OPEN_TABLE);
    user.order(Command::Clip(ClipCommand::TogglePlaying));
    user.editor.set_timeout(Duration::ZERO);
    for _ in 0..3 {
        let before = table_fit(&user).unwrap();
        eventually("the next table", || {
            user.editor.handle(Event::Elapsed(0.01));
            let now = table_fit(&user).expect("the table never goes blank");
            (now != before).then_some(())
        });
    }
}

#[test]
fn a_model_shows_its_best_volume_or_its_proxy_and_all_four_when_asked() {
    let folder = Folder::new();
    let mut user = in_window(&folder.write("m.obj", cubes(&["a"])));
    let [box_lines, sphere_lines, capsule_lines] = [12, 3 * 96, 4 + 4 * 96];
    let mut lines_after = |command| {
        user.order(command);
        user.editor.retained::<BoundsOverlay>().len()
    };
    assert_eq!(lines_after(SHOW_BOUNDS), box_lines);
    assert_eq!(lines_after(Command::PickBy(Proxy::Sphere)), sphere_lines);
    assert_eq!(
        lines_after(Command::Toggle(Toggle::AllFits)),
        2 * box_lines + sphere_lines + capsule_lines
    );
}

#[test]
fn many_parts_get_their_volumes_from_a_job() {
    let folder = Folder::new();
    let mut user = in_window(
        &folder
            .write("m.obj", cubes(&["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"])),
    );
    user.editor.set_timeout(Duration::ZERO);
    user.order(SHOW_BOUNDS);
    eventually("the volumes", || {
        user.editor.update();
        (!user.editor.is_busy()).then_some(())
    });
    assert_eq!(user.editor.retained::<BoundsOverlay>().len(), 12 * 12);
}

#[test]
fn the_joints_proxies_follow_a_clip_and_hold_nearly_all_of_the_skin() {
    let mut user = User::with(open(POSES_PATH.as_ref()));
    user.order(Command::PickBy(Proxy::Joints));
    user.order(Command::Select(SWAYING));
    user.order(Command::Clip(ClipCommand::TogglePlaying));
    for _ in 0..5 {
        user.editor.handle(Event::Elapsed(0.5));
        let picker = user.editor.picker();
        let placed = picker.document.piece(SWAYING).placed.unwrap();
        let eye = user.viewpoint().eye;
        let mut area = 0.0;
        let mut missed_area = 0.0;
        for triangle in 0..placed.mesh.triangle_count() {
            let [a, b, c] = placed.corners_in_world(triangle);
            let ray = Ray::new(eye, ((a + b + c) / 3.0).as_vec3() - eye).unwrap();
            let is_on_joint = |hit: &Hit| {
                picker.piece_of(hit).joint.is_some() && picker.piece_of(hit).id == SWAYING
            };
            let own_area = (b - a).cross(c - a).length() / 2.0;
            area += own_area;
            if !picker.pick_all(&ray).iter().any(is_on_joint) {
                missed_area += own_area;
            }
        }
        assert!(missed_area < 0.02 * area, "{missed_area} of {area}");
    }
}

#[test]
fn pointing_at_a_row_tints_the_pixels_where_that_volume_is_hit_in_vain() {
    with_gpu(Backends::PRIMARY, |gpu| {
        let mut renderer = Renderer::offscreen(gpu);
        let grey = "#808080";
        // The floor cuts through the volumes, and the box hides part of them.
        let mut user = with_objects(json!([
            {"shape": "model", "path": "builtin:knot", "color": grey, "scale": [1, 1.3, 1], "rotation": {"axis": [1, 1, 1], "degrees": 30}},
            {"shape": "plane", "point": [0, -1.6, 0], "normal": [0, 1, 0], "color": grey},
            {"shape": "aabb", "min": [0.8, 1, 3], "max": [2, 2, 3.1], "color": grey},
        ]));
        let size = uvec2(320, 320);
        user.editor.handle(Event::Layout(Layout::without_panels(size)));
        user.order(Command::Select(PieceId(0)));
        user.order(OPEN_TABLE);
        let plain = renderer.snapshot(&user.editor.draw_list(), |_| ()).unwrap();

        for volume in table_fit(&user).unwrap().volumes() {
            user.editor.handle(Event::PointAtProxy(Some(Proxy::of(volume))));
            let image = renderer.snapshot(&user.editor.draw_list(), |_| ()).unwrap();
            let view = user.editor.views().view(0).unwrap();
            let picker = Picker::new(user.editor.document());
            let mut in_vain = 0;
            let mut differing = 0;
            for pixel in (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y))) {
                let ray = view.camera.ray(pixel.as_vec2() + 0.5, view.viewport).unwrap();
                let nearest = picker.pick(&ray).map_or(f32::INFINITY, |hit| hit.distance);
                let is_hit =
                    Shape::from(volume).hit(&ray).is_some_and(|hit| hit.distance < nearest);
                let is_in_vain = is_hit && picker.piece(PieceId(0)).shape.hit(&ray).is_none();
                let redness = |[r, g, b]: [u8; 3]| i32::from(r) - i32::from(g.max(b));
                let is_tinted = redness(image.pixel(pixel)) > redness(plain.pixel(pixel)) + 8;
                let is_on_line = image.pixel(pixel)[2] > plain.pixel(pixel)[2].max(56) + 8
                    || image.pixel(pixel)[1] > plain.pixel(pixel)[1].max(64) + 8
                    || redness(plain.pixel(pixel)) > 20;
                in_vain += usize::from(is_in_vain && !is_on_line);
                differing += usize::from(is_tinted != is_in_vain && !is_on_line);
            }
            let kind = Volume::from(volume).kind();
            assert!(in_vain > 3000, "{kind:?}: only {in_vain} pixels");
            // The volume's curves are tessellated, and its wireframe has soft edges.
            assert!(differing * 30 < in_vain, "{kind:?}: {differing} of {in_vain} pixels differ");
        }
    });
}
