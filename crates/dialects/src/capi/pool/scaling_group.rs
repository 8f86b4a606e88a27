//! What a pool puts on the Auto Scaling group that EKS makes for it.

use std::sync::Arc;

use kedge_api::capi;
use kedge_plan::resources::autoscaling::{LifecycleHook, ScalingGroup};
use kedge_plan::{Claim, Code, Inquiry, Pending, Recipe, ResourceId, Terms, View, Want};

use super::{Lowering, Pool};
use crate::capi::launch::lifecycle_hook;

/// The pool's tags, where autoscalers read them.
#[derive(Debug, PartialEq)]
struct Tagged(Arc<Pool>);

#[derive(Debug, PartialEq)]
struct Hooked(Arc<Pool>, capi::LifecycleHook);

pub(super) fn claims(pool: &Arc<Pool>, cx: &Lowering) -> Vec<Claim> {
    // A hook takes no tags. It is the pool's because the group is.
    let terms = Terms { goes_with_parent: true, adopt: true, ..cx.terms.clone() };
    let hooks = pool.spec.lifecycle_hooks.iter().flatten().map(|hook| {
        let want = Want::derived(Hooked(pool.clone(), hook.clone()));
        Claim::nameless(format!("hook/{}", hook.name), want)
    });
    let tags = Claim::nameless("scaling-group", Want::derived(Tagged(pool.clone())));
    hooks.chain([tags]).map(|claim| claim.on(terms.clone())).collect()
}

impl Pool {
    /// The Auto Scaling group, once there is one.
    pub(super) fn scaling_group(&self, view: &View) -> Pending<Option<ResourceId>> {
        let name = self.own(view)?.and_then(|group| group.auto_scaling_groups.first());
        Ok(name.map(|name| self.id.part::<ScalingGroup>(name)))
    }

    fn required_scaling_group(&self, view: &View) -> Pending<ResourceId> {
        let none = || Code::ResourceMissing.because(format!("{} is not up", self.id));
        self.scaling_group(view)?.ok_or_else(none)
    }
}

impl Recipe for Tagged {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let Some(id) = self.0.scaling_group(cx)? else { return Ok(Want::Nothing) };
        // A group that a prediction has not seen is yet to be made, and gets no call for no tags.
        let is_unborn = cx.is_prediction() && cx.observe::<ScalingGroup>(&id).known()?.is_none();
        if is_unborn && self.0.tags.value.is_empty() {
            return Ok(Want::Nothing);
        }
        Ok(Want::spec::<ScalingGroup>(self.0.tags.clone()))
    }

    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        Some(self.0.required_scaling_group(view))
    }
}

impl Recipe for Hooked {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let Self(pool, hook) = self;
        let wanted = lifecycle_hook(hook)?;
        Ok(match pool.scaling_group(cx)? {
            Some(_) => Want::spec::<LifecycleHook>(wanted),
            None => Want::Nothing,
        })
    }

    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        let Self(pool, hook) = self;
        let group = pool.required_scaling_group(view);
        Some(group.map(|group| LifecycleHook::id(&pool.id, &group.name, &hook.name)))
    }
}
