//! Carrying one request to an API server.

use std::collections::BTreeMap;
use std::error::Error;
use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use futures::future::BoxFuture;
use http::{Request, Response, Uri};
use kedge_net::{Network, Tls, Transport as _};
use kedge_plan::ResourceId;
use kedge_plan::driver::ApiServer;
use kube::{Client, Config};

/// The deadline of every request.
const DEADLINE: Duration = Duration::from_secs(20);

/// A private endpoint, seen from outside, drops packets and never says no.
const CONNECTING: Duration = Duration::from_secs(4);

type Function = dyn Fn(Request<Bytes>) -> BoxFuture<'static, Option<Response<Bytes>>> + Send + Sync;

pub(crate) enum Transport {
    Network(Box<Connections>),
    Function(Box<Function>),
}

#[derive(Default)]
pub(crate) struct Connections {
    /// A client for each cluster that takes tokens. None holds credentials.
    clients: Mutex<BTreeMap<ResourceId, (ApiServer, Client)>>,
    /// Those that were made with a certificate, and serve only requests that have the same.
    signed: Network,
}

impl Transport {
    /// The answer, or why there is none. The request's URI is a path. One that signs in with a
    /// certificate has a [`Tls`] among its extensions.
    pub async fn send(
        &self,
        cluster: &ResourceId,
        server: &ApiServer,
        mut request: Request<Bytes>,
    ) -> Result<Response<Bytes>, String> {
        let exchange = async {
            let uri = format!("{}{}", server.url, request.uri()).parse::<Uri>();
            let uri = uri.map_err(|error| root_cause(&error))?;
            let clients = match (self, request.extensions().get::<Tls>().cloned()) {
                (Self::Network(network), None) => &network.clients,
                (Self::Network(network), Some(tls)) => {
                    *request.uri_mut() = uri;
                    return network.signed.send(request, &tls).await.map_err(|it| it.to_string());
                }
                (Self::Function(send), _) => {
                    *request.uri_mut() = uri;
                    return send(request).await.ok_or_else(|| "the connection was lost".into());
                }
            };
            let client = {
                let mut clients = clients.lock().unwrap_or_else(PoisonError::into_inner);
                if clients.get(cluster).is_none_or(|(known, _)| known != server) {
                    clients.insert(cluster.clone(), (server.clone(), connect(server)?));
                }
                clients[cluster].1.clone()
            };
            let response = client.send(request.map(Into::into)).await;
            let (head, body) = response.map_err(|error| root_cause(&error))?.into_parts();
            let body = body.collect_bytes().await.map_err(|error| root_cause(&error))?;
            Ok(Response::from_parts(head, body))
        };
        let late = |_| Err(format!("no answer came within {}s", DEADLINE.as_secs()));
        let answer = tokio::time::timeout(DEADLINE, exchange).await.unwrap_or_else(late);
        // The next request is not to go down a connection that has died silently.
        if let (Err(_), Self::Network(network)) = (&answer, self) {
            network.clients.lock().unwrap_or_else(PoisonError::into_inner).remove(cluster);
        }
        answer
    }
}

fn connect(server: &ApiServer) -> Result<Client, String> {
    let url: Uri = server.url.parse().map_err(|error| root_cause(&error))?;
    let authorities = match url.scheme_str() {
        Some("https") => certificates(&server.authority).ok_or("its CA cannot be read")?,
        _ if is_loopback(&url) => Vec::new(),
        _ => return Err("it is not https, and a token is never sent in the clear".into()),
    };
    let mut config = Config::new(url);
    (config.root_cert, config.connect_timeout) = (Some(authorities), Some(CONNECTING));
    config.default_retry = false;
    Client::try_from(config).map_err(|error| root_cause(&error))
}

fn is_loopback(url: &Uri) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// The certificates in a PEM file that is itself in base64.
fn certificates(authority: &str) -> Option<Vec<Vec<u8>>> {
    let pem = String::from_utf8(BASE64_STANDARD.decode(authority).ok()?).ok()?;
    let blocks = pem.split("-----BEGIN CERTIFICATE-----").skip(1);
    let bodies = blocks.filter_map(|block| block.split_once("-----END"));
    let decode = |body: &str| BASE64_STANDARD.decode(String::from_iter(body.split_whitespace()));
    bodies.map(|(body, _)| decode(body).ok()).collect()
}

/// The outer errors only name the layers of the client.
fn root_cause(error: &(dyn Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |error| (*error).source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Making a client sends nothing.
    #[tokio::test]
    async fn plain_http_is_for_loopback_alone() {
        let at = |url: &str| connect(&ApiServer { url: url.into(), authority: String::new() });
        assert!(at("http://127.0.0.1:1/prefix").is_ok());
        assert!(at("http://cluster.invalid").is_err_and(|why| why.contains("not https")));
    }
}
