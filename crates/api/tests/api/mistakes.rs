//! Each mistake gets one finding, at its place, that says how to mend it.

use kedge_api::Severity;
use serde_json::json;

use crate::support::*;

#[test]
fn a_finding_serialises_with_its_object_and_place() {
    let expected = json!({
        "code": "unknown-field",
        "severity": "error",
        "object": {"kind": "Cluster", "namespace": "platform", "name": "tern"},
        "message": "spec.roleARM is not a field of Cluster",
        "fix": "did you mean roleARN?",
        "location": "in.yaml:14:3",
    });
    assert_eq!(json!(finding(edited("roleARN", "roleARM"))), expected);
}

#[test]
fn all_problems_are_reported_at_once_and_only_sound_objects_load() {
    let text = edited("\"1.33\"", "latest")
        .replace("ipFamily", "ipFamilly")
        .replace("path: /", "path: 'unclosed: [\n")
        .replace("maxSize: 4", "maxSize: four");
    let loaded = load(text);
    let codes: Vec<_> = loaded.findings.iter().map(|finding| finding.code.as_str()).collect();
    assert_eq!(codes, ["invalid-value", "unknown-field", "invalid-syntax", "wrong-type"]);
    let names: Vec<_> = loaded.objects.iter().map(|object| &*object.metadata.name).collect();
    assert_eq!(names, ["tern-nodes", "tern-vpc-cni"]);
    assert!(loaded.has_errors());
}

#[test]
fn a_field_at_the_wrong_level_is_told_where_it_belongs() {
    let lifted = edited("    subnetIDs", "  subnetIDs");
    assert_finding(lifted, "unknown-field", "27:3", "belongs under spec.resourcesVPCConfig");
    assert_finding(addon("  namespace: a"), "unknown-field", "8:3", "belongs under metadata");
    assert_finding(addon("tags: {}"), "unknown-field", "8:1", "belongs under spec");
}

#[test]
fn a_wrong_type_says_what_to_write() {
    assert_finding(edited("3600", "'3600'"), "wrong-type", "42:23", "remove the quotes");
    assert_finding(edited("3600", "03600"), "wrong-type", "42:23", "plain digits");
    assert_finding(addon("  tags: [a]"), "wrong-type", "8:9", "must be a map, but is a list");
    let bare = edited("clusterRef:\n    from: {name: tern}", "clusterRef: tern");
    assert_finding(bare, "wrong-type", "83:15", "from: {name: NAME}");
}

#[test]
fn a_policy_written_as_a_map_is_told_to_become_text() {
    assert_finding(edited("Document: >-", "Document:"), "wrong-type", "69:5", "put | after");
}

#[test]
fn broken_policy_json_points_inside_the_block() {
    let literal = edited("\"sts:AssumeRole\",\n", "\"sts:AssumeRole\"\n");
    assert_finding(literal, "invalid-document", "48:16", "expected `,` or `}`");
    let folded = edited("ec2.amazonaws.com\"}}]", "ec2.amazonaws.com\"}},]");
    assert_finding(folded, "invalid-document", "69:131", "trailing comma");
}

#[test]
fn lost_indentation_is_named_with_its_line() {
    let flatten = |text: &str| text.lines().map(str::trim_start).collect::<Vec<_>>().join("\n");
    assert_finding(flatten(&addon("")), "bad-indentation", "4:1", "lost its indentation");
    let findings = load(flatten(CLUSTER)).findings;
    assert_eq!(findings.len(), 5);
    assert!(findings.iter().all(|finding| finding.message.contains("lost its indentation")));
    let one_line = edited("    from: {name: tern}", "  from: {name: tern}");
    assert_finding(one_line, "bad-indentation", "84:3", "indent it under spec.clusterRef");
}

#[test]
fn tabs_and_no_break_spaces_are_named() {
    assert_finding(addon("\taddonVersion: v1"), "bad-indentation", "8:1", "tab");
    assert_finding(addon("").replace("  ", "\t"), "bad-indentation", "4:1", "tab");
    assert_finding(addon("").replace("  ", "\u{a0} "), "bad-indentation", "4:1", "no-break");
}

#[test]
fn what_a_paste_brings_along_is_named() {
    assert_finding(format!("```yaml\n{}```\n", addon("")), "invalid-syntax", "1:1", "code fence");
    assert_finding("// roles\n{\n  \"kind\": \"List\"\n}", "invalid-syntax", "1:1", "comment");
    let joined = addon("").replace("name: coredns", "name:\u{a0}coredns");
    assert_finding(joined, "invalid-syntax", "6:7", "no-break space");
}

#[test]
fn an_empty_input_gets_a_warning() {
    assert_finding("# nothing\n---\n", "empty-input", "1:1", "warning");
}

