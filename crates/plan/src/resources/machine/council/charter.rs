//! What the manifests say of a group that keeps a quorum, for all who have to know.

use jiff::{SignedDuration, Timestamp};
use kedge_api::capi::annotations::CERTIFICATES_EXPIRY;
use kedge_api::{Object, ObjectKey};
use serde::{Deserialize, Serialize};

use crate::resources::kubeadm::Cluster;
use crate::resources::machine::{ETCD_ENDPOINTS, FOUNDER, Group, Vitals};
use crate::{Claim, Code, Inquiry, Pending, Recipe, ResourceId, View, Want};

/// The notes of the role in which the group has lived, and since when.
const LIVED: &str = "lived";
const LIVED_SINCE: &str = "livedSince";

/// What the machines of a group run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    /// An API server and an etcd member each.
    Stacked,
    /// API servers, whose etcd is external.
    ApiServers,
    /// The members of an external etcd. They have no Nodes.
    Etcd,
}

/// The known value of one slot of a KubeadmControlPlane or an EtcdCluster. It is its own recipe,
/// which never waits, since its machines are examined by it.
#[derive(Clone, Debug, PartialEq)]
pub struct Charter {
    /// The cluster.
    pub cluster: ResourceId,
    /// What its machines run. Once it has lived, no edit changes that.
    pub role: Role,
    /// The external etcd of a control plane, or the control plane of an external etcd.
    pub partner: Option<ObjectKey>,
    /// How many machines there should be.
    pub replicas: usize,
    /// Its Machines.
    pub machines: Vec<Object>,
    /// The digest of the blueprint, if the templates can be read.
    pub digest: Option<String>,
    /// Machines that are older than this are outdated, once the time has come.
    pub rollout_after: Option<Timestamp>,
    /// How long the certificates last that kubeadm makes on a machine.
    pub validity: SignedDuration,
    /// How long before their end a machine is outdated.
    pub margin: SignedDuration,
    /// Whether it has ever worked. From then on it holds data, and is never founded again.
    pub has_lived: bool,
    /// When Kedge learnt that. An etcd that did not answer before then has lost no quorum.
    pub lived_since: Option<Timestamp>,
}

impl Charter {
    /// The slot.
    pub const SLOT: &str = "council";

    /// That of a group.
    pub fn of<'a>(group: &ObjectKey, view: &View<'a>) -> Pending<&'a Self> {
        let missing = || Code::ReferenceMissing.because(format!("{group} does not exist"));
        view.claim_in(group, Self::SLOT).ok_or_else(missing)?.knows()
    }

    /// When the certificates expire of a Machine whose computer was born at this time.
    pub(in crate::resources::machine) fn expiry(
        &self,
        machine: &Object,
        born: Timestamp,
    ) -> Timestamp {
        let stated = machine.annotation(CERTIFICATES_EXPIRY).and_then(|it| it.parse().ok());
        stated.unwrap_or(born + self.validity)
    }

    /// From when on a Machine is not what the group would make. `endpoints` are those that an
    /// external etcd has settled on.
    pub(in crate::resources::machine) fn outdated_at(
        &self,
        machine: &Object,
        expiry: Option<Timestamp>,
        endpoints: Option<&[String]>,
    ) -> Option<Timestamp> {
        let by_spec = Vitals::outdated_at(machine, self.digest.as_ref()?, self.rollout_after);
        let by_age = expiry.map(|it| it.checked_sub(self.margin).unwrap_or(Timestamp::MIN));
        let by_etcd = endpoints.filter(|it| *it != endpoints_of(machine)).map(|_| Timestamp::MIN);
        [by_spec, by_age, by_etcd].into_iter().flatten().min()
    }

    /// Its Machines. In a prediction, the new ones are in no manifest.
    pub(super) fn members<'a>(&'a self, group: &ObjectKey, view: &View<'a>) -> &'a [Object] {
        let predicted = || view.observe::<Group>(&Group::id(group)).known().ok().flatten();
        view.is_prediction().then(predicted).flatten().map_or(&self.machines, |it| &it.machines)
    }

    fn shows_life(&self, view: &View) -> bool {
        let main = |object: &ObjectKey| view.claim_in(object, Claim::MAIN);
        let has_served = |it: &Object| {
            main(&it.key()).and_then(|it| it.known::<Vitals>()).is_some_and(|it| it.has_served)
        };
        let cluster = view.observe::<Cluster>(&self.cluster).known().ok().flatten();
        (cluster.is_some_and(|it| it.has_lived) && !view.is_prediction())
            || Group::has_inherited(view)
            || self.machines.iter().any(|it| it.annotation(FOUNDER).is_none() || has_served(it))
    }
}

impl Recipe for Charter {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let lived_as = cx.recall(LIVED).or(self.shows_life(cx).then_some(self.role));
        lived_as.into_iter().for_each(|role| cx.note(LIVED, role));
        let (has_lived, role) = (lived_as.is_some(), lived_as.unwrap_or(self.role));
        let lived_since = has_lived.then(|| cx.since(LIVED_SINCE));
        Ok(Want::known(Self { has_lived, lived_since, role, ..self.clone() }))
    }
}

/// The URLs of etcd that a Machine was given, in order.
pub(super) fn endpoints_of(machine: &Object) -> Vec<String> {
    let urls = machine.annotation(ETCD_ENDPOINTS).into_iter().flat_map(|it| it.split(','));
    urls.map(str::to_owned).collect()
}
