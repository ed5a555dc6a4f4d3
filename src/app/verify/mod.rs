//! Compares what the GPU drew with what a ray picks, at every pixel.

mod doubts;
mod drawn;
mod facet;
mod judge;
mod live;
mod proxies;
mod report;
mod shapes;
mod sight;

use std::sync::Mutex;

use glam::{UVec2, Vec2, uvec2};

use crate::app::document::Document;
use crate::app::draw::View;
use crate::app::progress::{Cancelled, Progress};
use doubts::Coarse;
pub use drawn::Drawn;
use judge::Judge;
pub use judge::Verdict;
pub use live::Live;
pub use proxies::{Score, Survey, score_proxies};
pub use report::{Counts, Mismatch, Outcome, Report};
use shapes::ShapeCheck;
pub use sight::Seen;

/// What is noted of the pixels besides their verdicts.
#[derive(Default)]
struct Tally {
    tessellated: usize,
    coarsest: Option<Coarse>,
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.tessellated += other.tessellated;
        if other.coarsest.map(|it| it.tolerance) > self.coarsest.map(|it| it.tolerance) {
            self.coarsest = other.coarsest;
        }
    }
}

/// Casts a ray through every pixel of the views, on all cores. `shift` moves the cursor, in pixels.
pub fn compare(
    document: &Document,
    views: &[View],
    drawn: &Drawn,
    shift: Vec2,
    progress: &Progress,
) -> Result<Report, Cancelled> {
    let judges: Vec<_> = views.iter().map(|view| Judge::new(document, view)).collect();
    let checks: Vec<_> = (judges.iter().zip(&drawn.reference.tessellations))
        .map(|(judge, tessellation)| {
            (rectangle(judge.sight.view), judge, ShapeCheck::new(&judge.sight, drawn, tessellation))
        })
        .collect();
    let cursor = |pixel: UVec2| pixel.as_vec2() + 0.5 + shift;
    let judge_row = |y: u32, row: &mut [Verdict]| {
        let mut tally = Tally::default();
        for ((min, max), judge, shapes) in
            checks.iter().filter(|((min, max), ..)| (min.y..max.y).contains(&y))
        {
            for pixel in (min.x..max.x).map(|x| uvec2(x, y)) {
                let (verdict, picked) = judge.verdict(cursor(pixel), drawn.at(pixel));
                let confirmed = (verdict == Verdict::Same)
                    .then(|| shapes.confirms(pixel, cursor(pixel), picked))
                    .flatten();
                row[pixel.x as usize] =
                    if confirmed == Some(false) { Verdict::WrongShape } else { verdict };
                let coarsest = picked.and_then(|found| Coarse::of(&judge.sight, &found));
                tally.add(Tally { tessellated: confirmed.is_some().into(), coarsest });
            }
        }
        tally
    };

    let mut verdicts = vec![Verdict::Same; drawn.size.element_product() as usize];
    let mut tallies = Vec::from_iter((0..drawn.size.y).map(|_| Tally::default()));
    let rows = Mutex::new((0..).zip(verdicts.chunks_mut(drawn.size.x as usize).zip(&mut tallies)));
    let report = |y: u32| progress.set("Casting rays", y as f32 / drawn.size.y as f32);
    let next_row = || rows.lock().ok()?.next().filter(|&(y, _)| report(y).is_ok());
    let work = || {
        while let Some((y, (row, tally))) = next_row() {
            *tally = judge_row(y, row);
        }
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| (0..cores).for_each(|_| _ = scope.spawn(work)));
    report(drawn.size.y)?;

    let mut tally = Tally::default();
    tallies.into_iter().for_each(|row| tally.add(row));
    let pixels = checks.iter().map(|((min, max), ..)| (max - min).element_product() as usize).sum();
    let mut doubts =
        Vec::from_iter(tally.coarsest.and_then(|coarse| coarse.doubt(document, drawn)));
    doubts.extend(doubts::of_excuses(&verdicts, drawn, pixels));
    let mismatch = |pixel: UVec2, verdict: Verdict| {
        let (_, judge, shapes) = checks
            .iter()
            .find(|((min, max), ..)| pixel.cmpge(*min).all() && pixel.cmplt(*max).all())?;
        let gpu = drawn.at(pixel);
        Some(Mismatch {
            pixel: pixel.into(),
            gpu,
            cpu: judge.verdict(cursor(pixel), gpu).1.map(|found| found.seen),
            tessellated: (verdict == Verdict::WrongShape).then(|| shapes.seen(pixel)),
        })
    };
    Ok(Report {
        doubts,
        tessellated: tally.tessellated,
        ..Report::new(drawn.size, verdicts, pixels, mismatch)
    })
}

fn rectangle(view: &View) -> (UVec2, UVec2) {
    let corner = view.viewport.top_left().as_uvec2();
    (corner, corner + view.viewport.size().as_uvec2())
}
