//! Finding the VMs of a cluster, whatever the store remembers.

use jiff::SignedDuration;

use super::inventory::look_up;
use super::{BLUEPRINT, ETCD_ENDPOINTS, GROUP, VERSION, VirtualMachine, Vm};
use crate::resources::machine::Survivor;
use crate::{Claim, Code, Observable, Pending, ResourceId, View, owner};

/// A VM that says nothing for longer than this is not being cloned.
const LONGEST_CLONE: SignedDuration = SignedDuration::from_mins(30);

/// The VMs that any Kedge instance made for one cluster. The lookup's name is
/// `<namespace>/<cluster>`.
#[derive(Clone, Debug, PartialEq)]
pub struct Fleet {
    /// Their IDs.
    pub made: Vec<ResourceId>,
    /// The names of all VMs that are being cloned, and do not say yet whose they are.
    pub forming: Vec<String>,
}

impl Observable for Fleet {
    const KIND: &'static str = "vsphere-cluster-vms";
}

impl Fleet {
    /// The VMs of a Cluster, in the view's vCenter.
    pub fn of<'a>(namespace: &str, cluster: &str, view: &View<'a>) -> Pending<Vec<&'a Vm>> {
        Ok(Self::machines(namespace, cluster, view)?.into_iter().map(|it| &it.first).collect())
    }

    /// Those that this Kedge instance made for a group, which goes by its proof of ownership.
    pub fn survivors(
        namespace: &str,
        cluster: &str,
        group: &str,
        view: &View,
    ) -> Pending<Vec<Survivor>> {
        Self::none_forming(namespace, cluster, view)?;
        let mut machines = Self::machines(namespace, cluster, view)?;
        machines.retain(|VirtualMachine { first, .. }| {
            first.owner().map(owner::instance) == Some(owner::instance(view.owner()))
                && first.mark(GROUP) == Some(group)
        });
        let survivor = |VirtualMachine { id, first, .. }: &VirtualMachine| Survivor {
            name: VirtualMachine::name(id).into(),
            blueprint: first.mark(BLUEPRINT).unwrap_or_default().into(),
            version: first.mark(VERSION).map(Into::into),
            etcd_endpoints: first.mark(ETCD_ENDPOINTS).map(Into::into),
            provider_id: None,
            // Its user data is taken out as soon as it has joined.
            is_untried: !first.is_built() || first.user_data.is_some(),
        };
        Ok(machines.into_iter().map(survivor).collect())
    }

    /// Waits if another Kedge instance has made one. A second cluster with the same keys and the
    /// same endpoint would be taken for the first.
    pub fn none_foreign(namespace: &str, cluster: &str, view: &View) -> Pending<()> {
        let vms = Self::of(namespace, cluster, view)?.into_iter();
        let mut makers = vms.filter_map(|vm| Some((&vm.name, owner::instance(vm.owner()?))));
        match makers.find(|(_, instance)| *instance != owner::instance(view.owner())) {
            Some((name, instance)) => Err(Code::OtherInstance
                .because(format!("its VM {name} belongs to the instance {instance}"))
                .fix(format!(
                    "if that store is gone, apply to a new one with --instance {instance}"
                ))),
            None => Ok(()),
        }
    }

    /// Waits for a clone that a lost store may have begun. Only its name can tell.
    fn none_forming(namespace: &str, cluster: &str, view: &View) -> Pending<()> {
        let own = view.claim_in(view.object(), Claim::MAIN);
        let is_overdue =
            own.is_none_or(|it| view.now() > it.entry.scratch.edited_at + LONGEST_CLONE);
        if is_overdue || view.is_prediction() {
            return Ok(());
        }
        let full_name = format!("{namespace}/{cluster}");
        let is_stray = |name: &&String| {
            let id = VirtualMachine::id(&view.access().scope, &full_name, name);
            (name.starts_with(cluster) || name.starts_with(&view.object().name))
                && view.declared(&id).is_none()
        };
        let Self { forming, .. } = look_up(&full_name, "the VMs", view)?;
        forming.iter().find(is_stray).map_or(Ok(()), |name| {
            Err(Code::Settling.because(format!("waiting to see whose the new VM {name} is")))
        })
    }

    fn machines<'a>(
        namespace: &str,
        cluster: &str,
        view: &View<'a>,
    ) -> Pending<Vec<&'a VirtualMachine>> {
        let Self { made, .. } = look_up(&format!("{namespace}/{cluster}"), "the VMs", view)?;
        // The list can be minutes old, but a VM is read again whenever Kedge changes it.
        let read = Vec::from_iter(made.iter().map(|id| view.observe::<VirtualMachine>(id).known()));
        let found = read.into_iter().filter_map(Result::transpose);
        found.filter(|it| !it.as_ref().is_ok_and(|it| it.first.is_copy)).collect()
    }
}
