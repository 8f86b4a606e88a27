//! The manifests of EKS Anywhere.

use kedge_api::anywhere::ClusterSpec;
use kedge_api::{Severity, Spec};
use serde_json::json;

use crate::support::{clean, finding, load};

const WHARF: &str = include_str!("../fixtures/anywhere.yaml");

#[track_caller]
fn edited(from: &str, to: &str) -> String {
    assert!(WHARF.contains(from), "the fixture has no {from:?}");
    WHARF.replacen(from, to, 1)
}

/// Each mistake replaces some text, and gives one error with this code and these words.
#[track_caller]
fn assert_refused(code: &str, mistakes: &[(&str, &str, &str)]) {
    for (from, to, words) in mistakes {
        let finding = finding(edited(from, to));
        assert_eq!((finding.code.as_str(), finding.severity), (code, Severity::Error), "{finding}");
        assert!(finding.to_string().contains(words), "{finding}");
    }
}

#[test]
fn an_unquoted_version_keeps_its_zero_also_in_an_export() {
    let objects = clean(WHARF);
    assert_eq!(ClusterSpec::of(&objects[0]).unwrap().kubernetes_version, "1.30");
    assert_eq!(clean(json!(objects).to_string()), objects);
}

#[test]
fn cert_sans_in_kubeadms_spelling_is_read_with_a_warning() {
    let loaded = load(edited("certSans", "certSANs"));
    assert_eq!(Vec::from_iter(loaded.findings.iter().map(|it| it.severity)), [Severity::Warning]);
    let spec = ClusterSpec::of(&loaded.objects[0]).unwrap();
    assert_eq!(spec.control_plane_configuration.cert_sans, ["api.example.com"]);
}

#[test]
fn a_config_without_a_family_is_told_what_to_set() {
    assert_refused("missing-field", &[("  osFamily: redhat\n", "", "write osFamily: ubuntu or")]);
}

#[test]
fn what_is_not_served_is_refused_by_name() {
    let more = |field: &str| format!("  {field}\n  clusterNetwork:");
    let in_place = "count: 2\n    upgradeRolloutStrategy: {type: InPlace}";
    assert_refused(
        "refused-field",
        &[
            ("redhat", "bottlerocket", "is Bottlerocket"),
            ("{kind: OIDCConfig", "{kind: AWSIamConfig", "\"AWSIamConfig\""),
            ("{kind: VSphereDatacenter", "{kind: NutanixDatacenter", "on vSphere only"),
            ("  clusterNetwork:", &more("gitOpsRef: {kind: FluxConfig, name: git}"), "FluxConfig"),
            ("  clusterNetwork:", &more("packages: {controller: {tag: v1}}"), "spec.packages"),
            ("{cilium: {}}", "{kindnetd: {}}", "kindnetd"),
            ("count: 2", in_place, "write RollingUpdate"),
        ],
    );
    clean(edited("  clusterNetwork:", &more("packages: {disable: true}")));
    for kind in ["FluxConfig", "AWSIamConfig", "TinkerbellMachineConfig"] {
        let other = format!("\nkind: {kind}");
        assert_refused("unserved-kind", &[("\nkind: OIDCConfig", &other, kind)]);
    }
}

#[test]
fn a_cluster_that_cannot_work_is_refused_offline() {
    let external = "  externalEtcdConfiguration:\n    count: 2\n    machineGroupRef: {name: wharf}";
    let long = format!("name: {}", "w".repeat(36));
    assert_refused(
        "invalid-value",
        &[
            ("name: wharf", &long, "shorten it to 35"),
            ("count: 3", "count: 2", "since each machine runs etcd"),
            ("  clusterNetwork:", &format!("{external}\n  clusterNetwork:"), "use 1, 3 or 5"),
            ("1.30", "1.3", "in quotes"),
        ],
    );
    let twin = "  - {name: general, machineGroupRef: {name: wharf}}\n  - name: general";
    assert_refused(
        "conflicting-fields",
        &[
            ("  - name: general", twin, "its own name"),
            ("192.0.2.20", "10.200.3.4", "addresses of pods"),
            ("192.0.2.20", "10.100.0.1", "addresses of services"),
            ("10.200.0.0/16", "10.0.0.0/8", "overlaps"),
            ("count: 2", "taints: [{key: a, effect: NoExecute}]", "keep one group without"),
            ("count: 2", "kubernetesVersion: 1.31", "with a control plane of 1.30"),
            ("count: 2", "kubernetesVersion: 1.27", "up to 2 before it"),
        ],
    );
}

#[test]
fn a_cluster_that_another_manages_may_taint_all_its_workers() {
    let tainted = edited("count: 2", "taints: [{key: a, effect: NoExecute}]");
    clean(tainted.replacen(
        "  clusterNetwork:",
        "  managementCluster: {name: hub}\n  clusterNetwork:",
        1,
    ));
}
