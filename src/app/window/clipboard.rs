//! The system's clipboard. egui-winit has it all, but only together with a decoder of images, which is slow to build.

use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::Window;

use crate::app::notice::Notice;

pub struct Clipboard {
    /// Wayland's clipboard belongs to the window's own connection. That one egui-winit reads and writes itself.
    is_wayland: bool,
    /// Any other is opened at its first use, and kept: on X11 the text is gone when its owner is.
    opened: Option<arboard::Clipboard>,
}

impl Clipboard {
    pub fn of(window: &Window) -> Self {
        let display = window.display_handle().map(|display| display.as_raw());
        Self { is_wayland: matches!(display, Ok(RawDisplayHandle::Wayland(_))), opened: None }
    }

    fn open(&mut self) -> Result<&mut arboard::Clipboard, arboard::Error> {
        let opened = self.opened.take().map_or_else(arboard::Clipboard::new, Ok)?;
        Ok(self.opened.insert(opened))
    }

    /// `None` if egui-winit need not be told.
    pub fn text(&mut self) -> Option<String> {
        (!self.is_wayland).then(|| self.open().and_then(|it| it.get_text()).unwrap_or_default())
    }

    pub fn copy(&mut self, text: &str) -> Notice {
        match (!self.is_wayland).then(|| self.open()?.set_text(text)) {
            None | Some(Ok(())) => Notice::done("Copied"),
            Some(Err(error)) => Notice::warning(format!("Cannot copy: {error}")),
        }
    }
}
