//! The volumes of some pieces' joints as they are posed in the scene, and their false hits together.

use std::collections::BTreeSet;

use crate::app::document::{Document, PieceId};
use crate::fit::{BoundingVolume, Lines};
use crate::{Mesh, Scene, Shape};

/// What some pieces are picked by under the joints' proxy, in the scene as it is posed.
pub struct JointVolumes {
    /// The best volume of each joint, and of each mesh that has no skin.
    pub volumes: Vec<BoundingVolume>,
}

impl JointVolumes {
    /// Returns `None` if none of the pieces is skinned.
    pub fn of(document: &Document, pieces: &[PieceId]) -> Option<Self> {
        let mut seen_joints = BTreeSet::new();
        let mut volumes = Vec::new();
        let mut unskinned = Vec::new();
        for piece in pieces.iter().map(|&id| document.piece(id)) {
            let joints = piece.joints();
            if joints.is_empty() {
                unskinned.extend(piece.placed);
            }
            let Some(model) = piece.object.model else { continue };
            for &index in joints {
                if seen_joints.insert((piece.object.slot, index)) {
                    volumes.extend(model.joint_volume(&model.model.skeleton().joints[index]));
                }
            }
        }
        if volumes.is_empty() {
            return None;
        }
        volumes.extend(unskinned.iter().filter_map(|placed| Some(placed.fit()?.best())));
        Some(Self { volumes })
    }

    /// Of the lines from all directions that meet any of the volumes, the fraction that meets no triangle of some meshes.
    pub fn false_hits<'a>(&self, meshes: impl IntoIterator<Item = &'a Mesh>) -> f64 {
        let bounds = self.volumes.iter().filter_map(|&volume| Shape::from(volume).bounds());
        let Some(around_all) = bounds.reduce(|a, b| a.union(&b)) else { return 1.0 };
        let lines = Lines::meeting(BoundingVolume::Aabb(around_all));
        let triangles = lines.solid_scene(meshes);
        let mut volumes = Scene::new();
        volumes.insert_all(
            self.volumes.iter().filter_map(|volume| volume.transformed(lines.to_lines).ok()),
        );

        let mut hits = 0;
        let mut true_hits = 0;
        for ray in lines.rays().filter(|ray| volumes.is_occluded(ray)) {
            hits += 1;
            true_hits += u32::from(triangles.is_occluded(&ray));
        }
        1.0 - f64::from(true_hits) / f64::from(hits.max(1))
    }
}
