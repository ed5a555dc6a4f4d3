//! `raypick fit`, and picking by the volumes that it gives.

use std::path::Path;

use raypick::fit::Fit;
use raypick::glam::{DQuat, DVec3, Vec3};
use serde_json::{Value, json};

use crate::helpers::folder::{Folder, cubes};
use crate::helpers::skin::write_arm;
use crate::support::{Run, open, run};

const KINDS: [&str; 4] = ["sphere", "aabb", "capsule", "obb"];

fn fit(path: &Path, options: &[&str]) -> Run {
    run(&[&["fit", path.to_str().unwrap()], options].concat(), "")
}

fn fit_json(path: &Path, options: &[&str]) -> Vec<Value> {
    let run = fit(path, &[options, &["--json"]].concat());
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    run.json()
}

/// The hit of a ray along -Z, or null.
fn hit_at(path: &Path, [x, y]: [f64; 2], options: &[&str]) -> Value {
    let arguments = [&["cast", path.to_str().unwrap(), "--json"], options].concat();
    run(&arguments, &format!("{x},{y},50,0,0,-1")).json()[0]["hit"].clone()
}

fn scene(folder: &Folder, objects: Value) -> std::path::PathBuf {
    folder.write("scene.json", json!({"version": 3, "objects": objects}).to_string())
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() <= tolerance, "{found} against {expected}");
}

#[test]
fn each_part_gets_a_line_and_a_model_one_around_the_parts_that_it_shows() {
    let folder = Folder::new();
    folder.write("m.obj", cubes(&["a", "b", "c"]));
    let path = scene(
        &folder,
        json!([
            {"shape": "sphere", "center": [0, 9, 0], "radius": 1},
            {"shape": "model", "path": "m.obj", "parts": [{"part": "c", "hidden": true}]},
        ]),
    );

    let parts = fit_json(&path, &[]);
    assert_eq!(parts.len(), 3);
    assert_eq!(parts[1]["object"], 1);
    assert_eq!(parts[1]["part"], json!({"index": 1, "name": "b"}));
    assert_eq!([&parts[1]["hidden"], &parts[2]["hidden"]], [false, true]);
    assert_eq!(parts[1]["best"], "aabb");
    assert_eq!(
        parts[1]["aabb"],
        json!({"min": [2.0, 0.0, 0.0], "max": [3.0, 1.0, 1.0], "area": 6.0, "false_hits": 0.0})
    );
    assert_eq!(parts[1]["obb"]["rotation"], json!([0.0, 0.0, 0.0, 1.0]));
    assert_near(&parts[1]["sphere"]["false_hits"], 1.0 - 2.0 / std::f64::consts::PI, 0.001);

    let [model] = &fit_json(&path, &["--by", "model"])[..] else { panic!("expected one line") };
    assert_eq!(model.get("part"), None);
    assert_eq!(model["aabb"]["max"], json!([3.0, 1.0, 1.0]));

    let text = fit(&path, &[]).stdout;
    let row = "  best  aabb             6          0%  min (2, 0, 0), max (3, 1, 1)\n";
    assert!(text.contains(row), "{text}");
}

#[test]
fn a_stretched_mirrored_and_far_model_gets_the_volumes_of_its_vertices_in_the_world() {
    let folder = Folder::new();
    let vertices =
        [[0.0, 0.0, 0.0], [3.0, 1.0, 0.5], [1.0, 2.0, 0.0], [2.0, 0.0, 1.5], [0.5, 0.5, 1.0]]
            .map(DVec3::from);
    let obj = String::from_iter(vertices.map(|DVec3 { x, y, z }| format!("v {x} {y} {z}\n")));
    folder.write("m.obj", obj + "f 1 2 3\nf 1 4 5\n");
    let rotation = DQuat::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), 1.1);
    let position = DVec3::new(5e6, -3e5, 100.0);
    for scale in [DVec3::splat(2.5), DVec3::new(-2.0, 2.0, 2.0), DVec3::new(0.3, -4.0, 1.0)] {
        let path = scene(
            &folder,
            json!([{
                "shape": "model", "path": "m.obj",
                "position": position.to_array(), "rotation": rotation.to_array(), "scale": scale.to_array(),
            }]),
        );
        let expected =
            Fit::new(vertices.map(|vertex| (rotation * (vertex * scale)).as_vec3())).unwrap();
        let line = &fit_json(&path, &[])[0];
        for (kind, volume) in KINDS.into_iter().zip(expected.volumes()) {
            assert_near(&line[kind]["area"], volume.area(), volume.area() * 0.005);
        }
        let center = position + expected.sphere.center().as_dvec3();
        for axis in 0..3 {
            assert_near(&line["sphere"]["center"][axis], center[axis], 1e-3);
        }
    }
}

