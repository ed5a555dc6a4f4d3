//! Every step of one pick, for the inspector and `pick --explain`. The picking code is not
//! duplicated here: the numbers shown are intermediate values of the library's own functions.
//!
//! `chain` has the steps from the cursor to the ray, `test` and `test_text` the intersection test
//! against one piece, and `passed` the surfaces that the ray went through.

mod chain;
mod facts;
mod passed;
mod points_and_lines;
mod stage;
mod test;
mod test_text;
mod triangle;

use std::fmt::Write;

use crate::Hit;
use crate::app::diagnose::InjectedMistake;
use crate::app::document::{Document, PieceId, WorldOrigin};
use crate::app::picking::{Pick, Picker};
use crate::app::text;
use crate::camera::Unprojection;
pub use chain::{ChainStep, NamedMatrix};
pub use facts::{facts, material_in_words};
pub use passed::PassReason;
pub use points_and_lines::ElementSteps;
pub use stage::Stage;
pub use test::{IntersectionSteps, IntersectionTest};
pub use triangle::HitTriangle;

pub const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];

#[derive(Clone, Debug)]
pub struct Explanation {
    pub pick: Pick,
    /// The mistake that the ray was made with, if any.
    pub mistake: Option<InjectedMistake>,
    pub unprojection: Unprojection,
    /// The tests against the piece that was hit, then against the one that was asked about.
    pub tests: Vec<IntersectionTest>,
    /// Every hit along the ray, nearest first.
    pub along: Vec<Hit>,
    /// The surfaces before the hit that the ray has passed through, nearest first, and why.
    pub passed: Vec<(Hit, PassReason)>,
    pub world_origin: WorldOrigin,
    /// How many nodes of the scene's BVH the ray visited.
    pub nodes_visited: usize,
    pub shapes_tested: usize,
}

impl Explanation {
    /// The steps of a pick. `asked` is a piece whose test is shown even if the ray misses it.
    pub fn new(picker: Picker, pick: Pick, asked: Option<PieceId>) -> Option<Self> {
        let document = picker.document;
        let unprojection =
            pick.view.camera.unproject(pick.cursor.as_dvec2(), pick.view.viewport)?;

        let hit_piece = pick.hit.map(|hit| picker.piece_of(&hit).id);
        let mut tested_pieces = Vec::from_iter(hit_piece);
        if asked != hit_piece {
            tested_pieces.extend(asked);
        }
        let cast = pick.cone_cast(picker);
        let test_against = |id: PieceId| {
            let piece = match pick.hit {
                Some(hit) if Some(id) == hit_piece => picker.piece_of(&hit),
                Some(_) | None => picker.piece_along(id, &pick.ray),
            };
            IntersectionTest::new(picker, piece, &pick.ray)
                .with_points_and_lines(picker, piece, cast)
        };
        let tests = tested_pieces.into_iter().map(test_against).collect();

        let visits = picker.visits(&pick.ray);
        Some(Self {
            pick,
            mistake: None,
            unprojection,
            tests,
            along: pick.all_hits(picker),
            passed: passed_before_hit(picker, &pick),
            world_origin: document.world_origin,
            nodes_visited: visits.scene_nodes.len(),
            shapes_tested: visits.shapes.len(),
        })
    }

    /// Marks the pick's ray as made with an injected mistake, which the steps then show.
    pub fn with_mistake(self, mistake: Option<InjectedMistake>) -> Self {
        Self { mistake, ..self }
    }

    /// Two lines on the work that the BVH saved.
    pub fn bvh_statistics(&self, document: &Document) -> [String; 2] {
        let visited = text::grouped(self.nodes_visited);
        let tested = text::grouped(self.shapes_tested);
        let total = text::grouped(document.piece_count());
        [format!("nodes visited  {visited}"), format!("shapes tested  {tested} of {total}")]
    }

    /// The hit, and then [`Self::text`], for the clipboard.
    pub fn text_with_hit(&self, picker: Picker) -> String {
        let mut out = String::new();
        match self.pick.hit {
            Some(hit) => {
                let name = text::printable(&picker.piece_of(&hit).label());
                let lines = facts(picker, &hit, text::FULL_DIGITS);
                write_section(&mut out, &format!("Hit: {name}"), &lines);
            }
            None => out.push_str("Hit: nothing\n"),
        }
        out + &self.text(picker)
    }

    /// Every step, with all its digits.
    pub fn text(&self, picker: Picker) -> String {
        let document = picker.document;
        let digits = text::FULL_DIGITS;
        let mut out = String::new();

        for (number, step) in (1..).zip(self.chain(digits)) {
            let title = format!("{number}. {}", step.title);
            write_section(&mut out, &title, &[step.lines, step.mistaken].concat());
        }
        write_section(&mut out, "Through the tree", &self.bvh_statistics(document));

        for test in &self.tests {
            let piece = document.piece(test.piece);
            let name = text::printable(&piece.name());
            let kind = piece.object.kind.name();
            let lines =
                [test.setup(digits), test.intervals(digits).concat(), test.conclusion(digits)];
            write_section(&mut out, &format!("Test against {name} ({kind})"), &lines.concat());
        }

        let distance_and_name = |hit: &Hit| {
            let name = text::printable(&picker.piece_of(hit).name());
            format!("{:<12} {name}", text::number(hit.distance, digits))
        };
        if !self.passed.is_empty() {
            let with_reason =
                |(hit, reason): &(Hit, PassReason)| format!("{}: {reason}", distance_and_name(hit));
            let rows = Vec::from_iter(self.passed.iter().map(with_reason));
            let title = format!("Passed through: {}", text::count(rows.len(), "surface"));
            write_section(&mut out, &title, &rows);
        }
        let rows = Vec::from_iter(self.along.iter().map(distance_and_name));
        let title = format!("Along the ray: {}", text::count(rows.len(), "object"));
        write_section(&mut out, &title, &rows);

        for matrix in self.matrices() {
            write_section(&mut out, matrix.title, &matrix.lines(digits));
        }
        out
    }
}

/// The surfaces that a pick's ray passes through before its hit, nearest first, and why.
fn passed_before_hit(picker: Picker, pick: &Pick) -> Vec<(Hit, PassReason)> {
    let end = pick.hit.map_or(pick.ray.t_max(), |hit| hit.distance);
    let mut passed = PassReason::along(picker, &pick.ray.with_t_range([pick.ray.t_min(), end]));
    // Among surfaces at the same distance, units come last, as they do in a saved file.
    let is_unit = |hit: &Hit| picker.piece_of(hit).object.unit.is_some();
    passed.sort_by(|(a, _), (b, _)| {
        a.distance.total_cmp(&b.distance).then(is_unit(a).cmp(&is_unit(b)))
    });
    passed
}

/// Appends a title, and indented lines under it.
fn write_section(out: &mut String, title: &str, lines: &[String]) {
    _ = writeln!(out, "{title}");
    for line in lines {
        _ = writeln!(out, "    {line}");
    }
}
