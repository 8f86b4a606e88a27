//! `Policy`.

use kedge_api::ack::iam::{PolicySpec, PolicyStatus};
use kedge_plan::resources::iam::Policy;
use kedge_plan::resources::iam::policy::WantedPolicy;
use kedge_plan::{Field, Pending, ResourceId};

use super::{described_tags, document, tags};
use crate::ack::lowering::{Lowering, arn, text};
use crate::ack::{AckKind, adoption};

impl AckKind for PolicySpec {
    type Resource = Policy;

    fn id(&self, cx: &Lowering) -> Pending<ResourceId> {
        match adoption::field(cx.object, "arn") {
            Some(given) => Ok(Policy::link(&arn(&given)?).id),
            None => {
                let path = self.path.as_deref().unwrap_or("/");
                Ok(Policy::id(cx.scope, path, &cx.name(&self.name, "name")?))
            }
        }
    }

    fn wanted(&self, _: &Lowering) -> Pending<WantedPolicy> {
        Ok(WantedPolicy {
            document: document("spec.policyDocument", &self.policy_document)?,
            description: Field::new("spec.description", text(&self.description)),
            tags: tags(&self.tags),
        })
    }

    fn status(policy: &Policy) -> PolicyStatus {
        PolicyStatus {
            attachment_count: Some(policy.attachments),
            create_date: policy.created,
            default_version_id: Some(policy.default_version.clone()),
            is_attachable: Some(policy.is_attachable),
            permissions_boundary_usage_count: Some(policy.boundary_uses),
            policy_id: Some(policy.policy_id.clone()),
            update_date: policy.updated,
        }
    }

    fn describe(id: &ResourceId, policy: &Policy) -> Self {
        let (path, name) = Policy::path_and_name(id);
        Self {
            name: name.into(),
            path: Some(path),
            policy_document: policy.document.text(),
            description: policy.description.clone(),
            tags: described_tags(&policy.tags),
        }
    }
}
