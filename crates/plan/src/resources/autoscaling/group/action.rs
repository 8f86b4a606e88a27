//! What can be done to a group, and what comes of it.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{LifecycleHook, Pace, PoolGroup, PoolMember, Settings, Stage};
use crate::resources::Retag;
use crate::resources::eks::Names;
use crate::{Arn, Planner, ResourceId, Scope, Step, Tags};

/// What the driver can do to a group.
///
/// An action that is repeated to no effect is slowed down. So those that rightly come up again and
/// again say which time it is, though AWS is not told.
#[derive(Clone, Debug, PartialEq)]
pub enum PoolAction {
    /// Makes it.
    Create(Box<NewGroup>),
    /// Changes the settings that are set.
    Update(Box<Settings>),
    /// Changes tags.
    Retag(Retag),
    /// Suspends these processes, for the pause that ends at this time if there is one.
    Suspend(Names, Option<Timestamp>),
    /// Resumes these processes, which were suspended for these reasons.
    Resume(BTreeMap<String, String>),
    /// Terminates this instance, and leaves the group's size as it is.
    Terminate(String),
    /// Replaces the instances of earlier versions, after the refresh with this ID.
    StartRefresh(Pace, Option<String>),
    /// Cancels the refresh with this ID.
    CancelRefresh(String),
    /// Lets an instance past a lifecycle hook.
    Release {
        /// The hook's name.
        hook: &'static str,
        /// The instance's ID.
        instance: String,
    },
    /// Has the drain's hook hold this instance for longer, in the period with this number.
    Hold(String, i64),
    /// Deletes it, with its instances.
    Delete,
}

/// What a group is made with.
#[derive(Clone, Debug, PartialEq)]
pub struct NewGroup {
    /// Its settings.
    pub settings: Settings,
    /// Its lifecycle hooks, by name.
    pub hooks: BTreeMap<String, LifecycleHook>,
    /// Its tags.
    pub tags: Tags,
}

impl PoolAction {
    pub(super) fn predict(&self, id: &ResourceId, before: Option<PoolGroup>) -> Option<PoolGroup> {
        if let Self::Create(new) = self {
            let (Scope { partition, account, region }, name) = (&id.scope, &id.name);
            let arn = format!("arn:{partition}:autoscaling:{region}:{account}:{name}");
            let (settings, tags) = (new.settings.clone(), new.tags.clone());
            return Some(PoolGroup { arn: Arn::parse(&arn), settings, tags, ..Default::default() });
        }
        let mut group = before?;
        match self {
            Self::Create(_) | Self::Delete => return None,
            Self::Update(settings) => group.settings.overlay(settings),
            Self::Retag(retag) => retag.apply(&mut group.tags),
            Self::Suspend(names, _) => {
                group.suspended.extend(names.iter().map(|name| (name.clone(), String::new())));
            }
            Self::Resume(names) => group.suspended.retain(|name, _| !names.contains_key(name)),
            Self::Terminate(instance) => group.members.retain(|it| it.id != *instance),
            Self::StartRefresh(..) => group.finish_refresh(),
            Self::CancelRefresh(_) => group.refresh = None,
            Self::Hold(..) => {}
            Self::Release { instance, .. } => {
                group.members.retain(|it| it.id != *instance || it.is_live());
                let released = group.members.iter_mut().filter(|it| it.id == *instance);
                released.for_each(|it| it.stage = Stage::InService);
            }
        }
        Some(group)
    }
}

impl PoolMember {
    pub(super) fn terminate(&self, why: &str, cx: &mut Planner<PoolGroup>) {
        let what = format!("terminate the instance {}, {why}", self.id);
        cx.step(Step::new(what, PoolAction::Terminate(self.id.clone()), Vec::new()));
    }
}

/// Lets instances past one of Kedge's hooks, each once. A user's hook may hold one for longer, and
/// AWS does not show which hook does.
pub(super) fn release<'a>(
    hook: &'static str,
    instances: impl Iterator<Item = &'a String>,
    what: impl Fn(&str) -> String,
    cx: &mut Planner<PoolGroup>,
) {
    let earlier: Names = cx.recall(hook).unwrap_or_default();
    let mut released = Names::new();
    for instance in instances {
        let action = PoolAction::Release { hook, instance: instance.clone() };
        if earlier.contains(instance) || cx.has_done(&action) {
            released.insert(instance.clone());
        } else {
            cx.step(Step::new(what(instance), action, Vec::new()));
        }
    }
    cx.note(hook, Some(released).filter(|it| !it.is_empty()));
}
