//! Morph targets and linear blend skinning, as glTF 2.0 defines them: a vertex is morphed first, and then skinned.
//!
//! The functions are generic over glam's `f32` and `f64` types, because they have two callers:
//!
//! - The glTF reader computes the default pose once, in `f64`, straight from the file's accessors. The model has no
//!   origin of its own yet, so positions may be millions of units large and need all their digits.
//! - A [`Deformer`](super::deform::Deformer) computes a clip's pose in every frame, in `f32`, from a compact copy of
//!   the vertices. By then the model's origin is known, and is subtracted from the joint matrices.

use std::ops::{Add, AddAssign, Mul};

use glam::DAffine3;

use super::graph::MIRROR;

/// A node that moves vertices.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub node: usize,
    /// The transform from the mesh's space to the joint's, in the bind pose.
    pub inverse_bind: DAffine3,
    /// The file's skin that lists the joint, and the joint's index in that list.
    pub skin: usize,
    pub index: usize,
}

/// A joint's index in its skin, and the weight with which that joint moves a vertex.
pub type Influence<Weight> = (u32, Weight);

/// Adds one morph target's weighted deltas to a vertex. Both arrays are `[position, normal]`.
#[inline]
pub fn morph_vertex<Vector, Weight>(vertex: &mut [Vector; 2], deltas: [Vector; 2], weight: Weight)
where
    Vector: AddAssign + Mul<Weight, Output = Vector>,
    Weight: Copy,
{
    let [position, normal] = vertex;
    let [position_delta, normal_delta] = deltas;
    *position += position_delta * weight;
    *normal += normal_delta * weight;
}

/// The transform by which a joint moves vertices from the mesh's space to the model's, or to the mirrored model's.
/// `world_transforms` has each node's transform to the model's space.
pub fn joint_matrix(joint: &Joint, world_transforms: &[DAffine3], is_mirrored: bool) -> DAffine3 {
    let matrix = world_transforms[joint.node] * joint.inverse_bind;
    if is_mirrored { MIRROR * matrix } else { matrix }
}

/// Scales a vertex's weights so that they add up to 1, which quantised weights do only roughly. A vertex whose weights
/// add up to 0 follows the first joint.
pub fn normalized(influences: &[Influence<f64>]) -> impl Iterator<Item = Influence<f64>> {
    let total: f64 = influences.iter().map(|&(_, weight)| weight).sum();
    let (influences, total) =
        if total == 0.0 { (&[(0, 1.0)][..], 1.0) } else { (influences, total) };
    influences.iter().map(move |&(joint, weight)| (joint, weight / total))
}

/// Transforms a vertex by the weighted sum of its joints' matrices. The weights must be [`normalized`].
///
/// The vertex is `[position, normal]` in homogeneous coordinates: w is 1 for the position and 0 for the normal. The
/// normal is not scaled back to length 1.
#[inline]
pub fn skin_vertex<Matrix, Vector, Weight>(
    [position, normal]: [Vector; 2],
    influences: impl Iterator<Item = Influence<Weight>>,
    joint_matrices: &[Matrix],
) -> [Vector; 2]
where
    Matrix:
        Copy + Add<Output = Matrix> + Mul<Weight, Output = Matrix> + Mul<Vector, Output = Vector>,
{
    let blended = influences
        .map(|(joint, weight)| joint_matrices[joint as usize] * weight)
        .reduce(Matrix::add)
        .expect("`normalized` gives at least one influence");
    [blended * position, blended * normal]
}
