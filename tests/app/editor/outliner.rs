//! The outliner: its rows, folding and search, and selecting, hiding and isolating through it.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use raypick::app::document::{Document, PieceId, Random, Slot};
use raypick::app::editor::outliner::{
    Outliner, OutlinerListing, RowAction, RowRange, unfolded_row_count,
};
use raypick::app::editor::{Command, PanelValue};
use raypick::app::render::Renderer;
use raypick::glam::{Vec2, vec2};
use serde_json::json;

use crate::document::import::{Gltf, open, try_open};
use crate::helpers::inside::Inside;
use crate::helpers::user::User;
use crate::support::{models, random, verified, with_gpu};

/// A model with nested nodes. Its parts are, in order: hub, body, tyre, flag.
fn car() -> Gltf {
    let mut file = Gltf::square(json!({}));
    file.json["scenes"] = json!([{"nodes": [2, 5]}]);
    file.json["nodes"] = json!([
        {"name": "Hub", "mesh": 0},
        {"name": "wheel", "children": [0, 3]},
        {"name": "body", "mesh": 0, "children": [1, 4]},
        {"name": "tyre", "mesh": 0},
        {"name": "joint with nothing"},
        {"name": "flag", "mesh": 0},
    ]);
    file
}

/// A ball, two cars, and a ball.
fn garage() -> Document {
    let ball = json!({"shape": "sphere", "center": [0, 0, 0], "radius": 1});
    let car_entry = json!({"shape": "model", "path": "props/car.glb"});
    let scene = json!({"version": 1, "objects": [ball, car_entry, car_entry, ball]}).to_string();
    try_open(&[("s.json", scene.as_bytes()), ("props/car.glb", &car().glb())]).unwrap()
}

/// An editor with an outliner, as the side panel has them.
struct Panel {
    user: User,
    outliner: Outliner,
}

impl Panel {
    fn new(document: Document) -> Self {
        Self { user: User::with(document), outliner: Outliner::default() }
    }

    fn listing(&mut self, query: &str) -> Arc<OutlinerListing> {
        let editor = &self.user.editor;
        self.outliner.listing(editor.document(), editor.history().position(), query, Duration::MAX)
    }

    /// The name of each row, indented by one space for each level.
    fn lines(&mut self, query: &str) -> Vec<String> {
        let listing = self.listing(query);
        let items = (0..listing.row_count()).map(|row| listing.item(row));
        let document = self.user.editor.document();
        items.map(|item| " ".repeat(item.depth() as usize) + &item.name(document)).collect()
    }

    fn toggle_folded(&mut self, row: usize) {
        let item = self.listing("").item(row);
        self.outliner.toggle_folded(self.user.editor.document(), &item);
    }

    fn act(&mut self, query: &str, range: Range<usize>, action: RowAction) {
        let listing = self.listing(query);
        self.user.editor.act_on(RowRange { listing, range }, action);
    }

    fn hidden(&self) -> Vec<usize> {
        self.user
            .editor
            .document()
            .pieces()
            .filter(|piece| !piece.is_drawn)
            .map(|piece| piece.id.0)
            .collect()
    }
}

#[test]
fn a_model_unfolds_into_its_hierarchy_and_is_named_after_its_file() {
    let mut panel = Panel::new(garage());
    assert_eq!(panel.lines(""), ["sphere 0", "car", "car", "sphere 3"]);
    panel.toggle_folded(2);
    let open_car = ["car", " body", "  body", "  wheel", "   Hub", "   tyre", " flag"];
    assert_eq!(panel.lines("")[2..9], open_car);
    panel.toggle_folded(5);
    assert_eq!(panel.lines("")[4..], ["  body", "  wheel", " flag", "sphere 3"]);
    // The second car's tyre, and then the first's.
    let document = panel.user.editor.document();
    assert_eq!(panel.outliner.reveal(document, PieceId(7), false), 7);
    assert_eq!(panel.outliner.reveal(document, PieceId(3), false), 6);
    assert_eq!(Panel::new(open("car.glb", car().glb())).lines(""), open_car);
    let hut = Panel::new(open("hut.obj", include_str!("../../scenes/hut.obj"))).lines("");
    assert_eq!(hut, ["hut", " walls", " roof"]);
}

#[test]
fn row_actions_select_and_hide_ranges_and_groups() {
    let mut panel = Panel::new(garage());
    panel.lines("");
    panel.toggle_folded(1);
    for (rows, action, selected) in [
        (4..5, RowAction::Select, &[1, 3][..]),
        (0..4, RowAction::Select, &[0, 2]),
        (7..9, RowAction::Add, &[0, 2, 4, 5, 6, 7, 8]),
        (8..9, RowAction::ToggleSelected, &[0, 2, 4]),
        (1..2, RowAction::ToggleSelected, &[0, 1, 2, 3, 4]),
    ] {
        panel.act("", rows, action);
        assert_eq!(panel.user.selected(), selected);
    }
    for (row, hidden) in
        [(4, &[1, 3][..]), (1, &[1, 2, 3, 4]), (7, &[1, 2, 3]), (1, &[1, 2, 3, 4]), (1, &[])]
    {
        panel.act("", row..row + 1, RowAction::ToggleHidden);
        assert_eq!(panel.hidden(), hidden);
    }
    assert_eq!(panel.user.editor.steps(), (5, 0));
}