#[test]
fn every_proxy_is_the_volume_that_is_printed_and_the_written_scene_has_the_best() {
    let folder = Folder::new();
    let knot = json!({"shape": "model", "path": "builtin:knot", "scale": [1, 2, 1], "rotation": {"axis": [1, 1, 0], "degrees": 40}});
    let written = folder.path("volumes.json");
    let line =
        fit_json(&scene(&folder, json!([knot])), &["-o", written.to_str().unwrap()]).remove(0);

    for kind in KINDS {
        let by_proxy = hit_at(&scene(&folder, json!([knot])), [0.1, 0.2], &["--proxy", kind]);
        let mut volume = line[kind].as_object().unwrap().clone();
        volume.retain(|key, _| key != "area" && key != "false_hits");
        volume.insert("shape".into(), kind.into());
        let on_volume = hit_at(&scene(&folder, json!([volume])), [0.1, 0.2], &[]);
        assert!(on_volume["distance"].is_number(), "{kind}");
        assert_eq!(by_proxy["distance"], on_volume["distance"], "{kind}");
        if line["best"] == kind {
            let in_written = hit_at(&written, [0.1, 0.2], &[]);
            assert_eq!(in_written["shape"], kind);
            assert_eq!(in_written["distance"], on_volume["distance"]);
        }
    }
    assert_eq!(open(&written).objects().len(), 2);
}

#[test]
fn joints_have_their_volumes_in_their_own_space_in_any_pose_and_without_clips() {
    let folder = Folder::new();
    let lines = fit_json(&write_arm(&folder, false), &["--by", "joint"]);
    let [prop, hand, arm] = &lines[..] else { panic!("{lines:?}") };
    assert_eq!(prop["part"]["name"], "prop");
    assert_eq!(hand["joint"], json!({"index": 0, "name": "hand", "skin": 0, "node": 4}));
    assert_eq!(hand["aabb"]["min"], json!([-0.5, 0.0, 0.0]));
    assert_eq!(hand["aabb"]["max"], json!([0.5, 0.5, 0.0]));
    assert_eq!(arm["joint"]["name"], "arm");
    assert_eq!(arm["aabb"]["max"], json!([1.0, 1.0, 0.0]), "the sleeve is the arm's too");
    assert_eq!(arm["aabb"]["false_hits"], 0.0);

    let posed = fit_json(
        &write_arm(&folder, true),
        &["--by", "joint", "--animation", "Reach", "--time", "1"],
    );
    for kind in KINDS {
        assert_eq!(posed[2][kind], arm[kind]);
    }
}

#[test]
fn what_pokes_out_over_a_clip_is_the_share_of_the_area_that_leaves_the_volumes() {
    let folder = Folder::new();
    let path = write_arm(&folder, true);
    let lines = fit_json(&path, &["--by", "joint"]);
    assert_eq!(lines[1]["pokes_out"][1]["worst"], 0.0, "the hand is rigid");
    let [default_pose, reach] = &lines[2]["pokes_out"].as_array().unwrap()[..] else {
        panic!("{lines:?}")
    };
    assert_eq!(default_pose["model_worst"], 0.0);
    assert_eq!(reach["name"], "Reach");
    // The strip has an area of 4, of the arm's 6 and the model's 8. At a time t, 1 - 1 / (1 + t) of it is outside.
    assert_near(&reach["worst"], 0.5 * 4.0 / 6.0, 0.01);
    assert_near(&reach["mean"], (1.0 - std::f64::consts::LN_2) * 4.0 / 6.0, 0.01);
    assert_near(&reach["model_worst"], 0.5 * 4.0 / 8.0, 0.01);

    let text = fit(&path, &["--by", "joint"]).stdout;
    assert!(text.contains("% at 1 s, most at arm"), "{text}");
}

