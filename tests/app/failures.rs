//! No failure of the real window costs unsaved work.

use raypick::app::document::Document;
use raypick::app::editor::Command;
use raypick::glam::uvec2;

use crate::desktop::{Desktop, eventually, with_window_on};
use crate::support::{models, open};
use crate::user::{User, contents};

/// Leaves the showcase with one object fewer.
fn delete_the_ground(desktop: &Desktop) {
    desktop.rest();
    assert_eq!(desktop.click(uvec2(640, 520))["hit"]["name"], "ground");
    desktop.xdotool("key Delete");
    desktop.leave();
}

fn assert_rescued(desktop: &mut Desktop) {
    assert_eq!(eventually("the end", || desktop.exit_status()), 2);
    let rescued = open(&desktop.folder().join("Showcase-rescued-1.json"));
    assert_eq!(rescued.objects().len(), Document::showcase().unwrap().objects().len() - 1);
}

#[test]
fn a_lost_device_is_replaced_and_one_that_keeps_failing_leaves_the_work_in_a_file() {
    for backend in ["vulkan", "gl"] {
        with_window_on(&[], backend, 1.0, |desktop| {
            delete_the_ground(desktop);
            desktop.rest();
            let before = desktop.row(350);
            desktop.xdotool("key b key F9");
            desktop.rest();
            desktop.xdotool("key b");
            desktop.rest();
            assert!(desktop.row(350)[360..] == before[360..], "the picture is not as it was");
            assert!(desktop.on_window("getwindowname", "").starts_with("*Showcase"));
            eventually("it to give up", || {
                desktop.xdotool("key F9");
                desktop.exit_status()
            });
            assert_rescued(desktop);
        });
    }
}

#[test]
fn a_window_that_is_destroyed_leaves_the_work_in_a_file() {
    with_window_on(&[], "vulkan", 1.0, |desktop| {
        delete_the_ground(desktop);
        desktop.rest();
        desktop.on_window("windowclose", "");
        assert_rescued(desktop);
    });
}

#[test]
fn a_rescue_overwrites_nothing_and_tries_the_next_folder() {
    let (folder, mut document) = (tempfile::tempdir().unwrap(), models());
    (document.file, document.title) = (None, "yard.json".to_owned());
    let mut user = User::with(document);
    user.order(Command::Select(0));
    user.order(Command::Delete);
    let taken = folder.path().join("yard-rescued-1.json");
    std::fs::write(&taken, "other").unwrap();
    let path = user.0.rescue(&[&folder.path().join("missing"), folder.path()]).unwrap();
    assert_eq!(path, folder.path().join("yard-rescued-2.json"));
    assert_eq!(
        (contents(&open(&path)), std::fs::read_to_string(taken).unwrap()),
        (contents(user.0.original()), "other".to_owned())
    );
}
