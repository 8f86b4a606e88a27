//! Small manifests, to be varied by each test.

use serde_json::{Value, json};

pub const CLUSTER_POLICY: &str = "arn:aws:iam::aws:policy/AmazonEKSClusterPolicy";

/// Subnets that every sandbox has.
pub const SUBNETS: [&str; 2] = ["subnet-0000000000000000a", "subnet-0000000000000000b"];

pub fn role_arn(name: &str) -> String {
    format!("arn:aws:iam::123456789012:role/{name}")
}

/// A trust policy for a service such as `eks`.
pub fn trust(service: &str) -> Value {
    let principal = json!({"Service": format!("{service}.amazonaws.com")});
    document(&json!({"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": principal}))
}

/// A policy that allows one action.
pub fn allow(action: &str) -> Value {
    document(&json!({"Effect": "Allow", "Action": action, "Resource": "*"}))
}

fn document(statement: &Value) -> Value {
    json!({"Version": "2012-10-17", "Statement": [statement]})
}

/// A role that is fit for a control plane.
pub fn role(name: &str) -> Value {
    let trust = trust("eks").to_string();
    object("iam", "Role", name)
        .with("assumeRolePolicyDocument", trust)
        .with("policies", [CLUSTER_POLICY])
}

pub fn policy(name: &str, action: &str) -> Value {
    object("iam", "Policy", name).with("policyDocument", allow(action).to_string())
}

/// A cluster that names its role by ARN.
pub fn cluster(name: &str, role: &str) -> Value {
    object("eks", "Cluster", name)
        .with("version", "1.33")
        .with("roleARN", role_arn(role))
        .with("resourcesVPCConfig", json!({"subnetIDs": SUBNETS}))
}

pub fn reference(name: &str) -> Value {
    json!({"from": {"name": name}})
}

pub fn object(service: &str, kind: &str, name: &str) -> Value {
    json!({
        "apiVersion": format!("{service}.services.k8s.aws/v1alpha1"),
        "kind": kind,
        "metadata": {"name": name},
        "spec": {"name": name},
    })
}

/// Edits of a manifest.
pub trait Manifest {
    /// Sets a field of the spec; `()` unsets it.
    fn with(self, field: &str, value: impl serde::Serialize) -> Self;
    fn annotated(self, name: &str, value: &str) -> Self;
}

impl Manifest for Value {
    fn with(mut self, field: &str, value: impl serde::Serialize) -> Self {
        self["spec"][field] = json!(value);
        self
    }

    fn annotated(mut self, name: &str, value: &str) -> Self {
        self["metadata"]["annotations"][name] = value.into();
        self
    }
}
