//! Everything that a user can ask of the editor, as plain data. `execute.rs` carries it out.

use glam::Vec2;

use crate::app::diagnose::MistakeId;
use crate::app::document::{Kind, PieceId};
use crate::app::picking::Proxy;

/// A setting that is on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Toggle {
    /// A rectangle or a lasso also selects objects that are behind others.
    XRay,
    /// Shift+drag draws a lasso, and not a rectangle.
    Lasso,
    LocalAxes,
    Snapping,
    Bounds,
    /// Hides the bounding volumes of one kind of object.
    NoBoundsOf(Kind),
    /// Hides the world-space AABB that is drawn around each bounding volume.
    NoWorldBounds,
    /// Shows all four bounding volumes around each mesh, and not only the best or its proxy.
    AllFits,
    Bvh,
    NavMesh,
    /// Shows the table of the selection's volumes, from which a proxy is chosen. While this is off, meshes are picked by their triangles.
    Proxies,
    Verify,
    /// Injects the chosen mistake into the conversion from the cursor to a ray.
    Mistake,
    Wireframe,
    /// Shows the card that sets the sizes of points and lines.
    Sizes,
    Grid,
    /// W, A, S, D, Q and E move the camera, and a drag rotates it about the eye.
    Fly,
    /// A drag orbits about the view's target, and not about the point under the cursor.
    OrbitsTarget,
    NoSidePanel,
    /// Shows the side panel in a narrow window, where it is otherwise folded away.
    SidePanelWhenNarrow,
    Help,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolKind {
    Select,
    Move,
    Rotate,
    Scale,
    /// Drags objects along the surfaces under the cursor.
    Place,
    Measure,
    Add,
    Section,
}

/// An axis-aligned direction to look at the scene from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Front,
    Right,
    Top,
    Back,
    Left,
    Bottom,
}

/// Where to put the camera to look at the frozen ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vantage {
    Beside,
    NearPlane,
    /// The camera that the ray was cast from.
    ItsCamera,
}

/// A command for the model that the clip bar shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClipCommand {
    /// Goes to the start of the clip with this index, or to the default pose for `None`.
    Choose(Option<usize>),
    TogglePlaying,
    /// Pauses at this many seconds.
    Scrub(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Toggle(Toggle),
    UseTool(ToolKind),
    Select(PieceId),
    ToggleSelected(PieceId),
    /// Selects everything that is not hidden.
    SelectAll,
    /// Hides the selection, or shows it.
    ToggleHidden,
    ShowAll,
    /// Shows only the selection, or ends that and shows the other objects again.
    ToggleIsolated,
    /// Lets each selected object fall onto what is below it.
    Drop,
    Duplicate,
    Delete,
    Undo,
    Redo,
    /// Cancels the first of these that applies: a drag, a slow job, the help, the tour, a tool's unfinished
    /// operation, flying, what is in a unit's way, a tool that takes clicks, the selection, any other mode.
    Escape,
    /// Fits the selection into the view, or the whole scene if nothing is selected. Outliers are left out.
    Frame,
    LookFrom(Side),
    /// Looks through the camera with this index among the cameras of all models.
    LookThrough(usize),
    NextCamera,
    /// Chooses the view that commands apply to while the cursor is over no view.
    Activate(usize),
    ToggleProjection,
    ToggleFourViews,
    ToggleSidePanel,
    /// Moves the point where the dividers cross, given in fractions of the views' area.
    MoveDividers(Vec2),
    /// Switches to the Add tool, and sets the kind of object that it adds.
    ChooseShape(Kind),
    RemoveMeasurement(usize),
    ClearMeasurements,
    SetBvhLevel(usize),
    PickBy(Proxy),
    /// Switches between treating models as their materials say, and as opaque and two-sided.
    ToggleSurfaces,
    /// Sets the diameter of points, in logical pixels. 0 hides them.
    SetPointSize(f32),
    /// Sets the width of lines, in logical pixels. 0 hides them.
    SetLineWidth(f32),
    /// Sets a section plane that is perpendicular to the axis with this index.
    SectionAcross(usize),
    /// Sets one world coordinate of the section plane's point.
    PlaceSection(usize, f64),
    FlipSection,
    RemoveSection,
    ToggleFrozenRay,
    LookAtFrozenRay(Vantage),
    /// Offsets the CPU's cursor by this many physical pixels during live verification.
    ShiftVerify(Vec2),
    /// Chooses the mistake to inject, and switches it on.
    MakeMistake(MistakeId),
    Clip(ClipCommand),
    /// Goes to the step of the tour with this index, or ends the tour.
    Tour(Option<usize>),
}

/// A command for the editor, or a request that only the window can carry out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Command(Command),
    New,
    Open,
    Import,
    /// Asks the user where the file of the selected missing model is.
    Locate,
    Save,
    SaveAs,
    Screenshot,
    Quit,
    /// Moves the keyboard focus to the outliner's search field.
    Find,
    /// Closes or cancels whatever is topmost.
    Escape,
}

/// A fact about the editor's state, which highlights or enables a button.
#[derive(Clone, Copy, Debug)]
pub enum Condition {
    IsOn(Toggle),
    IsOff(Toggle),
    Uses(ToolKind),
    Snaps,
    HasSelection,
    SelectionIsHidden,
    HasHidden,
    IsIsolated,
    CanIsolate,
    SelectsMissingModel,
    HasCameras,
    HasClips,
    HasPointsOrLines,
    CanUndo,
    CanRedo,
    HasRay,
    RayIsFrozen,
    IsOrthographic,
    HasFourViews,
    HasSidePanel,
    IsSolid,
    HasSection,
}
