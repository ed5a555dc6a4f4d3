//! Builds a navmesh from the document's floors and obstacles.

use glam::{Vec3, Vec3A};

use super::{Document, Kind, Piece, Unit};
use crate::app::text;
use crate::bvh::Bounds;
use crate::progress::{Cancelled, Progress};
use crate::walk::{BuildError, Role, WalkArea, WalkError, Walker};
use crate::{ObjectId, Ray, Shape, SurfaceHit};

impl Document {
    /// What a shape of the scene is to the navmesh. Units and hidden pieces are neither floors nor obstacles.
    pub fn role(&self, id: ObjectId) -> Role {
        let piece = self.piece_by_object_id(id);
        if piece.is_hidden || piece.object.kind == Kind::Unit {
            Role::Ignored
        } else if piece.is_floor() {
            Role::Floor
        } else {
            Role::Obstacle
        }
    }

    /// The navmesh for a walker. If an `older` navmesh of the same walker is given, only what has changed is rebuilt.
    pub fn walk_area(
        &self,
        walker: Walker,
        older: Option<&WalkArea>,
        progress: &Progress,
    ) -> Result<WalkArea, String> {
        let area =
            WalkArea::with_progress(older, self.scene(), walker, |id| self.role(id), progress);
        area.map_err(|error| match error {
            BuildError::Cancelled => Cancelled.to_string(),
            BuildError::Refused(error @ WalkError::NoFloor) => {
                let slope = text::number(walker.slope(), Unit::DIGITS);
                let advice = self.up_axis_advice();
                format!("{error}: that takes a plane, or a walkable box or model, of at most {slope} degrees{advice}")
            }
            BuildError::Refused(error) => format!("the scene is too large to walk in: {error}"),
        })
    }

    /// The first floor or obstacle along a line, as a walker meets it: from either side, and whatever is drawn of it.
    pub fn first_in_the_way(&self, from: Vec3, to: Vec3) -> Option<(Piece<'_>, SurfaceHit)> {
        let ray = Ray::new(from, to - from).ok()?;
        let min = Vec3A::from(from.min(to));
        let max = Vec3A::from(from.max(to));
        let touches_line =
            move |bounds: Bounds| (bounds.min.cmple(max) & bounds.max.cmpge(min)).all();
        let hit_on = |(id, shape): (ObjectId, &Shape)| {
            let hit = match shape {
                Shape::Mesh(mesh) => mesh.clone().solid().hit(&ray),
                volume => volume.hit(&ray),
            };
            Some((
                self.piece_by_object_id(id),
                hit.filter(|hit| hit.distance <= from.distance(to))?,
            ))
        };
        let near =
            self.scene().objects_in(touches_line).filter(|&(id, _)| self.role(id) != Role::Ignored);
        // Of a floor and something flush with it, the floor is what a walker meets.
        near.filter_map(hit_on).min_by(|(a, a_hit), (b, b_hit)| {
            a_hit
                .distance
                .total_cmp(&b_hit.distance)
                .then(b.is_floor().cmp(&a.is_floor()))
                .then(a.id.cmp(&b.id))
        })
    }
}
