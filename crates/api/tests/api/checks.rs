//! The checks of meaning, on objects that come from no file.

use kedge_api::{Object, Severity, check};
use serde_json::{Value, json};

use crate::support::{CLUSTER as FIXTURE, clean};

const CLUSTER: usize = 0;
const ROLE: usize = 1;
const NODEGROUP: usize = 3;
const ADDON: usize = 4;

/// One of the fixture's objects, with these fields of its spec replaced, or removed if null.
fn with(index: usize, changes: Value) -> Object {
    let mut object = clean(FIXTURE).remove(index);
    let spec = object.body["spec"].as_object_mut().unwrap();
    spec.extend(changes.as_object().unwrap().clone());
    spec.retain(|_, value| !value.is_null());
    object
}

fn annotated(mut object: Object, name: &str, value: &str) -> Object {
    object.metadata.annotations.insert(name.into(), value.into());
    object
}

fn problems(object: &Object) -> Vec<String> {
    check(object).iter().map(|it| format!("{} {} {}", it.severity, it.code, it.path)).collect()
}

#[track_caller]
fn assert_error(index: usize, changes: Value, code: &str, path: &str) {
    assert_eq!(problems(&with(index, changes)), [format!("error {code} spec.{path}")]);
}

#[test]
fn required_fields_are_named() {
    let code = "missing-field";
    assert_error(ROLE, json!({"assumeRolePolicyDocument": null}), code, "assumeRolePolicyDocument");
    assert_error(CLUSTER, json!({"roleARN": ""}), code, "roleARN");
    assert_error(
        CLUSTER,
        json!({"resourcesVPCConfig": null}),
        code,
        "resourcesVPCConfig.subnetIDs",
    );
    assert_error(NODEGROUP, json!({"clusterRef": {}}), code, "clusterRef.from.name");
    assert_error(NODEGROUP, json!({"launchTemplate": {"version": "2"}}), code, "launchTemplate.id");
    assert_error(ADDON, json!({"clusterName": null}), code, "clusterName");
}

#[test]
fn fields_that_exclude_each_other_conflict() {
    let code = "conflicting-fields";
    assert_error(CLUSTER, json!({"roleRef": {"from": {"name": "a"}}}), code, "roleRef");
    let sizes = json!({"scalingConfig": {"minSize": 3, "maxSize": 2}});
    assert_error(NODEGROUP, sizes, code, "scalingConfig.minSize");
    let pace = json!({"updateConfig": {"maxUnavailable": 1, "maxUnavailablePercentage": 5}});
    assert_error(NODEGROUP, pace, code, "updateConfig.maxUnavailablePercentage");
}

#[test]
fn values_that_aws_would_refuse_are_invalid() {
    let code = "invalid-value";
    for version in ["v1.33", "1.33.2", "1.3", "1.033", "2.10"] {
        assert_error(CLUSTER, json!({"version": version}), code, "version");
    }
    assert_error(CLUSTER, json!({"name": "-tern"}), code, "name");
    assert_error(NODEGROUP, json!({"name": "n".repeat(64)}), code, "name");
    assert_error(CLUSTER, json!({"roleARN": "arn:aws:iam::1234:role/a"}), code, "roleARN");
    assert_error(ROLE, json!({"policies": ["ReadOnlyAccess"]}), code, "policies[0]");
    assert_error(ROLE, json!({"path": "/team"}), code, "path");
    assert_error(ROLE, json!({"maxSessionDuration": 60}), code, "maxSessionDuration");
    let network = json!({"kubernetesNetworkConfig": {"serviceIPv4CIDR": "10.0.0.0/33"}});
    assert_error(CLUSTER, network, code, "kubernetesNetworkConfig.serviceIPv4CIDR");
    let taints = json!({"taints": [{"key": "gpu", "effect": "NoSchedule"}]});
    assert_error(NODEGROUP, taints, code, "taints[0].effect");
}

#[test]
fn what_aws_accepts_is_not_refused() {
    for (index, changes) in [
        (ROLE, json!({"policyRefs": [{"from": {"name": "extra"}}], "name": "a+b=c,d.e@f"})),
        (CLUSTER, json!({"roleARN": "arn:aws-us-gov:iam::123456789012:role/team/a"})),
        (NODEGROUP, json!({"launchTemplate": {"id": "lt-0a", "name": "nodes"}})),
        (NODEGROUP, json!({"capacityType": "SOMETHING_NEW", "version": ""})),
        (ADDON, json!({"configurationValues": "env:\n  A: b\n"})),
        (ADDON, json!({"configurationValues": "{replicas: 2}"})),
    ] {
        assert_eq!(check(&with(index, changes)), []);
    }
}

#[test]
fn embedded_documents_need_their_basic_shape() {
    for policy in ["[]", "{}", r#"{"Statement": "allow"}"#, "Statement: []"] {
        let changes = json!({"inlinePolicies": {"a": policy}});
        assert_error(ROLE, changes, "invalid-document", "inlinePolicies.a");
    }
    for values in [r#"{"a": 1 "b": 2}"#, "a: [", "words"] {
        let changes = json!({"configurationValues": values});
        assert_error(ADDON, changes, "invalid-document", "configurationValues");
    }
}

