//! The few points that a search tries its thousands of volumes on.

use glam::{DMat3, DVec3, Vec3, Vec4};

use super::Points;
use super::extremes::{RoughBox, extreme_points};

/// The lines along which a working set usually takes the extreme points. The width of a ball comes out within 2%.
pub const LINES: usize = 128;

/// Four points, with one vector for each coordinate, so that they are measured at once.
#[derive(Clone, Copy)]
pub struct FourPoints {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
}

impl FourPoints {
    #[inline]
    pub fn dot(&self, vector: Vec3) -> Vec4 {
        self.x * vector.x + self.y * vector.y + self.z * vector.z
    }
}

/// Some of the points to be enclosed: at first the extreme ones, and then any that a volume has been found to miss.
///
/// They are also kept in a *local space*, which is that of their rough box with its longest side from -1 to 1. There
/// `f32` is precise enough for a search, wherever the points are and whatever their size is.
pub struct WorkingSet {
    points: Vec<DVec3>,
    /// The points in local space. The last four are filled up with repeats.
    local: Vec<FourPoints>,
    /// The axes of the local space, in the world.
    pub axes: DMat3,
    pub center: DVec3,
    /// The length of a local unit, in the world.
    pub scale: f64,
}

impl WorkingSet {
    /// Starts with the two extreme points along each of some lines.
    pub fn new(points: &Points, lines: usize) -> Self {
        let rough_box = RoughBox::new(points);
        let mut set = Self {
            points: Vec::new(),
            local: Vec::new(),
            axes: rough_box.axes,
            center: rough_box.center,
            scale: rough_box.half_extents.max_element(),
        };
        for point in extreme_points(points, &rough_box, lines) {
            set.push(point);
        }
        set
    }

    pub fn points(&self) -> &[DVec3] {
        &self.points
    }

    pub fn local(&self) -> &[FourPoints] {
        &self.local
    }

    pub fn to_local(&self, point: DVec3) -> DVec3 {
        self.axes.transpose() * (point - self.center) / self.scale
    }

    pub fn to_world(&self, local: DVec3) -> DVec3 {
        self.center + self.axes * local * self.scale
    }

    /// Adds a point, unless the set has it.
    pub fn insert(&mut self, point: DVec3) {
        if !self.points.contains(&point) {
            self.push(point);
        }
    }

    fn push(&mut self, point: DVec3) {
        let Vec3 { x, y, z } = self.to_local(point).as_vec3();
        let lane = self.points.len() % 4;
        match self.local.last_mut() {
            Some(last) if lane > 0 => {
                last.x[lane] = x;
                last.y[lane] = y;
                last.z[lane] = z;
            }
            _ => {
                let [x, y, z] = [x, y, z].map(Vec4::splat);
                self.local.push(FourPoints { x, y, z });
            }
        }
        self.points.push(point);
    }
}
