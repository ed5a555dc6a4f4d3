//! Where a document's text comes from: a file, or the binary itself.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Document, scene_file};
use crate::app::progress::Progress;
use crate::app::{limits, text};

const MODEL_EXTENSIONS: [&str; 5] = ["gltf", "glb", "obj", "stl", "ply"];

impl Document {
    pub fn showcase() -> Result<Self> {
        Self::parse("Showcase", include_str!("../../../assets/showcase.json"))
    }

    /// `name` stands for the text in the title and in errors.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        Self::parse_with(name, text, &Progress::default())
    }

    fn parse_with(name: &str, text: &str, progress: &Progress) -> Result<Self> {
        scene_file::read(name, text, progress).map_err(|mistake| anyhow!("{name}:{mistake}"))
    }

    pub fn open(path: &Path, progress: &Progress) -> Result<Self> {
        let name = text::printable(&path.to_string_lossy());
        let extension = path.extension().unwrap_or_default();
        if MODEL_EXTENSIONS.iter().any(|model| extension.eq_ignore_ascii_case(model)) {
            bail!("{name} is a model, and this version opens scene files only");
        }
        let text = read(path).and_then(decode).with_context(|| format!("cannot read {name}"))?;
        let title = text::printable(&path.file_name().unwrap_or_default().to_string_lossy());
        Ok(Self { title, ..Self::parse_with(&name, &text, progress)? })
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let limit = limits::SCENE_FILE_BYTES;
    let check = |size: u64| {
        ensure!(size <= limit, "it is larger than the limit of {} MiB", limit >> 20);
        Ok(())
    };
    let file = File::open(path)?;
    check(file.metadata()?.len())?;
    // A pipe has no size to ask for.
    let mut bytes = Vec::new();
    check(file.take(limit + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

/// UTF-8, or the UTF-16 with a byte order mark that Windows tools write.
fn decode(bytes: Vec<u8>) -> Result<String> {
    let unit: fn([u8; 2]) -> u16 = match bytes[..] {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => {
            return String::from_utf8(bytes).map_err(|error| {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = valid.split(|&byte| byte == b'\n').count();
                anyhow!("line {line} is not UTF-8 text; save the file as UTF-8")
            });
        }
    };
    let (pairs, rest) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
    text.ok().filter(|_| rest.is_empty()).context("it starts as UTF-16 text, but is broken")
}
