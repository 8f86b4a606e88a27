//! Small, valid manifests to start from.

use kedge_api::{Object, ObjectKey};
use serde::Serialize;
use serde_json::{Value, json};

use crate::ACCOUNT;

/// The namespace of every manifest.
pub const NAMESPACE: &str = "fleet";

/// Two subnets of the sandbox's default VPC.
pub const SUBNETS: [&str; 2] = ["subnet-0000000000000000a", "subnet-0000000000000000b"];

/// A manifest under construction.
#[derive(Clone, Debug, PartialEq)]
pub struct Manifest(Object);

impl Manifest {
    /// An object of an ACK service, such as `iam`.
    pub fn ack(service: &str, kind: &str, name: &str, spec: Value) -> Self {
        Self::of(&format!("{service}.services.k8s.aws/v1alpha1"), kind, name, json!({"spec": spec}))
    }

    /// An object of any kind, with these top-level fields.
    pub fn of(api_version: &str, kind: &str, name: &str, body: Value) -> Self {
        let mut object =
            Object { api_version: api_version.into(), kind: kind.into(), ..Object::default() };
        object.metadata.name = name.into();
        object.metadata.namespace = if kind == "Namespace" { "" } else { NAMESPACE }.into();
        object.body = body.as_object().cloned().unwrap_or_default();
        Self(object)
    }

    /// Sets a field of the spec, given by a dotted path. Null removes it.
    pub fn with(&self, path: &str, value: impl Serialize) -> Self {
        let mut object = self.0.clone();
        let (parents, last) = path.rsplit_once('.').unwrap_or(("", path));
        let spec = object.body.entry("spec").or_insert(json!({}));
        let parent = parents.split_terminator('.').fold(spec, |value, name| &mut value[name]);
        match json!(value) {
            Value::Null => drop(parent.as_object_mut().map(|fields| fields.remove(last))),
            value => parent[last] = value,
        }
        Self(object)
    }

    /// Sets an annotation.
    pub fn annotated(&self, name: &str, value: &str) -> Self {
        let mut object = self.0.clone();
        object.metadata.annotations.insert(name.into(), value.into());
        Self(object)
    }

    /// Sets a label.
    pub fn labelled(&self, name: &str, value: &str) -> Self {
        let mut object = self.0.clone();
        object.metadata.labels.insert(name.into(), value.into());
        Self(object)
    }

    /// The same manifest under another name, or in another namespace.
    pub fn moved(&self, namespace: &str, name: &str) -> Self {
        let mut object = self.0.clone();
        (object.metadata.namespace, object.metadata.name) = (namespace.into(), name.into());
        Self(object)
    }

    /// What identifies the object.
    pub fn key(&self) -> ObjectKey {
        self.0.key()
    }

    /// The object.
    pub fn object(&self) -> &Object {
        &self.0
    }
}

impl From<Object> for Manifest {
    fn from(object: Object) -> Self {
        Self(object)
    }
}

/// A reference to the object of this name.
pub fn reference(name: &str) -> Value {
    json!({"from": {"name": name}})
}

/// The ARN of one of AWS's own policies.
pub fn aws_policy(name: &str) -> String {
    format!("arn:aws:iam::aws:policy/{name}")
}

/// The ARN of a role in the default account.
pub fn role_arn(name: &str) -> String {
    format!("arn:aws:iam::{ACCOUNT}:role/{name}")
}

/// A trust policy for services, in a form that IAM gives back reshaped.
pub fn trusting(services: &[&str]) -> String {
    let services: Vec<_> = services.iter().map(|name| format!("{name}.amazonaws.com")).collect();
    let statement = json!({"Effect": "Allow", "Action": ["sts:AssumeRole"], "Principal": {"Service": services}});
    format!("{:#}", json!({"Version": "2012-10-17", "Statement": [statement]}))
}

/// A policy that allows actions, in a form that IAM gives back reshaped.
pub fn allowing(actions: &[&str]) -> String {
    let statement = json!({"Effect": "Allow", "Action": actions, "Resource": ["*"]});
    format!("{:#}", json!({"Version": "2012-10-17", "Statement": [statement]}))
}

/// A role for Lambda, with no policies.
pub fn role(name: &str) -> Manifest {
    let spec = json!({"name": name, "assumeRolePolicyDocument": trusting(&["lambda"])});
    Manifest::ack("iam", "Role", name, spec)
}

/// A role that a control plane can run as.
pub fn cluster_role(name: &str) -> Manifest {
    let role = role(name).with("assumeRolePolicyDocument", trusting(&["eks"]));
    role.with("policies", [aws_policy("AmazonEKSClusterPolicy")])
}

/// A role that nodes can run as.
pub fn node_role(name: &str) -> Manifest {
    let policies = ["AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryReadOnly"];
    let role = role(name).with("assumeRolePolicyDocument", trusting(&["ec2"]));
    role.with("policies", policies.map(aws_policy))
}

/// A managed policy.
pub fn policy(name: &str) -> Manifest {
    let spec = json!({"name": name, "policyDocument": allowing(&["s3:GetObject"])});
    Manifest::ack("iam", "Policy", name, spec)
}

/// A user with no policies.
pub fn user(name: &str) -> Manifest {
    Manifest::ack("iam", "User", name, json!({"name": name}))
}

