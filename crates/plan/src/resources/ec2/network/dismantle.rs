//! Taking parts away: twins and what the spec has dropped, or else everything.

use super::{Network, NetworkAction, SUBNET_TAG, Sort, find};
use crate::resources::ec2::interfaces::held;
use crate::resources::ec2::{Part, SecurityGroup, Topology};
use crate::resources::eks::{Cluster, Names};
use crate::{Code, Pending, Phase, Planner, Resource, Step, Tags, Verb, owner};

/// The tag on the security group that EKS makes. That outlives its cluster if an interface has it.
const EKS_TAG: &str = "aws:eks:cluster-name";

impl Network {
    /// Removes the parts that serve no purpose, and returns those that stay.
    pub(super) fn prune(&self, mut staying: Names, cx: &mut Planner<Self>) -> Pending<Names> {
        let Topology { subnets, tables, nats } = &self.topology;
        let is_dropped = |it: &&Part<_>| self.includes(&it.tags) && !staying.contains(&it.id);
        let dropped = Vec::from_iter(subnets.iter().filter(is_dropped));
        if !dropped.is_empty() && self.is_inhabited(cx)? {
            for subnet in dropped {
                cx.warn(format!(
                    "subnet {} ({}) is not in the spec, and stays for as long as the cluster",
                    subnet.cidr, subnet.id
                ));
                staying.insert(subnet.id.clone());
            }
        }
        // Whatever a subnet that stays has its way out through stays too.
        staying
            .extend(subnets.iter().filter(|it| !self.includes(&it.tags)).map(|it| it.id.clone()));
        for table in tables {
            if table.is_main || table.subnets.keys().any(|subnet| staying.contains(subnet)) {
                staying.extend(table.routes.values().chain([&table.id]).cloned());
            }
        }
        // One that was inherited is no twin of ours, even if no route leads to it.
        let inherited = nats.iter().filter(|it| it.tag(SUBNET_TAG).is_none());
        let inherited = inherited.filter(|it| staying.contains(&it.subnet));
        staying.extend(Vec::from_iter(inherited.map(|it| it.id.clone())));
        let addresses = nats.iter().filter(|it| staying.contains(&it.id));
        staying.extend(Vec::from_iter(addresses.filter_map(|it| it.address.clone())));

        let removals = self.removals(&staying, cx);
        // What seems to serve no purpose may serve a part that does not show yet.
        if !removals.is_empty() {
            cx.settle_claim()?;
        }
        removals.into_iter().for_each(|step| cx.step(step));
        Ok(staying)
    }

    fn is_inhabited(&self, cx: &Planner<Self>) -> Pending<bool> {
        let subnets = self.aliases().into_iter().skip(1);
        let is_used = subnets.flat_map(|id| cx.view.users_of(&id)).next().is_some();
        if is_used || cx.view.observe::<Cluster>(&Self::cluster(cx.id)).known()?.is_some() {
            return Ok(true);
        }
        cx.view.await_users().map(|()| false)
    }

    /// Proposes the next steps of deleting it all, and returns the last of them.
    pub(super) fn dismantle(&self, cx: &mut Planner<Self>) -> Pending<Step<NetworkAction>> {
        // A part that was only just made may not show yet.
        cx.settle_claim()?;
        if let Some(vpc) = &self.vpc {
            let delete = |id| NetworkAction::Delete(Sort::Interface, id);
            cx.clear_interfaces(&vpc.id, Some(find::names(&self.name).1), delete)?;
        }
        let mut steps = self.removals(&Names::new(), cx);
        if steps.is_empty() {
            steps = self.last_removals(cx)?;
        }
        let last = steps.pop();
        steps.into_iter().for_each(|step| cx.step(step));
        last.ok_or_else(|| Code::Deleting.because(format!("{} is being deleted", cx.id)))
    }

