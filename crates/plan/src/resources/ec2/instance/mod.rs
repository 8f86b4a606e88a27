//! The EC2 instance behind one machine. It is launched once, and never again.

mod fate;
mod launch;
mod survivors;
mod update;
mod wanted;

pub use self::survivors::Survivors;
pub use self::wanted::{Hardware, NewInstance, Site, WantedInstance, WantedLaunch};
use super::launch_template::MetadataService;
use super::{Vm, used};
use crate::resources::Retag;
use crate::resources::eks::{Cluster, Names};
use crate::resources::iam::InstanceProfile;
use crate::{
    Arn, Cause, Fault, Observable, Pending, Phase, Planner, Resource, ResourceId, Scope, Step,
    View, digest, owner,
};

/// The tag that an instance is found by. Its value is the name in the instance's [`ResourceId`].
pub const TAG: &str = "kedge/machine";

/// The longest value that EC2 takes in a filter, which is one less than in a tag.
const LONGEST: usize = 255;

/// What EC2 has for one machine.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    /// Its ID.
    pub id: ResourceId,
    /// The oldest instance that is not ending, or else one that is.
    pub first: Vm,
    /// Any others that were launched for the same machine.
    pub twins: Vec<Vm>,
}

/// What the driver can do to an instance.
#[derive(Clone, Debug, PartialEq)]
pub enum InstanceAction {
    /// Launches it.
    Launch(Box<NewInstance>),
    /// Changes the tags of the instances or the volumes with these IDs.
    Retag(Vec<String>, Retag),
    /// Gives the network interface with this ID just these security groups.
    Regroup(String, Names),
    /// Changes the metadata service of the instance with this ID.
    SetMetadata(String, MetadataService),
    /// Terminates the instances with these IDs.
    Terminate(Vec<String>),
}

impl Instance {
    /// The instance of the machine of this name in an EKS cluster.
    pub fn id(cluster: &ResourceId, machine: &str) -> ResourceId {
        let name = format!("{}/{machine}", cluster.name);
        let hashed = || format!("{}/{}", cluster.name, digest(machine));
        let name = if name.len() <= LONGEST { name } else { hashed() };
        ResourceId::new::<Self>(cluster.scope.clone(), &name)
    }

    /// The names of the cluster and of the machine in an [ID](Self::id).
    pub fn names(id: &ResourceId) -> (&str, &str) {
        id.name.split_once('/').unwrap_or_default()
    }

    /// The one that these instances make up, unless all are terminated.
    pub fn of(id: &ResourceId, mut found: Vec<Vm>) -> Option<Self> {
        found.retain(|vm| vm.state != "terminated");
        found.sort_by_key(|vm| (vm.is_ending(), vm.started_at, vm.id.clone()));
        let mut found = found.into_iter();
        Some(Self { id: id.clone(), first: found.next()?, twins: found.collect() })
    }

    /// The instance that the machine runs on: that with the ID in its spec, or else the first.
    pub fn in_use(&self, named: Option<&str>) -> Option<&Vm> {
        self.all().find(|vm| named.is_none_or(|id| vm.id == id))
    }

    fn all(&self) -> impl Iterator<Item = &Vm> {
        [&self.first].into_iter().chain(&self.twins)
    }

    fn cluster(id: &ResourceId) -> ResourceId {
        Cluster::id(&id.scope, Self::names(id).0)
    }
}

/// Gives an instance the tags by which it is found and owned.
fn marking(vm: &Vm, id: &ResourceId, owner: &str) -> InstanceAction {
    let tags = [(TAG.into(), id.name.clone()), (owner::TAG.into(), owner.into())];
    InstanceAction::Retag(vec![vm.id.clone()], Retag::Set(tags.into()))
}

fn uses_of(vm: &Vm, scope: &Scope) -> Vec<ResourceId> {
    let profile = vm.profile.iter().map(|name| InstanceProfile::id(scope, name));
    vm.subnet.iter().chain(&vm.security_groups).map(used).chain(profile).collect()
}

impl Observable for Instance {
    const KIND: &'static str = "ec2-instance";
}

impl Resource for Instance {
    const NOUN: &'static str = "instance";
    const READ_TOGETHER: bool = true;
    type Wanted = WantedInstance;
    type Action = InstanceAction;

