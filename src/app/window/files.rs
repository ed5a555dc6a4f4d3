//! Opening, saving and leaving a scene, so that no work is lost without a word.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use winit::window::Window;

use super::dialog::{Dialog, Outcome};
use super::loading::{self, Cause, Loading};
use super::recovery::{self, Entry};
use super::watch::{Finding, Watch};
use crate::app::document::{Origin, Stamp};
use crate::app::editor::Editor;
use crate::app::import::Format;
use crate::app::text;
use crate::app::ui::controls::Answer;
use crate::app::ui::{Errand, Messages, PathForm, Question};

/// What is to become of the scene that is open.
pub enum Next {
    Close,
    /// With the entry that it was restored from, if it was.
    Replace(Box<Editor>, Option<Entry>),
}

/// What a question is about.
pub enum Subject {
    Leaving,
    Overwriting(PathBuf),
    Restoring(Entry),
}

pub struct Files {
    pub form: PathForm,
    pub messages: Messages,
    pub loading: Option<Loading>,
    /// They come one event each.
    pub dropped: Vec<PathBuf>,
    pub question: Option<(Question, Subject)>,
    pub notice: Option<String>,
    /// Unsaved work of earlier windows that is yet to be offered, from the last.
    left_behind: Vec<Entry>,
    dialog: Option<Dialog>,
    watch: Watch,
    /// It waits until the work is saved, or given up.
    next: Option<Next>,
    gives_up_work: bool,
    /// Where the last save failed to go, so that a typo in it can be mended.
    refused: Option<PathBuf>,
}

/// Whether the window has what no file has.
pub fn holds_work(editor: &Editor) -> bool {
    editor.is_unsaved()
        || editor.original().file.as_ref().is_some_and(|file| Stamp::of(&file.path).is_none())
}

impl Files {
    pub fn new(form: PathForm, loading: Option<Loading>, left_behind: Vec<Entry>) -> Self {
        Self {
            form,
            messages: Messages::default(),
            loading,
            dropped: Vec::new(),
            question: None,
            notice: None,
            left_behind,
            dialog: None,
            watch: Watch::default(),
            next: None,
            gives_up_work: false,
            refused: None,
        }
    }

    /// The form shows at once, since nothing tells beforehand whether the system has a dialog.
    pub fn ask_for_path(&mut self, errand: Errand, editor: &Editor, window: &Window) {
        let document = editor.original();
        let named = || match document
            .objects()
            .next()
            .and_then(|object| object.model)
            .map(|model| &*model.origin)
        {
            Some(Origin::File { folder, name }) => folder.join(name).with_extension("json"),
            _ => Path::new(&document.title.to_lowercase()).with_extension("json"),
        };
        let own = || document.file.as_ref().map_or_else(named, |file| file.path.clone());
        let suggestion = self.refused.take().filter(|_| errand == Errand::Save).unwrap_or_else(own);
        self.next.take_if(|_| errand == Errand::Open);
        self.form
            .open(errand, (errand == Errand::Save).then(|| suggestion.to_string_lossy().into()));
        self.dialog = self.dialog.take().or_else(|| Dialog::show(window, errand, &suggestion));
    }

    /// The answer to the form.
    pub fn take_path(&mut self, path: PathBuf, editor: &mut Editor) {
        match self.form.errand() {
            Some(Errand::Open) => self.open(path, Cause::Asked),
            Some(Errand::Save) => self.save_to(path, None, editor),
            None => {}
        }
    }

    /// Any earlier load is cancelled.
    fn open(&mut self, path: PathBuf, cause: Cause) {
        if cause == Cause::Asked {
            self.form.close();
            self.next = None;
        }
        self.start(Loading::of_file(path, self.form.up, cause));
    }

    fn start(&mut self, loading: Result<Loading>) {
        match loading {
            Ok(loading) => (self.loading, self.messages) = (Some(loading), Messages::default()),
            Err(error) => self.messages = Messages::of_error("It did not open", &error),
        }
    }

