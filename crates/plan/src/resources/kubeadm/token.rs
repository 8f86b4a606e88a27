//! The token with which one machine joins its cluster.
//!
//! It is in the machine's user data, where others may see it. So it lasts for minutes, is kept
//! alive only while the machine has yet to join, and expires by itself if Kedge stops.

use std::fmt;

use jiff::{SignedDuration, Timestamp};
use sha2::{Digest, Sha256};

use crate::{Arn, Observable, Pending, Planner, Resource, ResourceId, Step};

/// How long a token lasts at most.
const LIFETIME: SignedDuration = SignedDuration::from_mins(20);

/// What is left of it when it is prolonged.
const MARGIN: SignedDuration = SignedDuration::from_mins(10);

/// Expiry moves in steps of this many seconds, so that a retry is the same step.
const GRAIN: i64 = 300;

/// A bootstrap token. Only its ID shows.
#[derive(Clone, PartialEq)]
pub struct TokenText {
    /// Its six public characters.
    pub id: String,
    /// Its sixteen secret ones.
    pub secret: String,
}

impl TokenText {
    /// The token that follows from a random seed.
    pub fn from_seed(seed: &[u8]) -> Self {
        let digits = Sha256::digest(seed);
        let word = |bytes: &[u8]| {
            bytes.iter().filter_map(|byte| char::from_digit(u32::from(byte % 36), 36)).collect()
        };
        Self { id: word(&digits[..6]), secret: word(&digits[6..22]) }
    }

    /// As kubeadm takes it.
    pub fn reveal(&self) -> String {
        format!("{}.{}", self.id, self.secret)
    }
}

impl fmt::Debug for TokenText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Token({})", self.id)
    }
}

/// A bootstrap token's Secret in a workload cluster.
#[derive(Clone, Debug, PartialEq)]
pub struct JoinToken {
    /// Its proof of ownership.
    pub owner: Option<String>,
    /// When it ends.
    pub expires: Option<Timestamp>,
}

/// What the driver can do to a token.
#[derive(Clone, Debug, PartialEq)]
pub enum TokenAction {
    /// Makes it, with this proof of ownership, to last until this time.
    Create(TokenText, String, Timestamp),
    /// Gives it this proof of ownership.
    Adopt(String),
    /// Has it last until this time.
    Prolong(Timestamp),
    /// Deletes it.
    Delete,
}

impl JoinToken {
    /// A token in a cluster.
    pub fn id(cluster: &ResourceId, token: &TokenText) -> ResourceId {
        cluster.part::<Self>(&token.id)
    }
}

fn expiry(now: Timestamp) -> Timestamp {
    let start = now.as_second() - now.as_second() % GRAIN;
    Timestamp::UNIX_EPOCH + SignedDuration::from_secs(start) + LIFETIME
}

impl Observable for JoinToken {
    const KIND: &'static str = "workload-join-token";
}

impl Resource for JoinToken {
    const NOUN: &'static str = "join token";
    const SHORT_LIVED: bool = true;
    const IS_CONSISTENT: bool = true;
    type Wanted = TokenText;
    type Action = TokenAction;

    fn owner(&self) -> Option<&str> {
        self.owner.as_deref()
    }

    fn incarnation(&self) -> String {
        String::new()
    }

    fn arn(&self) -> Option<&Arn> {
        None
    }

    fn create(wanted: &TokenText, cx: &mut Planner<Self>) -> Pending<Step<TokenAction>> {
        let action = TokenAction::Create(wanted.clone(), cx.owner.into(), expiry(cx.view.now()));
        Ok(Step::new("make a token for the machine to join with", action, Vec::new()))
    }

    fn adopt(&self, owner: &str) -> TokenAction {
        TokenAction::Adopt(owner.into())
    }

    fn update(&self, _: &TokenText, _: &mut Planner<Self>) -> Pending<()> {
        Ok(())
    }

    fn renewal(&self, cx: &mut Planner<Self>) -> Option<(Timestamp, Step<TokenAction>)> {
        let is_needed = cx.view.declared(cx.id).is_some_and(|it| !it.is_deleting());
        let expires = self.expires.filter(|_| is_needed && self.owner() == Some(cx.owner))?;
        let action = TokenAction::Prolong(expiry(cx.view.now()));
        Some((expires - MARGIN, Step::new(format!("prolong {}", cx.id), action, Vec::new())))
    }

    fn delete(&self, _: Option<&TokenText>, _: &mut Planner<Self>) -> Pending<Step<TokenAction>> {
        Ok(Step::new("remove the machine's join token", TokenAction::Delete, Vec::new()))
    }

    fn predict(_: &ResourceId, before: Option<Self>, action: &TokenAction) -> Option<Self> {
        match action.clone() {
            TokenAction::Create(_, owner, end) => {
                Some(Self { owner: Some(owner), expires: Some(end) })
            }
            TokenAction::Adopt(owner) => Some(Self { owner: Some(owner), ..before? }),
            TokenAction::Prolong(end) => Some(Self { expires: Some(end), ..before? }),
            TokenAction::Delete => None,
        }
    }
}
