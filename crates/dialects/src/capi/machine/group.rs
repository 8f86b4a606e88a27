//! `MachineDeployment` and `MachineSet`: their claims, and what is filled into their specs.

use kedge_api::capi::{
    LabelSelector, MachineDeploymentSpec, MachineDeploymentStatus, MachineSetSpec,
    MachineSetStatus, Rollout, RolloutStrategy, labels,
};
use kedge_api::{Object, Spec};
use kedge_plan::resources::machine::Group;
use kedge_plan::{Claim, Code, Inquiry, Pending, Recipe, Report, Terms, Want};
use serde::Deserialize;
use serde_json::json;

use super::grouping::{Grouping, ON_DELETE};
use super::{group_status, headcount};
use crate::capi::facts::Census;
use crate::capi::family::Family;
use crate::capi::{CapiKind, Lowering, Reporting};

fn claims(spec: MachineDeploymentSpec, cx: &Lowering) -> Pending<Vec<Claim>> {
    let members = Group::of(cx.family.referrers());
    let counting = headcount::claim(&members, spec.replicas, false);
    let want = match winding_up(cx) {
        Some(want) => want,
        None if members.machines.iter().any(|it| it.spec()["clusterName"] != spec.cluster_name) => {
            let cause = Code::ImmutableField.because("its machines cannot move to another cluster");
            Want::Broken(cause.fix("put the old name back").at("spec.clusterName"))
        }
        None => Want::derived(Grouping::of(spec, members, cx)?),
    };
    Ok(vec![main_claim(cx, want), counting])
}

/// The claim on the group of the object that is being lowered.
pub(super) fn main_claim(cx: &Lowering, want: Want) -> Claim {
    let claim = Claim::new(Claim::MAIN, Group::id(&cx.object.key()), want);
    claim.on(Terms { is_last_task: true, ..cx.terms.clone() })
}

/// What a group wants that is to make no more machines.
pub(super) fn winding_up(cx: &Lowering) -> Option<Want> {
    if cx.is_deleting {
        return Some(Want::derived(Disbanding));
    }
    // Kubernetes may come to its Machines first, and takes no new ones.
    cx.is_namespace_going()
        .then(|| Want::Broken(Code::Deleting.because("its namespace is being deleted")))
}

/// Waits for the members to go. Being a recipe, it does so whatever is wrong with the spec.
#[derive(Debug, PartialEq)]
struct Disbanding;

impl Recipe for Disbanding {
    fn want(&self, _: &mut Inquiry) -> Pending<Want> {
        Ok(Want::spec::<Group>(None))
    }
}

/// The scale subresource needs a count, and autoscalers find a group's machines by its selector.
fn fill(object: &mut Object, report: &Report) {
    let (key, desired) = (object.key(), headcount::reported(report).and_then(|it| it.desired));
    let selector = LabelSelector::deserialize(&object.spec()["selector"]);
    let Some(spec) = object.body.get_mut("spec").filter(|it| it["clusterName"].is_string()) else {
        return;
    };
    if let Some(desired) = desired.filter(|_| spec["replicas"].is_null()) {
        spec["replicas"] = desired.into();
    }
    if spec["selector"].is_null() || selector.is_ok_and(|it| it.is_empty()) {
        let labels =
            json!({labels::CLUSTER_NAME: spec["clusterName"], Group::label(&key): key.name});
        spec["selector"] = json!({"matchLabels": labels});
    }
}

/// A deletion reads only the store, so it goes on where the cluster never came to be.
fn is_in_cloud(family: &Family) -> bool {
    !family.object.is_deleting()
}

impl CapiKind for MachineDeploymentSpec {
    const IN_CLOUD: bool = true;
    const VITAL: &[&str] = &[Census::SLOT];

    fn is_in_cloud(family: &Family) -> bool {
        is_in_cloud(family)
    }

    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        claims(self.clone(), cx)
    }

    fn status(cx: &Reporting, earlier: MachineDeploymentStatus) -> MachineDeploymentStatus {
        group_status::of_deployment(cx, earlier)
    }

    fn amend(object: &mut Object, report: &Report) {
        fill(object, report);
    }
}

impl CapiKind for MachineSetSpec {
    const IN_CLOUD: bool = true;
    const VITAL: &[&str] = &[Census::SLOT];

    fn is_in_cloud(family: &Family) -> bool {
        is_in_cloud(family)
    }

    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        if let Some(name) = cx.object.metadata.labels.get(labels::DEPLOYMENT_NAME) {
            cx.family.get(&MachineDeploymentSpec::KIND.key(&cx.object.metadata.namespace, name))?;
            let counting = headcount::claim(&Group::of(cx.family.referrers()), self.replicas, true);
            return Ok(vec![Claim::nameless(Claim::MAIN, Want::known(())), counting]);
        }
        let Self { cluster_name, deletion, machine_naming, replicas, selector, template } =
            self.clone();
        let strategy = RolloutStrategy { r#type: Some(ON_DELETE.into()), rolling_update: None };
        let spec = MachineDeploymentSpec {
            rollout: Some(Rollout { strategy: Some(strategy), after: None }),
            paused: None,
            remediation: None,
            cluster_name,
            deletion,
            machine_naming,
            replicas,
            selector,
            template,
        };
        claims(spec, cx)
    }

    fn status(cx: &Reporting, earlier: MachineSetStatus) -> MachineSetStatus {
        group_status::of_set(cx, earlier)
    }

    fn amend(object: &mut Object, report: &Report) {
        fill(object, report);
    }
}
