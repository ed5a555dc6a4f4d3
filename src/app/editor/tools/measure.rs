//! The measure tool: two clicks make a measurement, which stays.

use glam::Vec3;

use super::{Tool, snap};
use crate::app::draw::{OverlayShape, View};
use crate::app::editor::card::{Card, Label, Row};
use crate::app::editor::context::Context;
use crate::app::editor::controls::SNAP;
use crate::app::editor::lines::AXIS_COLORS;
use crate::app::editor::overlays::Overlay;
use crate::app::editor::overlays::measurements::{self, CARD_DIGITS};
use crate::app::editor::probe::Probe;
use crate::app::editor::store::Edit;
use crate::app::explain::AXIS_NAMES;
use crate::app::text;

#[derive(Default)]
pub struct MeasureTool {
    /// The first end, until the second is clicked.
    start: Option<Vec3>,
    /// Where a click would put an end.
    pointed_at: Option<Vec3>,
}

fn point_of(cx: &Context, Probe { pick, .. }: &Probe) -> Option<Vec3> {
    let snapped = cx.snaps().then(|| snap::corner(cx.document(), pick)).flatten();
    snapped.or(pick.hit.map(|hit| hit.point))
}

impl MeasureTool {
    /// The measurement that has been begun, which ends at the cursor.
    fn begun(&self) -> Option<[Vec3; 2]> {
        Some([self.start?, self.pointed_at.or(self.start)?])
    }

    /// That one, or else the last that was made.
    pub fn ends(&self, cx: &Context) -> Option<[Vec3; 2]> {
        self.begun().or(cx.edits.store().measurements.last().copied())
    }
}

impl Overlay for MeasureTool {
    fn update(&mut self, cx: &Context) {
        let hover = cx.probes.hover.filter(|_| !cx.gesture.is_dragging());
        self.pointed_at = hover.and_then(|probe| point_of(cx, &probe));
    }

    fn draw(&self, cx: &Context, _: &View, list: &mut Vec<OverlayShape>) {
        self.ends(cx).into_iter().for_each(|ends| measurements::draw_legs(list, ends));
        self.begun().into_iter().for_each(|ends| measurements::draw(list, ends));
        self.pointed_at.into_iter().for_each(|point| measurements::draw_end(list, point));
    }

    /// It always has as many rows, so that nothing below it moves.
    fn card(&self, cx: &Context) -> Option<Card> {
        let offset = self.ends(cx).map(|[from, to]| to.as_dvec3() - from.as_dvec3());
        let number =
            |value: Option<f64>| value.map_or("-".to_owned(), |it| text::number(it, CARD_DIGITS));
        let mut rows = vec![Row::Heading(number(offset.map(|it| it.length())))];
        for (axis, color) in AXIS_COLORS.into_iter().enumerate() {
            rows.push(Row::Formula(
                format!("{}  {}", AXIS_NAMES[axis], number(offset.map(|it| it[axis]))),
                color,
            ));
        }
        rows.extend([
            Row::note(text::keys("Click two points. Ctrl snaps to corners.")),
            Row::Buttons(&[SNAP]),
        ]);
        Some(Card { title: "Measure", rows })
    }

    fn labels(&self, _: &Context) -> Vec<Label> {
        self.begun().map(measurements::label).into_iter().collect()
    }
}

impl Tool for MeasureTool {
    fn click(&mut self, cx: &Context, probe: &Probe) -> Option<Edit> {
        let point = point_of(cx, probe)?;
        let ends = self.start.take().map(|start| [start, point]);
        self.start = ends.is_none().then_some(point);
        ends.filter(|[from, to]| from != to).map(Edit::Measure)
    }

    fn escape(&mut self) -> bool {
        self.start.take().is_some()
    }
}
