//! Reads a mesh's morph targets and skin. They are handed to [`skinning`] to put the vertices in the default pose, and
//! copied into a [`Deformer`] if they are skinned or a clip morphs them.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{DAffine3, DMat4, DVec3, Vec3};

use super::accessor::Accessor;
use super::attributes::Attributes;
use super::data::Data;
use super::schema::{self, item};
use crate::model::deform::{Deformer, MorphDelta};
use crate::model::graph::Space;
use crate::model::skinning::{self, Influence, Joint};
use crate::model::{Context, Result};
use crate::text;

/// A skin when no clip plays. The default value stands for no skin.
#[derive(Default)]
pub struct PosedSkin {
    pub joints: Vec<Joint>,
    /// For each joint, its matrix from the mesh's space to `space`.
    joint_matrices: Vec<DMat4>,
    pub space: Space,
}

impl PosedSkin {
    fn read(skin: usize, data: &Data, world_transforms: &[DAffine3]) -> Result<Self> {
        let joints = read_joints(skin, data, world_transforms)?;
        let is_mirrored = joints.first().is_some_and(|first| {
            skinning::joint_matrix(first, world_transforms, false).matrix3.determinant() < 0.0
        });
        let matrix = |joint| skinning::joint_matrix(joint, world_transforms, is_mirrored).into();
        let joint_matrices = joints.iter().map(matrix).collect();
        let space = if is_mirrored { Space::MirroredModel } else { Space::Model };
        Ok(Self { joints, joint_matrices, space })
    }
}

/// Reads and poses each skin once, however many meshes it has.
pub struct SkinCache<'a> {
    /// Each node's transform to the model's space.
    world_transforms: &'a [DAffine3],
    skins: HashMap<usize, Rc<PosedSkin>>,
}

impl<'a> SkinCache<'a> {
    pub fn new(world_transforms: &'a [DAffine3]) -> Self {
        Self { world_transforms, skins: HashMap::new() }
    }

    pub fn get(&mut self, skin: Option<usize>, data: &Data) -> Result<Rc<PosedSkin>> {
        let Some(skin) = skin else { return Ok(Rc::default()) };
        if let Some(cached) = self.skins.get(&skin) {
            return Ok(cached.clone());
        }
        let posed = Rc::new(PosedSkin::read(skin, data, self.world_transforms)?);
        self.skins.insert(skin, posed.clone());
        Ok(posed)
    }
}

/// A mesh's morph weights and skin when no clip plays.
pub struct DefaultPose {
    pub morph_weights: Vec<f32>,
    pub skin: Rc<PosedSkin>,
}

impl DefaultPose {
    /// A deformer with these morph weights, and no vertices or joints yet.
    pub fn empty_deformer(&self, is_morphed_by_clips: bool) -> Deformer {
        let mut deformer = Deformer::default();
        deformer.default_weights = self.morph_weights.iter().map(|&weight| weight.into()).collect();
        deformer.is_morphed_by_clips = is_morphed_by_clips;
        deformer.is_mirrored = self.skin.space == Space::MirroredModel;
        deformer
    }

    /// Opens the accessors that put one primitive's vertices in this pose.
    pub fn poser<'a>(&'a self, attributes: &mut Attributes<'a>) -> Result<VertexPoser<'a>> {
        let mut poser =
            VertexPoser { joint_matrices: &self.skin.joint_matrices, ..VertexPoser::default() };
        for (target, &weight) in attributes.primitive.targets.iter().zip(&self.morph_weights) {
            if weight != 0.0 {
                poser
                    .weighted_targets
                    .push((weight.into(), MorphTarget::open(target, attributes)?));
            }
        }
        while !self.skin.joints.is_empty()
            && let set = poser.influence_sets.len()
            && let Some(joints) = attributes.take(&format!("JOINTS_{set}"), 4)?
            && let Some(weights) = attributes.take(&format!("WEIGHTS_{set}"), 4)?
        {
            poser.influence_sets.push(InfluenceSet { joints, weights });
        }
        Ok(poser)
    }
}

fn read_joints(
    skin_index: usize,
    data: &Data,
    world_transforms: &[DAffine3],
) -> Result<Vec<Joint>> {
    let skin = item(&data.root.skins, "skins", skin_index)?;
    let inverse_binds = data.optional_accessor(skin.inverse_bind_matrices)?;
    if let Some(matrices) = &inverse_binds {
        let has_enough = matrices.layout.width == 16 && matrices.count >= skin.joints.len();
        ensure!(has_enough, "its skin lacks an inverse bind matrix for each joint");
    }
    let mut joints = Vec::new();
    for (index, &node) in skin.joints.iter().enumerate() {
        item(world_transforms, "nodes", node).context("its skin's joints")?;
        let inverse_bind = match &inverse_binds {
            Some(matrices) => DAffine3::from_mat4(DMat4::from_cols_array(&matrices.get(index))),
            None => DAffine3::IDENTITY,
        };
        joints.push(Joint { node, inverse_bind, skin: skin_index, index });
    }
    Ok(joints)
}

/// The deltas of one morph target. Each accessor has an element for every vertex of the primitive.
struct MorphTarget<'a> {
    positions: Option<Accessor<'a>>,
    normals: Option<Accessor<'a>>,
}

