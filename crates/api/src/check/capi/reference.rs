//! The rules of the references that tie a cluster together.

use serde_json::{Value, json};

use crate::FindingCode::{InvalidValue, UnknownVersion, UnservedKind};
use crate::capi::annotations::CONVERSION_DATA;
use crate::capi::{self, ObjectRef};
use crate::check::field::Field;
use crate::check::metadata;
use crate::text::{alternatives, printable, quoted};
use crate::{GroupKind, Object, kinds};

/// The spec in v1beta1, which shows what the stored version has no field for.
pub(super) fn as_written(object: &Object) -> Value {
    let memory = object.annotation(CONVERSION_DATA).map(|it| json!({ CONVERSION_DATA: it }));
    let needed = json!({
        "apiVersion": object.api_version,
        "kind": object.kind,
        "metadata": { "annotations": memory },
        "spec": object.spec(),
    });
    let older = capi::convert(needed, &format!("{}/{}", capi::GROUP, capi::OLDER_VERSION));
    older.map(|mut older| older["spec"].take()).unwrap_or_default()
}

/// Checks that `to` names one of `kinds`. `written` is the same reference, [`as_written`],
/// or null in a kind that has one version.
pub(super) fn reference(
    field: &Field,
    to: &ObjectRef,
    kinds: &[GroupKind],
    written: &Value,
    from: &Object,
) {
    let choices = alternatives(&kinds.iter().map(|it| it.kind).collect::<Vec<_>>());
    match kinds.iter().find(|it| it.kind == to.kind) {
        None if to.kind.is_empty() => field.at("kind").missing(format!("write {choices}")),
        None => {
            let predicate = format!("is {}, which Kedge does not serve here", quoted(&to.kind));
            field.at("kind").error(UnservedKind, predicate, format!("use {choices}"));
        }
        Some(kind) if !to.is(*kind) => {
            let predicate = format!("does not name the group of {}", kind.kind);
            field.at("apiGroup").error(InvalidValue, predicate, format!("use {}", kind.group));
        }
        Some(_) if written.is_null() => {}
        Some(kind) => version(&field.at("apiGroup"), *kind, &written["apiVersion"]),
    }
    if to.name.is_empty() {
        field.at("name").missing("name the object");
    } else {
        metadata::name(&field.at("name"), &to.name);
    }
    let namespace = written["namespace"].as_str().unwrap_or_default();
    if !namespace.is_empty() && namespace != from.metadata.namespace {
        let own = printable(&from.metadata.namespace);
        let fix = format!("remove it, and keep all of a cluster's objects in {own}");
        field.at("namespace").invalid(namespace, "this object's namespace", fix);
    }
}

fn version(field: &Field, kind: GroupKind, api_version: &Value) {
    let version = api_version.as_str().and_then(|it| it.rsplit_once('/')).map_or("", |it| it.1);
    if version != capi::VERSION && !capi::PAST_VERSIONS.contains(&version) {
        let predicate = format!("comes with the version {}, which does not exist", quoted(version));
        let stored = kinds::get(kind.group, kind.kind).map_or(capi::VERSION, |it| it.version);
        let fix = format!("write {}/{stored}; the reference works all the same", kind.group);
        field.warn(UnknownVersion, predicate, fix);
    }
}
