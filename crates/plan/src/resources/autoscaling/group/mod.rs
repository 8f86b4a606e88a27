//! An Auto Scaling group of self-managed nodes, which Kedge owns.
//!
//! Auto Scaling counts an instance as healthy whether or not it has joined. So the planner also
//! watches the Nodes: it replaces instances that have none, and paces each refresh by them.

mod action;
mod diagnosis;
mod joining;
mod leaving;
mod member;
mod refresh;
mod report;
mod settings;

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

pub use self::action::{NewGroup, PoolAction};
use self::joining::Muster;
pub use self::leaving::{DRAIN_HOOK, Leaver};
pub use self::member::{PoolMember, Stage};
pub use self::refresh::{JOIN_HOOK, Pace, Refresh, RefreshState};
pub use self::settings::{Mix, Settings, Source, TemplateVersion};
use super::LifecycleHook;
use crate::resources::Retag;
use crate::resources::ec2::{LaunchTemplate, Secrets};
use crate::resources::eks::Names;
use crate::{
    Arn, Cause, Code, Field, Observable, Pending, Phase, Planner, Resource, ResourceId, Scope,
    Step, Tags, owner,
};

/// The tag that EKS puts on the group of a node group.
pub const NODE_GROUP_TAG: &str = "eks:nodegroup-name";

/// An Auto Scaling group, as AWS has it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PoolGroup {
    /// Its ARN.
    pub arn: Option<Arn>,
    /// When it was made.
    pub created_at: Option<Timestamp>,
    /// What AWS says while it deletes the group.
    pub status: Option<String>,
    /// How it is set up.
    pub settings: Settings,
    /// Its suspended processes, each with the reason, which says when.
    pub suspended: BTreeMap<String, String>,
    /// Its instances, in the order of their IDs.
    pub members: Vec<PoolMember>,
    /// Its latest refresh. It is not read while the group [is uniform](Self::is_uniform).
    pub refresh: Option<Refresh>,
    /// Why its latest launch failed, if it did. It is read along with the refresh.
    pub launch_failure: Option<String>,
    /// Its tags.
    pub tags: Tags,
}

/// An Auto Scaling group, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedPoolGroup {
    /// The cluster that its instances join.
    pub cluster: ResourceId,
    /// What it uses.
    pub needs: Vec<ResourceId>,
    /// The version that it launches, once that is made and the cluster would admit its nodes.
    pub template: Field<Pending<TemplateVersion>>,
    /// Its mix of instances.
    pub mix: Field<Option<Mix>>,
    /// Its subnets; `None` where those that it has will do.
    pub subnets: Pending<Field<Option<Names>>>,
    /// The fewest instances.
    pub min: Field<i32>,
    /// The most instances.
    pub max: Field<i32>,
    /// How many there should be.
    pub desired: Field<Pending<i32>>,
    /// The seconds between two scaling activities.
    pub cooldown: Field<i32>,
    /// The seconds that a new instance takes to settle.
    pub warmup: Field<i32>,
    /// Whether spot instances are replaced once they are at risk.
    pub rebalance: Field<bool>,
    /// The processes that the user suspends.
    pub suspended: Field<Names>,
    /// The hooks that even its first instances must pass, by name.
    pub first_hooks: BTreeMap<String, LifecycleHook>,
    /// How instances of an earlier version are replaced; `None` if they stay.
    pub pace: Option<Pace>,
    /// How long a drain may take, if that is limited.
    pub drain_limit: Option<SignedDuration>,
    /// Another value ends a back-off.
    pub recheck: Option<String>,
    /// What must not be quoted from a console.
    pub secrets: Pending<Secrets>,
    /// Its tags.
    pub tags: Field<Tags>,
}

impl PoolGroup {
    /// The group of this name.
    pub fn id(scope: &Scope, name: &str) -> ResourceId {
        ResourceId::new::<Self>(scope.clone(), name)
    }

    /// How many instances it is to have.
    pub fn desired(&self) -> i32 {
        self.settings.desired.unwrap_or_default()
    }

    /// The version that it launches.
    pub fn template(&self) -> Option<&TemplateVersion> {
        self.settings.source.as_ref().map(|source| &source.template)
    }

    /// The instances that count towards its size.
    pub fn live(&self) -> impl Iterator<Item = &PoolMember> + Clone {
        self.members.iter().filter(|member| member.is_live())
    }

