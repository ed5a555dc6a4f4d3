//! Background jobs: slow work runs beside the editor and takes effect completely or not at all, and
//! navmeshes and overlays are rebuilt only when an edit affects them.

use std::time::Duration;

use raypick::app::document::{Document, Kind, PieceId};
use raypick::app::editor::tools::Handle;
use raypick::app::editor::{Arrow, Button, Command, Editor, Event, PanelValue, Toggle, ToolKind};
use raypick::app::jobs::{self, Job, Latest};
use raypick::app::scene_file;
use raypick::app::window::saving::{Destination, SaveOutcome, Saving};
use raypick::glam::{Vec3, vec2, vec3};
use raypick::testing::{Cancelled, Progress};
use serde_json::json;

use crate::helpers::inside::Inside;
use crate::helpers::user::{BALL, BALL_CENTER, User, contents};
use crate::support::{UNITS_PATH, eventually, open, random, sample};

/// Enough objects that an edit of all of them runs as a job.
const MANY: usize = 9000;

/// A user whose editor never waits for a job, as in the window.
fn user_who_does_not_wait(document: Document) -> User {
    let mut user = User::with(document);
    user.editor.set_timeout(Duration::ZERO);
    user
}

fn wait_for_jobs(editor: &mut Editor) {
    eventually("the jobs", || {
        editor.update();
        (!editor.is_busy()).then_some(())
    });
}

#[test]
fn a_panic_on_one_core_makes_the_whole_job_fail_with_its_message() {
    let job = Job::start("", |_| {
        Ok(jobs::on_all_cores(|core, cores| assert!(core + 1 < cores, "the last core")))
    });
    let error = job.wait(Duration::MAX).unwrap().unwrap_err();
    assert_eq!(error.to_string(), "an internal fault: the last core");
}

#[test]
fn latest_keeps_its_result_until_the_next_arrives_and_cancels_a_superseded_job() {
    let mut latest = Latest::default();
    let (stop_sender, stop_receiver) = std::sync::mpsc::channel();
    latest.ask(1, || Job::start("", |_| Ok("first")));
    assert!(latest.wait(Duration::MAX));
    latest.ask(1, || unreachable!("key 1 already has its result"));
    latest.ask(2, || {
        Job::start("", move |progress| {
            eventually("the cancel", || progress.set("", 0.0).err());
            stop_sender.send(())?;
            Ok("second")
        })
    });
    assert!(!latest.wait(Duration::ZERO));
    assert!(matches!(latest.last(), Some((1, Ok("first")))));
    latest.ask(3, || Job::start("", |_| Ok("third")));
    stop_receiver.recv().unwrap();
    assert!(latest.wait(Duration::MAX));
    assert!(matches!(latest.last(), Some((3, Ok("third")))));
}

#[test]
fn queued_slow_edits_give_the_same_document_as_waiting_for_each_edit() {
    let mut users = [User::with(random(MANY, 0)), user_who_does_not_wait(random(MANY, 0))];
    for user in &mut users {
        user.order(Command::SelectAll);
        user.order(Command::UseTool(ToolKind::Move));
        wait_for_jobs(&mut user.editor);
        let held = user.grab(0, Handle::Axis(0)).unwrap();
        for step in 1..=9 {
            user.move_to(user.pixel(held + Vec3::X * step as f32));
        }
        user.let_go();
        use Command::{Delete, Duplicate, Redo, Select, ToggleHidden, Undo};
        let commands =
            [Delete, Undo, Duplicate, ToggleHidden, Undo, Redo, Select(PieceId(BALL)), Delete];
        for command in commands {
            user.order(command);
        }
        wait_for_jobs(&mut user.editor);
        let document = user.editor.document();
        assert_eq!(document.piece_count(), 2 * MANY - 1);
        assert_eq!(document.hidden(), MANY);
        assert_eq!(user.editor.steps(), (4, 0));
    }
    let [waited, not_waited] = users.map(|user| contents(user.editor.document()));
    assert!(waited == not_waited, "the documents differ");
    assert!(waited[0] != contents(&random(MANY, 0))[0], "the drag moved nothing");
}

#[test]
fn picking_works_during_a_slow_edit_and_escape_cancels_the_edits_queued_behind_it_too() {
    // On a busy machine the job may finish before the editor first polls it, so retry.
    let mut user = eventually("an edit that is still running", || {
        let mut user = user_who_does_not_wait(random(MANY, 0));
        user.order(Command::SelectAll);
        wait_for_jobs(&mut user.editor);
        user.order(Command::Delete);
        user.order(Command::Undo);
        user.order(Command::Duplicate);
        user.move_to(vec2(700.0, 330.0));
        (user.editor.is_editing() && user.editor.steps() == (0, 0)).then_some(user)
    });
    assert!(user.editor.hovered().is_some());
    user.order(Command::Escape);
    assert!(!user.editor.is_busy());
    assert!(!user.editor.is_unsaved());
    assert_eq!(user.selected().len(), MANY);
    assert_eq!(user.editor.take_notice().unwrap().text, "Cancelled, with what was to follow it");
    assert!(contents(user.editor.document()) == contents(&random(MANY, 0)));
}

#[test]
fn an_edit_made_during_a_save_leaves_the_scene_unsaved_until_it_is_undone() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::with(sample());
    let path = folder.path().join("s.json");
    user.editor.enter(PieceId(BALL), PanelValue::Name("saved".into()));
    let snapshot = user.editor.snapshot();
    user.editor.enter(PieceId(BALL), PanelValue::Name("later".into()));
    user.editor.mark_saved(snapshot.save(&path, &Default::default()).unwrap());
    assert_eq!(&*user.editor.title(), "*s.json - raypick");
    assert_eq!(&*open(&path).piece(PieceId(BALL)).name(), "saved");
    user.order(Command::Undo);
    assert!(!user.editor.is_unsaved());
}

