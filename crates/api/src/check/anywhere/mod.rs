//! The rules of EKS Anywhere's kinds. Those between objects are the dialect's.

mod cluster;
mod configs;
mod groups;
mod network;

use serde_json::{Value, json};

use super::ack::readable;
use super::capi::rule::{self, Rule};
use super::field::Field;
use crate::FindingCode::InvalidValue;
use crate::text::is_made_of;
use crate::{Object, Spec};

/// The spec of an EKS Anywhere kind, with its rules.
pub(crate) trait AnywhereSpec: Spec {
    /// The rules of single fields, by their paths below `spec`, with spaces between several.
    const RULES: &[(&str, Rule)] = &[];

    /// The paths of the fields that must say something, if what holds them is there.
    const REQUIRED: &[&str] = &[];

    /// The rules between fields.
    fn check(&self, _root: &Field, _object: &Object) {}
}

/// A bundle may be incomplete for the versions that nobody uses.
impl AnywhereSpec for crate::anywhere::BundlesSpec {}

pub(crate) fn check_anywhere<S: AnywhereSpec>(object: &Object, root: &Field) {
    let Some(spec) = readable::<S>(object, root) else { return };
    let (field, empty) = (root.at("spec"), json!({}));
    let value = if object.spec().is_null() { &empty } else { object.spec() };
    for path in S::REQUIRED.iter().flat_map(|paths| paths.split(' ')) {
        let (holder, name) = path.rsplit_once('.').unwrap_or(("", path));
        rule::visit(&field, value, holder, &|holder, value| {
            if is_blank(&value[name]) {
                holder.at(name).missing("set it");
            }
        });
    }
    rule::apply(S::RULES, &field, value);
    spec.check(root, object);
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || *value == "" || value.as_array().is_some_and(Vec::is_empty)
}

/// A host name or an address.
fn host(field: &Field, text: &str) {
    if text.parse::<std::net::IpAddr>().is_err() && !is_made_of(text, 1..=253, "-._") {
        field.invalid(text, "a host name or an address", "write it without a scheme or a path");
    }
}

/// The same, perhaps with a port.
fn authority(field: &Field, text: &str) {
    match text.rsplit_once(':').filter(|(name, _)| !name.contains(':')) {
        Some((name, port)) if port.parse::<u16>().is_ok() => host(field, name),
        _ => host(field, text),
    }
}

fn https_url(field: &Field, text: &str) {
    if text.strip_prefix("https://").is_none_or(str::is_empty) {
        field.invalid(text, "an https URL", "write one like https://id.example.com");
    }
}

fn certificates(field: &Field, text: &str) {
    let has = |edge| text.contains(&format!("-----{edge} CERTIFICATE-----"));
    if !has("BEGIN") || !has("END") {
        field.error(InvalidValue, "holds no certificate", "paste it in PEM, with its BEGIN line");
    }
}

/// Text that goes into a line of a file on each machine.
fn one_word(field: &Field, text: &str) {
    if text.contains(|c: char| c.is_whitespace() || c.is_control() || "\"\\".contains(c)) {
        // It may hold a password, so it is not shown.
        field.error(InvalidValue, "holds a space, a quote or a backslash", "remove it");
    }
}
