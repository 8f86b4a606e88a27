//! The manifests of self-managed nodes, and the helpers on their types.

use std::collections::BTreeMap;

use kedge_api::capi::{
    HealthCheckSpec, IntOrPercent, LabelSelector, MachineDeploymentSpec, UnhealthyRange, naming,
};
use kedge_api::{Severity, Spec};
use serde_json::json;

use crate::support::{clean, finding};

const MACHINES: &str = include_str!("../fixtures/machines.yaml");

#[track_caller]
fn edited(from: &str, to: &str) -> String {
    assert!(MACHINES.contains(from), "the fixture has no {from:?}");
    MACHINES.replacen(from, to, 1)
}

/// Each mistake replaces some text, and gives one error with this code and these words.
#[track_caller]
fn assert_refused(mistakes: &[(&str, &str, &str, &str)]) {
    for (from, to, code, words) in mistakes {
        let finding = finding(edited(from, to));
        assert_eq!(
            (finding.code.as_str(), finding.severity),
            (*code, Severity::Error),
            "{finding}"
        );
        assert!(finding.to_string().contains(words), "{finding}");
    }
}

#[test]
fn every_kind_loads_and_so_does_its_export() {
    let objects = clean(MACHINES);
    assert_eq!(objects.len(), 9);
    assert_eq!(clean(json!(objects).to_string()), objects);

    let deployment = MachineDeploymentSpec::of(&objects[0]).unwrap();
    assert!(deployment.selector.is_empty());
    let pace = deployment.rollout.unwrap().strategy.unwrap().rolling_update.unwrap();
    assert_eq!(pace.max_surge, Some(IntOrPercent::Percent("25%".into())));
    assert_eq!(pace.max_unavailable, Some(IntOrPercent::Int(0)));
    let checks = HealthCheckSpec::of(&objects[1]).unwrap().checks.unwrap();
    assert_eq!(checks.node_startup_timeout_seconds, Some(600));
    assert_eq!(checks.unhealthy_node_conditions.unwrap()[0].timeout_seconds, 300);
    assert_eq!(objects[3].spec(), &json!({"template": {}}));

    clean(edited("  selector:\n    matchLabels:\n", ""));
    clean(edited("    matchLabels:\n", "    matchLabels: {tier: web}\n"));
}

#[test]
fn a_mistake_in_a_deployment_or_machine_is_named_as_it_was_written() {
    let long = format!("name: {}", "w".repeat(64));
    let taint = "      - {key: team, value: web, effect: NoSchedule, propagation: Always}\n";
    assert_refused(&[
        ("name: workers", &long, "invalid-value", "shorten it to 63"),
        ("replicas: 2", "replicas: -1", "invalid-value", "spec.replicas is -1"),
        ("replicas: 2", "rolloutAfter: 2026-01-31", "wrong-type", "rolloutAfter must be a time"),
        ("25%", "0%", "conflicting-fields", "spec.strategy.rollingUpdate.maxSurge is 0"),
        ("25%, maxUnavailable: 0", "0", "conflicting-fields", "could ever be replaced"),
        ("25%", "\"1\"", "invalid-value", "without quotes"),
        ("25%", "[1]", "wrong-type", "maxSurge must be a number or text"),
        ("25%", "'${SURGE}'", "unreplaced-variable", "maxSurge"),
        ("maxUnavailable: 0", "maxUnavailable: 120%", "invalid-value", "at most 100%"),
        ("type: RollingUpdate", "type: Recreate", "invalid-value", "spec.strategy.type"),
        ("Oldest", "oldest", "invalid-value", "rollingUpdate.deletePolicy"),
        ("Newest", "Latest", "invalid-value", "spec.deletePolicy"),
        ("-{{ .random }}", "", "invalid-value", "machineNamingStrategy.template lacks"),
        (".cluster.name", "trunc 3 .cluster.name", "invalid-value", "trunc 3"),
        ("}}-{{", "}}_{{", "invalid-value", "a name that Kubernetes allows"),
        ("matchLabels:\n", "matchLabels: {tier: db}\n", "conflicting-fields", "does not match"),
        ("operator: In", "operator: in", "invalid-value", "did you mean In?"),
        ("      clusterName: auk", "      clusterName: a", "conflicting-fields", "differs"),
        ("version: v1.33.0", "providerID: a", "refused-field", "providerID"),
        (taint, &taint.repeat(2), "conflicting-fields", "taints[1].key repeats"),
        ("key: team", "key: 'a team'", "invalid-value", "taints[0].key"),
        ("kind: EKSConfigTemplate,", "kind: EKSConfig,", "unserved-kind", "use EKSConfigTemplate"),
        ("kind: AWSMachineTemplate,", "kind: AWSMachine,", "unserved-kind", "AWSMachineTemplate"),
        ("kind: AWSMachine,", "kind: AWSMachinePool,", "unserved-kind", "use AWSMachine"),
        ("{dataSecretName: lone}", "{}", "missing-field", "or set dataSecretName"),
        ("nodeDrainTimeout: 5m", "nodeDrainTimeout: 5", "invalid-value", "spec.nodeDrainTimeout"),
        ("exclude-node-draining", "exclude-node-drain", "unknown-annotation", "did you mean"),
        ("min-size: \"1\"", "min-size: \"6\"", "conflicting-fields", "above the max-size 5"),
        ("max-size: \"5\"", "max-size: many", "invalid-annotation", "a number"),
    ]);
    clean(edited("replicas: 2", "rolloutAfter: 2026-01-31T08:00:00+01:00"));
    clean(edited("type: RollingUpdate", "type: OnDelete").replace("25%", "0"));
    let dropped = finding(edited("replicas: 2", "revisionHistoryLimit: 3"));
    assert_eq!(dropped.severity, Severity::Warning);
    assert!(dropped.to_string().contains("spec.revisionHistoryLimit has no effect"), "{dropped}");
}

