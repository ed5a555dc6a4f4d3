//! Camera moves. Each takes a viewpoint and proposes another, which the caller checks.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3, Vec2, Vec3};

use super::commands::Side;
use crate::app::document::Viewpoint;
use crate::app::draw::View;
use crate::inspect::ext::*;
use crate::{Aabb, Camera};

const ORBIT_RADIANS_PER_PIXEL: f64 = 0.006;
/// Radians. Orbiting stops this short of straight up or down, where the heading would be lost.
const POLE_MARGIN: f64 = 0.005;
/// World units. Zooming out stops here, well inside what can be drawn.
const MAX_SIZE: f64 = 1e15;

/// `dragged` is in logical pixels.
pub fn orbit(from: Viewpoint, camera: &Camera, dragged: Vec2) -> Viewpoint {
    let turn = dragged.as_dvec2() * ORBIT_RADIANS_PER_PIXEL;
    let up = from.up.as_dvec3().normalize();
    let elevation = from.backward().dot(up).clamp(-1.0, 1.0).asin();
    let highest = FRAC_PI_2 - POLE_MARGIN;
    let rise = (elevation + turn.y).clamp(-highest, highest) - elevation;
    let rotation = DQuat::from_axis_angle(up, -turn.x)
        * DQuat::from_axis_angle(camera.world_from_view().x_axis, -rise);
    from.placed(from.target.as_dvec3(), rotation * from.backward(), from.distance())
}

/// Keeps what lies at `depth` under the cursor. `dragged` is in physical pixels.
pub fn pan(from: Viewpoint, view: &View, depth: f64, dragged: Vec2) -> Viewpoint {
    let across = dragged.as_dvec2() * view.pixel_size(depth);
    let step = view.camera.world_from_view() * DVec3::new(-across.x, across.y, 0.0);
    from.placed(from.target.as_dvec3() + step, from.backward(), from.distance())
}

/// Makes the picture `factor` times larger around `anchor`, which stays where it is on screen.
pub fn zoom(from: Viewpoint, anchor: DVec3, factor: f64) -> Viewpoint {
    let (target, backward) = (from.target.as_dvec3(), from.backward());
    let size = from.ortho_height.map_or(from.distance(), f64::from);
    let smallest = Viewpoint::closest_distance(target).min(size);
    let shrink = (size / factor).clamp(smallest, MAX_SIZE.max(size)) / size;
    let towards = (anchor - target) * (1.0 - shrink);
    if from.ortho_height.is_none() {
        return from.placed(target + towards, backward, size * shrink);
    }
    let moved =
        from.placed(target + towards.reject_from_normalized(backward), backward, from.distance());
    Viewpoint { ortho_height: Some((size * shrink) as f32), ..moved }
}

impl Side {
    pub fn backward(self) -> DVec3 {
        match self {
            Self::Front => DVec3::Z,
            Self::Right => DVec3::X,
            Self::Top => DVec3::Y,
        }
    }
}

pub fn look_from(from: Viewpoint, side: Side) -> Viewpoint {
    Viewpoint { up: Vec3::Y, ..from }.placed(from.target.into(), side.backward(), from.distance())
}

/// What lies at the target keeps its size on screen.
pub fn toggle_projection(from: Viewpoint) -> Viewpoint {
    if from.ortho_height.is_none() {
        return Viewpoint { ortho_height: Some(from.height() as f32), ..from };
    }
    let distance = from.height() / from.height_per_depth();
    let placed = from.placed(from.target.as_dvec3(), from.backward(), distance);
    let (near, far) = (from.near.filter(|&near| near > 0.0), from.far.filter(|&far| far > 0.0));
    Viewpoint { ortho_height: None, near, far, ..placed }
}

/// Backs an orthographic eye out of the scene. That changes nothing in the picture, but the near
/// plane no longer cuts into it. A camera with a far plane is meant to clip, and is left alone.
pub fn clear_of(from: Viewpoint, bounds: Option<Aabb>) -> Viewpoint {
    let (Some(bounds), Some(_), None) = (bounds, from.ortho_height, from.far) else { return from };
    let target = from.target.as_dvec3();
    let furthest = (bounds.max().as_dvec3() - target).max(target - bounds.min().as_dvec3());
    let distance = furthest.length() + f64::from(from.near.unwrap_or(0.0).max(0.0));
    if distance > from.distance() { from.placed(target, from.backward(), distance) } else { from }
}
