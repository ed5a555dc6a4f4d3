//! The text at the start of a PLY file, which says what the rest holds.

use anyhow::{Context, Result, bail, ensure};

use crate::app::import::lines::{self, Line, Lines, expected};
use crate::app::import::scalar::Scalar;

const END: &[u8] = b"end_header";

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Text,
    Binary { big_endian: bool },
}

pub struct Property {
    /// In lower case, as an element's is.
    pub name: String,
    pub scalar: Scalar,
    /// For a list: what its length is stored as.
    pub length: Option<Scalar>,
}

pub struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

impl Element {
    /// The place of the first property that has one of these names, and is a list or is not.
    pub fn find(&self, names: &[&str], is_list: bool) -> Option<usize> {
        let wanted = |property: &Property| {
            names.contains(&&*property.name) && property.length.is_some() == is_list
        };
        self.properties.iter().position(wanted)
    }
}

pub struct Header {
    pub storage: Storage,
    pub elements: Vec<Element>,
    /// With its last line end.
    pub bytes: usize,
}

impl Header {
    pub fn read(file: &[u8]) -> Result<Self> {
        let start = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file).trim_ascii_start();
        ensure!(
            start.get(..3).is_some_and(|word| word.eq_ignore_ascii_case(b"ply")),
            "it does not start with \"ply\""
        );
        let bytes = length(file).context("it is cut short: its header has no \"end_header\"")?;
        let (mut storage, mut elements) = (None, Vec::new());
        for line in Lines::new(&String::from_utf8_lossy(&file[..bytes])) {
            line.read(|line| read_line(line, &mut storage, &mut elements))?;
        }
        Ok(Self { storage: storage.context("its header has no \"format\"")?, elements, bytes })
    }
}

fn length(file: &[u8]) -> Option<usize> {
    let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let mut length = 0;
    let is_last = |line: &&[u8]| {
        length += line.len();
        line.trim_ascii_start().get(..END.len()).is_some_and(|word| word.eq_ignore_ascii_case(END))
    };
    let last = file.split_inclusive(is_line_end).find(is_last)?;
    // Binary data may begin with a line feed, so only the first line can tell whether one belongs here.
    let first_end = &file[file.iter().position(is_line_end).unwrap_or(0)..];
    let has_lone_returns = first_end.starts_with(b"\r") && !first_end.starts_with(b"\r\n");
    let has_pair = !has_lone_returns && last.ends_with(b"\r") && file.get(length) == Some(&b'\n');
    Some(length + usize::from(has_pair))
}

fn read_line(
    line: &Line,
    storage: &mut Option<Storage>,
    elements: &mut Vec<Element>,
) -> Result<()> {
    let lower = line.text().to_ascii_lowercase();
    let mut words = lines::words(&lower);
    match words.next() {
        Some("format") => {
            *storage = Some(match words.next() {
                Some("ascii") => Storage::Text,
                Some("binary_little_endian") => Storage::Binary { big_endian: false },
                Some("binary_big_endian") => Storage::Binary { big_endian: true },
                other => bail!(expected("ascii, binary_little_endian or binary_big_endian", other)),
            });
        }
        Some("element") => {
            let (name, count) = (words.next().unwrap_or("").to_owned(), words.next());
            let count = count
                .and_then(|count| count.parse().ok())
                .ok_or_else(|| expected("a count", count))?;
            elements.push(Element { name, count, properties: Vec::new() });
        }
        Some("property") => {
            let element = elements.last_mut().context("a property comes before any element")?;
            let (length, scalar) = match words.next() {
                Some("list") => (Some(scalar(words.next())?), scalar(words.next())?),
                word => (None, scalar(word)?),
            };
            let name = words.next().ok_or_else(|| expected("a name", None))?.to_owned();
            element.properties.push(Property { name, scalar, length });
        }
        // Comments, which not every program marks as such.
        _ => {}
    }
    Ok(())
}

fn scalar(word: Option<&str>) -> Result<Scalar> {
    Ok(match word {
        Some("char" | "int8") => Scalar::I8,
        Some("uchar" | "uint8") => Scalar::U8,
        Some("short" | "int16") => Scalar::I16,
        Some("ushort" | "uint16") => Scalar::U16,
        Some("int" | "int32") => Scalar::I32,
        Some("uint" | "uint32") => Scalar::U32,
        Some("float" | "float32") => Scalar::F32,
        Some("double" | "float64") => Scalar::F64,
        _ => bail!(expected("a type such as float or uchar", word)),
    })
}
