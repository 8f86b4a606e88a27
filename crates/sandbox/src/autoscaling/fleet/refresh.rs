//! Instance refreshes. They go by EC2's health and by lifecycle hooks, and know nothing of Nodes.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::calls::change;
use super::member::{Member, Phase};
use super::{Fleet, Source, activity};
use crate::autoscaling::{GROUP, Group};
use crate::context::Context;
use crate::iam::date;
use crate::wire::{Answer, ApiError, Input};

/// How long a refresh goes on while no launch leads to an instance in service.
const PATIENCE: SignedDuration = SignedDuration::from_hours(1);
const KEPT: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Status {
    Pending,
    InProgress,
    Cancelling,
    Successful,
    Failed,
    Cancelled,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Refresh {
    id: String,
    status: Status,
    started: Timestamp,
    ended: Option<Timestamp>,
    /// Percentages of the desired capacity.
    min_healthy: usize,
    max_healthy: Option<usize>,
    /// In seconds.
    warm_up: usize,
    skips_matching: bool,
    /// What the group launches from while it runs, and after it if it succeeds.
    pub desired: Option<Source>,
    /// The instances that it has yet to replace, and how many there were.
    stale: BTreeSet<String>,
    total: usize,
    /// Whether a cancellation waits for launches and terminations that are under way.
    waits_to_cancel: bool,
}

impl Refresh {
    /// How many instances a group of this size may have too few, and too many. If the percentages
    /// leave no room, one goes first, unless they ask for launching first.
    fn leeway(&self, desired: usize) -> (usize, usize) {
        let fewer = desired - (desired * self.min_healthy).div_ceil(100);
        match (fewer, desired * self.max_healthy.unwrap_or(100) / 100 - desired) {
            (0, 0) if self.min_healthy == 100 || self.max_healthy > Some(100) => (0, 1),
            (0, 0) => (1, 0),
            leeway => leeway,
        }
    }

    fn render(&self, group: &str) -> Value {
        let done = (100 * (self.total - self.stale.len())).checked_div(self.total).unwrap_or(100);
        let reason = "New instances failed to launch, or to come into service, for an hour.";
        json!({
            GROUP: group,
            "DesiredConfiguration": self.desired.as_ref().map(Source::render),
            "EndTime": self.ended.map(date),
            "InstanceRefreshId": self.id,
            "InstancesToUpdate": self.stale.len(),
            "PercentageComplete": done,
            "Preferences": {
                "InstanceWarmup": self.warm_up,
                "MaxHealthyPercentage": self.max_healthy,
                "MinHealthyPercentage": self.min_healthy,
                "SkipMatching": self.skips_matching,
            },
            "StartTime": date(self.started),
            "Status": self.status,
            "StatusReason": (self.status == Status::Failed).then_some(reason),
        })
    }
}

impl Fleet {
    /// The refresh that is running.
    pub(super) fn refresh(&self) -> Option<&Refresh> {
        self.refreshes.front().filter(|it| it.ended.is_none())
    }

    /// Takes a running refresh a step on, and says how many more instances than desired it needs.
    pub(super) fn follow_refresh(&mut self, cx: &mut Context, group: &Group) -> usize {
        let Some(mut refresh) = self.refresh().cloned() else { return 0 };
        let now = cx.now();
        refresh.stale.retain(|id| self.staying().any(|it| it.id == *id));
        let is_ready = |it: &Member| {
            let is_warm = now.duration_since(it.since).as_secs() >= refresh.warm_up as i64;
            it.phase == Phase::InService
                && it.is_healthy
                && (is_warm || refresh.stale.contains(&it.id))
        };
        let ready = self.members.iter().filter(|it| is_ready(it)).count();
        let is_calm = self.members.iter().all(|it| it.phase == Phase::InService);
        let troubled = self.troubled_since.map(|it| now.duration_since(it.max(refresh.started)));
        refresh.status = match refresh.status {
            Status::Cancelling if refresh.waits_to_cancel && !is_calm => Status::Cancelling,
            Status::Cancelling => Status::Cancelled,
            _ if refresh.stale.is_empty() && is_calm && ready >= self.desired => Status::Successful,
            _ if troubled >= Some(PATIENCE) => Status::Failed,
            _ => Status::InProgress,
        };
        let mut surge = 0;
        match refresh.status {
            Status::InProgress => surge = self.replace_some(cx, group, &mut refresh, ready),
            Status::Pending | Status::Cancelling => {}
            Status::Successful | Status::Failed | Status::Cancelled => refresh.ended = Some(now),
        }
        if let (Status::Successful, Some(desired)) = (refresh.status, &refresh.desired) {
            self.source = desired.clone();
        }
        self.refreshes[0] = refresh;
        surge
    }

    /// Terminates as many stale instances as can be spared, once the last batch has gone.
    fn replace_some(
        &mut self,
        cx: &mut Context,
        group: &Group,
        refresh: &mut Refresh,
        ready: usize,
    ) -> usize {
        let (fewer, more) = refresh.leeway(self.desired);
        let is_free = ["InstanceRefresh", "Launch", "Terminate"].iter().all(|it| self.does(it));
        if !is_free || self.members.iter().any(Member::is_leaving) {
            return self.staying().count().saturating_sub(self.desired).min(more);
        }
        for _ in 0..(ready + fewer).saturating_sub(self.desired) {
            let next = self.members.iter().position(|it| refresh.stale.contains(&it.id));
            let Some(index) = next else { break };
            refresh.stale.remove(&self.members[index].id);
            self.dismiss(cx, group, index, "an instance refresh took an instance out of service");
        }
        more.min(refresh.stale.len())
    }
}

pub fn start(cx: &mut Context, input: &Input) -> Answer {
    change(cx, input, |cx, _, fleet| {
        if fleet.refresh().is_some() {
            let message = "An Instance Refresh is already in progress.";
            return Err(ApiError::new(400, "InstanceRefreshInProgress", message));
        }
        if input.text("Strategy").is_some_and(|it| it != "Rolling") {
            return Err(input.invalid("Strategy must be Rolling."));
        }
        let min_healthy = input.number("Preferences.MinHealthyPercentage", 0..=100)?;
        let max_healthy = input.number("Preferences.MaxHealthyPercentage", 100..=200)?;
        if max_healthy.is_some_and(|max| min_healthy.is_none_or(|min| max - min > 100)) {
            return Err(input.invalid(
                "MaxHealthyPercentage needs a MinHealthyPercentage that is at most 100 below it.",
            ));
        }
        let asked = input.part("DesiredConfiguration");
        let desired = asked.map(|it| fleet.source.changed(cx, &it)).transpose()?.flatten();
        let source = desired.as_ref().unwrap_or(&fleet.source);
        let current = source.current(cx).map_err(|it| input.invalid(it.message))?;
        let skips_matching = input.flag("Preferences.SkipMatching");
        let is_spared =
            |it: &Member| skips_matching && it.is_from(&current) && source.allows(&it.kind);
        let stale: BTreeSet<_> =
            fleet.staying().filter(|it| !is_spared(it)).map(|it| it.id.clone()).collect();
        let warm_up = input.number("Preferences.InstanceWarmup", 0..=i32::MAX as usize)?;
        let id = cx.fresh_uuid();
        fleet.refreshes.truncate(KEPT - 1);
        fleet.refreshes.push_front(Refresh {
            id: id.clone(),
            status: Status::Pending,
            started: cx.now(),
            ended: None,
            min_healthy: min_healthy.unwrap_or(90),
            max_healthy,
            warm_up: warm_up.unwrap_or(fleet.warm_up()),
            skips_matching,
            desired,
            total: stale.len(),
            stale,
            waits_to_cancel: true,
        });
        Ok(json!({"InstanceRefreshId": id}))
    })
}

pub fn cancel(cx: &mut Context, input: &Input) -> Answer {
    change(cx, input, |_, group, fleet| {
        let running = fleet.refreshes.front_mut();
        let running =
            running.filter(|it| matches!(it.status, Status::Pending | Status::InProgress));
        let refresh = running.ok_or_else(|| {
            let message =
                format!("No in progress or pending Instance Refresh found for {}", group.name);
            ApiError::new(400, "ActiveInstanceRefreshNotFound", message)
        })?;
        refresh.status = Status::Cancelling;
        refresh.waits_to_cancel = input.text("WaitForTransitioningInstances") != Some("false");
        Ok(json!({"InstanceRefreshId": refresh.id}))
    })
}

pub fn describe(cx: &mut Context, input: &Input) -> Answer {
    let name = input.required(GROUP)?;
    let views = super::find(cx, input)?.refreshes.iter().map(|it| it.render(name));
    activity::page(
        input,
        ("InstanceRefreshes", 50),
        ("InstanceRefreshId", "InstanceRefreshIds"),
        views,
    )
}
