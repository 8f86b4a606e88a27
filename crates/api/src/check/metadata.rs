//! Kubernetes' rules for names, labels and annotations, so that every store takes the same objects.

use std::collections::BTreeMap;

use super::field::Field;
use crate::kinds::Kind;
use crate::text::is_made_of;
use crate::{FindingCode, GroupKind, Object};

const MOST_ANNOTATION_BYTES: usize = 256 * 1024;

pub(super) fn check(object: &Object, kind: &Kind, field: &Field) {
    let metadata = &object.metadata;
    if metadata.name.is_empty() {
        field.at("name").missing("give the object a name");
    } else if kind.group_kind == GroupKind::NAMESPACE {
        namespace(&field.at("name"), &metadata.name);
    } else {
        name(&field.at("name"), &metadata.name);
    }
    if kind.namespaced {
        namespace(&field.at("namespace"), &metadata.namespace);
    }
    for (key, value) in &metadata.labels {
        label(&field.at("labels").at(key), key, value);
    }
    annotations(&field.at("annotations"), &metadata.annotations);
}

pub(super) fn annotations(field: &Field, all: &BTreeMap<String, String>) {
    for key in all.keys() {
        qualified_name(&field.at(key), &key.to_ascii_lowercase());
    }
    let size: usize = all.iter().map(|(key, value)| key.len() + value.len()).sum();
    if size > MOST_ANNOTATION_BYTES {
        let fix = format!("keep them within {MOST_ANNOTATION_BYTES}");
        field.error(FindingCode::InvalidValue, format!("take {size} bytes"), fix);
    }
}

pub(super) fn label(field: &Field, key: &str, value: &str) {
    qualified_name(field, key);
    label_value(field, value);
}

pub(super) fn label_value(field: &Field, value: &str) {
    if !value.is_empty() && !is_label_word(value) {
        let fix = "use up to 63 letters, digits, -, _ and ., with a letter or digit at each end";
        field.invalid(value, "a label value", fix);
    }
}

pub(super) fn name(field: &Field, name: &str) {
    if !is_subdomain(name) {
        let fix = "use up to 253 lower-case letters, digits, - and ., with a letter or digit at \
                   each end";
        field.invalid(name, "a name that Kubernetes allows", fix);
    }
}

pub(super) fn namespace(field: &Field, name: &str) {
    if name.len() > 63 || !is_dns_word(name) {
        let fix =
            "use up to 63 lower-case letters, digits and -, with a letter or digit at each end";
        field.invalid(name, "a namespace's name", fix);
    }
}

pub(super) fn qualified_name(field: &Field, key: &str) {
    let is_valid = match key.split_once('/') {
        Some((prefix, name)) => is_subdomain(prefix) && is_label_word(name),
        None => is_label_word(key),
    };
    if !is_valid {
        let fix = "use up to 63 letters, digits, -, _ and ., after an optional domain and /";
        field.error(FindingCode::InvalidValue, "is not a key that Kubernetes allows", fix);
    }
}

fn is_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_dns_word)
}

fn is_dns_word(text: &str) -> bool {
    is_made_of(text, 1..=253, "-")
        && has_plain_ends(text)
        && !text.contains(|c: char| c.is_ascii_uppercase())
}

fn is_label_word(text: &str) -> bool {
    is_made_of(text, 1..=63, "-_.") && has_plain_ends(text)
}

fn has_plain_ends(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric) && text.ends_with(char::is_alphanumeric)
}
