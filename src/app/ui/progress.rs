//! Progress bars: for a slow job, and for a picture that takes many frames.

use egui::{Align, Align2, Area, Context, FontId, Label, Layout, Rect, Sense, Ui, vec2};

use super::Requests;
use super::style::{self, bright, muted};
use crate::app::jobs::Activity;

/// The card lies over the scene, which stays in use.
pub fn job(context: &Context, views: Rect, activity: &Activity, requests: &mut Requests) {
    let Activity { title, stage } = activity;
    let area = Area::new(egui::Id::unique("loading"))
        .pivot(Align2::CENTER_CENTER)
        .fixed_pos(views.center());
    area.show(context, |ui| {
        style::card_frame().inner_margin(14).show(ui, |ui| {
            ui.set_width((views.width() - 40.0).clamp(0.0, 320.0));
            ui.spacing_mut().item_spacing.y = 8.0;
            ui.add(Label::new(bright(title)).truncate());
            let (track, _) =
                ui.allocate_exact_size(vec2(ui.available_width(), 6.0), Sense::hover());
            bar(ui, track, stage.share);
            ui.horizontal(|ui| {
                ui.label(muted(format!("{}…", stage.name)));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if ui.button("Cancel").on_hover_text("Stop this (Esc)").clicked() {
                        requests.cancels_job = true;
                    }
                });
            });
        });
    });
}

/// Says that the picture is not the whole scene yet. It is only paint, so picks pass through it.
pub fn drawing(ui: &Ui, views: Rect, share: f32) {
    let card = Rect::from_center_size(views.center_bottom() - vec2(0.0, 34.0), vec2(190.0, 40.0));
    if views.contains_rect(card) {
        ui.painter().rect_filled(card, 6, style::PANEL);
        let (at, title) = (
            card.center_top() + vec2(0.0, 6.0),
            format!("Drawing objects: {:.0}%", (share * 100.0).floor()),
        );
        ui.painter().text(at, Align2::CENTER_TOP, title, FontId::proportional(13.0), style::TEXT);
        bar(
            ui,
            Rect::from_center_size(card.center_bottom() - vec2(0.0, 10.0), vec2(166.0, 4.0)),
            share,
        );
    }
}

fn bar(ui: &Ui, track: Rect, share: f32) {
    ui.painter().rect_filled(track, 3, style::RULE);
    ui.painter().rect_filled(
        track.with_max_x(track.left() + track.width() * share),
        3,
        style::ACCENT,
    );
}
