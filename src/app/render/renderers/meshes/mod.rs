//! Draws the parts of models, as instanced batches of triangles, points and lines.
//!
//! Geometry, instances and textures are each uploaded when they are first drawn, so that the upload of a large model is
//! spread over as many frames as its drawing is.

mod batches;
mod hard_edges;
mod indexed;
mod materials;
mod points_and_lines;
mod triangles;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use wgpu::{BindGroup, Buffer, Face, RenderPass};

use super::Stale;
use crate::app::ids::PieceId;
use crate::app::render::Gpu;
use crate::app::render::draw_list::{DrawList, GpuInstance, Meshes};
use crate::app::render::phases::Phase;
use crate::app::render::pipelines::{Compiler, Pipelines, Program, instances, shader};
use crate::app::render::plan::{Primitive, Run};
use crate::app::render::resources::texture_bindings;
pub use batches::TriangleSet;
use batches::{BatchKind, MeshBatch, SurfaceBatches};
use indexed::IndexedBatch;
use materials::GpuMaterials;
use points_and_lines::ElementRenderer;

/// The instances in one buffer, of a little over 2 MiB.
const INSTANCES_PER_PAGE: usize = 1 << 14;

pub struct MeshRenderer {
    gpu: Gpu,
    pipelines: Pipelines,
    draft_pipelines: Pipelines,
    /// The empty bind group that a draft has in place of a page of triangles.
    no_page: BindGroup,
    points_and_lines: ElementRenderer,
    meshes: Arc<Meshes>,
    /// The buffers of instances that have been drawn, by page number.
    instance_pages: HashMap<usize, Buffer>,
    cache: SurfaceCache,
    /// Whether the G-buffer may hold PBR factors, which shading then has to read.
    pub has_pbr_factors: bool,
    pub has_points: bool,
}

/// What is kept for as long as the meshes have the same surfaces, in any pose.
#[derive(Default)]
struct SurfaceCache {
    /// The batches of each surface in the pool.
    batches: Vec<SurfaceBatches>,
    /// The pages of triangles that have been drawn, by page number.
    triangle_pages: HashMap<usize, BindGroup>,
    /// The batches that have been in a draft, by their surface's pool index and their triangles in that surface.
    indexed: HashMap<(usize, Range<usize>), IndexedBatch>,
    materials: GpuMaterials,
}

