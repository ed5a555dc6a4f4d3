//! The triangles of a draft, in ordinary vertex and index buffers, as `shaders/draft/meshes.wgsl` takes them.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, BufferUsages, RenderPass, VertexBufferLayout};

use super::hard_edges::{face_normal, hardened};
use super::triangles::pack_attributes;
use crate::app::render::Gpu;
use crate::model::{Geometry, Material, Vertex};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct DraftVertex {
    position: [f32; 3],
    alpha: f32,
    attributes: [u32; 4],
    second_uv: [f32; 2],
}

impl DraftVertex {
    fn new(vertex: Vertex, material: Option<&Material>) -> Self {
        Self {
            position: vertex.position.as_vec3().into(),
            alpha: vertex.opacity(),
            attributes: pack_attributes(vertex, material),
            second_uv: vertex.second_uv.unwrap_or_default().into(),
        }
    }
}

pub const VERTEX_LAYOUT: VertexBufferLayout = VertexBufferLayout {
    array_stride: size_of::<DraftVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![12 => Float32x4, 13 => Uint32x4, 14 => Float32x2],
};

pub struct IndexedBatch {
    vertices: Buffer,
    indices: Buffer,
    index_count: u32,
}

impl IndexedBatch {
    /// `triangles` must not be empty, since an empty buffer cannot be bound.
    pub fn upload(gpu: &Gpu, geometry: &Geometry, triangles: Range<usize>) -> Self {
        let mut vertices = Vec::new();
        let mut indices = Vec::with_capacity(3 * triangles.len());
        // A material's colour goes into the vertices, so triangles share a vertex only if they have the same material.
        let mut shared = HashMap::new();
        for triangle in triangles {
            let material = geometry.material_of(triangle);
            let corners = geometry.vertices(triangle);
            let normal = face_normal(&corners);
            let mut add = |corner| {
                vertices.push(DraftVertex::new(corner, material));
                vertices.len() as u32 - 1
            };
            for (index, corner) in geometry.indices(triangle).into_iter().zip(corners) {
                let key = (index, material.map(std::ptr::from_ref));
                indices.push(match hardened(corner, normal, material) {
                    Some(own_corner) => add(own_corner),
                    None => *shared.entry(key).or_insert_with(|| add(corner)),
                });
            }
        }
        Self {
            vertices: gpu.buffer(&vertices, BufferUsages::VERTEX),
            indices: gpu.buffer(&indices, BufferUsages::INDEX),
            index_count: indices.len() as u32,
        }
    }

    pub fn draw(&self, pass: &mut RenderPass, instances: Range<u32>) {
        pass.set_vertex_buffer(1, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.index_count, 0, instances);
    }
}
