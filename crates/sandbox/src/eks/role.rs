//! What EKS asks of the roles that it is given. It sees IAM ten seconds late.

use super::{ensure, invalid};
use crate::arn::Arn;
use crate::context::Context;
use crate::wire::{ApiError, Result};

/// What a role must have for one use.
pub struct Needs {
    /// The service that it must trust.
    service: &'static str,
    /// What the trust policy must let that service do.
    actions: &'static [&'static str],
    /// The refusal of a role that does not.
    distrust: &'static str,
    /// AWS-managed policies: one from each list.
    policies: &'static [&'static [&'static str]],
    /// How the refusal for a missing policy begins.
    complaint: &'static str,
}

pub const CLUSTER: Needs = Needs {
    service: "eks.amazonaws.com",
    actions: &["sts:AssumeRole"],
    distrust: "Role could not be assumed because the trusted entity is not correct",
    policies: &[&["AmazonEKSClusterPolicy"]],
    complaint: "The provided role doesn't have the Amazon EKS Managed Policies associated with it. \
                It needs",
};

pub const OUTPOST_CLUSTER: Needs = Needs {
    service: "ec2.amazonaws.com",
    policies: &[&["AmazonEKSLocalOutpostClusterPolicy"]],
    ..CLUSTER
};

pub const NODE: Needs = Needs {
    service: "ec2.amazonaws.com",
    policies: &[
        &["AmazonEKSWorkerNodePolicy", "AmazonEKSWorkerNodeMinimalPolicy"],
        &[
            "AmazonEC2ContainerRegistryReadOnly",
            "AmazonEC2ContainerRegistryPullOnly",
            "AmazonEC2ContainerRegistryPowerUser",
            "AmazonEC2ContainerRegistryFullAccess",
        ],
    ],
    complaint: "IAM role's policy must include",
    ..CLUSTER
};

pub const AUTO_MODE_NODE: Needs = Needs { policies: &[], ..NODE };

pub const POD: Needs = Needs { service: "pods.eks.amazonaws.com", policies: &[], ..NODE };

pub const FARGATE: Needs = Needs {
    service: "eks-fargate-pods.amazonaws.com",
    distrust: "Misconfigured PodExecutionRole Trust Policy; Please add the \
               eks-fargate-pods.amazonaws.com Service Principal",
    ..POD
};

pub const CAPABILITY: Needs = Needs {
    service: "capabilities.eks.amazonaws.com",
    actions: &["sts:AssumeRole", "sts:TagSession"],
    distrust: "The trust policy for the provided role is invalid. The policy must include \
               sts:AssumeRole and sts:TagSession actions granting access to the AWS service \
               capabilities.eks.amazonaws.com",
    ..POD
};

pub fn parse(text: &str) -> Result<Arn<'_>> {
    Arn::iam(text, "role").ok_or_else(|| invalid(format!("{text} is not the ARN of a role.")))
}

pub fn check(cx: &Context, text: &str, needs: &Needs) -> Result<()> {
    let arn = parse(text)?;
    let current = cx.world.roles.get(&arn.iam_key());
    if current.is_some_and(|role| role.assumed) {
        return Ok(());
    }
    if (arn.partition, arn.account) != (cx.partition(), &cx.call.account) {
        let message = "Cross-account pass role is not allowed.";
        return Err(ApiError::new(403, "AccessDeniedException", message));
    }
    let role = match cx.world.roles.get_lagging(&arn.iam_key(), cx.now()) {
        Some(role) if role.arn.eq_ignore_ascii_case(text) => role,
        None if current.is_some() => return Err(invalid("Error in role params")),
        _ => return Err(invalid(format!("The role with arn {text} does not exist."))),
    };
    let is_allowed = |action: &&str| role.trust.lets(action, "Service", &[needs.service]);
    ensure(needs.actions.iter().all(is_allowed), needs.distrust)?;
    let managed = |name: &&str| format!("arn:{}:iam::aws:policy/{name}", arn.partition);
    for choices in needs.policies {
        let mut enough = choices.iter().chain(&["AdministratorAccess"]).map(managed);
        ensure(
            enough.any(|policy| role.attached.contains(&policy)),
            format!("{} {}", needs.complaint, managed(&choices[0])),
        )?;
    }
    Ok(())
}
