//! Drawing tessellated volumes in the plainest way, with a pipeline and targets of their own.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, UVec2};
use wgpu::{BufferUsages, VertexStepMode};

use super::instances::upload;
use super::pipelines::{DEPTH_FORMAT, PAIR_FORMAT};
use super::{Gpu, Tessellated, Tessellation, targets};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Instance {
    clip_from_unit: [f32; 16],
    id: u32,
}

pub struct ReferencePass(wgpu::RenderPipeline);

impl ReferencePass {
    pub fn new(Gpu { device, .. }: &Gpu) -> Self {
        let module =
            &device.create_shader_module(wgpu::include_wgsl!("../../../shaders/reference.wgsl"));
        let buffer = |stride: usize, step_mode, attributes| {
            Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
        };
        let corners = wgpu::vertex_attr_array![0 => Float32x3];
        let instances = wgpu::vertex_attr_array![1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Uint32];
        Self(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("reference"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[
                    buffer(size_of::<[f32; 3]>(), VertexStepMode::Vertex, &corners[..]),
                    buffer(size_of::<Instance>(), VertexStepMode::Instance, &instances[..]),
                ],
            },
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Greater),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(PAIR_FORMAT.into())],
            }),
            multiview_mask: None,
            cache: None,
        }))
    }

    /// For each pixel, its piece's number plus 1, and the bits of a depth that is 1 at the near plane.
    pub fn draw(
        &self,
        gpu: &Gpu,
        size: UVec2,
        tessellations: &[Tessellation],
    ) -> wgpu::TextureView {
        let [ids, depth] =
            [PAIR_FORMAT, DEPTH_FORMAT].map(|format| targets::texture(&gpu.device, size, format));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = targets::begin(
            &mut encoder,
            &[&ids],
            Some((&depth, Some(0.0))),
            Some(wgpu::Color::TRANSPARENT),
        );
        pass.set_pipeline(&self.0);
        for tessellation in tessellations {
            targets::keep_within(&mut pass, &tessellation.view);
            let (projection, mut volumes) =
                (tessellation.projection(), tessellation.volumes.clone());
            let instance = |volume: &Tessellated| Instance {
                clip_from_unit: (projection * DMat4::from(volume.placement))
                    .as_mat4()
                    .to_cols_array(),
                id: volume.piece as u32 + 1,
            };
            volumes.sort_by_key(|volume| volume.shape);
            for alike in volumes.chunk_by(|a, b| a.shape == b.shape) {
                let (corners, instances) =
                    (alike[0].shape.corners(), Vec::from_iter(alike.iter().map(instance)));
                pass.set_vertex_buffer(0, upload(gpu, &corners, BufferUsages::VERTEX).slice(..));
                pass.set_vertex_buffer(1, upload(gpu, &instances, BufferUsages::VERTEX).slice(..));
                pass.draw(0..corners.len() as u32, 0..instances.len() as u32);
            }
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        ids
    }
}
