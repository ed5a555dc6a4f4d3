//! A small skinned glTF file whose joints' volumes are known.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::folder::Folder;

/// The joints' indices in the skin. They are not in the order of their nodes.
const HAND: u8 = 0;
const ARM: u8 = 1;

/// A rectangle at z = 0. Its bottom edge follows the arm alone, and its top edge follows the hand with some weight.
struct Strip {
    min: [f32; 2],
    max: [f32; 2],
    hand_weights: [f32; 2],
}

/// Writes a model with three parts, all flat and facing +Z:
///
/// - "skin" has a strip from (9, 0) to (11, 2) that the arm moves most, and one from (9, 10) to (11, 11) that the hand does.
/// - "sleeve" is a second part of the same skin, from (11, 0) to (12, 2), on the arm.
/// - "prop" has no skin, and the same shape as the sleeve.
///
/// The arm's node is at (10, 0, 0) with a scale of 2, and the hand's is 10 above it. The clip "Reach" lifts the hand by 5 in
/// a second, which makes the arm's strip twice as long.
pub fn write_arm(folder: &Folder, has_clip: bool) -> PathBuf {
    let arm = Strip { min: [9.0, 0.0], max: [11.0, 2.0], hand_weights: [0.0, 0.4] };
    let hand = Strip { min: [9.0, 10.0], max: [11.0, 11.0], hand_weights: [1.0, 1.0] };
    let sleeve = Strip { min: [11.0, 0.0], max: [12.0, 2.0], hand_weights: [0.0, 0.0] };

    let mut buffer = Buffer::default();
    let meshes = json!([
        {"primitives": [buffer.primitive(&arm), buffer.primitive(&hand)]},
        {"primitives": [buffer.primitive(&sleeve)]},
    ]);
    let inverse_bind =
        |y: f32| [0.5, 0.0, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0, 0.5, 0.0, -5.0, y, 0.0, 1.0];
    let inverse_binds = buffer.floats(&[inverse_bind(-5.0), inverse_bind(0.0)], "MAT4");
    let sampler = json!({
        "input": buffer.floats(&[[0.0], [1.0]], "SCALAR"),
        "output": buffer.floats(&[[0.0, 5.0, 0.0], [0.0, 7.5, 0.0]], "VEC3"),
    });
    let mut file = json!({
        "asset": {"version": "2.0"},
        "nodes": [
            {"name": "skin", "mesh": 0, "skin": 0},
            {"name": "sleeve", "mesh": 1, "skin": 0},
            {"name": "prop", "mesh": 1, "translation": [-8, 0, 0]},
            {"name": "arm", "translation": [10, 0, 0], "scale": [2, 2, 2], "children": [4]},
            {"name": "hand", "translation": [0, 5, 0]},
        ],
        "skins": [{"joints": [4, 3], "inverseBindMatrices": inverse_binds}],
        "meshes": meshes,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"uri": "arm.bin", "byteLength": buffer.bytes.len()}],
    });
    if has_clip {
        let channel = json!({"sampler": 0, "target": {"node": 4, "path": "translation"}});
        file["animations"] =
            json!([{"name": "Reach", "samplers": [sampler], "channels": [channel]}]);
    }
    folder.write("arm.bin", buffer.bytes);
    folder.write("arm.gltf", file.to_string())
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn primitive(&mut self, strip: &Strip) -> Value {
        // Each corner is a side, left or right, and an edge, bottom or top.
        let corners = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]];
        let ends = [strip.min, strip.max];
        let positions = corners.map(|[side, edge]| [ends[side][0], ends[edge][1], 0.0]);
        let weights = corners
            .map(|[_, edge]| [strip.hand_weights[edge], 1.0 - strip.hand_weights[edge], 0.0, 0.0]);
        const UNSIGNED_BYTE: u32 = 5121;
        json!({"attributes": {
            "POSITION": self.floats(&positions, "VEC3"),
            "WEIGHTS_0": self.floats(&weights, "VEC4"),
            "JOINTS_0": self.accessor([[HAND, ARM, 0, 0]; 6].as_flattened(), 6, "VEC4", UNSIGNED_BYTE),
        }})
    }

    fn floats<const N: usize>(&mut self, items: &[[f32; N]], kind: &str) -> usize {
        const FLOAT: u32 = 5126;
        self.accessor(bytemuck::cast_slice(items.as_flattened()), items.len(), kind, FLOAT)
    }

    fn accessor(&mut self, bytes: &[u8], count: usize, kind: &str, component_type: u32) -> usize {
        let index = self.accessors.len();
        self.views
            .push(json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()}));
        self.accessors.push(json!({"bufferView": index, "count": count, "type": kind, "componentType": component_type}));
        self.bytes.extend(bytes);
        index
    }
}
