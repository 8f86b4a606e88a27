//! Whether something answers at the endpoint that a new cluster is to have.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use http::Request;
use kedge_net::{Deadline, Tls, Transport, Trust};
use kedge_plan::driver::{Observer, Sighting};
use kedge_plan::resources::vsphere::Occupant;
use kedge_plan::{Access, ResourceId};

/// An unused address is silent, so every creation waits this long.
const PATIENCE: Duration = Duration::from_secs(3);

/// Asks once, and sends no credentials.
pub(crate) struct Probe(pub Arc<dyn Transport>);

#[async_trait]
impl Observer<Occupant> for Probe {
    async fn observe(&self, _: &Access, id: &ResourceId) -> Sighting<Occupant> {
        let request = Request::get(format!("https://{}/livez", id.name));
        let Ok(request) = request.extension(Deadline(PATIENCE)).body(Bytes::new()) else {
            return Ok(None);
        };
        let tls = Tls { trust: Trust::Insecure, client: None };
        Ok(self.0.send(request, &tls).await.ok().map(|_| Occupant))
    }
}
