//! What a kubelet tells its cluster about its Node.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Instance, State};
use crate::Place;
use crate::context::Context;
use crate::ec2::{Image, Item, instance_type};
use crate::eks::Cluster;
use crate::state::World;

const LABELS: &str = "--node-labels";
const TAINTS: &str = "--register-with-taints";
const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

/// The labels of Kubernetes' own domains that a kubelet may set, beside those under
/// `kubelet.kubernetes.io` and `node.kubernetes.io`.
const ALLOWED: [&str; 10] = [
    "beta.kubernetes.io/arch",
    "beta.kubernetes.io/instance-type",
    "beta.kubernetes.io/os",
    "failure-domain.beta.kubernetes.io/region",
    "failure-domain.beta.kubernetes.io/zone",
    "kubernetes.io/arch",
    "kubernetes.io/hostname",
    "kubernetes.io/os",
    "topology.kubernetes.io/region",
    "topology.kubernetes.io/zone",
];

/// A kubelet that has registered.
#[derive(Clone, Serialize, Deserialize)]
pub struct Kubelet {
    /// The ID of its cluster.
    cluster: String,
    pub instance_id: String,
    pub name: String,
    pub provider_id: String,
    pub private_ip: String,
    pub public_ip: Option<String>,
    pub labels: BTreeMap<String, String>,
    /// Keys, values and effects.
    pub taints: Vec<(String, String, String)>,
    pub version: String,
    pub registered_at: Timestamp,
    /// When its instance stopped or began to terminate.
    pub silent_since: Option<Timestamp>,
}

/// The kubelets of the cluster with this key. The cloud controller deletes the Node of an instance
/// that has terminated.
pub fn kubelets<'a>(world: &'a World, key: &str) -> impl Iterator<Item = &'a Kubelet> + use<'a> {
    let id = world.clusters.get(key).map(|it| &it.id);
    let instances = world.items::<Instance>(&Place::of_key(key));
    let present = instances.filter(|it| it.state != State::Terminated);
    present.filter_map(|it| it.kubelet.as_ref()).filter(move |it| Some(&it.cluster) == id)
}

impl Kubelet {
    pub(super) fn new(
        cx: &Context,
        instance: &Item<Instance>,
        cluster: &Cluster,
        flags: &[String],
    ) -> Self {
        let minor = cx.get::<Image>(&instance.image).and_then(|it| it.minor());
        let is_arm = instance_type::architecture(&instance.kind) == Some("arm64");
        let known = [
            ("kubernetes.io/arch", if is_arm { "arm64" } else { "amd64" }),
            ("kubernetes.io/hostname", &instance.hostname),
            ("kubernetes.io/os", "linux"),
            ("node.kubernetes.io/instance-type", &instance.kind),
            ("topology.kubernetes.io/region", &cx.call.region),
            ("topology.kubernetes.io/zone", &instance.zone),
        ];
        let labels = known.into_iter().chain(items(flags, LABELS).map(pair));
        let taints = items(flags, TAINTS).filter_map(|taint| {
            let (rest, effect) = taint.rsplit_once(':')?;
            let (key, value) = pair(rest);
            Some((key.to_owned(), value.to_owned(), effect.to_owned()))
        });
        let given_id = items(flags, "--provider-id").last().filter(|it| !it.contains('$'));
        Self {
            cluster: cluster.id.clone(),
            instance_id: instance.id.clone(),
            name: instance.hostname.clone(),
            provider_id: given_id
                .map_or_else(|| format!("aws:///{}/{}", instance.zone, instance.id), str::to_owned),
            private_ip: instance.address.to_string(),
            public_ip: instance.public_address.map(|it| it.to_string()),
            labels: labels.map(|(key, value)| (key.to_owned(), value.to_owned())).collect(),
            taints: taints.collect(),
            version: format!("v{}.9-eks-113cf36", minor.unwrap_or(cluster.settings.version)),
            registered_at: cx.now(),
            silent_since: None,
        }
    }
}

/// Why a kubelet with these flags does not start.
pub fn bad_flag(flags: &[String]) -> Option<String> {
    let is_forbidden = |key: &&str| {
        let domain = format!(".{}", key.split_once('/').unwrap_or_default().0);
        let is_in = |domains: [&str; 2]| domains.iter().any(|it| domain.ends_with(it));
        is_in([".kubernetes.io", ".k8s.io"])
            && !is_in([".kubelet.kubernetes.io", ".node.kubernetes.io"])
            && !ALLOWED.contains(key)
    };
    if let Some(key) = items(flags, LABELS).map(|it| pair(it).0).find(is_forbidden) {
        return Some(format!(
            "failed to validate kubelet flags: unknown 'kubernetes.io' or 'k8s.io' labels \
             specified with {LABELS}: [{key}]"
        ));
    }
    let is_valid = |it: &str| it.rsplit_once(':').is_some_and(|it| EFFECTS.contains(&it.1));
    let taint = items(flags, TAINTS).find(|it| !is_valid(it))?;
    Some(format!("failed to parse kubelet flag: invalid taint spec: {taint}"))
}

/// The items of every use of a flag that takes a list.
pub fn items<'a>(flags: &'a [String], name: &'a str) -> impl Iterator<Item = &'a str> {
    let values = flags.iter().enumerate().filter_map(move |(index, word)| {
        match word.strip_prefix(name)? {
            "" => flags.get(index + 1).map(String::as_str),
            rest => rest.strip_prefix('='),
        }
    });
    values.flat_map(|it| it.split(',')).filter(|it| !it.is_empty())
}

fn pair(text: &str) -> (&str, &str) {
    text.split_once('=').unwrap_or((text, ""))
}
