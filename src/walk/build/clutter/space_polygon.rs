//! A convex polygon in 3D that is clipped in place. One is reused for many faces, which spares allocations.

use glam::DVec3;

use crate::walk::polygon;

#[derive(Default)]
pub struct SpacePolygon {
    pub corners: Vec<DVec3>,
    spare: Vec<DVec3>,
}

impl SpacePolygon {
    pub fn set(&mut self, triangle: [DVec3; 3]) {
        self.corners.clear();
        self.corners.extend_from_slice(&triangle);
    }

    pub fn area_in_xz(&self) -> f64 {
        let Some(&first) = self.corners.first() else { return 0.0 };
        let doubled =
            polygon::edges(&self.corners).map(|[from, to]| (from - first).cross(to - first).y);
        doubled.sum::<f64>().abs() / 2.0
    }

    /// Keeps the part in which the linear function `value` is from `min` to `max`.
    pub fn clip_to_range(&mut self, value: impl Fn(DVec3) -> f64, [min, max]: [f64; 2]) {
        let mut is_below = false;
        let mut is_above = false;
        for &corner in &self.corners {
            is_below |= value(corner) < min;
            is_above |= value(corner) > max;
        }
        if is_below {
            self.clip(|point| value(point) - min);
        }
        if is_above {
            self.clip(|point| max - value(point));
        }
    }

    fn clip(&mut self, depth: impl Fn(DVec3) -> f64) {
        self.spare.clear();
        polygon::extend_with_clipped(&mut self.spare, &self.corners, depth);
        std::mem::swap(&mut self.corners, &mut self.spare);
    }
}
