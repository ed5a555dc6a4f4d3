//! The window's surface: keeping it the right size, and getting it back when it is lost.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use glam::UVec2;
use wgpu::{CurrentSurfaceTexture, SurfaceTexture, TextureFormat};
use winit::window::Window;

use super::surface;
use crate::app::render::Gpu;

/// A surface that is still outdated or lost after this many repairs is left until the next frame.
const REPAIRS_PER_FRAME: usize = 2;

pub struct Screen {
    pub gpu: Gpu,
    /// `None` from its loss until another has been made. It comes before the window, and so is dropped first.
    surface: Option<wgpu::Surface<'static>>,
    window: Arc<Window>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
}

pub enum Acquired {
    Frame(SurfaceTexture),
    /// Nobody can see the window, and an event will say when that changes.
    Hidden,
    TryLater,
}

impl Screen {
    pub fn new(window: Arc<Window>, gpu: Gpu) -> Result<Self> {
        const UNUSABLE: &str = "it cannot draw to this window";
        let surface = surface::create(&gpu.instance, &window).context(UNUSABLE)?;
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).context(UNUSABLE)?;
        let capabilities = surface.get_capabilities(&gpu.adapter);

        // Both egui and our shaders write sRGB values, so the target must not encode them again.
        let plain = [TextureFormat::Rgba8Unorm, TextureFormat::Bgra8Unorm];
        let formats = capabilities.formats.into_iter();
        let usable = formats.filter(|format| plain.contains(&format.remove_srgb_suffix()));
        let format = usable.min_by_key(TextureFormat::is_srgb).context(UNUSABLE)?;
        config.format = format;
        config.view_formats.extend(format.is_srgb().then(|| format.remove_srgb_suffix()));
        config.usage |= capabilities.usages & wgpu::TextureUsages::COPY_DST;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        // A queued frame would make the highlight trail the cursor.
        config.desired_maximum_frame_latency = 1;
        Ok(Self { gpu, window, surface: Some(surface), config, configured: false })
    }

    pub fn format(&self) -> TextureFormat {
        self.config.format.remove_srgb_suffix()
    }

    pub fn acquire(&mut self, size: UVec2) -> Result<Acquired> {
        self.configured &= UVec2::new(self.config.width, self.config.height) == size;
        (self.config.width, self.config.height) = size.into();
        for _ in 0..=REPAIRS_PER_FRAME {
            let surface = match &self.surface {
                Some(surface) => surface,
                None => {
                    let made = surface::create(&self.gpu.instance, &self.window);
                    &*self.surface.insert(made.context("the window's surface was lost")?)
                }
            };
            if !std::mem::replace(&mut self.configured, true) {
                surface.configure(&self.gpu.device, &self.config);
                self.gpu.check_when_idle()?;
            }
            match surface.get_current_texture() {
                // A suboptimal frame is still right, and any change of size is followed above.
                CurrentSurfaceTexture::Success(frame)
                | CurrentSurfaceTexture::Suboptimal(frame) => {
                    return Ok(Acquired::Frame(frame));
                }
                CurrentSurfaceTexture::Occluded => return Ok(Acquired::Hidden),
                CurrentSurfaceTexture::Timeout => break,
                CurrentSurfaceTexture::Outdated => self.configured = false,
                CurrentSurfaceTexture::Lost => (self.surface, self.configured) = (None, false),
                CurrentSurfaceTexture::Validation => {
                    self.gpu.check()?;
                    bail!("the window's surface cannot be drawn to");
                }
            }
        }
        Ok(Acquired::TryLater)
    }
}
