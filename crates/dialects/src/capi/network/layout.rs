//! What the cluster, its pools and its Fargate profiles need to know of the network.

use std::collections::BTreeMap;

use kedge_api::ObjectKey;
use kedge_plan::resources::ec2::{self, Network, Part, SecurityGroup, Topology, Vpc};
use kedge_plan::resources::eks::{Cluster, Names};
use kedge_plan::{Code, Inquiry, Pending, Phase, Recipe, View, Want};

use super::cidr::Cidr;
use super::subnets::FOR_PODS;
use super::{Blueprint, LAYOUT_SLOT, SUBNETS, VPC_ID, group, notes, resource_id, vpc};
use crate::spec::text;

/// A network that can carry a cluster and its nodes.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::capi) struct Layout {
    /// The ID of the VPC.
    pub vpc: String,
    pub subnets: Vec<Subnet>,
    /// The IDs of those that the control plane is to have its interfaces in.
    pub control_plane_subnets: Names,
    /// The IDs of security groups, by upstream's role.
    pub groups: BTreeMap<String, String>,
    /// Whether the control plane has none of them, and is left so.
    pub does_without_groups: bool,
    pub nat_addresses: Vec<String>,
    pub is_ipv6: bool,
}

/// A subnet of a [`Layout`].
#[derive(Clone, Debug, PartialEq)]
pub(in crate::capi) struct Subnet {
    pub id: String,
    /// What the spec calls it.
    pub name: String,
    pub zone: String,
    pub is_public: bool,
    /// Whether it is in the secondary range, where no node belongs.
    pub is_for_pods: bool,
}

impl Layout {
    /// The layout of a control plane's network.
    pub fn of<'a>(view: &View<'a>, control_plane: &ObjectKey) -> Pending<&'a Self> {
        let Some(claim) = view.claim_in(control_plane, LAYOUT_SLOT) else {
            view.await_object(control_plane)?;
            return Err(Code::DependencyNotReady.because(format!("waiting for {control_plane}")));
        };
        let is_current = claim.is_deleting() || (claim.is_decided() && claim.is_held());
        claim.known().filter(|_| is_current).ok_or_else(|| view.waiting_for(claim))
    }

    /// The group that the control plane has beside the one that EKS makes.
    pub fn additional_group(&self) -> Option<&String> {
        self.groups.get(group::ROLE)
    }

    /// The subnets that nodes may be in.
    pub fn node_subnets(&self) -> impl Iterator<Item = &Subnet> {
        self.subnets.iter().filter(|subnet| !subnet.is_for_pods)
    }

    /// The zones that these are in, in order.
    pub fn zones(&self) -> Vec<String> {
        Vec::from_iter(Names::from_iter(self.node_subnets().map(|it| it.zone.clone())))
    }
}

/// Works out the [`Layout`].
#[derive(Debug, PartialEq)]
pub(super) struct Surveying(pub Blueprint);

impl Recipe for Surveying {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let blueprint = &self.0;
        let borrowed = blueprint.borrowed(cx)?;
        let (vpc, topology, subnets) = match borrowed {
            Some(vpc) => self.read(vpc, cx)?,
            None => self.made(cx)?,
        };
        notes::warn_of_untrue(blueprint, topology, cx);
        let mut groups = blueprint.spec.security_group_overrides.clone().unwrap_or_default();
        if group::is_needed(blueprint, cx)? {
            let group = cx.made::<SecurityGroup>(&group::id(blueprint, cx)?)?;
            groups.insert(group::ROLE.into(), group.id.clone());
        }
        // What others add to a VPC of theirs is no reason to change a running cluster.
        let is_unlisted = borrowed.is_some() && blueprint.listed().is_empty();
        let in_use = if is_unlisted { self.in_use(cx)? } else { None };
        let nats = topology.nats.iter().filter(|nat| nat.phase == Phase::Live);
        Ok(Want::known(Layout {
            vpc: vpc.id.clone(),
            control_plane_subnets: self.for_control_plane(&subnets, in_use)?,
            subnets,
            groups,
            does_without_groups: group::does_without(blueprint, cx)?,
            nat_addresses: nats.filter_map(|nat| nat.ip.clone()).collect(),
            is_ipv6: blueprint.vpc.ipv6.is_some(),
        }))
    }
}

type Found<'a> = (&'a Part<Vpc>, &'a Topology, Vec<Subnet>);