impl<'a> MorphTarget<'a> {
    fn open(target: &schema::AttributeMap, attributes: &Attributes<'a>) -> Result<Self> {
        let open = |name| {
            let accessor = attributes.data.optional_accessor(target.get(name).copied())?;
            accessor.map(|accessor| attributes.checked("morph target", 3, accessor)).transpose()
        };
        Ok(Self { positions: open("POSITION")?, normals: open("NORMAL")? })
    }

    /// What a weight of 1 adds to a vertex's `[position, normal]`.
    fn deltas(&self, vertex: usize) -> [DVec3; 2] {
        [&self.positions, &self.normals].map(|accessor| match accessor {
            Some(accessor) => DVec3::from(accessor.get(vertex)),
            None => DVec3::ZERO,
        })
    }
}

/// Copies a primitive's morph targets into a deformer. `used_vertices` are the primitive's vertices that the
/// deformer is about to be given.
pub fn copy_morph_targets(
    deformer: &mut Deformer,
    attributes: &Attributes,
    positions: &Accessor,
    used_vertices: &[u32],
) -> Result<()> {
    let targets = &attributes.primitive.targets;
    let first_vertex = deformer.vertices.len() as u32;
    deformer.targets.resize(deformer.targets.len().max(targets.len()), Vec::new());
    for (number, (target, copy)) in targets.iter().zip(&mut deformer.targets).enumerate() {
        let has_weight = deformer.default_weights.get(number).is_some_and(|&weight| weight != 0.0);
        if !has_weight && !deformer.is_morphed_by_clips {
            continue;
        }
        let max_bytes = used_vertices.len() as u64 * size_of::<MorphDelta>() as u64;
        attributes.data.loader.add_bytes(max_bytes)?;
        let target = MorphTarget::open(target, attributes)?;
        for (vertex, &index) in (first_vertex..).zip(used_vertices) {
            let deltas @ [position, _] = target.deltas(index as usize).map(DVec3::as_vec3);
            // A delta is NaN if the vertex that it was measured from is. No face that is kept uses such a vertex.
            if !position.is_finite() && !DVec3::from(positions.get(index as usize)).is_finite() {
                continue;
            }
            ensure!(position.is_finite(), "a morph target has a position that is NaN or infinite");
            if deltas != [Vec3::ZERO; 2] {
                copy.push(MorphDelta { vertex, deltas });
            }
        }
    }
    Ok(())
}

/// The attributes `JOINTS_n` and `WEIGHTS_n`: four influences for every vertex of the primitive.
struct InfluenceSet<'a> {
    joints: Accessor<'a>,
    weights: Accessor<'a>,
}

/// Puts the vertices of one primitive in the default pose.
#[derive(Default)]
pub struct VertexPoser<'a> {
    /// The morph targets whose default weight is not zero, each with that weight.
    weighted_targets: Vec<(f64, MorphTarget<'a>)>,
    influence_sets: Vec<InfluenceSet<'a>>,
    joint_matrices: &'a [DMat4],
    /// The influences of the vertex that is being posed. The buffer is reused from vertex to vertex.
    influences: Vec<Influence<f64>>,
}

impl VertexPoser<'_> {
    /// Returns the posed `[position, normal]` of the primitive's vertex `index`. If there is a deformer, the unposed
    /// vertex is added to it.
    pub fn pose_vertex(
        &mut self,
        index: usize,
        unposed: [DVec3; 2],
        deformer: Option<&mut Deformer>,
    ) -> Result<[DVec3; 2]> {
        let mut vertex = unposed;
        for (weight, target) in &self.weighted_targets {
            skinning::morph_vertex(&mut vertex, target.deltas(index), *weight);
        }
        let is_skinned = !self.joint_matrices.is_empty();
        if is_skinned {
            self.read_influences(index)?;
            let [position, normal] = vertex;
            let homogeneous = [position.extend(1.0), normal.extend(0.0)];
            let influences = skinning::normalized(&self.influences);
            let skinned = skinning::skin_vertex(homogeneous, influences, self.joint_matrices);
            vertex = skinned.map(|vector| vector.truncate());
        }
        if let Some(deformer) = deformer {
            // A vertex that no face uses may be NaN or infinite, but a clip's pose has to be finite throughout.
            let finite_or_zero =
                |vector: Vec3| if vector.is_finite() { vector } else { Vec3::ZERO };
            deformer.vertices.push(unposed.map(DVec3::as_vec3).map(finite_or_zero));
            if is_skinned {
                self.influences.retain(|(_, weight)| weight.is_finite());
                deformer.add_influences(&self.influences);
            }
        }
        Ok(vertex)
    }

    /// Fills `self.influences` with the influences on a vertex whose weight is not zero.
    fn read_influences(&mut self, vertex: usize) -> Result<()> {
        self.influences.clear();
        for InfluenceSet { joints, weights } in &self.influence_sets {
            for (joint, weight) in joints.get::<4>(vertex).into_iter().zip(weights.get::<4>(vertex))
            {
                if weight == 0.0 {
                    continue;
                }
                let joint = joint as u32;
                if joint as usize >= self.joint_matrices.len() {
                    let count = text::grouped(self.joint_matrices.len());
                    bail!("vertex {vertex} names joint {joint}, but its skin has {count}");
                }
                self.influences.push((joint, weight));
            }
        }
        Ok(())
    }
}
