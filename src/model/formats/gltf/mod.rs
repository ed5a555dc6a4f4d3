//! glTF 2 and GLB. The graph has all of the file's nodes, and the meshes of those in the default scene.

mod accessor;
mod animations;
mod attributes;
mod cameras;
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
use std::sync::Arc;

use crate::model::clip::Property;
use crate::model::deform::{Deformable, Deformer};
use crate::model::graph::{self, NodeMesh};
use crate::model::{Clip, Context, Graph, Loader, ModelError, Purpose, Result};
use crate::text;
use data::Data;
use materials::MaterialCache;
use pose::{DefaultPose, SkinCache};
use primitive::MeshBuilder;
use schema::{Mesh, Node, Root, item};

pub fn read(bytes: &[u8], loader: &Loader) -> Result<Graph> {
    // 1. Parse the JSON.
    let (json, binary_chunk) = container::split(bytes)?;
    let root: Root = {
        let json = text::decode(json);
        let json = json.trim_end_matches('\0');
        support::check(json, loader)?;
        schema::parse_file(json)?
    };
    let data = Data::new(&root, binary_chunk, loader);

    // 2. Read the nodes and the clips.
    let mut graph = nodes::read(&root, loader)?;
    graph.clips = animations::read(&data);
    let morphed: HashSet<_> = graph.clips.iter().flat_map(morphed_nodes).collect();
    let in_scene = nodes::in_default_scene(&root, &graph, loader)?;
    nodes::add_rtc_center(&root, &mut graph)?;

    // 3. Find the meshes to read, and check their size against the limits before reading any.
    let meshes_have_joints = Vec::from_iter(root.meshes.iter().map(has_joints));
    let mut shown = Vec::new();
    for &index in &in_scene {
        let posed =
            PosedMesh::of_node(&root.nodes[index], morphed.contains(&index), &meshes_have_joints);
        if let Some(posed) = posed.context(format_args!("nodes[{index}]"))? {
            shown.push((index, posed));
        }
    }
    let mut distinct = HashSet::new();
    let stored = shown.iter().filter(|(_, posed)| posed.is_morphed || distinct.insert(posed));
    let mut triangles: usize = 0;
    let mut points_and_segments: usize = 0;
    for primitive in stored.flat_map(|(_, posed)| &root.meshes[posed.mesh].primitives) {
        let declared = primitive.declared_counts(&root);
        triangles = triangles.saturating_add(declared.triangles);
        points_and_segments = points_and_segments.saturating_add(declared.points_and_segments());
    }
    loader.add_triangles(triangles)?;
    loader.add_points_and_lines(points_and_segments)?;

    // 4. Read what only the app needs.
    let world_transforms = graph::world_transforms(&graph.nodes)?;
    if loader.purpose == Purpose::Drawing {
        data.note_files();
        graph.cameras = cameras::read(&root, &in_scene, &world_transforms, loader);
    }

    // 5. Read each distinct mesh once, and attach it to its nodes.
    let mut materials = MaterialCache::default();
    let mut skins = SkinCache::new(&world_transforms);
    let mut meshes = HashMap::new();
    let mut morph_faults = HashMap::new();
    let total = (triangles + points_and_segments).max(1);
    let mut done = 0;
    for &(index, ref posed) in &shown {
        let is_first_use = !meshes.contains_key(posed);
        if is_first_use {
            loader.progress.set("Reading", done as f32 / total as f32)?;
            let pose =
                posed.default_pose(&mut skins, &data).context(format_args!("nodes[{index}]"))?;
            let mut builder = MeshBuilder::default();
            if posed.is_morphed || posed.skin.is_some() {
                builder.deformer = Some(pose.empty_deformer(posed.is_morphed));
            }
            posed.read_primitives(&mut builder, &pose, &mut materials, &data)?;
            done += builder.geometry.counts().total();
            meshes.insert(posed, posed.add_to_graph(builder, &pose, &mut graph, &root));
        }
        let StoredMesh { mesh, deformer, morph_target_error } = &meshes[posed];
        if posed.is_morphed
            && let Some(error) = morph_target_error
        {
            morph_faults.insert(index, format!("meshes[{}]: {error}", posed.mesh));
        }
        let Some(mut mesh) = mesh.clone() else { continue };
        if posed.is_morphed && !is_first_use {
            graph.geometries.push(graph.geometries[mesh.geometry].clone());
            mesh.geometry = graph.geometries.len() - 1;
        }
        if (posed.is_morphed || is_first_use)
            && let Some(deformer) = deformer.clone()
        {
            graph.deformables.push(Deformable { geometry: mesh.geometry, node: index, deformer });
        }
        let instances = nodes::instances(&root.nodes[index], &data);
        let instances = instances.context(format_args!("nodes[{index}]"))?;
        graph.nodes[index].mesh = Some(NodeMesh { instances, ..mesh });
    }

    // 6. Skip the clips that need a broken morph target.
    for (index, clip) in graph.clips.iter_mut().enumerate() {
        let fault = morphed_nodes(clip).find_map(|node| morph_faults.get(&node));
        if let Some(fault) = fault {
            animations::skip(clip, index, fault.clone(), loader);
        }
    }
    Ok(graph)
}

