//! Draining the Nodes of the instances that leave a pool.
//!
//! A claim drains one Node at a time, so a pool has several, and each instance belongs to one.

use std::sync::Arc;

use kedge_plan::resources::machine::Drain;
use kedge_plan::{Claim, Code, Inquiry, Pending, Recipe, ResourceId, Terms, View, Want};

use super::{Lowering, Pool};

/// How many Nodes are drained at once, at the most.
const LANES: usize = 8;

#[derive(Debug, PartialEq)]
struct Lane(Arc<Pool>, usize);

pub(super) fn claims(pool: &Arc<Pool>, cx: &Lowering) -> impl Iterator<Item = Claim> {
    let terms = Terms { goes_with_parent: true, ..cx.terms.clone() };
    (0..LANES).map(move |lane| {
        let want = Want::derived(Lane(pool.clone(), lane));
        Claim::nameless(format!("drain/{lane}"), want).on(terms.clone())
    })
}

impl Lane {
    /// The first of its Nodes that has pods to lose. The group reports a cluster that is out of
    /// reach.
    fn next(&self, view: &View) -> Option<ResourceId> {
        let Self(pool, lane) = self;
        let lane_of = |id: &str| id.bytes().map(usize::from).sum::<usize>() % LANES;
        let leavers = pool.own(view).ok()??.leavers(&pool.cluster, view).ok()?;
        let own = leavers.into_iter().filter(|it| lane_of(&it.member.id) == *lane);
        own.filter_map(|it| it.drain).find(|(_, drain)| !drain.is_done()).map(|(id, _)| id)
    }
}

impl Recipe for Lane {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        Ok(self.next(cx).map_or(Want::Nothing, |_| Want::spec::<Drain>(true)))
    }

    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        Some(self.next(view).ok_or_else(|| Code::ResourceMissing.because("no Node is leaving")))
    }
}
