//! The system's file dialog, which the window does not wait for.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use winit::window::Window;

use crate::app::import::Format;
use crate::app::task::Task;
use crate::app::ui::Errand;

/// No person closes a dialog this soon. An empty answer within it means that the system has none.
const NO_DIALOG: Duration = Duration::from_millis(1200);

pub enum Outcome {
    Chosen(PathBuf),
    Cancelled,
    Missing,
}

pub struct Dialog {
    pub errand: Errand,
    task: Task<Option<PathBuf>>,
    began: Instant,
}

impl Dialog {
    /// It is made on this thread, as macOS requires, and waited for on another.
    pub fn show(window: &Window, errand: Errand, suggestion: &Path) -> Option<Self> {
        let dialog = rfd::AsyncFileDialog::new()
            .set_parent(window)
            .set_directory(suggestion.with_file_name(""));
        let path = |file: rfd::FileHandle| file.path().to_owned();
        let task = match errand {
            Errand::Open => {
                let known =
                    Format::EXTENSIONS.map(|(extension, _)| extension).into_iter().chain(["json"]);
                let any_case: Vec<_> =
                    known.flat_map(|known| [known.to_owned(), known.to_uppercase()]).collect();
                let answer = dialog.add_filter("Models and scenes", &any_case).pick_file();
                Task::start(move |_| Ok(pollster::block_on(answer).map(path)))
            }
            Errand::Save => {
                let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
                let answer = dialog.add_filter("Scenes", &["json"]).set_file_name(name).save_file();
                Task::start(move |_| Ok(pollster::block_on(answer).map(path)))
            }
        };
        Some(Self { errand, task: task.ok()?, began: Instant::now() })
    }

    pub fn poll(&self) -> Option<Outcome> {
        Some(match self.task.poll().unwrap_or(Some(None))? {
            Some(path) => Outcome::Chosen(path),
            None if self.began.elapsed() > NO_DIALOG => Outcome::Cancelled,
            None => Outcome::Missing,
        })
    }
}
