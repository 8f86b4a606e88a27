//! The EKS cluster itself, and the role that it runs as.

use kedge_api::capi::ClusterSpec;
use kedge_api::{ObjectKey, Spec};
use kedge_plan::resources::eks::cluster::{Logs, Settings, WantedCluster, WantedSettings};
use kedge_plan::resources::eks::{Cluster, Names};
use kedge_plan::{Claim, Field, Inquiry, Minor, Pending, Recipe, Resource, ResourceId, Tags, Want};

use super::{settings, way_in};
use crate::capi::joining::skew;
use crate::capi::network::{self, Layout};
use crate::capi::role::{self, Duty, RoleChoice, RoleFields};
use crate::capi::{Eks, Lowering};

const CONTROL_PLANE: Duty =
    Duty { service: "eks.amazonaws.com", policies: &["AmazonEKSClusterPolicy"], actions: &[] };

#[derive(Debug, PartialEq)]
struct ControlPlane {
    id: ResourceId,
    object: ObjectKey,
    version: Option<Minor>,
    role: RoleChoice<Cluster>,
    logs: Field<Logs>,
    /// All but those that follow from the network.
    settings: WantedSettings,
    tags: Field<Tags>,
    /// Those who have an access entry.
    principals: Vec<String>,
    needs: Vec<ResourceId>,
    warnings: Vec<String>,
}

/// The claims on the cluster and on its role.
pub(super) fn claims(cx: &Lowering, eks: &Eks) -> [Claim; 2] {
    let spec = &eks.spec;
    let fields = RoleFields {
        name: &spec.role_name,
        path: &spec.role_path,
        boundary: &spec.role_permissions_boundary,
        additional_policies: spec.role_additional_policies.as_deref().unwrap_or_default(),
    };
    let usual_name = format!("{}-iam-service-role", eks.cluster_name);
    let choice = RoleChoice::new(cx, &eks.id, &fields, &usual_name);
    let role = choice.claim(cx, &fields, &CONTROL_PLANE, eks.tags(None));

    let addresses = cx.family.cluster.and_then(|it| ClusterSpec::of(it).ok()?.cluster_network);
    let entries = spec.access_entries.iter().flatten();
    let recipe = ControlPlane {
        id: eks.id.clone(),
        object: eks.object.key(),
        version: spec.version.as_deref().and_then(Minor::parse),
        logs: settings::logs(spec),
        settings: settings::wanted(spec, addresses),
        tags: eks.tags(None),
        principals: entries.map(|it| it.principal_arn.clone()).collect(),
        needs: choice.named().into_iter().chain(network::needs(eks)).collect(),
        warnings: settings::warnings(spec),
        role: choice,
    };
    let id = Field::new("spec.eksClusterName", Ok(eks.id.clone()));
    [
        Claim::named(Claim::MAIN, id, Want::derived(recipe)).on(super::marked(cx, eks)),
        role.unwrap_or_else(|cause| Claim::nameless(role::SLOT, Want::Broken(cause))),
    ]
}

impl Recipe for ControlPlane {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let layout = Layout::of(cx, &self.object);
        let role = self.role.link(cx);
        let found = cx.observe::<Cluster>(&self.id).known()?;
        let running = found.map(|it| &it.settings);

        let (mut settings, mut unresolved) = (self.settings.clone(), Vec::new());
        match layout {
            Ok(layout) => place(&mut settings, layout, running),
            Err(cause) => unresolved.push(cause),
        }
        let is_ipv6 = settings.ip_family.value.as_deref() == Some("ipv6");
        if settings.service_cidr.value.take_if(|_| is_ipv6).is_some() {
            let path = settings.service_cidr.path;
            cx.warn(format!(
                "{path} of the Cluster has no effect: with IPv6, EKS chooses the range"
            ));
        }
        self.warnings.iter().for_each(|warning| cx.warn(warning));
        way_in::keep_open(&self.id, &self.principals, &mut settings, running, cx);
        // Another's cluster is not so much as asked for its Nodes.
        let own = found.filter(|it| it.owner() == Some(cx.owner()));
        let hops = own.and_then(|it| it.version).zip(self.version);
        let hindrances = hops.map(|(from, to)| skew::hindrances(&self.id, from, to, cx));
        Ok(Want::spec::<Cluster>(WantedCluster {
            version: Field::new("spec.version", self.version),
            force: false,
            moves_as_one: true,
            shares_access: true,
            logs: self.logs.clone(),
            tags: self.tags.clone(),
            role,
            settings,
            unresolved,
            hindrances: hindrances.unwrap_or_default(),
        }))
    }

    fn needs(&self) -> Vec<ResourceId> {
        self.needs.clone()
    }
}

/// Puts the control plane in its network. Moving one that runs replaces its network interfaces,
/// and EKS refuses a new zone, so it stays for as long as all that it has is still on offer.
fn place(wanted: &mut WantedSettings, layout: &Layout, running: Option<&Settings>) {
    let has = running.and_then(|it| it.subnets.as_ref());
    let stays = has.is_some_and(|has| has.is_subset(&layout.control_plane_subnets));
    let subnets = if stays { has } else { Some(&layout.control_plane_subnets) };
    wanted.subnets = Field::new("spec.network.subnets", subnets.cloned());

    let groups = layout.additional_group().filter(|_| !layout.does_without_groups);
    let groups = groups.map(|group| Names::from([group.clone()]));
    wanted.security_groups = Field::new("spec.network.securityGroupOverrides", groups);

    let family = if layout.is_ipv6 { "ipv6" } else { "ipv4" };
    wanted.ip_family = Field::new("spec.network.vpc.ipv6", Some(family.into()));
}
