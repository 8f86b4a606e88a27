//! SDK clients, one set for each account, role and region.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use aws_config::retry::RetryConfig;
use aws_config::timeout::TimeoutConfig;
use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_credential_types::Credentials;
use aws_credential_types::provider::SharedCredentialsProvider;
use kedge_plan::{Access, Arn, Fault, FaultKind};
use tokio::sync::OnceCell;

use crate::calls::{Answer, required};

/// The deadline of every call.
const DEADLINE: Duration = Duration::from_secs(30);

/// A session lasts an hour, and is replaced well before that.
const RENEW_AFTER: Duration = Duration::from_mins(30);

/// While STS does not answer, the old session serves up to this age.
const USABLE_FOR: Duration = Duration::from_mins(55);

/// A connection to AWS. Clones share their clients.
#[derive(Clone)]
pub struct Aws(Arc<Shared>);

struct Shared {
    config: SdkConfig,
    slots: Mutex<BTreeMap<Access, Slot>>,
}

#[derive(Default)]
struct Slot {
    session: Option<Arc<Session>>,
    /// The next attempt at a session. Calls that need one at the same time share it.
    opening: Arc<OnceCell<Result<Arc<Session>, Fault>>>,
}

struct Session {
    eks: aws_sdk_eks::Client,
    iam: aws_sdk_iam::Client,
    assumed_at: Option<SystemTime>,
}

impl Aws {
    /// Connects as the standard configuration chain says.
    pub async fn from_env() -> Self {
        Self::new(aws_config::defaults(BehaviorVersion::latest()).load().await)
    }

    pub(crate) fn new(config: SdkConfig) -> Self {
        let timeouts = TimeoutConfig::builder().connect_timeout(DEADLINE / 6);
        let config = config
            .into_builder()
            // The engine retries, knowing which calls are safe to repeat and with which token.
            .retry_config(RetryConfig::disabled())
            .timeout_config(timeouts.operation_timeout(DEADLINE).build())
            .build();
        Self(Arc::new(Shared { config, slots: Mutex::default() }))
    }

    pub(crate) fn config(&self) -> &SdkConfig {
        &self.0.config
    }

    pub(crate) async fn eks(&self, access: &Access) -> Result<aws_sdk_eks::Client, Fault> {
        Ok(self.session(access).await?.eks.clone())
    }

    pub(crate) async fn iam(&self, access: &Access) -> Result<aws_sdk_iam::Client, Fault> {
        Ok(self.session(access).await?.iam.clone())
    }

    async fn session(&self, access: &Access) -> Result<Arc<Session>, Fault> {
        let slots = || self.0.slots.lock().unwrap_or_else(PoisonError::into_inner);
        let now = self.config().time_source().unwrap_or_default().now();
        let held = |age| {
            let session = slots().get(access)?.session.clone();
            session.filter(|it| it.assumed_at.is_none_or(|time| now < time + age))
        };
        if let Some(session) = held(RENEW_AFTER) {
            return Ok(session);
        }
        let opening = slots().entry(access.clone()).or_default().opening.clone();
        let open = async || {
            let opened = self.open(access, now).await;
            let mut slots = slots();
            let slot = slots.entry(access.clone()).or_default();
            slot.session = opened.clone().ok().or(slot.session.take());
            slot.opening = Arc::default();
            opened
        };
        match opening.get_or_init(open).await.clone() {
            Err(fault) if fault.kind.is_transient() => held(USABLE_FOR).ok_or(fault),
            opened => opened,
        }
    }

    async fn open(&self, access: &Access, now: SystemTime) -> Result<Arc<Session>, Fault> {
        let region = Region::new(access.scope.region.clone());
        let mut config = self.config().to_builder().region(region).build();
        if let Some(role) = &access.role {
            let credentials = SharedCredentialsProvider::new(assume(&config, role).await?);
            config = config.into_builder().credentials_provider(credentials).build();
        }
        Ok(Arc::new(Session {
            eks: aws_sdk_eks::Client::new(&config),
            iam: aws_sdk_iam::Client::new(&config),
            assumed_at: access.role.as_ref().map(|_| now),
        }))
    }
}

async fn assume(config: &SdkConfig, role: &Arn) -> Result<Credentials, Fault> {
    let call = aws_sdk_sts::Client::new(config).assume_role().role_arn(role.as_str());
    let answer = call.role_session_name("kedge").send().await.of("sts:AssumeRole");
    let answer = answer.map_err(|fault| match fault.kind {
        // Not to be taken for the denial of one optional read.
        FaultKind::Denied => Fault { kind: FaultKind::Credentials, ..fault },
        _ => fault,
    })?;
    let keys = required(answer.credentials, "sts:AssumeRole")?;
    let token = Some(keys.session_token);
    Ok(Credentials::new(keys.access_key_id, keys.secret_access_key, token, None, "AssumeRole"))
}
