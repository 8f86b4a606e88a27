//! Policy documents: checked on the way in, and reshaped as IAM reshapes them.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::arn;
use crate::wire::{ApiError, Result};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

const STATEMENT_FIELDS: [&str; 9] = [
    "Sid",
    "Effect",
    "Principal",
    "NotPrincipal",
    "Action",
    "NotAction",
    "Resource",
    "NotResource",
    "Condition",
];

/// What a document is for, which decides the fields that it must and must not have.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Trust,
    Permissions,
}

/// A valid policy, in the shape in which IAM returns it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Document(pub(super) Value);

impl Document {
    pub fn parse(text: &str, purpose: Purpose, partition: &str) -> Result<Self> {
        if !text.chars().all(|it| matches!(it, '\t' | '\n' | '\r' | ' '..='\u{ff}')) {
            let message =
                "A policy may hold only characters from U+0020 to U+00FF, and white space.";
            return Err(ApiError::new(400, "ValidationError", message));
        }
        let mut policy: Map<String, Value> = serde_json::from_str(text)
            .map_err(|_| malformed("This policy contains invalid Json"))?;
        only_fields(&policy, &["Version", "Id", "Statement"])?;
        if policy.get("Version").is_some_and(|it| it != "2012-10-17" && it != "2008-10-17") {
            return Err(malformed("The policy must contain a valid version string"));
        }
        let mut statements = items(policy.get("Statement").unwrap_or(&Value::Null)).to_vec();
        if statements.is_empty() {
            return Err(malformed("Missing required field Statement"));
        }
        for statement in &mut statements {
            let statement = statement.as_object_mut().ok_or_else(syntax)?;
            check(statement, purpose)?;
            reshape(statement, partition)?;
        }
        policy.insert("Statement".to_owned(), statements.into());
        let mut policy = Value::from(policy);
        policy.sort_all_objects();
        Ok(Self(policy))
    }

    /// The document as it is sent: JSON, URL-encoded.
    pub fn encoded(&self) -> String {
        utf8_percent_encode(&self.0.to_string(), RESERVED).to_string()
    }

    /// Its size for quotas, which do not count white space.
    pub fn size(&self) -> usize {
        self.0.to_string().chars().filter(|c| !c.is_whitespace()).count()
    }

    /// Whether a principal that goes by any of `names` may assume the role. `kind` is `AWS` or
    /// `Service`. Conditions are taken to hold in an Allow, and not to hold in a Deny.
    pub fn lets_assume(&self, kind: &str, names: &[&str]) -> bool {
        self.lets("sts:AssumeRole", kind, names)
    }

    /// As [`lets_assume`](Self::lets_assume), for any action on the role.
    pub fn lets(&self, wanted: &str, kind: &str, names: &[&str]) -> bool {
        let wanted = wanted.to_ascii_lowercase();
        let any = |list: &Value, test: &dyn Fn(&str) -> bool| {
            items(list).iter().filter_map(Value::as_str).any(test)
        };
        let covers = |action: &str| {
            let action = action.to_ascii_lowercase();
            let prefix = action.strip_suffix('*');
            prefix.map_or(action == wanted, |it| wanted.starts_with(it))
        };
        let mut relevant = items(&self.0["Statement"]).iter().filter(|statement| {
            any(&statement["Action"], &covers)
                && any(&statement["Principal"][kind], &|name| names.contains(&name))
        });
        relevant.clone().any(|it| it["Effect"] == "Allow")
            && !relevant.any(|it| it["Effect"] == "Deny" && it["Condition"].is_null())
    }
}

fn check(statement: &Map<String, Value>, purpose: Purpose) -> Result<()> {
    only_fields(statement, &STATEMENT_FIELDS)?;
    if !statement.get("Effect").is_some_and(|it| it == "Allow" || it == "Deny") {
        return Err(malformed("Effect must be Allow or Deny"));
    }
    let either = |field: &str| statement.get(field).or(statement.get(&format!("Not{field}")));
    let (needed, prohibited) = match purpose {
        Purpose::Trust => ("Principal", "Resource"),
        Purpose::Permissions => ("Resource", "Principal"),
    };
    if either(prohibited).is_some() {
        return Err(malformed(format!("Has prohibited field {prohibited}")));
    }
    for field in ["Action", needed] {
        if either(field).is_none_or(|value| items(value).is_empty()) {
            return Err(malformed(format!("Missing required field {field}")));
        }
    }
    let all = |field, test: fn(&str) -> bool| {
        let mut values = either(field).into_iter().flat_map(items);
        values.all(|value| value.as_str().is_some_and(|it| it == "*" || test(it)))
    };
    if !all("Action", |action| action.contains(':')) {
        return Err(malformed("Actions must be prefaced by a vendor, such as iam or ec2"));
    }
    if !all("Resource", |resource| resource.starts_with("arn:")) {
        return Err(malformed("Resources must be in ARN format or \"*\""));
    }
    Ok(())
}

fn reshape(statement: &mut Map<String, Value>, partition: &str) -> Result<()> {
    for (field, value) in statement {
        match field.as_str() {
            "Principal" | "NotPrincipal" if value != "*" => {
                let principals = value.as_object_mut().ok_or_else(syntax)?;
                only_fields(principals, &["AWS", "Service", "Federated", "CanonicalUser"])?;
                for (kind, names) in principals {
                    reshape_list(names, |name| principal(kind, name, partition))?;
                }
            }
            "Condition" => {
                for tests in value.as_object_mut().ok_or_else(syntax)?.values_mut() {
                    for values in tests.as_object_mut().ok_or_else(syntax)?.values_mut() {
                        reshape_list(values, Ok)?;
                    }
                }
            }
            _ => reshape_list(value, Ok)?,
        }
    }
    Ok(())
}

fn principal(kind: &str, name: String, partition: &str) -> Result<String> {
    let valid = match kind {
        "AWS" if arn::is_account(&name) => return Ok(format!("arn:{partition}:iam::{name}:root")),
        "AWS" => name == "*" || arn::Arn::parse(&name).is_some(),
        "Service" => name.contains(".amazonaws.com") || name.ends_with(".aws.internal"),
        _ => true,
    };
    if valid { Ok(name) } else { Err(malformed(format!("Invalid principal in policy: {name}"))) }
}

/// Makes strings of scalars, and a string of a list of one. IAM keeps no order; descending is
/// stable, and is neither the order that people write nor the one that they sort into.
fn reshape_list(list: &mut Value, each: impl Fn(String) -> Result<String>) -> Result<()> {
    let text = |item: &Value| match item {
        Value::String(text) => each(text.clone()),
        Value::Bool(_) | Value::Number(_) => each(item.to_string()),
        _ => Err(syntax()),
    };
    let mut texts = items(list).iter().map(text).collect::<Result<Vec<_>>>()?;
    texts.sort_by(|a, b| b.cmp(a));
    *list = if texts.len() == 1 { texts.remove(0).into() } else { texts.into() };
    Ok(())
}

/// A list, or a single value as a list of one.
fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}

fn only_fields(object: &Map<String, Value>, known: &[&str]) -> Result<()> {
    let unknown = object.keys().find(|field| !known.contains(&field.as_str()));
    unknown.map_or(Ok(()), |field| Err(malformed(format!("Unknown field {field}"))))
}

fn syntax() -> ApiError {
    malformed("Syntax errors in policy.")
}

fn malformed(message: impl Into<String>) -> ApiError {
    ApiError::new(400, "MalformedPolicyDocument", message)
}
