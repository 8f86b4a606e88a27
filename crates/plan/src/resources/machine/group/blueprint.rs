//! All that a machine is made from, and that cannot change in place.

use std::collections::BTreeMap;

use kedge_api::Object;
use kedge_api::capi::{MachineSpec, ObjectRef, TemplateMetadata, annotations};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::digest;

/// What a machine is made from.
#[derive(Clone, Debug, PartialEq)]
pub struct Blueprint {
    /// Differs when any of it does, also when a template is edited in place. Machines and their
    /// computers bear it, so how it is made must never change.
    pub digest: String,
    /// The spec of its Machine, which still names the templates.
    pub spec: MachineSpec,
    infrastructure: Mould,
    config: Option<Mould>,
}

/// A template object, such as an AWSMachineTemplate.
#[derive(Clone, Debug, PartialEq)]
struct Mould {
    api_version: String,
    reference: ObjectRef,
    metadata: TemplateMetadata,
    spec: Value,
}

impl Blueprint {
    /// That of a template's spec, with the templates that it names.
    pub fn new(spec: MachineSpec, infrastructure: &Object, config: Option<&Object>) -> Self {
        let (infrastructure, config) = (Mould::of(infrastructure), config.map(Mould::of));
        let named = |it: &Mould| json!([it.reference.kind, it.reference.name, it.spec]);
        let secret = spec.bootstrap.data_secret_name.as_ref().filter(|_| config.is_none());
        let [version, zone, secret] = [spec.version.as_ref(), spec.failure_domain.as_ref(), secret]
            .map(|text| text.map_or("", String::as_str));
        let version = version.trim_start_matches('v');
        let inputs =
            json!([version, zone, secret, named(&infrastructure), config.as_ref().map(named)]);
        let digest = digest(&canonical(inputs).to_string())[..10].into();
        Self { digest, spec, infrastructure, config }
    }

    /// The same, whose machines get this bootstrap config: one that differs only in what changes
    /// in place.
    pub fn configured(mut self, spec: Value) -> Self {
        self.config.iter_mut().for_each(|it| it.spec = spec.clone());
        self
    }

    /// Whether the objects of a Machine that another tool made have all that the templates say.
    /// They may have more, since that tool fills in defaults.
    pub fn is_borne_out(&self, infrastructure: Option<&Object>, config: Option<&Object>) -> bool {
        let pairs =
            [Some(&self.infrastructure).zip(infrastructure), self.config.as_ref().zip(config)];
        let mut pairs = pairs.into_iter().flatten();
        pairs.all(|(mould, made)| is_within(&canonical(mould.spec.clone()), made.spec()))
    }

    /// The spec of the Machine of this name, and the objects that are made for it, which share
    /// that name.
    pub(super) fn cast(&self, name: &str) -> (MachineSpec, Vec<Object>) {
        let mut spec = self.spec.clone();
        spec.provider_id = None;
        spec.infrastructure_ref = self.infrastructure.made(name);
        spec.bootstrap.config_ref = self.config.as_ref().map(|it| it.made(name));
        let moulds = self.config.iter().chain([&self.infrastructure]);
        (spec, moulds.map(|it| it.cast(name)).collect())
    }
}

impl Mould {
    fn of(object: &Object) -> Self {
        let (key, template) = (object.key(), &object.spec()["template"]);
        Self {
            api_version: object.api_version.clone(),
            reference: ObjectRef {
                api_group: key.group.clone(),
                kind: key.kind.clone(),
                name: key.name.clone(),
            },
            metadata: TemplateMetadata::deserialize(&template["metadata"]).unwrap_or_default(),
            spec: template["spec"].as_object().cloned().unwrap_or_default().into(),
        }
    }

    fn made(&self, name: &str) -> ObjectRef {
        let kind = self.reference.kind.trim_end_matches("Template").into();
        ObjectRef { kind, name: name.into(), ..self.reference.clone() }
    }

    fn cast(&self, name: &str) -> Object {
        let ObjectRef { api_group, kind, name: template } = &self.reference;
        let mut object = Object {
            api_version: self.api_version.clone(),
            kind: self.made(name).kind,
            body: [("spec".into(), self.spec.clone())].into_iter().collect(),
            ..Object::default()
        };
        object.metadata.name = name.into();
        object.metadata.labels = self.metadata.labels.clone().unwrap_or_default();
        object.metadata.annotations = self.metadata.annotations.clone().unwrap_or_default();
        object.metadata.annotations.extend([
            (annotations::CLONED_FROM_NAME.into(), template.clone()),
            (annotations::CLONED_FROM_GROUP_KIND.into(), format!("{kind}.{api_group}")),
        ]);
        object
    }
}

/// Go leaves out what is false, zero or empty.
fn is_within(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Object(fields), _) => fields.iter().all(|(key, it)| is_within(it, &whole[key])),
        (Value::Array(items), Value::Array(others)) => {
            items.len() == others.len() && items.iter().zip(others).all(|(a, b)| is_within(a, b))
        }
        (_, Value::Null) => [json!(false), json!(0), json!("")].contains(part),
        _ => part == whole,
    }
}

/// With keys in order, and without nulls and empty lists. An empty map or text can mean something.
fn canonical(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(canonical).collect(),
        Value::Object(fields) => {
            let set = fields.into_iter().filter(|(_, it)| !it.is_null() && *it != json!([]));
            BTreeMap::from_iter(set.map(|(key, it)| (key, canonical(it)))).into_iter().collect()
        }
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digest_of(version: &str, template: Value) -> String {
        let object = json!({
            "apiVersion": "infrastructure.cluster.x-k8s.io/v1beta2",
            "kind": "AWSMachineTemplate",
            "metadata": {"name": "workers"},
            "spec": {"template": {"spec": template}},
        });
        let spec = MachineSpec { version: Some(version.into()), ..MachineSpec::default() };
        Blueprint::new(spec, &serde_json::from_value(object).unwrap(), None).digest
    }

    /// Another value would have a new release replace every machine.
    #[test]
    fn the_digest_is_the_same_in_every_release() {
        assert_eq!(digest_of("v1.32.0", json!({"instanceType": "t3.large"})), "b68d73b673");
    }

    #[test]
    fn the_digest_follows_meaning() {
        let plain = digest_of("v1.32.0", json!({"a": 1, "b": 2}));
        assert_eq!(digest_of("1.32.0", json!({"b": 2, "a": 1, "c": null, "d": []})), plain);
        assert_ne!(digest_of("v1.33.0", json!({"a": 1, "b": 2})), plain);
        assert_ne!(digest_of("v1.32.0", json!({"a": 1, "b": 2, "spotMarketOptions": {}})), plain);
    }
}
