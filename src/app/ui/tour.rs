//! The tour's card, at the bottom of the views.

use egui::{Align, Align2, Area, Button, Context, Id, Layout, Rect, vec2};

use super::Requests;
use super::style::{self, bright, muted};
use crate::app::editor::{Command, Editor, TOUR};

/// Sizes in logical pixels. The text has the same height in every step, so that the buttons stay under the cursor.
const MAX_WIDTH: f32 = 380.0;
const TEXT_HEIGHT: f32 = 50.0;
const INSET: f32 = 8.0;
const MARGIN: i8 = 10;
/// The room that is left below the card, for the label of a view's bottom edge.
const LIFT: f32 = 30.0;

pub fn show(context: &Context, editor: &Editor, views: Rect, requests: &mut Requests) {
    let Some(index) = editor.tour_step() else { return };
    let step = &TOUR[index];
    let corner = views.left_bottom() + vec2(INSET, -LIFT);
    let area = Area::new(Id::unique("tour")).pivot(Align2::LEFT_BOTTOM).fixed_pos(corner);
    let width = (views.width() - 2.0 * (INSET + f32::from(MARGIN))).clamp(0.0, MAX_WIDTH);
    style::floating_card(context, area, MARGIN, |ui| {
        ui.set_width(width);
        ui.horizontal(|ui| {
            ui.label(muted(format!("{} of {}", index + 1, TOUR.len())));
            ui.label(bright(step.title).size(15.0));
        });
        ui.vertical(|ui| {
            ui.set_min_height(TEXT_HEIGHT);
            ui.label(step.text);
        });
        ui.horizontal(|ui| {
            if ui.button("End").on_hover_text("End the tour (Esc)").clicked() {
                requests.command(Command::Tour(None));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let label = if index + 1 == TOUR.len() { "Done" } else { "Next" };
                if ui.add(Button::new(label).selected(true).min_size(vec2(60.0, 0.0))).clicked() {
                    requests.command(Command::Tour(Some(index + 1)));
                }
                if ui.add_enabled(index > 0, Button::new("Back")).clicked() {
                    requests.command(Command::Tour(index.checked_sub(1)));
                }
            });
        });
    });
}
