//! EKS.

mod access_entry;
mod addon;
mod capability;
mod cluster;
mod fargate_profile;
mod identity_provider;
mod lifecycle;
mod minor;
mod nodegroup;
mod pod_identity;
mod role;
mod tags;
mod update;

use jiff::Timestamp;
use serde_json::{Value, json};

pub use access_entry::AccessEntry;
pub use addon::Addon;
pub use capability::Capability;
pub use cluster::{Cluster, occupy};
pub use fargate_profile::FargateProfile;
pub use identity_provider::IdentityProvider;
pub use lifecycle::Step;
pub use minor::Minor;
pub use nodegroup::{Node, Nodegroup, nodes, reconcile, resize};
pub use pod_identity::Association;
pub use update::Update;

use crate::wire::{Answer, ApiError, Input, Paging, Result, Route};

/// The seconds that EKS takes to see a change in IAM, and to make a cluster and its common parts.
pub fn delays() -> Value {
    json!({
        "iam": crate::state::MAX_LAG.as_secs(),
        "cluster": cluster::CREATION.as_secs(),
        "nodeGroup": nodegroup::CREATION.as_secs(),
        "addon": addon::INSTALLATION.as_secs(),
        "identityProvider": identity_provider::UPDATE.as_secs(),
    })
}

#[rustfmt::skip]
pub const ROUTES: &[Route] = &[
    Route("CreateCluster", "POST /clusters", cluster::create),
    Route("ListClusters", "GET /clusters", cluster::list),
    Route("DescribeCluster", "GET /clusters/{name}", cluster::describe),
    Route("DeleteCluster", "DELETE /clusters/{name}", cluster::delete),
    Route("UpdateClusterConfig", "POST /clusters/{name}/update-config", cluster::update_config),
    Route("UpdateClusterVersion", "POST /clusters/{name}/updates", cluster::update_version),
    Route("AssociateEncryptionConfig", "POST /clusters/{clusterName}/encryption-config/associate", cluster::associate_encryption),
    Route("DescribeClusterVersions", "GET /cluster-versions", minor::describe),
    Route("ListUpdates", "GET /clusters/{name}/updates", update::list),
    Route("DescribeUpdate", "GET /clusters/{name}/updates/{updateId}", update::describe),
    Route("CreateNodegroup", "POST /clusters/{clusterName}/node-groups", nodegroup::create),
    Route("ListNodegroups", "GET /clusters/{clusterName}/node-groups", nodegroup::list),
    Route("DescribeNodegroup", "GET /clusters/{clusterName}/node-groups/{nodegroupName}", nodegroup::describe),
    Route("DeleteNodegroup", "DELETE /clusters/{clusterName}/node-groups/{nodegroupName}", nodegroup::delete),
    Route("UpdateNodegroupConfig", "POST /clusters/{clusterName}/node-groups/{nodegroupName}/update-config", nodegroup::update_config),
    Route("UpdateNodegroupVersion", "POST /clusters/{clusterName}/node-groups/{nodegroupName}/update-version", nodegroup::update_version),
    Route("CreateAddon", "POST /clusters/{clusterName}/addons", addon::create),
    Route("ListAddons", "GET /clusters/{clusterName}/addons", addon::list),
    Route("DescribeAddon", "GET /clusters/{clusterName}/addons/{addonName}", addon::describe),
    Route("DeleteAddon", "DELETE /clusters/{clusterName}/addons/{addonName}", addon::delete),
    Route("UpdateAddon", "POST /clusters/{clusterName}/addons/{addonName}/update", addon::update),
    Route("DescribeAddonVersions", "GET /addons/supported-versions", addon::describe_versions),
    Route("ListPodIdentityAssociations", "GET /clusters/{clusterName}/pod-identity-associations", pod_identity::list),
    Route("DescribePodIdentityAssociation", "GET /clusters/{clusterName}/pod-identity-associations/{associationId}", pod_identity::describe),
    Route("CreatePodIdentityAssociation", "POST /clusters/{clusterName}/pod-identity-associations", pod_identity::create),
    Route("UpdatePodIdentityAssociation", "POST /clusters/{clusterName}/pod-identity-associations/{associationId}", pod_identity::update),
    Route("DeletePodIdentityAssociation", "DELETE /clusters/{clusterName}/pod-identity-associations/{associationId}", pod_identity::delete),
    Route("CreateAccessEntry", "POST /clusters/{clusterName}/access-entries", access_entry::create),
    Route("ListAccessEntries", "GET /clusters/{clusterName}/access-entries", access_entry::list),
    Route("DescribeAccessEntry", "GET /clusters/{clusterName}/access-entries/{principalArn}", access_entry::describe),
    Route("UpdateAccessEntry", "POST /clusters/{clusterName}/access-entries/{principalArn}", access_entry::update),
    Route("DeleteAccessEntry", "DELETE /clusters/{clusterName}/access-entries/{principalArn}", access_entry::delete),
    Route("AssociateAccessPolicy", "POST /clusters/{clusterName}/access-entries/{principalArn}/access-policies", access_entry::associate),
    Route("ListAssociatedAccessPolicies", "GET /clusters/{clusterName}/access-entries/{principalArn}/access-policies", access_entry::list_associated),
    Route("DisassociateAccessPolicy", "DELETE /clusters/{clusterName}/access-entries/{principalArn}/access-policies/{policyArn}", access_entry::disassociate),
    Route("CreateFargateProfile", "POST /clusters/{clusterName}/fargate-profiles", fargate_profile::create),
    Route("ListFargateProfiles", "GET /clusters/{clusterName}/fargate-profiles", fargate_profile::list),
    Route("DescribeFargateProfile", "GET /clusters/{clusterName}/fargate-profiles/{fargateProfileName}", fargate_profile::describe),
    Route("DeleteFargateProfile", "DELETE /clusters/{clusterName}/fargate-profiles/{fargateProfileName}", fargate_profile::delete),
    Route("AssociateIdentityProviderConfig", "POST /clusters/{clusterName}/identity-provider-configs/associate", identity_provider::associate),
    Route("ListIdentityProviderConfigs", "GET /clusters/{clusterName}/identity-provider-configs", identity_provider::list),
    Route("DescribeIdentityProviderConfig", "POST /clusters/{clusterName}/identity-provider-configs/describe", identity_provider::describe),
    Route("DisassociateIdentityProviderConfig", "POST /clusters/{clusterName}/identity-provider-configs/disassociate", identity_provider::disassociate),
    Route("CreateCapability", "POST /clusters/{clusterName}/capabilities", capability::create),
    Route("ListCapabilities", "GET /clusters/{clusterName}/capabilities", capability::list),
    Route("DescribeCapability", "GET /clusters/{clusterName}/capabilities/{capabilityName}", capability::describe),
    Route("UpdateCapability", "POST /clusters/{clusterName}/capabilities/{capabilityName}", capability::update),
    Route("DeleteCapability", "DELETE /clusters/{clusterName}/capabilities/{capabilityName}", capability::delete),
    Route("TagResource", "POST /tags/{resourceArn}", tags::add),
    Route("UntagResource", "DELETE /tags/{resourceArn}", tags::remove),
    Route("ListTagsForResource", "GET /tags/{resourceArn}", tags::list),
];

