//! Service-linked roles: named by their service, and deleted by a task that it may refuse.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::document::Document;
use super::{Role, description, invalid_input, name, no_such_entity, role, unique_id};
use crate::context::Context;
use crate::state::{Event, Row, World};
use crate::wire::{Answer, Input};

pub const PATHS: &str = "/aws-service-role/";

const DELETION: SignedDuration = SignedDuration::from_secs(15);

/// Each service, what follows `AWSServiceRoleFor` in its role's name, and whether it takes a suffix.
const SERVICES: &[(&str, &str, bool)] = &[
    ("autoscaling", "AutoScaling", true),
    ("dynamodb.application-autoscaling", "ApplicationAutoScaling_DynamoDBTable", false),
    ("ecs", "ECS", false),
    ("ecs.application-autoscaling", "ApplicationAutoScaling_ECSService", false),
    ("eks", "AmazonEKS", false),
    ("eks-connector", "AmazonEKSConnector", false),
    ("eks-fargate", "AmazonEKSForFargate", false),
    ("eks-nodegroup", "AmazonEKSNodegroup", false),
    ("elasticache", "ElastiCache", false),
    ("elasticbeanstalk", "ElasticBeanstalk", false),
    ("elasticfilesystem", "AmazonElasticFileSystem", false),
    ("elasticloadbalancing", "ElasticLoadBalancing", false),
    ("es", "AmazonElasticsearchService", false),
    ("lexv2", "LexV2Bots", true),
    ("opensearchservice", "AmazonOpenSearchService", false),
    ("rds", "RDS", false),
    ("spot", "EC2Spot", false),
    ("spotfleet", "EC2SpotFleet", false),
    ("ssm", "AmazonSSM", false),
];

/// The latest request to delete a role, which is kept under the role's key.
#[derive(Clone, Serialize, Deserialize)]
pub struct DeletionTask {
    id: String,
    /// Once it has ended: the ARNs that kept the role, or none if it was deleted.
    users: Option<Vec<String>>,
}

impl Row for DeletionTask {}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let service = input.required("AWSServiceName")?;
    let short = service.strip_suffix(".amazonaws.com").unwrap_or_default();
    let (stem, takes_suffix) = match SERVICES.iter().find(|(known, ..)| *known == short) {
        Some((_, stem, takes_suffix)) => ((*stem).to_owned(), *takes_suffix),
        None if !short.is_empty() && cx.assume("service", service) => {
            (short.replace(|c: char| !c.is_ascii_alphanumeric(), ""), true)
        }
        None => {
            return Err(invalid_input(format!(
                "Cannot find Service Linked Role template for {service}"
            )));
        }
    };
    let mut role_name = format!("AWSServiceRoleFor{stem}");
    if input.has("CustomSuffix") {
        if !takes_suffix {
            return Err(invalid_input(format!("Custom suffix is not allowed for {service}")));
        }
        role_name = format!("{role_name}_{}", name(input, "CustomSuffix", 64)?);
    }
    let key = cx.iam_key(&role_name);
    if role_name.len() > 64 {
        return Err(invalid_input(format!("Role name {role_name} is longer than 64 characters.")));
    } else if cx.world.roles.get(&key).is_some() {
        return Err(invalid_input(format!(
            "Service role name {role_name} has been taken in this account, please try a different \
             suffix."
        )));
    }
    let trust = Document(json!({"Version": "2012-10-17", "Statement": [
        {"Effect": "Allow", "Principal": {"Service": service}, "Action": "sts:AssumeRole"},
    ]}));
    let path = format!("{PATHS}{service}/");
    let arn = cx.arn(&format!("role{path}{role_name}"));
    let role = Role {
        id: unique_id("AROA", &cx.fresh_hex(32)),
        description: description(input)?,
        ..Role::new(&role_name, &path, arn, trust, cx.now())
    };
    let output = json!({"Role": role.outline()});
    cx.world.roles.insert(key, role);
    Ok(output)
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let role = role::find(cx, input)?;
    if !role.path.starts_with(PATHS) {
        return Err(no_such_entity(format!("Cannot find the service role {}.", role.name)));
    }
    let (key, place) = (cx.iam_key(&role.name), format!("task{}{}", role.path, role.name));
    if let Some(running) = cx.world.deletion_tasks.get(&key).filter(|task| task.users.is_none()) {
        return Ok(json!({"DeletionTaskId": running.id}));
    }
    let id = format!("{place}/{}", cx.fresh_uuid());
    cx.world.deletion_tasks.insert(key.clone(), DeletionTask { id: id.clone(), users: None });
    cx.after(DELETION, Event::LinkedRoleDeletion(key));
    Ok(json!({"DeletionTaskId": id}))
}

/// Ends the task for the role with this key. Only EKS has resources here that could need one.
pub fn finish_deletion(world: &mut World, key: &str) {
    let (account, _) = key.split_once('/').unwrap_or_default();
    let needed_by = match world.roles.get(key).map(|role| &role.path[PATHS.len()..]) {
        Some("eks.amazonaws.com/") => Some("cluster"),
        Some("eks-nodegroup.amazonaws.com/") => Some("nodegroup"),
        Some("eks-fargate.amazonaws.com/") => Some("fargateprofile"),
        _ => None,
    };
    let users = needed_by.map_or_else(Vec::new, |kind| {
        let arns = world.resources().into_iter().map(|resource| resource.arn);
        arns.filter(|arn| arn.contains(&format!(":{account}:{kind}/"))).collect()
    });
    if users.is_empty() {
        world.roles.remove(key);
    }
    if let Some(task) = world.deletion_tasks.get_mut(key) {
        task.users = Some(users);
    }
}

pub fn deletion_status(cx: &mut Context, input: &Input) -> Answer {
    let id = input.required("DeletionTaskId")?;
    let task = cx.world.deletion_tasks.under(&cx.iam_key("")).find(|task| task.id == id);
    let task =
        task.ok_or_else(|| no_such_entity(format!("Cannot find the deletion task {id}.")))?;
    Ok(match &task.users {
        None => json!({"Status": "IN_PROGRESS"}),
        Some(users) if users.is_empty() => json!({"Status": "SUCCEEDED"}),
        Some(users) => {
            let usage = |arn: &String| json!({"Region": arn.split(':').nth(3), "Resources": [arn]});
            let uses = Vec::from_iter(users.iter().map(usage));
            let reason = json!({"Reason": "The role is still in use.", "RoleUsageList": uses});
            json!({"Status": "FAILED", "Reason": reason})
        }
    })
}
