//! `Policy`.

use kedge_api::ack::iam::{PolicySpec, PolicyStatus};
use kedge_plan::resources::iam::Policy;
use kedge_plan::resources::iam::policy::WantedPolicy;
use kedge_plan::{Field, Pending, ResourceId};

use super::{described_tags, document, tags};
use crate::ack::lowering::{Lowering, agreed, arn, text};
use crate::ack::{AckKind, adoption};

impl AckKind for PolicySpec {
    type Resource = Policy;
    const QUALIFIER: Option<&str> = Some("spec.path");

    fn id(&self, cx: &Lowering) -> Pending<ResourceId> {
        let given_path = self.path.as_deref().unwrap_or_default();
        let Some(adopted) = adoption::field(cx.object, "arn") else {
            return Ok(Policy::id(cx.scope, given_path, &cx.name(&self.name, "name")?));
        };
        let id = Policy::link(&arn(&adopted)?).id;
        let (path, name) = Policy::path_and_name(&id);
        agreed("name", &self.name, Some(name))?;
        agreed("path", given_path, Some(&path))?;
        Ok(id)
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
