//! Cluster API's manifests, from the file to the stored object.

use kedge_api::capi::{ControlPlaneSpec, MachinePoolSpec, ManagedPoolStatus};
use kedge_api::{FindingCode, Severity, Spec, check, crds};
use serde_json::json;

use crate::support::{assert_finding, clean, finding, load};

/// Four pools that share a bootstrap config, under a Cluster with a mistyped reference.
const SHOP: &str = include_str!("../../../sim/fixtures/shared-bootstrap.yaml");

/// [`SHOP`] without its slip, and with the first `from` replaced.
#[track_caller]
fn edited(from: &str, to: &str) -> String {
    assert!(SHOP.contains(from), "the fixture has no {from:?}");
    SHOP.replace("/v2beta2", "/v1beta2").replacen(from, to, 1)
}

fn document(group: &str, version: &str, kind: &str, spec: &str) -> String {
    format!(
        "apiVersion: {group}cluster.x-k8s.io/{version}\nkind: {kind}\nmetadata: {{name: a}}\n\
         spec: {spec}\n"
    )
}

#[test]
fn a_mistyped_version_in_a_reference_is_a_warning_and_works() {
    assert_finding(SHOP, "unknown-version", "15:5", "controlPlaneRef.apiVersion comes with");
    let objects = load(SHOP).objects;
    assert_eq!(objects.len(), 13);
    assert!(objects.iter().all(|object| object.api_version.ends_with("/v1beta2")));
    assert_eq!(objects[0].spec()["controlPlaneRef"]["apiGroup"], ControlPlaneSpec::KIND.group);
    assert_eq!(check(&objects[0])[0].path.to_string(), "spec.controlPlaneRef.apiGroup");
    assert_eq!(objects[1].metadata.namespace, "");
    assert_eq!(&json!(ControlPlaneSpec::of(&objects[3]).unwrap()), objects[3].spec());
    assert_eq!(&json!(MachinePoolSpec::of(&objects[5]).unwrap()), objects[5].spec());

    let exported = load(json!(objects).to_string());
    assert_eq!((exported.objects, exported.findings.len()), (objects, 1));
}

#[test]
fn each_mistake_gives_one_finding_in_the_words_of_its_version() {
    let machine = "      bootstrap:";
    let in_machine = |line: &str| (machine, format!("      {line}\n{machine}"));
    let in_plane = |line: &str| ("  region:", format!("  {line}\n  region:"));
    let in_pool = |line: &str| ("  scaling:", format!("  {line}\n  scaling:"));
    let swap = |from, to: &str| (from, to.to_owned());
    let principal = "accessEntries: [{principalARN: 'arn:aws:iam::123456789012:role/a'}]";
    for ((from, to), code, words) in [
        (
            in_machine("nodeDrainTimeout: soon"),
            "invalid-value",
            "spec.nodeDrainTimeout is \"soon\"",
        ),
        (in_machine("nodeDrainTimeout: [1]"), "wrong-type", "spec.nodeDrainTimeout must be text"),
        (in_machine("deletion: {}"), "unknown-field", "spec.template.spec.deletion is not"),
        (in_machine("version: latest"), "invalid-value", "a Kubernetes version"),
        (swap("  replicas: 2", "  minReadySeconds: -1"), "invalid-value", " spec.minReadySeconds"),
        (
            swap("          namespace: live", "          namespace: b"),
            "invalid-value",
            "Ref.namespace",
        ),
        (
            swap("      clusterName: shop.", "      clusterName: a."),
            "conflicting-fields",
            "differs",
        ),
        (swap("    kind: AWSManagedCluster", "    kind: AWSCluster"), "unserved-kind", "Ref.kind"),
        (
            swap("    apiVersion: controlplane.", "    apiVersion: "),
            "invalid-value",
            "Ref.apiVersion",
        ),
        (
            swap("  clusterNetwork:", "  topology: {class: a}\n  clusterNetwork:"),
            "refused-field",
            "spec.topology",
        ),
        (swap("{enabled: false}", "{enabled: true}"), "refused-field", "bastion.enabled"),
        (swap("0a\n", "0a\n      zoneType: local-zone\n"), "refused-field", "subnets[0].zoneType"),
        (swap("{private: true,", "{"), "conflicting-fields", "no way in"),
        (swap("name: vpc-cni", "name: kube-proxy"), "conflicting-fields", "addons[1].name repeats"),
        (swap("version: v1.32.6-eksbuild.6, ", ""), "missing-field", "addons[0].version"),
        (swap("node-eks-additional", "node-eks-aditional"), "invalid-value", "did you mean"),
        (swap("{team:", "{'aws:team':"), "reserved-tag", "additionalTags"),
        (in_plane(principal), "conflicting-fields", "authenticationMode"),
        (in_plane("kubeProxy: {disable: true}"), "conflicting-fields", "the add-on kube-proxy"),
        (in_plane("secondaryCidrBlock: 10.1.0.0/16"), "invalid-value", "100.64.0.0/10"),
        (in_pool("instanceType: t3.large"), "conflicting-fields", "awsLaunchTemplate"),
        (in_pool("remoteAccess: {}"), "conflicting-fields", "sshKeyName"),
        (swap("maxSize: 4", "maxSize: 1"), "conflicting-fields", "above maxSize 1"),
        (swap("{maxUnavailable: 1}", "{}"), "missing-field", "maxUnavailablePercentage"),
        (swap("no-schedule", "NoSchedule"), "invalid-value", "did you mean no-schedule?"),
        (swap("role/live-provisioner", "user/live"), "invalid-value", "a role's ARN"),
        (swap("replicas-managed-by", "replica-managed-by"), "unknown-annotation", "did you mean"),
        (
            swap("argocd.argoproj.io/sync-wave", "services.k8s.aws/region"),
            "unknown-annotation",
            "ACK",
        ),
    ] {
        let finding = finding(edited(from, &to));
        assert_eq!((finding.code.as_str(), finding.severity), (code, Severity::Error), "{finding}");
        assert!(finding.to_string().contains(words), "{finding}");
    }
    clean(edited("0a\n", "0a\n      zoneType: availability-zone\n"));
}

