//! All of a window that lives on the graphics device, and so is lost and made again with it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use wgpu::InstanceDescriptor;
use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::app::adapters::{Backend, Search};
use crate::app::render::{Gpu, Renderer};
use crate::app::ui::Panels;
use crate::app::verify::Live;
use crate::app::window::gui::Gui;
use crate::app::window::screen::Screen;

/// A view that has stayed as it is for this long is refined. A hand that turns it pauses for less.
const REST_DELAY: Duration = Duration::from_millis(150);

pub struct Graphics {
    pub panels: Panels,
    pub gui: Gui,
    pub live: Live,
    pub renderer: Renderer,
    pub screen: Screen,
    /// Whether the device has put a frame on the screen.
    pub has_presented: bool,
    /// Whether it has finished a picture too, and so has taken more shaders than a draft's.
    pub has_finished: bool,
}

impl Graphics {
    /// Opens the first adapter on the list that can draw to the window.
    pub fn open(
        search: &mut Search,
        window: &Arc<Window>,
        event_loop: &ActiveEventLoop,
    ) -> Result<Self> {
        // Only OpenGL has to know the display beforehand. An instance that knows it takes no other handle for it.
        let descriptor = |backend| match backend {
            Backend::Gl => {
                let display = Box::new(event_loop.owned_display_handle());
                InstanceDescriptor::new_with_display_handle_from_env(display)
            }
            Backend::Dx12 | Backend::Metal | Backend::Vulkan => {
                InstanceDescriptor::new_without_display_handle_from_env()
            }
        };
        search.open(descriptor, |gpu| Self::new(window, gpu))
    }

    fn new(window: &Arc<Window>, gpu: Gpu) -> Result<Self> {
        let screen = Screen::new(window.clone(), gpu)?;
        let gui = Gui::new(window, &screen.gpu, screen.format());
        let mut renderer = Renderer::new(&screen.gpu, screen.format());
        renderer.rest_delay = REST_DELAY;
        screen.gpu.check_when_idle()?;
        let longest = screen.gpu.longest_side();
        window.set_max_inner_size(Some(PhysicalSize::new(longest, longest)));
        let panels = Panels::new(&gui.context);
        Ok(Self {
            panels,
            gui,
            live: Live::default(),
            renderer,
            screen,
            has_presented: false,
            has_finished: false,
        })
    }
}
