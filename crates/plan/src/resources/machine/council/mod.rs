//! The machines of a control plane or of an external etcd, seen together.
//!
//! The group's planner and each Machine's last task ask the same [`Council`], so a Machine that is
//! deleted by hand is held by the rules that a roll keeps.

mod charter;
mod external;
mod roll_call;
mod rules;
#[cfg(test)]
mod tests;
mod versions;

use jiff::Timestamp;
use kedge_api::capi::annotations;
use kedge_api::{Object, ObjectKey};

use self::charter::endpoints_of;
pub use self::charter::{Charter, Role};
pub use self::external::ExternalEtcd;
pub(super) use self::roll_call::RollCall;
pub(super) use self::rules::{Move, Pace};
use super::group::{is_leaving, is_pinned};
use super::{Group, Host, Stage, Vitals};
use crate::resources::etcd::{Member, Roster, client_url};
use crate::resources::workload::{Nodes, StaticPods};
use crate::{Code, Minor, Pending, ResourceId, View};

/// A group that keeps a quorum, as it stands.
#[derive(Clone, Debug)]
pub struct Council {
    /// What its machines run.
    pub role: Role,
    /// How many there should be.
    pub replicas: usize,
    /// Whether it has ever worked.
    pub has_lived: bool,
    /// Its machines, in the order in which they would go: marked ones, and then the oldest.
    pub seats: Vec<Seat>,
    /// For API servers: their external etcd.
    pub etcd: Option<Endpoints>,
    /// The ID of the roster.
    pub(crate) lookup: Option<ResourceId>,
    /// What etcd says, where the machines run it.
    roster: Option<Roster>,
    /// For an external etcd: each Machine of the control plane, with the URLs that it was given.
    /// They are not known while that has yet to search for its computers.
    clients: Pending<Vec<(String, Vec<String>)>>,
}

/// One machine of a [`Council`].
#[derive(Clone, Debug, Default)]
pub struct Seat {
    /// The name of its Machine.
    pub name: String,
    /// Its Kubernetes version.
    pub version: Option<String>,
    /// When its certificates expire.
    pub expiry: Option<Timestamp>,
    /// Whether it is what the group would make now.
    pub is_current: bool,
    /// Whether all that it runs is healthy.
    pub is_serving: bool,
    /// Whether that has ever been so.
    pub has_served: bool,
    pub(crate) address: Option<String>,
    pub(crate) member: Option<Member>,
    pub(crate) is_leaving: bool,
    /// Whether it has a computer that is yet to serve, and has time left.
    pub(crate) is_settling: bool,
    /// Whether it ails, and its health checks let it be replaced.
    pub(crate) is_condemned: bool,
    /// Whether its provider says that it has no computer.
    is_vacant: bool,
    /// Whether it holds the cluster up: its member votes, or else its Node reports.
    is_pillar: bool,
    is_available: bool,
    is_unknown: bool,
    is_marked: bool,
    is_pinned: bool,
    made_at: Timestamp,
}

/// Where an external etcd answers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Endpoints {
    /// The URLs of the members that are to stay, once all of them have joined.
    pub settled: Option<Vec<String>>,
    /// Those of the members that are healthy now.
    pub live: Vec<String>,
}

impl Endpoints {
    /// Those that a new API server is given.
    pub fn best(&self) -> &[String] {
        self.settled.as_ref().unwrap_or(&self.live)
    }
}

impl Council {
    /// That of a KubeadmControlPlane or an EtcdCluster.
    pub fn of(group: &ObjectKey, view: &View) -> Pending<Self> {
        let charter = Charter::of(group, view)?;
        let (call, etcd) = (RollCall::of(charter, view)?, Self::etcd_of(charter, view)?);
        if charter.role != Role::Etcd {
            // Whatever a step rests on is read afresh before it runs, and the vitals rest on these.
            let _ = (Nodes::of(&charter.cluster, view), StaticPods::of(&charter.cluster, view));
        }
        let settled = etcd.as_ref().and_then(|it| it.settled.as_deref());
        let seats = charter
            .members(group, view)
            .iter()
            .map(|it| Seat::of(it, charter, &call, settled, view));
        let mut seats = seats.collect::<Pending<Vec<_>>>()?;
        seats.sort_by_cached_key(|it| (!it.is_marked, it.made_at, it.name.clone()));

        let partner = charter.partner.as_ref().filter(|_| charter.role == Role::Etcd);
        let (lookup, roster) = call.roster.map(|(id, it)| (id, it.clone())).unzip();
        Ok(Self {
            role: charter.role,
            replicas: charter.replicas,
            has_lived: charter.has_lived || (view.is_prediction() && !seats.is_empty()),
            clients: partner.map_or(Ok(Vec::new()), |it| clients(it, view)),
            seats,
            etcd,
            lookup,
            roster,
        })
    }