    pub fn save(&mut self, editor: &mut Editor, window: &Window) {
        match editor.original().file.clone() {
            Some(file) => self.save_to(file.path, None, editor),
            None => self.ask_for_path(Errand::Save, editor, window),
        }
    }

    /// It asks before it replaces any file but its own as it left it, and `agreed`.
    fn save_to(&mut self, path: PathBuf, agreed: Option<&Path>, editor: &mut Editor) {
        self.form.close();
        let (path, own) =
            (std::path::absolute(&path).unwrap_or(path), editor.original().file.as_ref());
        let own = own.filter(|file| file.path == path);
        let path = if own.is_none() && path.extension().is_none() && !path.is_dir() {
            path.with_extension("json")
        } else {
            path
        };
        let name = text::file_name(&path);
        let is_foreign = own.map_or(Stamp::of(&path).is_some(), |file| file.changed().is_some());
        // A model is refused anyway, so asking would mislead.
        if is_foreign && agreed != Some(&path) && Format::of(&path).is_none() {
            let detail = if own.is_some() {
                "Something else has changed it since it was read."
            } else {
                "A file of that name is there already."
            };
            self.question = Some((
                Question {
                    title: format!("Overwrite {name}?"),
                    detail: detail.to_owned(),
                    way_out: "Cancel",
                    has_default: false,
                    answers: &[("Overwrite", Answer::Save)],
                },
                Subject::Overwriting(path),
            ));
            return;
        }
        let saved = editor.save(&path);
        self.refused = saved.is_err().then(|| path.clone());
        match saved {
            Ok(()) => {
                (self.notice, self.messages) =
                    (Some(format!("Saved {}", text::path(&path))), Messages::default())
            }
            Err(error) => {
                (self.messages, self.next) = (Messages::of_error("It was not saved", &error), None)
            }
        }
    }

    pub fn leave(&mut self, next: Next, editor: &Editor) {
        self.form.close();
        (self.next, self.gives_up_work) = (Some(next), false);
        let title = format!("Save the changes to {}?", editor.original().title);
        let answers = &[("Save", Answer::Save), ("Don't save", Answer::Discard)];
        let detail = if editor.is_unsaved() {
            "If not, they are lost."
        } else {
            "Its file is no longer on disk."
        };
        self.question = holds_work(editor).then_some((
            Question {
                title,
                detail: detail.to_owned(),
                has_default: true,
                answers,
                way_out: "Cancel",
            },
            Subject::Leaving,
        ));
    }

    pub fn answer(&mut self, answer: Answer, editor: &mut Editor, window: &Window) {
        match (answer, self.question.take()) {
            (Answer::Discard, Some((_, Subject::Leaving))) => self.gives_up_work = true,
            (Answer::Save, Some((_, Subject::Leaving))) => self.save(editor, window),
            (Answer::Save, Some((_, Subject::Overwriting(path)))) => {
                self.save_to(path.clone(), Some(&path), editor)
            }
            (Answer::Discard, Some((_, Subject::Restoring(entry)))) => entry.remove(),
            (Answer::Restore, Some((_, Subject::Restoring(entry)))) => {
                self.left_behind.clear();
                self.start(Loading::of_unsaved(entry));
            }
            (_, question) => self.question = question,
        }
    }

    /// Returns whether it has asked.
    fn offer_unsaved_work(&mut self) -> bool {
        let is_free = !self.is_asking() && self.loading.is_none() && self.next.is_none();
        let Some(entry) = self.left_behind.pop_if(|_| is_free) else { return false };
        let question = Question {
            title: format!("Restore the unsaved work on {}?", entry.label.title),
            detail: recovery::describe(&entry),
            has_default: true,
            answers: &[("Restore", Answer::Restore), ("Discard", Answer::Discard)],
            way_out: "Later",
        };
        self.question = Some((question, Subject::Restoring(entry)));
        true
    }

    /// Backs out of a question or the form, or else cancels the load, or else dismisses the messages.
    /// Returns whether there was any of these.
    pub fn escape(&mut self) -> bool {
        self.next = None;
        if let Some((_, Subject::Restoring(_))) = self.question {
            self.left_behind.clear();
        }
        self.question.take().is_some()
            || self.form.close()
            || self.loading.take().is_some()
            || !std::mem::take(&mut self.messages).is_empty()
    }

