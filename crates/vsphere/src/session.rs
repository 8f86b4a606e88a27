//! Signing in once, for all who have the same credentials.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use futures::future::join_all;
use http::{Response, header, request};
use kedge_net::{Deadline, Error, Tls, Transport};
use kedge_plan::{Access, Fault, FaultKind, Keys, Trust};
use tokio::time::Instant;

use crate::soap::{Call, fault, garbled};
use crate::xml::{Reference, leaf};

/// How long a password that was refused is not tried again. By default, vCenter locks a user out
/// after five failures within three minutes.
const AFTER_REFUSAL: Duration = Duration::from_mins(5);

/// A large vCenter takes a while to list its VMs.
const DEADLINE: Duration = Duration::from_mins(1);

/// How long an exit is held up for the sake of signing out.
const FAREWELL: Duration = Duration::from_secs(3);

/// A client for each set of credentials. The password is a part of that, so that nobody gets into
/// a session by knowing only whose it is.
pub(crate) struct Clients {
    pub transport: Arc<dyn Transport>,
    all: Mutex<BTreeMap<Access, Arc<Client>>>,
}

/// One user of one vCenter.
pub(crate) struct Client {
    transport: Arc<dyn Transport>,
    server: String,
    tls: Tls,
    pub keys: Keys,
    /// It is held while signing in, so that all who need a session wait for the same one.
    pub state: tokio::sync::Mutex<State>,
    /// Where the VMs that are built were last found, by the names in their IDs.
    whereabouts: Mutex<BTreeMap<String, Reference>>,
}

#[derive(Default)]
pub(crate) struct State {
    session: Option<Arc<Session>>,
    /// The REST API has sessions of its own.
    pub tagging: Option<String>,
    refused_at: Option<Instant>,
    has_signed_in: bool,
}

/// A session of the SOAP API, and the objects that serve it.
pub(crate) struct Session {
    pub cookie: String,
    pub key: String,
    pub version: String,
    pub root: Reference,
    pub collector: Reference,
    pub views: Reference,
    pub authorization: Reference,
    manager: Reference,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Clients {
    pub fn new(transport: Arc<dyn Transport>) -> Self {
        Self { transport, all: Mutex::default() }
    }

    /// A client that has signed in.
    pub async fn client(&self, access: &Access) -> Result<Arc<Client>, Fault> {
        let keys = access.keys.as_ref().filter(|_| access.scope.is_vsphere()).ok_or_else(|| {
            fault(FaultKind::Credentials, "Login", "there are no credentials for vCenter")
        })?;
        let new = || Arc::new(Client::new(self.transport.clone(), access, keys));
        let client = lock(&self.all).entry(access.clone()).or_insert_with(new).clone();
        client.session().await?;
        if !std::mem::replace(&mut client.state.lock().await.has_signed_in, true) {
            let is_outdated = |other: &&Arc<Client>| {
                (&other.server, &other.keys.id) == (&client.server, &keys.id) && other.keys != *keys
            };
            let outdated = Vec::from_iter(lock(&self.all).values().filter(is_outdated).cloned());
            sign_out(outdated).await;
        }
        Ok(client)
    }

    pub async fn close(&self) {
        let all = std::mem::take(&mut *lock(&self.all));
        sign_out(all.into_values().collect()).await;
    }
}

async fn sign_out(clients: Vec<Arc<Client>>) {
    let all = join_all(clients.iter().map(|client| client.sign_out()));
    if tokio::time::timeout(FAREWELL, all).await.is_err() {
        tracing::debug!("vCenter did not answer in time, and will end the session itself");
    }
}

impl Client {
    fn new(transport: Arc<dyn Transport>, access: &Access, keys: &Keys) -> Self {
        let trust = match &access.trust {
            Trust::System => kedge_net::Trust::System,
            Trust::Thumbprint(thumbprint) => kedge_net::Trust::Thumbprint(thumbprint.clone()),
            Trust::Insecure => kedge_net::Trust::Insecure,
        };
        Self {
            transport,
            server: access.scope.account.clone(),
            tls: Tls { trust, client: None },
            keys: keys.clone(),
            state: Default::default(),
            whereabouts: Mutex::default(),
        }
    }

    pub fn whereabouts(&self) -> MutexGuard<'_, BTreeMap<String, Reference>> {
        lock(&self.whereabouts)
    }