#[test]
fn a_pick_by_joints_follows_the_pose_and_names_the_joint_and_a_part_that_is_shown() {
    let folder = Folder::new();
    let path = write_arm(&folder, true);
    let by_joints = ["--proxy", "joints"];
    let reaching = ["--proxy", "joints", "--animation", "Reach", "--time", "1"];
    assert_eq!(
        hit_at(&path, [10.0, 10.5], &by_joints)["joint"],
        json!({"index": 0, "name": "hand"})
    );
    assert_eq!(hit_at(&path, [10.0, 5.0], &by_joints), Value::Null, "between the joints");
    assert_eq!(hit_at(&path, [10.0, 10.5], &reaching), Value::Null);
    assert_eq!(hit_at(&path, [10.0, 15.5], &reaching)["joint"]["name"], "hand");
    let prop = hit_at(&path, [3.5, 1.0], &by_joints);
    assert_eq!(prop["part"]["name"], "prop");
    assert_eq!(prop.get("joint"), None);

    let with_hidden = |hidden: &[&str]| {
        let parts = Vec::from_iter(hidden.iter().map(|part| json!({"part": part, "hidden": true})));
        let ball = json!({"shape": "sphere", "center": [10, 1, -9], "radius": 1, "name": "ball"});
        let path =
            scene(&folder, json!([{"shape": "model", "path": "arm.gltf", "parts": parts}, ball]));
        let run = run(
            &["cast", path.to_str().unwrap(), "--proxy", "joints", "--all", "--json"],
            "10,1,50,0,0,-1",
        );
        let name =
            |hit: &Value| hit["part"]["name"].as_str().or(hit["name"].as_str()).unwrap().to_owned();
        Vec::from_iter(run.json()[0]["hits"].as_array().unwrap().iter().map(name))
    };
    assert_eq!(with_hidden(&[]), ["skin", "ball"]);
    assert_eq!(with_hidden(&["skin"]), ["sleeve", "ball"]);
    assert_eq!(with_hidden(&["skin", "sleeve"]), ["ball"]);
}

#[test]
fn the_scene_that_is_written_by_joint_has_the_volumes_where_the_pose_puts_them() {
    let folder = Folder::new();
    let written = folder.path("volumes.json");
    let options =
        ["--by", "joint", "--animation", "Reach", "--time", "1", "-o", written.to_str().unwrap()];
    fit_json(&write_arm(&folder, true), &options);
    let document = open(&written);
    let names = Vec::from_iter(document.objects().map(|object| object.name().into_owned()));
    assert_eq!(names, ["arm", "prop aabb", "hand obb", "arm obb"]);
    let hand = document.pieces().find(|piece| piece.name() == "hand obb").unwrap();
    assert_eq!(hand.shape.bounds().unwrap().max(), Vec3::new(11.0, 16.0, 0.0));

    let path = scene(
        &folder,
        json!([{"shape": "model", "path": "arm.gltf", "parts": [{"part": "skin", "hidden": true}]}]),
    );
    fit_json(&path, &["--by", "joint", "-o", written.to_str().unwrap()]);
    let hidden = Vec::from_iter(open(&written).objects().map(|object| object.properties.hidden));
    assert_eq!(hidden, [false, false, true, false], "only the hand has nothing to show");
}

#[test]
fn what_cannot_be_fitted_or_written_is_named() {
    let folder = Folder::new();
    let model = folder.write("m.obj", cubes(&["a"]));
    fit(&model, &["--by", "joint"]).assert_refused("no model in m.obj has a skin");
    fit(&model, &["-o", model.to_str().unwrap()]).assert_refused("has to end in .json");
    fit(&model, &["-o", folder.path("no/v.json").to_str().unwrap()])
        .assert_refused("folder does not exist");
    run(&["fit", "--random", "3"], "").assert_refused("there is nothing to fit");

    let path = scene(&folder, json!([{"shape": "model", "path": "m.obj"}]));
    let before = folder.read("scene.json");
    fit(&path, &["-o", path.to_str().unwrap()]).assert_refused("is the file that is being read");
    assert_eq!(folder.read("scene.json"), before);

    let faceless = folder.write(
        "bad.obj",
        "o bad\nv nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\no good\nv 0 0 1\nf 2 3 4\n",
    );
    let run = fit(&faceless, &["--json"]);
    assert_eq!(run.json().len(), 1);
    assert!(
        run.stderr.contains("bad, part 0: bad is left out: it has no usable vertex"),
        "{}",
        run.stderr
    );
}
