//! `kedge release`.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, bail};
use clap::Args;
use kedge_api::annotations::{GROUP, PAUSED, RELEASED, RELEASING};
use kedge_api::summary::Summary;
use kedge_api::{GroupKind, Object, ObjectKey, Spec, ack, anywhere, capi, kinds};
use kedge_plan::{Code, Route, Verb};
use kedge_store::{Error, Store};

use crate::Exit;
use crate::args::ChangeArgs;
use crate::edit::edit;
use crate::follow::{Goal, Goals, follow};
use crate::proposal::Proposal;
use crate::render::Tone;
use crate::render::text::count;
use crate::signals::Stop;
use crate::site::{Site, SiteArgs};
use crate::{released, terminal};

#[derive(Args)]
pub struct Release {
    /// The name of a Cluster
    name: String,
    /// Its namespace
    #[arg(short, long, default_value = "default")]
    namespace: String,
    #[command(flatten)]
    change: ChangeArgs,
}

impl Release {
    pub async fn run(self, site: &SiteArgs) -> Result<Exit> {
        let mut site = site.locate_to_write(&[]).await?;
        let mut objects = site.reader().list().await?;
        let cluster = self.cluster(&objects, &site)?;
        let (keys, is_embedded) =
            (released::parts(&cluster, &objects), site.kubernetes().is_none());
        let is_part = |object: &Object| keys.contains(&object.key());
        let has_machines = objects.iter().any(|it| is_part(it) && it.annotation(GROUP).is_some());
        let must_hold = objects.iter().any(|it| is_part(it) && needs_holding(it));
        for object in objects.iter_mut().filter(|it| is_part(it)) {
            mark(object, &cluster);
            if must_hold {
                resume(object);
            }
        }

        let mut proposal = Proposal::find(&site, objects).await?;
        let mut waits = proposal.route.waits.iter().filter(|(key, _)| keys.contains(key));
        // Resuming first would let a deletion go on.
        if !must_hold
            && let Some((key, _)) = waits.find(|(_, wait)| wait.code == Code::Paused.as_str())
        {
            bail!("{key} is paused, so nothing was released; resume it first");
        }
        if is_embedded {
            refuse_other_deletions(&proposal.route, &keys)?;
        }
        let whole = format!("{cluster} and its parts, {} in all,", count(keys.len(), "object"));
        proposal.side_effects.push(match is_embedded {
            true => format!("{whole} leave the store; their resources stay"),
            false => format!("{whole} lose their finalizers, and Kedge leaves them alone"),
        });
        if must_hold {
            let effect = "those that are being deleted go, and what is left of their resources \
                          stays; kedge/paused is taken off all of them";
            proposal.side_effects.push(effect.into());
        }
        if is_embedded && has_machines {
            let effect = "its Machines are in no file of yours, and nothing can adopt their \
                          instances without them: save them first with `kedge backup`";
            proposal.side_effects.push(effect.into());
        }
        proposal.agree(&site, self.change, false)?;

        let stop = Stop::listen()?;
        let store = site.writer(&proposal.clock).await?;
        let keys = mark_all(&*store, &cluster, keys, must_hold).await?;
        let goals: Goals = keys.iter().map(|key| (key.clone(), Goal::Released)).collect();
        let timeout = self.change.timeout;
        let outcome = follow(&site, &store, proposal.clock, &goals, timeout, stop).await?;
        let exit = outcome.report(self.change)?;
        if outcome.is_reached() {
            match is_embedded {
                true => drop_objects(&*store, &keys).await?,
                false => drop_summaries(&*store, &keys).await?,
            }
            for key in keys.iter().filter(|key| **key != cluster).chain([&cluster]) {
                edit(&*store, key, end_if_deleted).await?;
            }
            let message = format!("{}. Their resources stay.", count(keys.len(), "object"));
            terminal::remark(Tone::Good, "Released: ", message);
        }
        Ok(exit)
    }

    fn cluster(&self, objects: &[Object], site: &Site) -> Result<ObjectKey> {
        let Self { name, namespace, .. } = self;
        let kinds =
            [anywhere::ClusterSpec::KIND, capi::ClusterSpec::KIND, ack::eks::ClusterSpec::KIND];
        let find =
            |kind: &GroupKind| objects.iter().find(|it| it.key() == kind.key(namespace, name));
        let Some(cluster) = kinds.iter().find_map(find) else {
            // Someone may have deleted it between two runs.
            let has_parts = |key: &ObjectKey| objects.iter().any(|it| released::goes_with(it, key));
            let key = kinds.iter().map(|kind| kind.key(namespace, name)).find(has_parts);
            return key.ok_or_else(|| anyhow!("there is no Cluster {namespace}/{name} in {site}"));
        };
        let (key, plane) = (cluster.key(), &cluster.spec()["controlPlaneRef"]["kind"]);
        if key.is(anywhere::ClusterSpec::KIND) || plane == capi::KubeadmControlPlaneSpec::KIND.kind
        {
            bail!(
                "{key} runs on vSphere, and cannot be released: no other controller can adopt its \
                 VMs, and its keys are only in this store. To keep Kedge from changing it, \
                 annotate it kedge/paused: \"true\"; to hand it to another Kedge, use `kedge move`"
            );
        }
        Ok(key)
    }
}

