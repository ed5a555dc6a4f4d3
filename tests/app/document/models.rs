//! Models in a scene: their entries, their proxies, their commands and their pictures.

use std::sync::Arc;

use raypick::app::document::{Document, PieceId, Random, Slot};
use raypick::app::editor::{Button, Command, Editor, Event, Layout, Toggle};
use raypick::app::image::Image;
use raypick::app::picking::{Picker, Proxy, ProxyScene};
use raypick::app::render::draw_list::Meshes;
use raypick::app::render::{Budget, Gpu, Renderer};
use raypick::app::scene_file;
use raypick::app::scene_file::Opening;
use raypick::app::verify::{self, Counts, Drawn};
use raypick::glam::{DVec3, Quat, UVec2, Vec2, Vec3, uvec2, vec2, vec3};
use raypick::testing::{Cancelled, Progress};
use raypick::{Ray, Shape};
use serde_json::{Value, json};
use wgpu::Backends;

use crate::document::import::{open, png, try_open};
use crate::helpers::inside::Inside;
use crate::support::{MODELS_PATH, models, run, verified, with_gpu};

const HUT: &str = include_str!("../../scenes/hut.obj");
const SQUARE: &str =
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

/// Opens a scene with this camera and these objects, which may name `m.obj`.
fn scene(camera: Value, objects: Value, obj: &str) -> Document {
    let text = json!({"version": 1, "camera": camera, "objects": objects}).to_string();
    try_open(&[("s.json", text.as_bytes()), ("m.obj", obj.as_bytes())]).unwrap()
}

fn face_on(height: f32) -> Value {
    json!({"eye": [0, 0, 5], "target": [0, 0, 0], "ortho_height": height})
}

fn editor(document: Document, size: UVec2) -> Editor {
    let mut editor = Editor::new(document);
    editor.handle(Event::Layout(Layout::without_panels(size)));
    editor
}

fn counts(renderer: &mut Renderer, editor: &Editor) -> Counts {
    verified(renderer, editor.picker(), &editor.draw_list(), Vec2::ZERO).counts
}

fn picture(gpu: &Gpu, editor: &Editor) -> Image {
    Renderer::offscreen(gpu).snapshot(&editor.draw_list(), |_| ()).unwrap()
}

/// A bumpy sheet over the square from -1 to 1, of twice `side` squared triangles.
fn sheet(side: usize, offset: f32) -> String {
    let mut random = Random(5);
    let mut obj = String::new();
    for vertex in 0..(side + 1).pow(2) {
        let [x, y] = [vertex % (side + 1), vertex / (side + 1)]
            .map(|step| 2.0 * step as f32 / side as f32 - 1.0 + offset);
        obj += &format!("v {x} {y} {}\n", random.between(0.0, 2.0) / side as f32);
    }
    for first in (0..side * side).map(|cell| 1 + cell + cell / side) {
        obj += &format!("f {first} {} {} {}\n", first + 1, first + side + 2, first + side + 1);
    }
    obj
}

#[test]
fn the_version_1_sample_of_models_opens_whole() {
    let document = models();
    let names: Vec<_> = document.pieces().map(|piece| piece.name()).collect();
    assert_eq!(
        names,
        ["floor", "hut / walls", "hut / roof", "model 2 / shed", "model 2 / roof", "knot"]
    );
    assert_eq!(document.objects().len(), 4);
    assert_eq!(document.primitives().triangles, 12 + 12 + 2304);
    assert_eq!(
        [3, 5].map(|piece| document.piece(PieceId(piece)).color()),
        [[255, 0, 0], [0, 255, 0]]
    );
    let [first, second] = [1, 2].map(|index| &document.object(Slot(index)).model.unwrap().model);
    assert!(Arc::ptr_eq(first, second), "one file is opened once");

    // The shed is scaled, then rotated, then moved. Its roof is hidden, so a ray from above goes on to the floor.
    let shed = document.piece(PieceId(3)).shape.bounds().unwrap();
    assert_eq!(shed.min(), vec3(-3.5, 0.0, -3.0));
    assert_eq!(shed.max(), vec3(-2.5, 2.0, 1.0));
    let from_above = |x, z| {
        Picker::new(&document).pick(&Ray::new(vec3(x, 9.0, z), Vec3::NEG_Y).unwrap()).unwrap()
    };
    assert_eq!(
        [from_above(2.0, 0.5), from_above(-3.0, -1.0)]
            .map(|hit| Picker::new(&document).piece_of(&hit).id.0),
        [2, 0]
    );
}

