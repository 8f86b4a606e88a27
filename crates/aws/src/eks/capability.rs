//! Capabilities.

use async_trait::async_trait;
use aws_sdk_eks::types::{
    ArgoCdAwsIdcConfigRequest, ArgoCdConfigRequest, ArgoCdConfigResponse,
    ArgoCdNetworkAccessConfigRequest, ArgoCdRoleMapping, CapabilityConfigurationRequest,
    SsoIdentity, UpdateArgoCdConfig, UpdateCapabilityConfiguration, UpdateRoleMappings,
};
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::lookups::Operation;
use kedge_plan::resources::eks::capability::{
    ArgoCd, ArgoCdEdit, CapabilityAction, Mappings, Member, Setup,
};
use kedge_plan::resources::eks::{Capability, Life, Names, Status};
use kedge_plan::{Access, Arn, Fault, FaultKind, ResourceId, Scope};

use super::{
    Request, cluster_name, follow, issue, life, map, parts, retag, text, unless_blank, word,
};
use crate::Aws;
use crate::calls::{Answer, arn, required, timestamp};

const DESCRIBE: &str = "eks:DescribeCapability";

#[async_trait]
impl Observer<Capability> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Capability> {
        let call = self.eks_in(access, &id.scope).await?.describe_capability();
        let call = call.cluster_name(cluster_name(id)).capability_name(&id.name);
        let Some(found) = call.send().await.if_found(DESCRIBE)? else { return Ok(None) };
        let found = required(found.capability, DESCRIBE)?;
        let issues = found.health().into_iter().flat_map(|health| health.issues());
        let argo_cd = found.configuration().and_then(|it| it.argo_cd());
        Ok(Some(Capability {
            life: Life {
                status: Status(required(text(found.status()), DESCRIBE)?),
                issues: issues.map(|it| issue(it.code(), it.message(), &[])).collect(),
                created: found.created_at().and_then(timestamp),
                modified: found.modified_at().and_then(timestamp),
                ..life!(found, arn, DESCRIBE)
            },
            version: text(found.version()),
            setup: Setup {
                r#type: required(text(found.r#type()), DESCRIBE)?,
                role: arn(found.role_arn(), DESCRIBE)?,
                propagation: required(text(found.delete_propagation_policy()), DESCRIBE)?,
                argo_cd: argo_cd.map(read).unwrap_or_default(),
            },
        }))
    }
}

