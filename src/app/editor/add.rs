//! What a click with the add tool makes.

use glam::{DQuat, DVec3, Vec3};

use super::Probe;
use crate::app::document::{Body, Unit, Volume};
use crate::{Aabb, Obb, Sphere};

/// Logical pixels. A new object's half size is the round length at or below this.
const HALF_SIZE: f64 = 32.0;
/// So that it looks turned on level ground too.
const TWIST_DEGREES: f64 = 30.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NewShape {
    #[default]
    Box,
    TurnedBox,
    Sphere,
    Unit,
}

impl NewShape {
    pub const ALL: [Self; 4] = [Self::Box, Self::TurnedBox, Self::Sphere, Self::Unit];

    /// It rests on the side of the surface that was clicked. With no surface it is level with the target.
    pub(super) fn at(self, probe: &Probe) -> Option<Body> {
        let (view, hit) = (probe.pick.view, probe.pick.hit);
        let point = hit.map_or(probe.anchor(), |hit| hit.point.into());
        let normal = hit.map_or(DVec3::Y, |hit| {
            hit.normal.as_dvec3().normalize() * if hit.front { 1.0 } else { -1.0 }
        });
        let half = round_below(
            view.pixel_size(view.depth_of(point)) * HALF_SIZE * f64::from(probe.pick.scale_factor),
        )?;
        let center = (point + normal * half).as_vec3();
        match self {
            Self::Box => {
                // On a slope it stands on an edge or a corner.
                let center = point + normal * half * normal.abs().element_sum();
                Aabb::new((center - half).as_vec3(), (center + half).as_vec3()).map(Volume::Aabb)
            }
            Self::TurnedBox => {
                let turn = DQuat::from_rotation_arc(DVec3::Y, normal)
                    * DQuat::from_rotation_y(TWIST_DEGREES.to_radians());
                Obb::new(center, Vec3::splat(half as f32), turn.as_quat()).map(Volume::Obb)
            }
            Self::Sphere => Sphere::new(center, half as f32).map(Volume::Sphere),
            Self::Unit => return Body::of_unit(Unit::at(point.as_vec3())).ok(),
        }
        .ok()
        .map(Body::Volume)
    }
}

/// 1, 2 or 5 times a power of ten.
fn round_below(length: f64) -> Option<f64> {
    let power = 10f64.powf(length.log10().floor());
    [5.0, 2.0, 1.0]
        .into_iter()
        .map(|digit| digit * power)
        .find(|&round| round > 0.0 && round <= length)
}
