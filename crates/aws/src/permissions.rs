//! The least IAM policy under which the drivers work.

use std::collections::BTreeSet;

use serde_json::{Value, json};

/// Every call that a driver makes, by service, under the name that the driver gives it.
const CALLS: &[(&str, &str)] = &[
    (
        "eks",
        "CreateCluster DeleteCluster DescribeCluster ListClusters UpdateClusterConfig
         UpdateClusterVersion AssociateEncryptionConfig DescribeClusterVersions DescribeUpdate
         TagResource UntagResource",
    ),
    (
        "eks",
        "CreateNodegroup DeleteNodegroup DescribeNodegroup ListNodegroups UpdateNodegroupConfig
         UpdateNodegroupVersion",
    ),
    (
        "eks",
        "CreateAddon DeleteAddon DescribeAddon ListAddons UpdateAddon DescribeAddonVersions",
    ),
    (
        "eks",
        "CreateAccessEntry DeleteAccessEntry DescribeAccessEntry ListAccessEntries UpdateAccessEntry
         AssociateAccessPolicy DisassociateAccessPolicy ListAssociatedAccessPolicies
         CreateCapability DeleteCapability DescribeCapability ListCapabilities UpdateCapability
         CreateFargateProfile DeleteFargateProfile DescribeFargateProfile ListFargateProfiles
         AssociateIdentityProviderConfig DisassociateIdentityProviderConfig
         DescribeIdentityProviderConfig ListIdentityProviderConfigs CreatePodIdentityAssociation
         DeletePodIdentityAssociation DescribePodIdentityAssociation ListPodIdentityAssociations
         UpdatePodIdentityAssociation",
    ),
    (
        "iam",
        "CreateRole DeleteRole GetRole ListRoles UpdateRole UpdateAssumeRolePolicy TagRole
         UntagRole PutRolePermissionsBoundary DeleteRolePermissionsBoundary AttachRolePolicy
         DetachRolePolicy ListAttachedRolePolicies PutRolePolicy DeleteRolePolicy GetRolePolicy
         ListRolePolicies ListInstanceProfilesForRole GetAccountAuthorizationDetails",
    ),
    (
        "iam",
        "CreatePolicy DeletePolicy GetPolicy ListPolicies TagPolicy UntagPolicy
         CreatePolicyVersion DeletePolicyVersion GetPolicyVersion ListPolicyVersions
         ListEntitiesForPolicy",
    ),
    (
        "iam",
        "CreateServiceLinkedRole DeleteServiceLinkedRole GetServiceLinkedRoleDeletionStatus
         UpdateRoleDescription",
    ),
    (
        "iam",
        "CreateUser DeleteUser GetUser ListUsers UpdateUser TagUser UntagUser
         PutUserPermissionsBoundary DeleteUserPermissionsBoundary AttachUserPolicy DetachUserPolicy
         ListAttachedUserPolicies PutUserPolicy DeleteUserPolicy GetUserPolicy ListUserPolicies
         GetLoginProfile ListAccessKeys ListGroupsForUser ListMFADevices ListSSHPublicKeys
         ListServiceSpecificCredentials ListSigningCertificates",
    ),
    (
        "iam",
        "CreateGroup DeleteGroup GetGroup ListGroups UpdateGroup AttachGroupPolicy
         DetachGroupPolicy ListAttachedGroupPolicies PutGroupPolicy DeleteGroupPolicy
         GetGroupPolicy ListGroupPolicies",
    ),
    (
        "iam",
        "CreateInstanceProfile DeleteInstanceProfile GetInstanceProfile ListInstanceProfiles
         AddRoleToInstanceProfile RemoveRoleFromInstanceProfile TagInstanceProfile
         UntagInstanceProfile",
    ),
    (
        "iam",
        "CreateOpenIDConnectProvider DeleteOpenIDConnectProvider GetOpenIDConnectProvider
         ListOpenIDConnectProviders AddClientIDToOpenIDConnectProvider
         RemoveClientIDFromOpenIDConnectProvider UpdateOpenIDConnectProviderThumbprint
         TagOpenIDConnectProvider UntagOpenIDConnectProvider",
    ),
    (
        "ec2",
        "CreateLaunchTemplate DeleteLaunchTemplate DescribeLaunchTemplates
         CreateLaunchTemplateVersion DeleteLaunchTemplateVersions DescribeLaunchTemplateVersions
         DescribeImages DescribeInstanceTypes",
    ),
    (
        "autoscaling",
        "DescribeAutoScalingGroups CreateOrUpdateTags DeleteTags PutLifecycleHook
         DeleteLifecycleHook DescribeLifecycleHooks CompleteLifecycleAction CreateAutoScalingGroup
         UpdateAutoScalingGroup DeleteAutoScalingGroup SuspendProcesses ResumeProcesses
         TerminateInstanceInAutoScalingGroup DescribeScalingActivities StartInstanceRefresh
         CancelInstanceRefresh DescribeInstanceRefreshes RecordLifecycleActionHeartbeat",
    ),
    (
        "ec2",
        "RunInstances TerminateInstances GetConsoleOutput ModifyInstanceMetadataOptions
         ModifyNetworkInterfaceAttribute DescribeInstances",
    ),
    ("ssm", "GetParameter"),
    (
        "ec2",
        "AllocateAddress AssociateRouteTable AssociateVpcCidrBlock AttachInternetGateway
         AuthorizeSecurityGroupIngress CreateEgressOnlyInternetGateway CreateInternetGateway
         CreateNatGateway CreateRoute CreateRouteTable CreateSecurityGroup CreateSubnet CreateTags
         CreateVpc DeleteEgressOnlyInternetGateway DeleteInternetGateway DeleteNatGateway
         DeleteNetworkInterface DeleteRouteTable DeleteSecurityGroup DeleteSubnet DeleteTags
         DeleteVpc DescribeAddresses DescribeAvailabilityZones DescribeEgressOnlyInternetGateways
         DescribeInternetGateways DescribeNatGateways DescribeNetworkInterfaces
         DescribeRouteTables DescribeSecurityGroups DescribeSubnets DescribeVpcAttribute
         DescribeVpcs DetachInternetGateway DisassociateRouteTable ModifySubnetAttribute
         ModifyVpcAttribute ReleaseAddress ReplaceRoute RevokeSecurityGroupEgress
         RevokeSecurityGroupIngress UpdateSecurityGroupRuleDescriptionsIngress",
    ),
    ("sts", "GetCallerIdentity"),
];

