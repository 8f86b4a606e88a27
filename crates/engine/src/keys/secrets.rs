//! What a cluster's Secrets look like, and what they say.
//!
//! None has an owner reference. After a restore it would name a UID that is gone, and Kubernetes'
//! garbage collector would delete the keys.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use kedge_api::capi::labels;
use kedge_api::{Object, ObjectKey};
use kedge_pki::{Authority, Key};
use kedge_plan::driver::Certificate;
use kedge_plan::resources::kubeadm::{Cluster, Exported, Pair, Purpose};
use kedge_plan::resources::kubeconfig::VALUE;
use kedge_plan::{ResourceId, owner};
use serde_json::{Value, json};

/// Marks a Secret that the user made, and that is never deleted.
pub(super) const BROUGHT: &str = "kedge/brought";

/// The URL of the cluster's API servers.
pub(super) const ENDPOINT: &str = "kedge/endpoint";

/// Says that one of them has answered. It goes wherever the keys go, so a backup has it.
pub(super) const INITIALIZED: &str = "kedge/initialized";

const CERTIFICATE: &str = "tls.crt";
const KEY: &str = "tls.key";

/// The longest value of a label.
const LONGEST: usize = 63;

/// Those of a cluster's Secrets that exist.
#[derive(Default, PartialEq)]
pub(super) struct Secrets {
    pub keys: BTreeMap<Purpose, Object>,
    pub kubeconfig: Option<Object>,
}

fn decoded(text: &str) -> Option<String> {
    String::from_utf8(BASE64_STANDARD.decode(text).ok()?).ok()
}

fn entry(secret: &Object, key: &str) -> String {
    secret.body.get("data").and_then(|data| decoded(data[key].as_str()?)).unwrap_or_default()
}

impl Secrets {
    /// The kubeconfig, if Kedge made it.
    pub fn own_kubeconfig(&self) -> Option<&Object> {
        self.kubeconfig.as_ref().filter(|it| it.annotation(owner::TAG).is_some())
    }

    /// The proof of ownership, once all bear the same.
    pub fn owner(&self) -> Option<&str> {
        let all = self.keys.values().chain(self.own_kubeconfig());
        let owners = Vec::from_iter(all.map(|it| it.annotation(owner::TAG)));
        let first = (*owners.first()?)?;
        owners.iter().all(|it| *it == Some(first)).then_some(first)
    }

    fn mark(&self, key: &str) -> Option<&str> {
        self.keys.values().find_map(|it| it.annotation(key))
    }

    /// What one holds. A certificate that Kedge made from an authority that has gone counts as none.
    pub fn pair(&self, purpose: Purpose) -> Option<Pair> {
        let secret = self.keys.get(&purpose)?;
        let (certificate, key) = (entry(secret, CERTIFICATE), entry(secret, KEY));
        let is_made =
            secret.annotation(owner::TAG).is_some() && secret.annotation(BROUGHT).is_none();
        if purpose == Purpose::EtcdClient && is_made {
            let authority = entry(self.keys.get(&Purpose::Etcd)?, CERTIFICATE);
            kedge_pki::is_signed_by(&certificate, &authority).then_some(())?;
        }
        let flaw = match purpose {
            Purpose::ServiceAccounts => Key::parse(&key).err(),
            _ if key.is_empty() => kedge_pki::expiry(&certificate).err(),
            _ => Authority::parse(&certificate, &key).err(),
        };
        Some(Pair { certificate, key, flaw: flaw.map(|it| it.to_string()) })
    }

    /// The cluster, unless there is no trace of it.
    pub fn cluster(&self) -> Option<Cluster> {
        self.keys.values().next().or(self.own_kubeconfig())?;
        let pairs = Purpose::ALL.into_iter().filter_map(|it| Some((it, self.pair(it)?)));
        let pairs = BTreeMap::from_iter(pairs);
        let authority = pairs.get(&Purpose::Cluster).map_or("", |it| &it.certificate);
        Some(Cluster {
            owner: self.owner().map(Into::into),
            is_marked: self.mark(owner::TAG).is_some() || self.own_kubeconfig().is_some(),
            pin: kedge_pki::pin(authority).unwrap_or_default(),
            url: self.mark(ENDPOINT).map(Into::into),
            has_lived: self.mark(INITIALIZED).is_some(),
            kubeconfig: match (&self.kubeconfig, self.own_kubeconfig()) {
                (Some(_), None) => Exported::Foreign,
                _ => self.exported(authority).unwrap_or_default(),
            },
            pairs,
        })
    }

    fn exported(&self, authority: &str) -> Option<Exported> {
        let text = entry(self.kubeconfig.as_ref()?, VALUE);
        let field = |name| text.lines().find_map(|it| it.trim().strip_prefix(name));
        let quoted = |name| serde_json::from_str::<String>(field(name)?).ok();
        let certificate = decoded(field("client-certificate-data: ")?)?;
        let is_right = Some(quoted("server: ")?.as_str()) == self.mark(ENDPOINT)
            && decoded(&quoted("certificate-authority-data: ")?)? == authority
            && kedge_pki::is_signed_by(&certificate, authority);
        kedge_pki::expiry(&certificate).ok().filter(|_| is_right).map(Exported::Until)
    }
}

fn secret(key: &ObjectKey, id: &ResourceId, owner: &str, data: Value) -> Object {
    let mut secret = Object::named(key, "v1");
    let name = Some(Cluster::object(id).name.clone()).filter(|it| it.len() <= LONGEST);
    secret.metadata.labels.extend(name.map(|it| (labels::CLUSTER_NAME.into(), it)));
    secret.metadata.annotations.insert(owner::TAG.into(), owner.into());
    secret.body.extend([("type".into(), "cluster.x-k8s.io/secret".into()), ("data".into(), data)]);
    secret
}

/// The Secret of a certificate and its key.
pub(super) fn keys(id: &ResourceId, purpose: Purpose, owner: &str, pair: [String; 2]) -> Object {
    let [certificate, key] = pair.map(|it| BASE64_STANDARD.encode(it));
    secret(&purpose.secret(id), id, owner, json!({CERTIFICATE: certificate, KEY: key}))
}

/// The Secret of an administrator's kubeconfig.
pub(super) fn kubeconfig(id: &ResourceId, owner: &str, url: &str, user: &Certificate) -> Object {
    let name = Cluster::object(id).name.clone();
    let [authority, certificate, key] =
        [&user.authority, &user.certificate, &user.key].map(|it| BASE64_STANDARD.encode(it));
    let credentials = format!("client-certificate-data: {certificate}\n    client-key-data: {key}");
    let text =
        kedge_plan::resources::kubeconfig::file(&name, url, &authority, "admin", &credentials);
    secret(&Cluster::kubeconfig_key(id), id, owner, json!({VALUE: BASE64_STANDARD.encode(text)}))
}
