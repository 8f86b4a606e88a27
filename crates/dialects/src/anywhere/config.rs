//! A Cluster together with the configs that it names.

use std::collections::BTreeSet;

use kedge_api::anywhere::{
    CLOUD_CONTROLLER, ClusterSpec, DatacenterConfigSpec, MIRROR_SECRET, MachineConfigSpec,
    OidcConfigSpec, Ref, SYSTEM_NAMESPACE, WorkerGroup, annotations,
};
use kedge_api::capi::{EtcdClusterSpec, KubeadmControlPlaneSpec, MachineDeploymentSpec};
use kedge_api::{GroupKind, Object, ObjectKey, Spec};
use kedge_plan::{Cause, Code, Keys, Minor, Pending};

use super::endpoint;
use crate::Objects;
use crate::spec::{faulty, spec_of};

/// All that a cluster is made from, but for its bundle.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Config {
    pub key: ObjectKey,
    pub spec: ClusterSpec,
    pub datacenter: DatacenterConfigSpec,
    pub oidc: Option<OidcConfigSpec>,
    /// In the order of an upgrade: etcd, the control plane, the workers.
    pub groups: Vec<Group>,
    /// The user and the password for the mirror, if it wants any.
    pub mirror_keys: Option<Pending<Keys>>,
    /// Another Cluster that comes first for its endpoint.
    pub endpoint_rival: Option<ObjectKey>,
    pub skips_ip_check: bool,
    pub lacks_cloud_controller: bool,
}

/// Machines that are alike.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Group {
    pub role: Role,
    /// The object that keeps its Machines.
    pub key: ObjectKey,
    /// Where it is in the Cluster.
    pub path: String,
    pub minor: Minor,
    /// Its VSphereMachineConfig.
    pub source: ObjectKey,
    /// That one's spec, with the networks filled in and the failure domain applied.
    pub machine: MachineConfigSpec,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Role {
    Etcd,
    ControlPlane,
    Workers(Box<WorkerGroup>),
}

/// The key of one of a cluster's Cluster API objects.
pub(super) fn part_key<S: Spec>(name: &str) -> ObjectKey {
    S::KIND.key(SYSTEM_NAMESPACE, name)
}

/// The configs that a Cluster names, whether or not they exist.
pub(super) fn named(cluster: &Object) -> BTreeSet<ObjectKey> {
    ClusterSpec::of(cluster).unwrap_or_default().configs(&cluster.metadata.namespace)
}

/// Every error that `validate` would report: nothing has checked what came through kubectl.
pub(super) fn errors(object: &Object) -> Vec<Cause> {
    let errors = kedge_api::check(object).into_iter().filter(|it| it.is_error());
    errors
        .map(|it| Code::InvalidSpec.because(it.message).fix(it.fix).at(&it.path.to_string()))
        .collect()
}

impl Config {
    /// Reads a Cluster and its configs, or says all that is wrong with them.
    pub fn read(cluster: &Object, objects: &dyn Objects) -> Result<Self, Vec<Cause>> {
        let mut reader = Reader { cluster, objects, faults: errors(cluster) };
        let Ok(mut spec) = ClusterSpec::of(cluster) else { return Err(reader.faults) };
        spec.license_token = None;
        let datacenter = reader.follow(&spec.datacenter_ref, "spec.datacenterRef");
        let provider = spec.identity_provider_refs.iter().flatten().next();
        let oidc = provider.and_then(|it| reader.follow(it, "spec.identityProviderRefs[0]"));
        let groups = reader.groups(&spec, datacenter.as_ref());
        let Some(datacenter) = datacenter.filter(|_| reader.faults.is_empty()) else {
            return Err(reader.faults);
        };
        Ok(Self {
            key: cluster.key(),
            mirror_keys: spec.signs_in_to_mirror().then(|| mirror_keys(objects)),
            endpoint_rival: endpoint::rival(cluster, objects),
            skips_ip_check: cluster.annotation(annotations::SKIP_IP_CHECK) == Some("true"),
            lacks_cloud_controller: cluster.annotation(CLOUD_CONTROLLER) == Some("none"),
            spec,
            datacenter,
            oidc,
            groups,
        })
    }

    pub fn name(&self) -> &str {
        &self.key.name
    }

    pub fn datacenter_key(&self) -> ObjectKey {
        DatacenterConfigSpec::KIND.key(&self.key.namespace, &self.spec.datacenter_ref.name)
    }
}

struct Reader<'a> {
    cluster: &'a Object,
    objects: &'a dyn Objects,
    faults: Vec<Cause>,
}