#[test]
fn a_save_that_follows_a_slow_save_as_never_writes_over_the_old_file() {
    for (name, can_be_written) in [("new.json", true), ("no such folder/new.json", false)] {
        for has_started in [false, true] {
            let folder = tempfile::tempdir().unwrap();
            let mut user = User::with(sample());
            let old = folder.path().join("old.json");
            let new = folder.path().join(name);
            user.editor.save(&old).unwrap();
            let before = std::fs::read(&old).unwrap();
            user.editor.enter(PieceId(BALL), PanelValue::Name("edited".into()));

            let mut saving = Saving::default();
            let mut results = Vec::new();
            saving.ask(Destination::Typed(new.clone()));
            if has_started {
                assert!(saving.poll(&mut user.editor, Duration::ZERO).is_none());
            }
            saving.ask(Destination::Own);
            while saving.is_busy() {
                if let Some(SaveOutcome::Done(path, saved)) =
                    saving.poll(&mut user.editor, Duration::MAX)
                {
                    results.push((path, saved.is_ok()));
                }
            }
            results.dedup();
            assert_eq!(results, [(new, can_be_written)]);
            assert_eq!(user.editor.is_unsaved(), !can_be_written);
            assert!(std::fs::read(&old).unwrap() == before, "the old file has changed");
        }
    }
}

#[test]
fn units_of_nine_sizes_wait_for_one_navmesh_each_and_then_walk() {
    let unit = |index: u8| json!({"position": [index, 0, 0], "height": 1 + index});
    let floor = json!({"shape": "plane", "point": [0, 0, 0], "normal": [0, 1, 0]});
    let scene =
        json!({"version": 1, "objects": [floor], "units": Vec::from_iter((0..9).map(unit))});
    let mut user = user_who_does_not_wait(scene_file::parse("", &scene.to_string()).unwrap());
    user.order(Command::SelectAll);
    user.move_to(user.pixel(vec3(4.0, 0.0, 2.0)));
    let goal = user.hit_point();
    user.drag(Button::Right, &[]);
    eventually("the units to arrive", || {
        user.editor.handle(Event::Elapsed(9.0));
        (!user.editor.is_moving()).then_some(())
    });
    for object in user.editor.document().units() {
        let position = object.unit.unwrap().position;
        assert!(position.distance(goal) < 1e-4, "{position} is not at {goal}");
    }
    for is_down in [true, false, true, false] {
        user.editor.handle(Event::Steer(Arrow::Up, is_down));
        user.editor.handle(Event::Elapsed(0.1));
    }
    assert_eq!(user.editor.navmeshes_built(), 9);
}

#[test]
fn changing_a_name_or_a_colour_rebuilds_neither_the_navmesh_nor_an_overlay() {
    let mut user = User::with(open(UNITS_PATH.as_ref()));
    let piece =
        user.editor.document().pieces().find(|piece| piece.object.kind == Kind::Aabb).unwrap();
    let a_box = piece.id;
    let walkable = piece.object.properties.is_walkable();
    for toggle in [Toggle::NavMesh, Toggle::Bounds, Toggle::Bvh] {
        user.order(Command::Toggle(toggle));
    }
    let retained_layers =
        |user: &User| Vec::from_iter(user.editor.layers().filter_map(|layer| layer.retained()));
    let before = retained_layers(&user);
    user.editor.enter(a_box, PanelValue::Name("another".into()));
    user.editor.enter(a_box, PanelValue::Color(Some([1, 2, 3])));
    user.order(Command::Undo);
    let reused = before
        .iter()
        .zip(retained_layers(&user))
        .filter(|(old, new)| std::sync::Arc::ptr_eq(old, new));
    assert_eq!(reused.count(), 3);
    assert_eq!(user.editor.navmeshes_built(), 1);
    assert_eq!(user.editor.steps(), (1, 1));
    user.editor.enter(a_box, PanelValue::Walkable(!walkable));
    assert_eq!(user.editor.navmeshes_built(), 2);
}

#[test]
fn an_added_object_is_hit_by_the_last_click_at_once_and_undo_removes_it_from_the_bvh_overlay() {
    let mut user = User::with(sample());
    user.order(Command::Toggle(Toggle::Bvh));
    let shown = |user: &User| user.editor.bvh().boxes.as_ref().unwrap().shown;
    let before = shown(&user);
    user.order(Command::UseTool(ToolKind::Add));
    user.click(BALL_CENTER);
    user.editor.handle(Event::CursorLeft);
    let (_, last_click) = user.editor.inspected().unwrap();
    let hit = last_click.pick.hit.unwrap();
    assert_eq!(Some(user.editor.picker().piece_of(&hit).id.0), user.editor.active());
    assert_eq!(shown(&user), before + 1);
    user.order(Command::Undo);
    assert_eq!(shown(&user), before);
}

#[test]
fn nested_progress_never_moves_back_and_is_cancelled_with_the_whole() {
    let whole = Progress::default();
    let part = whole.part(0.5, 1.0).part(0.5, 1.0);
    assert_eq!(part.set("inner", 0.5), Ok(()));
    assert_eq!(whole.get().fraction, 0.875);
    assert_eq!(whole.set("outer", 0.1), Ok(()));
    assert_eq!(whole.get().fraction, 0.875);
    whole.cancel();
    assert_eq!(part.step("inner", 0, 10), Err(Cancelled));
}
