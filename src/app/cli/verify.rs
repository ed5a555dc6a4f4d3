//! `raypick verify`: draws a scene offscreen, compares it with a pick at every pixel, and prints the report.
//! [`crate::app::verify`] explains the method.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use glam::{UVec2, Vec2};
use serde::Serialize;

use super::answer::{element_record, piece_record};
use super::options::{DEFAULT_PICTURE_SIZE, PickingArgs, SizeArgs, SourceArgs};
use super::output::{Output, ignore_closed_output, record};
use super::output_path::{ensure_not_a_scene_file, png_path};
use super::progress_bar::with_progress_bar;
use super::values;
use crate::Viewport;
use crate::app::adapters::AdapterSearch;
use crate::app::document::{Document, Purpose};
use crate::app::editor::{Command, Editor, Event, Layout};
use crate::app::image::Image;
use crate::app::render::draw_list::DrawList;
use crate::app::render::{Gpu, Renderer, Until};
use crate::app::text::{self, FULL_DIGITS};
use crate::app::verify::{self, Drawn, Mismatch, Report, Sample, VerifyOutcome};

#[derive(clap::Args)]
pub struct VerifyArgs {
    #[command(flatten)]
    source: SourceArgs,
    /// The window, in pixels
    #[arg(long, value_name = "WxH", value_parser = values::picture_size, default_value = DEFAULT_PICTURE_SIZE)]
    size: UVec2,
    /// The part of it that the camera draws into, in whole pixels [default: all]
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::viewport, allow_hyphen_values = true)]
    viewport: Option<Viewport>,
    /// Move the CPU's cursor by this many pixels, to see the check fail
    #[arg(long, value_name = "DX,DY", value_parser = values::point, default_value = "0,0", allow_hyphen_values = true)]
    shift: Vec2,
    /// Write a picture: wrong pixels red, edges yellow, ties blue
    #[arg(short, long, value_name = "DIFF.png", value_parser = png_path)]
    output: Option<PathBuf>,
    #[command(flatten)]
    picking: PickingArgs,
    #[command(flatten)]
    sizes: SizeArgs,
}

/// What an adapter has drawn.
struct Rendering {
    adapter: String,
    drawn: Drawn,
    /// The shaded picture, if `-o` asks for one.
    picture: Option<Image>,
}

impl VerifyArgs {
    pub fn run(self, output: Output) -> Result<VerifyOutcome> {
        let layout = self.layout()?;
        let purpose = if self.output.is_some() { Purpose::Drawing } else { Purpose::Picking };
        let document = self.picking.visibility.load(&self.source, purpose)?;
        if let Some(path) = &self.output {
            ensure_not_a_scene_file(path, &self.source, &document)?;
        }
        self.picking.warn_if_no_joints(&document);
        let mut editor = Editor::new(document);
        editor.set_sizes(self.sizes.or_default());
        editor.handle(Event::Command(Command::PickBy(self.picking.proxy)));
        editor.handle(Event::Layout(layout));
        let list = editor.draw_list();
        let Rendering { adapter, drawn, picture } =
            AdapterSearch::headless(|gpu| self.render(gpu, &list))?;
        let document = editor.document();
        let report = with_progress_bar(|progress| {
            let sabotage = verify::Sabotage { shift: self.shift, mistake: None };
            verify::compare(editor.picker(), &list.views, &drawn, sabotage, progress)
        })?;

        let printed = output.print(
            || report_record(document, &report, &adapter),
            || describe(document, &report, &adapter),
        );
        // The exit status must give the outcome even if nobody reads the report.
        ignore_closed_output(printed)?;
        if let Some((path, mut picture)) = self.output.as_ref().zip(picture) {
            report.mark(&mut picture);
            picture.save(path)?;
        }
        Ok(report.outcome())
    }

