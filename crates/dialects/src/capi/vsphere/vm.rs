//! What a VSphereMachine wants of its VM.

use jiff::SignedDuration;
use kedge_api::capi::{self, VsphereMachineSpec};
use kedge_api::{GroupKind, ObjectKey, annotations};
use kedge_plan::resources::child::Child;
use kedge_plan::resources::kubeadm::BootData;
use kedge_plan::resources::machine::{Stage, Vitals};
use kedge_plan::resources::vsphere::{
    BLUEPRINT, Cloning, DataDisk, ETCD_ENDPOINTS, GROUP, Hardware, Placement, PowerOff, Settings,
    UserData, VERSION, VirtualMachine, WantedVm,
};
use kedge_plan::{Claim, Code, Inquiry, Pending, Recipe, ResourceId, Trust, View, Want};

use super::machine::{endpoint, named};
use super::netplan::{cards, without_blanks};
use crate::capi::Lowering;
use crate::spec::text;

/// The fields that may change, or that no VM shows.
const UNFIXED: [&str; 5] =
    ["guestSoftPowerOffTimeout", "powerOffMode", "providerID", "server", "thumbprint"];

/// kubeadm refuses fewer on a control plane, and upstream gives no machine fewer.
const FEWEST_CPUS: i32 = 2;
const USUAL_MEMORY_MIB: i64 = 2048;
const USUAL_PATIENCE: SignedDuration = SignedDuration::from_mins(5);

/// All that the manifests say of one VM.
#[derive(Debug, PartialEq)]
struct Server {
    id: ResourceId,
    wanted: WantedVm,
    machine: Option<ObjectKey>,
    bootstrap: Pending<Bootstrap>,
    /// Why it is not to be made in its cluster's vCenter.
    conflict: Pending<()>,
}

/// Where its user data comes from.
#[derive(Clone, Debug, PartialEq)]
enum Bootstrap {
    Config(ObjectKey),
    Secret(ObjectKey),
}

pub(super) fn claim(spec: &VsphereMachineSpec, cx: &Lowering) -> Pending<Claim> {
    let scope = cx.access.clone()?.scope;
    let name = &cx.family.machine.unwrap_or(cx.object).metadata.name;
    let id = VirtualMachine::id(&scope, &cx.workload_cluster()?.name, name);
    let mut fixed = without_blanks(spec);
    fixed.retain(|field, _| !UNFIXED.contains(&field.as_str()));
    let wanted = WantedVm {
        named: named(cx.object),
        placement: placement(spec),
        cloning: match (spec.clone_mode.as_deref(), text(&spec.snapshot)) {
            (Some("fullClone"), _) => Cloning::Full,
            (_, Some(snapshot)) => Cloning::Snapshot(snapshot),
            (Some("linkedClone"), None) => Cloning::Linked,
            (_, None) => Cloning::Either,
        },
        hardware: hardware(spec),
        settings: spec.custom_vmx_keys.clone().unwrap_or_default(),
        marks: marks(cx),
        user_data: None,
        has_joined: false,
        endpoint: endpoint(cx),
        power_off: power_off(spec),
        fixed: fixed.iter().map(|(field, it)| (format!("spec.{field}"), it.to_string())).collect(),
    };
    let server = Server {
        id: id.clone(),
        wanted,
        machine: cx.family.machine.map(|it| it.key()),
        bootstrap: bootstrap(cx),
        conflict: check_vcenter(spec, cx),
    };
    Ok(Claim::new(Claim::MAIN, id, Want::derived(server)))
}

fn placement(spec: &VsphereMachineSpec) -> Placement {
    Placement {
        datacenter: spec.datacenter.clone().unwrap_or_default(),
        template: spec.template.clone(),
        networks: spec.network.devices.iter().map(|it| it.network_name.clone()).collect(),
        datastore: text(&spec.datastore),
        folder: text(&spec.folder),
        resource_pool: text(&spec.resource_pool),
        storage_policy: text(&spec.storage_policy_name),
        tags: spec.tag_ids.clone().unwrap_or_default(),
    }
}

fn hardware(spec: &VsphereMachineSpec) -> Hardware {
    let data_disk = |disk: &capi::DataDisk| {
        let mode = text(&disk.provisioning_mode);
        DataDisk {
            gib: disk.size_gib,
            is_thin: mode.as_ref().map(|it| it == "Thin"),
            is_zeroed: mode.is_some_and(|it| it == "EagerlyZeroed"),
        }
    };
    let additional = spec.additional_disks_gib.iter().flatten().copied();
    Hardware {
        version: spec
            .hardware_version
            .as_ref()
            .and_then(|it| it.strip_prefix("vmx-")?.parse().ok()),
        cpus: spec.num_cpus.unwrap_or_default().max(FEWEST_CPUS),
        cores_per_socket: spec.num_cores_per_socket.filter(|it| *it > 0),
        memory_mib: spec.memory_mib.filter(|it| *it > 0).unwrap_or(USUAL_MEMORY_MIB),
        nested: spec.nested_hv,
        disks_gib: [spec.disk_gib.unwrap_or_default()].into_iter().chain(additional).collect(),
        data_disks: spec.data_disks.iter().flatten().map(data_disk).collect(),
        cards: cards(&spec.network),
    }
}

