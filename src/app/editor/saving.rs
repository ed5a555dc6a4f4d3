//! Saving the document, and what has not been saved.

use std::path::Path;

use anyhow::Result;

use super::Editor;
use crate::app::document::{Document, Revision, Viewpoint};

impl Editor {
    /// For recovered work, which stays unsaved however much is undone.
    pub fn with_unsaved(document: Document) -> Self {
        let mut editor = Self::new(document);
        editor.store.mark_unsaved();
        editor
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        self.cancel_press();
        self.store.save(path, self.camera_to_save())
    }

    /// The first view, unless that is where a file with no camera would start anyway.
    pub fn camera_to_save(&self) -> Option<Viewpoint> {
        let (viewpoint, document) = (self.views.viewpoint(0), self.original());
        Some(viewpoint).filter(|_| document.camera.is_some() || viewpoint != document.viewpoint())
    }

    pub fn is_unsaved(&self) -> bool {
        self.store.is_unsaved()
    }

    /// It changes with every edit, undo and redo, and with nothing else.
    pub fn last_edit(&self) -> Revision {
        self.store.last_edit()
    }

    /// Of the window.
    pub fn title(&self) -> String {
        format!("{}{} - raypick", if self.is_unsaved() { "*" } else { "" }, self.original().title)
    }
}
