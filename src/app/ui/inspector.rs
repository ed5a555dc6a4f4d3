//! The hit, and every step that led to it.

use std::hint::black_box;
use std::time::{Duration, Instant};

use egui::{Align, CollapsingHeader, Label, Layout, RichText, ScrollArea, Ui};

use super::rows::ROW_HEIGHT;
use super::style::{self, DIGITS, bright, formula, muted};
use super::{Requests, diagrams, objects};
use crate::app::document::{Document, Kind, Piece, PieceId, Volume};
use crate::app::editor::{AXIS_COLORS, Editor, Inspected};
use crate::app::explain::{Explanation, Steps, Test};
use crate::app::text;
use crate::{Hit, Ray, Shape};

/// The list of objects along the ray scrolls when it is longer.
const MAX_ROWS: f32 = 8.0;

/// One pick is too short for a clock, so it is repeated for about this long.
const TIMING_SPELL: Duration = Duration::from_micros(100);

/// The last pick that was explained, and for which selection. Kept, so that its time holds still.
#[derive(Default)]
pub struct Inspector {
    explained: Option<(Explanation, Duration)>,
    selection: Option<PieceId>,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
        let (document, inspected) = (editor.document(), editor.context().probes.inspected());
        let pick = inspected.map(|(_, probe)| probe.pick);
        let known = self.explained.as_ref().map(|(explanation, _)| explanation.pick);
        if (known, self.selection) != (pick, editor.selection().active()) {
            self.selection = editor.selection().active();
            self.explained = pick.and_then(|pick| {
                Some((
                    Explanation::new(document, pick, self.selection)?,
                    time_of(document, &pick.ray),
                ))
            });
        }
        contents(
            ui,
            editor,
            inspected.map(|(which, _)| which).zip(self.explained.as_ref()),
            requests,
        );
    }
}

/// The least mean of ever longer runs, which leaves out the clock's own time and interruptions.
fn time_of(document: &Document, ray: &Ray) -> Duration {
    let (began, mut least, mut repeats) = (Instant::now(), Duration::MAX, 1);
    while least == Duration::MAX || began.elapsed() < TIMING_SPELL {
        let start = Instant::now();
        (0..repeats).for_each(|_| _ = black_box(document.pick(black_box(ray))));
        // A coarse clock may not have ticked.
        least = Some(start.elapsed() / repeats)
            .filter(|mean| !mean.is_zero())
            .map_or(least, |mean| mean.min(least));
        repeats = repeats.saturating_mul(2);
    }
    least
}

