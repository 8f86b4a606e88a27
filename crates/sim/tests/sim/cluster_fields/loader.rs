//! Manifests through the real loader, and the cases that need nothing else.

use kedge_api::load::{self, Loaded, Source};
use kedge_api::{FindingCode, Severity};
use kedge_sim::manifests::NAMESPACE;
use serde_json::{Value, json};

use super::book::{self, Case, Outcome};
use super::paths;

/// Loads an object from the fields that the cases give it.
pub fn load(object: &str, fields: &Value) -> Loaded {
    let (kind, mut fields) = (book::kind(object), fields.as_object().cloned().unwrap_or_default());
    let mut metadata = fields.remove("metadata").unwrap_or_default();
    let mut parts = object.split('/').skip(1).collect::<Vec<_>>();
    metadata["name"] = parts.pop().unwrap_or("default").into();
    if kind.namespaced {
        metadata["namespace"] = parts.pop().unwrap_or(NAMESPACE).into();
    }
    let mut manifest = if kind.is_managed() { json!({"spec": fields}) } else { fields.into() };
    manifest["apiVersion"] = kind.api_version().into();
    manifest["kind"] = kind.group_kind.kind.into();
    manifest["metadata"] = metadata;
    load::load(&[Source::bytes(object, manifest.to_string())], &load::Options::default())
}

/// Tries each leaf alone, in a spec that has nothing else but what is `given`.
pub fn check(cases: &[Case]) -> Vec<String> {
    let mut failures = Vec::new();
    for case in cases.iter().filter(|it| !it.is_given()) {
        let mut base = json!({});
        for given in cases.iter().filter(|it| it.is_given() && it.object == case.object) {
            given.value.iter().for_each(|it| paths::set(&mut base, &given.path, it));
        }
        for leaf in case.leaves() {
            let below = leaf[paths::plain(&case.path).len()..].trim_start_matches('.');
            let value = case.value.clone().unwrap_or_else(|| paths::sample(case.schema(), below));
            let mut fields = base.clone();
            paths::set(&mut fields, &case.path, &value);
            let outcome = match named(case, &leaf, &fields) {
                Ok(_) if case.value.is_some() && named(case, &leaf, &base).is_ok() => {
                    Err("it is named without the edit too".into())
                }
                named => named.and_then(|field| paths::check_listed(&field)),
            };
            failures.extend(outcome.err().map(|why| format!("{} {leaf}: {why}", case.object)));
        }
    }
    failures
}

/// The field that a finding of the expected sort names; or else all findings.
fn named(case: &Case, leaf: &str, fields: &Value) -> Result<String, String> {
    let severity = match case.outcome {
        Outcome::Refused => Severity::Error,
        Outcome::Warns => Severity::Warning,
        _ => return Err("the loader can only refuse or warn".into()),
    };
    let findings = load(&case.object, fields).findings;
    // A made-up value may be invalid, which says nothing of its field.
    let mut fitting = findings.iter().filter(|it| match it.code {
        FindingCode::RefusedField => it.severity == severity,
        FindingCode::MissingField => false,
        _ => it.severity == severity && case.value.is_some(),
    });
    let field = fitting.find_map(|it| paths::named(it.message.split(' ').next()?, leaf));
    field.ok_or_else(|| format!("{:?}", Vec::from_iter(findings.iter().map(|it| &it.message))))
}
