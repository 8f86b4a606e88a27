//! The rules of a FieldExport.

use serde_json::Value;

use super::ack::{readable, required};
use super::field::Field;
use super::metadata;
use crate::FindingCode::{InvalidValue, UnknownAnnotation};
use crate::ack::export::{self, ExportSource, FieldExportSpec};
use crate::ack::{eks, iam};
use crate::kinds::{self, Kind};
use crate::text::{alternatives, closest, is_made_of, printable};
use crate::{FieldPath, Object, Segment};

const GROUPS: [&str; 2] = [eks::GROUP, iam::GROUP];

pub(crate) fn check_export(object: &Object, root: &Field) {
    let Some(spec) = readable::<FieldExportSpec>(object, root) else { return };
    let (from, to) = (root.at("spec").at("from"), root.at("spec").at("to"));
    if export::is_foreign(object) {
        let fix = format!("run that service's controller; Kedge serves {}", alternatives(&GROUPS));
        let predicate = "is another ACK service, so Kedge leaves this export alone";
        return from.at("resource").at("group").warn(InvalidValue, predicate, fix);
    }
    for name in object.metadata.annotations.keys().filter(|it| it.contains("services.k8s.aws/")) {
        let field = root.at("metadata").at("annotations").at(name);
        field.warn(UnknownAnnotation, "has no effect on a FieldExport", "remove it");
    }
    source(&from, &spec.from);

    required(&to.at("kind"), true, &spec.to.kind, |field, kind| {
        if spec.target(object).is_none() {
            field.invalid(kind, "a kind of target", "write configmap or secret");
        }
    });
    required(&to.at("name"), true, &spec.to.name, metadata::name);
    to.at("namespace").text(&spec.to.namespace, metadata::namespace);
    let key = spec.key(object);
    if !is_made_of(&key, 1..=253, "-_.") || key == "." || key.starts_with("..") {
        let fix = "set a key of up to 253 letters, digits, -, _ and .";
        to.at("key").invalid(&key, "a key that Kubernetes allows", fix);
    }
}

fn source(from: &Field, ExportSource { path, resource }: &ExportSource) {
    let named = from.at("resource");
    let is_served = GROUPS.contains(&resource.group.as_str());
    required(&named.at("group"), true, &resource.group, |field, group| {
        if !is_served {
            field.invalid(group, "an ACK service", format!("write {}", alternatives(&GROUPS)));
        }
    });
    let kind = kinds::get(&resource.group, &resource.kind).filter(|_| is_served);
    required(&named.at("kind"), true, &resource.kind, |field, name| {
        if is_served && kind.is_none() {
            let in_group = kinds::managed().filter(|it| it.group_kind.group == resource.group);
            let names = in_group.map(|it| it.group_kind.kind).collect();
            field.invalid(name, "a kind of that group", choose(name, names));
        }
    });
    required(&named.at("name"), true, &resource.name, metadata::name);
    required(&from.at("path"), true, path, |field, text| match FieldPath::from_jq(text) {
        Some(path) => {
            if let Some(fix) = kind.and_then(|kind| leads_to_a_value(&path, kind).err()) {
                let what = format!("a text, number or boolean of {}", resource.kind);
                field.invalid(text, &what, fix);
            }
        }
        None => {
            let fix = r#"use only jq's .field, .["field"] and [0], as in .status.endpoint"#;
            field.invalid(text, "a path to one field", fix);
        }
    });
}

/// The error is the fix.
fn leads_to_a_value(path: &FieldPath, kind: &Kind) -> Result<(), String> {
    // The schema leaves the metadata to the store.
    if path.0.len() > 1 && path.starts_with(&["metadata"]) {
        return Ok(());
    }
    let mut schema = kind.schema();
    for segment in &path.0 {
        let inner = match segment {
            Segment::Key(key) => {
                schema["properties"].get(key).or(schema.get("additionalProperties"))
            }
            Segment::Index(_) => schema.get("items"),
        };
        schema = inner.ok_or_else(|| way_into(schema, segment))?;
    }
    match schema["type"].as_str() {
        Some("object" | "array") => Err(way_into(schema, &Segment::Index(0))),
        _ => Ok(()),
    }
}

fn way_into(schema: &Value, tried: &Segment) -> String {
    let typed = if let Segment::Key(key) = tried { key.as_str() } else { "" };
    match (schema["type"].as_str(), schema["properties"].as_object()) {
        (_, Some(fields)) => choose(typed, fields.keys().map(String::as_str).collect()),
        (Some("object"), _) => "name one key of the map".into(),
        (Some("array"), _) => "name one item of the list, as in [0]".into(),
        _ => format!(
            "end the path before {}",
            printable(&FieldPath(vec![tried.clone()]).to_string())
        ),
    }
}

fn choose(typed: &str, names: Vec<&str>) -> String {
    match closest(typed, names.iter().copied()) {
        Some(meant) => format!("did you mean {meant}?"),
        None => format!("choose {}", alternatives(&names)),
    }
}
