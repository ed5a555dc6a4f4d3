//! From a press to its release: a click, or a drag that moves the camera.

use glam::Vec2;

use super::{Button, Probe, navigate};
use crate::app::document::Viewpoint;

/// Logical pixels. A press that travels further is a drag, even if it comes back.
const DRAG_DISTANCE: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Gesture {
    Idle,
    /// A press that began on a panel, or was cancelled: nothing happens until it ends.
    Ignored(Button),
    Pressed(Press),
}

/// A drag is worked out from the state at the press, so nothing drifts and it can be undone exactly.
#[derive(Clone, Copy, Debug)]
pub struct Press {
    pub button: Button,
    pub position: Vec2,
    pub probe: Probe,
    pub dragging: bool,
}

impl Press {
    /// Follows the cursor. Returns where the camera goes, once this has become a drag.
    pub fn follow(&mut self, position: Vec2) -> Option<Viewpoint> {
        let Probe { viewpoint, pick, .. } = self.probe;
        let dragged = position - self.position;
        self.dragging |= dragged.length() > DRAG_DISTANCE * pick.scale_factor;
        self.dragging.then(|| match self.button {
            Button::Left => {
                navigate::orbit(viewpoint, &pick.view.camera, dragged / pick.scale_factor)
            }
            Button::Middle | Button::Right => navigate::pan(
                viewpoint,
                &pick.view,
                pick.view.depth_of(self.probe.anchor()),
                dragged,
            ),
        })
    }
}
