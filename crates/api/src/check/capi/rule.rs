//! Rules about one field, which is found by its path.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use crate::FindingCode::ConflictingFields;
use crate::capi::{IntOrPercent, MachineSpec, duration};
use crate::check::field::Field;
use crate::check::{annotations, eks, metadata};
use crate::text::{alternatives, closest, is_made_of, quoted};
use crate::{Spec, kinds};

/// The largest number that AWS and Kubernetes take for a count.
pub(in crate::check) const LARGEST: i64 = i32::MAX as i64;

/// What a field must be, if it is there.
#[derive(Clone, Copy)]
pub(crate) enum Rule {
    /// Text that passes this check. Empty text counts as absent, as it does upstream.
    Text(fn(&Field, &str)),
    /// Text that is not empty.
    Filled,
    /// One of these words, which have spaces between them, or else empty.
    OneOf(&'static str),
    /// The ID of an EC2 resource, with this before its dash.
    Id(&'static str),
    /// A number between these two.
    Range(i64, i64),
    /// A number that is not negative, or a percentage up to this one.
    Amount(i32),
    /// A map of AWS tags.
    Tags,
    /// A map of Kubernetes labels.
    Labels,
    /// A map of annotations for the objects that are made from a template.
    Annotations,
    /// A list in which no two items have the same value for this key.
    UniqueBy(&'static str),
    /// An object whose own fields have these rules.
    Fields(&'static [(&'static str, Rule)]),
}

pub(in crate::check) fn apply(rules: &[(&str, Rule)], parent: &Field, value: &Value) {
    for (paths, rule) in rules {
        for path in paths.split(' ') {
            visit(parent, value, path, &|field, value| rule.check(field, value));
        }
    }
}

/// Calls `found` for each value at a path such as `addons[].name`, where `[]` is every item.
pub(in crate::check) fn visit(
    parent: &Field,
    value: &Value,
    path: &str,
    found: &dyn Fn(&Field, &Value),
) {
    if path.is_empty() {
        return found(parent, value);
    }
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    let key = step.trim_end_matches("[]");
    match &value[key] {
        Value::Null => {}
        Value::Array(items) if key != step => {
            for (index, item) in items.iter().enumerate() {
                visit(&parent.at(key).item(index), item, rest, found);
            }
        }
        inner => visit(&parent.at(key), inner, rest, found),
    }
}

impl Rule {
    fn check(self, field: &Field, value: &Value) {
        let text = value.as_str().filter(|text| !text.is_empty());
        match (self, text) {
            (Self::Text(check), Some(text)) => check(field, text),
            (Self::Filled, None) => field.missing("it cannot be empty"),
            (Self::OneOf(words), Some(text)) => word(field, text, words),
            (Self::Id(prefix), Some(text)) => id(field, text, prefix),
            (Self::Range(least, most), _) => field.in_range(value.as_i64(), least..=most),
            (Self::Amount(most), _) => amount(field, value, most),
            (Self::Tags, _) => eks::tags(field, &BTreeMap::deserialize(value).ok()),
            (Self::Labels, _) => {
                for (key, value) in value.as_object().into_iter().flatten() {
                    metadata::label(&field.at(key), key, value.as_str().unwrap_or_default());
                }
            }
            (Self::Annotations, _) => inherited(field, value),
            (Self::UniqueBy(key), _) => unique(field, value, key),
            (Self::Fields(rules), _) => apply(rules, field, value),
            _ => {}
        }
    }
}

pub(in crate::check) fn word(field: &Field, text: &str, words: &str) {
    let words: Vec<_> = words.split(' ').collect();
    if !words.contains(&text) {
        let fix = match closest(text, words.iter().copied()) {
            Some(meant) => format!("did you mean {meant}?"),
            None => format!("write {}", alternatives(&words)),
        };
        field.invalid(text, "one of its values", fix);
    }
}

pub(super) fn id(field: &Field, text: &str, prefix: &str) {
    let rest = text.strip_prefix(prefix).and_then(|rest| rest.strip_prefix('-'));
    if !rest.is_some_and(|rest| is_made_of(rest, 1..=64, "-")) {
        field.invalid(text, "an ID of that kind", format!("write an ID like {prefix}-0123abcd"));
    }
}

fn amount(field: &Field, value: &Value, most: i32) {
    let Ok(amount) = IntOrPercent::deserialize(value) else { return };
    match (&amount, amount.number()) {
        (IntOrPercent::Int(number), _) => field.in_range(Some((*number).into()), 0..=LARGEST),
        (IntOrPercent::Percent(text), None) => {
            let fix = "write a number without quotes, like 1, or a percentage, like 25%";
            field.invalid(text, "a number or a percentage", fix);
        }
        (IntOrPercent::Percent(text), Some(share)) if share > most => {
            field.invalid(text, "a share of the machines", format!("use at most {most}%"));
        }
        (IntOrPercent::Percent(_), Some(_)) => {}
    }
}

fn inherited(field: &Field, value: &Value) {
    let all = BTreeMap::deserialize(value).unwrap_or_default();
    metadata::annotations(field, &all);
    if let Some(kind) = kinds::get(MachineSpec::KIND.group, MachineSpec::KIND.kind) {
        annotations::check(&all, kind, field);
    }
}

fn unique(list: &Field, items: &Value, key: &str) {
    let mut seen = BTreeSet::new();
    for (index, item) in items.as_array().into_iter().flatten().enumerate() {
        if let Some(name) = item[key].as_str().filter(|name| !seen.insert(*name)) {
            let predicate = format!("repeats {}", quoted(name));
            list.item(index).at(key).error(ConflictingFields, predicate, "list it once");
        }
    }
}

/// `v1.33.0`, `v1.33` or `1.33`, perhaps with a build after it. EKS goes by the minor version.
pub(super) fn version(field: &Field, text: &str) {
    let numbers = text.strip_prefix('v').unwrap_or(text).split(['-', '+']).next();
    let number = |part: &str| part.parse::<u16>().ok().filter(|it| it.to_string() == part);
    let numbers: Vec<_> = numbers.unwrap_or_default().split('.').map(number).collect();
    if !matches!(numbers[..], [Some(1), Some(10..)] | [Some(1), Some(10..), Some(_)]) {
        field.invalid(text, "a Kubernetes version", "write one like v1.33.0");
    }
}

pub(in crate::check) fn length_of_time(field: &Field, text: &str) {
    if duration::seconds(text).is_none() {
        field.invalid(text, "a length of time", "write a number and a unit, like 90s, 5m or 1h30m");
    }
}

/// Reports a field that `other`, which is set, rules out.
pub(super) fn excluded(field: &Field, is_set: bool, other: &str, fix: &str) {
    if is_set {
        field.error(ConflictingFields, format!("cannot be set together with {other}"), fix);
    }
}