#[test]
fn commands_give_part_triangle_weights_and_uv() {
    let hit = &run(&["cast", MODELS_PATH, "--json"], "2.5,0.5,5,0,0,-1").json()[0]["hit"];
    let expected = json!({
        "index": 1, "name": "hut", "shape": "model", "part": {"index": 0, "name": "walls"},
        "triangle": 0, "barycentric": [0.25, 0.5, 0.25], "uv": null,
        "distance": 4.0, "point": [2.5, 0.5, 1.0], "normal": [0.0, 0.0, 1.0], "front": true,
    });
    assert_eq!(*hit, expected);
    let info = &run(&["info", MODELS_PATH, "--json"], "").json()[0];
    assert_eq!(info["objects"], 4);
    assert_eq!(info["triangles"], 2328);
    assert_eq!(
        info["parts"][2],
        json!({"object": 2, "index": 0, "name": "shed", "triangles": 8, "points": 0, "segments": 0})
    );

    let explained = &run(
        &["pick", MODELS_PATH, "--json", "--size", "800x600", "--explain", "--object", "knot"],
        "510,330",
    )
    .json()[0];
    let tests = &explained["explain"]["tests"];
    assert_eq!(tests[0]["part"]["name"], "walls");
    assert_eq!(tests[1]["name"], "knot");
    let vector = |value: &Value| Vec3::from_array(serde_json::from_value(value.clone()).unwrap());
    let weights = vector(&explained["hit"]["barycentric"]);
    let local: Vec3 =
        (0..3).map(|corner| vector(&tests[0]["corners"][corner]) * weights[corner]).sum();
    assert!((local + Vec3::X * 2.0).abs_diff_eq(vector(&explained["hit"]["point"]), 1e-5));
}

#[test]
fn up_z_stands_a_model_upright_and_warnings_go_to_standard_error() {
    let folder = tempfile::tempdir().unwrap();
    // Windows does not allow ESC in a file name. It does allow CSI, which a terminal takes for ESC and a bracket.
    let path = folder.path().join(if cfg!(windows) { "a\u{9b}.obj" } else { "a\u{1b}.obj" });
    std::fs::write(&path, "o \u{1b}[2J\nv 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\ncurv 0 1 1 2\n")
        .unwrap();
    let upright = run(&["info", path.to_str().unwrap(), "--up", "z", "--json"], "");
    assert_eq!(
        upright.json()[0]["bounds"],
        json!({"min": [0.0, 0.0, -2.0], "max": [1.0, 3.0, 0.0]})
    );
    assert!(upright.stderr.starts_with("warning: "));
    assert_eq!(upright.stderr.lines().count(), 1);
    let as_text = run(&["info", path.to_str().unwrap()], "");
    assert!(!(as_text.stdout + &as_text.stderr).contains(['\u{1b}', '\u{9b}']));
    run(&["info", MODELS_PATH, "--up", "z"], "").assert_refused("--up");
}

#[test]
fn a_model_with_nothing_in_it_opens_empty_and_another_kind_of_file_is_refused() {
    let empty = open("m.obj", "o nothing\n");
    assert_eq!(empty.objects().len(), 0);
    assert!(empty.warnings.last().unwrap().contains("nothing to pick"));
    let message = try_open(&[("m.fbx", b"Kaydara\0\xff")]).unwrap_err();
    assert!(message.contains("m.fbx"));
    assert!(message.contains("neither a scene file (JSON) nor a model"));
}

#[test]
fn a_part_has_its_material_s_colour_and_a_hit_its_uv() {
    let obj = format!("mtllib m.mtl\nusemtl a\n{SQUARE}");
    let document =
        try_open(&[("m.obj", obj.as_bytes()), ("m.mtl", b"newmtl a\nKd 1 0 0.2")]).unwrap();
    let hit =
        Picker::new(&document).pick(&Ray::new(vec3(0.5, 0.0, 1.0), Vec3::NEG_Z).unwrap()).unwrap();
    let uv = document.piece(PieceId(0)).placed.unwrap().uv_at(hit.triangle.unwrap());
    assert_eq!(document.piece(PieceId(0)).color(), [255, 0, 51]);
    assert_eq!(uv, Some(vec2(0.75, 0.5)));
}

