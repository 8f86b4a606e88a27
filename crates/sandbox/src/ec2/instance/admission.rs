//! Whether a cluster lets a kubelet in: its directions, its network and its role.

use serde_json::Value;

use super::{Instance, each};
use crate::arn::Arn;
use crate::context::Context;
use crate::ec2::{Item, Origin, SecurityGroup};
use crate::eks::Cluster;
use crate::kubernetes::Inside;
use crate::user_data::{Joining, Mistake};

const NODES: &str = "system:nodes";
const OWN_NAME: &str = "system:node:{{EC2PrivateDNSName}}";
const UNAUTHORIZED: &str = "Unauthorized";

/// Why a kubelet could not register.
pub struct Refusal {
    /// In the kubelet's words.
    pub error: String,
    /// Whether no later try can do better.
    pub is_final: bool,
}

/// The cluster that takes the instance as a Node.
pub fn admit<'a>(
    cx: &'a Context,
    instance: &Item<Instance>,
    told: &Joining,
) -> Result<&'a Cluster, Refusal> {
    let post = |error: &str| {
        format!("Post \"{}/api/v1/nodes\": {error}", told.endpoint.as_deref().unwrap_or_default())
    };
    let for_good = |error: String| Refusal { error, is_final: true };
    let for_now = |error: String| Refusal { error, is_final: false };
    let no_host = || for_good(post("dial tcp: lookup failed: no such host"));

    let mut clusters = cx.world.clusters.entries(&cx.key(""));
    let found = clusters.find(|(_, it)| it.joining(cx).endpoint == told.endpoint);
    let (key, cluster) = found.ok_or_else(no_host)?;
    if !cluster.has_api_server() || !has_path(cx, instance, cluster) {
        return Err(for_now(post("dial tcp: i/o timeout")));
    }
    match told.mistake(&cluster.joining(cx)) {
        Some(Mistake::Endpoint) => return Err(no_host()),
        Some(Mistake::Authority) => {
            let error =
                "tls: failed to verify certificate: x509: certificate signed by unknown authority";
            return Err(for_good(post(error)));
        }
        // A token is signed for the name of one cluster.
        Some(Mistake::Name) => return Err(for_good(UNAUTHORIZED.to_owned())),
        None => {}
    }
    match role(cx, instance).and_then(|role| is_node(cx, key, cluster, role)) {
        Some(true) => Ok(cluster),
        Some(false) => Err(for_now("nodes is forbidden: the user cannot create this Node".into())),
        None => Err(for_now(UNAUTHORIZED.to_owned())),
    }
}

/// The ARN of the role that the instance gets credentials for.
pub fn role<'a>(cx: &'a Context, instance: &Instance) -> Option<&'a str> {
    let profile = Arn::parse(instance.profile.as_ref()?)?.iam_key();
    let arn = cx.world.instance_profiles.get(&profile)?.role_arn.as_deref()?;
    let trust = &cx.world.roles.get(&Arn::parse(arn)?.iam_key())?.trust;
    let services = ["ec2.amazonaws.com", "ec2.amazonaws.com.cn"];
    let is_served = instance.data["metadataOptions"]["httpEndpoint"] != "disabled";
    (is_served && trust.lets("sts:AssumeRole", "Service", &services)).then_some(arn)
}

/// Whether the cluster knows a role as a node's, if it knows it. An access entry comes before
/// `aws-auth`, which names roles without their paths.
fn is_node(cx: &Context, key: &str, cluster: &Cluster, role: &str) -> Option<bool> {
    let mut entries = cx.world.access_entries.under(&format!("{key}/"));
    let entry = entries.find_map(|it| it.admits(role));
    if let Some((name, groups, _)) = entry.filter(|_| cluster.settings.has_access_entries()) {
        return Some(name == OWN_NAME && groups.contains(NODES));
    }
    let arn = Arn::parse(role).filter(|_| cluster.reads_aws_auth())?;
    let plain = format!("arn:{}:iam::{}:role/{}", arn.partition, arn.account, arn.name());
    let is_its =
        |it: &&Value| it["rolearn"].as_str().is_some_and(|it| it.eq_ignore_ascii_case(&plain));
    let mappings = Inside::of(cx.world, key).mappings("mapRoles")?;
    let mapping = mappings.iter().rfind(is_its)?;
    Some(mapping["username"] == OWN_NAME && each(&mapping["groups"]).any(|it| it == NODES))
}

/// In its own VPC, a cluster with a private endpoint is reached through its security groups.
fn has_path(cx: &Context, instance: &Instance, cluster: &Cluster) -> bool {
    let vpc = &cluster.settings.vpc;
    if !vpc.endpoint_private_access {
        return !cluster.is_out_of_reach(cx, &instance.subnet, instance.public_address.is_some());
    }
    let own = cluster.security_group();
    let ids = vpc.security_group_ids.iter().chain([&own]);
    ids.filter_map(|id| cx.get::<SecurityGroup>(id)).any(|group| {
        // The rules of a group that was declared or assumed are not known.
        matches!(group.origin, Origin::Given | Origin::Assumed)
            || group.lets_in(443, instance.address, &instance.groups)
    })
}
