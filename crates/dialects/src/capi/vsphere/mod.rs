//! Cluster API's provider for vSphere: `VSphereCluster`, `VSphereMachine` and its template.

mod credentials;
mod machine;
mod netplan;
mod vm;

use kedge_api::capi::{
    ConfigTemplateStatus, Endpoint, NewerConditions, VsphereClusterSpec, VsphereClusterStatus,
    VsphereMachineTemplateSpec,
};
use kedge_plan::resources::hold::{Hold, WantedHold};
use kedge_plan::resources::kubeadm;
use kedge_plan::resources::machine::Survivor;
use kedge_plan::resources::vsphere::{Fleet, Vcenter};
use kedge_plan::{Claim, Inquiry, Pending, Recipe, ResourceId, Terms, View, Want};

pub(super) use self::credentials::access;
pub(crate) use self::credentials::{access_to, login_part};
use super::facts::Echo;
use super::{CapiKind, Lowering, Reporting};

/// The VMs that were made for a group, which goes by its proof of ownership.
pub(super) fn survivors(cluster: &ResourceId, group: &str, view: &View) -> Pending<Vec<Survivor>> {
    let cluster = kubeadm::Cluster::object(cluster);
    Fleet::none_foreign(&cluster.namespace, &cluster.name, view)?;
    Fleet::survivors(&cluster.namespace, &cluster.name, group, view)
}

/// Signs in, which is all that a cluster needs of vCenter but for its machines.
#[derive(Debug, PartialEq)]
struct Greeting {
    echo: Echo,
    /// That of its Cluster, once that has one.
    endpoint: Option<Endpoint>,
}

impl Recipe for Greeting {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        self.echo.compare(self.endpoint.as_ref(), cx);
        Ok(Want::known(Vcenter::of(cx)?.clone()))
    }
}

impl CapiKind for VsphereClusterSpec {
    const IN_CLOUD: bool = true;

    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        let secret = credentials::identity(self, cx.object);
        let hold = secret.and_then(|key| cx.context.objects.get(&key)).map(|secret| {
            let wanted = WantedHold { deleted_at: secret.metadata.deletion_timestamp };
            let id = Hold::id(&secret.key(), &format!("vsphere.{}", cx.object.metadata.name));
            // The finalizer's name proves whose it is, and one left behind would never go.
            let terms = Terms { adopt: true, retain: Some(false), ..cx.terms.clone() };
            let slot = format!("secret/{}", secret.metadata.name);
            Claim::new(slot, id, Want::spec::<Hold>(wanted)).on(terms)
        });
        let endpoint = super::kubeadm::endpoint(cx).ok();
        let greeting = Greeting { echo: Echo::of(cx.object), endpoint };
        let want = if cx.is_deleting { Want::Nothing } else { Want::derived(greeting) };
        Ok([Claim::nameless(Claim::MAIN, want)].into_iter().chain(hold).collect())
    }

    fn status(cx: &Reporting, earlier: VsphereClusterStatus) -> VsphereClusterStatus {
        let version = cx.report.known::<Vcenter>(Claim::MAIN).map(|it| it.version.clone());
        let is_available = cx.report.wait_in(Claim::MAIN).is_none() && version.is_some();
        let newer = [cx.unless("Ready", cx.report.settled), cx.unless(AVAILABLE, is_available)];
        VsphereClusterStatus {
            conditions: Some(vec![cx.legacy_ready(), cx.legacy_for(AVAILABLE, Claim::MAIN)]),
            failure_domains: None,
            ready: earlier.ready || version.is_some(),
            v1beta2: Some(NewerConditions { conditions: Some(newer.into()) }),
            v_center_version: version.or(earlier.v_center_version),
        }
    }
}

const AVAILABLE: &str = "VCenterAvailable";

impl CapiKind for VsphereMachineTemplateSpec {
    fn claims(&self, _: &Lowering) -> Pending<Vec<Claim>> {
        Ok(vec![Claim::nameless(Claim::MAIN, Want::known(()))])
    }

    fn status(_: &Reporting, earlier: ConfigTemplateStatus) -> ConfigTemplateStatus {
        earlier
    }
}
