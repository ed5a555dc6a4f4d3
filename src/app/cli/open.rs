//! `raypick`, with no command: the window.

use anyhow::{Result, bail};
use glam::UVec2;

use super::answer::Answer;
use super::options::{self, Source};
use super::output::{Output, record};
use crate::app::document::Purpose;
use crate::app::editor::{Editor, Probe};
use crate::app::{text, window};

#[derive(clap::Args)]
pub struct Open {
    #[command(flatten)]
    source: Source,
    /// The window, in physical pixels
    #[arg(long, value_name = "WxH", value_parser = options::picture_size)]
    size: Option<UVec2>,
}

impl Open {
    pub fn is_given(&self) -> bool {
        let Source { file, random, up, .. } = &self.source;
        file.is_some() || random.is_some() || up.is_some() || self.size.is_some()
    }

    pub fn run(self, output: Output) -> Result<()> {
        let name = self.source.file.as_deref().map_or("the scene".to_owned(), text::file_name);
        let (size, up) = (self.size, self.source.up.unwrap_or_default());
        let on_click = &|editor: &Editor, click| print_click(editor, click, output);
        let start = window::Start { name, size, up, on_click };
        window::run(start, move |progress| self.source.load_with(Purpose::Drawing, progress))
    }

    /// A misspelt command is taken for a file, and "no such file" would not say so.
    pub fn check_for_misspelt_command(&self, program: &clap::Command) -> Result<()> {
        const MAX_EDITS: usize = 2;
        let commands = program.get_subcommands().map(clap::Command::get_name);
        if let Some(path) = self.source.file.as_ref().filter(|path| !path.exists())
            && let Some((command, ..=MAX_EDITS)) = text::nearest(&path.to_string_lossy(), commands)
        {
            let word = text::excerpt(&path.to_string_lossy());
            bail!(
                "\"{word}\" is neither a file nor a command; the nearest command is \"{command}\""
            );
        }
        Ok(())
    }
}

/// The record has enough to repeat the click with `pick`.
fn print_click(editor: &Editor, click: Probe, output: Output) -> Result<()> {
    let (document, Probe { viewpoint, pick, .. }) = (editor.document(), click);
    let answer = Answer { document, ray: Some(pick.ray), hit: pick.hit, all: false };
    let record = record! {
        #[flatten] answer: answer.record(),
        cursor: pick.cursor.to_array(),
        size: editor.views().layout.size.to_array(),
        viewport: pick.view.rectangle().map(|pixels| pixels as u32),
        camera: viewpoint,
    };
    output.print(|| record, || answer.text(&pick.cursor.to_array()))
}
