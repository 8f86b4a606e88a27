//! kubeadm's configuration file, in either of its versions.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The first minor whose kubeadm reads `v1beta4`.
const V1BETA4_SINCE: u32 = 31;

/// The documents of the file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Config(Vec<Value>);

impl Config {
    pub fn read(text: &str) -> Result<Self, String> {
        let text = format!("\n{text}");
        let documents = text.split("\n---").filter(|it| !it.trim().is_empty());
        let read = |it: &str| serde_json::from_str(it).or_else(|_| serde_saphyr::from_str(it));
        let documents: Result<Vec<Value>, _> = documents.map(read).collect();
        let documents = documents.map_err(|_| "kubeadm's configuration is not valid YAML")?;
        documents.iter().try_for_each(check_arguments)?;
        Ok(Self(documents))
    }

    /// The document of a kind; null if there is none.
    pub fn get(&self, kind: &str) -> &Value {
        self.0.iter().find(|it| it["kind"] == kind).unwrap_or(&Value::Null)
    }

    /// The InitConfiguration or the JoinConfiguration.
    pub fn node(&self) -> &Value {
        Some(self.get("JoinConfiguration"))
            .filter(|it| !it.is_null())
            .unwrap_or(self.get("InitConfiguration"))
    }

    /// Whether the kubeadm of this minor knows the version of each document.
    pub fn check(&self, minor: u32) -> Result<(), String> {
        match self.0.iter().any(is_v1beta4) && minor < V1BETA4_SINCE {
            true => Err(format!("kubeadm 1.{minor} does not know kubeadm.k8s.io/v1beta4")),
            false => Ok(()),
        }
    }

    /// The kubelet's flags, as `--name=value`.
    pub fn kubelet_flags(&self) -> Vec<String> {
        let arguments = arguments(&self.node()["nodeRegistration"]["kubeletExtraArgs"]);
        arguments.into_iter().map(|(name, value)| format!("--{name}={value}")).collect()
    }
}

fn is_v1beta4(document: &Value) -> bool {
    document["apiVersion"] == "kubeadm.k8s.io/v1beta4"
}

/// Arguments are a list in `v1beta4`, and a map before it.
pub fn check_arguments(document: &Value) -> Result<(), String> {
    let owners = ["/apiServer", "/controllerManager", "/scheduler", "/etcd/local"];
    let places = owners.map(|it| format!("{it}/extraArgs")).into_iter();
    let mut places = places.chain(["/nodeRegistration/kubeletExtraArgs".to_owned()]);
    let is_wrong = |it: &Value| !it.is_null() && it.is_array() != is_v1beta4(document);
    match places.find(|it| document.pointer(it).is_some_and(is_wrong)) {
        Some(place) => Err(format!("cannot unmarshal {place} of {}", document["apiVersion"])),
        None => Ok(()),
    }
}

/// The names and values of extra arguments.
pub fn arguments(extra: &Value) -> Vec<(&str, &str)> {
    let listed =
        extra.as_array().into_iter().flatten().map(|it| (text(&it["name"]), text(&it["value"])));
    let mapped =
        extra.as_object().into_iter().flatten().map(|(name, it)| (name.as_str(), text(it)));
    listed.chain(mapped).collect()
}

/// A text; empty if it is anything else.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The texts of a list.
pub fn texts(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().map(|it| text(it).to_owned()).collect()
}
