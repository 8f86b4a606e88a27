//! A finalizer on somebody else's Secret, for as long as an object needs what is in it.
//!
//! Deleting a whole file asks for the Secret to go along with the cluster that takes its keys to
//! delete. Only a finalizer keeps those keys through a restart.

use jiff::{SignedDuration, Timestamp};
use kedge_api::{GroupKind, ObjectKey};

use crate::{Arn, Code, Observable, Pending, Planner, Resource, ResourceId, Scope, Step, digest};

/// A Secret whose holder's deletion has not followed within this time was meant to go alone: to
/// revoke its keys, or to make way for new ones.
const GRACE: SignedDuration = SignedDuration::from_secs(30);

/// The finalizer is there.
#[derive(Clone, Debug, PartialEq)]
pub struct Hold;

/// The Secret to hold.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedHold {
    /// When its deletion was asked for.
    pub deleted_at: Option<Timestamp>,
}

/// What the driver can do to the finalizer.
#[derive(Clone, Debug, PartialEq)]
pub enum HoldAction {
    /// Puts it on.
    Take,
    /// Takes it off.
    Release,
}

impl Hold {
    /// The hold on a Secret for the object of this name. None of the names has a space in it.
    pub fn id(secret: &ObjectKey, holder: &str) -> ResourceId {
        ResourceId::new::<Self>(Scope::default(), &format!("on {secret} for {holder}"))
    }

    /// The Secret, and the finalizer. Each holder has its own, so that they can share a Secret.
    pub fn place(id: &ResourceId) -> (ObjectKey, String) {
        let mut words = id.name.split([' ', '/']);
        let [_, _, namespace, name, _, holder] = [(); 6].map(|()| words.next().unwrap_or_default());
        (GroupKind::SECRET.key(namespace, name), format!("kedge/in-use-{}", &digest(holder)[..12]))
    }

    fn release(id: &ResourceId) -> Step<HoldAction> {
        Step::new(format!("let {} go", Self::place(id).0), HoldAction::Release, Vec::new())
    }
}

impl Observable for Hold {
    const KIND: &'static str = "store-hold";
}

impl Resource for Hold {
    const NOUN: &'static str = "finalizer";
    const TAKES_TAGS: bool = false;
    type Wanted = WantedHold;
    type Action = HoldAction;

    fn owner(&self) -> Option<&str> {
        None
    }

    fn incarnation(&self) -> String {
        Self::KIND.into()
    }

    fn arn(&self) -> Option<&Arn> {
        None
    }

    fn create(wanted: &WantedHold, cx: &mut Planner<Self>) -> Pending<Step<HoldAction>> {
        let (secret, _) = Self::place(cx.id);
        if wanted.deleted_at.is_some() {
            return Err(Code::ReferenceMissing.because(format!("{secret} is being deleted")));
        }
        Ok(Step::new(format!("keep {secret} while it is needed"), HoldAction::Take, Vec::new()))
    }

    fn adopt(&self, _: &str) -> HoldAction {
        HoldAction::Take
    }

    fn unmark(&self, cx: &mut Planner<Self>) -> Pending<()> {
        cx.step(Self::release(cx.id));
        Ok(())
    }

    fn update(&self, wanted: &WantedHold, cx: &mut Planner<Self>) -> Pending<()> {
        match wanted.deleted_at.map(|time| time + GRACE) {
            Some(time) if cx.view.now() < time => cx.wake_at(time),
            Some(_) => cx.step(Self::release(cx.id)),
            None => {}
        }
        Ok(())
    }

    fn delete(&self, _: Option<&WantedHold>, cx: &mut Planner<Self>) -> Pending<Step<HoldAction>> {
        Ok(Self::release(cx.id))
    }

    fn predict(_: &ResourceId, _: Option<Self>, action: &HoldAction) -> Option<Self> {
        (*action == HoldAction::Take).then_some(Self)
    }
}