#[test]
fn a_scene_file_s_encoding_is_detected_as_a_model_s_is() {
    let ball = json!({"name": "左侧车门", "shape": "sphere", "center": [0, 0, 0], "radius": 1});
    let text = json!({"version": 1, "objects": [ball]}).to_string();
    assert_eq!(
        open("s.json", encoding_rs::GBK.encode(&text).0).piece(PieceId(0)).name(),
        "左侧车门"
    );
}

#[test]
fn a_cancelled_load_ends() {
    let progress = Progress::default();
    progress.cancel();
    let hut = MODELS_PATH.replace("version-1-models.json", "hut.obj");
    let error = scene_file::open(hut.as_ref(), Opening::default(), &progress).unwrap_err();
    assert!(error.is::<Cancelled>());
}

#[test]
fn every_proxy_holds_every_corner_and_bounds_are_tight() {
    let mut random = Random(9);
    for _ in 0..20 {
        let entry = |path| {
            let position = random.vector(-50.0, 50.0).to_array();
            let axis = random.vector(-1.0, 1.0).to_array();
            let scale = random.vector(-3.0, 3.0).to_array();
            json!({"shape": "model", "path": path, "position": position, "scale": scale, "rotation": {"axis": axis, "degrees": 70}})
        };
        let document =
            scene(Value::Null, json!(["m.obj", "builtin:knot", "m.obj"].map(entry)), HUT);
        let mut min = DVec3::MAX;
        let mut max = DVec3::MIN;
        for part in document.pieces().map(|piece| piece.placed.unwrap()) {
            let proxies = [Proxy::Obb, Proxy::Aabb, Proxy::Sphere, Proxy::Capsule]
                .map(|proxy| proxy.around(&part));
            let [
                Shape::Obb(obb),
                Shape::Aabb(aabb),
                Shape::Sphere(sphere),
                Shape::Capsule(capsule),
            ] = proxies
            else {
                panic!("{proxies:?}")
            };
            for corner in
                (0..part.mesh.triangle_count()).flat_map(|triangle| part.corners_in_world(triangle))
            {
                let in_box = obb.rotation().as_dquat().normalize().inverse()
                    * (corner - obb.center().as_dvec3());
                assert!(in_box.abs().cmple(obb.half_extents().into()).all());
                assert_eq!(corner.clamp(aabb.min().into(), aabb.max().into()), corner);
                assert!(corner.distance(sphere.center().into()) <= sphere.radius().into());
                let [from, to] = capsule.ends().map(DVec3::from);
                let t = (corner - from).dot(to - from) / from.distance_squared(to).max(1e-300);
                assert!(
                    corner.distance(from.lerp(to, t.clamp(0.0, 1.0))) <= capsule.radius().into()
                );
                min = min.min(corner);
                max = max.max(corner);
            }
        }
        let bounds = document.bounds().unwrap();
        assert!(min.abs_diff_eq(bounds.min().into(), 1e-5));
        assert!(max.abs_diff_eq(bounds.max().into(), 1e-5));
    }
}

#[test]
fn the_obb_of_a_rotated_plank_is_the_plank() {
    let rotation = Quat::from_axis_angle(vec3(1.0, 2.0, 3.0).normalize(), 0.8);
    let half = vec3(4.0, 1.0, 0.25);
    let corner = |bits: usize| {
        rotation
            * (half * Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 })))
    };
    let vertices: String = (0..8)
        .map(corner)
        .map(|vertex| format!("v {} {} {}\n", vertex.x, vertex.y, vertex.z))
        .collect();
    let document = open(
        "m.obj",
        vertices + "f 1 5 7 3\nf 2 4 8 6\nf 1 2 6 5\nf 3 7 8 4\nf 1 3 4 2\nf 5 6 8 7\n",
    );
    let Shape::Obb(obb) = Proxy::Obb.around(&document.piece(PieceId(0)).placed.unwrap()) else {
        panic!("no obb")
    };
    let mut sides = obb.half_extents().to_array();
    sides.sort_by(|a, b| b.total_cmp(a));
    assert!(Vec3::from(sides).abs_diff_eq(half, 1e-4), "{sides:?}");
}