impl Surveying {
    /// The subnets of the control plane, if there is one.
    fn in_use<'a>(&self, view: &View<'a>) -> Pending<Option<&'a Names>> {
        let cluster = view.observe::<Cluster>(&self.0.cluster).known()?;
        Ok(cluster.and_then(|it| it.settings.subnets.as_ref()))
    }

    /// A new cluster waits for every subnet. A running one does without those that are not ready.
    fn made<'a>(&self, view: &View<'a>) -> Pending<Found<'a>> {
        let id = &self.0.id;
        let network = view.made::<Network>(id)?;
        let missing = || Code::ResourceMissing.because(format!("{id} does not exist"));
        let claim = view.declared(id).ok_or_else(missing)?;
        let waiting = || view.waiting_for(claim);
        let (vpc, wanted) =
            network.vpc.as_ref().zip(claim.wanted::<Network>()).ok_or_else(waiting)?;

        let topology = &network.topology;
        let is_routed = |subnet: &Part<ec2::Subnet>| topology.table_of(&subnet.id).is_some();
        let wanted = wanted.subnets.value.iter().map(|it| (it, topology.subnet(&it.cidr)));
        let is_complete = network.has_dns && wanted.clone().all(|it| it.1.is_some_and(is_routed));
        let in_use = if is_complete { None } else { Some(self.in_use(view)?.ok_or_else(waiting)?) };
        let subnets = wanted.filter_map(|(wanted, found)| {
            let found = found
                .filter(|it| is_routed(it) || in_use.is_some_and(|ids| ids.contains(&it.id)))?;
            Some(Subnet {
                id: found.id.clone(),
                name: wanted.name.clone(),
                zone: found.zone.clone(),
                is_public: wanted.is_public,
                is_for_pods: wanted.is_for_pods,
            })
        });
        Ok((vpc, topology, subnets.collect()))
    }

    fn read<'a>(&self, vpc: &'a Part<Vpc>, cx: &mut Inquiry<'a>) -> Pending<Found<'a>> {
        let blueprint = &self.0;
        self.check_borrowed(vpc, cx)?;
        let ids = blueprint.listed().iter().map(resource_id).collect::<Option<Vec<_>>>();
        let only = ids.filter(|_| blueprint.secondary.is_none()).unwrap_or_default();
        let lookup = Topology::id(&blueprint.id.scope, &vpc.id, &only);
        let gone = || Code::ResourceMissing.because(format!("VPC {} does not exist", vpc.id));
        let topology = cx.observe::<Topology>(&lookup).known()?.ok_or_else(gone)?;

        let for_pods = blueprint.secondary.as_deref().map(Cidr::parse).transpose()?;
        let describe = |name: &String, found: &Part<ec2::Subnet>| Subnet {
            id: found.id.clone(),
            name: name.clone(),
            zone: found.zone.clone(),
            is_public: topology.is_public(&found.id),
            is_for_pods: found.tag(FOR_PODS.0) == Some(FOR_PODS.1)
                || for_pods
                    .zip(Cidr::parse(&found.cidr).ok())
                    .is_some_and(|(all, it)| all.contains(it)),
        };
        let mut subnets = Vec::new();
        for spec in blueprint.listed() {
            let found = match (resource_id(spec), text(&spec.cidr_block)) {
                (Some(id), _) => topology.subnets.iter().find(|it| it.id == id),
                (None, cidr) => cidr.and_then(|cidr| topology.subnet(&cidr)),
            };
            let missing = || {
                let message = format!("VPC {} has no subnet {}", vpc.id, spec.id);
                let fix = format!("correct its ID, or {VPC_ID} if it is in another VPC");
                Code::ResourceMissing.because(message).fix(fix).at(SUBNETS)
            };
            let mut subnet = describe(&spec.id, found.ok_or_else(missing)?);
            let tag = spec.tags.as_ref().and_then(|tags| tags.get(FOR_PODS.0));
            subnet.is_for_pods |= tag.is_some_and(|it| it == FOR_PODS.1);
            subnets.push(subnet);
        }
        // Upstream finds the subnets for pods whether or not they are listed.
        let others = topology.subnets.iter().map(|it| describe(&it.id, it));
        let is_wanted =
            |it: &Subnet| blueprint.listed().is_empty() || (for_pods.is_some() && it.is_for_pods);
        let others = others.filter(|it| is_wanted(it) && !subnets.iter().any(|s| s.id == it.id));
        subnets.extend(Vec::from_iter(others));
        Ok((vpc, topology, subnets))
    }

    /// What the spec asks of a VPC that Kedge does not change.
    fn check_borrowed(&self, found: &Part<Vpc>, cx: &mut Inquiry) -> Pending<()> {
        let (spec, id) = (&self.0.vpc, &found.id);
        let lacks = |what: &str| {
            Code::ResourceMissing
                .because(format!("VPC {id} does not have {what}"))
                .fix("add it to the VPC, which Kedge only reads")
        };
        if spec.ipv6.is_some() && found.ipv6.is_none() {
            return Err(lacks("an IPv6 range").at("spec.network.vpc.ipv6"));
        }
        let mut secondary = vpc::secondary(&self.0)?.into_iter();
        if let Some(range) = secondary.find(|it| !found.ranges.contains(&it.value)) {
            cx.wait(lacks(&format!("the range {}", range.value)).at(range.path));
        }
        let closes = spec.empty_routes_default_vpc_security_group == Some(true);
        let idle = [
            ("emptyRoutesDefaultVPCSecurityGroup", closes),
            ("privateDnsHostnameTypeOnLaunch", spec.private_dns_hostname_type_on_launch.is_some()),
            ("cidrBlock", text(&spec.cidr_block).is_some_and(|it| it != found.cidr)),
            ("tags", spec.tags.iter().flatten().any(|(key, it)| found.tags.get(key) != Some(it))),
        ];
        for (field, _) in idle.into_iter().filter(|(_, is_set)| *is_set) {
            cx.warn(format!("spec.network.vpc.{field} has no effect: VPC {id} is only read"));
        }
        Ok(())
    }

    fn for_control_plane(&self, subnets: &[Subnet], in_use: Option<&Names>) -> Pending<Names> {
        let is_private = self.0.private_control_plane;
        let fit = subnets.iter().filter(|it| !is_private || !it.is_public);
        let ids = Names::from_iter(fit.clone().map(|it| it.id.clone()));
        if let Some(in_use) = in_use.filter(|it| it.is_subset(&ids)) {
            return Ok(in_use.clone());
        }
        let zones = Names::from_iter(fit.map(|it| it.zone.clone())).len();
        if zones < 2 {
            let (which, field) = if is_private {
                ("private ", "spec.restrictPrivateSubnets")
            } else {
                ("", SUBNETS)
            };
            let message =
                format!("EKS needs subnets in two zones, and {zones} have {which}subnets");
            return Err(Code::InvalidSpec.because(message).at(field));
        }
        Ok(ids)
    }
}
