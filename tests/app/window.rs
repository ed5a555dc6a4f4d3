//! Picking in the real window. Objects are found by their colour on the screen, so nothing here
//! depends on the program's own idea of where they are.

use raypick::app::render::Image;
use raypick::glam::{IVec2, UVec2, Vec3, uvec2, vec3};
use raypick::{Camera, Viewport};
use serde_json::{Value, json};

use crate::desktop::{Desktop, eventually, with_window, with_window_on};
use crate::support::run;

/// Each object is one pure channel, so that light and shade cannot make it look like another.
const SCENE: &str = r##"{"version": 1, "camera": {"eye": [2, 3, 10], "target": [0, 0, 0], "fov_y": 45}, "objects": [
    {"name": "red", "shape": "aabb", "min": [-2.2, -2, -1], "max": [-0.6, -0.6, 0.5], "color": "#ff0000"},
    {"name": "green", "shape": "obb", "center": [1.3, -0.9, 0], "half_extents": [0.9, 0.5, 0.4],
     "rotation": {"axis": [1, 2, 3], "degrees": 50}, "color": "#00ff00"},
    {"name": "blue", "shape": "sphere", "center": [-0.2, 1.5, 0], "radius": 0.9, "color": "#0000ff"}]}"##;
const NAMES: [&str; 3] = ["red", "green", "blue"];
/// Pixels from an edge at which a click lands.
const CLICK_OFFSET: i32 = 2;

fn pixels_where(image: &Image, wanted: impl Fn([u8; 3]) -> bool) -> Vec<UVec2> {
    let all = (0..image.size.y).flat_map(|y| (0..image.size.x).map(move |x| uvec2(x, y)));
    all.filter(|&at| wanted(image.pixel(at))).collect()
}