fn power_off(spec: &VsphereMachineSpec) -> PowerOff {
    let patience = spec.guest_soft_power_off_timeout.as_ref().and_then(|it| it.parse().ok());
    match spec.power_off_mode.as_deref() {
        Some("soft") => PowerOff::Soft,
        Some("trySoft") => PowerOff::SoftWithin(
            patience.filter(SignedDuration::is_positive).unwrap_or(USUAL_PATIENCE),
        ),
        _ => PowerOff::Hard,
    }
}

fn marks(cx: &Lowering) -> Settings {
    let marks = [
        (GROUP, cx.object.annotation(annotations::GROUP)),
        (BLUEPRINT, cx.object.annotation(annotations::BLUEPRINT)),
        (ETCD_ENDPOINTS, cx.object.annotation(annotations::ETCD_ENDPOINTS)),
        (VERSION, cx.family.machine.and_then(|it| it.spec()["version"].as_str())),
    ];
    let set = |(key, value): (&str, Option<&str>)| {
        Some((key.into(), value.filter(|it| !it.is_empty())?.into()))
    };
    marks.into_iter().filter_map(set).collect()
}

fn bootstrap(cx: &Lowering) -> Pending<Bootstrap> {
    if let Some(config) = cx.family.bootstrap_config() {
        return Ok(Bootstrap::Config(config?.key()));
    }
    let name = cx.family.machine.and_then(|it| it.spec()["bootstrap"]["dataSecretName"].as_str());
    let name = name.ok_or_else(|| {
        let cause = Code::InvalidSpec.because("its Machine names no user data");
        cause.fix("set spec.bootstrap.configRef of the Machine to a KubeadmConfig")
    })?;
    Ok(Bootstrap::Secret(GroupKind::SECRET.key(&cx.object.metadata.namespace, name)))
}

/// All machines of a cluster are in one vCenter, and reached in one way.
fn check_vcenter(spec: &VsphereMachineSpec, cx: &Lowering) -> Pending<()> {
    let access = cx.access.clone()?;
    let differs = |field: &str| {
        let cause = Code::InvalidSpec.because(format!("{field} differs from the VSphereCluster's"));
        Err(cause.fix("set it on the VSphereCluster, and leave it out here").at(field))
    };
    if text(&spec.server).is_some_and(|it| !it.eq_ignore_ascii_case(&access.scope.account)) {
        return differs("spec.server");
    }
    // Where both have one, the cluster's counts: it can follow a new certificate without a roll.
    match (text(&spec.thumbprint), access.trust) {
        (Some(_), Trust::System | Trust::Insecure) => differs("spec.thumbprint"),
        _ => Ok(()),
    }
}

impl Server {
    fn user_data(&self, view: &View) -> Pending<UserData> {
        self.conflict.clone()?;
        let bytes = match self.bootstrap.clone()? {
            Bootstrap::Config(config) => BootData::of(&config, view)?,
            Bootstrap::Secret(key) => {
                let secret = view.observe::<Child>(&Child::id(&key)).known()?;
                secret.and_then(|it| BootData::entry(it, BootData::VALUE)).ok_or_else(|| {
                    let message = format!("{key} does not exist, or has no {}", BootData::VALUE);
                    Code::ReferenceMissing.because(message)
                })?
            }
        };
        Ok(UserData::new(bytes))
    }
}

impl Recipe for Server {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let named = self.wanted.named.as_deref();
        let vm = cx.observe::<VirtualMachine>(&self.id).known()?.and_then(|it| it.in_use(named));
        let is_yet_to_boot = vm.map_or(named.is_none(), |vm| {
            !vm.is_built() || (!vm.is_on && named.is_none() && vm.user_data.is_some())
        });
        let has_joined = vm.is_some_and(|vm| vm.is_on && vm.user_data.is_some()) && {
            let machine = self.machine.as_ref().and_then(|it| cx.claim_in(it, Claim::MAIN));
            machine.and_then(|it| it.known::<Vitals>()).is_some_and(|it| it.stage == Stage::Joined)
        };
        let user_data = is_yet_to_boot.then(|| self.user_data(cx));
        Ok(Want::spec::<VirtualMachine>(WantedVm { user_data, has_joined, ..self.wanted.clone() }))
    }
}
