//! All the drawing of a scene as one row of work, which can be cut anywhere.
//!
//! Pieces are drawn in their order, so that of two at one depth the first keeps the pixel, as it
//! wins the pick. The unit of work is one solid.

use std::ops::Range;
use std::sync::Arc;

use super::triangles::PAGE;
use crate::app::draw::{Meshes, Pooled};
use crate::app::import::Paint;

/// As many as a solid has vertices.
const TRIANGLES_PER_UNIT: usize = 8;
/// In units: what starting a draw or an instance costs.
const OVERHEAD: usize = 4;
/// Instances in one buffer, of a little over 2 MiB.
pub const INSTANCES_PER_PAGE: usize = 1 << 14;

/// Triangles of one surface that one call can draw: they share a page and a texture.
pub struct Stretch {
    /// In the pool.
    pub triangles: Range<usize>,
    pub paint: Option<Paint>,
    /// Its part of the work for one instance.
    work: Range<usize>,
}

pub enum Draw<'a> {
    Solids(Range<usize>),
    /// The instances lie in one buffer.
    Triangles {
        stretch: &'a Stretch,
        instances: Range<usize>,
    },
}

#[derive(Clone, Copy)]
enum Run {
    Solids { first: usize },
    Instances { first: usize, pooled: usize },
}

#[derive(Default)]
pub struct Plan {
    /// For each surface in the pool; never empty.
    stretches: Vec<Vec<Stretch>>,
    /// Each with its work.
    runs: Vec<(Range<usize>, Run)>,
}

fn is_same_paint(a: Option<&Paint>, b: Option<&Paint>) -> bool {
    let key = |paint: &Paint| (Arc::as_ptr(&paint.texture), paint.wrap, paint.is_blocky);
    a.map(key) == b.map(key)
}

fn stretches_of(pooled: &Pooled) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    for (run, material) in pooled.surface.geometry.runs() {
        let paint = material.and_then(|material| material.paint.as_ref());
        let (mut start, end) =
            (pooled.triangles.start + run.start, pooled.triangles.start + run.end);
        while start < end {
            let stop = end.min((start / PAGE + 1) * PAGE);
            match stretches.last_mut() {
                Some(last) if start % PAGE != 0 && is_same_paint(last.paint.as_ref(), paint) => {
                    last.triangles.end = stop
                }
                _ => stretches.push(Stretch {
                    triangles: start..stop,
                    paint: paint.cloned(),
                    work: 0..0,
                }),
            }
            start = stop;
        }
    }
    let mut done = 0;
    for stretch in &mut stretches {
        stretch.work = done..done + OVERHEAD + stretch.triangles.len() / TRIANGLES_PER_UNIT;
        done = stretch.work.end;
    }
    stretches
}

impl Plan {
    pub fn new(pieces: usize, meshes: &Meshes) -> Self {
        let mut plan =
            Self { stretches: meshes.pool.iter().map(stretches_of).collect(), runs: Vec::new() };
        let mut next_piece = 0;
        for (instance, owner) in meshes.owners.iter().enumerate() {
            plan.add(
                Run::Solids { first: next_piece },
                owner.piece.min(pieces).saturating_sub(next_piece),
            );
            next_piece = owner.piece + 1;
            let work = plan.work_for(owner.pooled);
            match plan.runs.last_mut() {
                Some((all, Run::Instances { pooled, .. }))
                    if *pooled == owner.pooled && instance % INSTANCES_PER_PAGE != 0 =>
                {
                    all.end += work
                }
                _ => plan.add(Run::Instances { first: instance, pooled: owner.pooled }, work),
            }
        }
        plan.add(Run::Solids { first: next_piece }, pieces.saturating_sub(next_piece));
        plan
    }

    fn add(&mut self, run: Run, work: usize) {
        if work > 0 {
            self.runs.push((self.work()..self.work() + work, run));
        }
    }

    pub fn work(&self) -> usize {
        self.runs.last().map_or(0, |(work, _)| work.end)
    }

    /// For one instance of a surface.
    pub fn work_for(&self, pooled: usize) -> usize {
        self.stretches[pooled].last().map_or(0, |last| last.work.end)
    }

    pub fn draws_of(&self, instance: usize, pooled: usize) -> impl Iterator<Item = Draw<'_>> {
        self.stretches[pooled]
            .iter()
            .map(move |stretch| Draw::Triangles { stretch, instances: instance..instance + 1 })
    }

    /// A stretch goes with the slice in which it starts.
    pub fn draws_in(&self, slice: Range<usize>) -> Vec<Draw<'_>> {
        let mut draws = Vec::new();
        let rest = &self.runs[self.runs.partition_point(|(work, _)| work.end <= slice.start)..];
        for (work, run) in rest.iter().take_while(|(work, _)| work.start < slice.end) {
            let (from, to) =
                (slice.start.max(work.start) - work.start, slice.end.min(work.end) - work.start);
            let (first, pooled) = match *run {
                Run::Solids { first } => {
                    draws.push(Draw::Solids(first + from..first + to));
                    continue;
                }
                Run::Instances { first, pooled } => (first, pooled),
            };
            let each = self.work_for(pooled);
            if let [stretch] = &self.stretches[pooled][..] {
                let instances = first + from.div_ceil(each)..first + to.div_ceil(each);
                draws.extend(
                    (!instances.is_empty()).then_some(Draw::Triangles { stretch, instances }),
                );
                continue;
            }
            for nth in from / each..to.div_ceil(each) {
                let starts_within =
                    |stretch: &&Stretch| (from..to).contains(&(nth * each + stretch.work.start));
                let stretches = self.stretches[pooled].iter().filter(starts_within);
                draws.extend(stretches.map(|stretch| Draw::Triangles {
                    stretch,
                    instances: first + nth..first + nth + 1,
                }));
            }
        }
        draws
    }
}
