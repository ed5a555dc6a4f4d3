//! Picking in the real window, and the panels around it.

use raypick::glam::uvec2;
use serde_json::{Value, json};

use super::desktop::{Desktop, with_window, with_window_and_file};
use super::rgb_scene::{BLUE, SCENE, click_around_every_object, find_object, plain_picture};
use crate::render::pictures::{is_red_text, pixels_where};
use crate::support::{eventually, run};

/// Checks that `raypick pick` gives the same ray and hit as a click in the window printed.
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
        let ball = find_object(&plain_picture(desktop), BLUE);
        let left = desktop.click(ball)["viewport"][0].as_u64().unwrap() as u32;

        // None of these clicks and drags may be printed as a pick. If one were, the checks below
        // would read it in place of their own click, and fail.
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
        let [_, _, new_width, new_height] = first_view(desktop);
        assert!(new_width.abs_diff(width - 60) <= 1, "from {width} to {new_width} wide");
        assert!(new_height.abs_diff(height - 40) <= 1, "from {height} to {new_height} high");

        let shows_all_clear = |desktop: &Desktop| {
            let green =
                pixels_where(&desktop.screenshot(), |[r, g, b]| g > 150 && g - 50 > r.max(b));
            // The notice of a screenshot is green too, on the left.
            green.iter().any(|pixel| pixel.y > desktop.size.y - 25 && pixel.x > desktop.size.x / 2)
        };
        assert!(!shows_all_clear(desktop));
        desktop.xdotool("key v");
        desktop.until("the all clear", shows_all_clear);
        desktop.resize(uvec2(1111, 777));
        desktop.saved_picture();
        desktop.until("the all clear at the new size", shows_all_clear);

        // Shift the ray by about half a pixel, with the Verify card's slider for x.
        desktop.xdotool("mousemove 113 216 click 1");
        desktop.until("wrong pixels", |desktop| {
            let marked = pixels_where(&desktop.screenshot(), |color| color == [255, 48, 80]);
            marked.iter().filter(|pixel| pixel.y > 250 && pixel.x > 360).count() > 100
                && !shows_all_clear(desktop)
        });
        assert_eq!(desktop.saved_picture().size, desktop.size);
        desktop.wait_until_idle();
    });
}

#[test]
fn the_status_line_is_red_where_verify_cannot_tell() {
    with_window(crate::verify::proof::CRATE_ON_PLANET, "vulkan", 1.0, |desktop| {
        desktop.xdotool("key v");
        desktop.until("the inconclusive result, in the status line and on the card", |desktop| {
            let red = pixels_where(&desktop.screenshot(), is_red_text);
            red.iter().any(|pixel| pixel.y > desktop.size.y - 25)
                && red.iter().any(|pixel| pixel.x > 780 && (313..353).contains(&pixel.y))
        });
    });
}

/// The software Vulkan of Mesa 22.3 leaks at every draw whose shader branches on the projection.
#[test]
fn orbiting_does_not_leak_memory() {
    with_window(SCENE, "vulkan", 1.0, |desktop| {
        desktop.resize(uvec2(500, 300));
        desktop.xdotool("key b mousemove 400 200 mousedown 1");
        let megabytes_after = |steps: u32| {
            for step in 0..steps {
                desktop.point_at(uvec2(410 + step, 200));
                desktop.saved_picture();
            }
            let pages =
                std::fs::read_to_string(format!("/proc/{}/statm", desktop.process_id())).unwrap();
            pages.split(' ').nth(1).unwrap().parse::<f64>().unwrap() * 4096.0 / 1e6
        };
        let before = megabytes_after(10);
        let after = megabytes_after(30);
        assert!(after - before < 10.0, "from {before} to {after} MB");
    });
}

#[test]
fn the_list_of_a_large_scene_scrolls_to_its_last_row() {
    const COUNT: usize = 40_000;
    let speck = r#"{"shape": "sphere", "center": [0, 0, 0], "radius": 0, "hidden": true},"#;
    let last = r##"{"shape": "sphere", "center": [0, 0, 0], "radius": 1, "color": "#0000ff"}"##;
    let scene = format!(r#"{{"version": 1, "objects": [{}{last}]}}"#, speck.repeat(COUNT));
    with_window(&scene, "vulkan", 1.0, |desktop| {
        let swatch_rows = |desktop: &Desktop| {
            let blue = pixels_where(&desktop.screenshot(), |color| color == [0, 0, 255]);
            blue.iter().filter(|pixel| pixel.x < 40 && pixel.y > 550).map(|pixel| pixel.y).max()
        };
        desktop.finished_picture();
        assert_eq!(swatch_rows(desktop), None);
        desktop
            .xdotool("mousemove 345 600 mousedown 1 mousemove 345 698 mouseup 1 mousemove 900 99");
        desktop.saved_picture();
        let at_the_end = eventually("the last row", || swatch_rows(desktop));
        desktop.xdotool("mousemove 200 620 click 4");
        desktop.until("the last row to scroll away", |desktop| swatch_rows(desktop).is_none());
        // Selecting an object brings its row into sight.
        assert_eq!(desktop.click(uvec2(680, 350))["hit"]["index"], COUNT);
        desktop
            .until("the last row to come back", |desktop| swatch_rows(desktop) == Some(at_the_end));
    });
}

#[test]
fn menus_icons_axes_and_the_outliner_work_at_800_by_600_and_keep_their_clicks() {
    with_window_and_file(SCENE, |desktop, path| {
        desktop.resize(uvec2(800, 600));
        let ball = find_object(&plain_picture(desktop), BLUE);
        let click_on = |x: u32, y: u32| {
            desktop.point_at(uvec2(x, y));
            desktop.saved_picture();
            desktop.xdotool("click 1");
            desktop.saved_picture();
        };
        // A click that closes a menu does not pick. Esc closes a menu too.
        click_on(100, 17);
        click_on(700, 400);
        click_on(100, 17);
        desktop.xdotool("key Escape");
        desktop.saved_picture();
        assert_eq!(desktop.click(ball)["hit"]["name"], "blue");

        // In the outliner, select from red to green and hide them, then hide blue with its eye
        // icon.
        click_on(100, 478);
        desktop.xdotool("keydown shift");
        click_on(100, 497);
        desktop.xdotool("keyup shift key i");
        click_on(328, 516);
        desktop.xdotool("key ctrl+s");
        let hidden = || std::fs::read_to_string(path).unwrap().matches("hidden").count();
        desktop.until("all three to be hidden", |_| hidden() == 3);

        // Choose View > Orthographic, click Y on the axis widget, and press the toolbar's last
        // icon, which hides the side panel.
        click_on(100, 17);
        click_on(150, 375);
        click_on(758, 51);
        desktop.xdotool("mousemove 667 17 mousedown 1");
        desktop.saved_picture();
        // The button is held for longer than egui's default limit on a click, as in a slow frame.
        desktop.xdotool("sleep 1 mouseup 1");
        desktop.saved_picture();
        let click = desktop.click(uvec2(400, 400));
        assert!(click["camera"]["ortho_height"].is_number(), "{click}");
        assert_eq!(click["viewport"][0], 0, "{click}");
        assert_eq!(click["camera"]["eye"][0], 0.0);
        assert_eq!(click["camera"]["eye"][2], 0.0);
    });
}
