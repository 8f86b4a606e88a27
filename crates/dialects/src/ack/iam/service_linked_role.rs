//! `ServiceLinkedRole`.

use kedge_api::ack::annotations::{ADOPT, ADOPTION_FIELDS, ADOPTION_POLICY};
use kedge_api::ack::iam::{PermissionsBoundary, ServiceLinkedRoleSpec, ServiceLinkedRoleStatus};
use kedge_plan::resources::iam::ServiceLinkedRole;
use kedge_plan::resources::iam::service_linked_role::WantedLinkedRole;
use kedge_plan::{Code, Field, Pending, ResourceId};

use super::described_tags;
use super::role::last_used;
use crate::ack::lowering::{Lowering, text};
use crate::ack::{AckKind, adoption};

impl AckKind for ServiceLinkedRoleSpec {
    type Resource = ServiceLinkedRole;
    const NAME: &str = "spec.awsServiceName";
    const QUALIFIER: Option<&str> = Some("spec.customSuffix");
    const TICKING: &[&str] = &["roleLastUsed"];

    fn id(&self, cx: &Lowering) -> Pending<ResourceId> {
        let name = adoption::field(cx.object, "roleName");
        // A role that may have to be made cannot go by a name, which is the service's to choose.
        let exists = cx.object.annotation(ADOPTION_POLICY) == Some(ADOPT);
        if let Some(name) = name.as_ref().filter(|_| exists) {
            return ServiceLinkedRole::named(cx.scope, name).ok_or_else(|| {
                Code::InvalidSpec.because(format!("{name} is no name of a service-linked role"))
            });
        }
        let service = cx.name(&self.aws_service_name, "awsServiceName")?;
        let suffix = text(&self.custom_suffix);
        match name {
            Some(name) if ServiceLinkedRole::suffix_in(&name, &service) != suffix.as_deref() => {
                let message = format!("its customSuffix is not that of {name} in adoption-fields");
                Err(Code::InvalidSpec
                    .because(message)
                    .fix("make the two agree")
                    .at("spec.customSuffix"))
            }
            _ => Ok(ServiceLinkedRole::id(cx.scope, &service, suffix.as_deref())),
        }
    }

    fn wanted(&self, cx: &Lowering) -> Pending<WantedLinkedRole> {
        Ok(WantedLinkedRole {
            service: Field::new(Self::NAME, self.aws_service_name.clone()),
            suffix: Field::new("spec.customSuffix", text(&self.custom_suffix)),
            description: Field::new("spec.description", text(&self.description)),
            expected_name: Field::new(ADOPTION_FIELDS, adoption::field(cx.object, "roleName")),
        })
    }

    fn status(linked: &ServiceLinkedRole) -> ServiceLinkedRoleStatus {
        let ServiceLinkedRole(role) = linked;
        ServiceLinkedRoleStatus {
            assume_role_policy_document: Some(role.trust.text()),
            create_date: role.created,
            max_session_duration: Some(role.max_session),
            path: Some(role.path.clone()),
            permissions_boundary: role.boundary.as_ref().map(|arn| PermissionsBoundary {
                permissions_boundary_arn: Some(arn.to_string()),
                permissions_boundary_type: Some("Policy".into()),
            }),
            role_id: Some(role.role_id.clone()),
            role_last_used: last_used(role),
            role_name: Some(linked.name().into()),
            tags: described_tags(&role.tags),
        }
    }

    fn describe(_: &ResourceId, role: &ServiceLinkedRole) -> Self {
        Self {
            aws_service_name: role.service().into(),
            custom_suffix: role.suffix().map(Into::into),
            description: role.0.description.clone(),
        }
    }
}
