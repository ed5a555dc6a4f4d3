//! Where a document comes from: a scene file, a model, or the binary itself.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use glam::Vec3;

use super::models::Folders;
use super::values::turn_about;
use super::{
    Body, Document, Origin, PlacedModel, Pose, Properties, Purpose, SceneFile, scene_file,
};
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
        let folders = Folders { own: Path::new(""), of_link: None };
        let read = scene_file::read(name, text, folders, Purpose::Drawing, &Progress::default());
        read.map_err(|mistake| anyhow!("{name}:{mistake}"))
    }

    pub fn open(path: &Path, opening: Opening, progress: &Progress) -> Result<Self> {
        let (name, title) = (text::path(path), text::file_name(path));
        if let Some(format) = Format::of(path) {
            let model =
                Model::open(path, format, opening.purpose, &progress.part(0.0, SHARE_FOR_MODEL))?;
            let rest = progress.part(SHARE_FOR_MODEL, 1.0);
            let document = Self::new(title).with_model(model, path, opening.up, &rest);
            return document.with_context(|| format!("cannot open {name}"));
        }
        // Before the reading, so that a change meanwhile is noticed.
        let file = SceneFile::at(path);
        let text = read_scene(path).with_context(|| format!("cannot read {name}"))?;
        let (folder, behind_link) =
            (path.parent().unwrap_or(Path::new("")), import::folder_behind_link(path));
        let folders = Folders {
            own: behind_link.as_deref().unwrap_or(folder),
            of_link: behind_link.as_ref().map(|_| folder),
        };
        let read = scene_file::read(&title, &text, folders, opening.purpose, progress);

        Ok(Self { file, ..read.map_err(|mistake| anyhow!("{name}:{mistake}"))? })
    }

    fn with_model(
        mut self,
        model: Model,
        path: &Path,
        up: Up,
        progress: &Progress,
    ) -> Result<Self> {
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
        let pose = match up {
            Up::Y => Pose::IDENTITY,
            Up::Z => Pose { rotation: turn_about(Vec3::X, -90.0)?, ..Pose::IDENTITY },
        };
        let (folder, name) =
            (path.with_file_name(".").canonicalize()?, path.file_name().unwrap_or_default().into());
        let placed = PlacedModel::new(
            Arc::new(model),
            Arc::new(Origin::File { folder, name }),
            pose,
            BTreeMap::new(),
        )?;
        let properties = Properties {
            name: Some(path.file_stem().unwrap_or_default().to_string_lossy().into()),
            ..Properties::default()
        };
        Ok(self.extended(vec![(Body::Model(Arc::new(placed)), properties)], progress)?)
    }
}

/// A scene file may have any name, so another kind of file is known only by what is in it.
fn read_scene(path: &Path) -> Result<String> {
    let text = decode(import::read_whole(path, limits::SCENE_FILE_BYTES)?);
    let is_named_json = path.extension().is_none() || SceneFile::has_extension(path);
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
