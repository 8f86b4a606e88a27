//! The rules of a label selector.

use super::rule::{excluded, word};
use crate::capi::LabelSelector;
use crate::check::field::{Field, has_items};
use crate::check::metadata;

const OPERATORS: &str = "In NotIn Exists DoesNotExist";

pub(super) fn check(field: &Field, selector: &LabelSelector) {
    for (key, value) in selector.match_labels.iter().flatten() {
        metadata::label(&field.at("matchLabels").at(key), key, value);
    }
    field.at("matchExpressions").each(&selector.match_expressions, |field, requirement| {
        metadata::qualified_name(&field.at("key"), &requirement.key);
        let (values, has_values) = (field.at("values"), has_items(&requirement.values));
        match requirement.operator.as_str() {
            "In" | "NotIn" if !has_values => values.missing("list the label's values"),
            it @ ("Exists" | "DoesNotExist") => excluded(&values, has_values, it, "remove them"),
            other => word(&field.at("operator"), other, OPERATORS),
        }
    });
}
