//! The table of all controls. The keyboard shortcuts, menus, buttons, tooltips and help are all
//! generated from it.

use super::commands::Condition::{self, *};
use super::commands::{Action, ClipCommand, Command, Side, Toggle, ToolKind};

/// One action that the user can trigger, with its label, shortcut and help text.
#[derive(Clone, Copy, Debug)]
pub struct Control {
    pub label: &'static str,
    /// The name of the keyboard shortcut; empty if there is none.
    pub key: &'static str,
    /// The tooltip, and the line in the help.
    pub about: &'static str,
    pub action: Action,
    /// When the control is shown as switched on; never if `None`.
    pub lit_when: Option<Condition>,
    /// When the control can be used; always if `None`.
    pub enabled_when: Option<Condition>,
}

/// Starts a row of the table. Its action is a placeholder, which a method of [`Control`] replaces.
pub const fn row(label: &'static str, key: &'static str, about: &'static str) -> Control {
    Control { label, key, about, action: Action::Escape, lit_when: None, enabled_when: None }
}

impl Control {
    const fn requests(self, action: Action) -> Self {
        Self { action, ..self }
    }

    pub const fn does(self, command: Command) -> Self {
        self.requests(Action::Command(command))
    }

    /// Flips a toggle, and is lit while the toggle is on.
    const fn toggles(self, toggle: Toggle) -> Self {
        self.does(Command::Toggle(toggle)).lit_when(IsOn(toggle))
    }

    /// Switches to a tool, and is lit while that tool is in use.
    const fn selects_tool(self, tool: ToolKind) -> Self {
        self.does(Command::UseTool(tool)).lit_when(Uses(tool))
    }

    const fn lit_when(self, condition: Condition) -> Self {
        Self { lit_when: Some(condition), ..self }
    }

    /// Disables the control unless the condition holds.
    pub const fn needs(self, condition: Condition) -> Self {
        Self { enabled_when: Some(condition), ..self }
    }
}

pub const OPENING: &[Control] = &[
    row("New", "Ctrl+N", "Start an empty scene").requests(Action::New),
    row("Open…", "Ctrl+O", "Open a model or a scene file").requests(Action::Open),
    row("Import…", "Ctrl+I", "Add a model to this scene").requests(Action::Import),
    LOCATE,
];
pub const LOCATE: Control =
    row("Locate missing model…", "", "Point the selected placeholder at its model's file")
        .requests(Action::Locate)
        .needs(SelectsMissingModel);

pub const SAVING: &[Control] = &[
    row("Save", "Ctrl+S", "Save the scene").requests(Action::Save),
    row("Save as…", "Ctrl+Shift+S", "Save the scene under another name").requests(Action::SaveAs),
    row("Screenshot", "F12", "Save the window as a PNG file").requests(Action::Screenshot),
];

pub const QUIT: &[Control] = &[row("Quit", "Ctrl+Q", "Close the window").requests(Action::Quit)];

pub const STEPS: &[Control] = &[
    row("Undo", "Ctrl+Z", "Undo the last change").does(Command::Undo).needs(CanUndo),
    row("Redo", "Ctrl+Shift+Z", "Do it again").does(Command::Redo).needs(CanRedo),
];

pub const SELECTING: &[Control] = &[
    row("Select all", "Ctrl+A", "Select all that is not hidden").does(Command::SelectAll),
    row("Find", "Ctrl+F", "Search the outliner by name").requests(Action::Find),
    row("Lasso", "L", "Let Shift+drag draw a lasso, not a rectangle").toggles(Toggle::Lasso),
    row("X-ray", "Z", "Let a rectangle or a lasso select what is behind too").toggles(Toggle::XRay),
];

pub const CHANGING: &[Control] = &[
    row("Duplicate", "Ctrl+D", "Copy the selection in place")
        .does(Command::Duplicate)
        .needs(HasSelection),
    row("Delete", "Delete", "Delete the selection; a part takes its whole model with it")
        .does(Command::Delete)
        .needs(HasSelection),
    DROP,
];
pub const DROP: Control = row("Drop", "End", "Drop the selection onto what is below it")
    .does(Command::Drop)
    .needs(HasSelection);

