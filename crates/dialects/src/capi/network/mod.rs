//! `spec.network` of a control plane: a VPC that is only read, or one that Kedge makes.

mod cidr;
mod group;
mod layout;
mod notes;
mod status;
mod subnets;
mod vpc;

use std::collections::BTreeMap;

use kedge_api::capi::{Network as NetworkSpec, Subnet as SubnetSpec, Vpc as VpcSpec};
use kedge_plan::resources::ec2::network::TAG;
use kedge_plan::resources::ec2::{Network, Part, Vpc};
use kedge_plan::{Claim, Code, Field, Pending, Resource, ResourceId, Tags, Terms, View, Want};

pub(super) use self::cidr::Cidr;
pub(super) use self::layout::Layout;
pub(super) use self::status::{conditions, status};
use super::{Eks, Lowering, names};
use crate::spec::text;

const VPC_SLOT: &str = "network/vpc";
const GROUP_SLOT: &str = "network/security-group";
const LAYOUT_SLOT: &str = "network/layout";

const VPC_ID: &str = "spec.network.vpc.id";
const SUBNETS: &str = "spec.network.subnets";
const SECONDARY: &str = "spec.secondaryCidrBlock";

/// The control plane's claims on its network.
pub(super) fn claims(cx: &Lowering, eks: &Eks) -> Pending<Vec<Claim>> {
    let blueprint = Blueprint::of(cx, eks);
    let birth_tags = group::marks(&blueprint);
    let id = Field::new("spec.eksClusterName", Ok(blueprint.id.clone()));
    Ok(vec![
        Claim::named(VPC_SLOT, id, Want::derived(vpc::OwnNetwork(blueprint.clone()))),
        Claim::nameless(GROUP_SLOT, Want::derived(group::OwnGroup(blueprint.clone())))
            .on(Terms { birth_tags, ..cx.terms.clone() }),
        Claim::nameless(LAYOUT_SLOT, Want::derived(layout::Surveying(blueprint))),
    ])
}

/// What a resource in the cluster's network needs, before anything has been looked up.
pub(super) fn needs(eks: &Eks) -> Vec<ResourceId> {
    vec![Network::id(&eks.id, &eks.cluster_name)]
}

/// All that the manifests say of the network.
#[derive(Clone, Debug, PartialEq)]
struct Blueprint {
    /// The network, if it is Kedge's to manage.
    id: ResourceId,
    cluster: ResourceId,
    /// The name of the Cluster object, which upstream's names and tags are made of.
    name: String,
    spec: NetworkSpec,
    vpc: VpcSpec,
    /// The range for pods.
    secondary: Option<String>,
    private_control_plane: bool,
    tags: Field<Tags>,
    adopt: bool,
}

impl Blueprint {
    fn of(cx: &Lowering, eks: &Eks) -> Self {
        let mut spec = eks.spec.network.clone().unwrap_or_default();
        let mut tags = eks.tags(None);
        let marks = names::marks(&eks.cluster_name, "", "");
        tags.value = users(Some(&tags.value));
        tags.value.retain(|key, _| !marks.contains_key(key));
        Self {
            id: Network::id(&eks.id, &eks.cluster_name),
            cluster: eks.id.clone(),
            name: eks.cluster_name.clone(),
            vpc: spec.vpc.take().unwrap_or_default(),
            spec,
            secondary: text(&eks.spec.secondary_cidr_block),
            private_control_plane: eks.spec.restrict_private_subnets == Some(true),
            tags,
            adopt: cx.terms.adopt,
        }
    }

    fn listed(&self) -> &[SubnetSpec] {
        self.spec.subnets.as_deref().unwrap_or_default()
    }

    /// The VPC that the spec names, unless it is this cluster's own: upstream writes the ID of the
    /// one that it makes into the spec.
    fn borrowed<'a>(&self, view: &View<'a>) -> Pending<Option<&'a Part<Vpc>>> {
        let Some(id) = text(&self.vpc.id) else { return Ok(None) };
        let scope = &self.id.scope;
        let lookup = ResourceId::new::<Part<Vpc>>(scope.clone(), &id);
        let Some(vpc) = view.observe::<Part<Vpc>>(&lookup).known()? else {
            let message = format!("VPC {id} does not exist in {}", scope.region);
            return Err(Code::ResourceMissing.because(message).at(VPC_ID));
        };
        let is_own = match vpc.tag(TAG) {
            Some(network) => network == self.id.name,
            None if vpc.tag(&names::provider_tag(&self.name)) == Some("owned") => {
                let network = view.observe::<Network>(&self.id).known()?;
                // An adoption shows here before it does in the lookup.
                let network = network.filter(|it| self.adopt || it.owner() == Some(view.owner()));
                network.and_then(|it| it.vpc.as_ref()).is_some_and(|it| it.id == id)
            }
            None => false,
        };
        Ok((!is_own).then_some(vpc))
    }
}

/// The ID in EC2 that a listed subnet has, if it gives one.
fn resource_id(subnet: &SubnetSpec) -> Option<String> {
    text(&subnet.resource_id).or(Some(subnet.id.clone()).filter(|id| id.starts_with("subnet-")))
}

/// Those of some tags that are a user's to set.
fn users(tags: Option<&BTreeMap<String, String>>) -> Tags {
    let mut tags = tags.cloned().unwrap_or_default();
    tags.retain(|key, _| !key.starts_with("kedge/") && !key.starts_with("aws:"));
    tags.into()
}