/// The engine that this command runs works on the whole store.
fn refuse_other_deletions(route: &Route, keys: &BTreeSet<ObjectKey>) -> Result<()> {
    let mut others = route.steps.iter().filter(|it| !keys.contains(&it.object));
    if let Some(step) = others.find(|it| matches!(it.verb, Verb::Delete | Verb::Replace)) {
        let (object, resource) = (&step.object, &step.resource);
        bail!(
            "the store has yet to delete or replace {resource} for {object}, so nothing was \
             released; finish that first, or apply that object with kedge/paused: \"true\""
        );
    }
    Ok(())
}

/// Whether an object is being deleted, or was left paused by a [`mark_all`] that was cut short.
fn needs_holding(object: &Object) -> bool {
    object.is_deleting() || object.annotation(RELEASING).and(object.annotation(PAUSED)).is_some()
}

/// Marks a cluster and its parts, and gives their keys.
///
/// An object that has been released protects nothing. A part that is being deleted and had no mark
/// by then would lose its resource, so `must_hold` pauses each until all have one.
async fn mark_all(
    store: &dyn Store,
    cluster: &ObjectKey,
    mut keys: BTreeSet<ObjectKey>,
    must_hold: bool,
) -> Result<BTreeSet<ObjectKey>> {
    let change = |object: &mut Object| {
        mark(object, cluster);
        if must_hold {
            object.metadata.annotations.insert(PAUSED.into(), "true".into());
        }
    };
    // The Cluster comes first: its pause, and in Cluster API its mark, stops all parts at once.
    edit(store, cluster, change).await?;
    // A group may have made a Machine since the question.
    keys.extend(released::parts(cluster, &store.list().await?));
    for key in &keys {
        edit(store, key, change).await?;
    }
    if must_hold {
        for key in keys.iter().filter(|key| *key != cluster).chain([cluster]) {
            edit(store, key, resume).await?;
        }
    }
    Ok(keys)
}

/// The engine leaves the finalizer on a released object that is being deleted.
fn end_if_deleted(object: &mut Object) {
    let ours = kinds::of(&object.key()).and_then(kinds::Kind::finalizer);
    if let Some(ours) = ours.filter(|_| object.is_deleting()) {
        object.metadata.finalizers.retain(|it| *it != ours);
    }
}

fn resume(object: &mut Object) {
    object.metadata.annotations.remove(PAUSED);
}

fn mark(object: &mut Object, cluster: &ObjectKey) {
    let name = if object.annotation(RELEASED).is_some() { RELEASED } else { RELEASING };
    object.metadata.annotations.insert(name.into(), released::mark_of(cluster));
}

/// Deletes the objects, and the Secrets that were made for them, in one write.
async fn drop_objects(store: &dyn Store, keys: &BTreeSet<ObjectKey>) -> Result<()> {
    let objects = store.list().await?;
    let parts = objects.iter().filter(|it| keys.contains(&it.key()));
    let uids = BTreeSet::from_iter(parts.filter_map(|it| it.metadata.uid.as_ref()));
    let is_theirs =
        |it: &&Object| it.metadata.owner_references.iter().any(|it| uids.contains(&it.uid));
    let secrets = objects.iter().filter(is_theirs).map(Object::key);
    let all = keys.iter().cloned().chain(secrets.filter(|key| key.is(GroupKind::SECRET)));
    Ok(store.delete(&Vec::from_iter(all)).await?)
}

/// The rest of a status is upstream's own, which reads some of it back.
async fn drop_summaries(store: &dyn Store, keys: &BTreeSet<ObjectKey>) -> Result<()> {
    for key in keys {
        while let Some(mut object) = store.get(key).await?
            && let Some(status) = object.body.get_mut("status").and_then(|it| it.as_object_mut())
            && status.remove(Summary::FIELD).is_some()
        {
            match store.update_status(&object).await {
                Ok(_) => break,
                Err(Error::Conflict(_)) => {}
                Err(error) => return Err(error.into()),
            }
        }
    }
    Ok(())
}