    /// The session, which is opened if there is none.
    pub async fn session(&self) -> Result<Arc<Session>, Fault> {
        let mut state = self.state.lock().await;
        if let Some(session) = &state.session {
            return Ok(session.clone());
        }
        self.check_refusal(&state)?;
        let Some(session) = self.sign_in().await? else {
            return Err(self.note_refusal(&mut state));
        };
        Ok(state.session.insert(Arc::new(session)).clone())
    }

    /// Drops a session that has expired, unless another caller has replaced it already.
    pub async fn forget(&self, expired: &Arc<Session>) {
        self.state.lock().await.session.take_if(|session| Arc::ptr_eq(session, expired));
    }

    pub fn check_refusal(&self, state: &State) -> Result<(), Fault> {
        match state.refused_at.is_some_and(|at| at.elapsed() < AFTER_REFUSAL) {
            true => Err(self.refusal()),
            false => Ok(()),
        }
    }

    pub fn note_refusal(&self, state: &mut State) -> Fault {
        state.refused_at = Some(Instant::now());
        self.refusal()
    }

    fn refusal(&self) -> Fault {
        let Self { server, keys, .. } = self;
        let message = format!("vCenter {server} refuses the password of {}", keys.id);
        fault(FaultKind::Credentials, "Login", message)
    }

    /// `None` if the password is refused.
    async fn sign_in(&self) -> Result<Option<Session>, Fault> {
        let (method, this) =
            ("RetrieveServiceContent", &Reference::new("ServiceInstance", "ServiceInstance"));
        let (content, _) = self.exchange(&Call { method, this, arguments: &[] }, None).await?;
        let content = content.at("returnval");
        let object = |name| content.at(name).reference().ok_or_else(|| garbled(method));
        let mut session = Session {
            cookie: String::new(),
            key: String::new(),
            version: content.at("about.version").text.clone(),
            root: object("rootFolder")?,
            collector: object("propertyCollector")?,
            views: object("viewManager")?,
            authorization: object("authorizationManager")?,
            manager: object("sessionManager")?,
        };
        let arguments = &[leaf("userName", &self.keys.id), leaf("password", &self.keys.secret)];
        let call = Call { method: "Login", this: &session.manager, arguments };
        let (answer, cookie) = match self.exchange(&call, None).await {
            Err(failure) if failure.class == "InvalidLogin" => return Ok(None),
            answer => answer?,
        };
        session.key = answer.at("returnval.key").text.clone();
        session.cookie = cookie.ok_or_else(|| garbled("Login"))?;
        Ok(Some(session))
    }

    async fn sign_out(&self) {
        let (session, tagging) = {
            let mut state = self.state.lock().await;
            (state.session.take(), state.tagging.take())
        };
        if let Some(session) = session {
            let call = Call { method: "Logout", this: &session.manager, arguments: &[] };
            if let Err(failure) = self.exchange(&call, Some(&session.cookie)).await {
                tracing::debug!(error = %failure.fault, "cannot sign out of vCenter");
            }
        }
        if let Some(token) = tagging
            && let Err(error) = self.stop_tagging(&token).await
        {
            tracing::debug!(%error, "cannot sign out of vCenter");
        }
    }

    pub fn url(&self, path: &str) -> String {
        format!("https://{}{path}", self.server)
    }

    pub async fn send(
        &self,
        operation: &str,
        request: request::Builder,
        body: Bytes,
    ) -> Result<Response<Bytes>, Fault> {
        let server = &self.server;
        let request = request.header(header::USER_AGENT, "kedge").extension(Deadline(DEADLINE));
        let request = request.body(body).map_err(|error| {
            fault(FaultKind::Invalid, operation, format!("cannot call vCenter {server}: {error}"))
        })?;
        self.transport.send(request, &self.tls).await.map_err(|error| match error {
            Error::Untrusted { why, shown } => {
                let message = format!(
                    "vCenter {server} is not trusted: {why}; it shows {} (SHA-1) or {} (SHA-256)",
                    shown.sha1, shown.sha256
                );
                fault(FaultKind::Credentials, "trust", message)
            }
            Error::Invalid(why) => {
                fault(FaultKind::Invalid, operation, format!("cannot call vCenter {server}: {why}"))
            }
            Error::Unreachable(why) | Error::Rebuffed(why) | Error::Lost(why) => {
                let message = format!("vCenter {server} does not answer: {why}");
                fault(FaultKind::Unanswered, operation, message)
            }
        })
    }
}
