//! The parts of models, as instanced batches of triangles. Triangles, instances and textures are each
//! uploaded when they are first drawn, so that a large model is spread over as many frames as its drawing is.

mod batches;
mod triangles;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use wgpu::{BindGroup, Buffer, RenderPass};

use super::{PIECE_PHASES, Stale};
use crate::app::document::PieceId;
use crate::app::draw::{DrawList, Instance, Meshes};
use crate::app::render::Gpu;
use crate::app::render::phases::Phase;
use crate::app::render::pipelines::{Compiler, Pipelines, Program, instances, shader};
use crate::app::render::plan::{Primitive, Run};
use crate::app::render::targets::COLOR_FORMAT;
use batches::{Batch, Materials};

/// The instances in one buffer, of a little over 2 MiB.
const INSTANCES_PER_PAGE: usize = 1 << 14;

pub struct MeshRenderer {
    gpu: Gpu,
    pipelines: Pipelines,
    meshes: Arc<Meshes>,
    instance_pages: HashMap<usize, Buffer>,
    pool: Pool,
}

/// What is kept for as long as the meshes have the same surfaces.
#[derive(Default)]
struct Pool {
    /// The batches of each surface, which has at least one.
    batches: Vec<Vec<Batch>>,
    triangle_pages: HashMap<usize, BindGroup>,
    materials: Materials,
}

impl MeshRenderer {
    pub fn new(compiler: &Compiler) -> Self {
        let attributes = wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x3, 4 => Float32x3, 5 => Float32x3,
            6 => Float32x3, 7 => Float32x3, 8 => Float32x3, 9 => Uint32x4, 10 => Float32x3, 11 => Uint32
        ];
        let program = Program {
            source: shader!("gbuffer", "meshes"),
            textures: &[triangles::FORMAT, COLOR_FORMAT],
            buffers: &[instances::<Instance>(&attributes)],
            ..Default::default()
        };
        let (gpu, pipelines) = (compiler.gpu.clone(), compiler.pipelines(program, &PIECE_PHASES));
        let (meshes, instance_pages, pool) = Default::default();
        Self { gpu, pipelines, meshes, instance_pages, pool }
    }

    pub fn prepare(&mut self, list: &DrawList) -> Option<Stale> {
        if Arc::ptr_eq(&self.meshes, &list.meshes) {
            return None;
        }
        if !list.meshes.has_pool_of(&self.meshes) {
            let batches = list.meshes.pool.iter().map(Batch::all_of).collect();
            self.pool = Pool { batches, ..Pool::default() };
        }
        (self.meshes, self.instance_pages) = (list.meshes.clone(), HashMap::new());
        Some(Stale::Plan)
    }

    /// The instances of a run share a surface and a buffer.
    pub fn runs(&self) -> Vec<Run> {
        let continues = |a: &Instance, b: &Instance| (a.piece + 1, a.pooled) == (b.piece, b.pooled);
        let run = |instances: &[Instance]| {
            let (first, pooled) = (instances[0].piece as usize, instances[0].pooled as usize);
            let cost = self.pool.batches[pooled].last().map_or(0, |last| last.work.end);
            Run { pieces: first..first + instances.len(), cost, primitive: Primitive::Mesh }
        };
        let pages = self.meshes.instances.chunks(INSTANCES_PER_PAGE);
        pages.flat_map(|page| page.chunk_by(continues)).map(run).collect()
    }

    /// Draws a slice of the work of one run.
    pub fn draw(&mut self, pass: &mut RenderPass, phase: Phase, run: &Run, work: Range<usize>) {
        let Self { gpu, pipelines, meshes, instance_pages, pool } = self;
        let Some(first) = meshes.instance_of(PieceId(run.pieces.start)) else { return };
        let (page, in_page) = (first / INSTANCES_PER_PAGE, first % INSTANCES_PER_PAGE);
        let buffer = instance_pages.entry(page).or_insert_with(|| {
            let rest = &meshes.instances[first - in_page..];
            gpu.buffer(&rest[..rest.len().min(INSTANCES_PER_PAGE)], wgpu::BufferUsages::VERTEX)
        });
        pass.set_pipeline(&pipelines[&phase]);
        pass.set_vertex_buffer(0, buffer.slice(..));
        let mut draw = |batch: &Batch, instances: Range<usize>| {
            let Range { start, end } = batch.triangles;
            let page = pool.triangle_pages.entry(start / triangles::PAGE);
            let page = page.or_insert_with_key(|&page| triangles::upload(gpu, meshes, page));
            pass.set_bind_group(2, &*page, &[]);
            pass.set_bind_group(3, pool.materials.of(gpu, batch), &[]);
            let instances = (in_page + instances.start) as u32..(in_page + instances.end) as u32;
            pass.draw(3 * start as u32..3 * end as u32, instances);
        };
        // A batch goes with the slice in which it starts. Several are drawn part by part, to keep the order.
        match &pool.batches[meshes.instances[first].pooled as usize][..] {
            [only] => draw(only, work.start.div_ceil(run.cost)..work.end.div_ceil(run.cost)),
            batches => {
                for nth in work.start / run.cost..work.end.div_ceil(run.cost) {
                    let is_due =
                        |batch: &&Batch| work.contains(&(nth * run.cost + batch.work.start));
                    batches.iter().filter(is_due).for_each(|batch| draw(batch, nth..nth + 1));
                }
            }
        }
    }
}
