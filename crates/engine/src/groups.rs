//! The driver of a group's MachineSets and Machines, which are objects in Kedge's own store.

use std::sync::Arc;

use async_trait::async_trait;
use kedge_api::capi::{
    EtcdClusterSpec, MachineDeploymentSpec, MachineSetSpec, MachineSpec, labels,
};
use kedge_api::{GroupKind, Object, ObjectKey, OwnerReference, Spec};
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::machine::{Edit, ExternalEtcd, Group, Write};
use kedge_plan::{Access, Fault, ResourceId};
use kedge_store::{Error, Store};

use crate::children::{Snapshot, fault};

/// The engine writes to the same objects, so one lost race is nothing to back off from.
const TRIES: usize = 3;

#[derive(Clone)]
pub(crate) struct Groups(pub Arc<dyn Store>);

fn member_kinds(group: &ObjectKey) -> &'static [GroupKind] {
    match group.is(MachineDeploymentSpec::KIND) {
        true => &[MachineSetSpec::KIND, MachineSpec::KIND],
        false => &[MachineSpec::KIND],
    }
}

impl Groups {
    async fn controller(&self, owner: &ObjectKey) -> Result<OwnerReference, Error> {
        let found = self.0.get(owner).await?.filter(|it| !it.is_deleting());
        let owner = found.ok_or_else(|| Error::Conflict(owner.clone()))?;
        Ok(OwnerReference {
            api_version: owner.api_version,
            kind: owner.kind,
            name: owner.metadata.name,
            uid: owner.metadata.uid.unwrap_or_default(),
            controller: Some(true),
            block_owner_deletion: None,
        })
    }

    async fn create(&self, object: &Object, owner: &ObjectKey) -> Result<(), Error> {
        let mut object = object.clone();
        object.metadata.owner_references.push(self.controller(owner).await?);
        self.0.create(&object).await.map(drop)
    }

    async fn edit(
        &self,
        key: &ObjectKey,
        edit: &Edit,
        owner: Option<&ObjectKey>,
    ) -> Result<(), Error> {
        for _ in 0..TRIES {
            let Some(mut object) = self.0.get(key).await? else { return Ok(()) };
            edit.apply(&mut object);
            if let Some(owner) = owner {
                object.metadata.owner_references.retain(|it| it.controller != Some(true));
                object.metadata.owner_references.push(self.controller(owner).await?);
            }
            match self.0.update(&object).await {
                Err(Error::Conflict(_)) => {}
                written => return written.map(drop),
            }
        }
        Err(Error::Conflict(key.clone()))
    }
}

#[async_trait]
impl Observer<Group> for Groups {
    async fn observe(&self, _: &Access, id: &ResourceId) -> Sighting<Group> {
        let (key, mut members) = (Group::key(id), Vec::new());
        for kind in member_kinds(&key) {
            let selected = self.0.select(*kind, &key.namespace, (Group::label(&key), &key.name));
            members.extend(selected.await.map_err(fault)?);
        }
        Ok(Some(Group::of(&members)))
    }
}

#[async_trait]
impl Driver<Group> for Groups {
    async fn execute(&self, _: Order<'_>, writes: &Vec<Write>) -> Result<Receipt, Fault> {
        for write in writes {
            let written = match write {
                Write::Create(object, owner) => self.create(object, owner).await,
                Write::Edit(key, edit) => self.edit(key, edit, None).await,
                Write::Move(key, edit, owner) => self.edit(key, edit, Some(owner)).await,
                Write::Delete(key) => self.0.delete(std::slice::from_ref(key)).await,
            };
            written.map_err(fault)?;
        }
        Ok(Receipt::Done)
    }
}

#[async_trait]
impl Observer<Group> for Snapshot {
    async fn observe(&self, _: &Access, id: &ResourceId) -> Sighting<Group> {
        let key = Group::key(id);
        let is_member = |it: &&Object| {
            it.metadata.namespace == key.namespace
                && it.metadata.labels.get(Group::label(&key)) == Some(&key.name)
                && member_kinds(&key).iter().any(|kind| it.key().is(*kind))
        };
        Ok(Some(Group::of(self.0.values().filter(is_member))))
    }
}

#[async_trait]
impl Observer<ExternalEtcd> for Groups {
    async fn observe(&self, _: &Access, id: &ResourceId) -> Sighting<ExternalEtcd> {
        let cluster = ExternalEtcd::cluster(id);
        let label = (labels::CLUSTER_NAME, cluster.name.as_str());
        let found = self.0.select(EtcdClusterSpec::KIND, &cluster.namespace, label);
        Ok(found.await.map_err(fault)?.first().map(|it| ExternalEtcd(it.key())))
    }
}

#[async_trait]
impl Observer<ExternalEtcd> for Snapshot {
    /// A plan has no watch, and has been shown every object.
    async fn observe(&self, _: &Access, _: &ResourceId) -> Sighting<ExternalEtcd> {
        Ok(None)
    }
}
