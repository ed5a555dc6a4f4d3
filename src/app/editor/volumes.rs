//! The overlay of bounding volumes.

use glam::Vec3;

use super::{Overlay, marks};
use crate::Shape;
use crate::app::document::{Document, Kind, Object};
use crate::app::draw::{Mark, Rgba};
use crate::internals::{self, TreeBox};

/// Segments shared out among the spheres' circles, and the least and most that one circle gets.
const CIRCLE_SEGMENTS: (usize, usize, usize) = (8000, 20, 96);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VolumeKind {
    Aabb,
    Obb,
    Sphere,
    /// The AABB around each shown OBB and sphere.
    World,
}

impl VolumeKind {
    pub const ALL: [Self; 4] = [Self::Aabb, Self::Obb, Self::Sphere, Self::World];

    pub fn of(kind: Kind) -> Option<Self> {
        match kind {
            Kind::Aabb => Some(Self::Aabb),
            Kind::Obb => Some(Self::Obb),
            Kind::Sphere => Some(Self::Sphere),
            Kind::Plane => None,
        }
    }

    pub fn color(self) -> Rgba {
        match self {
            Self::Aabb => [70, 220, 255, 255],
            Self::Obb => [255, 105, 210, 255],
            Self::Sphere => [150, 245, 110, 255],
            Self::World => [255, 235, 150, 255],
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Volumes {
    on: bool,
    switched_off: [bool; 4],
    overlay: Overlay,
}

impl Volumes {
    pub fn is_on(&self) -> bool {
        self.on
    }

    pub fn shows(&self, kind: VolumeKind) -> bool {
        !self.switched_off[kind as usize]
    }

    pub fn overlay(&self) -> &Overlay {
        &self.overlay
    }

    pub(super) fn toggle(&mut self) {
        (self.on, self.overlay) = (!self.on, Overlay::default());
    }

    pub(super) fn toggle_kind(&mut self, kind: VolumeKind) {
        self.switched_off[kind as usize] ^= true;
        self.overlay = Overlay::default();
    }

    pub(super) fn refresh(&mut self, document: &Document, eye: Vec3) {
        if !self.on || !self.overlay.is_stale(eye) {
            return;
        }
        let wanted = |object: &Object| {
            !object.properties.hidden
                && VolumeKind::of(object.kind()).is_some_and(|kind| self.shows(kind))
        };
        let nearest_first = internals::nearest_boxes(document.scene(), eye, usize::MAX);
        let object =
            |found: TreeBox| found.object.map(|id| document.object_with(id)).filter(wanted);
        self.overlay = Overlay::new(eye, nearest_first.map(object), |shown| {
            let (budget, least, most) = CIRCLE_SEGMENTS;
            let segments = (budget / shown.len().max(1)).clamp(least, most) as u16;
            let mut list = Vec::new();
            shown.iter().for_each(|&object| self.draw(&mut list, object, segments));
            list
        });
    }

    fn draw(&self, list: &mut Vec<Mark>, object: Object, segments: u16) {
        let (Some(kind), Some(bounds)) = (VolumeKind::of(object.kind()), object.shape.bounds())
        else {
            return;
        };
        let world_edges = || marks::box_edges(bounds.corners());
        if kind != VolumeKind::Aabb && self.shows(VolumeKind::World) {
            list.extend(
                world_edges()
                    .map(|(a, b)| Mark::line(a, b, VolumeKind::World.color(), 1.3).dashed()),
            );
        }
        let line = |(a, b)| Mark::line(a, b, kind.color(), 1.5);
        match object.shape {
            Shape::Obb(obb) => list.extend(marks::box_edges(obb.corners()).map(line)),
            Shape::Sphere(sphere) => {
                let [x, y, z] = Vec3::AXES.map(|axis| axis * sphere.radius());
                let circle = |across| marks::circle(sphere.center(), across, segments);
                list.extend([(x, y), (y, z), (z, x)].into_iter().flat_map(circle).map(line));
            }
            _ => list.extend(world_edges().map(line)),
        }
    }
}
