//! `raypick info`

use std::borrow::Cow;
use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;

use super::options::Source;
use super::output::Output;
use crate::app::document::{Document, Kind, Purpose};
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
struct Part<'a> {
    /// The model's place in `objects`.
    object: usize,
    index: usize,
    name: &'a str,
    triangles: usize,
}

#[derive(Serialize)]
struct Record<'a> {
    objects: usize,
    triangles: usize,
    bounds: Option<Bounds>,
    names: Vec<Cow<'a, str>>,
    parts: Vec<Part<'a>>,
    /// Their names.
    units: Vec<Cow<'a, str>>,
}

impl Info {
    pub fn run(self, output: Output) -> Result<()> {
        let document = self.source.load(Purpose::Picking)?;
        let parts = document.pieces().filter_map(|piece| {
            let (object, part) = (piece.object.index, piece.model_part()?);
            Some(Part {
                object,
                index: part.index,
                name: part.name,
                triangles: part.mesh.triangle_count(),
            })
        });
        let record = Record {
            objects: document.objects().len(),
            triangles: document.triangles(),
            parts: parts.collect(),
            bounds: document
                .bounds()
                .map(|bounds| Bounds { min: bounds.min().into(), max: bounds.max().into() }),
            units: document.units().map(|unit| unit.name()).collect(),
            names: document.objects().map(|object| object.name()).collect(),
        };
        output.print(&record, || describe(&document))
    }
}

fn describe(document: &Document) -> String {
    let mut out =
        format!("{}\nobjects   {}", document.title, text::grouped(document.objects().len()));
    for kind in Kind::ALL {
        let count = document.objects().filter(|object| object.kind == kind).count();
        if count > 0 {
            _ = write!(out, "\n  {:<7} {}", kind.name(), text::grouped(count));
        }
    }
    if document.units().len() > 0 {
        _ = write!(out, "\nunits     {}", text::grouped(document.units().len()));
    }
    if document.triangles() > 0 {
        _ = write!(out, "\ntriangles {}", text::grouped(document.triangles()));
    }
    let bounds = document.bounds().map_or("none".to_owned(), |bounds| {
        [bounds.min(), bounds.max()].map(|corner| text::vector(corner, FULL_DIGITS)).join(" to ")
    });
    _ = writeln!(out, "\nbounds    {bounds}\n");
    for object in document.objects().chain(document.units()) {
        let hidden = if object.properties.hidden { " (hidden)" } else { "" };
        _ = writeln!(
            out,
            "{:>7}  {:<6}  {}{hidden}",
            object.index,
            object.kind.name(),
            text::printable(&object.name())
        );
        for part in object
            .model
            .iter()
            .filter(|_| object.kind == Kind::Model)
            .flat_map(|model| model.parts())
        {
            let (name, hidden) =
                (text::printable(part.name), if part.hidden { ", hidden" } else { "" });
            let triangles = text::count(part.mesh.triangle_count(), "triangle");
            _ = writeln!(out, "{:17}part {}  {name} ({triangles}{hidden})", "", part.index);
        }
    }
    out
}
