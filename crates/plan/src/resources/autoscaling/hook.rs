//! A lifecycle hook on the Auto Scaling group of a node group or a pool.

use serde::Serialize;

use super::PoolGroup;
use crate::resources::eks::Nodegroup;
use crate::{Arn, Change, Field, Observable, Pending, Planner, Resource, ResourceId, Step};

/// Holds instances as they start or end. It is the same type whether wanted or observed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LifecycleHook {
    /// Which of the two.
    pub transition: String,
    /// For how many seconds.
    pub timeout: i32,
    /// What happens then: `CONTINUE` or `ABANDON`.
    pub default_result: String,
    /// The queue or topic that is notified.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The role that may notify it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// Text that goes with each notification.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<String>,
}

/// What the driver can do to a hook.
#[derive(Clone, Debug, PartialEq)]
pub enum HookAction {
    /// Makes or changes it. An empty target takes the present one away.
    Put(LifecycleHook),
    /// Makes no call: the record comes to show it as ours.
    Claim,
    /// Deletes it.
    Delete,
}

impl LifecycleHook {
    /// The [incarnation](Resource::incarnation) of every hook: nothing tells two of a name apart.
    pub const INCARNATION: &str = "hook";

    /// The hook of this name on one of a node group's Auto Scaling groups.
    pub fn id(nodegroup: &ResourceId, group: &str, name: &str) -> ResourceId {
        nodegroup.part::<Self>(&format!("{group}/{name}"))
    }

    /// The hook of this name on a group that Kedge owns.
    pub fn on(group: &ResourceId, name: &str) -> ResourceId {
        group.part::<Self>(name)
    }

    /// The names of a hook's group and of the hook.
    pub fn names(id: &ResourceId) -> (&str, &str) {
        match id.parent().filter(|parent| parent.is::<PoolGroup>()) {
            Some(group) => (&group.name, &id.name),
            None => id.name.split_once('/').unwrap_or_default(),
        }
    }
}

impl Observable for LifecycleHook {
    const KIND: &'static str = "autoscaling-eks-hook";
}

impl Resource for LifecycleHook {
    const NOUN: &'static str = "lifecycle hook";
    const PART_OF: Option<&'static str> = Some(Nodegroup::KIND);
    const TAKES_TAGS: bool = false;
    type Wanted = Field<Self>;
    type Action = HookAction;

    fn owner(&self) -> Option<&str> {
        None
    }

    fn incarnation(&self) -> String {
        Self::INCARNATION.into()
    }

    fn arn(&self) -> Option<&Arn> {
        None
    }

    fn create(wanted: &Field<Self>, cx: &mut Planner<Self>) -> Pending<Step<HookAction>> {
        let changes = vec![Change::new(wanted.path, (), &wanted.value)];
        Ok(Step::new(format!("create {}", cx.id), HookAction::Put(wanted.value.clone()), changes))
    }

    fn adopt(&self, _: &str) -> HookAction {
        HookAction::Claim
    }

    fn unmark(&self, cx: &mut Planner<Self>) -> Pending<()> {
        // Nobody would answer these, and each instance would wait for their time to run out.
        if [super::group::DRAIN_HOOK, super::group::JOIN_HOOK].contains(&cx.id.name.as_str()) {
            let step = self.delete(None, cx)?;
            cx.step(Step { verb: crate::Verb::Delete, ..step });
        }
        Ok(())
    }

    fn update(&self, wanted: &Field<Self>, cx: &mut Planner<Self>) -> Pending<()> {
        // AWS has no way to take a role or metadata away.
        let mut to = wanted.value.clone();
        to.role = to.role.or(self.role.clone());
        to.metadata = to.metadata.or(self.metadata.clone());
        if to != *self {
            let changes = vec![Change::new(wanted.path, self, &to)];
            to.target = to.target.or(self.target.as_ref().map(|_| String::new()));
            cx.step(Step::new(format!("update {}", cx.id), HookAction::Put(to), changes));
        }
        Ok(())
    }

    fn delete(&self, _: Option<&Field<Self>>, cx: &mut Planner<Self>) -> Pending<Step<HookAction>> {
        Ok(Step::new(format!("delete {}", cx.id), HookAction::Delete, Vec::new()))
    }

    fn predict(_: &ResourceId, before: Option<Self>, action: &HookAction) -> Option<Self> {
        match action.clone() {
            HookAction::Put(mut hook) => {
                hook.target.take_if(|target| target.is_empty());
                Some(hook)
            }
            HookAction::Claim => before,
            HookAction::Delete => None,
        }
    }
}
