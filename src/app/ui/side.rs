//! The side panel: the inspector or the selection's properties above, the outliner below.
//!
//! Its sizes are kept here, not by egui, for two reasons. Text that does not fit must never widen
//! it, or the viewport would change with what is under the cursor. And a window that was tiny for a
//! moment must not leave it tiny.

use egui::{CursorIcon, Margin, Rect, ScrollArea, Stroke, Ui, UiBuilder};

use super::inspector::Inspector;
use super::outliner::OutlinerPanel;
use super::properties::SelectionTab;
use super::style::{self, bright, drag_handle, muted};
use super::virtual_list::ROW_HEIGHT;
use super::{Requests, Status, cards};
use crate::app::document::Document;
use crate::app::editor::card::Formulas;
use crate::app::editor::outliner::unfolded_row_count;

/// Logical pixels. The default fits the longest formula on one line.
const DEFAULT_WIDTH: f32 = 350.0;
const MIN_WIDTH: f32 = 120.0;
const HANDLE_WIDTH: f32 = 6.0;
/// The panel's greatest fraction of the window's width.
const MAX_WIDTH_FRACTION: f32 = 0.6;
/// The fraction of the panel's height that is above the outliner: usually, and at least.
const DEFAULT_SPLIT: f32 = 0.74;
const MIN_FITTED_SPLIT: f32 = 0.34;
const OUTLINER_HEADER_HEIGHT: f32 = 40.0;

pub struct SidePanel {
    width: f32,
    /// The [split](Self::split), if the user has dragged it.
    dragged_split: Option<f32>,
    /// How many rows the outliner has, if a model is opened by itself.
    model_rows: usize,
    shows_selection: bool,
    pub selection_tab: SelectionTab,
    pub inspector: Inspector,
    pub outliner: OutlinerPanel,
}

impl Default for SidePanel {
    fn default() -> Self {
        Self {
            width: DEFAULT_WIDTH,
            dragged_split: None,
            model_rows: 0,
            shows_selection: false,
            selection_tab: SelectionTab::default(),
            inspector: Inspector::default(),
            outliner: OutlinerPanel::default(),
        }
    }
}

impl SidePanel {
    /// Gives the outliner room for the rows of a model that is opened by itself, and takes that back for a scene. A reload
    /// leaves the split where the user has dragged it.
    pub fn set_up_for(&mut self, document: &Document) {
        let lone_model = document.objects().next().filter(|_| document.is_lone_model());
        let model_rows = lone_model.map_or(0, |model| unfolded_row_count(document, model.slot));
        if model_rows != self.model_rows {
            self.model_rows = model_rows;
            self.dragged_split = None;
        }
    }

    /// The fraction of a panel of this height that is above the outliner.
    fn split(&self, height: f32) -> f32 {
        let wanted_by_outliner = OUTLINER_HEADER_HEIGHT + self.model_rows as f32 * ROW_HEIGHT;
        let fitted =
            (1.0 - wanted_by_outliner / height.max(1.0)).clamp(MIN_FITTED_SPLIT, DEFAULT_SPLIT);
        self.dragged_split.unwrap_or(fitted)
    }

    /// Shows the panel, and returns the area to its right, which is left for the views.
    pub fn show(&mut self, ui: &mut Ui, status: &Status, requests: &mut Requests) -> Rect {
        let editor = status.editor;
        let available = ui.available_rect_before_wrap();
        if !editor.context().has_side_panel(ui.ctx().content_rect().width()) {
            self.selection_tab.take_typing(requests);
            return available;
        }
        let max_width = available.width() * MAX_WIDTH_FRACTION;
        let (panel, rest) =
            available.split_left_right_at_x(available.left() + self.width.min(max_width));
        let (edge, views) = rest.split_left_right_at_x(rest.left() + HANDLE_WIDTH);
        let (upper, rest) = panel.split_top_bottom_at_fraction(self.split(panel.height()));
        let (rule, lower) = rest.split_top_bottom_at_y(rest.top() + HANDLE_WIDTH);

        show_in_rect(ui, upper, "inspector", |ui| {
            let shows_selection = self.tabs(ui);
            let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
            area.id_salt(shows_selection).show(ui, |ui| {
                if cards::are_docked(editor, views.width()) {
                    cards::show_docked(ui, status, requests);
                }
                if shows_selection {
                    self.selection_tab.show(ui, editor, requests);
                } else if let Some(formulas) = editor.tool().formulas() {
                    show_formulas(ui, formulas);
                } else {
                    self.inspector.show(ui, editor, requests);
                }
            });
        });
        self.selection_tab.finish_typing(ui, requests);
        // The outliner does not scroll to the selection while the cursor is on it, because its rows
        // would move away from under the cursor.
        let follows_selection = !ui.rect_contains_pointer(lower);
        show_in_rect(ui, lower, "outliner", |ui| {
            self.outliner.show(ui, editor, follows_selection, requests)
        });
        ui.painter().hline(rule.x_range(), rule.center().y, Stroke::new(1.0, style::RULE));
        if let Some(corner) = drag_handle(ui, edge, "side edge", CursorIcon::ResizeHorizontal) {
            self.width = (corner.x - available.left()).min(max_width).max(MIN_WIDTH);
        }
        if let Some(corner) = drag_handle(ui, rule, "side rule", CursorIcon::ResizeVertical) {
            let split = (corner.y - available.top()) / available.height().max(1.0);
            self.dragged_split = Some(split.clamp(0.1, 0.93));
        }
        views
    }

    /// Shows the two tabs, and returns whether the Selection tab is the open one.
    fn tabs(&mut self, ui: &mut Ui) -> bool {
        let shows_selection = &mut self.shows_selection;
        ui.horizontal(|ui| {
            ui.selectable_value(shows_selection, false, "Ray")
                .on_hover_text("Every step from the cursor to the hit");
            ui.selectable_value(shows_selection, true, "Selection")
                .on_hover_text("Its name, colour and numbers");
        });
        ui.add_space(3.0);
        *shows_selection
    }
}

fn show_formulas(ui: &mut Ui, Formulas { title, about, formulas }: Formulas) {
    ui.add(egui::Label::new(bright(title).heading()).truncate());
    ui.small(muted(about));
    style::formulas(ui, formulas);
}

/// Shows `contents` clipped to `rect`, without affecting the layout of `ui`.
fn show_in_rect(ui: &mut Ui, rect: Rect, id: &str, contents: impl FnOnce(&mut Ui)) {
    let inner = rect - Margin { left: 10, right: 0, top: 5, bottom: 0 };
    if inner.is_positive() {
        let mut child = ui.new_child(UiBuilder::new().id_salt(id).max_rect(inner));
        child.shrink_clip_rect(rect);
        contents(&mut child);
    }
}
