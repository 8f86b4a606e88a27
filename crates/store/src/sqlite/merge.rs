//! The three-way merge of an object, its last manifest and its next one.

use std::collections::BTreeMap;

use kedge_api::Object;
use serde_json::{Map, Value};

/// Sets what `next` has, removes what only `last` had, and leaves all else.
///
/// Maps merge key by key. Lists are replaced whole, but for finalizers and owners, which several
/// parties add to.
pub(super) fn merge(live: &mut Object, last: &Object, next: &Object) {
    live.api_version.clone_from(&next.api_version);
    fields(&mut live.body, &last.body, &next.body);
    let (live, last, next) = (&mut live.metadata, &last.metadata, &next.metadata);
    strings(&mut live.labels, &last.labels, &next.labels);
    strings(&mut live.annotations, &last.annotations, &next.annotations);
    set(&mut live.finalizers, &last.finalizers, &next.finalizers);
    set(&mut live.owner_references, &last.owner_references, &next.owner_references);
}

fn fields(live: &mut Map<String, Value>, last: &Map<String, Value>, next: &Map<String, Value>) {
    let none = Map::new();
    for (name, dropped) in last.iter().filter(|(name, _)| !next.contains_key(*name)) {
        if let (Some(Value::Object(inner)), Value::Object(dropped)) = (live.get_mut(name), dropped)
        {
            fields(inner, dropped, &none);
            if !inner.is_empty() {
                continue;
            }
        }
        live.remove(name);
    }
    for (name, wanted) in next {
        match (live.get_mut(name), wanted) {
            (Some(Value::Object(inner)), Value::Object(wanted)) => {
                fields(inner, last.get(name).and_then(Value::as_object).unwrap_or(&none), wanted);
            }
            _ => {
                live.insert(name.clone(), wanted.clone());
            }
        }
    }
}

type Strings = BTreeMap<String, String>;

fn strings(live: &mut Strings, last: &Strings, next: &Strings) {
    live.retain(|name, _| !last.contains_key(name));
    live.extend(next.clone());
}

fn set<T: Clone + PartialEq>(live: &mut Vec<T>, last: &[T], next: &[T]) {
    live.retain(|item| next.contains(item) || !last.contains(item));
    for item in next {
        if !live.contains(item) {
            live.push(item.clone());
        }
    }
}