pub const HIDING: &[Control] = &[
    row("Hide", "I", "Hide the selection, or show it")
        .does(Command::ToggleHidden)
        .lit_when(SelectionIsHidden)
        .needs(HasSelection),
    row("Isolate", "O", "Show only the selection, or the rest again")
        .does(Command::ToggleIsolated)
        .lit_when(IsIsolated)
        .needs(CanIsolate),
    row("Show all", "U", "Show all that is hidden").does(Command::ShowAll).needs(HasHidden),
];

pub const TOOLS: &[Control] = &[
    row("Select", "Q", "Select, with no handles").selects_tool(ToolKind::Select),
    row("Move", "W", "Move the selection").selects_tool(ToolKind::Move),
    row("Rotate", "E", "Rotate the selection").selects_tool(ToolKind::Rotate),
    row("Scale", "R", "Scale the selection").selects_tool(ToolKind::Scale),
    row("Place", "D", "Drag objects along the surfaces under the cursor")
        .selects_tool(ToolKind::Place),
    row("Add", "A", "Add a shape or a unit with a click").selects_tool(ToolKind::Add),
    row("Measure", "M", "Measure between two clicks").selects_tool(ToolKind::Measure),
    row("Section", "C", "Cut the scene open with a plane").selects_tool(ToolKind::Section),
];

pub const LOCAL_AXES: Control =
    row("Local axes", "X", "Use the object's own axes, or the world's").toggles(Toggle::LocalAxes);
pub const SNAP: Control = row("Snap", "hold Ctrl", "Snap to round steps, or a measure to corners")
    .toggles(Toggle::Snapping)
    .lit_when(Snaps);

pub const BOUNDS: Control =
    row("Bounding volumes", "B", "Show the bounding volumes").toggles(Toggle::Bounds);
pub const VERIFY: Control =
    row("Verify", "V", "Check the pick against the picture at every pixel").toggles(Toggle::Verify);

pub const PICKING: &[Control] = &[
    BOUNDS,
    row("Tree", "T", "Show the BVH, and the nodes that the ray visits").toggles(Toggle::Bvh),
    row("Proxies", "P", "Compare a model's bounding volumes, and pick by them")
        .toggles(Toggle::Proxies),
    row("Freeze ray", "Space", "Hold the ray of the cursor or the last click still")
        .does(Command::ToggleFrozenRay)
        .lit_when(RayIsFrozen)
        .needs(HasRay),
    VERIFY,
    row("Make a mistake", "G", "Get picking wrong on purpose, as programs do")
        .toggles(Toggle::Mistake),
];

pub const PLAY: Control = row("Play", "K", "Play a model's clip, or pause it")
    .does(Command::Clip(ClipCommand::TogglePlaying))
    .needs(HasClips);
pub const WALK_AREA: Control =
    row("Walk area", "N", "Show the navmesh: where a unit can walk").toggles(Toggle::NavMesh);

pub const LOOKS: &[Control] = &[
    row("Wireframe", "J", "Show the edges of triangles and faces").toggles(Toggle::Wireframe),
    row("Solid", "S", "Draw and pick models opaque, from both sides")
        .does(Command::ToggleSurfaces)
        .lit_when(IsSolid),
    row("Ground grid", "", "Show a grid at the height 0").toggles(Toggle::Grid),
    PLAY,
];

pub const SIZES: Control =
    row("Point and line size", "", "Set the size of points and lines, or hide them")
        .toggles(Toggle::Sizes)
        .needs(HasPointsOrLines);

pub const SIDES: &[Control] = &[
    row("Front", "1", "Look from the front").does(Command::LookFrom(Side::Front)),
    row("Back", "Ctrl+1", "Look from behind").does(Command::LookFrom(Side::Back)),
    row("Right", "3", "Look from the right").does(Command::LookFrom(Side::Right)),
    row("Left", "Ctrl+3", "Look from the left").does(Command::LookFrom(Side::Left)),
    row("Top", "7", "Look from the top").does(Command::LookFrom(Side::Top)),
    row("Bottom", "Ctrl+7", "Look from below").does(Command::LookFrom(Side::Bottom)),
];

