//! `kedge validate`.

use anyhow::Result;
use clap::Args;

use crate::Exit;
use crate::args::OutputArgs;
use crate::manifests::ManifestArgs;
use crate::render::text::count;
use crate::render::{Line, Tone, findings, json};
use crate::terminal::Stream;

#[derive(Args)]
pub struct Validate {
    #[command(flatten)]
    manifests: ManifestArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Validate {
    pub fn run(self) -> Result<Exit> {
        let loaded = self.manifests.load()?;
        if self.output.is_json() {
            Stream::Out.write(&json::findings(&loaded.findings))?;
        } else {
            let objects = count(loaded.locations.len(), "object");
            let tally = format!("Checked {objects}: {}.", findings::tally(&loaded.findings));
            let mut lines = findings::list(&loaded.findings);
            lines.push(Line::of(Tone::Strong, tally));
            Stream::Out.print(&lines)?;
        }
        Ok(if loaded.has_errors() { Exit::Failed } else { Exit::Done })
    }
}
