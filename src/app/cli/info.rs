//! `raypick info`

use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;

use super::options::Source;
use super::output::{Output, record};
use crate::app::document::{Document, Kind, Purpose};
use crate::app::text::{self, FULL_DIGITS};

pub fn run(source: &Source, output: Output) -> Result<()> {
    let document = source.load(Purpose::Picking)?;
    output.print(|| record(&document), || describe(&document))
}

fn record(document: &Document) -> impl Serialize {
    let origin = document.world_origin;
    let parts = document.pieces().filter_map(|piece| {
        let (object, part) = (piece.object.index, piece.part?);
        let triangles = part.placed.mesh.triangle_count();
        Some(record! { object, index: part.id.0, name: part.name, triangles })
    });
    record! {
        objects: document.objects().len(),
        triangles: document.triangles(),
        bounds: document.bounds().map(|all| record! { min: origin.to_world(all.min()), max: origin.to_world(all.max()) }),
        names: Vec::from_iter(document.objects().map(|object| object.name())),
        parts: Vec::from_iter(parts),
        units: Vec::from_iter(document.units().map(|unit| unit.name())),
    }
}

fn describe(document: &Document) -> String {
    let objects = text::grouped(document.objects().len());
    let mut out = format!("{}\nobjects   {objects}", document.title);
    let of_kind = |kind| document.objects().filter(|object| object.kind == kind).count();
    let kinds = Kind::ALL.map(|kind| (format!("  {}", kind.name()), of_kind(kind)));
    let totals =
        [("units".into(), document.units().len()), ("triangles".into(), document.triangles())];
    for (label, count) in kinds.into_iter().chain(totals).filter(|&(_, count)| count > 0) {
        _ = write!(out, "\n{label:<9} {}", text::grouped(count));
    }
    let bounds = document.bounds().map_or("none".to_owned(), |bounds| {
        [bounds.min(), bounds.max()]
            .map(|corner| document.world_origin.text(corner, FULL_DIGITS))
            .join(" to ")
    });
    _ = writeln!(out, "\nbounds    {bounds}\n");
    for object in document.objects().chain(document.units()) {
        let hidden = if object.properties.hidden { " (hidden)" } else { "" };
        let (name, kind) = (text::printable(&object.name()), object.kind.name());
        _ = writeln!(out, "{:>7}  {kind:<6}  {name}{hidden}", object.index);
        let model = object.model.filter(|_| object.kind == Kind::Model);
        for part in model.iter().flat_map(|model| model.parts()) {
            let name = text::printable(part.name);
            let hidden = match (part.hidden, part.is_hidden_by_file) {
                (true, _) => ", hidden",
                (false, true) => ", hidden by its file",
                (false, false) => "",
            };
            let triangles = text::count(part.placed.mesh.triangle_count(), "triangle");
            _ = writeln!(out, "{:17}part {}  {name} ({triangles}{hidden})", "", part.id.0);
        }
    }
    out
}
