//! The API server's audit log, which is set to hold every attempt at a write.

use std::fmt;

use serde_json::{Value, json};

/// A request to change something, whether or not it was granted or made a difference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Write {
    /// Such as `admin`, or `system:serviceaccount:NAMESPACE:NAME`.
    pub user: String,
    /// `create`, `update`, `patch`, `delete` or `deletecollection`.
    pub verb: String,
    /// The plural, with any subresource: `leases`, `roles/status`.
    pub resource: String,
    /// Empty for an object that has none.
    pub namespace: String,
    /// Empty for a collection, and for some creates that were refused.
    pub name: String,
    /// The HTTP status of the answer.
    pub code: u64,
}

impl fmt::Display for Write {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { user, verb, resource, namespace, name, code } = self;
        write!(f, "{user}: {verb} {resource} {namespace}/{name}: {code}")
    }
}

pub(crate) fn policy() -> Value {
    let verbs = ["create", "update", "patch", "delete", "deletecollection"];
    json!({
        "apiVersion": "audit.k8s.io/v1",
        "kind": "Policy",
        "omitStages": ["RequestReceived"],
        "rules": [{"level": "Metadata", "verbs": verbs}],
    })
}

/// Leaves out a last line that is still being written.
pub(crate) fn parse(log: &str) -> Vec<Write> {
    log.split_inclusive('\n').filter(|line| line.ends_with('\n')).map(parse_line).collect()
}

fn parse_line(line: &str) -> Write {
    let event: Value = serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line}"));
    let text = |pointer| event.pointer(pointer).and_then(Value::as_str).unwrap_or("").to_owned();
    let resource = format!("{}/{}", text("/objectRef/resource"), text("/objectRef/subresource"));
    Write {
        user: text("/user/username"),
        verb: text("/verb"),
        resource: resource.trim_end_matches('/').into(),
        namespace: text("/objectRef/namespace"),
        name: text("/objectRef/name"),
        code: event["responseStatus"]["code"].as_u64().unwrap_or(0),
    }
}
