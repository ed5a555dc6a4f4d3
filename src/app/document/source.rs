//! Where a document comes from: a scene file, a model, or the binary itself.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use glam::{DAffine3, DMat3, DVec3};

use super::{Body, Document, PlacedModel, Properties, Purpose, scene_file};
use crate::app::import::{self, Format, Model};
use crate::app::progress::Progress;
use crate::app::{limits, text};

/// The share of opening a lone model that is done before it is put in a scene.
const SHARE_FOR_MODEL: f32 = 0.95;

/// Which of a model's axes points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Up {
    /// As in glTF
    #[default]
    Y,
    /// As in most CAD files
    Z,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Opening {
    pub purpose: Purpose,
    /// For a model that is opened by itself. A scene file turns its own.
    pub up: Up,
}

impl Document {
    pub fn showcase() -> Result<Self> {
        Self::parse("Showcase", include_str!("../../../assets/showcase.json"))
    }

    /// `name` stands for the text in the title and in errors.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let read =
            scene_file::read(name, text, Path::new(""), Purpose::Drawing, &Progress::default());
        read.map_err(|mistake| anyhow!("{name}:{mistake}"))
    }

    pub fn open(path: &Path, opening: Opening, progress: &Progress) -> Result<Self> {
        let (name, title) = (text::path(path), text::file_name(path));
        if let Some(format) = Format::of(path) {
            let model =
                Model::open(path, format, opening.purpose, &progress.part(0.0, SHARE_FOR_MODEL))?;
            let (stem, rest) =
                (path.file_stem().unwrap_or_default(), progress.part(SHARE_FOR_MODEL, 1.0));
            let document =
                Self::new(title).with_model(model, &stem.to_string_lossy(), opening.up, &rest);
            return document.with_context(|| format!("cannot open {name}"));
        }
        let text = read_scene(path).with_context(|| format!("cannot read {name}"))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        scene_file::read(&title, &text, folder, opening.purpose, progress)
            .map_err(|mistake| anyhow!("{name}:{mistake}"))
    }

    fn with_model(mut self, model: Model, name: &str, up: Up, progress: &Progress) -> Result<Self> {
        let most = limits::DRAWN_TRIANGLES;
        ensure!(
            model.triangles() <= most,
            "its instances are past the limit of {}",
            text::count(most, "triangle")
        );
        self.warnings.clone_from(&model.warnings);
        if model.parts.is_empty() {
            return Ok(self);
        }
        let turn = match up {
            Up::Y => DMat3::IDENTITY,
            Up::Z => DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y),
        };
        let placed = PlacedModel::new(Arc::new(model), DAffine3::from_mat3(turn), BTreeMap::new())?;
        let properties = Properties { name: Some(name.into()), ..Properties::default() };
        Ok(self.extended(vec![(Body::Model(Arc::new(placed)), properties)], progress)?)
    }
}

/// A scene file may have any name, so another kind of file is known only by what is in it.
fn read_scene(path: &Path) -> Result<String> {
    let text = decode(import::read_whole(path, limits::SCENE_FILE_BYTES)?);
    let is_named_json =
        path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("json"));
    let starts_as_json = text
        .as_ref()
        .is_ok_and(|text| text.trim_start_matches('\u{feff}').trim_start().starts_with('{'));
    ensure!(
        is_named_json || starts_as_json,
        "it is neither a scene file (JSON) nor a model ({})",
        Format::LISTED
    );
    text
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
