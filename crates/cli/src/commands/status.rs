//! `kedge status`.

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use clap::Args;
use futures::StreamExt;
use jiff::Timestamp;
use kedge_api::{Object, ObjectKey};
use kedge_plan::ResourceId;

use crate::Exit;
use crate::args::OutputArgs;
use crate::board::{Board, may_be_brought};
use crate::render::progress::Progress;
use crate::render::{Line, Tone, json, table, tree};
use crate::signals::Stop;
use crate::site::{Site, SiteArgs};
use crate::terminal::{self, Stream};

/// How often `--watch` moves its clock on, and looks for a store that does not exist yet.
const TICK: Duration = Duration::from_millis(500);

#[derive(Args)]
pub struct Status {
    /// Show only the objects of this name, with their parts and what they use
    name: Option<String>,
    /// Show only this namespace
    #[arg(short, long)]
    namespace: Option<String>,
    /// Show every namespace, which is the default
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    all_namespaces: bool,
    /// Keep showing changes until interrupted
    #[arg(short, long)]
    watch: bool,
    /// Also list this instance's resources that no object declares; reads the cloud
    #[arg(long, conflicts_with = "watch")]
    orphans: bool,
    #[command(flatten)]
    output: OutputArgs,
}

impl Status {
    pub async fn run(self, args: &SiteArgs) -> Result<Exit> {
        let site = args.locate(&[]).await?;
        let (objects, now) = (site.reader().list().await?, site.now()?);
        if self.watch {
            return self.watch(args, site).await;
        }
        let board = self.narrow(&Board::of(&objects, now));
        if let Some(name) = self.name.as_ref().filter(|_| board.0.is_empty()) {
            bail!("nothing is named {name}{} in {site}", self.place());
        }
        let orphans = if self.orphans { Some(orphans(&site, objects).await?) } else { None };
        if self.output.is_json() {
            Stream::Out.write(&json::document(&json::status(&board, orphans.as_deref(), now)))?;
        } else {
            if board.0.is_empty() {
                terminal::say(format!("There are no managed objects{} in {site}.", self.place()));
            }
            Stream::Out.print(&tree::render(&board, now, Stream::Out.width()))?;
            Stream::Out.print(&orphans.as_deref().map(orphan_table).unwrap_or_default())?;
        }
        if !board.is_ready() && !site.has_engine().await {
            terminal::note(
                "no engine is running, so nothing is being checked; `kedge apply`, `kedge delete` \
                 or `kedge controller` goes on from here",
            );
        }
        Ok(exit(&board))
    }

    async fn watch(&self, args: &SiteArgs, mut site: Site) -> Result<Exit> {
        let mut stop = Stop::listen()?;
        let mut ticks = tokio::time::interval(TICK);
        let follow = |site: &Site| site.reader().watch().ready_chunks(usize::from(u16::MAX));
        let (mut store, mut batches) = (site.reader(), follow(&site));
        let (mut all, mut board, mut now) = (Board::default(), Board::default(), site.now()?);
        // With `-o json`, standard output is kept for the document at the end.
        let stream = if self.output.is_json() { Stream::Err } else { Stream::Out };
        let mut progress = Progress::new(stream, now);
        while !terminal::stdout_is_closed() {
            tokio::select! {
                () = stop.requested() => break,
                failure = store.failed() => return Err(failure.into()),
                Some(changes) = batches.next() => {
                    let matters = |key: &ObjectKey| self.covers(key) || may_be_brought(key);
                    changes.into_iter().for_each(|it| all.absorb(it, now, matters));
                    board = self.narrow(&all);
                    progress.log(&board, now);
                }
                _ = ticks.tick() => {
                    if !site.exists() && site.kubernetes().is_none() {
                        site = args.locate(&[]).await?;
                        (store, batches) = (site.reader(), follow(&site));
                    }
                    now = site.now()?;
                }
            }
            progress.draw(&board, now);
        }
        drop(progress);
        self.print_last(&board, now)?;
        Ok(exit(&board))
    }

    fn print_last(&self, board: &Board, now: Timestamp) -> Result<()> {
        match self.output.is_json() {
            true => Stream::Out.write(&json::objects(board, now)),
            false => Stream::Out.print(&tree::render(board, now, Stream::Out.width())),
        }
    }

    fn covers(&self, key: &ObjectKey) -> bool {
        self.all_namespaces || self.namespace.as_ref().is_none_or(|it| *it == key.namespace)
    }

    fn narrow(&self, board: &Board) -> Board {
        let board = board.chosen(|key| self.covers(key));
        match &self.name {
            Some(name) => board.around(name),
            None => board,
        }
    }

    fn place(&self) -> String {
        self.namespace.as_ref().map(|it| format!(" in the namespace {it}")).unwrap_or_default()
    }
}

fn exit(board: &Board) -> Exit {
    if board.is_ready() { Exit::Done } else { Exit::Unsettled }
}

async fn orphans(site: &Site, objects: Vec<Object>) -> Result<Vec<(ResourceId, String)>> {
    let (cloud, _) = site.cloud_to_read(&objects, &site.clock()?).await?;
    let orphans = kedge_engine::orphans(objects, &cloud, &site.options()).await;
    orphans.map_err(|fault| anyhow!(fault.message))
}

fn orphan_table(orphans: &[(ResourceId, String)]) -> Vec<Line> {
    if orphans.is_empty() {
        return vec![Line::default(), Line::of(Tone::Plain, "No orphans.")];
    }
    let rows = orphans.iter().map(|(id, owner)| vec![id.to_string(), owner.clone()]);
    let rows: Vec<_> =
        [vec!["ORPHAN".into(), "OWNER TAG".into()]].into_iter().chain(rows).collect();
    let advice = "Kedge never deletes an orphan. Apply its manifest again to manage or delete it.";
    [vec![Line::default()], table::align(&rows), vec![Line::of(Tone::Faint, advice)]].concat()
}
