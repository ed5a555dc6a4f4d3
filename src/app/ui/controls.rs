//! Every toggle and button, with its key. The toolbar, the help card and the keyboard all read this.

use crate::app::editor::{Command, Editor, Side};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Edit(Command),
    Open,
    /// Backs out of whatever is topmost.
    Escape,
    CancelLoad,
    DismissMessages,
    Screenshot,
}

pub struct Control {
    pub label: &'static str,
    pub key: &'static str,
    pub about: &'static str,
    pub action: Action,
    /// For a toggle: whether it is on.
    pub is_on: Option<fn(&Editor) -> bool>,
}

const fn button(
    label: &'static str,
    key: &'static str,
    about: &'static str,
    command: Command,
) -> Control {
    Control { label, key, about, action: Action::Edit(command), is_on: None }
}

impl Control {
    const fn on_when(self, is_on: fn(&Editor) -> bool) -> Self {
        Self { is_on: Some(is_on), ..self }
    }
}

/// In the toolbar's groups.
pub const CONTROLS: [&[Control]; 5] = [
    &[Control {
        label: "Open",
        key: "Ctrl+O",
        about: "Open a model or a scene file",
        action: Action::Open,
        is_on: None,
    }],
    &[
        button("Bounds", "B", "Show the bounding volumes", Command::ToggleBounds)
            .on_when(|editor| editor.volumes().is_on()),
        button(
            "Tree",
            "T",
            "Show the tree of boxes, and the nodes that the ray visits",
            Command::ToggleTree,
        )
        .on_when(|editor| editor.tree().deepest().is_some()),
        button(
            "Proxies",
            "P",
            "Pick models by a box or a sphere, and see what that gets wrong",
            Command::ToggleProxies,
        )
        .on_when(|editor| editor.proxy().is_some()),
        button(
            "Freeze ray",
            "Space",
            "Hold the ray still, to look at it from the side",
            Command::ToggleFrozenRay,
        )
        .on_when(|editor| editor.frozen().is_some()),
        button(
            "Verify",
            "V",
            "Check the pick against the picture at every pixel",
            Command::ToggleVerify,
        )
        .on_when(|editor| editor.verify_shift().is_some()),
    ],
    &[
        button("Front", "1", "Look from the front", Command::LookFrom(Side::Front)),
        button("Side", "3", "Look from the side", Command::LookFrom(Side::Right)),
        button("Top", "7", "Look from the top", Command::LookFrom(Side::Top)),
        button("Frame", "F", "Frame the selection, or everything", Command::Frame),
    ],
    &[
        button(
            "Orthographic",
            "5",
            "Switch between perspective and orthographic",
            Command::ToggleProjection,
        )
        .on_when(|editor| editor.views().viewpoint(editor.current_view()).ortho_height.is_some()),
        button("Four views", "4", "Show top, front and side views too", Command::ToggleFourViews)
            .on_when(|editor| editor.views().count() > 1),
    ],
    &[
        Control {
            label: "Screenshot",
            key: "F12",
            about: "Save the window as a PNG file",
            action: Action::Screenshot,
            is_on: None,
        },
        button("Help", "H", "Show or hide the help", Command::ToggleHelp)
            .on_when(Editor::shows_help),
    ],
];

/// What the key with this name does.
pub fn action_of(key: &str) -> Option<Action> {
    let control =
        CONTROLS.into_iter().flatten().find(|control| control.key.eq_ignore_ascii_case(key));
    control.map(|control| control.action).or((key == "Esc").then_some(Action::Escape))
}
