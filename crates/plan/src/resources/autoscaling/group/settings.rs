//! The settings of a group, and the processes that are suspended on it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Serialize;

use super::joining::Muster;
use super::{PoolAction, PoolGroup, WantedPoolGroup};
use crate::resources::eks::Names;
use crate::{Change, Field, Pending, Planner, Step, Verb};

/// The process that adds instances.
pub(super) const LAUNCH: &str = "Launch";

/// The process that takes them away.
pub(super) const TERMINATE: &str = "Terminate";

/// The process that carries out a refresh.
pub(super) const REFRESH: &str = "InstanceRefresh";

/// How a group is set up. In a change, what is not set stays as it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// What it launches.
    pub source: Option<Source>,
    /// Its subnets.
    pub subnets: Option<Names>,
    /// The fewest instances.
    pub min: Option<i32>,
    /// The most instances.
    pub max: Option<i32>,
    /// How many there should be.
    pub desired: Option<i32>,
    /// The seconds between two scaling activities.
    pub cooldown: Option<i32>,
    /// The seconds that a new instance takes to settle.
    pub warmup: Option<i32>,
    /// Whether spot instances are replaced once they are at risk.
    pub rebalance: Option<bool>,
}

/// What a group launches. AWS takes the two only together.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// The version of its launch template.
    pub template: TemplateVersion,
    /// Its mix of instances.
    pub mix: Option<Mix>,
}

/// One version of a launch template.
#[derive(Clone, Debug, PartialEq)]
pub struct TemplateVersion {
    /// The template's ID.
    pub id: String,
    /// The template's name.
    pub name: String,
    /// The version's number. Another tool may have set `$Latest`.
    pub number: String,
}

/// A mix of instance types, and of spot and on-demand instances.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Mix {
    /// The types, best first; none for the template's own.
    pub types: Vec<String>,
    /// How a type is picked for an on-demand instance.
    pub on_demand_strategy: String,
    /// How many of the first instances are on-demand.
    pub on_demand_base: i32,
    /// The percentage of the rest that is.
    pub on_demand_percentage: i32,
    /// How a type is picked for a spot instance.
    pub spot_strategy: String,
}

/// AWS's defaults.
impl Default for Mix {
    fn default() -> Self {
        Self {
            types: Vec::new(),
            on_demand_strategy: "prioritized".into(),
            on_demand_base: 0,
            on_demand_percentage: 100,
            spot_strategy: "lowest-price".into(),
        }
    }
}

impl Settings {
    pub(super) fn overlay(&mut self, change: &Self) {
        let (old, new) = (std::mem::take(self), change.clone());
        *self = Self {
            source: new.source.or(old.source),
            subnets: new.subnets.or(old.subnets),
            min: new.min.or(old.min),
            max: new.max.or(old.max),
            desired: new.desired.or(old.desired),
            cooldown: new.cooldown.or(old.cooldown),
            warmup: new.warmup.or(old.warmup),
            rebalance: new.rebalance.or(old.rebalance),
        };
    }
}

/// The settings of a new group.
pub(super) fn initial(
    wanted: &WantedPoolGroup,
    cx: &Planner<PoolGroup>,
    changes: &mut Vec<Change>,
) -> Pending<Settings> {
    let desired = wanted.desired.with(Some(wanted.desired.value.clone()?));
    let template = wanted.template.value.clone()?;
    Ok(Settings {
        source: Some(Source { template, mix: cx.initial(&wanted.mix, changes) }),
        subnets: cx.initial(&wanted.subnets.clone()?, changes),
        min: cx.initial(&wanted.min.some(), changes),
        max: cx.initial(&wanted.max.some(), changes),
        desired: cx.initial(&desired, changes),
        cooldown: Some(wanted.cooldown.value),
        warmup: Some(wanted.warmup.value),
        rebalance: Some(wanted.rebalance.value),
    })
}

fn propose(what: String, to: Settings, changes: Vec<Change>, cx: &mut Planner<PoolGroup>) {
    if !changes.is_empty() {
        cx.step(Step::new(what, PoolAction::Update(Box::new(to)), changes));
    }
}

