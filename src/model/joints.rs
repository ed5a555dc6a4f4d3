//! A bounding volume for each joint of a model's skins.
//!
//! Each triangle goes to the joint that has the most weight on its corners, so in the bind pose the volumes hold the whole
//! skin and leave no gaps between them. They are fitted once, in the joints' own spaces, and a pose only transforms them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{DAffine3, Vec3};

use super::deform::Deformable;
use super::skinning::Joint;
use super::{Model, Part};
use crate::Mesh;
use crate::fit::{BoundingVolume, Fit, Points};

/// The joints of a model that move any of its surface most.
#[derive(Debug, Default)]
pub struct Skeleton {
    /// In the order of the file's skins, and of each skin's joints. A node that several skins have is one joint.
    pub joints: Vec<FittedJoint>,
    /// For each skinned part, the indices in `joints` of those that have a share of it.
    joints_by_part: HashMap<usize, Vec<usize>>,
}

/// A joint, and the volumes around what it moves most.
#[derive(Debug)]
pub struct FittedJoint {
    /// The name of its node, or else a generated one.
    pub name: Arc<str>,
    pub node: usize,
    /// The first skin that has the joint, and the joint's index there.
    pub skin: usize,
    pub index: usize,
    /// The volumes, in the joint's own space.
    pub fit: Fit,
    /// The parts that it has a share of, from the largest share to the smallest.
    pub parts: Vec<usize>,
    pub(super) triangles: Vec<JointTriangle>,
}

/// A triangle that belongs to a joint.
#[derive(Clone, Copy, Debug)]
pub struct JointTriangle {
    pub geometry: u32,
    /// Its index in that geometry.
    pub index: u32,
    /// Its corners in the bind pose, in the joint's space.
    pub corners: [Vec3; 3],
}

impl FittedJoint {
    /// The [false hits](Fit::false_hits) of its volumes, against its own triangles.
    pub fn false_hits(&self) -> [f64; 4] {
        let positions = Vec::from_iter(self.triangles.iter().flat_map(|triangle| triangle.corners));
        let first_corners = (0..positions.len() as u32).step_by(3);
        let indices = Vec::from_iter(first_corners.map(|first| [first, first + 1, first + 2]));
        self.fit.false_hits(&Mesh::new(&positions, &indices).ok())
    }
}

impl Skeleton {
    /// The indices of the joints that have a share of a part. There are none if the part is not skinned.
    pub fn joints_of(&self, part: usize) -> &[usize] {
        self.joints_by_part.get(&part).map_or(&[], Vec::as_slice)
    }
}

impl Model {
    /// Whether any mesh is skinned.
    pub(crate) fn has_skin(&self) -> bool {
        self.rig.has_skin()
    }

    /// The joints with their volumes, which are fitted at the first call for any pose of the model.
    pub(crate) fn skeleton(&self) -> &Skeleton {
        self.rig.skeleton.get_or_init(|| self.fit_skeleton())
    }

    /// A joint's best volume in this pose, with the model under a transform; `None` if it is too large for `f32`.
    pub(crate) fn joint_volume(
        &self,
        joint: &FittedJoint,
        transform: DAffine3,
    ) -> Option<BoundingVolume> {
        joint.fit.best().transformed(transform * self.posed.node_transforms[joint.node]).ok()
    }

    fn fit_skeleton(&self) -> Skeleton {
        if !self.has_skin() {
            return Skeleton::default();
        }
        let mut parts_by_geometry = HashMap::<usize, Vec<usize>>::new();
        for part in self.parts() {
            if let Some(geometry) = self.geometry_that_follows_joints(part) {
                parts_by_geometry.entry(geometry).or_default().push(part.index());
            }
        }
        let mut shares = BTreeMap::new();
        for deformable in
            self.rig.deformables.iter().filter(|deformable| deformable.deformer.is_skinned())
        {
            if let Some(parts) = parts_by_geometry.get(&deformable.geometry) {
                self.share_out(deformable, parts, &mut shares);
            }
        }

        let mut joints =
            Vec::from_iter(shares.into_values().filter_map(|share| self.fit_joint(share)));
        joints.sort_by_key(|joint| (joint.skin, joint.index));
        let mut joints_by_part = HashMap::<usize, Vec<usize>>::new();
        for (index, joint) in joints.iter().enumerate() {
            for &part in &joint.parts {
                joints_by_part.entry(part).or_default().push(index);
            }
        }
        Skeleton { joints, joints_by_part }
    }

