//! The way to an API server, and what can go wrong on it.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::AsyncBufRead;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::core::Status;
use kube::{Client, Config};
use tokio::sync::Semaphore;

use super::OpenError;
use crate::Error;

/// Half of what the engine gives a write, which is a read and a patch.
const DEADLINE: Duration = Duration::from_secs(15);

/// Each call that is under way takes a connection of its own.
const MOST_CALLS: usize = 48;

/// A request, unless it could not be built.
pub(super) type Request = Result<http::Request<Vec<u8>>, kube::core::request::Error>;

/// Where the address and the credentials come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A kubeconfig.
    Kubeconfig {
        /// The file; by default those in `KUBECONFIG`, or else `~/.kube/config`.
        file: Option<PathBuf>,
        /// The context; by default the current one.
        context: Option<String>,
    },
    /// The ServiceAccount of the pod that this process runs in.
    InCluster,
}

/// A client of one API server. It displays as the server's address.
#[derive(Clone)]
pub struct Connection {
    client: Client,
    server: String,
    calls: Arc<Semaphore>,
}

/// Why a call failed.
#[derive(Debug)]
pub(super) enum Failure {
    /// The server said no.
    Denied(Box<Status>),
    /// There was no answer, or none that could be read.
    Unanswered(String),
}

impl Connection {
    /// Reads the configuration. It does not call the server.
    pub async fn open(source: &Source) -> Result<Self, OpenError> {
        let config = match source {
            Source::InCluster => {
                Config::incluster().map_err(|error| OpenError::NotInCluster(causes(&error)))?
            }
            Source::Kubeconfig { file, context } => {
                let unusable = |error| OpenError::Kubeconfig(causes(&error));
                let read = file.as_ref().map_or_else(Kubeconfig::read, Kubeconfig::read_from);
                let options = KubeConfigOptions { context: context.clone(), ..Default::default() };
                let config = Config::from_custom_kubeconfig(read.map_err(unusable)?, &options);
                config.await.map_err(unusable)?
            }
        };
        let server = config.cluster_url.to_string().trim_end_matches('/').into();
        let client = Client::try_from(config).map_err(|it| OpenError::Kubeconfig(causes(&it)))?;
        Ok(Self { client, server, calls: Semaphore::new(MOST_CALLS).into() })
    }

    /// The client. Its own calls have no deadline.
    pub fn client(&self) -> Client {
        self.client.clone()
    }

    /// The body of the answer.
    pub(super) async fn call(&self, request: Request) -> Result<String, Failure> {
        let _place = self.calls.acquire().await;
        in_time(self.client.request_text(request.map_err(kube::Error::BuildRequest)?)).await
    }

    /// The body of the answer as it comes. Only its start has a deadline.
    pub(super) async fn stream(
        &self,
        request: Request,
    ) -> Result<impl AsyncBufRead + use<>, Failure> {
        in_time(self.client.request_stream(request.map_err(kube::Error::BuildRequest)?)).await
    }

    /// A failure that is no one object's fault.
    pub(super) fn unavailable(&self, failure: &Failure) -> Error {
        Error::Unavailable(match failure {
            Failure::Denied(status) if status.code == 401 => {
                format!("the API server at {self} does not accept the credentials")
            }
            Failure::Denied(status) => {
                format!("the API server at {self} answered: {}", status.message)
            }
            Failure::Unanswered(why) => format!("cannot reach the API server at {self}: {why}"),
        })
    }

    /// Says that the server lacks the CRD of that name.
    pub(super) fn not_installed(&self, crd: &str) -> Error {
        Error::Unavailable(format!("the cluster at {self} has no CRD {crd}; run `kedge install`"))
    }
}

impl fmt::Display for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.server)
    }
}

impl Failure {
    /// The HTTP status, if there was an answer.
    pub fn code(&self) -> Option<u16> {
        match self {
            Self::Denied(status) => Some(status.code),
            Self::Unanswered(_) => None,
        }
    }

    /// The plural of what was not found, if that is an object. A 404 for a kind names none.
    pub fn missing(&self) -> Option<&str> {
        let Self::Denied(status) = self else { return None };
        let details = status.details.as_ref().filter(|it| !it.name.is_empty())?;
        (status.code == 404).then_some(&details.kind)
    }

    /// Whether the server does not serve the kind.
    pub fn is_unknown_kind(&self) -> bool {
        self.code() == Some(404) && self.missing().is_none()
    }
}

impl From<kube::Error> for Failure {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => Self::Denied(status),
            error => {
                // The outer errors only name the layers of the client.
                let chain =
                    std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source());
                Self::Unanswered(chain.last().map(ToString::to_string).unwrap_or_default())
            }
        }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        // serde's own words may quote a value, which could be a Secret's.
        let (line, column) = (error.line(), error.column());
        Self::Unanswered(format!("its answer is not Kubernetes' JSON (at {line}:{column})"))
    }
}

async fn in_time<T>(call: impl Future<Output = kube::Result<T>>) -> Result<T, Failure> {
    let late = |_| Failure::Unanswered(format!("no answer within {}s", DEADLINE.as_secs()));
    Ok(tokio::time::timeout(DEADLINE, call).await.map_err(late)??)
}

/// An error and its causes. A YAML error goes on to quote the file, with its keys, so only first
/// lines are kept.
fn causes(error: &dyn std::error::Error) -> String {
    let mut text = String::new();
    for cause in std::iter::successors(Some(error), |it| it.source()) {
        let words = cause.to_string();
        let line = words.lines().next().unwrap_or_default();
        if !text.contains(line) {
            text = if text.is_empty() { line.into() } else { format!("{text}: {line}") };
        }
    }
    text
}
