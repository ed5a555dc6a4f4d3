//! Queries: lists of numbers, from `--at` or from standard input.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytes;

use crate::app::{limits, text};

/// Exactly `N` numbers, separated by commas or semicolons, spaces or both. `form` names them, for messages.
pub fn numbers<const N: usize>(query: &str, form: &str) -> Result<[f32; N], String> {
    let mut numbers = Vec::with_capacity(N);
    // Beside semicolons a comma is a decimal one, and must not part a number in two.
    let separator = if query.contains(';') { ';' } else { ',' };
    for field in query.trim().trim_end_matches(separator).split(separator) {
        if field.trim().is_empty() {
            return Err(format!("expected {form}, but a number is missing"));
        }
        for word in field.split_whitespace() {
            let number =
                word.trim_matches('"').parse::<f32>().ok().filter(|number| number.is_finite());
            numbers.push(number.ok_or_else(|| {
                format!("expected a finite number, found \"{}\"", text::excerpt(word))
            })?);
        }
    }
    numbers
        .try_into()
        .map_err(|found: Vec<f32>| format!("expected {N} numbers, {form}, found {}", found.len()))
}

/// As an answer repeats it.
pub fn echo(query: &[f32]) -> String {
    query.iter().map(f32::to_string).collect::<Vec<_>>().join(",")
}

/// Hands `answer` each query of `given`, or if there are none each line of standard input, before
/// the next is read. Stops at the first that is bad.
pub fn for_each<const N: usize>(
    given: &[String],
    form: &str,
    mut answer: impl FnMut([f32; N]) -> Result<()>,
) -> Result<()> {
    let mut ask = |query: &str| answer(numbers(query, form).map_err(|message| anyhow!(message))?);
    if !given.is_empty() {
        return given.iter().try_for_each(|query| {
            ask(query).with_context(|| format!("--at {}", text::excerpt(query)))
        });
    }
    let stdin = io::stdin().lock();
    if stdin.is_terminal() {
        _ = writeln!(io::stderr(), "Type {form} on each line, and end with Ctrl+D.");
    }
    let mut lines =
        Lines { input: BufReader::new(DecodeReaderBytes::new(stdin)), follows_cr: false };
    for number in 1u64.. {
        let place = || format!("line {number} of standard input");
        let Some(line) = lines.next().with_context(place)? else { break };
        let query = without_comment(line.trim_start_matches('\u{feff}'));
        if query.contains(|c: char| !c.is_whitespace() && !",;".contains(c)) {
            ask(query).with_context(place)?;
        }
    }
    Ok(())
}

/// A spreadsheet's `#N/A` or `#DIV/0!` is no comment: skipping its line would shift all later answers.
fn without_comment(line: &str) -> &str {
    let Some((query, comment)) = line.split_once('#') else { return line };
    let word = comment.split([',', ';', ' ', '\t']).next().unwrap_or_default();
    let is_failed_cell =
        word == "N/A" || (word.ends_with(['!', '?']) && word == word.to_uppercase());
    if is_failed_cell { line } else { query }
}

/// Lines that end in LF, CR or both. Nothing is read past the end of the one that is asked for.
struct Lines<R> {
    input: R,
    follows_cr: bool,
}

impl<R: BufRead> Lines<R> {
    fn next(&mut self) -> Result<Option<String>> {
        let (mut line, limit) = (Vec::new(), limits::QUERY_LINE_BYTES);
        for byte in self.input.by_ref().bytes() {
            let byte = byte?;
            match (std::mem::replace(&mut self.follows_cr, byte == b'\r'), byte) {
                (true, b'\n') => {}
                (_, b'\n' | b'\r') => return Ok(Some(String::from_utf8_lossy(&line).into_owned())),
                (_, 0) => bail!("it is not plain text; UTF-16 has to start with a byte order mark"),
                _ => line.push(byte),
            }
            ensure!(line.len() <= limit, "it is longer than the limit of {limit} bytes");
        }
        Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into_owned()))
    }
}
