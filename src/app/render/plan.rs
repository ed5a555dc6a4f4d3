//! All the drawing of a scene as one row of work, which can be cut anywhere.
//!
//! Pieces are drawn in their order, so that of two at one depth the first keeps the pixel, as it
//! wins the pick. The unit of work is one solid.

use std::ops::Range;

use crate::app::document::PieceId;

/// Pieces in a row that one renderer draws alike.
pub struct Run {
    pub pieces: Range<usize>,
    /// The work for each of the pieces.
    pub cost: usize,
}

/// The index of the renderer for solids, which draws the pieces that are in no other's run.
const SOLIDS: usize = 0;

/// Each run, with its part of the work and the index of its renderer.
#[derive(Default)]
pub struct Plan(Vec<(Range<usize>, usize, Run)>);

impl Plan {
    /// `runs` gives those of each renderer.
    pub fn new(piece_count: usize, runs: impl Iterator<Item = Vec<Run>>) -> Self {
        let with_index = |(index, runs): (usize, Vec<_>)| std::iter::repeat(index).zip(runs);
        let mut runs = Vec::from_iter(runs.enumerate().flat_map(with_index));
        runs.sort_by_key(|(_, run)| run.pieces.start);
        let (mut plan, mut next) = (Self::default(), 0);
        for (renderer, run) in runs {
            plan.push(SOLIDS, Run { pieces: next..run.pieces.start.min(piece_count), cost: 1 });
            next = run.pieces.end;
            plan.push(renderer, run);
        }
        plan.push(SOLIDS, Run { pieces: next..piece_count, cost: 1 });
        plan
    }

    fn push(&mut self, renderer: usize, run: Run) {
        let work = self.work()..self.work() + run.pieces.len() * run.cost;
        self.0.extend((!work.is_empty()).then_some((work, renderer, run)));
    }

    pub fn work(&self) -> usize {
        self.0.last().map_or(0, |(work, ..)| work.end)
    }

    pub fn work_of(&self, PieceId(piece): PieceId) -> Option<Range<usize>> {
        let (work, _, run) = self.0.get(self.0.partition_point(|it| it.2.pieces.end <= piece))?;
        let start = work.start + piece.checked_sub(run.pieces.start)? * run.cost;
        Some(start..start + run.cost)
    }

    /// Visits each run that a slice overlaps, with its renderer and the overlap, counted from the run's start.
    pub fn visit(&self, slice: &Range<usize>, mut draw: impl FnMut(usize, &Run, Range<usize>)) {
        let rest = &self.0[self.0.partition_point(|(work, ..)| work.end <= slice.start)..];
        for (work, renderer, run) in rest.iter().take_while(|(work, ..)| work.start < slice.end) {
            let within = |at: usize| at.clamp(work.start, work.end) - work.start;
            draw(*renderer, run, within(slice.start)..within(slice.end));
        }
    }
}
