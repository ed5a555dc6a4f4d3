//! `raypick verify`

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use glam::{UVec2, Vec2};
use serde::Serialize;

use super::options::{self, DEFAULT_PICTURE_SIZE, Source};
use super::output::{Closed, Output};
use super::render::png_path;
use crate::Viewport;
use crate::app::document::Document;
use crate::app::editor::{Editor, Event, Layout};
use crate::app::render::{Gpu, Renderer};
use crate::app::text::{self, FULL_DIGITS};
use crate::app::verify::{self, Counts, Mismatch, Seen};

#[derive(clap::Args)]
pub struct Verify {
    #[command(flatten)]
    source: Source,
    /// The window, in pixels
    #[arg(long, value_name = "WxH", value_parser = options::picture_size, default_value = DEFAULT_PICTURE_SIZE)]
    size: UVec2,
    /// The part of it that the camera draws into, in whole pixels [default: all]
    #[arg(long, value_name = "X,Y,W,H", value_parser = options::viewport, allow_hyphen_values = true)]
    viewport: Option<Viewport>,
    /// Move the CPU's cursor by this many pixels, to see the check fail
    #[arg(long, value_name = "DX,DY", value_parser = options::point, default_value = "0,0", allow_hyphen_values = true)]
    shift: Vec2,
    /// Write a picture: wrong pixels red, edges yellow, ties blue
    #[arg(short, long, value_name = "DIFF.png", value_parser = png_path)]
    output: Option<PathBuf>,
}

#[derive(Serialize)]
struct Record<'a> {
    #[serde(flatten)]
    counts: Counts,
    first_wrong: &'a [Mismatch],
    adapter: String,
}

impl Verify {
    pub fn run(self, output: Output) -> Result<Counts> {
        let layout = self.layout()?;
        let mut editor = Editor::new(self.source.load()?);
        editor.handle(Event::Layout(layout));
        let (gpu, list) = (Gpu::headless()?, editor.draw_list());
        let mut renderer = Renderer::offscreen(&gpu);
        let report = verify::run(&mut renderer, editor.document(), &list, self.shift)?;

        let record =
            Record { counts: report.counts, first_wrong: &report.first_wrong, adapter: gpu.name() };
        // With nobody reading, the exit status still has to tell the truth.
        let printed = output.print(&record, || describe(editor.document(), &record));
        printed.or_else(|error| if error.is::<Closed>() { Ok(()) } else { Err(error) })?;
        if let Some(path) = &self.output {
            let mut picture = renderer.snapshot(&list, |_| ())?;
            report.mark(&mut picture);
            picture.save(path)?;
        }
        Ok(report.counts)
    }

    fn layout(&self) -> Result<Layout> {
        let whole = Layout::without_panels(self.size);
        let Some(viewport) = self.viewport else { return Ok(whole) };
        if let Some(overhang) = options::overhang(viewport, self.size) {
            bail!(overhang);
        }
        let (corner, size) = (viewport.top_left(), viewport.size());
        ensure!(
            (corner.floor(), size.floor()) == (corner, size),
            "--viewport must be in whole pixels"
        );
        ensure!(size.min_element() > 0.0, "--viewport has no area, so there is nothing to verify");
        Ok(Layout { area_corner: corner.as_uvec2(), area_size: size.as_uvec2(), ..whole })
    }
}

fn describe(document: &Document, record: &Record) -> String {
    let name = |seen: Option<Seen>| {
        seen.map_or("nothing".to_owned(), |Seen { index, depth }| {
            let name = document
                .objects()
                .nth(index)
                .map_or("an unknown object".into(), |object| object.name());
            format!("{} at depth {}", text::printable(&name), text::number(depth, FULL_DIGITS))
        })
    };
    let mut out = format!("{}\ndrawn by {}\n", record.counts, record.adapter);
    for &Mismatch { pixel: [x, y], gpu, cpu } in record.first_wrong {
        _ = writeln!(out, "wrong at {x},{y}: drew {}, picked {}", name(gpu), name(cpu));
    }
    let unlisted = record.counts.wrong - record.first_wrong.len();
    if unlisted > 0 {
        _ = writeln!(out, "and {} more", text::grouped(unlisted));
    }
    out
}
