//! kubeadm's own configuration, from Cluster API's form of it.

use kedge_api::capi::{ClusterNetwork, KubeadmConfigSpec};
use kedge_plan::resources::kubeadm::EtcdPlace;
use kedge_plan::{Cause, Code, Minor, Pending};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::fields;

/// The settings that came with v1beta4, and that nothing stands for in v1beta3.
const NEWER: [&str; 6] = [
    "caCertificateValidityPeriodDays",
    "certificateValidityPeriodDays",
    "encryptionAlgorithm",
    "extraEnvs",
    "imagePullSerial",
    "timeouts",
];

/// What the Cluster says to all of its machines.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Setting {
    pub name: String,
    /// Its API servers, as `host:port`.
    pub endpoint: String,
    pub network: ClusterNetwork,
    pub etcd: EtcdPlace,
}

/// The folder of a machine's certificates.
pub(super) fn pki(spec: &KubeadmConfigSpec) -> &str {
    let named = spec.cluster_configuration.as_ref().and_then(|it| it.certificates_dir.as_deref());
    named.filter(|it| !it.is_empty()).unwrap_or("/etc/kubernetes/pki")
}

/// A part of a spec, which is empty if it is left out.
pub(super) fn section(part: &Option<impl Serialize>) -> Value {
    part.as_ref().map(fields).unwrap_or_default().into()
}

/// Sets a value that the user has left out.
pub(super) fn fill(place: &mut Value, value: impl Into<Value>) {
    if place.is_null() || *place == "" {
        *place = value.into();
    }
}

/// Adds to a list.
pub(super) fn push(list: &mut Value, item: Value) {
    match list {
        Value::Array(items) => items.push(item),
        other => *other = json!([item]),
    }
}

/// Whether an item of a list has this text in this field.
pub(super) fn lists(list: &Value, field: &str, text: &str) -> bool {
    list.as_array().is_some_and(|items| items.iter().any(|it| it[field] == text))
}

impl Setting {
    /// The settings of the whole cluster, still in Cluster API's form.
    pub fn cluster(&self, spec: &KubeadmConfigSpec, version: &str) -> Value {
        let mut cluster = section(&spec.cluster_configuration);
        cluster["clusterName"] = self.name.as_str().into();
        cluster["kubernetesVersion"] = format!("v{}", version.trim_start_matches('v')).into();
        fill(&mut cluster["controlPlaneEndpoint"], self.endpoint.as_str());
        // A joining kubelet of 1.31 asks for what an API server of 1.30 refuses, so it has to use
        // its own. From 1.33 that is kubeadm's default.
        if ["1.31", "1.32"].map(Minor::parse).contains(&Minor::parse(version)) {
            fill(&mut cluster["featureGates"]["ControlPlaneKubeletLocalMode"], true);
        }
        let network = Value::from(fields(&self.network));
        let ranges = |name: &str| {
            let blocks = network[name]["cidrBlocks"].as_array().into_iter().flatten();
            Vec::from_iter(blocks.filter_map(Value::as_str)).join(",")
        };
        let domain = network["serviceDomain"].as_str().unwrap_or_default().to_owned();
        let networking = [
            ("podSubnet", ranges("pods")),
            ("serviceSubnet", ranges("services")),
            ("dnsDomain", domain),
        ];
        for (key, value) in networking.into_iter().filter(|(_, value)| !value.is_empty()) {
            cluster["networking"][key] = value.into();
        }
        if self.etcd == EtcdPlace::External {
            let (pki, mut external) = (pki(spec), cluster["etcd"]["external"].take());
            fill(&mut external["endpoints"], json!([]));
            fill(&mut external["caFile"], format!("{pki}/etcd/ca.crt"));
            fill(&mut external["certFile"], format!("{pki}/apiserver-etcd-client.crt"));
            fill(&mut external["keyFile"], format!("{pki}/apiserver-etcd-client.key"));
            cluster["etcd"] = json!({"external": external});
        }
        cluster
    }
}

/// A document of this kind, in the form that the kubeadm of this version reads.
pub(super) fn document(kind: &str, mut body: Value, version: &str) -> Pending<Value> {
    let is_old = Minor::parse(version) < Minor::parse("1.31");
    if is_old {
        to_v1beta3(&mut body, version)?;
    } else if let Some(members) = body.as_object_mut() {
        to_durations(members);
    }
    body["apiVersion"] = format!("kubeadm.k8s.io/v1beta{}", if is_old { 3 } else { 4 }).into();
    body["kind"] = kind.into();
    Ok(body)
}

/// Cluster API has numbers of days and seconds where kubeadm has durations.
fn to_durations(members: &mut Map<String, Value>) {
    let converted = std::mem::take(members).into_iter().map(|(key, mut value)| {
        if let Value::Object(timeouts) = &mut value
            && key == "timeouts"
        {
            to_durations(timeouts);
        }
        match (key.strip_suffix("Days"), key.strip_suffix("Seconds"), value.as_i64()) {
            (Some(name), _, Some(days)) => (name.into(), format!("{}h", days * 24).into()),
            (_, Some(name), Some(seconds)) => (name.into(), format!("{seconds}s").into()),
            _ => (key, value),
        }
    });
    *members = converted.collect();
}

fn to_v1beta3(body: &mut Value, version: &str) -> Pending<()> {
    let too_new = |what: String| -> Cause {
        Code::InvalidSpec
            .because(format!("the kubeadm of {version} cannot take {what}"))
            .fix("leave that out until the machines run 1.31")
    };
    for (key, value) in body.as_object_mut().into_iter().flatten() {
        if NEWER.contains(&key.as_str()) {
            return Err(too_new(key.clone()));
        }
        if !matches!(key.as_str(), "extraArgs" | "kubeletExtraArgs") {
            to_v1beta3(value, version)?;
            continue;
        }
        let mut flags = Map::new();
        for flag in value.as_array().into_iter().flatten() {
            let name = flag["name"].as_str().unwrap_or_default();
            if flags.insert(name.into(), flag["value"].clone()).is_some() {
                return Err(too_new(format!("{name} twice in {key}")));
            }
        }
        *value = flags.into();
    }
    Ok(())
}
