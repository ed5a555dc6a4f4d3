//! The Ray tab of the side panel: the hit, and every step that led to it.

use std::hint::black_box;
use std::time::{Duration, Instant};

use egui::{Button, CollapsingHeader, Label, RichText, Ui};

use super::piece_row::PieceRow;
use super::stages::StageRows;
use super::style::{self, DIGITS, bright, formulas, muted};
use super::virtual_list::ROW_HEIGHT;
use super::{Requests, diagrams};
use crate::Hit;
use crate::app::document::{Document, PieceId};
use crate::app::editor::{AXIS_COLORS, Command, Editor, Inspected, ViewPick};
use crate::app::explain::{Explanation, IntersectionSteps, IntersectionTest, facts};
use crate::app::picking::{Pick, Picker};
use crate::app::text;

/// The height of the list of objects along the ray, in rows. A longer list scrolls.
const MAX_ROWS: f32 = 8.0;

/// The most surfaces that are listed as passed through.
const MAX_PASSED: usize = 4;

/// One pick is too short to time, so it is repeated for about this long.
const TIMING_DURATION: Duration = Duration::from_micros(100);

/// Caches the explanation of the last pick, so that the measured time does not flicker.
#[derive(Default)]
pub struct Inspector {
    /// The explanation, and the time that its pick takes.
    explained: Option<(Explanation, Duration)>,
    /// The active piece when the explanation was made. The ray is tested against it too.
    selection: Option<PieceId>,
    /// The intersection tests that are shown above the list of objects along the ray.
    tests_above: Vec<IntersectionTest>,
    tests_below: Vec<IntersectionTest>,
    is_list_hovered: bool,
    stage_rows: StageRows,
}

impl Inspector {
    /// Explains the pick again, if it or the selection has changed.
    fn update(&mut self, editor: &Editor, view_pick: Option<ViewPick>) {
        let cached =
            self.explained.as_ref().map(|(explanation, _)| (explanation.pick, explanation.mistake));
        let is_same_pick = cached == view_pick.map(|view_pick| (view_pick.pick, view_pick.mistake));
        if is_same_pick && self.selection == editor.selection().active() {
            return;
        }
        self.selection = editor.selection().active();
        let explanation = view_pick.and_then(|view_pick| {
            let explanation = Explanation::new(editor.picker(), view_pick.pick, self.selection)?;
            Some(explanation.with_mistake(view_pick.mistake))
        });

        let mut tests =
            explanation.as_ref().map_or(Vec::new(), |explanation| explanation.tests.clone());
        if self.is_list_hovered && is_same_pick {
            // The test of a piece that is selected in the list goes below the list, so that the
            // list does not move away from under the cursor.
            tests.retain(|test| self.tests_above.iter().all(|above| above.piece != test.piece));
            self.tests_below = tests;
        } else {
            // The floor's test comes last: a ray that misses the selection only lands there by
            // chance.
            tests.sort_by_key(|test| editor.document().piece(test.piece).is_floor());
            self.tests_above = tests;
            self.tests_below = Vec::new();
        }
        self.explained = explanation.map(|explanation| {
            let time = time_pick(editor.picker(), &explanation.pick);
            (explanation, time)
        });
    }

    /// The explanation of the inspected pick, or of an example if there is none.
    pub fn explanation(&mut self, editor: &Editor) -> Option<&Explanation> {
        let inspected = editor.context().picks.inspected().map(|(_, view_pick)| view_pick);
        self.update(editor, inspected.or_else(|| editor.example_pick()));
        self.explained.as_ref().map(|(explanation, _)| explanation)
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
        let document = editor.document();
        self.explanation(editor);
        let Some((explanation, time)) = &self.explained else { return };
        let caption = muted(match editor.context().picks.inspected() {
            Some((Inspected::Frozen, _)) => "Frozen ray",
            Some((Inspected::Hover, _)) => "Under the cursor",
            Some((Inspected::LastClick, _)) => "Last click",
            None => "An example. Point at something, or click it.",
        });
        let copy = Button::new("Copy").small();
        let tip = "Copy the hit and every step, with all their digits";
        if style::row_with_button(ui, caption, copy, tip) {
            ui.copy_text(explanation.text_with_hit(editor.picker()));
        }
        show_name_of_hit(ui, editor.picker(), explanation);
        self.stage_rows.show(ui, editor, explanation, requests);
        show_tests(ui, document, &self.tests_above, "above");
        show_passed_through(ui, editor.picker(), explanation);
        show_facts(ui, editor.picker(), explanation);
        self.is_list_hovered = show_hits_along_ray(ui, editor, &explanation.along, requests);
        show_tests(ui, document, &self.tests_below, "below");
        show_traversal_and_matrices(ui, document, explanation, *time);
    }
}

