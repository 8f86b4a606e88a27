//! `kedge move`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use clap::{ArgGroup, Args};
use kedge_api::Object;
use kedge_store::Standing;
use kedge_store::moving::{Cargo, End, Move};
use serde_json::json;

use crate::Exit;
use crate::args::OutputArgs;
use crate::candidate::{Candidate, Election, Seat};
use crate::hosting::Handover;
use crate::render::text::count;
use crate::render::{Line, Tone, json};
use crate::site::{Site, SiteArgs};
use crate::terminal::{self, Stream};

/// Long enough for the Lease of a process that was killed to run out.
const LEASE_PATIENCE: Duration = Duration::from_secs(18);

/// A process that was just killed, or a `status` that is asking, holds the lock for a moment.
const LOCK_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Args)]
#[command(group = ArgGroup::new("target").required(true).multiple(true))]
pub struct MoveStore {
    /// Move to the embedded store in this folder
    #[arg(long, value_name = "DIR", group = "target")]
    #[arg(conflicts_with_all = ["to_kubeconfig", "to_context"])]
    to_state: Option<PathBuf>,
    /// Move to the Kubernetes cluster of this kubeconfig
    #[arg(long, value_name = "FILE", group = "target")]
    to_kubeconfig: Option<PathBuf>,
    /// Move to the Kubernetes cluster of this kubeconfig context
    #[arg(long, value_name = "NAME", group = "target")]
    to_context: Option<String>,
    /// Install Kedge in this EKS Anywhere cluster of the store, and move there
    #[arg(long, value_name = "NAME", group = "target", requires = "controller_image")]
    #[arg(conflicts_with_all = ["to_state", "to_kubeconfig", "to_context", "abandon", "output"])]
    to_cluster: Option<String>,
    /// The image of Kedge to run in that cluster
    #[arg(long, value_name = "IMAGE", requires = "to_cluster")]
    controller_image: Option<String>,
    /// Give up an unfinished move, and empty its target
    #[arg(long)]
    abandon: bool,
    /// Do not ask
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    output: OutputArgs,
}

impl MoveStore {
    pub async fn run(self, args: &SiteArgs) -> Result<Exit> {
        let mut source = args.locate_to_move(&[]).await?;
        ensure!(source.exists(), "{source} has never been used, so there is nothing to move");
        if let Some((cluster, image)) = self.to_cluster.clone().zip(self.controller_image.clone()) {
            self.ask(&format!("install Kedge in {cluster}, and move there"), &source, &source)?;
            return Handover { cluster, image }.run(args, source).await;
        }
        let is_sandbox = source.profile().sandbox.is_some();
        let (state, file) = (self.to_state.clone(), self.to_kubeconfig.clone());
        let elsewhere = args.elsewhere(state, file, self.to_context.clone(), is_sandbox);
        let mut target = elsewhere.locate_to_move(&[]).await?;
        let (from, to) = (source.whereabouts(), target.whereabouts());
        if !target.exists() {
            source.ensure_active().await?;
            ensure!(!self.abandon, "there is no unfinished move to {to}");
        }

        let left = source.movable().await?;
        if self.abandon {
            self.ask(&format!("remove the unfinished copy from {to}"), &source, &target)?;
        } else if left.papers().await?.standing == Standing::Active {
            let objects = Vec::from_iter(Cargo::of(&*left).await?.objects().cloned());
            target.check_watched(&objects)?;
            self.show(&objects)?;
            if target.objection().await?.is_some() {
                terminal::note(format!("this replaces what an earlier move left in {to}"));
            }
            self.ask(
                &format!("move the instance {} to {to}", source.instance()),
                &source,
                &target,
            )?;
        }

        let objects = carry(&mut source, &mut target, &to, self.abandon).await?;
        self.report(source.instance(), &from, &to, &objects)
    }

    /// Lists how many objects of each kind each namespace has.
    fn show(&self, objects: &[Object]) -> Result<()> {
        let mut counts = BTreeMap::<_, usize>::new();
        for Object { kind, metadata, .. } in objects {
            *counts.entry((metadata.namespace.clone(), kind)).or_default() += 1;
        }
        let lines = counts.into_iter().map(|((namespace, kind), number)| {
            let home = if namespace.is_empty() { namespace } else { format!(" in {namespace}") };
            Line::of(Tone::Strong, format!("{number:>5} {kind}")).plain(home)
        });
        let stream = if self.output.is_json() { Stream::Err } else { Stream::Out };
        stream.print(&Vec::from_iter(lines))
    }

