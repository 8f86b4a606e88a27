//! Each subnet's way out: NAT gateways with their addresses, and route tables.

use std::collections::BTreeMap;

use super::build::Builder;
use super::{NetworkAction, NewPart, Route, SUBNET_TAG, Sort, WantedSubnet};
use crate::resources::Retag;
use crate::resources::ec2::{Gateway, Nat, Part, Subnet};
use crate::resources::eks::Names;
use crate::{Code, Phase, Step, Tags, Verb};

const ANY_IPV4: &str = "0.0.0.0/0";
const ANY_IPV6: &str = "::/0";

/// How the IDs of our routes' targets begin. A transit gateway or a firewall is someone's choice.
const GATEWAYS: [&str; 3] = ["igw-", "eigw-", "nat-"];

/// The gateway of a route, if that can take traffic yet.
type Target = Option<(Sort, String)>;

impl<'a> Builder<'a, '_> {
    /// Gives these subnets their routes.
    pub fn connect(&mut self, subnets: &[(&WantedSubnet, &'a Part<Subnet>)]) {
        let private = self.wanted.subnets.value.iter().filter(|it| !it.is_public);
        let exits = Names::from_iter(private.filter_map(|it| Some(self.exit_of(it)?.cidr.clone())));
        let exits = exits.into_iter();
        let nats = BTreeMap::from_iter(exits.filter_map(|it| Some((it.clone(), self.nat(&it)?))));
        let internet = self.network.gateway().map(|it| (Sort::Gateway, it.id.clone()));
        let egress = self.egress_gateway().map(|it| (Sort::EgressGateway, it.id.clone()));
        for (wanted, subnet) in subnets {
            let nat = self.exit_of(wanted).and_then(|exit| nats.get(&exit.cidr));
            let (ipv4, ipv6) = match wanted.is_public {
                true => (internet.clone(), internet.clone()),
                false => (nat.map(|it| (Sort::Nat, it.id.clone())), egress.clone()),
            };
            let mut routes = vec![(ANY_IPV4, ipv4)];
            if self.wanted.ipv6.value && subnet.ipv6.is_some() {
                routes.push((ANY_IPV6, ipv6));
            }
            self.route(wanted, subnet, routes);
        }
    }

    /// The public subnet whose NAT gateway serves a private one: one in its zone, if there is any.
    /// Others admit the cluster by that gateway's address, so the one in use goes before the first.
    fn exit_of(&self, private: &WantedSubnet) -> Option<&'a WantedSubnet> {
        let topology = &self.network.topology;
        let table = topology.subnet(&private.cidr).and_then(|it| topology.table_of(&it.id));
        let target = table.and_then(|it| it.routes.get(ANY_IPV4));
        let in_use = topology.nats.iter().find(|nat| Some(&nat.id) == target).map(|it| &it.subnet);
        let is_in_use = |cidr: &str| topology.subnet(cidr).is_some_and(|it| Some(&it.id) == in_use);
        let public = self.wanted.subnets.value.iter().filter(|it| it.is_public);
        public.min_by_key(|it| (it.zone != private.zone, !is_in_use(&it.cidr)))
    }

    pub fn egress_gateway(&self) -> Option<&'a Part<Gateway>> {
        self.network.egress_gateways.iter().min_by_key(|it| !self.is_target(&it.id))
    }

    fn is_target(&self, gateway: &str) -> bool {
        let mut targets = self.network.topology.tables.iter().flat_map(|it| it.routes.values());
        targets.any(|target| target == gateway)
    }

    /// The NAT gateway in the subnet of this range, once it is up.
    fn nat(&mut self, cidr: &str) -> Option<&'a Part<Nat>> {
        let network = self.network;
        let subnet = network.topology.subnet(cidr);
        let tags = Tags::from([(SUBNET_TAG.into(), cidr.into())]);
        let here = network.topology.nats.iter();
        let here = here.filter(|nat| subnet.is_some_and(|it| it.id == nat.subnet));
        let working = here.clone().filter(|it| matches!(it.phase, Phase::Creating | Phase::Live));
        let best = working.min_by_key(|it| (!self.is_target(&it.id), it.phase != Phase::Live));
        if let Some(nat) = self.need(best) {
            if nat.phase == Phase::Creating {
                let message = format!("the NAT gateway in subnet {cidr} is being created");
                self.cx.wait(Code::Creating.because(message));
            }
            // An address that was inherited is to outlast its gateway, too.
            let address = network.addresses.iter().find(|it| nat.address.as_ref() == Some(&it.id));
            let unmarked = address.filter(|it| it.tag(SUBNET_TAG).is_none());
            if let Some(Part { id, .. }) = unmarked.filter(|it| network.includes(&it.tags)) {
                let action = NetworkAction::Retag(vec![id.clone()], Retag::Set(tags));
                let what = format!("mark the address {id} as that of subnet {cidr}");
                self.cx.step(Step { verb: Verb::Adopt, ..Step::new(what, action, Vec::new()) });
            }
            return Some(nat).filter(|it| it.phase == Phase::Live);
        }

        // One that failed holds nothing, and tells why until another has taken its place.
        for nat in here {
            if let Phase::Stillborn(reason) = &nat.phase {
                let message = format!("the NAT gateway in subnet {cidr} failed: {reason}");
                self.cx.wait(Code::CreateFailed.because(message));
                self.need(Some(nat));
            }
        }
        let addresses = network.addresses.iter().filter(|it| it.tag(SUBNET_TAG) == Some(cidr));
        match (self.need(addresses.min_by_key(|it| it.is_associated)), subnet) {
            (None, _) => self.create(NewPart::Address, &format!("for subnet {cidr}"), tags),
            (Some(address), _) if address.is_associated => {
                let message = format!("waiting for the address {} to be free", address.id);
                self.cx.wait(Code::Busy.because(message));
            }
            // A NAT gateway fails in a VPC that has no internet gateway.
            (Some(address), Some(subnet)) if network.gateway().is_some() => {
                let new = NewPart::Nat(subnet.id.clone(), address.id.clone());
                self.create(new, &format!("in subnet {cidr}"), tags);
            }
            _ => {}
        }
        None
    }

    /// The table is associated last, so a subnet that has one is ready for nodes.
    fn route(
        &mut self,
        wanted: &WantedSubnet,
        subnet: &Part<Subnet>,
        routes: Vec<(&'static str, Target)>,
    ) {
        let (network, cidr) = (self.network, &wanted.cidr);
        let associated = network.topology.table_of(&subnet.id);
        let made = network.topology.tables.iter().filter(|it| it.tag(SUBNET_TAG) == Some(cidr));
        let table = associated.or(made.min_by_key(|it| it.routes.len() < 2));
        let Some(table) = self.need(table) else {
            let mut tags = wanted.table_marks.clone();
            tags.insert(SUBNET_TAG.into(), cidr.clone());
            let new = NewPart::RouteTable(self.vpc.id.clone());
            return self.create(new, &format!("for subnet {cidr}"), tags);
        };
        // Someone may have given the subnet the table of another, whose routes must stand.
        let is_its_own = table.tag(SUBNET_TAG).map_or(table.subnets.len() < 2, |it| it == cidr);
        if !network.includes(&table.tags) || !is_its_own {
            return;
        }

        let mut is_complete = true;
        for (destination, target) in routes {
            let current = table.routes.get(destination);
            if current.is_some_and(|it| !GATEWAYS.iter().any(|prefix| it.starts_with(prefix))) {
                self.cx.warn(format!(
                    "the route to {destination} from subnet {cidr} is someone else's, and stays"
                ));
                continue;
            }
            is_complete &= target.as_ref().is_some_and(|(_, id)| current == Some(id));
            if let Some(target) = target.filter(|(_, id)| current != Some(id)) {
                let what =
                    format!("route {destination} from subnet {cidr} to its {}", target.0.noun());
                let route = Route { destination, target, replaces: current.is_some() };
                self.change(what, NetworkAction::Route(table.id.clone(), route));
            }
        }
        if is_complete && associated.is_none() {
            let action = NetworkAction::Associate(table.id.clone(), subnet.id.clone());
            self.change(format!("associate subnet {cidr} with its route table"), action);
        }
    }
}
