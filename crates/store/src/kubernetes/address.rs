//! Calls on one object.

use kedge_api::kinds::{self, Kind, Purpose};
use kedge_api::{Object, ObjectKey, annotations};
use kube::api::{DeleteParams, GetParams, Patch, PatchParams, PostParams};
use serde_json::Value;

use super::connection::{Connection, Failure};
use super::{decode, patch};
use crate::{Error, Mode};

/// The field manager of all that Kedge writes of its own accord.
const MANAGER: &str = "kedge";

/// Where an object is, or would be.
pub(super) struct Address<'c> {
    pub connection: &'c Connection,
    pub kind: &'static Kind,
    pub key: ObjectKey,
}

/// What an update replaces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    AllButStatus,
    Status,
}

/// The URL of a kind's objects in a namespace, or in all if that is empty.
pub(super) fn collection(kind: &Kind, namespace: &str) -> kube::core::Request {
    let root = if kind.group_kind.group.is_empty() { "api" } else { "apis" };
    let (version, plural) = (kind.api_version(), kind.plural);
    kube::core::Request::new(match namespace {
        "" => format!("/{root}/{version}/{plural}"),
        _ => format!("/{root}/{version}/namespaces/{namespace}/{plural}"),
    })
}

/// Whether an object could have this name. Names go into URLs as they are.
pub(super) fn is_name(name: &str) -> bool {
    let allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.');
    name.bytes().all(allowed) && name.starts_with(|first: char| first.is_ascii_alphanumeric())
}

/// An object without what is not a client's to set.
pub(super) fn as_submitted(mut object: Object) -> Object {
    let metadata = &mut object.metadata;
    (metadata.uid, metadata.resource_version, metadata.generation) = (None, None, None);
    (metadata.creation_timestamp, metadata.deletion_timestamp) = (None, None);
    object.body.remove("status");
    object
}

/// As [`as_submitted`], for an object from a file.
pub(super) fn as_manifest(object: &Object) -> Object {
    let mut manifest = as_submitted(object.clone());
    manifest.metadata.annotations.remove(annotations::RECORD);
    manifest
}

impl<'c> Address<'c> {
    /// Refuses a key that no object can have.
    pub fn new(connection: &'c Connection, key: ObjectKey) -> Result<Self, Error> {
        let reason = match kinds::of(&key) {
            None => "Kedge does not keep this kind",
            Some(_) if !is_name(&key.name) => "its name is not valid in Kubernetes",
            Some(kind) if kind.namespaced && !is_name(&key.namespace) => {
                "its namespace is not valid in Kubernetes"
            }
            Some(kind) if !kind.namespaced && !key.namespace.is_empty() => {
                "this kind has no namespace"
            }
            Some(kind) => return Ok(Self { connection, kind, key }),
        };
        Err(Error::Refused { key, reason: reason.into() })
    }

    pub fn url(&self) -> kube::core::Request {
        collection(self.kind, &self.key.namespace)
    }

    /// The object as the server wrote it.
    pub async fn get_json(&self) -> Result<Option<String>, Error> {
        match self.connection.call(self.url().get(&self.key.name, &GetParams::default())).await {
            Ok(json) => Ok(Some(json)),
            Err(failure) if self.is_absent(&failure) => Ok(None),
            Err(failure) => Err(self.error(failure)),
        }
    }

    pub async fn get(&self) -> Result<Option<Object>, Error> {
        self.get_json().await?.map(|json| self.decode(&json)).transpose()
    }

    pub async fn create(&self, object: &Object, mode: Mode) -> Result<Object, Failure> {
        let params =
            PostParams { dry_run: mode == Mode::DryRun, field_manager: Some(MANAGER.into()) };
        let body = serde_json::to_vec(&as_submitted(object.clone()))?;
        let json = self.connection.call(self.url().create(&params, body)).await?;
        Ok(decode::object(self.kind, &json)?)
    }

    /// Sends only what differs. That keeps the metadata that [`Object`] lacks, and leaves each
    /// other field with the manager that has it.
    pub async fn update(&self, next: &Object, part: Part) -> Result<Object, Error> {
        if next.metadata.resource_version.is_none() {
            return Err(self.refused("an update needs metadata.resourceVersion"));
        }
        let is_current = |live: &Object| {
            live.metadata.resource_version == next.metadata.resource_version
                && (next.metadata.uid.is_none() || live.metadata.uid == next.metadata.uid)
        };
        let conflict = || Error::Conflict(self.key.clone());
        let live = self.get().await?.filter(is_current).ok_or_else(conflict)?;
        let Some(patch) = patch::guarded(&live, next, part) else { return Ok(live) };
        let (name, patch) = (&self.key.name, Patch::<Value>::Merge(patch));
        let params = PatchParams { field_manager: Some(MANAGER.into()), ..Default::default() };
        let request = match part {
            Part::AllButStatus => self.url().patch(name, &params, &patch),
            Part::Status => self.url().patch_subresource("status", name, &params, &patch),
        };
        match self.connection.call(request).await {
            Ok(json) => self.decode(&json),
            Err(failure) if failure.missing().is_some() => Err(conflict()),
            Err(failure) => Err(self.error(failure)),
        }
    }

    pub async fn delete(&self, mode: Mode) -> Result<(), Error> {
        let params = DeleteParams { dry_run: mode == Mode::DryRun, ..DeleteParams::background() };
        match self.connection.call(self.url().delete(&self.key.name, &params)).await {
            Err(failure) if !self.is_absent(&failure) => Err(self.error(failure)),
            _ => Ok(()),
        }
    }

    fn is_absent(&self, failure: &Failure) -> bool {
        failure.missing().is_some()
            || (failure.is_unknown_kind() && self.kind.purpose == Purpose::Referenced)
    }

    pub fn decode(&self, json: &str) -> Result<Object, Error> {
        decode::object(self.kind, json).map_err(|error| self.error(error.into()))
    }

    pub fn error(&self, failure: Failure) -> Error {
        let Failure::Denied(status) = &failure else {
            return self.connection.unavailable(&failure);
        };
        let crd = self.kind.full_name();
        match status.code {
            404 if failure.missing().is_some() => self.refused(&status.message),
            404 if self.kind.is_managed() => self.connection.not_installed(&crd),
            404 if self.kind.purpose == Purpose::Referenced => self.refused(&format!(
                "the cluster has no CRD {crd}; install the controller that manages this kind"
            )),
            409 => Error::Conflict(self.key.clone()),
            400 | 403 | 413 | 422 => self.refused(&status.message),
            // This is how server-side apply answers a manifest that does not fit the schema.
            500 if status.message.contains("failed to create typed") => {
                self.refused(&status.message)
            }
            _ => self.connection.unavailable(&failure),
        }
    }

    pub fn refused(&self, reason: &str) -> Error {
        Error::Refused { key: self.key.clone(), reason: reason.into() }
    }
}
