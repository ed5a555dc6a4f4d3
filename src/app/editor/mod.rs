//! The editor: what the user is doing. It has no window, GPU or clock. Events go in, time among them, and a draw list
//! comes out.
//!
//! [`Editor`] only routes. [`Editor::handle`], in `events.rs`, sends an event to the camera, the settings, the tool or
//! the queue of edits. Then it picks under the cursor, and lets the tool and the overlays follow:
//!
//! ```text
//! Event -> Editor -> Edit -> EditQueue -> Store: document, selection, history, draw data
//!                                           | revisions
//!             tool, overlays, agents <- Context (read-only) -> cards, labels, draw list
//! ```
//!
//! Imports run one way: `commands < controls, input, settings, card, outliner, resting < store, views, hover, gesture,
//! navmeshes < context < modes, overlays < tools, agents, flight, playback < Editor, tour`.

mod agents;
mod anchors;
pub mod card;
pub mod commands;
mod context;
pub mod controls;
mod draw_list;
mod events;
mod execute;
mod flight;
mod gesture;
mod highlight;
mod hover;
mod input;
mod lines;
mod models;
mod modes;
mod navigate;
mod navmeshes;
mod opening;
pub mod outliner;
pub mod overlays;
mod playback;
mod pointer;
mod resting;
mod settings;
mod store;
pub mod tools;
mod tour;
mod views;
mod zoom;

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;

use crate::Plane;
use crate::app::document::{Document, PieceId, Slot};
use crate::app::jobs::Activity;
use crate::app::notice::Notice;
use crate::app::picking::{Picker, Proxy};
use crate::app::render::draw_list::DrawList;
use agents::Agents;
pub use agents::SPEED;
pub use commands::{Action, ClipCommand, Command, Side, Toggle, ToolKind, Vantage};
pub use context::Context;
use flight::Flight;
pub use hover::{Inspected, ViewPick};
pub use input::{Arrow, Button, Event, Heading, Layout, Modifiers};
pub use lines::{AXIS_COLORS, TRIANGLE_COLOR};
use outliner::{RowAction, RowRange};
use overlays::Overlay;
use playback::Playback;
use store::{Edit, Store};
pub use store::{History, PanelValue, Saved, Selection, Snapshot};
use tools::Tool;
pub use tour::TOUR;
use tour::Tour;
pub use views::Views;

pub struct Editor {
    cx: Context,
    tool: Box<dyn Tool>,
    overlays: Vec<Box<dyn Overlay>>,
    agents: Agents,
    flight: Flight,
    playback: Playback,
    tour: Option<Tour>,
    /// Whether the selection is to be framed once the edits are made.
    is_framing_due: bool,
    /// The cursor in physical pixels, while it is in the window.
    cursor: Option<Vec2>,
    /// Whether the cursor is over a panel, and so not over the scene.
    is_over_panel: bool,
    /// Whether the user has only moved the cursor so far.
    pub is_untouched: bool,
}

impl Editor {
    pub fn new(document: Document) -> Self {
        Self::with_store(Store::new(document))
    }

    /// An editor for recovered work, which stays unsaved however much is undone.
    pub fn with_unsaved(document: Document) -> Self {
        let mut store = Store::new(document);
        store.history.saved = None;
        Self::with_store(store)
    }

    fn with_store(store: Store) -> Self {
        let cx = Context::new(store);
        Self {
            tool: tools::new(cx.settings.tool),
            cx,
            overlays: overlays::all(),
            agents: Agents::default(),
            flight: Flight::default(),
            playback: Playback::default(),
            tour: None,
            is_framing_due: false,
            cursor: None,
            is_over_panel: false,
            is_untouched: true,
        }
    }

    /// Turns the ground grid on, as the window does at its start. Commands draw without it.
    pub fn show_grid(&mut self) {
        self.cx.settings.set(Toggle::Grid, true);
    }

    /// Applies a value that was entered in the side panel. An invalid one changes nothing, and leaves a notice.
    pub fn enter(&mut self, piece: PieceId, entered: PanelValue) {
        self.edit(Edit::Enter(piece, entered));
        self.update();
    }

    /// Sets the section plane as an edit, which can be undone and has to be saved.
    pub fn cut(&mut self, section: Plane) {
        self.edit(Edit::SetSection(Some(section)));
        self.update();
    }

    /// Does something to rows of the outliner.
    pub fn act_on(&mut self, rows: RowRange, action: RowAction) {
        self.is_untouched = false;
        self.edit(Edit::ActOnRows(rows, action));
        self.update();
    }