/// Times batches of picks that double in length, and returns the smallest mean. Taking the minimum
/// leaves out the clock's overhead and interruptions of the thread.
fn time_pick(picker: Picker, pick: &Pick) -> Duration {
    let ray = &pick.ray;
    let cast = pick.cone_cast(picker);
    let start = Instant::now();
    let mut fastest = Duration::MAX;
    let mut repeats = 1;
    while fastest == Duration::MAX || start.elapsed() < TIMING_DURATION {
        let batch_start = Instant::now();
        for _ in 0..repeats {
            black_box(picker.pick_along(black_box(ray), cast.as_ref()));
        }
        let mean = batch_start.elapsed() / repeats;
        // A coarse clock may not have ticked.
        if !mean.is_zero() {
            fastest = fastest.min(mean);
        }
        repeats = repeats.saturating_mul(2);
    }
    fastest
}

fn show_tests(ui: &mut Ui, document: &Document, tests: &[IntersectionTest], id_salt: &str) {
    for (number, test) in tests.iter().enumerate() {
        let title = format!("Test against {}", text::excerpt(&document.piece(test.piece).label()));
        section(ui, header(&title).id_salt((id_salt, number)).default_open(true), |ui| {
            show_intersection(ui, test)
        });
    }
}

/// Lists the objects along the ray, and returns whether the cursor is on the list.
fn show_hits_along_ray(
    ui: &mut Ui,
    editor: &Editor,
    hits: &[Hit],
    requests: &mut Requests,
) -> bool {
    let title = format!("Along the ray: {}", text::count(hits.len(), "object"));
    let mut is_hovered = false;
    section(ui, header(&title).id_salt("along").default_open(true), |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = style::scroll_area(MAX_ROWS * ROW_HEIGHT);
        area.show_rows(ui, ROW_HEIGHT, hits.len(), |ui, rows| {
            for hit in &hits[rows] {
                is_hovered |= show_hit_row(ui, editor, hit, requests);
            }
        });
    });
    is_hovered
}

/// Hovering over the row highlights its piece, a click selects it, and a double click frames it.
/// Returns whether the cursor is on the row.
fn show_hit_row(ui: &mut Ui, editor: &Editor, hit: &Hit, requests: &mut Requests) -> bool {
    let piece = editor.picker().piece_of(hit);
    let response = PieceRow {
        name: &piece.label(),
        name_color: style::TEXT,
        note: &text::number(hit.distance, DIGITS),
        swatch: Some(style::rgb(piece.color())),
        is_selected: editor.selection().contains(piece.id),
        is_hovered_in_view: editor.context().hovered() == Some(piece.id),
        left_margin: 5.0,
        right_margin: 8.0,
    }
    .show(ui);
    if response.hovered() {
        requests.preview = Some(piece.id);
    }
    if response.clicked() {
        let toggles = ui.input(|input| input.modifiers.shift || input.modifiers.command);
        requests.command(if toggles {
            Command::ToggleSelected(piece.id)
        } else {
            Command::Select(piece.id)
        });
    }
    if response.double_clicked() {
        requests.command(Command::Frame);
    }
    response.hovered()
}

