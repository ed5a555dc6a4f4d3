//! Walking on models: a unit's step and slope limits, and the explanation when there is no path.

use std::time::Duration;

use raypick::app::document::PieceId;
use raypick::app::editor::card::{CardRow, Label};
use raypick::app::editor::{Command, Event, PanelValue, Toggle};
use raypick::app::render::draw_list::HoverStyle;
use raypick::app::scene_file;
use raypick::glam::{Vec3, vec3};
use serde_json::{Value, json};

use crate::helpers::inside::Inside;
use crate::helpers::user::{User, contents};
use crate::support::{open, run};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scenes/version-2-level.json");
const MODEL_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scenes/loft.obj");

// Pieces of the sample level.
const RAMP: PieceId = PieceId(1);
const TABLE: PieceId = PieceId(3);
const SCOUT: PieceId = PieceId(4);
const ON_THE_LOFT: Vec3 = vec3(3.0, 2.4, -3.0);
/// How far a click may land from the point that it aims at, in world units: about one pixel.
const CLICK_TOLERANCE: f32 = 0.06;

struct Trip {
    /// The unit's position after each frame.
    track: Vec<Vec3>,
    /// The last notice that the editor gave.
    notice: Option<String>,
}

impl User {
    /// Sends the scene's only unit to a point, and lets time pass until it stops.
    fn walk_to(&mut self, point: Vec3) -> Trip {
        self.send_to(point);
        let mut track = Vec::new();
        while self.editor.is_moving() {
            self.editor.handle(Event::Elapsed(0.02));
            track.extend(self.editor.document().units().map(|unit| unit.unit.unwrap().position));
        }
        Trip { track, notice: self.editor.take_notice().map(|notice| notice.text) }
    }

    /// Saves the scene, checks that it reopens unchanged, and returns the file's JSON.
    fn saved(&mut self) -> Value {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("s.json");
        self.editor.save(&path).unwrap();
        assert_eq!(contents(&open(&path)), contents(self.editor.document()));
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
    }
}

fn typed(key: &'static str, text: &str) -> PanelValue {
    PanelValue::Number { key, axis: 0, text: text.into() }
}

#[test]
fn a_unit_walks_up_to_the_loft_with_its_feet_on_the_model() {
    let Trip { track, notice } = User::with(open(PATH.as_ref())).walk_to(ON_THE_LOFT);
    assert!(notice.is_none(), "{notice:?}");
    assert!(track.last().unwrap().distance(ON_THE_LOFT) < CLICK_TOLERANCE, "{notice:?}");
    let is_on_riser = |point: &Vec3| (point.x + 5.0).abs() < 1e-4 && point.y <= 0.4;
    let above_ground =
        Vec::from_iter(track.into_iter().filter(|point| point.y != 0.0 && !is_on_riser(point)));
    let floor_height = |point: &Vec3| (0.4 + (point.x + 5.0) / 2.0).min(2.4);
    assert!(above_ground.len() > 90, "{above_ground:?}");
    assert!(
        above_ground.iter().all(|point| (point.y - floor_height(point)).abs() < 1e-3),
        "{above_ground:?}"
    );
}

#[test]
fn the_panel_sets_step_slope_and_walkable_parts_and_a_save_keeps_them() {
    let mut user = User::with(open(PATH.as_ref()));
    let sample = user.saved();
    assert_eq!(sample["version"], json!(3));
    assert_eq!(sample["units"][0]["step"], json!(0.5));
    assert_eq!(sample["objects"][0]["parts"], json!([{"part": "table", "walkable": false}]));
    for (piece, entered, cause) in [
        (
            SCOUT,
            typed("step", "0.35"),
            "at ramp, the way has a step that is too high for its step of 0.35; 0.4 would do",
        ),
        (SCOUT, typed("slope", "20"), "at ramp, the way is too steep for its slope of 20"),
        (RAMP, PanelValue::PartWalkable(false), "the way is over ramp, which is not walkable"),
    ] {
        user.editor.enter(piece, entered);
        assert_eq!(
            user.walk_to(ON_THE_LOFT).notice.unwrap(),
            format!("scout cannot get there: {cause}")
        );
        let saved = user.saved();
        assert_ne!([&saved["objects"], &saved["units"]], [&sample["objects"], &sample["units"]]);
        user.order(Command::Undo);
    }
    assert_eq!(user.walk_to(ON_THE_LOFT).notice, None);

    user.editor.enter(TABLE, PanelValue::PartWalkable(true));
    user.editor.enter(SCOUT, typed("step", "0.3"));
    user.editor.enter(SCOUT, typed("slope", "45"));
    // These are the defaults, which a save leaves out.
    let saved = user.saved();
    assert_eq!(saved["objects"][0].get("parts"), None, "{saved}");
    assert_eq!(saved["units"][0].get("step"), None, "{saved}");
    assert_eq!(saved["units"][0].get("slope"), None, "{saved}");
    user.editor.enter(SCOUT, typed("slope", "91"));
    assert!(user.editor.take_notice().unwrap().contains("slope must be from 0 to 90 degrees"));
}

