//! The shaders, and the fixed state of each pass.

use wgpu::{
    BindGroupLayout, BindingType, BlendFactor, BlendState, Device, RenderPipeline, TextureFormat,
};

use crate::app::draw::{Instance, Mark, Solid};

pub const PAIR_FORMAT: TextureFormat = TextureFormat::Rg32Uint;
pub const FACE_FORMAT: TextureFormat = TextureFormat::Rgba32Uint;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// It holds sRGB values, which the shaders encode themselves.
pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

macro_rules! shader {
    ($($name:literal),*) => {
        concat!(
            include_str!("../../../shaders/view.wgsl"),
            $(include_str!(concat!("../../../shaders/", $name, ".wgsl"))),*
        )
    };
}

const SHADERS: [&str; 7] = [
    shader!("surface", "solids"),
    shader!("surface", "meshes"),
    shader!("surface", "ranges"),
    shader!("shade"),
    shader!("outline"),
    shader!("marks"),
    shader!("copy"),
];

/// Every pass has the view in group 0 and its inputs in group 1. A page of triangles or ids is in group 2,
/// and the nearest faces are in group 3.
pub struct Layouts {
    pub view: BindGroupLayout,
    pub identities: BindGroupLayout,
    pub shade: BindGroupLayout,
    pub color: BindGroupLayout,
    pub page: BindGroupLayout,
}

impl Layouts {
    fn new(device: &Device) -> Self {
        let layout = |visibility, types: &[BindingType]| {
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            })
        };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let pairs = texture(wgpu::TextureSampleType::Uint);
        let shadow_map = texture(wgpu::TextureSampleType::Depth);
        let color = texture(wgpu::TextureSampleType::Float { filterable: true });
        let comparing = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let filtering = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let fragment = wgpu::ShaderStages::FRAGMENT;
        Self {
            view: layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &[uniform]),
            identities: layout(fragment, &[pairs]),
            shade: layout(fragment, &[pairs, pairs, shadow_map, comparing]),
            color: layout(fragment, &[color, filtering]),
            page: layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &[pairs]),
        }
    }
}

/// The same pass for both kinds of piece.
pub struct ForPieces {
    pub solids: RenderPipeline,
    pub meshes: RenderPipeline,
}

pub struct Pipelines {
    pub layouts: Layouts,
    pub surface: ForPieces,
    pub coincident: ForPieces,
    pub shadow: ForPieces,
    pub shade: RenderPipeline,
    pub mask: ForPieces,
    /// From the ids alone.
    pub visible_mask: RenderPipeline,
    pub outline: RenderPipeline,
    /// Marks, into the picture that is kept.
    pub overlays: RenderPipeline,
    /// Marks, into the output.
    pub marks: RenderPipeline,
    pub copy: RenderPipeline,
}

#[derive(Clone, Copy)]
struct Pass<'a> {
    shader: &'a wgpu::ShaderModule,

    fragment: &'a str,
    inputs: Option<&'a BindGroupLayout>,
    page: Option<&'a BindGroupLayout>,
    nearest_faces: Option<&'a BindGroupLayout>,
    instances: Option<(usize, &'a [wgpu::VertexAttribute])>,
    primitive: wgpu::PrimitiveState,
    targets: &'a [TextureFormat],
    blend: Option<BlendState>,
    tests_depth: bool,
}

