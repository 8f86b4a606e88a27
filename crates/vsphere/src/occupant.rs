//! Whether something answers at the endpoint that a new cluster is to have.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use http::Request;
use kedge_net::{Deadline, Error, Tls, Transport, Trust};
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
        let answer = self.0.send(request, &tls).await;
        Ok(answer.err().is_none_or(|error| is_from_a_host(&error)).then_some(Occupant))
    }
}

/// Only a host that has the address turns a connection down, and kube-vip would take it from that.
fn is_from_a_host(error: &Error) -> bool {
    matches!(error, Error::Rebuffed(_) | Error::Untrusted { .. })
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use kedge_net::Network;
    use kedge_plan::Scope;

    use super::*;

    #[tokio::test]
    async fn a_host_that_refuses_the_connection_has_the_address() {
        let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let id = ResourceId::new::<Occupant>(Scope::default(), &closed.to_string());
        let found = Probe(Arc::new(Network::new())).observe(&Access::default(), &id).await;
        assert_eq!(found.unwrap(), Some(Occupant));
    }
}