impl MeshRenderer {
    pub fn new(compiler: &Compiler) -> Self {
        const ATTRIBUTES: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x3, 4 => Float32x3, 5 => Float32x3,
            6 => Float32x3, 7 => Float32x3, 8 => Float32x3, 9 => Uint32x4, 10 => Float32x3, 11 => Uint32,
            15 => Uint32
        ];
        let instances = instances::<GpuInstance>(ATTRIBUTES);
        let exact = Program {
            source: shader!(
                "gbuffer",
                "lighting",
                "instances",
                "meshes",
                "materials",
                "alpha",
                "normals",
                "transparency"
            ),
            groups: vec![texture_bindings([triangles::FORMAT]), materials::bindings()],
            buffers: vec![instances.clone()],
            switches: materials::SWITCHES.to_vec(),
            ..Default::default()
        };
        let draft = Program {
            source: shader!(
                "gbuffer",
                "lighting",
                "guides",
                "instances",
                "materials",
                "draft/common",
                "draft/meshes"
            ),
            groups: vec![Vec::new(), materials::bindings()],
            buffers: vec![instances.clone(), Some(indexed::VERTEX_LAYOUT)],
            switches: [&materials::SWITCHES[..], &["HAS_FLOORS"]].concat(),
            ..Default::default()
        };
        Self {
            gpu: compiler.gpu.clone(),
            pipelines: compiler.pipelines(exact),
            draft_pipelines: compiler.pipelines(draft),
            no_page: compiler.gpu.bind(&[], &[]),
            points_and_lines: ElementRenderer::new(compiler, instances),
            meshes: Arc::default(),
            instance_pages: HashMap::new(),
            cache: SurfaceCache::default(),
            has_pbr_factors: false,
            has_points: false,
        }
    }

    pub fn prepare(&mut self, list: &DrawList) -> Option<Stale> {
        if Arc::ptr_eq(&self.meshes, &list.meshes) {
            return None;
        }
        match list.meshes.reposed_since(&self.meshes) {
            Some(reposed) => self.drop_old_poses(&list.meshes, &reposed),
            None => self.reset_cache(&list.meshes),
        }
        let geometries = || list.meshes.pool.iter().map(|pooled| &pooled.surface.geometry);
        let has_solid_parts = || list.meshes.instances.iter().any(GpuInstance::is_solid);
        // Points and lines are unlit, and the shader handles that together with the PBR factors.
        self.has_pbr_factors = geometries().any(|geometry| geometry.has_points_or_lines())
            || self.cache.materials.has_opaque_pbr_factors(has_solid_parts());
        self.has_points = geometries().any(|geometry| geometry.counts().points > 0);
        self.meshes = list.meshes.clone();
        self.instance_pages = HashMap::new();
        Some(Stale::Plan)
    }

    /// Drops the uploaded geometry of the surfaces at these ascending pool indices. Batches and materials stay.
    fn drop_old_poses(&mut self, meshes: &Meshes, reposed: &[usize]) {
        for &index in reposed {
            let Range { start, end } = meshes.pool[index].triangles;
            for page in start / triangles::PAGE..end.div_ceil(triangles::PAGE) {
                self.cache.triangle_pages.remove(&page);
            }
        }
        let is_unchanged = |pool_index: &usize| reposed.binary_search(pool_index).is_err();
        self.cache.indexed.retain(|(pool_index, _), _| is_unchanged(pool_index));
        self.points_and_lines.pages.retain(|key, _| is_unchanged(&key.pool_index));
    }

    /// Drops all uploaded geometry and materials, and divides the new surfaces into batches.
    fn reset_cache(&mut self, meshes: &Meshes) {
        self.points_and_lines.pages.clear();
        let mut materials = GpuMaterials::default();
        let batches =
            meshes.pool.iter().map(|pooled| SurfaceBatches::new(pooled, &mut materials)).collect();
        self.cache = SurfaceCache { batches, materials, ..SurfaceCache::default() };
    }

    /// Divides the instances into runs for the plan. The instances of a run share a surface, a buffer, and all that
    /// chooses their pipelines.
    pub fn runs(&self, wanted: TriangleSet) -> Vec<Run> {
        let draw_state = |instance: &GpuInstance| {
            (instance.pool_index, instance.is_solid(), instance.is_floor(), instance.is_mirrored())
        };
        let continues_run = |previous: &GpuInstance, next: &GpuInstance| {
            previous.piece + 1 == next.piece && draw_state(previous) == draw_state(next)
        };
        let pages = self.meshes.instances.chunks(INSTANCES_PER_PAGE);
        let groups = pages.flat_map(|page| page.chunk_by(continues_run));
        groups.filter_map(|instances| self.run_of(instances, wanted)).collect()
    }

    /// The run of some instances that are drawn alike; `None` if they have none of the wanted triangles.
    fn run_of(&self, instances: &[GpuInstance], wanted: TriangleSet) -> Option<Run> {
        let first = instances[0];
        if wanted == TriangleSet::Transparent && first.is_solid() {
            return None;
        }
        let batches = self.cache.batches[first.pool_index as usize].get(wanted);
        Some(Run {
            pieces: first.piece as usize..first.piece as usize + instances.len(),
            cost: batches.last()?.work.end,
            draft_cost: batches.iter().map(MeshBatch::draft_cost).sum(),
            primitive: Primitive::Mesh,
        })
    }

    /// Draws a slice of the work of one run. A batch is never split: it goes with the slice in which it starts.
    pub fn draw(&mut self, pass: &mut RenderPass, phase: Phase, run: &Run, work: Range<usize>) {
        let Some(first) = self.meshes.instance_of(PieceId(run.pieces.start)) else { return };
        self.bind_instance_page(pass, first / INSTANCES_PER_PAGE);
        let first_in_page = first % INSTANCES_PER_PAGE;

        let instance = self.meshes.instances[first];
        let wanted =
            if phase.is_transparent() { TriangleSet::Transparent } else { TriangleSet::All };
        let batches = self.cache.batches[instance.pool_index as usize].get(wanted).clone();
        let mut draw = |batch: &MeshBatch, parts: Range<usize>| {
            let instances =
                (first_in_page + parts.start) as u32..(first_in_page + parts.end) as u32;
            if !instances.is_empty() {
                self.draw_batch(pass, phase, batch, &instance, instances);
            }
        };
        if let [only] = &batches[..] {
            draw(only, work.start.div_ceil(run.cost)..work.end.div_ceil(run.cost));
            return;
        }
        // A surface with several batches is drawn part by part, and not instanced, to keep the scene's order.
        for part in work.start / run.cost..work.end.div_ceil(run.cost) {
            for batch in batches.iter() {
                if work.contains(&(part * run.cost + batch.work.start)) {
                    draw(batch, part..part + 1);
                }
            }
        }
    }

    fn bind_instance_page(&mut self, pass: &mut RenderPass, page: usize) {
        let buffer = self.instance_pages.entry(page).or_insert_with(|| {
            let start = page * INSTANCES_PER_PAGE;
            let end = self.meshes.instances.len().min(start + INSTANCES_PER_PAGE);
            self.gpu.buffer(&self.meshes.instances[start..end], wgpu::BufferUsages::VERTEX)
        });
        pass.set_vertex_buffer(0, buffer.slice(..));
    }

    /// Draws one batch for some `instances` of the bound page. `instance` is the run's first, and stands for them all.
    fn draw_batch(
        &mut self,
        pass: &mut RenderPass,
        phase: Phase,
        batch: &MeshBatch,
        instance: &GpuInstance,
        instances: Range<u32>,
    ) {
        let Self { gpu, meshes, cache, points_and_lines, .. } = self;
        let pooled = &meshes.pool[instance.pool_index as usize];
        let primitives = &batch.primitives;
        let material = match batch.kind {
            BatchKind::Triangles { material } => material,
            // Points and lines have no size in the world, and so cast no shadow.
            BatchKind::PointsAndLines(_) if phase == Phase::Shadow => return,
            BatchKind::PointsAndLines(kind) => {
                let vertices = points_and_lines.bind(gpu, pass, phase, pooled, kind, primitives);
                pass.draw(vertices, instances);
                return;
            }
        };
        let Some(switches) = cache.materials.switches(material, phase, instance.is_solid()) else {
            return;
        };
        if phase.is_draft() {
            let is_one_sided = cache.materials.is_one_sided(material) && !instance.is_solid();
            let back_face = if instance.is_mirrored() { Face::Front } else { Face::Back };
            let cull_mode = is_one_sided.then_some(back_face);
            let switches = [&switches[..], &[instance.is_floor()]].concat();
            pass.set_pipeline(self.draft_pipelines.get_culling(phase, &switches, cull_mode));
            pass.set_bind_group(2, &self.no_page, &[]);
            pass.set_bind_group(3, cache.materials.bind_group(gpu, material), &[]);
            let first = pooled.triangles.start;
            let triangles = primitives.start - first..primitives.end - first;
            let indexed = cache.indexed.entry((pooled.index, triangles.clone()));
            let upload = || IndexedBatch::upload(gpu, &pooled.surface.geometry, triangles);
            indexed.or_insert_with(upload).draw(pass, instances);
        } else {
            pass.set_pipeline(self.pipelines.get(phase, &switches));
            let page = cache.triangle_pages.entry(primitives.start / triangles::PAGE);
            let page = page.or_insert_with_key(|&number| triangles::upload(gpu, meshes, number));
            pass.set_bind_group(2, &*page, &[]);
            pass.set_bind_group(3, cache.materials.bind_group(gpu, material), &[]);
            pass.draw(3 * primitives.start as u32..3 * primitives.end as u32, instances);
        }
    }
}
