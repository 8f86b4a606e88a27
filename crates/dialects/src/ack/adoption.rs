//! `adoption-policy: adopt`, under which the spec may be absent and is filled in once.

use kedge_api::Object;
use kedge_api::ack::annotations::{ADOPT, ADOPTED, ADOPTION_FIELDS, ADOPTION_POLICY};
use kedge_plan::Report;
use serde_json::{Map, Value};

use super::{AckKind, SLOT};
use crate::fields;

/// Whether the spec is still to be filled. Until then it says nothing about what is wanted.
pub(super) fn is_unfilled(object: &Object) -> bool {
    let has_spec = object.spec().as_object().is_some_and(|spec| !spec.is_empty());
    object.annotation(ADOPTION_POLICY) == Some(ADOPT)
        && !(has_spec && object.annotation(ADOPTED) == Some("true"))
}

/// One of the values that say what to adopt.
pub(super) fn field(object: &Object, key: &str) -> Option<String> {
    let fields: Value = serde_json::from_str(object.annotation(ADOPTION_FIELDS)?).ok()?;
    fields[key].as_str().map(str::to_owned)
}

/// Fills the top-level fields that the user left unset, from the resource.
pub(super) fn fill<K: AckKind>(object: &mut Object, report: &Report) {
    let found = report.id(SLOT).zip(report.observed(SLOT));
    let Some((id, resource)) = found.filter(|_| is_unfilled(object) && !object.is_deleting())
    else {
        return;
    };
    let mut given = fields(object.spec());
    // A schema may require a field of which the user has nothing to say.
    given.retain(|_, value| !value.as_object().is_some_and(Map::is_empty) && *value != "");
    let mut spec = fields(K::describe(id, resource));
    for (field, _) in K::STAND_INS.iter().filter(|(_, stand_in)| given.contains_key(*stand_in)) {
        spec.remove(*field);
    }
    spec.extend(given);
    object.body.insert("spec".into(), spec.into());
    object.metadata.annotations.insert(ADOPTED.into(), "true".into());
}
