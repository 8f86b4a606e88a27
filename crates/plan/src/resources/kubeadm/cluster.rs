//! A kubeadm cluster, as far as Kedge's own store holds it: its keys and its kubeconfig.
//!
//! Machines trust these keys and no others, and nothing in the world gives them back. So one that
//! is missing is made only while the cluster has no machine.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use kedge_api::capi::ClusterSpec;
use kedge_api::{ObjectKey, Spec};

use super::keys::{EtcdPlace, Pair, Purpose, secret};
use crate::resources::child::SECRET;
use crate::resources::vsphere::Fleet;
use crate::resources::workload::{Node, Nodes};
use crate::{
    Arn, Cause, Code, Observable, Pending, Planner, Resource, ResourceId, Scope, Step, View,
};

/// What is left of the kubeconfig's year when it is renewed. Users keep copies of it.
const MARGIN: SignedDuration = SignedDuration::from_hours(182 * 24);

/// What the Secrets of a cluster say. It is absent if there is none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cluster {
    /// The proof of ownership that all of its keys bear.
    pub owner: Option<String>,
    /// Whether any of them bears one.
    pub is_marked: bool,
    /// The keys that are there.
    pub pairs: BTreeMap<Purpose, Pair>,
    /// What a joining machine knows the cluster's authority by.
    pub pin: String,
    /// The URL of its API servers.
    pub url: Option<String>,
    /// Whether one of them has ever answered.
    pub has_lived: bool,
    /// Its kubeconfig.
    pub kubeconfig: Exported,
}

/// The state of a cluster's kubeconfig.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Exported {
    /// There is none, or it does not lead into the cluster as that is now.
    #[default]
    Lacking,
    /// It is good until this time.
    Until(Timestamp),
    /// Somebody else made it.
    Foreign,
}

/// That a cluster's API server answers, and that `kubeadm init` has stored its configuration.
#[derive(Clone, Debug, PartialEq)]
pub struct Pulse;

impl Observable for Pulse {
    const KIND: &'static str = "workload-pulse";
}

/// A kubeadm cluster, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedCluster {
    /// The URL of its API servers.
    pub url: Pending<String>,
    /// Where it keeps its data.
    pub etcd: EtcdPlace,
    /// What new keys are like.
    pub style: Style,
    /// A Machine of its control plane that has had a computer, whoever made that.
    pub machine: Option<String>,
}

/// What new keys are like, where the user says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Style {
    /// As kubeadm's `encryptionAlgorithm`.
    pub algorithm: Option<String>,
    /// How long an authority lasts.
    pub lifetime: Option<SignedDuration>,
}

/// What the driver can do to the Secrets. No action holds a key: the driver makes them.
#[derive(Clone, Debug, PartialEq)]
pub enum ClusterAction {
    /// Makes those of these keys that are missing, with this proof of ownership.
    Make(Vec<Purpose>, Style, String),
    /// Gives the keys this proof of ownership. One that had none is the user's, and stays so.
    Adopt(String),
    /// Notes this URL, and writes a new kubeconfig unless that is somebody else's.
    Export(String),
    /// Notes that an API server has answered.
    NoteLife,
    /// Deletes the Secrets that Kedge made, and takes its marks off the user's.
    Delete,
}

impl Cluster {
    /// The cluster of the Cluster object of this name.
    pub fn id(namespace: &str, name: &str) -> ResourceId {
        ResourceId::new::<Self>(Scope::default(), &format!("{namespace}/{name}"))
    }

    /// Its Cluster object.
    pub fn object(id: &ResourceId) -> ObjectKey {
        let (namespace, name) = id.name.split_once('/').unwrap_or_default();
        ClusterSpec::KIND.key(namespace, name)
    }

    /// The Secret whose `value` is an administrator's kubeconfig.
    pub fn kubeconfig_key(id: &ResourceId) -> ObjectKey {
        secret(id, "kubeconfig")
    }

    /// The Secrets that it is kept in.
    pub fn secrets(id: &ResourceId) -> Vec<ObjectKey> {
        Purpose::ALL.iter().map(|it| it.secret(id)).chain([Self::kubeconfig_key(id)]).collect()
    }

