//! A VPC that is made for one EKS cluster, with its subnets, gateways, addresses and routes.
//!
//! It is one resource, since its parts mean nothing alone: they are read together, have one owner,
//! and all stay for as long as anything lives in the VPC. Each pass proposes a step for every part
//! whose prerequisites are there. The network exists while any part of it does.

mod action;
mod build;
mod dismantle;
mod find;
mod routing;
mod tags;
mod wanted;

pub use self::action::{Launch, NetworkAction, NewPart, Route, Sort};
pub use self::find::Survey;
pub use self::wanted::{WantedNetwork, WantedSubnet};
use super::{Address, Gateway, Part, SecurityGroup, Topology, Vpc, used};
use crate::resources::Retag;
use crate::resources::eks::Cluster;
use crate::{
    Arn, Code, Observable, Pending, Phase, Planner, Resource, ResourceId, Scope, Step, Tags, Verb,
    View, owner,
};

/// The tag by which each part is found. Its value is the name in the network's ID.
pub const TAG: &str = "kedge/network";

/// The tag that says which subnet a route table or an address is for, by the subnet's range.
const SUBNET_TAG: &str = "kedge/subnet";

/// A network, as EC2 has it. What others have put in its VPC is there too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Network {
    /// The name in its ID.
    pub name: String,
    /// Its VPC.
    pub vpc: Option<Part<Vpc>>,
    /// Further VPCs that bear its tag.
    pub twins: Vec<String>,
    /// Whether the VPC resolves names, and gives them to instances.
    pub has_dns: bool,
    /// What is in the VPC.
    pub topology: Topology,
    /// Its internet gateways, attached or not.
    pub gateways: Vec<Part<Gateway>>,
    /// Its egress-only internet gateways.
    pub egress_gateways: Vec<Part<Gateway>>,
    /// The addresses for its NAT gateways.
    pub addresses: Vec<Part<Address>>,
    /// The security groups in the VPC.
    pub groups: Vec<SecurityGroup>,
}

impl Network {
    /// The network of an EKS cluster, whose name makes it unique. `alias` is the name in the tags
    /// of a network that Cluster API's provider made for that cluster.
    pub fn id(cluster: &ResourceId, alias: &str) -> ResourceId {
        Self::named(&cluster.scope, &format!("{alias}/{}", cluster.name))
    }

    /// The network whose parts have this value in [`TAG`].
    pub fn named(scope: &Scope, name: &str) -> ResourceId {
        ResourceId::new::<Self>(scope.clone(), name)
    }

    /// The internet gateway that is attached to the VPC.
    pub fn gateway(&self) -> Option<&Part<Gateway>> {
        self.gateways.iter().find(|gateway| gateway.vpc.is_some())
    }

    /// The EKS cluster that the network of this ID is for.
    pub(super) fn cluster(id: &ResourceId) -> ResourceId {
        Cluster::id(&id.scope, find::names(&id.name).1)
    }

    /// The ID and tags of each part, ours or not, beginning with the VPC.
    fn parts(&self) -> impl Iterator<Item = (&String, &Tags)> {
        fn each<T>(parts: &[Part<T>]) -> impl Iterator<Item = (&String, &Tags)> {
            parts.iter().map(|part| (&part.id, &part.tags))
        }
        let Topology { subnets, tables, nats } = &self.topology;
        let inside = each(subnets).chain(each(tables)).chain(each(nats));
        let edge = each(&self.gateways).chain(each(&self.egress_gateways));
        each(self.vpc.as_slice()).chain(inside).chain(edge).chain(each(&self.addresses))
    }

    /// Whether the part with these tags was made as a part of it.
    pub fn includes(&self, tags: &Tags) -> bool {
        find::is_tagged(&self.name, tags) || find::is_inherited(&self.name, tags)
    }

    /// The parts that it [includes](Self::includes), and whose tags can still be changed.
    fn own_parts(&self) -> impl Iterator<Item = (&String, &Tags)> {
        let is_spent = |id: &String| {
            let mut nats = self.topology.nats.iter();
            nats.any(|it| it.id == *id && !matches!(it.phase, Phase::Creating | Phase::Live))
        };
        self.parts().filter(move |(id, tags)| self.includes(tags) && !is_spent(id))
    }