#[test]
fn a_mistake_in_a_health_check_is_named_as_it_was_written() {
    let (most, label) = ("maxUnhealthy: 40%", "cluster.x-k8s.io/deployment-name: workers");
    assert_refused(&[
        (most, "maxUnhealthy: half", "invalid-value", "spec.maxUnhealthy is \"half\""),
        (most, "unhealthyRange: '[5-3]'", "invalid-value", "spec.unhealthyRange"),
        (most, "remediationTemplate: {name: a}", "refused-field", "spec.remediationTemplate"),
        ("10m", "10s", "invalid-value", "spec.nodeStartupTimeout is 10 seconds"),
        ("300s", "300", "invalid-value", "spec.unhealthyConditions[0].timeout is \"300\""),
        (", timeout: 300s", "", "missing-field", "spec.unhealthyConditions[0].timeout is"),
        ("\"False\"", "false", "invalid-value", "did you mean False?"),
        ("unhealthyConditions", "unhealthyMachineConditions", "invalid-value", "the Node's Ready"),
        (label, "", "missing-field", "pick the machines"),
        (label, "cluster.x-k8s.io/cluster-name: a", "conflicting-fields", "differs"),
    ]);
}

#[test]
fn a_template_has_the_rules_of_what_it_makes() {
    let line = "      instanceType: t3.large";
    let with = |more: &str| format!("{line}\n      {more}");
    assert_refused(&[
        (line, "      sshKeyName: a", "missing-field", "spec.template.spec.instanceType"),
        (line, &with("ignition: {}"), "refused-field", "spec.template.spec.ignition"),
        (line, &with("instanceID: i-01"), "refused-field", "each machine gets its own"),
        (line, &with("rootVolume: {size: 4}"), "invalid-value", "template.spec.rootVolume.size"),
        (line, &with("nonRootVolumes: [{size: 9}]"), "missing-field", "[0].deviceName"),
        ("content: ", "encoding: zip, content: ", "invalid-value", "template.spec.files[0]"),
        ("template: {}", "template: {spec: {dnsClusterIP: a}}", "invalid-value", "an IP address"),
    ]);
}

#[test]
fn host_affinity_without_a_dedicated_host_is_a_warning() {
    let machine = "instanceType: m5.large";
    let found = finding(edited(machine, &format!("{machine}\n  hostAffinity: host")));
    assert_eq!(found.severity, Severity::Warning, "{found}");
}

