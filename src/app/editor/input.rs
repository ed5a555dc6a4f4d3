//! What the editor can be told, as plain data.

use glam::{UVec2, Vec2};

use super::add::NewShape;
use super::volumes::VolumeKind;
use crate::app::document::Proxy;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Select,
    Move,
    Rotate,
    Scale,
    Measure,
    Add,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Layout(Layout),
    /// `position` is in physical pixels. `over_panel` says that a panel has the cursor.
    CursorMoved {
        position: Vec2,
        over_panel: bool,
    },
    CursorLeft,
    Modifiers(Modifiers),
    Pressed(Button),
    Released(Button),
    /// In notches of a wheel; positive zooms in.
    Scrolled(f32),
    /// How many times larger the picture should get.
    Pinched(f32),
    /// An arrow key goes down, or up.
    Steer(Arrow, bool),
    /// Seconds have passed. Only what [moves](super::Editor::is_moving) needs to hear of it.
    Elapsed(f64),
    FocusLost,
    Command(Command),
}

impl Event {
    /// Whether it takes a button or a key.
    pub(super) fn is_deliberate(&self) -> bool {
        match self {
            Self::Command(command) => !matches!(command, Command::Preview(_)),
            _ => matches!(self, Self::Pressed(_) | Self::Steer(..)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrow {
    Up,
    Down,
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Front,
    Right,
    Top,
}

/// Where to stand to look at the frozen ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vantage {
    Beside,
    NearPlane,
    ItsCamera,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// The number of a piece.
    Select(usize),
    /// Adds it to the selection, or takes it out.
    ToggleSelected(usize),
    /// All that is not hidden.
    SelectAll,
    UseTool(Tool),
    ChooseShape(NewShape),
    ToggleXRay,
    ToggleLocalAxes,
    ToggleSnapping,
    /// Of the selection.
    ToggleHidden,
    ShowAll,
    Duplicate,
    Delete,
    Undo,
    Redo,
    /// Lights up a piece that a panel points at.
    Preview(Option<usize>),
    /// Cancels the drag, or else closes the help, or else ends the measure, or else forgets the selection and the click.
    Escape,
    Frame,
    LookFrom(Side),
    ToggleProjection,
    ToggleFourViews,
    /// Where the dividers cross, as shares of the area.
    MoveDividers(Vec2),
    ToggleBounds,
    ToggleVolumeKind(VolumeKind),
    ToggleWalkArea,
    ToggleTree,
    /// The root's is 0.
    SetTreeLevel(usize),
    /// Opens or closes the choice of proxy. While it is closed, meshes are picked by their triangles.
    ToggleProxies,
    PickBy(Proxy),
    ToggleFrozenRay,
    LookAtFrozenRay(Vantage),
    ToggleVerify,
    /// In physical pixels.
    ShiftVerify(Vec2),
    ToggleHelp,
}
