//! `raypick`, with no command: the window.

use anyhow::{Result, bail};
use glam::UVec2;
use serde::Serialize;

use super::answer::Answer;
use super::options::{self, Source};
use super::output::{self, Output};
use crate::app::document::{Purpose, Viewpoint};
use crate::app::editor::Probe;
use crate::app::{text, window};

#[derive(clap::Args)]
pub struct Open {
    #[command(flatten)]
    source: Source,
    /// The window, in physical pixels
    #[arg(long, value_name = "WxH", value_parser = options::picture_size)]
    size: Option<UVec2>,
}

/// Enough to repeat the click with `pick`.
#[derive(Serialize)]
struct Click<'a> {
    #[serde(flatten)]
    answer: Answer<'a>,
    cursor: [f32; 2],
    size: [u32; 2],
    viewport: [u32; 4],
    camera: Viewpoint,
}

impl Open {
    pub fn is_given(&self) -> bool {
        self.source.file.is_some()
            || self.source.random.is_some()
            || self.source.up.is_some()
            || self.size.is_some()
    }

    pub fn run(self, output: Output) -> Result<()> {
        let name = self.source.file.as_deref().map_or("the scene".to_owned(), text::file_name);
        let start = window::Start { name, size: self.size, up: self.source.up.unwrap_or_default() };
        window::run(
            start,
            move |progress| self.source.load_with(Purpose::Drawing, progress),
            &output::warn,
            &|editor, Probe { viewpoint, pick, .. }| {
                let click = Click {
                    answer: Answer::new(editor.document(), Some(pick.ray), pick.hit, false),
                    cursor: pick.cursor.into(),
                    size: editor.views().layout.size.into(),
                    viewport: pick.view.rectangle().map(|pixels| pixels as u32),
                    camera: viewpoint,
                };
                output.print(&click, || click.answer.text(&click.cursor))
            },
        )
    }

    /// A misspelt command is taken for a file, and "no such file" would not say so.
    pub fn check_for_misspelt_command(&self, program: &clap::Command) -> Result<()> {
        const MAX_EDITS: usize = 2;
        let Some(word) = self.source.file.as_ref().filter(|path| !path.exists()) else {
            return Ok(());
        };
        let word = word.to_string_lossy();
        if let Some((command, ..=MAX_EDITS)) =
            text::nearest(&word, program.get_subcommands().map(clap::Command::get_name))
        {
            bail!(
                "\"{}\" is neither a file nor a command; the nearest command is \"{command}\"",
                text::excerpt(&word)
            );
        }
        Ok(())
    }
}