fn invalid(message: impl Into<String>) -> ApiError {
    ApiError::new(400, "InvalidParameterException", message)
}

fn invalid_request(message: impl Into<String>) -> ApiError {
    ApiError::new(400, "InvalidRequestException", message)
}

fn not_found(message: impl Into<String>) -> ApiError {
    ApiError::new(404, "ResourceNotFoundException", message)
}

fn in_use(message: impl Into<String>) -> ApiError {
    ApiError::new(409, "ResourceInUseException", message)
}

/// Refuses a call's parameters unless `holds`.
fn ensure(holds: bool, message: impl Into<String>) -> Result<()> {
    if holds { Ok(()) } else { Err(invalid(message)) }
}

/// Checks a value of an enumeration.
fn one_of(name: &str, value: &str, allowed: &[&str]) -> Result<String> {
    let message = format!("{name} {value} is not valid. Use one of: {}.", allowed.join(", "));
    ensure(allowed.contains(&value), message).map(|()| value.to_owned())
}

/// Refuses to make one more of something when there are `count` already.
fn room_for_another(what: &str, count: usize, quota: usize) -> Result<()> {
    if count >= quota {
        let message = format!("You have reached the limit of {quota} {what}.");
        return Err(ApiError::new(400, "ResourceLimitExceededException", message));
    }
    Ok(())
}

/// A parameter that is the name of a new resource.
fn name<'a>(input: &Input<'a>, parameter: &str, longest: usize) -> Result<&'a str> {
    let name = input.required(parameter)?;
    let valid = name.len() <= longest
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    let rule =
        format!("must match [0-9A-Za-z][A-Za-z0-9_-]* and have at most {longest} characters");
    ensure(valid, format!("{parameter} {rule}.")).map(|()| name)
}

fn epoch(time: Timestamp) -> f64 {
    time.as_millisecond() as f64 / 1000.0
}

/// One page of `items` under `member`. Each item comes with a key, and the keys ascend.
fn page<K: AsRef<str>>(
    input: &Input,
    member: &str,
    items: impl IntoIterator<Item = (K, Value)>,
) -> Answer {
    let paging = Paging {
        size: "maxResults",
        sizes: 1..=100,
        usual: 100,
        token: "nextToken",
        bad_token: "InvalidParameterException",
    };
    let (items, next) = paging.cut(input, items)?;
    Ok(json!({member: items, "nextToken": next}))
}

/// Overwrites the members of `base` that `patch` sets, at every depth.
fn merge(base: &mut Value, patch: Value) {
    match (base, patch) {
        (_, Value::Null) => {}
        (Value::Object(base), Value::Object(patch)) => {
            for (name, member) in patch {
                merge(base.entry(name).or_insert(Value::Null), member);
            }
        }
        (base, patch) => *base = patch,
    }
}