    /// The external etcd of a control plane that has one. One that is in trouble has no endpoints,
    /// and its own object says why.
    pub(super) fn etcd_of(charter: &Charter, view: &View) -> Pending<Option<Endpoints>> {
        let partner = charter.partner.as_ref().filter(|_| charter.role == Role::ApiServers);
        match partner.map(|key| Self::of(key, view)).transpose() {
            Ok(etcd) => Ok(etcd.map(|it| it.endpoints())),
            Err(reading) if reading.code() == Code::Observing => Err(reading),
            Err(_) => Ok(Some(Endpoints::default())),
        }
    }

    /// Where its members answer, unless they have no quorum.
    pub(super) fn endpoints(&self) -> Endpoints {
        if self.quorum().is_err() {
            return Endpoints::default();
        }
        let joined = Vec::from_iter(self.keepers().filter(|it| it.has_served));
        let settled =
            joined.len().checked_sub(self.replicas).map(|surplus| urls(&joined[surplus..]));
        let pillars = Vec::from_iter(self.seats.iter().filter(|it| it.is_pillar));
        Endpoints { settled, live: urls(&pillars) }
    }

    /// The roster, where the machines run etcd. It is an error if that has no quorum.
    pub fn quorum(&self) -> Pending<Option<&Roster>> {
        match &self.roster {
            Some(roster) if self.has_lived => with_quorum(roster).map(Some),
            roster => Ok(roster.as_ref()),
        }
    }

    /// The machine of this name.
    pub fn seat(&self, name: &str) -> Option<&Seat> {
        self.seats.iter().find(|it| it.name == name)
    }

    /// Whether as many machines as are wanted serve, and are staying.
    pub fn is_staffed(&self) -> bool {
        self.staying().filter(|it| it.is_serving).count() >= self.replicas
    }

    /// The oldest version that any machine has, or is about to have.
    pub fn oldest(&self) -> Option<&str> {
        let versions = self.seats.iter().filter_map(|it| it.version.as_deref());
        versions.min_by_key(|it| versions::numbers(it))
    }

    /// Whether all that stay and all that are leaving have reached this version.
    pub fn has_reached(&self, version: Minor) -> bool {
        self.oldest().and_then(Minor::parse).is_none_or(|oldest| oldest >= version)
    }

    /// Whether none of its machines has a computer.
    pub(crate) fn is_vacant(&self) -> bool {
        self.seats.iter().all(|it| it.is_vacant)
    }

    /// The members that belong to no machine.
    pub(crate) fn strays(&self) -> impl Iterator<Item = &Member> {
        let members = self.roster.iter().flat_map(|it| &it.members);
        members.filter(|member| self.seats.iter().all(|it| it.member.as_ref() != Some(member)))
    }

    /// The member that leads after this one: that of the machine which would go last.
    pub(crate) fn successor(&self, seat: &Seat) -> Option<&Member> {
        let others = self.staying().filter(|it| it.is_pillar && it.name != seat.name);
        others.max_by_key(|it| it.is_current)?.member.as_ref()
    }

    fn staying(&self) -> impl Iterator<Item = &Seat> + Clone {
        self.seats.iter().filter(|it| !it.is_leaving)
    }

    /// The machines that nothing calls to replace.
    fn keepers(&self) -> impl Iterator<Item = &Seat> + Clone {
        self.staying().filter(|it| it.is_current && !it.is_condemned)
    }
}

