//! Policy documents, compared by what they mean.

use std::fmt;
use std::sync::Arc;

use kedge_api::Pool;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::OidcProvider;
use crate::{Arn, ResourceId};

/// A policy document. Two are equal when IAM would store them as the same policy.
#[derive(Clone, Default)]
pub struct Document {
    /// As written, less white space, which counts against some of IAM's limits.
    written: Arc<Value>,
    meaning: Arc<Value>,
}

impl Document {
    /// Reads a document.
    pub fn parse(text: &str) -> Result<Self, serde_json::Error> {
        let written: Value = serde_json::from_str(text)?;
        // Most roles of a fleet have one of a few trust policies.
        static ALL: Pool<Value> = Pool::empty();
        Ok(Self { meaning: ALL.share(meaning(&written)), written: ALL.share(written) })
    }

    /// The text to send.
    pub fn text(&self) -> String {
        self.written.to_string()
    }

    /// Whether some statement allows this service, such as `eks.amazonaws.com`.
    pub fn trusts_service(&self, service: &str) -> bool {
        self.principals("Service").any(|principal| principal == service)
    }

    /// Whether some statement allows an identity provider.
    pub fn trusts_federation(&self) -> bool {
        self.principals("Federated").next().is_some()
    }

    /// The OIDC providers that statements allow.
    pub fn trusted_providers(&self) -> impl Iterator<Item = ResourceId> {
        let arns = self.principals("Federated").filter_map(|name| Arn::parse(name.as_str()?));
        arns.filter_map(|arn| OidcProvider::named_by(&arn))
    }

    /// Whether some statement allows an account, a role or a user.
    pub fn trusts_principals(&self) -> bool {
        self.principals("AWS").next().is_some()
    }

    /// Whether some statement allows this action, by its name or by a prefix and `*`.
    pub fn allows(&self, action: &str) -> bool {
        let action = action.to_lowercase();
        let covers =
            |it: &str| it.strip_suffix('*').map_or(it == action, |it| action.starts_with(it));
        let statements = self.meaning["Statement"].as_array().into_iter().flatten();
        let allowing = statements.filter(|statement| statement["Effect"] == "Allow");
        let actions = allowing.filter_map(|statement| statement["Action"].as_array()).flatten();
        actions.filter_map(Value::as_str).any(covers)
    }

    fn principals(&self, sort: &str) -> impl Iterator<Item = &Value> {
        let statements = self.meaning["Statement"].as_array().into_iter().flatten();
        let allowing = statements.filter(|statement| statement["Effect"] == "Allow");
        allowing.filter_map(move |statement| statement["Principal"][sort].as_array()).flatten()
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.meaning == other.meaning
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.meaning)
    }
}

impl Serialize for Document {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.written.serialize(serializer)
    }
}

fn meaning(document: &Value) -> Value {
    let mut meaning = fields(document, |name, value| match name {
        "Statement" => set(value, statement),
        _ => value.clone(),
    });
    if let Some(fields) = meaning.as_object_mut() {
        // What IAM takes a document without a version to be.
        fields.entry("Version").or_insert("2008-10-17".into());
    }
    meaning
}

fn statement(statement: &Value) -> Value {
    fields(statement, |name, value| match name {
        "Action" | "NotAction" => set(value, |action| text(action).to_ascii_lowercase().into()),
        "Resource" | "NotResource" => set(value, Value::clone),
        "Principal" | "NotPrincipal" if value == "*" => serde_json::json!({"AWS": ["*"]}),
        "Principal" | "NotPrincipal" => fields(value, |sort, names| {
            set(names, if sort == "AWS" { account } else { Value::clone })
        }),
        "Condition" => fields(value, |_, keys| {
            fields(keys, |_, values| set(values, |value| text(value).into()))
        }),
        _ => value.clone(),
    })
}

