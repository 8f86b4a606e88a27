//! Stories of self-managed nodes, on a plain Cluster API cluster.

mod author;
mod check;
mod draft;

use jiff::SignedDuration;
use kedge_api::Object;
use kedge_plan::owner;
use kedge_plan::resources::ec2::instance;
use kedge_sandbox::{Effect, Fault, KUBERNETES};
use rand::RngExt;
use rand::rngs::StdRng;
use serde_json::Value;

pub(super) use self::author::write;
use self::draft::{CLUSTER, DEPLOYMENT, Draft, LONE, TEAM};
use super::Dialect;
use super::capi::CLUSTER_ROLE;
use crate::capi::Eks;
use crate::impostor::Prey;
use crate::lone::Lone;
use crate::manifests::Manifest;
use crate::verdict::Verdict;
use crate::workers::Workers;
use crate::{ACCOUNT, REGION, Stage};

/// The tags whose values hold a generated name, or the number of a template's version.
const GENERATED: [&str; 5] =
    ["Name", "MachineName", instance::TAG, owner::TAG, "aws:ec2launchtemplate:version"];

/// How long the Node of a terminated instance stays ready in the sandbox.
const SHUTDOWN: SignedDuration = SignedDuration::from_secs(30);

impl Dialect for Draft {
    fn prepare(&self, stage: &Stage) {
        let profile = format!("arn:aws:iam::{ACCOUNT}:instance-profile/{}", Workers::PROFILE);
        for arn in [&profile, Lone::PROFILE] {
            stage.sandbox.assume_instance_profile_exists(arn).expect("the sandbox is in memory");
        }
        stage.count_machines(CLUSTER);
    }

    fn check(&self, stage: &Stage, _: &[Manifest], stored: &[Object]) -> Verdict {
        check::all(self, stage, stored)
    }

    fn blur(&self, world: &mut Value) {
        blur_instances(world);
        let Some(region) = world[ACCOUNT][REGION].as_object_mut() else { return };
        // A pool may have gone back to an earlier version. Its instances show what that holds.
        let templates = region.get_mut("launch_templates").and_then(Value::as_object_mut);
        templates.into_iter().flatten().for_each(|(_, template)| template["latest"] = Value::Null);
    }

    fn aim(&self, fault: Fault, random: &mut StdRng) -> Fault {
        let on = |effect, operation| Fault { effect, ..fault.clone().operation(operation) };
        match random.random_range(0..12) {
            0 | 1 => on(Effect::LoseReply, "RunInstances"),
            2 => on(Effect::NoCapacity, "RunInstances"),
            3 => on(Effect::LoseReply, "TerminateInstances"),
            4 => Fault { mutating_only: false, ..on(Effect::StaleRead, "DescribeInstances") },
            5 | 6 => fault.service("ec2"),
            7 | 8 => fault.service(KUBERNETES),
            _ => fault,
        }
    }

    /// Replacing one machine takes about forty writes.
    fn longest_fuse(&self) -> u32 {
        160
    }

    /// Terminates an instance, or has a Node fail where a health check would see that. A
    /// Node's label may change too.
    fn drift(&self, stage: &Stage, cluster: &str, how: u32, _: &[Manifest]) -> bool {
        if how.is_multiple_of(3) {
            super::relabel_node(stage, cluster, TEAM);
        }
        let mut instances = stage.sandbox.instances();
        // Nothing replaces a Machine that stands alone.
        instances.retain(|it| it.is_live() && it.tags.get("Name").is_none_or(|it| it != LONE));
        let Some(place) = (how as usize / 2).checked_rem(instances.len()) else { return false };
        let instance = &instances[place];
        let is_checked = self.has_health_check && check::group_of(instance) == Some(DEPLOYMENT);
        let failing = instance.node.as_ref().filter(|_| is_checked && how.is_multiple_of(2));
        stage.excuse_loss_of(&instance.id, failing.map_or(SHUTDOWN, |_| SignedDuration::ZERO));
        match failing {
            Some(node) => stage.sandbox.inside(cluster).set_condition(node, "Ready", "False"),
            None => stage.sandbox.terminate_instance(&instance.id),
        }
    }

    /// A health check lists the Nodes every minute, and each time is the same.
    fn silence(&self) -> SignedDuration {
        SignedDuration::from_hours(if self.has_health_check { 1 } else { 24 })
    }

    fn prey(&self, cluster: &str) -> Prey {
        Prey::Role(CLUSTER_ROLE.into(), Eks::new(cluster).control_plane.into())
    }

    fn meddle(&self, stage: &Stage, cluster: &str) -> bool {
        super::label_nodes(stage, cluster)
    }
}

/// Takes from a world the names of instances and of their parts.
pub(crate) fn blur_instances(world: &mut Value) {
    let Some(region) = world[ACCOUNT][REGION].as_object_mut() else { return };
    for table in ["instances", "volumes", "network_interfaces"] {
        let Some(Value::Object(rows)) = region.remove(table) else { continue };
        let mut rows = Vec::from_iter(rows.into_values());
        for tags in rows.iter_mut().filter_map(|it| it["tags"].as_object_mut()) {
            tags.retain(|key, _| !GENERATED.contains(&key.as_str()));
        }
        rows.sort_by_cached_key(Value::to_string);
        region.insert(table.into(), (0..).map(|it: u32| it.to_string()).zip(rows).collect());
    }
}
