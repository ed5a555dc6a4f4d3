//! Saving the document, on request or in an emergency.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Editor;

impl Editor {
    /// Saves under a new name beside the scene's file, or else in the first of `folders` that takes it.
    pub fn rescue(&mut self, folders: &[&Path]) -> Result<PathBuf> {
        let own = self.original().file.as_ref().map(|file| file.path.clone());
        let title = PathBuf::from(&self.original().title);
        let stem = own.as_ref().unwrap_or(&title).file_stem().unwrap_or_default().to_string_lossy();
        let mut failure = anyhow::anyhow!("there is no folder for it");
        for folder in
            own.as_deref().and_then(Path::parent).into_iter().chain(folders.iter().copied())
        {
            let named = |number: u32| folder.join(format!("{stem}-rescued-{number}.json"));
            let Some(path) = (1..).map(named).find(|path| path.symlink_metadata().is_err()) else {
                continue;
            };
            match self.save(&path) {
                Ok(()) => return Ok(path),
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }

    /// With the first view as its camera, unless that is where a file with none would start anyway.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        self.cancel_press();
        let (viewpoint, document) = (self.views.viewpoint(0), self.original());
        let camera = Some(viewpoint)
            .filter(|_| document.camera.is_some() || viewpoint != document.viewpoint());
        self.store.save(path, camera)
    }
}
