//! Requests over real connections.

use std::collections::VecDeque;
use std::error::Error as StdError;
use std::io::ErrorKind;
use std::net::IpAddr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use http::{Request, Response, Uri};
use http_body_util::{BodyExt, Full, Limited};
use hyper_rustls::HttpsConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::legacy::connect::{Connect, HttpConnector};
use hyper_util::client::legacy::{Client, ResponseFuture};
use hyper_util::client::proxy::matcher::Matcher;
use hyper_util::rt::{TokioExecutor, TokioTimer};

use crate::{Error, Proxy, Tls, Transport, deadline, trust, within};

/// A host behind a firewall drops packets and never says no.
const CONNECTING: Duration = Duration::from_secs(5);

/// Less than servers and load balancers commonly keep an idle connection for.
const IDLE: Duration = Duration::from_secs(25);

/// The largest answer, in bytes.
const LARGEST: usize = 64 << 20;

/// How many pools are kept. Each server, and each new client certificate, opens another.
const POOLS: usize = 128;

/// The connections to one server on one set of terms.
struct Pool {
    server: String,
    tls: Tls,
    via: Option<Proxy>,
    send: Box<dyn Fn(Request<Full<Bytes>>) -> ResponseFuture + Send>,
}

/// Reaches servers over the network, and keeps connections for the next request.
pub struct Network {
    proxies: Matcher,
    pools: Mutex<VecDeque<Pool>>,
}

impl Default for Network {
    fn default() -> Self {
        Self::new()
    }
}

impl Network {
    /// Takes its proxies from the environment.
    pub fn new() -> Self {
        Self { proxies: Matcher::from_env(), pools: Mutex::default() }
    }

    fn pools(&self) -> MutexGuard<'_, VecDeque<Pool>> {
        self.pools.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn start(&self, request: Request<Bytes>, tls: &Tls) -> Result<ResponseFuture, Error> {
        let server = server(request.uri());
        let has_own = || self.proxies.intercept(&Uri::from_static("https://any.invalid")).is_some();
        let via = request.extensions().get::<Proxy>().filter(|_| !has_own()).cloned();
        let mut pools = self.pools();
        let known =
            pools.iter().position(|it| it.server == server && it.tls == *tls && it.via == via);
        let pool = match known.and_then(|index| pools.remove(index)) {
            Some(pool) => pool,
            None => self.open(request.uri(), tls, via)?,
        };
        let answer = (pool.send)(request.map(Full::new));
        pools.push_front(pool);
        pools.truncate(POOLS);
        Ok(answer)
    }

    fn open(&self, uri: &Uri, tls: &Tls, via: Option<Proxy>) -> Result<Pool, Error> {
        if uri.scheme_str() != Some("https") && !is_loopback(uri) {
            return Err(Error::Invalid("it is not https, and nothing is sent in the clear".into()));
        }
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        tcp.set_connect_timeout(Some(CONNECTING));
        // There is no certificate to check, and the sandbox's clusters have no real authority.
        if uri.scheme_str() != Some("https") {
            return Ok(Pool::new(uri, tls, via, tcp));
        }
        let config = tls.config()?;
        let named = via.clone().map(|it| Matcher::builder().https(it.url).no(it.bypass).build());
        let proxies = named.as_ref().unwrap_or(&self.proxies);
        let Some(proxy) = proxies.intercept(uri).filter(|_| !is_loopback(uri)) else {
            return Ok(Pool::new(uri, tls, via, HttpsConnector::from((tcp, config))));
        };
        if proxy.uri().scheme_str() != Some("http") {
            return Err(Error::Invalid("the proxy's URL must be http://".into()));
        }
        let mut tunnel = Tunnel::new(proxy.uri().clone(), tcp);
        if let Some(credentials) = proxy.basic_auth() {
            tunnel = tunnel.with_auth(credentials.clone());
        }
        Ok(Pool::new(uri, tls, via, HttpsConnector::from((tunnel, config))))
    }
}

impl Pool {
    fn new(
        uri: &Uri,
        tls: &Tls,
        via: Option<Proxy>,
        connector: impl Connect + Clone + Send + Sync + 'static,
    ) -> Self {
        let client = Client::builder(TokioExecutor::new())
            .pool_timer(TokioTimer::new())
            .pool_idle_timeout(IDLE)
            .build(connector);
        Self {
            server: server(uri),
            tls: tls.clone(),
            via,
            send: Box::new(move |it| client.request(it)),
        }
    }
}

