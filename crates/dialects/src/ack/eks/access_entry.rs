//! `AccessEntry`.

use kedge_api::ack::eks::{AccessEntrySpec, AccessEntryStatus, AccessPolicy, AccessScope};
use kedge_plan::resources::eks::AccessEntry;
use kedge_plan::resources::eks::access_entry::{Reach, WantedAccessEntry};
use kedge_plan::{Arn, Field, Pending, ResourceId};

use super::{described_tags, names, tags, text_at};
use crate::ack::AckKind;
use crate::ack::lowering::{Lowering, arn, unless_empty};

impl AckKind for AccessEntrySpec {
    type Resource = AccessEntry;
    const NAME: &str = "spec.principalARN";
    const STAND_INS: &[(&str, &str)] = &[("clusterName", "clusterRef")];
    const TICKING: &[&str] = &["modifiedAt"];

    fn id(&self, cx: &Lowering) -> Pending<ResourceId> {
        cx.part::<AccessEntry>(&self.cluster_name, &self.cluster_ref, principal(self, cx)?.as_str())
    }

    fn wanted(&self, cx: &Lowering) -> Pending<WantedAccessEntry> {
        let policies = self.access_policies.iter().flatten().cloned().map(|policy| {
            let AccessScope { namespaces, r#type } = policy.access_scope.unwrap_or_default();
            let namespaces = names(&namespaces).unwrap_or_default();
            let reach = Reach { r#type: r#type.unwrap_or_default(), namespaces };
            (policy.policy_arn.unwrap_or_default(), reach)
        });
        Ok(WantedAccessEntry {
            principal: Field::new(Self::NAME, principal(self, cx)?),
            r#type: text_at("spec.type", &self.r#type),
            username: text_at("spec.username", &self.username),
            groups: Field::new("spec.kubernetesGroups", names(&self.kubernetes_groups)),
            policies: Field::new("spec.accessPolicies", policies.collect()),
            tags: tags(&self.tags),
        })
    }

    fn status(entry: &AccessEntry) -> AccessEntryStatus {
        AccessEntryStatus { created_at: entry.life.created, modified_at: entry.life.modified }
    }

    fn describe(id: &ResourceId, entry: &AccessEntry) -> Self {
        let policies = entry.policies.clone().into_iter().map(|(policy, reach)| AccessPolicy {
            policy_arn: Some(policy),
            access_scope: Some(AccessScope {
                namespaces: unless_empty(reach.namespaces.into_iter().collect()),
                r#type: Some(reach.r#type),
            }),
        });
        // EKS refuses to be told the name and the groups that it gives nodes.
        let subject = Some(&entry.subject).filter(|_| !entry.is_for_nodes());
        Self {
            principal_arn: id.name.clone(),
            access_policies: unless_empty(policies.collect()),
            cluster_name: id.parent().map(|cluster| cluster.name.clone()),
            cluster_ref: None,
            kubernetes_groups: subject
                .and_then(|it| unless_empty(it.groups.iter().cloned().collect())),
            tags: described_tags(&entry.life),
            r#type: Some(entry.r#type.clone()),
            username: subject.and_then(|it| it.username.clone()),
        }
    }
}

fn principal(spec: &AccessEntrySpec, cx: &Lowering) -> Pending<Arn> {
    arn(&cx.name(&spec.principal_arn, "principalARN")?)
}
