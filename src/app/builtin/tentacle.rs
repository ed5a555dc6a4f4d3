//! A tentacle of height 1 that stands on the origin: a skin on a chain of joints, with two clips.

use std::f64::consts::TAU;

use glam::{DAffine3, DQuat, DVec3};

use crate::model::clip::{Channel, Interpolation, Property};
use crate::model::deform::{Deformable, Deformer};
use crate::model::graph::Space;
use crate::model::skinning::Joint;
use crate::model::{Clip, Geometry, Graph, Vertex};

const JOINTS: usize = 8;
const RINGS: u32 = 24;
const SIDES: u32 = 10;
const BASE_RADIUS: f64 = 0.13;
const KEYFRAME_STEPS: u32 = 32;
const STRIPES: [[u8; 3]; 2] = [[0x8a, 0x5c, 0xd6], [0xc9, 0xa8, 0xf5]];

/// The tapered tube in its rest pose, and the joints that move each of its vertices.
fn skin() -> (Geometry, Deformer) {
    let mut geometry = Geometry::default();
    let mut deformer = Deformer::default();
    for (ring, side) in (0..=RINGS).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
        let height = f64::from(ring) / f64::from(RINGS);
        let angle = f64::from(side) / f64::from(SIDES);
        let outward = DQuat::from_rotation_y(angle * TAU) * DVec3::X;
        let position = DVec3::Y * height + outward * BASE_RADIUS * (1.0 - height).powf(0.6);
        let normal = Some(outward.as_vec3());
        let color = Some(STRIPES[ring as usize / 2 % 2]);
        let here = geometry.add_vertex(Vertex { position, normal, color, ..Vertex::default() });
        deformer.vertices.push([position.as_vec3(), outward.as_vec3()]);
        let height_in_joints = height * (JOINTS - 1) as f64;
        let joint_below = height_in_joints.floor().min((JOINTS - 2) as f64);
        let weight_above = height_in_joints - joint_below;
        deformer.add_influences(&[
            (joint_below as u32, 1.0 - weight_above),
            (joint_below as u32 + 1, weight_above),
        ]);
        if ring < RINGS {
            let next = ring * SIDES + (side + 1) % SIDES;
            geometry.add_triangle([here, next, next + SIDES]);
            geometry.add_triangle([here, next + SIDES, here + SIDES]);
        }
    }
    (geometry, deformer)
}

pub fn graph() -> Graph {
    let (geometry, mut deformer) = skin();
    let mut graph = Graph::default();
    let mut parent = graph.add_node("tentacle", None, Some(geometry));
    if let Some(mesh) = &mut graph.nodes[parent].mesh {
        mesh.space = Space::Model;
    }
    for joint in 0..JOINTS {
        let step = DVec3::Y / (JOINTS - 1) as f64;
        parent = graph.add_node("", Some(parent), None);
        graph.nodes[parent].transform = DAffine3::from_translation(step * f64::from(joint > 0));
        let inverse_bind = DAffine3::from_translation(step * -(joint as f64));
        deformer.joints.push(Joint { node: parent, inverse_bind, skin: 0, index: joint });
    }
    let sway = |phase: f64, joint: f64| {
        let wave = TAU * phase - 0.7 * joint;
        DQuat::from_rotation_z(0.42 * wave.sin()) * DQuat::from_rotation_x(0.2 * wave.cos())
    };
    let curl = |phase: f64, joint: f64| {
        DQuat::from_rotation_z(0.085 * joint * (1.0 - (TAU * phase).cos()))
    };
    graph.clips = vec![clip("Sway", 3.0, &deformer, sway), clip("Curl", 4.0, &deformer, curl)];
    graph.deformables.push(Deformable { geometry: 0, node: 0, deformer: deformer.into() });
    graph
}

/// `rotation` is given the fraction of the clip that has passed, and a joint's index. The first joint stays put.
fn clip(name: &str, duration: f32, skin: &Deformer, rotation: impl Fn(f64, f64) -> DQuat) -> Clip {
    let phases = || (0..=KEYFRAME_STEPS).map(|key| f64::from(key) / f64::from(KEYFRAME_STEPS));
    let channel = |&Joint { node, index, .. }: &Joint| Channel {
        node,
        property: Property::Rotation,
        interpolation: Interpolation::Linear,
        times: phases().map(|phase| phase as f32 * duration).collect(),
        values: phases()
            .flat_map(|phase| rotation(phase, index as f64).as_quat().to_array())
            .collect(),
    };
    let channels = skin.joints.iter().skip(1).map(channel).collect();
    Clip::new(name, duration, channels)
}
