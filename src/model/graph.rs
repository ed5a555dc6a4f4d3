//! The scene graph of a file: named nodes with local transforms, and the geometries that they show.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use super::clip::Clip;
use super::deform::Deformable;
use super::error::Result;
use super::geometry::Geometry;
use super::limits;
use super::loader::Loader;
use crate::camera::Lens;
use crate::text;

#[derive(Default)]
pub struct Graph {
    /// The nodes in file order, so a parent may come after its child.
    pub nodes: Vec<Node>,
    /// The geometries in the default pose. Once the file has been read, none is empty.
    pub geometries: Vec<Geometry>,
    /// The clips in file order, the broken ones too.
    pub clips: Vec<Clip>,
    pub cameras: Vec<FileCamera>,
    /// The geometries that are skinned, or that a clip morphs.
    pub deformables: Vec<Deformable>,
    /// Whether the vertices come from text, doubles or a skin, and so have more digits than `f32`.
    pub has_precise_vertices: bool,
}

#[derive(Debug, Default)]
pub struct Node {
    /// The name is empty if the file gives none.
    pub name: Arc<str>,
    pub parent: Option<usize>,
    /// The local transform, from the node's space to its parent's.
    pub transform: DAffine3,
    /// The local transform as translation, rotation and scale. It is kept only if a clip may replace some of those.
    pub trs: Option<Box<Trs>>,
    /// The geometry that the node shows. A node outside the default scene shows none.
    pub mesh: Option<NodeMesh>,
    /// Whether the file hides the node, and so also its descendants.
    pub is_hidden: bool,
}

/// A camera of the file, in the default pose.
#[derive(Debug)]
pub struct FileCamera {
    /// The name is empty if the file gives none.
    pub name: Arc<str>,
    pub lens: Lens,
    /// The transform from the camera's space, in which it looks along -Z, to the model's.
    pub transform: DAffine3,
}

/// A transform that scales, then rotates, then translates.
#[derive(Clone, Copy, Debug)]
pub struct Trs {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Trs {
    pub fn transform(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Node {
    /// The local transform as translation, rotation and scale.
    pub fn to_trs(&self) -> Trs {
        self.trs.as_deref().copied().unwrap_or_else(|| {
            let (scale, rotation, translation) = self.transform.to_scale_rotation_translation();
            Trs { translation, rotation, scale }
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct NodeMesh {
    pub name: Arc<str>,
    /// An index into the graph's geometries.
    pub geometry: usize,
    pub space: Space,
    /// The transforms of the mesh's GPU instances, relative to the node. With `None`, the mesh is shown once.
    pub instances: Option<Box<[DAffine3]>>,
}

/// The space that a mesh's vertices are in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Space {
    /// The space of the node that shows the mesh.
    #[default]
    Node,
    /// The model's space. A skin's joints have positioned the vertices, so the node's transform is ignored.
    Model,
    /// The model's space with x negated, for a skin whose joints mirror it. Baking the mirror into the vertices would
    /// reverse the triangles' winding, so it is left to the part's transform.
    MirroredModel,
}

/// The transform between the model's space and the mirrored one. It is its own inverse.
pub const MIRROR: DAffine3 = DAffine3::from_cols(DVec3::NEG_X, DVec3::Y, DVec3::Z, DVec3::ZERO);

/// A name from a file, cut to the length limit.
pub fn limited_name(name: &str) -> Arc<str> {
    text::prefix(name, limits::NAME_BYTES).into()
}

impl Graph {
    /// The graph of a file that is one part with no name.
    pub fn of_part(geometry: Geometry, loader: &Loader) -> Result<Self> {
        let mut graph = Self::default();
        graph.add_part("", geometry, loader)?;
        Ok(graph)
    }

    /// Returns the index of the new node.
    pub fn add_node(
        &mut self,
        name: &str,
        parent: Option<usize>,
        geometry: Option<Geometry>,
    ) -> usize {
        let mut mesh = None;
        if let Some(geometry) = geometry {
            mesh = Some(NodeMesh { geometry: self.geometries.len(), ..NodeMesh::default() });
            self.geometries.push(geometry);
        }
        self.nodes.push(Node { name: limited_name(name), parent, mesh, ..Node::default() });
        self.nodes.len() - 1
    }

    /// Adds a root node with a geometry of its own, unless the geometry is empty.
    pub fn add_part(&mut self, name: &str, geometry: Geometry, loader: &Loader) -> Result<()> {
        if !geometry.is_empty() {
            loader.add_parts(1)?;
            self.add_node(name, None, Some(geometry));
        }
        Ok(())
    }
}

/// For each node, the transform from its space to the model's.
pub fn world_transforms(nodes: &[Node]) -> Result<Vec<DAffine3>> {
    inherit(nodes, DAffine3::IDENTITY, |parent, node| parent * nodes[node].transform)
}

/// Propagates a value down the hierarchy. A node's value is `derive(parent's value, node)`, with `root` standing in for
/// a missing parent. There is no recursion, so a hierarchy may have any depth. Fails if the nodes form a cycle.
pub fn inherit<T: Copy>(nodes: &[Node], root: T, derive: impl Fn(T, usize) -> T) -> Result<Vec<T>> {
    let mut values = vec![None; nodes.len()];
    let mut chain = Vec::new();
    for start in 0..nodes.len() {
        // Climb to the first ancestor that has its value, and then fill in the chain on the way back down.
        let mut ancestor = Some(start);
        while let Some(node) = ancestor
            && values[node].is_none()
        {
            let has_cycle = chain.len() == nodes.len();
            ensure!(!has_cycle, "the nodes form a cycle, at or above nodes[{start}]");
            chain.push(node);
            ancestor = nodes[node].parent;
        }
        let mut value = ancestor.and_then(|node| values[node]).unwrap_or(root);
        while let Some(node) = chain.pop() {
            value = derive(value, node);
            values[node] = Some(value);
        }
    }
    Ok(values.into_iter().flatten().collect())
}
