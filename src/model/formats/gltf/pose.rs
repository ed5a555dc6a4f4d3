//! Morph targets and linear blend skinning, baked into the vertices in the file's rest pose.

use glam::{DAffine3, DMat4, DVec3};

use super::accessor::Accessor;
use super::attributes::Attributes;
use super::data::Data;
use super::schema::item;
use crate::model::graph::{MIRROR, Space};
use crate::model::{Context, Result};
use crate::text;

pub struct Pose {
    morph_weights: Vec<f32>,
    /// The joint matrices, from the mesh to `space`. There are none without a skin.
    joints: Vec<DAffine3>,
    pub space: Space,
}

impl Pose {
    /// `transforms` lead from each node to the model.
    pub fn new(
        morph_weights: Vec<f32>,
        skin: Option<usize>,
        data: &Data,
        transforms: &[DAffine3],
    ) -> Result<Self> {
        let mut pose = Self { morph_weights, joints: Vec::new(), space: Space::Node };
        let Some(skin) = skin else { return Ok(pose) };
        let skin = item(&data.root.skins, "skins", skin)?;
        let binds = data.optional_accessor(skin.inverse_bind_matrices)?;
        let fits = |binds: &Accessor| binds.layout.width == 16 && binds.count >= skin.joints.len();
        ensure!(binds.iter().all(fits), "its skin lacks an inverse bind matrix for each joint");
        for (index, &node) in skin.joints.iter().enumerate() {
            let bind = binds.as_ref().map(|binds| DMat4::from_cols_array(&binds.get(index)));
            let joint = item(transforms, "nodes", node).context("its skin's joints")?;
            pose.joints.push(*joint * DAffine3::from_mat4(bind.unwrap_or(DMat4::IDENTITY)));
        }
        pose.space = Space::Model;
        if pose.joints.first().is_some_and(|first| first.matrix3.determinant() < 0.0) {
            pose.joints.iter_mut().for_each(|joint| *joint = MIRROR * *joint);
            pose.space = Space::MirroredModel;
        }
        Ok(pose)
    }

    pub fn deformation<'a>(&'a self, attributes: &mut Attributes<'a>) -> Result<Deformation<'a>> {
        let mut deformation = Deformation { joints: &self.joints, ..Deformation::default() };
        let targets = attributes.primitive.targets.iter().zip(&self.morph_weights);
        for (target, &weight) in targets.filter(|&(_, &weight)| weight != 0.0) {
            for (name, deltas) in ["POSITION", "NORMAL"].into_iter().zip(&mut deformation.deltas) {
                if let Some(accessor) =
                    attributes.data.optional_accessor(target.get(name).copied())?
                {
                    deltas.push((weight.into(), attributes.checked("morph target", 3, accessor)?));
                }
            }
        }
        while !self.joints.is_empty()
            && let set = deformation.influences.len()
            && let Some(joints) = attributes.take(&format!("JOINTS_{set}"), 4)?
            && let Some(weights) = attributes.take(&format!("WEIGHTS_{set}"), 4)?
        {
            deformation.influences.push((joints, weights));
        }
        Ok(deformation)
    }
}

/// What moves the vertices of one primitive. Every accessor has an element for each of them.
#[derive(Default)]
pub struct Deformation<'a> {
    /// For positions and for normals: each morph target's weight, and the deltas that it scales.
    deltas: [Vec<(f64, Accessor<'a>)>; 2],
    /// Sets of four joints, with their weights.
    influences: Vec<(Accessor<'a>, Accessor<'a>)>,
    joints: &'a [DAffine3],
}

impl Deformation<'_> {
    pub fn apply(&self, vertex: usize, position: DVec3, normal: DVec3) -> Result<(DVec3, DVec3)> {
        let morph = |sum, (weight, deltas): &(f64, Accessor)| {
            sum + DVec3::from(deltas.get(vertex)) * *weight
        };
        let position = self.deltas[0].iter().fold(position, morph);
        let normal = self.deltas[1].iter().fold(normal, morph);
        let Some(first) = self.joints.first() else { return Ok((position, normal)) };
        let (mut moved, mut turned, mut total) = (DVec3::ZERO, DVec3::ZERO, 0.0);
        for (joints, weights) in &self.influences {
            let influences = joints.get::<4>(vertex).into_iter().zip(weights.get::<4>(vertex));
            for (joint, weight) in influences.filter(|&(_, weight)| weight != 0.0) {
                let Some(transform) = self.joints.get(joint as usize) else {
                    let count = text::grouped(self.joints.len());
                    bail!("vertex {vertex} names joint {joint}, but its skin has {count}");
                };
                moved += transform.transform_point3(position) * weight;
                turned += transform.transform_vector3(normal) * weight;
                total += weight;
            }
        }
        // Quantised weights add up to 1 only roughly. A vertex with none follows the first joint.
        Ok(match total {
            0.0 => (first.transform_point3(position), first.transform_vector3(normal)),
            _ => (moved / total, turned),
        })
    }
}
