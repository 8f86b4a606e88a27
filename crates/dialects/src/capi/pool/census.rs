//! Counting a pool's nodes. Instances come from its Auto Scaling group, and Nodes from the workload
//! cluster, which may be out of reach: nothing waits for that.

use std::sync::Arc;

use kedge_api::capi::NodeRef;
use kedge_plan::resources::autoscaling::ScalingGroup;
use kedge_plan::resources::eks::nodegroup::Source;
use kedge_plan::resources::eks::{Cluster, Nodegroup, Status};
use kedge_plan::resources::workload::{Node, Nodes};
use kedge_plan::{Claim, Code, Inquiry, Pending, Recipe, View, Want};

use super::{Census, Pool};

#[derive(Debug, PartialEq)]
struct Counting(Arc<Pool>);

pub(super) fn claim(pool: &Arc<Pool>) -> Claim {
    Claim::nameless(Census::SLOT, Want::derived(Counting(pool.clone())))
}

impl Recipe for Counting {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let pool = &self.0;
        let asked = pool.machines()?.replicas.unwrap_or(1);
        let Some((group, id)) = pool.own(cx)?.zip(pool.scaling_group(cx)?) else {
            return Ok(Want::known(Census { desired: asked, ..Census::default() }));
        };
        let scaling_group = cx.observe::<ScalingGroup>(&id).known();
        let nodes = self.nodes(cx);
        cx.read_after(&id, &pool.id)?;
        let instances = scaling_group?.map(|it| it.instances.as_slice()).unwrap_or_default();

        let desired = group.config.sizes.desired.and_then(|it| it.try_into().ok());
        let mut census = Census {
            desired: desired.unwrap_or(asked),
            provider_ids: instances.iter().map(|it| it.provider_id()).collect(),
            ready: count(instances.iter().filter(|it| it.in_service)),
            version: group.version,
            ..Census::default()
        };
        census.up_to_date = if self.is_current(group, cx) { census.replicas() } else { 0 };
        if let Some(nodes) = nodes? {
            let node_of = |id| nodes.iter().find(|it| it.provider_id.as_ref() == Some(id));
            let joined = Vec::from_iter(census.provider_ids.iter().filter_map(node_of));
            census.ready = count(joined.iter().filter(|it| it.ready));
            census.nodes = Some(joined.into_iter().map(reference).collect());
        }
        let is_changing = group.life.status.is(Status::UPDATING)
            || census.replicas() != census.desired
            || census.ready != census.desired;
        if is_changing {
            cx.keep_an_eye_on(&id);
        }
        Ok(Want::known(census))
    }
}

impl Counting {
    /// The cluster's Nodes, unless they cannot be read.
    fn nodes<'a>(&self, cx: &mut Inquiry<'a>) -> Pending<Option<&'a [Node]>> {
        let pool = &self.0;
        match Nodes::of(&pool.cluster, cx) {
            Err(cause) if cause.code() != Code::Observing => {
                cx.warn(format!(
                    "the Nodes are as last seen, and an instance in service counts as ready: {}",
                    cause.message()
                ));
                Ok(None)
            }
            nodes => cx.read_after(&Nodes::id(&pool.cluster), &pool.id).map(|()| nodes.ok()),
        }
    }

    /// Whether no roll is due or under way.
    fn is_current(&self, group: &Nodegroup, view: &View) -> bool {
        let claim = view.claim_in(view.object(), Claim::MAIN);
        let Some(wanted) = claim.and_then(|it| it.wanted::<Nodegroup>()) else { return true };
        let cluster = view.observe::<Cluster>(&self.0.cluster).known().ok().flatten();
        let due = match &wanted.image.source {
            Source::Named { runs, .. } => *runs,
            _ => wanted.image.version.value.or(cluster.and_then(|it| it.version)),
        };
        let has = group.template.as_ref().and_then(|it| it.version.as_ref());
        let is = |wanted: &Option<String>, has| wanted.is_none() || wanted.as_ref() == has;
        group.version >= due
            && is(&wanted.image.template_version.value, has)
            && is(&wanted.image.release.value, group.release.as_ref())
    }
}

pub(in crate::capi) fn count<T>(items: impl Iterator<Item = T>) -> i32 {
    items.count().try_into().unwrap_or(i32::MAX)
}

pub(in crate::capi) fn reference(node: &Node) -> NodeRef {
    NodeRef {
        api_version: Some("v1".into()),
        kind: Some("Node".into()),
        name: Some(node.name.clone()),
        uid: Some(node.uid.clone()),
        ..NodeRef::default()
    }
}