    /// Its Nodes. One that has yet to come up has none, but one that cannot be signed in to may.
    pub(crate) fn nodes<'a>(id: &ResourceId, view: &View<'a>) -> Pending<&'a [Node]> {
        let cluster = made(id, view)?;
        let is_open = cluster.pairs.get(&Purpose::Cluster).is_some_and(|it| it.flaw.is_none());
        let url = cluster.url.as_ref().filter(|_| is_open).ok_or_else(|| awaited(id, view))?;
        let is_new = || Ok(view.observe::<Pulse>(&id.part::<Pulse>(url)).known()?.is_none());
        match cluster.has_lived {
            true => match view.observe::<Nodes>(&Nodes::id(id)).known()? {
                Some(Nodes(nodes)) => Ok(nodes),
                // That read was of a time when the cluster was not open to Kedge.
                None => Err(Code::Settling.because(format!("waiting for the Nodes of {id}"))),
            },
            false if view.is_prediction() || is_new()? => Ok(&[]),
            false => Err(awaited(id, view)),
        }
    }

    /// A cluster that has all of its keys, so that machines can be made for it.
    pub fn keyed<'a>(id: &ResourceId, view: &View<'a>) -> Pending<&'a Self> {
        let cluster = made(id, view)?;
        let wanted = view.declared(id).and_then(|it| it.wanted::<Self>());
        let etcd = wanted.map_or(EtcdPlace::Stacked, |it| it.etcd);
        let is_sound = |it: &Purpose| cluster.pairs.contains_key(it);
        match etcd.needs().iter().all(is_sound) && cluster.check(id, etcd).is_ok() {
            true => Ok(cluster),
            false => Err(awaited(id, view)),
        }
    }

    /// A cluster that has its keys, and whose API has come up.
    pub fn up<'a>(id: &ResourceId, view: &View<'a>) -> Pending<&'a Self> {
        let cluster = Self::keyed(id, view)?;
        if cluster.has_lived || view.is_prediction() { Ok(cluster) } else { Err(awaited(id, view)) }
    }

    fn check(&self, id: &ResourceId, etcd: EtcdPlace) -> Pending<()> {
        for (&purpose, pair) in self.pairs.iter().filter(|(it, _)| etcd.needs().contains(it)) {
            let needs_key = purpose != Purpose::Etcd || etcd != EtcdPlace::Foreign;
            let keyless = (needs_key && pair.key.is_empty()).then_some("it has no tls.key");
            if let Some(flaw) = pair.flaw.as_deref().or(keyless) {
                let secret = purpose.secret(id);
                return Err(Code::KeysLost.because(format!("{secret} cannot be used: {flaw}")));
            }
        }
        Ok(())
    }

    /// The step that makes the keys that are missing, if any is.
    fn complete(
        &self,
        wanted: &WantedCluster,
        cx: &Planner<Self>,
    ) -> Pending<Option<Step<ClusterAction>>> {
        let mut missing = wanted.etcd.needs().to_vec();
        missing.retain(|it| !self.pairs.contains_key(it));
        let names = |purposes: &mut dyn Iterator<Item = &Purpose>| {
            Vec::from_iter(purposes.map(|it| it.secret(cx.id).name.clone())).join(", ")
        };
        let [.., namespace, name] = Self::object(cx.id).fields().map(str::to_owned);
        let lost = names(&mut missing.iter().filter(|it| Purpose::ROOTS.contains(it)));
        if !lost.is_empty() {
            let vms = Fleet::of(&namespace, &name, cx.view)?;
            if let Some(machine) =
                vms.first().map(|it| it.name.as_str()).or(wanted.machine.as_deref())
            {
                let id = cx.id;
                return Err(Code::KeysLost
                    .because(format!("{id} has machines, such as {machine}, but not their keys"))
                    .fix(format!(
                        "restore from a backup, in namespace {namespace}: Secret {lost}"
                    )));
            }
        }
        let theirs = names(&mut missing.iter().filter(|it| wanted.etcd.leaves_to_user(**it)));
        if !theirs.is_empty() {
            return Err(Code::ReferenceMissing
                .because("the certificates of the external etcd are missing")
                .fix(format!("create in namespace {namespace}: Secret {theirs}")));
        }
        let what = format!("make the keys in Secret {}", names(&mut missing.iter()));
        let is_needed = !missing.is_empty();
        let action = ClusterAction::Make(missing, wanted.style.clone(), cx.owner.into());
        Ok(is_needed.then(|| Step::new(what, action, Vec::new())))
    }

    fn export(url: &str, verb: &str, id: &ResourceId) -> Step<ClusterAction> {
        let what = format!("{verb} the kubeconfig in {}", Self::kubeconfig_key(id));
        Step::new(what, ClusterAction::Export(url.into()), Vec::new())
    }

    fn await_life(url: &str, cx: &mut Planner<Self>) -> Pending<()> {
        if cx.view.observe::<Pulse>(&cx.id.part::<Pulse>(url)).known()?.is_none() {
            let message = format!("waiting for the first API server to answer at {url}");
            return Err(Code::Creating.because(message));
        }
        let what = format!("note that {} has come up", cx.id);
        cx.step(Step::new(what, ClusterAction::NoteLife, Vec::new()));
        Ok(())
    }
}