#[test]
fn a_click_that_a_unit_cannot_reach_gives_a_notice_with_the_cause() {
    let floor = |min: [f32; 3], max: [f32; 3]| json!({"shape": "aabb", "min": min, "max": max, "walkable": true});
    let block = |min: [f32; 3], max: [f32; 3]| json!({"shape": "aabb", "min": min, "max": max, "name": "block"});
    let near = floor([-6.0, -1.0, -2.0], [-1.0, 0.0, 2.0]);
    let far = floor([1.0, -1.0, -2.0], [6.0, 0.0, 2.0]);
    let bridge = |half: f32| floor([-1.0, -1.0, -half], [1.0, 0.0, half]);
    let beam = block([-0.2, 1.2, -2.0], [0.2, 1.5, 2.0]);
    let wedge = json!({"shape": "obb", "center": [4, 0, 0], "half_extents": [1, 1, 1], "walkable": true,
        "rotation": {"axis": [0, 0, 1], "degrees": -25}});
    for (extra_objects, goal, cause) in [
        (vec![], 4.0, "that floor is not joined to the one that it stands on"),
        (vec![bridge(0.25)], 4.0, "at aabb 2, the way is too narrow for its radius of 0.3"),
        (
            vec![bridge(2.0), beam.clone()],
            4.0,
            "at block, the way is too low for its height of 1.6",
        ),
        (
            vec![bridge(0.25), beam],
            4.0,
            "at aabb 2, the way is too narrow for its radius of 0.3, and is too low for its height of 1.6",
        ),
        (
            vec![bridge(2.0), wedge],
            2.95,
            "at 65 degrees that face is too steep for its slope of 45",
        ),
        (vec![block([3.0, 0.0, -1.0], [5.0, 1.0, 1.0])], 4.0, "block is not walkable"),
        (vec![bridge(2.0), block([-0.1, 0.0, -2.0], [0.1, 3.0, 2.0])], 4.0, "block is in the way"),
        (vec![bridge(2.0)], 5.9, "that is too near a wall or a drop for its radius of 0.3"),
    ] {
        let scene = json!({"version": 1, "camera": {"eye": [0, 20, 0], "target": [0, 0, 0], "ortho_height": 14},
            "objects": ([vec![near.clone(), far.clone()], extra_objects].concat()), "units": [{"position": [-4, 0, 0]}]});
        let mut user = User::with(scene_file::parse("s", &scene.to_string()).unwrap());
        let Trip { track, notice } = user.walk_to(Vec3::X * goal);
        assert_eq!(notice.unwrap(), format!("unit 0 cannot get there: {cause}"));
        assert!(track.last().unwrap().x > -1.31, "{cause}: it goes as near as it can");
    }
}

/// A loft with stairs up to it, which are not marked walkable.
fn loft_with_unwalkable_stairs() -> User {
    let mut objects = vec![
        json!({"shape": "aabb", "min": [-6, -1, -3], "max": [6, 0, 3], "walkable": true}),
        json!({"shape": "aabb", "min": [2, 0, -3], "max": [6, 1, 3], "walkable": true}),
    ];
    for tread in 0..3 {
        let start = 0.5 + 0.5 * f64::from(tread);
        let top = 0.25 * f64::from(tread + 1);
        objects.push(json!({"shape": "aabb", "min": [start, 0, -1], "max": [2, top, 1], "name": format!("tread {tread}")}));
    }
    let scene = json!({"version": 1, "camera": {"eye": [0, 20, 0], "target": [0, 0, 0], "ortho_height": 14},
        "objects": objects, "units": [{"position": [-4, 0, 0]}]});
    User::with(scene_file::parse("s", &scene.to_string()).unwrap())
}

#[test]
fn what_is_in_the_way_is_named_and_lit_up_until_it_is_mended_or_dismissed() {
    const TREADS: [PieceId; 3] = [PieceId(2), PieceId(3), PieceId(4)];
    let lit = |user: &User| {
        let list = user.editor.draw_list();
        list.hover
            .filter(|_| list.hover_style == HoverStyle::InTheWay)
            .map(|lit| lit.pieces.to_vec())
    };
    let reason = |user: &User| {
        let cards = user.editor.layers().filter_map(|layer| layer.card(user.editor.context()));
        match cards.into_iter().find(|card| card.title == "No way")?.rows.remove(0) {
            CardRow::Note(reason) => Some(reason),
            _ => None,
        }
    };
    let on_loft = vec3(4.0, 1.0, 0.0);
    let mut user = loft_with_unwalkable_stairs();
    let expected =
        "unit 0 cannot get there: the way is over tread 0 and 2 more, which are not walkable";
    assert_eq!(user.walk_to(on_loft).notice.unwrap(), expected);
    user.editor.handle(Event::Elapsed(60.0));
    assert_eq!(lit(&user), Some(TREADS.into()));
    assert_eq!(reason(&user).unwrap(), expected);
    let labels =
        Vec::from_iter(user.editor.layers().flat_map(|layer| layer.labels(user.editor.context())));
    assert!(labels.iter().any(
        |label| matches!(label, Label::Name(point, "not walkable") if (point.y - 0.25).abs() < 1e-4)
    ));

    user.order(Command::Escape);
    assert_eq!(lit(&user), None);
    assert_eq!(reason(&user), None);

    user.walk_to(on_loft);
    assert!(lit(&user).is_some());
    user.order(Command::Select(TREADS[1]));
    user.order(Command::Delete);
    assert_eq!(reason(&user), None);
}