/// The sets of calls that the policy names by their ending, to stay within IAM's limit on its size.
/// Kedge makes every call that AWS has with each of these endings.
const FAMILIES: &[&str] = &[
    "ec2:*InternetGateway",
    "eks:*AccessEntry",
    "eks:*AccessPolicy",
    "eks:*Addon",
    "eks:*Capability",
    "eks:*FargateProfile",
    "eks:*IdentityProviderConfig",
    "eks:*Nodegroup",
    "eks:*PodIdentityAssociation",
    "iam:*GroupPolicy",
    "iam:*InstanceProfile",
    "iam:*PermissionsBoundary",
    "iam:*RolePolicy",
    "iam:*UserPolicy",
];

/// The call into a mapped account, which has a statement of its own so that it can be narrowed.
const ASSUME_ROLE: &str = "sts:AssumeRole";

/// The lookup of an image. Allowed on all parameters, it would also read an account's secrets.
const GET_PARAMETER: &str = "ssm:GetParameter";

const IMAGE_PARAMETERS: &str = "arn:*:ssm:*:*:parameter/aws/service/eks/optimized-ami/*";

const ANY_ROLE: &str = "arn:*:iam::*:role/*";

/// What AWS asks of the caller beyond the call itself.
fn implied() -> Vec<Value> {
    let when = |mut statement: Value, operator: &str, key: &str, values: &[&str]| {
        statement["Condition"] = json!({operator: {key: values}});
        statement
    };
    vec![
        // A create that carries tags is also authorised as a tagging.
        allow(
            "TagAtCreation",
            &[
                "eks:TagResource",
                "iam:TagInstanceProfile",
                "iam:TagOpenIDConnectProvider",
                "iam:TagPolicy",
                "iam:TagRole",
                "iam:TagUser",
            ],
            &["*"],
        ),
        // EKS makes an add-on's associations in the caller's name.
        allow(
            "AddonPodIdentities",
            &[
                "eks:CreatePodIdentityAssociation",
                "eks:DeletePodIdentityAssociation",
                "eks:UpdatePodIdentityAssociation",
            ],
            &["*"],
        ),
        when(
            allow("PassRoles", &["iam:PassRole"], &[ANY_ROLE]),
            "StringEquals",
            "iam:PassedToService",
            &[
                "autoscaling.amazonaws.com",
                "capabilities.eks.amazonaws.com",
                "ec2.amazonaws.com",
                "ec2.amazonaws.com.cn",
                "eks-fargate-pods.amazonaws.com",
                "eks.amazonaws.com",
                "pods.eks.amazonaws.com",
            ],
        ),
        // An account's first cluster, node group, Fargate profile and spot instance each make one.
        when(
            allow("ServiceLinkedRoles", &["iam:CreateServiceLinkedRole"], &[ANY_ROLE]),
            "StringEquals",
            "iam:AWSServiceName",
            &[
                "autoscaling.amazonaws.com",
                "eks-fargate.amazonaws.com",
                "eks-nodegroup.amazonaws.com",
                "eks.amazonaws.com",
                "spot.amazonaws.com",
            ],
        ),
        // EKS checks a node group's network, key and template with the caller's rights.
        allow(
            "CheckNodeGroups",
            &[
                "ec2:DescribeImages",
                "ec2:DescribeKeyPairs",
                "ec2:DescribeLaunchTemplateVersions",
                "ec2:DescribeLaunchTemplates",
                "ec2:DescribeSecurityGroups",
                "ec2:DescribeSubnets",
                "ec2:DescribeVpcs",
            ],
            &["*"],
        ),
        // EC2 encrypts an instance's volumes with the caller's rights.
        when(
            allow(
                "EncryptVolumes",
                &["kms:Decrypt", "kms:GenerateDataKeyWithoutPlaintext", "kms:ReEncrypt*"],
                &["arn:*:kms:*:*:key/*"],
            ),
            "StringLike",
            "kms:ViaService",
            &["ec2.*.amazonaws.com"],
        ),
        // The caller grants a cluster the use of its encryption key.
        allow("EncryptSecrets", &["kms:CreateGrant", "kms:DescribeKey"], &["arn:*:kms:*:*:key/*"]),
    ]
}

