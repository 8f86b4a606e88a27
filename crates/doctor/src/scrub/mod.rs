//! Takes secrets out of objects, so that neither a report nor a bundle can hold one.

mod text;

use kedge_api::{GroupKind, Object};
use serde_json::{Value, json};

pub(crate) use self::text::text;
use crate::redact_secret;

/// What stands in a secret's place. It is also valid base64.
pub(crate) const REDACTED: &str = "REDACTED";

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// How the names of fields, flags and variables end that hold a secret, in lower-case letters.
const SECRET_NAMES: &[&str] = &[
    "accesskey",
    "apikey",
    "auth",
    "b64encodedcredentials",
    "certificatekey",
    "clientsecret",
    "keydata",
    "licence",
    "license",
    "passphrase",
    "passwd",
    "password",
    "passwordcp",
    "passwordhash",
    "privatekey",
    "secretkey",
    "signature",
    "token",
];

/// The same for variables alone. A field with such a name usually says where a secret is kept.
const SECRET_VARIABLES: &[&str] = &["credentials", "creds", "key", "pass", "pwd", "secret"];

/// The same for files, scripts and free-form settings, which may hold a secret in any shape.
const OPAQUE_NAMES: &[&str] = &[
    "additionalconfig",
    "binarydata",
    "commandoverride",
    "commands",
    "contents",
    "customvmxkeys",
    "stringdata",
    "userdata",
];

/// Fields that hold free-form JSON as a string.
const JSON_FIELDS: [&str; 3] = ["configuration", "configurationValues", "dockerConfigJson"];

/// Whether a string is a file of settings. Messages, policies and certificates are not.
fn is_document(name: &str, value: &str) -> bool {
    let value = value.trim();
    let is_public = ends_as(name, &["message", "note", "reason"])
        || (value.starts_with('{') && value.contains("\"Statement\""))
        || value.starts_with("-----BEGIN CERTIFICATE");
    let is_named = matches!(name, "config" | "valuesTemplate") && !value.is_empty();
    is_named || (value.contains('\n') && !is_public)
}

fn ends_as(name: &str, ends: &[&str]) -> bool {
    let letters = name.bytes().rev().filter(u8::is_ascii_alphanumeric);
    let letters = letters.map(|it| it.to_ascii_lowercase());
    // Every word of every object comes here, and its last letter rules out nearly all.
    let last = letters.clone().next();
    let mut candidates =
        ends.iter().map(|end| end.bytes()).filter(|end| end.clone().next_back() == last);
    candidates.any(|end| letters.clone().take(end.len()).eq(end.rev()))
}

pub(crate) fn object(object: &mut Object) {
    for (name, value) in &mut object.metadata.annotations {
        *value = annotation(name, value);
    }
    let key = object.key();
    if key.is(GroupKind::SECRET) {
        return redact_secret(object);
    }
    for (name, value) in &mut object.body {
        // A Secret whose `apiVersion` or kind is mistyped has its values here too.
        if name == "data" { blank(value) } else { field(name, value) }
    }
}

fn annotation(name: &str, value: &str) -> String {
    match serde_json::from_str(value) {
        // Only what is in its metadata can be at fault.
        Ok(applied @ Value::Object(_)) if name == LAST_APPLIED => {
            let mut metadata = applied["metadata"].as_object().cloned().unwrap_or_default();
            metadata.retain(|_, value| !value.is_object() && !value.is_array());
            let (version, kind) = (&applied["apiVersion"], &applied["kind"]);
            json!({"apiVersion": version, "kind": kind, "metadata": metadata}).to_string()
        }
        // Conversions and deployment tools keep copies of the object in annotations.
        Ok(original @ Value::Object(_)) => {
            let mut copy = original.clone();
            copy.get_mut("data").into_iter().for_each(blank);
            field(name, &mut copy);
            if copy == original { value.into() } else { copy.to_string() }
        }
        _ if name == LAST_APPLIED || ends_as(name, SECRET_NAMES) => REDACTED.into(),
        _ => text(value),
    }
}

