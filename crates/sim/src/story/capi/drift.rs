//! What somebody else does to a cluster, and Kedge must undo.

use serde_json::{Value, json};

use super::shape::{CLUSTER, POOLS};
use super::{AWS_AUTH, AWS_NODE, VARIABLES, inside, mapped_roles, pool_role};
use crate::Stage;
use crate::manifests::aws_policy;

/// Changes a pool in one way, and the rest of the cluster in another. Says whether the first worked.
pub(super) fn strike(stage: &Stage, how: u32) -> bool {
    let has_worked = of_pool(stage, how % 7);
    of_cluster(stage, how / 7 % 3);
    has_worked
}

fn of_pool(stage: &Stage, how: u32) -> bool {
    let (outsider, name) = (stage.outsider(), POOLS[0]);
    let on_role = |action, policy| {
        outsider.iam(action, &[("RoleName", &pool_role(name)), ("PolicyArn", &aws_policy(policy))])
    };
    let group = format!("/clusters/{CLUSTER}/node-groups/{name}");
    let configure = |body| outsider.eks(&format!("POST {group}/update-config"), &body);
    match how {
        0 => on_role("DetachRolePolicy", "AmazonEKSWorkerNodePolicy"),
        1 => on_role("AttachRolePolicy", "AdministratorAccess"),
        2 | 3 => configure(json!({"scalingConfig": {"desiredSize": 5}})),
        4 => configure(json!({"labels": {"addOrUpdateLabels": {"pool": "other"}}})),
        5 => outsider.eks(&format!("DELETE {group}"), &Value::Null),
        _ => outsider.ec2(
            "CreateLaunchTemplateVersion",
            &[
                ("LaunchTemplateName", &format!("{CLUSTER}-{name}")),
                ("LaunchTemplateData.InstanceType", "t3.small"),
            ],
        ),
    }
}

fn of_cluster(stage: &Stage, how: u32) {
    let outsider = stage.outsider();
    for arn in stage.sandbox.resources().into_iter().map(|it| it.arn) {
        let path = Vec::from_iter(arn.rsplit(':').next().unwrap_or_default().split('/'));
        match (how, &path[..]) {
            (0, ["addon", _, name, _]) => {
                outsider.eks(&format!("DELETE /clusters/{CLUSTER}/addons/{name}"), &Value::Null)
            }
            (1, ["oidc-provider", ..]) => {
                outsider.iam("DeleteOpenIDConnectProvider", &[("OpenIDConnectProviderArn", &arn)])
            }
            (0, ["natgateway", id]) => outsider.ec2("DeleteNatGateway", &[("NatGatewayId", id)]),
            (1, ["route-table", id]) => outsider
                .ec2("DeleteRoute", &[("RouteTableId", id), ("DestinationCidrBlock", "0.0.0.0/0")]),
            _ => false,
        };
    }
    if how == 2 {
        edit_variables(stage, |variables| {
            let ours = variables.iter_mut().filter(|it| it["name"] == "ENABLE_POD_ENI");
            ours.for_each(|it| it["value"] = "false".into());
        });
        edit(stage, AWS_AUTH, |aws_auth| {
            let mut entries = mapped_roles(aws_auth);
            let ours = entries.iter_mut().filter(|it| it["username"] == "staff");
            ours.for_each(|it| it["groups"] = json!(["system:masters"]));
            aws_auth["data"]["mapRoles"] = json!(entries).to_string().into();
        });
    }
}

/// Changes the environment of the VPC CNI, and says whether it could.
pub(super) fn edit_variables(stage: &Stage, change: impl FnOnce(&mut Vec<Value>)) -> bool {
    edit(stage, AWS_NODE, |set| {
        if let Some(Value::Array(variables)) = set.pointer_mut(VARIABLES) {
            change(variables);
        }
    })
}

fn edit(stage: &Stage, path: &str, change: impl FnOnce(&mut Value)) -> bool {
    let mut object = inside(stage, path);
    if object.is_null() {
        return false;
    }
    change(&mut object);
    stage.sandbox.administer(CLUSTER, &format!("PUT {path}"), &object).is_some()
}
