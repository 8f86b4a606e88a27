//! Merging objects field by field. A list whose items all have names is merged by them; any other
//! is one value.

use serde_json::Value;

fn named(list: &Value) -> Option<&Vec<Value>> {
    let are_distinct = |items: &[Value]| {
        let is_first = |(index, it): (usize, &Value)| {
            it["name"].is_string() && items[..index].iter().all(|other| other["name"] != it["name"])
        };
        !items.is_empty() && items.iter().enumerate().all(is_first)
    };
    list.as_array().filter(|items| are_distinct(items))
}

fn namesake<'a>(list: &'a Value, item: &Value) -> Option<&'a Value> {
    list.as_array()?.iter().find(|it| it["name"] == item["name"])
}

/// Writes `patch` over `target`. A null removes a field.
pub fn merge(target: &mut Value, patch: &Value, by_name: bool) {
    if let (Some(items), Some(own)) = (named(patch).filter(|_| by_name), target.as_array_mut()) {
        for item in items {
            match own.iter_mut().find(|it| it["name"] == item["name"]) {
                Some(own) => merge(own, item, by_name),
                None => own.push(item.clone()),
            }
        }
        return;
    }
    let Value::Object(patch) = patch else { return *target = patch.clone() };
    let mut fields = match target.take() {
        Value::Object(fields) => fields,
        _ => serde_json::Map::new(),
    };
    for (key, value) in patch {
        match value {
            Value::Null => drop(fields.remove(key)),
            _ => merge(fields.entry(key).or_insert(Value::Null), value, by_name),
        }
    }
    *target = fields.into();
}

/// Removes the fields of `dropped` that none of `kept` has.
pub fn prune(target: &mut Value, dropped: &Value, kept: &[&Value]) {
    if let (Some(dropped), Some(fields)) = (dropped.as_object(), target.as_object_mut()) {
        for (key, dropped) in dropped {
            let kept = Vec::from_iter(kept.iter().filter_map(|it| it.get(key)));
            let Some(value) = fields.get_mut(key) else { continue };
            prune(value, dropped, &kept);
            if kept.is_empty() && value.as_object().is_none_or(|it| it.is_empty()) {
                fields.remove(key);
            }
        }
    } else if let (Some(_), Some(items)) = (named(dropped), target.as_array_mut()) {
        items.retain_mut(|item| {
            let Some(dropped) = namesake(dropped, item) else { return true };
            let kept = Vec::from_iter(kept.iter().filter_map(|it| namesake(it, item)));
            prune(item, dropped, &kept);
            !kept.is_empty()
        });
    }
}

/// Whether two objects give one field different values.
pub fn clash(one: &Value, other: &Value) -> bool {
    match (one.as_object(), named(one)) {
        (Some(fields), _) => {
            fields.iter().any(|(key, it)| other.get(key).is_some_and(|other| clash(it, other)))
        }
        (_, Some(items)) => {
            items.iter().any(|it| namesake(other, it).is_some_and(|other| clash(it, other)))
        }
        _ => one != other,
    }
}
