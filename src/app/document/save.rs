//! Putting a scene file on disk without ever harming what is there.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::replace::replace;
use super::{Document, Viewpoint};
use crate::app::{limits, text};
use crate::model::{Format, resolver};
use crate::progress::Progress;

/// A file's time and length, which change when it is written to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(Option<SystemTime>, u64);

impl Stamp {
    /// `None` unless the path leads to a regular file.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        Some(Self(metadata.modified().ok(), metadata.len()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SceneFile {
    pub path: PathBuf,
    /// The stamp from when the file was read or written.
    pub stamp: Stamp,
}

impl SceneFile {
    pub fn has_extension(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
    }

    pub fn at(path: &Path) -> Option<Self> {
        Some(Self { path: std::path::absolute(path).ok()?, stamp: Stamp::of(path)? })
    }

    /// The canonical folder in which the file really lies, if that is still there.
    pub fn folder(&self) -> Option<PathBuf> {
        resolver::folder_behind_link(&self.path)
            .or_else(|| resolver::canonical(self.path.parent()?).ok())
    }

    /// The file's present stamp, if something else has written to it since.
    pub fn changed(&self) -> Option<Stamp> {
        Stamp::of(&self.path).filter(|&now| now != self.stamp)
    }
}

impl Document {
    /// Until all of the new file is on disk, the old one stays as it is.
    pub fn save(&self, path: &Path, camera: Option<Viewpoint>, progress: &Progress) -> Result<()> {
        self.write_to(path, camera, progress)
            .with_context(|| format!("cannot save {}", text::path(path)))
    }

    fn write_to(&self, path: &Path, camera: Option<Viewpoint>, progress: &Progress) -> Result<()> {
        // Through a link, or the link itself would be replaced.
        let target = resolver::canonical(path).unwrap_or_else(|_| path.to_owned());
        let is_model = Format::of(path).or(Format::of(&target)).is_some();
        ensure!(!is_model, "that is the name of a model, and a model is never overwritten");
        let is_own = self.file.as_ref().is_some_and(|file| file.path == path);
        ensure!(
            is_own || SceneFile::has_extension(path),
            "a scene file's name has to end in .json"
        );
        if let Ok(old) = fs::metadata(&target) {
            ensure!(old.is_file(), "it is not a regular file");
            ensure!(!old.permissions().readonly(), "it is read-only");
        }
        let folder = resolver::canonical(&target.with_file_name(".")).context("its folder")?;
        let text = self.text(&folder, camera, progress)?;
        let limit = limits::SCENE_FILE_BYTES;
        ensure!(text.len() as u64 <= limit, "it would be past the limit of {} MiB", limit >> 20);
        Ok(replace(&target, &folder, text.as_bytes())?)
    }
}
