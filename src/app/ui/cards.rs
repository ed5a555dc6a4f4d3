//! A card for each mode that is on: its legend and its settings.

use egui::{Align2, Area, Context, Grid, Rect, ScrollArea, Slider, Ui, vec2};
use glam::Vec2;

use super::style::{self, bright, muted};
use super::{Requests, Status, tool_card, walk_card};
use crate::app::document::Proxy;
use crate::app::editor::{Command, Editor, Overlay, TreeOverlay, Vantage, VolumeKind, Volumes};
use crate::app::text;
use crate::app::verify::{Score, Verdict};

/// Logical pixels.
const CARD_WIDTH: f32 = 196.0;
const INSET: f32 = 8.0;
const MIN_VIEW_WIDTH: f32 = 600.0;

/// Whether they go in the side panel, since they would cover much of a view.
pub fn are_docked(editor: &Editor, views_width: f32) -> bool {
    editor.views().count() > 1 || views_width < MIN_VIEW_WIDTH
}

pub fn in_corner(
    context: &Context,
    editor: &Editor,
    status: &Status,
    views: Rect,
    requests: &mut Requests,
) {
    let cards = all(editor, status);
    if cards.is_empty() {
        return;
    }
    let corner = views.right_top() + vec2(-INSET, INSET);
    let area = Area::new(egui::Id::unique("cards")).pivot(Align2::RIGHT_TOP).fixed_pos(corner);
    area.constrain(false).show(context, |ui| {
        ui.shrink_clip_rect(views);
        let height = (views.height() - 2.0 * INSET).max(0.0);
        let scroll = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        scroll.show(ui, |ui| stack(ui, cards, CARD_WIDTH, requests));
    });
}

pub fn docked(ui: &mut Ui, editor: &Editor, status: &Status, requests: &mut Requests) {
    let width = ui.available_width() - style::card_frame().total_margin().sum().x;
    stack(ui, all(editor, status), width.max(0.0), requests);
}

/// A title, and what is under it.
type Card<'a> = (String, Box<dyn FnOnce(&mut Ui, &mut Requests) + 'a>);

fn card<'a>(title: &str, contents: impl FnOnce(&mut Ui, &mut Requests) + 'a) -> Card<'a> {
    (title.to_owned(), Box::new(contents))
}

fn all<'a>(editor: &'a Editor, status: &'a Status) -> Vec<Card<'a>> {
    let (volumes, walk_area) = (editor.volumes(), editor.walk_overlay());
    let cards = [
        tool_card::title(editor.tool())
            .map(|title| card(&title, |ui, asks| tool_card::show(ui, editor, asks))),
        editor
            .active_unit()
            .map(|_| card("Walking", |ui, _| walk_card::route(ui, editor.route_to_cursor()))),
        walk_area.is_on().then(|| card("Walkable area", |ui, _| walk_card::area(ui, walk_area))),
        volumes.is_on().then(|| card("Bounding volumes", |ui, asks| bounds(ui, volumes, asks))),
        editor
            .tree()
            .deepest()
            .map(|deepest| card("Tree", move |ui, asks| tree(ui, editor.tree(), deepest, asks))),
        editor.proxy().map(|chosen| {
            card("Pick models by", move |ui, asks| proxies(ui, editor, chosen, status.scores, asks))
        }),
        editor.frozen().map(|_| card("Frozen ray", frozen_ray)),
        editor
            .verify_shift()
            .map(|shift| card("Verify", move |ui, asks| verify(ui, shift, status, asks))),
    ];
    cards.into_iter().flatten().collect()
}

fn stack(ui: &mut Ui, cards: Vec<Card>, width: f32, requests: &mut Requests) {
    for (title, contents) in cards {
        style::card_frame().show(ui, |ui| {
            ui.set_width(width);
            ui.label(bright(title));
            contents(ui, requests);
        });
        ui.add_space(3.0);
    }
}

fn bounds(ui: &mut Ui, volumes: &Volumes, requests: &mut Requests) {
    for kind in VolumeKind::ALL {
        let label = match kind {
            VolumeKind::Aabb => "AABBs",
            VolumeKind::Obb => "OBBs",
            VolumeKind::Sphere => "Spheres",
            VolumeKind::World => "Their world AABBs, dashed",
        };
        let label = egui::RichText::new(label).color(style::rgba(kind.color()));
        if ui.checkbox(&mut volumes.shows(kind), label).changed() {
            requests.command(Command::ToggleVolumeKind(kind));
        }
    }
    nearest_only(ui, volumes.overlay());
}

fn nearest_only(ui: &mut Ui, overlay: &Overlay) {
    if overlay.is_partial() {
        ui.label(muted(format!("Showing the nearest {}.", text::grouped(overlay.shown()))).small());
    }
}

