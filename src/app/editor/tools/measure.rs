//! The measure tool: the distance between two clicks.

use glam::Vec3;

use super::Tool;
use crate::app::document::Volume;
use crate::app::draw::{OverlayShape, View, overlay};
use crate::app::editor::card::{Card, DIGITS, Label, Row};
use crate::app::editor::commands::SNAP;
use crate::app::editor::context::Context;
use crate::app::editor::lines::{AXIS_COLORS, KEYLINE, RAY_COLOR};
use crate::app::editor::overlays::Overlay;
use crate::app::editor::probe::Probe;
use crate::app::editor::store::Edit;
use crate::app::explain::AXIS_NAMES;
use crate::app::text;

/// Significant digits on the card. A measure is often wanted to a finer degree than the rest.
const CARD_DIGITS: usize = 6;

#[derive(Default)]
pub struct MeasureTool {
    /// The ends that have been clicked: none, one or both.
    clicked: Vec<Vec3>,
    /// Where a click would put an end.
    pointed_at: Option<Vec3>,
}

/// The point that was hit, or with snapping the nearest corner of its box or triangle, or end of its segment.
fn point_of(cx: &Context, probe: &Probe) -> Option<Vec3> {
    let hit = probe.pick.hit?;
    let piece = cx.document().piece_of(&hit);
    let of_volume = Volume::of(piece.shape).map(|volume| volume.primitive().snap_points());
    let triangle =
        piece.placed.zip(hit.triangle).map(|(placed, at)| placed.corners_in_world(at.index));
    let ends = piece.placed.zip(hit.element).and_then(|(placed, wire)| placed.ends_in_world(wire));
    let of_mesh = triangle.into_iter().flatten().chain(ends.into_iter().flatten());
    let corners = of_volume
        .into_iter()
        .flatten()
        .chain(of_mesh.map(|corner| corner.as_vec3()))
        .filter(|_| cx.snaps());
    let distance = |corner: &Vec3| corner.as_dvec3().distance(hit.point.into());
    corners.min_by(|a, b| distance(a).total_cmp(&distance(b))).or(Some(hit.point))
}

impl MeasureTool {
    /// Until the second click, the measure ends at the cursor.
    pub fn ends(&self) -> Option<[Vec3; 2]> {
        let from = *self.clicked.first()?;
        Some([from, self.clicked.get(1).copied().or(self.pointed_at).unwrap_or(from)])
    }
}

impl Overlay for MeasureTool {
    fn update(&mut self, cx: &Context) {
        self.pointed_at = cx.probes.hover.and_then(|probe| point_of(cx, &probe));
    }

    fn draw(&self, _: &Context, _: &View, list: &mut Vec<OverlayShape>) {
        let mut add = |shape: OverlayShape| list.push(shape.when_hidden(0.75));
        if let Some([from, to]) = self.ends() {
            let stops = [from, from.with_x(to.x), to.with_z(from.z), to];
            for (leg, color) in stops.windows(2).zip(AXIS_COLORS) {
                add(overlay::line(leg[0], leg[1], color, 1.6).dashed());
            }
            add(overlay::line(from, to, KEYLINE, 4.0));
            add(overlay::line(from, to, RAY_COLOR, 2.2));
        }
        for point in self.ends().into_iter().flatten().chain(self.pointed_at) {
            add(overlay::point(point, KEYLINE, 11.0));
            add(overlay::point(point, RAY_COLOR, 8.0));
        }
    }

    fn card(&self, _: &Context) -> Option<Card> {
        let mut rows = vec![Row::note("Click two points on surfaces.")];
        if let Some([from, to]) = self.ends() {
            let offset = to.as_dvec3() - from.as_dvec3();
            rows = vec![Row::Heading(text::number(offset.length(), CARD_DIGITS))];
            for (axis, color) in AXIS_COLORS.into_iter().enumerate() {
                let length = text::number(offset[axis], CARD_DIGITS);
                rows.push(Row::Formula(format!("{}  {length}", AXIS_NAMES[axis]), color));
            }
        }
        rows.push(Row::Buttons(&[SNAP]));
        Some(Card { title: "Measure", rows })
    }

    fn labels(&self, _: &Context) -> Vec<Label> {
        let Some([from, to]) = self.ends() else { return Vec::new() };
        let length = text::number(from.as_dvec3().distance(to.into()), DIGITS);
        vec![Label::Readout(from.midpoint(to), length)]
    }
}

impl Tool for MeasureTool {
    /// A third click starts again.
    fn click(&mut self, cx: &Context, probe: &Probe) -> Option<Edit> {
        let point = point_of(cx, probe)?;
        self.clicked.truncate(self.clicked.len() % 2);
        self.clicked.push(point);
        None
    }

    fn escape(&mut self) -> bool {
        !std::mem::take(&mut self.clicked).is_empty()
    }
}
