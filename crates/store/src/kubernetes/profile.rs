//! The profile, as the ConfigMap `kedge` in the system namespace.

use kedge_api::{GroupKind, Object, ObjectKey, kinds};
use serde_json::json;

use super::address::{Address, Part};
use super::apply::create_namespace;
use super::lease::Lease;
use super::{Connection, KubeStore, OpenError};
use crate::moving::Papers;
use crate::{Error, Instance, Mode, Profile, SandboxScope, Standing, Store};

/// The name of the ConfigMap.
pub const NAME: &str = "kedge";

const FORMAT: u32 = 1;

/// The format while a store is not active, which shuts out releases that know of no moves.
const INACTIVE_FORMAT: u32 = 2;

const STANDING: &str = "standing";
const ACCOUNT: &str = "sandbox-account";
const REGION: &str = "sandbox-region";

/// The ConfigMap that holds a profile.
pub fn config_map(namespace: &str, profile: &Profile) -> Object {
    let mut data = json!({"format": FORMAT.to_string(), "instance": profile.instance.as_str()});
    if let Some(SandboxScope { account, region }) = &profile.sandbox {
        (data[ACCOUNT], data[REGION]) = (json!(account), json!(region));
    }
    let kind = GroupKind::CONFIG_MAP.kind.into();
    let mut map = Object { api_version: "v1".into(), kind, ..Object::default() };
    (map.metadata.namespace, map.metadata.name) = (namespace.into(), NAME.into());
    map.body.insert("data".into(), data);
    map
}

/// The stored profile; `None` if the store has not been used yet.
pub async fn read(connection: &Connection, namespace: &str) -> Result<Option<Profile>, OpenError> {
    let address = Address::new(connection, GroupKind::CONFIG_MAP.key(namespace, NAME))?;
    address.get().await?.as_ref().map(parse).transpose()
}

/// Stores a profile, in a new namespace if need be, unless there is one. Gives whichever is stored.
pub async fn ensure(
    connection: &Connection,
    namespace: &str,
    profile: &Profile,
) -> Result<Profile, OpenError> {
    if let Some(stored) = read(connection, namespace).await? {
        return Ok(stored);
    }
    let map = config_map(namespace, profile);
    let address = Address::new(connection, map.key())?;
    let mut created = address.create(&map, Mode::Write).await;
    if created.as_ref().is_err_and(|failure| failure.missing() == Some("namespaces")) {
        create_namespace(connection, namespace, Mode::Write).await?;
        created = address.create(&map, Mode::Write).await;
    }
    match created.map_err(|failure| address.error(failure)) {
        Err(conflict @ Error::Conflict(_)) => {
            read(connection, namespace).await?.ok_or(conflict.into())
        }
        created => parse(&created?),
    }
}

/// Whether it is certain that no controller, ours or upstream's, has worked on a store. It then
/// holds no state of a real cloud, and may still become a sandbox.
pub async fn is_unused(store: &KubeStore) -> bool {
    let Ok(store) = store.clone().as_served().await else { return false };
    store.list().await.is_ok_and(|objects| !objects.iter().any(is_handled))
        && Lease::new(store.client(), store.system_namespace(), NAME).exists().await == Ok(false)
}

/// Refuses to make a new sandbox of a cluster whose objects another controller has worked on. It
/// would overwrite their status, and let them go without their real resources.
pub async fn check_unhandled(store: &KubeStore) -> Result<(), OpenError> {
    let has_cluster_api = store.clone().as_served().await?.has_cluster_api();
    let is_ours = |group| has_cluster_api || !kinds::needs_cluster_api(group);
    for kind in kinds::managed().filter(|kind| is_ours(kind.group_kind.group)) {
        // Where the CRD is missing, so are its objects. Any other fault stops the engine too.
        if store.list_kind(kind, None).await.is_ok_and(|objects| objects.iter().any(is_handled)) {
            return Err(OpenError::NotSandbox { server: store.connection().to_string() });
        }
    }
    Ok(())
}

fn is_handled(object: &Object) -> bool {
    kinds::is_managed(object) && object.body.contains_key("status")
}

