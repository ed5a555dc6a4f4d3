//! `raypick diagnose`: names the mistake in another program's picking, from a log of its clicks.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::output::{Output, ignore_closed_output, record};
use super::output_path::{ensure_not_the_log, png_path};
use super::progress_bar::with_progress_bar;
use crate::app::diagnose::{Api, Conventions, Diagnosis, Log};
use crate::app::text;

#[derive(clap::Args)]
#[command(after_help = r#"A line of the log is one click:
  {"cursor": [x, y], "window": [w, h], "view": [16 numbers], "projection": [16 numbers], "origin": [x, y, z], "direction": [x, y, z]}
It may have "viewport": [x, y, w, h] and "scale_factor" too, and "object", "model" and "distance" for your hit test.
docs/diagnose.md has all keys, and docs/logging has code that writes them."#)]
pub struct DiagnoseArgs {
    /// What your program logged for some clicks, or - for standard input
    log: PathBuf,
    /// The graphics API that it draws with
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    api: Api,
    /// Its depth is 1 at the near plane
    #[arg(long)]
    reversed_depth: bool,
    /// Draw the viewport, with an arrow from each click to where its ray went
    #[arg(short, long, value_name = "PICTURE.png", value_parser = png_path)]
    output: Option<PathBuf>,
}

impl DiagnoseArgs {
    pub fn run(self, output: Output) -> Result<()> {
        let log_file = (self.log.as_os_str() != "-").then_some(self.log.as_path());
        if let Some(path) = &self.output {
            ensure_not_the_log(path, log_file)?;
        }
        let log = with_progress_bar(|progress| match log_file {
            Some(path) => Log::open(path, progress),
            None => Log::read("standard input", io::stdin(), None, progress),
        })?;
        let conventions = Conventions { api: self.api, reversed_depth: self.reversed_depth };
        let diagnosis = with_progress_bar(|progress| Diagnosis::new(&log, conventions, progress))?;
        let legend = match &self.output {
            Some(path) => format!("\nIn {}: {}", text::path(path), Diagnosis::LEGEND),
            None => String::new(),
        };
        let printed =
            output.print(|| diagnosis_record(&log, &diagnosis), || diagnosis.text() + &legend);
        // The picture is still written if nobody reads the text.
        ignore_closed_output(printed)?;
        if let Some(path) = &self.output {
            diagnosis.picture().save(path)?;
        }
        Ok(())
    }
}

fn diagnosis_record(log: &Log, diagnosis: &Diagnosis) -> impl Serialize {
    record! {
        verdict: diagnosis.verdict(),
        mistakes: diagnosis.mistakes(),
        #[flatten] offset: diagnosis.offset().map(|offset| record! { offset }),
        #[flatten] size: diagnosis.size().map(|size| record! { size }),
        #[flatten] rectangle: diagnosis.rectangle().map(|rectangle| record! { rectangle }),
        #[flatten] pattern: diagnosis.pattern().map(|pattern| record! { pattern }),
        error_pixels: diagnosis.error_pixels.min(f32::MAX.into()) as f32,
        also: diagnosis.rival_mistakes(),
        questions: &diagnosis.questions,
        compared: diagnosis.compared(),
        tested: diagnosis.tested(),
        skipped: log.skipped,
        unknown_keys: &log.unknown_keys,
        notes: diagnosis.notes(),
        rays: Vec::from_iter(diagnosis.rays().map(|[origin, direction]| record! { origin, direction })),
    }
}
