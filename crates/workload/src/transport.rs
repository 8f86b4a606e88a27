//! Carrying one request to an API server.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use http::{Request, Response, Uri};
use kedge_net::{Tls, Trust};
use kedge_plan::driver::ApiServer;

use crate::Workload;

impl Workload {
    /// The answer, or why there is none. The request's URI is a path. One that signs in with a
    /// certificate has a [`Tls`] among its extensions.
    pub(crate) async fn send(
        &self,
        server: &ApiServer,
        mut request: Request<Bytes>,
    ) -> Result<Response<Bytes>, String> {
        let uri = format!("{}{}", server.url, request.uri()).parse::<Uri>();
        *request.uri_mut() = uri.map_err(|error| error.to_string())?;
        let tls = request.extensions_mut().remove::<Tls>().unwrap_or_else(|| trusting(server));
        self.transport.send(request, &tls).await.map_err(|error| error.to_string())
    }
}

/// An authority that cannot be read vouches for nobody.
fn trusting(server: &ApiServer) -> Tls {
    let pem = BASE64_STANDARD.decode(&server.authority).unwrap_or_default();
    Tls { trust: Trust::Authority(String::from_utf8(pem).unwrap_or_default()), client: None }
}