#[test]
fn a_search_finds_objects_groups_and_parts_by_all_its_words_and_follows_a_rename() {
    let mut panel = Panel::new(garage());
    assert_eq!(panel.lines("hUB"), ["   Hub"; 2]);
    assert_eq!(panel.lines("3 sph"), ["sphere 3"]);
    assert_eq!(panel.lines("joint"), Vec::<String>::new());
    panel.act("whe", 0..2, RowAction::Select);
    assert_eq!(panel.user.selected(), [1, 3, 5, 7]);
    panel.user.editor.enter(PieceId(4), PanelValue::PartName("wheel flag".into()));
    assert_eq!(panel.lines("whe"), ["  wheel", " wheel flag", "  wheel"]);
}

#[test]
fn the_rows_cover_every_object_and_piece_in_order_after_any_folding_and_deleting() {
    let mut panel = Panel::new(garage());
    let mut random = Random(9);
    for _ in 0..400 {
        let count = panel.listing("").row_count();
        let row = random.between(0.0, count as f32) as usize;
        match random.between(0.0, 10.0) as usize {
            _ if count == 0 => panel.user.order(Command::Undo),
            0 | 1 => panel.user.order(Command::Undo),
            choice @ (2 | 3) => {
                panel.act("", row..row + 1, RowAction::Select);
                panel.user.order([Command::Delete, Command::Duplicate][choice - 2]);
            }
            _ => panel.toggle_folded(row),
        }
        let listing = panel.listing("");
        let document = panel.user.editor.document();
        let items = Vec::from_iter((0..listing.row_count()).map(|row| listing.item(row)));

        let object_rows = items.iter().filter(|item| item.depth() == 0);
        let listed_slots = Vec::from_iter(object_rows.map(|item| item.slot));
        assert_eq!(listed_slots, Vec::from_iter(document.objects().map(|object| object.slot)));

        let all_rows = RowRange { listing: listing.clone(), range: 0..items.len() };
        let mut listed_pieces = all_rows.pieces(document);
        listed_pieces.sort();
        let live_pieces = document.pieces().filter(|piece| !piece.object.is_deleted);
        assert_eq!(listed_pieces, Vec::from_iter(live_pieces.map(|piece| piece.id)));

        for row in 0..items.len() {
            assert_eq!(listing.matching_row(&listing, row), Some(row));
        }
    }
}

#[test]
fn the_outliner_handles_100_000_rows_and_100_000_levels() {
    const COUNT: usize = 100_000;
    let mut panel = Panel::new(random(COUNT, 0));
    panel.act("", 5..COUNT - 5, RowAction::Select);
    assert_eq!(panel.user.selected().len(), COUNT - 10);
    let matches = [29999, 59999, 89999, 99992, 99995, 99998].map(|index| format!("sphere {index}"));
    assert_eq!(panel.lines("sphere 9999"), matches);

    let mut chain = Gltf::square(json!({}));
    let links =
        (1..COUNT).map(|next| json!({"children": [next], "mesh": (next == 1).then_some(0)}));
    chain.json["nodes"] = links.chain([json!({"name": "tip", "mesh": 0})]).collect();
    let mut panel = Panel::new(open("chain.glb", chain.glb()));
    let listing = panel.listing("");
    assert_eq!(listing.row_count(), COUNT + 2);
    assert_eq!(listing.item(COUNT + 1).depth() as usize, COUNT);
}

#[test]
fn isolating_changes_what_is_drawn_and_picked_and_nothing_that_is_saved() {
    with_gpu(wgpu::Backends::PRIMARY, |gpu| {
        let mut panel = Panel::new(models());
        let count = panel.user.editor.document().pieces().len();
        let before = panel.hidden();
        panel.user.order(Command::Select(PieceId(1)));
        panel.user.order(Command::ToggleIsolated);
        assert_eq!(panel.hidden().len(), count - 1);
        assert!(!panel.user.editor.is_unsaved());
        let user = &mut panel.user;
        let mut hovered = std::collections::BTreeSet::new();
        for index in 0..1200 {
            user.move_to(vec2(
                300.0 + (index % 40) as f32 * 20.0,
                30.0 + (index / 40) as f32 * 20.0,
            ));
            hovered.insert(user.editor.hovered());
        }
        assert_eq!(hovered, [None, Some(1)].into());
        let report = verified(
            &mut Renderer::offscreen(gpu),
            user.editor.picker(),
            &user.editor.draw_list(),
            Vec2::ZERO,
        );
        assert_eq!(report.counts.wrong, 0);
        user.order(Command::ToggleIsolated);
        assert_eq!(panel.hidden(), before);
        // Deleting everything that is isolated ends the isolation.
        for command in [Command::ToggleIsolated, Command::Delete, Command::Undo] {
            panel.user.order(command);
        }
        assert_eq!(panel.hidden(), before);
    });
}

#[test]
fn deleting_a_part_says_that_it_takes_the_whole_model() {
    let mut panel = Panel::new(garage());
    panel.user.order(Command::Select(PieceId(2)));
    panel.user.order(Command::Delete);
    assert!(panel.user.editor.take_notice().unwrap().starts_with("Deleted all of car"));
    panel.act("", 1..2, RowAction::Select);
    panel.user.order(Command::Delete);
    assert_eq!(panel.user.editor.take_notice(), None);
    assert_eq!(panel.lines("").len(), 2);
}

#[test]
fn nodes_without_parts_ask_for_no_room() {
    // The model, its groups body and wheel, and four parts.
    assert_eq!(unfolded_row_count(&garage(), Slot(1)), 7);
    let mut skeleton = car();
    for node in [0, 2, 3] {
        skeleton.json["nodes"][node].as_object_mut().unwrap().remove("mesh");
    }
    let one_part = try_open(&[("m.glb", &skeleton.glb())]).unwrap();
    assert_eq!(unfolded_row_count(&one_part, Slot(0)), 1);
}
