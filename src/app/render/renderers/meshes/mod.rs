//! The parts of models, as instanced batches of triangles. Triangles, instances and textures are each
//! uploaded when they are first drawn, so that a large model is spread over as many frames as its drawing is.

mod batches;
mod materials;
mod triangles;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use wgpu::{BindGroup, Buffer, RenderPass};

use super::Stale;
use crate::app::document::PieceId;
use crate::app::draw::{DrawList, Instance, Meshes};
use crate::app::render::Gpu;
use crate::app::render::phases::Phase;
use crate::app::render::pipelines::{Compiler, Pipelines, Program, instances, shader};
use crate::app::render::plan::{Primitive, Run};
use crate::app::render::resources::texture_bindings;
use batches::Batch;
pub use batches::Triangles;
use materials::Materials;

/// The instances in one buffer, of a little over 2 MiB.
const INSTANCES_PER_PAGE: usize = 1 << 14;

pub struct MeshRenderer {
    gpu: Gpu,
    pipelines: Pipelines,
    meshes: Arc<Meshes>,
    instance_pages: HashMap<usize, Buffer>,
    pool: Pool,
    pub has_finishes: bool,
}

/// What is kept for as long as the meshes have the same surfaces.
#[derive(Default)]
struct Pool {
    /// The batches of each surface, for each kind of [`Triangles`].
    batches: Vec<[Vec<Batch>; 2]>,
    triangle_pages: HashMap<usize, BindGroup>,
    materials: Materials,
}

impl MeshRenderer {
    pub fn new(compiler: &Compiler) -> Self {
        const ATTRIBUTES: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x3, 4 => Float32x3, 5 => Float32x3,
            6 => Float32x3, 7 => Float32x3, 8 => Float32x3, 9 => Uint32x4, 10 => Float32x3, 11 => Uint32
        ];
        let program = Program {
            source: shader!("gbuffer", "lighting", "meshes", "materials", "see_through"),
            groups: vec![texture_bindings([triangles::FORMAT]), materials::bindings()],
            buffers: vec![instances::<Instance>(ATTRIBUTES)],
            switches: materials::SWITCHES,
            ..Default::default()
        };
        let (gpu, pipelines) = (compiler.gpu.clone(), compiler.pipelines(program));
        let (meshes, instance_pages, pool) = Default::default();
        Self { gpu, pipelines, meshes, instance_pages, pool, has_finishes: false }
    }

    pub fn prepare(&mut self, list: &DrawList) -> Option<Stale> {
        if Arc::ptr_eq(&self.meshes, &list.meshes) {
            return None;
        }
        if !list.meshes.has_pool_of(&self.meshes) {
            let mut materials = Materials::default();
            let of_surface = |pooled| {
                [Triangles::All, Triangles::SeeThrough]
                    .map(|wanted| Batch::all_of(pooled, wanted, &mut materials))
            };
            let batches = list.meshes.pool.iter().map(of_surface).collect();
            self.pool = Pool { batches, materials, ..Pool::default() };
        }
        self.has_finishes =
            self.pool.materials.has_finishes(list.meshes.instances.iter().any(Instance::is_solid));
        (self.meshes, self.instance_pages) = (list.meshes.clone(), HashMap::new());
        Some(Stale::Plan)
    }

    /// The instances of a run share a surface, a buffer, and whether they are solid.
    pub fn runs(&self, wanted: Triangles) -> Vec<Run> {
        let continues = |a: &Instance, b: &Instance| {
            (a.piece + 1, a.pooled, a.is_solid()) == (b.piece, b.pooled, b.is_solid())
        };
        let run = |instances: &[Instance]| {
            let (first, pooled) = (instances[0].piece as usize, instances[0].pooled as usize);
            let is_drawn = wanted == Triangles::All || !instances[0].is_solid();
            let cost = self.pool.batches[pooled][wanted as usize]
                .last()
                .filter(|_| is_drawn)
                .map_or(0, |last| last.work.end);
            Run { pieces: first..first + instances.len(), cost, primitive: Primitive::Mesh }
        };
        let pages = self.meshes.instances.chunks(INSTANCES_PER_PAGE);
        pages
            .flat_map(|page| page.chunk_by(continues))
            .map(run)
            .filter(|run| run.cost > 0)
            .collect()
    }

    /// Draws a slice of the work of one run.
    pub fn draw(&mut self, pass: &mut RenderPass, phase: Phase, run: &Run, work: Range<usize>) {
        let Self { gpu, pipelines, meshes, instance_pages, pool, .. } = self;
        let Some(first) = meshes.instance_of(PieceId(run.pieces.start)) else { return };
        let (page, in_page) = (first / INSTANCES_PER_PAGE, first % INSTANCES_PER_PAGE);
        let buffer = instance_pages.entry(page).or_insert_with(|| {
            let rest = &meshes.instances[first - in_page..];
            gpu.buffer(&rest[..rest.len().min(INSTANCES_PER_PAGE)], wgpu::BufferUsages::VERTEX)
        });
        let instance = meshes.instances[first];
        pass.set_vertex_buffer(0, buffer.slice(..));
        let mut draw = |batch: &Batch, instances: Range<usize>| {
            let Some(switches) =
                pool.materials.switches(batch.material, phase, instance.is_solid())
            else {
                return;
            };
            pass.set_pipeline(pipelines.get(phase, &switches));
            let Range { start, end } = batch.triangles;
            let page = pool.triangle_pages.entry(start / triangles::PAGE);
            let page = page.or_insert_with_key(|&page| triangles::upload(gpu, meshes, page));
            pass.set_bind_group(2, &*page, &[]);
            pass.set_bind_group(3, pool.materials.bind_group(gpu, batch.material), &[]);
            let instances = (in_page + instances.start) as u32..(in_page + instances.end) as u32;
            pass.draw(3 * start as u32..3 * end as u32, instances);
        };
        // A batch goes with the slice in which it starts. Several are drawn part by part, to keep the order.
        let wanted = if Phase::SEE_THROUGH.contains(&phase) {
            Triangles::SeeThrough
        } else {
            Triangles::All
        };
        match &pool.batches[instance.pooled as usize][wanted as usize][..] {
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
