//! What the selected unit can see and reach, and the legend of the walkable area.

use egui::Ui;

use super::style::{self, DIGITS, muted};
use crate::app::editor::{Route, WalkOverlay};
use crate::app::text;
use crate::walk::Sight;

/// More are drawn, but would fill the view with their legend.
const MAX_STOREYS: usize = 6;

/// Always as many lines, so that the card does not grow under the cursor.
pub fn route(ui: &mut Ui, route: Option<&Route>) {
    let idle = [
        (Route::PATH_COLOR, "path to the cursor".to_owned()),
        (Route::SIGHT_COLOR, "line of sight".to_owned()),
    ];
    let lines = match route.map(|route| &route.found) {
        Some(Ok((path, sight))) => {
            let length = text::number(path.length, DIGITS);
            let path = match path.reached {
                true => (Route::PATH_COLOR, format!("path of {length}")),
                false => (Route::SHORT_COLOR, format!("no way: stops after {length}")),
            };
            let (color, sight) = match sight {
                Sight::Clear => (Route::SIGHT_COLOR, "in sight: no search"),
                Sight::Blocked { .. } => (Route::BLOCKED_COLOR, "sight crosses this edge"),
                Sight::OtherStorey { .. } => (Route::BLOCKED_COLOR, "sight ends on another storey"),
            };
            [path, (color, sight.to_owned())]
        }
        Some(Err(cause)) => {
            ui.label(muted(format!("It cannot walk: {cause}.")).small());
            return;
        }
        None => idle,
    };
    for (color, line) in lines {
        style::legend(ui, style::rgba(color), &line);
    }
    ui.label(muted("Right-click to send it. Arrow keys steer.").small());
}

pub fn area(ui: &mut Ui, overlay: &WalkOverlay) {
    for &(height, color) in overlay.storeys.iter().take(MAX_STOREYS) {
        style::legend(
            ui,
            style::rgba(color),
            &format!("storey at height {}", text::number(height, DIGITS)),
        );
    }
    let note = match (&overlay.problem, overlay.walker()) {
        (Some(problem), _) => format!("Not shown: {problem}."),
        (None, Some(walker)) => {
            let [radius, height] =
                [walker.radius(), walker.height()].map(|size| text::number(size, DIGITS));
            format!("Where the middle of a unit of radius {radius} and height {height} can be.")
        }
        (None, None) => return,
    };
    ui.label(muted(note).small());
}
