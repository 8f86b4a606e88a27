//! The lifecycle hooks on a pool's group: the user's, and the two by which Kedge holds instances.

use std::sync::Arc;

use kedge_api::capi;
use kedge_plan::resources::autoscaling::group::{DRAIN_HOOK, JOIN_HOOK};
use kedge_plan::resources::autoscaling::{LifecycleHook, PoolGroup};
use kedge_plan::resources::workload::Nodes;
use kedge_plan::{Claim, Code, Field, Inquiry, Pending, Recipe, ResourceId, Terms, View, Want};

use super::{Lowering, Pool};
use crate::capi::launch::lifecycle_hook;

/// What their slots begin with.
pub(super) const SLOTS: &str = "hook";
const JOIN_SLOT: &str = "hook-join";

/// The shortest and the longest that AWS lets a hook hold an instance, in seconds.
const SHORTEST: i32 = 30;
const LONGEST: i32 = 7200;

/// How long an instance is held after Kedge's last heartbeat, unless the MachinePool limits the
/// drain. A Kedge that is not running costs this much of an instance's time.
const USUAL_DRAIN: i32 = 3600;

#[derive(Debug, PartialEq)]
struct Hooked(Arc<Pool>, Hook);

#[derive(Debug, PartialEq)]
enum Hook {
    Users(Box<capi::LifecycleHook>),
    /// There only during a roll, so that scaling out never waits for Kedge otherwise.
    Join,
    Drain,
}

pub(super) fn claims(pool: &Arc<Pool>, cx: &Lowering) -> Vec<Claim> {
    // A hook takes no tags. It is the pool's because the group is.
    let terms = Terms { goes_with_parent: true, adopt: true, ..cx.terms.clone() };
    // Nobody would answer Kedge's own on a group that is retained.
    let passing = Terms { protected: Some(false), retain: Some(false), ..terms.clone() };
    let claim = |slot: String, hook, terms: &Terms| {
        Claim::nameless(slot, Want::derived(Hooked(pool.clone(), hook))).on(terms.clone())
    };
    let mut claims = vec![
        claim(JOIN_SLOT.into(), Hook::Join, &passing),
        claim(format!("{SLOTS}-drain"), Hook::Drain, &passing),
    ];
    claims.extend(pool.spec.lifecycle_hooks.iter().flatten().map(|hook| {
        claim(format!("{SLOTS}/{}", hook.name), Hook::Users(Box::new(hook.clone())), &terms)
    }));
    claims
}

impl Hooked {
    /// The hook, if the group should have it now.
    fn due(&self, view: &View) -> Pending<Option<ResourceId>> {
        let Self(pool, hook) = self;
        let Some(group) = pool.own(view)? else { return Ok(None) };
        let group_id = pool.group_id(view)?;
        let (name, is_useful, is_kept) = match hook {
            Hook::Users(hook) => return Ok(Some(LifecycleHook::on(&group_id, &hook.name))),
            Hook::Drain => (DRAIN_HOOK, true, true),
            Hook::Join => {
                let main = view.claim_in(view.object(), Claim::MAIN);
                let wanted = main.and_then(|it| it.wanted::<PoolGroup>());
                let is_due = wanted.is_some_and(|wanted| group.is_due_to_roll(wanted));
                // AWS abandons the instances that a hook holds when that is deleted.
                let is_in_use = is_due || group.is_refreshing() || group.has_newcomers();
                // One that a lost store has left is adopted first, and so comes to be deleted.
                let own = view.claim_in(view.object(), JOIN_SLOT);
                (JOIN_HOOK, is_due, is_in_use || own.is_some_and(|it| !it.is_on_record()))
            }
        };
        let id = LifecycleHook::on(&group_id, name);
        // Kedge could not answer it for a cluster that is out of its reach.
        let is_due = (is_useful && Nodes::of(&pool.cluster, view).is_ok())
            || (is_kept && view.observe::<LifecycleHook>(&id).known()?.is_some());
        Ok(is_due.then_some(id))
    }

    fn wanted(&self) -> Pending<Field<LifecycleHook>> {
        let (path, transition, timeout) = match &self.1 {
            Hook::Users(hook) => return lifecycle_hook(hook),
            Hook::Join => ("spec.refreshPreferences", "LAUNCHING", LONGEST),
            Hook::Drain => {
                let timeout = match self.0.machines()?.drain_seconds {
                    None | Some(0) => USUAL_DRAIN,
                    Some(seconds) => seconds.clamp(SHORTEST, LONGEST),
                };
                ("spec.template.spec.deletion", "TERMINATING", timeout)
            }
        };
        let hook = LifecycleHook {
            transition: format!("autoscaling:EC2_INSTANCE_{transition}"),
            timeout,
            default_result: "CONTINUE".into(),
            target: None,
            role: None,
            metadata: None,
        };
        Ok(Field::new(path, hook))
    }
}

impl Recipe for Hooked {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        Ok(match self.due(cx)? {
            Some(_) => Want::spec::<LifecycleHook>(self.wanted()?),
            None => Want::Nothing,
        })
    }

    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        let none = || Code::ResourceMissing.because("the hook is not due");
        Some(self.due(view).and_then(|id| id.ok_or_else(none)))
    }
}
