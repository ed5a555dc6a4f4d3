//! The textures that the passes draw into and read from.

use glam::UVec2;
use wgpu::{BindGroup, BindingResource, Device, TextureFormat, TextureUsages, TextureView};

use super::pipelines::{COLOR_FORMAT, DEPTH_FORMAT, FACE_FORMAT, Layouts, PAIR_FORMAT};
use crate::app::draw::View;

pub fn texture(device: &Device, size: UVec2, format: TextureFormat) -> TextureView {
    let mut usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    if format.has_color_aspect() {
        usage |= TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    }
    device.create_texture(&descriptor(size, format, usage)).create_view(&Default::default())
}

pub fn descriptor(
    size: UVec2,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

pub fn bind(
    device: &Device,
    layout: &wgpu::BindGroupLayout,
    resources: &[BindingResource],
) -> BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = (0..).zip(resources.iter().cloned()).map(entry).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// Ids and depths, and the inputs for shading from them.
pub struct Identities {
    pub texture: TextureView,
    pub shade_inputs: BindGroup,
}

pub struct Targets {
    pub size: UVec2,
    /// At the pixels' centres. It stays as it is while the picture is refined.
    pub centered: Identities,
    pub jittered: Identities,
    pub looks: TextureView,
    /// Of the sample that is being drawn, for the pass that looks for faces which coincide with them.
    pub nearest_faces: TextureView,
    pub nearest_faces_input: BindGroup,
    pub depth: TextureView,
    /// The mean of the samples so far.
    pub shaded: TextureView,
    pub mask: TextureView,
    /// `shaded` with highlights and volumes.
    pub picture: TextureView,
    pub centered_input: BindGroup,
    pub mask_input: BindGroup,
    pub picture_input: BindGroup,
}

impl Targets {
    pub fn new(device: &Device, layouts: &Layouts, shadow_map: &TextureView, size: UVec2) -> Self {
        use BindingResource::{Sampler, TextureView as Texture};

        let sampler = |compare| {
            let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter,
                min_filter,
                compare,
                ..Default::default()
            })
        };
        let (filtering, comparing) =
            (sampler(None), sampler(Some(wgpu::CompareFunction::LessEqual)));
        let looks = texture(device, size, PAIR_FORMAT);
        let [centered, jittered] = [(); 2].map(|()| {
            let texture = texture(device, size, PAIR_FORMAT);
            let inputs =
                [Texture(&texture), Texture(&looks), Texture(shadow_map), Sampler(&comparing)];
            Identities { shade_inputs: bind(device, &layouts.shade, &inputs), texture }
        });
        let [shaded, mask, picture] = [(); 3].map(|()| texture(device, size, COLOR_FORMAT));
        let nearest_faces = texture(device, size, FACE_FORMAT);
        Self {
            nearest_faces_input: bind(device, &layouts.identities, &[Texture(&nearest_faces)]),
            nearest_faces,
            centered_input: bind(device, &layouts.identities, &[Texture(&centered.texture)]),
            mask_input: bind(device, &layouts.color, &[Texture(&mask), Sampler(&filtering)]),
            picture_input: bind(device, &layouts.color, &[Texture(&picture), Sampler(&filtering)]),
            depth: texture(device, size, DEPTH_FORMAT),
            size,
            centered,
            jittered,
            looks,
            shaded,
            mask,
            picture,
        }
    }
}

/// Begins a pass. With `clear` as `None` the colours keep what they hold. The depth comes with the value
/// that it is cleared to, if it is.
pub fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    colors: &[&TextureView],
    depth: Option<(&TextureView, Option<f32>)>,
    clear: Option<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let store = wgpu::StoreOp::Store;
    let ops =
        wgpu::Operations { load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear), store };
    let color = |&view| {
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &colors.iter().map(color).collect::<Vec<_>>(),
        depth_stencil_attachment: depth.map(|(view, clear)| {
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations {
                    load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
                    store,
                }),
                stencil_ops: None,
            }
        }),
        ..Default::default()
    })
}

pub fn keep_within(pass: &mut wgpu::RenderPass, view: &View) {
    let [left, top, width, height] = view.rectangle();
    pass.set_viewport(left, top, width, height, 0.0, 1.0);
    pass.set_scissor_rect(left as u32, top as u32, width as u32, height as u32);
}
