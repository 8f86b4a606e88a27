//! The access entries of self-managed nodes.

use async_trait::async_trait;
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::eks::AccessEntry;
use kedge_plan::resources::eks::node_access::{NodeEntries, NodeEntryAction};
use kedge_plan::{Access, Arn, Fault, ResourceId};

use crate::Aws;

#[async_trait]
impl Observer<NodeEntries> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<NodeEntries> {
        let entries = Driver::<AccessEntry>::list(self, access, &id.scope, id.parent()).await?;
        Ok(Some(NodeEntries(entries.iter().filter_map(|it| Arn::parse(&it.name)).collect())))
    }
}

#[async_trait]
impl Driver<NodeEntries> for Aws {
    async fn execute(&self, order: Order<'_>, action: &NodeEntryAction) -> Result<Receipt, Fault> {
        let order = Order { id: &action.entry, ..order };
        Driver::<AccessEntry>::execute(self, order, &action.action).await
    }
}