fn contents(
    ui: &mut Ui,
    editor: &Editor,
    explained: Option<(Inspected, &(Explanation, Duration))>,
    requests: &mut Requests,
) {
    let document = editor.document();
    let Some((which, (explanation, time))) = explained else {
        ui.label(bright("Point at something").heading());
        ui.label(muted(
            "The cursor becomes a ray, and what it hits lights up. Every step is shown here. \
             Click to keep a ray while you read it.",
        ));
        return;
    };
    ui.horizontal(|ui| {
        ui.label(muted(match which {
            Inspected::Frozen => "Frozen ray",
            Inspected::Hover => "Under the cursor",
            Inspected::LastClick => "Last click",
        }));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui
                .small_button("Copy")
                .on_hover_text("Copy every step, with all its digits")
                .clicked()
            {
                ui.copy_text(explanation.text(document));
            }
        });
    });
    summary(ui, document, explanation);
    section(ui, header("Cursor to hit, step by step"), |ui| chain(ui, explanation));
    section(ui, header("Through the tree"), |ui| {
        explanation.search(document).into_iter().for_each(|line| formula(ui, line));
        let microseconds = text::number(time.as_secs_f64() * 1e6, 2);
        ui.label(RichText::new(format!("time taken     {microseconds} µs")).monospace())
            .on_hover_text(
                "Of this pick when it is repeated, so with its nodes in the CPU's cache",
            );
    });
    // The floor is only what a ray that misses the selection happens to land on.
    let mut tests = explanation.tests.clone();
    tests.sort_by_key(|test| document.piece(test.piece).is_floor());
    for (number, test) in tests.iter().enumerate() {
        let title = format!("Test against {}", text::excerpt(&document.piece(test.piece).name()));
        section(ui, header(&title).id_salt(number).default_open(true), |ui| intersection(ui, test));
    }
    let along = &explanation.along;
    let title = format!("Along the ray: {}", text::count(along.len(), "object"));
    section(ui, header(&title).id_salt("along").default_open(true), |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = MAX_ROWS * ROW_HEIGHT;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show_rows(
            ui,
            ROW_HEIGHT,
            along.len(),
            |ui, rows| {
                for hit in &along[rows] {
                    objects::row(
                        ui,
                        editor,
                        document.piece_of(hit),
                        &text::number(hit.distance, DIGITS),
                        requests,
                    );
                }
            },
        );
    });
    section(ui, header("Matrices"), |ui| {
        for matrix in explanation.matrices() {
            ui.label(muted(matrix.title).small());
            matrix.lines(DIGITS).into_iter().for_each(|line| formula(ui, line));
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

fn summary(ui: &mut Ui, document: &Document, explanation: &Explanation) {
    let Some(hit) = explanation.pick.hit else {
        ui.label(muted("Nothing").heading());
        return;
    };
    let piece = document.piece_of(&hit);
    ui.horizontal(|ui| {
        style::swatch(ui, style::rgb(piece.color()));
        ui.add(Label::new(bright(text::printable(&piece.name())).heading()).truncate());
    });
    let fit = share_of_bounds(piece.shape)
        .map(|share| format!(", fills {:.0}% of its world AABB", share * 100.0));
    let side = if hit.front { "front" } else { "back" };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let what = on_model(piece, &hit).unwrap_or_else(|| {
            vec![("shape", format!("{}{}", piece.object.kind.name(), fit.unwrap_or_default()))]
        });
        for (name, value) in what.into_iter().chain([
            ("distance", text::number(hit.distance, DIGITS)),
            ("point", text::vector(hit.point, DIGITS)),
            ("normal", format!("{}, {side}", text::vector(hit.normal, DIGITS))),
        ]) {
            formula(ui, format!("{name:<9}{value}"));
        }
    });
}

fn on_model(piece: Piece, hit: &Hit) -> Option<Vec<(&'static str, String)>> {
    let part = piece.part?;
    let mut rows = vec![("part", format!("{}, {}", part.id.0, text::excerpt(part.name)))];
    match hit.triangle {
        Some(triangle) => rows.extend([
            (
                "triangle",
                format!(
                    "{} of {}",
                    triangle.index,
                    text::grouped(part.placed.mesh.triangle_count())
                ),
            ),
            ("weights", text::vector(triangle.barycentric, DIGITS)),
            (
                "uv",
                part.placed.uv_at(triangle).map_or("none".to_owned(), |uv| text::pair(uv, DIGITS)),
            ),
        ]),
        None => {
            rows.push(("proxy", format!("its {}, not its triangles", Kind::of(piece.shape).name())))
        }
    }
    Some(rows)
}

/// The share of its world AABB that a shape fills; `None` where that says nothing.
fn share_of_bounds(shape: &Shape) -> Option<f64> {
    let volume = Volume::of(shape)?.primitive().capacity()?;
    let bounds = shape.bounds()?;
    Some(volume / (bounds.max().as_dvec3() - bounds.min().as_dvec3()).element_product())
        .filter(|share| share.is_finite())
}

fn chain(ui: &mut Ui, explanation: &Explanation) {
    for (number, step) in (1..).zip(explanation.chain(DIGITS)) {
        ui.label(muted(format!("{number}  {}", step.title)).small()).on_hover_text(step.about);
        step.lines.into_iter().for_each(|line| formula(ui, line));
        ui.add_space(1.0);
    }
}

fn intersection(ui: &mut Ui, test: &Test) {
    test.setup(DIGITS).into_iter().for_each(|line| formula(ui, line));
    match test.steps {
        Steps::Box { slabs, .. } => diagrams::slabs(ui, &slabs),
        Steps::Sphere { approach, radius } => diagrams::sphere(ui, &approach, radius),
        Steps::Mesh { corners, .. } => {
            if let Some((corners, triangle)) = corners.zip(test.hit.and_then(|hit| hit.triangle)) {
                diagrams::triangle(ui, corners, triangle.barycentric);
            }
        }
        Steps::Plane(_) => {}
    }
    for (line, color) in test.intervals(DIGITS).into_iter().zip(AXIS_COLORS) {
        ui.label(RichText::new(line).monospace().color(style::rgba(color)));
    }
    let mut lines = test.conclusion(DIGITS);
    let verdict = lines.pop().unwrap_or_default();
    lines.into_iter().for_each(|line| formula(ui, line));
    ui.label(RichText::new(verdict).monospace().color(if test.hit.is_some() {
        style::GOOD
    } else {
        style::BAD
    }));
}