/// The middle of an object, and its last pixel in each of four directions from there.
fn find(image: &Image, channel: usize) -> (UVec2, [(IVec2, IVec2); 4]) {
    let is_object = |pixel: [u8; 3]| {
        let others = (0..3).filter(|&other| other != channel).map(|other| u16::from(pixel[other]));
        u16::from(pixel[channel]) > 60 + others.max().unwrap()
    };
    // The median, which the swatches in the panel cannot move far.
    let mut found = pixels_where(image, is_object);
    assert!(found.len() > 1000, "{} is not on screen", NAMES[channel]);
    let middle = UVec2::from([0, 1].map(|axis| {
        found.sort_by_key(|at| at[axis]);
        found[found.len() / 2][axis]
    }));
    let edge = |step: IVec2| {
        let path = (0..).map(|count| middle.as_ivec2() + step * count);
        (path.take_while(|&at| is_object(image.pixel(at.as_uvec2()))).last().unwrap(), step)
    };
    (middle, [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(edge))
}

/// With nothing lit up or selected.
fn plain_picture(desktop: &Desktop) -> Image {
    desktop.leave();
    desktop.xdotool("key Escape");
    desktop.finished_picture()
}

/// Clicks just inside and just outside four edges of every object. Returns the last click.
fn click_around_every_object(desktop: &Desktop) -> Value {
    let (picture, mut last) = (plain_picture(desktop), Value::Null);
    for (channel, name) in NAMES.into_iter().enumerate() {
        for (edge, outward) in find(&picture, channel).1 {
            for (offset, expected) in [(CLICK_OFFSET, Value::Null), (-CLICK_OFFSET, name.into())] {
                let at = (edge + outward * offset).as_uvec2();
                last = desktop.click(at);
                assert_eq!(last["hit"]["name"], expected, "at {at} in {}", desktop.size);
                assert_eq!(last["cursor"], json!((at.as_vec2() + 0.5).to_array()));
                assert_eq!(last["size"], json!(desktop.size.to_array()));
            }
        }
    }
    last
}

fn assert_pick_repeats(desktop: &Desktop, click: &Value) {
    let mut scene: Value = serde_json::from_str(SCENE).unwrap();
    scene["camera"] = click["camera"].clone();
    let path = desktop.folder().join("again.json");
    std::fs::write(&path, scene.to_string()).unwrap();
    let [size, viewport, cursor] =
        ["size", "viewport", "cursor"].map(|key| click[key].to_string().replace(['[', ']'], ""));
    let arguments = [
        "pick",
        path.to_str().unwrap(),
        "--json",
        "--size",
        &size.replace(',', "x"),
        "--viewport",
        &viewport,
    ];
    assert_eq!(
        run(&arguments, &cursor).json(),
        [json!({"ray": click["ray"], "hit": click["hit"]})]
    );
}

fn picks_at_three_sizes(desktop: &mut Desktop, panel_width: u32) {
    for size in [uvec2(1100, 640), uvec2(1601, 1013), uvec2(1203, 901)] {
        desktop.resize(size);
        let click = click_around_every_object(desktop);
        assert_eq!(click["viewport"][0], panel_width);
        assert!(click["viewport"][1].as_u64() > Some(20));
        assert_pick_repeats(desktop, &click);
    }
}

#[test]
fn edges_are_picked_at_three_sizes() {
    with_window(SCENE, "vulkan", 1.0, |desktop| picks_at_three_sizes(desktop, 356));
}

#[test]
fn edges_are_picked_at_three_sizes_and_a_scale_factor() {
    with_window(SCENE, "vulkan", 1.5, |desktop| picks_at_three_sizes(desktop, 534));
}

#[test]
fn a_change_of_scale_factor_is_followed() {
    with_window(SCENE, "vulkan", 1.0, |desktop| {
        for (scale_factor, panel_width) in [(1.5, 534), (1.0, 356)] {
            desktop.finished_picture();
            desktop.set_scale_factor(scale_factor);
            desktop.until("the new scale factor", |desktop| {
                desktop.click(uvec2(800, 400))["viewport"][0] == panel_width
            });
            desktop.resize(uvec2(1400, 900));
            assert_eq!(click_around_every_object(desktop)["viewport"][0], panel_width);
        }
    });
}

#[test]
fn picking_survives_extreme_sizes_and_hiding_on_both_backends() {
    for backend in ["vulkan", "gl"] {
        with_window(SCENE, backend, 1.0, |desktop| {
            for size in [uvec2(1, 1), uvec2(17_000, 120), uvec2(90, 17_000), uvec2(1000, 700)] {
                desktop.resize(size);
                desktop.until("a frame of that size", |desktop| {
                    desktop.saved_picture().size.min_element() == size.min_element()
                });
            }
            for verb in ["windowunmap --sync", "windowmap --sync", "windowfocus --sync"] {
                desktop.on_window(verb, "");
            }
            let click = click_around_every_object(desktop);
            assert!(
                click["viewport"][0].as_u64() > Some(300),
                "the side panel did not get its width back"
            );
        });
    }
}

#[test]
fn panels_take_their_own_clicks_and_move_the_viewport() {
    with_window(SCENE, "vulkan", 1.0, |desktop| {
        let (ball, _) = find(&plain_picture(desktop), 2);
        let left = desktop.click(ball)["viewport"][0].as_u64().unwrap() as u32;

        // Any of these that was printed would be taken for one of the clicks after them.
        desktop.xdotool("mousemove 200 110 click 1 key h");
        desktop.saved_picture();
        desktop.xdotool("mousemove 600 350 click 1 key h");
        desktop.saved_picture();
        desktop.drag(ball, ball + uvec2(25, 10));
        desktop.saved_picture();
        desktop.drag(uvec2(left - 3, 300), uvec2(left - 123, 300));
        desktop.saved_picture();

        let click = click_around_every_object(desktop);
        assert_eq!(click["viewport"][0], left - 120);
        assert_ne!(click["camera"]["eye"], json!([2.0, 3.0, 10.0]));
        assert_pick_repeats(desktop, &click);
    });
}

#[test]
fn dividers_drag_and_the_status_line_verifies_after_each_change() {
    with_window(SCENE, "vulkan", 1.0, |desktop| {
        desktop.xdotool("key 4");
        desktop.finished_picture();
        let first_view = |desktop: &Desktop| -> [u32; 4] {
            serde_json::from_value(desktop.click(uvec2(400, 100))["viewport"].clone()).unwrap()
        };
        let [left, top, width, height] = first_view(desktop);
        let crossing = uvec2(left + width + 3, top + height + 3);
        desktop.saved_picture();
        desktop.drag(crossing, crossing - uvec2(60, 40));
        desktop.saved_picture();
        let moved = first_view(desktop);
        assert!(
            moved[2].abs_diff(width - 60) <= 1 && moved[3].abs_diff(height - 40) <= 1,
            "{moved:?}"
        );

        let shows_all_clear = |desktop: &Desktop| {
            let green =
                pixels_where(&desktop.screenshot(), |[r, g, b]| g > 150 && g - 50 > r.max(b));
            green.iter().any(|at| at.y > desktop.size.y - 25)
        };
        assert!(!shows_all_clear(desktop));
        desktop.xdotool("key v");
        desktop.until("the all clear", shows_all_clear);
        desktop.resize(uvec2(1111, 777));
        desktop.saved_picture();
        desktop.until("the all clear at the new size", shows_all_clear);

        // The slider for x, at about half a pixel.
        desktop.xdotool("mousemove 113 239 click 1");
        desktop.until("wrong pixels", |desktop| {
            let marked = pixels_where(&desktop.screenshot(), |pixel| pixel == [255, 48, 80]);
            marked.iter().filter(|at| at.y > 250 && at.x > 360).count() > 100
                && !shows_all_clear(desktop)
        });
        assert_eq!(desktop.saved_picture().size, desktop.size);
        desktop.rest();
    });
}

#[test]
fn the_status_line_is_red_where_verify_cannot_tell() {
    with_window(crate::proof::CRATE_ON_PLANET, "vulkan", 1.0, |desktop| {
        desktop.xdotool("key v");
        desktop.until("the doubt, in the status line and on the card", |desktop| {
            let red = pixels_where(&desktop.screenshot(), is_red_text);
            red.iter().any(|at| at.y > desktop.size.y - 25)
                && red.iter().any(|at| at.x > 780 && (260..300).contains(&at.y))
        });
    });
}

/// The software Vulkan of Mesa 22.3 leaks at every draw whose shader branches on the projection.
#[test]
fn orbiting_takes_no_more_and_more_memory() {
    with_window(SCENE, "vulkan", 1.0, |desktop| {
        desktop.resize(uvec2(500, 300));
        desktop.xdotool("key b mousemove 400 200 mousedown 1");
        let megabytes_after = |steps: u32| {
            for step in 0..steps {
                desktop.point_at(uvec2(410 + step, 200));
                desktop.saved_picture();
            }
            let pages =
                std::fs::read_to_string(format!("/proc/{}/statm", desktop.process())).unwrap();
            pages.split(' ').nth(1).unwrap().parse::<f64>().unwrap() * 4096.0 / 1e6
        };
        let (before, after) = (megabytes_after(10), megabytes_after(30));
        assert!(after - before < 10.0, "from {before} to {after} MB");
    });
}

#[test]
fn an_object_dragged_along_an_axis_is_saved_where_the_cursor_left_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s.json");
    std::fs::write(&path, SCENE).unwrap();
    with_window_on(&[path.to_str().unwrap()], "vulkan", 1.0, |desktop| {
        let click = desktop.click(find(&plain_picture(desktop), 2).0);
        desktop.xdotool("key w");
        let [left, top, width, height] = serde_json::from_value(click["viewport"].clone()).unwrap();
        let viewport = Viewport::new(width, height).unwrap().at(left, top).unwrap();
        let camera = Camera::perspective(45f32.to_radians())
            .unwrap()
            .looking_at(vec3(2.0, 3.0, 10.0), Vec3::ZERO, Vec3::Y)
            .unwrap();
        let on_axis =
            |x: f32| camera.pixel(vec3(x, 1.5, 0.0), viewport).unwrap().round().as_uvec2();
        desktop.saved_picture();
        desktop.drag(on_axis(0.6), on_axis(-1.4));
        desktop.until_titled("*s.json - raypick");
        desktop.xdotool("key ctrl+s");
        desktop.until_titled("s.json - raypick");
        let ball = || {
            serde_json::from_str::<Value>(&std::fs::read_to_string(&path).unwrap()).unwrap()["objects"][2].clone()
        };
        // A pixel is 0.013 there.
        assert!((ball()["center"][0].as_f64().unwrap() + 2.2).abs() < 0.02, "{}", ball());
        assert_eq!([&ball()["center"][1], &ball()["center"][2]], [1.5, 0.0]);

        // A name that is still being typed is saved too, and its letters are no commands.
        desktop.saved_picture();
        desktop.xdotool("mousemove 200 103 click 1");
        desktop.xdotool("type hive");
        desktop.xdotool("key ctrl+s");
        eventually("the name", || (ball()["name"] == "hive").then_some(()));
        assert!(ball()["hidden"].is_null());

        // A drag takes the keyboard from a field, so Esc cancels the drag and the name stays.
        let (saved, [from, to]) = (ball()["center"].clone(), [-1.4, 0.0].map(on_axis));
        desktop.xdotool("mousemove 200 103 click 1 type nest");
        desktop.xdotool(&format!(
            "mousemove {} {} mousedown 1 mousemove {} {} key Escape",
            from.x, from.y, to.x, to.y
        ));
        desktop.xdotool("mouseup 1 key ctrl+s");
        eventually("the second name", || (ball()["name"] == "nest").then_some(()));
        assert_eq!(ball()["center"], saved);
    });
}

