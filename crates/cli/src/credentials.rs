//! The Secrets that EKS Anywhere makes from variables of the environment.

use anyhow::{Context, Result, ensure};
use kedge_api::anywhere::{ClusterSpec, MIRROR_SECRET, SYSTEM_NAMESPACE, VSPHERE_SECRET};
use kedge_api::load::{self, Source};
use kedge_api::{GroupKind, Object, ObjectKey, Spec};
use serde_json::{Map, Value, json};

use crate::render::Tone;
use crate::site::Site;
use crate::terminal;

/// Whether the login with which Kedge itself signs in to vCenter is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OwnLogin {
    /// It stays in the environment.
    Never,
    /// One that is stored serves other clusters too, and a mistyped password must not lock them out.
    IfMissing,
    /// It replaces the one that is stored.
    Always,
}

/// The key of one of these Secrets.
pub fn key(name: &str) -> ObjectKey {
    GroupKind::SECRET.key(SYSTEM_NAMESPACE, name)
}

/// The mirror's login, if the environment has one. A rehearsal keeps no real password.
pub async fn registry(site: &Site) -> Result<Option<Object>> {
    let (username, password) = match site.rehearsal() {
        None => (variable("REGISTRY_USERNAME"), variable("REGISTRY_PASSWORD")),
        Some(_) if site.reader().get(&key(MIRROR_SECRET)).await?.is_some() => (None, None),
        Some(_) => (Some("rehearsal".into()), Some("rehearsal".into())),
    };
    let login = username.zip(password).map(|(id, word)| json!({"username": id, "password": word}));
    login.map(|it| secret(MIRROR_SECRET, &it)).transpose()
}

/// vCenter's Secret with what the environment adds to it, if it adds anything. `manifests` are
/// applied along with it.
pub async fn vsphere(site: &Site, manifests: &[Object], own: OwnLogin) -> Result<Option<Object>> {
    let (key, limited) = (key(VSPHERE_SECRET), cloud_controller_login()?);
    let login = site.options().defaults.vsphere.filter(|_| own != OwnLogin::Never);
    if site.rehearsal().is_some() || (login.is_none() && limited.is_none()) {
        return Ok(None);
    }
    let unused = |why: String| {
        let text = format!("EKSA_VSPHERE_CP_USERNAME and its password are not used, since {why}");
        terminal::remark(Tone::Busy, "warning: ", text);
    };
    if manifests.iter().any(|it| it.key() == key) {
        if limited.is_some() {
            unused(format!("the manifests have {key}; give that usernameCP and passwordCP"));
        }
        return Ok(None);
    }

    let store = site.reader();
    let before = store.get(&key).await?.as_ref().map(data).unwrap_or_default();
    let mut after = before.clone();
    if let Some(login) = login
        && (own == OwnLogin::Always || !before.contains_key("username"))
    {
        let fields = json!({"username": login.id, "password": login.secret});
        after.extend(data(&secret(VSPHERE_SECRET, &fields)?));
    }
    if let Some(fields) = limited {
        let new = data(&secret(VSPHERE_SECRET, &fields)?);
        let differs = new.iter().any(|(name, it)| before.get(name).is_some_and(|old| old != it));
        let is_other = |key: &ObjectKey| {
            key.is(ClusterSpec::KIND) && !manifests.iter().any(|it| it.key() == *key)
        };
        let stored = if differs { store.list().await? } else { Vec::new() };
        match stored.iter().map(Object::key).find(is_other) {
            Some(other) => unused(format!("{other} has another login in {key}; edit that Secret")),
            None => after.extend(new),
        }
    }
    if after == before {
        return Ok(None);
    }
    let mut secret = secret(VSPHERE_SECRET, &json!({}))?;
    secret.body.insert("data".into(), after.into());
    Ok(Some(secret))
}

/// The login that clusters hold in place of Kedge's own, under upstream's keys.
fn cloud_controller_login() -> Result<Option<Value>> {
    let [username, password] =
        ["EKSA_VSPHERE_CP_USERNAME", "EKSA_VSPHERE_CP_PASSWORD"].map(variable);
    ensure!(
        username.is_some() == password.is_some(),
        "only one of EKSA_VSPHERE_CP_USERNAME and EKSA_VSPHERE_CP_PASSWORD is set; set both, or \
         neither"
    );
    Ok(username.zip(password).map(|(id, word)| json!({"usernameCP": id, "passwordCP": word})))
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|it| !it.is_empty())
}

fn data(secret: &Object) -> Map<String, Value> {
    secret.body.get("data").and_then(Value::as_object).cloned().unwrap_or_default()
}

fn secret(name: &str, fields: &Value) -> Result<Object> {
    let manifest = json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": name, "namespace": SYSTEM_NAMESPACE},
        "stringData": fields,
    });
    let source = Source::bytes(name, manifest.to_string());
    let secret = load::load(&[source], &load::Options::default()).objects.pop();
    secret.with_context(|| format!("the login in the environment does not fit in {}", key(name)))
}
