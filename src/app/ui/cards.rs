//! A card in the corner of the views for each mode that is on: its legend and its settings.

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

pub fn show(
    context: &Context,
    editor: &Editor,
    status: &Status,
    views: Rect,
    requests: &mut Requests,
) {
    let (volumes, frozen, shift) = (editor.volumes(), editor.frozen(), editor.verify_shift());
    let deepest = editor.tree().deepest();
    let tool = tool_card::title(editor.tool());
    let (has_unit, walk_area) = (editor.active_unit().is_some(), editor.walk_overlay());
    if tool.is_none()
        && !has_unit
        && !walk_area.is_on()
        && !volumes.is_on()
        && deepest.is_none()
        && editor.proxy().is_none()
        && frozen.is_none()
        && shift.is_none()
    {
        return;
    }
    let corner = views.right_top() + vec2(-INSET, INSET);
    Area::new(egui::Id::unique("cards"))
        .pivot(Align2::RIGHT_TOP)
        .fixed_pos(corner)
        .constrain(false)
        .show(context, |ui| {
            ui.shrink_clip_rect(views);
            let height = (views.height() - 2.0 * INSET).max(0.0);
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                if let Some(title) = tool {
                    card(ui, &title, |ui| tool_card::show(ui, editor, requests));
                }
                if has_unit {
                    card(ui, "Walking", |ui| walk_card::route(ui, editor.route_to_cursor()));
                }
                if walk_area.is_on() {
                    card(ui, "Walkable area", |ui| walk_card::area(ui, walk_area));
                }
                if volumes.is_on() {
                    card(ui, "Bounding volumes", |ui| bounds(ui, volumes, requests));
                }
                if let Some(deepest) = deepest {
                    card(ui, "Tree", |ui| tree(ui, editor.tree(), deepest, requests));
                }
                if let Some(chosen) = editor.proxy() {
                    card(ui, "Pick models by", |ui| {
                        proxies(ui, editor, chosen, status.scores, requests)
                    });
                }
                if frozen.is_some() {
                    card(ui, "Frozen ray", |ui| frozen_ray(ui, requests));
                }
                if let Some(shift) = shift {
                    card(ui, "Verify", |ui| verify(ui, shift, status, requests));
                }
            });
        });
}

fn card(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    style::card_frame().show(ui, |ui| {
        ui.set_width(CARD_WIDTH);
        ui.label(bright(title));
        contents(ui);
    });
    ui.add_space(3.0);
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
        ui.label(muted("wrong").small()).on_hover_text("The share of the view in which the ray finds another object or part than triangles would");
        ui.label(muted("a pick").small()).on_hover_text("The mean time of a pick, over the whole view");
        ui.end_row();
        for proxy in Proxy::ALL {
            if ui.radio(proxy == chosen, proxy.label()).clicked() {
                requests.command(Command::PickBy(proxy));
            }
            let score = scores.into_iter().flatten().find(|score| score.proxy == proxy);
            ui.label(score.map_or("…".to_owned(), |score| format!("{:.1}%", score.share_wrong * 100.0)));
            ui.label(score.map_or("…".to_owned(), |score| format!("{} ns", score.time.as_nanos())));
            ui.end_row();
        }
    });
    ui.label(muted("Verify (V) shows where it is wrong.").small());
}

fn frozen_ray(ui: &mut Ui, requests: &mut Requests) {
    ui.label(muted("It enters at full dots and leaves at hollow ones. Select a box to see its slab planes.").small());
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
            "The ray and the GPU agree on object, triangle and depth",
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
}
