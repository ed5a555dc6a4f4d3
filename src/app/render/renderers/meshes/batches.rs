//! Batches: the triangles that one call can draw.

use std::ops::Range;

use super::materials::Materials;
use super::triangles::PAGE;
use crate::app::draw::Pooled;

/// The triangles that cost one unit of work: as many as a solid has vertices.
const TRIANGLES_PER_UNIT: usize = 8;
/// The units of work that starting a draw or an instance costs.
const OVERHEAD: usize = 4;

/// Which of a surface's triangles a phase goes over.
#[derive(Clone, Copy, PartialEq)]
pub enum Triangles {
    All,
    SeeThrough,
}

/// Triangles of one surface that share a page and a material.
pub struct Batch {
    /// The triangles' numbers in the pool.
    pub triangles: Range<usize>,
    /// The batch's part of the work for one instance.
    pub work: Range<usize>,
    /// An index into the [`Materials`].
    pub material: usize,
}

impl Batch {
    pub fn all_of(pooled: &Pooled, wanted: Triangles, materials: &mut Materials) -> Vec<Self> {
        let mut batches: Vec<Self> = Vec::new();
        for (run, material) in pooled.surface.geometry.runs() {
            if wanted == Triangles::SeeThrough && !material.is_some_and(|it| it.is_see_through()) {
                continue;
            }
            let material = materials.index_of(material);
            let [mut start, end] = [run.start, run.end].map(|at| pooled.triangles.start + at);
            while start < end {
                let stop = end.min((start / PAGE + 1) * PAGE);
                let continues = |last: &mut Self| {
                    start % PAGE != 0 && (last.triangles.end, last.material) == (start, material)
                };
                let first = batches.pop_if(continues).map_or(start, |last| last.triangles.start);
                let done = batches.last().map_or(0, |last| last.work.end);
                let work = done..done + OVERHEAD + (stop - first) / TRIANGLES_PER_UNIT;
                batches.push(Self { triangles: first..stop, work, material });
                start = stop;
            }
        }
        batches
    }
}
