//! The distance between two clicks.

use glam::Vec3;

use super::marks::{AXIS_COLORS, KEYLINE, RAY_COLOR};
use crate::app::document::Document;
use crate::app::draw::Mark;
use crate::inspect::ext::*;
use crate::{Hit, Shape};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measure {
    from: Option<Vec3>,
    to: Option<Vec3>,
}

/// With `snaps`, the nearest corner of the box or the triangle that was hit.
pub fn point_of(document: &Document, hit: &Hit, snaps: bool) -> Vec3 {
    let piece = document.piece_of(hit);
    let corners = match (piece.shape, piece.part.zip(hit.triangle)) {
        _ if !snaps => Vec::new(),
        (Shape::Aabb(aabb), _) => aabb.corners().into(),
        (Shape::Obb(obb), _) => obb.corners().into(),
        (_, Some((part, triangle))) => {
            part.corners_in_world(triangle.index).map(|corner| corner.as_vec3()).into()
        }
        _ => Vec::new(),
    };
    let distance = |corner: &Vec3| corner.as_dvec3().distance(hit.point.into());
    corners.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(hit.point)
}

impl Measure {
    /// A third click starts again.
    pub fn with(self, point: Vec3) -> Self {
        match self {
            Self { from: Some(_), to: None } => Self { to: Some(point), ..self },
            _ => Self { from: Some(point), to: None },
        }
    }

    /// Until the second click, its end is `pointed_at`.
    pub fn ends(&self, pointed_at: Option<Vec3>) -> Option<[Vec3; 2]> {
        Some([self.from?, self.to.or(pointed_at).or(self.from)?])
    }

    pub fn draw(&self, list: &mut Vec<Mark>, pointed_at: Option<Vec3>) {
        let (start, ends) = (list.len(), self.ends(pointed_at));
        if let Some([from, to]) = ends {
            let stops = [from, from.with_x(to.x), to.with_z(from.z), to];
            list.extend((0..3).map(|axis| {
                Mark::line(stops[axis], stops[axis + 1], AXIS_COLORS[axis], 1.6).dashed()
            }));
            list.extend([Mark::line(from, to, KEYLINE, 4.0), Mark::line(from, to, RAY_COLOR, 2.2)]);
        }
        for point in ends.into_iter().flatten().chain(pointed_at) {
            list.extend([Mark::dot(point, KEYLINE, 11.0), Mark::dot(point, RAY_COLOR, 8.0)]);
        }
        list[start..].iter_mut().for_each(|mark| *mark = mark.when_hidden(0.75));
    }
}
