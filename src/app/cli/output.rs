//! Standard output, as text or as JSON Lines.

use std::fmt;
use std::io::{self, Write as _};

use anyhow::{Context, Result};
use serde::Serialize;

use crate::app::text::inert_json;

/// A JSON object, written as a struct expression with no name. Unlike `serde_json::json!`, it keeps the
/// order of its keys and an `f32`'s digits. `#[flatten]` puts a value's own keys, if any, in its place.
macro_rules! record {
    ($($(#[$how:ident])? $key:ident $(: $value:expr)?),* $(,)?) => {{
        #[allow(non_camel_case_types)]
        {
            #[derive(serde::Serialize)]
            struct Record<$($key),*> { $($(#[serde($how)])? $key: $key),* }
            Record { $($key $(: $value)?),* }
        }
    }};
}
pub(super) use record;

/// Standard output is a pipe whose reader has gone.
#[derive(Debug)]
pub struct Closed;

impl fmt::Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("standard output was closed")
    }
}

impl std::error::Error for Closed {}

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints one answer in the chosen form, and flushes it for whoever is waiting.
    pub fn print<R: Serialize>(
        self,
        record: impl FnOnce() -> R,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        print_text(&if self.json { inert_json(serde_json::to_string(&record())?) } else { text() })
    }
}

/// Prints text as it is, with or without `--json`.
pub fn print_text(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{}", text.trim_end_matches('\n')).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(Closed.into()),
        written => written.context("cannot write to standard output"),
    }
}