    /// A step for each part but the VPC that is not to stay, and that no other part holds.
    fn removals(&self, staying: &Names, cx: &mut Planner<Self>) -> Vec<Step<NetworkAction>> {
        let Topology { subnets, tables, nats } = &self.topology;
        let goes = |id: &String, tags: &Tags| self.includes(tags) && !staying.contains(id);
        let mut steps = Vec::from_iter(self.twins.iter().map(|id| deletion(Sort::Vpc, id)));

        for table in tables.iter().filter(|it| goes(&it.id, &it.tags) && !it.is_main) {
            for (subnet, association) in &table.subnets {
                let what = format!("take route table {} from {subnet}", table.id);
                let action = NetworkAction::Disassociate(association.clone());
                steps.push(Step::new(what, action, Vec::new()));
            }
            steps.push(deletion(Sort::RouteTable, &table.id));
        }
        for nat in nats.iter().filter(|it| goes(&it.id, &it.tags)) {
            if nat.phase == Phase::Deleting {
                cx.wait(Code::Deleting.because(format!("NAT gateway {} is being deleted", nat.id)));
            } else {
                steps.push(deletion(Sort::Nat, &nat.id));
            }
        }
        let egress = self.egress_gateways.iter().filter(|it| goes(&it.id, &it.tags));
        steps.extend(egress.map(|it| deletion(Sort::EgressGateway, &it.id)));

        let holders = nats.iter().filter(|it| !matches!(it.phase, Phase::Stillborn(_)));
        for address in self.addresses.iter().filter(|it| goes(&it.id, &it.tags)) {
            let is_held = holders.clone().any(|nat| nat.address.as_ref() == Some(&address.id));
            if !is_held && !address.is_associated {
                steps.push(deletion(Sort::Address, &address.id));
            }
        }
        for subnet in subnets.iter().filter(|it| goes(&it.id, &it.tags)) {
            if !holders.clone().any(|nat| nat.subnet == subnet.id) {
                steps.push(deletion(Sort::Subnet, &subnet.id));
            }
        }
        for gateway in self.gateways.iter().filter(|it| goes(&it.id, &it.tags)) {
            match &gateway.vpc {
                Some(_) if holders.clone().next().is_some() => continue,
                Some(vpc) => {
                    let action = NetworkAction::Detach(gateway.id.clone(), vpc.clone());
                    let what = format!("detach internet gateway {}", gateway.id);
                    steps.push(Step::new(what, action, Vec::new()));
                }
                None => {}
            }
            steps.push(deletion(Sort::Gateway, &gateway.id));
        }
        steps
    }

    /// The cluster's leftover security groups, and then the VPC, unless something holds that.
    fn last_removals(&self, cx: &Planner<Self>) -> Pending<Vec<Step<NetworkAction>>> {
        let Topology { subnets, tables, nats } = &self.topology;
        if nats.iter().any(|it| it.phase == Phase::Deleting) {
            return Ok(Vec::new());
        }
        let is_leftover = |group: &&SecurityGroup| {
            let tag = |key| group.tags.get(key).map(String::as_str);
            tag(EKS_TAG) == Some(find::names(&self.name).1) || tag(owner::TAG) == Some(cx.owner)
        };
        let groups = self.groups.iter().filter(|group| group.name != "default");
        let (mut leftover, foreign): (Vec<_>, Vec<_>) = groups.partition(is_leftover);
        // A prediction does not show that these went with the cluster.
        leftover.retain(|_| !cx.view.is_prediction());
        if !leftover.is_empty() {
            return Ok(leftover.iter().map(|it| deletion(Sort::Group, &it.id)).collect());
        }

        let mut holders = Vec::new();
        let mut name = |sort: Sort, id: &str| holders.push(format!("{} {id}", sort.noun()));
        foreign.iter().for_each(|it| name(Sort::Group, &format!("{} ({})", it.id, it.name)));
        let standing = nats.iter().filter(|it| !matches!(it.phase, Phase::Stillborn(_)));
        standing.for_each(|it| name(Sort::Nat, &it.id));
        subnets.iter().for_each(|it| name(Sort::Subnet, &it.id));
        tables.iter().filter(|it| !it.is_main).for_each(|it| name(Sort::RouteTable, &it.id));
        self.gateways.iter().for_each(|it| name(Sort::Gateway, &it.id));
        self.egress_gateways.iter().for_each(|it| name(Sort::EgressGateway, &it.id));
        match (&self.vpc, self.addresses.first()) {
            _ if !holders.is_empty() => Err(held(cx.id, holders)),
            (Some(vpc), _) => Ok(vec![deletion(Sort::Vpc, &vpc.id)]),
            (None, Some(address)) => Err(held(cx.id, vec![format!("whatever has {}", address.id)])),
            (None, None) => Ok(Vec::new()),
        }
    }
}

fn deletion(sort: Sort, id: &str) -> Step<NetworkAction> {
    let (what, action) =
        (format!("delete {} {id}", sort.noun()), NetworkAction::Delete(sort, id.into()));
    Step { verb: Verb::Delete, ..Step::new(what, action, Vec::new()) }
}
