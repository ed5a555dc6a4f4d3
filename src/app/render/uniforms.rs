//! The `View` of `shaders/view.wgsl`, and the buffer that carries it.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec4, Vec2};

use super::{Gpu, sun, targets};
use crate::app::draw::View;
use crate::inspect::ext::*;

/// 2^-64. A power of two only changes a float's exponent, so the depth buffer keeps every bit of a
/// depth, wherever the clip planes are, up to 1.8e19.
const DEPTH_SCALE: f32 = 1.0 / (1u128 << 64) as f32;

/// Where in its pixel each sample lies. The first is the centre, which is what is picked; each
/// later pair is balanced about it.
pub const SAMPLES: [Vec2; 9] = [
    Vec2::ZERO,
    Vec2::new(0.333, -0.222),
    Vec2::new(-0.333, 0.222),
    Vec2::new(0.222, 0.333),
    Vec2::new(-0.222, -0.333),
    Vec2::new(0.111, -0.444),
    Vec2::new(-0.111, 0.444),
    Vec2::new(0.444, 0.111),
    Vec2::new(-0.444, -0.111),
];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Uniforms {
    clip_from_view: [f32; 16],
    view_from_world: [[f32; 4]; 3],
    shadow_from_world: [f32; 16],
    eye: [f32; 3],
    orthographic: u32,
    viewport: [f32; 4],
    jitter: [f32; 2],
    kept_depths: [f32; 2],
    to_sun: [f32; 3],
    shadow_texel: f32,
    shadow_tap: [f32; 2],
    depth_scale: f32,
    scale_factor: f32,
    draws_planes: u32,
    near: f32,
    zero: u32,
    padding: u32,
}

impl Uniforms {
    pub fn new(view: &View, sun: Option<&View>, scale_factor: f32, sample: usize) -> Self {
        let camera = view.camera;
        // With no shadow map, every point falls outside it.
        let unshadowed = DMat4 { w_axis: DVec4::NEG_ONE, ..DMat4::ZERO };
        let shadow_from_world =
            sun.map_or(unshadowed, |sun| sun::shadow_from_world(sun, camera.eye()));
        Self {
            clip_from_view: view.clip_from_view().as_mat4().to_cols_array(),
            view_from_world: [0, 1, 2]
                .map(|axis| camera.world_from_view().row(axis).as_vec3().extend(0.0).into()),
            shadow_from_world: shadow_from_world.as_mat4().to_cols_array(),
            eye: camera.eye().into(),
            orthographic: view.is_orthographic().into(),
            viewport: view.rectangle(),
            jitter: (SAMPLES[sample] * 2.0 / view.viewport.size()).into(),
            // Shaders may assume that no number is infinite.
            kept_depths: view.kept_depths().map(|depth| (depth as f32).min(f32::MAX / 2.0)),
            to_sun: sun::to_sun().as_vec3().into(),
            shadow_texel: sun.map_or(0.0, |sun| sun.pixel_size(0.0) as f32),
            shadow_tap: sun::shadow_tap(sample).into(),
            depth_scale: DEPTH_SCALE,
            scale_factor,
            draws_planes: 1,
            near: camera.near(),
            zero: 0,
            padding: 0,
        }
    }

    /// A plane casts no shadow: it would put half of the world in the dark.
    pub fn for_shadow_map(sun: &View) -> Self {
        let depth_scale = 1.0 / (sun.camera.far() - sun.camera.near());
        Self { depth_scale, draws_planes: 0, ..Self::new(sun, None, 1.0, 0) }
    }
}

pub struct ViewBuffer {
    buffer: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl ViewBuffer {
    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("view"),
            size: size_of::<Uniforms>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self { group: targets::bind(&gpu.device, layout, &[buffer.as_entire_binding()]), buffer }
    }

    /// Takes effect for all the passes of the next submission.
    pub fn write(&self, gpu: &Gpu, uniforms: &Uniforms) {
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(uniforms));
    }

    /// Points the pass at this view, and keeps it inside.
    pub fn enter(&self, pass: &mut wgpu::RenderPass, view: &View) {
        targets::keep_within(pass, view);
        pass.set_bind_group(0, &self.group, &[]);
    }
}
