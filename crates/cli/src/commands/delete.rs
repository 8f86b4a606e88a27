//! `kedge delete`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use clap::Args;
use kedge_api::summary::{State, Wait};
use kedge_api::{GroupKind, Object, ObjectKey, Spec, annotations, anywhere, capi, kinds};
use kedge_plan::{Code, owner};

use super::get::meant_kind;
use super::on_cluster;
use crate::Exit;
use crate::args::ChangeArgs;
use crate::board::Board;
use crate::follow::{Goal, Goals, follow};
use crate::manifests::ManifestArgs;
use crate::proposal::Proposal;
use crate::render::text::count;
use crate::render::{Line, Tone, json, tree};
use crate::signals::Stop;
use crate::site::{Site, SiteArgs};
use crate::terminal::{self, Stream};

#[derive(Args)]
pub struct Delete {
    /// A kind, such as cluster or roles.iam
    #[arg(required_unless_present = "files", requires = "names")]
    kind: Option<String>,
    /// The objects of that kind to delete
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Delete the objects in a file, a folder, or - for standard input; may be repeated
    #[arg(short = 'f', long = "filename", value_name = "PATH", conflicts_with = "kind")]
    files: Vec<PathBuf>,
    /// The namespace of NAME, and of objects that name none
    #[arg(short, long, default_value = "default")]
    namespace: String,
    #[command(flatten)]
    change: ChangeArgs,
}

impl Delete {
    pub async fn run(self, site: &SiteArgs) -> Result<Exit> {
        let Self { kind, names, files, namespace, change } = self;
        let input = ManifestArgs { files, namespace };
        let Some(manifests) = input.objects(change.output)? else { return Ok(Exit::Failed) };
        let mut named: BTreeSet<_> = manifests.iter().map(Object::key).collect();
        for kind in kind.as_deref().map(kinds::find_all).transpose()?.unwrap_or_default() {
            let namespace = if kind.namespaced { input.namespace.as_str() } else { "" };
            named.extend(names.iter().map(|name| kind.group_kind.key(namespace, name)));
        }

        let site = site.locate_to_write(&[]).await?;
        if let Some(typed) = &kind {
            let mut found = stored(&site, &named).await?;
            found.retain(|it| named.contains(&it.key()));
            let kind = meant_kind(typed, &found)?;
            named.retain(|key| key.is(kind.group_kind));
        }
        remove(site, &named, &manifests, change, input.reads_stdin()).await
    }
}

/// Shows what deleting the `named` objects does, asks, and follows them until they are gone.
/// `manifests` are those that named them, if any did.
pub async fn remove(
    mut site: Site,
    named: &BTreeSet<ObjectKey>,
    manifests: &[Object],
    change: ChangeArgs,
    stdin_was_input: bool,
) -> Result<Exit> {
    let (mut objects, now) = (stored(&site, named).await?, site.now()?);
    let cluster = site.kubernetes().cloned();
    let doomed = select(named, &objects);
    refuse_vital_parts(&doomed, &objects)?;
    note_unapplied(manifests, &objects);
    if doomed.is_empty() {
        terminal::say("Nothing to delete.");
        if change.output.is_json() {
            Stream::Out.write(&json::objects(&Board::default(), now))?;
        }
        return Ok(Exit::Done);
    }
    let board = Board::of(&objects, now);
    // The other kinds go last, since a deletion may need the settings that they hold.
    let (managed, inputs): (Vec<_>, Vec<_>) =
        doomed.iter().cloned().partition(|key| board.0.contains_key(key));
    let goals: Goals = managed.iter().map(|key| (key.clone(), Goal::Gone)).collect();
    for object in objects.iter_mut().filter(|it| goals.contains_key(&it.key())) {
        if cluster.is_some() {
            on_cluster::hold(object);
        }
        object.metadata.deletion_timestamp.get_or_insert(now);
    }
    let mut proposal = Proposal::find(&site, objects).await?;
    let is_protected = |(key, wait): &&(ObjectKey, Wait)| {
        [Code::DeletionProtected, Code::SelfHosted].iter().any(|it| wait.code == it.as_str())
            && goals.contains_key(key)
    };
    let protected: Vec<_> = proposal.route.waits.iter().filter(is_protected).collect();
    if !protected.is_empty() {
        return refuse(board, &protected, change);
    }
    if let Some(cluster) = &cluster {
        on_cluster::check_delete(cluster, &doomed).await?;
        proposal.side_effects = on_cluster::effects_of_delete(&inputs);
    }
    proposal.agree(&site, change, stdin_was_input)?;

    let (stop, started) = (Stop::listen()?, Instant::now());
    let store = site.writer(&proposal.clock).await?;
    if let Some(cluster) = &cluster {
        on_cluster::hold_stored(cluster, &managed).await?;
    }
    store.delete(&managed).await?;
    proposal.recheck(&*store, &managed).await?;
    let outcome = follow(&site, &store, proposal.clock, &goals, change.timeout, stop).await?;
    let exit = outcome.report(change)?;
    if !outcome.is_reached() {
        let advice = cluster.map(|_| on_cluster::how_to_keep());
        let advice = advice.as_deref().unwrap_or("to keep it, apply it again");
        terminal::note(format!("what is left stays marked for deletion; {advice}"));
        return Ok(exit);
    }
    store.delete(&inputs).await?;
    let time_left = change.timeout.saturating_sub(started.elapsed());
    if let Some(cluster) = &cluster
        && let Some(key) = on_cluster::await_gone(cluster, &inputs, time_left).await?
    {
        let message = format!("the cluster has not removed {key} yet.");
        terminal::remark(Tone::Busy, "Not settled: ", message);
        return Ok(Exit::Unsettled);
    }
    terminal::remark(Tone::Good, "Deleted: ", count(doomed.len(), "object") + ".");
    Ok(exit)
}