    /// Sets how long each job is waited for. With a finite timeout, [`Self::update`] has to be called
    /// while the editor [is busy](Self::is_busy).
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.cx.timeout = timeout;
    }

    pub fn is_busy(&self) -> bool {
        let is_building = self.cx.navmeshes.borrow().is_busy();
        is_building || self.is_editing() || self.layers().any(|layer| layer.is_busy())
    }

    /// Whether an edit has been asked for that is not yet made.
    pub fn is_editing(&self) -> bool {
        self.cx.edits.is_busy()
    }

    /// Waits for the edits that have been asked for, and for nothing else.
    pub fn finish_edits(&mut self) {
        self.cx.edits.advance(Duration::MAX);
    }

    /// The progress of a slow edit, or else of a slow navmesh. A drag updates the navmesh over and over, which is
    /// not shown.
    pub fn activity(&self) -> Option<Activity> {
        let navmesh = self.cx.navmeshes.borrow().activity().filter(|_| !self.is_dragging());
        self.cx.edits.activity().or(navmesh)
    }

    /// Cancels the slow edit that is running and the edits that wait for it, or else the navmesh that is being built.
    /// Returns whether there was either.
    pub fn cancel_job(&mut self) -> bool {
        self.cx.edits.cancel() || self.cx.navmeshes.get_mut().cancel()
    }

    /// The overlays and the tool, from the lowest to the topmost.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = &dyn Overlay> {
        let overlays = self.overlays.iter().map(|overlay| &**overlay);
        [&self.agents as &dyn Overlay]
            .into_iter()
            .chain(overlays)
            .chain([&*self.tool as &dyn Overlay, &self.flight])
    }

    /// The overlay or the tool of this type, if there is one.
    pub fn find<T: Overlay>(&self) -> Option<&T> {
        self.layers().find_map(|layer| (layer as &dyn Any).downcast_ref())
    }

    pub fn draw_list(&self) -> DrawList {
        draw_list::build(&self.cx, self.agents.pieces_in_the_way(), &Vec::from_iter(self.layers()))
    }

    /// What a save would write. The first view becomes the file's camera, unless the file has none and would open with
    /// that view anyway.
    pub fn snapshot(&self) -> Snapshot {
        let viewpoint = self.views().viewpoint(0);
        let document = self.document().clone();
        let needs_camera = document.camera.is_some() || viewpoint != document.viewpoint();
        let camera = needs_camera.then_some(viewpoint);
        Snapshot { document, camera, position: self.history().position() }
    }

    pub fn mark_saved(&mut self, saved: Saved) {
        self.cx.edits.push(Edit::MarkSaved(Box::new(saved)));
        self.update();
    }

    pub fn is_unsaved(&self) -> bool {
        self.history().saved != Some(self.history().position())
    }

    /// The window's title.
    pub fn title(&self) -> String {
        let star = if self.is_unsaved() { "*" } else { "" };
        format!("{star}{} - raypick", self.document().title)
    }

    /// The editor's next message for the status line, which is returned only once.
    pub fn take_notice(&mut self) -> Option<Notice> {
        self.cx.edits.notice.take().or(self.agents.notice.take())
    }

    pub fn context(&self) -> &Context {
        &self.cx
    }

    pub fn tool(&self) -> &dyn Tool {
        &*self.tool
    }

    pub fn document(&self) -> &Arc<Document> {
        self.cx.document()
    }

    pub fn picker(&self) -> Picker<'_> {
        self.cx.picker()
    }

    pub fn selection(&self) -> &Selection {
        self.cx.selection()
    }

    pub fn history(&self) -> &History {
        &self.cx.edits.store().history
    }

    pub fn views(&self) -> &Views {
        &self.cx.views
    }

    pub fn hover(&self) -> Option<&ViewPick> {
        self.cx.picks.hover.as_ref()
    }

    /// The proxy that rays are cast against, while the proxy card is open.
    pub fn proxy(&self) -> Option<Proxy> {
        self.cx.settings.is_on(Toggle::Proxies).then_some(self.cx.edits.store().proxy)
    }

    /// How far the CPU's cursor is moved on purpose, while every pixel is being verified.
    pub fn verify_shift(&self) -> Option<Vec2> {
        self.cx.settings.is_on(Toggle::Verify).then_some(self.cx.settings.verify_shift)
    }

    pub fn is_dragging(&self) -> bool {
        self.cx.gesture.is_dragging()
    }

    /// Whether units, clips or the camera are moving, so that the editor needs [`Event::Elapsed`].
    pub fn is_moving(&self) -> bool {
        self.agents.is_moving() || self.is_playing() || !self.flight.held.is_empty()
    }

    pub fn is_flying(&self) -> bool {
        self.cx.settings.is_on(Toggle::Fly)
    }

    pub fn is_playing(&self) -> bool {
        self.playback.is_playing()
    }

    pub fn plays(&self, slot: Slot) -> bool {
        self.playback.plays(slot)
    }
}
