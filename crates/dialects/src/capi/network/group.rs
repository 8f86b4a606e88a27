//! The one security group that upstream makes for an EKS cluster.

use kedge_api::capi::IngressRule;
use kedge_plan::resources::ec2::security_group::{Rule, Rules, WantedGroup};
use kedge_plan::resources::ec2::{Network, SecurityGroup, network};
use kedge_plan::resources::eks::Cluster;
use kedge_plan::{Code, Field, Inquiry, Pending, Recipe, Resource, ResourceId, Tags, View, Want};

use super::cidr::{self, Cidr};
use super::{Blueprint, names};

/// Its role, which is also the end of its name.
pub(super) const ROLE: &str = "node-eks-additional";

const RULES: &str = "spec.network.additionalControlPlaneIngressRules";

/// Wants the group, if it [is needed](is_needed).
#[derive(Debug, PartialEq)]
pub(super) struct OwnGroup(pub Blueprint);

impl Recipe for OwnGroup {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let blueprint = &self.0;
        let listed = blueprint.spec.additional_control_plane_ingress_rules.as_deref();
        let listed = listed.unwrap_or_default();
        warn_of_idle_fields(blueprint, listed, cx);
        if !is_needed(blueprint, cx)? {
            return Ok(Want::Nothing);
        }
        let mut ingress = Rules::new();
        for rule in listed {
            ingress.extend(rules(rule).map_err(|cause| cause.at(RULES))?);
        }
        // Kubernetes' cloud provider allows only one of a node's groups to have this tag.
        let reserved =
            [&blueprint.name, &blueprint.cluster.name].map(|it| names::kubernetes_tag(it));
        let mut tags = blueprint.tags.clone();
        tags.value.retain(|key, _| !reserved.contains(key));
        Ok(Want::spec::<SecurityGroup>(WantedGroup {
            cluster: blueprint.cluster.clone(),
            description: format!("Kubernetes cluster {}: {ROLE}", blueprint.name),
            ingress: Field::new(RULES, ingress),
            tags,
        }))
    }

    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        Some(is_needed(&self.0, view).and_then(|is_needed| match is_needed {
            true => id(&self.0, view),
            false => Err(Code::NotOurs.because("the cluster has no security group of its own")),
        }))
    }

    fn needs(&self) -> Vec<ResourceId> {
        vec![self.0.id.clone()]
    }
}

/// Whether the control plane runs without any such group, as older ones of upstream's do, and the
/// spec gives no reason to change that.
pub(super) fn does_without(blueprint: &Blueprint, view: &View) -> Pending<bool> {
    let rules = blueprint.spec.additional_control_plane_ingress_rules.as_ref();
    if is_overridden(blueprint) || rules.is_some_and(|it| !it.is_empty()) {
        return Ok(false);
    }
    let cluster = view.observe::<Cluster>(&blueprint.cluster).known()?;
    Ok(cluster.is_some_and(|it| it.settings.security_groups.iter().flatten().next().is_none()))
}

/// None is made for a control plane that does without. One that its nodes have is kept up.
pub(super) fn is_needed(blueprint: &Blueprint, view: &View) -> Pending<bool> {
    if !does_without(blueprint, view)? {
        return Ok(!is_overridden(blueprint));
    }
    Ok(view.observe::<SecurityGroup>(&id(blueprint, view)?).known()?.is_some())
}

fn is_overridden(blueprint: &Blueprint) -> bool {
    blueprint.spec.security_group_overrides.as_ref().is_some_and(|it| it.contains_key(ROLE))
}

pub(super) fn marks(blueprint: &Blueprint) -> Tags {
    let mut marks = names::marks(&blueprint.name, &usual_name(blueprint), ROLE);
    marks.insert(network::TAG.into(), blueprint.id.name.clone());
    marks
}

/// EC2 takes no name that looks like an ID.
fn usual_name(Blueprint { name, .. }: &Blueprint) -> String {
    format!("{}{name}-{ROLE}", if name.starts_with("sg-") { "@" } else { "" })
}