impl PoolGroup {
    /// Brings all into line but its size.
    pub(super) fn configure(&self, wanted: &WantedPoolGroup, cx: &mut Planner<Self>) {
        let (has, mut changes) = (&self.settings, Vec::new());
        let subnets = cx.or_wait(wanted.subnets.clone()).unwrap_or_default();
        let to = Settings {
            source: self.next_source(wanted, cx, &mut changes),
            subnets: cx.changed(&subnets, has.subnets.as_ref(), &mut changes),
            cooldown: cx.changed(&wanted.cooldown.some(), has.cooldown.as_ref(), &mut changes),
            warmup: cx.changed(&wanted.warmup.some(), has.warmup.as_ref(), &mut changes),
            rebalance: cx.changed(&wanted.rebalance.some(), has.rebalance.as_ref(), &mut changes),
            ..Settings::default()
        };
        // Upstream's groups launch `$Latest`. With its number, a new version waits for its turn.
        if matches!(&changes[..], [only] if only.from == "$Latest") {
            let what = format!("have {} name its template's version by number", cx.id);
            let step = Step::new(what, PoolAction::Update(Box::new(to)), changes);
            return cx.step(Step { verb: Verb::Adopt, ..step });
        }
        propose(format!("update {}", cx.id), to, changes, cx);
    }

    /// A refresh would go on replacing what it set out to, so it is cancelled first.
    fn next_source(
        &self,
        wanted: &WantedPoolGroup,
        cx: &mut Planner<Self>,
        changes: &mut Vec<Change>,
    ) -> Option<Source> {
        let template = cx.or_wait(wanted.template.value.clone())?;
        if wanted.pace.is_some() && self.running_refresh().is_some() {
            self.template().filter(|it| **it == template)?;
        }
        let (had, mix) = (self.settings.source.as_ref(), &wanted.mix.value);
        if self.template() != Some(&template) {
            let from = self.template().map(|it| &it.number);
            changes.push(Change::new(wanted.template.path, from, &template.number));
        }
        let had_mix = had.and_then(|it| it.mix.as_ref());
        if had_mix != mix.as_ref() {
            changes.push(Change::new(wanted.mix.path, had_mix, mix));
        }
        Some(Source { template, mix: mix.clone() }).filter(|it| Some(it) != had)
    }

    /// Brings its size into line, but to no more than `limit`.
    pub(super) fn resize(
        &self,
        wanted: &WantedPoolGroup,
        limit: Option<i32>,
        cx: &mut Planner<Self>,
    ) {
        let (has, mut changes) = (&self.settings, Vec::new());
        let within = |path, size: Option<i32>| {
            Field::new(path, size.map(|size| size.min(limit.unwrap_or(size))))
        };
        let min = within(wanted.min.path, Some(wanted.min.value));
        let desired = within(wanted.desired.path, cx.or_wait(wanted.desired.value.clone()));
        let to = Settings {
            min: cx.changed(&min, has.min.as_ref(), &mut changes),
            max: cx.changed(&wanted.max.some(), has.max.as_ref(), &mut changes),
            desired: cx.changed(&desired, has.desired.as_ref(), &mut changes),
            ..Settings::default()
        };
        propose(format!("resize {}", cx.id), to, changes, cx);
    }

    /// Suspends what the user names, launches during a pause, and a refresh that must stand still.
    /// All else is resumed, whoever suspended it, so no crash or edit can leave one of these behind.
    pub(super) fn suspend(
        &self,
        wanted: &WantedPoolGroup,
        muster: &Muster,
        cx: &mut Planner<Self>,
    ) {
        let mut due = wanted.suspended.value.clone();
        let is_too_large = muster.limit.is_some_and(|limit| self.desired() > limit);
        if muster.pause.is_some() || (is_too_large && self.suspended.contains_key(LAUNCH)) {
            due.insert(LAUNCH.into());
        }
        if wanted.rolls() && self.running_refresh().is_some() && muster.is_at_a_loss() {
            due.insert(REFRESH.into());
        }
        self.suspend_only(&wanted.suspended.with(due), muster.pause, cx);
    }

    pub(super) fn suspend_only(
        &self,
        Field { path, value: due }: &Field<Names>,
        pause: Option<Timestamp>,
        cx: &mut Planner<Self>,
    ) {
        let has = Names::from_iter(self.suspended.keys().cloned());
        let changes = || vec![Change::new(*path, &has, due)];
        let listed = |names: &Names| Vec::from_iter(names.iter().cloned()).join(", ");

        let missing = due - &has;
        if !missing.is_empty() {
            let what = format!("suspend {} on {}", listed(&missing), cx.id);
            cx.step(Step::new(what, PoolAction::Suspend(missing, pause), changes()));
        }
        let mut extra: BTreeMap<_, _> = self.suspended.clone();
        extra.retain(|name, _| !due.contains(name));
        if !extra.is_empty() {
            let what = format!("resume {} on {}", listed(&(&has - due)), cx.id);
            cx.step(Step::new(what, PoolAction::Resume(extra), changes()));
        }
    }
}
