//! `raypick info`

use std::borrow::Cow;
use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;

use super::options::Source;
use super::output::Output;
use crate::app::document::{Document, Kind};
use crate::app::text::{self, FULL_DIGITS};

#[derive(clap::Args)]
pub struct Info {
    #[command(flatten)]
    source: Source,
}

#[derive(Serialize)]
struct Bounds {
    min: [f32; 3],
    max: [f32; 3],
}

#[derive(Serialize)]
struct Record<'a> {
    objects: usize,
    triangles: usize,
    bounds: Option<Bounds>,
    names: Vec<Cow<'a, str>>,
}

impl Info {
    pub fn run(self, output: Output) -> Result<()> {
        let document = self.source.load()?;
        let record = Record {
            objects: document.objects().len(),
            // None of the four shapes is made of triangles.
            triangles: 0,
            bounds: document
                .bounds()
                .map(|bounds| Bounds { min: bounds.min().into(), max: bounds.max().into() }),
            names: document.objects().map(|object| object.name()).collect(),
        };
        output.print(&record, || describe(&document))
    }
}

fn describe(document: &Document) -> String {
    let mut out =
        format!("{}\nobjects  {}", document.title, text::grouped(document.objects().len()));
    for kind in Kind::ALL {
        let count = document.objects().filter(|object| object.kind() == kind).count();
        if count > 0 {
            _ = write!(out, "\n  {:<6} {}", kind.name(), text::grouped(count));
        }
    }
    let bounds = document.bounds().map_or("none".to_owned(), |bounds| {
        [bounds.min(), bounds.max()].map(|corner| text::vector(corner, FULL_DIGITS)).join(" to ")
    });
    _ = writeln!(out, "\nbounds   {bounds}\n");
    for object in document.objects() {
        let hidden = if object.properties.hidden { " (hidden)" } else { "" };
        _ = writeln!(
            out,
            "{:>7}  {:<6}  {}{hidden}",
            object.index,
            object.kind().name(),
            text::printable(&object.name())
        );
    }
    out
}