fn show_traversal_and_matrices(
    ui: &mut Ui,
    document: &Document,
    explanation: &Explanation,
    time: Duration,
) {
    section(ui, header("Through the tree"), |ui| {
        formulas(ui, explanation.bvh_statistics(document));
        let microseconds = text::number(time.as_secs_f64() * 1e6, 2);
        let about = "Of this pick when it is repeated, so with its nodes in the CPU's cache";
        ui.monospace(format!("time taken     {microseconds} µs")).on_hover_text(about);
    });
    section(ui, header("Matrices"), |ui| {
        for matrix in explanation.matrices() {
            ui.small(muted(matrix.title));
            formulas(ui, matrix.lines(DIGITS));
        }
    });
}

fn header(title: &str) -> CollapsingHeader<'static> {
    CollapsingHeader::new(bright(title)).wrap_mode(egui::TextWrapMode::Truncate)
}

fn section(ui: &mut Ui, header: CollapsingHeader, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(2.0);
    header.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        contents(ui);
    });
}

fn show_name_of_hit(ui: &mut Ui, picker: Picker, explanation: &Explanation) {
    ui.horizontal(|ui| {
        let Some(hit) = explanation.pick.hit else {
            ui.heading(muted("Nothing"));
            return;
        };
        let piece = picker.piece_of(&hit);
        style::swatch(ui, style::rgb(piece.color()));
        ui.add(Label::new(bright(text::printable(&piece.label())).heading()).truncate());
    });
}

fn show_facts(ui: &mut Ui, picker: Picker, explanation: &Explanation) {
    if let Some(hit) = &explanation.pick.hit {
        section(ui, header("The hit").default_open(true), |ui| {
            formulas(ui, facts(picker, hit, DIGITS))
        });
    }
}

/// The surfaces that did not stop the ray, each with the reason.
fn show_passed_through(ui: &mut Ui, picker: Picker, explanation: &Explanation) {
    let passed = &explanation.passed;
    if passed.is_empty() {
        return;
    }
    let title = format!("Passed through: {}", text::count(passed.len(), "surface"));
    section(ui, header(&title).id_salt("passed").default_open(true), |ui| {
        for (hit, reason) in passed.iter().take(MAX_PASSED) {
            let name = text::excerpt(&picker.piece_of(hit).label());
            let distance = text::number(hit.distance, DIGITS);
            ui.add(Label::new(format!("{name}, at {distance}")).truncate());
            ui.monospace(RichText::new(format!("  {reason}")).color(style::ACCENT));
        }
        if passed.len() > MAX_PASSED {
            ui.small(muted(format!(
                "Copy lists {} more.",
                text::grouped(passed.len() - MAX_PASSED)
            )));
        }
    });
}

/// The test's diagram and its result. Its arithmetic is folded away.
fn show_intersection(ui: &mut Ui, test: &IntersectionTest) {
    match test.steps {
        IntersectionSteps::Box { slabs, .. } => diagrams::slabs(ui, &slabs),
        IntersectionSteps::Sphere { approach, radius } => diagrams::sphere(ui, &approach, radius),
        IntersectionSteps::Capsule { sweep, radius } => {
            diagrams::sphere(ui, &sweep.approach, radius)
        }
        IntersectionSteps::Mesh { triangle: Some(triangle), .. } => {
            diagrams::triangle(ui, triangle.corners, triangle.hit.barycentric)
        }
        IntersectionSteps::Mesh { .. }
        | IntersectionSteps::Plane(_)
        | IntersectionSteps::PointsAndLines(_) => {}
    }
    let mut comparison = test.conclusion(DIGITS);
    let verdict = comparison.pop().unwrap_or_default();
    ui.monospace(RichText::new(verdict).color(style::good_if(test.hit.is_some())));
    CollapsingHeader::new(muted("Arithmetic").small()).show_unindented(ui, |ui| {
        formulas(ui, test.setup(DIGITS));
        for (lines, color) in test.intervals(DIGITS).into_iter().zip(AXIS_COLORS.map(style::rgba)) {
            for line in lines {
                ui.monospace(RichText::new(line).color(color));
            }
        }
        formulas(ui, comparison);
    });
}