    /// Those of them that come of another version than it launches now.
    pub fn stale(&self) -> impl Iterator<Item = &PoolMember> + Clone {
        self.live().filter(|member| !self.template().is_some_and(|it| member.runs(it)))
    }

    /// Whether it has just the instances that it should, and all are in service.
    pub fn is_uniform(&self) -> bool {
        count(self.members.iter()) == self.desired()
            && self.members.iter().all(|member| member.stage == Stage::InService)
            && self.stale().next().is_none()
    }
}

fn count<T>(items: impl Iterator<Item = T>) -> i32 {
    items.count().try_into().unwrap_or(i32::MAX)
}

impl Observable for PoolGroup {
    const KIND: &'static str = "autoscaling-group";
}

impl Resource for PoolGroup {
    const NOUN: &'static str = "Auto Scaling group";
    const READ_TOGETHER: bool = true;
    type Wanted = WantedPoolGroup;
    type Action = PoolAction;

    fn owner(&self) -> Option<&str> {
        self.tags.get(owner::TAG).map(String::as_str)
    }

    fn managed_elsewhere(&self, id: &ResourceId) -> Option<Cause> {
        let node_group = self.tags.get(NODE_GROUP_TAG)?;
        let cause = Code::NotOurs.because(format!("{id} belongs to the node group {node_group}"));
        Some(cause.fix("give the object another name"))
    }

    fn incarnation(&self) -> String {
        self.created_at.map(|at| at.to_string()).unwrap_or_default()
    }

    fn arn(&self) -> Option<&Arn> {
        self.arn.as_ref()
    }

    fn phase(&self) -> Phase {
        if self.status.is_some() { Phase::Deleting } else { Phase::Live }
    }

    fn uses(&self) -> Vec<ResourceId> {
        let template = self.arn.iter().zip(self.template());
        template.map(|(arn, template)| LaunchTemplate::id(&arn.scope(), &template.name)).collect()
    }

    fn needs(wanted: &WantedPoolGroup) -> Vec<ResourceId> {
        wanted.needs.clone()
    }

    fn create(wanted: &WantedPoolGroup, cx: &mut Planner<Self>) -> Pending<Step<PoolAction>> {
        let mut changes = Vec::new();
        let new = NewGroup {
            settings: settings::initial(wanted, cx, &mut changes)?,
            hooks: wanted.first_hooks.clone(),
            tags: cx.initial_tags(&wanted.tags, &mut changes),
        };
        Ok(Step::new(format!("create {}", cx.id), PoolAction::Create(Box::new(new)), changes))
    }

    fn adopt(&self, owner: &str) -> PoolAction {
        PoolAction::Retag(Retag::owner(owner))
    }

    fn unmark(&self, cx: &mut Planner<Self>) -> Pending<()> {
        cx.untag(&self.tags, PoolAction::Retag);
        Ok(())
    }

    fn update(&self, wanted: &WantedPoolGroup, cx: &mut Planner<Self>) -> Pending<()> {
        cx.retag(&wanted.tags, &self.tags, PoolAction::Retag);
        let muster = Muster::take(self, wanted, cx)?;
        self.configure(wanted, cx);
        self.resize(wanted, muster.limit, cx);
        self.suspend(wanted, &muster, cx);
        muster.dismiss(wanted, cx);
        let rolled = self.roll(wanted, &muster, cx);
        cx.or_wait(rolled);
        let seen_off = self.see_off(wanted, cx);
        cx.or_wait(seen_off);
        muster.report(wanted, cx);
        Ok(())
    }

    fn delete(
        &self,
        _: Option<&WantedPoolGroup>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<PoolAction>> {
        let what = format!("delete {}, with its {} instances", cx.id, self.members.len());
        Ok(Step::new(what, PoolAction::Delete, Vec::new()))
    }

    fn leave(wanted: Option<&WantedPoolGroup>, cx: &mut Planner<Self>) -> Pending<()> {
        if let Some(group) = cx.look()?.filter(|group| group.owner() == Some(cx.owner)) {
            group.unhand(wanted, cx);
        }
        Ok(())
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &PoolAction) -> Option<Self> {
        action.predict(id, before)
    }

    fn at_rest(mut self) -> Option<Self> {
        if self.is_refreshing() {
            self.finish_refresh();
        }
        self.members.retain(|member| member.stage != Stage::Ending);
        self.status.is_none().then_some(self)
    }
}
