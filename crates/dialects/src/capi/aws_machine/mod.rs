//! `AWSMachine`: the EC2 instance of a Machine.

mod clue;
mod instance;
mod sites;
mod template;

use kedge_api::Object;
use kedge_api::capi::{AwsMachineSpec, AwsMachineStatus, MachineAddress};
use kedge_plan::resources::ec2::instance::Survivors;
use kedge_plan::resources::ec2::{Instance, Vm};
use kedge_plan::resources::machine::{Clue, Host, Survivor};
use kedge_plan::{Claim, Field, Inquiry, Pending, Recipe, Report, ResourceId, View, Want};

use super::joining::Joining;
use super::{CapiKind, Lowering, Reporting};
use crate::spec::text;

/// The live instances that were launched for a group, which goes by its proof of ownership.
pub(super) fn survivors(cluster: &ResourceId, group: &str, view: &View) -> Pending<Vec<Survivor>> {
    Survivors::of(cluster, group, view)
}

/// The ID that the spec gives the instance. It can be had from a spec that has errors.
fn named(object: &Object) -> Option<String> {
    let field = |name: &str| object.spec()[name].as_str().filter(|it| !it.is_empty());
    field("instanceID").or_else(|| Vm::named_by(field("providerID")?)).map(Into::into)
}

/// Works out the [`Host`], given the instance that the spec names.
#[derive(Debug, PartialEq)]
struct Hosting(Option<String>);

impl Recipe for Hosting {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        Instance::host(self.0.as_deref(), cx).map(Want::known)
    }
}

impl CapiKind for AwsMachineSpec {
    const IN_CLOUD: bool = true;
    const VITAL: &'static [&'static str] = &[Clue::SLOT];

    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        let eks = cx.eks()?;
        let profile = Field::new("spec.iamInstanceProfile", text(&self.iam_instance_profile));
        let joining =
            Joining::new(cx, &eks, profile).uncompressed(self.uncompressed_user_data == Some(true));
        let clue = clue::claim(&joining, cx);
        Ok([instance::claim(self, joining, &eks, cx)].into_iter().chain(clue).collect())
    }

    fn lasting_claims(cx: &Lowering) -> Vec<Claim> {
        vec![Claim::nameless(Host::SLOT, Want::derived(Hosting(named(cx.object))))]
    }

    fn status(cx: &Reporting, earlier: AwsMachineStatus) -> AwsMachineStatus {
        let ready = cx.legacy_for("InstanceReady", Claim::MAIN);
        let conditions = Some(vec![cx.legacy_ready(), ready]);
        let Some(host) = cx.report.known::<Host>(Host::SLOT) else {
            return AwsMachineStatus { conditions, ..earlier };
        };
        let instance = cx.report.observed::<Instance>(Claim::MAIN);
        let vm = instance.and_then(|it| it.in_use(named(cx.object).as_deref()));
        let addresses = host.computer().map(|computer| {
            let all = computer.addresses.iter().cloned();
            all.map(|it| MachineAddress { address: it.value, r#type: it.kind }).collect()
        });
        let loss = if let Host::Gone(reason) = host { Some(reason.clone()) } else { None };
        let terminated = loss.as_ref().map(|_| "terminated".into());
        AwsMachineStatus {
            addresses,
            conditions,
            dedicated_host: None,
            failure_message: loss.filter(|_| !cx.object.is_deleting()),
            failure_reason: None,
            instance_state: vm.map(|it| it.state.clone()).or(terminated),
            interruptible: host.computer().is_some_and(|it| it.is_interruptible).then_some(true),
            ready: vm.is_some_and(|it| it.state == "running"),
        }
    }

    fn amend(object: &mut Object, report: &Report) {
        let Some(computer) = report.known(Host::SLOT).and_then(Host::computer) else { return };
        let Some(spec) = object.body.get_mut("spec").and_then(|it| it.as_object_mut()) else {
            return;
        };
        let id = computer.provider_id.as_str();
        for (field, value) in [("providerID", Some(id)), ("instanceID", Vm::named_by(id))] {
            if spec.get(field).and_then(|it| it.as_str()).is_none_or(str::is_empty) {
                spec.insert(field.into(), value.into());
            }
        }
    }
}
