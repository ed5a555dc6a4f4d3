//! Volumes: each an instance of a box, or of an impostor, whose fragments cast rays.

use std::ops::Range;
use std::sync::Arc;

use wgpu::{Buffer, BufferUsages, RenderPass};

use super::{Stale, Totals};
use crate::app::draw::{DrawList, Solid, Solids};
use crate::app::render::Gpu;
use crate::app::render::phases::Phase;
use crate::app::render::pipelines::{Compiler, Pipelines, Program, instances, shader};
use crate::app::render::plan::Run;
use crate::inspect::BOX_FACES;

pub struct SolidRenderer {
    pipelines: Pipelines,
    indices: Buffer,
    /// The solids that are on the GPU, and a buffer for each of their pages.
    solids: Solids,
    buffers: Vec<Buffer>,
    /// Whether a capsule has ever been sent. Until then the shader is compiled without them.
    has_capsules: bool,
}

impl SolidRenderer {
    pub fn new(compiler: &Compiler) -> Self {
        const ATTRIBUTES: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Uint32, 4 => Uint32];
        let (source, buffers) =
            (shader!("gbuffer", "solids"), vec![instances::<Solid>(ATTRIBUTES)]);
        let mut program =
            Program { source, buffers, switches: &["HAS_CAPSULES"], ..Default::default() };
        // A box's back faces cover all of it, even from inside.
        program.primitive.cull_mode = Some(wgpu::Face::Front);
        let indices = BOX_FACES.map(|[a, b, c, d]| [a, b, c, a, c, d].map(|at| at as u16));
        Self {
            pipelines: compiler.pipelines(program),
            indices: compiler.gpu.buffer(&indices, BufferUsages::INDEX),
            solids: Solids::default(),
            buffers: Vec::new(),
            has_capsules: false,
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, list: &DrawList, totals: &mut Totals) -> Option<Stale> {
        if self.solids.is_clone_of(&list.solids) {
            return None;
        }
        let old = std::mem::replace(&mut self.solids, list.solids.clone());
        let mut old_pages = old.pages().iter().zip(std::mem::take(&mut self.buffers));
        let mut note_sent = |solids: &[Solid]| {
            totals.solids_uploaded += solids.len();
            self.has_capsules |= solids.iter().any(Solid::is_capsule);
        };
        for page in self.solids.pages() {
            self.buffers.push(match old_pages.next() {
                Some((held, buffer)) if Arc::ptr_eq(held, page) => buffer,
                Some((held, buffer)) if held.len() == page.len() => {
                    for range in dirty_ranges(held, page) {
                        note_sent(&page[range.clone()]);
                        let offset = (range.start * size_of::<Solid>()) as u64;
                        gpu.queue.write_buffer(&buffer, offset, bytemuck::cast_slice(&page[range]));
                    }
                    buffer
                }
                Some(_) | None => {
                    note_sent(page);
                    gpu.buffer(page, BufferUsages::VERTEX | BufferUsages::COPY_DST)
                }
            });
        }
        Some(if old.count() == self.solids.count() { Stale::ShadowMap } else { Stale::Plan })
    }

    pub fn draw(&mut self, pass: &mut RenderPass, phase: Phase, run: &Run, work: Range<usize>) {
        pass.set_pipeline(self.pipelines.get(phase, &[self.has_capsules]));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        let [start, end] = [work.start, work.end].map(|done| run.pieces.start + done);
        for page in start / Solids::PAGE..end.div_ceil(Solids::PAGE) {
            let in_page =
                |at: usize| at.saturating_sub(page * Solids::PAGE).min(Solids::PAGE) as u32;
            pass.set_vertex_buffer(0, self.buffers[page].slice(..));
            pass.draw_indexed(0..6 * BOX_FACES.len() as u32, 0, in_page(start)..in_page(end));
        }
    }
}

/// Ranges that take in every difference between two pages of one length.
fn dirty_ranges<T: PartialEq>(old: &[T], new: &[T]) -> Vec<Range<usize>> {
    /// Sending this many unchanged solids costs about as much as starting another write.
    const MAX_GAP: usize = 16;
    let differs = |index: &usize| old.get(*index) != new.get(*index);
    let mut ranges: Vec<Range<usize>> = Vec::new();
    while let Some(first) = (ranges.last().map_or(0, |range| range.end)..new.len()).find(differs) {
        // Strides spare reading all of a page that has changed throughout.
        let last = (first..).step_by(MAX_GAP).take_while(differs).last().unwrap_or(first);
        match ranges.last_mut() {
            Some(range) if first - range.end <= MAX_GAP => range.end = last + 1,
            _ => ranges.push(first..last + 1),
        }
    }
    ranges
}

#[cfg(test)]
mod tests {
    use super::dirty_ranges;

    #[test]
    fn dirty_ranges_cover_every_change_and_end_on_changes() {
        for (first, stride) in (0..40).flat_map(|first| (1..40).map(move |stride| (first, stride)))
        {
            let new = Vec::from_iter((0..100).map(|at| at >= first && (at - first) % stride == 0));
            let ranges = dirty_ranges(&[false; 100], &new);
            assert!((0..100).all(|at| !new[at] || ranges.iter().any(|range| range.contains(&at))));
            assert!(ranges.iter().all(|range| new[range.start] && new[range.end - 1]));
        }
    }
}
