//! Progress bars: for opening a document, and for a picture that takes many frames.

use egui::{Align2, FontId, Rect, Ui, vec2};

use super::style;
use crate::app::progress::Stage;

/// In place of everything else.
pub fn loading(ui: &Ui, stage: Stage) {
    let window = ui.max_rect();
    let track = Rect::from_center_size(window.center(), vec2(window.width().min(400.0) * 0.8, 6.0));
    let above = track.center_top() - vec2(0.0, 12.0);
    let title = format!("{}…", stage.name);
    ui.painter().text(above, Align2::CENTER_BOTTOM, title, FontId::proportional(16.0), style::TEXT);
    bar(ui, track, stage.share);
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
