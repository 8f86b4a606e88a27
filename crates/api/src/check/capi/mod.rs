//! The rules of Cluster API's kinds.
//!
//! A rule about one field is a line in its kind's table. Rules between fields are code.

mod aws_machine;
mod aws_pool;
mod bootstrap;
mod cluster;
mod control_plane;
mod group;
mod health_check;
mod identity;
mod idle;
mod kubeadm;
mod launch;
mod machine;
mod members;
mod network;
mod pool;
mod reference;
pub(super) mod refused;
pub(super) mod rule;
mod selector;
mod vsphere;

use serde_json::{Value, json};

use self::rule::Rule;
use super::ack::readable;
use super::field::Field;
use crate::{Object, Spec, kinds};

/// The spec of a Cluster API kind, with its rules.
pub(crate) trait CapiSpec: Spec {
    /// The rules of single fields, by their paths below `spec`, with spaces between several.
    const RULES: &[(&str, Rule)] = &[];

    /// The rules between fields. `root` holds the `spec`: the whole object, or a template in it.
    fn check(&self, _root: &Field, _object: &Object) {}
}

pub(crate) fn check_capi<S: CapiSpec>(object: &Object, root: &Field) {
    let Some(spec) = readable::<S>(object, root) else { return };
    let (field, empty) = (root.at("spec"), json!({}));
    let value = if object.spec().is_null() { &empty } else { object.spec() };
    if let Some(kind) = kinds::get(S::KIND.group, S::KIND.kind) {
        required_fields(&field, value, &kind.schema()["properties"]["spec"]);
    }
    check_spec(&spec, root, value, object);
}

/// Checks a template's `spec.template.spec` with the rules of the kind that it makes.
fn check_template<S: CapiSpec>(made: &S, root: &Field, object: &Object) {
    let value = &object.spec()["template"]["spec"];
    check_spec(made, &root.at("spec").at("template"), value, object);
}

fn check_spec<S: CapiSpec>(spec: &S, root: &Field, value: &Value, object: &Object) {
    let field = root.at("spec");
    refused::check(S::KIND, &field, value);
    idle::check(S::KIND, &field, value);
    rule::apply(S::RULES, &field, value);
    spec.check(root, object);
}

/// What an API server would require, so that every store takes the same objects.
fn required_fields(field: &Field, value: &Value, schema: &Value) {
    match value {
        Value::Object(fields) => {
            let required = schema["required"].as_array().into_iter().flatten();
            for name in required.filter_map(Value::as_str).filter(|it| !fields.contains_key(*it)) {
                field.at(name).missing("set it");
            }
            for (name, value) in fields {
                required_fields(&field.at(name), value, &schema["properties"][name]);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                required_fields(&field.item(index), item, &schema["items"]);
            }
        }
        _ => {}
    }
}
