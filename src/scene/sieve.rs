//! The cheap test that comes first: a ray's line against a ball around each object, four at a time.

use glam::{Vec3, Vec4};

use super::Shape;
use crate::geometry::Ray;

const LANES: usize = 4;

/// Widens each ball by this share of the distance to it. It covers the eight or so `f32` roundings
/// below and the exact tests' allowance for a touch, so the sieve never drops a hit.
const ROUNDING: f32 = 16.0 * f32::EPSILON;

/// In world units. Squares of smaller lengths underflow, so no ball is smaller.
const LEAST_RADIUS: f32 = 1e-18;

#[derive(Clone, Copy, Debug, Default)]
struct Balls {
    x: Vec4,
    y: Vec4,
    z: Vec4,
    radius: Vec4,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sieve {
    groups: Vec<Balls>,
}

impl Sieve {
    pub fn set(&mut self, slot: usize, shape: &Shape) {
        let (center, radius) = shape.bounds().map_or((Vec3::ZERO, f32::INFINITY), |bounds| {
            let center = bounds.min() / 2.0 + bounds.max() / 2.0;
            (center, (bounds.max() - center).max(center - bounds.min()).length())
        });
        let (group, lane) = (slot / LANES, slot % LANES);
        self.groups.resize(self.groups.len().max(group + 1), Balls::default());
        let balls = &mut self.groups[group];
        (balls.x[lane], balls.y[lane], balls.z[lane]) = center.into();
        balls.radius[lane] = (radius * (1.0 + ROUNDING)).max(LEAST_RADIUS);
    }

    /// Visits every slot whose object the ray may hit, and some others, empty ones among them.
    pub fn for_each_candidate(&self, ray: &Ray, mut visit: impl FnMut(usize)) {
        let (origin, direction) = (ray.origin(), ray.direction());
        for (group, balls) in self.groups.iter().enumerate() {
            let (x, y, z) = (balls.x - origin.x, balls.y - origin.y, balls.z - origin.z);
            let along = x * direction.x + y * direction.y + z * direction.z;
            let (x, y, z) =
                (x - along * direction.x, y - along * direction.y, z - along * direction.z);
            let reach = balls.radius + along.abs() * ROUNDING;
            // Asking who is out lets a NaN from an overflow through to the exact test.
            let out = (x * x + y * y + z * z).cmpgt(reach * reach).bitmask();
            if out != (1 << LANES) - 1 {
                for lane in (0..LANES).filter(|lane| out & (1 << lane) == 0) {
                    visit(group * LANES + lane);
                }
            }
        }
    }
}
