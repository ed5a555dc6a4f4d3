//! The card that says why a file was not opened or saved, or what was skipped in opening it.

use egui::{Align2, Area, Context, Rect, RichText, ScrollArea, vec2};

use super::Requests;
use super::style::{self, muted};
use crate::app::text;

/// Logical pixels.
const WIDTH: f32 = 420.0;
const INSET: f32 = 8.0;
/// A scene's models may have many between them. The terminal gets all.
const MAX_LINES: usize = 50;

#[derive(Default)]
pub struct Messages {
    /// The heading of an error; `None` for warnings.
    failure: Option<&'static str>,
    lines: Vec<String>,
}

impl Messages {
    pub fn of_error(heading: &'static str, error: &anyhow::Error) -> Self {
        Self { failure: Some(heading), lines: vec![format!("{error:#}")] }
    }

    pub fn of_warnings(warnings: &[String]) -> Self {
        Self { failure: None, lines: warnings.to_vec() }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub(super) fn show(&self, context: &Context, views: Rect, requests: &mut Requests) {
        if self.is_empty() {
            return;
        }
        let area =
            Area::new(egui::Id::unique("messages")).pivot(Align2::LEFT_BOTTOM).constrain(false);
        area.fixed_pos(views.left_bottom() + vec2(INSET, -INSET)).show(context, |ui| {
            ui.shrink_clip_rect(views);
            style::card_frame().show(ui, |ui| {
                ui.set_width(WIDTH.min(views.width() - 40.0).max(0.0));
                ui.horizontal(|ui| {
                    ui.label(match self.failure {
                        Some(heading) => RichText::new(heading).color(style::BAD),
                        None => RichText::new(format!(
                            "Opened, with {}",
                            text::count(self.lines.len(), "warning")
                        ))
                        .color(style::ACCENT),
                    });
                    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                        if ui.small_button("Dismiss").on_hover_text("Close this (Esc)").clicked() {
                            requests.dismisses_messages = true;
                        }
                    });
                });
                let height = views.height() * 0.3;
                ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(
                    ui,
                    |ui| {
                        self.lines.iter().take(MAX_LINES).for_each(|line| _ = ui.label(line));
                        if self.lines.len() > MAX_LINES {
                            ui.label(muted(format!(
                                "and {} more",
                                text::grouped(self.lines.len() - MAX_LINES)
                            )));
                        }
                    },
                );
            });
        });
    }
}
