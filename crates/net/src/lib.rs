//! HTTPS for the drivers that have no SDK.
//!
//! A [`Transport`] carries one request, once, within a deadline, and follows no redirect. The
//! [`Network`] heeds `HTTPS_PROXY` and `NO_PROXY`. [`InProcess`] opens no socket.

mod network;
mod trust;

use std::pin::Pin;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use http::{Request, Response};

pub use self::network::Network;
pub use self::trust::{ClientCertificate, Thumbprints, Tls, Trust};

/// Carries requests.
#[async_trait]
pub trait Transport: Send + Sync {
    /// The answer to a request, whatever its status. The request's URI is absolute, and it may
    /// have a [`Deadline`] among its extensions.
    async fn send(&self, request: Request<Bytes>, tls: &Tls) -> Result<Response<Bytes>, Error>;
}

/// How long a whole exchange may take: twenty seconds, unless the request says otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Deadline(pub Duration);

/// Among a request's extensions: the proxy to use, if the environment names none.
#[derive(Clone, PartialEq, Eq)]
pub struct Proxy {
    /// As in `HTTPS_PROXY`. It may hold a password.
    pub url: String,
    /// As in `NO_PROXY`.
    pub bypass: String,
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The URL, the authority or the client certificate cannot be used. Nothing was sent.
    #[error("{0}")]
    Invalid(String),
    /// There was no connection. Nothing was sent.
    #[error("{0}")]
    Unreachable(String),
    /// The host refused or reset the connection. The request may have taken effect.
    #[error("{0}")]
    Rebuffed(String),
    /// The server's certificate is not trusted. Nothing was sent.
    #[error("{why}")]
    Untrusted {
        /// What is wrong with it.
        why: String,
        /// What the server showed.
        shown: Thumbprints,
    },
    /// The answer did not come. The request may have taken effect.
    #[error("{0}")]
    Lost(String),
}

/// What the function of an [`InProcess`] gives: `None` for a lost connection.
pub type Answer = Pin<Box<dyn Future<Output = Option<Response<Bytes>>> + Send>>;

/// Hands every request to a function, with its [`Tls`] among its extensions.
pub struct InProcess(Box<dyn Fn(Request<Bytes>) -> Answer + Send + Sync>);

impl InProcess {
    /// A transport that calls `send`.
    pub fn new(send: impl Fn(Request<Bytes>) -> Answer + Send + Sync + 'static) -> Self {
        Self(Box::new(send))
    }
}

#[async_trait]
impl Transport for InProcess {
    async fn send(&self, mut request: Request<Bytes>, tls: &Tls) -> Result<Response<Bytes>, Error> {
        request.extensions_mut().insert(tls.clone());
        let lost = || Error::Lost("the connection was lost".into());
        within(deadline(&request), async { self.0(request).await.ok_or_else(lost) }).await
    }
}

fn deadline(request: &Request<Bytes>) -> Duration {
    request.extensions().get::<Deadline>().map_or(Duration::from_secs(20), |it| it.0)
}

async fn within<T>(
    deadline: Duration,
    exchange: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    let late = |_| Err(Error::Lost(format!("no answer came within {}s", deadline.as_secs())));
    tokio::time::timeout(deadline, exchange).await.unwrap_or_else(late)
}
