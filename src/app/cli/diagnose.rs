//! `raypick diagnose`

use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::bar::with_bar;
use super::output::{Closed, Output, record};
use super::picture::{check_spares_log, png_path};
use crate::app::diagnose::{Api, Conventions, Diagnosis, Log};
use crate::app::{limits, text};

#[derive(clap::Args)]
#[command(after_help = r#"A line of the log is one click:
  {"cursor": [x, y], "window": [w, h], "view": [16 numbers], "projection": [16 numbers], "origin": [x, y, z], "direction": [x, y, z]}
It may have "viewport": [x, y, w, h] and "scale_factor" too. docs/diagnose.md has code that writes it."#)]
pub struct Diagnose {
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

fn standard_input() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin()
        .take(limits::LOG_BYTES + 1)
        .read_to_end(&mut bytes)
        .context("cannot read standard input")?;
    ensure!(
        bytes.len() as u64 <= limits::LOG_BYTES,
        "standard input is longer than the limit of {} bytes",
        limits::LOG_BYTES
    );
    Ok(bytes)
}

impl Diagnose {
    pub fn run(self, output: Output) -> Result<()> {
        let log_file = Some(&*self.log).filter(|path| path.as_os_str() != "-");
        if let Some(path) = &self.output {
            check_spares_log(path, log_file)?;
        }
        let piped = log_file.is_none().then(standard_input).transpose()?;
        let log = with_bar(|progress| match piped {
            Some(bytes) => Log::parse("standard input", &text::decode(&bytes), progress),
            None => Log::open(&self.log, progress),
        })?;
        let conventions = Conventions { api: self.api, reversed_depth: self.reversed_depth };
        let diagnosis = with_bar(|progress| Diagnosis::new(&log, conventions, progress))?;
        let legend = self
            .output
            .as_ref()
            .map(|path| format!("\nIn {}: {}", text::path(path), Diagnosis::LEGEND));
        let printed = output
            .print(|| record(&log, &diagnosis), || diagnosis.text() + &legend.unwrap_or_default());
        // With nobody reading, the picture is still wanted.
        printed.or_else(|error| if error.is::<Closed>() { Ok(()) } else { Err(error) })?;
        self.output.map_or(Ok(()), |path| diagnosis.picture().save(&path))
    }
}

fn record(log: &Log, diagnosis: &Diagnosis) -> impl Serialize {
    record! {
        verdict: diagnosis.verdict(),
        mistakes: diagnosis.mistakes(),
        #[flatten] offset: diagnosis.offset().map(|offset| record! { offset }),
        #[flatten] size: diagnosis.size().map(|size| record! { size }),
        #[flatten] pattern: diagnosis.pattern().map(|pattern| record! { pattern }),
        error_pixels: diagnosis.error_pixels.min(f32::MAX.into()) as f32,
        also: diagnosis.also(),
        compared: diagnosis.compared(),
        skipped: log.skipped,
        unknown_keys: &log.unknown_keys,
        notes: diagnosis.notes(),
        rays: Vec::from_iter(diagnosis.rays().map(|[origin, direction]| record! { origin, direction })),
    }
}