#[test]
fn a_changed_file_is_reloaded_but_never_over_unsaved_work_and_opening_asks_first() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s.json");
    std::fs::write(&path, SCENE).unwrap();
    with_window_on(&[path.to_str().unwrap()], "vulkan", 1.0, |desktop| {
        let (ball, _) = find(&plain_picture(desktop), 2);
        let name = |desktop: &Desktop| desktop.click(ball)["hit"]["name"].clone();
        let read = || std::fs::read_to_string(&path).unwrap();
        std::fs::write(&path, SCENE.replace("blue", "azure")).unwrap();
        desktop.until("the reload", |desktop| name(desktop) == "azure");
        std::fs::write(&path, "{ broken").unwrap();
        desktop.until("the error", shows_error);
        assert_eq!(name(desktop), "azure");
        desktop.xdotool("key ctrl+d");
        desktop.until_titled("*s.json - raypick");
        std::fs::write(&path, SCENE).unwrap();
        // No other notice is so long.
        desktop.until("the notice of the conflict", |desktop| {
            let is_orange = |[r, g, b]: [u8; 3]| r > 200 && (130..190).contains(&g) && b < 90;
            pixels_where(&desktop.screenshot(), is_orange)
                .iter()
                .any(|at| at.x > 400 && at.y > desktop.size.y - 25)
        });
        assert_eq!(name(desktop), "azure");

        // Saving would overwrite that change, and opening would lose the copy.
        std::fs::write(desktop.folder().join("other.json"), SCENE).unwrap();
        let back_out = |keys: &str| {
            desktop.until_asked();
            desktop.xdotool(keys);
            desktop.until_not_asked();
            desktop.saved_picture();
            assert_eq!((&*desktop.title(), &*read()), ("*s.json - raypick", SCENE), "{keys}");
        };
        desktop.xdotool("key ctrl+s");
        back_out("key Return key Escape");
        desktop.open_the_form();
        desktop.xdotool("type other.json");
        desktop.xdotool("key Return");
        back_out("key Escape");

        desktop.open_the_form();
        desktop.xdotool("key Return");
        desktop.until_asked();
        desktop.go_on_in_question("Return");
        desktop.until_asked();
        desktop.go_on_in_question("Tab");
        desktop.xdotool("key Return");
        desktop.until_titled("other.json - raypick");
        assert!(read().contains("azure copy"));
    });
}