fn read(found: &ArgoCdConfigResponse) -> ArgoCd {
    let mut mappings = Mappings::new();
    for mapping in found.rbac_role_mappings().iter().filter(|it| !it.identities.is_empty()) {
        let members = mapping.identities.iter();
        let members = members.map(|it| Member { id: it.id.clone(), r#type: it.r#type.to_string() });
        mappings.entry(mapping.role.to_string()).or_default().extend(members);
    }
    let endpoints = found.network_access().into_iter().flat_map(|it| it.vpce_ids());
    ArgoCd {
        namespace: text(found.namespace()),
        instance: text(found.aws_idc().and_then(|it| it.idc_instance_arn())),
        instance_region: text(found.aws_idc().and_then(|it| it.idc_region())),
        endpoints: endpoints.cloned().collect(),
        mappings,
    }
}

#[async_trait]
impl Driver<Capability> for Aws {
    async fn execute(&self, order: Order<'_>, action: &CapabilityAction) -> Result<Receipt, Fault> {
        let Order { access, id, token } = order;
        let eks = self.eks_in(access, &id.scope).await?;
        macro_rules! capability {
            ($call:ident) => {
                eks.$call().cluster_name(cluster_name(id)).capability_name(&id.name)
            };
        }
        match action {
            CapabilityAction::Create(setup, tags) => {
                let call = capability!(create_capability)
                    .client_request_token(token)
                    .r#type(setup.r#type.as_str().into())
                    .role_arn(setup.role.as_str())
                    .delete_propagation_policy(setup.propagation.as_str().into())
                    .set_configuration(configuration(&setup.argo_cd))
                    .set_tags(map(tags));
                call.send().await.done("eks:CreateCapability")
            }
            CapabilityAction::Update { role, propagation, argo_cd } => {
                let call = capability!(update_capability)
                    .client_request_token(token)
                    .set_role_arn(role.as_ref().map(Arn::to_string))
                    .set_delete_propagation_policy(word(propagation))
                    .set_configuration(reconfiguration(argo_cd));
                call.send().await.running("eks:UpdateCapability", |it| it.update)
            }
            CapabilityAction::Retag(arn, change) => retag(&eks, arn, change).await,
            CapabilityAction::Delete => {
                capability!(delete_capability).send().await.deleted("eks:DeleteCapability")
            }
        }
    }

    async fn list(
        &self,
        access: &Access,
        scope: &Scope,
        parent: Option<&ResourceId>,
    ) -> Result<Vec<ResourceId>, Fault> {
        let Some(cluster) = parent else { return Ok(Vec::new()) };
        let call = self.eks_in(access, scope).await?.list_capabilities();
        let pages = call.cluster_name(&cluster.name).into_paginator();
        let found = match pages.items().send().try_collect().await.if_found("eks:ListCapabilities")
        {
            // The answer of a region that has no capabilities.
            Err(Fault { kind: FaultKind::Denied, message, .. })
                if message.contains("Unable to determine service/operation name") =>
            {
                None
            }
            found => found?,
        };
        let names = found.map(|all| all.into_iter().filter_map(|it| it.capability_name).collect());
        Ok(parts::<Capability>(cluster, names))
    }

    async fn follow(&self, access: &Access, id: &ResourceId, update: &str) -> Sighting<Operation> {
        let call = self.eks_in(access, &id.scope).await?.describe_update();
        follow(call.capability_name(&id.name), id, update).await
    }
}

fn configuration(settings: &ArgoCd) -> Option<CapabilityConfigurationRequest> {
    let center = ArgoCdAwsIdcConfigRequest::builder()
        .set_idc_instance_arn(settings.instance.clone())
        .set_idc_region(settings.instance_region.clone());
    let request = ArgoCdConfigRequest::builder()
        .set_namespace(settings.namespace.clone())
        .set_aws_idc(center.build().ok())
        .set_network_access(Some(&settings.endpoints).filter(|it| !it.is_empty()).map(network))
        .set_rbac_role_mappings(mappings(&settings.mappings));
    unless_blank(request, |it| {
        CapabilityConfigurationRequest::builder().argo_cd(it.build()).build()
    })
}

fn reconfiguration(edit: &ArgoCdEdit) -> Option<UpdateCapabilityConfiguration> {
    let roles = UpdateRoleMappings::builder()
        .set_add_or_update_role_mappings(mappings(&edit.grant))
        .set_remove_role_mappings(mappings(&edit.revoke));
    let request = UpdateArgoCdConfig::builder()
        .set_network_access(edit.endpoints.as_ref().map(network))
        .set_rbac_role_mappings(unless_blank(roles, |it| it.build()));
    unless_blank(request, |it| UpdateCapabilityConfiguration::builder().argo_cd(it.build()).build())
}

fn network(endpoints: &Names) -> ArgoCdNetworkAccessConfigRequest {
    let ids = endpoints.iter().cloned().collect();
    ArgoCdNetworkAccessConfigRequest::builder().set_vpce_ids(Some(ids)).build()
}

fn mappings(mappings: &Mappings) -> Option<Vec<ArgoCdRoleMapping>> {
    let identity = |it: &Member| {
        SsoIdentity::builder().id(&it.id).r#type(it.r#type.as_str().into()).build().ok()
    };
    let all = mappings.iter().filter_map(|(role, members)| {
        let mapping = ArgoCdRoleMapping::builder().role(role.as_str().into());
        mapping.set_identities(members.iter().map(identity).collect()).build().ok()
    });
    (!mappings.is_empty()).then(|| all.collect())
}
