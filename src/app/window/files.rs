//! Getting another file into the window: by a drop, the system's dialog, or a typed path.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use winit::window::Window;

use super::loading::{self, Loading};
use crate::app::editor::Editor;
use crate::app::import::Format;
use crate::app::task::Task;
use crate::app::ui::{Messages, OpenForm};

/// No person closes a dialog this soon. An empty answer within it means that the system has none.
const NO_DIALOG: Duration = Duration::from_millis(1200);

/// What has happened since it was last asked.
pub enum News {
    Nothing,
    Changed,
    Opened(Box<Editor>),
}

pub struct Files {
    pub form: OpenForm,
    pub messages: Messages,
    pub loading: Option<Loading>,
    /// They come one event each.
    pub dropped: Vec<PathBuf>,
    dialog: Option<(Task<Option<PathBuf>>, Instant)>,
}

impl Files {
    pub fn new(form: OpenForm, loading: Option<Loading>) -> Self {
        Self { form, messages: Messages::default(), loading, dropped: Vec::new(), dialog: None }
    }

    /// The form shows at once, since nothing tells beforehand whether the system has a dialog.
    pub fn ask(&mut self, window: &Window) {
        self.form.open();
        if self.dialog.is_none() {
            let models = Format::EXTENSIONS.map(|(extension, _)| extension);
            let known = models.into_iter().chain(["json"]);
            let any_case: Vec<_> =
                known.flat_map(|known| [known.to_owned(), known.to_uppercase()]).collect();
            let dialog = rfd::AsyncFileDialog::new()
                .set_parent(window)
                .add_filter("Models and scenes", &any_case);
            // Made on this thread, as macOS requires, and waited for on another.
            let answer = dialog.pick_file();
            let task =
                Task::start(|_| Ok(pollster::block_on(answer).map(|file| file.path().to_owned())));
            self.dialog = task.ok().map(|task| (task, Instant::now()));
        }
    }

    /// Any earlier load is cancelled.
    pub fn open(&mut self, path: PathBuf) {
        self.form.close();
        match Loading::of_file(path, self.form.up) {
            Ok(loading) => (self.loading, self.messages) = (Some(loading), Messages::default()),
            Err(error) => self.messages = Messages::of_error(&error),
        }
    }

    /// Closes the form, or else cancels the load, or else dismisses the messages. Returns whether
    /// there was any of these.
    pub fn escape(&mut self) -> bool {
        self.form.close()
            || self.loading.take().is_some()
            || !std::mem::take(&mut self.messages).is_empty()
    }

    pub fn is_busy(&self) -> bool {
        self.loading.is_some() || self.dialog.is_some()
    }

    /// Fails only if the program's first document does.
    pub fn poll(&mut self) -> Result<News> {
        let mut chosen = loading::likeliest(std::mem::take(&mut self.dropped));
        let mut news = News::Nothing;
        if let Some((task, began)) = &self.dialog
            && let Some(answer) = task.poll().unwrap_or(Some(None))
        {
            if answer.is_none() && began.elapsed() > NO_DIALOG && self.form.is_untouched() {
                self.form.close();
            }
            (chosen, news, self.dialog) = (answer.or(chosen), News::Changed, None);
        }
        if let Some(path) = chosen {
            self.open(path);
            news = News::Changed;
        }
        let Some(loading) = &self.loading else { return Ok(news) };
        match loading.wait(Duration::ZERO) {
            Ok(None) => return Ok(news),
            Ok(Some(editor)) => news = News::Opened(Box::new(editor)),
            Err(error) if loading.is_first => return Err(error),
            Err(error) => (self.messages, news) = (Messages::of_error(&error), News::Changed),
        }
        self.loading = None;
        Ok(news)
    }
}
