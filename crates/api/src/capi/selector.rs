//! What a label selector picks, and its text form.

use std::collections::BTreeMap;
use std::fmt;

use super::{LabelRequirement, LabelSelector};

impl LabelSelector {
    /// Whether it picks an object with these labels. An empty selector picks every object.
    pub fn matches(&self, labels: &BTreeMap<String, String>) -> bool {
        self.match_labels.iter().flatten().all(|(key, value)| labels.get(key) == Some(value))
            && self.match_expressions.iter().flatten().all(|it| it.matches(labels))
    }

    /// Whether it demands nothing.
    pub fn is_empty(&self) -> bool {
        self.match_labels.as_ref().is_none_or(BTreeMap::is_empty)
            && self.match_expressions.as_ref().is_none_or(Vec::is_empty)
    }
}

impl LabelRequirement {
    /// An operator that the checks refuse picks nothing.
    fn matches(&self, labels: &BTreeMap<String, String>) -> bool {
        let value = labels.get(&self.key);
        let is_listed = self.values.iter().flatten().any(|listed| Some(listed) == value);
        match self.operator.as_str() {
            "In" => is_listed,
            "NotIn" => !is_listed,
            "Exists" => value.is_some(),
            "DoesNotExist" => value.is_none(),
            _ => false,
        }
    }

    fn text(&self) -> String {
        let Self { key, operator, values } = self;
        let mut values = values.clone().unwrap_or_default();
        values.sort();
        match operator.as_str() {
            "Exists" => key.clone(),
            "DoesNotExist" => format!("!{key}"),
            _ => format!("{key} {} ({})", operator.to_ascii_lowercase(), values.join(",")),
        }
    }
}

/// The form that `kubectl get -l` takes, sorted by key as Kubernetes sorts it.
impl fmt::Display for LabelSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels = self.match_labels.iter().flatten();
        let mut terms: Vec<_> =
            labels.map(|(key, value)| (key, format!("{key}={value}"))).collect();
        terms.extend(self.match_expressions.iter().flatten().map(|it| (&it.key, it.text())));
        terms.sort_by_key(|(key, _)| *key);
        let terms: Vec<_> = terms.into_iter().map(|(_, text)| text).collect();
        f.write_str(&terms.join(","))
    }
}
