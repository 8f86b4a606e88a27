//! Files as people have them load like clean ones.

use kedge_api::load::{self, Options, Source};
use kedge_api::{FindingCode, GroupKind, Severity};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn objects_come_in_order_with_their_places() {
    let loaded = load(CLUSTER);
    let place =
        |object: &kedge_api::Object| format!("{} {}", object.kind, loaded.locations[&object.key()]);
    let places: Vec<_> = loaded.objects.iter().map(place).collect();
    let expected = ["Cluster in.yaml:2:1", "Role in.yaml:29:1", "Role in.yaml:61:1"];
    assert_eq!(places[..3], expected);
    assert_eq!(places.len(), 5);
}

#[test]
fn line_endings_and_byte_order_marks_change_nothing() {
    let joined = CLUSTER.replace("---\n", "\u{feff}---\n");
    for text in [CLUSTER.replace('\n', "\r\n"), CLUSTER.replace('\n', "\r"), joined] {
        assert_eq!(clean(format!("\u{feff}{text}")), clean(CLUSTER));
    }
}

#[test]
fn utf16_loads_in_either_order_with_or_without_a_mark() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        for mark in ["", "\u{feff}"] {
            let text = format!("{mark}{}", CLUSTER.replace('\n', "\r\n"));
            let bytes: Vec<_> = text.encode_utf16().flat_map(order).collect();
            assert_eq!(clean(bytes), clean(CLUSTER));
        }
    }
}

#[test]
fn empty_documents_are_passed_over() {
    assert_eq!(
        clean(format!("---\n# nothing\n---\n{CLUSTER}---\n...\n---\nnull\n")),
        clean(CLUSTER)
    );
}

#[test]
fn json_loads_as_an_array_a_list_or_one_object_after_another() {
    let objects = clean(CLUSTER);
    let each: Vec<_> = objects.iter().map(|it| serde_json::to_string_pretty(it).unwrap()).collect();
    for text in [
        json!(objects).to_string(),
        json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string(),
        each.concat(),
        each.join("\n").replace("\n  ", "\n\t"),
        each.join("\n---\n"),
    ] {
        assert_eq!(clean(text), objects);
    }
}

#[test]
fn a_typed_list_gives_its_items_their_kind() {
    let list = "apiVersion: eks.services.k8s.aws/v1alpha1\nkind: AddonList\nitems:\n\
                - metadata: {name: dns}\n  spec: {name: coredns, clusterName: tern}\n";
    assert_eq!(clean(list), clean(addon("")));
}

#[test]
fn unquoted_scalars_in_text_fields_keep_their_text() {
    assert_eq!(clean(edited("\"1.33\"", "1.30"))[0].spec()["version"], "1.30");
    let tags = &clean(addon("  tags: {a: no, b: 012345678901, c: true, d: 1e3, 7: 0x10}"))[0];
    let expected = json!({"a": "no", "b": "012345678901", "c": "true", "d": "1e3", "7": "0x10"});
    assert_eq!(tags.spec()["tags"], expected);
    let paused =
        &clean(edited("services.k8s.aws/deletion-policy: delete", "kedge/paused: true"))[0];
    assert_eq!(paused.annotation("kedge/paused"), Some("true"));
}

#[test]
fn booleans_may_be_written_as_kubectl_reads_them() {
    assert_eq!(clean(edited("enabled: true", "enabled: yes")), clean(CLUSTER));
}

#[test]
fn null_means_absent() {
    let nulls = addon("  tags: null\n  addonVersion:\n  clusterRef: ~\nstatus:\n");
    assert_eq!(clean(nulls), clean(addon("")));
}

#[test]
fn own_keys_win_over_merged_ones_and_earlier_merges_over_later() {
    let text = addon("  tags:\n    a: own\n    <<: [*first, {a: x, b: x, c: last}]\n")
        .replace("  name: dns\n", "  name: dns\n  labels: &first {a: x, b: first}\n");
    assert_eq!(clean(text)[0].spec()["tags"], json!({"a": "own", "b": "first", "c": "last"}));
}

