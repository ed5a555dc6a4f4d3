//! The command line. Each subcommand has a file, with a struct of its arguments whose `run` carries it out.
//!
//! clap takes `--help` from the doc comments and the field names of those structs, and `record!` takes JSON keys from
//! its field names, so users see all of these.

mod adapters;
mod answer;
mod cast;
mod choices;
mod diagnose;
mod explanation;
mod fit;
mod fit_record;
mod info;
mod open;
mod options;
mod output;
mod output_path;
mod path;
mod pick;
mod progress_bar;
mod queries;
mod render;
mod values;
mod verify;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{CommandFactory, Parser, Subcommand};

use crate::app::scene_file::SCHEMA;
use crate::app::verify::VerifyOutcome;
use output::Output;

const EXIT_NOT_PROVED: u8 = 1;
const EXIT_FAILURE: u8 = 2;

/// 3D mouse picking: what is drawn is what is picked, at every pixel.
///
/// With no command it opens a window, and prints a line for each click in the scene.
#[derive(Parser)]
#[command(
    name = "raypick",
    version,
    override_usage = "raypick [OPTIONS] [FILE]\n       raypick <COMMAND> [OPTIONS] [FILE]",
    after_help = "Exit status: 0 done (a miss is an answer), 1 verify found wrong pixels or cannot tell, 2 anything else."
)]
struct CliArgs {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[command(flatten)]
    window: open::OpenArgs,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Pick at window positions (needs no GPU)
    Pick(pick::PickArgs),
    /// Cast rays given in world space (needs no GPU)
    Cast(cast::CastArgs),
    /// Find the shortest way between points on the floors (needs no GPU)
    Path(path::PathArgs),
    /// Print counts, bounds, and the names of objects and parts (needs no GPU)
    Info(options::SourceArgs),
    /// Fit the tightest sphere, boxes and capsule around a model, and say how wrong each is (needs no GPU)
    Fit(fit::FitArgs),
    /// Draw one frame to a PNG file (needs no display)
    Render(render::RenderArgs),
    /// Compare the pick with what the GPU draws, at every pixel (needs no display)
    Verify(verify::VerifyArgs),
    /// List the graphics adapters in the order they are tried, and verify on each (needs no display)
    Adapters(adapters::AdaptersArgs),
    /// Name the mistake in your own picking, from a log of some clicks (needs no GPU)
    Diagnose(diagnose::DiagnoseArgs),
    /// Print the JSON Schema of scene files, for an editor to complete and check them by
    Schema,
    /// Print a script that makes a shell complete these commands
    Completions { shell: clap_complete::Shell },
}

pub fn run() -> ExitCode {
    dispatch(CliArgs::parse()).unwrap_or_else(|error| {
        // A reader that closes the pipe early, as `head` does, is not a failure.
        if error.is::<output::OutputClosed>() {
            return ExitCode::SUCCESS;
        }
        _ = writeln!(io::stderr(), "error: {error:#}");
        ExitCode::from(EXIT_FAILURE)
    })
}

fn dispatch(CliArgs { command, window, json }: CliArgs) -> Result<ExitCode> {
    let output = Output { json };
    if command.is_some() && window.has_any_argument() {
        bail!("the command has to come first, as in: raypick info scene.json");
    }
    match command {
        None => {
            window.check_for_misspelt_command(&CliArgs::command())?;
            window.run(output)?;
        }
        Some(CliCommand::Pick(args)) => args.run(output)?,
        Some(CliCommand::Cast(args)) => args.run(output)?,
        Some(CliCommand::Path(args)) => args.run(output)?,
        Some(CliCommand::Info(source)) => info::run(&source, output)?,
        Some(CliCommand::Fit(args)) => args.run(output)?,
        Some(CliCommand::Render(args)) => args.run(output)?,
        Some(CliCommand::Diagnose(args)) => args.run(output)?,
        Some(CliCommand::Adapters(args)) => args.run(output)?,
        Some(CliCommand::Schema) => output::print_text(SCHEMA)?,
        Some(CliCommand::Completions { shell }) => {
            // The script is buffered, because `generate` would panic on writing to a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CliArgs::command(), "raypick", &mut script);
            output::print_text(&String::from_utf8(script)?)?;
        }
        Some(CliCommand::Verify(args)) => {
            if args.run(output)? != VerifyOutcome::Proved {
                return Ok(ExitCode::from(EXIT_NOT_PROVED));
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}
