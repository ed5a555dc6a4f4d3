//! glTF 2 and GLB. The graph has all of the file's nodes, and the meshes of those in the default scene.

mod accessor;
mod attributes;
mod codecs;
mod container;
mod data;
mod materials;
mod nodes;
mod pose;
mod primitive;
mod schema;
mod support;

use std::collections::{HashMap, HashSet};

use glam::DAffine3;

use crate::model::graph::{self, NodeMesh};
use crate::model::{Context, Geometry, Graph, Loader, Result};
use crate::text;
use data::Data;
use materials::Materials;
use pose::Pose;
use schema::{Node, Primitive, Root, item};

pub fn read(bytes: &[u8], loader: &Loader) -> Result<Graph> {
    let (json, binary_chunk) = container::split(bytes)?;
    let root: Root = {
        let json = text::decode(json);
        let json = json.trim_end_matches('\0');
        support::check(json, loader)?;
        schema::parse_file(json)?
    };
    let (data, mut graph) = (Data::new(&root, binary_chunk, loader), nodes::read(&root, loader)?);
    let mut shown = Vec::new();
    for index in nodes::in_default_scene(&root, &graph, loader)? {
        let posed = PosedMesh::of(&root.nodes[index], &root);
        shown.extend(posed.context(format_args!("nodes[{index}]"))?.map(|posed| (index, posed)));
    }
    let distinct: HashSet<_> = shown.iter().map(|(_, posed)| posed).collect();
    let primitives = distinct.iter().flat_map(|posed| &root.meshes[posed.mesh].primitives);
    let counts = primitives.map(|primitive| primitive.declared_triangles(&root));
    let triangles = counts.fold(0, usize::saturating_add);
    loader.add_triangles(triangles)?;

    let (transforms, mut materials) = (graph.world_transforms()?, Materials::default());
    let (mut baked, mut done) = (HashMap::new(), 0);
    for &(index, ref posed) in &shown {
        if !baked.contains_key(posed) {
            loader.progress.set("Reading", done as f32 / triangles.max(1) as f32)?;
            let pose = posed.pose(&data, &transforms).context(format_args!("nodes[{index}]"))?;
            let geometry = posed.bake(&pose, &mut materials, &data)?;
            graph.has_precise_vertices |= posed.skin.is_some();
            done += geometry.triangle_count();
            let mesh = (geometry.triangle_count() > 0).then(|| {
                graph.geometries.push(geometry);
                let name = graph::name(root.meshes[posed.mesh].name.as_deref().unwrap_or(""));
                let geometry = graph.geometries.len() - 1;
                NodeMesh { name, geometry, space: pose.space, instances: None }
            });
            baked.insert(posed, mesh);
        }
        if let Some(mesh) = baked[posed].clone() {
            let instances = nodes::instances(&root.nodes[index], &data);
            let instances = instances.context(format_args!("nodes[{index}]"))?;
            graph.nodes[index].mesh = Some(NodeMesh { instances, ..mesh });
        }
    }
    Ok(graph)
}

/// A mesh with what deforms it. Nodes that agree in all this share their triangles.
#[derive(PartialEq, Eq, Hash)]
struct PosedMesh {
    mesh: usize,
    skin: Option<usize>,
    /// The bits of the node's own morph weights, if it has any.
    morph_weights: Option<Vec<u32>>,
}

impl PosedMesh {
    fn of(node: &Node, root: &Root) -> Result<Option<Self>> {
        let Some(mesh) = node.mesh else { return Ok(None) };
        let primitives = &item(&root.meshes, "meshes", mesh)?.primitives;
        let has_joints = |primitive: &Primitive| primitive.attributes.contains_key("JOINTS_0");
        let skin = node.skin.filter(|_| primitives.iter().any(has_joints));
        let bits = |weights: &Vec<f32>| weights.iter().map(|weight| weight.to_bits()).collect();
        Ok(Some(Self { mesh, skin, morph_weights: node.weights.as_ref().map(bits) }))
    }

    fn pose(&self, data: &Data, transforms: &[DAffine3]) -> Result<Pose> {
        let morph_weights = match &self.morph_weights {
            Some(bits) => bits.iter().copied().map(f32::from_bits).collect(),
            None => data.root.meshes[self.mesh].weights.clone(),
        };
        Pose::new(morph_weights, self.skin, data, transforms)
    }

    fn bake(&self, pose: &Pose, materials: &mut Materials, data: &Data) -> Result<Geometry> {
        let mut geometry = Geometry::default();
        for (index, primitive) in data.root.meshes[self.mesh].primitives.iter().enumerate() {
            let added = primitive.add_to(&mut geometry, pose, materials, data);
            added.context(format_args!("meshes[{}].primitives[{index}]", self.mesh))?;
        }
        Ok(geometry)
    }
}
