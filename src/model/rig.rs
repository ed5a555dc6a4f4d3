//! What all poses of a model share, and the surfaces and parts of one of them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::DAffine3;

use super::clip::{Clip, Property};
use super::deform::Deformer;
use super::flatten::{self, Baking, Instance};
use super::graph::{self, FileCamera, Node, Trs};
use super::{Result, Surface, limits};
use crate::progress::Progress;

#[derive(Debug)]
pub struct Rig {
    pub nodes: Vec<Node>,
    pub clips: Vec<Clip>,
    pub deformers: Vec<Deformer>,
    pub cameras: Vec<FileCamera>,
    /// The other files that belong to the model.
    pub files: Vec<PathBuf>,
    /// A surface for each of the graph's geometries, in the default pose.
    pub rest: Vec<Arc<Surface>>,
}

/// A model in one pose.
#[derive(Debug)]
pub struct Posed {
    /// One for each of the graph's geometries, and then one for each baking.
    pub surfaces: Vec<Arc<Surface>>,
    pub parts: Vec<Instance>,
    pub bakings: Vec<Baking>,
}

impl Rig {
    /// The pose at a time of a clip, or else the default one. The BVHs are those of `last`, refitted, and
    /// what only moves as a whole keeps its own.
    pub fn pose(&self, at: Option<(&Clip, f64)>, last: &Posed) -> Result<Posed> {
        let (channels, time) = at.map_or((&[][..], 0.0), |(clip, time)| (&clip.channels, time));
        let (mut moved, mut weights) = (HashMap::<usize, Trs>::new(), HashMap::new());
        for channel in channels {
            let node = channel.node;
            match channel.property {
                Property::Weights => _ = weights.insert(node, channel.at(time)),
                Property::Translation | Property::Rotation | Property::Scale => {
                    channel.apply(time, moved.entry(node).or_insert(self.nodes[node].to_trs()));
                }
            }
        }
        let local = |node| moved.get(&node).map_or(self.nodes[node].transform, Trs::transform);
        let transforms =
            graph::inherit(&self.nodes, DAffine3::IDENTITY, |parent, node| parent * local(node))?;

        let mut surfaces = self.rest.clone();
        for deformer @ &Deformer { geometry: index, node, .. } in &self.deformers {
            let keyed = weights.get(&node);
            if keyed.is_some() || !(deformer.joints.is_empty() || moved.is_empty()) {
                let (rest, weights) =
                    (&self.rest[index].geometry, keyed.unwrap_or(&deformer.weights));
                let geometry = deformer.apply(rest, weights, &transforms);
                surfaces[index] = last.surfaces[index].refitted(geometry)?;
            }
        }
        let (mut parts, origins) =
            (last.parts.clone(), Vec::from_iter(self.rest.iter().map(|it| it.geometry.origin)));
        let bakings = flatten::place(&mut parts, &self.nodes, &transforms, &origins)?;
        let baked = self.bake(&bakings, &surfaces, last)?;
        surfaces.extend(baked);
        Ok(Posed { surfaces, parts, bakings })
    }

    /// What `last` has baked alike is kept.
    fn bake(
        &self,
        bakings: &[Baking],
        sources: &[Arc<Surface>],
        last: &Posed,
    ) -> Result<Vec<Arc<Surface>>> {
        let count = bakings.iter().map(|it| sources[it.geometry].geometry.element_count()).sum();
        limits::check(count, limits::TRIANGLES, "its flattened nodes are past", "triangle")?;
        let keys = last.bakings.iter().map(Baking::key);
        let known: HashMap<_, _> = keys.zip(&last.surfaces[self.rest.len()..]).collect();
        let bake = |baking: &Baking| {
            let source = &sources[baking.geometry];
            let is_unchanged = Arc::ptr_eq(source, &last.surfaces[baking.geometry]);
            match known.get(&baking.key()).filter(|_| is_unchanged) {
                Some(&surface) => Ok(surface.clone()),
                None => {
                    Surface::new(source.geometry.transformed(baking.matrix), &Progress::default())
                }
            }
        };
        bakings.iter().map(bake).collect()
    }
}
