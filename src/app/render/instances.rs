//! Solids and marks on the GPU.

use std::ops::Range;

use bytemuck::Pod;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{Buffer, BufferUsages, RenderPass};

use super::Gpu;
use crate::app::draw::{Mark, Solid};

/// `None` for no items, since an empty buffer cannot be bound.
fn upload<T: Pod>(gpu: &Gpu, items: &[T], usage: BufferUsages) -> Option<Buffer> {
    let descriptor =
        BufferInitDescriptor { label: None, contents: bytemuck::cast_slice(items), usage };
    (!items.is_empty()).then(|| gpu.device.create_buffer_init(&descriptor))
}

/// Counter-clockwise from outside. Bit 0, 1 and 2 of a corner's number choose its side on each axis.
const BOX_FACES: [[u16; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
const BOX_INDICES: u32 = 36;

#[derive(Default)]
pub struct Solids {
    instances_and_indices: Option<(Buffer, Buffer)>,
}

impl Solids {
    pub fn new(gpu: &Gpu, solids: &[Solid]) -> Self {
        let indices = BOX_FACES.map(|[a, b, c, d]| [a, b, c, a, c, d]).concat();
        let instances = upload(gpu, solids, BufferUsages::VERTEX);
        Self { instances_and_indices: instances.zip(upload(gpu, &indices, BufferUsages::INDEX)) }
    }

    pub fn draw(&self, pass: &mut RenderPass, objects: Range<usize>) {
        if let Some((instances, indices)) = &self.instances_and_indices {
            pass.set_vertex_buffer(0, instances.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint16);
            pass.draw_indexed(0..BOX_INDICES, 0, objects.start as u32..objects.end as u32);
        }
    }
}

#[derive(Default)]
pub struct Marks {
    instances: Option<Buffer>,
    count: u32,
}

impl Marks {
    pub fn new(gpu: &Gpu, marks: &[Mark]) -> Self {
        Self { instances: upload(gpu, marks, BufferUsages::VERTEX), count: marks.len() as u32 }
    }

    pub fn draw(&self, pass: &mut RenderPass) {
        if let Some(instances) = &self.instances {
            pass.set_vertex_buffer(0, instances.slice(..));
            pass.draw(0..4, 0..self.count);
        }
    }
}
