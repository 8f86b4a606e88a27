//! The CustomResourceDefinitions of the managed kinds.

use serde_json::{Value, json};

use crate::capi;
use crate::kinds::{self, Column, ColumnType, IMMUTABLE, Kind, Version};
use crate::summary::{State, Summary};

/// Words of CEL that a field can be named after. An API server spells those fields `__word__`.
const RESERVED: &str = "as break const continue else false for function if import in let loop \
                        namespace null package return true var void while";

const SELECTED_LABELS: &str = "/properties/spec/properties/selector/properties/matchLabels";

/// A CRD for each managed kind, sorted by name. One with
/// [several versions](Kind::has_several_versions) still needs to be told where its webhook is.
pub fn all() -> Vec<Value> {
    let mut managed: Vec<_> = kinds::managed().collect();
    managed.sort_by_key(|kind| kind.full_name());
    managed.into_iter().map(definition).collect()
}

fn definition(kind: &Kind) -> Value {
    let name = kind.group_kind.kind;
    let mut names = json!({
        "kind": name,
        "listKind": format!("{name}List"),
        "plural": kind.plural,
        "singular": name.to_ascii_lowercase(),
        "categories": kind.categories,
    });
    if !kind.short_names.is_empty() {
        names["shortNames"] = kind.short_names.into();
    }
    let versions: Vec<_> = kind.versions().map(|it| version(kind, it)).collect();
    let mut definition = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        // Deleting a CRD deletes its objects, and so their cloud resources.
        "metadata": {"name": kind.full_name(), "annotations": {
            "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
            "helm.sh/resource-policy": "keep",
            "kustomize.toolkit.fluxcd.io/prune": "disabled",
        }},
        "spec": {
            "group": kind.group_kind.group,
            "names": names,
            "scope": if kind.namespaced { "Namespaced" } else { "Cluster" },
            "versions": versions,
        },
    });
    if capi::is_group(kind.group_kind.group) && kind.group_kind.group != capi::GROUP {
        let names: Vec<_> = kind.versions().map(|version| version.name).collect();
        definition["metadata"]["labels"] = json!({capi::labels::CONTRACT: names.join("_")});
    }
    definition
}

fn version(kind: &Kind, version: Version) -> Value {
    let mut served = json!({
        "name": version.name,
        "served": true,
        "storage": version.is_stored,
        "subresources": {"status": {}},
        "schema": {"openAPIV3Schema": schema(version)},
    });
    if kind.is_scalable {
        let scale = &mut served["subresources"]["scale"];
        *scale =
            json!({"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"});
        if version.schema["properties"]["status"]["properties"].get("selector").is_some() {
            scale["labelSelectorPath"] = ".status.selector".into();
        }
    }
    if !version.columns.is_empty() {
        served["additionalPrinterColumns"] = version.columns.iter().map(column).collect();
    }
    served
}

fn column(column: &Column) -> Value {
    let r#type = match column.r#type {
        ColumnType::String => "string",
        ColumnType::Integer => "integer",
        ColumnType::Date => "date",
    };
    let mut printed = json!({"name": column.name, "jsonPath": column.json_path, "type": r#type});
    if column.priority > 0 {
        printed["priority"] = column.priority.into();
    }
    printed
}

fn schema(version: Version) -> Value {
    let mut schema = version.schema.clone();
    let mut rules = Vec::new();
    immutable_rules(&schema["properties"]["spec"], &["spec"], &mut rules);
    if !rules.is_empty() {
        schema["x-kubernetes-validations"] = rules.into();
    }
    schema["description"] = schema["properties"]["spec"]["description"].clone();
    // Upstream's templates leave it null for a webhook to fill, and server-side apply keeps a null.
    if let Some(labels) = schema.pointer_mut(SELECTED_LABELS) {
        labels["nullable"] = true.into();
    }
    remove_keyword(&mut schema, IMMUTABLE);
    // A report that the API server refused would leave the object with no explanation at all.
    remove_keyword(&mut schema["properties"]["status"], "required");
    schema
}

fn remove_keyword(schema: &mut Value, keyword: &str) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.remove(keyword);
    for (key, value) in schema {
        match (key.as_str(), value) {
            ("properties", Value::Object(fields)) => {
                fields.values_mut().for_each(|field| remove_keyword(field, keyword));
            }
            ("items" | "additionalProperties", element) => remove_keyword(element, keyword),
            _ => {}
        }
    }
}

fn immutable_rules(schema: &Value, path: &[&str], rules: &mut Vec<Value>) {
    if schema[IMMUTABLE] == true {
        return rules.push(immutable_rule(schema, path));
    }
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        immutable_rules(field, &[path, &[name]].concat(), rules);
    }
}

/// A value cannot be swapped for another. One that is absent or empty can be filled, as adoption
/// does. A blocked object can be edited freely, or a mistyped value could never be put right.
fn immutable_rule(field: &Value, path: &[&str]) -> Value {
    let (old, new) = (select("oldSelf", path), select("self", path));
    let state = ["status", Summary::FIELD, "state"];
    let mut allowed = vec![
        format!("!({})", is_present("oldSelf", path)),
        format!("!({})", is_present("self", path)),
        format!("{new} == {old}"),
    ];
    allowed.extend(is_empty(&old, field));
    allowed.push(format!(
        "({} && {} == '{}')",
        is_present("oldSelf", &state),
        select("oldSelf", &state),
        State::Blocked
    ));
    json!({
        "rule": allowed.join(" || "),
        "fieldPath": format!(".{}", path.join(".")),
        "message": "cannot change; to replace the resource, delete the object and make a new one",
    })
}

fn is_empty(value: &str, schema: &Value) -> Option<String> {
    if let Some(fields) = schema["properties"].as_object() {
        let set: Vec<_> = fields.keys().map(|name| is_present(value, &[name])).collect();
        return Some(format!("!({})", set.join(" || ")));
    }
    matches!(schema["type"].as_str()?, "string" | "array" | "object")
        .then(|| format!("size({value}) == 0"))
}

fn is_present(root: &str, path: &[&str]) -> String {
    let steps = (1..=path.len()).map(|end| format!("has({})", select(root, &path[..end])));
    steps.collect::<Vec<_>>().join(" && ")
}

fn select(root: &str, path: &[&str]) -> String {
    path.iter().fold(root.into(), |parent, name| {
        if RESERVED.split(' ').any(|word| word == *name) {
            format!("{parent}.__{name}__")
        } else {
            format!("{parent}.{name}")
        }
    })
}
