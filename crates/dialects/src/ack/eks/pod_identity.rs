//! `PodIdentityAssociation`.
//!
//! `adoption-fields` names an association by EKS's ID. Until the spec is filled it is only read by
//! that, and from then on it is claimed by its service account, like any other.

use kedge_api::ack::annotations::ADOPTION_FIELDS;
use kedge_api::ack::eks::{PodIdentityAssociationSpec, PodIdentityAssociationStatus};
use kedge_plan::resources::eks::PodIdentity;
use kedge_plan::resources::eks::pod_identity::WantedPodIdentity;
use kedge_plan::resources::iam::Document;
use kedge_plan::{Code, Field, Pending, ResourceId, Terms};

use super::{described_tags, tags};
use crate::ack::iam::document;
use crate::ack::lowering::{Either, Lowering, text};
use crate::ack::{AckKind, adoption};

const ID: &str = "associationID";
const TARGET: &str = "spec.targetRoleARN";

impl AckKind for PodIdentityAssociationSpec {
    type Resource = PodIdentity;
    const NAME: &str = "spec.serviceAccount";
    const QUALIFIER: Option<&str> = Some("spec.namespace");
    const STAND_INS: &[(&str, &str)] = &[
        ("clusterName", "clusterRef"),
        ("roleARN", "roleRef"),
        ("targetRoleARN", "targetRoleRef"),
    ];
    const TICKING: &[&str] = &["modifiedAt"];

    fn id(&self, cx: &Lowering) -> Pending<ResourceId> {
        let name = match service_account(self) {
            Some(name) => name,
            None if adoption::is_unfilled(cx.object) => cx.name("", ID)?,
            None => return Err(Code::InvalidSpec.because("it names no service account")),
        };
        cx.part::<PodIdentity>(&self.cluster_name, &self.cluster_ref, &name)
    }

    fn terms(&self, cx: &Lowering, terms: &mut Terms) {
        terms.read_only |= service_account(self).is_none() && adoption::is_unfilled(cx.object);
    }

    fn wanted(&self, cx: &Lowering) -> Pending<WantedPodIdentity> {
        let target = cx.role(Either {
            value: (TARGET, &self.target_role_arn),
            reference: ("spec.targetRoleRef", &self.target_role_ref),
        });
        let policy = text(&self.policy).map(|it| document("spec.policy", &it)).transpose()?;
        Ok(WantedPodIdentity {
            role: cx.required_role(Either {
                value: ("spec.roleARN", &self.role_arn),
                reference: ("spec.roleRef", &self.role_ref),
            }),
            // One path for both, since the record knows by it that the field was ours.
            target: Field::new(TARGET, target.value.map(|it| it.map_err(|it| it.at(target.path)))),
            untagged: Field::new("spec.disableSessionTags", self.disable_session_tags),
            policy: Field::new("spec.policy", policy.map(|it| it.value)),
            tags: tags(&self.tags),
            expected_id: Field::new(ADOPTION_FIELDS, adoption::field(cx.object, ID)),
        })
    }

    fn status(association: &PodIdentity) -> PodIdentityAssociationStatus {
        PodIdentityAssociationStatus {
            association_arn: Some(association.life.arn.to_string()),
            association_id: Some(association.association_id.clone()),
            created_at: association.life.created,
            external_id: association.external_id.clone(),
            modified_at: association.life.modified,
            owner_arn: association.addon.as_ref().map(ToString::to_string),
        }
    }

    fn describe(id: &ResourceId, association: &PodIdentity) -> Self {
        let session = &association.session;
        Self {
            namespace: association.namespace.clone(),
            service_account: association.service_account.clone(),
            cluster_name: id.parent().map(|cluster| cluster.name.clone()),
            disable_session_tags: session.untagged.then_some(true),
            policy: session.policy.as_ref().map(Document::text),
            role_arn: Some(session.role.to_string()),
            tags: described_tags(&association.life),
            target_role_arn: session.target.as_ref().map(ToString::to_string),
            ..Self::default()
        }
    }
}

fn service_account(spec: &PodIdentityAssociationSpec) -> Option<String> {
    let PodIdentityAssociationSpec { namespace, service_account, .. } = spec;
    (!namespace.is_empty() && !service_account.is_empty())
        .then(|| PodIdentity::name(namespace, service_account))
}
