//! The draw list: plain data, which the editor writes and the renderer reads.
//!
//! A *piece* is what is picked as one: a volume, a part of a model, or a unit's figure. A volume is drawn as a
//! [`Solid`], and a part as an [`GpuInstance`] of its surface.

mod meshes;
pub mod overlay;
mod solids;

use std::sync::Arc;

use glam::UVec2;

use crate::app::ids::PieceId;
use crate::app::view::View;
use crate::model::{Rgb, Surface};
use crate::{Aabb, Mesh, Plane, Shape};
pub use meshes::{GpuInstance, Meshes, PooledSurface};
pub use overlay::{OverlayShape, Rgba};
pub use solids::{Solid, Solids};

/// The colour of the panels in sRGB, which also fills whatever no view covers.
pub const PANEL_COLOR: [u8; 3] = [0x1b, 0x1e, 0x24];

/// Everything that one frame shows. It is cheap to clone, and the renderer compares it with the last one.
#[derive(Clone, Debug)]
pub struct DrawList {
    /// The size of the whole picture, in physical pixels.
    pub size: UVec2,
    /// Physical pixels for each logical one.
    pub scale_factor: f32,
    pub solids: Solids,
    /// The parts of models. They are uploaded again only when this is another `Arc`.
    pub meshes: Arc<Meshes>,
    /// The bounds of all shadow casters.
    pub bounds: Option<Aabb>,
    /// The plane that cuts away what its normal points to.
    pub section: Option<Plane>,
    pub views: Vec<View>,
    pub guides: Guides,
    /// Whether the picture is being verified, so that no draft may stand in for it.
    pub is_verified: bool,
    /// The result of the pick under the cursor, which `highlight.rs` tints and outlines.
    pub hover: Option<Highlight>,
    pub hover_style: HoverStyle,
    pub selection: Option<Highlight>,
    /// The overlay layers that are in every view and seldom change, from the lowest to the topmost. Each is
    /// uploaded again only when it is another `Arc`.
    pub layers: Vec<Arc<[OverlayShape]>>,
    /// For each view, the overlay shapes that follow the cursor.
    pub per_view: Vec<Vec<OverlayShape>>,
}

/// What the renderer has to know of one piece, to make its [`Solid`] or its [`GpuInstance`].
#[derive(Clone, Copy)]
pub struct Drawable<'a> {
    pub id: PieceId,
    /// The first piece of the same object, which for a part is its model's first part.
    pub first_of_object: PieceId,
    /// The very shape that rays are cast against.
    pub shape: &'a Shape,
    /// For a mesh, its vertices and materials, and its instance in the world.
    pub mesh: Option<(&'a Arc<Surface>, &'a Mesh)>,
    pub is_drawn: bool,
    /// The colour of a volume, and of a mesh's triangles that have none of their own.
    pub color: Rgb,
    /// Whether `color` replaces a mesh's own colours too.
    pub replaces_colors: bool,
    /// Whether the piece is walkable, and so gets a grid.
    pub is_floor: bool,
    /// Whether every triangle is drawn opaque and from both sides, whatever its material says.
    pub is_solid: bool,
}

/// Lines that are shaded into the picture, and never picked.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Guides {
    /// A grid at the height 0.
    pub ground: bool,
    /// Whether the scene's origin is the world's, so that the grid shows the axes.
    pub axes: bool,
    /// The edges of the visible triangles and faces.
    pub wireframe: bool,
}

/// How the hover is outlined, numbered as the roles in `shaders/outline.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HoverStyle {
    Plain = 1,
    /// A weak tint for a floor, which fills the view and which the cursor crosses all the time.
    Faint = 2,
    /// The hovered piece is lit up behind other objects too.
    ShowsThrough = 3,
    /// An outline alone, since a tint would wash a texture out.
    Untinted = 4,
    /// Red, for pieces that keep a unit from its goal.
    InTheWay = 5,
}

/// The pieces that are hovered, or those that are selected.
#[derive(Clone, Debug, PartialEq)]
pub struct Highlight {
    /// The pieces' numbers, ascending.
    pub pieces: Arc<[PieceId]>,
    /// The pieces' bounds; `None` if they are unbounded, as a plane is.
    pub bounds: Option<Aabb>,
}
