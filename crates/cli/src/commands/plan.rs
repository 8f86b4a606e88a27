//! `kedge plan`, which is also the first half of `apply`.

use std::collections::BTreeMap;

use anyhow::Result;
use clap::Args;
use kedge_api::{Object, annotations, kinds};
use kedge_store::Mode;

use crate::args::OutputArgs;
use crate::manifests::ManifestArgs;
use crate::proposal::Proposal;
use crate::render::json;
use crate::site::{Site, SiteArgs};
use crate::terminal::Stream;
use crate::{Exit, rehearsal};

#[derive(Args)]
pub struct Plan {
    #[command(flatten)]
    input: Input,
    /// Exit with 3 if there are steps
    #[arg(long)]
    detailed_exitcode: bool,
    #[command(flatten)]
    output: OutputArgs,
}

/// What is to be applied.
#[derive(Args)]
pub struct Input {
    #[command(flatten)]
    pub manifests: ManifestArgs,
    /// Take over resources that exist and have no owner
    #[arg(long)]
    adopt: bool,
}

impl Plan {
    pub async fn run(self, site: &SiteArgs) -> Result<Exit> {
        let Some(manifests) = self.input.load(self.output)? else { return Ok(Exit::Failed) };
        let site = site.locate(&manifests).await?;
        let proposal = propose(&site, &manifests).await?;
        if self.output.is_json() {
            Stream::Out.write(&json::plan(&proposal.route, proposal.clock.now()))?;
        } else {
            proposal.show(Stream::Out)?;
        }
        if site.rehearsal().is_some() {
            rehearsal::report(&proposal.assumed, &proposal.route);
        }
        let has_steps = !proposal.route.steps.is_empty();
        Ok(if self.detailed_exitcode && has_steps { Exit::Unsettled } else { Exit::Done })
    }
}

impl Input {
    /// The manifests as they are to be stored; `None` if they have errors, which were printed.
    pub fn load(&self, output: OutputArgs) -> Result<Option<Vec<Object>>> {
        let Some(mut manifests) = self.manifests.objects(output)? else { return Ok(None) };
        for manifest in &mut manifests {
            let finalizer = kinds::of(&manifest.key()).and_then(kinds::Kind::finalizer);
            let metadata = &mut manifest.metadata;
            if self.adopt && finalizer.is_some() {
                metadata.annotations.insert(annotations::ADOPT.into(), "true".into());
            }
            // An export's old value would undo the one that was set since.
            metadata.annotations.remove(annotations::RECHECK);
            // No other controller works on this store, so any other finalizer would stay for ever.
            metadata.finalizers = finalizer.into_iter().collect();
        }
        Ok(Some(manifests))
    }
}

/// The route for everything in the store, with the manifests on top.
pub async fn propose(site: &Site, manifests: &[Object]) -> Result<Proposal> {
    let store = site.reader();
    let (stored, applied) = (store.list().await?, store.apply(manifests, Mode::DryRun).await?);
    let objects: BTreeMap<_, _> =
        stored.into_iter().chain(applied).map(|it| (it.key(), it)).collect();
    Proposal::find(site, objects.into_values().collect()).await
}
