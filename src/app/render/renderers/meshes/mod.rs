//! The parts of models, as instanced batches of triangles and wires. Those, the instances and textures are each
//! uploaded when they are first drawn, so that a large model is spread over as many frames as its drawing is.

mod batches;
mod materials;
mod triangles;
mod wires;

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
pub use batches::Triangles;
use batches::{Batch, Contents};
use materials::Materials;
use wires::WireRenderer;

/// The instances in one buffer, of a little over 2 MiB.
const INSTANCES_PER_PAGE: usize = 1 << 14;

pub struct MeshRenderer {
    gpu: Gpu,
    pipelines: Pipelines,
    wires: WireRenderer,
    meshes: Arc<Meshes>,
    instance_pages: HashMap<usize, Buffer>,
    pool: Pool,
    pub has_finishes: bool,
}

/// What is kept for as long as the meshes have the same surfaces, in any pose.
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
            source: shader!(
                "gbuffer",
                "lighting",
                "instances",
                "meshes",
                "materials",
                "see_through"
            ),
            groups: vec![texture_bindings([triangles::FORMAT]), materials::bindings()],
            buffers: vec![instances::<Instance>(ATTRIBUTES)],
            switches: materials::SWITCHES,
            ..Default::default()
        };
        let (gpu, pipelines) = (compiler.gpu.clone(), compiler.pipelines(program));
        let (meshes, instance_pages, pool) = Default::default();
        let wires = WireRenderer::new(compiler, instances::<Instance>(ATTRIBUTES));
        Self { gpu, pipelines, wires, meshes, instance_pages, pool, has_finishes: false }
    }

    pub fn prepare(&mut self, list: &DrawList) -> Option<Stale> {
        if Arc::ptr_eq(&self.meshes, &list.meshes) {
            return None;
        }
        if let Some(reposed) = list.meshes.reposed_since(&self.meshes) {
            for Range { start, end } in reposed.iter().map(|&at| &list.meshes.pool[at].triangles) {
                let pages = start / triangles::PAGE..end.div_ceil(triangles::PAGE);
                pages.for_each(|page| _ = self.pool.triangle_pages.remove(&page));
            }
            self.wires.pages.retain(|(surface, ..), _| reposed.binary_search(surface).is_err());
        } else {
            self.wires.pages.clear();
            let mut materials = Materials::default();
            let of_surface = |pooled| {
                [Triangles::All, Triangles::SeeThrough]
                    .map(|wanted| Batch::all_of(pooled, wanted, &mut materials))
            };
            let batches = list.meshes.pool.iter().map(of_surface).collect();
            self.pool = Pool { batches, materials, ..Pool::default() };
        }
        // Wires are unlit, which counts as a finish.
        self.has_finishes = list.meshes.pool.iter().any(|it| it.surface.geometry.has_wires())
            || self
                .pool
                .materials
                .has_finishes(list.meshes.instances.iter().any(Instance::is_solid));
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
        let Self { gpu, pipelines, wires, meshes, instance_pages, pool, .. } = self;
        let Some(first) = meshes.instance_of(PieceId(run.pieces.start)) else { return };
        let (page, in_page) = (first / INSTANCES_PER_PAGE, first % INSTANCES_PER_PAGE);
        let buffer = instance_pages.entry(page).or_insert_with(|| {
            let rest = &meshes.instances[first - in_page..];
            gpu.buffer(&rest[..rest.len().min(INSTANCES_PER_PAGE)], wgpu::BufferUsages::VERTEX)
        });
        let instance = meshes.instances[first];
        pass.set_vertex_buffer(0, buffer.slice(..));
        let mut draw = |Batch { elements, contents, .. }: &Batch, instances: Range<usize>| {
            let vertices = match *contents {
                Contents::Wires(kind) => {
                    let pooled = &meshes.pool[instance.pooled as usize];
                    wires.bind(gpu, pass, phase, (pooled, kind), elements)
                }
                Contents::Triangles(material) => {
                    pool.materials.switches(material, phase, instance.is_solid()).map(|switches| {
                        pass.set_pipeline(pipelines.get(phase, &switches));
                        let page = pool.triangle_pages.entry(elements.start / triangles::PAGE);
                        let page =
                            page.or_insert_with_key(|&it| triangles::upload(gpu, meshes, it));
                        pass.set_bind_group(2, &*page, &[]);
                        pass.set_bind_group(3, pool.materials.bind_group(gpu, material), &[]);
                        3 * elements.start as u32..3 * elements.end as u32
                    })
                }
            };
            let instances = (in_page + instances.start) as u32..(in_page + instances.end) as u32;
            vertices.into_iter().for_each(|vertices| pass.draw(vertices, instances.clone()));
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
