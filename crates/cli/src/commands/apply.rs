//! `kedge apply`.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use kedge_api::{Object, Spec, anywhere, kinds, span};
use kedge_store::{Mode, Store};

use super::plan::{Input, propose};
use crate::args::ChangeArgs;
use crate::credentials::{self, OwnLogin};
use crate::edit::edit;
use crate::follow::{Goal, Goals, follow};
use crate::hosting::HostingArgs;
use crate::render::Tone;
use crate::render::text::{between, count};
use crate::signals::Stop;
use crate::site::{Site, SiteArgs};
use crate::{Exit, helm, rehearsal, released, terminal};

#[derive(Args)]
pub struct Apply {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    hosting: HostingArgs,
    #[command(flatten)]
    change: ChangeArgs,
}

impl Apply {
    pub async fn run(self, args: &SiteArgs) -> Result<Exit> {
        let Self { input, hosting, change } = self;
        let Some(mut manifests) = input.load(change.output)? else { return Ok(Exit::Failed) };
        let moved = hosting.resume(args, &manifests).await?;
        let mut site = moved.as_ref().unwrap_or(args).locate_to_write(&manifests).await?;
        if manifests.iter().any(|it| it.key().is(anywhere::ClusterSpec::KIND)) {
            let secret = credentials::vsphere(&site, &manifests, OwnLogin::Never).await?;
            manifests.extend(secret);
        }
        let intent = hosting.intent(&site, &manifests).await?;
        match settle(&mut site, &manifests, change, input.manifests.reads_stdin()).await?.0 {
            Exit::Done => intent.carry_out(args).await,
            unsettled => Ok(unsettled),
        }
    }
}

/// Shows the plan, asks, stores the manifests, and follows them. Also gives the store that has them.
pub async fn settle(
    site: &mut Site,
    manifests: &[Object],
    change: ChangeArgs,
    stdin_was_input: bool,
) -> Result<(Exit, Arc<dyn Store>)> {
    let proposal = propose(site, manifests).await?;
    helm::require(site, &proposal.route).await?;
    proposal.agree(site, change, stdin_was_input)?;

    let (stop, started, began) = (Stop::listen()?, Instant::now(), proposal.clock.now());
    let store = site.writer(&proposal.clock).await?;
    store.apply(manifests, Mode::Write).await?;
    for key in &proposal.taken_back {
        edit(&*store, key, released::take_back).await?;
    }
    let applied = manifests.iter().filter(|it| kinds::is_managed(it)).map(Object::key);
    let mut goals: Goals = applied.map(|key| (key, Goal::Ready)).collect();
    for step in &proposal.route.steps {
        // An object that is made for another comes and goes, and that other waits for it.
        if !goals.contains_key(&step.object)
            && let Some(object) = store.get(&step.object).await?
            && object.annotation(kedge_plan::owner::TAG).is_none()
        {
            let goal = match object.annotation(kedge_api::annotations::GROUP) {
                _ if object.is_deleting() => Goal::Gone,
                Some(_) => Goal::ReadyOrGone,
                None => Goal::Ready,
            };
            goals.insert(step.object.clone(), goal);
        }
    }
    proposal.recheck(&*store, goals.keys()).await?;

    let clock = &proposal.clock;
    let outcome = follow(site, &store, clock.clone(), &goals, change.timeout, stop).await?;
    let exit = outcome.report(change)?;
    if let Some(rehearsal) = site.rehearsal() {
        rehearsal::report(&rehearsal.copy(clock)?.assumed(), &proposal.route);
    }
    if outcome.is_reached() {
        let ready = count(goals.values().filter(|it| **it == Goal::Ready).count(), "object");
        let mut time = span(started.elapsed().as_secs());
        if site.rehearsal().is_some() {
            time += &format!(" ({} on the sandbox's clock)", between(began, outcome.now));
        }
        terminal::remark(Tone::Good, "Ready: ", format!("{ready}, after {time}."));
    }
    Ok((exit, store))
}