/// A group with no policies.
pub fn group(name: &str) -> Manifest {
    Manifest::ack("iam", "Group", name, json!({"name": name}))
}

/// An instance profile with no role.
pub fn instance_profile(name: &str) -> Manifest {
    Manifest::ack("iam", "InstanceProfile", name, json!({"name": name}))
}

/// The OIDC provider for `NAME.example.com`.
pub fn oidc_provider(name: &str) -> Manifest {
    let url = format!("https://{name}.example.com");
    let spec = json!({"url": url, "clientIDs": ["sts.amazonaws.com"]});
    Manifest::ack("iam", "OpenIDConnectProvider", name, spec)
}

/// The ARN of that provider.
pub fn oidc_provider_arn(name: &str) -> String {
    format!("arn:aws:iam::{ACCOUNT}:oidc-provider/{name}.example.com")
}

/// The service-linked role of a service such as `autoscaling`.
pub fn linked_role(service: &str) -> Manifest {
    let spec = json!({"awsServiceName": format!("{service}.amazonaws.com")});
    Manifest::ack("iam", "ServiceLinkedRole", service, spec)
}

/// A cluster at 1.31 that names its role by ARN.
pub fn cluster(name: &str, role: &str) -> Manifest {
    let network = json!({"subnetIDs": SUBNETS});
    let spec = json!({"name": name, "version": "1.31", "roleARN": role_arn(role), "resourcesVPCConfig": network});
    Manifest::ack("eks", "Cluster", name, spec)
}

/// A node group that refers to its cluster and its role, and follows the cluster's version.
pub fn node_group(name: &str, cluster: &str, role: &str) -> Manifest {
    let spec = json!({
        "name": name,
        "clusterRef": reference(cluster),
        "nodeRoleRef": reference(role),
        "subnets": SUBNETS,
        "scalingConfig": {"minSize": 1, "maxSize": 9, "desiredSize": 2},
    });
    Manifest::ack("eks", "Nodegroup", name, spec)
}

/// An add-on that names its cluster.
pub fn addon(name: &str, cluster: &str) -> Manifest {
    let spec = json!({"name": name, "clusterName": cluster});
    Manifest::ack("eks", "Addon", &format!("{cluster}-{name}"), spec)
}

/// An export of an object's ARN to a ConfigMap, under the default key.
pub fn export(name: &str, source: &Manifest, config_map: &str) -> Manifest {
    let source = source.key();
    let resource = json!({"group": source.group, "kind": source.kind, "name": source.name});
    let from = json!({"path": ".status.ackResourceMetadata.arn", "resource": resource});
    let spec = json!({"from": from, "to": {"kind": "configmap", "name": config_map}});
    Manifest::of("services.k8s.aws/v1alpha1", "FieldExport", name, json!({"spec": spec}))
}

/// A role that Fargate, pods and capabilities can all run as.
pub fn workload_role(name: &str) -> Manifest {
    let services = ["eks-fargate-pods", "pods.eks", "capabilities.eks"];
    role(name).with("assumeRolePolicyDocument", trusting_with_tags(&services))
}

/// As [`trusting`], for services that also tag their sessions.
pub fn trusting_with_tags(services: &[&str]) -> String {
    trusting(services).replace(r#""sts:AssumeRole""#, r#""sts:AssumeRole", "sts:TagSession""#)
}

/// A part of a cluster that refers to it.
fn part(kind: &str, name: &str, cluster: &str, spec: Value) -> Manifest {
    let part = Manifest::ack("eks", kind, &format!("{cluster}-{name}"), spec);
    part.with("clusterRef", reference(cluster))
}

/// An access entry with no permissions.
pub fn access_entry(principal: &str, cluster: &str) -> Manifest {
    let name = principal.rsplit('/').next().unwrap_or_default();
    part("AccessEntry", name, cluster, json!({"principalARN": principal}))
}

/// An item of `accessPolicies` that holds in the whole cluster.
pub fn access_policy(name: &str) -> Value {
    let arn = format!("arn:aws:eks::aws:cluster-access-policy/{name}");
    json!({"policyARN": arn, "accessScope": {"type": "cluster"}})
}

/// A Fargate profile for the namespace of its own name.
pub fn fargate_profile(name: &str, cluster: &str, role: &str) -> Manifest {
    let spec = json!({"name": name, "selectors": [{"namespace": name}], "subnets": SUBNETS});
    part("FargateProfile", name, cluster, spec).with("podExecutionRoleRef", reference(role))
}

/// An identity provider.
pub fn identity_provider(name: &str, cluster: &str) -> Manifest {
    let issuer = "https://login.example.com";
    let oidc = json!({"identityProviderConfigName": name, "issuerURL": issuer, "clientID": name});
    part("IdentityProviderConfig", name, cluster, json!({"oidc": oidc}))
}

/// The association of a service account in the namespace `shop`.
pub fn pod_identity(account: &str, cluster: &str, role: &str) -> Manifest {
    let spec = json!({"namespace": "shop", "serviceAccount": account, "roleRef": reference(role)});
    part("PodIdentityAssociation", account, cluster, spec)
}

/// A capability of the type `KRO`.
pub fn capability(name: &str, cluster: &str, role: &str) -> Manifest {
    let spec = json!({"name": name, "type": "KRO", "deletePropagationPolicy": "RETAIN"});
    part("Capability", name, cluster, spec).with("roleRef", reference(role))
}
