//! `kedge completions`.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use crate::Exit;
use crate::terminal::Stream;

#[derive(Args)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Exit> {
        // The generator panics if it cannot write, as when a pipe has closed.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "kedge", &mut script);
        Stream::Out.write(&String::from_utf8_lossy(&script))?;
        Ok(Exit::Done)
    }
}
