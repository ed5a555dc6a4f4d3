//! The editor's state as a draw list, which is all that the renderer gets.

use super::commands::Toggle;
use super::context::Context;
use super::highlight;
use super::overlays::Overlay;
use crate::app::document::{Piece, PieceId, Surfaces, WorldOrigin};
use crate::app::render::draw_list::{DrawList, Drawable, Guides};
use crate::app::view::View;

/// The draw list for the editor's present state. `layers` go from the lowest to the topmost.
/// `in_the_way` are the pieces that keep a unit from its goal.
pub fn build(cx: &Context, in_the_way: &[PieceId], layers: &[&dyn Overlay]) -> DrawList {
    let store = cx.edits.store();
    let views: Vec<_> = cx.views.all().map(|(_, view)| view).collect();
    let shapes_in = |view: &View| {
        let mut list = Vec::new();
        for layer in layers {
            layer.draw(cx, view, &mut list);
        }
        list
    };
    let (hover, hover_style) = highlight::hover(cx, in_the_way);
    DrawList {
        size: cx.views.layout.size,
        scale_factor: cx.views.layout.scale_factor,
        solids: store.solids.clone(),
        meshes: store.meshes.clone(),
        bounds: cx.document().visible_bounds(),
        section: cx.document().section(),
        guides: Guides {
            ground: cx.settings.is_on(Toggle::Grid),
            axes: cx.document().world_origin == WorldOrigin::default(),
            wireframe: cx.settings.is_on(Toggle::Wireframe),
        },
        is_verified: cx.settings.is_on(Toggle::Verify),
        hover,
        hover_style,
        selection: highlight::selection(cx),
        layers: layers.iter().map(|layer| layer.retained().unwrap_or_default()).collect(),
        per_view: views.iter().map(shapes_in).collect(),
        views,
    }
}

impl<'a> From<Piece<'a>> for Drawable<'a> {
    fn from(piece: Piece<'a>) -> Self {
        let given_color = piece.given_color();
        Self {
            id: piece.id,
            first_of_object: piece.first_of_object(),
            shape: piece.shape,
            mesh: piece.placed.map(|placed| (placed.surface, placed.mesh)),
            is_drawn: piece.is_drawn,
            color: given_color.unwrap_or_else(|| piece.default_color()),
            replaces_colors: given_color.is_some() && piece.part.is_some(),
            is_floor: piece.is_floor(),
            is_solid: piece.surfaces == Surfaces::Solid,
        }
    }
}
