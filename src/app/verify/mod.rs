//! Compares what the GPU drew with what a ray picks, at every pixel.

mod facet;
mod judge;
mod live;
mod proxies;
mod report;
mod sight;

use std::sync::{Arc, Mutex};

use anyhow::Result;
use glam::{UVec2, Vec2, uvec2};

use crate::app::document::Document;
use crate::app::draw::{DrawList, Meshes, View};
use crate::app::progress::{Cancelled, Progress};
use crate::app::render::Renderer;
use judge::Judge;
pub use judge::Verdict;
pub use live::Live;
pub use proxies::{Score, Survey, score_proxies};
pub use report::{Counts, Mismatch, Report};
pub use sight::Seen;

/// What the GPU drew: an id and a depth for each pixel of the picture.
pub struct Drawn {
    pub size: UVec2,
    /// As [`Renderer::read_identities`] gives them.
    pub texels: Vec<u8>,
    /// They say which triangle an id is.
    pub meshes: Arc<Meshes>,
}

impl Drawn {
    pub fn by(renderer: &mut Renderer, list: &DrawList) -> Result<Self> {
        Ok(Self {
            size: list.size,
            texels: renderer.read_identities(list)?.wait()?,
            meshes: list.meshes.clone(),
        })
    }

    pub fn at(&self, pixel: UVec2) -> Option<Seen> {
        let (words, at) =
            (self.texels.as_chunks().0, 2 * (pixel.y * self.size.x + pixel.x) as usize);
        let (piece, triangle) = self.meshes.identify(u32::from_ne_bytes(words[at]))?;
        Some(Seen { piece, triangle, depth: f32::from_ne_bytes(words[at + 1]) })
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
    let mut verdicts = vec![Verdict::Same; drawn.size.element_product() as usize];
    let judges: Vec<_> =
        views.iter().map(|view| (rectangle(view), Judge::new(document, view))).collect();
    let rows = Mutex::new((0..).zip(verdicts.chunks_mut(drawn.size.x as usize)));
    let report = |y: u32| progress.set("Casting rays", y as f32 / drawn.size.y as f32);
    let next_row = || rows.lock().ok()?.next().filter(|&(y, _)| report(y).is_ok());
    let work = || {
        while let Some((y, row)) = next_row() {
            for ((min, max), judge) in
                judges.iter().filter(|((min, max), _)| (min.y..max.y).contains(&y))
            {
                for x in min.x..max.x {
                    let pixel = uvec2(x, y);
                    row[x as usize] =
                        judge.verdict(pixel.as_vec2() + 0.5 + shift, drawn.at(pixel)).0;
                }
            }
        }
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| (0..cores).for_each(|_| _ = scope.spawn(work)));
    report(drawn.size.y)?;

    let pixels = judges.iter().map(|((min, max), _)| (max - min).element_product() as usize).sum();
    let mismatch = |pixel: UVec2| {
        let (_, judge) = judges
            .iter()
            .find(|((min, max), _)| pixel.cmpge(*min).all() && pixel.cmplt(*max).all())?;
        let gpu = drawn.at(pixel);
        Some(Mismatch {
            pixel: pixel.into(),
            gpu,
            cpu: judge.verdict(pixel.as_vec2() + 0.5 + shift, gpu).1,
        })
    };
    Ok(Report::new(drawn.size, verdicts, pixels, mismatch))
}

fn rectangle(view: &View) -> (UVec2, UVec2) {
    let corner = view.viewport.top_left().as_uvec2();
    (corner, corner + view.viewport.size().as_uvec2())
}
