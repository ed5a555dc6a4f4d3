//! What the user is doing. It has no window, GPU or clock: events go in and a draw list comes out.

mod add;
mod areas;
mod commands;
mod derived;
mod edits;
mod frozen;
mod gesture;
mod gizmo;
mod input;
mod marks;
mod measure;
mod navigate;
mod overlay;
mod picture;
mod probe;
mod reselect;
mod route;
mod saving;
mod selection;
mod store;
mod tools;
mod transform;
mod tree;
mod units;
mod views;
mod volumes;
mod walk;
mod walk_overlay;

use std::sync::Arc;

use glam::Vec2;

use crate::app::document::{Document, Proxy};
pub use add::NewShape;
pub use derived::Inspected;
pub use edits::Entered;
pub use frozen::Frozen;
use gesture::Gesture;
pub use gizmo::{Gizmo, Handle};
pub use input::{Arrow, Button, Command, Event, Layout, Modifiers, Side, Tool, Vantage};
pub use marks::{AXIS_COLORS, TRIANGLE_COLOR};
use measure::Measure;
pub use overlay::Overlay;
pub use probe::Probe;
pub use route::Route;
pub use selection::Selection;
use store::Store;
pub use transform::Transform;
pub use tree::TreeOverlay;
use units::Units;
pub use views::Views;
pub use volumes::{VolumeKind, Volumes};
pub use walk::SPEED;
pub use walk_overlay::WalkOverlay;

/// How much larger one notch of the wheel makes the picture.
const ZOOM_PER_NOTCH: f32 = 1.15;

pub struct Editor {
    store: Store,
    /// While the choice is open.
    proxy: Option<Proxy>,
    views: Views,
    /// The view that was last pressed or scrolled in.
    active_view: usize,
    volumes: Volumes,
    tree: TreeOverlay,
    cursor: Option<Vec2>,
    over_panel: bool,
    gesture: Gesture,
    /// Derived from the cursor, the views and the scene after every event.
    hover: Option<Probe>,
    last_click: Option<Probe>,
    frozen: Option<Frozen>,
    selection: Selection,
    modifiers: Modifiers,
    tool: Tool,
    new_shape: NewShape,
    x_ray: bool,
    local_axes: bool,
    snapping: bool,
    /// Derived, as `hover` is.
    lit_handle: Option<Handle>,
    measure: Measure,
    units: Units,
    /// Derived, as `hover` is.
    route: Option<Route>,
    walk_overlay: WalkOverlay,
    notice: Option<String>,
    preview: Option<usize>,
    verifying: bool,
    verify_shift: Vec2,
    help: bool,
    is_untouched: bool,
}

impl Editor {
    pub fn new(document: Document) -> Self {
        Self {
            views: Views::new(document.viewpoint()),
            store: Store::new(document),
            proxy: None,
            active_view: 0,
            volumes: Volumes::default(),
            tree: TreeOverlay::default(),
            cursor: None,
            over_panel: false,
            gesture: Gesture::Idle,
            hover: None,
            last_click: None,
            frozen: None,
            selection: Selection::default(),
            modifiers: Modifiers::default(),
            tool: Tool::Select,
            new_shape: NewShape::default(),
            x_ray: false,
            local_axes: false,
            snapping: false,
            lit_handle: None,
            measure: Measure::default(),
            units: Units::default(),
            route: None,
            walk_overlay: WalkOverlay::default(),
            notice: None,
            preview: None,
            verifying: false,
            verify_shift: Vec2::ZERO,
            help: false,
            is_untouched: true,
        }
    }

    /// Returns the click that the event completed, if it did.
    pub fn handle(&mut self, event: Event) -> Option<Probe> {
        let mut click = None;
        self.is_untouched &= !event.is_deliberate();
        match event {
            Event::Layout(layout) => self.views.layout = layout,
            Event::CursorMoved { position, over_panel } => {
                (self.cursor, self.over_panel) =
                    (Some(position).filter(|position| position.is_finite()), over_panel);
                self.follow_cursor();
            }
            Event::Modifiers(modifiers) => {
                self.modifiers = modifiers;
                self.follow_cursor();
            }
            Event::CursorLeft => self.cursor = None,
            Event::Pressed(button) => self.press(button),
            Event::Released(button) => click = self.release(button),
            Event::Scrolled(notches) => self.zoom(ZOOM_PER_NOTCH.powf(notches)),
            Event::Pinched(factor) => self.zoom(factor),
            Event::Steer(arrow, is_down) => self.steer(arrow, is_down),
            Event::Elapsed(seconds) => {
                self.pass_time(seconds.max(0.0));
                self.refresh_walk_overlay();
            }
            Event::FocusLost => {
                self.cancel_press();
                self.release_arrows();
                // The releases may go to another window.
                (self.gesture, self.modifiers) = (Gesture::Idle, Modifiers::default());
            }
            Event::Command(command) => self.obey(command),
        }
        self.derive();
        click
    }

    /// Goes on from where the user of `old` was, in a new reading of the same file.
    pub fn take_over(&mut self, old: &Self) {
        if self.original().camera == old.original().camera {
            (self.views, self.active_view) = (old.views.clone(), old.active_view);
        }
        (self.volumes, self.tree, self.proxy) = (old.volumes.clone(), old.tree.clone(), old.proxy);
        (self.tool, self.x_ray, self.local_axes, self.snapping, self.verifying) =
            (old.tool, old.x_ray, old.local_axes, old.snapping, old.verifying);
        self.is_untouched = old.is_untouched;
        if old.walk_overlay.is_on() {
            self.walk_overlay.toggle();
        }
        self.store.pick_by(self.proxy.unwrap_or_default());
        self.selection = reselect::reselect(&old.selection, old.original(), self.original());
        self.after_edit();
    }

    fn zoom(&mut self, factor: f32) {
        if let (Gesture::Idle, Some(probe), true) = (&self.gesture, self.hover, factor > 0.0) {
            self.active_view = probe.view_index;
            let zoomed = navigate::zoom(probe.viewpoint, probe.anchor(), factor.into());
            self.views.set_viewpoint(probe.view_index, zoomed);
        }
    }

    /// As it is picked.
    pub fn document(&self) -> &Arc<Document> {
        self.store.picked()
    }

    /// With its triangles, whichever proxy is chosen.
    pub fn original(&self) -> &Arc<Document> {
        self.store.original()
    }

    /// `None` while the choice is closed.
    pub fn proxy(&self) -> Option<Proxy> {
        self.proxy
    }

    pub fn views(&self) -> &Views {
        &self.views
    }

    /// The view that commands go to: the one under the cursor, or else the last one used.
    pub fn current_view(&self) -> usize {
        self.hover.map_or(self.active_view, |probe| probe.view_index)
    }

    pub fn volumes(&self) -> &Volumes {
        &self.volumes
    }

    pub fn tree(&self) -> &TreeOverlay {
        &self.tree
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    pub fn frozen(&self) -> Option<&Frozen> {
        self.frozen.as_ref()
    }

    /// How many can be undone, and how many redone.
    pub fn steps(&self) -> (usize, usize) {
        self.store.steps()
    }

    /// What it has to tell the user, once.
    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }

    /// While every pixel is being verified: how far the CPU's cursor is moved on purpose.
    pub fn verify_shift(&self) -> Option<Vec2> {
        self.verifying.then_some(self.verify_shift)
    }

    /// Whether the user has done no more than point.
    pub fn is_untouched(&self) -> bool {
        self.is_untouched
    }

    pub fn shows_help(&self) -> bool {
        self.help
    }
}
