//! The checks of a cluster's smaller parts.

use kedge_api::{Object, check};
use serde_json::{Value, json};

const ROLE: &str = "arn:aws:iam::123456789012:role/ops";

fn object(kind: &str, mut spec: Value) -> Object {
    spec["clusterName"] = "tern".into();
    let (version, metadata) =
        ("eks.services.k8s.aws/v1alpha1", json!({"name": "a", "namespace": "b"}));
    let object = json!({"apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec});
    serde_json::from_value(object).unwrap()
}

fn problems(object: &Object) -> Vec<String> {
    check(object).iter().map(|it| format!("{} {}", it.code, it.path)).collect()
}

#[test]
fn an_access_entry_needs_a_lasting_principal_and_whole_policies() {
    let view = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy";
    let spec = json!({
        "principalARN": "arn:aws:sts::123456789012:assumed-role/ops/session",
        "accessPolicies": [
            {"policyARN": view, "accessScope": {"type": "namespace"}},
            {"policyARN": view, "accessScope": {"type": "cluster", "namespaces": ["shop"]}},
            {"policyARN": "arn:aws:iam::aws:policy/ReadOnlyAccess"},
        ],
    });
    assert_eq!(
        problems(&object("AccessEntry", spec)),
        [
            "invalid-value spec.principalARN",
            "missing-field spec.accessPolicies[0].accessScope.namespaces",
            "conflicting-fields spec.accessPolicies[1].policyARN",
            "conflicting-fields spec.accessPolicies[1].accessScope.namespaces",
            "invalid-value spec.accessPolicies[2].policyARN",
            "missing-field spec.accessPolicies[2].accessScope.type",
        ]
    );
}

#[test]
fn a_fargate_profile_has_one_to_five_selectors_each_with_a_namespace() {
    let with = |selectors: Value| {
        let spec = json!({"name": "batch", "podExecutionRoleARN": ROLE, "selectors": selectors});
        problems(&object("FargateProfile", spec))
    };
    assert_eq!(with(json!([])), ["missing-field spec.selectors"]);
    assert_eq!(
        with(json!([{"labels": {"a": "b"}}])),
        ["missing-field spec.selectors[0].namespace"]
    );
    assert_eq!(with(vec![json!({"namespace": "a"}); 6].into()), ["invalid-value spec.selectors"]);
}

#[test]
fn an_identity_provider_needs_a_client_and_a_secure_issuer() {
    let oidc = json!({"identityProviderConfigName": "staff", "issuerURL": "http://example.com"});
    assert_eq!(
        problems(&object("IdentityProviderConfig", json!({"oidc": oidc}))),
        ["missing-field spec.oidc.clientID", "invalid-value spec.oidc.issuerURL"]
    );
}

#[test]
fn an_identity_provider_to_adopt_is_named_in_the_spec_or_in_the_annotation() {
    let adopting = |spec| {
        let mut provider = object("IdentityProviderConfig", spec);
        let annotations = &mut provider.metadata.annotations;
        annotations.insert("services.k8s.aws/adoption-policy".into(), "adopt".into());
        let fields = json!({"clusterName": "tern"}).to_string();
        annotations.insert("services.k8s.aws/adoption-fields".into(), fields);
        problems(&provider).len()
    };
    assert_eq!(adopting(json!({"oidc": {"identityProviderConfigName": "staff"}})), 0);
    assert_eq!(adopting(json!({})), 1);
}

#[test]
fn an_association_is_for_one_service_account() {
    let spec = json!({"namespace": "Shop", "serviceAccount": "web-*", "roleARN": ROLE});
    assert_eq!(
        problems(&object("PodIdentityAssociation", spec)),
        ["invalid-value spec.namespace", "invalid-value spec.serviceAccount"]
    );
}

#[test]
fn argo_cds_settings_must_be_whole_and_for_argo_cd() {
    let argo_cd = json!({"awsIDC": {}, "rbacRoleMappings": [{"role": "admin"}]});
    let spec =
        json!({"name": "a", "type": "KRO", "roleARN": ROLE, "configuration": {"argoCD": argo_cd}});
    assert_eq!(
        problems(&object("Capability", spec)),
        [
            "missing-field spec.deletePropagationPolicy",
            "conflicting-fields spec.configuration",
            "missing-field spec.configuration.argoCD.awsIDC.idcInstanceARN",
            "invalid-value spec.configuration.argoCD.rbacRoleMappings[0].role",
            "missing-field spec.configuration.argoCD.rbacRoleMappings[0].identities",
        ]
    );
}