impl Pass<'_> {
    fn build(self, device: &Device, view: &BindGroupLayout) -> RenderPipeline {
        let mut groups = vec![Some(view), self.inputs, self.page, self.nearest_faces];
        while groups.pop_if(|last| last.is_none()).is_some() {}
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups,
            ..Default::default()
        });
        let buffer = |(stride, attributes)| {
            let step_mode = wgpu::VertexStepMode::Instance;
            Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
        };
        let target = |&format| {
            Some(wgpu::ColorTargetState {
                blend: self.blend,
                ..wgpu::ColorTargetState::from(format as TextureFormat)
            })
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.fragment),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: self.shader,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: self.instances.map(buffer).as_slice(),
            },
            primitive: self.primitive,
            depth_stencil: self.tests_depth.then(|| wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                // Strictly, so that of two equal depths the first object keeps the pixel.
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: self.shader,
                entry_point: Some(self.fragment),
                compilation_options: Default::default(),
                targets: &self.targets.iter().map(target).collect::<Vec<_>>(),
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

impl Pipelines {
    /// Each shader's source goes through `rewrite`.
    pub fn new(
        device: &Device,
        output_format: TextureFormat,
        rewrite: &dyn Fn(&str) -> String,
    ) -> Self {
        let [solids, meshes, ranges, shade, outline, marks, copy] = SHADERS.map(|source| {
            let source = wgpu::ShaderSource::Wgsl(rewrite(source).into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        });
        let layouts = Layouts::new(device);
        let by_constant = wgpu::BlendComponent {
            src_factor: BlendFactor::Constant,
            dst_factor: BlendFactor::OneMinusConstant,
            operation: wgpu::BlendOperation::Add,
        };
        let added = wgpu::BlendComponent { dst_factor: BlendFactor::One, ..by_constant };
        let by_constant = Some(BlendState { color: by_constant, alpha: by_constant });
        let solid_attributes = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Uint32, 4 => Uint32];
        let instance_attributes = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x3, 4 => Float32x3, 5 => Float32x3, 6 => Float32x3, 7 => Float32x3, 8 => Float32x3, 9 => Uint32x4, 10 => Float32x3, 11 => Uint32];
        let mark_attributes = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Unorm8x4, 4 => Float32, 5 => Float32, 6 => Float32];

        let outline = Pass {
            shader: &outline,

            fragment: "outline",
            page: None,
            nearest_faces: None,
            inputs: Some(&layouts.color),
            instances: None,
            primitive: Default::default(),
            targets: &[COLOR_FORMAT],
            blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            tests_depth: false,
        };
        let output = [output_format];
        let copy =
            Pass { shader: &copy, fragment: "copy", targets: &output, blend: None, ..outline };
        let inputs = Some(&layouts.shade);
        let shade =
            Pass { shader: &shade, fragment: "shade", inputs, blend: by_constant, ..outline };
        let overlays = Pass {
            shader: &marks,
            fragment: "mark",
            inputs: Some(&layouts.identities),
            instances: Some((size_of::<Mark>(), &mark_attributes)),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            ..outline
        };
        let mask = Pass {
            shader: &solids,
            fragment: "mask",
            inputs: Some(&layouts.identities),
            instances: Some((size_of::<Solid>(), &solid_attributes)),
            // A box's back faces cover all of it, even from inside.
            primitive: wgpu::PrimitiveState {
                cull_mode: Some(wgpu::Face::Front),
                ..Default::default()
            },
            // Added, so that of overlapping pieces any one can mark a pixel as visible.
            blend: Some(BlendState { color: added, alpha: added }),
            ..outline
        };
        let shadow = Pass {
            fragment: "shadow",
            inputs: None,
            targets: &[],
            blend: None,
            tests_depth: true,
            ..mask
        };
        let surface = Pass {
            fragment: "surface",
            targets: &[PAIR_FORMAT, PAIR_FORMAT, FACE_FORMAT],
            ..shadow
        };
        let coincident = Pass {
            fragment: "coincident",
            nearest_faces: Some(&layouts.identities),
            targets: &[PAIR_FORMAT; 2],
            ..shadow
        };

        let build = |pass: Pass| pass.build(device, &layouts.view);
        let of_meshes = |pass, inputs| Pass {
            shader: &meshes,
            inputs,
            page: Some(&layouts.page),
            instances: Some((size_of::<Instance>(), &instance_attributes)),
            primitive: Default::default(),
            ..pass
        };
        let for_pieces = |pass, inputs| ForPieces {
            solids: build(pass),
            meshes: build(of_meshes(pass, inputs)),
        };
        Self {
            surface: for_pieces(surface, Some(&layouts.color)),
            coincident: for_pieces(coincident, Some(&layouts.color)),
            shadow: for_pieces(shadow, None),
            shade: build(shade),
            mask: for_pieces(mask, mask.inputs),
            visible_mask: build(Pass {
                shader: &ranges,
                instances: None,
                ..of_meshes(mask, mask.inputs)
            }),
            outline: build(outline),
            overlays: build(overlays),
            marks: build(Pass { targets: &output, ..overlays }),
            copy: build(copy),
            layouts,
        }
    }
}

#[cfg(test)]
mod tests {
    use wgpu::naga::{front::wgsl, valid};

    #[test]
    fn every_shader_is_valid_without_optional_capabilities() {
        for source in super::SHADERS {
            let module =
                wgsl::parse_str(source).unwrap_or_else(|e| panic!("{}", e.emit_to_string(source)));
            let mut validator =
                valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::empty());
            validator.validate(&module).unwrap_or_else(|e| panic!("{}", e.emit_to_string(source)));
        }
    }
}