#[test]
fn a_cancelled_navmesh_is_not_built_again_until_a_unit_is_sent_again() {
    let mut user = loft_with_unwalkable_stairs();
    user.editor.set_timeout(Duration::ZERO);
    // The editor collects a finished build only at an event. If this one has been too quick, try again.
    user.order(Command::Toggle(Toggle::NavMesh));
    while user.editor.navmeshes_built() > 0 {
        user = loft_with_unwalkable_stairs();
        user.editor.set_timeout(Duration::ZERO);
        user.order(Command::Toggle(Toggle::NavMesh));
    }
    assert!(user.editor.cancel_job());
    user.editor.set_timeout(Duration::MAX);
    user.editor.update();
    let problem = user.editor.navmesh().problem().unwrap();
    assert_eq!(problem, "building its navmesh was cancelled");
    assert_eq!(user.editor.navmeshes_built(), 0);

    let Trip { track, notice } = user.walk_to(vec3(-1.0, 0.0, 2.0));
    assert_eq!(notice, None);
    assert!(track.last().unwrap().distance(vec3(-1.0, 0.0, 2.0)) < CLICK_TOLERANCE);
    assert_eq!(user.editor.navmesh().problem(), None);
}

#[test]
fn a_start_on_no_floor_is_told_what_is_under_it_and_that_the_level_may_have_z_up() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |faces: &str, start: &str, cause: &str| {
        let path = folder.path().join("level.obj");
        let ledge = "o ledge\nv 20 0 0\nv 20 0 2\nv 22 0 0\nf -3 -2 -1\n";
        std::fs::write(&path, format!("{ledge}o hall\n{faces}\nf -4 -3 -2 -1\n")).unwrap();
        let output =
            run(&["path", path.to_str().unwrap(), "--walkable"], &format!("{start},0,0,0"));
        output.assert_refused(&format!("the start is on no floor: {cause}\n"));
    };
    let floor = "v -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4";
    refusal(floor, "1,2,0", "hall is 2 below it, more than its step of 0.3");
    refusal(floor, "1,-2,0", "nothing is under it, and hall is 2 above it");
    refusal(floor, "9,0,0", "nothing is under it or above it");
    refusal(
        "v 4 0 -4\nv 4 0 4\nv -4 0 4\nv -4 0 -4",
        "1,0,0",
        "under it is hall, whose face there is wound downwards",
    );
    refusal(
        "v -4 -8 -4\nv -4 -8 4\nv 4 8 4\nv 4 8 -4",
        "1,2,0",
        "under it is hall, at 63 degrees too steep for its slope of 45",
    );
    refusal(
        "v -4 -4 0\nv 4 -4 0\nv 4 4 0\nv -4 4 0",
        "1,1,0.1",
        "nothing is under it or above it; the level seems to have Z up, so open it with --up z",
    );
    run(&["path", PATH], "2,0.35,4,0,0,0").assert_refused("table, which is not walkable");
}

#[test]
fn the_path_command_walks_on_a_model_with_the_step_and_slope_that_it_is_given() {
    let reached = |arguments: &[&str]| {
        let output = run(&[&["path", "--json"], arguments].concat(), "0,0,2,3,2.4,-3");
        output.json()[0]["reached"] == true
    };
    assert!(reached(&[MODEL_PATH, "--walkable", "--step", "0.5"]));
    assert!(reached(&[PATH, "--step", "0.5"]));
    assert!(!reached(&[MODEL_PATH, "--walkable"]));
    assert!(!reached(&[PATH, "--step", "0.5", "--slope", "26"]));
    for (arguments, cause) in [
        (&[MODEL_PATH][..], "--walkable makes floors of a model"),
        (&[PATH, "--walkable"], "in a scene file, give the model \"walkable\": true"),
        (&[PATH, "--step", "-1"], "--step must not be negative"),
        (&[PATH, "--slope", "120"], "--slope must be from 0 to 90 degrees"),
    ] {
        run(&[&["path"], arguments].concat(), "").assert_refused(cause);
    }
    let steep = r#"{"version": 2, "objects": [], "units": [{"position": [0, 0, 0], "slope": 91}]}"#;
    let message = format!("{:#}", scene_file::parse("s", steep).unwrap_err());
    assert!(message.contains("units[0].slope: slope must be from 0 to 90 degrees"), "{message}");
}
