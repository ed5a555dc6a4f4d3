//! The overlay of bounding volumes.

use glam::Vec3;

use super::{Overlay, marks};
use crate::Shape;
use crate::app::document::{Document, Piece, Proxy};
use crate::app::draw::{Mark, Rgba};
use crate::inspect::ext::*;
use crate::inspect::{self, TreeBox};

/// Segments shared out among the spheres' circles, and the least and most that one circle gets.
pub(super) const CIRCLE_SEGMENTS: (usize, usize, usize) = (8000, 20, 96);
/// What is shown around a part. The AABB is last, and so on top where the OBB is the same box.
const PROXIES: [(VolumeKind, Proxy); 3] = [
    (VolumeKind::Sphere, Proxy::Sphere),
    (VolumeKind::Obb, Proxy::Obb),
    (VolumeKind::Aabb, Proxy::Aabb),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VolumeKind {
    Aabb,
    Obb,
    Sphere,
    /// The AABB around each shown OBB and sphere that is an object.
    World,
}

impl VolumeKind {
    pub const ALL: [Self; 4] = [Self::Aabb, Self::Obb, Self::Sphere, Self::World];

    pub(super) fn of(shape: &Shape) -> Option<Self> {
        match shape {
            Shape::Aabb(_) => Some(Self::Aabb),
            Shape::Obb(_) => Some(Self::Obb),
            Shape::Sphere(_) => Some(Self::Sphere),
            Shape::Plane(_) | Shape::Mesh(_) => None,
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

    pub(super) fn forget(&mut self) {
        self.overlay = Overlay::default();
    }

    pub(super) fn toggle_kind(&mut self, kind: VolumeKind) {
        self.switched_off[kind as usize] ^= true;
        self.overlay = Overlay::default();
    }

    pub(super) fn refresh(&mut self, document: &Document, eye: Vec3) {
        if !self.on || !self.overlay.is_stale(eye) {
            return;
        }
        let wanted = |piece: &Piece| {
            let shows = |kind| self.shows(kind);
            !piece.is_hidden
                && match piece.part {
                    Some(_) => PROXIES.iter().any(|&(kind, _)| shows(kind)),
                    None => VolumeKind::of(piece.shape).is_some_and(shows),
                }
        };
        let nearest_first = inspect::nearest_boxes(document.scene(), eye, usize::MAX);
        let piece = |found: TreeBox| found.object.map(|id| document.piece_with(id)).filter(wanted);
        self.overlay = Overlay::new(eye, nearest_first.map(piece), |shown| {
            let (budget, least, most) = CIRCLE_SEGMENTS;
            let segments = (budget / shown.len().max(1)).clamp(least, most) as u16;
            let mut list = Vec::new();
            shown.iter().for_each(|&piece| self.draw(&mut list, piece, segments));
            list
        });
    }

    fn draw(&self, list: &mut Vec<Mark>, piece: Piece, segments: u16) {
        if let Some(part) = piece.part {
            for (_, proxy) in PROXIES.into_iter().filter(|&(kind, _)| self.shows(kind)) {
                draw_volume(list, &proxy.around(&part), segments);
            }
            return;
        }
        if let Some(bounds) = piece.shape.bounds()
            && !matches!(piece.shape, Shape::Aabb(_))
            && self.shows(VolumeKind::World)
        {
            let dashed = |(a, b)| Mark::line(a, b, VolumeKind::World.color(), 1.3).dashed();
            list.extend(marks::box_edges(bounds.corners()).map(dashed));
        }
        draw_volume(list, piece.shape, segments);
    }
}

/// In the colour of its kind. A plane or a mesh adds nothing.
pub(super) fn draw_volume(list: &mut Vec<Mark>, shape: &Shape, segments: u16) {
    let Some(kind) = VolumeKind::of(shape) else { return };
    let line = |(a, b)| Mark::line(a, b, kind.color(), 1.5);
    match shape {
        Shape::Aabb(aabb) => list.extend(marks::box_edges(aabb.corners()).map(line)),
        Shape::Obb(obb) => list.extend(marks::box_edges(obb.corners()).map(line)),
        Shape::Sphere(sphere) => {
            let [x, y, z] = Vec3::AXES.map(|axis| axis * sphere.radius());
            let circle = |across| marks::circle(sphere.center(), across, segments);
            list.extend([(x, y), (y, z), (z, x)].into_iter().flat_map(circle).map(line));
        }
        Shape::Plane(_) | Shape::Mesh(_) => {}
    }
}
