//! What a tool or an overlay shows in the panels, as plain data.

use glam::Vec3;

use super::commands::Command;
use super::controls::Control;
use crate::app::picking::Proxy;
use crate::app::render::draw_list::Rgba;

/// Significant digits of the numbers in the panels. Copied numbers have their full precision.
pub const DIGITS: usize = 4;

/// A small panel with the legend and the settings of an active tool or overlay.
pub struct Card {
    pub title: &'static str,
    pub rows: Vec<CardRow>,
}

/// One row of a [`Card`].
pub enum CardRow {
    Note(String),
    Heading(String),
    Formula(String, Rgba),
    /// A colour, what it stands for, and a tooltip, which may be empty.
    Legend(Rgba, String, &'static str),
    Buttons(&'static [Control]),
    /// A line of text with a remove button, which sends the command.
    Removable(String, Command),
    /// A button that puts `text` on the clipboard, with `about` as its tooltip and the buttons of
    /// `beside` in the same row.
    Copy {
        text: String,
        about: &'static str,
        beside: &'static [Control],
    },
    Radio {
        label: &'static str,
        is_on: bool,
        command: Command,
    },
    /// A drop-down list. Each choice is a label, a tooltip, and the command that it sends.
    Choice {
        chosen: &'static str,
        choices: Vec<(&'static str, &'static str, Command)>,
    },
    Checkbox {
        label: &'static str,
        color: Rgba,
        is_on: bool,
        command: Command,
    },
    Slider {
        label: &'static str,
        value: usize,
        max: usize,
        command: fn(usize) -> Command,
    },
    /// A slider for the size of points or lines, in logical pixels.
    Size {
        label: &'static str,
        pixels: f32,
        command: fn(f32) -> Command,
    },
    /// A field for each coordinate of a point. `command` gets the axis and the new number.
    Point {
        coordinates: [f64; 3],
        command: fn(usize, f64) -> Command,
    },
    /// The table from which a proxy is chosen.
    Proxies(Vec<ProxyRow>),
}

pub struct ProxyRow {
    pub proxy: Proxy,
    pub is_chosen: bool,
    pub figures: Option<ProxyFigures>,
}

pub struct ProxyFigures {
    pub area: String,
    pub false_hits: String,
    pub is_best: bool,
}

impl CardRow {
    pub fn note(text: impl Into<String>) -> Self {
        Self::Note(text.into())
    }
}

/// Text that is drawn over a view, beside a point in world space.
pub enum Label {
    /// A live number, which stays on screen even if its point is off screen.
    Readout(Vec3, String),
    Name(Vec3, &'static str),
    /// A value on an axis that starts at `origin`. It is left out where the axis is too short on screen to read it.
    Tick {
        origin: Vec3,
        point: Vec3,
        value: &'static str,
    },
    /// A measured length, at the middle of its line.
    Length(Vec3, String),
}

/// The formulas behind what a tool is doing, with their current values, for the side panel.
pub struct Formulas {
    pub title: String,
    pub about: &'static str,
    pub formulas: Vec<String>,
}
