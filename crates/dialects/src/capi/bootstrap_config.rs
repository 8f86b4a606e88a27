//! `EKSConfig` and `NodeadmConfig`, and their templates: inputs that any number of pools and
//! deployments share. Only the copy that is made for a Machine is that Machine's own.

use kedge_api::capi::{
    BootstrapInitialization, ConfigTemplateStatus, EksConfigSpec, EksConfigStatus,
    EksConfigTemplateSpec, LegacyCondition, MachinePoolSpec, NodeadmConfigSpec,
    NodeadmConfigStatus, NodeadmConfigTemplateSpec,
};
use kedge_api::{ObjectKey, Spec};
use kedge_plan::{Claim, Code, Inquiry, Pending, Recipe, Want};

use super::pool::template::{INPUT_SLOT, SLOT};
use super::spent::has_launched;
use super::user_data::{Bootstrap, secrets};
use super::{CapiKind, Lowering, Reporting};

const UPTAKE: &str = "uptake";

/// Stands once user data can be made from the config.
#[derive(Debug, PartialEq)]
struct Usable(Bootstrap);

impl Recipe for Usable {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        self.0.resolved(&secrets(cx)).map(|_| Want::known(()))
    }
}

/// Stands once the launch templates of these pools have the config as it is now, so that
/// an edit of it does not seem done before a roll has begun.
#[derive(Debug, PartialEq)]
struct TakenUp(Bootstrap, Vec<ObjectKey>);

impl Recipe for TakenUp {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        for pool in &self.1 {
            let Some(template) = cx.claim_in(pool, SLOT).filter(|it| !it.is_deleting()) else {
                continue;
            };
            let input = cx.claim_in(pool, INPUT_SLOT).and_then(|it| it.known::<Bootstrap>());
            if !template.is_settled() {
                cx.wait(cx.waiting_for(template));
            } else if input != Some(&self.0) {
                cx.wait(Code::DependencyNotReady.because(format!("waiting for {pool}")));
            }
        }
        Ok(Want::known(()))
    }
}

fn claims(cx: &Lowering) -> Pending<Vec<Claim>> {
    let config = Bootstrap::of(cx.object)?;
    let users = cx.family.referrers();
    // A computer boots only once, so the Secrets that it booted from may go.
    let is_spent = !users.is_empty() && users.iter().all(|it| has_launched(it));
    let usable = if is_spent { Want::known(()) } else { Want::derived(Usable(config.clone())) };
    let users = users.into_iter().filter(|it| it.key().is(MachinePoolSpec::KIND));
    let pools = users.filter_map(|it| Some(cx.family.of_other(it).pool().ok()?.key()));
    Ok(vec![
        Claim::nameless(Claim::MAIN, usable),
        Claim::nameless(UPTAKE, Want::derived(TakenUp(config, pools.collect()))),
    ])
}

fn of_template(config: Bootstrap) -> Pending<Vec<Claim>> {
    Ok(vec![Claim::nameless(Claim::MAIN, Want::derived(Usable(config)))])
}

fn is_ready(cx: &Reporting) -> bool {
    cx.report.wait_in(Claim::MAIN).is_none()
}

fn conditions(cx: &Reporting) -> Option<Vec<LegacyCondition>> {
    Some(["Ready", "DataSecretAvailable"].map(|it| cx.legacy_for(it, Claim::MAIN)).into())
}

impl CapiKind for EksConfigSpec {
    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        claims(cx)
    }

    fn status(cx: &Reporting, _: EksConfigStatus) -> EksConfigStatus {
        EksConfigStatus {
            conditions: conditions(cx),
            observed_generation: cx.object.metadata.generation,
            ready: is_ready(cx),
            ..EksConfigStatus::default()
        }
    }
}

impl CapiKind for NodeadmConfigSpec {
    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        claims(cx)
    }

    fn status(cx: &Reporting, earlier: NodeadmConfigStatus) -> NodeadmConfigStatus {
        let reached = BootstrapInitialization { data_secret_created: Some(true) };
        NodeadmConfigStatus {
            conditions: conditions(cx),
            initialization: is_ready(cx).then_some(reached).or(earlier.initialization),
            observed_generation: cx.object.metadata.generation,
            ready: is_ready(cx),
            ..NodeadmConfigStatus::default()
        }
    }
}

impl CapiKind for EksConfigTemplateSpec {
    fn claims(&self, _: &Lowering) -> Pending<Vec<Claim>> {
        of_template(Bootstrap::Script(self.template.spec.clone().unwrap_or_default().into()))
    }

    fn status(_: &Reporting, earlier: ConfigTemplateStatus) -> ConfigTemplateStatus {
        earlier
    }
}

impl CapiKind for NodeadmConfigTemplateSpec {
    fn claims(&self, _: &Lowering) -> Pending<Vec<Claim>> {
        of_template(Bootstrap::Nodeadm(self.template.spec.clone().unwrap_or_default().into()))
    }

    fn status(_: &Reporting, earlier: ConfigTemplateStatus) -> ConfigTemplateStatus {
        earlier
    }
}