#[test]
fn a_duplicate_names_both_places() {
    assert_finding(addon("  name: again"), "duplicate-key", "8:3", "first at in.yaml:6:3");
    let twice = addon(&format!("---\n{}", addon("")));
    assert_finding(twice, "duplicate-object", "9:1", "first at in.yaml:1:1");
}

#[test]
fn a_missing_separator_cannot_hide_an_object_in_a_foreign_one() {
    let text = format!("apiVersion: apps/v1\nkind: Deployment\n{}", addon(""));
    assert_finding(text, "duplicate-key", "3:1", "---");
}

#[test]
fn a_leftover_variable_is_an_error_wherever_it_is() {
    let code = "unreplaced-variable";
    assert_finding(edited("\"1.33\"", "${VERSION}"), code, "13:12", "${VERSION}");
    assert_finding(edited("minSize: 1", "minSize: '${MIN:=9}'"), code, "88:29", "${MIN}");
    assert_finding(edited("ec2:DescribeVpcs", "${ACTION}"), code, "55:35", "${ACTION}");
    assert_finding(edited("[203.0.113.7/32]", "[${CIDR}]"), code, "25:25", "envsubst");
    assert_finding(edited("kind: Cluster", "kind: ${KIND}"), code, "3:7", "${KIND}");
}

#[test]
fn a_variable_in_an_add_ons_configuration_may_be_its_own() {
    let text = addon("  configurationValues: 'region: ${AWS_REGION}'");
    assert_eq!(finding(text).severity, Severity::Warning);
}

#[test]
fn a_helm_template_is_told_to_be_rendered() {
    for (text, position) in [
        (addon("  addonVersion: {{ .Values.version }}"), "8:17"),
        (addon("  addonVersion: \"{{ .Values.version }}\""), "8:18"),
        (addon("  tags:\n    {{- toYaml .Values.tags | nindent 4 }}"), "9:5"),
        (format!("{{{{- if .Values.on }}}}\n{}{{{{- end }}}}", addon("")), "1:1"),
    ] {
        assert_finding(text, "unrendered-template", position, "helm template");
    }
}

#[test]
fn a_near_miss_of_our_group_or_kind_is_refused_with_a_suggestion() {
    let ours = "eks.services.k8s.aws/v1alpha1";
    for typed in [
        "eks.services.k8s.aws/v1",
        "eks.services.k8s.aws",
        "eks.service.k8s.aws/v1alpha1",
        "esk.services.k8s.aws/v1alpha1",
        "eks.services.k8s.io/v1alpha1",
        "iam.services.k8s.aws/v1alpha1",
        "v1alpha1",
    ] {
        assert_finding(
            addon("").replace(ours, typed),
            "unknown-kind",
            "1:13",
            &format!("mean {ours}?"),
        );
    }
    assert_finding(addon("").replace("Addon", "AddOn"), "unknown-kind", "2:7", "mean Addon?");
    assert_finding(secret("").replace("Secret", "secret"), "unknown-kind", "2:7", "mean Secret?");
}

#[test]
fn an_unknown_kind_of_our_group_is_refused_with_those_that_exist() {
    assert_finding(addon("").replace("Addon", "Subscription"), "unknown-kind", "2:7", "Nodegroup");
}

#[test]
fn a_named_file_must_hold_objects() {
    assert_finding("replicas: 3", "not-an-object", "1:1", "no apiVersion or kind");
    assert_finding(addon("").replace("kind", "knid"), "not-an-object", "2:1", "no kind");
}

#[test]
fn text_in_another_encoding_is_refused_where_it_stops_making_sense() {
    assert_finding(b"a: b\n# caf\xe9\n", "invalid-encoding", "2:6", "UTF-8");
    assert_finding(addon("\0  tags: {}"), "invalid-encoding", "8:1", "UTF-8");
}

#[test]
fn no_finding_shows_a_secrets_value() {
    for more in [
        "data: {password: hunter2!}",
        "stringData: hunter2",
        "stringData:\n  password: [hunter2]",
        "stringData:\n  password: {hunter2: x}",
        "stringData:\n  password: !hunter2 x",
        "stringData:\n  password: *hunter2",
        "stringData:\n  password: \"hunter2",
        "stringData:\n  password: x\nhunter2: x",
        "stringData: {hunter2, hunter2}",
        "immutable: hunter2",
    ] {
        let finding = finding(secret(more)).to_string();
        assert!(!finding.contains("hunter"), "{finding}");
    }
}

#[test]
fn control_characters_from_the_input_are_escaped() {
    let text = addon("  \"\\e[2J\": 1\n  addonVersion: []").replace("dns\ns", "\"a\\e[0m\\n\"\ns");
    let findings = load(text).findings;
    assert_eq!(findings.len(), 3);
    for finding in findings {
        assert!(
            !finding.to_string().replacen('\n', "", 1).contains(char::is_control),
            "{finding:?}"
        );
    }
}
