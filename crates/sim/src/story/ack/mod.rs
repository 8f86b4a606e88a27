//! Stories in ACK's kinds, where each object is one resource.

mod author;
mod eks;
mod exports;
mod iam;
mod parts;

use std::collections::BTreeMap;

use kedge_api::Object;
use kedge_plan::owner;
use kedge_sandbox::Resource;
use serde_json::{Value, json};

pub(super) use self::author::write;
use super::{BYSTANDER, Dialect};
use crate::impostor::Prey;
use crate::manifests::{self, Manifest, allowing, aws_policy, trusting};
use crate::verdict::{Verdict, same};
use crate::{ACCOUNT, REGION, Stage};

struct Ack;

impl Dialect for Ack {
    fn check(&self, stage: &Stage, fleet: &[Manifest], stored: &[Object]) -> Verdict {
        exports::check(stage, fleet, stored)?;
        iam::check_groups(stage, fleet)?;
        matches_manifests(stage, fleet)
    }

    /// That is the version that EKS chose for an add-on on the day it was installed.
    fn blur(&self, world: &mut Value) {
        let addons = world[ACCOUNT][REGION].get_mut("addons").and_then(Value::as_object_mut);
        for addon in addons.into_iter().flat_map(|addons| addons.values_mut()) {
            addon["addonVersion"] = Value::Null;
        }
    }

    fn drift(&self, stage: &Stage, cluster: &str, how: u32, applied: &[Manifest]) -> bool {
        iam::drift(stage, applied);
        let (outsider, nodes) = (stage.outsider(), format!("{cluster}-nodes"));
        let on_role = |action, more: &[(&str, &str)]| {
            outsider.iam(action, &[&[("RoleName", nodes.as_str())], more].concat())
        };
        let group = format!("/clusters/{cluster}/node-groups/{cluster}-general");
        let is_applied = |name: String| applied.iter().any(|it| it.key().name == name);
        match how % 7 {
            0 => on_role(
                "DetachRolePolicy",
                &[("PolicyArn", &aws_policy("AmazonEKSWorkerNodePolicy"))],
            ),
            1 => on_role("AttachRolePolicy", &[("PolicyArn", &aws_policy("AdministratorAccess"))]),
            2 => on_role(
                "PutRolePolicy",
                &[("PolicyName", "own"), ("PolicyDocument", &allowing(&["*"]))],
            ),
            3 => {
                on_role("UpdateAssumeRolePolicy", &[("PolicyDocument", &trusting(&["ec2", "ssm"]))])
            }
            4 => outsider.eks(
                &format!("POST {group}/update-config"),
                &json!({"scalingConfig": {"desiredSize": 8}}),
            ),
            5 => outsider.eks(&format!("DELETE {group}"), &Value::Null),
            _ => {
                is_applied(format!("{cluster}-vpc-cni"))
                    && outsider
                        .eks(&format!("DELETE /clusters/{cluster}/addons/vpc-cni"), &Value::Null)
            }
        }
    }

    fn prey(&self, cluster: &str) -> Prey {
        let name = format!("{cluster}-app");
        let role = manifests::role(&name);
        Prey::Role(name, role.into())
    }

    fn meddle(&self, stage: &Stage, cluster: &str) -> bool {
        let by_hand = json!({"addonName": "kube-proxy", "tags": {"by": BYSTANDER}});
        stage.outsider().tag_role(&format!("{cluster}-nodes"), "cost-centre", "42")
            && stage.outsider().eks(&format!("POST /clusters/{cluster}/addons"), &by_hand)
    }

    fn for_a_new_store(&self, fleet: &[Manifest]) -> Vec<Manifest> {
        iam::for_a_new_store(fleet)
    }
}

/// There is one resource for each manifest, with its tags.
fn matches_manifests(stage: &Stage, fleet: &[Manifest]) -> Verdict {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for Resource { mut tags, .. } in stage.sandbox.resources() {
        let Some(owner) = tags.remove(owner::TAG) else { continue };
        tags.retain(|key, _| !key.contains('/') && !key.starts_with("aws:"));
        found.entry(owner).or_default().push(json!(tags));
    }
    let tagged = fleet.iter().filter(|it| !iam::is_untagged(it));
    let wanted =
        tagged.filter(|it| it.key().group.ends_with(".services.k8s.aws")).map(|manifest| {
            let tags = match &manifest.object().spec()["tags"] {
                Value::Array(tags) => {
                    let pair = |tag: &Value| {
                        (tag["key"].as_str().unwrap_or_default().to_owned(), tag["value"].clone())
                    };
                    tags.iter().map(pair).collect()
                }
                tags => tags.as_object().cloned().unwrap_or_default(),
            };
            (owner::of("main", &manifest.key()), [tags])
        });
    let wanted: BTreeMap<_, _> = wanted.collect();
    same("the resources are not those of the manifests", &json!(wanted), &json!(found))?;

    let world = stage.sandbox.world();
    for cluster in fleet.iter().map(Manifest::object).filter(|it| it.kind == "Cluster") {
        let version = &world[ACCOUNT][REGION]["clusters"][&cluster.metadata.name]["version"];
        same("a cluster has another version", &cluster.spec()["version"], version)?;
    }
    Ok(())
}
