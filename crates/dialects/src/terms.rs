//! Kedge's own annotations, which mean the same in every dialect.

use kedge_api::{Object, annotations};
use kedge_plan::Terms;

/// Whether an object is being released, or has been.
pub(crate) fn is_let_go(object: &Object) -> bool {
    object.annotation(annotations::RELEASING).or(object.annotation(annotations::RELEASED)).is_some()
}

/// The terms that an object and its namespace set.
///
/// A value that is neither of the expected two counts as the one that destroys nothing.
pub(crate) fn shared(object: &Object, namespace: Option<&Object>) -> Terms {
    let value = |name| object.annotation(name).or_else(|| namespace?.annotation(name));
    let unless = |name, off: &str| match object.annotation(name) {
        Some(value) => Some(value != off),
        // A namespace can switch it on for all, but cannot overrule a cluster for its parts.
        None => namespace?.annotation(name).filter(|value| *value != off).map(|_| true),
    };
    let pauses = |it: &Object| it.annotation(annotations::PAUSED).is_some_and(|on| on != "false");
    Terms {
        adopt: value(annotations::ADOPT) == Some("true"),
        paused: pauses(object) || namespace.is_some_and(pauses),
        protected: unless(annotations::DELETION_PROTECTION, "false"),
        retain: unless(annotations::DELETION_POLICY, "delete"),
        ..Terms::default()
    }
}
