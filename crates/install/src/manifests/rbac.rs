//! The ServiceAccount, and the least that it must be allowed.

use std::collections::{BTreeMap, BTreeSet};

use kedge_api::ack::annotations::{ACCOUNT_MAP, TEAM_MAP};
use kedge_api::kinds::{self, Purpose};
use serde_json::{Value, json};

use super::{EXPORTS, NAME, SETTINGS, object};
use crate::{Settings, rivals};

const GROUP: &str = "rbac.authorization.k8s.io";
const VERSION: &str = "rbac.authorization.k8s.io/v1";
const LEASES: &str = "coordination.k8s.io";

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
    let mut objects = vec![
        account,
        role("ClusterRole", None, NAME, cluster_rules()),
        main,
        role("Role", home, NAME, home_rules()),
        binding(home, "Role", NAME),
        role("ClusterRole", None, EXPORTS, vec![rule("", targets, "get patch")]),
    ];
    let watched = settings.watch_namespaces.iter();
    objects.extend(watched.map(|namespace| binding(Some(namespace), "ClusterRole", EXPORTS)));
    if settings.watch_namespaces.is_empty() {
        objects.push(binding(None, "ClusterRole", EXPORTS));
    }
    objects
}

fn cluster_rules() -> Vec<Value> {
    let mut rules = Vec::new();
    for (group, plurals) in plurals(Purpose::Managed) {
        rules.push(rule(group, &plurals.join(" "), "get list watch patch"));
        let statuses: Vec<_> = plurals.iter().map(|plural| format!("{plural}/status")).collect();
        rules.push(rule(group, &statuses.join(" "), "patch"));
    }
    for (group, plurals) in plurals(Purpose::Referenced) {
        rules.push(rule(group, &plurals.join(" "), "list watch"));
    }
    rules.extend([
        rule("", "namespaces", "list watch"),
        // Upstream keeps the maps in a namespace of its own, which may not exist.
        named(rule("", "configmaps", "list watch"), &[ACCOUNT_MAP, TEAM_MAP]),
        rule("events.k8s.io", "events", "create"),
        rule("apps", "deployments", "list"),
        named(rule(LEASES, "leases", "list"), &rivals::lease_names()),
    ]);
    rules
}

fn home_rules() -> Vec<Value> {
    vec![
        named(rule("", "configmaps", "get"), &[NAME]),
        named(rule(LEASES, "leases", "get update"), &[NAME]),
        // RBAC cannot limit a create to one name.
        rule(LEASES, "leases", "create"),
    ]
}

fn plurals(purpose: Purpose) -> BTreeMap<&'static str, Vec<&'static str>> {
    let kinds = kinds::all().iter().filter(|kind| kind.purpose == purpose);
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