/// IAM rewrites an account's ID as the ARN of its root.
fn account(name: &Value) -> Value {
    let name = text(name);
    let is_id = |id: &str| id.len() == 12 && id.bytes().all(|byte| byte.is_ascii_digit());
    match Vec::from_iter(name.split(':'))[..] {
        ["arn", cloud, "iam", "", id, "root"] if cloud.starts_with("aws") && is_id(id) => id.into(),
        _ => name.as_str().into(),
    }
}

/// Maps an object's fields, and drops the empty ones, such as `"Sid": ""`.
fn fields(object: &Value, map: impl Fn(&str, &Value) -> Value) -> Value {
    let Some(object) = object.as_object() else { return object.clone() };
    let is_empty = |value: &Value| value == "" || value.as_object().is_some_and(Map::is_empty);
    let mut mapped: Map<_, _> =
        object.iter().map(|(name, value)| (name.clone(), map(name, value))).collect();
    mapped.retain(|_, value| !is_empty(value));
    mapped.sort_keys();
    mapped.into()
}

/// One value, or a list in any order and with any repeats, as a sorted list.
fn set(values: &Value, map: impl Fn(&Value) -> Value) -> Value {
    let values = values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice);
    let mut values: Vec<_> = values.iter().map(map).collect();
    values.sort_by_cached_key(Value::to_string);
    values.dedup();
    values.into()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn with(statement: Value) -> Document {
        let document = json!({"Version": "2012-10-17", "Statement": statement});
        Document::parse(&document.to_string()).unwrap()
    }

    #[test]
    fn what_iam_reshapes_is_the_same_document() {
        let written = with(json!({
            "Sid": "", "Effect": "Allow", "Action": ["sts:AssumeRole"],
            "Principal": {"AWS": ["111122223333"]},
            "Condition": {"Bool": {"aws:SecureTransport": true}},
        }));
        let returned = with(json!([{
            "Action": "sts:assumerole", "Effect": "Allow",
            "Principal": {"AWS": "arn:aws:iam::111122223333:root"},
            "Condition": {"Bool": {"aws:SecureTransport": ["true"]}},
        }]));
        assert_eq!(written, returned);
    }

    #[test]
    fn what_changes_a_permission_is_another_document() {
        let base =
            json!({"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::a"});
        for (field, value) in [
            ("Effect", json!("Deny")),
            ("Action", json!(["s3:GetObject", "s3:PutObject"])),
            ("Resource", json!("arn:aws:s3:::A")),
            ("Condition", json!({"StringEquals": {"aws:username": ""}})),
        ] {
            let mut other = base.clone();
            other[field] = value;
            assert_ne!(with(base.clone()), with(other), "{field}");
        }
    }

    #[test]
    fn only_an_account_is_its_root_and_only_ascii_has_cases() {
        for (sort, name) in [("AWS", "*"), ("AWS", "a"), ("Service", "111122223333")] {
            let trusting = |name: &str| with(json!({"Principal": {sort: name}}));
            assert_ne!(trusting(name), trusting(&format!("arn:aws:iam::{name}:root")));
        }
        assert_ne!(with(json!({"Action": "kms:*"})), with(json!({"Action": "\u{212a}ms:*"})));
    }

    #[test]
    fn a_service_is_trusted_only_where_it_is_allowed() {
        let trusting = |effect| with(json!({"Effect": effect, "Principal": {"Service": "eks"}}));
        assert!(trusting("Allow").trusts_service("eks"));
        assert!(!trusting("Allow").trusts_service("ec2"));
        assert!(!trusting("Deny").trusts_service("eks"));
    }

    proptest! {
        #[test]
        fn the_order_of_statements_and_actions_means_nothing(
            actions in prop::collection::vec(prop::collection::vec("[a-c]:[A-C]", 1..4), 1..4),
        ) {
            let document = |actions: Vec<Vec<String>>| {
                with(actions.iter().map(|it| json!({"Effect": "Allow", "Action": it})).collect())
            };
            let reversed = actions.iter().rev().map(|it| it.iter().rev().cloned().collect());
            prop_assert_eq!(document(reversed.collect()), document(actions));
        }
    }
}
