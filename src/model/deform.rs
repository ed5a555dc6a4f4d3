//! The copy of a mesh's vertices that clips morph and skin in each frame. This runs on the CPU, so the vertices that
//! are picked are exactly those that are drawn. The arithmetic is in [`skinning`].

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Mat4, Vec3, Vec3A};

use super::Geometry;
use super::skinning::{self, Influence, Joint};

/// A geometry that is skinned, or that a clip morphs.
#[derive(Debug)]
pub struct Deformable {
    /// An index into the graph's geometries.
    pub geometry: usize,
    /// The node whose animated morph weights apply.
    pub node: usize,
    /// Nodes that morph one mesh independently each have a geometry, but share the deformer.
    pub deformer: Arc<Deformer>,
}

/// The undeformed vertices, morph targets and skin of one mesh.
#[derive(Debug, Default)]
pub struct Deformer {
    /// The morph weights that apply when no clip sets them.
    pub default_weights: Vec<f64>,
    /// Whether a clip sets the morph weights. If none does, only the targets with a default weight are kept.
    pub is_morphed_by_clips: bool,
    /// Each vertex's `[position, normal]` before morphing and skinning. A missing normal is zero.
    pub vertices: Vec<[Vec3; 2]>,
    /// For each morph target, the vertices that it moves, in ascending order.
    pub targets: Vec<Vec<MorphDelta>>,
    /// The joints that the influences name. The list is empty if there is no skin.
    pub joints: Vec<Joint>,
    /// Whether the skinned vertices are in [`Space::MirroredModel`](super::graph::Space::MirroredModel).
    pub is_mirrored: bool,
    /// The influences of all vertices, one vertex after another. Each vertex's weights add up to 1.
    influences: Vec<Influence<f32>>,
    /// For each vertex, where its run of `influences` ends.
    influence_ends: Vec<u32>,
}

/// How a morph target moves one vertex.
#[derive(Clone, Copy, Debug)]
pub struct MorphDelta {
    pub vertex: u32,
    /// What a weight of 1 adds to the vertex's `[position, normal]`.
    pub deltas: [Vec3; 2],
}

impl Deformer {
    pub fn is_skinned(&self) -> bool {
        !self.joints.is_empty()
    }

    /// The joint that has the most weight on some vertices of a skin. Among equals it is the first in the skin.
    pub(super) fn heaviest_joint(&self, vertices: &[u32]) -> Joint {
        let influences = vertices.iter().flat_map(|&vertex| self.influences_of(vertex as usize));
        let mut influences = Vec::from_iter(influences.copied());
        influences.sort_by_key(|&(joint, _)| joint);
        let mut heaviest = 0;
        let mut most_weight = f32::NEG_INFINITY;
        for of_one_joint in influences.chunk_by(|(a, _), (b, _)| a == b) {
            let weight = of_one_joint.iter().map(|&(_, weight)| weight).sum();
            if weight > most_weight {
                (heaviest, _) = of_one_joint[0];
                most_weight = weight;
            }
        }
        self.joints[heaviest as usize]
    }

    fn influences_of(&self, vertex: usize) -> &[Influence<f32>] {
        let start = vertex.checked_sub(1).map_or(0, |previous| self.influence_ends[previous]);
        &self.influences[start as usize..self.influence_ends[vertex] as usize]
    }

    /// Gives the next vertex its joints and their weights, which need not add up to 1.
    pub fn add_influences(&mut self, influences: &[Influence<f64>]) {
        let normalized = skinning::normalized(influences);
        self.influences.extend(normalized.map(|(joint, weight)| (joint, weight as f32)));
        self.influence_ends.push(self.influences.len() as u32);
    }

    /// Copies the joints that the influences name from a skin, and renumbers the influences to index the copies. Many
    /// meshes may each use a few joints of one large skin, which must not be stored and posed whole for each.
    pub fn keep_used_joints(&mut self, skin: &[Joint]) {
        let mut used = Vec::from_iter(self.influences.iter().map(|&(joint, _)| joint));
        used.sort_unstable();
        used.dedup();
        for (joint, _) in &mut self.influences {
            *joint = used.partition_point(|used_joint| used_joint < joint) as u32;
        }
        self.joints = used.iter().map(|&joint| skin[joint as usize]).collect();
    }

    /// Drops the deltas of vertices that were never added, which a primitive leaves behind if it fails halfway.
    pub fn drop_deltas_of_missing_vertices(&mut self) {
        let vertex_count = self.vertices.len();
        for target in &mut self.targets {
            target.truncate(target.partition_point(|delta| (delta.vertex as usize) < vertex_count));
        }
    }

    /// The geometry in a new pose. `rest` is the geometry in the default pose, and `world_transforms` has each node's
    /// transform to the model's space.
    pub fn apply(
        &self,
        rest: &Geometry,
        morph_weights: &[f64],
        world_transforms: &[DAffine3],
    ) -> Geometry {
        let vertices = self.morphed(morph_weights);
        let (positions, normals) = if !self.is_skinned() {
            let origin = rest.origin.as_vec3();
            let rebased =
                |&[position, normal]: &[Vec3; 2]| (position - origin, normal.try_normalize());
            vertices.iter().map(rebased).unzip()
        } else {
            self.skinned(&vertices, rest.origin, world_transforms)
        };
        rest.deformed(positions, normals)
    }

    /// The vertices after morphing. They are copied only if some weight is not zero.
    pub(super) fn morphed(&self, weights: &[f64]) -> Cow<'_, [[Vec3; 2]]> {
        let mut vertices = Cow::Borrowed(&self.vertices[..]);
        for (target, &weight) in self.targets.iter().zip(weights) {
            if weight == 0.0 {
                continue;
            }
            let vertices = vertices.to_mut();
            for &MorphDelta { vertex, deltas } in target {
                skinning::morph_vertex(&mut vertices[vertex as usize], deltas, weight as f32);
            }
        }
        vertices
    }

    /// The skinned positions, measured from `origin`, and the skinned normals.
    fn skinned(
        &self,
        vertices: &[[Vec3; 2]],
        origin: DVec3,
        world_transforms: &[DAffine3],
    ) -> (Vec<Vec3>, Vec<Option<Vec3>>) {
        // In a far model, the large translations have to cancel in `f64`, before the matrices are rounded to `f32`.
        // So each matrix takes a position relative to one of the vertices, and gives one relative to `origin`.
        let pivot = if origin == DVec3::ZERO { Vec3::ZERO } else { vertices[0][0] };
        let from_pivot = DAffine3::from_translation(pivot.into());
        let to_origin = DAffine3::from_translation(-origin);
        let rounded_matrix = |joint| {
            let matrix = skinning::joint_matrix(joint, world_transforms, self.is_mirrored);
            Mat4::from((to_origin * matrix * from_pivot).as_affine3a())
        };
        let matrices = Vec::from_iter(self.joints.iter().map(rounded_matrix));

        let mut start = 0;
        let skin = |(&[position, normal], &end): (&[Vec3; 2], &u32)| {
            let influences = self.influences[start..end as usize].iter().copied();
            start = end as usize;
            let vertex = [(position - pivot).extend(1.0), normal.extend(0.0)];
            let [position, normal] = skinning::skin_vertex(vertex, influences, &matrices);
            (position.truncate(), Vec3A::from_vec4(normal).try_normalize().map(Vec3::from))
        };
        vertices.iter().zip(&self.influence_ends).map(skin).unzip()
    }
}
