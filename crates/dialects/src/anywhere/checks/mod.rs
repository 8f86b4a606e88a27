//! The checks before a change. Each looks only at what would change, so whatever has gone wrong
//! with what is installed holds nothing back.

mod inventory;

use kedge_api::anywhere::{SYSTEM_NAMESPACE, annotations::SKIP_IP_CHECK};
use kedge_api::capi::{ClusterSpec, KubeadmControlPlaneSpec};
use kedge_plan::resources::kubeadm;
use kedge_plan::resources::vsphere::{self, Fleet, Occupant};
use kedge_plan::{Cause, Code, Minor, Pending, View};

use super::config::{Config, Group, Role, part_key};
use super::expansion::{Fixed, Part};
use super::installed::Installed;

/// One cluster being checked.
pub(super) struct Checks<'c, 'a> {
    pub config: &'c Config,
    pub installed: &'c Installed,
    pub view: &'c View<'a>,
}

impl Checks<'_, '_> {
    /// All that speaks against writing the forms of these parts, each said once.
    pub fn faults(&self, parts: &[Part]) -> Vec<Cause> {
        let mut faults = Vec::from_iter(parts.iter().filter_map(|it| it.form.clone().err()));
        faults.extend(parts.iter().flat_map(|part| self.immutable(part)));
        faults.extend(self.config.groups.iter().filter_map(|it| self.hop(it).err()));
        match self.is_found_again() {
            Ok(true) => {}
            Ok(false) => {
                faults.extend(self.endpoint().err());
                faults.extend(self.config.groups.iter().flat_map(|it| self.inventory(it)));
            }
            Err(cause) => faults.push(cause),
        }
        let mut distinct = Vec::<Cause>::new();
        for fault in faults {
            if !distinct.iter().any(|it| it.message() == fault.message()) {
                distinct.push(fault);
            }
        }
        distinct
    }

    fn has_control_plane(&self) -> bool {
        self.installed.parts.contains_key(&part_key::<KubeadmControlPlaneSpec>(self.config.name()))
    }

    /// Whether the store has lost parts whose VMs exist. Writing those again is no change.
    fn is_found_again(&self) -> Pending<bool> {
        let lacks = |group: &Group| !self.installed.parts.contains_key(&group.key);
        let missing = Vec::from_iter(self.config.groups.iter().filter(|it| lacks(it)));
        if missing.is_empty() {
            return Ok(false);
        }
        let vms = Fleet::of(SYSTEM_NAMESPACE, self.config.name(), self.view)?;
        let is_of = |vm: &vsphere::Vm, group: &Group| {
            let key = &group.key;
            let tail = format!("/{}/{}/{}", key.kind, key.namespace, key.name);
            vm.mark(vsphere::GROUP).is_some_and(|owner| owner.ends_with(&tail))
        };
        let has_vms = |group: &&Group| vms.iter().any(|vm| is_of(vm, group));
        Ok(!vms.is_empty() && (!self.has_control_plane() || missing.iter().all(has_vms)))
    }

    /// With a load balancer of the user's own, something is meant to answer there.
    fn endpoint(&self) -> Pending<()> {
        let plane = &self.config.spec.control_plane_configuration;
        let is_balanced = plane.skip_load_balancer_deployment == Some(true);
        if self.has_control_plane() || self.config.skips_ip_check || is_balanced {
            return Ok(());
        }
        let (host, port) = plane.endpoint.host_and_port();
        let message = match &self.config.endpoint_rival {
            Some(rival) => format!("{rival} has the endpoint {host} too"),
            None if Occupant::is_at(host, port, self.view)? => {
                format!("something already answers at {host}:{port}")
            }
            None => return Ok(()),
        };
        let fix = format!(
            "choose an address that nothing uses; or pass --skip-ip-check, which sets \
             {SKIP_IP_CHECK}"
        );
        let cause = Code::EndpointInUse.because(message).fix(fix);
        Err(cause.at("spec.controlPlaneConfiguration.endpoint.host"))
    }

    fn immutable(&self, part: &Part) -> Vec<Cause> {
        let changed = part.changed(self.installed.parts.get(&part.key)).into_iter();
        changed.filter_map(|(fixed, before)| self.may_change(fixed, &before).err()).collect()
    }

    fn may_change(&self, fixed: &Fixed, before: &str) -> Pending<()> {
        let root = part_key::<ClusterSpec>(self.config.name());
        let id = kubeadm::Cluster::id(&root.namespace, &root.name);
        let cluster = self.view.observe::<kubeadm::Cluster>(&id).known();
        let is_unborn = cluster.map(|it| it.is_some_and(|it| !it.has_lived));
        if fixed.is_free_until_up && (is_unborn.clone()? || self.is_renamed(fixed, before)?) {
            return Ok(());
        }
        let fix = match is_unborn {
            Ok(true) => "it has never come up, so delete the cluster and create it again",
            _ => "put the old value back, or make a second cluster",
        };
        let Fixed { object, path, value, .. } = fixed;
        let [before, value] = [before, value].map(|it| if it.is_empty() { "unset" } else { it });
        let is_own = *object == self.config.key;
        let field = if is_own { (*path).into() } else { format!("{path} of {object}") };
        let cause = Code::ImmutableField
            .because(format!("{field} cannot change from {before} to {value}"))
            .fix(fix);
        Err(if is_own { cause.at(path) } else { cause })
    }

    /// It goes by the Machines and not by the last spec, so an upgrade that got nowhere can be
    /// taken back, and one that is stuck cannot be leapt over.
    fn hop(&self, group: &Group) -> Pending<()> {
        let Some(&oldest) = self.installed.oldest.get(&group.key) else { return Ok(()) };
        let (wanted, next) = (group.minor, oldest.next());
        let (who, field) = match &group.role {
            Role::Workers(own) if own.version().is_some() => {
                (format!("the group {}", own.name()), format!("{}.kubernetesVersion", group.path))
            }
            Role::Workers(own) => {
                (format!("the group {}", own.name()), "spec.kubernetesVersion".into())
            }
            _ => ("the control plane".into(), "spec.kubernetesVersion".into()),
        };
        let cause = if wanted < oldest && group.role == Role::ControlPlane {
            Code::VersionDowngrade
                .because(format!("{who} runs {oldest}, and cannot go back to {wanted}"))
        } else if wanted > next && !self.runs_somewhere(group)? {
            Code::UpgradeBlocked
                .because(format!("{who} has machines at {oldest}, and cannot leap to {wanted}"))
                .fix(format!("upgrade to {next} first: each minor version needs its own template"))
        } else {
            return Ok(());
        };
        Err(cause.at(&field))
    }

    /// After a restore, the store's Machines may be older than the VMs that there are.
    fn runs_somewhere(&self, group: &Group) -> Pending<bool> {
        let vms = Fleet::of(SYSTEM_NAMESPACE, self.config.name(), self.view)?;
        let versions = vms.iter().filter_map(|vm| Minor::parse(vm.mark(vsphere::VERSION)?));
        Ok(versions.min() >= Some(group.minor))
    }
}
