//! What all ACK kinds have in common: adoption, and references that stand in for values.

use serde_json::{Map, Value};

use super::field::{Field, has_items, is_set};
use crate::FindingCode::{ConflictingFields, InvalidAnnotation, WrongType};
use crate::ack::{Reference, annotations};
use crate::kinds::SpecError;
use crate::text::{printable, quoted};
use crate::{Object, Spec};

/// The spec of an ACK kind, with its rules.
pub(crate) trait AckSpec: Spec {
    /// The keys of `adoption-fields`.
    const ADOPTION_KEYS: &[&str];

    /// One of them that may be left to the spec.
    const SPARE_ADOPTION_KEY: Option<&str> = None;

    /// Whether the spec alone says which resource it is about.
    fn is_identified(&self) -> bool;

    fn check(&self, spec: &Field, needs: Needs, object: &Object);
}

/// How much of a spec must be there.
#[derive(Clone, Copy)]
pub(crate) struct Needs {
    /// The fields that find the resource.
    pub(super) identity: bool,
    /// The other fields that creating it takes.
    pub(super) creation: bool,
}

/// The object's spec, or else a problem.
pub(super) fn readable<S: Spec>(object: &Object, root: &Field) -> Option<S> {
    let report = |error: SpecError| {
        let predicate = format!("cannot be read at {}", printable(&error.to_string()));
        root.at("spec").error(WrongType, predicate, "correct the value's type");
    };
    S::of(object).map_err(report).ok()
}

pub(crate) fn check_ack<S: AckSpec>(object: &Object, root: &Field) {
    let Some(spec) = readable::<S>(object, root) else { return };
    let adopts = object.annotation(annotations::ADOPTION_POLICY) == Some(annotations::ADOPT);
    let observes = object.annotation(annotations::READ_ONLY) == Some("true");

    let field = root.at("metadata").at("annotations").at(annotations::ADOPTION_FIELDS);
    match object.annotation(annotations::ADOPTION_FIELDS) {
        Some(json) => {
            let spare = S::SPARE_ADOPTION_KEY.filter(|_| spec.is_identified());
            adoption_fields(&field, json, S::ADOPTION_KEYS, spare);
        }
        None if adopts && !spec.is_identified() => {
            field.missing(format!("say what to adopt: {}", example(S::ADOPTION_KEYS)));
        }
        None => {}
    }

    let needs = Needs { identity: !adopts, creation: !adopts && !observes };
    spec.check(&root.at("spec"), needs, object);
}

fn adoption_fields(field: &Field, json: &str, keys: &[&str], spare: Option<&str>) {
    let fix = format!("write {}", example(keys));
    let Ok(given) = serde_json::from_str::<Map<String, Value>>(json) else {
        return field.error(InvalidAnnotation, "is not a JSON object", fix);
    };
    for key in keys.iter().filter(|key| spare != Some(key)) {
        if given.get(*key).and_then(Value::as_str).is_none_or(str::is_empty) {
            field.error(InvalidAnnotation, format!("needs text under the key \"{key}\""), &fix);
        }
    }
    for key in given.keys().filter(|key| !keys.contains(&key.as_str())) {
        field.warn(InvalidAnnotation, format!("has the unused key {}", quoted(key)), &fix);
    }
}

fn example(keys: &[&str]) -> String {
    let entries: Vec<_> = keys.iter().map(|key| format!("\"{key}\": \"...\"")).collect();
    format!("'{{{}}}'", entries.join(", "))
}

pub(super) fn reference(field: &Field, reference: &Reference) {
    if reference.name().is_none() {
        field.at("from").at("name").missing("name the object: from: {name: NAME}");
    }
}

/// Checks a value and the reference that can stand in for it. Each comes with its field's name.
pub(super) fn value_or_reference(
    parent: &Field,
    required: bool,
    value: (&str, &Option<String>),
    target: (&str, &Option<Reference>),
) {
    one_of(parent, required, (value.0, is_set(value.1)), (target.0, target.1.is_some()));
    if let Some(given) = target.1 {
        reference(&parent.at(target.0), given);
    }
}

/// Like [`value_or_reference`], for lists.
pub(super) fn values_or_references(
    parent: &Field,
    required: bool,
    values: (&str, &Option<Vec<String>>),
    targets: (&str, &Option<Vec<Reference>>),
) {
    one_of(parent, required, (values.0, has_items(values.1)), (targets.0, has_items(targets.1)));
    parent.at(targets.0).each(targets.1, reference);
}

/// Of two fields, each given as its name and whether it is set, at most one may be.
pub(super) fn one_of(parent: &Field, required: bool, first: (&str, bool), second: (&str, bool)) {
    match (first, second) {
        ((first, true), (second, true)) => {
            let predicate = format!("cannot be set together with {first}");
            parent.between(second, first).error(
                ConflictingFields,
                predicate,
                "remove one of the two",
            );
        }
        ((first, false), (second, false)) if required => {
            parent.between(first, second).missing(format!("set {first} or {second}"));
        }
        _ => {}
    }
}

/// Checks text that the schema requires, which may still be left out when it is not `needed`.
pub(super) fn required(field: &Field, needed: bool, text: &str, check: impl FnOnce(&Field, &str)) {
    if !text.is_empty() {
        check(field, text);
    } else if needed {
        field.missing("set it");
    }
}
