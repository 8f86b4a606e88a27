//! Why something cannot proceed.

use std::sync::Arc;

use jiff::Timestamp;
use kedge_api::summary::{Actor, Wait};

use crate::{ClaimKey, Code};

/// A value, or why it is not known yet.
pub type Pending<T> = Result<T, Cause>;

/// Why something cannot proceed. The model makes it a [`Wait`] by giving it a time.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause(Arc<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    code: Code,
    message: String,
    fix: String,
    actor: Actor,
    field: Option<String>,
    waits_for: Option<ClaimKey>,
    /// What is the matter at the end of a chain of waits.
    root: Option<String>,
}

impl Code {
    /// A cause with this code, and the code's usual fix and actor.
    pub fn because(self, message: impl Into<String>) -> Cause {
        Cause(Arc::new(Details {
            code: self,
            message: message.into(),
            fix: self.fix().into(),
            actor: self.actor(),
            field: None,
            waits_for: None,
            root: None,
        }))
    }
}

impl Cause {
    /// The wait for an object whose planning panicked with this payload.
    pub fn from_panic(payload: &(dyn std::any::Any + Send)) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
        Code::Internal.because(format!("planning failed: {}", text.unwrap_or("a panic")))
    }

    /// The stable code.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// What is the matter.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Who must act.
    pub fn actor(&self) -> Actor {
        self.0.actor
    }

    /// Gives a more precise fix than the code's own.
    pub fn fix(mut self, fix: impl Into<String>) -> Self {
        self.edit().fix = fix.into();
        self
    }

    /// Names the field of the manifest that it concerns, unless one is named already.
    pub fn at(mut self, field: &str) -> Self {
        self.edit().field.get_or_insert_with(|| field.into());
        self
    }

    /// Says that someone other than the code's usual actor must act.
    pub fn on(mut self, actor: Actor) -> Self {
        self.edit().actor = actor;
        self
    }

    /// Calls something by another name in the message.
    pub(crate) fn naming(mut self, old: &str, new: &str) -> Self {
        self.edit().message = self.0.message.replace(old, new);
        self
    }

    pub(crate) fn behind(mut self, claim: &ClaimKey) -> Self {
        self.edit().waits_for = Some(claim.clone());
        self
    }

    /// Adds what the user must see to, further down the chain.
    pub(crate) fn rooted_in(mut self, root: &str) -> Self {
        self.edit().message = format!("{}: {root}", self.0.message);
        self.edit().root = Some(root.into());
        self.on(Actor::User)
    }

    fn edit(&mut self) -> &mut Details {
        Arc::make_mut(&mut self.0)
    }

    pub(crate) fn root(&self) -> &str {
        self.0.root.as_deref().unwrap_or(&self.0.message)
    }

    pub(crate) fn waits_for(&self) -> Option<&ClaimKey> {
        self.0.waits_for.as_ref()
    }

    pub(crate) fn since(&self, since: Timestamp) -> Wait {
        let Details { code, message, fix, actor, field, waits_for, .. } = (*self.0).clone();
        let waits_for = waits_for.map(|claim| claim.object.clone());
        let pace = code.pace();
        Wait { code: code.as_str().into(), message, fix, actor, field, waits_for, since, pace }
    }
}
