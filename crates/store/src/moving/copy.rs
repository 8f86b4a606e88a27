//! The writes of a move. Each may be made again.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use kedge_api::capi::MachineSpec;
use kedge_api::{GroupKind, Object, ObjectKey, OwnerReference, Spec, annotations, kinds};

use super::cargo::is_referenced;
use super::{Cargo, Movable, MoveError};
use crate::kubernetes::bare_namespace;
use crate::{Error, Mode, Profile, Standing};

/// Writes to one store, for as long as it may.
pub(super) struct Writer<'w> {
    pub store: &'w dyn Movable,
    pub may_write: &'w (dyn Fn() -> bool + Sync),
}

impl Writer<'_> {
    pub async fn mark(&self, profile: &Profile, standing: &Standing) -> Result<(), MoveError> {
        Ok(self.permit()?.mark(profile, standing).await?)
    }

    /// Makes the store hold the cargo, and nothing else that an engine would heed.
    ///
    /// A garbage collector deletes an object whose owner is missing. So no object has an owner
    /// until all have the UIDs that they will keep.
    pub async fn mirror(&self, cargo: &Cargo) -> Result<(), MoveError> {
        let carried = Vec::from_iter(cargo.carried(self.store));
        let strays = cargo.strays(self.store).await?;
        for key in carried.iter().map(|(key, _)| *key).chain(&strays) {
            self.edit(key, |it| it.metadata.owner_references.clear()).await?;
        }
        for key in &strays {
            self.remove(key).await?;
        }
        let namespaces = cargo.objects.keys().map(|key| match key.is(GroupKind::NAMESPACE) {
            true => key.name.as_str(),
            false => key.namespace.as_str(),
        });
        for name in BTreeSet::from_iter(namespaces.filter(|it| !it.is_empty())) {
            self.put_namespace(name, cargo).await?;
        }
        let mut uids = BTreeMap::new();
        for (key, object) in &carried {
            let copy = self.put(object, cargo.manifests.get(key)).await?;
            uids.extend(object.metadata.uid.clone().zip(copy.metadata.uid));
        }
        for (_, object) in carried {
            self.complete(object, &uids).await?;
        }
        Ok(())
    }

    /// Takes off the finalizers that no engine will ever take off here.
    pub async fn let_go(&self) -> Result<(), MoveError> {
        for object in self.store.belongings().await? {
            let own = kinds::of(&object.key()).and_then(|kind| kind.finalizer());
            let is_ours = |it: &String| Some(it) == own.as_ref() || it.starts_with("kedge/");
            self.edit(&object.key(), |it| it.metadata.finalizers.retain(|it| !is_ours(it))).await?;
        }
        Ok(())
    }

    /// In a cluster a namespace may have other users, whose labels and annotations stay.
    async fn put_namespace(&self, name: &str, cargo: &Cargo) -> Result<(), MoveError> {
        let (mut bare, is_shared) = (bare_namespace(name), self.store.is_shared());
        let key = bare.key();
        let wanted = cargo.objects.get(&key);
        if let Some(manifest) = cargo.manifests.get(&key) {
            bare.metadata.labels.clone_from(&manifest.metadata.labels);
            bare.metadata.annotations.clone_from(&manifest.metadata.annotations);
            self.permit()?.apply(&[bare], Mode::Write).await?;
        } else if (is_shared || wanted.is_some()) && self.store.get(&key).await?.is_none() {
            self.permit()?.create(&bare).await?;
        }
        let wanted = wanted.map(|it| it.metadata.clone()).unwrap_or_default();
        let is_heeded =
            |name: &str| name.starts_with("kedge/") || name.contains("services.k8s.aws/");
        let edit = |live: &mut Object| {
            live.metadata.labels.retain(|_, _| is_shared);
            live.metadata.labels.extend(wanted.labels);
            live.metadata.annotations.retain(|name, _| is_shared && !is_heeded(name));
            live.metadata.annotations.extend(wanted.annotations);
        };
        self.edit(&key, edit).await.map(drop)
    }

    /// Stores an object's content. One that cannot be changed in place is made anew.
    async fn put(&self, object: &Object, manifest: Option<&Object>) -> Result<Object, MoveError> {
        let key = object.key();
        match self.store.get(&key).await? {
            Some(live) if live.is_deleting() => self.remove(&key).await?,
            Some(_) => match self.overwrite(object, manifest).await {
                Err(MoveError::Store(Error::Refused { .. })) => self.remove(&key).await?,
                written => return written,
            },
            None => {}
        }
        if manifest.is_none() {
            let mut loose = object.clone();
            loose.metadata.finalizers.clear();
            loose.metadata.owner_references.clear();
            return Ok(self.permit()?.create(&loose).await?);
        }
        self.overwrite(object, manifest).await
    }

    /// The manifest goes first, so that the store knows which fields a later one drops.
    async fn overwrite(
        &self,
        object: &Object,
        manifest: Option<&Object>,
    ) -> Result<Object, MoveError> {
        if let Some(manifest) = manifest {
            self.permit()?.apply(slice::from_ref(manifest), Mode::Write).await?;
        }
        let edited = self.edit(&object.key(), |it| it.body.clone_from(&object.body)).await?;
        Ok(edited.ok_or(Error::Conflict(object.key()))?)
    }

    /// Gives a copy its metadata and its status. `uids` leads from the source's to this store's.
    async fn complete(
        &self,
        object: &Object,
        uids: &BTreeMap<String, String>,
    ) -> Result<(), MoveError> {
        let (key, mut wanted) = (object.key(), object.metadata.clone());
        let remap = |owner: &OwnerReference| {
            Some(OwnerReference { uid: uids.get(&owner.uid)?.clone(), ..owner.clone() })
        };
        wanted.owner_references = wanted.owner_references.iter().filter_map(remap).collect();
        // A note in the record may hold for one life of the object only.
        if let Some(record) = wanted.annotations.get_mut(annotations::RECORD)
            && let Some((old, new)) = wanted.uid.as_ref().and_then(|it| uids.get_key_value(it))
        {
            *record = record.replace(old, new);
        }
        if let Some(created) = object.created().filter(|_| key.is(MachineSpec::KIND)) {
            wanted.annotations.insert(annotations::CREATED.into(), created.to_string());
        }
        if is_referenced(&key) {
            wanted.finalizers.clear();
        }
        let edit = |Object { metadata, .. }: &mut Object| {
            (metadata.labels, metadata.annotations) = (wanted.labels, wanted.annotations);
            metadata.finalizers = wanted.finalizers;
            metadata.owner_references = wanted.owner_references;
        };
        let mut copy = self.edit(&key, edit).await?.ok_or(Error::Conflict(key))?;
        if copy.status() != object.status() {
            copy.body.insert("status".into(), object.status().clone());
            self.permit()?.update_status(&copy).await?;
        }
        Ok(())
    }

    async fn remove(&self, key: &ObjectKey) -> Result<(), MoveError> {
        self.edit(key, |it| it.metadata.finalizers.clear()).await?;
        Ok(self.permit()?.delete(slice::from_ref(key)).await?)
    }

    /// Changes all but the status of an object, if it exists, and gives it as stored.
    async fn edit(
        &self,
        key: &ObjectKey,
        change: impl FnOnce(&mut Object),
    ) -> Result<Option<Object>, MoveError> {
        let Some(live) = self.store.get(key).await? else { return Ok(None) };
        let mut next = live.clone();
        change(&mut next);
        if next == live {
            return Ok(Some(live));
        }
        Ok(self.permit()?.update(&next).await?)
    }

    fn permit(&self) -> Result<&dyn Movable, MoveError> {
        (self.may_write)().then_some(self.store).ok_or(MoveError::Stopped)
    }
}