#[async_trait]
impl Transport for Network {
    async fn send(&self, request: Request<Bytes>, tls: &Tls) -> Result<Response<Bytes>, Error> {
        let server = server(request.uri());
        let answer = within(deadline(&request), async {
            let response = self.start(request, tls)?.await.map_err(|error| {
                let sort = if error.is_connect() { Error::Unreachable } else { Error::Lost };
                let sort = if causes(&error).any(is_rebuff) { Error::Rebuffed } else { sort };
                causes(&error).find_map(trust::refusal).unwrap_or_else(|| sort(root_cause(&error)))
            })?;
            let (head, body) = response.into_parts();
            let body = Limited::new(body, LARGEST).collect().await;
            let body = body.map_err(|error| Error::Lost(root_cause(&*error)))?;
            Ok(Response::from_parts(head, body.to_bytes()))
        });
        let answer = answer.await;
        // The next request is not to go down a connection that has died silently.
        if let Err(Error::Lost(_) | Error::Rebuffed(_)) = answer {
            self.pools().retain(|pool| pool.server != server);
        }
        answer
    }
}

fn server(uri: &Uri) -> String {
    let authority = uri.authority().map(|it| it.as_str());
    format!("{}://{}", uri.scheme_str().unwrap_or_default(), authority.unwrap_or_default())
}

fn is_loopback(uri: &Uri) -> bool {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// An error and all beneath it. An I/O error's `source` skips the error that it wraps.
fn causes<'a>(
    error: &'a (dyn StdError + 'static),
) -> impl Iterator<Item = &'a (dyn StdError + 'static)> {
    std::iter::successors(Some(error), |&error| match error.downcast_ref::<std::io::Error>() {
        Some(io) => io.get_ref().map(|inner| inner as &dyn StdError),
        None => error.source(),
    })
}

fn is_rebuff(error: &(dyn StdError + 'static)) -> bool {
    let kind = error.downcast_ref().map(std::io::Error::kind);
    matches!(kind, Some(ErrorKind::ConnectionRefused | ErrorKind::ConnectionReset))
}

/// The outer errors only name the layers of the client.
fn root_cause(error: &(dyn StdError + 'static)) -> String {
    causes(error).last().map(ToString::to_string).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;

    use super::*;
    use crate::Trust;

    async fn get(url: &str, proxy: &TcpListener) -> Result<Response<Bytes>, Error> {
        let proxies = Matcher::builder().all(format!("http://{}", proxy.local_addr().unwrap()));
        let network = Network { proxies: proxies.build(), pools: Mutex::default() };
        let tls = Tls { trust: Trust::Insecure, client: None };
        network.send(Request::get(url).body(Bytes::new()).unwrap(), &tls).await
    }

    #[tokio::test]
    async fn a_proxy_is_asked_for_a_tunnel_and_nothing_is_sent_in_the_clear() {
        let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
        assert!(matches!(get("http://vcenter.invalid/sdk", &proxy).await, Err(Error::Invalid(_))));

        let listener = proxy.try_clone().unwrap();
        let asked = std::thread::spawn(move || {
            BufReader::new(listener.accept().unwrap().0).lines().next().unwrap().unwrap()
        });
        let answer = get("https://vcenter.invalid/sdk", &proxy).await;
        assert!(matches!(answer, Err(Error::Unreachable(_))));
        assert_eq!(asked.join().unwrap(), "CONNECT vcenter.invalid:443 HTTP/1.1");
    }

    #[tokio::test]
    async fn a_request_may_name_a_proxy_where_the_environment_has_none() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let via = Proxy { url: listener.local_addr().unwrap().to_string(), bypass: String::new() };
        let asked = std::thread::spawn(move || {
            BufReader::new(listener.accept().unwrap().0).lines().next().unwrap().unwrap()
        });
        let network = Network { proxies: Matcher::builder().build(), pools: Mutex::default() };
        let request = Request::get("https://bundles.invalid/").extension(via).body(Bytes::new());
        let tls = Tls { trust: Trust::Insecure, client: None };
        assert!(network.send(request.unwrap(), &tls).await.is_err());
        assert_eq!(asked.join().unwrap(), "CONNECT bundles.invalid:443 HTTP/1.1");
    }
}