#[test]
fn an_export_loses_what_its_store_wrote_and_keeps_its_finalizers() {
    let bookkeeping = "  name: dns
  finalizers: [example.com/keep]
  uid: 1b4e28ba
  resourceVersion: '7'
  generation: 2
  creationTimestamp: 2025-01-01T00:00:00Z
  ownerReferences: [{kind: Widget}]
  managedFields: [{fieldsV1: {'f:spec': {}}}]
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{\"name\": \"${NAME}\"}'
    kedge/record: '{}'
    kedge/recheck: now
";
    let export = addon("status: {whatever: 1}").replace("  name: dns\n", bookkeeping);
    let mut expected = clean(addon(""));
    expected[0].metadata.finalizers.push("example.com/keep".into());
    assert_eq!(clean(export), expected);
}

#[test]
fn a_field_in_the_wrong_case_is_read_with_a_warning() {
    let text = edited("roleARN", "roleArn");
    assert_eq!(load(&text).objects, clean(CLUSTER));
    let finding = finding(&text);
    assert_eq!((finding.code, finding.severity), (FindingCode::FieldCase, Severity::Warning));
}

#[test]
fn only_namespaced_objects_get_the_default_namespace() {
    let text = addon("---\n{apiVersion: v1, kind: Namespace, metadata: {name: a, namespace: b}}");
    let options = Options { default_namespace: "team".into() };
    let objects = load::load(&[Source::bytes("-", text)], &options).objects;
    assert_eq!(objects[0].metadata.namespace, "team");
    assert_eq!(objects[1].key(), GroupKind::NAMESPACE.key("", "a"));
}

#[test]
fn other_tools_objects_are_skipped_whatever_they_hold() {
    for (api_version, kind) in [
        ("apps/v1", "Deployment"),
        ("v1", "Service"),
        ("rbac.authorization.k8s.io/v1", "Role"),
        ("ecs.services.k8s.aws/v1alpha1", "Cluster"),
        ("ec2.services.k8s.aws/v1alpha1", "VPC"),
        ("eks.amazonaws.com/v1", "NodeClass"),
        ("eks.aws.upbound.io/v1beta1", "Cluster"),
    ] {
        let loaded = load(format!(
            "apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: web}}\n\
             spec: {{a: '${{HOME}}', a: !Ref b}}"
        ));
        assert_eq!((loaded.objects, loaded.findings), (vec![], vec![]));
        assert!(loaded.notes[0].message.contains(&format!("{kind} \"web\"")));
    }
}

#[test]
fn string_data_is_folded_into_data_and_wins() {
    let text = secret("data:\n  a: b2xk\n  b: |\n    a2Vw\n    dA==\nstringData:\n  a: ${NEW}\n");
    let body = Value::Object(clean(text).remove(0).body);
    assert_eq!(body, json!({"data": {"a": "JHtORVd9", "b": "a2VwdA=="}}));
}

#[test]
fn a_referenced_object_keeps_its_status_and_is_not_validated() {
    let subnet = "apiVersion: ec2.services.k8s.aws/v1alpha1\nkind: Subnet\nmetadata: {name: a}\n\
                  spec: {anything: [1, true, 1.30]}\nstatus: {subnetID: subnet-0a}";
    let subnet = &clean(subnet)[0];
    assert_eq!(subnet.status()["subnetID"], "subnet-0a");
    assert_eq!(subnet.spec()["anything"], json!([1, true, "1.30"]));
}

#[test]
fn policy_variables_are_not_leftovers() {
    for variable in ["${aws:username}", "${*}", "${cognito-identity.amazonaws.com:sub}"] {
        let objects =
            clean(edited("\"Resource\": \"*\"", &format!("\"Resource\": \"{variable}\"")));
        assert!(objects[1].spec()["inlinePolicies"].to_string().contains(variable));
    }
}