/// The group, under upstream's name unless a namesake in the same VPC has that.
pub(super) fn id(blueprint: &Blueprint, view: &View) -> Pending<ResourceId> {
    let named = |vpc: &str, name: &str| SecurityGroup::id(&blueprint.id.scope, vpc, name);
    let name = usual_name(blueprint);
    let Some(vpc) = blueprint.borrowed(view)? else {
        return Ok(named(own_vpc(blueprint, view)?, &name));
    };
    let usual = named(&vpc.id, &name);
    let spare = named(&vpc.id, &format!("{name}-{}", &names::hashed(&blueprint.id.name)[..8]));
    let is_free = match view.observe::<SecurityGroup>(&usual).known()? {
        Some(group) if is_clusters(group, blueprint, view)? => true,
        Some(_) => false,
        None if view.observe::<SecurityGroup>(&spare).known()?.is_some() => false,
        None => view.declared(&usual).is_none_or(|it| it.object() == view.object()),
    };
    Ok(if is_free { usual } else { spare })
}

/// Upstream's tags do not tell namesakes apart, but the cluster that has the group does.
fn is_clusters(group: &SecurityGroup, blueprint: &Blueprint, view: &View) -> Pending<bool> {
    if group.owner() == Some(view.owner()) {
        return Ok(true);
    }
    if does_without(blueprint, view)? {
        let is_upstreams = group.tags.contains_key(&names::provider_tag(&blueprint.name));
        return Ok(is_upstreams && group.owner().is_none());
    }
    let cluster = view.observe::<Cluster>(&blueprint.cluster).known()?;
    let groups = cluster.and_then(|it| it.settings.security_groups.as_ref());
    Ok(groups.is_some_and(|ids| ids.contains(&group.id)))
}

/// The network's VPC. It is known to be the one that stays, should it have a twin, once it has
/// subnets.
fn own_vpc<'a>(blueprint: &Blueprint, view: &View<'a>) -> Pending<&'a str> {
    let id = &blueprint.id;
    let network = view.observe::<Network>(id).known()?;
    let is_ours = |it: &&Network| it.owner() == Some(view.owner());
    let network = network.filter(is_ours).filter(|it| !it.topology.subnets.is_empty());
    match (network.and_then(|it| it.vpc.as_ref()), view.declared(id)) {
        (Some(vpc), _) => Ok(&vpc.id),
        (None, Some(claim)) => Err(view.waiting_for(claim)),
        (None, None) => Err(Code::ResourceMissing.because(format!("{id} does not exist"))),
    }
}

/// A rule of the manifest, with each of its sources apart.
fn rules(spec: &IngressRule) -> Pending<Rules> {
    let port = |port: i64| {
        i32::try_from(port).map_err(|_| Code::InvalidSpec.because(format!("{port} is no port")))
    };
    let ports = (port(spec.from_port)?, port(spec.to_port)?);
    let ipv4 = spec.cidr_blocks.iter().flatten().map(|it| Cidr::parse(it).map(|it| it.to_string()));
    let ipv6 = spec.ipv6_cidr_blocks.iter().flatten().map(|it| cidr::ipv6(it));
    let groups = spec.source_security_group_ids.iter().flatten().cloned().map(Ok);
    let rule = |peer: String| (Rule::new(&spec.protocol, ports, &peer), spec.description.clone());
    ipv4.chain(ipv6).chain(groups).map(|peer| peer.map(rule)).collect()
}

/// Upstream applies these only to groups that an EKS cluster does not have.
fn warn_of_idle_fields(blueprint: &Blueprint, rules: &[IngressRule], cx: &mut Inquiry) {
    fn has<T>(list: &Option<Vec<T>>) -> bool {
        list.as_ref().is_some_and(|it| !it.is_empty())
    }
    let spec = &blueprint.spec;
    let idle = [
        ("additionalNodeIngressRules", has(&spec.additional_node_ingress_rules)),
        ("nodePortIngressRuleCidrBlocks", has(&spec.node_port_ingress_rule_cidr_blocks)),
        ("cni.cniIngressRules", spec.cni.as_ref().is_some_and(|it| has(&it.cni_ingress_rules))),
        (
            "additionalControlPlaneIngressRules[].sourceSecurityGroupRoles",
            rules.iter().any(|it| has(&it.source_security_group_roles)),
        ),
        (
            "additionalControlPlaneIngressRules[].natGatewaysIPsSource",
            rules.iter().any(|it| it.nat_gateways_ips_source == Some(true)),
        ),
    ];
    for (field, _) in idle.into_iter().filter(|(_, is_set)| *is_set) {
        cx.warn(format!("spec.network.{field} has no effect on an EKS cluster, as upstream"));
    }
    if is_overridden(blueprint) && !rules.is_empty() {
        cx.warn(format!("{RULES} has no effect: the group {ROLE} is overridden, and only used"));
    }
}