pub const NEXT_CAMERA: Control =
    row("Next camera", "0", "Look through the next of a glTF's own cameras")
        .does(Command::NextCamera)
        .needs(HasCameras);

pub const CAMERA: &[Control] = &[
    row("Frame", "F", "Frame the selection, or everything").does(Command::Frame),
    row("Fly", "Y", "Fly with W, A, S, D, Q and E").toggles(Toggle::Fly),
    row("Orthographic", "5", "Switch between perspective and orthographic")
        .does(Command::ToggleProjection)
        .lit_when(IsOrthographic),
    row(
        "Orbit about the cursor",
        "",
        "Orbit about the point under the cursor, or the middle of the view",
    )
    .toggles(Toggle::OrbitsTarget)
    .lit_when(IsOff(Toggle::OrbitsTarget)),
];

pub const LAYOUT: &[Control] = &[
    row("Four views", "4", "Show top, front and side views too")
        .does(Command::ToggleFourViews)
        .lit_when(HasFourViews),
    row("Side panel", "Tab", "Fold the side panel away, or bring it back")
        .does(Command::ToggleSidePanel)
        .lit_when(HasSidePanel),
];

pub const START_TOUR: Control =
    row("How picking works", "", "Take a tour of six steps, from the pixel to the highlight")
        .does(Command::Tour(Some(0)));
pub const HELP: Control = row("Mouse and keys", "H", "Show or hide the help").toggles(Toggle::Help);

#[derive(Clone, Copy)]
pub enum MenuEntry {
    Controls(&'static [Control]),
    /// A control that is listed only while it can be used.
    IfEnabled(&'static Control),
    Submenu(&'static str, &'static [Control]),
    /// A submenu of the shapes that the Add tool makes.
    Shapes,
    /// A submenu with this control, followed by the models' cameras.
    Cameras(&'static Control),
    /// A separator line.
    Rule,
}

pub const MENUS: [(&str, &[MenuEntry]); 4] = {
    use MenuEntry::*;
    [
        ("File", &[Controls(OPENING), Rule, Controls(SAVING), Rule, Controls(QUIT)]),
        (
            "Edit",
            &[
                Controls(STEPS),
                Rule,
                Controls(SELECTING),
                Rule,
                Shapes,
                Controls(CHANGING),
                Rule,
                Controls(HIDING),
                Rule,
                Submenu("Tool", TOOLS),
                Controls(&[LOCAL_AXES, SNAP]),
            ],
        ),
        (
            "View",
            &[
                Controls(PICKING),
                Rule,
                Controls(&[WALK_AREA]),
                Controls(LOOKS),
                IfEnabled(&SIZES),
                Rule,
                Submenu("Look from", SIDES),
                Cameras(&NEXT_CAMERA),
                Controls(CAMERA),
                Rule,
                Controls(LAYOUT),
            ],
        ),
        ("Help", &[Controls(&[START_TOUR, HELP])]),
    ]
};

/// Every control that is in a menu.
pub fn all() -> impl Iterator<Item = &'static Control> {
    MENUS.into_iter().flat_map(|(_, entries)| entries).flat_map(|entry| match *entry {
        MenuEntry::Controls(controls) | MenuEntry::Submenu(_, controls) => controls,
        MenuEntry::Cameras(control) | MenuEntry::IfEnabled(control) => {
            std::slice::from_ref(control)
        }
        MenuEntry::Shapes | MenuEntry::Rule => &[],
    })
}

/// The control that has this keyboard shortcut.
pub fn with_key(key: &str) -> Option<&'static Control> {
    all().find(|control| control.key.eq_ignore_ascii_case(key))
}

/// The action of a keyboard shortcut, including the two shortcuts that no menu lists.
pub fn action_of(key: &str) -> Option<Action> {
    match key {
        "Esc" => Some(Action::Escape),
        "Ctrl+Y" => action_of("Ctrl+Shift+Z"),
        key => with_key(key).map(|control| control.action),
    }
}