    /// A part's geometry, unless the file hides the part or makes GPU instances of it, which are not where its joints are.
    fn geometry_that_follows_joints(&self, part: Part) -> Option<usize> {
        let mesh = self.rig.nodes[part.node()].mesh.as_ref()?;
        (!part.is_hidden() && mesh.instances.is_none()).then_some(mesh.geometry)
    }

    /// Adds each triangle, segment and point of a skinned geometry to the share of its joint. The key is the joint's node.
    fn share_out(
        &self,
        deformable: &Deformable,
        parts: &[usize],
        shares: &mut BTreeMap<usize, Share>,
    ) {
        let Deformable { geometry: geometry_index, deformer, .. } = deformable;
        let geometry = &self.rig.rest[*geometry_index].geometry;
        let vertices = deformer.morphed(&deformer.default_weights);
        let mut counts = BTreeMap::<usize, usize>::new();
        let mut add = |corners: &[u32], triangle: Option<usize>| {
            let joint = deformer.heaviest_joint(corners);
            let share = shares.entry(joint.node).or_insert_with(|| Share::new(joint));
            let in_joint = |vertex: u32| {
                let [position, _] = vertices[vertex as usize];
                joint.inverse_bind.transform_point3(position.into()).as_vec3()
            };
            share.positions.extend(corners.iter().copied().map(in_joint));
            if let Some(index) = triangle {
                let corners = geometry.triangles[index].map(in_joint);
                share.triangles.push(JointTriangle {
                    geometry: *geometry_index as u32,
                    index: index as u32,
                    corners,
                });
            }
            *counts.entry(joint.node).or_default() += 1;
        };
        for (index, corners) in geometry.triangles.iter().enumerate() {
            if !geometry.is_skipped(corners) {
                add(corners, Some(index));
            }
        }
        for ends in &geometry.segments {
            add(ends, None);
        }
        for point in geometry.usable_points() {
            add(&[point], None);
        }

        for (node, count) in counts {
            let share = shares.get_mut(&node).expect("a joint that is counted has a share");
            share.counts_by_part.extend(parts.iter().map(|&part| (part, count)));
        }
    }

    /// Returns `None` if the joint's space is too large for `f32`.
    fn fit_joint(&self, share: Share) -> Option<FittedJoint> {
        let Share {
            joint: Joint { node, skin, index, .. },
            positions,
            triangles,
            mut counts_by_part,
        } = share;
        if !positions.iter().all(|position| position.is_finite()) {
            return None;
        }
        let fit = Fit::around(&Points::from_iter([(&positions[..], DAffine3::IDENTITY)])).ok()?;
        counts_by_part.sort_by_key(|&(part, count)| (Reverse(count), part));
        let parts = counts_by_part.into_iter().map(|(part, _)| part).collect();
        let node_name = &self.rig.nodes[node].name;
        let name =
            if node_name.is_empty() { format!("joint {index}").into() } else { node_name.clone() };
        Some(FittedJoint { name, node, skin, index, fit, parts, triangles })
    }
}

/// What one joint moves most, as it is gathered.
struct Share {
    joint: Joint,
    /// All corners, ends and points, in the joint's space.
    positions: Vec<Vec3>,
    triangles: Vec<JointTriangle>,
    /// Each part that it has primitives of, and how many.
    counts_by_part: Vec<(usize, usize)>,
}

impl Share {
    fn new(joint: Joint) -> Self {
        Self { joint, positions: Vec::new(), triangles: Vec::new(), counts_by_part: Vec::new() }
    }
}
