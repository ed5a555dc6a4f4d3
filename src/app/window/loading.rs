//! Opening a document on a thread of its own, so that the window stays alive meanwhile.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::recovery::Entry;
use crate::app::document::{Document, Opening, Purpose, SceneFile, Up};
use crate::app::editor::Editor;
use crate::app::import::Format;
use crate::app::progress::{Progress, Stage};
use crate::app::task::Task;
use crate::app::text;

/// A document that opens within this time gets no progress bar.
pub const QUICK_LOAD: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It is what the program was started for, so there is no scene to fall back on.
    Start,
    Asked,
    /// The open file has changed on disk.
    Changed,
}

/// Dropping it cancels the work.
pub struct Loading {
    name: String,
    task: Task<Editor>,
    began: Instant,
    pub cause: Cause,
    /// If it is unsaved work that is being opened: where that is kept.
    pub restores: Option<Entry>,
}

impl Loading {
    pub fn first(
        name: String,
        load: impl FnOnce(&Progress) -> Result<Document> + Send + 'static,
    ) -> Result<Self> {
        let task = Task::start(|progress| load(progress).map(Editor::new))?;
        Ok(Self { name, task, began: Instant::now(), cause: Cause::Start, restores: None })
    }

    pub fn of_file(path: PathBuf, up: Up, cause: Cause) -> Result<Self> {
        let (name, opening) = (text::file_name(&path), Opening { purpose: Purpose::Drawing, up });
        Ok(Self {
            cause,
            ..Self::first(name, move |progress| Document::open(&path, opening, progress))?
        })
    }

    pub fn of_unsaved(entry: Entry) -> Result<Self> {
        let (path, label) = (entry.scene.clone(), entry.label.clone());
        let task = Task::start(move |progress| {
            let mut document = Document::open(&path, Opening::default(), progress)?;
            document.set_file(label.title.clone(), label.file());
            Ok(Editor::with_unsaved(document))
        })?;
        let name = entry.label.title.clone();
        Ok(Self { name, task, began: Instant::now(), cause: Cause::Asked, restores: Some(entry) })
    }

    /// What is being opened and how far it is, once that is worth showing.
    pub fn shown(&self) -> Option<(&str, Stage)> {
        (self.began.elapsed() >= QUICK_LOAD).then(|| (&*self.name, self.task.stage()))
    }

    /// `None` if it takes longer than that.
    pub fn wait(&self, patience: Duration) -> Result<Option<Editor>> {
        self.task.wait(patience)
    }
}

/// Of files that are dropped together, such as a model with its textures, the one that is meant.
pub fn likeliest(dropped: Vec<PathBuf>) -> Option<PathBuf> {
    dropped
        .into_iter()
        .min_by_key(|path| (!SceneFile::has_extension(path), Format::of(path).is_none()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_several_dropped_files_a_scene_comes_first_then_a_model() {
        let chosen = |names: &[&str]| likeliest(names.iter().map(PathBuf::from).collect());
        assert_eq!(chosen(&["a.png", "a.bin", "a.GLTF", "b.obj"]), Some("a.GLTF".into()));
        assert_eq!(chosen(&["a.obj", "room.json"]), Some("room.json".into()));
        assert_eq!(chosen(&["a.png", "b.png"]), Some("a.png".into()));
    }
}
