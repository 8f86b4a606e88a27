//! The schemas of whole objects, in the structural form that CRDs need.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use super::Spec;
use crate::summary::Summary;

/// A managed kind, whose status is its own fields, those `Shared` by its dialect, and the summary.
pub(super) fn managed<S: Spec, Shared: JsonSchema>() -> Value {
    let mut status = structural::<S::Status>();
    if let Value::Object(shared) = structural::<Shared>()["properties"].take() {
        for (name, field) in shared {
            status["properties"][name] = field;
        }
    }
    status["properties"][Summary::FIELD] = structural::<Summary>();
    object(json!({"spec": structural::<S>(), "status": status}))
}

pub(super) fn namespace() -> Value {
    let finalizers = json!({"type": "array", "items": {"type": "string"}});
    object(json!({"spec": {"type": "object", "properties": {"finalizers": finalizers}}}))
}

pub(super) fn config_map() -> Value {
    object(json!({"data": text_map(), "binaryData": text_map(), "immutable": {"type": "boolean"}}))
}

pub(super) fn secret() -> Value {
    object(json!({
        "type": {"type": "string"},
        "data": text_map(),
        "stringData": text_map(),
        "immutable": {"type": "boolean"},
    }))
}

pub(super) fn anything() -> Value {
    let mut schema = object(json!({}));
    schema["x-kubernetes-preserve-unknown-fields"] = true.into();
    schema
}

fn text_map() -> Value {
    json!({"type": "object", "additionalProperties": {"type": "string"}})
}

fn object(mut properties: Value) -> Value {
    properties["apiVersion"] = json!({"type": "string"});
    properties["kind"] = json!({"type": "string"});
    properties["metadata"] = json!({"type": "object"});
    json!({"type": "object", "properties": properties})
}

fn structural<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::openapi3().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    // An API server drops a null from a field that is not nullable, so null means absent there too.
    let tidy = RecursiveTransform(|schema: &mut Schema| {
        schema.remove("nullable");
        schema.remove("title");
        // Documented variants come as a `oneOf`, inside which a CRD allows no type or description.
        if let Some(Value::Array(variants)) = schema.remove("oneOf") {
            let names = variants.iter().map(|variant| variant["enum"][0].clone());
            schema.insert("type".into(), "string".into());
            schema.insert("enum".into(), names.collect());
        }
    });
    settings.with_transform(tidy).into_generator().into_root_schema_for::<T>().to_value()
}
