//! What the manifests say of a cluster's self-managed nodes.

use std::collections::BTreeSet;

use kedge_api::capi::{
    AwsMachinePoolSpec, AwsMachineSpec, AwsMachineTemplateSpec, MachineDeploymentSpec,
    MachinePoolSpec, MachineSetSpec, MachineSpec, ObjectRef,
};
use kedge_api::{Object, Spec};
use kedge_plan::resources::iam::InstanceProfile;
use kedge_plan::{Minor, ResourceId};
use serde::Deserialize;
use serde_json::Value;

use crate::capi::Lowering;

/// A Machine's spec, or that in the template of a deployment, a set or a pool.
pub(super) fn described(object: &Object) -> &Value {
    object.spec().pointer("/template/spec").unwrap_or(object.spec())
}

/// The version that a Machine or a template of machines names.
pub(super) fn version(object: &Object) -> Option<Minor> {
    Minor::parse(described(object)["version"].as_str()?)
}

/// The instance profile with this name or ARN, in a cluster's account.
pub(super) fn profile(cluster: &ResourceId, named: &str) -> ResourceId {
    InstanceProfile::id(&cluster.scope, named.rsplit('/').next().unwrap_or(named))
}

/// The cluster's deployments, sets, Machines and pools whose nodes EKS does not manage, each with
/// its infrastructure object if that exists. A set without replicas is only a past revision.
pub(super) fn launchers<'a>(cx: &Lowering<'a>) -> Vec<(&'a Object, Option<&'a Object>)> {
    let kinds = [
        (MachineDeploymentSpec::KIND, AwsMachineTemplateSpec::KIND),
        (MachineSetSpec::KIND, AwsMachineTemplateSpec::KIND),
        (MachineSpec::KIND, AwsMachineSpec::KIND),
        (MachinePoolSpec::KIND, AwsMachinePoolSpec::KIND),
    ];
    let mut found = Vec::new();
    for (kind, provider) in kinds {
        for object in cx.family.members(kind) {
            let named = ObjectRef::deserialize(&described(object)["infrastructureRef"]).ok();
            let key = named.map(|it| it.key(&object.metadata.namespace));
            let is_past = kind == MachineSetSpec::KIND && object.spec()["replicas"] == 0;
            if let Some(key) = key.filter(|key| key.is(provider) && !is_past) {
                found.push((object, cx.context.objects.manifest(&key)));
            }
        }
    }
    found
}

/// The instance profiles that the cluster's self-managed nodes have, or are to have.
pub(super) fn profiles(cx: &Lowering, cluster: &ResourceId) -> BTreeSet<ResourceId> {
    let objects = launchers(cx).into_iter().filter_map(|(_, infrastructure)| infrastructure);
    let names = objects.filter_map(|object| {
        let spec = object.spec().get("awsLaunchTemplate").unwrap_or(described(object));
        spec["iamInstanceProfile"].as_str().filter(|name| !name.is_empty())
    });
    names.map(|name| profile(cluster, name)).collect()
}