/// Makes a sandbox of a store that [is unused](is_unused), and leaves any other as it is. Gives
/// the profile that is then stored.
pub async fn make_sandbox(store: &KubeStore, scope: &SandboxScope) -> Result<Profile, OpenError> {
    let key = key(store);
    let address = Address::new(store.connection(), key.clone())?;
    let mut map = address.get().await?.ok_or(Error::Conflict(key))?;
    if parse(&map)?.sandbox.is_none() && is_unused(store).await {
        let data = &mut map.body["data"];
        (data[ACCOUNT], data[REGION]) = (json!(scope.account), json!(scope.region));
        map = address.update(&map, Part::AllButStatus).await?;
    }
    parse(&map)
}

/// Refuses to use a store under another name, or to mix a sandbox's state with a real cloud's.
/// What is `None` may be anything.
pub fn check(
    connection: &Connection,
    stored: &Profile,
    instance: Option<&Instance>,
    is_sandbox: Option<bool>,
) -> Result<(), OpenError> {
    let server = connection.to_string();
    if let Some(wanted) = instance.filter(|wanted| **wanted != stored.instance).cloned() {
        return Err(OpenError::OtherInstance { server, stored: stored.instance.clone(), wanted });
    }
    match (stored.sandbox.is_some(), is_sandbox) {
        (false, Some(true)) => Err(OpenError::NotSandbox { server }),
        (true, Some(false)) => Err(OpenError::Sandbox { server }),
        _ => Ok(()),
    }
}

/// What a store says of itself; `None` if it has no profile.
pub async fn papers(store: &KubeStore) -> Result<Option<Papers>, OpenError> {
    let Some(map) = store.get(&key(store)).await? else { return Ok(None) };
    let (profile, namespace) = (parse(&map)?, store.system_namespace().into());
    let standing = map.body["data"][STANDING].as_str().map(serde_json::from_str).transpose();
    let standing = standing.map_err(|_| OpenError::Damaged { namespace, field: STANDING })?;
    let id = map.metadata.uid.unwrap_or_default();
    Ok(Some(Papers { id, profile, standing: standing.unwrap_or_default() }))
}

/// Replaces the profile and the standing of a store that has been used.
pub(super) async fn mark(
    store: &KubeStore,
    profile: &Profile,
    standing: &Standing,
) -> Result<(), Error> {
    let mut map = store.get(&key(store)).await?.ok_or_else(|| Error::Conflict(key(store)))?;
    map.body = config_map(store.system_namespace(), profile).body;
    if *standing != Standing::Active {
        let data = &mut map.body["data"];
        data["format"] = INACTIVE_FORMAT.to_string().into();
        data[STANDING] = json!(standing).to_string().into();
    }
    store.update(&map).await.map(drop)
}

fn key(store: &KubeStore) -> ObjectKey {
    GroupKind::CONFIG_MAP.key(store.system_namespace(), NAME)
}

fn parse(map: &Object) -> Result<Profile, OpenError> {
    let namespace = || map.metadata.namespace.clone();
    let damaged = |field| OpenError::Damaged { namespace: namespace(), field };
    let text = |field| map.body.get("data")?.get(field)?.as_str();
    match text("format").and_then(|it| it.parse().ok()) {
        Some(FORMAT | INACTIVE_FORMAT) => {}
        Some(found) if found > INACTIVE_FORMAT => {
            let supported = INACTIVE_FORMAT;
            return Err(OpenError::Newer { namespace: namespace(), found, supported });
        }
        _ => return Err(damaged("format")),
    }
    let instance = text("instance").and_then(|it| it.parse().ok());
    let sandbox = match (text(ACCOUNT), text(REGION)) {
        (None, None) => None,
        (account, region) => Some(SandboxScope {
            account: account.ok_or_else(|| damaged(ACCOUNT))?.into(),
            region: region.ok_or_else(|| damaged(REGION))?.into(),
        }),
    };
    Ok(Profile { instance: instance.ok_or_else(|| damaged("instance"))?, sandbox })
}
