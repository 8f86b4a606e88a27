//! The manifests of kubeadm clusters on vSphere.

use kedge_api::capi::{
    EtcdClusterSpec, KubeadmConfigTemplateSpec, KubeadmControlPlaneSpec, VsphereClusterSpec,
    VsphereMachineSpec, VsphereMachineTemplateSpec,
};
use kedge_api::{Object, Severity, Spec};
use serde_json::json;

use crate::support::{clean, finding};

const PIER: &str = include_str!("../fixtures/kubeadm.yaml");

#[track_caller]
fn edited(from: &str, to: &str) -> String {
    assert!(PIER.contains(from), "the fixture has no {from:?}");
    PIER.replacen(from, to, 1)
}

/// Each mistake replaces some text, and gives one error with this code and these words.
#[track_caller]
fn assert_refused(mistakes: &[(&str, &str, &str, &str)]) {
    for (from, to, code, words) in mistakes {
        let finding = finding(edited(from, to));
        let found = (finding.code.as_str(), finding.severity);
        assert_eq!(found, (*code, Severity::Error), "{finding}");
        assert!(finding.to_string().contains(words), "{finding}");
    }
}

#[test]
fn typed_specs_keep_an_empty_flag_and_an_empty_list_of_taints() {
    fn assert_round_trip<S: Spec>(object: &Object) {
        assert_eq!(&json!(S::of(object).unwrap()), object.spec());
    }
    let objects = clean(PIER);
    assert_eq!(clean(json!(objects).to_string()), objects);
    assert_round_trip::<VsphereClusterSpec>(&objects[1]);
    assert_round_trip::<KubeadmControlPlaneSpec>(&objects[2]);
    assert_round_trip::<EtcdClusterSpec>(&objects[3]);
    assert_round_trip::<VsphereMachineTemplateSpec>(&objects[4]);
    assert_round_trip::<VsphereMachineSpec>(&objects[5]);
    assert_round_trip::<KubeadmConfigTemplateSpec>(&objects[6]);
}

#[test]
fn the_parts_of_eks_and_of_kubeadm_do_not_mix() {
    assert_refused(&[
        ("kind: VSphereCluster,", "kind: AWSManagedCluster,", "unserved-kind", "VSphereCluster"),
        ("kind: KubeadmConfigTemplate,", "kind: EKSConfigTemplate,", "unserved-kind", "Kubeadm"),
        (
            "VSphereMachineTemplate, name: workers",
            "AWSMachineTemplate, name: workers",
            "unserved-kind",
            "use EKSConfigTemplate or NodeadmConfigTemplate",
        ),
        (
            "VSphereMachineTemplate, name: planes",
            "AWSMachineTemplate, name: planes",
            "unserved-kind",
            "use VSphereMachineTemplate",
        ),
    ]);
}

#[test]
fn a_group_of_members_is_refused_what_would_cost_its_quorum_or_never_settle() {
    assert_refused(&[
        ("replicas: 3", "replicas: 4", "invalid-value", "use an odd number"),
        ("replicas: 2", "replicas: 0", "invalid-value", "spec.replicas is 0"),
        ("maxSurge: 1", "maxSurge: 0", "conflicting-fields", "at least 3 replicas"),
        ("maxSurge: 1", "maxSurge: 2", "invalid-value", "0 or 1"),
        ("ExpiryDays: 30", "ExpiryDays: 365", "conflicting-fields", "as soon as it is made"),
        ("version: v1.33.4\n", "version: v1.33\n", "invalid-value", "patch number"),
        ("{cluster.x-k8s.io/cluster-name: pier}", "{}", "missing-field", "cluster-name"),
        ("-{{ .random }}", "", "invalid-value", "lacks {{ .random }}"),
    ]);
}

#[test]
fn a_kubeadm_config_is_checked_wherever_it_is_held() {
    let file = "    - {path: /etc/motd, content: hello}\n";
    let both = "      etcd: {local: {}, external: {caFile: a, certFile: b, keyFile: c, \
                endpoints: [d]}}\n      apiServer:";
    assert_refused(&[
        ("format: cloud-config", "format: ignition", "refused-field", "template.spec.format"),
        (
            "content: hello",
            "contentFormat: Template",
            "refused-field",
            "kubeadmConfigSpec.files[0]",
        ),
        ("nodeRegistration: {taints: []}", "bootstrapTokens: [{token: a}]", "refused-field", "own"),
        (file, &file.repeat(2), "conflicting-fields", "files[1].path repeats"),
        ("name: cloud-provider", "name: --cloud-provider", "invalid-value", "the dashes"),
        (", value: external", "", "missing-field", "kubeletExtraArgs[0].value"),
        ("      apiServer:", both, "conflicting-fields", "etcd.external"),
    ]);
    clean(edited("content: hello", "content: hello, contentFormat: Raw"));
    let disks = "diskSetup: {partitions: [{device: /dev/sdb}], \
                 filesystems: [{device: /dev/sdb, filesystem: ext4}]}";
    clean(edited("format: cloud-config", disks));
}

#[test]
fn a_mistake_about_vsphere_is_named() {
    assert_refused(&[
        (":22:33\"", "\"", "invalid-value", "SHA-1 or SHA-256"),
        ("kind: Secret", "kind: VSphereClusterIdentity", "refused-field", "identityRef.kind"),
        ("linkedClone", "linked", "invalid-value", "cloneMode"),
        ("os: Linux", "os: Windows", "refused-field", "template.spec.os"),
        ("os: Linux", "pciDevices: [{deviceId: 1}]", "refused-field", "pciDevices"),
        ("os: Linux", "numCoresPerSocket: 3", "conflicting-fields", "does not divide"),
        ("disk.enableUUID", "guestinfo.userdata", "invalid-value", "Kedge writes"),
        ("dhcp4: true", "ipAddrs: [192.0.2.30/24]", "refused-field", "each machine gets its own"),
        ("dhcp4: true", "addressesFromPools: [{name: a}]", "refused-field", "set dhcp4: true"),
        ("192.0.2.20/24", "192.0.2.20", "invalid-value", "prefix length"),
        ("gateway4: 192.0.2.1", "gateway4: '::1'", "invalid-value", "IPv4"),
    ]);
    assert_eq!(finding(edited(", dhcp4: true", "")).severity, Severity::Warning);

    let leak = finding(edited("vcenter.example.com", "https://root:hunter2@vcenter.example.com"));
    assert!(
        leak.message.contains("spec.server") && !leak.to_string().contains("hunter2"),
        "{leak}"
    );
}