/// What the store lists, and the named Secrets and ConfigMaps that it may leave out, in key order.
async fn stored(site: &Site, named: &BTreeSet<ObjectKey>) -> Result<Vec<Object>> {
    let store = site.reader();
    let mut objects = store.list().await?;
    for key in named.iter().filter(|key| key.is(GroupKind::SECRET) || key.is(GroupKind::CONFIG_MAP))
    {
        if let Err(place) = objects.binary_search_by_key(key, Object::key)
            && let Some(object) = store.get(key).await?
        {
            objects.insert(place, object);
        }
    }
    Ok(objects)
}

/// The stored objects that are named, or whose namespace is. Says which names find nothing.
fn select(named: &BTreeSet<ObjectKey>, stored: &[Object]) -> BTreeSet<ObjectKey> {
    let (mut doomed, mut unmatched) = (BTreeSet::new(), named.clone());
    for key in stored.iter().map(Object::key) {
        for name in [&GroupKind::NAMESPACE.key("", &key.namespace), &key] {
            if named.contains(name) {
                unmatched.remove(name);
                doomed.insert(key.clone());
            }
        }
    }
    unmatched.iter().for_each(|key| terminal::note(format!("{key} is not in the store")));
    doomed
}

/// Without one of these, a cluster is lost; yet its EKS Anywhere Cluster would make it anew, empty.
fn refuse_vital_parts(doomed: &BTreeSet<ObjectKey>, stored: &[Object]) -> Result<()> {
    let vital = [
        capi::ClusterSpec::KIND,
        capi::KubeadmControlPlaneSpec::KIND,
        capi::EtcdClusterSpec::KIND,
        capi::VsphereClusterSpec::KIND,
    ];
    let staying = stored.iter().filter(|it| !it.is_deleting()).map(Object::key);
    for whole in staying.filter(|it| it.is(anywhere::ClusterSpec::KIND) && !doomed.contains(it)) {
        let is_its = |part: &&Object| {
            let owner = part.annotation(owner::TAG).unwrap_or_default();
            owner == owner::of(owner::instance(owner), &whole)
        };
        let mut parts = stored.iter().filter(is_its).map(Object::key);
        if let Some(part) =
            parts.find(|key| doomed.contains(key) && vital.iter().any(|it| key.is(*it)))
        {
            bail!(
                "{part} is part of {whole}, so nothing was deleted; to delete the cluster, run \
                 `kedge anywhere delete cluster {}`",
                whole.name
            );
        }
    }
    Ok(())
}

/// A file only names what to delete, which surprises whoever has just written `retain` into it.
fn note_unapplied(manifests: &[Object], stored: &[Object]) {
    for manifest in manifests {
        let Ok(found) = stored.binary_search_by_key(&manifest.key(), Object::key) else { continue };
        for (name, value) in &manifest.metadata.annotations {
            let matters =
                name.ends_with("/deletion-policy") || name == annotations::DELETION_PROTECTION;
            if matters && stored[found].annotation(name) != Some(value) {
                let key = manifest.key();
                let text = format!("{key}: {name}: {value} has no effect until it is applied");
                terminal::remark(Tone::Busy, "warning: ", text);
            }
        }
    }
}

/// Marking only the unprotected objects would take a cluster apart around its protected core.
fn refuse(mut stored: Board, protected: &[&(ObjectKey, Wait)], change: ChangeArgs) -> Result<Exit> {
    let (mut board, mut lines) = (Board::default(), Vec::new());
    for (key, wait) in protected {
        let Some(mut standing) = stored.0.remove(key) else { continue };
        (standing.summary.state, standing.summary.waits) = (State::Blocked, vec![wait.clone()]);
        board.0.insert(key.clone(), standing);
        lines.push(Line::of(Tone::Strong, key.to_string()));
        let (fork, margin) = (Line::of(Tone::Faint, "└─ "), Line::default().pad(3));
        lines.extend(tree::explain(wait, fork, &margin, Stream::Out.width()));
    }
    match protected.first().filter(|_| change.output.is_json()) {
        Some((_, wait)) => Stream::Out.write(&json::objects(&board, wait.since))?,
        None => Stream::Out.print(&lines)?,
    }
    terminal::remark(Tone::Bad, "Protected: ", "nothing was deleted.");
    Ok(Exit::Unsettled)
}
