//! glTF, OBJ, STL and PLY files, each read into the same plain [`Model`].

mod figure;
mod files;
mod fit;
mod geometry;
mod gltf;
mod knot;
mod lines;
mod model;
mod mtl;
mod obj;
mod ply;
mod polygon;
mod reader;
mod scalar;
mod stl;
mod texture;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::app::progress::Progress;
use crate::app::{limits, text};
pub use files::{check_regular, find, folder_behind_link, read_whole};
pub use fit::Fit;
pub use geometry::{Geometry, Material, Paint, Rgb, Vertex, Wrap};
pub use model::{Model, Part, Surface};
pub use reader::Purpose;
use reader::Reader;
pub use texture::Texture;

/// The share of opening a model that is done once its file has been read.
const SHARE_WHEN_READ: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// As text or as GLB, whichever the file turns out to be.
    Gltf,
    Obj,
    Stl,
    Ply,
}

impl Format {
    pub const EXTENSIONS: [(&str, Self); 5] = [
        ("gltf", Self::Gltf),
        ("glb", Self::Gltf),
        ("obj", Self::Obj),
        ("stl", Self::Stl),
        ("ply", Self::Ply),
    ];

    /// For messages.
    pub const LISTED: &str = ".gltf, .glb, .obj, .stl or .ply";

    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        let known =
            Self::EXTENSIONS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
        known.map(|&(_, format)| format)
    }
}

impl Model {
    /// Its errors and warnings name the file.
    pub fn open(
        path: &Path,
        format: Format,
        purpose: Purpose,
        progress: &Progress,
    ) -> Result<Self> {
        let name = text::path(path);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let behind_link = folder_behind_link(path);
        let folders: Vec<_> = path.parent().into_iter().chain(behind_link.as_deref()).collect();
        let mut model = read_whole(path, limits::MODEL_BYTES)
            .and_then(|bytes| Self::read(bytes, format, &stem, &folders, purpose, progress))
            .with_context(|| format!("cannot read {name}"))?;
        model.warnings.iter_mut().for_each(|warning| *warning = format!("{name}: {warning}"));
        Ok(model)
    }

    /// A lone part with no name is called `title`. A file that it names is read from the first of
    /// `folders` that has it.
    pub fn read(
        bytes: Vec<u8>,
        format: Format,
        title: &str,
        folders: &[&Path],
        purpose: Purpose,
        progress: &Progress,
    ) -> Result<Self> {
        ensure!(
            !bytes.starts_with(b"version https://git-lfs"),
            "it is a Git LFS pointer, not the model; `git lfs pull` fetches that"
        );
        let reader =
            Reader::new(bytes.len(), folders, purpose, progress.part(0.0, SHARE_WHEN_READ));
        let draft = match format {
            Format::Obj => obj::read(&bytes, &reader),
            _ if bytes.is_empty() => Err(anyhow::anyhow!("the file is empty")),
            Format::Gltf => gltf::read(&bytes, &reader),
            Format::Stl => stl::read(&bytes, &reader),
            Format::Ply => ply::read(&bytes, &reader),
        }?;
        // Before the trees take their share of the memory.
        drop(bytes);
        draft.finish(title, reader.into_warnings(), &progress.part(SHARE_WHEN_READ, 1.0))
    }
}
