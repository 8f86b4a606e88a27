//! Stories in Cluster API's kinds, where a few objects together are one cluster.

mod author;
mod check;
mod drafts;
mod drift;
mod shape;

use kedge_api::Object;
use kedge_sandbox::{Effect, Fault, KUBERNETES};
use rand::RngExt;
use rand::rngs::StdRng;
use serde_json::{Value, json};

pub(super) use self::author::write;
use self::shape::{CLUSTER, POOLS, Shape};
use super::{BYSTANDER, Dialect};
use crate::capi::{Eks, Shop};
use crate::impostor::Prey;
use crate::manifests::Manifest;
use crate::verdict::Verdict;
use crate::{ACCOUNT, REGION, Stage};

const AWS_AUTH: &str = "/api/v1/namespaces/kube-system/configmaps/aws-auth";
const AWS_NODE: &str = "/apis/apps/v1/namespaces/kube-system/daemonsets/aws-node";
const VARIABLES: &str = "/spec/template/spec/containers/0/env";

/// The role that Kedge makes for the control plane.
pub(super) const CLUSTER_ROLE: &str = "tern-iam-service-role";

/// The role that Kedge makes for a pool.
fn pool_role(pool: &str) -> String {
    format!("{CLUSTER}-{pool}_nodegroup-iam-service-role")
}

/// An object inside the cluster; null if there is none.
fn inside(stage: &Stage, path: &str) -> Value {
    stage.sandbox.administer(CLUSTER, &format!("GET {path}"), &Value::Null).unwrap_or_default()
}

/// The entries of `mapRoles` in an `aws-auth`.
fn mapped_roles(aws_auth: &Value) -> Vec<Value> {
    let text = aws_auth["data"]["mapRoles"].as_str();
    text.and_then(|it| serde_saphyr::from_str(it).ok()).unwrap_or_default()
}

impl Dialect for Shape {
    fn prepare(&self, stage: &Stage) {
        Shop::prepare(stage);
    }

    fn check(&self, stage: &Stage, fleet: &[Manifest], stored: &[Object]) -> Verdict {
        check::all(self, stage, fleet, stored)
    }

    fn blur(&self, world: &mut Value) {
        // An issuer's URL has the cluster's ID in it, and its thumbprint is made up from that.
        if let Some(Value::Object(providers)) = world[ACCOUNT]["global"].get_mut("oidc_providers") {
            let lasting = |it: &Value| json!([it["clientIDs"], it["tags"]]);
            *providers = (0..)
                .zip(providers.values())
                .map(|(n, it)| (format!("{n}"), lasting(it)))
                .collect();
        }
        let Some(region) = world[ACCOUNT][REGION].as_object_mut() else { return };
        // One that has leaked is in nobody's way until the cluster goes.
        region.remove("network_interfaces");
        // A pool may have gone back to an earlier version. Its node group shows what that holds.
        let templates = region.get_mut("launch_templates").and_then(Value::as_object_mut);
        templates.into_iter().flatten().for_each(|(_, template)| template["latest"] = Value::Null);
        for (name, _) in POOLS.iter().zip(&self.pools).filter(|(_, pool)| pool.is_autoscaled) {
            let group =
                region.get_mut("nodegroups").and_then(|it| it.get_mut(format!("{CLUSTER}/{name}")));
            group.into_iter().for_each(|it| it["scalingConfig"]["desiredSize"] = Value::Null);
        }
    }

    /// Calls to EKS and IAM are so many that they would use up most faults.
    fn aim(&self, fault: Fault, random: &mut StdRng) -> Fault {
        match random.random_range(0..12) {
            0 => Fault::new(Effect::LeaksInterface),
            1 | 2 => fault.service("ec2"),
            3 | 4 => fault.service(KUBERNETES),
            5 => fault.service("autoscaling"),
            6 => Fault { mutating_only: false, ..fault.service("ssm") },
            _ => fault,
        }
    }

    fn drift(&self, stage: &Stage, _: &str, how: u32, _: &[Manifest]) -> bool {
        drift::strike(stage, how)
    }

    fn prey(&self, cluster: &str) -> Prey {
        Prey::Role(CLUSTER_ROLE.into(), Eks::new(cluster).control_plane.into())
    }

    fn meddle(&self, stage: &Stage, cluster: &str) -> bool {
        let by_hand = json!({"addonName": "eks-pod-identity-agent", "tags": {"by": BYSTANDER}});
        stage.outsider().tag_role(&pool_role(POOLS[0]), "cost-centre", "42")
            && stage.outsider().eks(&format!("POST /clusters/{cluster}/addons"), &by_hand)
            && drift::edit_variables(stage, |all| {
                all.push(json!({"name": BYSTANDER, "value": "1"}))
            })
    }

    fn last_fault(&self) -> Option<Fault> {
        self.leaks.then(|| Fault::new(Effect::LeaksInterface))
    }
}
