//! `kedge release`.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use clap::Args;
use kedge_api::annotations::{GROUP, RELEASED, RELEASING};
use kedge_api::summary::Summary;
use kedge_api::{GroupKind, Object, ObjectKey, Spec, ack, anywhere, capi};
use kedge_plan::Code;
use kedge_store::{Error, Store};

use crate::Exit;
use crate::args::ChangeArgs;
use crate::follow::{Goal, Goals, follow};
use crate::proposal::Proposal;
use crate::released::{self, edit};
use crate::render::Tone;
use crate::render::text::count;
use crate::signals::Stop;
use crate::site::{Site, SiteArgs};
use crate::terminal;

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
        objects.iter_mut().filter(|it| is_part(it)).for_each(|it| mark(it, &cluster));

        let mut proposal = Proposal::find(&site, objects).await?;
        let mut waits = proposal.route.waits.iter().filter(|(key, _)| keys.contains(key));
        if let Some((key, _)) = waits.find(|(_, wait)| wait.code == Code::Paused.as_str()) {
            bail!("{key} is paused, so nothing was released; resume it first");
        }
        let whole = format!("{cluster} and its parts, {} in all,", count(keys.len(), "object"));
        proposal.side_effects.push(match is_embedded {
            true => format!("{whole} leave the store; their resources stay"),
            false => format!("{whole} lose their finalizers, and Kedge leaves them alone"),
        });
        if is_embedded && has_machines {
            let effect = "its Machines are in no file of yours, and nothing can adopt their \
                          instances without them: save them first with `kedge backup`";
            proposal.side_effects.push(effect.into());
        }
        proposal.agree(&site, self.change, false)?;

        let stop = Stop::listen()?;
        let store = site.writer(&proposal.clock).await?;
        // The Cluster comes first: in Cluster API, its mark stops all of its parts at once.
        edit(&*store, &cluster, |it| mark(it, &cluster)).await?;
        // A group may have made a Machine since the question.
        let mut keys = BTreeSet::from_iter(keys);
        keys.extend(released::parts(&cluster, &store.list().await?));
        for key in &keys {
            edit(&*store, key, |it| mark(it, &cluster)).await?;
        }
        let goals: Goals = keys.iter().map(|key| (key.clone(), Goal::Released)).collect();
        let timeout = self.change.timeout;
        let outcome = follow(&site, &store, proposal.clock, &goals, timeout, stop).await?;
        let exit = outcome.report(self.change)?;
        if outcome.is_reached() {
            match is_embedded {
                true => drop_objects(&*store, &keys).await?,
                false => drop_summaries(&*store, &keys).await?,
            }
            let message = format!("{}. No resource was deleted.", count(keys.len(), "object"));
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
            bail!("there is no Cluster {namespace}/{name} in {site}");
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
