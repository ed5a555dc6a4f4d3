//! Compares what the GPU drew with what a ray picks, at every pixel.

mod doubts;
mod drawn;
mod judge;
mod live;
mod proxies;
mod rays;
mod report;
mod shapes;
mod triangle;

use std::sync::Mutex;

use glam::{UVec2, Vec2, uvec2};

use crate::app::document::Document;
use crate::app::draw::View;
use crate::progress::{Cancelled, Progress};
use doubts::Coarse;
pub use drawn::Drawn;
use judge::Judge;
pub use judge::Verdict;
pub use live::Live;
pub use proxies::{Score, Survey, score_proxies};
use rays::RayCaster;
pub use rays::Seen;
pub use report::{Counts, Mismatch, Outcome, Report};
use shapes::ShapeCheck;

const LISTED_MISMATCHES: usize = 10;

/// The verdicts on one row of pixels, and what else is noted of them.
#[derive(Clone)]
struct Row {
    verdicts: Vec<Verdict>,
    tessellated: usize,
    coarsest: Option<Coarse>,
}

/// Casts a ray through every pixel of the views, on all cores. `shift` moves the cursor, in pixels.
pub fn compare(
    document: &Document,
    views: &[View],
    drawn: &Drawn,
    shift: Vec2,
    progress: &Progress,
) -> Result<Report, Cancelled> {
    let check = |(view, tessellation)| {
        let rays = RayCaster::new(document, view);
        (rays.pixels(), Judge::new(rays), ShapeCheck::new(rays, drawn, tessellation))
    };
    let checks = Vec::from_iter(views.iter().zip(&drawn.reference.tessellations).map(check));
    let cursor = |pixel: UVec2| pixel.as_vec2() + 0.5 + shift;
    let judge_row = |y: u32, row: &mut Row| {
        let in_row = checks.iter().filter(|([min, max], ..)| (min.y..max.y).contains(&y));
        for ([min, max], judge, shapes) in in_row {
            for pixel in (min.x..max.x).map(|x| uvec2(x, y)) {
                let (mut verdict, picked) = judge.verdict(cursor(pixel), drawn.at(pixel));
                if verdict == Verdict::Same
                    && let Some(is_confirmed) = shapes.confirms(pixel, cursor(pixel), picked)
                {
                    row.tessellated += 1;
                    verdict = if is_confirmed { verdict } else { Verdict::WrongShape };
                }
                row.verdicts[pixel.x as usize] = verdict;
                let coarse = picked.and_then(|found| Coarse::of(&judge.rays, &found));
                row.coarsest = Coarse::coarser(row.coarsest, coarse);
            }
        }
    };

    let (size, verdicts) = (drawn.size, vec![Verdict::Same; drawn.size.x as usize]);
    let mut rows = vec![Row { verdicts, tessellated: 0, coarsest: None }; size.y as usize];
    let queue = Mutex::new((0..).zip(&mut rows));
    let report = |y: u32| progress.set("Casting rays", y as f32 / size.y as f32);
    let next_row = || queue.lock().ok()?.next().filter(|&(y, _)| report(y).is_ok());
    let work = || std::iter::from_fn(next_row).for_each(|(y, row)| judge_row(y, row));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| (0..cores).for_each(|_| _ = scope.spawn(work)));
    report(size.y)?;

    let tessellated = rows.iter().map(|row| row.tessellated).sum();
    let coarsest = rows.iter().map(|row| row.coarsest).fold(None, Coarse::coarser);
    let verdicts = Vec::from_iter(rows.into_iter().flat_map(|row| row.verdicts));
    let pixels = checks.iter().map(|([min, max], ..)| (max - min).element_product() as usize).sum();
    let mut doubts = Vec::from_iter(coarsest.and_then(|coarse| coarse.doubt(document, drawn)));
    doubts.extend(doubts::of_excuses(&verdicts, drawn, pixels));
    let mismatch = |(at, &verdict): (u32, &Verdict)| {
        let pixel = uvec2(at % size.x, at / size.x);
        let contains = |[min, max]: [UVec2; 2]| pixel.cmpge(min).all() && pixel.cmplt(max).all();
        let (_, judge, shapes) = checks.iter().find(|(pixels, ..)| contains(*pixels))?;
        let gpu = drawn.at(pixel);
        let cpu = judge.verdict(cursor(pixel), gpu).1.map(|found| found.seen);
        let tessellated = (verdict == Verdict::WrongShape).then(|| shapes.seen(pixel));
        Some(Mismatch { pixel: pixel.into(), gpu, cpu, tessellated })
    };
    let wrong = (0..).zip(&verdicts).filter(|(_, verdict)| verdict.is_wrong());
    let first_wrong = wrong.filter_map(mismatch).take(LISTED_MISMATCHES).collect();
    let counts = Counts::new(&verdicts, pixels);
    Ok(Report { counts, first_wrong, doubts, tessellated, size, verdicts })
}
