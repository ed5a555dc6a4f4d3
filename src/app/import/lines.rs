//! Text formats, as people save them: any encoding and line ending, comments and continuations.

use std::borrow::Cow;

use anyhow::{Result, anyhow, bail};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_8};
use glam::Vec3;

use crate::app::progress::{Cancelled, Progress};
use crate::app::text;

/// Enough of the words that are not ASCII to tell their encoding.
const WORDS_SAMPLED: usize = 1000;

/// Names its encoding too. Unless it is Unicode, that is `likely`, or else a guess from its words.
pub fn decode<'a>(
    bytes: &'a [u8],
    likely: Option<&'static Encoding>,
) -> (Cow<'a, str>, &'static Encoding) {
    if let Ok(text) = str::from_utf8(bytes) {
        return (text.trim_start_matches('\u{feff}').into(), UTF_8);
    }
    let guess = || {
        let words = bytes.split_inclusive(u8::is_ascii_whitespace).filter(|word| !word.is_ascii());
        let words = words.take(WORDS_SAMPLED);
        if words.clone().all(is_korean) {
            return EUC_KR;
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        for word in words {
            detector.feed(&word[..word.len().min(WORDS_SAMPLED)], false);
        }
        detector.guess(None, Utf8Detection::Allow)
    };
    let (text, encoding, _) =
        likely.filter(|&likely| likely != UTF_8).unwrap_or_else(guess).decode(bytes);
    (text, encoding)
}

/// Whether all of it that is not ASCII is common syllables of EUC-KR, with no Latin letter before them.
/// A name of one or two is too little for the detector's statistics.
fn is_korean(word: &[u8]) -> bool {
    let (mut rest, mut follows_letter) = (word, false);
    loop {
        (rest, follows_letter) = match rest {
            [] => return true,
            [byte @ 0..=0x7f, rest @ ..] => (rest, byte.is_ascii_alphabetic()),
            [0xb0..=0xc8, 0xa1..=0xfe, rest @ ..] if !follows_letter => (rest, false),
            _ => return false,
        };
    }
}

/// A line that is not blank, without its comment.
pub struct Line<'a> {
    /// The first is 1.
    pub number: usize,
    text: Cow<'a, str>,
}

impl Line<'_> {
    /// The first word, and the rest.
    pub fn split(&self) -> (&str, &str) {
        let (keyword, rest) = self.text.split_once(char::is_whitespace).unwrap_or((&self.text, ""));
        (keyword, rest.trim_start())
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Runs `read`, and puts the line's number on its error.
    pub fn read<T>(&self, read: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        read(self).map_err(|error| error.context(format!("line {}", self.number)))
    }
}

pub struct Lines<'a> {
    rest: &'a str,
    length: usize,
    number: usize,
    next_report: usize,
    /// Whether a backslash at the end of a line joins the next one on.
    joins: bool,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        // Padding, and the mark that ended a file under DOS.
        let rest = text.trim_end_matches(['\0', '\u{1a}']);
        Self { rest, length: rest.len(), number: 0, next_report: 0, joins: false }
    }

    pub fn with_continuations(self) -> Self {
        Self { joins: true, ..self }
    }

    /// Call it for each line.
    pub fn report(&mut self, progress: &Progress) -> Result<(), Cancelled> {
        const LINES_PER_REPORT: usize = 4096;
        if self.number < self.next_report {
            return Ok(());
        }
        self.next_report = self.number + LINES_PER_REPORT;
        progress.set("Reading", 1.0 - self.rest.len() as f32 / self.length.max(1) as f32)
    }

    fn next_in_file(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() {
            return None;
        }
        let end = self.rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
        let (line, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or("");
        self.number += 1;
        // Files that were joined have a byte order mark in the middle.
        Some(without_comment(line.trim_start_matches('\u{feff}').trim()))
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let first = std::iter::from_fn(|| self.next_in_file()).find(|line| !line.is_empty())?;
        let mut line = Line { number: self.number, text: first.into() };
        while self.joins && line.text.ends_with('\\') {
            let text = line.text.to_mut();
            text.pop();
            text.extend([" ", self.next_in_file().unwrap_or("")]);
        }
        if let Cow::Owned(text) = &mut line.text {
            *text = text.trim().to_owned();
        }
        Some(line)
    }
}

/// A `#` within a word or before a digit stays, for names such as `Material #25`.
fn without_comment(line: &str) -> &str {
    let starts_comment = |&at: &usize| {
        let (before, after) = (&line[..at], &line[at + 1..]);
        before.is_empty()
            || before.ends_with(char::is_whitespace)
                && !after.starts_with(|c: char| c.is_ascii_digit())
    };
    let start = line.match_indices('#').map(|(at, _)| at).find(starts_comment);
    start.map_or(line, |start| line[..start].trim_end())
}

/// Of text that holds no names, so that any `#` starts a comment. The exception is `1.#INF`, which
/// must not pass for 1.
pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let comment = text.match_indices('#').find(|&(at, _)| !text[..at].ends_with('.'));
    text[..comment.map_or(text.len(), |(at, _)| at)].split_whitespace()
}

pub fn expected(what: &str, found: Option<&str>) -> anyhow::Error {
    match found {
        Some(word) => anyhow!("expected {what}, found \"{}\"", text::excerpt(word)),
        None => anyhow!("expected {what}, but the line ends"),
    }
}

pub fn coordinate(word: Option<&str>) -> Result<f32> {
    match word.map(str::parse::<f32>) {
        Some(Ok(number)) if number.is_finite() => Ok(number),
        Some(Ok(_)) => bail!(expected("a finite number", word)),
        _ if word.is_some_and(|word| word.contains(',')) => {
            bail!(expected("a number with a decimal point and no comma", word))
        }
        _ => bail!(expected("a number", word)),
    }
}

pub fn position<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<Vec3> {
    Ok(Vec3::new(coordinate(words.next())?, coordinate(words.next())?, coordinate(words.next())?))
}

/// For what bears only on looks: `None` unless the next words are three numbers.
pub fn triple<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Vec3> {
    let mut next = || words.next()?.parse().ok();
    Some(Vec3::new(next()?, next()?, next()?))
}
