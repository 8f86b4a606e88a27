//! The driver of keys in other people's ConfigMaps and Secrets.

use std::sync::Arc;

use async_trait::async_trait;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use kedge_api::{GroupKind, Object};
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::export::{DataKey, Exported};
use kedge_plan::{Access, Fault, ResourceId};
use kedge_store::{Error, Store};
use serde_json::{Value, json};

use crate::children::{Snapshot, fault};

#[derive(Clone)]
pub(crate) struct Exports(pub Arc<dyn Store>);

/// Keeps nothing of the object but that key.
fn read(object: &Object, key: &str) -> DataKey {
    let text = object.body.get("data").and_then(|data| data.get(key)?.as_str());
    let value = match object.key().is(GroupKind::SECRET) {
        true => text.and_then(|text| STANDARD.decode(text).ok()),
        false => text.map(Vec::from),
    };
    DataKey { value, immutable: object.body.get("immutable") == Some(&Value::Bool(true)) }
}

#[async_trait]
impl Observer<DataKey> for Exports {
    async fn observe(&self, _: &Access, id: &ResourceId) -> Sighting<DataKey> {
        let (target, key) = DataKey::place(id);
        Ok(self.0.get(&target).await.map_err(fault)?.map(|object| read(&object, key)))
    }
}

#[async_trait]
impl Driver<DataKey> for Exports {
    async fn execute(&self, order: Order<'_>, value: &Exported) -> Result<Receipt, Fault> {
        let (target, key) = DataKey::place(order.id);
        let text =
            if target.is(GroupKind::SECRET) { STANDARD.encode(&value.0) } else { value.0.clone() };
        let found = self.0.get(&target).await.map_err(fault)?;
        let mut object = found.ok_or(Error::Conflict(target)).map_err(fault)?;
        object.body.entry("data").or_insert(json!({}))[key] = text.into();
        self.0.update(&object).await.map(|_| Receipt::Done).map_err(fault)
    }
}

/// The targets in a preview. One that is not among its objects is asked for, since a store need
/// not list ConfigMaps and Secrets.
pub(crate) struct Previewed(pub Snapshot, pub Exports);

#[async_trait]
impl Observer<DataKey> for Previewed {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<DataKey> {
        let (Self(Snapshot(objects, _), stored), (target, key)) = (self, DataKey::place(id));
        match objects.get(&target) {
            Some(object) => Ok(Some(read(object, key))),
            None => stored.observe(access, id).await,
        }
    }
}