    fn render(&self, gpu: &Gpu, list: &DrawList) -> Result<Rendering> {
        let wants_picture = self.output.is_some();
        let mut renderer = Renderer::offscreen(gpu);
        let until = if wants_picture { Until::Smooth } else { Until::Centered };
        with_progress_bar(|progress| renderer.finish(list, until, progress))?;
        let drawn = Drawn::render(&mut renderer, list)?;
        let picture = if wants_picture { Some(renderer.snapshot(list, |_| ())?) } else { None };
        Ok(Rendering { adapter: gpu.name(), drawn, picture })
    }

    fn layout(&self) -> Result<Layout> {
        let whole_window = Layout::without_panels(self.size);
        let Some(viewport) = self.viewport else { return Ok(whole_window) };
        if let Some(overhang) = values::viewport_overhang(viewport, self.size) {
            bail!(overhang);
        }
        let corner = viewport.top_left();
        let size = viewport.size();
        let is_in_whole_pixels = corner.floor() == corner && size.floor() == size;
        ensure!(is_in_whole_pixels, "--viewport must be in whole pixels");
        ensure!(size.min_element() > 0.0, "--viewport has no area, so there is nothing to verify");
        Ok(Layout { area_corner: corner.as_uvec2(), area_size: size.as_uvec2(), ..whole_window })
    }
}

fn report_record(document: &Document, report: &Report, adapter: &str) -> impl Serialize {
    let sample_record = |Sample { piece, triangle, element, depth }: Sample| {
        record! {
            // A faulty GPU may draw an id that names no piece. Its record then has none of a piece's keys.
            #[flatten] piece: document.try_piece(piece).map(piece_record),
            #[flatten] triangle: triangle.map(|triangle| record! { triangle }),
            #[flatten] element: element.map(element_record),
            depth,
        }
    };
    record! {
        #[flatten] counts: report.counts,
        outcome: report.outcome(),
        cannot_tell: &report.inconclusive_reasons,
        tessellated: report.tessellated,
        first_wrong: Vec::from_iter(report.first_wrong.iter().map(|mismatch| record! {
            pixel: mismatch.pixel,
            gpu: mismatch.gpu.map(sample_record),
            cpu: mismatch.cpu.map(sample_record),
            #[flatten] second_drawing: mismatch.tessellated.map(|sample| record! {
                tessellated: sample.map(sample_record),
            }),
        })),
        adapter,
    }
}

fn describe(document: &Document, report: &Report, adapter: &str) -> String {
    let mut out = format!("{}\ndrawn by {adapter}\n", report.counts);
    if report.tessellated > 0 {
        let pixels = text::count(report.tessellated, "pixel");
        _ = writeln!(out, "{pixels} also compared with the volumes as plain triangles");
    }
    if report.outcome() == VerifyOutcome::Proved {
        out += "proved: what is drawn is what is picked\n";
    }
    for reason in &report.inconclusive_reasons {
        _ = writeln!(out, "cannot tell: {reason}");
    }
    for &Mismatch { pixel: [x, y], gpu, cpu, tessellated } in &report.first_wrong {
        let gpu = describe_sample(document, gpu);
        let cpu = describe_sample(document, cpu);
        _ = write!(out, "wrong at {x},{y}: drew {gpu}, picked {cpu}");
        if let Some(sample) = tessellated {
            _ = write!(out, ", but plain triangles show {}", describe_sample(document, sample));
        }
        out.push('\n');
    }
    let unlisted = report.counts.wrong - report.first_wrong.len();
    if unlisted > 0 {
        _ = writeln!(out, "and {} more", text::grouped(unlisted));
    }
    out
}

fn describe_sample(document: &Document, sample: Option<Sample>) -> String {
    let Some(Sample { piece, triangle, element, depth }) = sample else {
        return "nothing".to_owned();
    };
    let name = document.try_piece(piece).map_or("an unknown object".into(), |piece| piece.name());
    let name = text::printable(&name);
    let depth = text::number(depth, FULL_DIGITS);
    let primitive = triangle.map(|index| ("triangle", index)).or(element.map(text::element));
    match primitive {
        Some((noun, index)) => format!("{name}, {noun} {index}, at depth {depth}"),
        None => format!("{name} at depth {depth}"),
    }
}