/// The policy document. It lets Kedge assume the given roles in mapped accounts, or with none
/// given, any role that trusts it.
pub fn policy(assumable_roles: &[&str]) -> Value {
    let calls = calls();
    let names: Vec<_> =
        calls.iter().map(String::as_str).filter(|it| *it != GET_PARAMETER).collect();
    let short = BTreeSet::from_iter(names.iter().map(|name| shortened(name)));
    let mut statements = vec![allow("Calls", &Vec::from_iter(short), &["*"])];
    for mut statement in implied() {
        let Some(actions) = statement["Action"].as_array_mut() else { continue };
        actions.retain(|action| !names.iter().any(|name| action == name));
        if !actions.is_empty() {
            statements.push(statement);
        }
    }
    statements.push(allow("FindImages", &[GET_PARAMETER], &[IMAGE_PARAMETERS]));
    let roles = if assumable_roles.is_empty() { &[ANY_ROLE] } else { assumable_roles };
    statements.push(allow("MappedAccounts", &[ASSUME_ROLE], roles));
    json!({"Version": "2012-10-17", "Statement": statements})
}

/// Those of the actions that the default policy does not allow outright, each once.
pub fn denied(actions: impl IntoIterator<Item = String>) -> Vec<String> {
    let policy = policy(&[]);
    let statements = policy["Statement"].as_array().into_iter().flatten();
    let outright = statements.filter(|statement| statement.get("Condition").is_none());
    let allowed: Vec<_> = outright.filter_map(|it| it["Action"].as_array()).flatten().collect();
    let distinct = BTreeSet::from_iter(actions).into_iter();
    distinct.filter(|action| !allowed.iter().any(|it| *it == shortened(action))).collect()
}

