//! The rules of a Cluster's control plane, etcd and workers.

use std::collections::BTreeSet;

use serde_json::Value;

use super::cluster::served;
use super::{authority, host};
use crate::FindingCode::{ConflictingFields, InvalidValue};
use crate::Spec;
use crate::anywhere::{self, ClusterSpec, MachineConfigSpec, Ref, Taint, WorkerGroup};
use crate::check::capi::refused::refuse;
use crate::check::capi::rule::Rule::{self, Amount, Fields, Labels, OneOf, Range, Text};
use crate::check::capi::rule::{self, LARGEST};
use crate::check::field::{Field, is_set};
use crate::check::{documents, metadata};
use crate::text::{is_made_of, quoted};

/// How many minor versions a group of workers may be behind the control plane.
const MOST_SKEW: u16 = 2;

/// No machine starts faster, so a shorter timeout would replace each new one in turn.
const SHORTEST_STARTUP_SECONDS: i32 = 30;

/// A deployment's name is the value of a label.
const LONGEST_DEPLOYMENT: usize = 63;

pub(super) const HEALTH: &[(&str, Rule)] = &[
    ("maxUnhealthy", Amount(100)),
    ("nodeStartupTimeout", Text(startup)),
    ("unhealthyMachineTimeout", Text(timeout)),
];

const NODES: &[(&str, Rule)] = &[
    ("labels", Labels),
    ("taints[].key", Text(metadata::qualified_name)),
    ("taints[].value", Text(metadata::label_value)),
    ("taints[].effect", OneOf("NoSchedule PreferNoSchedule NoExecute")),
    ("machineHealthCheck", Fields(HEALTH)),
    ("upgradeRolloutStrategy.type", Text(strategy)),
];

pub(super) const CONTROL_PLANE: &[(&str, Rule)] = &[
    ("", Fields(NODES)),
    ("count", Range(1, LARGEST)),
    ("endpoint.host", Text(authority)),
    ("certSans[]", Text(subject_name)),
    ("auditPolicyContent", Text(documents::configuration)),
    ("upgradeRolloutStrategy.rollingUpdate.maxSurge", Range(0, 1)),
];

pub(super) const WORKERS: &[(&str, Rule)] = &[
    ("", Fields(NODES)),
    ("kubernetesVersion", Text(version)),
    (
        "count autoscalingConfiguration.minCount autoscalingConfiguration.maxCount",
        Range(0, LARGEST),
    ),
    ("upgradeRolloutStrategy.rollingUpdate.maxSurge", Range(0, LARGEST)),
    ("upgradeRolloutStrategy.rollingUpdate.maxUnavailable", Range(0, LARGEST)),
];

pub(super) fn check(spec: &Field, cluster: &ClusterSpec, name: &str) {
    control_plane(&spec.at("controlPlaneConfiguration"), cluster);
    if let Some(etcd) = &cluster.external_etcd_configuration {
        let field = spec.at("externalEtcdConfiguration");
        machines(&field, &etcd.machine_group_ref);
        odd(&field.at("count"), etcd.count, "use 1, 3 or 5");
    }

    let (list, mut names) = (spec.at("workerNodeGroupConfigurations"), BTreeSet::new());
    for (index, (its_name, group)) in cluster.worker_groups().enumerate() {
        let field = list.item(index);
        if !names.insert(its_name) {
            let predicate = format!("is {}, as that of an earlier group", quoted(its_name));
            field.at("name").error(ConflictingFields, predicate, "give each group its own name");
        }
        if field.at("name").passes(|field| metadata::namespace(field, its_name)) {
            field.at("name").at_most(its_name, LONGEST_DEPLOYMENT.saturating_sub(name.len() + 1));
        }
        workers(&field, group, cluster);
    }
    let repels = |group: &WorkerGroup| {
        group.taints.iter().flatten().any(|taint| taint.effect != "PreferNoSchedule")
    };
    let groups = &cluster.worker_node_group_configurations;
    if cluster.is_self_managed(name) && !groups.is_empty() && groups.iter().all(repels) {
        let predicate = "leaves no node on which the cluster's own controller can run";
        let fix = "keep one group without NoSchedule and NoExecute taints";
        list.error(ConflictingFields, predicate, fix);
    }
}

fn control_plane(field: &Field, cluster: &ClusterSpec) {
    let plane = &cluster.control_plane_configuration;
    machines(field, &plane.machine_group_ref);
    nodes(field, &plane.taints, &plane.kubelet_configuration);
    if cluster.external_etcd_configuration.is_none() {
        odd(&field.at("count"), plane.count, "use 1, 3 or 5, since each machine runs etcd");
    }
    let pace = plane.upgrade_rollout_strategy.as_ref().and_then(|it| it.rolling_update.as_ref());
    if pace.is_some_and(|it| it.max_surge == 0) && plane.count.is_some_and(|count| count < 3) {
        let surge = field.at("upgradeRolloutStrategy").at("rollingUpdate").at("maxSurge");
        surge.error(ConflictingFields, "is 0, with fewer than 3 machines", "write 1");
    }
    if plane.skip_admission_for_system_resources == Some(true) {
        let fix = "remove it, and leave system namespaces out of your webhooks' selectors";
        refuse(&field.at("skipAdmissionForSystemResources"), fix);
    }
    let has_provider = cluster.identity_provider_refs.as_ref().is_some_and(|it| !it.is_empty());
    for flag in plane.api_server_extra_args.iter().flat_map(|it| it.keys()) {
        let field = field.at("apiServerExtraArgs").at(flag);
        if flag.starts_with('-') || !is_made_of(flag, 1..=253, "-_.") {
            field.error(InvalidValue, "is not the name of a flag", "write it without dashes first");
        } else if has_provider && flag.starts_with("oidc-") {
            field.error(ConflictingFields, "is the OIDCConfig's to set", "set it there");
        }
    }
}

