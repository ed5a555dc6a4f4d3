//! The table from which a proxy is chosen, with each one's area and false hits.

use egui::{Align, Label, Layout, RichText, Ui, vec2};

use super::Requests;
use super::style::{self, muted};
use crate::app::editor::Command;
use crate::app::editor::card::{ProxyFigures, ProxyRow};

/// The widths of the columns of figures, in logical pixels.
const AREA_WIDTH: f32 = 46.0;
const FALSE_HITS_WIDTH: f32 = 46.0;

const ABOUT_AREA: &str =
    "The area of the volume's surface. The less it is, the fewer rays meet the volume";
const ABOUT_FALSE_HITS: &str = "Of the lines from all directions that meet the volume, the share that meets no triangle. \
                                Point at a row to see them from here";

pub fn show(ui: &mut Ui, rows: Vec<ProxyRow>, requests: &mut Requests) {
    if rows.iter().any(|row| row.figures.is_some()) {
        ui.horizontal(|ui| {
            from_the_right(ui, |ui| {
                cell(ui, FALSE_HITS_WIDTH, muted("false hits").small())
                    .on_hover_text(ABOUT_FALSE_HITS);
                cell(ui, AREA_WIDTH, muted("area").small()).on_hover_text(ABOUT_AREA);
            });
        });
    }
    for ProxyRow { proxy, is_chosen, figures } in rows {
        let row = ui.horizontal(|ui| {
            if ui.radio(is_chosen, proxy.label()).clicked() {
                requests.command(Command::PickBy(proxy));
            }
            let Some(ProxyFigures { area, false_hits, is_best }) = figures else { return };
            let color = if is_best { style::GOOD } else { style::TEXT };
            from_the_right(ui, |ui| {
                cell(ui, FALSE_HITS_WIDTH, RichText::new(false_hits).color(color));
                ui.label(RichText::new(area).color(color));
                if is_best {
                    ui.label(RichText::new("best").small().color(color));
                }
            });
        });
        // The gap between two rows counts as theirs, or the volume would blink as the cursor crosses it.
        let gap = ui.spacing().item_spacing.y;
        if ui.rect_contains_pointer(row.response.rect.expand2(vec2(0.0, gap / 2.0))) {
            requests.pointed_proxy = Some(proxy);
        }
    }
}

fn from_the_right(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::right_to_left(Align::Center), contents);
}

/// Text at the right end of a cell.
fn cell(ui: &mut Ui, width: f32, text: RichText) -> egui::Response {
    let size = vec2(width, ui.available_height());
    let contents = |ui: &mut Ui| {
        ui.set_min_width(width);
        ui.add(Label::new(text).extend())
    };
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), contents).inner
}
