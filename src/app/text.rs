//! Vectors, names, JSON and warnings, written for people, beside all that the library's own module has.

use std::io::{self, Write};
use std::path::Path;

use glam::{DVec2, DVec3};

pub use crate::text::*;

pub fn vector(value: impl Into<DVec3>, digits: usize) -> String {
    let [x, y, z] = value.into().to_array().map(|part| number(part, digits));
    format!("({x}, {y}, {z})")
}

pub fn pair(value: impl Into<DVec2>, digits: usize) -> String {
    let [x, y] = value.into().to_array().map(|part| number(part, digits));
    format!("({x}, {y})")
}

pub fn size(value: DVec2, digits: usize) -> String {
    format!("{} x {}", number(value.x, digits), number(value.y, digits))
}

/// JSON allows some characters in strings that a terminal acts on. Escaped, they mean the same.
pub fn inert_json(json: String) -> String {
    if !json.contains(is_active) {
        return json;
    }
    let mut escaped = String::new();
    for c in json.chars() {
        if is_active(c) { escaped += &format!("\\u{:04x}", u32::from(c)) } else { escaped.push(c) }
    }
    escaped
}

/// Text that names keys, as this system has them.
pub fn keys(text: &str) -> String {
    if cfg!(target_os = "macos") { text.replace("Ctrl", "Cmd") } else { text.to_owned() }
}

/// Prints a warning on standard error.
pub fn warn(message: &str) {
    _ = writeln!(io::stderr(), "warning: {message}");
}

/// The last part of a path, or all of it if it has none.
pub fn file_name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

/// The known word that `word` is most likely a misspelling of, and the edits between them.
pub fn nearest<'a>(
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<(&'a str, usize)> {
    let word = excerpt(word).to_lowercase();
    let scored = known.into_iter().map(|known| (known, strsim::damerau_levenshtein(&word, known)));
    // For each letter, or a short word would be near to everything.
    scored.min_by_key(|&(known, edits)| edits * 1000 / known.len().max(word.len()).max(1))
}

/// The word for a kind of element, which is also its key in JSON, and its number.
pub fn element(element: crate::Element) -> (&'static str, usize) {
    match element {
        crate::Element::Vertex(index) => ("vertex", index),
        crate::Element::Segment(index) => ("segment", index),
    }
}
