//! `raypick info`: prints a scene's counts and bounds, and lists its objects, parts, clips and measurements.

use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;

use super::options::SourceArgs;
use super::output::{Output, record};
use crate::app::document::{Document, Kind, Purpose};
use crate::app::text::{self, FULL_DIGITS};
use crate::model::PrimitiveCounts;

pub fn run(source: &SourceArgs, output: Output) -> Result<()> {
    let document = source.load(Purpose::Picking)?;
    output.print(|| info_record(&document), || describe(&document))
}

fn info_record(document: &Document) -> impl Serialize {
    let world_origin = document.world_origin;
    let parts = document.pieces().filter_map(|piece| {
        let object = piece.object.index;
        let part = piece.part?;
        let triangles = part.placed.mesh.triangle_count();
        let PrimitiveCounts { points, segments, .. } = part.placed.surface.geometry.counts();
        Some(record! { object, index: part.id.0, name: part.name, triangles, points, segments })
    });
    let animations = document.objects().flat_map(|object| {
        let clips = object.model.into_iter().flat_map(|placed| placed.model.clips());
        clips.map(move |(index, clip)| {
            record! { object: object.index, index, name: clip.name(), duration: clip.duration() }
        })
    });
    record! {
        objects: document.objects().len(),
        triangles: document.primitives().triangles,
        points: document.primitives().points,
        segments: document.primitives().segments,
        bounds: document.bounds().map(|bounds| record! {
            min: world_origin.to_world(bounds.min()),
            max: world_origin.to_world(bounds.max()),
        }),
        names: Vec::from_iter(document.objects().map(|object| object.name())),
        parts: Vec::from_iter(parts),
        animations: Vec::from_iter(animations),
        units: Vec::from_iter(document.units().map(|unit| unit.name())),
        measurements: Vec::from_iter(document.measurements().iter().map(|measurement| record! {
            from: world_origin.to_world(measurement.from),
            to: world_origin.to_world(measurement.to),
            length: measurement.length() as f32,
        })),
    }
}

fn describe(document: &Document) -> String {
    let mut out = String::new();
    write_totals(&mut out, document);
    write_objects(&mut out, document);
    write_measurements(&mut out, document);
    out
}

/// The title, each count that is not zero, and the bounds.
fn write_totals(out: &mut String, document: &Document) {
    let objects = text::grouped(document.objects().len());
    _ = write!(out, "{}\nobjects   {objects}", document.title);
    let count_of_kind = |kind| document.objects().filter(|object| object.kind == kind).count();
    let kinds = Kind::ALL.map(|kind| (format!("  {}", kind.name()), count_of_kind(kind)));
    let PrimitiveCounts { points, segments, .. } = document.primitives();
    let totals = [
        ("units".into(), document.units().len()),
        ("triangles".into(), document.primitives().triangles),
        ("segments".into(), segments),
        ("points".into(), points),
    ];
    for (label, count) in kinds.into_iter().chain(totals).filter(|&(_, count)| count > 0) {
        _ = write!(out, "\n{label:<9} {}", text::grouped(count));
    }
    let bounds = document.bounds().map_or("none".to_owned(), |bounds| {
        [bounds.min(), bounds.max()]
            .map(|corner| document.world_origin.text(corner, FULL_DIGITS))
            .join(" to ")
    });
    _ = writeln!(out, "\nbounds    {bounds}\n");
}

/// A line for each object and unit, followed for a model by a line for each part and clip.
fn write_objects(out: &mut String, document: &Document) {
    for object in document.objects().chain(document.units()) {
        let hidden = if object.properties.hidden { " (hidden)" } else { "" };
        let name = text::printable(&object.name());
        let kind = object.kind.name();
        _ = writeln!(out, "{:>7}  {kind:<7}  {name}{hidden}", object.index);
        if object.kind != Kind::Model {
            continue;
        }
        let Some(placed) = object.model else { continue };
        for part in placed.parts() {
            let name = text::printable(part.name);
            let hidden = if part.hidden {
                ", hidden"
            } else if part.is_hidden_by_file {
                ", hidden by its file"
            } else {
                ""
            };
            let contents = part.placed.contents();
            _ = writeln!(out, "{:18}part {}  {name} ({contents}{hidden})", "", part.id.0);
        }
        for (index, clip) in placed.model.clips() {
            let seconds = format!("({} s)", text::number(clip.duration(), FULL_DIGITS));
            let words = [text::printable(clip.name()), seconds].join(" ");
            _ = writeln!(out, "{:18}clip {index}  {}", "", words.trim_start());
        }
    }
}

fn write_measurements(out: &mut String, document: &Document) {
    if !document.measurements().is_empty() {
        out.push_str("\nmeasurements\n");
    }
    for measurement in document.measurements().iter() {
        let [from, to] = measurement.ends().map(|end| document.world_origin.text(end, FULL_DIGITS));
        let length = text::number(measurement.length(), FULL_DIGITS);
        _ = writeln!(out, "  {length} from {from} to {to}");
    }
}
