//! Render pipelines, from a renderer's shader and a phase's fixed state.

use std::collections::HashMap;

use wgpu::{RenderPipeline, TextureFormat, VertexAttribute, VertexBufferLayout, VertexState};

use super::Gpu;
use super::phases::{PassState, Phase};
use super::resources::texture_bindings;
use super::targets::Target;
use super::uniforms::VIEW_BINDING;

/// The source of `shaders/view.wgsl`, followed by these files.
macro_rules! shader {
    ($($name:literal),*) => {
        concat!(shader!(@ "view"), $(shader!(@ $name)),*)
    };
    (@ $name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl"))
    };
}
pub(super) use shader;

pub type Pipelines = HashMap<Phase, RenderPipeline>;

/// A renderer's half of its pipelines.
#[derive(Default)]
pub struct Program<'a> {
    pub source: &'a str,
    /// The format of the texture in each of the renderer's own bind groups, which start at group 2.
    pub textures: &'a [TextureFormat],
    pub buffers: &'a [Option<VertexBufferLayout<'a>>],
    pub primitive: wgpu::PrimitiveState,
}

/// The layout of a vertex buffer with one `T` for each instance.
pub fn instances<T>(attributes: &[VertexAttribute]) -> Option<VertexBufferLayout<'_>> {
    let step_mode = wgpu::VertexStepMode::Instance;
    Some(VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
}

pub struct Compiler<'a> {
    pub gpu: &'a Gpu,
    pub output_format: TextureFormat,
    /// Every shader's source goes through this.
    pub rewrite: &'a dyn Fn(&str) -> String,
}

impl Compiler<'_> {
    pub fn pipelines(&self, program: Program, phases: &[Phase]) -> Pipelines {
        let Program { source, textures, buffers, primitive } = program;
        let (device, source) = (&self.gpu.device, (self.rewrite)(source));
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module =
            &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let pipeline = |PassState { entry_point, inputs, colors, blend, depth, .. }| {
            let inputs = texture_bindings(inputs.iter().map(|input| input.format()));
            let own = textures.iter().map(|&format| texture_bindings([format]));
            let groups = [vec![VIEW_BINDING], inputs].into_iter().chain(own);
            let groups = Vec::from_iter(groups.map(|bindings| self.gpu.layout(&bindings)));
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &Vec::from_iter(groups.iter().map(Some)),
                ..Default::default()
            });
            let color = |&it: &Target| {
                let format = if it == Target::Output { self.output_format } else { it.format() };
                Some(wgpu::ColorTargetState { blend, ..format.into() })
            };
            let compilation_options = wgpu::PipelineCompilationOptions::default();
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(entry_point),
                layout: Some(&layout),
                primitive,
                depth_stencil: depth.map(|(target, compare)| wgpu::DepthStencilState {
                    format: target.format(),
                    depth_write_enabled: Some(true),
                    depth_compare: Some(compare),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entry_point),
                    compilation_options: compilation_options.clone(),
                    targets: &Vec::from_iter(colors.iter().map(color)),
                }),
                vertex: VertexState { module, entry_point: None, compilation_options, buffers },
                multiview_mask: None,
                cache: None,
            })
        };
        phases.iter().map(|&phase| (phase, pipeline(phase.state()))).collect()
    }
}
