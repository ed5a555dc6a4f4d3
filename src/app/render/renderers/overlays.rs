//! Draws overlay lines, points, quads and triangles. Each shape is an instance of a strip of four vertices.

use std::sync::Arc;

use wgpu::{Buffer, PrimitiveTopology, RenderPass};

use super::Stale;
use crate::app::render::Gpu;
use crate::app::render::draw_list::{DrawList, OverlayShape};
use crate::app::render::phases::Phase;
use crate::app::render::pipelines::{Compiler, Pipelines, Program, instances, shader};

pub struct OverlayRenderer {
    pipelines: Pipelines,
    layers: Vec<UploadedLayer>,
    /// For each view, the shapes that follow the cursor.
    at_cursor: Vec<Option<Buffer>>,
}

#[derive(Default)]
struct UploadedLayer {
    /// The shapes that the buffer was made from.
    shapes: Arc<[OverlayShape]>,
    buffer: Option<Buffer>,
}

impl OverlayRenderer {
    pub fn new(compiler: &Compiler) -> Self {
        const ATTRIBUTES: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Unorm8x4, 4 => Float32, 5 => Float32, 6 => Float32,
            7 => Float32
        ];
        let buffers = vec![instances::<OverlayShape>(ATTRIBUTES)];
        let mut program = Program { source: shader!("overlay"), buffers, ..Default::default() };
        program.primitive.topology = PrimitiveTopology::TriangleStrip;
        Self { pipelines: compiler.pipelines(program), layers: Vec::new(), at_cursor: Vec::new() }
    }

    pub fn prepare(&mut self, gpu: &Gpu, list: &DrawList) -> Option<Stale> {
        // An empty buffer cannot be bound, so there is none for no shapes.
        let upload = |shapes: &[OverlayShape]| {
            (!shapes.is_empty()).then(|| gpu.buffer(shapes, wgpu::BufferUsages::VERTEX))
        };
        self.at_cursor = list.per_view.iter().map(|shapes| upload(shapes)).collect();
        let mut stale = None;
        self.layers.resize_with(list.layers.len(), Default::default);
        for (layer, shapes) in self.layers.iter_mut().zip(&list.layers) {
            if !Arc::ptr_eq(&layer.shapes, shapes) {
                *layer = UploadedLayer { shapes: shapes.clone(), buffer: upload(shapes) };
                stale = Some(Stale::Composite);
            }
        }
        stale
    }

    /// Draws the layers in [`Phase::Overlay`], and otherwise the shapes that follow the cursor in this view.
    pub fn draw(&mut self, pass: &mut RenderPass, phase: Phase, view: usize) {
        let layers = Vec::from_iter(self.layers.iter().map(|layer| &layer.buffer));
        let buffers = if phase == Phase::Overlay { &layers[..] } else { &[&self.at_cursor[view]] };
        for buffer in buffers.iter().copied().flatten() {
            pass.set_pipeline(self.pipelines.get(phase, &[]));
            pass.set_vertex_buffer(0, buffer.slice(..));
            let shape_count = buffer.size() / size_of::<OverlayShape>() as u64;
            pass.draw(0..4, 0..shape_count as u32);
        }
    }
}
