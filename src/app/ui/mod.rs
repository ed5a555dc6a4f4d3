//! The menus, panels and cards, drawn with egui. They never change the editor: they read a
//! [`Status`], and return what the user asked for as [`Requests`].

mod axes;
mod buttons;
mod cards;
mod clips;
mod diagrams;
mod findings;
mod help;
mod icons;
mod inspector;
mod menus;
mod messages;
mod mistake_marks;
mod number_field;
mod outliner;
mod over_views;
mod part_facts;
mod path_form;
mod piece_row;
mod progress;
mod properties;
mod proxy_table;
mod question;
mod side;
mod stage_marks;
mod stage_pictures;
mod stages;
mod status_line;
mod style;
mod tour;
mod virtual_list;

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Frame, Margin, Panel, Rect, Ui};
use glam::{UVec2, Vec2};

use crate::app::diagnose::Conventions;
use crate::app::document::{Document, PieceId};
use crate::app::editor::outliner::{RowAction, RowRange};
use crate::app::editor::{Action, Command, Editor, Layout, PanelValue, Toggle};
use crate::app::explain::Stage;
use crate::app::jobs::Activity;
use crate::app::notice::Notice;
use crate::app::picking::Proxy;
use crate::app::verify::{PoseTally, Report};
pub use findings::Findings;
pub use messages::Messages;
pub use path_form::{FileAction, PathForm};
pub use question::{Question, QuestionAnswer};

/// What the user asked for in one frame.
#[derive(Default)]
pub struct Requests {
    pub actions: Vec<Action>,
    /// The piece whose row the cursor is on.
    pub preview: Option<PieceId>,
    /// The row of the table of proxies that the cursor is on.
    pub pointed_proxy: Option<Proxy>,
    /// The stage of the pick whose row the cursor is on.
    pointed_stage: Option<Stage>,
    /// The path that was typed into the form.
    pub path: Option<PathBuf>,
    /// Values that were entered in the Selection tab.
    pub entered: Vec<(PieceId, PanelValue)>,
    /// Actions on rows of the outliner.
    pub rows: Vec<(RowRange, RowAction)>,
    /// The description of the menu item under the cursor, for the status line.
    hint: Option<&'static str>,
    pub answer: Option<QuestionAnswer>,
    /// New conventions with which to diagnose the open log.
    pub conventions: Option<Conventions>,
    pub cancels_job: bool,
    pub dismisses_messages: bool,
    pub notice: Option<Notice>,
}

impl Requests {
    /// Whether carrying out the requests may change what the panels show.
    pub fn change_anything(&self) -> bool {
        !self.actions.is_empty()
            || !self.entered.is_empty()
            || !self.rows.is_empty()
            || self.path.is_some()
            || self.answer.is_some()
            || self.conventions.is_some()
            || self.cancels_job
            || self.dismisses_messages
    }

    fn command(&mut self, command: Command) {
        self.actions.push(Action::Command(command));
    }
}

/// Everything that the panels show.
pub struct Status<'a> {
    pub editor: &'a Editor,
    /// The window's size, in physical pixels.
    pub size: UVec2,
    pub report: Option<&'a Arc<Report>>,
    /// What live verification has found while a clip plays.
    pub tally: Option<PoseTally>,
    /// The outcome of the last action, such as where a screenshot went.
    pub notice: Option<&'a Notice>,
    /// The slow job that can be cancelled, if one is running.
    pub activity: Option<Activity>,
    pub messages: &'a Messages,
    pub question: Option<&'a Question>,
    pub findings: Option<&'a Arc<Findings>>,
    /// The fraction of the objects that is drawn so far. `None` once all are.
    pub fraction_drawn: Option<f32>,
}

#[derive(Default)]
pub struct Panels {
    side: side::SidePanel,
    verdicts: over_views::VerdictOverlay,
    findings: findings::FindingsCard,
    help: help::Help,
}

impl Panels {
    pub fn new(context: &egui::Context) -> Self {
        style::install(context);
        Self::default()
    }

    /// Commits the text that is being typed into a field, and returns it as a request.
    pub fn take_typing(&mut self) -> Requests {
        let mut requests = Requests::default();
        self.side.selection_tab.take_typing(&mut requests);
        requests
    }

