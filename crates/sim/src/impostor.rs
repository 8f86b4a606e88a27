//! Somebody deletes one of our resources, and makes their own under its name.

use jiff::SignedDuration;
use kedge_api::summary::{State, Summary};
use kedge_sandbox::{Call, VSPHERE};

use crate::anywhere::vcenter;
use crate::manifests::{Manifest, trusting};
use crate::mishaps::calm;
use crate::verdict::{Verdict, none};
use crate::{ACCOUNT, Stage, Strike};

/// What they can delete.
pub(crate) enum Prey {
    /// The role of this name, which this object makes.
    Role(String, Box<Manifest>),
    /// A VM whose name begins so.
    Vm(String),
}

impl Prey {
    /// The impostor stays through a resync, and must not be touched.
    pub async fn impersonate(&self, stage: &mut Stage) -> Verdict {
        match self {
            Self::Role(name, maker) => role(stage, name, maker).await,
            Self::Vm(stem) => vm(stage, stem).await,
        }
    }
}

async fn role(stage: &mut Stage, name: &str, maker: &Manifest) -> Verdict {
    let object = stage.get(&maker.key()).await;
    if object.and_then(|it| Summary::current(&it)).is_none_or(|it| it.state != State::Ready) {
        return Ok(());
    }
    // The outsider's own calls must get through, and IAM has no write that is conditional on a
    // tag: a step that follows from an earlier read would land on whatever has the name.
    calm(stage);
    stage.pass(SignedDuration::from_mins(1)).await;
    await_lull(stage, name).await;
    let (outsider, role) = (stage.outsider(), [("RoleName", name)]);
    let world = stage.sandbox.world();
    let policies = world[ACCOUNT]["global"]["roles"][name]["attachedPolicies"].as_array();
    for policy in policies.into_iter().flatten().filter_map(|it| it.as_str()) {
        outsider.iam("DetachRolePolicy", &[role[0], ("PolicyArn", policy)]);
    }
    if !outsider.iam("DeleteRole", &role) || !outsider.create_role(name, &trusting(&["ssm"]), &[]) {
        return Ok(());
    }
    stays_untouched(stage, "iam", name).await?;
    outsider.iam("DeleteRole", &role).then_some(()).ok_or_else(|| format!("{name} is gone"))
}

/// Waits for a second in which no call names the resource.
async fn await_lull(stage: &mut Stage, name: &str) {
    loop {
        let mark = stage.mark();
        stage.pass(SignedDuration::from_secs(1)).await;
        if stage.calls_since(mark).iter().all(|call| call.resource != name) {
            return;
        }
    }
}

async fn vm(stage: &mut Stage, stem: &str) -> Verdict {
    let vcenter = vcenter(stage);
    let prey = vcenter.vms().into_iter().find(|it| it.has_joined && it.name.starts_with(stem));
    let Some(vm) = prey else { return Ok(()) };
    vcenter.destroy(&vm.name);
    vcenter.add_foreign_vm(&format!("{}/{}", vm.folder, vm.name));
    stays_untouched(stage, VSPHERE, &vm.name).await?;
    vcenter.destroy(&vm.name).then_some(()).ok_or_else(|| format!("{} is gone", vm.name))
}

async fn stays_untouched(stage: &mut Stage, service: &str, name: &str) -> Verdict {
    let mark = stage.mark();
    stage.count([Strike::Recreation]);
    stage.pass(stage.options.settings.resync + SignedDuration::from_mins(2)).await;
    let touch = |call: &Call| {
        let is_on_it = call.mutating && call.service == service && call.resource == name;
        is_on_it.then(|| format!("{} {name}", call.operation))
    };
    none("an impostor was touched", stage.sift_calls(mark, touch))
}
