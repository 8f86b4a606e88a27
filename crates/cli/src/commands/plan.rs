//! `kedge plan`, which is also the first half of `apply`.

use std::collections::BTreeMap;

use anyhow::Result;
use clap::Args;
use kedge_api::{Object, annotations, kinds};
use kedge_store::Mode;

use super::on_cluster;
use crate::args::OutputArgs;
use crate::manifests::ManifestArgs;
use crate::proposal::Proposal;
use crate::render::json;
use crate::site::{Site, SiteArgs};
use crate::terminal::Stream;
use crate::{Exit, rehearsal, released};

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
        let proposal = show(&site, &manifests, self.output).await?;
        let has_steps = !proposal.route.steps.is_empty();
        Ok(if self.detailed_exitcode && has_steps { Exit::Unsettled } else { Exit::Done })
    }
}

impl Input {
    /// These manifests, which adopt nothing.
    pub fn of(manifests: ManifestArgs) -> Self {
        Self { manifests, adopt: false }
    }

    /// The manifests as they are to be stored; `None` if they have errors, which were printed.
    pub fn load(&self, output: OutputArgs) -> Result<Option<Vec<Object>>> {
        let Some(mut manifests) = self.manifests.objects(output)? else { return Ok(None) };
        for manifest in &mut manifests {
            // The export of a released object is a manifest like any other.
            manifest.metadata.annotations.remove(annotations::RELEASING);
            manifest.metadata.annotations.remove(annotations::RELEASED);
            let kind = kinds::of(&manifest.key()).filter(|_| kinds::is_managed(manifest));
            let finalizer = kind.and_then(kinds::Kind::finalizer);
            let metadata = &mut manifest.metadata;
            if self.adopt && finalizer.is_some() {
                metadata.annotations.insert(annotations::ADOPT.into(), "true".into());
            }
            // An export's old value would undo the one that was set since.
            metadata.annotations.remove(annotations::RECHECK);
            // An export's other finalizers would stay for ever. A live controller adds its own.
            metadata.finalizers = finalizer.into_iter().collect();
        }
        Ok(Some(manifests))
    }
}

/// Prints what applying the manifests would do.
pub async fn show(site: &Site, manifests: &[Object], output: OutputArgs) -> Result<Proposal> {
    let proposal = propose(site, manifests).await?;
    if output.is_json() {
        Stream::Out.write(&json::plan(&proposal.route, proposal.clock.now()))?;
    } else {
        proposal.show(Stream::Out)?;
    }
    if site.rehearsal().is_some() {
        rehearsal::report(&proposal.assumed, &proposal.route);
    }
    Ok(proposal)
}

/// The route for everything in the store, with the manifests on top.
pub async fn propose(site: &Site, manifests: &[Object]) -> Result<Proposal> {
    let store = site.reader();
    let keyed = |objects: Vec<Object>| objects.into_iter().map(|it| (it.key(), it));
    let mut objects: BTreeMap<_, _> = keyed(store.list().await?).collect();
    let is_cluster = site.kubernetes().is_some();
    if is_cluster {
        on_cluster::refuse_deleted(manifests, &objects)?;
    }
    let applied = store.apply(manifests, Mode::DryRun).await?;
    let side_effects =
        if is_cluster { on_cluster::effects_of_apply(&applied, &objects) } else { Vec::new() };
    objects.extend(keyed(applied));
    let taken_back = released::taken_back(manifests, objects.values())?;
    for key in &taken_back {
        objects.entry(key.clone()).and_modify(released::take_back);
    }
    if is_cluster {
        on_cluster::add_namespaces(&mut objects);
    }
    let mut proposal = Proposal::find(site, objects.into_values().collect()).await?;
    proposal.side_effects = side_effects;
    proposal.taken_back = taken_back;
    Ok(proposal)
}
