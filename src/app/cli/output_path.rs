//! Checks on the path that `-o` writes to, so that it never overwrites an input.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use same_file::Handle;

use super::options::SourceArgs;
use crate::app::document::{Document, SceneFile};
use crate::app::text;

/// Parses the path of a picture. Any extension but `.png` is refused: such a file is either something else that would
/// be overwritten, or would get contents that do not match its name.
pub fn png_path(text: &str) -> Result<PathBuf> {
    let is_png =
        Path::new(text).extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(is_png, "pictures are written as PNG; expected a name that ends in .png");
    Ok(text.into())
}

/// Parses the path of a scene file, so that a wrong one is refused before any work is done.
pub fn scene_path(text: &str) -> Result<PathBuf> {
    ensure!(SceneFile::has_extension(Path::new(text)), "a scene file's name has to end in .json");
    ensure!(Path::new(text).with_file_name(".").is_dir(), "its folder does not exist");
    Ok(text.into())
}

/// Fails if `output` is the scene's file, the file of one of its models, or any buffer, material library or texture
/// that those name.
pub fn ensure_not_a_scene_file(
    output: &Path,
    source: &SourceArgs,
    document: &Document,
) -> Result<()> {
    let Some(output_file) = file_identity(output) else { return Ok(()) };
    let is_output = |input: &Path| file_identity(input).as_ref() == Some(&output_file);
    let name = text::path(output);
    let is_input = source.file.as_deref().is_some_and(is_output);
    ensure!(!is_input, "-o {name} is the file that is being read; choose another name");
    for model in document.model_sources().iter().filter_map(|source| source.file()) {
        let owner = text::path(&model.name);
        ensure!(
            !model.paths().any(is_output),
            "-o {name} belongs to the model {owner}; choose another name"
        );
    }
    Ok(())
}

/// Fails if `output` is the log. A log with no path is standard input, which may be redirected from a file.
pub fn ensure_not_the_log(output: &Path, log: Option<&Path>) -> Result<()> {
    let Some(output_file) = file_identity(output) else { return Ok(()) };
    let log_file = log.map_or_else(|| Handle::stdin().ok(), file_identity);
    let name = text::path(output);
    ensure!(
        log_file != Some(output_file),
        "-o {name} is the log that is being read; choose another name"
    );
    Ok(())
}

/// A regular file's identity, which is the same under all of its names and links. Other kinds of file get `None`,
/// since opening a pipe could block for ever.
fn file_identity(path: &Path) -> Option<Handle> {
    if path.is_file() { Handle::from_path(path).ok() } else { None }
}
