//! `VSphereMachine`: the VM of a Machine.

use kedge_api::capi::{
    MachineAddress, NewerConditions, VmNetworkStatus, VsphereMachineSpec, VsphereMachineStatus,
};
use kedge_api::{Object, ObjectKey, Spec};
use kedge_plan::resources::machine::{Clue, Host, Vitals};
use kedge_plan::resources::vsphere::{VirtualMachine, Vm};
use kedge_plan::{Claim, Inquiry, Pending, Recipe, Report, Want};

use crate::capi::{CapiKind, Lowering, Reporting, kubeadm};

/// The BIOS UUID that the spec gives the VM. It can be had from a spec that has errors.
pub(super) fn named(object: &Object) -> Option<String> {
    Vm::named_by(object.spec()["providerID"].as_str()?)
}

/// The address of the cluster's API.
pub(super) fn endpoint(cx: &Lowering) -> Option<String> {
    kubeadm::endpoint(cx).ok()?.host
}

/// Works out the [`Host`].
#[derive(Debug, PartialEq)]
struct Hosting {
    named: Option<String>,
    endpoint: Option<String>,
}

impl Recipe for Hosting {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        VirtualMachine::host(self.named.as_deref(), self.endpoint.as_deref(), cx).map(Want::known)
    }
}

/// Says where to look when this Machine has not joined. vCenter shows nothing of a guest's console.
#[derive(Debug, PartialEq)]
struct Sleuthing(ObjectKey);

impl Recipe for Sleuthing {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let host = cx.claim_in(cx.object(), Host::SLOT).and_then(|it| it.known::<Host>());
        let computer = host.and_then(Host::computer).filter(|_| Vitals::is_overdue(&self.0, cx));
        let clue = computer.map(|computer| {
            match computer.addresses.iter().find(|it| it.kind == "InternalIP") {
                Some(address) => {
                    format!(
                        "it runs at {}; see /var/log/cloud-init-output.log there",
                        address.value
                    )
                }
                None => "its VM reports no address; the network may lack DHCP, or the template \
                         VMware Tools"
                    .into(),
            }
        });
        Ok(Want::known(Clue(clue)))
    }
}

impl CapiKind for VsphereMachineSpec {
    const IN_CLOUD: bool = true;

    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        Ok(vec![super::vm::claim(self, cx)?])
    }

    fn lasting_claims(cx: &Lowering) -> Vec<Claim> {
        let hosting = Hosting { named: named(cx.object), endpoint: endpoint(cx) };
        let sleuthing = cx.family.machine.map(|it| Want::derived(Sleuthing(it.key())));
        let clue = sleuthing.map(|want| Claim::nameless(Clue::SLOT, want));
        [Claim::nameless(Host::SLOT, Want::derived(hosting))].into_iter().chain(clue).collect()
    }

    fn status(cx: &Reporting, earlier: VsphereMachineStatus) -> VsphereMachineStatus {
        let provisioned = cx.legacy_for("VMProvisioned", Claim::MAIN);
        let conditions = Some(vec![cx.legacy_ready(), provisioned]);
        let newer = Some(vec![cx.unless("Ready", cx.report.settled)]);
        let v1beta2 = Some(NewerConditions { conditions: newer });
        let Some(host) = cx.report.known::<Host>(Host::SLOT) else {
            return VsphereMachineStatus { conditions, v1beta2, ..earlier };
        };
        let addresses = host.computer().map(|computer| {
            let all = computer.addresses.iter().cloned();
            Vec::from_iter(all.map(|it| MachineAddress { address: it.value, r#type: it.kind }))
        });
        let is_own =
            |address: &&String| addresses.iter().flatten().any(|it| it.address == **address);
        let found = cx.report.observed::<VirtualMachine>(Claim::MAIN);
        let vm = host.computer().and_then(|computer| found?.in_use(computer.uuid.as_deref()));
        let devices = Self::of(cx.object).map(|spec| spec.network.devices).unwrap_or_default();
        let network = vm.map(|vm| {
            Vec::from_iter(vm.cards.iter().enumerate().map(|(index, card)| VmNetworkStatus {
                connected: Some(card.is_connected),
                ip_addrs: Some(card.addresses.iter().filter(is_own).cloned().collect()),
                mac_addr: card.mac.clone(),
                network_name: devices.get(index).map(|it| it.network_name.clone()),
            }))
        });
        let loss = if let Host::Gone(reason) = host { Some(reason.clone()) } else { None };
        VsphereMachineStatus {
            addresses,
            conditions,
            failure_message: loss.filter(|_| !cx.object.is_deleting()),
            failure_reason: None,
            network,
            ready: vm.is_some_and(|it| it.is_on && it.addresses(None).next().is_some()),
            v1beta2,
        }
    }

    fn amend(object: &mut Object, report: &Report) {
        let Some(computer) = report.known(Host::SLOT).and_then(Host::computer) else { return };
        if let Some(spec) = object.body.get_mut("spec").and_then(|it| it.as_object_mut())
            && spec.get("providerID").and_then(|it| it.as_str()).is_none_or(str::is_empty)
        {
            spec.insert("providerID".into(), computer.provider_id.as_str().into());
        }
    }
}
