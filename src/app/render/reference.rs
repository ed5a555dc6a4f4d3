//! Drawing tessellated volumes in the plainest way, with a shader and targets of their own.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec4};
use wgpu::{BufferUsages, VertexAttribute, VertexBufferLayout};

use super::frame::Frame;
use super::phases::Phase;
use super::pipelines::{Compiler, Pipelines, Program, instances};
use super::targets::{COLOR_FORMAT, Target};
use super::{Gpu, Readback, Tessellated, Tessellation};
use crate::Plane;
use crate::app::document::section;
use crate::inspect::ext::*;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Instance {
    clip_from_unit: [f32; 16],
    id: u32,
    /// The height above the section plane, as a function of a corner.
    section: [f32; 4],
    stretch: f32,
}

pub struct ReferencePass(Pipelines);

impl ReferencePass {
    pub fn new(gpu: &Gpu) -> Self {
        const CORNERS: &[VertexAttribute] = &wgpu::vertex_attr_array![0 => Float32x4];
        const INSTANCES: &[VertexAttribute] = &wgpu::vertex_attr_array![
            1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Uint32, 6 => Float32x4,
            7 => Float32
        ];
        let vertices = VertexBufferLayout {
            array_stride: size_of::<[f32; 4]>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: CORNERS,
        };
        let buffers = vec![Some(vertices), instances::<Instance>(INSTANCES)];
        let compiler = Compiler { gpu, output_format: COLOR_FORMAT, rewrite: &str::to_owned };
        let source = include_str!("../../../shaders/reference.wgsl");
        let program = Program { source, buffers, ..Default::default() };
        Self(compiler.pipelines(program))
    }

    /// Draws for each pixel its piece's number plus 1, and the bits of a depth that is 1 at the near plane.
    pub fn read(
        &mut self,
        frame: &mut Frame,
        views: &[Tessellation],
        section: Option<Plane>,
    ) -> Readback {
        let (gpu, mut pass) = (frame.gpu.clone(), frame.begin(Phase::Reference, 0));
        frame.bind_inputs(&mut pass, Phase::Reference);
        pass.set_pipeline(self.0.get(Phase::Reference, &[]));
        frame.views.each(&mut pass, |pass, index| {
            let (view, mut volumes) = (views[index].view, views[index].volumes.clone());
            let projection =
                view.clip_from_view() * DMat4::from_mat3(view.camera.world_from_view().transpose());
            let instance =
                |&Tessellated { piece, placement, stretch, .. }: &Tessellated| Instance {
                    clip_from_unit: (projection * DMat4::from(placement)).as_mat4().to_cols_array(),
                    stretch: stretch as f32,
                    id: piece.0 as u32 + 1,
                    section: section
                        .map_or(DVec4::NEG_W, |plane| {
                            let center = placement.translation + view.camera.eye().as_dvec3();
                            (placement.matrix3.transpose() * plane.normal().as_dvec3())
                                .extend(section::height(&plane, center))
                        })
                        .as_vec4()
                        .into(),
                };
            volumes.sort_by_key(|volume| volume.shape);
            for batch in volumes.chunk_by(|a, b| a.shape == b.shape) {
                let vertices = batch[0].shape.vertices();
                let instances = Vec::from_iter(batch.iter().map(instance));
                pass.set_vertex_buffer(0, gpu.buffer(&vertices, BufferUsages::VERTEX).slice(..));
                pass.set_vertex_buffer(1, gpu.buffer(&instances, BufferUsages::VERTEX).slice(..));
                pass.draw(0..vertices.len() as u32, 0..instances.len() as u32);
            }
        });
        drop(pass);
        frame.submit();
        let ids = frame.targets.get(&gpu, Target::ReferenceIds);
        frame.targets.release(&[Target::ReferenceIds, Target::ReferenceDepth]);
        Readback::start(&gpu, &ids)
    }
}
