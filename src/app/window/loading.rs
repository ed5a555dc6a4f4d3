//! Opening a document on a thread of its own, so that the window can show how far it is.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::app::document::Document;
use crate::app::editor::Editor;
use crate::app::progress::{Progress, Stage};

pub struct Loading {
    progress: Arc<Progress>,
    outcome: Receiver<Result<Editor>>,
}

impl Loading {
    pub fn start(
        load: impl FnOnce(&Progress) -> Result<Document> + Send + 'static,
    ) -> Result<Self> {
        let (progress, (sender, outcome)) = (Arc::new(Progress::default()), channel());
        let told = progress.clone();
        // If nobody is waiting any more, the window was closed.
        let work = move || _ = sender.send(load(&told).map(Editor::new));
        std::thread::Builder::new().spawn(work).context("cannot start loading")?;
        Ok(Self { progress, outcome })
    }

    pub fn stage(&self) -> Stage {
        self.progress.get()
    }

    /// `None` if it takes longer than that.
    pub fn wait(&self, patience: Duration) -> Result<Option<Editor>> {
        match self.outcome.recv_timeout(patience) {
            Ok(editor) => editor.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => bail!("loading stopped early"),
        }
    }
}
