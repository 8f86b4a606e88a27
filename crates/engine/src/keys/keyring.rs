//! The way into a kubeadm cluster: certificates that are made from the keys in the store.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::{SignedDuration, Timestamp};
use kedge_pki::Subject;
use kedge_plan::driver::{Admission, ApiServer, Certificate, Service, Sighting, Token};
use kedge_plan::resources::kubeadm::{Cluster, Purpose};
use kedge_plan::{Access, Fault, FaultKind, ResourceId};

use super::secrets::Secrets;
use super::{ADMINISTRATORS, Vault, unusable};

/// A certificate cannot be revoked, so it is short-lived.
const LIFETIME: SignedDuration = SignedDuration::from_hours(1);

/// How long one is used. The rest of its life is for servers whose clock is ahead.
const USED_FOR: SignedDuration = SignedDuration::from_mins(30);

/// Signs in to clusters of every kind. The engine or the preview that it is given to tells it where
/// the keys are; until then it knows no kubeadm cluster.
pub struct Keyring {
    others: Arc<dyn Admission>,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    vault: Option<Vault>,
    /// As the latest read of each cluster had it.
    clusters: BTreeMap<ResourceId, (Secrets, Arc<Cluster>)>,
    /// Each with the time at which it was made.
    certificates: BTreeMap<(ResourceId, Service), (Certificate, Timestamp)>,
}

impl Keyring {
    /// Leaves the clusters that are not kubeadm's to another.
    pub fn around(others: Arc<dyn Admission>) -> Self {
        Self { others, memory: Mutex::default() }
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn open(&self, vault: Vault) {
        *self.memory() = Memory { vault: Some(vault), ..Memory::default() };
    }

    /// Notes what a read of a cluster gave, and says what that means. Keys are costly to check, so
    /// that is done only when they have changed.
    pub(super) fn note(&self, id: &ResourceId, secrets: Secrets) -> Option<Arc<Cluster>> {
        let mut memory = self.memory();
        let known = memory.clusters.remove(id).filter(|(before, _)| *before == secrets);
        let Some(cluster) = known.map(|it| it.1).or_else(|| secrets.cluster().map(Arc::new)) else {
            memory.certificates.retain(|(cluster, _), _| cluster != id);
            return None;
        };
        memory.clusters.insert(id.clone(), (secrets, cluster.clone()));
        Some(cluster)
    }

    async fn cluster(&self, id: &ResourceId) -> Sighting<(Arc<Cluster>, Vault)> {
        let (known, vault) = {
            let memory = self.memory();
            (memory.clusters.get(id).map(|it| it.1.clone()), memory.vault.clone())
        };
        let Some(vault) = vault else { return Ok(None) };
        let cluster = match known {
            Some(known) => Some(known),
            None => vault.read(id).await?.cluster().map(Arc::new),
        };
        Ok(cluster.map(|it| (it, vault)))
    }
}

#[async_trait]
impl Admission for Keyring {
    async fn api_server(&self, access: &Access, id: &ResourceId) -> Sighting<ApiServer> {
        if !id.is::<Cluster>() {
            return self.others.api_server(access, id).await;
        }
        let cluster = self.cluster(id).await?.map(|it| it.0).filter(|it| it.has_lived);
        Ok(cluster.and_then(|cluster| {
            let authority = &cluster.pairs.get(&Purpose::Cluster)?.certificate;
            Some(ApiServer {
                url: cluster.url.clone()?,
                authority: BASE64_STANDARD.encode(authority),
            })
        }))
    }

    async fn token(&self, access: &Access, id: &ResourceId) -> Result<Token, Fault> {
        match id.is::<Cluster>() {
            true => Err(Fault::new(FaultKind::Unadmitted, "keys", format!("{id} has no keys"))),
            false => self.others.token(access, id).await,
        }
    }

    fn distrust(&self, access: &Access) {
        self.others.distrust(access);
    }

    async fn certificate(&self, id: &ResourceId, service: Service) -> Sighting<Certificate> {
        if !id.is::<Cluster>() {
            return Ok(None);
        }
        let Some((cluster, vault)) = self.cluster(id).await? else { return Ok(None) };
        let (purpose, group) = match service {
            Service::Kubernetes => (Purpose::Cluster, ADMINISTRATORS),
            Service::Etcd => (Purpose::Etcd, None),
        };
        let Some(by) = cluster.pairs.get(&purpose) else { return Ok(None) };
        let (key, now, mut memory) = ((id.clone(), service), vault.clock.now(), self.memory());
        if let Some((kept, made_at)) = memory.certificates.get(&key)
            && kept.authority == by.certificate
            && now < *made_at + USED_FOR
        {
            return Ok(Some(kept.clone()));
        }
        let made = vault.admit(by, Subject { name: "kedge", group }, Some(LIFETIME));
        let made = made.map_err(unusable)?;
        memory.certificates.insert(key, (made.clone(), now));
        Ok(Some(made))
    }
}
