//! Formats vectors, names, JSON and warnings for people. The library's own `text` module is re-exported here.

use std::io::{self, Write};
use std::path::Path;

use glam::{DVec2, DVec3};

use crate::model::PrimitiveCounts;
pub use crate::text::*;

pub fn vector(value: impl Into<DVec3>, digits: usize) -> String {
    let [x, y, z] = value.into().to_array().map(|component| number(component, digits));
    format!("({x}, {y}, {z})")
}

pub fn pair(value: impl Into<DVec2>, digits: usize) -> String {
    let [x, y] = value.into().to_array().map(|component| number(component, digits));
    format!("({x}, {y})")
}

/// The numbers of triangles, segments and points, in words.
pub fn primitives(PrimitiveCounts { triangles, segments, points, .. }: PrimitiveCounts) -> String {
    let counts = [(triangles, "triangle"), (segments, "segment"), (points, "point")];
    let nonzero = counts.into_iter().filter(|&(amount, _)| amount > 0);
    Vec::from_iter(nonzero.map(|(amount, noun)| count(amount, noun))).join(", ")
}

pub fn size(value: DVec2, digits: usize) -> String {
    format!("{} x {}", number(value.x, digits), number(value.y, digits))
}

/// Escapes the characters that JSON allows in a string but that a terminal would act on. The value stays the same.
pub fn inert_json(json: String) -> String {
    if !json.contains(is_control_like) {
        return json;
    }
    let mut escaped = String::new();
    for character in json.chars() {
        if is_control_like(character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Adapts the names of keyboard keys in a text to this operating system.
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

/// The candidate that `word` is most likely a misspelling of, and the edit distance between them.
pub fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<(&'a str, usize)> {
    let word = excerpt(word).to_lowercase();
    let scored = candidates
        .into_iter()
        .map(|candidate| (candidate, strsim::damerau_levenshtein(&word, candidate)));
    // Edits are counted per letter. Otherwise a short candidate would be near to every word.
    scored.min_by_key(|&(candidate, edits)| edits * 1000 / candidate.len().max(word.len()).max(1))
}

/// The word for a kind of element, which is also its key in JSON, and the element's index.
pub fn element(element: crate::Element) -> (&'static str, usize) {
    match element {
        crate::Element::Vertex(index) => ("vertex", index),
        crate::Element::Segment(index) => ("segment", index),
    }
}
