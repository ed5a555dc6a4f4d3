//! The events that the editor takes, as plain data.

use glam::{UVec2, Vec2};

use super::commands::Command;
use crate::app::document::PieceId;
use crate::app::picking::Proxy;

/// How the window is divided, in physical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub size: UVec2,
    /// The rectangle that the panels leave for the views.
    pub area_corner: UVec2,
    pub area_size: UVec2,
    pub scale_factor: f32,
}

impl Layout {
    pub fn without_panels(size: UVec2) -> Self {
        Self { size, area_corner: UVec2::ZERO, area_size: size, scale_factor: 1.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub shift: bool,
    /// Cmd on macOS.
    pub ctrl: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Layout(Layout),
    /// `position` is in physical pixels. `over_panel` says that the cursor is over a panel.
    CursorMoved {
        position: Vec2,
        over_panel: bool,
    },
    CursorLeft,
    Modifiers(Modifiers),
    Pressed(Button),
    Released(Button),
    /// Notches of a wheel; positive zooms in.
    Scrolled(f32),
    /// How many times larger the picture should get.
    Pinched(f32),
    /// An arrow key goes down, or up.
    Steer(Arrow, bool),
    /// A key for flying goes down, or up.
    Fly(Heading, bool),
    /// Seconds have passed. The editor needs this only while something [moves](super::Editor::is_moving).
    Elapsed(f64),
    FocusLost,
    /// The cursor is on the row of a piece in a panel, which highlights that piece, or on no such row.
    Preview(Option<PieceId>),
    /// The cursor is on this row of the table of proxies, or on none.
    PointAtProxy(Option<Proxy>),
    Command(Command),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrow {
    Up,
    Down,
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Forward,
    Back,
    Left,
    Right,
    Down,
    Up,
}
