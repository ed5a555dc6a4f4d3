//! Explains why a walker cannot start from where it is: what is under it, or that the level lies on its side.

use glam::{DVec3, Vec3};

use super::{Document, Unit};
use crate::Shape;
use crate::app::text;
use crate::walk::{Role, WalkError, Walker};

/// How far a floor is looked for below and above a start, in world units. It is beyond any navmesh.
const SEARCH_DISTANCE: f32 = 1e8;

/// The least cosine between a face's normal and an axis, for the face to be perpendicular to that axis.
const MIN_AXIS_COSINE: f64 = 0.95;

/// How many times as much area has to face along Z as along Y, for Z to seem to be up. A long building with Y up has
/// about as much wall as floor.
const MIN_Z_TO_Y_AREA: f64 = 1.5;

impl Document {
    /// The message for a query from `start` that has failed.
    pub fn explain_walk_error(&self, error: WalkError, start: Vec3, walker: Walker) -> String {
        if error != WalkError::OffFloor {
            return error.to_string();
        }
        format!(
            "the start is on no floor: {}{}",
            self.describe_footing(start, walker),
            self.up_axis_advice()
        )
    }

    fn describe_footing(&self, start: Vec3, walker: Walker) -> String {
        let number = |value: f32| text::number(value, Unit::DIGITS);
        let knee = start + Vec3::Y * walker.step();
        let Some((piece, hit)) = self.first_in_the_way(knee, knee.with_y(-SEARCH_DISTANCE)) else {
            return match self.first_in_the_way(knee, knee.with_y(SEARCH_DISTANCE)) {
                Some((piece, hit)) => {
                    let name = text::excerpt(&piece.name());
                    format!(
                        "nothing is under it, and {name} is {} above it",
                        number(hit.point.y - start.y)
                    )
                }
                None => "nothing is under it or above it".to_owned(),
            };
        };
        let name = text::excerpt(&piece.name());
        let drop = start.y - hit.point.y;
        let degrees = hit.normal.y.abs().min(1.0).acos().to_degrees();
        if drop > walker.step() {
            let fault = if piece.is_floor() { "" } else { ", and is not walkable" };
            format!(
                "{name} is {} below it, more than its step of {}{fault}",
                number(drop),
                number(walker.step())
            )
        } else if !piece.is_floor() {
            format!("under it is {name}, which is not walkable")
        } else if degrees > walker.slope() {
            format!(
                "under it is {name}, at {degrees:.0} degrees too steep for its slope of {}",
                number(walker.slope())
            )
        } else if hit.front {
            format!("under it is {name}, of which only flat faces can be floors")
        } else if hit.triangle.is_some() {
            format!("under it is {name}, whose face there is wound downwards")
        } else {
            format!("it is inside {name}")
        }
    }

    /// The end of a message if the walkable models seem to have Z up, and otherwise nothing.
    pub(super) fn up_axis_advice(&self) -> &'static str {
        let mut areas = DVec3::ZERO;
        for (id, shape) in self.scene().iter() {
            let Shape::Mesh(mesh) = shape else { continue };
            if self.role(id) != Role::Floor {
                continue;
            }
            let transform = mesh.world_from_local();
            for corners in mesh.triangles_in(|_| true) {
                let [a, b, c] = corners.map(|corner| transform.transform_point3(corner));
                let normal = (b - a).cross(c - a).abs();
                if normal.max_element() >= MIN_AXIS_COSINE * normal.length() {
                    areas[normal.max_position()] += normal.length();
                }
            }
        }
        let seems_z_up = areas.z > MIN_Z_TO_Y_AREA * areas.y && areas.z > areas.x;
        if seems_z_up { "; the level seems to have Z up, so open it with --up z" } else { "" }
    }
}
