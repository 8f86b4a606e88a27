//! `iamAuthenticatorConfig`, `vpcCni`, `kubeProxy`, and the pods' side of `secondaryCidrBlock`.

use kedge_api::capi::{EnvVar, IamAuthenticatorConfig, VpcCni};
use kedge_plan::resources::workload::{
    AwsAuth, Bundled, CniEnvironment, EniConfig, EniConfigs, Mapping, Variable, WantedAwsAuth,
};
use kedge_plan::{Claim, Field, Inquiry, Pending, Recipe, ResourceId, View, Want};

use crate::capi::Eks;
use crate::capi::network::Layout;
use crate::capi::tenancy::own_cluster;
use crate::spec::text;

pub(super) const AWS_AUTH: &str = "workload-aws-auth";

/// A place that is not so much as read until its cluster is up, and ours.
#[derive(Debug, PartialEq)]
struct Inside {
    cluster: ResourceId,
    id: ResourceId,
    content: Content,
}

#[derive(Debug, PartialEq)]
enum Content {
    Given(Want),
    /// An ENIConfig for each of the pods' subnets.
    PodSubnets,
}

impl Recipe for Inside {
    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        Some(own_cluster(&self.cluster, view.object(), view).map(|_| self.id.clone()))
    }

    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let cluster = own_cluster(&self.cluster, cx.object(), cx)?;
        if let Content::Given(want) = &self.content {
            return Ok(want.clone());
        }
        let subnets = Layout::of(cx, cx.object())?.subnets.iter().filter(|it| it.is_for_pods);
        let configs = subnets.map(|subnet| {
            let security_groups = cluster.outputs.security_group.iter().cloned().collect();
            (subnet.zone.clone(), EniConfig { subnet: subnet.id.clone(), security_groups })
        });
        Ok(Want::spec::<EniConfigs>(configs.collect()))
    }
}

pub(super) fn claims(Eks { id: cluster, spec, .. }: &Eks) -> Vec<Claim> {
    let mut claims = Vec::new();
    let mut claim = |slot: &str, id, content| {
        let recipe = Inside { cluster: cluster.clone(), id, content };
        claims.push(Claim::nameless(slot, Want::derived(recipe)));
    };
    let off = |path| Content::Given(Want::spec::<Bundled>(Field::new(path, true)));

    if let Some(wanted) = spec.iam_authenticator_config.clone().and_then(aws_auth) {
        claim(AWS_AUTH, cluster.part::<AwsAuth>(AwsAuth::NAME), Content::Given(wanted));
    }
    if spec.kube_proxy.as_ref().is_some_and(|proxy| proxy.disable == Some(true)) {
        let id = cluster.part::<Bundled>(Bundled::PROXY);
        claim("workload-no-proxy", id, off("spec.kubeProxy.disable"));
    }
    let VpcCni { disable, env } = spec.vpc_cni.clone().unwrap_or_default();
    if disable == Some(true) {
        claim("workload-no-cni", cluster.part::<Bundled>(Bundled::CNI), off("spec.vpcCni.disable"));
        return claims;
    }
    if let Some(env) = env.filter(|env| !env.is_empty()) {
        let wanted = Want::spec::<CniEnvironment>(env.into_iter().map(variable).collect());
        let id = cluster.part::<CniEnvironment>(Bundled::CNI);
        claim("workload-cni-environment", id, Content::Given(wanted));
    }
    if text(&spec.secondary_cidr_block).is_some() {
        claim("workload-eni-configs", cluster.part::<EniConfigs>("by-zone"), Content::PodSubnets);
    }
    claims
}

fn aws_auth(config: IamAuthenticatorConfig) -> Option<Want> {
    let mapping = |arn, username, groups: Vec<String>| Mapping {
        arn,
        username,
        groups: groups.into_iter().collect(),
    };
    let (roles, users) = (config.map_roles.into_iter(), config.map_users.into_iter());
    let roles =
        Mapping::index(roles.flatten().map(|it| mapping(it.rolearn, it.username, it.groups)));
    let users =
        Mapping::index(users.flatten().map(|it| mapping(it.userarn, it.username, it.groups)));
    (roles.len() + users.len() > 0).then(|| Want::spec::<AwsAuth>(WantedAwsAuth::new(roles, users)))
}

fn variable(EnvVar { name, value, value_from }: EnvVar) -> (String, Variable) {
    (name, Variable::new(value.as_deref(), value_from.as_ref()))
}
