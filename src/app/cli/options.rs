//! Options that several commands share.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use glam::{UVec2, Vec2};

use super::queries::numbers;
use crate::Viewport;
use crate::app::document::Document;
use crate::app::progress::Progress;
use crate::app::{limits, text};

pub const DEFAULT_PICTURE_SIZE: &str = "1280x800";

#[derive(clap::Args)]
pub struct Source {
    /// A scene file [default: the built-in showcase]
    pub file: Option<PathBuf>,
    /// Use N scattered objects instead of a file
    #[arg(long, value_name = "N", conflicts_with = "file")]
    pub random: Option<usize>,
    /// Which scattering --random makes [default: 0]
    #[arg(long, value_name = "S", requires = "random", conflicts_with = "file")]
    seed: Option<u64>,
}

impl Source {
    pub fn load(&self) -> Result<Document> {
        self.load_with(&Progress::default())
    }

    pub fn load_with(&self, progress: &Progress) -> Result<Document> {
        match (&self.file, self.random) {
            (Some(path), _) => Document::open(path, progress),
            (None, Some(count)) => {
                let most = text::count(limits::OBJECTS, "object");
                ensure!(count <= limits::OBJECTS, "--random {count} is past the limit of {most}");
                Ok(Document::random(count, self.seed.unwrap_or(0), progress)?)
            }
            (None, None) => Document::showcase(),
        }
    }
}

/// It may be empty, as a minimised window is.
pub fn size(text: &str) -> Result<UVec2, String> {
    let parsed = text.split_once(['x', 'X', '×']).and_then(|(width, height)| {
        Some(UVec2::new(width.trim().parse().ok()?, height.trim().parse().ok()?))
    });
    parsed
        .ok_or_else(|| "expected a width and a height in whole pixels, such as 800x600".to_owned())
}

pub fn picture_size(text: &str) -> Result<UVec2, String> {
    let size = size(text)?;
    match u64::from(size.x) * u64::from(size.y) {
        0 => Err("expected at least 1x1".to_owned()),
        1..=limits::IMAGE_PIXELS => Ok(size),
        _ => Err(format!("the limit is {}", text::count(limits::IMAGE_PIXELS as usize, "pixel"))),
    }
}

pub fn point(text: &str) -> Result<Vec2, String> {
    numbers(text, "X,Y").map(Vec2::from)
}

pub fn viewport(text: &str) -> Result<Viewport, String> {
    let [left, top, width, height] = numbers(text, "X,Y,W,H")?;
    Viewport::new(width, height)
        .and_then(|viewport| viewport.at(left, top))
        .map_err(|error| error.to_string())
}

/// What is amiss, if the viewport does not lie within a window of this size.
pub fn overhang(viewport: Viewport, size: UVec2) -> Option<String> {
    let (start, end) = (viewport.top_left(), viewport.top_left() + viewport.size());
    (start.min_element() < 0.0 || end.cmpgt(size.as_vec2()).any()).then(|| {
        format!(
            "--viewport reaches outside the {}x{} window; it takes left, top, width and height",
            size.x, size.y
        )
    })
}