impl Reader<'_> {
    /// The spec that a reference leads to. What is wrong with the reference itself is known already.
    fn follow<S: Spec>(&mut self, reference: &Ref, path: &str) -> Option<S> {
        let is_ours = reference.kind.is_empty() || reference.kind == S::KIND.kind;
        let name = Some(&reference.name).filter(|name| is_ours && !name.is_empty())?;
        let key = S::KIND.key(&self.cluster.metadata.namespace, name);
        let Some(object) = self.objects.manifest(&key) else {
            self.faults
                .push(Code::ReferenceMissing.because(format!("{key} does not exist")).at(path));
            return None;
        };
        self.faults.extend(errors(object).iter().map(|cause| faulty(object, cause).at(path)));
        spec_of(object).ok()
    }

    fn groups(
        &mut self,
        spec: &ClusterSpec,
        datacenter: Option<&DatacenterConfigSpec>,
    ) -> Vec<Group> {
        let name = &self.cluster.metadata.name;
        let etcd = spec.external_etcd_configuration.iter().map(|etcd| {
            let key = part_key::<EtcdClusterSpec>(&format!("{name}-etcd"));
            (
                Role::Etcd,
                key,
                "spec.externalEtcdConfiguration".into(),
                &etcd.machine_group_ref,
                None,
            )
        });
        let plane = (
            Role::ControlPlane,
            part_key::<KubeadmControlPlaneSpec>(name),
            "spec.controlPlaneConfiguration".to_owned(),
            &spec.control_plane_configuration.machine_group_ref,
            None,
        );
        let workers = spec.worker_groups().enumerate().map(|(index, (its_name, group))| {
            let key = part_key::<MachineDeploymentSpec>(&format!("{name}-{its_name}"));
            let path = format!("spec.workerNodeGroupConfigurations[{index}]");
            (
                Role::Workers(group.clone().into()),
                key,
                path,
                &group.machine_group_ref,
                group.version(),
            )
        });

        let mut groups = Vec::new();
        for (role, key, path, reference, version) in etcd.chain([plane]).chain(workers) {
            let machine = self.follow(reference, &format!("{path}.machineGroupRef"));
            let minor = Minor::parse(version.unwrap_or(&spec.kubernetes_version));
            let (Some(machine), Some(minor), Some(datacenter)) = (machine, minor, datacenter)
            else {
                continue;
            };
            let source =
                MachineConfigSpec::KIND.key(&self.cluster.metadata.namespace, &reference.name);
            let mut group = Group { role, key, path, minor, source, machine };
            self.faults.extend(group.place(datacenter).err());
            groups.push(group);
        }
        groups
    }
}

impl Group {
    /// Settles where its machines run.
    fn place(&mut self, datacenter: &DatacenterConfigSpec) -> Pending<()> {
        let (machine, mut network) = (&mut self.machine, &datacenter.network);
        match &self.role {
            Role::Workers(group) => {
                if let Some(name) = group.failure_domains.first() {
                    let domain = datacenter.failure_domains.iter().find(|it| it.name == *name);
                    let domain = domain.ok_or_else(|| {
                        let message = format!("the datacenter has no failure domain {name:?}");
                        Code::ReferenceMissing
                            .because(message)
                            .fix("list it in spec.failureDomains of the VSphereDatacenterConfig")
                            .at(&format!("{}.failureDomains", self.path))
                    })?;
                    machine.datastore.clone_from(&domain.datastore);
                    machine.folder.clone_from(&domain.folder);
                    machine.resource_pool = pool_in(&domain.compute_cluster, &domain.resource_pool);
                    network = &domain.network;
                }
            }
            _ if !machine.networks.is_empty() => {
                let message = format!("{} has spec.networks, which only workers can", self.source);
                let cause =
                    Code::InvalidSpec.because(message).fix("give this group its own config");
                return Err(cause.at(&format!("{}.machineGroupRef", self.path)));
            }
            _ => {}
        }
        if machine.networks.is_empty() {
            machine.networks.push(network.clone());
        }
        Ok(())
    }
}

/// The path of a failure domain's pool. All pools of a cluster are below its own, `Resources`.
fn pool_in(cluster: &str, pool: &str) -> String {
    match pool.split('/').position(|name| name == "Resources") {
        Some(0) => format!("{cluster}/{pool}"),
        None if !pool.starts_with('/') => format!("{cluster}/Resources/{pool}"),
        _ => pool.into(),
    }
}

pub(super) fn mirror_keys(objects: &dyn Objects) -> Pending<Keys> {
    let key = GroupKind::SECRET.key(SYSTEM_NAMESPACE, MIRROR_SECRET);
    let value = |name| objects.get(&key)?.secret_text(name);
    let (id, secret) = value("username").zip(value("password")).ok_or_else(|| {
        Code::ReferenceMissing
            .because(format!("the mirror needs {key}, with a username and a password"))
            .fix("apply that Secret")
            .at("spec.registryMirrorConfiguration.authenticate")
    })?;
    Ok(Keys { id, secret, token: None })
}
