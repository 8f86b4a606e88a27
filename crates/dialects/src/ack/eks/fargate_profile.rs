//! `FargateProfile`.

use kedge_api::ack::eks::{FargateProfileSpec, FargateProfileStatus, FargateSelector};
use kedge_plan::resources::eks::FargateProfile;
use kedge_plan::resources::eks::fargate_profile::{Selector, WantedFargateProfile};
use kedge_plan::{Field, Pending, ResourceId};

use super::{EitherList, Foreign, described_names, described_tags, health, tags};
use crate::ack::AckKind;
use crate::ack::lowering::{Either, Lowering, unless_empty};

impl AckKind for FargateProfileSpec {
    type Resource = FargateProfile;
    const STAND_INS: &[(&str, &str)] = &[
        ("clusterName", "clusterRef"),
        ("podExecutionRoleARN", "podExecutionRoleRef"),
        ("subnets", "subnetRefs"),
    ];

    fn id(&self, cx: &Lowering) -> Pending<ResourceId> {
        let name = cx.name(&self.name, "name")?;
        cx.part::<FargateProfile>(&self.cluster_name, &self.cluster_ref, &name)
    }

    fn wanted(&self, cx: &Lowering) -> Pending<WantedFargateProfile> {
        let mut unresolved = Vec::new();
        let subnets = EitherList {
            values: ("spec.subnets", &self.subnets),
            references: ("spec.subnetRefs", &self.subnet_refs),
        };
        let subnets = cx.ids(&Foreign::SUBNET, subnets, &mut unresolved);
        let selectors = self.selectors.iter().flatten().cloned().map(|it| Selector {
            namespace: it.namespace.unwrap_or_default(),
            labels: it.labels.unwrap_or_default().into(),
        });
        Ok(WantedFargateProfile {
            role: cx.required_role(Either {
                value: ("spec.podExecutionRoleARN", &self.pod_execution_role_arn),
                reference: ("spec.podExecutionRoleRef", &self.pod_execution_role_ref),
            }),
            subnets: Field::new(subnets.path, subnets.value.and_then(unless_empty)),
            selectors: Field::new("spec.selectors", selectors.collect()),
            tags: tags(&self.tags),
            unresolved,
        })
    }

    fn status(FargateProfile { life, .. }: &FargateProfile) -> FargateProfileStatus {
        let status = Some(life.status.0.clone());
        FargateProfileStatus { created_at: life.created, health: health(life), status }
    }

    fn describe(id: &ResourceId, FargateProfile { life, pods }: &FargateProfile) -> Self {
        let selectors = pods.selectors.iter().cloned().map(|it| FargateSelector {
            labels: unless_empty(it.labels.into()),
            namespace: Some(it.namespace),
        });
        Self {
            name: id.name.clone(),
            cluster_name: id.parent().map(|cluster| cluster.name.clone()),
            pod_execution_role_arn: Some(pods.role.to_string()),
            selectors: unless_empty(selectors.collect()),
            subnets: described_names(&pods.subnets),
            tags: described_tags(life),
            ..Self::default()
        }
    }
}
