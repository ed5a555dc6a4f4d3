//! Noticing that the open scene file has changed on disk.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::app::document::Stamp;
use crate::app::editor::Editor;

/// Asking for a file's time costs microseconds, and works on every file system.
const INTERVAL: Duration = Duration::from_millis(500);

pub enum Finding {
    Reload(PathBuf),
    /// The file has changed, but there is unsaved work.
    Conflict,
}

/// Each state of the file is read once and told of once.
#[derive(Default)]
pub struct Watch {
    /// `None` if there is no file to watch.
    pub next_look: Option<Instant>,
    read: Option<Stamp>,
    told: Option<Stamp>,
}

impl Watch {
    pub fn look(&mut self, editor: &Editor) -> Option<Finding> {
        let (file, now) = (editor.original().file.as_ref(), Instant::now());
        if self.next_look.is_some_and(|due| now < due) {
            return None;
        }
        self.next_look = file.map(|_| now + INTERVAL);
        let stamp = file?.changed().filter(|_| !editor.is_dragging())?;
        match editor.is_unsaved() {
            true => (self.told.replace(stamp) != Some(stamp)).then_some(Finding::Conflict),
            false => (self.read.replace(stamp) != Some(stamp))
                .then_some(Finding::Reload(file?.path.clone())),
        }
    }
}
