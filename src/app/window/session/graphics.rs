//! All of a window that lives on the graphics device, and so is lost and made again with it.

use std::sync::Arc;

use anyhow::Result;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::app::render::Renderer;
use crate::app::ui::Panels;
use crate::app::verify::Live;
use crate::app::window::gui::Gui;
use crate::app::window::screen::Screen;

pub struct Graphics {
    pub panels: Panels,
    pub gui: Gui,
    pub live: Live,
    pub renderer: Renderer,
    pub screen: Screen,
}

impl Graphics {
    pub fn new(window: &Arc<Window>, event_loop: &ActiveEventLoop) -> Result<Self> {
        let screen = Screen::new(window.clone(), event_loop.owned_display_handle())?;
        let gui = Gui::new(window, &screen.gpu, screen.format());
        let renderer = Renderer::new(&screen.gpu, screen.format());
        Ok(Self { panels: Panels::new(&gui.context), gui, live: Live::default(), renderer, screen })
    }
}
