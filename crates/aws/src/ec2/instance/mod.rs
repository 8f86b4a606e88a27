//! Instances.

mod launch;
mod lookups;
mod read;

use async_trait::async_trait;
use aws_sdk_ec2::Client;
use aws_sdk_ec2::types::Filter;
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::ec2::instance::{InstanceAction, TAG};
use kedge_plan::resources::ec2::{Instance, Vm};
use kedge_plan::{Access, Fault, ResourceId, Scope};

use self::read::{describe, unterminated};
use super::{MOST_VALUES, each, filter, retag};
use crate::Aws;
use crate::calls::Answer;

/// Names in one call, which leaves room for the values of its other filters.
const MOST_NAMES: usize = MOST_VALUES / 2;

/// Cluster API's provider marks its instances with this, followed by the cluster's name.
const UPSTREAM_TAG: &str = "sigs.k8s.io/cluster-api-provider-aws/cluster/";

const SCALING_GROUP_TAG: &str = "aws:autoscaling:groupName";

/// Each by its tag, or else as the provider of Cluster API has launched it.
async fn find(ec2: &Client, ids: &[ResourceId]) -> Result<Vec<Option<Instance>>, Fault> {
    let mut all = Vec::new();
    for ids in ids.chunks(MOST_NAMES) {
        let by_tag = filter(&format!("tag:{TAG}"), ids.iter().map(|id| &id.name));
        let mut found = describe(ec2, vec![by_tag, unterminated()]).await?;
        let missing = ids.iter().filter(|id| !found.iter().any(|vm| is_tagged(vm, id)));
        let names = Vec::from_iter(missing.map(|id| Instance::names(id).1));
        if !names.is_empty() {
            let mut named = describe(ec2, vec![filter("tag:Name", names), unterminated()]).await?;
            named.retain(|vm| !found.iter().any(|it| it.id == vm.id));
            found.extend(named);
        }
        all.extend(ids.iter().map(|id| {
            let own = found.iter().filter(|vm| is_tagged(vm, id) || is_inherited(vm, id));
            Instance::of(id, own.cloned().collect())
        }));
    }
    Ok(all)
}

fn is_tagged(vm: &Vm, id: &ResourceId) -> bool {
    vm.tags.get(TAG) == Some(&id.name)
}

fn is_inherited(vm: &Vm, id: &ResourceId) -> bool {
    let (cluster, machine) = Instance::names(id);
    let tag = |key: &str| vm.tags.get(key).map(String::as_str);
    tag(TAG).or(tag(SCALING_GROUP_TAG)).is_none()
        && tag("Name") == Some(machine)
        && tag(&format!("{UPSTREAM_TAG}{cluster}")) == Some("owned")
}

/// The machines whose instances match a filter, each once.
async fn list(ec2: &Client, scope: &Scope, matching: Filter) -> Result<Vec<ResourceId>, Fault> {
    let found = describe(ec2, vec![matching, unterminated()]).await?;
    let names =
        std::collections::BTreeSet::from_iter(found.iter().filter_map(|it| it.tags.get(TAG)));
    Ok(names.into_iter().map(|name| ResourceId::new::<Instance>(scope.clone(), name)).collect())
}

#[async_trait]
impl Observer<Instance> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Instance> {
        let ec2 = self.ec2(&access.in_region_of(id)).await?;
        Ok(find(&ec2, std::slice::from_ref(id)).await?.pop().flatten())
    }

    async fn observe_all(
        &self,
        access: &Access,
        ids: &[ResourceId],
    ) -> Option<Vec<Sighting<Instance>>> {
        ids.iter().all(|id| id.scope == access.scope).then_some(())?;
        let ec2 = self.ec2(access).await.ok()?;
        Some(each(ids, find(&ec2, ids).await))
    }
}

#[async_trait]
impl Driver<Instance> for Aws {
    async fn execute(
        &self,
        Order { access, id, .. }: Order<'_>,
        action: &InstanceAction,
    ) -> Result<Receipt, Fault> {
        let ec2 = self.ec2(&access.in_region_of(id)).await?;
        match action {
            InstanceAction::Launch(new) => {
                return launch::launch(&ec2, new).await.map(Receipt::Claimed);
            }
            InstanceAction::Retag(ids, change) => retag(&ec2, ids, change).await?,
            // ModifyInstanceAttribute refuses an instance that the CNI has given a second interface.
            InstanceAction::Regroup(interface, groups) => {
                let call = ec2.modify_network_interface_attribute().network_interface_id(interface);
                let call = call.set_groups(Some(groups.iter().cloned().collect()));
                call.send().await.of("ec2:ModifyNetworkInterfaceAttribute")?;
            }
            InstanceAction::SetMetadata(instance, service) => {
                let options = launch::metadata(service);
                let call = ec2
                    .modify_instance_metadata_options()
                    .instance_id(instance)
                    .set_http_endpoint(options.http_endpoint)
                    .set_http_protocol_ipv6(options.http_protocol_ipv6)
                    .set_http_tokens(options.http_tokens)
                    .set_http_put_response_hop_limit(options.http_put_response_hop_limit)
                    .set_instance_metadata_tags(options.instance_metadata_tags);
                call.send().await.of("ec2:ModifyInstanceMetadataOptions")?;
            }
            // One at a time, since EC2 terminates none of a list if one of them is gone.
            InstanceAction::Terminate(ids) => {
                for id in ids {
                    let call = ec2.terminate_instances().instance_ids(id);
                    call.send().await.if_found("ec2:TerminateInstances")?;
                }
            }
        }
        Ok(Receipt::Done)
    }

    async fn list(
        &self,
        access: &Access,
        scope: &Scope,
        _: Option<&ResourceId>,
    ) -> Result<Vec<ResourceId>, Fault> {
        let ec2 = self.ec2(&Access { scope: scope.clone(), ..access.clone() }).await?;
        list(&ec2, scope, filter("tag-key", [TAG])).await
    }
}
