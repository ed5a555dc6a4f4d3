//! A layer: floors that run into each other with no step, and together have one height at each point in
//! plan. Cells ignore the edges between the floors of a layer, so hills take no more cells than a plain.
//! A path is found in XZ, and draped over the floors afterwards.

use std::sync::OnceLock;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::floor::Floor;
use super::heightfield::Heightfield;
use super::polygon::Polygon;
use super::rect::Rect;
use super::sizes::{HEIGHT_ROUNDING, LAYER_MARGIN};
use super::{Walker, boxes};
use crate::bvh::{Bounds, Bvh};

/// How far a floor may be from another's plane and count as in it, in world units.
const COPLANAR: f64 = HEIGHT_ROUNDING / 10.0;

#[derive(Debug)]
pub struct Layer {
    surface: LayerSurface,
    /// The BVH over [`Self::floors`], built on first use.
    bvh: OnceLock<Bvh>,
}

#[derive(Debug)]
enum LayerSurface {
    /// The floors all lie in the plane of this one.
    Plane(Floor),
    /// `heights` are those of the lowest and the highest corner.
    Floors { floors: Vec<Floor>, heights: [f64; 2] },
    /// Wrapped floors. A build needs only their heights, so `floors` are made from those on first use.
    Wrapped { heightfield: Heightfield, floors: OnceLock<Vec<Floor>> },
}

impl Layer {
    /// `floors` must not be empty.
    pub fn new(floors: &[&Floor]) -> Self {
        let is_coplanar = |floor: &&Floor| {
            floor
                .polygon
                .iter()
                .all(|&corner| floors[0].rise_of(floor.point_at(corner)).abs() <= COPLANAR)
        };
        let surface = if floors.iter().all(is_coplanar) {
            LayerSurface::Plane(floors[0].clone())
        } else {
            LayerSurface::Floors {
                floors: floors.iter().copied().cloned().collect(),
                heights: boxes::height_range(floors.iter().flat_map(|floor| floor.heights)),
            }
        };
        Self { surface, bvh: OnceLock::new() }
    }

    pub fn from_heightfield(heightfield: Heightfield) -> Self {
        let surface = LayerSurface::Wrapped { heightfield, floors: OnceLock::new() };
        Self { surface, bvh: OnceLock::new() }
    }

    /// If the layer is flat, a floor that lies in its plane.
    pub fn plane(&self) -> Option<&Floor> {
        if let LayerSurface::Plane(plane) = &self.surface { Some(plane) } else { None }
    }

    /// How far the layer's heights may be from those of the faces. A walker whose step is lower still gets onto it.
    pub fn height_error(&self) -> f64 {
        if let LayerSurface::Wrapped { heightfield, .. } = &self.surface {
            heightfield.error
        } else {
            0.0
        }
    }

    /// The step between two layers at a point, if a walker takes it.
    pub fn step_to(&self, other: &Self, point: DVec2, walker: Walker) -> Option<f64> {
        let step = (self.height_at(point) - other.height_at(point)).abs();
        (step <= walker.max_join_height().max(self.height_error() + other.height_error()))
            .then_some(step)
    }

    fn floors(&self) -> &[Floor] {
        match &self.surface {
            LayerSurface::Plane(plane) => std::slice::from_ref(plane),
            LayerSurface::Floors { floors, .. } => floors,
            LayerSurface::Wrapped { heightfield, floors } => {
                floors.get_or_init(|| heightfield.to_floors())
            }
        }
    }

    fn floors_at(&self, rect: Rect) -> impl Iterator<Item = &Floor> {
        let floors = self.floors();
        let bvh = self.bvh.get_or_init(|| boxes::bvh_of(floors.iter().map(Floor::bounds)));
        boxes::touching(bvh, boxes::column(rect.grown(LAYER_MARGIN))).map(|floor| &floors[floor])
    }

    /// The height over a point, on the floor that is nearest in XZ.
    pub fn height_at(&self, point: DVec2) -> f64 {
        match &self.surface {
            LayerSurface::Plane(plane) => plane.height_at(point),
            LayerSurface::Wrapped { heightfield, .. } => heightfield.height_at(point),
            LayerSurface::Floors { floors, .. } => {
                let by_distance =
                    |a: &&Floor, b: &&Floor| a.distance_to(point).total_cmp(&b.distance_to(point));
                let near = self.floors_at(Rect::around([point])).min_by(by_distance);
                let nearest = near.or_else(|| floors.iter().min_by(by_distance));
                nearest.expect("a layer has a floor").height_at(point)
            }
        }
    }

    /// The point of the layer above or below a point in XZ.
    pub fn point_at(&self, point: DVec2) -> DVec3 {
        DVec3::new(point.x, self.height_at(point), point.y)
    }

    /// A box around the layer's part within the convex hull of some points.
    pub fn bounds_over(&self, points: impl IntoIterator<Item = DVec2>) -> Bounds {
        match &self.surface {
            LayerSurface::Plane(plane) => {
                boxes::around(points.into_iter().map(|point| plane.point_at(point)), DVec3::ZERO)
            }
            LayerSurface::Floors { heights, .. } => {
                boxes::over_rect(Rect::around(points), *heights)
            }
            LayerSurface::Wrapped { heightfield, .. } => {
                let rect = Rect::around(points);
                boxes::over_rect(rect, heightfield.heights_over(rect))
            }
        }
    }

    /// Splits a convex polygon into flat pieces, each with the floor that it lies on.
    pub fn flat_pieces(&self, corners: &[DVec2]) -> Vec<(&Floor, Polygon)> {
        if let Some(plane) = self.plane() {
            return vec![(plane, corners.to_vec())];
        }
        let near = self.floors_at(Rect::around(corners.iter().copied()));
        let pieces = near.map(|floor| (floor, floor.clip(corners.to_vec(), LAYER_MARGIN)));
        pieces.filter(|(_, piece)| piece.len() >= 3).collect()
    }

    /// A segment in XZ, laid onto the layer: its ends, and a point wherever it passes to another floor. Wrapped
    /// floors may have a step there, which gets a point at its foot and one at its top.
    pub fn drape(&self, ends @ [from, to]: [DVec2; 2]) -> Vec<DVec3> {
        let mut points = vec![self.point_at(from)];
        if self.plane().is_some() {
            points.push(self.point_at(to));
            return points;
        }
        let near = self.floors_at(Rect::around(ends));
        let mut spans = Vec::from_iter(
            near.filter_map(|floor| Some((floor.clip_segment(ends, LAYER_MARGIN)?, floor))),
        );
        spans.sort_by(|([a, _], _), ([b, _], _)| a.total_cmp(b));
        // Adds a point, and before it the point of a floor there, if that is a step away.
        let mut pass = |floor: Option<&Floor>, onto: DVec3| {
            if let Some(floor) = floor.filter(|floor| floor.rise_of(onto).abs() > HEIGHT_ROUNDING) {
                points.push(floor.point_at(onto.xz()));
            }
            points.push(onto);
        };
        let mut covered_to: f64 = 0.0;
        let mut previous = None;
        for ([start, end], floor) in spans {
            if end > covered_to {
                // Neighbouring spans overlap by their margins. The floors' common edge is in the middle.
                pass(previous, floor.point_at(from.lerp(to, start.midpoint(covered_to))));
                covered_to = end;
                previous = Some(floor);
            }
        }
        pass(previous, self.point_at(to));
        points
    }
}
