//! The checks of users, groups, instance profiles, OIDC providers and service-linked roles.

use kedge_api::{Object, check};
use serde_json::{Value, json};

fn faulty_fields(kind: &str, spec: Value) -> Vec<String> {
    let object: Object = serde_json::from_value(json!({
        "apiVersion": "iam.services.k8s.aws/v1alpha1",
        "kind": kind,
        "metadata": {"name": "a", "namespace": "default"},
        "spec": spec,
    }))
    .unwrap();
    check(&object).iter().map(|problem| problem.path.to_string()).collect()
}

#[test]
fn an_issuer_is_https_without_a_query() {
    let faults = |url| faulty_fields("OpenIDConnectProvider", json!({"url": url}));
    for url in ["https://a.example", "https://a.example/id/7F/", "a.example/id"] {
        assert_eq!(faults(url), [""; 0], "{url}");
    }
    for url in ["", "https://", "http://a.example", "https://a.example?b", "https://a .example"] {
        assert_eq!(faults(url), ["spec.url"], "{url}");
    }
}

#[test]
fn what_iam_would_refuse_is_named() {
    const OIDC: &str = "OpenIDConnectProvider";
    let url = "https://a.example";
    let six = Vec::from_iter((0..6).map(|digit| digit.to_string().repeat(40)));
    for (kind, spec, field) in [
        (OIDC, json!({"url": url, "thumbprints": ["AB:CD"]}), "thumbprints[0]"),
        (OIDC, json!({"url": url, "thumbprints": six}), "thumbprints"),
        (OIDC, json!({"url": url, "clientIDs": [""]}), "clientIDs[0]"),
        ("User", json!({"name": "a".repeat(65)}), "name"),
        ("User", json!({"name": "a", "permissionsBoundary": "read"}), "permissionsBoundary"),
        ("Group", json!({"name": "a", "path": "team"}), "path"),
        ("Group", json!({"name": "a", "inlinePolicies": {"b": "{"}}), "inlinePolicies.b"),
        (
            "InstanceProfile",
            json!({"name": "a", "role": "b", "roleRef": {"from": {"name": "b"}}}),
            "roleRef",
        ),
        ("ServiceLinkedRole", json!({"awsServiceName": "autoscaling"}), "awsServiceName"),
        (
            "ServiceLinkedRole",
            json!({"awsServiceName": "a.amazonaws.com", "customSuffix": "b/c"}),
            "customSuffix",
        ),
    ] {
        assert_eq!(faulty_fields(kind, spec), [format!("spec.{field}")]);
    }
}
