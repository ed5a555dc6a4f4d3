//! Shows the section plane: a card whenever there is a plane, and a rectangle in the plane while
//! the section tool is in use.

use glam::{DVec3, Vec3};

use super::Overlay;
use crate::Plane;
use crate::app::editor::card::{Card, CardRow};
use crate::app::editor::commands::{Command, Condition, ToolKind};
use crate::app::editor::context::Context;
use crate::app::editor::controls::{Control, row};
use crate::app::editor::lines::faded;
use crate::app::render::draw_list::{OverlayShape, Rgba, overlay};
use crate::app::text;
use crate::app::view::View;

const COLOR: Rgba = [255, 150, 90, 255];
/// How far the rectangle extends past the scene, as a fraction of the scene's size or of the view's
/// height, whichever is larger.
const MARGIN: f64 = 0.04;

const AXIS_BUTTONS: &[Control] = &[
    row("Across x", "", "Cut away the side of x that faces you").does(Command::SectionAcross(0)),
    row("y", "", "Cut away the side of y that faces you").does(Command::SectionAcross(1)),
    row("z", "", "Cut away the side of z that faces you").does(Command::SectionAcross(2)),
];

const EDIT_BUTTONS: &[Control] = &[
    row("Flip", "", "Cut away the other side")
        .does(Command::FlipSection)
        .needs(Condition::HasSection),
    row("Remove", "", "Show all of the scene again")
        .does(Command::RemoveSection)
        .needs(Condition::HasSection),
];

pub struct SectionOverlay;

/// The corners, in order, of a rectangle in the plane that covers the scene and the plane's point.
fn rectangle_around_scene(cx: &Context, view: &View, plane: Plane) -> [Vec3; 4] {
    let point = plane.point().as_dvec3();
    let normal = plane.normal().as_dvec3();
    let scene_corners = cx.document().visible_bounds().map(|bounds| bounds.corners());
    // The offsets from `point` to the two sides of the rectangle along an axis.
    let sides_along = |axis: DVec3| {
        let mut min = 0.0;
        let mut max = 0.0;
        for corner in scene_corners.iter().flatten() {
            let coordinate = axis.dot(corner.as_dvec3() - point);
            min = coordinate.min(min);
            max = coordinate.max(max);
        }
        let margin = (MARGIN * (max - min)).max(MARGIN * f64::from(view.focus_height));
        [axis * (min - margin), axis * (max + margin)]
    };
    let horizontal = DVec3::Y.cross(normal).normalize_or(DVec3::X);
    let [left, right] = sides_along(horizontal);
    let [bottom, top] = sides_along(normal.cross(horizontal));
    [(left, bottom), (right, bottom), (right, top), (left, top)]
        .map(|(u, v)| (point + u + v).as_vec3())
}

impl Overlay for SectionOverlay {
    fn draw(&self, cx: &Context, view: &View, list: &mut Vec<OverlayShape>) {
        if cx.settings.tool != ToolKind::Section {
            return;
        }
        let Some(plane) = cx.document().section() else { return };
        let [a, b, c, d] = rectangle_around_scene(cx, view, plane);
        list.push(overlay::quad([a, b, d], faded(COLOR, 14)).when_hidden(0.0));
        for (from, to) in [(a, b), (b, c), (c, d), (d, a)] {
            list.push(overlay::line(from, to, COLOR, 1.6));
        }
    }

    fn card(&self, cx: &Context) -> Option<Card> {
        let document = cx.document();
        let is_tool_in_use = cx.settings.tool == ToolKind::Section;
        let section = document.section();
        if section.is_none() && !is_tool_in_use {
            return None;
        }
        let mut rows = Vec::new();
        if is_tool_in_use {
            rows.push(CardRow::Buttons(AXIS_BUTTONS));
        }
        rows.push(CardRow::Buttons(EDIT_BUTTONS));
        // The note comes last, because its changing length would otherwise move the buttons.
        if let Some(plane) = section {
            let coordinates = document.world_origin.to_world(plane.point());
            rows.push(CardRow::Point { coordinates, command: Command::PlaceSection });
            let normal = text::vector(plane.normal(), 3);
            let hint = if is_tool_in_use { "drag its arrows" } else { "use its tool (C)" };
            rows.push(CardRow::Note(format!(
                "It cuts away towards {normal}. To move it, type a point or {hint}."
            )));
        } else {
            rows.push(CardRow::note("Click a surface to lay the plane in it."));
        }
        Some(Card { title: "Section", rows })
    }
}