fn field(name: &str, value: &mut Value) {
    match value {
        _ if name == "content" || ends_as(name, OPAQUE_NAMES) => blank(value),
        Value::String(_) | Value::Number(_) if ends_as(name, SECRET_NAMES) => blank(value),
        Value::String(json) if JSON_FIELDS.contains(&name) && !json.is_empty() => {
            *json = "{}".into()
        }
        // A comment is valid as YAML and as TOML.
        Value::String(words) if is_document(name, words) => *words = format!("# {REDACTED}"),
        // A proxy is often written without a scheme, and its password without escapes.
        Value::String(url) if ends_as(name, &["proxy", "proxyurl"]) => {
            if let Some((user, host)) = url.rsplit_once('@') {
                let scheme = user.find("://").map_or("", |at| &user[..at + 3]);
                *url = format!("{scheme}{REDACTED}@{host}");
            }
        }
        Value::String(words) => *words = text(words),
        Value::Array(items) => {
            // In a command line, a flag names the argument after it.
            let mut flag = None;
            for item in items {
                let next = item.as_str().filter(|it| it.starts_with("--") && !it.contains('='));
                let next = next.map(String::from);
                field(flag.as_deref().filter(|_| next.is_none()).unwrap_or(name), item);
                flag = next;
            }
        }
        Value::Object(fields) => {
            // Variables, arguments and tags are pairs of a name and a value.
            let label = ["name", "key"].iter().find_map(|key| fields.get(*key)?.as_str());
            let label = label.unwrap_or_default().to_owned();
            for (name, value) in fields {
                match name.as_str() {
                    "value" if ends_as(&label, SECRET_VARIABLES) => blank(value),
                    "value" => field(&label, value),
                    _ => field(name, value),
                }
            }
        }
        _ => {}
    }
}

/// Replaces every value, and keeps the shape.
fn blank(value: &mut Value) {
    match value {
        Value::String(text) if text.is_empty() => {}
        Value::String(_) | Value::Number(_) => *value = REDACTED.into(),
        Value::Array(items) => items.iter_mut().for_each(blank),
        Value::Object(fields) => fields.values_mut().for_each(blank),
        Value::Null | Value::Bool(_) => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_secret_is_left_and_all_else_is() {
        let files = json!([{"path": "/etc/kept", "content": "hunter2"}]);
        let applied = json!({"metadata": {"resourceVersion": "7", "annotations": {"a": "hunter2"}},
                             "spec": {"anything": "hunter2"}});
        let mut subject: Object = serde_json::from_value(json!({
            "apiVersion": "example.com/v1", "kind": "Widget",
            "metadata": {"name": "a", "annotations": {
                LAST_APPLIED: applied.to_string(),
                "cluster.x-k8s.io/conversion-data": json!({"spec": {"files": files}}).to_string(),
            }},
            "data": {"a": "hunter2"},
            "spec": {
                "files": files,
                "licenseToken": "hunter2",
                "httpsProxy": "me:hunter2/@proxy.kept:3128",
                "preKubeadmCommands": ["login hunter2"],
                "users": [{"passwd": "hunter2"}],
                "env": [{"name": "AWS_SECRET_ACCESS_KEY", "value": "hunter2"},
                        {"name": "HTTP_PROXY", "value": "http://me:hunter2@proxy.kept"}],
                "args": ["--password", "hunter2", "--token=hunter2", "--kept"],
                "valuesTemplate": "a: hunter2", "containerd": {"config": "auth = 'hunter2'"},
                "dockerConfigJson": r#"{"a": "hunter2"}"#, "anything": "a:\n  b: hunter2",
                "variables": (["A_SECRET", "DB_PASS", "A_CREDENTIALS", "A_KEY", "credsSecret"]
                    .map(|name| json!({"name": name, "value": "hunter2"}))),
                "tokenMethod": "kept", "secretName": "kept",
            },
        }))
        .unwrap();
        object(&mut subject);
        let text = json!(subject).to_string();
        assert!(!text.contains("hunter2"), "{text}");
        assert_eq!(text.matches("kept").count(), 7, "{text}");
        assert!(subject.annotation(LAST_APPLIED).unwrap().contains(r#""resourceVersion":"7""#));
    }
}