fn tree(ui: &mut Ui, tree: &TreeOverlay, deepest: usize, requests: &mut Requests) {
    if deepest == 0 {
        ui.label(muted("It is empty: planes have no box, and every ray tests them.").small());
        return;
    }
    let mut level = tree.level();
    ui.spacing_mut().slider_width = 104.0;
    ui.add(Slider::new(&mut level, 0..=deepest).text("depth"));
    if level != tree.level() {
        requests.command(Command::SetTreeLevel(level));
    }
    for (color, name, about) in [
        (TreeOverlay::LEVEL_COLOR, "boxes at this depth", "Solid for a node, dashed for an object"),
        (TreeOverlay::VISITED_COLOR, "nodes that the ray visits", "Bold at this depth"),
        (TreeOverlay::TESTED_COLOR, "shapes that it tests", "Their world AABBs"),
    ] {
        style::legend(ui, style::rgba(color), name).on_hover_text(about);
    }
    nearest_only(ui, tree.overlay());
}

fn proxies(
    ui: &mut Ui,
    editor: &Editor,
    chosen: Proxy,
    scores: Option<&[Score]>,
    requests: &mut Requests,
) {
    if editor.document().triangles() == 0 {
        ui.label(muted("This scene has no models. Drop one on the window.").small());
        return;
    }
    Grid::new("proxies").min_col_width(48.0).spacing([6.0, 3.0]).show(ui, |ui| {
        ui.label("");
        for (heading, about) in [
            ("wrong", "The share of the view that gets another object or part than by triangles"),
            ("a pick", "The mean time of a pick, over the whole view"),
        ] {
            ui.label(muted(heading).small()).on_hover_text(about);
        }
        ui.end_row();
        for proxy in Proxy::ALL {
            if ui.radio(proxy == chosen, proxy.label()).clicked() {
                requests.command(Command::PickBy(proxy));
            }
            let score = scores.into_iter().flatten().find(|score| score.proxy == proxy);
            ui.label(
                score
                    .map_or("…".to_owned(), |score| format!("{:.1}%", score.share_wrong * 100.0)),
            );
            ui.label(score.map_or("…".to_owned(), |score| format!("{} ns", score.time.as_nanos())));
            ui.end_row();
        }
    });
    ui.label(muted("Verify (V) shows where it is wrong.").small());
}

fn frozen_ray(ui: &mut Ui, requests: &mut Requests) {
    for line in [
        "Drag to see it from outside. It enters at full dots and leaves at hollow ones.",
        "Select a box to see its slab planes.",
    ] {
        ui.label(muted(line).small());
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (label, about, vantage) in [
            ("Beside", "Look at the ray from the side", Vantage::Beside),
            ("Near plane", "Look at the eye and the near plane", Vantage::NearPlane),
            ("Back", "Go back to the camera that made the ray", Vantage::ItsCamera),
        ] {
            if ui.button(label).on_hover_text(about).clicked() {
                requests.command(Command::LookAtFrozenRay(vantage));
            }
        }
    });
}

fn verify(ui: &mut Ui, shift: Vec2, status: &Status, requests: &mut Requests) {
    let counts = status.report.map(|report| report.counts);
    for (verdict, name, about, count) in [
        (
            Verdict::Same,
            "same",
            "The ray and the GPU agree on object, triangle and depth, and so do volumes drawn as plain triangles",
            counts.map(|counts| counts.same),
        ),
        (
            Verdict::Edge,
            "edge",
            "They differ only by a boundary within 1/16 pixel",
            counts.map(|counts| counts.edge),
        ),
        (
            Verdict::Tie,
            "tie",
            "Two surfaces lie at the same depth here",
            counts.map(|counts| counts.tie),
        ),
        (
            Verdict::WrongObject,
            "wrong",
            "Solid where the object differs, tinted where only the depth does",
            counts.map(|counts| counts.wrong),
        ),
    ] {
        ui.horizontal(|ui| {
            style::swatch(ui, verdict.color().map_or(style::RULE, style::rgb));
            ui.label(name).on_hover_text(about);
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.label(count.map_or("…".to_owned(), text::grouped));
            });
        });
    }
    ui.label(muted("Make it fail: shift the ray, in pixels.").small());
    let mut moved = shift;
    ui.spacing_mut().slider_width = 118.0;
    for (axis, name) in ["x", "y"].into_iter().enumerate() {
        ui.add(
            Slider::new(&mut moved[axis], -1.0..=1.0).step_by(0.05).fixed_decimals(2).text(name),
        );
    }
    if moved != shift {
        requests.command(Command::ShiftVerify(moved));
    }
    // Last, or it would move the sliders while they are dragged.
    for doubt in status.report.iter().flat_map(|report| &report.doubts) {
        ui.label(egui::RichText::new(format!("Cannot tell: {doubt}.")).color(style::BAD).small());
    }
}
