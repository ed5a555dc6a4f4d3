//! How much of a skin pokes out of its joints' volumes.
//!
//! The volumes are rigid, but a vertex that is blended between joints is not, and morph targets move it too. So points are
//! spread evenly over each joint's triangles, the model is posed, and the points that are in none of the volumes are counted.

use glam::{DAffine3, DVec3};

use super::graph::MIRROR;
use super::joints::{FittedJoint, JointTriangle};
use super::{Clip, Model, ModelError, Result};
use crate::fit::{Form, even_fractions};
use crate::progress::Progress;

/// The points on each joint's triangles. They give a joint's fraction to about 0.01, and the whole skin's better.
const POINTS_PER_JOINT: usize = 1024;
/// The poses that are measured for each second of a clip, and the most for any clip.
const POSES_PER_SECOND: f64 = 30.0;
const MAX_POSES: usize = 120;
/// How far out a point has to be to count, as a fraction of the diameter of its joint's volume. A flat face may lie in a box's
/// side, where the least bend would otherwise put all of it outside.
const MIN_DISTANCE: f64 = 1e-3;

/// How much of some surface is outside the volumes, over the poses of a clip.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PokeOut {
    /// The fraction of its area, as a mean over the poses.
    pub mean: f64,
    /// That fraction in the worst pose, and the time of that pose in seconds.
    pub worst: f64,
    pub worst_time: f64,
}

impl PokeOut {
    fn add_pose(&mut self, fraction: f64, time: f64, pose_count: usize) {
        self.mean += fraction / pose_count as f64;
        if fraction > self.worst {
            self.worst = fraction;
            self.worst_time = time;
        }
    }
}

/// What pokes out over one clip, or in the default pose.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipPokeOut {
    /// The clip's number; `None` for the default pose.
    pub clip: Option<usize>,
    pub whole: PokeOut,
    /// One for each of the skeleton's joints, of that joint's own triangles.
    pub joints: Vec<PokeOut>,
}

/// A point on a skin, which moves with its triangle.
struct SkinPoint {
    geometry: usize,
    triangle: usize,
    barycentric: DVec3,
}

/// The points on one joint's triangles.
struct JointSample {
    points: Vec<SkinPoint>,
    /// The area that they stand for, in the default pose and the model's units.
    area: f64,
}

/// Points that are spread over a model's skins, to be measured in any pose.
pub struct SkinSample<'a> {
    model: &'a Model,
    joints: Vec<JointSample>,
    /// For each geometry, the transform from its positions to the model's space, if it is skinned.
    to_model: Vec<DAffine3>,
}

impl<'a> SkinSample<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut to_model = vec![DAffine3::IDENTITY; model.rig.rest.len()];
        for deformable in &model.rig.deformables {
            let mirror = if deformable.deformer.is_mirrored { MIRROR } else { DAffine3::IDENTITY };
            let origin = model.rig.rest[deformable.geometry].geometry.origin;
            to_model[deformable.geometry] = mirror * DAffine3::from_translation(origin);
        }
        let joints = model.skeleton().joints.iter().map(|joint| sample_joint(model, joint));
        Self { model, joints: joints.collect(), to_model }
    }

    /// Measures the clip with this number, or the default pose for `None`. Fails if a pose overflows `f32`.
    pub fn poke_out(&self, clip: Option<usize>, progress: &Progress) -> Result<ClipPokeOut> {
        let played = clip.map(|number| &self.model.rig.clips[number]);
        let duration = played.map_or(0.0, |clip| f64::from(clip.duration));
        let pose_count = ((duration * POSES_PER_SECOND).ceil() as usize + 1).min(MAX_POSES);
        let total_area: f64 = self.joints.iter().map(|joint| joint.area).sum();

        let mut whole = PokeOut::default();
        let mut joints = vec![PokeOut::default(); self.joints.len()];
        for pose in 0..pose_count {
            progress.check()?;
            let time = duration * pose as f64 / (pose_count - 1).max(1) as f64;
            let fractions = self.fractions_outside(played.map(|clip| (clip, time)))?;
            let mut area_outside = 0.0;
            for (index, fraction) in fractions.into_iter().enumerate() {
                joints[index].add_pose(fraction, time, pose_count);
                area_outside += fraction * self.joints[index].area;
            }
            if total_area > 0.0 {
                whole.add_pose(area_outside / total_area, time, pose_count);
            }
        }
        Ok(ClipPokeOut { clip, whole, joints })
    }

    /// For each joint, the fraction of its points that are outside all volumes in a pose.
    fn fractions_outside(&self, clip_and_time: Option<(&Clip, f64)>) -> Result<Vec<f64>> {
        let Model { rig, posed, .. } = self.model;
        let pose = rig.next_pose(clip_and_time, posed)?;
        let mut volumes = Vec::new();
        for joint in &self.model.skeleton().joints {
            let volume = joint.fit.best().transformed(pose.node_transforms[joint.node]);
            volumes.push(volume.map_err(ModelError::malformed)?.form());
        }
        let position_of = |point: &SkinPoint| {
            let geometry =
                pose.deformed(point.geometry).unwrap_or(&rig.rest[point.geometry].geometry);
            let [a, b, c] = geometry.corners(point.triangle).map(DVec3::from);
            let DVec3 { x, y, z } = point.barycentric;
            self.to_model[point.geometry].transform_point3(a * x + b * y + c * z)
        };
        let fraction_outside = |(sample, own): (&JointSample, &Form)| {
            let outside = count_outside(sample.points.iter().map(position_of), own, &volumes);
            outside as f64 / POINTS_PER_JOINT as f64
        };
        Ok(self.joints.iter().zip(&volumes).map(fraction_outside).collect())
    }
}

/// How many of a joint's points are in none of the volumes, of which `own` is that joint's.
fn count_outside(points: impl Iterator<Item = DVec3>, own: &Form, volumes: &[Form]) -> usize {
    let allowance = own.diameter() * MIN_DISTANCE;
    // Most points are in their own joint's volume. The rest are tested against only the volumes that are near them.
    let mut outside = Vec::from_iter(points.filter(|&point| own.distance_to(point) > allowance));
    let center = own.center();
    let Some(reach) = outside.iter().map(|point| point.distance(center)).reduce(f64::max) else {
        return 0;
    };
    for volume in volumes.iter().filter(|volume| volume.distance_to(center) <= reach + allowance) {
        outside.retain(|&point| volume.distance_to(point) > allowance);
    }
    outside.len()
}

/// Spreads points over a joint's triangles, in proportion to their areas. There are none if it has no area.
fn sample_joint(model: &Model, joint: &FittedJoint) -> JointSample {
    let area_of = |triangle: &JointTriangle| {
        let geometry = &model.rig.rest[triangle.geometry as usize].geometry;
        let [a, b, c] = geometry.corners(triangle.index as usize).map(DVec3::from);
        (b - a).cross(c - a).length() / 2.0
    };
    let area: f64 = joint.triangles.iter().map(area_of).sum();
    let area_per_point = area / POINTS_PER_JOINT as f64;
    let mut points = Vec::new();
    let mut area_passed = 0.0;
    for triangle in &joint.triangles {
        area_passed += area_of(triangle);
        while (points.len() as f64 + 0.5) * area_per_point < area_passed {
            // The half of the unit square that is past the diagonal is folded back into the triangle.
            let [u, v] = even_fractions(points.len());
            let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
            points.push(SkinPoint {
                geometry: triangle.geometry as usize,
                triangle: triangle.index as usize,
                barycentric: DVec3::new(1.0 - u - v, u, v),
            });
        }
    }
    JointSample { points, area }
}