fn has_joints(mesh: &Mesh) -> bool {
    mesh.primitives.iter().any(|primitive| primitive.attributes.contains_key("JOINTS_0"))
}

/// The nodes whose morph weights a clip animates.
fn morphed_nodes(clip: &Clip) -> impl Iterator<Item = usize> {
    let channels = clip.channels.iter();
    channels.filter(|channel| channel.property == Property::Weights).map(|channel| channel.node)
}

/// A mesh together with what deforms it. It is read once for all nodes for which this is equal.
#[derive(PartialEq, Eq, Hash)]
struct PosedMesh {
    mesh: usize,
    skin: Option<usize>,
    /// The bits of the node's own morph weights, if it has any.
    morph_weights: Option<Vec<u32>>,
    /// Whether a clip sets the node's morph weights. Such a node needs a geometry of its own, and the others share one.
    is_morphed: bool,
}

/// A mesh that has been read into the graph.
struct StoredMesh {
    /// `None` if the mesh is empty.
    mesh: Option<NodeMesh>,
    deformer: Option<Arc<Deformer>>,
    /// The first error in a morph target that only clips use.
    morph_target_error: Option<ModelError>,
}

impl PosedMesh {
    /// Returns `None` if the node has no mesh.
    fn of_node(node: &Node, is_morphed: bool, meshes_have_joints: &[bool]) -> Result<Option<Self>> {
        let Some(mesh) = node.mesh else { return Ok(None) };
        let skin = if *item(meshes_have_joints, "meshes", mesh)? { node.skin } else { None };
        let bits = |weights: &Vec<f32>| weights.iter().map(|weight| weight.to_bits()).collect();
        Ok(Some(Self { mesh, skin, morph_weights: node.weights.as_ref().map(bits), is_morphed }))
    }

    fn default_pose(&self, skins: &mut SkinCache, data: &Data) -> Result<DefaultPose> {
        let morph_weights = match &self.morph_weights {
            Some(bits) => bits.iter().copied().map(f32::from_bits).collect(),
            None => data.root.meshes[self.mesh].weights.clone(),
        };
        Ok(DefaultPose { morph_weights, skin: skins.get(self.skin, data)? })
    }

    fn read_primitives(
        &self,
        builder: &mut MeshBuilder,
        pose: &DefaultPose,
        materials: &mut MaterialCache,
        data: &Data,
    ) -> Result<()> {
        for (index, primitive) in data.root.meshes[self.mesh].primitives.iter().enumerate() {
            let added = primitive.add_to(builder, pose, materials, data);
            added.context(format_args!("meshes[{}].primitives[{index}]", self.mesh))?;
        }
        Ok(())
    }

    /// Moves the geometry of a mesh that has been read into the graph.
    fn add_to_graph(
        &self,
        builder: MeshBuilder,
        pose: &DefaultPose,
        graph: &mut Graph,
        root: &Root,
    ) -> StoredMesh {
        let MeshBuilder { geometry, mut deformer, morph_target_error } = builder;
        graph.has_precise_vertices |= self.skin.is_some();
        if let Some(deformer) = &mut deformer {
            deformer.keep_used_joints(&pose.skin.joints);
        }
        let mut mesh = None;
        if !geometry.is_empty() {
            mesh = Some(NodeMesh {
                name: graph::limited_name(root.meshes[self.mesh].name.as_deref().unwrap_or("")),
                geometry: graph.geometries.len(),
                space: pose.skin.space,
                instances: None,
            });
            graph.geometries.push(geometry);
        }
        StoredMesh { mesh, deformer: deformer.map(Arc::new), morph_target_error }
    }
}
