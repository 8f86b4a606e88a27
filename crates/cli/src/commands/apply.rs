//! `kedge apply`.

use std::time::Instant;

use anyhow::Result;
use clap::Args;
use kedge_api::{Object, kinds};
use kedge_store::Mode;

use super::plan::{Input, propose};
use crate::args::ChangeArgs;
use crate::follow::{Goal, Goals, follow};
use crate::render::Tone;
use crate::render::text::{between, count, span};
use crate::signals::Stop;
use crate::site::SiteArgs;
use crate::{Exit, rehearsal, terminal};

#[derive(Args)]
pub struct Apply {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    change: ChangeArgs,
}

impl Apply {
    pub async fn run(self, site: &SiteArgs) -> Result<Exit> {
        let Self { input, change } = self;
        let Some(manifests) = input.load(change.output)? else { return Ok(Exit::Failed) };
        let mut site = site.locate_to_write(&manifests).await?;
        let proposal = propose(&site, &manifests).await?;
        proposal.agree(&site, change, input.manifests.reads_stdin())?;

        let (stop, started, began) = (Stop::listen()?, Instant::now(), proposal.clock.now());
        let store = site.writer(&proposal.clock).await?;
        store.apply(&manifests, Mode::Write).await?;
        let applied = manifests.iter().filter(|it| kinds::is_managed(it)).map(Object::key);
        let mut goals: Goals = applied.map(|key| (key, Goal::Ready)).collect();
        for step in &proposal.route.steps {
            if !goals.contains_key(&step.object) {
                let stays = store.get(&step.object).await?.is_some_and(|it| !it.is_deleting());
                goals.insert(step.object.clone(), if stays { Goal::Ready } else { Goal::Gone });
            }
        }
        proposal.recheck(&store, goals.keys()).await?;

        let clock = &proposal.clock;
        let outcome = follow(&site, &store, clock.clone(), &goals, change.timeout, stop).await?;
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
        Ok(exit)
    }
}