#[test]
fn what_ec2_or_auto_scaling_would_refuse_is_refused() {
    let (machine, pool) = ("instanceType: m5.large", "maxSize: 3");
    let in_machine = |more: &str| format!("{machine}\n  {more}");
    let in_pool = |more: &str| format!("{pool}\n  {more}");
    let (spot, conflict) = ("spotMarketOptions: {}", "conflicting-fields");
    let tags = "instanceMetadataOptions: {instanceMetadataTags: enabled}";
    let preferring =
        |it, more| in_machine(&format!("capacityReservationPreference: {it}\n  {more}"));
    let paced = |fields: &str| in_pool(&format!("refreshPreferences: {{{fields}}}"));
    assert_refused(&[
        (machine, &in_machine("tenancy: shared"), "invalid-value", "default, dedicated or host"),
        (machine, &in_machine("hostID: h-01"), conflict, "set tenancy: host"),
        (machine, &in_machine("placementGroupPartition: 2"), "missing-field", "GroupName"),
        (machine, &in_machine("elasticIpPool: {}"), "refused-field", "spec.elasticIpPool"),
        (machine, &in_machine("marketType: CapacityBlock"), "missing-field", "ReservationId"),
        (machine, &in_machine(&format!("marketType: OnDemand\n  {spot}")), conflict, "OnDemand"),
        (machine, &in_machine(tags), "refused-field", "no slash"),
        (machine, &preferring("Open", "capacityReservationId: cr-1"), conflict, "ReservationId"),
        (machine, &preferring("CapacityReservationsOnly", spot), conflict, "spot instances"),
        (pool, "minSize: 2", conflict, "above maxSize 1"),
        (pool, "maxSize: 0", "invalid-value", "spec.maxSize is 0"),
        (pool, &in_pool("subnets: [{}]"), "missing-field", "set id or filters"),
        (pool, &in_pool("defaultCoolDown: 300"), "invalid-value", "a length of time"),
        (pool, &paced("maxHealthyPercentage: 150"), "missing-field", "minHealthyPercentage"),
        (pool, &paced("minHealthyPercentage: 0, maxHealthyPercentage: 150"), conflict, "100 apart"),
        ("{instanceType: c5.large}", "{}", "missing-field", "mixedInstancesPolicy.overrides"),
        ("c5.large}", "a, marketType: Spot}\n  mixedInstancesPolicy: {}", conflict, "Distribution"),
    ]);
    let mix = "{}\n  mixedInstancesPolicy: {overrides: [{instanceType: c5.large}]}";
    clean(edited("{instanceType: c5.large}", mix));
}

#[test]
fn a_selector_needs_all_its_terms_and_prints_them_by_key() {
    let selector: LabelSelector = serde_json::from_value(json!({
        "matchLabels": {"tier": "web"},
        "matchExpressions": [
            {"key": "zone", "operator": "In", "values": ["b", "a"]},
            {"key": "age", "operator": "NotIn", "values": ["old"]},
            {"key": "gpu", "operator": "DoesNotExist"},
            {"key": "team", "operator": "Exists"},
        ],
    }))
    .unwrap();
    assert_eq!(selector.to_string(), "age notin (old),!gpu,team,tier=web,zone in (a,b)");

    let labels = [("tier", "web"), ("zone", "a"), ("team", "")];
    let labels = BTreeMap::from(labels.map(|(key, value)| (key.to_owned(), value.to_owned())));
    assert!(selector.matches(&labels) && LabelSelector::default().matches(&labels));
    for (key, value) in [("tier", "db"), ("zone", "c"), ("age", "old"), ("gpu", "")] {
        let mut changed = labels.clone();
        changed.insert(key.into(), value.into());
        assert!(!selector.matches(&changed), "{key}");
    }
    for key in labels.keys() {
        let mut fewer = labels.clone();
        fewer.remove(key);
        assert!(!selector.matches(&fewer), "{key}");
    }
}

#[test]
fn a_percentage_is_rounded_as_asked_and_a_range_runs_upwards() {
    let quarter = IntOrPercent::Percent("25%".into());
    assert_eq!([quarter.of(5, false), quarter.of(5, true), quarter.of(8, true)], [1, 2, 2]);
    assert_eq!(IntOrPercent::Int(3).of(1, false), 3);
    assert_eq!(IntOrPercent::Percent("200%".into()).of(3, true), 6);

    assert_eq!(UnhealthyRange::parse("[3-5]"), Some(3..=5));
    for text in ["3-5", "[5-3]", "[3]", "[+3-5]", "[3-]"] {
        assert_eq!(UnhealthyRange::parse(text), None, "{text}");
    }
}

#[test]
fn a_name_that_is_too_long_still_ends_in_its_random_part() {
    let name = |template, set: &str| naming::render(template, "auk", set, "x7k2p").unwrap();
    assert_eq!(name("{{.cluster.name}}-{{ .random }}-a", "web"), "auk-x7k2p-a");
    assert_eq!(name(naming::DEFAULT, &"w".repeat(57)), format!("{}-x7k2p", "w".repeat(57)));
    assert_eq!(name(naming::DEFAULT, &"w".repeat(63)), format!("{}x7k2p", "w".repeat(58)));
    assert!(naming::render("{{ .random", "auk", "web", "x7k2p").is_err());
}
