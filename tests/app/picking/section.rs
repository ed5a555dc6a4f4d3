//! The section plane: what it cuts, its tool, and how it is saved.

use raypick::app::document::{Random, Viewpoint};
use raypick::app::editor::tools::Handle;
use raypick::app::editor::{Command, Editor, Event, Layout, ToolKind};
use raypick::app::picking::Picker;
use raypick::app::render::Renderer;
use raypick::app::scene_file;
use raypick::app::verify::VerifyOutcome;
use raypick::glam::{Vec2, Vec3, uvec2, vec3};
use raypick::{Plane, Ray};
use wgpu::Backends;

use crate::helpers::inside::Inside;
use crate::helpers::user::{User, using};
use crate::support::{VERSION_2_PATH, as_version_3, models, open, run, sample, verified, with_gpu};

#[test]
fn the_version_2_sample_opens_whole_and_is_saved_as_it_was() {
    let document = open(VERSION_2_PATH.as_ref());
    assert_eq!(document.section(), Plane::new([0.0, 2.25, 0.0], Vec3::Y).ok());
    let solid =
        Vec::from_iter(document.objects().map(|object| object.model.map(|model| model.is_solid)));
    assert_eq!(solid, [None, None, Some(false), Some(true), Some(false)]);
    assert_eq!(document.primitives().triangles, 194);
    let folder = tempfile::tempdir().unwrap();
    User::with(document).editor.save(&folder.path().join("s.json")).unwrap();
    assert_eq!(
        std::fs::read_to_string(folder.path().join("s.json")).unwrap(),
        as_version_3(include_str!("../../scenes/version-2.json"))
    );
}

#[test]
fn a_pick_is_the_first_crossing_on_the_side_that_is_kept() {
    let mut random = Random(5);
    let mut changed = 0;
    for whole in [sample(), models()] {
        let mut cut = whole.clone();
        for _ in 0..1500 {
            let plane = Plane::new(random.vector(-2.0, 2.0), random.vector(-1.0, 1.0)).unwrap();
            let origin = random.vector(-7.0, 7.0);
            let ray = Ray::new(origin, random.vector(-2.0, 2.0) - origin).unwrap();
            cut.set_section(Some(plane));
            let height = |point: Vec3| {
                plane.normal().as_dvec3().dot(point.as_dvec3() - plane.point().as_dvec3())
            };
            let next_crossing = |last: &raypick::Hit| {
                Picker::new(&whole)
                    .pick(&ray.with_range(last.distance * 1.00001, f32::INFINITY).unwrap())
            };
            let expected = std::iter::successors(Picker::new(&whole).pick(&ray), next_crossing)
                .find(|hit| height(hit.point) < 0.0);
            assert_eq!(Picker::new(&cut).pick(&ray), expected);
            assert_eq!(Picker::new(&cut).pick_all(&ray).first().copied(), expected);
            changed += usize::from(expected != Picker::new(&whole).pick(&ray));
        }
    }
    assert!(changed > 500, "{changed}");
}

#[test]
fn the_section_flag_overrides_the_file_and_walking_ignores_the_section() {
    let distance = |flags: &[&str]| {
        let arguments = ["cast", VERSION_2_PATH, "--json", "--at", "0,9,-3,0,-1,0"];
        run(&[&arguments[..], flags].concat(), "").json()[0]["hit"]["distance"].as_f64()
    };
    assert_eq!(distance(&[]), Some(9.0));
    assert_eq!(distance(&["--section", "0,3,0,0,1,0"]), Some(6.0));
    assert_eq!(distance(&["--section=0,4,0,0,-1,0"]), None);
    run(&["cast", "--section", "0,0,0,0,0,0"], "")
        .assert_refused("normal must not have zero length");
    run(&["pick", "--size", "9x9", "--section", "0,1,0"], "").assert_refused("expected 6 numbers");

    let mut document = open(VERSION_2_PATH.as_ref());
    document.set_section(Plane::new([0.0, -5.0, 0.0], Vec3::Y).ok());
    let area = document
        .walk_area(raypick::walk::Walker::new(0.3, 1.6).unwrap(), None, &Default::default())
        .unwrap();
    let path = area.path([-3.0, 0.0, -3.0], [3.0, 0.0, -3.0]).unwrap();
    assert!(path.reached, "there is a path around the ball");
    assert!(!path.direct, "the ball is in the way");
}

