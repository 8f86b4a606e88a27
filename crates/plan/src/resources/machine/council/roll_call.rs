//! Which etcd member each machine is.

use jiff::Timestamp;
use kedge_api::Object;
use kedge_api::capi::ObjectRef;
use serde::Deserialize;

use super::{Charter, Role};
use crate::resources::etcd::{Member, Roster};
use crate::resources::machine::link::same_host;
use crate::resources::machine::{Computer, Host};
use crate::{Code, Pending, ResourceId, View};

/// The computers of a group, and what their etcd says. It rests on no Machine's vitals.
pub(in crate::resources::machine) struct RollCall<'a> {
    /// The lookup and its answer, unless the machines run no etcd or this is a prediction.
    pub roster: Option<(ResourceId, &'a Roster)>,
    /// Each Machine's name, and what its provider last said, if anything.
    hosts: Vec<(&'a str, Option<&'a Host>)>,
}

impl<'a> RollCall<'a> {
    pub fn of(charter: &'a Charter, view: &View<'a>) -> Pending<Self> {
        let hosts =
            charter.machines.iter().map(|it| Ok((it.metadata.name.as_str(), host(it, view)?)));
        let mut call = Self { roster: None, hosts: hosts.collect::<Pending<_>>()? };
        if charter.role != Role::ApiServers && !view.is_prediction() {
            let addresses =
                call.hosts.iter().filter_map(|(_, host)| (*host)?.computer()?.address());
            let id = Roster::id(&charter.cluster, addresses);
            let roster = view.observe::<Roster>(&id).known()?;
            view.refresh(
                [&id],
                charter.lived_since.map_or(Timestamp::MIN, |it| it.min(view.now())),
            )?;
            call.roster = roster.map(|it| (id, it));
        }
        Ok(call)
    }

    pub fn host(&self, machine: &str) -> Option<&'a Host> {
        self.hosts.iter().find(|(name, _)| *name == machine)?.1
    }

    /// A name counts before an address, which DHCP may have given to another machine since.
    pub fn member(&self, machine: &str) -> Option<&'a Member> {
        let members = &self.roster.as_ref()?.1.members;
        let computer = self.host(machine).and_then(Host::computer);
        let is_nameless = |it: &Member| self.hosts.iter().all(|(name, _)| !self.is_named(it, name));
        let is_there = |it: &Member| computer.is_some_and(|at| at.has_address(&it.address));
        let named = members.iter().find(|it| self.is_named(it, machine));
        named.or_else(|| members.iter().find(|it| is_there(it) && is_nameless(it)))
    }

    fn is_named(&self, member: &Member, machine: &str) -> bool {
        let computer = self.host(machine).and_then(Host::computer);
        let mut names = computer.into_iter().flat_map(Computer::names).chain([machine]);
        !member.name.is_empty() && names.any(|it| same_host(it, &member.name))
    }
}

/// While the provider cannot be read, its last word still says where to ask.
fn host<'a>(machine: &Object, view: &View<'a>) -> Pending<Option<&'a Host>> {
    let reference =
        ObjectRef::deserialize(&machine.spec()["infrastructureRef"]).unwrap_or_default();
    let Some(claim) = view.claim_in(&reference.key(&machine.metadata.namespace), Host::SLOT) else {
        return Ok(Some(&Host::Unborn));
    };
    match (claim.knows::<Host>(), claim.known()) {
        (Err(reading), None) if reading.code() == Code::Observing => Err(reading),
        (_, last) => Ok(last),
    }
}
