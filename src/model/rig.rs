//! Posing a model: the [`Rig`] that all its poses share, and the surfaces and parts of one pose.
//!
//! A pose is made in two steps. [`Rig::next_pose`] computes and checks it without changing anything, so an error leaves
//! the model as it was. [`Rig::refit`] then updates the BVHs, and cannot fail.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use glam::DAffine3;

use super::clip::{Clip, Property};
use super::deform::Deformable;
use super::flatten::{self, Baking, PartInstance};
use super::graph::{self, FileCamera, Node, Trs};
use super::joints::Skeleton;
use super::{Geometry, Result, Surface, limits};
use crate::progress::Progress;

/// Everything about a model that does not change with its pose.
#[derive(Debug)]
pub struct Rig {
    pub nodes: Vec<Node>,
    pub clips: Vec<Clip>,
    pub deformables: Vec<Deformable>,
    pub cameras: Vec<FileCamera>,
    /// The other files that belong to the model.
    pub files: Vec<PathBuf>,
    /// A surface for each of the graph's geometries, in the default pose.
    pub rest: Vec<Arc<Surface>>,
    /// The cached result of [`Model::skeleton`](super::Model::skeleton).
    pub skeleton: OnceLock<Skeleton>,
}

/// A model in one pose.
#[derive(Clone, Debug)]
pub struct Posed {
    /// One for each of the graph's geometries, and then one for each baking.
    pub surfaces: Vec<Arc<Surface>>,
    pub parts: Vec<PartInstance>,
    pub bakings: Vec<Baking>,
    /// Each node's transform to the model's space. Only joints need theirs, so a model with no skin keeps none.
    pub node_transforms: Arc<[DAffine3]>,
}

/// A pose that has been computed and checked, and whose BVHs have yet to be refitted.
pub struct NextPose {
    /// The geometries that are skinned or morphed, by their indices.
    deformed: HashMap<usize, Geometry>,
    pub parts: Vec<PartInstance>,
    pub node_transforms: Vec<DAffine3>,
    bakings: Vec<Baking>,
    /// A surface for each baking.
    baked: Vec<Arc<Surface>>,
}

impl NextPose {
    /// Whether this pose gives a surface new vertices.
    pub fn deforms(&self, surface: usize) -> bool {
        self.deformed.contains_key(&surface)
    }

    /// A geometry in this pose, unless it is as in the default pose.
    pub fn deformed(&self, geometry: usize) -> Option<&Geometry> {
        self.deformed.get(&geometry)
    }
}

impl Rig {
    pub fn has_skin(&self) -> bool {
        self.deformables.iter().any(|deformable| deformable.deformer.is_skinned())
    }

    /// What a [`Posed`] keeps of the nodes' transforms.
    pub fn kept_transforms(&self, node_transforms: Vec<DAffine3>) -> Arc<[DAffine3]> {
        if self.has_skin() { node_transforms.into() } else { Arc::default() }
    }

    /// Computes the pose at a time of a clip, or the default pose for `None`.
    pub fn next_pose(
        &self,
        clip_and_time: Option<(&Clip, f64)>,
        previous: &Posed,
    ) -> Result<NextPose> {
        // 1. Sample the clip's channels.
        let mut local_transforms = HashMap::<usize, Trs>::new();
        let mut morph_weights = HashMap::new();
        if let Some((clip, time)) = clip_and_time {
            for channel in &clip.channels {
                let node = channel.node;
                match channel.property {
                    Property::Weights => {
                        morph_weights.insert(node, channel.sample(time));
                    }
                    Property::Translation | Property::Rotation | Property::Scale => {
                        let trs = local_transforms.entry(node).or_insert(self.nodes[node].to_trs());
                        channel.apply(time, trs);
                    }
                }
            }
        }

        // 2. Propagate the transforms down the hierarchy.
        let local =
            |node| local_transforms.get(&node).map_or(self.nodes[node].transform, Trs::transform);
        let world_transforms =
            graph::inherit(&self.nodes, DAffine3::IDENTITY, |parent, node| parent * local(node))?;

        // 3. Morph and skin the geometries that the clip affects.
        let mut deformed = HashMap::new();
        for Deformable { geometry: index, node, deformer } in &self.deformables {
            let animated_weights = morph_weights.get(node);
            let may_move_joints = deformer.is_skinned() && !local_transforms.is_empty();
            if animated_weights.is_some() || may_move_joints {
                let rest = &self.rest[*index].geometry;
                let weights = animated_weights.unwrap_or(&deformer.default_weights);
                let geometry = deformer.apply(rest, weights, &world_transforms);
                let is_finite = geometry.positions.iter().all(|position| position.is_finite());
                ensure!(is_finite, "positions must be finite");
                deformed.insert(*index, geometry);
            }
        }

        // 4. Give the parts their transforms, and bake those that are singular.
        let mut parts = previous.parts.clone();
        let origins = Vec::from_iter(self.rest.iter().map(|surface| surface.geometry.origin));
        let bakings =
            flatten::set_transforms(&mut parts, &self.nodes, &world_transforms, &origins)?;
        let baked = self.bake(&bakings, &deformed, previous)?;
        Ok(NextPose { deformed, parts, node_transforms: world_transforms, bakings, baked })
    }

    /// Completes a pose. A deformed geometry gets the previous pose's BVH, refitted. Any other geometry keeps the
    /// surface of the default pose.
    pub fn refit(&self, next: NextPose, previous_surfaces: Vec<Arc<Surface>>) -> Posed {
        let NextPose { mut deformed, parts, node_transforms, bakings, baked } = next;
        let mut surfaces = Vec::with_capacity(self.rest.len() + baked.len());
        for (index, (rest, previous)) in self.rest.iter().zip(previous_surfaces).enumerate() {
            surfaces.push(match deformed.remove(&index) {
                Some(geometry) => previous.refitted(geometry).expect("the positions are checked"),
                None => rest.clone(),
            });
        }
        surfaces.extend(baked);
        Posed { surfaces, parts, bakings, node_transforms: self.kept_transforms(node_transforms) }
    }

    /// A surface for each baking. The previous pose's is reused if it had the same vertices and the same matrix.
    fn bake(
        &self,
        bakings: &[Baking],
        deformed: &HashMap<usize, Geometry>,
        previous: &Posed,
    ) -> Result<Vec<Arc<Surface>>> {
        let primitive_count =
            |baking: &Baking| self.rest[baking.geometry].geometry.counts().total();
        let total = bakings.iter().map(primitive_count).sum();
        limits::check(total, limits::TRIANGLES, "its flattened nodes are past", "triangle")?;
        let previous_keys = previous.bakings.iter().map(Baking::key);
        let previously_baked: HashMap<_, _> =
            previous_keys.zip(&previous.surfaces[self.rest.len()..]).collect();
        let bake = |baking: &Baking| {
            let rest = &self.rest[baking.geometry];
            let deformed = deformed.get(&baking.geometry);
            let has_same_vertices =
                deformed.is_none() && Arc::ptr_eq(rest, &previous.surfaces[baking.geometry]);
            if has_same_vertices && let Some(&surface) = previously_baked.get(&baking.key()) {
                return Ok(surface.clone());
            }
            let source = deformed.unwrap_or(&rest.geometry);
            Surface::new(source.transformed(baking.matrix), &Progress::default())
        };
        bakings.iter().map(bake).collect()
    }
}
