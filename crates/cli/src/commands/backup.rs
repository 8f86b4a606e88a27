//! `kedge backup`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use kedge_store::moving::{End, Move, MoveError};

use crate::render::Tone;
use crate::render::text::count;
use crate::site::SiteArgs;
use crate::{Exit, terminal};

#[derive(Args)]
pub struct Backup {
    /// A new folder, which becomes an embedded store with all objects and Secrets
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Backup {
    pub async fn run(self, args: &SiteArgs) -> Result<Exit> {
        let source = args.locate(&[]).await?;
        let read = source.readable()?;
        source.ensure_active().await?;
        let is_sandbox = source.profile().sandbox.is_some();
        let elsewhere = args.elsewhere(Some(self.folder), None, None, is_sandbox);
        let mut target = elsewhere.locate_to_move(&[]).await?;
        let (from, to) = (source.whereabouts(), target.whereabouts());
        ensure!(!target.exists(), "{to} exists already; give each backup a new folder");

        let saved = async {
            let written = target.movable().await?;
            let copy = Move {
                source: End { store: &*read, place: &from },
                target: End { store: &*written, place: &to },
                may_write: &|| true,
            };
            target.take_world(&source)?;
            copy.back_up().await.map_err(|error| match error {
                MoveError::Store(error) => anyhow!(error),
                other => anyhow!(other),
            })
        };
        let failed = |error| anyhow!("{error}. The backup is incomplete: delete {to}");
        let objects = count(saved.await.map_err(failed)?.objects().count(), "object");
        let instance = source.instance();
        let what = format!("{objects} of {instance}, to {to}. Secrets there are not encrypted.");
        terminal::remark(Tone::Good, "Backed up: ", what);
        Ok(Exit::Done)
    }
}
