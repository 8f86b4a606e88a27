//! Drivers for vSphere: a narrow client of vCenter's SOAP API, and of its REST API for tags.
//!
//! The crate `vim_rs` has the whole API in 928,000 lines, and its support of SOAP is experimental.
//! Kedge needs some twenty calls, and vcsim, which it is tested against, speaks only SOAP. So the
//! messages are written here, as trees of elements. vCenter refuses elements that are out of
//! order: each list follows the API's WSDL.

mod checks;
mod occupant;
mod placement;
mod policy;
mod properties;
mod session;
mod soap;
mod tags;
mod tree;
mod vm;
mod xml;

use std::sync::Arc;

use async_trait::async_trait;
use kedge_net::Transport;
use kedge_plan::driver::{Drivers, Observer, Sighting};
use kedge_plan::resources::vsphere::{Fleet, Inventory, Occupant, Trace, Vcenter, VirtualMachine};
use kedge_plan::{Access, ResourceId};

use self::occupant::Probe;
use self::session::Clients;

/// The way into every vCenter. Clones share their sessions.
#[derive(Clone)]
pub struct Vsphere(Arc<Clients>);

impl Vsphere {
    /// Signs in nowhere until something is read.
    pub fn new(transport: Arc<dyn Transport>) -> Self {
        Self(Arc::new(Clients::new(transport)))
    }

    /// Adds its drivers to others.
    pub fn join(self, drivers: Drivers) -> Drivers {
        drivers
            .resource::<VirtualMachine>(self.clone())
            .lookup::<Fleet>(self.clone())
            .lookup::<Trace>(self.clone())
            .lookup::<Inventory>(self.clone())
            .lookup::<Occupant>(Probe(self.0.transport.clone()))
            .lookup::<Vcenter>(self)
    }

    /// Ends every session. vCenter would keep each for half an hour, and allows only so many.
    pub async fn close(&self) {
        self.0.close().await;
    }
}

#[async_trait]
impl Observer<Vcenter> for Vsphere {
    async fn observe(&self, access: &Access, _: &ResourceId) -> Sighting<Vcenter> {
        let client = self.0.client(access).await?;
        let session = client.session().await?;
        // Only a call shows that the session is still good.
        client.object(&session.root, &["name"]).await?;
        Ok(Some(Vcenter { version: session.version.clone() }))
    }
}
