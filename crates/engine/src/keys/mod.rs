//! The driver of the Secrets that hold a kubeadm cluster's keys.

mod keyring;
mod secrets;

use std::collections::BTreeMap;
use std::sync::Arc;

use async_trait::async_trait;
use jiff::SignedDuration;
use kedge_api::{Object, ObjectKey};
use kedge_pki::{Algorithm, Authority, Key, Subject};
use kedge_plan::driver::{Certificate, Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::kubeadm::{Cluster, ClusterAction, Pair, Purpose, Style};
use kedge_plan::{Access, Fault, FaultKind, ResourceId, owner};
use kedge_store::Store;

pub use self::keyring::Keyring;
use self::secrets::{BROUGHT, ENDPOINT, INITIALIZED, Secrets};
use crate::children::{Snapshot, fault};
use crate::{Clock, Entropy};

/// How long the certificate in a kubeconfig lasts.
const YEAR: SignedDuration = SignedDuration::from_hours(365 * 24);

/// The group that may do anything in a cluster, whatever its RBAC rules say.
const ADMINISTRATORS: Option<&str> = Some("system:masters");

/// Where keys are kept, and what new ones are made from.
#[derive(Clone)]
pub(crate) struct Vault {
    pub store: Arc<dyn Store>,
    /// The objects of a preview, which come before the store's.
    pub proposed: Option<Snapshot>,
    pub clock: Clock,
    pub entropy: Entropy,
}

#[derive(Clone)]
pub(crate) struct ClusterKeys {
    vault: Vault,
    keyring: Arc<Keyring>,
}

impl ClusterKeys {
    /// Also has the keyring sign in with the keys in this vault.
    pub fn new(vault: Vault, keyring: &Arc<Keyring>) -> Self {
        keyring.open(vault.clone());
        Self { vault, keyring: keyring.clone() }
    }
}

fn unusable(error: kedge_pki::Error) -> Fault {
    Fault::new(FaultKind::Invalid, "keys", error.to_string())
}

fn changed() -> Fault {
    Fault::new(FaultKind::Busy, "keys", "its Secrets have changed in the meantime")
}

impl Vault {
    async fn get(&self, key: &ObjectKey) -> Result<Option<Object>, Fault> {
        match self.proposed.as_ref().and_then(|it| it.0.get(key)) {
            Some(proposed) => Ok(Some(proposed.clone())),
            None => self.store.get(key).await.map_err(fault),
        }
    }

    async fn read(&self, id: &ResourceId) -> Result<Secrets, Fault> {
        let mut secrets = Secrets::default();
        for purpose in Purpose::ALL {
            secrets.keys.extend(self.get(&purpose.secret(id)).await?.map(|it| (purpose, it)));
        }
        secrets.kubeconfig = self.get(&Cluster::kubeconfig_key(id)).await?;
        Ok(secrets)
    }

    fn key(&self, style: &Style, usual: Algorithm) -> Result<Key, kedge_pki::Error> {
        let algorithm = style.algorithm.as_deref().and_then(Algorithm::named);
        Key::new(algorithm.unwrap_or(usual), &|| self.entropy.draw())
    }

    /// A new key, and a certificate for it that lasts so long, or else as long as its authority.
    fn admit(
        &self,
        by: &Pair,
        subject: Subject,
        lasts: Option<SignedDuration>,
    ) -> Result<Certificate, kedge_pki::Error> {
        let (key, now) = (self.key(&Style::default(), Algorithm::P256)?, self.clock.now());
        let until = lasts.map_or_else(|| kedge_pki::expiry(&by.certificate), |it| Ok(now + it))?;
        let authority = Authority::parse(&by.certificate, &by.key)?;
        let certificate = authority.admit(subject, &key, now, until)?;
        Ok(Certificate { authority: by.certificate.clone(), certificate, key: key.private() })
    }

    /// A certificate or a public key, and its private key.
    fn mint(&self, purpose: Purpose, style: &Style, has: &Secrets) -> Result<[String; 2], Fault> {
        let name = match purpose {
            Purpose::Cluster => "kubernetes",
            Purpose::Etcd => "etcd-ca",
            Purpose::FrontProxy => "front-proxy-ca",
            // Others verify its tokens, and the tools that publish it for them take only RSA.
            Purpose::ServiceAccounts => {
                let key = self.key(style, Algorithm::Rsa2048).map_err(unusable)?;
                return Ok([key.public(), key.private()]);
            }
            // kubeadm does not renew it, so no machine may outlast it.
            Purpose::EtcdClient => {
                let subject = Subject { name: "kube-apiserver-etcd-client", group: None };
                let by = has.pair(Purpose::Etcd).ok_or_else(changed)?;
                let made = self.admit(&by, subject, None).map_err(unusable)?;
                return Ok([made.certificate, made.key]);
            }
        };
        let key = self.key(style, Algorithm::P256).map_err(unusable)?;
        let certificate = Authority::found(name, &key, self.clock.now(), style.lifetime);
        Ok([certificate.map_err(unusable)?, key.private()])
    }

    /// Stores a Secret, in the place of the one that was read.
    async fn put(&self, mut secret: Object, before: Option<&Object>) -> Result<Object, Fault> {
        let Some(before) = before else { return self.store.create(&secret).await.map_err(fault) };
        let annotations = std::mem::take(&mut secret.metadata.annotations);
        secret.metadata = before.metadata.clone();
        secret.metadata.annotations.extend(annotations);
        secret.body.extend(before.body.get("type").map(|it| ("type".into(), it.clone())));
        self.store.update(&secret).await.map_err(fault)?.ok_or_else(changed)
    }

    /// Edits the annotations of some Secrets, and writes those that differ.
    async fn mark<'a>(
        &self,
        secrets: impl IntoIterator<Item = &'a Object>,
        edit: impl Fn(&mut BTreeMap<String, String>),
    ) -> Result<(), Fault> {
        for before in secrets {
            let mut secret = before.clone();
            edit(&mut secret.metadata.annotations);
            if secret != *before {
                self.store.update(&secret).await.map_err(fault)?;
            }
        }
        Ok(())
    }

    async fn export(&self, id: &ResourceId, url: &str, has: &Secrets) -> Result<(), Fault> {
        let note =
            |marks: &mut BTreeMap<String, String>| drop(marks.insert(ENDPOINT.into(), url.into()));
        self.mark(has.keys.values(), note).await?;
        if has.kubeconfig.is_some() && has.own_kubeconfig().is_none() {
            return Ok(());
        }
        let (by, owner) = has.pair(Purpose::Cluster).zip(has.owner()).ok_or_else(changed)?;
        let subject = Subject { name: "kubernetes-admin", group: ADMINISTRATORS };
        let user = self.admit(&by, subject, Some(YEAR)).map_err(unusable)?;
        let secret = secrets::kubeconfig(id, owner, url, &user);
        self.put(secret, has.kubeconfig.as_ref()).await.map(drop)
    }

    async fn write(&self, id: &ResourceId, action: &ClusterAction) -> Result<(), Fault> {
        let mut has = self.read(id).await?;
        match action {
            ClusterAction::Make(purposes, style, owner) => {
                for &purpose in purposes {
                    // One that has come since may have been restored.
                    if has.pair(purpose).is_none() {
                        let secret =
                            secrets::keys(id, purpose, owner, self.mint(purpose, style, &has)?);
                        let stored = self.put(secret, has.keys.get(&purpose)).await?;
                        has.keys.insert(purpose, stored);
                    }
                }
                Ok(())
            }
            ClusterAction::Adopt(owner) => {
                let ours = Vec::from_iter(has.keys.values().chain(has.own_kubeconfig()));
                self.mark(ours, |marks| {
                    if marks.insert(owner::TAG.into(), owner.clone()).is_none() {
                        marks.insert(BROUGHT.into(), "true".into());
                    }
                })
                .await
            }
            ClusterAction::Export(url) => self.export(id, url, &has).await,
            ClusterAction::NoteLife => {
                self.mark(has.keys.values(), |it| {
                    drop(it.insert(INITIALIZED.into(), "true".into()))
                })
                .await
            }
            ClusterAction::Delete => {
                let (brought, made): (Vec<_>, Vec<_>) = (has.own_kubeconfig().into_iter())
                    .chain(has.keys.values().filter(|it| it.annotation(owner::TAG).is_some()))
                    .partition(|it| it.annotation(BROUGHT).is_some());
                let made = Vec::from_iter(made.into_iter().map(Object::key));
                self.store.delete(&made).await.map_err(fault)?;
                let marks = [owner::TAG, BROUGHT, ENDPOINT, INITIALIZED];
                self.mark(brought, |it| it.retain(|key, _| !marks.contains(&key.as_str()))).await
            }
        }
    }
}

#[async_trait]
impl Observer<Cluster> for ClusterKeys {
    async fn observe(&self, _: &Access, id: &ResourceId) -> Sighting<Cluster> {
        Ok(self.keyring.note(id, self.vault.read(id).await?).map(Arc::unwrap_or_clone))
    }
}

#[async_trait]
impl Driver<Cluster> for ClusterKeys {
    async fn execute(&self, order: Order<'_>, action: &ClusterAction) -> Result<Receipt, Fault> {
        self.vault.write(order.id, action).await.map(|()| Receipt::Done)
    }
}