fn is_red_text([r, g, b]: [u8; 3]) -> bool {
    r > 200 && (80..130).contains(&g) && b > g
}

pub fn shows_error(desktop: &Desktop) -> bool {
    pixels_where(&desktop.screenshot(), is_red_text).iter().any(|at| at.x > 360 && at.y > 500)
}

/// Its empty track is several rows of one colour, about the middle of the window.
fn shows_bar(desktop: &Desktop) -> bool {
    let is_track = |&y: &u32| {
        desktop.row(y).iter().filter(|&&pixel| pixel == [0x30, 0x35, 0x3f]).count() > 200
    };
    (desktop.size.y / 2 - 15..desktop.size.y / 2 + 40).filter(is_track).count() >= 4
}

#[test]
fn a_typed_path_opens_a_model_and_a_failed_or_cancelled_load_keeps_the_scene() {
    with_window(SCENE, "vulkan", 1.0, |desktop| {
        std::fs::write(desktop.folder().join("hut.obj"), include_str!("../scenes/hut.obj"))
            .unwrap();
        std::fs::write(desktop.folder().join("bad.obj"), "v 0 0 0\nf 1 2 3\n").unwrap();
        let made =
            std::process::Command::new("mkfifo").arg(desktop.folder().join("slow.obj")).status();
        assert!(made.unwrap().success());
        let open = |name: &str| {
            desktop.open_the_form();
            desktop.xdotool(&format!("type {name}"));
            desktop.xdotool("key Return");
        };
        let (ball, _) = find(&plain_picture(desktop), 2);
        assert!(!shows_error(desktop));
        open("bad.obj");
        desktop.until("the error", shows_error);
        assert_eq!(desktop.click(ball)["hit"]["name"], "blue");

        open("slow.obj");
        eventually("the bar", || shows_bar(desktop).then_some(()));
        desktop.xdotool("key Escape");
        desktop.leave();
        desktop.finished_picture();
        assert!(!shows_bar(desktop) && !shows_error(desktop));
        assert_eq!(desktop.click(ball)["hit"]["name"], "blue");

        open("hut.obj");
        desktop.until_titled("hut.obj - raypick");
        desktop.saved_picture();
        let hit = &desktop.click(uvec2(660, 430))["hit"];
        assert_eq!([&hit["name"], &hit["part"]["name"]], ["hut", "walls"]);
        assert!(hit["triangle"].is_u64());
    });
}