#[test]
fn what_is_not_served_is_named_with_what_to_use_instead() {
    for (group, version, kind, code, words) in [
        ("", "v1alpha4", "Cluster", "unserved-kind", "write cluster.x-k8s.io/v1beta2"),
        ("controlplane.", "v1beta1", "AWSManagedControlPlane", "unserved-kind", "/v1beta2"),
        ("", "v1beta2", "MachineDrainRule", "unserved-kind", "label pods"),
        ("", "v1beta1", "MachineDeploymnt", "unknown-kind", "did you mean MachineDeployment?"),
        ("", "v1beta1", "ClusterClass", "unserved-kind", "without a ClusterClass"),
        ("infrastructure.", "v1beta2", "ROSACluster", "unserved-kind", "OpenShift"),
        ("infrastructure.", "v1beta1", "AzureCluster", "unserved-kind", "Kedge manages AWS"),
        ("", "v1beta1", "MachinePol", "unknown-kind", "did you mean MachinePool?"),
        ("infrastructure.", "v1beta2", "Cluster", "unknown-kind", "mean cluster.x-k8s.io/"),
    ] {
        let finding = finding(document(group, version, kind, "{}"));
        assert_eq!((finding.code.as_str(), finding.severity), (code, Severity::Error), "{finding}");
        assert!(finding.to_string().contains(words), "{finding}");
    }
    let skipped = finding(document("addons.", "v1beta1", "ClusterResourceSet", "{}"));
    assert_eq!((skipped.code, skipped.severity), (FindingCode::UnservedKind, Severity::Warning));
}

#[test]
fn a_bootstrap_config_keeps_shell_variables_and_free_form_settings() {
    let spec = "{preNodeadmCommands: ['echo ${HOSTNAME}'], kubelet: {config: {maxPods: 58}}}";
    let config = clean(document("bootstrap.", "v1beta2", "NodeadmConfig", spec)).remove(0);
    assert_eq!(config.spec()["kubelet"]["config"], json!({"maxPods": 58}));
}

#[test]
fn a_status_says_false_and_zero_aloud() {
    assert_eq!(json!(ManagedPoolStatus::default()), json!({"ready": false, "replicas": 0}));
}

#[test]
fn a_crd_has_every_version_and_a_providers_has_the_contract() {
    let crds = crds::all();
    let crd =
        |plural: &str| crds.iter().find(|it| it["spec"]["names"]["plural"] == plural).unwrap();
    let versions = crd("machinepools")["spec"]["versions"].as_array().unwrap();
    let stored: Vec<_> = versions.iter().map(|it| [&it["name"], &it["storage"]]).collect();
    assert_eq!(json!(stored), json!([["v1beta1", false], ["v1beta2", true]]));
    assert!(versions.iter().all(|it| it["subresources"]["scale"].is_object()));
    let selectors = |plural| -> Vec<_> {
        let versions = crd(plural)["spec"]["versions"].as_array().unwrap().iter();
        versions.map(|it| it["subresources"]["scale"]["labelSelectorPath"].as_str()).collect()
    };
    assert_eq!(selectors("machinepools"), [None; 2]);
    assert_eq!(selectors("machinesets"), [Some(".status.selector"); 2]);
    assert_eq!(selectors("machinedeployments"), [Some(".status.selector"); 2]);
    let contract = json!({"cluster.x-k8s.io/v1beta1": "v1beta1_v1beta2"});
    assert_eq!(crd("eksconfigs")["metadata"]["labels"], contract);
    assert_eq!(crd("awsclusterroleidentities")["spec"]["scope"], "Cluster");
}
