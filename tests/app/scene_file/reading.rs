//! Reading scene files.

use raypick::app::document::{Document, Kind, PieceId, Slot};
use raypick::app::picking::Picker;
use raypick::app::{limits, scene_file};
use raypick::glam::{Quat, Vec3, vec3};
use raypick::{Ray, Shape};

use crate::support::{SAMPLE, sample};

fn error_of(text: &str) -> String {
    scene_file::parse("s.json", text).unwrap_err().to_string()
}

/// The text of a scene with one object, which is at the start of line 2.
fn with_object(object: &str) -> String {
    format!("{{\"version\": 1, \"objects\": [\n{object}\n]}}")
}

#[test]
fn the_version_1_sample_opens_whole() {
    let document = sample();
    let names: Vec<_> = document.objects().map(|object| object.name()).collect();
    assert_eq!(names, ["floor", "inlay", "stage", "crate", "card", "sphere 5", "ghost", "slope"]);
    assert_eq!(
        [1, 3].map(|index| document.piece(PieceId(index)).color()),
        [[255, 0, 0], [0xc8, 0x71, 0x37]]
    );
    assert!(document.object(Slot(2)).properties.is_walkable());
    assert!(document.object(Slot(6)).properties.hidden);
    for (index, rotation) in
        [(3, Quat::from_rotation_y(30f32.to_radians())), (4, Quat::from_xyzw(0.0, 1.0, 0.0, 3.0))]
    {
        let Shape::Obb(obb) = document.piece(PieceId(index)).shape else { panic!("not an obb") };
        assert!(obb.rotation().abs_diff_eq(rotation.normalize(), 1e-6));
    }
    let camera = document.camera.unwrap();
    assert_eq!(camera.eye, vec3(6.0, 5.0, 9.0));
    assert_eq!(camera.fov_y, 50.0);
    assert_eq!(camera.near, Some(0.1));
    assert_eq!(camera.far, Some(200.0));
    let through_the_ghost = Ray::new(vec3(0.0, 20.0, 0.0), Vec3::NEG_Y).unwrap();
    assert_eq!(
        Picker::new(&document)
            .piece_of(&Picker::new(&document).pick(&through_the_ghost).unwrap())
            .name(),
        "stage"
    );
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{SAMPLE}").encode_utf16().flat_map(to_bytes).collect()
    };
    let folder = tempfile::tempdir().unwrap();
    let variants: [Vec<u8>; 6] = [
        format!("\u{feff}{SAMPLE}").into(),
        SAMPLE.replace('\n', "\r\n").replace("  ", "\t").into(),
        SAMPLE.replace(": 1,", ": 1e0,").replace("0.5", "5E-1").into(),
        SAMPLE.replace("\"radius\"", "\"\\u0072adius\"").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let clean = sample();
    for bytes in variants {
        let path = folder.path().join("scene.JSON");
        std::fs::write(&path, bytes).unwrap();
        let document = scene_file::open(&path, Default::default(), &Default::default()).unwrap();
        let contents = |document: &Document| -> Vec<_> {
            document
                .pieces()
                .map(|piece| (piece.shape.clone(), piece.object.properties.clone()))
                .collect()
        };
        assert_eq!(contents(&document), contents(&clean));
        assert_eq!(document.camera, clean.camera);
    }
}