    /// A rehearsal needs no yes, unless it writes to a cluster, which is real.
    fn ask(&self, deed: &str, source: &Site, target: &Site) -> Result<()> {
        let is_real = |site: &&Site| site.rehearsal().is_none() || site.kubernetes().is_some();
        if self.yes || ![source, target].iter().any(is_real) {
            return Ok(());
        }
        match terminal::confirm(&format!("This will {deed}. Go on?"), false)? {
            Some(true) => Ok(()),
            Some(false) => bail!("not confirmed; nothing was changed"),
            None => bail!("this would {deed}; off a terminal, that needs --yes"),
        }
    }

    fn report(&self, instance: &str, from: &str, to: &str, objects: &[Object]) -> Result<Exit> {
        if self.output.is_json() {
            let objects = Vec::from_iter(objects.iter().map(Object::key));
            let (active, left) = if self.abandon { (from, to) } else { (to, from) };
            let result =
                json!({"instance": instance, "active": active, "left": left, "objects": objects});
            Stream::Out.write(&json::document(&result))?;
        }
        let (label, text) = match objects.len() {
            _ if self.abandon => ("Abandoned: ", format!("{instance} stays in {from}.")),
            0 => ("Moved: ", format!("{instance}, to {to}.")),
            n => ("Moved: ", format!("{instance} with {}, to {to}.", count(n, "object"))),
        };
        terminal::remark(Tone::Good, label, text);
        Ok(Exit::Done)
    }
}

/// Makes the move to the place called `to`, or gives it up. Gives the objects that were copied.
pub async fn carry(
    source: &mut Site,
    target: &mut Site,
    to: &str,
    abandon: bool,
) -> Result<Vec<Object>> {
    let (left, entered) = (source.movable().await?, target.movable().await?);
    let (source, target, from) = (&*source, &*target, source.whereabouts());
    let ends = Move {
        source: End { store: &*left, place: &from },
        target: End { store: &*entered, place: to },
        may_write: &|| false,
    };
    // Once the target has taken over, its own engine may be running.
    let has_taken_over = ends.is_committed().await?
        && !matches!(entered.papers().await?.standing, Standing::FillingFrom(_));
    let sites = if has_taken_over { vec![source] } else { vec![source, target] };
    let (mut seats, mut objects) = (Vec::new(), Vec::new());
    let outcome = async {
        for site in sites {
            seats.push(take_seat(site).await?);
        }
        let fences = Vec::from_iter(seats.iter().map(Seat::fence));
        let may_write = || fences.iter().all(|fence| fence.is_open());
        let moving = Move { may_write: &may_write, ..ends };
        if abandon {
            return Ok(moving.abandon().await?);
        }
        let copied = moving.fill().await?;
        if let Some(copied) = &copied {
            objects = copied.objects().cloned().collect();
            target.take_world(source)?;
        }
        anyhow::Ok(moving.finish(copied.as_ref()).await?)
    };
    let outcome = outcome.await;
    for seat in seats {
        seat.leave().await;
    }
    outcome.map(|()| objects)
}

/// Keeps every engine off a store.
async fn take_seat(site: &Site) -> Result<Seat> {
    let (patience, advice) = match site.kubernetes() {
        Some(_) => (LEASE_PATIENCE, ", such as by scaling the Deployment kedge to 0"),
        None => (LOCK_PATIENCE, ""),
    };
    let (mut candidate, began, mut told) = (Candidate::new(site), Instant::now(), false);
    loop {
        tokio::time::sleep_until(candidate.next_try()).await;
        match candidate.stand_whatever_the_standing().await? {
            Election::Won(seat) => return Ok(seat),
            Election::Undecided(reason) => bail!(reason),
            Election::Lost => ensure!(
                began.elapsed() < patience,
                "an engine holds {site}; stop that controller, apply, delete or move first{advice}"
            ),
        }
        if site.kubernetes().is_some() && !std::mem::replace(&mut told, true) {
            terminal::note(format!("waiting for the Lease of {site} to run out"));
        }
    }
}
