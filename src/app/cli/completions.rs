//! `raypick completions`

use anyhow::Result;
use clap_complete::Shell;

use super::output;

#[derive(clap::Args)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut program: clap::Command) -> Result<()> {
        // Not straight to standard output, where a closed pipe would make it panic.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "raypick", &mut script);
        output::print_text(&String::from_utf8(script)?)
    }
}
