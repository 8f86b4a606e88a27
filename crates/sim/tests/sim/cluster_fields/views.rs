//! What patterns are matched against.
//!
//! | View | Has |
//! |---|---|
//! | `world`, `aws` | The sandbox's world; and its part for the usual account and region, with IAM |
//! | `calls` | By operation, the parameters of each call that succeeded, and its `caller` |
//! | `lately` | The same since the last edit, and how far the number of machines `rose` and `fell` |
//! | `launches` | The parameters of each instance and each version of a launch template |
//! | `boot` | Each user data: its `text`, its cloud-config, and its other documents by `kind` |
//! | `metadata` | That of each VM |
//! | `inside` | The cluster's objects, by plural and name |
//! | `findings` | The loader's warnings, by object |
//! | A kind | The stored objects, by name. A Secret's data is decoded |
//!
//! Text that is a document, such as a file or a ConfigMap's value, is read.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use kedge_api::kinds;
use kedge_sandbox::{Call, Outcome};
use serde_json::{Map, Value, json};

use super::actions::CLUSTER;
use super::book::title;
use super::pattern::reach;
use crate::support::*;

const COLLECTIONS: [&str; 6] = [
    "/api/v1/nodes",
    "/api/v1/namespaces/kube-system/configmaps",
    "/apis/apps/v1/namespaces/kube-system/daemonsets",
    "/apis/apps/v1/namespaces/kube-system/deployments",
    "/apis/crd.k8s.amazonaws.com/v1alpha1/eniconfigs",
    "/apis/networking.k8s.io/v1/namespaces/kedge-system/networkpolicies",
];

/// The views of one world. Those of its calls only grow.
#[derive(Default)]
pub struct Views {
    pub all: Value,
    seen: Mark,
    /// When the last edit was made.
    pub edited: Mark,
}

impl Views {
    pub async fn refresh(&mut self, stage: &Stage) {
        let mut all = json!({});
        for name in ["calls", "launches", "boot", "metadata"] {
            all[name] = self.all[name].take();
        }
        for call in succeeded(stage, std::mem::replace(&mut self.seen, stage.mark())) {
            note(&mut all, &call);
        }
        all["lately"] = lately(&succeeded(stage, self.edited));
        all["world"] = stage.sandbox.world();
        let own = &all["world"][ACCOUNT];
        let tables = [&own["global"], &own[REGION]].into_iter().filter_map(Value::as_object);
        all["aws"] = Map::from_iter(tables.flatten().map(|it| (it.0.clone(), it.1.clone()))).into();
        for path in COLLECTIONS {
            let list = stage.sandbox.administer(CLUSTER, &format!("GET {path}"), &Value::Null);
            for item in list.iter().flat_map(|it| it["items"].as_array()).flatten() {
                let (plural, name) = (path.rsplit('/').next(), item["metadata"]["name"].as_str());
                all["inside"][plural.unwrap()][name.unwrap()] = read(item);
            }
        }
        for object in stage.objects().await {
            let mut value = json!(object);
            let data = value.get_mut("data").and_then(Value::as_object_mut);
            if let Some(data) = data.filter(|_| object.kind == "Secret") {
                data.values_mut().for_each(|it| *it = decoded(it).into());
            }
            all[title(kinds::of(&object.key()).unwrap())][&object.metadata.name] = value;
        }
        self.all = all;
    }
}

fn succeeded(stage: &Stage, since: Mark) -> Vec<Call> {
    let mut calls = stage.calls_since(since);
    calls.retain(|it| it.outcome == Outcome::Ok);
    calls
}

fn push(list: &mut Value, item: Value) {
    match list.as_array_mut() {
        Some(items) => items.push(item),
        None => *list = json!([item]),
    }
}

fn logged(call: &Call) -> Value {
    let mut logged = Value::from(call.parameters.as_object().cloned().unwrap_or_default());
    logged["caller"] = json!({"account": call.account, "key": call.access_key,
                              "region": call.region, "resource": call.resource});
    logged
}

fn note(all: &mut Value, call: &Call) {
    push(&mut all["calls"][&call.operation], logged(call));
    let launch = call.parameters.get("LaunchTemplateData").unwrap_or(&call.parameters);
    if call.mutating && launch.get("ImageId").is_some() {
        push(&mut all["launches"], launch.clone());
        push(&mut all["boot"], user_data(&decoded(&launch["UserData"])));
    }
    let settings = reach(&call.parameters, "spec.extraConfig");
    for setting in settings.into_iter().filter_map(Value::as_array).flatten() {
        let text = || decoded(&setting["value"]);
        match setting["key"].as_str() {
            Some("guestinfo.userdata") => push(&mut all["boot"], user_data(&text())),
            Some("guestinfo.metadata") => push(&mut all["metadata"], read(&text().into())),
            _ => {}
        }
    }
}

fn lately(calls: &[Call]) -> Value {
    let (mut lately, mut machines, mut rose, mut fell) = (json!({}), 0, 0, 0);
    for call in calls.iter().filter(|it| it.mutating) {
        push(&mut lately[&call.operation], logged(call));
        machines += match call.operation.as_str() {
            "CloneVM_Task" | "RunInstances" => 1,
            "Destroy_Task" | "TerminateInstances" => -1,
            _ => 0,
        };
        (rose, fell) = (rose.max(machines), fell.max(-machines));
    }
    (lately["rose"], lately["fell"]) = (rose.into(), fell.into());
    lately
}

fn decoded(value: &Value) -> String {
    let bytes = STANDARD.decode(value.as_str().unwrap_or_default()).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into()
}

/// User data that is a cloud-config, or has several parts.
fn user_data(text: &str) -> Value {
    let boundary = text.split_once("boundary=\"").and_then(|it| it.1.split('"').next());
    let parts = match boundary {
        Some(boundary) => {
            let parts =
                text.split(&format!("\n--{boundary}")).map(String::from).collect::<Vec<_>>();
            Vec::from_iter(
                parts.iter().filter_map(|it| Some(read(&it.split_once("\n\n")?.1.into()))),
            )
        }
        None => vec![read(&text.into())],
    };
    let (documents, configs): (Vec<_>, _) = parts.iter().partition(|it| it["kind"].is_string());
    let mut boot = configs.into_iter().find(|it| it.is_object()).cloned().unwrap_or_default();
    let files = reach(&boot, "write_files.content").into_iter();
    let files = files.flat_map(|it| it.as_array().map_or(vec![it], Vec::from_iter));
    for document in Vec::from_iter(files.chain(documents).cloned()) {
        if let Some(kind) = document["kind"].as_str() {
            push(&mut boot[kind], document.clone());
        }
    }
    boot["text"] = text.into();
    boot
}

/// The value with each text replaced by the JSON or YAML documents that it is.
fn read(value: &Value) -> Value {
    match value {
        Value::Object(all) => all.iter().map(|(key, it)| (key.clone(), read(it))).collect(),
        Value::Array(all) => all.iter().map(read).collect(),
        Value::String(text) if text.starts_with("{\"") || text.contains('\n') => {
            let document = |text: &str| {
                let value = serde_saphyr::from_str::<Value>(text).ok()?;
                (value.is_object() || value.is_array()).then(|| read(&value))
            };
            match text.split("\n---\n").map(document).collect::<Option<Vec<_>>>() {
                Some(mut one) if one.len() == 1 => one.remove(0),
                several => several.map_or(value.clone(), Value::from),
            }
        }
        other => other.clone(),
    }
}
