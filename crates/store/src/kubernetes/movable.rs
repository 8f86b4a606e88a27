//! A cluster as one end of a move.

use std::collections::{BTreeMap, BTreeSet};

use async_trait::async_trait;
use kedge_api::ack::export::FieldExportSpec;
use kedge_api::kinds::{self, Purpose};
use kedge_api::{GroupKind, Object, ObjectKey, Spec, annotations};
use serde_json::{Map, Value};

use super::apply::MANAGER;
use super::feed::Feed;
use super::{KubeStore, decode, profile};
use crate::moving::{Movable, Papers};
use crate::{Error, Profile, Standing, Store};

#[async_trait]
impl Movable for KubeStore {
    async fn papers(&self) -> Result<Papers, Error> {
        let papers =
            profile::papers(self).await.map_err(|it| Error::Unavailable(it.to_string()))?;
        papers.ok_or_else(|| Error::Unavailable("the ConfigMap kedge is gone".into()))
    }

    async fn mark(&self, profile: &Profile, standing: &Standing) -> Result<(), Error> {
        profile::mark(self, profile, standing).await
    }

    fn is_shared(&self) -> bool {
        true
    }

    async fn belongings(&self) -> Result<Vec<Object>, Error> {
        let (managed, listed): (Vec<_>, Vec<_>) =
            self.list().await?.into_iter().partition(kinds::is_managed);
        let homes = managed.iter().map(|it| it.metadata.namespace.as_str());
        let homes: BTreeSet<_> = homes.filter(|it| !it.is_empty()).collect();
        let inputs = [GroupKind::SECRET, GroupKind::CONFIG_MAP];
        let inputs = inputs.iter().filter_map(|it| kinds::get(it.group, it.kind));
        let feeds = inputs.flat_map(|kind| homes.iter().map(move |home| Feed::new(kind, home)));
        let feeds = Vec::from_iter(feeds);

        let mut found = BTreeMap::new();
        for object in self.gather(feeds).await? {
            if object.annotation(annotations::OWNER).is_some()
                || self.last_applied(&object.key()).await?.is_some()
            {
                found.insert(object.key(), object);
            }
        }
        let named: BTreeSet<_> = managed.iter().flat_map(|it| self.inputs_of(it)).collect();
        for key in named {
            found.extend(self.get(&key).await?.map(|object| (key, object)));
        }
        let mut words = BTreeSet::new();
        for object in &managed {
            walk(object.spec(), &mut |_, value| words.extend(value.as_str()));
        }
        let (namespaces, others): (Vec<_>, Vec<_>) =
            listed.into_iter().partition(|it| it.key().is(GroupKind::NAMESPACE));
        // The only ConfigMaps that are listed are the maps of roles.
        let is_read = |it: &Object| match kinds::of(&it.key()).map(|kind| kind.purpose) {
            Some(Purpose::Referenced) => words.contains(it.metadata.name.as_str()),
            _ => it.key().is(GroupKind::CONFIG_MAP),
        };
        found.extend(others.into_iter().filter(is_read).map(|it| (it.key(), it)));
        let is_home = |it: &Object| homes.contains(it.metadata.name.as_str());
        found.extend(namespaces.into_iter().filter(is_home).map(|it| (it.key(), it)));
        found.extend(managed.into_iter().map(|it| (it.key(), it)));
        Ok(found.into_values().collect())
    }

    async fn last_applied(&self, key: &ObjectKey) -> Result<Option<Object>, Error> {
        let address = self.address(key)?;
        let Some(json) = address.get_json().await? else { return Ok(None) };
        let Some(fields) = decode::applied_fields(&json, MANAGER) else { return Ok(None) };
        let mut object = address.decode(&json)?;
        let (metadata, applied) = (&mut object.metadata, &fields["f:metadata"]);
        metadata.labels.retain(|name, _| field(&applied["f:labels"], name).is_some());
        metadata.annotations.retain(|name, _| field(&applied["f:annotations"], name).is_some());
        keep_applied(&mut object.body, &fields);
        Ok(Some(object))
    }
}

impl KubeStore {
    /// The Secrets and ConfigMaps that an object names.
    fn inputs_of(&self, object: &Object) -> Vec<ObjectKey> {
        let own = Some(object.metadata.namespace.as_str()).filter(|it| !it.is_empty());
        let (home, mut keys) = (own.unwrap_or(self.system_namespace()), Vec::new());
        walk(object.spec(), &mut |name, value| {
            let secret = match name {
                "dataSecretName" | "secretRef" => value.as_str(),
                "secret" => value["name"].as_str(),
                _ => None,
            };
            keys.extend(secret.map(|name| GroupKind::SECRET.key(home, name)));
        });
        if object.key().is(FieldExportSpec::KIND) {
            let to = &object.spec()["to"];
            let kind =
                if to["kind"] == "secret" { GroupKind::SECRET } else { GroupKind::CONFIG_MAP };
            let namespace = to["namespace"].as_str().unwrap_or(home);
            keys.extend(to["name"].as_str().map(|name| kind.key(namespace, name)));
        }
        keys
    }
}

/// Visits every field, at any depth.
fn walk<'v>(value: &'v Value, visit: &mut impl FnMut(&str, &'v Value)) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| walk(item, visit)),
        Value::Object(fields) => fields.iter().for_each(|(name, inner)| {
            visit(name, inner);
            walk(inner, visit);
        }),
        _ => {}
    }
}

fn field<'v>(applied: &'v Value, name: &str) -> Option<&'v Value> {
    applied.get(format!("f:{name}"))
}

/// Lists are kept whole, as is a map that the server tracks as one value.
fn keep_applied(fields: &mut Map<String, Value>, applied: &Value) {
    fields.retain(|name, value| {
        let Some(applied) = field(applied, name) else { return false };
        if let Value::Object(inner) = value
            && applied.as_object().is_some_and(|parts| !parts.is_empty())
        {
            keep_applied(inner, applied);
        }
        true
    });
}
