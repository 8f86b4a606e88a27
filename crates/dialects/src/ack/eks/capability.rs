//! `Capability`.

use kedge_api::ack::eks::{
    ArgoCdConfig, ArgoCdNetworkAccess, ArgoCdRoleMapping, CapabilityConfiguration,
    CapabilityHealth, CapabilityIssue, CapabilitySpec, CapabilityStatus, IdentityCenter,
    SsoIdentity,
};
use kedge_plan::resources::eks::Capability;
use kedge_plan::resources::eks::capability::{
    ArgoCd, Mappings, Member, WantedArgoCd, WantedCapability,
};
use kedge_plan::{Field, Pending, ResourceId};

use super::{described_tags, names, tags, text_at};
use crate::ack::AckKind;
use crate::ack::lowering::{Either, Lowering, unless_empty};

impl AckKind for CapabilitySpec {
    type Resource = Capability;
    const STAND_INS: &[(&str, &str)] = &[("clusterName", "clusterRef"), ("roleARN", "roleRef")];
    const TICKING: &[&str] = &["modifiedAt"];

    fn id(&self, cx: &Lowering) -> Pending<ResourceId> {
        cx.part::<Capability>(&self.cluster_name, &self.cluster_ref, &cx.name(&self.name, "name")?)
    }

    fn wanted(&self, cx: &Lowering) -> Pending<WantedCapability> {
        let propagation = self.delete_propagation_policy.clone();
        let settings = self.configuration.clone().and_then(|it| it.argo_cd);
        Ok(WantedCapability {
            r#type: Field::new("spec.type", self.r#type.clone()),
            role: cx.required_role(Either {
                value: ("spec.roleARN", &self.role_arn),
                reference: ("spec.roleRef", &self.role_ref),
            }),
            propagation: Field::new("spec.deletePropagationPolicy", propagation),
            argo_cd: argo_cd(settings.unwrap_or_default()),
            tags: tags(&self.tags),
        })
    }

    fn status(Capability { life, version, .. }: &Capability) -> CapabilityStatus {
        let issues = life.issues.iter().cloned();
        let issues =
            issues.map(|it| CapabilityIssue { code: Some(it.code), message: Some(it.message) });
        CapabilityStatus {
            created_at: life.created,
            health: Some(CapabilityHealth { issues: unless_empty(issues.collect()) }),
            modified_at: life.modified,
            status: Some(life.status.0.clone()),
            version: version.clone(),
        }
    }

    fn describe(id: &ResourceId, Capability { life, setup, .. }: &Capability) -> Self {
        let argo_cd = unless_empty(setup.argo_cd.clone()).map(described_argo_cd);
        Self {
            name: id.name.clone(),
            r#type: setup.r#type.clone(),
            delete_propagation_policy: setup.propagation.clone(),
            cluster_name: id.parent().map(|cluster| cluster.name.clone()),
            configuration: unless_empty(CapabilityConfiguration { argo_cd }),
            role_arn: Some(setup.role.to_string()),
            tags: described_tags(life),
            ..Self::default()
        }
    }
}

fn argo_cd(given: ArgoCdConfig) -> WantedArgoCd {
    let (center, network) = (given.aws_idc.unwrap_or_default(), given.network_access);
    let mut mappings = Mappings::new();
    for ArgoCdRoleMapping { identities, role } in given.rbac_role_mappings.into_iter().flatten() {
        let members = identities.into_iter().flatten().map(|it| Member {
            id: it.id.unwrap_or_default(),
            r#type: it.r#type.unwrap_or_default(),
        });
        mappings.entry(role.unwrap_or_default()).or_default().extend(members);
    }
    WantedArgoCd {
        namespace: text_at("spec.configuration.argoCD.namespace", &given.namespace),
        instance: text_at(
            "spec.configuration.argoCD.awsIDC.idcInstanceARN",
            &center.idc_instance_arn,
        ),
        instance_region: text_at("spec.configuration.argoCD.awsIDC.idcRegion", &center.idc_region),
        endpoints: Field::new(
            "spec.configuration.argoCD.networkAccess.vpceIDs",
            network.and_then(|it| names(&it.vpce_ids)),
        ),
        mappings: Field::new("spec.configuration.argoCD.rbacRoleMappings", mappings),
    }
}

fn described_argo_cd(settings: ArgoCd) -> ArgoCdConfig {
    let identity = |it: Member| SsoIdentity { id: Some(it.id), r#type: Some(it.r#type) };
    let mappings = settings.mappings.into_iter().map(|(role, members)| ArgoCdRoleMapping {
        identities: Some(members.into_iter().map(identity).collect()),
        role: Some(role),
    });
    ArgoCdConfig {
        aws_idc: unless_empty(IdentityCenter {
            idc_instance_arn: settings.instance,
            idc_region: settings.instance_region,
        }),
        namespace: settings.namespace,
        network_access: unless_empty(ArgoCdNetworkAccess {
            vpce_ids: unless_empty(settings.endpoints.into_iter().collect()),
        }),
        rbac_role_mappings: unless_empty(mappings.collect()),
    }
}