/// The file is a pipe, so it takes as long to open as the test likes.
#[test]
fn a_slow_file_opens_behind_a_progress_bar() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("slow.json");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    for scene in [SCENE, "not a scene"] {
        with_window_on(&[pipe.to_str().unwrap()], "vulkan", 1.0, |desktop| {
            for size in [uvec2(700, 500), uvec2(1000, 700)] {
                desktop.resize(size);
                eventually("the bar", || shows_bar(desktop).then_some(()));
            }
            desktop.xdotool("mousemove 600 300");
            desktop.leave();
            std::fs::write(&pipe, scene).unwrap();
            if scene == SCENE {
                desktop.until_titled("slow.json - raypick");
                click_around_every_object(desktop);
            } else {
                assert_eq!(eventually("the program to end", || desktop.exit_status()), 2);
            }
        });
    }
}

#[test]
fn the_list_of_a_large_scene_scrolls_to_its_last_row() {
    const COUNT: usize = 40_000;
    let speck = r#"{"shape": "sphere", "center": [0, 0, 0], "radius": 0, "hidden": true},"#;
    let last = r##"{"shape": "sphere", "center": [0, 0, 0], "radius": 1, "color": "#0000ff"}"##;
    let scene = format!(r#"{{"version": 1, "objects": [{}{last}]}}"#, speck.repeat(COUNT));
    with_window(&scene, "vulkan", 1.0, |desktop| {
        let swatch_rows = |desktop: &Desktop| {
            let blue = pixels_where(&desktop.screenshot(), |pixel| pixel == [0, 0, 255]);
            blue.iter().filter(|at| at.x < 40 && at.y > 550).map(|at| at.y).max()
        };
        desktop.finished_picture();
        assert_eq!(swatch_rows(desktop), None);
        desktop
            .xdotool("mousemove 345 600 mousedown 1 mousemove 345 698 mouseup 1 mousemove 900 99");
        desktop.saved_picture();
        let at_the_end = eventually("the last row", || swatch_rows(desktop));
        desktop.xdotool("mousemove 200 620 click 4");
        desktop.until("it to scroll away", |desktop| swatch_rows(desktop).is_none());
        // Selecting an object brings its row into sight.
        assert_eq!(desktop.click(uvec2(680, 350))["hit"]["index"], COUNT);
        desktop.until("it to come back", |desktop| swatch_rows(desktop) == Some(at_the_end));
    });
}