#[test]
fn tags_leave_room_for_the_owner_and_avoid_reserved_keys() {
    let tags = |count| (0..count).map(|n: u8| (n.to_string(), "v")).collect::<Value>();
    assert_eq!(check(&with(ADDON, json!({"tags": tags(49)}))), []);
    assert_error(ADDON, json!({"tags": tags(50)}), "invalid-value", "tags");
    assert_error(ROLE, json!({"tags": [{"key": "AWS:a"}]}), "reserved-tag", "tags[0].key");
    assert_error(
        ROLE,
        json!({"tags": [{"key": "a"}, {"key": "A"}]}),
        "duplicate-key",
        "tags[1].key",
    );
    let exported = with(ADDON, json!({"tags": {"kedge/owner": "someone"}}));
    assert_eq!(problems(&exported), ["warning reserved-tag spec.tags[\"kedge/owner\"]"]);
}

#[test]
fn an_autoscalers_desired_size_may_lie_outside_the_bounds() {
    let group = with(NODEGROUP, json!({"scalingConfig": {"desiredSize": 9, "maxSize": 4}}));
    assert_eq!(problems(&group), ["error conflicting-fields spec.scalingConfig.desiredSize"]);
    let name = "eks.services.k8s.aws/desired-size-managed-by";
    assert_eq!(check(&annotated(group, name, "external-autoscaler")), []);
}

#[test]
fn adoption_needs_no_spec_but_the_right_fields() {
    let mut group =
        annotated(with(NODEGROUP, json!({})), "services.k8s.aws/adoption-policy", "adopt");
    group.body.clear();
    let fields = |json| check(&annotated(group.clone(), "services.k8s.aws/adoption-fields", json));
    assert_eq!(fields(r#"{"clusterName": "tern", "name": "general"}"#), []);
    assert!(fields(r#"{"name": "general"}"#)[0].message.contains("clusterName"));
    assert!(fields("name: general")[0].message.contains("not a JSON object"));
    assert!(check(&group)[0].message.contains("adoption-fields\"] is required"));
}

#[test]
fn a_read_only_object_needs_only_what_identifies_it() {
    let observed =
        |changes| annotated(with(NODEGROUP, changes), "services.k8s.aws/read-only", "true");
    assert_eq!(check(&observed(json!({"subnets": null, "nodeRoleRef": null}))), []);
    let nameless = observed(json!({"clusterRef": null}));
    assert_eq!(problems(&nameless), ["error missing-field spec.clusterName"]);
}

#[test]
fn a_misspelt_safeguard_is_an_error_that_shows_the_spelling() {
    for (name, value, fix) in [
        ("services.k8s.aws/deletion-policy", "retian", "\"retain\""),
        ("kedge/deletion-policy", "Retain", "\"retain\""),
        ("kedge/deletion-protection", "yes", "\"true\""),
        ("kedge/deletion-polcy", "retain", "kedge/deletion-policy?"),
        ("kedge.io/paused", "true", "kedge/paused?"),
        ("kedge/keep", "true", "kedge/deletion-protection"),
        ("service.k8s.aws/deletion-policy", "retain", "services.k8s.aws/deletion-policy?"),
        (
            "iam.services.k8s.aws/deletion-policy",
            "retain",
            "write services.k8s.aws/deletion-policy",
        ),
    ] {
        let problems = check(&annotated(with(ROLE, json!({})), name, value));
        assert_eq!(problems[0].severity, Severity::Error);
        assert!(problems[0].fix.contains(fix), "{problems:?}");
    }
}

#[test]
fn a_namespaces_annotations_are_checked_too() {
    let namespace = clean("{apiVersion: v1, kind: Namespace, metadata: {name: a}}").remove(0);
    let policy =
        |value| annotated(namespace.clone(), "iam.services.k8s.aws/deletion-policy", value);
    assert_eq!(check(&policy("retain")), []);
    assert!(check(&policy("keep"))[0].is_error());
    let misplaced = annotated(namespace, "services.k8s.aws/deletion-policy", "retain");
    assert_eq!(check(&misplaced)[0].fix, "on a namespace, write kedge/deletion-policy");
}

#[test]
fn names_and_labels_follow_the_rules_of_kubernetes() {
    let mut role = with(ROLE, json!({}));
    role.metadata.name = "Tern_Role".into();
    role.metadata.namespace = "a.b".into();
    role.metadata.labels.insert("team".into(), "two words".into());
    let paths = ["name", "namespace", "labels.team"];
    assert_eq!(problems(&role), paths.map(|path| format!("error invalid-value metadata.{path}")));
}

#[test]
fn a_spec_of_the_wrong_shape_is_a_problem_that_names_the_field() {
    let problems = check(&with(NODEGROUP, json!({"scalingConfig": {"minSize": "one"}})));
    assert!(problems[0].message.contains("spec.scalingConfig.minSize"), "{problems:?}");
}
