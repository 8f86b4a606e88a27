//! Stories of an EKS Anywhere cluster on vSphere.

mod author;
mod check;
mod draft;

use jiff::SignedDuration;
use kedge_api::Object;
use kedge_sandbox::{ETCD, Effect, Fault, KUBERNETES, VSPHERE, Vm};
use rand::RngExt;
use rand::rngs::StdRng;
use serde_json::Value;

pub(super) use self::author::write;
use self::check::{CONTROL_PLANE, group_of};
use self::draft::{CLUSTER, Draft, FIRST, GROUPS, TEAM, template};
use super::{BYSTANDER, Dialect};
use crate::Stage;
use crate::anywhere::vcenter;
use crate::impostor::Prey;
use crate::manifests::Manifest;
use crate::verdict::Verdict;

/// The endings of the names of the Secrets that hold a cluster's keys.
const KEYS: [&str; 5] = ["ca", "etcd", "proxy", "sa", "apiserver-etcd-client"];

impl Dialect for Draft {
    fn prepare(&self, stage: &Stage) {
        vcenter(stage).break_template(&template("broken", FIRST + 1));
    }

    fn check(&self, stage: &Stage, _: &[Manifest], stored: &[Object]) -> Verdict {
        check::all(self, stage, stored)
    }

    /// The sandbox lists a VM under the name of its group.
    fn blur(&self, _: &mut Value) {}

    fn aim(&self, fault: Fault, random: &mut StdRng) -> Fault {
        let on = |effect, operation| Fault { effect, ..fault.clone().operation(operation) };
        match random.random_range(0..10) {
            0 => on(Effect::LoseReply, "CloneVM_Task"),
            1 => on(Effect::LoseReply, "Destroy_Task"),
            2 | 3 => fault.service(VSPHERE),
            4 | 5 => fault.service(ETCD),
            6 | 7 => fault.service(KUBERNETES),
            8 => Fault { mutating_only: false, ..on(Effect::StaleRead, "RetrievePropertiesEx") },
            _ => fault,
        }
    }

    /// Replacing one machine takes about fifty writes.
    fn longest_fuse(&self) -> u32 {
        200
    }

    /// Puts a machine out of service that the cluster can do without, or upsets something small.
    fn drift(&self, stage: &Stage, cluster: &str, how: u32, _: &[Manifest]) -> bool {
        let vcenter = vcenter(stage);
        let members = Vec::from_iter(stage.sandbox.etcds().into_iter().flat_map(|it| it.members));
        let voters = members.iter().filter(|it| it.is_running && !it.is_learner).count();
        let has_one_to_spare = self.etcd.is_none() && voters >= 3 && voters == members.len();
        let is_spare = |vm: &Vm| match group_of(vm) {
            CONTROL_PLANE => has_one_to_spare,
            group => GROUPS.contains(&group),
        };
        let spare = Vec::from_iter(vcenter.vms().into_iter().filter(is_spare));
        let victim = (how as usize / 8).checked_rem(spare.len()).map(|it| &spare[it].name);
        match (how % 8, victim) {
            (0, Some(name)) => return vcenter.destroy(name),
            (1, Some(name)) => return vcenter.power_off(name),
            (2, Some(name)) => return vcenter.kill(name),
            (3, _) => vcenter.fail_joins(1),
            (4, _) => return super::relabel_node(stage, cluster, TEAM),
            _ => vcenter.expire_sessions(),
        }
        false
    }

    fn prey(&self, cluster: &str) -> Prey {
        Prey::Vm(format!("{cluster}-{}-", GROUPS[0]))
    }

    fn meddle(&self, stage: &Stage, cluster: &str) -> bool {
        vcenter(stage).add_foreign_vm(&format!("/DC0/vm/quay/{BYSTANDER}"));
        super::label_nodes(stage, cluster)
    }

    /// The health checks list the Nodes every minute, and each time is the same.
    fn silence(&self) -> SignedDuration {
        SignedDuration::from_mins(20)
    }

    fn is_backed_up(&self, object: &Object) -> bool {
        object.kind == "Secret"
            && KEYS.iter().any(|it| object.metadata.name == format!("{CLUSTER}-{it}"))
    }
}
