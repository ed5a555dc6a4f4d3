//! The help card, with a page for each group of controls.

use egui::{Align2, Area, Context, Grid, Id, Order, Rect, Ui};

use super::Requests;
use super::style::{self, bright, muted};
use crate::app::editor::controls::*;
use crate::app::editor::{Command, Toggle};
use crate::app::text;

/// In logical pixels. Every page has the same size, so that the list of pages does not move.
const PAGE_SIZE: egui::Vec2 = egui::vec2(500.0, 345.0);
/// The width of the column of keys and mouse gestures.
const INPUT_WIDTH: f32 = 128.0;

struct HelpPage {
    title: &'static str,
    /// Rows that are not in the table of controls: an input, and what it does.
    mouse: &'static [(&'static str, &'static str)],
    controls: &'static [&'static [Control]],
}

const PAGES: [HelpPage; 7] = [
    HelpPage {
        title: "Start here",
        mouse: &[
            ("Point", "Light up what is under the cursor"),
            ("Click", "Select it, and print the pick"),
            ("Drag", "Look around"),
            ("Resize the window", "See that picking stays right"),
        ],
        controls: &[&[BOUNDS, VERIFY, HELP]],
    },
    HelpPage { title: "Inspecting", mouse: &[], controls: &[PICKING] },
    HelpPage {
        title: "Camera",
        mouse: &[
            ("Drag", "Orbit about the point under the cursor"),
            ("Right or middle drag", "Pan"),
            ("Wheel or pinch", "Zoom towards the cursor, and on through surfaces"),
        ],
        controls: &[CAMERA, SIDES, &[NEXT_CAMERA]],
    },
    HelpPage {
        title: "Selecting",
        mouse: &[
            ("Shift+click", "Add to the selection, or take out; in the outliner, a range"),
            ("Ctrl+click", "Step to what lies behind; in the outliner, add or take out"),
            ("Shift+drag", "Select by rectangle or lasso; with Ctrl, add"),
            ("Esc", "Cancel a drag or slow work, clear the selection, or leave a mode"),
        ],
        controls: &[SELECTING, HIDING],
    },
    HelpPage {
        title: "Building",
        mouse: &[],
        controls: &[TOOLS, &[LOCAL_AXES, SNAP], CHANGING, STEPS],
    },
    HelpPage {
        title: "Looking and walking",
        mouse: &[("Right click", "Send the unit there"), ("Arrow keys", "Steer the unit")],
        controls: &[&[WALK_AREA], LOOKS, LAYOUT],
    },
    HelpPage {
        title: "Files",
        mouse: &[(
            "Drop a file",
            "Open it, import it into your scene, or diagnose a log of clicks",
        )],
        controls: &[OPENING, SAVING, QUIT],
    },
];

impl HelpPage {
    /// Each input on the page, with what it does.
    fn rows(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let keyed =
            self.controls.iter().copied().flatten().filter(|control| !control.key.is_empty());
        self.mouse.iter().copied().chain(keyed.map(|control| (control.key, control.about)))
    }
}

#[derive(Default)]
pub struct Help {
    page: usize,
}

impl Help {
    pub fn show(&mut self, context: &Context, window: Rect, requests: &mut Requests) {
        let area =
            Area::new(Id::unique("help")).order(Order::Foreground).default_size(window.size());
        style::floating_card(context, area.anchor(Align2::CENTER_CENTER, [0.0; 2]), 18, |ui| {
            ui.heading(bright("raypick"));
            ui.label(muted("What is drawn is what is picked, at every pixel."));
            ui.add_space(10.0);
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    for (index, page) in PAGES.iter().enumerate() {
                        ui.selectable_value(&mut self.page, index, page.title);
                    }
                    ui.add_space(12.0);
                    if ui.button(START_TOUR.label).on_hover_text(START_TOUR.about).clicked() {
                        requests.actions.push(START_TOUR.action);
                    }
                    if ui.button("Close").on_hover_text("Close the help (H or Esc)").clicked() {
                        requests.command(Command::Toggle(Toggle::Help));
                    }
                });
                ui.add_space(14.0);
                let height = PAGE_SIZE.y.min(window.height() - 130.0).max(0.0);
                ui.vertical(|ui| {
                    ui.set_width(PAGE_SIZE.x);
                    ui.set_min_height(height);
                    style::scroll_area(height).show(ui, |ui| show_page(ui, &PAGES[self.page]));
                });
            });
        });
    }
}

fn show_page(ui: &mut Ui, page: &HelpPage) {
    Grid::new(page.title).min_col_width(INPUT_WIDTH).spacing([10.0, 3.0]).show(ui, |ui| {
        for (input, about) in page.rows() {
            ui.colored_label(style::KEY, text::keys(input));
            ui.label(text::keys(about));
            ui.end_row();
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_in_the_help_and_has_one_meaning() {
        for control in all().filter(|control| !control.key.is_empty()) {
            let mut rows = PAGES.iter().flat_map(HelpPage::rows);
            assert!(rows.any(|row| row == (control.key, control.about)), "{}", control.key);
            let meanings = all().filter(|candidate| candidate.key == control.key).count();
            assert_eq!(meanings, 1, "{}", control.key);
        }
    }
}
