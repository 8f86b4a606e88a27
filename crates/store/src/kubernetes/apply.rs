//! Server-side apply of several manifests, of which none is written until all have passed.

use std::collections::BTreeSet;

use futures::{StreamExt, TryStreamExt, stream};
use kedge_api::{GroupKind, Object};
use kube::api::{Patch, PatchParams};

use super::address::{Address, as_manifest};
use super::connection::{Connection, Failure};
use super::{AT_ONCE, decode};
use crate::{Error, Mode};

/// The field manager of manifests. It is not the engine's, so neither removes what the other set.
pub(super) const MANAGER: &str = "kedge-apply";

/// The one namespace that always exists and takes ordinary objects.
const STAND_IN: &str = "default";

/// What a dry run showed.
struct Trial<'c> {
    address: Address<'c>,
    manifest: Object,
    result: Object,
    differs: bool,
    lacks_namespace: bool,
}

pub(super) async fn apply(
    connection: &Connection,
    manifests: &[Object],
    mode: Mode,
) -> Result<Vec<Object>, Error> {
    let (mut seen, mut trials) = (BTreeSet::new(), Vec::new());
    for manifest in manifests {
        let address = Address::new(connection, manifest.key())?;
        if !seen.insert(manifest.key()) {
            return Err(address.refused("it is given twice"));
        }
        trials.push(try_out(address, as_manifest(manifest)));
    }
    let mut trials: Vec<_> = stream::iter(trials).buffered(AT_ONCE).try_collect().await?;

    let homeless = trials.iter().filter(|trial| trial.lacks_namespace);
    let mut missing: BTreeSet<_> = homeless.map(|it| it.address.key.namespace.clone()).collect();
    missing.retain(|name| !seen.contains(&GroupKind::NAMESPACE.key("", name)));
    for name in &missing {
        create_namespace(connection, name, Mode::DryRun).await?;
    }
    if mode == Mode::Write {
        for name in &missing {
            create_namespace(connection, name, Mode::Write).await?;
        }
        let mut writes: Vec<_> = trials.iter_mut().filter(|trial| trial.differs).collect();
        // A controller acts on each object as it comes, so what says where and how goes first.
        writes.sort_by_key(|it| (it.address.kind.namespaced, it.address.kind.is_managed()));
        for Trial { address, manifest, result, .. } in writes {
            let json = send(address, manifest, Mode::Write).await;
            *result = address.decode(&json.map_err(|failure| address.error(failure))?)?;
        }
    }
    Ok(trials.into_iter().map(|trial| trial.result).collect())
}

/// A Namespace with nothing but its name.
pub fn bare_namespace(name: &str) -> Object {
    let kind = GroupKind::NAMESPACE.kind.into();
    let mut namespace = Object { api_version: "v1".into(), kind, ..Object::default() };
    namespace.metadata.name = name.into();
    namespace
}

/// Creates a namespace, unless it exists.
pub(super) async fn create_namespace(
    connection: &Connection,
    name: &str,
    mode: Mode,
) -> Result<(), Error> {
    let namespace = bare_namespace(name);
    let address = Address::new(connection, namespace.key())?;
    match address.create(&namespace, mode).await {
        Err(failure) if failure.code() != Some(409) => Err(address.error(failure)),
        _ => Ok(()),
    }
}

async fn try_out(address: Address<'_>, manifest: Object) -> Result<Trial<'_>, Error> {
    let json = match send(&address, &manifest, Mode::DryRun).await {
        Ok(json) => json,
        Err(failure) if failure.missing() == Some("namespaces") => {
            let result = try_elsewhere(&address, &manifest).await?;
            return Ok(Trial { address, manifest, result, differs: true, lacks_namespace: true });
        }
        Err(failure) => return Err(address.error(failure)),
    };
    // An apply that changes nothing can still make a new resource version. Should anyone write
    // between the two calls, the results differ, and the manifest is applied.
    let (result, fields) = (address.decode(&json)?, decode::applied_fields(&json, MANAGER));
    let differs = match address.get_json().await? {
        Some(live) => {
            address.decode(&live)? != result || decode::applied_fields(&live, MANAGER) != fields
        }
        None => true,
    };
    Ok(Trial { address, manifest, result, differs, lacks_namespace: false })
}

/// A dry run needs a namespace that exists, so this one borrows another, under an unused name.
async fn try_elsewhere(address: &Address<'_>, manifest: &Object) -> Result<Object, Error> {
    let mut moved = manifest.clone();
    moved.metadata.namespace = STAND_IN.into();
    moved.metadata.name = uuid::Uuid::new_v4().to_string();
    let elsewhere = Address::new(address.connection, moved.key())?;
    let mut result = match send(&elsewhere, &moved, Mode::DryRun).await {
        Ok(json) => address.decode(&json)?,
        // Rights and quotas there say nothing about the namespace to come.
        Err(failure) if failure.code() == Some(403) => moved,
        Err(mut failure) => {
            if let Failure::Denied(status) = &mut failure {
                status.message = status.message.replace(&moved.metadata.name, &address.key.name);
            }
            return Err(address.error(failure));
        }
    };
    result.metadata.namespace.clone_from(&address.key.namespace);
    result.metadata.name.clone_from(&address.key.name);
    Ok(result)
}

/// Forced, as on the embedded store: a manifest wins over whoever set the field before.
async fn send(address: &Address<'_>, manifest: &Object, mode: Mode) -> Result<String, Failure> {
    let params = PatchParams { dry_run: mode == Mode::DryRun, ..PatchParams::apply(MANAGER) };
    let request = address.url().patch(&address.key.name, &params.force(), &Patch::Apply(manifest));
    address.connection.call(request).await
}
