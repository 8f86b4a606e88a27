//! What `plan`, `apply` and `delete` must mind when the store is a Kubernetes cluster: it has
//! other tenants and other controllers, and it takes no deletion back.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::{Result, bail};
use kedge_api::kinds::{self, Purpose};
use kedge_api::{GroupKind, Object, ObjectKey, annotations};
use kedge_store::Store;
use kedge_store::kubernetes::{KubeStore, bare_namespace, profile};

use crate::edit::edit;
use crate::signals::Stop;
use crate::terminal;

/// How often a Namespace that is being emptied is looked for.
const POLL: Duration = Duration::from_millis(500);

fn is_anothers(key: &ObjectKey) -> bool {
    kinds::of(key).is_some_and(|kind| kind.purpose == Purpose::Referenced)
}

/// Whoever applies a deleted object means to keep it. The deletion would go on instead, and
/// without any protection that the manifest has dropped.
pub fn refuse_deleted(manifests: &[Object], stored: &BTreeMap<ObjectKey, Object>) -> Result<()> {
    let is_deleting = |key: &ObjectKey| stored.get(key).is_some_and(Object::is_deleting);
    let Some(key) = manifests.iter().map(Object::key).find(is_deleting) else { return Ok(()) };
    bail!("{key} is being deleted, so nothing was changed: {}", how_to_keep())
}

/// What can still be done for an object that is marked for deletion.
pub fn how_to_keep() -> String {
    format!(
        "Kubernetes takes no deletion back. To keep a resource, set {}=retain on its object with \
         `kubectl annotate`, let the deletion finish, and apply it again",
        annotations::DELETION_POLICY
    )
}

/// Adds the namespaces that applying would create.
pub fn add_namespaces(objects: &mut BTreeMap<ObjectKey, Object>) {
    let names: BTreeSet<_> = objects.keys().map(|key| key.namespace.clone()).collect();
    for name in names.iter().filter(|name| !name.is_empty()) {
        objects.entry(GroupKind::NAMESPACE.key("", name)).or_insert_with(|| {
            terminal::note(format!("applying creates the namespace {name}"));
            bare_namespace(name)
        });
    }
}

/// What applying does beyond the plan.
pub fn effects_of_apply(applied: &[Object], stored: &BTreeMap<ObjectKey, Object>) -> Vec<String> {
    let changed = applied.iter().filter(|it| stored.get(&it.key()) != Some(it)).map(Object::key);
    let effect = |key| format!("another controller will create or change the resource of {key}");
    changed.filter(is_anothers).map(effect).collect()
}

/// What deleting does beyond the plan.
pub fn effects_of_delete(keys: &[ObjectKey]) -> Vec<String> {
    let effect = |key: &ObjectKey| match key.is(GroupKind::NAMESPACE) {
        true => Some(format!("{key} goes with all that is in it, also what is not Kedge's")),
        false => is_anothers(key)
            .then(|| format!("another controller will delete the resource of {key}")),
    };
    keys.iter().filter_map(effect).collect()
}

/// Fails unless every one of the deletions would be granted, and leave the store its name.
pub async fn check_delete(store: &KubeStore, doomed: &BTreeSet<ObjectKey>) -> Result<()> {
    let system = store.system_namespace();
    let own =
        [GroupKind::NAMESPACE.key("", system), GroupKind::CONFIG_MAP.key(system, profile::NAME)];
    if let Some(key) = own.iter().find(|key| doomed.contains(key)) {
        bail!("{key} holds this store's instance name, so nothing was deleted");
    }
    Ok(store.check_delete(&Vec::from_iter(doomed.iter().cloned())).await?)
}

/// Adds the finalizer that an object lacks until an engine has seen it. Without, the object would
/// go at once and leave its resource behind. Says whether it did.
pub fn hold(object: &mut Object) -> bool {
    let finalizer = kinds::of(&object.key()).and_then(kinds::Kind::finalizer);
    let missing = finalizer.filter(|it| !object.metadata.finalizers.contains(it));
    let Some(finalizer) = missing.filter(|_| !object.is_deleting()) else { return false };
    object.metadata.finalizers.push(finalizer);
    true
}

/// As [`hold`], for stored objects.
pub async fn hold_stored(store: &KubeStore, keys: &[ObjectKey]) -> Result<()> {
    for key in keys {
        edit(store, key, |object| _ = hold(object)).await?;
    }
    Ok(())
}

/// Waits for the cluster's own controllers to finish deletions. Gives one that they have not
/// finished when the time is up or the user interrupts.
pub async fn await_gone<'k>(
    store: &KubeStore,
    keys: &'k [ObjectKey],
    timeout: Duration,
) -> Result<Option<&'k ObjectKey>> {
    let (mut stop, deadline) = (Stop::listen()?, tokio::time::Instant::now() + timeout);
    for key in keys {
        let mut told = false;
        while store.get(key).await?.is_some_and(|it| it.is_deleting()) {
            if !std::mem::replace(&mut told, true) {
                terminal::note(format!("waiting for the cluster to remove {key}"));
            }
            tokio::select! {
                () = tokio::time::sleep(POLL) => {}
                () = tokio::time::sleep_until(deadline) => return Ok(Some(key)),
                () = stop.requested() => return Ok(Some(key)),
            }
        }
    }
    Ok(None)
}
