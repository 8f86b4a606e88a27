//! Counting a pool's nodes. Only a Node shows that an instance is ready, so the last count stands
//! while the workload cluster is out of reach.

use std::sync::Arc;

use kedge_api::capi::PoolInstance;
use kedge_plan::resources::autoscaling::PoolGroup;
use kedge_plan::resources::autoscaling::group::PoolMember;
use kedge_plan::resources::workload::Nodes;
use kedge_plan::{Claim, Code, Inquiry, Minor, Pending, Recipe, Resource, Want};

use super::{Census, Pool};
use crate::capi::launch::cluster_version;
use crate::capi::pool::census::{count, reference};

#[derive(Debug, PartialEq)]
struct Counting(Arc<Pool>);

pub(super) fn claim(pool: &Arc<Pool>) -> Claim {
    Claim::nameless(Census::SLOT, Want::derived(Counting(pool.clone())))
}

impl Recipe for Counting {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let pool = &self.0;
        let machines = pool.machines()?;
        let group = cx.observe::<PoolGroup>(&pool.group_id(cx)?).known()?;
        let Some(group) = group.filter(|it| it.owner() == Some(cx.owner())) else {
            let desired = machines.replicas.unwrap_or(1);
            return Ok(Want::known(Census { desired, ..Census::default() }));
        };
        let nodes = match Nodes::of(&pool.cluster, cx) {
            Err(reading) if reading.code() == Code::Observing => return Err(reading),
            nodes => nodes.ok(),
        };
        let node_of = |member: &PoolMember| member.node(nodes?);
        let last = cx.claim_in(cx.object(), Census::SLOT).and_then(|it| it.known::<Census>());
        let ready = match nodes {
            Some(_) => count(group.live().filter_map(node_of).filter(|it| it.ready)),
            None => last.map_or(0, |it| it.ready).min(count(group.live())),
        };
        let joined = group.members.iter().filter_map(node_of);
        let oldest = joined.clone().filter_map(|it| Minor::parse(&it.kubelet_version)).min();
        let named = machines.version.as_deref().and_then(Minor::parse);
        let template = pool.template(cx).ok();
        let template = template.as_ref().or(group.template());
        let instances = group.members.iter().map(|member| PoolInstance {
            instance_id: Some(member.id.clone()),
            version: node_of(member).map(|it| it.kubelet_version.clone()),
        });
        Ok(Want::known(Census {
            desired: (machines.replicas.filter(|_| !machines.is_autoscaled))
                .unwrap_or(group.desired()),
            provider_ids: group.members.iter().map(PoolMember::provider_id).collect(),
            nodes: nodes.map(|_| joined.map(reference).collect()),
            ready,
            up_to_date: count(group.live().filter(|it| template.is_some_and(|to| it.runs(to)))),
            version: oldest.or(named).or_else(|| cluster_version(&pool.cluster, None, cx).ok()),
            instances: instances.collect(),
        }))
    }
}