/// The roster of a cluster that has lived, if it has a quorum.
pub(super) fn with_quorum(roster: &Roster) -> Pending<&Roster> {
    let (healthy, all) = (roster.voters().filter(|it| it.votes()).count(), roster.voters().count());
    let why = roster.trouble.clone().unwrap_or(format!("{healthy} of {all} members are healthy"));
    let lost = || Code::QuorumLost.because(format!("Kedge finds no quorum in etcd: {why}"));
    roster.has_quorum().then_some(roster).ok_or_else(lost)
}

fn clients(control_plane: &ObjectKey, view: &View) -> Pending<Vec<(String, Vec<String>)>> {
    let machines = Charter::of(control_plane, view)?.members(control_plane, view);
    if !Group::has_searched(control_plane, view) && !view.is_prediction() {
        let message = format!("no member goes before {control_plane} has found its machines");
        return Err(Code::QuorumAtStake.because(message));
    }
    Ok(machines.iter().map(|it| (it.metadata.name.clone(), endpoints_of(it))).collect())
}

fn urls(seats: &[&Seat]) -> Vec<String> {
    let mut urls = Vec::from_iter(seats.iter().filter_map(|it| it.url()));
    urls.sort();
    urls
}

impl Seat {
    fn of(
        machine: &Object,
        charter: &Charter,
        call: &RollCall,
        endpoints: Option<&[String]>,
        view: &View,
    ) -> Pending<Self> {
        let (key, unknown) = (machine.key(), Vitals::default());
        let is_predicted = view.is_prediction() && view.claims_of(&key).next().is_none();
        let vitals = match Vitals::of(&key, view) {
            Err(reading) if reading.code() == Code::Observing && !is_predicted => {
                return Err(reading);
            }
            vitals => vitals.unwrap_or(&unknown),
        };
        let (host, member) = (call.host(&key.name), call.member(&key.name));
        let own_address = || host?.computer()?.address();
        let address = member.map(|it| it.address.as_str()).or_else(own_address);
        let outdated_at = charter.outdated_at(machine, vitals.certificates_expiry, endpoints);
        let stated = machine.spec()["version"].as_str();
        let kubelet = vitals.node.as_ref().map(|it| it.kubelet_version.as_str());
        let is_ahead = |it: &&str| Minor::parse(it) > stated.and_then(Minor::parse);
        let seat = Self {
            version: kubelet.filter(is_ahead).or(stated).map(str::to_owned),
            expiry: vitals.certificates_expiry,
            is_current: outdated_at.is_none_or(|time| view.now() < time),
            is_serving: vitals.is_serving,
            has_served: vitals.has_served,
            address: address.map(str::to_owned),
            member: member.cloned(),
            is_leaving: is_leaving(machine),
            is_settling: vitals.is_settling,
            is_condemned: false,
            is_vacant: host.is_some_and(|it| !matches!(it, Host::Live(_))),
            is_pillar: match call.roster {
                Some(_) => member.is_some_and(Member::votes),
                None => {
                    vitals.has_served && vitals.node.as_ref().is_some_and(|it| !it.is_unreachable())
                }
            },
            is_available: vitals.is_available,
            is_unknown: vitals.stage == Stage::Unknown,
            is_marked: machine.annotation(annotations::DELETE_MACHINE).is_some(),
            is_pinned: is_pinned(machine),
            made_at: if is_predicted { view.now() } else { vitals.seen_since },
            name: key.name.clone(),
        };
        Ok(if view.is_prediction() && vitals.ailment.is_none() { seat.presumed() } else { seat })
    }

    /// A prediction has every machine come up.
    fn presumed(self) -> Self {
        Self {
            address: self.address.or(Some(self.name.clone())),
            is_serving: true,
            has_served: true,
            is_pillar: true,
            is_available: true,
            is_settling: false,
            is_vacant: false,
            is_unknown: false,
            ..self
        }
    }

    /// Whether it is sure which member it is, if any.
    pub(crate) fn is_placed(&self) -> bool {
        self.is_vacant || self.address.is_some()
    }

    fn url(&self) -> Option<String> {
        self.address.as_deref().map(client_url)
    }
}
