//! Service-linked roles.

use async_trait::async_trait;
use aws_sdk_iam::Client;
use aws_sdk_iam::types::{self, DeletionTaskFailureReasonType, DeletionTaskStatusType};
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::lookups::Operation;
use kedge_plan::resources::iam::service_linked_role::LinkedRoleAction;
use kedge_plan::resources::iam::{Permissions, ServiceLinkedRole};
use kedge_plan::{Access, Fault, ResourceId, Scope};

use super::role;
use crate::Aws;
use crate::calls::{Answer, required};

#[async_trait]
impl Observer<ServiceLinkedRole> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<ServiceLinkedRole> {
        let iam = self.iam(access).await?;
        let Some(name) = name_of(&iam, id).await? else { return Ok(None) };
        // A list shows no tags.
        let found = role::get(&iam, &name).await?.filter(|it| id_of(&id.scope, it).is_some());
        found.map(|it| role::role(it, Permissions::default()).map(ServiceLinkedRole)).transpose()
    }
}

async fn name_of(iam: &Client, id: &ResourceId) -> Result<Option<String>, Fault> {
    let Some(path) = ServiceLinkedRole::path_of(id) else { return Ok(Some(id.name.clone())) };
    let mut roles = role::list(iam, Some(path)).await?.into_iter();
    Ok(roles.find(|it| id_of(&id.scope, it).as_ref() == Some(id)).map(|it| it.role_name))
}

pub(super) fn id_of(scope: &Scope, role: &types::Role) -> Option<ResourceId> {
    ServiceLinkedRole::id_of(scope, &role.path, &role.role_name)
}

#[async_trait]
impl Driver<ServiceLinkedRole> for Aws {
    async fn execute(&self, order: Order<'_>, action: &LinkedRoleAction) -> Result<Receipt, Fault> {
        let iam = self.iam(order.access).await?;
        match action {
            LinkedRoleAction::Create { service, suffix, description } => {
                const CREATE: &str = "iam:CreateServiceLinkedRole";
                let call = iam.create_service_linked_role().aws_service_name(service);
                let call = call.set_custom_suffix(suffix.clone());
                let made = call.set_description(description.clone()).send().await.of(CREATE)?;
                Ok(Receipt::Claimed(required(made.role, CREATE)?.role_id))
            }
            LinkedRoleAction::Describe(name, text) => {
                let call = iam.update_role_description().role_name(name).description(text);
                call.send().await.of("iam:UpdateRoleDescription").map(|_| Receipt::Done)
            }
            LinkedRoleAction::Retag(name, change) => {
                role::change_tags(&iam, name, change).await.map(|()| Receipt::Done)
            }
            LinkedRoleAction::Delete(name) => {
                let answer = iam.delete_service_linked_role().role_name(name).send().await;
                let task = answer.if_found("iam:DeleteServiceLinkedRole")?;
                Ok(task.map_or(Receipt::Done, |task| Receipt::Running(task.deletion_task_id)))
            }
        }
    }

    async fn list(
        &self,
        access: &Access,
        scope: &Scope,
        _: Option<&ResourceId>,
    ) -> Result<Vec<ResourceId>, Fault> {
        let roles =
            role::list(&self.iam(access).await?, Some(ServiceLinkedRole::PATHS.into())).await?;
        Ok(roles.iter().filter_map(|role| id_of(scope, role)).collect())
    }

    async fn follow(&self, access: &Access, _: &ResourceId, task: &str) -> Sighting<Operation> {
        let call = self.iam(access).await?.get_service_linked_role_deletion_status();
        let answer = call.deletion_task_id(task).send().await;
        let task = answer.if_found("iam:GetServiceLinkedRoleDeletionStatus")?;
        Ok(task.map(|task| match task.status {
            DeletionTaskStatusType::Succeeded => Operation::Succeeded,
            DeletionTaskStatusType::Failed => Operation::Failed(reason(task.reason())),
            _ => Operation::Running,
        }))
    }
}

/// The service's words, and the first few resources that it says still need the role.
fn reason(failure: Option<&DeletionTaskFailureReasonType>) -> String {
    let words = failure.and_then(|it| it.reason()).unwrap_or("it gives no reason");
    let uses = failure.iter().flat_map(|it| it.role_usage_list()).flat_map(|it| it.resources());
    match Vec::from_iter(uses.take(3).map(String::as_str)).join(", ") {
        resources if resources.is_empty() => words.into(),
        resources => format!("{words} ({resources})"),
    }
}
