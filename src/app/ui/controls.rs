//! Every toggle and button, with its key. The toolbar, the help card and the keyboard all read this.

use crate::app::editor::{Command, Editor, Side, Tool};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Edit(Command),
    Open,
    Save,
    SaveAs,
    /// To the question that is being asked.
    Answer(Answer),
    /// Backs out of whatever is topmost.
    Escape,
    CancelLoad,
    DismissMessages,
    Screenshot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Save,
    Discard,
    Restore,
}

pub struct Control {
    pub label: &'static str,
    pub key: &'static str,
    pub about: &'static str,
    pub action: Action,
    /// For a toggle: whether it is on.
    pub is_on: Option<fn(&Editor) -> bool>,
    pub is_enabled: fn(&Editor) -> bool,
}

const fn button(
    label: &'static str,
    key: &'static str,
    about: &'static str,
    command: Command,
) -> Control {
    of_window(label, key, about, Action::Edit(command))
}

impl Control {
    const fn enabled_when(self, is_enabled: fn(&Editor) -> bool) -> Self {
        Self { is_enabled, ..self }
    }

    const fn on_when(self, is_on: fn(&Editor) -> bool) -> Self {
        Self { is_on: Some(is_on), ..self }
    }
}

const fn of_window(
    label: &'static str,
    key: &'static str,
    about: &'static str,
    action: Action,
) -> Control {
    Control { label, key, about, action, is_on: None, is_enabled: |_| true }
}

macro_rules! tool {
    ($tool:ident, $key:literal, $about:literal) => {
        button(stringify!($tool), $key, $about, Command::UseTool(Tool::$tool))
            .on_when(|editor| editor.tool() == Tool::$tool)
    };
}

fn has_selection(editor: &Editor) -> bool {
    editor.selection().active().is_some()
}

const FILES: &[Control] = &[
    of_window("Open", "Ctrl+O", "Open a model or a scene file", Action::Open),
    of_window("Save", "Ctrl+S", "Save the scene", Action::Save),
    of_window("Save as", "Ctrl+Shift+S", "Save the scene under another name", Action::SaveAs),
];

const STEPS: &[Control] = &[
    button("Undo", "Ctrl+Z", "Undo the last change", Command::Undo)
        .enabled_when(|editor| editor.steps().0 > 0),
    button("Redo", "Ctrl+Shift+Z", "Do it again", Command::Redo)
        .enabled_when(|editor| editor.steps().1 > 0),
];

const TOOLS: &[Control] = &[
    tool!(Select, "Q", "Select, with no handles"),
    tool!(Move, "W", "Move the selection"),
    tool!(Rotate, "E", "Rotate the selection"),
    tool!(Scale, "R", "Scale the selection"),
    tool!(Measure, "M", "Measure between two clicks"),
    tool!(Add, "A", "Add a box, a sphere or a unit with a click"),
];

const X_RAY: &[Control] =
    &[button("X-ray", "Z", "Let a rectangle select what is behind too", Command::ToggleXRay)
        .on_when(Editor::has_x_ray)];

const OVERLAYS: &[Control] = &[
    button("Bounds", "B", "Show the bounding volumes", Command::ToggleBounds)
        .on_when(|editor| editor.volumes().is_on()),
    button("Tree", "T", "Show the tree, and the nodes that the ray visits", Command::ToggleTree)
        .on_when(|editor| editor.tree().deepest().is_some()),
    button("Walk area", "N", "Show where a unit can walk, on each storey", Command::ToggleWalkArea)
        .on_when(|editor| editor.walk_overlay().is_on()),
    button("Proxies", "P", "Pick models by a box or a sphere", Command::ToggleProxies)
        .on_when(|editor| editor.proxy().is_some()),
    button(
        "Freeze ray",
        "Space",
        "Hold the ray of the cursor or the last click still",
        Command::ToggleFrozenRay,
    )
    .on_when(|editor| editor.frozen().is_some())
    .enabled_when(|editor| editor.inspected().is_some()),
    button(
        "Verify",
        "V",
        "Check the pick against the picture at every pixel",
        Command::ToggleVerify,
    )
    .on_when(|editor| editor.verify_shift().is_some()),
];

const SIDES: &[Control] = &[
    button("Front", "1", "Look from the front", Command::LookFrom(Side::Front)),
    button("Side", "3", "Look from the side", Command::LookFrom(Side::Right)),
    button("Top", "7", "Look from the top", Command::LookFrom(Side::Top)),
    button("Frame", "F", "Frame the selection, or everything", Command::Frame),
];

const LENSES: &[Control] = &[
    button(
        "Orthographic",
        "5",
        "Switch between perspective and orthographic",
        Command::ToggleProjection,
    )
    .on_when(|editor| editor.views().viewpoint(editor.current_view()).ortho_height.is_some()),
    button("Four views", "4", "Show top, front and side views too", Command::ToggleFourViews)
        .on_when(|editor| editor.views().count() > 1),
];

const SCREENSHOT: &[Control] =
    &[of_window("Screenshot", "F12", "Save the window as a PNG file", Action::Screenshot)];

const HELP: &[Control] =
    &[button("Help", "H", "Show or hide the help", Command::ToggleHelp)
        .on_when(Editor::shows_help)];

/// Rows of groups: one for changing the scene, and one for looking at it.
pub const TOOLBAR: [&[&[Control]]; 2] =
    [&[FILES, STEPS, TOOLS, X_RAY, SCREENSHOT, HELP], &[OVERLAYS, SIDES, LENSES]];

pub const FOR_SELECTION: &[Control] = &[
    button("Select all", "Ctrl+A", "Select all that is not hidden", Command::SelectAll),
    button("Duplicate", "Ctrl+D", "Copy the selection in place", Command::Duplicate)
        .enabled_when(has_selection),
    button("Delete", "Delete", "Delete the selection", Command::Delete).enabled_when(has_selection),
    button("Hide", "I", "Hide the selection, or show it", Command::ToggleHidden)
        .on_when(Editor::is_selection_hidden)
        .enabled_when(has_selection),
    button("Show all", "U", "Show all that is hidden", Command::ShowAll)
        .enabled_when(|editor| editor.document().hidden() > 0),
];

pub const LOCAL_AXES: Control = button(
    "Local axes",
    "X",
    "Use the object's own axes, or the world's",
    Command::ToggleLocalAxes,
)
.on_when(Editor::has_local_axes);

pub const SNAP: Control = button(
    "Snap",
    "hold Ctrl",
    "Snap to round steps, or a measure to corners",
    Command::ToggleSnapping,
)
.on_when(Editor::snaps);

pub fn all() -> impl Iterator<Item = &'static Control> {
    TOOLBAR
        .into_iter()
        .flatten()
        .copied()
        .flatten()
        .chain(FOR_SELECTION)
        .chain([&LOCAL_AXES, &SNAP])
}

/// What the key with this name does.
pub fn action_of(key: &str) -> Option<Action> {
    let key = match key {
        "Esc" => return Some(Action::Escape),
        "Ctrl+Y" => "Ctrl+Shift+Z",
        key => key,
    };
    all().find(|control| control.key.eq_ignore_ascii_case(key)).map(|control| control.action)
}
