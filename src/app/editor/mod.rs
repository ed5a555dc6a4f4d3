//! What the user is doing. It has no window, GPU or clock: events go in and a draw list comes out.

mod add;
mod areas;
mod commands;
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

use crate::app::explain::Pick;
pub use add::NewShape;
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

/// Which ray the side panel describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inspected {
    Frozen,
    Hover,
    LastClick,
}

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

    /// All that follows from the cursor, the views and the scene.
    fn derive(&mut self) {
        // A held handle has the cursor to itself.
        self.hover = self.transform().is_none().then(|| self.probe_under_cursor()).flatten();
        let handle = |probe: &Probe| self.gizmo_in(probe.pick.view)?.handle_at(probe.pick.cursor);
        self.lit_handle = self.hover.as_ref().filter(|_| !self.is_dragging()).and_then(handle);
        self.route = self.find_route_to_cursor();
        // In a drag it waits for the next frame, since events come far more often.
        if self.transform().is_none() {
            self.refresh_walk_overlay();
        }
        if !self.is_dragging() || self.transform().is_some() || self.is_moving() {
            let eye = self.views.viewpoint(0).eye;
            self.volumes.refresh(self.store.original(), eye);
            self.tree.refresh(self.store.picked(), eye);
        }
    }

    fn after_edit(&mut self) {
        self.selection = self.selection.measured(self.original());
        self.preview = None;
        self.tree.measure(self.store.picked());
        self.forget_picks();
    }

    /// The rays that are kept are cast again, so that nothing shown is of an older document.
    fn forget_picks(&mut self) {
        let document = self.store.picked();
        let again = |probe: Probe| {
            let Pick { view, cursor, scale_factor, .. } = probe.pick;
            Some(Probe { pick: Pick::new(document, view, cursor, scale_factor)?, ..probe })
        };
        self.last_click = self.last_click.and_then(again);
        let frozen = self.frozen.take().and_then(|frozen| again(frozen.probe));
        self.frozen = frozen.map(|probe| Frozen::new(document, probe));
        self.volumes.forget();
        self.tree.forget();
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
        if self.original().pieces().len() == old.original().pieces().len()
            && old.original().rows() == self.original().rows()
        {
            self.selection = old.selection.clone();
        }
        self.after_edit();
    }

    fn probe_under_cursor(&self) -> Option<Probe> {
        // The centre of the pixel, so that the pick is the pixel that was drawn.
        let cursor = self.cursor.filter(|_| !self.over_panel)?.floor() + 0.5;
        let (view_index, view) =
            self.views.all().find(|(_, view)| view.viewport.ndc(cursor).is_some())?;
        let (viewpoint, scale_factor) =
            (self.views.viewpoint(view_index), self.views.layout.scale_factor);
        let unchanged = |old: &Probe| {
            (old.viewpoint, old.pick.view, old.pick.cursor, old.pick.scale_factor)
                == (viewpoint, view, cursor, scale_factor)
                && old.pick.edition == self.document().edition()
        };
        self.hover.filter(unchanged).or_else(|| {
            Some(Probe {
                view_index,
                viewpoint,
                pick: Pick::new(self.document(), view, cursor, scale_factor)?,
            })
        })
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

    pub fn hover(&self) -> Option<&Probe> {
        self.hover.as_ref()
    }

    /// The piece that is lit up.
    pub fn hovered(&self) -> Option<usize> {
        let hit = self.hover.filter(|_| self.lit_handle.is_none()).and_then(|probe| probe.pick.hit);
        hit.map(|hit| self.document().piece_of(&hit).number).or(self.preview)
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    pub fn frozen(&self) -> Option<&Frozen> {
        self.frozen.as_ref()
    }

    pub fn inspected(&self) -> Option<(Inspected, Probe)> {
        let frozen = self.frozen.as_ref().map(|frozen| (Inspected::Frozen, frozen.probe));
        let hover = self.hover.map(|probe| (Inspected::Hover, probe));
        frozen.or(hover).or(self.last_click.map(|probe| (Inspected::LastClick, probe)))
    }

    /// How many can be undone, and how many redone.
    pub fn steps(&self) -> (usize, usize) {
        self.store.steps()
    }

    pub fn is_unsaved(&self) -> bool {
        self.store.is_unsaved()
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
