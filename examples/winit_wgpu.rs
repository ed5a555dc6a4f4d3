//! Picking added to a bare winit and wgpu loop: the cube under the cursor lights up.
//!
//! The three places that picking adds are marked PICKING. All else is the least that draws three cubes.

use std::error::Error;
use std::sync::Arc;

use raypick::glam::camera::rh::{proj::directx, view};
use raypick::glam::{Mat4, Vec3};
use raypick::{Aabb, Camera, ClipSpace, ObjectId, Scene, Viewport};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// From back to front, which spares a depth buffer.
const CENTERS: [Vec3; 3] = [Vec3::new(-1.8, 0.0, 0.0), Vec3::ZERO, Vec3::new(1.8, 0.0, 0.0)];

const SHADER: &str = "
struct Cube { clip_from_cube: mat4x4f, color: vec4f }
@group(0) @binding(0) var<uniform> cubes: array<Cube, 3>;
struct Corner { @builtin(position) position: vec4f, @location(0) color: vec4f }

// The three faces of a unit cube that look towards +x, +y and +z.
@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) cube: u32) -> Corner {
    let axis = index / 6u;
    let bits = index % 3u + index % 6u / 3u;
    var at = vec3f(0.5);
    at[(axis + 1u) % 3u] = f32(bits & 1u) - 0.5;
    at[(axis + 2u) % 3u] = f32(bits >> 1u) - 0.5;
    let light = vec3f(0.45, 1.0, 0.7)[axis];
    return Corner(cubes[cube].clip_from_cube * vec4f(at, 1.0), vec4f(cubes[cube].color.rgb * light, 1.0));
}

@fragment fn fragment(corner: Corner) -> @location(0) vec4f { return corner.color; }
";

struct App {
    graphics: Option<Graphics>,
    scene: Scene,
    cubes: Vec<ObjectId>,
    cursor: Option<[f32; 2]>,
    outcome: Outcome<()>,
}

fn main() -> Outcome<()> {
    // PICKING: a shape for each thing that is drawn.
    let mut scene = Scene::new();
    let cube = |&center: &Vec3| Ok(scene.insert(Aabb::new(center - 0.5, center + 0.5)?));
    let cubes = CENTERS.iter().map(cube).collect::<Outcome<_>>()?;

    let mut app = App { graphics: None, scene, cubes, cursor: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

impl App {
    fn handle(&mut self, event: WindowEvent) -> Outcome<()> {
        let Some(graphics) = &mut self.graphics else { return Ok(()) };
        let size = graphics.window.inner_size().cast::<f32>();
        match event {
            // PICKING: the centre of the physical pixel under the cursor.
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor = Some([position.x, position.y].map(|at| at.floor() as f32 + 0.5));
            }
            WindowEvent::CursorLeft { .. } => self.cursor = None,
            WindowEvent::RedrawRequested if size.width.min(size.height) > 0.0 => {
                let view = view::look_at_mat4(Vec3::new(3.5, 3.0, 5.0), Vec3::ZERO, Vec3::Y);
                let projection = directx::perspective(0.8, size.width / size.height, 0.1, 100.0);

                // PICKING: with the very matrices and size that this frame is drawn with.
                let camera = Camera::from_matrices(
                    view.to_cols_array_2d(),
                    projection.to_cols_array_2d(),
                    ClipSpace::WGPU,
                )?;
                let viewport = Viewport::new(size.width, size.height)?;
                let hit =
                    self.cursor.and_then(|cursor| self.scene.pick(&camera.ray(cursor, viewport)?));
                let lit = hit.and_then(|hit| self.cubes.iter().position(|&id| id == hit.object));

                graphics.draw(projection * view, lit);
                return Ok(());
            }
            WindowEvent::Resized(_) => {}
            _ => return Ok(()),
        }
        graphics.window.request_redraw();
        Ok(())
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.outcome = Graphics::new(event_loop).map(|graphics| self.graphics = Some(graphics));
        if self.outcome.is_err() {
            event_loop.exit();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let closes = event == WindowEvent::CloseRequested;
        if let Err(error) = self.handle(event) {
            self.outcome = Err(error);
        }
        if closes || self.outcome.is_err() {
            self.graphics = None;
            event_loop.exit();
        }
    }
}

struct Graphics {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    cubes: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
}

impl Graphics {
    fn new(event_loop: &ActiveEventLoop) -> Outcome<Self> {
        let window = Arc::new(
            event_loop.create_window(Window::default_attributes().with_title("raypick example"))?,
        );
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let descriptor =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        let config =
            surface.get_default_config(&adapter, 1, 1).ok_or("the adapter cannot draw here")?;
        surface.configure(&device, &config);

        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(SHADER.into()),
        });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(config.format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let cubes = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of::<[[f32; 20]; 3]>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: cubes.as_entire_binding() }],
        });
        Ok(Self { window, surface, config, device, queue, pipeline, cubes, bind_group })
    }

    fn draw(&mut self, clip_from_world: Mat4, lit: Option<usize>) {
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        let size = self.window.inner_size().into();
        if (self.config.width, self.config.height) != size {
            (self.config.width, self.config.height) = size;
            self.surface.configure(&self.device, &self.config);
        }
        let (Success(frame) | Suboptimal(frame)) = self.surface.get_current_texture() else {
            // The next frame sets the surface up again.
            self.config.width = 0;
            return;
        };
        let mut numbers = Vec::new();
        for (cube, center) in CENTERS.into_iter().enumerate() {
            numbers.extend((clip_from_world * Mat4::from_translation(center)).to_cols_array());
            numbers.extend(if lit == Some(cube) {
                [1.0, 0.5, 0.1, 1.0]
            } else {
                [0.2, 0.35, 0.6, 1.0]
            });
        }
        self.queue.write_buffer(&self.cubes, 0, bytemuck::cast_slice(&numbers));

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let target = wgpu::RenderPassColorAttachment {
            view: &frame.texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                store: wgpu::StoreOp::Store,
            },
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.draw(0..18, 0..3);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
    }
}