    /// Whether it has the keyboard.
    pub fn is_asking(&self) -> bool {
        self.question.is_some() || self.form.errand().is_some()
    }

    /// When [`Self::poll`] is next of use; `soon` if something is running.
    pub fn next_poll(&self, soon: Instant) -> Option<Instant> {
        let has_offer = !self.left_behind.is_empty() && !self.is_asking();
        if self.loading.is_some() || self.dialog.is_some() || has_offer {
            Some(soon)
        } else {
            self.watch.next_look
        }
    }

    /// What may now go ahead.
    pub fn take_next(&mut self, editor: &Editor) -> Option<Next> {
        self.next.take_if(|_| self.gives_up_work || !holds_work(editor))
    }

    /// Returns whether anything has changed. Fails only if the program's first document does.
    pub fn poll(&mut self, editor: &mut Editor, is_typing: bool) -> Result<bool> {
        let is_busy = is_typing || self.is_asking();
        let dropped = loading::likeliest(std::mem::take(&mut self.dropped))
            .filter(|_| self.question.is_none());
        let has_changed = dropped.map(|path| self.open(path, Cause::Asked)).is_some()
            | self.poll_dialog(editor)
            | self.poll_loading(editor, is_busy)?
            | self.offer_unsaved_work();
        let finding = (self.loading.is_none() && self.next.is_none() && !is_busy)
            .then(|| self.watch.look(editor))
            .flatten();
        match finding {
            Some(Finding::Reload(path)) => self.open(path, Cause::Changed),
            Some(Finding::Conflict) => {
                self.notice = Some(
                    "The file has changed on disk. It is not reloaded, since you have unsaved work"
                        .to_owned(),
                )
            }
            None => {
                // While it is not looked at, its time must not keep coming due.
                self.watch.next_look.take_if(|due| *due <= Instant::now());
                return Ok(has_changed);
            }
        }
        Ok(true)
    }

    fn poll_dialog(&mut self, editor: &mut Editor) -> bool {
        let Some((errand, outcome)) =
            self.dialog.as_ref().and_then(|dialog| Some((dialog.errand, dialog.poll()?)))
        else {
            return false;
        };
        self.dialog = None;
        match (outcome, errand) {
            (Outcome::Chosen(path), Errand::Open) => self.open(path, Cause::Asked),
            // The dialog has asked about overwriting.
            (Outcome::Chosen(path), Errand::Save) => {
                self.save_to(path.clone(), Some(&path), editor)
            }
            (Outcome::Cancelled, _)
                if self.form.errand() == Some(errand) && self.form.is_untouched() =>
            {
                _ = self.escape()
            }
            _ => {}
        }
        true
    }

    fn poll_loading(&mut self, editor: &Editor, is_busy: bool) -> Result<bool> {
        let Some((cause, outcome)) = self
            .loading
            .as_ref()
            .and_then(|loading| Some((loading.cause, loading.wait(Duration::ZERO).transpose()?)))
        else {
            return Ok(false);
        };
        let restores = self.loading.take().and_then(|loading| loading.restores);
        match (outcome, cause) {
            (Err(error), Cause::Start) if !editor.is_unsaved() => return Err(error),
            (Err(error), Cause::Changed) => {
                self.messages = Messages::of_error("The file has changed, and did not open", &error)
            }
            (Err(error), _) => self.messages = Messages::of_error("It did not open", &error),
            // Work was begun meanwhile, so the file is looked at anew.
            (Ok(_), Cause::Changed) if editor.is_unsaved() || editor.is_dragging() || is_busy => {
                self.watch = Watch::default()
            }
            (Ok(mut opened), _) => {
                if cause == Cause::Changed {
                    opened.take_over(editor);
                    self.notice = Some("Reloaded, since the file has changed".to_owned());
                }
                self.watch = Watch::default();
                self.leave(Next::Replace(Box::new(opened), restores), editor);
            }
        }
        Ok(true)
    }
}