#[test]
fn the_proxy_switch_changes_what_the_cursor_picks_and_closing_it_goes_back() {
    let knot = || scene(face_on(3.0), json!([{"shape": "model", "path": "builtin:knot"}]), "");
    let mut editor = editor(knot(), uvec2(300, 300));
    // Through the hole in the middle.
    editor.handle(Event::CursorMoved { position: vec2(150.0, 150.0), over_panel: false });
    for event in [
        Event::Pressed(Button::Left),
        Event::Released(Button::Left),
        Event::Command(Command::ToggleFrozenRay),
    ] {
        editor.handle(event);
    }
    for (command, is_hit) in [
        (Command::Toggle(Toggle::Proxies), false),
        (Command::PickBy(Proxy::Sphere), true),
        (Command::PickBy(Proxy::Obb), true),
        (Command::Toggle(Toggle::Proxies), false),
    ] {
        editor.handle(Event::Command(command));
        assert_eq!(editor.hovered().is_some(), is_hit);
        assert_eq!(editor.inspected().unwrap().1.pick.hit.is_some(), is_hit);
    }
}

#[test]
fn no_pixel_is_wrong_at_any_size_of_model_or_distance_from_its_origin() {
    for backends in [Backends::PRIMARY, Backends::GL] {
        with_gpu(backends, |gpu| {
            let mut renderer = Renderer::offscreen(gpu);
            let rotation = json!({"axis": [1, 2, 0], "degrees": 25});
            for (obj, scale) in [
                (sheet(12, 0.0), 1e-6),
                (sheet(12, 0.0), 1e7),
                (sheet(12, 1000.0), 1.0),
                (sheet(200, 0.0), 1.0),
            ] {
                let objects = json!([{"shape": "model", "path": "m.obj", "scale": [scale, scale, -scale], "rotation": rotation}]);
                let editor = editor(scene(Value::Null, objects, &obj), uvec2(240, 160));
                let drawn = Drawn::render(&mut renderer, &editor.draw_list()).unwrap();
                assert!(drawn.at(uvec2(120, 80)).is_some(), "it is framed");
                let counts = counts(&mut renderer, &editor);
                assert_eq!(counts.wrong, 0, "{scale}: {counts}");
                assert!(counts.same > counts.pixels * 99 / 100, "{scale}: {counts}");
            }
        });
    }
}

#[test]
fn slices_of_any_size_draw_every_triangle_of_every_instance() {
    let instance = |index: usize| json!({"shape": "model", "path": "m.obj", "position": [index % 140, index / 140, 0], "scale": [0.4, 0.4, 0.4]});
    let ball = json!({"shape": "sphere", "center": [1, 0, 0], "radius": 0.3});
    // The first scene has more instances than a buffer holds. The second has a few instances of a surface with more
    // triangles than a page holds.
    let scenes = [
        ((0..17_000).map(instance).collect(), SQUARE.to_owned()),
        (json!([instance(0), ball, instance(1), instance(2)]), sheet(190, 0.0)),
    ];
    with_gpu(Backends::PRIMARY, |gpu| {
        for (objects, obj) in scenes {
            let editor = editor(scene(Value::Null, objects, &obj), uvec2(300, 300));
            let mut renderer = Renderer::offscreen(gpu);
            renderer.budget = Budget { objects: 3001, pixels: 0 };
            let counts = counts(&mut renderer, &editor);
            assert_eq!(counts.wrong, 0, "{counts}");
            assert!(counts.same > counts.pixels * 99 / 100, "{counts}");
        }
    });
}

#[test]
fn a_face_that_lies_on_a_box_s_is_drawn_as_it_is_picked() {
    let sheet = json!({"shape": "model", "path": "m.obj", "position": [0, 0.5, 0], "rotation": {"axis": [1, 0, 0], "degrees": 90}});
    let slab = json!({"shape": "aabb", "min": [-2, 0, -0.5], "max": [2, 0.5, 0.5]});
    with_gpu(Backends::PRIMARY, |gpu| {
        for objects in [json!([sheet, slab]), json!([slab, sheet])] {
            let counts = counts(
                &mut Renderer::offscreen(gpu),
                &editor(scene(Value::Null, objects, SQUARE), uvec2(300, 200)),
            );
            assert_eq!(counts.wrong, 0, "{counts}");
            assert!(counts.tie < 10, "{counts}");
        }
    });
}

