//! How a scene file names other files, from whichever folder it is saved in.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result};

use super::{ModelFile, Origin};
use crate::app::text;
use crate::model::resolver;

/// A scene file's `$schema`.
#[derive(Clone, Debug)]
pub struct Schema {
    /// The canonical folder that a relative reference leads from.
    folder: Option<PathBuf>,
    pub reference: String,
}

impl Schema {
    pub(super) fn new(folder: &Path, reference: String) -> Self {
        Self { folder: resolver::canonical(&folder.join(".")).ok(), reference }
    }

    /// The reference that leads to the same schema from another folder.
    pub(super) fn seen_from(&self, scene_folder: &Path) -> String {
        let (path, fragment) =
            self.reference.split_at(self.reference.find('#').unwrap_or(self.reference.len()));
        let first_step = path.split(['/', '\\']).next().unwrap_or_default();
        let is_relative = !first_step.is_empty() && !first_step.contains(':');
        let folder = self.folder.as_ref().filter(|&folder| is_relative && folder != scene_folder);
        let moved =
            folder.and_then(|folder| relative(scene_folder, &folder.join(path.replace('\\', "/"))));
        moved.map_or_else(|| self.reference.clone(), |path| path + fragment)
    }
}

/// The path that a scene in this folder names a model by. One that such a scene gave stays as it was.
pub fn model_path(scene_folder: &Path, origin: &Origin) -> Result<String> {
    let (folder, name) = match origin {
        Origin::File(ModelFile { folder, name, .. }) => (folder, name),
        Origin::BuiltIn(model) => return Ok(model.path().to_owned()),
    };
    let unwritable = || format!("a scene file cannot name the model {}", text::path(name));
    let written = name.to_str().with_context(unwritable)?;
    let found = resolver::find(folder, written);
    if folder == scene_folder
        && found.as_ref().is_ok_and(|found| found.exists() || !folder.join(name).exists())
    {
        return Ok(written.to_owned());
    }
    let file = Some(folder.join(name)).filter(|exact| exact.exists()).or(found.ok());
    file.and_then(|file| relative(scene_folder, &file)).with_context(unwritable)
}

/// The path from a folder to a file, with `/` between its parts on every system. To another drive or share
/// it is the whole path. `None` if JSON cannot hold it, or it would read as another.
fn relative(scene_folder: &Path, file: &Path) -> Option<String> {
    let home =
        resolver::canonical(&file.with_file_name(".")).unwrap_or_else(|_| file.with_file_name(""));
    let shared =
        home.components().zip(scene_folder.components()).take_while(|(a, b)| a == b).count();
    let ups = scene_folder.components().skip(shared).map(|_| Component::ParentDir);
    let ups = ups.filter(|_| shared > 0);
    let path =
        PathBuf::from_iter(ups.chain(home.components().skip(shared))).join(file.file_name()?);
    let written = path.to_str()?.replace(MAIN_SEPARATOR, "/");
    // A first part with a colon would be taken for a URL.
    let lead = if shared > 0 && written.split('/').next()?.contains(':') { "./" } else { "" };
    let is_verbatim = written.starts_with("//?/");
    (!written.contains('\\') && !is_verbatim).then(|| lead.to_owned() + &written)
}
