//! From `-f` to objects.

use std::io;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use kedge_api::Object;
use kedge_api::load::{self, Loaded, Source};

use crate::args::OutputArgs;
use crate::render::{findings, json};
use crate::terminal::{self, Stream};

/// Where manifests come from.
#[derive(Args, Clone)]
pub struct ManifestArgs {
    /// A file, a folder, or - for standard input; may be repeated
    #[arg(short = 'f', long = "filename", value_name = "PATH", required = true)]
    pub files: Vec<PathBuf>,
    /// The namespace of objects that name none
    #[arg(short, long, default_value = "default")]
    pub namespace: String,
}

impl ManifestArgs {
    /// Whether standard input is one of the sources.
    pub fn reads_stdin(&self) -> bool {
        self.files.iter().any(|path| path == "-")
    }

    /// Loads every source, and says what was skipped.
    pub fn load(&self) -> Result<Loaded> {
        let source = |path: &PathBuf| match path == "-" {
            true => Source::read("<stdin>", io::stdin().lock())
                .map_err(|error| anyhow!("cannot read standard input: {error}")),
            false => Ok(Source::path(path)),
        };
        let sources = self.files.iter().map(source).collect::<Result<Vec<_>>>()?;
        let options = load::Options { default_namespace: self.namespace.clone() };
        let loaded = load::load(&sources, &options);
        loaded.notes.iter().for_each(|note| terminal::note(note.to_string()));
        Ok(loaded)
    }

    /// The objects, after printing the findings; `None` if any of them is an error.
    pub fn objects(&self, output: OutputArgs) -> Result<Option<Vec<Object>>> {
        let loaded = self.load()?;
        Stream::Err.print(&findings::list(&loaded.findings))?;
        if !loaded.has_errors() {
            return Ok(Some(loaded.objects));
        }
        terminal::say(format!("{}; nothing was changed.", findings::tally(&loaded.findings)));
        if output.is_json() {
            Stream::Out.write(&json::findings(&loaded.findings))?;
        }
        Ok(None)
    }
}
