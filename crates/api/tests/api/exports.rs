//! The checks of a FieldExport.

use crate::support::{assert_finding, clean, load};

const EXPORT: &str = "\
apiVersion: services.k8s.aws/v1alpha1
kind: FieldExport
metadata:
  name: endpoint
spec:
  from:
    path: .status.endpoint
    resource: {group: eks.services.k8s.aws, kind: Cluster, name: tern}
  to: {kind: configmap, name: outputs}
";

#[test]
fn a_path_may_lead_into_maps_lists_and_metadata() {
    for path in [".spec.tags.team", ".spec.resourcesVPCConfig.subnetIDs[1]", ".metadata.name"] {
        clean(EXPORT.replace(".status.endpoint", path));
    }
}

#[test]
fn a_path_that_can_never_have_a_value_is_an_error() {
    for (path, fix) in [
        (".status.endpont", "did you mean endpoint?"),
        (".status.certificateAuthority", "choose data"),
        (".spec.resourcesVPCConfig.subnetIDs", "one item of the list"),
        (".spec.tags", "one key of the map"),
        (".status.endpoint.host", "end the path before host"),
        (".status.endpoint | ascii_downcase", "use only jq's"),
    ] {
        assert_finding(EXPORT.replace(".status.endpoint", path), "invalid-value", "7:5", fix);
    }
}

#[test]
fn a_source_or_target_that_cannot_exist_is_an_error() {
    for (from, to, position, fix) in [
        ("eks.services.k8s.aws", "services.k8s.aws", "8:16", "write eks.services.k8s.aws or"),
        ("Cluster", "cluster", "8:45", "did you mean Cluster?"),
        ("configmap", "ConfigMap", "9:8", "configmap or secret"),
        ("outputs", "Outputs", "9:25", "lower-case"),
        ("outputs", "outputs, key: a b", "9:40", "set a key"),
        ("outputs", "outputs, namespace: a/b", "9:40", "a namespace's name"),
    ] {
        assert_finding(EXPORT.replace(from, to), "invalid-value", position, fix);
    }
}

#[test]
fn an_export_of_another_service_is_kept_with_a_warning() {
    let foreign = EXPORT.replace("eks.services", "s3.services");
    assert_finding(&foreign, "invalid-value", "8:16", "leaves this export alone");
    assert!(!load(&foreign).has_errors());
}

#[test]
fn other_kinds_of_the_shared_group_are_skipped_unless_they_are_a_slip() {
    assert_eq!(clean(EXPORT.replace("FieldExport", "AdoptedResource")), []);
    assert_finding(
        EXPORT.replace("FieldExport", "FieldExprot"),
        "unknown-kind",
        "2:7",
        "FieldExport?",
    );
}
