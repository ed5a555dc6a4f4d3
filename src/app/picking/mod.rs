//! Picking in the program: from the cursor to a ray, and from the ray to the hit. Start with [`pick`].
//!
//! The editor calls it after every event, and the commands call it too. `explain`, `verify` and `diagnose` use it, and
//! it knows nothing of them.
//!
//! | File | What it adds |
//! | --- | --- |
//! | `picker` | What rays are cast against, and the filter that leaves hidden pieces out |
//! | `points_and_lines` | Finding those by their size on screen, under a section or in a list of all hits |
//! | `region` | Selecting with a rectangle or a lasso |
//! | `proxy`, `proxy_scene` | Bounding volumes that stand in for meshes |

mod picker;
mod points_and_lines;
mod proxy;
mod proxy_scene;
mod region;

use glam::Vec2;

use crate::app::view::View;
use crate::{Hit, Ray};
pub use picker::{Picker, PickerRevision};
pub use proxy::Proxy;
pub use proxy_scene::ProxyScene;
pub use region::{Marquee, MarqueeShape};

/// Picks what is drawn under a cursor, which is in physical pixels from the window's top left. Returns `None` if the
/// cursor is outside the view.
pub fn pick(picker: Picker, view: View, cursor: Vec2) -> Option<Pick> {
    // The cursor becomes a ray: from the pixel to NDC, to view space, and to the world.
    let View { camera, viewport, .. } = view;
    let ray = camera.ray(cursor, viewport)?;

    // The ray finds the hit, among the objects that are not hidden.
    let scene = picker.scene();
    let is_drawn = picker.drawn_filter();
    let hit = if picker.document.section().is_some() {
        // A section plane has cut part of the scene away, so the ray has to be clipped first.
        picker.pick_along(&ray, picker.cone_cast(&view, cursor).as_ref())
    } else if picker.has_points_or_lines() {
        // Points and lines have a size in pixels, so their query takes the cursor and makes the same ray itself.
        scene.pick_at_where(&camera, viewport, cursor, view.pixel_sizes(), is_drawn)
    } else {
        // The usual case: the nearest surface along the ray.
        scene.pick_where(&ray, is_drawn)
    };

    Some(Pick { view, cursor, ray, cone_center: Some(cursor), hit, revision: picker.revision() })
}

/// A cursor, its ray, and what that hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    pub view: View,
    /// The cursor, in physical pixels.
    pub cursor: Vec2,
    pub ray: Ray,
    /// The pixel around which points and lines are looked for. It is the cursor, unless a mistake is injected.
    pub cone_center: Option<Vec2>,
    pub hit: Option<Hit>,
    /// The state of the scene that the pick was made in.
    pub revision: PickerRevision,
}
