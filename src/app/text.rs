//! Numbers and users' text, written for people.

use std::fmt::Write;
use std::path::Path;

use glam::{DVec3, Vec2};

/// All that an `f32` holds.
pub const FULL_DIGITS: usize = 7;

/// `value` to `digits` significant digits, with no trailing zeros. Whole digits are all kept.
pub fn number(value: impl Into<f64>, digits: usize) -> String {
    let value: f64 = value.into();
    if value == 0.0 {
        return "0".to_owned();
    }
    if !value.is_finite() {
        return value.to_string();
    }
    let trim = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
            .to_owned()
    };
    let exponent = value.abs().log10().floor() as i32;
    if (-4..9).contains(&exponent) {
        let decimals = (digits as i32 - 1 - exponent).max(0) as usize;
        trim(&format!("{value:.decimals$}"))
    } else {
        let scientific = format!("{value:.*e}", digits - 1);
        let (mantissa, power) = scientific.split_once('e').unwrap_or((&scientific, "0"));
        format!("{}e{power}", trim(mantissa))
    }
}

pub fn vector(value: impl Into<DVec3>, digits: usize) -> String {
    let [x, y, z] = value.into().to_array().map(|part| number(part, digits));
    format!("({x}, {y}, {z})")
}

pub fn pair(value: Vec2, digits: usize) -> String {
    format!("({}, {})", number(value.x, digits), number(value.y, digits))
}

/// "1 object", "12,000 objects".
pub fn count(amount: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(amount), if amount == 1 { "" } else { "s" })
}

pub fn grouped(amount: usize) -> String {
    match amount {
        0..1000 => amount.to_string(),
        _ => format!("{},{:03}", grouped(amount / 1000), amount % 1000),
    }
}

/// Whether a terminal would act on it rather than show it: controls, line separators, and the
/// marks that reorder text.
pub fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Users' text on one line, with every active character spelled out.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_active(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// JSON allows some characters in strings that a terminal acts on. Escaped, they mean the same.
pub fn inert_json(json: String) -> String {
    if !json.contains(is_active) {
        return json;
    }
    json.chars().fold(String::new(), |mut escaped, c| {
        if is_active(c) {
            _ = write!(escaped, "\\u{:04x}", u32::from(c))
        } else {
            escaped.push(c)
        }
        escaped
    })
}

pub fn path(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// The last part of a path, or all of it if it has none.
pub fn file_name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

/// The start of users' text, to quote in a message.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => printable(&text[..end]) + "...",
        None => printable(text),
    }
}

/// The name of a file that another one names, in quotes. Of a long one, the end says the most.
pub fn quoted_name(name: &str) -> String {
    const MAX_CHARS: usize = 100;
    match name.char_indices().nth_back(MAX_CHARS) {
        Some((start, _)) => format!("\"...{}\"", printable(&name[start..])),
        None => format!("\"{}\"", printable(name)),
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_significant_digits_at_any_size() {
        for (value, expected) in [
            (-0.0, "0"),
            (100.0, "100"),
            (0.123456, "0.1235"),
            (-9.99999, "-10"),
            (123456.7, "123457"),
            (1.5e-9, "1.5e-9"),
            (3e20, "3e20"),
            (f64::NEG_INFINITY, "-inf"),
        ] {
            assert_eq!(number(value, 4), expected);
        }
        assert_eq!(count(1_002_003, "pixel"), "1,002,003 pixels");
    }

    #[test]
    fn active_characters_are_spelled_out() {
        assert_eq!(printable("공\n\u{1b}[2J\u{202e}"), "공\\n\\u{1b}[2J\\u{202e}");
    }
}