fn workers(field: &Field, group: &WorkerGroup, cluster: &ClusterSpec) {
    machines(field, &group.machine_group_ref);
    nodes(field, &group.taints, &group.kubelet_configuration);
    if let Some(bounds) = &group.autoscaling_configuration {
        let (least, most) = (bounds.min_count, bounds.max_count);
        if least > most {
            let field = field.at("autoscalingConfiguration").between("minCount", "maxCount");
            field.error(ConflictingFields, "is more than maxCount", "lower it, or raise that");
        } else {
            field.at("count").in_range(group.count.map(i64::from), least.into()..=most.into());
        }
    }
    let pace = group.upgrade_rollout_strategy.as_ref().and_then(|it| it.rolling_update.as_ref());
    if pace.is_some_and(|it| it.max_surge == 0 && it.max_unavailable == 0) {
        let field = field.at("upgradeRolloutStrategy").at("rollingUpdate");
        field.error(ConflictingFields, "lets no machine be replaced", "set maxSurge to 1");
    }
    if group.failure_domains.len() > 1 {
        field.at("failureDomains").error(InvalidValue, "has several", "use a group for each");
    }
    let versions = group.version().and_then(minor).zip(minor(&cluster.kubernetes_version));
    if let Some((own, plane)) = versions
        && !(own..=own.saturating_add(MOST_SKEW)).contains(&plane)
    {
        let predicate = format!("is 1.{own}, with a control plane of 1.{plane}");
        let fix = format!("use the control plane's version, or one up to {MOST_SKEW} before it");
        field.at("kubernetesVersion").error(ConflictingFields, predicate, fix);
    }
}

fn machines(group: &Field, reference: &Ref) {
    let field = group.at("machineGroupRef");
    let fix = "Kedge runs EKS Anywhere on vSphere only; write VSphereMachineConfig";
    served(&field, reference, MachineConfigSpec::KIND.kind, fix);
    if reference.name.is_empty() && !reference.kind.is_empty() {
        field.at("name").missing("name a VSphereMachineConfig");
    }
}

fn nodes(group: &Field, taints: &Option<Vec<Taint>>, kubelet: &Option<Value>) {
    let mut seen = BTreeSet::new();
    group.at("taints").each(taints, |field, taint| {
        for (name, _) in
            [("key", &taint.key), ("effect", &taint.effect)].iter().filter(|it| it.1.is_empty())
        {
            field.at(name).missing("set it");
        }
        if !seen.insert((&taint.key, &taint.effect)) {
            field.error(ConflictingFields, "repeats a key and an effect", "list it once");
        }
        if is_set(&taint.time_added) {
            refuse(&field.at("timeAdded"), "remove it; Kubernetes notes the time itself");
        }
    });
    if kubelet.as_ref().is_some_and(|it| it.get("providerID").is_some()) {
        let field = group.at("kubeletConfiguration").at("providerID");
        refuse(&field, "remove it; each machine gets its own");
    }
}

fn odd(field: &Field, count: Option<i32>, fix: &str) {
    if let Some(count) = count.filter(|count| *count > 0 && count % 2 == 0) {
        let predicate = format!("is {count}, and an even number of etcd members is no safer");
        field.error(InvalidValue, predicate, fix);
    }
}

fn minor(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("1.")?;
    digits.parse().ok().filter(|minor: &u16| *minor >= 10 && minor.to_string() == digits)
}

pub(super) fn version(field: &Field, text: &str) {
    if minor(text).is_none() {
        field.invalid(text, "a minor version of Kubernetes", "write one like \"1.33\", in quotes");
    }
}

fn strategy(field: &Field, text: &str) {
    match text {
        "InPlace" => refuse(field, "write RollingUpdate, which replaces machines"),
        _ => rule::word(field, text, "RollingUpdate"),
    }
}

fn subject_name(field: &Field, text: &str) {
    host(field, text.strip_prefix("*.").unwrap_or(text));
}

fn timeout(field: &Field, text: &str) {
    if anywhere::seconds(text).is_none_or(i32::is_negative) {
        field.invalid(text, "a length of time", "write a number and a unit, like 90s, 5m or 1h30m");
    }
}

fn startup(field: &Field, text: &str) {
    timeout(field, text);
    if let Some(1..SHORTEST_STARTUP_SECONDS) = anywhere::seconds(text) {
        let fix = format!("allow {SHORTEST_STARTUP_SECONDS}s or more, or write 0s for no limit");
        field.invalid(text, "long enough for a machine to start", fix);
    }
}
