//! What is yet to happen. Nothing runs in the background: each call first catches up on it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Row, World};
use crate::context::Context;
use crate::fault::Faults;
use crate::{Config, autoscaling, ec2, eks, iam, kubeadm, vsphere};

/// A change that the cloud makes by itself, some time after the call that caused it.
#[derive(Clone, Serialize, Deserialize)]
pub enum Event {
    TokenExpired(String),
    Eks(eks::Step),
    LinkedRoleDeletion(String),
    NatGateway(ec2::Step),
    Instance(String, ec2::instance::Step),
    /// A look that the Auto Scaling group with this key has planned.
    Scaling(String),
    /// A look that something else has caused.
    HealthCheck(String),
    Vsphere(vsphere::Step),
    Kubeadm(kubeadm::Step),
}

impl Event {
    pub fn happen(self, world: &mut World, faults: &mut Faults, config: &Config, at: Timestamp) {
        match self {
            Self::TokenExpired(key) => drop(world.receipts.remove(&key)),
            Self::LinkedRoleDeletion(key) => iam::finish_deletion(world, &key),
            Self::NatGateway(step) => step.happen(world, at),
            Self::Vsphere(step) => step.happen(world, at),
            Self::Kubeadm(step) => step.happen(world, at),
            Self::Eks(step) => step.happen(world, faults, at),
            Self::Instance(key, step) => {
                Context::unprompted(world, faults, config, &key, at, |cx, id| step.happen(cx, id));
            }
            Self::Scaling(ref key) | Self::HealthCheck(ref key) => {
                let planned = matches!(self, Self::Scaling(_));
                let tend = |cx: &mut Context, name: &str| autoscaling::tend(cx, name, planned);
                Context::unprompted(world, faults, config, key, at, tend);
            }
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Due {
    pub at: Timestamp,
    pub event: Event,
}

impl Row for Due {}

impl World {
    pub fn schedule(&mut self, at: Timestamp, event: Event) {
        // Keys sort by time, and then by order of scheduling.
        let nanoseconds = at.duration_since(Timestamp::MIN).as_nanos();
        let key = format!("{nanoseconds:021}/{:012}", self.next_serial());
        self.agenda.insert(key, Due { at, event });
    }

    /// Takes the earliest event off the agenda, if its time has come.
    pub fn take_due(&mut self, now: Timestamp) -> Option<Due> {
        let (key, _) = self.agenda.entries("").next().filter(|(_, due)| due.at <= now)?;
        self.agenda.remove(&key.clone())
    }
}
