//! From a scene graph to a flat list of parts.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DAffine3;

use super::error::{Context, Result};
use super::graph::{self, Graph, Space};
use super::loader::Loader;
use crate::inspect;

/// The volume between a transform's axes, as a share of what it would be with them at right angles.
/// Below this, `f32` has too little left to invert it with.
const MIN_VOLUME_SHARE: f64 = 1e-5;

/// A part: a surface at one place in the model.
#[derive(Clone, Debug)]
pub struct Instance {
    pub name: Arc<str>,
    /// An index into the model's surfaces.
    pub surface: usize,
    /// The transform from the surface's space to the model's. It is never singular.
    pub transform: DAffine3,
    /// Whether the file hides the part's node, or one above it.
    pub is_hidden: bool,
}

/// A part for each instance of each node's mesh, named after the node, or else the mesh, or else the
/// nearest node above it. Geometries under a singular transform are baked, and added to the graph's.
pub fn flatten(graph: &mut Graph, title: &str, loader: &Loader) -> Result<Vec<Instance>> {
    let (transforms, nodes) = (graph.world_transforms()?, &graph.nodes);
    let is_given = |name: &&Arc<str>| !name.is_empty();
    let names = graph.inherit(None, |up, node| Some(&nodes[node].name).filter(is_given).or(up))?;
    let hidden = graph.inherit(false, |above, node| above || nodes[node].is_hidden)?;
    // Baked copies are shared by geometry and matrix: animated files hide many nodes by a zero scale.
    let (mut parts, mut baked) = (Vec::new(), HashMap::new());
    for (index, node) in nodes.iter().enumerate() {
        let Some(mesh) = &node.mesh else { continue };
        let name = [&node.name, &mesh.name].into_iter().find(is_given).or(names[index]);
        let model_from_mesh = match mesh.space {
            Space::Node => transforms[index],
            Space::Model => DAffine3::IDENTITY,
            Space::MirroredModel => graph::MIRROR,
        };
        for &instance in mesh.instances.as_deref().unwrap_or(&[DAffine3::IDENTITY]) {
            let (mut surface, mut transform) = (mesh.geometry, model_from_mesh * instance);
            transform.translation = transform.transform_point3(graph.geometries[surface].origin);
            let is_finite = transform.as_affine3a().is_finite();
            ensure!(is_finite, "nodes[{index}]: its transform is NaN or infinite");
            if is_singular(transform) {
                let (matrix, geometries) = (transform.matrix3, &mut graph.geometries);
                let key = (surface, matrix.to_cols_array().map(|entry| (entry + 0.0).to_bits()));
                surface = *baked.entry(key).or_insert(geometries.len());
                transform = DAffine3::from_translation(transform.translation);
                if surface == geometries.len() {
                    let count = geometries[mesh.geometry].triangle_count();
                    loader.add_triangles(count).context(format_args!("nodes[{index}]"))?;
                    geometries.push(geometries[mesh.geometry].transformed(matrix));
                }
            }
            let name = name.cloned().unwrap_or_default();
            parts.push(Instance { name, surface, transform, is_hidden: hidden[index] });
        }
    }
    let is_lone = parts.len() == 1 && !title.is_empty();
    for (index, part) in parts.iter_mut().enumerate().filter(|(_, part)| part.name.is_empty()) {
        part.name = if is_lone { graph::name(title) } else { format!("part {index}").into() };
    }
    Ok(parts)
}

/// A ray cannot be carried back through such a transform, so the triangles go forwards instead.
fn is_singular(transform: DAffine3) -> bool {
    let matrix = transform.matrix3;
    let square = matrix.x_axis.length() * matrix.y_axis.length() * matrix.z_axis.length();
    matrix.determinant().abs() <= MIN_VOLUME_SHARE * square
        || !inspect::can_place(transform.as_affine3a())
}