#[test]
fn verification_notices_a_wrong_triangle_a_missing_one_and_a_proxy() {
    let scene_of_obj =
        |obj: &str| scene(face_on(2.0), json!([{"shape": "model", "path": "m.obj"}]), obj);
    let with_faces = |faces| SQUARE.replace("f 1/1 2/2 3/3 4/4", faces);
    with_gpu(Backends::PRIMARY, |gpu| {
        let wrong_pixels = |drawn: &str, picked: Picker| {
            let list = editor(scene_of_obj(drawn), uvec2(10, 10)).draw_list();
            let drawn = Drawn::render(&mut Renderer::offscreen(gpu), &list).unwrap();
            verify::compare(picked, &list.views, &drawn, Default::default(), &Progress::default())
                .unwrap()
                .counts
                .wrong
        };
        // Ten centres lie on the diagonal, where either triangle will do.
        let half = with_faces("f 1 2 3");
        let swapped = with_faces("f 1 3 4\nf 1 2 3");
        assert_eq!(
            [SQUARE, &swapped, &half]
                .map(|drawn| wrong_pixels(drawn, Picker::new(&scene_of_obj(SQUARE)))),
            [0, 90, 45]
        );
        assert_eq!(wrong_pixels(SQUARE, Picker::new(&scene_of_obj(&half))), 45);
        let document = scene_of_obj(&half);
        let proxies = ProxyScene::new(&document, Proxy::Aabb, &Progress::default()).unwrap();
        assert!(
            wrong_pixels(&half, Picker { document: &document, proxies: proxies.as_ref() }) >= 45
        );
        let raised = SQUARE.replace(" 0\nv ", " 0.01\nv ").replace("1 0\nvt 0 0", "1 0.01\nvt 0 0");
        assert_eq!(wrong_pixels(SQUARE, Picker::new(&scene_of_obj(&raised))), 100);

        let editor = editor(scene_of_obj(&sheet(12, 0.0)), uvec2(200, 200));
        let mut renderer = Renderer::offscreen(gpu);
        let shifted = verified(&mut renderer, editor.picker(), &editor.draw_list(), vec2(0.1, 0.0));
        assert!(shifted.counts.wrong > 1000);
        let mut without = editor.draw_list();
        without.meshes = Arc::new(Meshes::default());
        assert!(
            verified(&mut renderer, editor.picker(), &without, Vec2::ZERO).counts.wrong > 38_000
        );
    });
}

#[test]
fn a_texture_is_drawn_the_right_way_up_and_a_given_colour_replaces_it() {
    let obj = format!("mtllib m.mtl\nusemtl a\n{SQUARE}");
    let texture = png(2, &[[255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 0]]);
    with_gpu(Backends::PRIMARY, |gpu| {
        for (color, strongest) in [(Value::Null, [0, 1, 2]), (json!("#0f0"), [1; 3])] {
            let text = json!({"version": 1, "camera": face_on(2.0), "objects": [{"shape": "model", "path": "m.obj", "color": color}]}).to_string();
            let files = [
                ("s.json", text.as_bytes()),
                ("m.obj", obj.as_bytes()),
                ("m.mtl", b"newmtl a\nmap_Kd t.png"),
                ("t.png", &texture),
            ];
            let picture = picture(gpu, &editor(try_open(&files).unwrap(), uvec2(100, 100)));
            let channel = |pixel| picture.pixel(pixel).iter().position(|&level| level > 150);
            assert_eq!(
                [uvec2(25, 25), uvec2(75, 25), uvec2(25, 75)].map(channel),
                strongest.map(Some)
            );
        }
    });
}

#[test]
fn the_part_and_the_triangle_under_the_cursor_light_up_however_large_the_part() {
    let objects = json!([{"shape": "model", "path": "m.obj", "color": "#00f"}]);
    with_gpu(Backends::PRIMARY, |gpu| {
        // With the second budget, the part is too large to be drawn again for its outline.
        for objects_per_frame in [1000, 8] {
            let mut editor = editor(scene(face_on(2.0), objects.clone(), SQUARE), uvec2(200, 200));
            let mut renderer = Renderer::offscreen(gpu);
            renderer.budget = Budget { objects: objects_per_frame, pixels: 0 };
            let mut reds = |editor: &Editor| {
                let picture = renderer.snapshot(&editor.draw_list(), |_| ()).unwrap();
                [uvec2(180, 100), uvec2(20, 100)].map(|pixel| picture.pixel(pixel)[0])
            };
            let plain = reds(&editor);
            editor.handle(Event::CursorMoved { position: vec2(150.0, 170.0), over_panel: false });
            let [same_triangle, other_triangle] = reds(&editor);
            assert!(other_triangle > plain[1] + 15, "{plain:?} {same_triangle} {other_triangle}");
            assert!(
                same_triangle > other_triangle + 60,
                "{plain:?} {same_triangle} {other_triangle}"
            );
        }
    });
}
