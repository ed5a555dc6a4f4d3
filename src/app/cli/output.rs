//! Standard output, as text or as JSON Lines.

use std::fmt;
use std::io::{self, Write as _};

use anyhow::{Context, Result};
use serde::Serialize;

use crate::app::text::inert_json;

/// A JSON object, written as a struct expression with no name. Unlike `serde_json::json!`, it keeps the order of its
/// keys, and prints an `f32` with no more digits than it has. A field marked `#[flatten]` is replaced by its value's
/// own keys, or by nothing if that is `None`.
macro_rules! record {
    ($($(#[$attribute:ident])? $key:ident $(: $value:expr)?),* $(,)?) => {{
        #[allow(non_camel_case_types)]
        {
            #[derive(serde::Serialize)]
            struct Record<$($key),*> { $($(#[serde($attribute)])? $key: $key),* }
            Record { $($key $(: $value)?),* }
        }
    }};
}
pub(super) use record;

/// The error for when standard output is a pipe whose reader has gone.
#[derive(Debug)]
pub struct OutputClosed;

impl fmt::Display for OutputClosed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("standard output was closed")
    }
}

impl std::error::Error for OutputClosed {}

/// Lets a command go on after printing to a closed pipe, if it still has a file to write or an exit status to give.
pub fn ignore_closed_output(printed: Result<()>) -> Result<()> {
    match printed {
        Err(error) if error.is::<OutputClosed>() => Ok(()),
        result => result,
    }
}

/// The form in which a command prints its answers.
#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints one answer in the chosen form, and flushes it, since a program may wait for it before asking more.
    pub fn print<R: Serialize>(
        self,
        record: impl FnOnce() -> R,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        print_text(&if self.json { inert_json(serde_json::to_string(&record())?) } else { text() })
    }

    /// [`Self::print`] for one of several answers of many lines. As text, it is followed by an empty line.
    pub fn print_paragraph<R: Serialize>(
        self,
        record: impl FnOnce() -> R,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        self.print(record, text)?;
        if self.json { Ok(()) } else { print_text("") }
    }
}

/// Prints text as it is, with or without `--json`.
pub fn print_text(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{}", text.trim_end_matches('\n')).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(OutputClosed.into()),
        written => written.context("cannot write to standard output"),
    }
}
