//! Options that several commands share.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{UVec2, Vec2};

use super::bar::with_bar;
use super::output;
use super::queries::numbers;
use crate::Viewport;
use crate::app::document::{Document, Opening, Proxy, Purpose, Up};
use crate::app::{limits, text};
use crate::model::Format;
use crate::progress::Progress;

pub const DEFAULT_PICTURE_SIZE: &str = "1280x800";

#[derive(clap::Args)]
pub struct Source {
    /// A scene file, or a model: .gltf, .glb, .obj, .stl or .ply [default: the built-in showcase]
    pub file: Option<PathBuf>,
    /// Use N scattered objects instead of a file
    #[arg(long, value_name = "N", conflicts_with = "file")]
    pub random: Option<usize>,
    /// Which scattering --random makes [default: 0]
    #[arg(long, value_name = "S", requires = "random", conflicts_with = "file")]
    seed: Option<u64>,
    /// Which of a model's axes points up [default: y]
    #[arg(long, value_name = "AXIS", ignore_case = true)]
    pub up: Option<Up>,
}

#[derive(clap::Args)]
pub struct Picking {
    /// What rays are cast against in place of each part of a model
    #[arg(long, value_name = "SHAPE", default_value = "triangles", ignore_case = true)]
    pub proxy: Proxy,
}

impl Picking {
    pub fn load(&self, source: &Source) -> Result<Arc<Document>> {
        Ok(Arc::new(source.load(Purpose::Picking)?).with_proxy(self.proxy))
    }
}

impl Source {
    /// With a progress bar, and then its warnings.
    pub fn load(&self, purpose: Purpose) -> Result<Document> {
        let document = with_bar(|progress| self.load_with(purpose, progress))?;
        document.warnings.iter().for_each(|warning| output::warn(warning));
        Ok(document)
    }

    pub fn load_with(&self, purpose: Purpose, progress: &Progress) -> Result<Document> {
        let up = self.up.unwrap_or_default();
        ensure!(
            up == Up::Y || self.file.as_deref().and_then(Format::of).is_some(),
            "--up turns a model that is opened by itself; in a scene file, give the model a \"rotation\""
        );
        match (&self.file, self.random) {
            (Some(path), _) => Document::open(path, Opening { purpose, up }, progress),
            (None, Some(count)) => {
                let most = text::count(limits::OBJECTS, "object");
                ensure!(count <= limits::OBJECTS, "--random {count} is past the limit of {most}");
                Document::random(count, self.seed.unwrap_or(0), progress)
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
