//! Queries: lists of numbers, from `--at` or from standard input.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use anyhow::{Context, Result, anyhow, ensure};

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
    let mut stdin = io::stdin().lock();
    if stdin.is_terminal() {
        _ = writeln!(io::stderr(), "Type {form} on each line, and end with Ctrl+D.");
    }
    for number in 1u64.. {
        let place = || format!("line {number} of standard input");
        let Some(line) = read_line(&mut stdin).with_context(place)? else { break };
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
    let word = comment.split([',', ';', ' ', '\t', '\r', '\n']).next().unwrap_or_default();
    let is_failed_cell =
        word == "N/A" || (word.ends_with(['!', '?']) && word == word.to_uppercase());
    if is_failed_cell { line } else { query }
}

fn read_line(input: &mut impl BufRead) -> Result<Option<String>> {
    let (mut line, limit) = (Vec::new(), limits::QUERY_LINE_BYTES);
    if input.take(limit as u64 + 1).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    ensure!(
        line.len() <= limit || line.ends_with(b"\n"),
        "it is longer than the limit of {limit} bytes"
    );
    ensure!(!line.contains(&0), "it is not plain text; if it is UTF-16, send it as UTF-8");
    Ok(Some(String::from_utf8_lossy(&line).into_owned()))
}