    fn proof(&self, owner: &str) -> Tags {
        Tags::from([(owner::TAG.into(), owner.into()), (TAG.into(), self.name.clone())])
    }
}

impl Observable for Network {
    const KIND: &'static str = "ec2-network";
}

impl Resource for Network {
    const NOUN: &'static str = "network";
    const READ_TOGETHER: bool = true;
    const IS_SHARED: bool = true;
    type Wanted = WantedNetwork;
    type Action = NetworkAction;

    fn owner(&self) -> Option<&str> {
        self.parts().next()?.1.get(owner::TAG).map(String::as_str)
    }

    fn incarnation(&self) -> String {
        self.vpc.as_ref().map(|vpc| vpc.id.clone()).unwrap_or_default()
    }

    fn aliases(&self) -> Vec<ResourceId> {
        let subnets = self.topology.subnets.iter().map(|subnet| &subnet.id);
        self.vpc.iter().map(|vpc| &vpc.id).chain(subnets).map(used).collect()
    }

    fn arn(&self) -> Option<&Arn> {
        None
    }

    fn phase(&self) -> Phase {
        let is_pending = self.vpc.as_ref().is_some_and(|vpc| vpc.is_pending);
        if is_pending { Phase::Creating } else { Phase::Live }
    }

    fn create(wanted: &WantedNetwork, cx: &mut Planner<Self>) -> Pending<Step<NetworkAction>> {
        let cluster = Self::cluster(cx.id);
        if cx.view.observe::<Cluster>(&cluster).known()?.is_some() {
            let message = format!("{cluster} exists in another VPC, and cannot move to a new one");
            let fix = format!("name the cluster's VPC in {}", wanted.id.path);
            return Err(Code::ImmutableField.because(message).fix(fix).at(wanted.id.path));
        }
        Self { name: cx.id.name.clone(), ..Self::default() }.new_vpc(wanted, cx)
    }

    fn adopt(&self, owner: &str) -> NetworkAction {
        let parts = self.own_parts().map(|(id, _)| id.clone()).collect();
        NetworkAction::Retag(parts, Retag::Set(self.proof(owner)))
    }

    fn unmark(&self, cx: &mut Planner<Self>) -> Pending<()> {
        let parts = self.own_parts().map(|(id, _)| id.clone()).collect();
        let tags = self.own_parts().flat_map(|(_, tags)| tags.clone()).collect();
        cx.untag(&tags, |retag| NetworkAction::Retag(parts, retag));
        Ok(())
    }

    fn update(&self, wanted: &WantedNetwork, cx: &mut Planner<Self>) -> Pending<()> {
        let Some(vpc) = &self.vpc else {
            cx.settle_claim()?;
            let step = Self::create(wanted, cx)?;
            cx.step(step);
            return Ok(());
        };
        let needed = self.build(vpc, wanted, cx);
        let staying = self.prune(needed, cx)?;
        self.retag(wanted, &staying, cx);
        // A deletion makes room, and must not end the settling time of a create.
        cx.steps.sort_by_key(|step| step.verb == Verb::Create);
        Ok(())
    }

    fn possible_users(&self, id: &ResourceId, _: &View) -> Pending<Vec<ResourceId>> {
        Ok(vec![Self::cluster(id)])
    }

    fn delete(
        &self,
        _: Option<&WantedNetwork>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<NetworkAction>> {
        self.dismantle(cx)
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &NetworkAction) -> Option<Self> {
        let mut network = before.unwrap_or(Self { name: id.name.clone(), ..Self::default() });
        network.apply(action.clone());
        let exists = network.parts().next().is_some();
        exists.then_some(network)
    }

    fn at_rest(mut self) -> Option<Self> {
        self.vpc.iter_mut().for_each(|vpc| vpc.details.is_pending = false);
        for nat in self.topology.nats.clone() {
            if nat.phase == Phase::Deleting {
                self.apply(NetworkAction::Delete(Sort::Nat, nat.id));
            }
        }
        let pending = self.topology.nats.iter_mut().filter(|it| it.phase == Phase::Creating);
        pending.for_each(|nat| nat.details.phase = Phase::Live);
        Some(self)
    }
}
