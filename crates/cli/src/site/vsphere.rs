//! Real vCenters: who signs in to them, and the sessions of this process.

use std::env;
use std::sync::{Arc, LazyLock};

use kedge_net::Network;
use kedge_plan::Keys;
use kedge_vsphere::Vsphere;

/// A command plans and then applies, and one session with each vCenter is to serve for both.
pub static VSPHERE: LazyLock<Vsphere> = LazyLock::new(|| Vsphere::new(Arc::new(Network::new())));

/// The user of the environment, in the variables that EKS Anywhere reads.
pub(super) fn login() -> Option<Keys> {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let (id, secret) = (variable("EKSA_VSPHERE_USERNAME")?, variable("EKSA_VSPHERE_PASSWORD")?);
    Some(Keys { id, secret, token: None })
}
