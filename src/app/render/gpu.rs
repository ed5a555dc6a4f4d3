//! Finding an adapter, and hearing of its failures.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::UVec2;

use crate::app::{limits, text};

const NO_ADAPTER_ADVICE: &str = "\
Install a graphics driver with Vulkan, Metal, Direct3D 12 or OpenGL ES 3. A software one will do; on
Debian or Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers
These commands need no adapter: raypick pick, raypick cast, raypick path, raypick info";

#[derive(Clone)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    first_failure: Arc<OnceLock<String>>,
}

fn is_software(adapter: &wgpu::Adapter) -> bool {
    adapter.get_info().device_type == wgpu::DeviceType::Cpu
}

impl Gpu {
    pub fn headless() -> Result<Self> {
        Self::headless_on(wgpu::Backends::from_env())
    }

    pub fn headless_on(backends: Option<wgpu::Backends>) -> Result<Self> {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env;
        Ok(Self::open(backends, descriptor, |_| Ok(None))?.0)
    }

    /// Opens an adapter that can draw to what `make_surface` gives: a software one only if there is no other.
    pub fn open(
        backends: Option<wgpu::Backends>,
        descriptor: impl Fn() -> wgpu::InstanceDescriptor,
        make_surface: impl Fn(&wgpu::Instance) -> Result<Option<wgpu::Surface<'static>>>,
    ) -> Result<(Self, Option<wgpu::Surface<'static>>)> {
        let find = |backends| -> Result<_> {
            let mut descriptor = wgpu::InstanceDescriptor { backends, ..descriptor() };
            // Nothing is drawn indirectly, and a driver that rejects the shader for checking that
            // would cost the whole device.
            descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
            let instance = wgpu::Instance::new(descriptor);
            let surface = make_surface(&instance)?;
            let options = wgpu::RequestAdapterOptions {
                power_preference: wgpu::PowerPreference::from_env().unwrap_or_default(),
                compatible_surface: surface.as_ref(),
                ..Default::default()
            };
            let mut adapter = pollster::block_on(instance.request_adapter(&options))?;
            if is_software(&adapter) {
                // With no preference wgpu takes the first that it finds. With one, hardware comes first.
                let options = wgpu::RequestAdapterOptions {
                    power_preference: wgpu::PowerPreference::LowPower,
                    ..options
                };
                adapter = pollster::block_on(instance.request_adapter(&options))?;
            }
            Ok((instance, adapter, surface))
        };
        let open =
            |(instance, adapter, surface)| Ok((Self::with_device(instance, adapter)?, surface));
        // Backends are tried one after the other: merely starting OpenGL delays the first frame.
        let found = match backends {
            Some(backends) => find(backends).and_then(open),
            None => match find(wgpu::Backends::PRIMARY) {
                Ok(software) if is_software(&software.1) => {
                    let card = find(wgpu::Backends::GL).ok().filter(|found| !is_software(&found.1));
                    card.and_then(|card| open(card).ok()).map_or_else(|| open(software), Ok)
                }
                primary => {
                    primary.and_then(open).or_else(|_| find(wgpu::Backends::GL).and_then(open))
                }
            },
        };
        let chosen = if backends.is_some() { " for the backend in WGPU_BACKEND" } else { "" };
        found.map_err(|cause| {
            anyhow!("no graphics adapter was found{chosen}.\n{NO_ADAPTER_ADVICE}\nCause: {cause:#}")
        })
    }

    fn with_device(instance: wgpu::Instance, adapter: wgpu::Adapter) -> Result<Self> {
        let descriptor =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .with_context(|| format!("cannot use {}", adapter.get_info().name))?;
        // Left to itself, wgpu panics on errors and on a lost device.
        let first_failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (first_failure.clone(), first_failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| error.to_string());
        }));
        device.set_device_lost_callback(move |_, message| {
            on_loss.get_or_init(|| {
                format!("the device was lost: {message}").trim_end_matches([':', ' ']).to_owned()
            });
        });
        Ok(Self { instance, adapter, device, queue, first_failure })
    }

    /// Records a failure that wgpu's own calls have not told of.
    pub fn note_failure(&self, error: &anyhow::Error) {
        self.first_failure.get_or_init(|| format!("{error:#}"));
    }

    /// Waits for all work first, since only then does a device tell that it is lost.
    pub fn check_when_idle(&self) -> Result<()> {
        _ = self.device.poll(wgpu::PollType::wait_indefinitely());
        self.check()
    }

    /// Fails if any work so far has.
    pub fn check(&self) -> Result<()> {
        match self.first_failure.get() {
            Some(failure) => bail!("the graphics adapter failed: {failure}"),
            None => Ok(()),
        }
    }

    pub fn name(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} on {:?}", info.name, info.backend)
    }

    pub fn longest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// As much of `size` as can be drawn.
    pub fn fit(&self, size: UVec2) -> UVec2 {
        let size = size.min(UVec2::splat(self.longest_side()));
        let max_rows = limits::IMAGE_PIXELS / u64::from(size.x.max(1));
        size.with_y(size.y.min(max_rows as u32))
    }

    pub fn check_size(&self, size: UVec2) -> Result<()> {
        ensure!(
            self.fit(size) == size,
            "cannot draw {}x{}: the limit is {} a side on this adapter, and {} in all",
            size.x,
            size.y,
            text::count(self.longest_side() as usize, "pixel"),
            text::grouped(limits::IMAGE_PIXELS as usize),
        );
        Ok(())
    }
}
