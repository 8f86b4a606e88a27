//! How a Machine is doing, for its status, its group and its health checks.

use jiff::Timestamp;
use kedge_api::{Object, ObjectKey};

use super::{BLUEPRINT, Clue, Computer};
use crate::resources::workload::Node;
use crate::{Claim, Code, Pending, View};

/// How a Machine is doing: the [known](crate::Want::Known) value of its main slot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vitals {
    /// When it was first examined. Unlike its creation time, that is on Kedge's own clock.
    pub seen_since: Timestamp,
    /// How far it has come.
    pub stage: Stage,
    /// Its computer, while that exists.
    pub computer: Option<Computer>,
    /// Its Node, once that has joined.
    pub node: Option<Node>,
    /// Whether its Node is ready, its gates are open, and nothing ails it.
    pub is_ready: bool,
    /// Whether it has been ready for long enough to stand in for another.
    pub is_available: bool,
    /// Whether it is what its group would make now.
    pub is_up_to_date: bool,
    /// Whether it fails a health check, for however short a time.
    pub is_suspect: bool,
    /// Of a control plane or of etcd: whether all that it runs is healthy. Its Node need not be ready.
    pub is_serving: bool,
    /// Whether that has ever been so.
    pub has_served: bool,
    /// Whether it has a computer that is yet to serve, and has time left.
    pub is_settling: bool,
    /// When the certificates expire that kubeadm made on it.
    pub certificates_expiry: Option<Timestamp>,
    /// Why it should be replaced.
    pub ailment: Option<Ailment>,
    /// The MachineHealthChecks that select it.
    pub checks: Vec<ObjectKey>,
}

/// How far a machine has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stage {
    /// Its cluster or its provider cannot be read. That says nothing against it.
    #[default]
    Unknown,
    /// It has no computer yet.
    Unborn,
    /// Its computer has been asked for, and does not show yet.
    Launching,
    /// Its computer has no Node.
    Booting,
    /// It has a Node, or else is a member of an external etcd.
    Joined,
    /// Its computer has gone.
    Lost,
}

/// Why a machine should be replaced.
#[derive(Clone, Debug, PartialEq)]
pub struct Ailment {
    /// The code of its wait.
    pub code: Code,
    /// What follows the machine's name in a sentence.
    pub what: String,
    /// The infrastructure object that may have a [`Clue`].
    pub witness: Option<ObjectKey>,
}

impl Vitals {
    /// Those of a Machine, as they are now.
    pub fn of<'a>(machine: &ObjectKey, view: &View<'a>) -> Pending<&'a Self> {
        let unseen = || Code::Observing.because(format!("reading {machine}"));
        view.claim_in(machine, Claim::MAIN).ok_or_else(unseen)?.knows()
    }

    /// From when on a Machine is outdated in a group with this [blueprint](BLUEPRINT), which
    /// replaces all that are older than `rollout_after`.
    pub fn outdated_at(
        machine: &Object,
        blueprint: &str,
        rollout_after: Option<Timestamp>,
    ) -> Option<Timestamp> {
        let is_older = |time: &Timestamp| {
            machine.created().is_some_and(|it| it.as_second() < time.as_second())
        };
        match machine.annotation(BLUEPRINT) == Some(blueprint) {
            true => rollout_after.filter(is_older),
            false => Some(Timestamp::MIN),
        }
    }

    /// Whether a Machine has missed its deadline to join.
    pub fn is_overdue(machine: &ObjectKey, view: &View) -> bool {
        let vitals = view.claim_in(machine, Claim::MAIN).and_then(|it| it.known::<Self>());
        vitals.and_then(|it| it.ailment.as_ref()).is_some_and(|it| it.code == Code::NeverJoined)
    }
}

impl Ailment {
    /// What follows the machine's name, with the likely cause. An error while its provider looks
    /// for that.
    pub fn describe(&self, view: &View) -> Pending<String> {
        let claim = self.witness.as_ref().and_then(|it| view.claim_in(it, Clue::SLOT));
        match claim.map(|it| it.knows::<Clue>()) {
            Some(Err(cause)) if cause.code() == Code::Observing => Err(cause),
            Some(Ok(Clue(Some(clue)))) => Ok(format!("{}: {clue}", self.what)),
            _ => Ok(self.what.clone()),
        }
    }
}