#[test]
fn a_mistake_is_named_by_position_path_and_expectation() {
    for (object, expected) in [
        (
            r#"{"shape":"sphere","center":[0,0,0],"radius":-1}"#,
            "2:45: objects[0].radius: radius must not be negative, found -1",
        ),
        (
            r#"{"shape":"sphere","center":[0,0,0],"radius":"1"}"#,
            "2:45: objects[0].radius: expected a number, found \"1\"",
        ),
        (
            r#"{"shape":"sphere","center":[0,1e300,0],"radius":1}"#,
            "2:31: objects[0].center[1]: expected a number between",
        ),
        (
            r#"{"shape":"sphere","center":[0,0],"radius":1}"#,
            "2:28: objects[0].center: expected a list of 3 numbers",
        ),
        (r#"{"shape":"sphere","center":[0,0,0]}"#, "2:1: objects[0].radius: expected this key"),
        (
            r#"{"shape":"sphere","centre":[0,0,0]}"#,
            "2:19: objects[0].centre: unknown key; the nearest known one is \"center\"",
        ),
        (
            r#"{"Shape":"sphere"}"#,
            "2:2: objects[0].Shape: unknown key; the nearest known one is \"shape\"",
        ),
        (
            r#"{"shape":"sphere","radius":1,"radius":2}"#,
            "2:30: objects[0].radius: this key is given twice",
        ),
        (r#"{"name":"공","shape":"cube"}"#, "2:21: objects[0].shape: expected \"aabb\", \"obb\""),
        (
            r#"{"shape":"aabb","min":[0,0,0],"max":[1,-1,1]}"#,
            "2:37: objects[0].max: max must be at least min",
        ),
        (
            r#"{"shape":"plane","point":[0,0,0],"normal":[0,0,0]}"#,
            "2:43: objects[0].normal: normal must not have zero length",
        ),
        (
            r#"{"shape":"obb","rotation":{"axis":[0,0,0],"degrees":1}}"#,
            "2:35: objects[0].rotation.axis: axis must not",
        ),
        (
            r#"{"shape":"plane","point":[0,0,0],"normal":[0,1,0],"color":"red"}"#,
            "2:59: objects[0].color: expected a colour",
        ),
        (r#"{"shape":"model"}"#, "2:1: objects[0].path: expected this key"),
        (
            r#"{"shape":"model","path":"a.fbx"}"#,
            "2:25: objects[0].path: expected the path of a .gltf,",
        ),
        (
            r#"{"shape":"model","path":"builtin:cow"}"#,
            "2:25: objects[0].path: expected \"builtin:knot\"",
        ),
        (
            r#"{"shape":"model","path":"nowhere.obj"}"#,
            "2:25: objects[0].path: cannot read \"nowhere.obj\"",
        ),
        (
            r#"{"shape":"model","scale":[1,0,1]}"#,
            "2:26: objects[0].scale: expected a scale with no zero",
        ),
        (
            r#"{"shape":"model","rotation":[0,0,0,0]}"#,
            "2:29: objects[0].rotation: rotation must not",
        ),
        (
            r#"{"shape":"model","path":"builtin:knot","scale":[3e38,1,1]}"#,
            "2:48: objects[0].scale: cannot place the part \"knot\"",
        ),
        (
            r#"{"shape":"model","path":"builtin:knot","parts":[{"name":"a"}]}"#,
            "2:49: objects[0].parts[0].part: expected this key",
        ),
        (
            r#"{"shape":"model","path":"builtin:knot","parts":[{"part":"a","nth":-1}]}"#,
            "2:67: objects[0].parts[0].nth: expected a count from 0",
        ),
        (
            r#"{"shape":"model","path":"builtin:knot","parts":[{"part":"a"},{"part":"a","nth":0}]}"#,
            "2:62: objects[0].parts[1]: this part is given twice",
        ),
        (
            r#"{"shape":"model","path":"builtin:knot","parts":{"x":{}}}"#,
            "2:49: objects[0].parts.x: expected the number of a part",
        ),
        (
            r#"{"shape":"model","path":"builtin:knot","parts":{"0":{},"0":{}}}"#,
            "2:56: objects[0].parts.0: this part is given twice",
        ),
        (r#"{"shape":"sphere","radius":NaN}"#, "2:28: objects[0].radius: not valid JSON"),
    ] {
        let message = error_of(&with_object(object));
        assert!(message.starts_with(&format!("s.json:{expected}")), "{message}");
    }
}

#[test]
fn a_bad_camera_or_version_is_refused() {
    let camera =
        |rest: &str| format!(r#"{{"version":1,"objects":[],"camera":{{"eye":[0,0,1],{rest}}}}}"#);
    for (text, expected) in [
        (camera(r#""target":[0,0,1]"#), "camera.target: target must be a different point"),
        (
            camera(r#""target":[0,0,0],"fov_y":180"#),
            "camera.fov_y: fov_y must be above 0 and below 180",
        ),
        (
            camera(r#""target":[0,0,0],"ortho_height":0"#),
            "camera.ortho_height: height must be above 0",
        ),
        (camera(r#""target":[0,0,0],"ortho_height":1,"fov_y":9"#), "found both"),
        (camera(r#""target":[0,0,0],"near":0"#), "camera.near: near must be above 0"),
        (r#"{"lights":[],"version":4}"#.to_owned(), "format version 4 is newer"),
        (
            r#"{"version":2,"objects":[],"section":{"point":[0,0,0],"normal":[0,0,0]}}"#.to_owned(),
            "section.normal: normal must not have zero length",
        ),
        (String::new(), "1:1: not valid JSON: the file is empty"),
        (r#"{"version":1,"objects":[]} x"#.to_owned(), "1:28: not valid JSON: trailing characters"),
    ] {
        assert!(error_of(&text).contains(expected), "{}", error_of(&text));
    }
}

#[test]
fn every_truncation_is_refused() {
    for end in 0..SAMPLE.trim_end().len() {
        assert!(error_of(&SAMPLE[..end]).contains("not valid JSON"));
    }
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let deep = "[".repeat(100_000);
    assert!(error_of(&with_object(&deep)).contains("not valid JSON"));
    assert!(
        error_of(&with_object(&format!("{deep}{}", "]".repeat(100_000))))
            .contains("expected an object")
    );
    let name = "n".repeat(limits::NAME_BYTES + 1);
    let named = format!(r#"{{"shape":"sphere","center":[0,0,0],"radius":1,"name":"{name}"}}"#);
    assert!(error_of(&with_object(&named)).contains("at most 1024 bytes"));

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::SCENE_FILE_BYTES + 1).unwrap();
    let error = scene_file::open(file.path(), Default::default(), &Default::default()).unwrap_err();
    assert!(format!("{error:#}").contains("larger than the limit"), "{error:#}");
}

#[test]
fn rotations_by_right_angles_are_exact() {
    for degrees in [90, 180, 270, -90, 360, 450] {
        let rotated = format!(
            r#"{{"shape":"obb","center":[0,0,0],"half_extents":[1,1,1],"rotation":{{"axis":[0,1,0],"degrees":{degrees}}}}}"#
        );
        let document = scene_file::parse("", &with_object(&rotated)).unwrap();
        for x in [-1.0, 1.0] {
            let along_a_face = Ray::new(vec3(x, 0.0, 5.0), Vec3::NEG_Z).unwrap();
            assert_eq!(
                Picker::new(&document).pick(&along_a_face).map(|hit| hit.distance),
                Some(4.0),
                "{degrees}"
            );
        }
    }
}

#[test]
fn the_showcase_has_30_to_60_named_objects_of_three_kinds() {
    let showcase = scene_file::showcase().unwrap();
    assert!((30..=60).contains(&showcase.objects().len()));
    assert!(showcase.objects().all(|object| object.properties.name.is_some()));
    for kind in [Kind::Aabb, Kind::Obb, Kind::Sphere] {
        assert!(showcase.objects().filter(|object| object.kind == kind).count() >= 10);
    }
}

#[test]
fn a_comment_and_a_decimal_comma_are_named() {
    let sphere = |center: &str, radius: &str| {
        format!(r#"{{"shape": "sphere", "center": {center}, "radius": {radius}}}"#)
    };
    let ball = sphere("[0, 0, 0]", "1");
    for (object, cause) in [
        (format!("// a ball\n{ball}"), "comment"),
        (format!("{ball} /* a ball */"), "comment"),
        (format!("# a ball\n{ball}"), "comment"),
        (sphere("[0, 0, 0] // here\n", "1"), "comment"),
        (sphere("[0, 0, 0]", "0,5"), "decimal comma"),
        (sphere("[0, 0, 0]", "\"0,5\""), "decimal comma"),
        (sphere("[0,5, 1, -2,25]", "1"), "decimal comma"),
        (sphere("[1,05, 1, 2]", "1"), "decimal comma"),
        (sphere("[0,5; 1; 2]", "1"), "decimal comma"),
    ] {
        for end in ["\n", "\r\n", "\r"] {
            let message = error_of(&with_object(&object).replace('\n', end));
            assert!(message.starts_with("s.json:2:"), "{message}");
            assert!(message.contains(cause), "{message}");
        }
    }
    assert!(error_of(&format!("{SAMPLE}// the end")).contains("comment"));
    for other_mistake in [
        sphere("[0, 5, 1, 2]", "1"),
        sphere("[0.5,1,2,3]", "1"),
        sphere("[0,1,2]", "1 2"),
        sphere("[0,1,2]", "/"),
    ] {
        let message = error_of(&with_object(&other_mistake));
        assert!(!message.contains("comma"), "{message}");
        assert!(!message.contains("comment"), "{message}");
    }
}

#[test]
fn a_file_in_an_older_encoding_opens_with_a_warning_that_names_the_guess() {
    let file = tempfile::Builder::new().suffix(".json").tempfile().unwrap();
    let start =
        br#"{"version": 1, "objects": [{"shape": "sphere", "center": [0, 0, 0], "radius": 1, "#;
    std::fs::write(&file, [&start[..], b"\"name\": \"T\xfcr zur K\xfcche\"}]}"].concat()).unwrap();
    let document = crate::support::open(file.path());
    assert_eq!(document.piece(PieceId(0)).name(), "Tür zur Küche");
    assert!(document.warnings[0].ends_with("it is not UTF-8, and was read as windows-1252"));
}

#[test]
fn a_huge_file_that_is_no_scene_is_refused_as_a_small_one_is() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [
        ("clicks.jsonl", "{\"cursor\": [1, 2]}\n{\"cursor\": [3, 4]}\n"),
        ("clicks.log", "started\n"),
        ("clicks.json", "started\n"),
    ] {
        let path = folder.path().join(name);
        let message = || {
            let opened = scene_file::open(&path, Default::default(), &Default::default());
            format!("{:#}", opened.unwrap_err())
        };
        std::fs::write(&path, start).unwrap();
        let expected = message();
        let file = std::fs::File::options().write(true).open(&path).unwrap();
        file.set_len(limits::SCENE_FILE_BYTES).unwrap();
        assert_eq!(message(), expected);
    }
}

#[test]
fn a_long_scene_file_opens_wherever_its_first_bytes_end() {
    let sphere = r#"{"shape":"sphere","center":[-1e-1,0,0],"radius":1.5,"name":"é"}"#;
    let text = with_object(&vec![sphere; 1100].join(",\n"));
    let file = tempfile::NamedTempFile::with_suffix(".json").unwrap();
    for indent in 0..=sphere.len() + 2 {
        std::fs::write(&file, " ".repeat(indent) + &text).unwrap();
        scene_file::open(file.path(), Default::default(), &Default::default()).unwrap();
    }
}
