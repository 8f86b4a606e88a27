//! The Auto Scaling groups that Kedge owns.

mod read;
mod write;

use async_trait::async_trait;
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::autoscaling::group::{NODE_GROUP_TAG, PoolAction, PoolGroup};
use kedge_plan::{Access, Fault, ResourceId, Scope};

use crate::Aws;
use crate::autoscaling::{MOST_NAMES, describe};

#[async_trait]
impl Observer<PoolGroup> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<PoolGroup> {
        let client = self.autoscaling(&access.in_region_of(id)).await?;
        read::group(&client, &describe(&client, Some(std::slice::from_ref(id))).await?, id).await
    }

    async fn observe_all(
        &self,
        access: &Access,
        ids: &[ResourceId],
    ) -> Option<Vec<Sighting<PoolGroup>>> {
        ids.iter().all(|id| id.scope == access.scope).then_some(())?;
        let client = self.autoscaling(access).await.ok()?;
        let mut sightings = Vec::new();
        for ids in ids.chunks(MOST_NAMES) {
            let found = describe(&client, Some(ids)).await;
            for id in ids {
                sightings.push(match &found {
                    Ok(found) => read::group(&client, found, id).await,
                    Err(fault) => Err(fault.clone()),
                });
            }
        }
        Some(sightings)
    }
}

#[async_trait]
impl Driver<PoolGroup> for Aws {
    async fn execute(&self, order: Order<'_>, action: &PoolAction) -> Result<Receipt, Fault> {
        let client = self.autoscaling(&order.access.in_region_of(order.id)).await?;
        write::execute(&client, &order.id.name, action).await.map(|()| Receipt::Done)
    }

    async fn list(
        &self,
        access: &Access,
        scope: &Scope,
        _: Option<&ResourceId>,
    ) -> Result<Vec<ResourceId>, Fault> {
        let client = self.autoscaling(&Access { scope: scope.clone(), ..access.clone() }).await?;
        let mut found = describe(&client, None).await?;
        found.retain(|group| group.tags().iter().all(|tag| tag.key() != Some(NODE_GROUP_TAG)));
        let names = found.iter().filter_map(|group| group.auto_scaling_group_name());
        Ok(names.map(|name| PoolGroup::id(scope, name)).collect())
    }
}
