//! The folder in which the program keeps what outlasts a run: unsaved work, and notes of drivers that crashed.

use std::fs::{self, DirBuilder};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::app::text;

pub fn folder() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("raypick"))
}

/// Makes a folder that only its owner can look into, unless it is there.
pub fn make(folder: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let made = builder.recursive(true).create(folder);
    made.with_context(|| format!("cannot make {}", text::path(folder)))
}

/// A new folder among the system's temporary files, which all users share. Only its owner can look into it.
pub fn temporary_folder() -> Option<PathBuf> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("raypick-");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Some(builder.tempdir().ok()?.keep())
}

pub fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path())
}