    /// Arranges the side panel for a scene that has just been opened.
    pub fn set_up_for(&mut self, document: &Document) {
        self.side.set_up_for(document);
    }

    pub fn is_searching(context: &egui::Context) -> bool {
        context.memory(|memory| memory.has_focus(outliner::search_id()))
    }

    /// Gives the keyboard to the outliner's search, in the next frame.
    pub fn focus_search(&mut self) {
        self.side.outliner.wants_focus = true;
    }

    /// Shows all panels, and returns the area that is left for the views.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        form: &mut PathForm,
        requests: &mut Requests,
    ) -> Layout {
        let &Status { editor, size, .. } = status;
        let window = ui.max_rect();
        // Docked panels have no fill: the frame is cleared to their colour, which costs far less.
        let frame = Frame::new().inner_margin(Margin::symmetric(10, 5));
        Panel::top("menus")
            .frame(frame.inner_margin(4))
            .show(ui, |ui| menus::show(ui, editor, requests));
        Panel::bottom("status")
            .frame(frame)
            .show(ui, |ui| status_line::show(ui, status, requests.hint));
        let area = self.side.show(ui, status, requests);

        let scale_factor = ui.pixels_per_point();
        let to_physical = |point: egui::Pos2| {
            (Vec2::new(point.x, point.y) * scale_factor).round().as_uvec2().min(size)
        };
        let area_corner = to_physical(area.min);
        let area_size = to_physical(area.max).saturating_sub(area_corner);
        if area_size.min_element() > 0 {
            self.show_over_views(ui, status, area, requests);
        }

        // The diagnosis is modal, so it is hidden while the path form needs the keyboard.
        let findings = if form.action.is_none() { status.findings } else { None };
        self.findings.show(ui.ctx(), findings, requests);
        form.show(ui.ctx(), window, requests);
        if let Some(question) = status.question {
            question.show(ui.ctx(), requests);
        }
        if editor.context().settings.is_on(Toggle::Help) {
            self.help.show(ui.ctx(), window, requests);
        }
        Layout { size, area_corner, area_size, scale_factor }
    }

    /// Shows everything that lies on top of the views, which fill `area`.
    fn show_over_views(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        area: Rect,
        requests: &mut Requests,
    ) {
        let editor = status.editor;
        // A mistake makes most pixels wrong, and arrows say more about that than a flood of red.
        let has_arrows = editor.verify_shift().is_some() && mistake_marks::show_arrows(ui, editor);
        self.verdicts.show(ui, status.report.filter(|_| !has_arrows));
        over_views::show(ui, editor, area, requests);
        mistake_marks::show_at_cursor(ui, editor);
        if let Some(stage) = requests.pointed_stage.or(editor.tour_stage())
            && let Some(explanation) = self.side.inspector.explanation(editor)
        {
            stage_marks::show(ui, editor, stage, explanation);
        }
        let clip_bar_height = clips::show(ui.ctx(), editor, area, requests);
        let above_clip_bar = area.with_max_y(area.max.y - clip_bar_height);
        tour::show(ui.ctx(), editor, above_clip_bar, requests);
        if let Some(fraction) = status.fraction_drawn {
            progress::show_drawing(ui, above_clip_bar, fraction);
        }
        if !cards::are_docked(editor, area.width()) {
            cards::show_floating(ui.ctx(), status, area, requests);
        }
        status.messages.show(ui.ctx(), area, requests);
        if let Some(activity) = &status.activity {
            progress::show_job(ui.ctx(), area, activity, requests);
        } else if editor.document().piece_count() == 0 {
            over_views::show_empty_scene_hint(ui, area);
        } else if editor.is_untouched
            && status.fraction_drawn.is_none()
            && status.messages.is_empty()
        {
            over_views::show_first_steps(ui, above_clip_bar);
        }
    }
}

/// Converts a rectangle from physical pixels to egui's logical pixels.
fn logical_rect(ui: &Ui, corner: Vec2, size: Vec2) -> Rect {
    Rect::from_min_size(corner.to_array().into(), size.to_array().into()) / ui.pixels_per_point()
}
