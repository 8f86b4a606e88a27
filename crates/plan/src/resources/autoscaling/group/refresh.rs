//! Replacing the instances of earlier versions.
//!
//! A lifecycle hook keeps each new instance out of service until its Node is ready. The refresh
//! waits for that before it takes an old one away, so a bad template costs no working node.

use jiff::{SignedDuration, Timestamp};

use super::action::release;
use super::joining::Muster;
use super::settings::{LAUNCH, REFRESH, TERMINATE};
use super::{LifecycleHook, PoolAction, PoolGroup, Stage, WantedPoolGroup};
use crate::{Code, Pending, Planner, Step};

/// The name of the hook.
pub const JOIN_HOOK: &str = "kedge-join";

/// The pause after a refresh that AWS gave up.
const RETRY_AFTER: SignedDuration = SignedDuration::from_mins(5);

/// The note which says that the refresh is Kedge's own.
const STARTED: &str = "refreshing";

/// How fast a refresh goes.
#[derive(Clone, Debug, PartialEq)]
pub struct Pace {
    /// The percentage of the group that stays in service.
    pub min_healthy: i32,
    /// The percentage to which the group may grow.
    pub max_healthy: i32,
    /// The seconds that a new instance takes to settle, if not the group's own.
    pub warmup: Option<i32>,
}

/// An instance refresh.
#[derive(Clone, Debug, PartialEq)]
pub struct Refresh {
    /// Its ID.
    pub id: String,
    /// Where it stands.
    pub state: RefreshState,
}

/// Where a refresh stands.
#[derive(Clone, Debug, PartialEq)]
pub enum RefreshState {
    /// It is under way.
    Running,
    /// It is being cancelled or rolled back.
    Stopping,
    /// AWS gave it up at this time, for this reason.
    Failed(Timestamp, String),
    /// It is over.
    Ended,
}

impl Refresh {
    fn cancel(&self, why: &str, cx: &mut Planner<PoolGroup>) {
        let what = format!("cancel the refresh of {}, as {why}", cx.id);
        cx.step(Step::new(what, PoolAction::CancelRefresh(self.id.clone()), Vec::new()));
    }
}

impl PoolGroup {
    /// Whether a refresh is under way, or has yet to stop.
    pub fn is_refreshing(&self) -> bool {
        let state = self.refresh.as_ref().map(|it| &it.state);
        matches!(state, Some(RefreshState::Running | RefreshState::Stopping))
    }

    pub(super) fn running_refresh(&self) -> Option<&Refresh> {
        self.refresh.as_ref().filter(|it| it.state == RefreshState::Running)
    }

    pub(super) fn finish_refresh(&mut self) {
        let template = self.template().cloned();
        self.members.iter_mut().for_each(|member| member.template = template.clone());
        self.refresh = None;
    }

    /// Whether it launches the wanted version, and instances of others are to be replaced.
    pub fn is_due_to_roll(&self, wanted: &WantedPoolGroup) -> bool {
        wanted.rolls()
            && wanted.template.value.as_ref().is_ok_and(|it| self.template() == Some(it))
            && self.stale().next().is_some()
    }

    /// Starts, follows or cancels the refresh.
    pub(super) fn roll(
        &self,
        wanted: &WantedPoolGroup,
        muster: &Muster,
        cx: &mut Planner<Self>,
    ) -> Pending<()> {
        let ready = muster.on_probation.iter().filter(|it| muster.is_ready(it)).map(|it| &it.id);
        release(JOIN_HOOK, ready, |id| format!("put the instance {id} in service"), cx);

        let (id, stale) = (cx.id, self.stale().count());
        if let Some(refresh) = self.running_refresh()
            && let Some(why) = self.objection(wanted, muster, cx)
        {
            refresh.cancel(why, cx);
        }
        if self.is_refreshing() && muster.is_at_a_loss() {
            // The muster says why, and nothing is worth a quick poll.
            return Ok(());
        }
        if self.is_refreshing() {
            let message = format!("{id} is replacing its instances, and has {stale} old ones left");
            return Err(Code::Updating.because(message));
        }
        let Some(pace) = wanted.pace.as_ref().filter(|_| self.is_due_to_roll(wanted)) else {
            if stale > 0 && !wanted.rolls() {
                cx.warn(format!(
                    "{stale} instances run an earlier launch template, and stay: the spec \
                     disables or suspends their refresh"
                ));
            }
            cx.note(STARTED, ());
            return Ok(());
        };
        if muster.pause.is_some() || muster.is_at_a_loss() || self.suspended.contains_key(LAUNCH) {
            return Ok(());
        }
        self.await_retry(cx)?;
        cx.view.complete::<LifecycleHook>(&LifecycleHook::on(id, JOIN_HOOK))?;
        cx.note(STARTED, true);
        let after = self.refresh.as_ref().map(|it| it.id.clone());
        let what = format!("refresh {id}, replacing {stale} of its instances");
        cx.step(Step::new(what, PoolAction::StartRefresh(pace.clone(), after), Vec::new()));
        Ok(())
    }

    /// Readies it to be left alone. Without Kedge's hooks, a refresh would replace working nodes
    /// with any that boot.
    pub(super) fn unhand(&self, wanted: Option<&WantedPoolGroup>, cx: &mut Planner<Self>) {
        match (self.running_refresh().zip(cx.recall::<bool>(STARTED)), wanted) {
            (Some((refresh, _)), _) => {
                // Otherwise AWS would shed old instances in their place.
                let newcomers = self.live().filter(|it| it.stage != Stage::InService);
                newcomers.for_each(|it| it.terminate("which is not yet in service", cx));
                refresh.cancel("the group is retained", cx);
            }
            (None, Some(wanted)) => self.suspend_only(&wanted.suspended, None, cx),
            (None, None) => {}
        }
    }

    /// Why the refresh that is under way must stop.
    fn objection(
        &self,
        wanted: &WantedPoolGroup,
        muster: &Muster,
        cx: &Planner<Self>,
    ) -> Option<&'static str> {
        if wanted.pace.is_none() {
            return cx.recall::<bool>(STARTED).map(|_| "the spec disables it");
        }
        // A cancelled refresh leaves a group too large, and AWS sheds the oldest instances first.
        if muster.has_dismissals() {
            return None;
        }
        match &wanted.template.value {
            Ok(template) if self.template() != Some(template) => Some("its template has changed"),
            _ if muster.pause.is_some() => Some("its new instances do not join"),
            _ => None,
        }
    }

    fn await_retry(&self, cx: &mut Planner<Self>) -> Pending<()> {
        match self.refresh.as_ref().map(|it| &it.state) {
            Some(RefreshState::Failed(at, reason))
                if cx.view.now() < *at + RETRY_AFTER && !cx.view.is_prediction() =>
            {
                cx.wake_at(*at + RETRY_AFTER);
                Err(Code::UpdateFailed
                    .because(format!("the refresh of {} failed: {reason}", cx.id)))
            }
            _ => Ok(()),
        }
    }

    /// Whether any instance has yet to come into service.
    pub fn has_newcomers(&self) -> bool {
        self.live().any(|member| member.stage != Stage::InService)
    }
}

impl WantedPoolGroup {
    /// Whether the user suspends any of these processes.
    pub(super) fn suspends(&self, processes: &[&str]) -> bool {
        processes.iter().any(|process| self.suspended.value.contains(*process))
    }

    /// Whether instances of earlier versions are replaced.
    pub(super) fn rolls(&self) -> bool {
        self.pace.is_some() && !self.suspends(&[LAUNCH, TERMINATE, REFRESH])
    }
}
