//! Solids and marks on the GPU.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{Buffer, BufferUsages, RenderPass};

use super::Gpu;
use crate::app::draw::{Mark, Solid, Solids};
use crate::inspect::BOX_FACES;

pub fn upload<T: Pod>(gpu: &Gpu, items: &[T], usage: BufferUsages) -> Buffer {
    let contents = bytemuck::cast_slice(items);
    gpu.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
}

const BOX_INDICES: u32 = 36;

pub struct SolidBuffers {
    indices: Buffer,
    /// Each with what it holds.
    pages: Vec<(Buffer, Arc<[Solid]>)>,
    /// Solids sent to the GPU so far.
    pub uploaded: usize,
}

impl SolidBuffers {
    pub fn new(gpu: &Gpu) -> Self {
        let indices =
            BOX_FACES.map(|[a, b, c, d]| [a, b, c, a, c, d].map(|corner| corner as u16)).concat();
        Self { indices: upload(gpu, &indices, BufferUsages::INDEX), pages: Vec::new(), uploaded: 0 }
    }

    /// Sends the solids that differ from those that are there.
    pub fn update(&mut self, gpu: &Gpu, solids: &Solids) {
        self.pages.truncate(solids.pages().len());
        for (number, page) in solids.pages().iter().enumerate() {
            match self.pages.get_mut(number) {
                Some((_, held)) if Arc::ptr_eq(held, page) => {}
                Some((buffer, held)) if held.len() == page.len() => {
                    for run in differences(held, page) {
                        let offset = (run.start * size_of::<Solid>()) as u64;
                        self.uploaded += run.len();
                        gpu.queue.write_buffer(buffer, offset, bytemuck::cast_slice(&page[run]));
                    }
                    *held = page.clone();
                }
                slot => {
                    let usage = BufferUsages::VERTEX | BufferUsages::COPY_DST;
                    let fresh = (upload(gpu, page, usage), page.clone());
                    self.uploaded += page.len();
                    match slot {
                        Some(slot) => *slot = fresh,
                        None => self.pages.push(fresh),
                    }
                }
            }
        }
    }

    pub fn draw(&self, pass: &mut RenderPass, objects: Range<usize>) {
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        for number in objects.start / Solids::PAGE..objects.end.div_ceil(Solids::PAGE) {
            let in_page =
                |index: usize| index.saturating_sub(number * Solids::PAGE).min(Solids::PAGE);
            pass.set_vertex_buffer(0, self.pages[number].0.slice(..));
            pass.draw_indexed(
                0..BOX_INDICES,
                0,
                in_page(objects.start) as u32..in_page(objects.end) as u32,
            );
        }
    }
}

/// Runs that take in every difference between two pages of one length.
fn differences(old: &[Solid], new: &[Solid]) -> Vec<Range<usize>> {
    /// Sending this many unchanged solids costs about as much as starting another write.
    const BRIDGED: usize = 16;
    let mut runs: Vec<Range<usize>> = Vec::new();
    for index in (0..new.len()).filter(|&index| old[index] != new[index]) {
        match runs.last_mut() {
            Some(run) if index - run.end <= BRIDGED => run.end = index + 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs
}

#[derive(Default)]
pub struct Marks {
    /// `None` for no marks, since an empty buffer cannot be bound.
    instances: Option<Buffer>,
    count: u32,
}

impl Marks {
    pub fn new(gpu: &Gpu, marks: &[Mark]) -> Self {
        let instances = (!marks.is_empty()).then(|| upload(gpu, marks, BufferUsages::VERTEX));
        Self { instances, count: marks.len() as u32 }
    }

    pub fn draw(&self, pass: &mut RenderPass) {
        if let Some(instances) = &self.instances {
            pass.set_vertex_buffer(0, instances.slice(..));
            pass.draw(0..4, 0..self.count);
        }
    }
}
