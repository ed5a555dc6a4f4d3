//! Morph targets and skins, worked into the vertices in the pose that the file rests in.

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DMat4, DVec3};

use super::accessor::Accessor;
use super::data::Data;
use super::nodes::Placed;
use super::schema::item;
use crate::app::text;

pub struct Pose<'a> {
    pub morph_weights: &'a [f32],
    /// From the mesh to the world, by way of each joint. Empty without a skin.
    pub joints: &'a [DAffine3],
}

pub fn joints_of(skin: usize, data: &Data, placed: &[Placed]) -> Result<Vec<DAffine3>> {
    let skin = item(&data.root.skins, "skins", skin)?;
    let binds = skin.inverse_bind_matrices.map(|index| data.accessor(index)).transpose()?;
    ensure!(
        binds
            .as_ref()
            .is_none_or(|binds| binds.layout.width == 16 && binds.count >= skin.joints.len()),
        "its skin lacks an inverse bind matrix for each joint"
    );
    let joint = |(place, &node): (usize, &usize)| {
        let bind = binds
            .as_ref()
            .map_or(DMat4::IDENTITY, |binds| DMat4::from_cols_array(&binds.get(place)));
        Ok(item(placed, "nodes", node).context("its skin's joints")?.transform
            * DAffine3::from_mat4(bind))
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

/// What moves the vertices of one primitive. Every accessor has an element for each of them.
#[derive(Default)]
pub struct Deformation<'a> {
    /// A weight, and the offsets that it scales.
    pub position_offsets: Vec<(f64, Accessor<'a>)>,
    pub normal_offsets: Vec<(f64, Accessor<'a>)>,
    /// Four joints and their weights each.
    pub influences: Vec<(Accessor<'a>, Accessor<'a>)>,
    pub joints: &'a [DAffine3],
}

impl Deformation<'_> {
    pub fn apply(&self, vertex: usize, position: DVec3, normal: DVec3) -> Result<(DVec3, DVec3)> {
        let morph = |base: DVec3, offsets: &[(f64, Accessor)]| {
            offsets.iter().fold(base, |sum, (weight, offsets)| {
                sum + DVec3::from(offsets.get(vertex)) * *weight
            })
        };
        let (position, normal) =
            (morph(position, &self.position_offsets), morph(normal, &self.normal_offsets));
        let (mut moved, mut turned, mut total) = (DVec3::ZERO, DVec3::ZERO, 0.0);
        for (joints, weights) in &self.influences {
            let pulls = joints.get::<4>(vertex).into_iter().zip(weights.get::<4>(vertex));
            for (joint, weight) in pulls.filter(|&(_, weight)| weight != 0.0) {
                let transform = self.joints.get(joint as usize).with_context(|| {
                    format!(
                        "vertex {vertex} names joint {joint}, but its skin has {}",
                        text::grouped(self.joints.len())
                    )
                })?;
                moved += transform.transform_point3(position) * weight;
                turned += transform.transform_vector3(normal) * weight;
                total += weight;
            }
        }
        // Quantised weights add up to 1 only roughly. A vertex with none follows the first joint.
        Ok(match self.joints.first() {
            None => (position, normal),
            Some(first) if total == 0.0 => {
                (first.transform_point3(position), first.transform_vector3(normal))
            }
            Some(_) => (moved / total, turned),
        })
    }
}
