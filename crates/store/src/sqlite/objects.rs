//! What an API server does with a write: versions, generations and finalizers.

use std::collections::BTreeSet;

use jiff::Timestamp;
use kedge_api::kinds::{self, Purpose};
use kedge_api::{Metadata, Object, ObjectKey, annotations};
use serde_json::Value;

use super::error::Failure;
use super::merge::merge;
use super::rows::Rows;
use crate::{Error, Mode};

const STATUS: &str = "status";

/// `serde_json` writes any depth but reads only 128 levels, and one unreadable row fails every list.
const MAX_DEPTH: usize = 100;

/// The objects, inside a transaction.
pub(super) struct Objects<'t> {
    pub rows: Rows<'t>,
    now: Timestamp,
}

impl<'t> Objects<'t> {
    pub fn new(rows: Rows<'t>, now: Timestamp) -> Self {
        // Kubernetes keeps whole seconds.
        Self { rows, now: Timestamp::from_second(now.as_second()).unwrap_or(now) }
    }

    pub fn apply(&mut self, manifests: Vec<Object>, mode: Mode) -> Result<Vec<Object>, Failure> {
        let mut seen = BTreeSet::new();
        let apply = |manifest: Object| match seen.insert(manifest.key()) {
            true => self.apply_one(manifest, mode),
            false => Err(refused(&manifest, "it is given twice")),
        };
        manifests.into_iter().map(apply).collect()
    }

    fn apply_one(&mut self, manifest: Object, mode: Mode) -> Result<Object, Failure> {
        let mut manifest = as_submitted(manifest)?;
        manifest.metadata.annotations.remove(annotations::RECORD);
        let key = manifest.key();
        let (live, last) = (self.rows.object(&key)?, self.rows.manifest(&key)?.unwrap_or_default());
        let mut next = match &live {
            None => self.born(manifest.clone()),
            Some(live) => {
                let mut next = live.clone();
                merge(&mut next, &last, &manifest);
                next.metadata.deletion_timestamp = None;
                succeeding(live, next)
            }
        };
        if mode == Mode::Write {
            if live.as_ref() != Some(&next) {
                next = self.rows.put(next)?;
            }
            if last != manifest {
                self.rows.put_manifest(&manifest)?;
            }
        }
        Ok(next)
    }

    pub fn create(&mut self, object: Object) -> Result<Object, Failure> {
        let object = as_submitted(object)?;
        match self.rows.object(&object.key())? {
            Some(_) => Err(Error::Conflict(object.key()).into()),
            None => self.rows.put(self.born(object)),
        }
    }

    pub fn update(&mut self, mut next: Object) -> Result<Option<Object>, Failure> {
        let live = self.current(&next)?;
        copy_status(&live, &mut next);
        next.metadata = with_bookkeeping(next.metadata, &live.metadata);
        if live.is_deleting() {
            let (held, wanted) = (&live.metadata.finalizers, &next.metadata.finalizers);
            if wanted.iter().any(|finalizer| !held.contains(finalizer)) {
                return Err(refused(&next, "no finalizer can be added while it is being deleted"));
            }
            if wanted.is_empty() {
                self.rows.remove(&live.key())?;
                return Ok(None);
            }
        }
        self.replace(&live, next).map(Some)
    }

    pub fn update_status(&mut self, object: &Object) -> Result<Object, Failure> {
        let live = self.current(object)?;
        let mut next = live.clone();
        copy_status(object, &mut next);
        self.replace(&live, next)
    }

    pub fn delete(&mut self, key: &ObjectKey) -> Result<(), Failure> {
        let Some(live) = self.rows.object(key)? else { return Ok(()) };
        if live.metadata.finalizers.is_empty() {
            return self.rows.remove(key);
        }
        let mut next = live.clone();
        next.metadata.deletion_timestamp.get_or_insert(self.now);
        self.replace(&live, next).map(drop)
    }

    /// The stored object, if `object` was made from it as it is now.
    fn current(&self, object: &Object) -> Result<Object, Failure> {
        validate(object)?;
        let Metadata { uid, resource_version, .. } = &object.metadata;
        if resource_version.is_none() {
            return Err(refused(object, "an update needs metadata.resourceVersion"));
        }
        let is_current = |live: &Object| {
            live.metadata.resource_version == *resource_version
                && (uid.is_none() || live.metadata.uid == *uid)
        };
        let key = object.key();
        Ok(self.rows.object(&key)?.filter(is_current).ok_or(Error::Conflict(key))?)
    }

    fn replace(&mut self, live: &Object, next: Object) -> Result<Object, Failure> {
        if next == *live { Ok(next) } else { self.rows.put(succeeding(live, next)) }
    }

    fn born(&self, mut object: Object) -> Object {
        object.metadata.generation = Some(1);
        object.metadata.creation_timestamp = Some(self.now);
        object
    }
}

/// Counts a generation if `next` asks for something else than `live`.
fn succeeding(live: &Object, mut next: Object) -> Object {
    let names = live.body.keys().chain(next.body.keys());
    let edited =
        names.filter(|name| *name != STATUS).any(|name| live.body.get(name) != next.body.get(name));
    if edited || live.is_deleting() != next.is_deleting() {
        next.metadata.generation = Some(live.metadata.generation.unwrap_or_default() + 1);
    }
    next
}

/// An object without what is not a client's to set. A kind that another controller manages keeps
/// its status, which has no other way into this store.
fn as_submitted(mut object: Object) -> Result<Object, Failure> {
    validate(&object)?;
    object.metadata = with_bookkeeping(object.metadata, &Metadata::default());
    if kinds::of(&object.key()).is_none_or(|kind| kind.purpose != Purpose::Referenced) {
        object.body.remove(STATUS);
    }
    Ok(object)
}

fn with_bookkeeping(metadata: Metadata, from: &Metadata) -> Metadata {
    Metadata {
        uid: from.uid.clone(),
        resource_version: from.resource_version.clone(),
        generation: from.generation,
        creation_timestamp: from.creation_timestamp,
        deletion_timestamp: from.deletion_timestamp,
        ..metadata
    }
}

fn copy_status(from: &Object, to: &mut Object) {
    match from.status() {
        Value::Null => to.body.remove(STATUS),
        status => to.body.insert(STATUS.into(), status.clone()),
    };
}

fn validate(object: &Object) -> Result<(), Failure> {
    if object.api_version.is_empty() || object.kind.is_empty() || object.metadata.name.is_empty() {
        return Err(refused(object, "it needs an apiVersion, a kind and a name"));
    }
    if ["apiVersion", "kind", "metadata"].iter().any(|name| object.body.contains_key(*name)) {
        return Err(refused(object, "it has a second apiVersion, kind or metadata"));
    }
    if !object.body.values().all(|value| fits(value, MAX_DEPTH)) {
        return Err(refused(object, "it is nested too deeply"));
    }
    Ok(())
}

fn fits(value: &Value, depth: usize) -> bool {
    match value {
        Value::Array(items) => depth > 0 && items.iter().all(|item| fits(item, depth - 1)),
        Value::Object(fields) => depth > 0 && fields.values().all(|item| fits(item, depth - 1)),
        _ => true,
    }
}

fn refused(object: &Object, reason: &str) -> Failure {
    Error::Refused { key: object.key(), reason: reason.into() }.into()
}
