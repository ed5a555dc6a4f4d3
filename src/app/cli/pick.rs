//! `raypick pick`

use anyhow::{Context, Result, ensure};
use glam::{UVec2, Vec2};
use serde::Serialize;

use super::answer::Answer;
use super::explained::Explained;
use super::options::{self, Picking, Source};
use super::output::{self, Output};
use super::queries;
use crate::Viewport;
use crate::app::document::{Document, Kind};
use crate::app::draw::View;
use crate::app::explain::{self, Explanation};
use crate::app::text;

#[derive(clap::Args)]
pub struct Pick {
    #[command(flatten)]
    source: Source,
    /// The window, in physical pixels
    #[arg(long, value_name = "WxH", value_parser = options::size)]
    size: UVec2,
    /// The part of it that the camera draws into, in physical pixels [default: all]
    #[arg(long, value_name = "X,Y,W,H", value_parser = options::viewport, allow_hyphen_values = true)]
    viewport: Option<Viewport>,
    /// Take positions as logical pixels, each this many physical ones
    #[arg(long, value_name = "F", default_value_t = 1.0, allow_hyphen_values = true)]
    scale_factor: f32,
    /// A position to pick at; repeatable [default: one a line on standard input]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    at: Vec<String>,
    /// List every object or part along the ray, nearest first
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    picking: Picking,
    /// Show every step from the pixel to the hit
    #[arg(long)]
    explain: bool,
    /// Also show the test against this object or part, hit or not
    #[arg(long, value_name = "NAME|INDEX", requires = "explain")]
    object: Option<String>,
}

#[derive(Serialize)]
struct Record<'a> {
    #[serde(flatten)]
    answer: Answer<'a>,
    /// Left out unless asked for; null outside the viewport.
    #[serde(skip_serializing_if = "Option::is_none")]
    explain: Option<Option<Explained<'a>>>,
}

impl Pick {
    pub fn run(self, output: Output) -> Result<()> {
        let scale_factor = self.scale_factor;
        ensure!(
            scale_factor.is_finite() && scale_factor > 0.0,
            "--scale-factor must be above 0, found {scale_factor}"
        );
        let viewport =
            self.viewport.unwrap_or(Viewport::new(self.size.x as f32, self.size.y as f32)?);
        if let Some(overhang) = options::overhang(viewport, self.size) {
            output::warn(&overhang);
        }
        let document = self.picking.load(&self.source)?;
        let asked = self.object.as_deref().map(|wanted| find(&document, wanted)).transpose()?;
        let view = View::new(&document.viewpoint(), viewport);

        queries::for_each(&self.at, "X,Y", |position| {
            let cursor = Vec2::from(position) * scale_factor;
            let pick =
                view.and_then(|view| explain::Pick::new(&document, view, cursor, scale_factor));
            let explanation = pick
                .filter(|_| self.explain)
                .and_then(|pick| Explanation::new(&document, pick, asked));
            let record = Record {
                answer: Answer::new(
                    &document,
                    pick.map(|pick| pick.ray),
                    pick.and_then(|pick| pick.hit),
                    self.all,
                ),
                explain: self
                    .explain
                    .then(|| explanation.as_ref().map(|steps| Explained::new(&document, steps))),
            };
            output.print(&record, || {
                let steps =
                    explanation.as_ref().map(|steps| steps.text(&document)).unwrap_or_default();
                format!("{}\n{steps}", record.answer.text(&position))
            })
        })
    }
}

/// The first piece of that name, or else the first of the object with that index.
fn find(document: &Document, wanted: &str) -> Result<usize> {
    let named = document.pieces().position(|piece| {
        piece.name() == wanted
            || piece.object.name() == wanted
            || piece.part.is_some_and(|part| part.name == wanted)
    });
    let numbered = || {
        let index: usize = wanted.parse().ok()?;
        document
            .pieces()
            .position(|piece| piece.object.index == index && piece.object.kind != Kind::Unit)
    };
    named.or_else(numbered).with_context(|| {
        format!(
            "--object: no object has the name or index \"{}\"; `raypick info` lists them",
            text::excerpt(wanted)
        )
    })
}
