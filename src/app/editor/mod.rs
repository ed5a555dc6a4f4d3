//! What the user is doing. It has no window, GPU or clock: events go in and a draw list comes out.

mod commands;
mod frozen;
mod gesture;
mod input;
mod marks;
mod navigate;
mod overlay;
mod picture;
mod tree;
mod views;
mod volumes;

use std::sync::Arc;

use glam::{DVec3, Vec2};

use crate::app::document::{Document, Proxy, Viewpoint};
use crate::app::draw::{Meshes, Solids};
use crate::app::explain::Pick;
pub use frozen::Frozen;
use gesture::{Gesture, Press};
pub use input::{Button, Command, Event, Layout, Side, Vantage};
pub use marks::{AXIS_COLORS, TRIANGLE_COLOR};
pub use overlay::Overlay;
pub use tree::TreeOverlay;
pub use views::Views;
pub use volumes::{VolumeKind, Volumes};

/// How much larger one notch of the wheel makes the picture.
const ZOOM_PER_NOTCH: f32 = 1.15;
/// In distances to the target. Holding on to a point near the horizon would fling the camera away.
const FURTHEST_ANCHOR: f64 = 8.0;

/// A pick, and the view that it was made in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    pub view_index: usize,
    pub viewpoint: Viewpoint,
    pub pick: Pick,
}

impl Probe {
    /// The point that a pan or a zoom holds under the cursor: the hit, or else level with the target.
    fn anchor(&self) -> DVec3 {
        let Pick { view, ray, hit, .. } = self.pick;
        let depth_per_distance =
            -ray.direction().as_dvec3().dot(view.camera.world_from_view.z_axis);
        let to_target =
            (self.viewpoint.distance() - view.depth_of(ray.origin().into())) / depth_per_distance;
        let to_hit = hit.map(|hit| f64::from(hit.distance).min(to_target.abs() * FURTHEST_ANCHOR));
        ray.precise_point_at(to_hit.unwrap_or(to_target))
    }
}

/// Which ray the side panel describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inspected {
    Frozen,
    Hover,
    LastClick,
}

pub struct Editor {
    /// As it was opened and is drawn.
    original: Arc<Document>,
    /// As it is picked: the same, unless a proxy is chosen.
    document: Arc<Document>,
    /// While the choice is open.
    proxy: Option<Proxy>,
    solids: Solids,
    meshes: Arc<Meshes>,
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
    selection: Option<usize>,
    preview: Option<usize>,
    verifying: bool,
    verify_shift: Vec2,
    help: bool,
}

impl Editor {
    pub fn new(document: Document) -> Self {
        let document = Arc::new(document);
        Self {
            solids: Solids::new(document.pieces()),
            meshes: Arc::new(Meshes::new(&document)),
            views: Views::new(document.viewpoint()),
            original: document.clone(),
            document,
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
            selection: None,
            preview: None,
            verifying: false,
            verify_shift: Vec2::ZERO,
            help: false,
        }
    }

