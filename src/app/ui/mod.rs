//! The panels. They read the editor and return what the user asked for; they change nothing.

mod bars;
mod cards;
pub mod controls;
mod diagrams;
mod help;
mod inspector;
mod objects;
mod over_views;
mod style;

use std::sync::Arc;

use egui::{Frame, Margin, Panel, Rect, Ui};
use glam::{UVec2, Vec2};

use crate::app::editor::{Command, Editor, Layout};
use crate::app::verify::Report;
use controls::Action;

/// Logical pixels.
const SIDE_PANEL_WIDTH: f32 = 350.0;
const LEAST_PANEL_WIDTH: f32 = 120.0;
/// The side panel's edge can be grabbed this far to either side. The views begin past that, so
/// that no pixel belongs to both.
const GRAB_RADIUS: f32 = 3.0;

/// What the user asked for in one frame.
#[derive(Default)]
pub struct Requests {
    pub actions: Vec<Action>,
    /// The object whose row the cursor is on.
    pub preview: Option<usize>,
}

impl Requests {
    fn command(&mut self, command: Command) {
        self.actions.push(Action::Edit(command));
    }
}

/// What the panels show besides the editor.
pub struct Status<'a> {
    pub report: Option<&'a Arc<Report>>,
    /// The outcome of the last action, such as where a screenshot went.
    pub notice: Option<&'a str>,
}

#[derive(Default)]
pub struct Panels {
    objects: objects::ObjectList,
    verdicts: over_views::Verdicts,
}

impl Panels {
    pub fn new(context: &egui::Context) -> Self {
        style::install(context);
        context.global_style_mut(|style| style.interaction.resize_grab_radius_side = GRAB_RADIUS);
        Self::default()
    }

    /// `size` is the window's, in physical pixels. Returns the room that is left for the views.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        size: UVec2,
        editor: &Editor,
        status: &Status,
        requests: &mut Requests,
    ) -> Layout {
        let window = ui.max_rect();
        Panel::top("toolbar")
            .frame(style::bar_frame())
            .show(ui, |ui| bars::toolbar(ui, editor, requests));
        Panel::bottom("status")
            .frame(style::bar_frame())
            .show(ui, |ui| bars::status_line(ui, editor, status));
        let widest = window.width() * 0.6;
        Panel::left("side")
            .frame(Frame::NONE)
            .show_separator_line(false)
            .default_size(SIDE_PANEL_WIDTH)
            .size_range(LEAST_PANEL_WIDTH.min(widest)..=widest)
            .show(ui, |ui| self.side_panel(ui, editor, requests));

        let mut area = ui.available_rect_before_wrap();
        area.min.x += GRAB_RADIUS + 1.0;
        let scale_factor = ui.pixels_per_point();
        let physical = |point: egui::Pos2| {
            (Vec2::new(point.x, point.y) * scale_factor).round().as_uvec2().min(size)
        };
        let area_corner = physical(area.min);
        let area_size = physical(area.max).saturating_sub(area_corner);
        if area_size.min_element() > 0 {
            self.verdicts.show(ui, status.report);
            over_views::show(ui, editor, area, requests);
            cards::show(ui.ctx(), editor, status, area, requests);
        }
        if editor.shows_help() {
            help::show(ui.ctx(), window, requests);
        }
        Layout { size, area_corner, area_size, scale_factor }
    }

    fn side_panel(&mut self, ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
        // Whatever does not fit is clipped, rather than allowed to widen the panel: the viewport
        // must not change with what is under the cursor.
        let (room, _) = ui.allocate_exact_size(ui.available_size(), egui::Sense::hover());
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(room));
        ui.shrink_clip_rect(room);
        let frame = Frame::new().inner_margin(Margin { left: 10, right: 4, top: 7, bottom: 2 });
        Panel::bottom("objects")
            .frame(frame)
            .resizable(true)
            .default_size(room.height() * 0.24)
            .size_range(room.height() * 0.08..=room.height() * 0.85)
            .show(ui, |ui| self.objects.show(ui, editor, requests));
        egui::CentralPanel::no_frame().frame(frame).show(ui, |ui| {
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| inspector::show(ui, editor, requests));
        });
    }
}

/// A rectangle of physical pixels, in egui's logical ones.
fn logical(ui: &Ui, corner: Vec2, size: Vec2) -> Rect {
    Rect::from_min_size(corner.to_array().into(), size.to_array().into()) / ui.pixels_per_point()
}
