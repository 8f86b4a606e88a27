//! The ServiceAccount, and the least that it must be allowed.

use std::collections::{BTreeMap, BTreeSet};

use kedge_api::ack::annotations::{ACCOUNT_MAP, TEAM_MAP};
use kedge_api::kinds::{self, Kind, Purpose};
use kedge_api::{GroupKind, Spec, capi};
use serde_json::{Value, json};

use super::{EXPORTS, NAME, SETTINGS, object};
use crate::{Settings, rivals};

const GROUP: &str = "rbac.authorization.k8s.io";
const VERSION: &str = "rbac.authorization.k8s.io/v1";
const LEASES: &str = "coordination.k8s.io";

/// The kinds that Kedge makes for a group of machines, or for an EKS Anywhere Cluster.
const MADE: [GroupKind; 15] = [
    capi::ClusterSpec::KIND,
    capi::MachineDeploymentSpec::KIND,
    capi::HealthCheckSpec::KIND,
    capi::KubeadmControlPlaneSpec::KIND,
    capi::EtcdClusterSpec::KIND,
    capi::KubeadmConfigSpec::KIND,
    capi::KubeadmConfigTemplateSpec::KIND,
    capi::VsphereClusterSpec::KIND,
    capi::VsphereMachineSpec::KIND,
    capi::VsphereMachineTemplateSpec::KIND,
    capi::MachineSetSpec::KIND,
    capi::MachineSpec::KIND,
    capi::AwsMachineSpec::KIND,
    capi::EksConfigSpec::KIND,
    capi::NodeadmConfigSpec::KIND,
];

pub(super) fn all(system_namespace: &str, settings: &Settings) -> Vec<Value> {
    let home = Some(system_namespace);
    let mut account = object("v1", "ServiceAccount", home, NAME, json!({}));
    if let Some(arn) = &settings.role_arn {
        account["metadata"]["annotations"] = json!({"eks.amazonaws.com/role-arn": arn});
    }
    let role = |kind, namespace, name, rules: Vec<Value>| {
        object(VERSION, kind, namespace, name, json!({"rules": rules}))
    };
    let binding = |namespace: Option<&str>, role_kind: &str, name: &str| {
        let kind = if namespace.is_some() { "RoleBinding" } else { "ClusterRoleBinding" };
        let body = json!({
            "roleRef": {"apiGroup": GROUP, "kind": role_kind, "name": name},
            "subjects": [{"kind": "ServiceAccount", "name": NAME, "namespace": system_namespace}],
        });
        object(VERSION, kind, namespace, name, body)
    };

    // This is cluster-wide even if only some namespaces are watched. A RoleBinding would go as
    // soon as its namespace is deleted, and with it the right to finish deleting the objects.
    let mut main = binding(None, "ClusterRole", NAME);
    main["metadata"]["annotations"] = json!({SETTINGS: json!(settings).to_string()});
    let targets = if settings.no_secrets { "configmaps" } else { "configmaps secrets" };
    let cluster_api = settings.has_cluster_api();
    let mut exports = vec![rule("", targets, "get patch")];
    // Kubeconfigs, user data, and the keys of kubeadm clusters.
    exports.extend(cluster_api.then(|| rule("", "secrets", "create delete")));
    let mut objects = vec![
        account,
        role("ClusterRole", None, NAME, cluster_rules(cluster_api)),
        main,
        role("Role", home, NAME, home_rules(cluster_api)),
        binding(home, "Role", NAME),
        role("ClusterRole", None, EXPORTS, exports),
    ];
    let watched = settings.watch_namespaces.iter();
    objects.extend(watched.map(|namespace| binding(Some(namespace), "ClusterRole", EXPORTS)));
    if settings.watch_namespaces.is_empty() {
        objects.push(binding(None, "ClusterRole", EXPORTS));
    }
    objects
}

fn cluster_rules(cluster_api: bool) -> Vec<Value> {
    let mut rules = Vec::new();
    let is_served = |kind: &Kind| cluster_api || !kinds::needs_cluster_api(kind.group_kind.group);
    for (group, plurals) in plurals(|it| it.is_managed() && is_served(it)) {
        rules.push(rule(group, &plurals.join(" "), "get list watch patch"));
        let statuses: Vec<_> = plurals.iter().map(|plural| format!("{plural}/status")).collect();
        rules.push(rule(group, &statuses.join(" "), "patch"));
    }
    if cluster_api {
        // What goes with a Cluster. Only who may delete an object may give it an owner, too.
        for (group, plurals) in plurals(|it| capi::is_group(it.group_kind.group) && it.namespaced) {
            rules.push(rule(group, &plurals.join(" "), "delete"));
        }
        for (group, plurals) in plurals(|it| MADE.contains(&it.group_kind)) {
            rules.push(rule(group, &plurals.join(" "), "create"));
        }
        // That of an EKS Anywhere Cluster's parts.
        rules.push(rule("", "namespaces", "create"));
        let converted = kinds::managed().filter(|kind| kind.has_several_versions());
        let converted = BTreeSet::from_iter(converted.map(Kind::full_name));
        let crds = rule("apiextensions.k8s.io", "customresourcedefinitions", "get patch");
        rules.push(named(crds, &Vec::from_iter(converted.iter().map(String::as_str))));
    }
    for (group, plurals) in plurals(|it| it.purpose == Purpose::Referenced) {
        rules.push(rule(group, &plurals.join(" "), "list watch"));
    }
    rules.extend([
        rule("", "namespaces", "list watch"),
        // Upstream keeps the maps in a namespace of its own, which may not exist.
        named(rule("", "configmaps", "list watch"), &[ACCOUNT_MAP, TEAM_MAP]),
        rule("events.k8s.io", "events", "create"),
        rule("apps", "deployments", "list"),
        named(rule(LEASES, "leases", "list"), &rivals::lease_names(cluster_api)),
    ]);
    rules
}

fn home_rules(cluster_api: bool) -> Vec<Value> {
    let mut rules = vec![
        named(rule("", "configmaps", "get"), &[NAME]),
        named(rule(LEASES, "leases", "get update"), &[NAME]),
        // RBAC cannot limit a create to one name.
        rule(LEASES, "leases", "create"),
    ];
    if cluster_api {
        // The keys of static identities, with a finalizer on each, and the webhook's authority.
        rules.push(rule("", "secrets", "get list watch patch create"));
        rules.push(named(rule("", "secrets", "update"), &[kedge_webhook::SECRET]));
    }
    rules
}

fn plurals(is_wanted: impl Fn(&Kind) -> bool) -> BTreeMap<&'static str, Vec<&'static str>> {
    let kinds = kinds::all().iter().filter(|kind| is_wanted(kind));
    let sorted: BTreeSet<_> = kinds.map(|kind| (kind.group_kind.group, kind.plural)).collect();
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    sorted.into_iter().for_each(|(group, plural)| groups.entry(group).or_default().push(plural));
    groups
}

fn rule(group: &str, resources: &str, verbs: &str) -> Value {
    let [resources, verbs] = [resources, verbs].map(|words| Value::from_iter(words.split(' ')));
    json!({"apiGroups": [group], "resources": resources, "verbs": verbs})
}

fn named(mut rule: Value, names: &[&str]) -> Value {
    rule["resourceNames"] = json!(names);
    rule
}
