//! What the machines of a deployment or a set are made from.

use jiff::Timestamp;
use kedge_api::Object;
use kedge_api::Spec;
use kedge_api::capi::{MachineDeploymentSpec, MachineTemplate, ObjectRef};
use kedge_plan::Pending;
use kedge_plan::resources::machine::{Blueprint, Vitals};
use serde::Deserialize;

use crate::capi::Lowering;
use crate::capi::family::Family;
use crate::spec::{checked, faulty};

/// That of a MachineDeployment or a MachineSet, as its templates are now.
pub(super) fn of(group: &Object, family: &Family) -> Pending<Blueprint> {
    from(group, family, |template| checked(template).map_err(|cause| faulty(template, &cause)))
}

fn from(
    group: &Object,
    family: &Family,
    check: impl Fn(&Object) -> Pending<()>,
) -> Pending<Blueprint> {
    let template = MachineTemplate::deserialize(&group.spec()["template"]).unwrap_or_default();
    let spec = template.spec.unwrap_or_default();
    let named = |reference: &ObjectRef, path| {
        let found = family.get(&reference.key(&group.metadata.namespace));
        found.and_then(|it| check(it).map(|()| it)).map_err(|cause| cause.at(path))
    };
    let infrastructure = named(&spec.infrastructure_ref, "spec.template.spec.infrastructureRef")?;
    let config = spec
        .bootstrap
        .config_ref
        .as_ref()
        .map(|it| named(it, "spec.template.spec.bootstrap.configRef"));
    let config = config.transpose()?;
    Ok(Blueprint::new(spec, infrastructure, config))
}

/// From when on the Machine that is being lowered is not what its group would make.
pub(super) fn outdated_at(cx: &Lowering) -> Option<Timestamp> {
    let group = cx.family.deployment.or(cx.family.set)?;
    let after =
        cx.family.deployment.and_then(|it| MachineDeploymentSpec::of(it).ok()?.rollout?.after);
    Vitals::outdated_at(cx.object, &from(group, &cx.family, |_| Ok(())).ok()?.digest, after)
}