fn made<'a>(id: &ResourceId, view: &View<'a>) -> Pending<&'a Cluster> {
    view.declared(id).map_or_else(|| Err(awaited(id, view)), |_| view.made(id))
}

/// A control plane may come a moment after its etcd. If it never does, its Cluster says so.
fn awaited(id: &ResourceId, view: &View) -> Cause {
    let undeclared =
        || Code::DependencyNotReady.because(format!("waiting for the control plane of {id}"));
    view.declared(id).map_or_else(undeclared, |it| view.waiting_for(it))
}

impl Observable for Cluster {
    const KIND: &'static str = "kubeadm-cluster";
}

impl Resource for Cluster {
    const NOUN: &'static str = "cluster";
    const IS_CONSISTENT: bool = true;
    type Wanted = WantedCluster;
    type Action = ClusterAction;

    fn owner(&self) -> Option<&str> {
        self.owner.as_deref()
    }

    /// A restored Secret is of the same cluster. What a deletion leaves of the user's is not.
    fn incarnation(&self) -> String {
        if self.is_marked { "marked" } else { "unmarked" }.into()
    }

    fn arn(&self) -> Option<&Arn> {
        None
    }

    fn create(wanted: &WantedCluster, cx: &mut Planner<Self>) -> Pending<Step<ClusterAction>> {
        let step = Self::default().complete(wanted, cx)?;
        step.ok_or_else(|| Code::Internal.because("a cluster needs no keys"))
    }

    fn adopt(&self, owner: &str) -> ClusterAction {
        ClusterAction::Adopt(owner.into())
    }

    fn update(&self, wanted: &WantedCluster, cx: &mut Planner<Self>) -> Pending<()> {
        self.check(cx.id, wanted.etcd)?;
        if let Some(step) = self.complete(wanted, cx)? {
            cx.step(step);
            return Ok(());
        }
        if self.kubeconfig == Exported::Foreign {
            let secret = Self::kubeconfig_key(cx.id);
            cx.warn(format!("{secret} is not Kedge's, and is not renewed; delete it to get one"));
        }
        let url = wanted.url.as_ref().map_err(Cause::clone)?;
        if self.url.as_ref() != Some(url) || self.kubeconfig == Exported::Lacking {
            cx.step(Self::export(url, "write", cx.id));
        } else if !self.has_lived && !cx.view.is_prediction() {
            Self::await_life(url, cx)?;
        }
        Ok(())
    }

    fn renewal(&self, cx: &mut Planner<Self>) -> Option<(Timestamp, Step<ClusterAction>)> {
        let Exported::Until(expires) = self.kubeconfig else { return None };
        let url = self.url.as_ref().filter(|_| self.owner() == Some(cx.owner))?;
        Some((expires - MARGIN, Self::export(url, "renew", cx.id)))
    }

    fn delete(
        &self,
        _: Option<&WantedCluster>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<ClusterAction>> {
        let what = format!("delete the keys and the kubeconfig of {}", cx.id);
        Ok(Step::new(what, ClusterAction::Delete, Vec::new()))
    }

    fn predict(_: &ResourceId, before: Option<Self>, action: &ClusterAction) -> Option<Self> {
        let mut cluster = before.unwrap_or_default();
        match action {
            ClusterAction::Make(purposes, _, owner) => {
                let pair = Pair { certificate: SECRET.into(), key: SECRET.into(), flaw: None };
                cluster.pairs.extend(purposes.iter().map(|it| (*it, pair.clone())));
                (cluster.owner, cluster.is_marked) = (Some(owner.clone()), true);
            }
            ClusterAction::Adopt(owner) => {
                (cluster.owner, cluster.is_marked) = (Some(owner.clone()), true);
            }
            ClusterAction::Export(url) => {
                (cluster.url, cluster.kubeconfig) =
                    (Some(url.clone()), Exported::Until(Timestamp::MAX));
            }
            ClusterAction::NoteLife => cluster.has_lived = true,
            ClusterAction::Delete => return None,
        }
        Some(cluster)
    }
}
