//! A batch of triangles with shared vertices, as `shaders/draft/meshes.wgsl` takes it.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, BufferUsages, RenderPass, VertexBufferLayout};

use super::triangles::pack_attributes;
use crate::app::render::Gpu;
use crate::model::Geometry;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Vertex {
    position: [f32; 3],
    alpha: f32,
    attributes: [u32; 4],
    second_uv: [f32; 2],
}

pub const VERTEX_LAYOUT: VertexBufferLayout = VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![12 => Float32x4, 13 => Uint32x4, 14 => Float32x2],
};

pub struct Indexed {
    vertices: Buffer,
    indices: Buffer,
    index_count: u32,
}

impl Indexed {
    /// There has to be a triangle.
    pub fn upload(gpu: &Gpu, geometry: &Geometry, triangles: Range<usize>) -> Self {
        let mut vertices = Vec::new();
        let mut indices = Vec::with_capacity(3 * triangles.len());
        // A material's colour goes into the vertices, so two materials share none.
        let mut numbers = HashMap::new();
        for triangle in triangles {
            let material = geometry.material_of(triangle);
            for index in geometry.indices(triangle) {
                let number = numbers.entry((index, material.map(std::ptr::from_ref)));
                indices.push(*number.or_insert_with(|| {
                    let vertex = geometry.vertex(index);
                    vertices.push(Vertex {
                        position: vertex.position.as_vec3().into(),
                        alpha: vertex.opacity(),
                        attributes: pack_attributes(vertex, material),
                        second_uv: vertex.second_uv.unwrap_or_default().into(),
                    });
                    vertices.len() as u32 - 1
                }));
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
