//! The VSphereMachineTemplate of a group.

use kedge_api::capi::VsphereMachineTemplateSpec;
use kedge_api::{ObjectKey, Spec};
use serde_json::{Value, json};

use super::Part;
use crate::anywhere::config::{Config, Group, Role, part_key};
use crate::spec::text;

const CPUS: i32 = 2;
const MEMORY_MIB: i64 = 8192;

/// Upstream raises less to this, and kubeadm refuses a control plane with much less.
const LEAST_MEMORY_MIB: i64 = 2048;

/// Upstream takes 0 for a size that is not set.
pub(in crate::anywhere) fn vm_template(config: &Config, group: &Group) -> Part {
    let machine = &group.machine;
    let mode = text(&machine.clone_mode).unwrap_or_else(|| "fullClone".into());
    let memory = machine.memory_mib.filter(|size| *size > 0).unwrap_or(MEMORY_MIB);
    let devices = machine.networks.iter().map(|name| json!({"networkName": name, "dhcp4": true}));
    // Each field is one of the user's or its default, so the spec is its own inputs.
    let spec = json!({
        "datacenter": config.datacenter.datacenter,
        "template": machine.template,
        "diskGiB": machine.disk_gib.filter(|size| *size > 0),
        "cloneMode": mode,
        "numCPUs": machine.num_cpus.filter(|count| *count > 0).unwrap_or(CPUS),
        "memoryMiB": memory.max(LEAST_MEMORY_MIB),
        "datastore": machine.datastore,
        "folder": Some(&machine.folder).filter(|it| !it.is_empty()),
        "resourcePool": machine.resource_pool,
        "storagePolicyName": text(&machine.storage_policy_name),
        "tagIDs": machine.tags,
        "network": {"devices": Value::from_iter(devices)},
    });
    let prefix = match group.role {
        Role::ControlPlane => format!("{}-control-plane", group.key.name),
        _ => group.key.name.clone(),
    };
    Part::template(VsphereMachineTemplateSpec::KIND, &group.key, &prefix, spec.clone(), spec)
}

/// The VSphereMachineTemplate that the spec of a group of any kind names.
pub(in crate::anywhere) fn template_of(spec: &Value) -> Option<ObjectKey> {
    let machine = spec.get("machineTemplate").or(spec.get("template"))?;
    let name = machine["spec"]["infrastructureRef"]["name"].as_str()?;
    Some(part_key::<VsphereMachineTemplateSpec>(name))
}
