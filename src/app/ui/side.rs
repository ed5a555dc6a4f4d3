//! The side panel: the inspector above, the list of objects below.
//!
//! Its sizes are kept here, not by egui, for two reasons. Text that does not fit must never widen
//! it, or the viewport would change with what is under the cursor. And a window that was tiny for a
//! moment must not leave it tiny.

use egui::{CursorIcon, Margin, Rect, ScrollArea, Stroke, Ui, UiBuilder};

use super::Requests;
use super::inspector::Inspector;
use super::objects::ObjectList;
use super::style::{self, handle};
use crate::app::editor::Editor;

/// Logical pixels. The default fits the longest formula on one line.
const DEFAULT_WIDTH: f32 = 350.0;
const LEAST_WIDTH: f32 = 120.0;
const HANDLE_WIDTH: f32 = 6.0;
/// Of the window's width.
const MOST_SHARE: f32 = 0.6;

pub struct SidePanel {
    width: f32,
    /// The share of the height that the inspector has.
    split: f32,
    inspector: Inspector,
    objects: ObjectList,
}

impl Default for SidePanel {
    fn default() -> Self {
        Self {
            width: DEFAULT_WIDTH,
            split: 0.79,
            inspector: Inspector::default(),
            objects: ObjectList::default(),
        }
    }
}

impl SidePanel {
    /// Returns the room that is left to its right.
    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, requests: &mut Requests) -> Rect {
        let room = ui.available_rect_before_wrap();
        let (panel, rest) =
            room.split_left_right_at_x(room.left() + self.width.min(room.width() * MOST_SHARE));
        let (edge, views) = rest.split_left_right_at_x(rest.left() + HANDLE_WIDTH);
        let (upper, rest) = panel.split_top_bottom_at_fraction(self.split);
        let (rule, lower) = rest.split_top_bottom_at_y(rest.top() + HANDLE_WIDTH);

        within(ui, upper, "inspector", |ui| {
            let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
            area.show(ui, |ui| self.inspector.show(ui, editor, requests));
        });
        within(ui, lower, "objects", |ui| self.objects.show(ui, editor, requests));
        ui.painter().hline(rule.x_range(), rule.center().y, Stroke::new(1.0, style::RULE));
        if let Some(corner) = handle(ui, edge, "side edge", CursorIcon::ResizeHorizontal) {
            self.width = (corner.x - room.left()).min(room.width() * MOST_SHARE).max(LEAST_WIDTH);
        }
        if let Some(corner) = handle(ui, rule, "side rule", CursorIcon::ResizeVertical) {
            self.split = ((corner.y - room.top()) / room.height().max(1.0)).clamp(0.1, 0.93);
        }
        views
    }
}

fn within(ui: &mut Ui, rect: Rect, id: &str, contents: impl FnOnce(&mut Ui)) {
    let inner = rect - Margin { left: 10, right: 0, top: 5, bottom: 0 };
    if inner.is_positive() {
        let mut child = ui.new_child(UiBuilder::new().id_salt(id).max_rect(inner));
        child.shrink_clip_rect(rect);
        contents(&mut child);
    }
}
