//! What runs in a cluster besides Kubernetes, and the bundle that says in which versions.

mod chart;
mod cilium;
mod cloud_controller;
mod kube_vip;
pub(super) mod release;

use kedge_api::anywhere::{CLOUD_CONTROLLER, ClusterSpec, DatacenterConfigSpec, SYSTEM_NAMESPACE};
use kedge_api::capi::KubeadmControlPlaneSpec;
use kedge_api::{Object, ObjectKey, Spec};
use kedge_plan::resources::addons::{Addon, Release, WantedAddon};
use kedge_plan::resources::child::Child;
use kedge_plan::resources::kubeadm;
use kedge_plan::resources::vsphere::{self, Fleet, Vm};
use kedge_plan::{Claim, Code, Minor, Pending, ResourceId, View, Want};
use serde_json::{Value, json};

use self::cilium::{Cilium, PREFLIGHT, Preflight};
use self::cloud_controller::{CloudController, own_login};
pub(super) use self::kube_vip::kube_vip;
use crate::Context;

/// The slot of the network plugin.
pub(super) const CILIUM: &str = "cilium";

/// The claims on a Cluster's add-ons.
pub(super) fn claims(
    object: &Object,
    spec: &ClusterSpec,
    datacenter: &DatacenterConfigSpec,
    context: &Context,
) -> Vec<Claim> {
    let name = &object.metadata.name;
    let target = Target {
        cluster: kubeadm::Cluster::id(SYSTEM_NAMESPACE, name),
        control_plane: KubeadmControlPlaneSpec::KIND.key(SYSTEM_NAMESPACE, name),
        minor: Minor::parse(&spec.kubernetes_version),
    };
    let cilium =
        Cilium { target: target.clone(), settings: chart::Settings::of(object, spec, context) };
    let is_wanted = !matches!(object.annotation(CLOUD_CONTROLLER), Some("false" | "none"));
    let (datacenter, login) = (is_wanted.then(|| datacenter.clone()), own_login(context));
    let controller = CloudController { target, datacenter, login };
    vec![
        Claim::nameless(CILIUM, Want::derived(cilium.clone())),
        Claim::nameless(PREFLIGHT, Want::derived(Preflight(cilium))),
        Claim::nameless("cloud-controller", Want::derived(controller)),
    ]
}

/// The cluster that add-ons go into.
#[derive(Clone, Debug, PartialEq)]
struct Target {
    cluster: ResourceId,
    control_plane: ObjectKey,
    minor: Option<Minor>,
}

impl Target {
    /// An add-on, once the cluster is up. A Cluster of the same name in another namespace must not
    /// put anything into it.
    fn addon(&self, name: &str, view: &View) -> Pending<ResourceId> {
        let control_plane = view.declared(&Child::id(&self.control_plane));
        if !control_plane.is_some_and(|it| it.object() == view.object() && it.is_held()) {
            let message = format!("waiting for {}", self.control_plane);
            return Err(Code::DependencyNotReady.because(message));
        }
        kubeadm::Cluster::up(&self.cluster, view).map(|_| self.cluster.part::<Addon>(name))
    }

    fn observe(&self, name: &str, view: &View) -> Pending<Addon> {
        let found = view.observe::<Addon>(&self.addon(name, view)?).known()?;
        Ok(found.cloned().unwrap_or_default())
    }

    fn release<'a>(&self, view: &View<'a>) -> Pending<&'a Release> {
        let invalid = || Code::InvalidSpec.because("it is no version").at("spec.kubernetesVersion");
        release::of(view, view.object(), self.minor.ok_or_else(invalid)?)
    }

    /// Whether every API server runs the version that the spec asks for. After a restore the
    /// store's Machines say so, and only the VMs show that the cluster has gone further.
    fn is_upgraded(&self, view: &View) -> bool {
        let is_ahead = |vm: &&Vm| vm.mark(vsphere::VERSION).and_then(Minor::parse) > self.minor;
        let vms = || Fleet::of(SYSTEM_NAMESPACE, &self.control_plane.name, view);
        crate::capi::served_version(&self.control_plane, view) == self.minor
            && vms().is_ok_and(|vms| !vms.iter().any(is_ahead))
    }
}

/// What is wanted of an add-on that is not to be there.
fn removed(found: &Addon) -> Want {
    found.version().map_or(Want::Nothing, |_| Want::spec::<Addon>(WantedAddon::Removed))
}

/// An object in `kube-system`, with the top-level fields of `body`.
fn object(api_version: &str, kind: &str, name: &str, mut body: Value) -> Value {
    (body["apiVersion"], body["kind"]) = (api_version.into(), kind.into());
    body["metadata"] = json!({"name": name});
    body
}

/// The URI at a path of the bundle.
fn required<'u>(uri: &'u str, path: &str) -> Pending<&'u str> {
    let missing = || Code::BundleUnavailable.because(format!("the bundle has no {path}.uri"));
    Some(uri).filter(|it| !it.is_empty()).ok_or_else(|| missing().fix("add it to the bundle"))
}

/// The major and the minor of a version such as `v1.17.8-0`.
fn series(version: &str) -> Option<(u32, u32)> {
    let mut numbers = version.trim_start_matches('v').split(['.', '-']).map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}