/// The family of an action, or else the action itself.
fn shortened(action: &str) -> &str {
    let covers = |family: &&str| {
        family.split_once('*').is_some_and(|(service, ending)| {
            action.starts_with(service) && action.ends_with(ending)
        })
    };
    FAMILIES.iter().copied().find(covers).unwrap_or(action)
}

/// Every call that a driver makes, in order.
pub fn calls() -> Vec<String> {
    let named = CALLS.iter().flat_map(|(service, operations)| {
        operations.split_whitespace().map(move |operation| format!("{service}:{operation}"))
    });
    BTreeSet::from_iter(named).into_iter().collect()
}

fn allow(sid: &str, actions: &[&str], resources: &[&str]) -> Value {
    json!({"Sid": sid, "Effect": "Allow", "Action": actions, "Resource": resources})
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    /// The quoted `service:Operation` names in the drivers' source.
    fn named_in(path: &Path) -> Vec<String> {
        if path.is_dir() {
            return fs::read_dir(path)
                .unwrap()
                .flat_map(|it| named_in(&it.unwrap().path()))
                .collect();
        } else if path.ends_with("permissions.rs") {
            return Vec::new();
        }
        let is_action = |text: &&str| {
            text.split_once(':').is_some_and(|(service, operation)| {
                // `tag:` begins one of EC2's filters.
                !["", "tag"].contains(&service)
                    && service.chars().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
                    && operation.starts_with(|it: char| it.is_ascii_uppercase())
                    && operation.chars().all(|it| it.is_ascii_alphanumeric())
            })
        };
        fs::read_to_string(path).unwrap().split('"').filter(is_action).map(Into::into).collect()
    }

    fn named_by_drivers() -> Vec<String> {
        named_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
    }

    #[test]
    fn the_policy_allows_every_call_that_a_driver_names() {
        let (mut unlisted, calls) = (named_by_drivers(), calls());
        unlisted.retain(|call| !calls.contains(call) && call != ASSUME_ROLE);
        unlisted.extend(denied(named_by_drivers()));
        assert!(unlisted.is_empty(), "add to CALLS in permissions.rs: {unlisted:?}");
    }

    #[test]
    fn the_policy_has_no_call_that_no_driver_names() {
        let (mut spare, named) = (calls(), named_by_drivers());
        spare.retain(|call| !named.contains(call));
        assert!(spare.is_empty(), "remove from CALLS in permissions.rs: {spare:?}");
    }

    #[test]
    fn an_action_that_is_unlisted_or_conditional_is_denied() {
        let actions = ["iam:CreateAccessKey", "iam:GetRole", "iam:PassRole"].map(String::from);
        assert_eq!(denied(actions), ["iam:CreateAccessKey", "iam:PassRole"]);
    }

    #[test]
    fn no_parameter_can_be_read_but_those_of_images() {
        let policy = policy(&[]);
        let statements = policy["Statement"].as_array().unwrap().iter();
        let reading = statements.filter(|it| it["Action"].to_string().contains("ssm:"));
        assert_eq!(Vec::from_iter(reading.map(|it| &it["Resource"])), [&json!([IMAGE_PARAMETERS])]);
    }

    #[test]
    fn the_policy_fits_in_one_managed_policy_with_ten_roles_to_assume() {
        let size =
            policy(&["arn:aws:iam::123456789012:role/kedge-provisioner"; 10]).to_string().len();
        // IAM's limit, which does not count white space.
        assert!(size <= 6144, "{size}");
    }
}
