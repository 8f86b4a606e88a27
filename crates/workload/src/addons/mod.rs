//! Keeping an add-on's objects in a cluster.

mod helm;
mod member;
mod published;
mod render;

use std::sync::Arc;

use async_trait::async_trait;
use futures::future::try_join_all;
use kedge_net::{Network, Transport};
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::addons::{Addon, AddonAction, Installed};
use kedge_plan::{Access, Fault, ResourceId};
use serde_json::Value;

pub use self::helm::{Helm, HelmProgram};
use self::member::{Applied, Member};
use self::render::{Render, Shelf};
use crate::Workload;
use crate::api::{Api, changed};

/// Where an object goes that names no namespace.
const NAMESPACE: &str = "kube-system";

/// Says which add-on an object belongs to. One that has lost it is never deleted.
const LABEL: &str = "kedge/addon";

/// Where charts and bundles come from.
#[derive(Clone)]
pub(crate) struct Supplies {
    net: Arc<dyn Transport>,
    pub helm: Arc<dyn Helm>,
    /// The URL under which a sandbox has stand-ins for them.
    stand_in: Option<&'static str>,
}

impl Supplies {
    pub fn real() -> Self {
        let helm = Arc::new(HelmProgram("helm".into()));
        Self { net: Arc::new(Network::new()), helm, stand_in: None }
    }

    pub fn rehearsed(net: Arc<dyn Transport>) -> Self {
        let url = "https://releases.sandbox.invalid";
        Self { helm: Arc::new(helm::Rehearsed(net.clone(), url)), net, stand_in: Some(url) }
    }
}

#[async_trait]
impl Observer<Addon> for Workload {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Addon> {
        let Some(api) = self.api(access, id).await? else { return Ok(None) };
        let shelf = Shelf::new(api, &id.name);
        let Some(render) = shelf.read().await? else { return Ok(Some(Addon::default())) };
        let Render { version, revision, members, dropped } = render;
        let mut addon = Addon {
            installed: Some(Installed { version, revision }),
            dropped: dropped.iter().map(Member::to_string).collect(),
            ..Addon::default()
        };
        for (member, live) in members.iter().zip(read_all(&shelf.api, &members).await?) {
            if member.applied.is_none() {
                addon.pending.push(member.to_string());
            } else if member.has_drifted(live.as_ref()) {
                addon.drifted.push(member.to_string());
            }
            if let Some((why, is_down)) = live.and_then(|it| member.trouble(&it)) {
                addon.unready.push(why);
                addon.is_down |= is_down;
            }
        }
        Ok(Some(addon))
    }
}

#[async_trait]
impl Driver<Addon> for Workload {
    async fn execute(&self, order: Order<'_>, action: &AddonAction) -> Result<Receipt, Fault> {
        let name = &order.id.name;
        let shelf = Shelf::new(self.api_for(order).await?, name);
        let kept = shelf.read().await?;
        match (action, kept) {
            (AddonAction::Install(source) | AddonAction::Seed(source), kept) => {
                let mut render = kept.unwrap_or_default();
                if render.revision != source.revision() {
                    render = Render::new(name, source, &*self.supplies.helm, render).await?;
                    if matches!(action, AddonAction::Seed(_))
                        && is_there(&shelf.api, &render).await?
                    {
                        render.members.clear();
                    }
                    // Nothing is applied that a later run would not know of.
                    shelf.write(&render).await?;
                }
                apply(&shelf, render).await?;
            }
            (AddonAction::Apply, Some(render)) => apply(&shelf, render).await?,
            (AddonAction::Prune, Some(mut render)) => {
                delete(&shelf.api, &std::mem::take(&mut render.dropped), name).await?;
                shelf.write(&render).await?;
            }
            (AddonAction::Remove, Some(Render { members, dropped, .. })) => {
                delete(&shelf.api, &[dropped, members].concat(), name).await?;
                shelf.clear().await?;
            }
            (_, None) => {}
        }
        Ok(Receipt::Done)
    }
}

/// Each member as it is now; `None` for one that is missing, or was never applied.
async fn read_all(api: &Api<'_>, members: &[Member]) -> Result<Vec<Option<Value>>, Fault> {
    let read = async |member: &Member| match &member.applied {
        Some(applied) => api.get(&applied.path).await,
        None => Ok(None),
    };
    let mut reads = Vec::new();
    for member in members {
        reads.push(read(member));
    }
    try_join_all(reads).await
}

/// A member's path, and whether that has a namespace; `None` if the cluster lacks its kind.
async fn locate(api: &Api<'_>, member: &Member) -> Sighting<(String, bool)> {
    if let Some((plural, is_namespaced)) = member.built_in() {
        return Ok(Some((member.path(plural, is_namespaced), is_namespaced)));
    }
    let served = api.get(&member.api_path()).await?.unwrap_or_default();
    let mut kinds = served["resources"].as_array().into_iter().flatten();
    Ok(kinds.find_map(|it| {
        let plural = it["name"].as_str().filter(|name| !name.contains('/'))?;
        let is_namespaced = it["namespaced"] == true;
        (it["kind"] == member.kind()).then(|| (member.path(plural, is_namespaced), is_namespaced))
    }))
}

/// Whether the cluster has one of the workloads already.
async fn is_there(api: &Api<'_>, render: &Render) -> Result<bool, Fault> {
    for member in &render.members {
        if member.is_workload()
            && let Some((path, _)) = locate(api, member).await?
            && api.get(&path).await?.is_some()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Applies the members that differ. One that is refused does not stop the others.
async fn apply(shelf: &Shelf<'_>, mut render: Render) -> Result<(), Fault> {
    let before = render.members.clone();
    let (found, mut outcome) = (read_all(&shelf.api, &before).await?, Ok(()));
    for (member, live) in render.members.iter_mut().zip(found) {
        if member.applied.is_some() && !member.has_drifted(live.as_ref()) {
            continue;
        }
        match apply_one(&shelf.api, member).await {
            Ok(applied) => member.applied = Some(applied),
            Err(fault) if fault.kind.is_transient() => {
                outcome = Err(fault);
                break;
            }
            Err(fault) => {
                let message = format!("{member}: {}", fault.message);
                outcome = outcome.and(Err(Fault { message, ..fault }));
            }
        }
    }
    if render.members != before {
        shelf.write(&render).await?;
    }
    outcome
}

async fn apply_one(api: &Api<'_>, member: &Member) -> Result<Applied, Fault> {
    let unserved = || changed("the cluster does not serve that kind yet");
    let (path, is_namespaced) = locate(api, member).await?.ok_or_else(unserved)?;
    let mut object = member.object.clone();
    if let Some(metadata) = object["metadata"].as_object_mut().filter(|_| !is_namespaced) {
        metadata.remove("namespace");
    }
    let stored = api.apply(&path, &object).await?;
    Ok(Applied { path, fingerprint: member.fingerprint(&stored) })
}

/// Deletes those that are still the add-on's, workloads first.
async fn delete(api: &Api<'_>, members: &[Member], addon: &str) -> Result<(), Fault> {
    for member in members.iter().rev() {
        if !member.holds_others()
            && let Some((path, _)) = locate(api, member).await?
            && let Some(live) = api.get(&path).await?
            && live["metadata"]["labels"][LABEL] == addon
        {
            api.delete_only(&path, live["metadata"]["uid"].as_str().unwrap_or_default()).await?;
        }
    }
    Ok(())
}
