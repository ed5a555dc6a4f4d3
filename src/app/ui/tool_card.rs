//! What the tool in use offers and has to say.

use egui::{RichText, Ui};

use super::controls::{LOCAL_AXES, SNAP};
use super::style::{self, bright, muted};
use super::{Requests, bars};
use crate::app::editor::{AXIS_COLORS, Command, Editor, NewShape, Tool};
use crate::app::explain::AXIS_NAMES;
use crate::app::text;

/// Of a measure, which is often asked for to a finer degree than the rest.
const DIGITS: usize = 6;

/// `None` for a tool that has no card.
pub fn title(tool: Tool) -> Option<String> {
    (tool != Tool::Select).then(|| format!("{tool:?}"))
}

pub fn show(ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
    match editor.tool() {
        Tool::Select => {}
        Tool::Move | Tool::Rotate | Tool::Scale => {
            ui.horizontal(|ui| {
                [LOCAL_AXES, SNAP]
                    .iter()
                    .for_each(|control| bars::control(ui, control, editor, requests))
            });
            if editor.selection().active().is_none() {
                ui.label(muted("Click an object to get its handles.").small());
            }
        }
        Tool::Measure => {
            measure(ui, editor);
            bars::control(ui, &SNAP, editor, requests);
        }
        Tool::Add => {
            for (shape, label) in
                NewShape::ALL.into_iter().zip(["Box", "Turned box", "Sphere", "Unit"])
            {
                if ui.radio(editor.new_shape() == shape, label).clicked() {
                    requests.command(Command::ChooseShape(shape));
                }
            }
            ui.label(muted("Click where it is to stand.").small());
        }
    }
}

fn measure(ui: &mut Ui, editor: &Editor) {
    let Some([from, to]) = editor.measured() else {
        ui.label(muted("Click two points on surfaces.").small());
        return;
    };
    let offset = to.as_dvec3() - from.as_dvec3();
    ui.label(bright(text::number(offset.length(), DIGITS)).heading());
    for (axis, color) in AXIS_COLORS.into_iter().enumerate() {
        let line = format!("{}  {}", AXIS_NAMES[axis], text::number(offset[axis], DIGITS));
        ui.label(RichText::new(line).monospace().color(style::rgba(color)));
    }
}