    fn owner(&self) -> Option<&str> {
        self.first.owner()
    }

    fn incarnation(&self) -> String {
        self.first.id.clone()
    }

    fn arn(&self) -> Option<&Arn> {
        None
    }

    fn phase(&self) -> Phase {
        match self.first.state.as_str() {
            "pending" => Phase::Creating,
            _ if self.first.is_ending() => Phase::Deleting,
            _ => Phase::Live,
        }
    }

    fn uses(&self) -> Vec<ResourceId> {
        let own = self.all().flat_map(|vm| uses_of(vm, &self.id.scope));
        own.chain([Self::cluster(&self.id)]).collect()
    }

    fn needs(wanted: &WantedInstance) -> Vec<ResourceId> {
        wanted.needs.iter().cloned().chain(wanted.peers.as_deref().map(launch::peers)).collect()
    }

    fn create(wanted: &WantedInstance, cx: &mut Planner<Self>) -> Pending<Step<InstanceAction>> {
        match wanted.named.clone().or(cx.memory.incarnation.clone()) {
            Some(instance_id) => Err(fate::seek(&instance_id, cx)),
            None => launch::step(wanted, cx),
        }
    }

    fn adopt(&self, owner: &str) -> InstanceAction {
        marking(&self.first, &self.id, owner)
    }

    fn unmark(&self, cx: &mut Planner<Self>) -> Pending<()> {
        let owner = cx.owner;
        for vm in self.all().filter(|vm| vm.owner().is_none_or(|it| it == owner)) {
            let ids = [&vm.id].into_iter().chain(&vm.volumes).chain(&vm.interface);
            cx.untag(&vm.tags, |retag| InstanceAction::Retag(ids.cloned().collect(), retag));
        }
        Ok(())
    }

    fn update(&self, wanted: &WantedInstance, cx: &mut Planner<Self>) -> Pending<()> {
        let named = wanted.named.as_deref();
        match self.in_use(named) {
            Some(vm) if vm.is_ending() => Err(fate::lost(vm.end())),
            Some(vm) => {
                self.keep_in_line(vm, wanted, cx);
                Ok(())
            }
            None => Err(fate::seek(named.unwrap_or_default(), cx)),
        }
    }

    fn delete(
        &self,
        _: Option<&WantedInstance>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<InstanceAction>> {
        let twins = self.twins.iter().filter(|vm| vm.owner() == Some(cx.owner));
        let ids = [&self.first].into_iter().chain(twins).map(|vm| vm.id.clone());
        let action = InstanceAction::Terminate(ids.collect());
        Ok(Step::new(format!("terminate {}", cx.id), action, Vec::new()))
    }

    fn diagnose(action: &InstanceAction, fault: &Fault, _: &View) -> Option<Cause> {
        let InstanceAction::Launch(new) = action else { return None };
        launch::diagnose(new, fault)
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &InstanceAction) -> Option<Self> {
        let mut all = Vec::from_iter(before.iter().flat_map(Self::all).cloned());
        match action {
            InstanceAction::Launch(new) => all.push(new.predicted(id)),
            InstanceAction::Terminate(ids) => all.retain(|vm| !ids.contains(&vm.id)),
            InstanceAction::Retag(ids, retag) => {
                let tagged = all.iter_mut().filter(|vm| ids.contains(&vm.id));
                tagged.for_each(|vm| retag.apply(&mut vm.tags));
            }
            InstanceAction::Regroup(interface, groups) => {
                let vm = all.iter_mut().find(|vm| vm.interface.as_ref() == Some(interface))?;
                vm.security_groups = groups.clone();
            }
            InstanceAction::SetMetadata(instance_id, service) => {
                all.iter_mut().find(|vm| vm.id == *instance_id)?.metadata = Some(service.clone());
            }
        }
        Self::of(id, all)
    }

    fn at_rest(self) -> Option<Self> {
        let mut all = Vec::from_iter(self.all().filter(|vm| !vm.is_ending()).cloned());
        let pending = all.iter_mut().filter(|vm| vm.state == "pending");
        pending.for_each(|vm| vm.state = "running".into());
        Self::of(&self.id, all)
    }
}
