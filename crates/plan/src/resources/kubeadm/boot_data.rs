//! The Secret in which a KubeadmConfig leaves a machine's user data.

use kedge_api::{GroupKind, ObjectKey};

use crate::resources::child::Child;
use crate::{Claim, Code, Pending, ResourceId, View};

/// A machine's user data.
pub struct BootData;

impl BootData {
    /// The key of the user data.
    pub const VALUE: &str = "value";

    /// The Secret of a config, which has its name.
    pub fn id(config: &ObjectKey) -> ResourceId {
        Child::id(&GroupKind::SECRET.key(&config.namespace, &config.name))
    }

    /// What a Secret has under a key.
    pub fn entry(Child(secret): &Child, key: &str) -> Option<Vec<u8>> {
        secret.secret_bytes(key)
    }

    /// What a config has written, once that is up to date.
    pub fn of(config: &ObjectKey, view: &View) -> Pending<Vec<u8>> {
        let missing = |what| Code::ReferenceMissing.because(format!("{config} {what}"));
        let Some(claim) = view.claim_in(config, Claim::MAIN) else {
            view.await_object(config)?;
            return Err(missing("does not exist"));
        };
        if !claim.is_settled() {
            return Err(view.waiting_for(claim));
        }
        let secret = view.observe::<Child>(&Self::id(config)).known()?;
        secret.and_then(|it| Self::entry(it, Self::VALUE)).ok_or_else(|| missing("has been used"))
    }
}