#[test]
fn placing_moving_flipping_and_removing_the_section_are_one_undo_step_each() {
    let scene = r#"{"version": 1, "camera": {"eye": [4, 5, 9], "target": [0, 0, 0]}, "objects": [{"shape": "aabb", "min": [-2, -2, -2], "max": [2, 2, 2]}]}"#;
    let mut user = using(scene_file::parse("", scene).unwrap(), ToolKind::Section, &[]);
    let section = |user: &User| user.editor.document().section();
    user.click(vec3(0.0, 2.0, 0.0));
    let placed = section(&user).unwrap();
    assert_eq!(placed.point().y, 2.0);
    assert_eq!(placed.normal(), Vec3::Y);
    assert!(user.editor.is_unsaved());

    let held = user.grab(0, Handle::Axis(1)).unwrap();
    user.move_to(user.pixel(held - Vec3::Y));
    assert_ne!(section(&user), Some(placed));
    user.order(Command::Escape);
    user.let_go();
    assert_eq!(section(&user), Some(placed));
    assert_eq!(user.editor.steps(), (1, 0));

    user.pull(Handle::Axis(1), |held| held - Vec3::Y);
    let moved = section(&user).unwrap();
    assert!(moved.point().distance(placed.point() - Vec3::Y) < 0.01, "{moved:?}");
    let from_above = Ray::new([1.0, 9.0, 1.0], Vec3::NEG_Y).unwrap();
    let hit = user.editor.picker().pick(&from_above).unwrap();
    assert_eq!(hit.distance, 11.0);
    assert!(!hit.front);

    let mut states = vec![None, Some(placed), Some(moved)];
    for (command, expected) in [
        (Command::FlipSection, Plane::new(moved.point(), Vec3::NEG_Y).ok()),
        (Command::SectionAcross(2), Plane::new(Vec3::ZERO, Vec3::Z).ok()),
        (Command::RemoveSection, None),
    ] {
        user.order(command);
        assert_eq!(section(&user), expected);
        states.push(expected);
    }
    for &expected in states.iter().rev().skip(1) {
        user.order(Command::Undo);
        assert_eq!(section(&user), expected);
    }
    assert!(!user.editor.is_unsaved());
    user.order(Command::Redo);
    assert_eq!(section(&user), Some(placed));
}

#[test]
fn a_face_that_lies_in_the_plane_is_kept_whole_and_every_cut_is_proved() {
    for backends in [Backends::PRIMARY, Backends::GL] {
        with_gpu(backends, |gpu| {
            let mut random = Random(9);
            let mut renderer = Renderer::offscreen(gpu);
            for round in 0..24 {
                let mut document = [sample, models][round % 2]();
                let eye = random.vector(-8.0, 8.0).with_y(random.between(2.0, 8.0));
                document.camera = Some(Viewpoint {
                    eye,
                    ortho_height: (round % 3 == 2).then_some(9.0),
                    ..Viewpoint::DEFAULT
                });
                let ray = Ray::new(eye, random.vector(-2.0, 2.0) - eye).unwrap();
                let clicked =
                    Picker::new(&document).pick(&ray).filter(|hit| hit.front && round % 4 < 3);
                let anywhere = (random.vector(-1.0, 1.0), random.vector(-1.0, 1.0));
                let (point, normal) = clicked.map_or(anywhere, |hit| (hit.point, hit.normal));
                document.set_section(Plane::new(point, normal).ok());
                if clicked.is_some() {
                    assert_eq!(Picker::new(&document).pick(&ray), clicked, "round {round}");
                }

                let mut editor = Editor::new(document.clone());
                editor.handle(Event::Layout(Layout::without_panels(uvec2(320, 200))));
                let report = verified(
                    &mut renderer,
                    Picker::new(&document),
                    &editor.draw_list(),
                    Vec2::ZERO,
                );
                assert_eq!(
                    report.outcome(),
                    VerifyOutcome::Proved,
                    "round {round}: {} {:?} {:?}",
                    report.counts,
                    report.inconclusive_reasons,
                    report.first_wrong
                );
            }
        });
    }
}
