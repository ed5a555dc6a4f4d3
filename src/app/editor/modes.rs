//! The modes that change what a click or a drag does, or what it can hit. Each has a sign in the view, and Esc leaves it.

use super::commands::{Command, Condition, Toggle, ToolKind};
use super::context::Context;
use crate::app::picking::Proxy;

/// A mode that is on.
pub struct Mode {
    /// Its name, and what it changes.
    pub sign: String,
    pub leave: Command,
}

impl ToolKind {
    /// What a click does with this tool, to follow the words "click to". `None` if it selects, as usual.
    pub fn own_click(self) -> Option<&'static str> {
        match self {
            Self::Select | Self::Move | Self::Rotate | Self::Scale | Self::Place => None,
            Self::Measure => Some("measure"),
            Self::Add => Some("add a shape"),
            Self::Section => Some("cut there"),
        }
    }

    fn sign(self) -> Option<&'static str> {
        Some(match self {
            Self::Select => return None,
            Self::Move => "Move: drag the handles",
            Self::Rotate => "Rotate: drag the rings",
            Self::Scale => "Scale: drag the knobs",
            Self::Place => "Place: a drag moves objects",
            Self::Measure => "Measure: clicks measure",
            Self::Add => "Add: a click adds a shape",
            Self::Section => "Section: a click cuts",
        })
    }
}

impl Context {
    /// The modes that are on, in the order in which Esc leaves them.
    pub fn modes(&self) -> Vec<Mode> {
        let mut modes = Vec::new();
        let mut add = |sign: &str, leave| modes.push(Mode { sign: sign.to_owned(), leave });
        let is_on = |toggle| self.settings.is_on(toggle);
        if is_on(Toggle::Fly) {
            add("Flying: a drag looks around", Command::Toggle(Toggle::Fly));
        }
        if let Some(sign) = self.settings.tool.sign() {
            add(sign, Command::UseTool(ToolKind::Select));
        }
        if is_on(Toggle::Mistake) {
            add("Mistake: rays are wrong on purpose", Command::Toggle(Toggle::Mistake));
        }
        let proxy = self.picker().proxy();
        if proxy != Proxy::Triangles {
            add(
                &format!("{}: picked instead of triangles", proxy.label()),
                Command::PickBy(Proxy::Triangles),
            );
        }
        if self.holds(Condition::IsSolid) {
            add("Solid: every face is opaque and picked", Command::ToggleSurfaces);
        }
        if self.holds(Condition::IsIsolated) {
            add("Isolated: the rest is left out", Command::ToggleIsolated);
        }
        if is_on(Toggle::Lasso) {
            add("Lasso: Shift+drag draws one", Command::Toggle(Toggle::Lasso));
        }
        if is_on(Toggle::XRay) {
            add("X-ray: areas select what is behind too", Command::Toggle(Toggle::XRay));
        }
        modes
    }
}