    /// Returns the click that the event completed, if it did.
    pub fn handle(&mut self, event: Event) -> Option<Probe> {
        let mut click = None;
        match event {
            Event::Layout(layout) => self.views.layout = layout,
            Event::CursorMoved { position, over_panel } => self.move_cursor(position, over_panel),
            Event::CursorLeft => self.cursor = None,
            Event::Pressed(button) => self.press(button),
            Event::Released(button) => click = self.release(button),
            Event::Scrolled(notches) => self.zoom(ZOOM_PER_NOTCH.powf(notches)),
            Event::Pinched(factor) => self.zoom(factor),
            Event::FocusLost => {
                self.cancel_press();
                // The release may go to another window.
                self.gesture = Gesture::Idle;
            }
            Event::Command(command) => self.obey(command),
        }
        self.hover = self.probe_under_cursor();
        if !self.is_dragging() {
            let eye = self.views.viewpoint(0).eye;
            self.volumes.refresh(&self.original, eye);
            self.tree.refresh(&self.document, eye);
        }
        click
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
                && old.pick.edition == self.document.edition()
        };
        self.hover.filter(unchanged).or_else(|| {
            Some(Probe {
                view_index,
                viewpoint,
                pick: Pick::new(&self.document, view, cursor, scale_factor)?,
            })
        })
    }

    fn move_cursor(&mut self, position: Vec2, over_panel: bool) {
        (self.cursor, self.over_panel) = (Some(position), over_panel);
        if let Gesture::Pressed(press) = &mut self.gesture
            && let Some(viewpoint) = press.follow(position)
        {
            self.views.set_viewpoint(press.probe.view_index, viewpoint);
        }
    }

    fn press(&mut self, button: Button) {
        // The same button again means that its release was lost. Any other has to wait.
        if self.held_button().is_some_and(|held| held != button) {
            return;
        }
        self.gesture = match self.cursor.zip(self.hover) {
            Some((position, probe)) => {
                self.active_view = probe.view_index;
                Gesture::Pressed(Press { button, position, probe, dragging: false })
            }
            None => Gesture::Ignored(button),
        };
    }

    fn release(&mut self, button: Button) -> Option<Probe> {
        if self.held_button() != Some(button) {
            return None;
        }
        let ended = std::mem::replace(&mut self.gesture, Gesture::Idle);
        let clicked =
            matches!(ended, Gesture::Pressed(Press { button: Button::Left, dragging: false, .. }));
        let click = self.hover.filter(|_| clicked)?;
        self.selection = click.pick.hit.map(|hit| self.document.piece_of(&hit).number);
        self.last_click = Some(click);
        Some(click)
    }

    fn held_button(&self) -> Option<Button> {
        match self.gesture {
            Gesture::Idle => None,
            Gesture::Ignored(button) | Gesture::Pressed(Press { button, .. }) => Some(button),
        }
    }

    /// Puts the camera back. Returns whether there was a press to cancel.
    fn cancel_press(&mut self) -> bool {
        let Gesture::Pressed(press) = self.gesture else { return false };
        self.views.set_viewpoint(press.probe.view_index, press.probe.viewpoint);
        self.gesture = Gesture::Ignored(press.button);
        true
    }

    fn zoom(&mut self, factor: f32) {
        if let (Gesture::Idle, Some(probe), true) = (&self.gesture, self.hover, factor > 0.0) {
            self.active_view = probe.view_index;
            let zoomed = navigate::zoom(probe.viewpoint, probe.anchor(), factor.into());
            self.views.set_viewpoint(probe.view_index, zoomed);
        }
    }

    pub fn document(&self) -> &Arc<Document> {
        &self.document
    }

    /// With its triangles, whichever proxy is chosen.
    pub fn original(&self) -> &Arc<Document> {
        &self.original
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
        let hit = self.hover.and_then(|probe| probe.pick.hit);
        hit.map(|hit| self.document.piece_of(&hit).number).or(self.preview)
    }

    pub fn selection(&self) -> Option<usize> {
        self.selection
    }

    pub fn frozen(&self) -> Option<&Frozen> {
        self.frozen.as_ref()
    }

    pub fn inspected(&self) -> Option<(Inspected, Probe)> {
        let frozen = self.frozen.as_ref().map(|frozen| (Inspected::Frozen, frozen.probe));
        let hover = self.hover.map(|probe| (Inspected::Hover, probe));
        frozen.or(hover).or(self.last_click.map(|probe| (Inspected::LastClick, probe)))
    }

    pub fn is_dragging(&self) -> bool {
        matches!(self.gesture, Gesture::Pressed(Press { dragging: true, .. }))
    }

    /// While every pixel is being verified: how far the CPU's cursor is moved on purpose.
    pub fn verify_shift(&self) -> Option<Vec2> {
        self.verifying.then_some(self.verify_shift)
    }

    pub fn shows_help(&self) -> bool {
        self.help
    }
}
