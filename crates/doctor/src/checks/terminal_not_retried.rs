//! The check `terminal-not-retried`.

use std::collections::BTreeMap;

use kedge_api::{Object, Severity};

use super::support::{
    ROLE, condition, in_groups, is_ack, is_kedge, items, kubectl, references, restart_ack, said,
    text,
};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "terminal-not-retried",
    meaning: "ACK has marked an object ACK.Terminal, and will not try again until its spec changes. \
              It does so also for causes that pass, such as a role whose policy was not attached \
              yet. The finding says whether the cause has gone, as far as the objects show it.",
    fix: "Remove the cause if it remains. Then change the spec, or restart the controller. Name a \
          role by roleRef, not by ARN, so that ACK waits for it.",
    run,
};

/// How EKS words its refusal of a role's trust or policies, in lower case.
const ABOUT_ROLE: [&str; 7] = [
    "managed policies",
    "trusted entity",
    "trust policy",
    "trust relationship",
    "service principal",
    "be assumed",
    "assume role",
];
const ROLE_FIELDS: [&str; 3] = ["/roleARN", "/nodeRole", "/podExecutionRoleARN"];

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let mut roles = BTreeMap::<&str, Vec<&Object>>::new();
    for role in snapshot.of(ROLE) {
        roles.entry(text(role.spec(), "/name")).or_default().push(role);
    }
    let mut restarts = BTreeMap::new();
    let mut found = Vec::new();
    for object in in_groups(snapshot, is_ack).filter(|it| !is_kedge(it)) {
        let Some(terminal) = condition(object, "ACK.Terminal", "True") else { continue };
        let key = object.key();
        let restart =
            restarts.entry(key.group.clone()).or_insert_with(|| restart_ack(snapshot, &key.group));
        let refusal = text(terminal, "/message");
        let is_about_role = needs(object).is_some()
            && ABOUT_ROLE.iter().any(|it| refusal.to_lowercase().contains(it));
        let role = role_of(snapshot, &roles, object).filter(|_| is_about_role);
        let mut evidence = vec![said(terminal)];
        let (cause, message, fix) = match role.map(|role| (role.key(), lack(object, role))) {
            Some((role, None)) => {
                evidence.push(format!("{role} is in AWS now, with the trust and policies needed"));
                (
                    "ACK gave up because a role was not ready; that cause has gone, but it does not retry",
                    format!(
                        "AWS refused it before {role} was ready, and that cause has since gone"
                    ),
                    restart.clone(),
                )
            }
            Some((role, Some(lack))) => (
                "ACK gave up because a role is not fit for use, and that cause remains",
                format!("AWS refused it, and the cause remains: {role} {lack}"),
                format!("correct the role (`{}`), then `{restart}`", kubectl("edit", &role)),
            ),
            None if refusal.contains("already exists") => (
                "ACK gave up because the resource exists and is not its own",
                "a resource of its name exists, which ACK has not been told to adopt".into(),
                format!(
                    "if it is meant to be the same: `{} services.k8s.aws/adoption-policy=adopt-or-create`, \
                     then `{restart}`",
                    kubectl("annotate", &key)
                ),
            ),
            None => (
                "ACK gave up after a refusal from AWS, and does not retry",
                "AWS refused it, and nothing here shows whether the cause has gone".into(),
                format!(
                    "correct what AWS names (`{}`); if the cause lay outside the spec, `{restart}`",
                    kubectl("edit", &key)
                ),
            ),
        };
        let unfit = role.filter(|role| lack(object, role).is_some());
        found.push(Symptom {
            severity: Severity::Error,
            object: key,
            cause: cause.into(),
            message,
            evidence,
            fix,
            follows_from: Vec::from_iter(unfit.map(|it| (CHECK.code, it.key()))),
        });
    }
    found
}

/// The Role that an object names, by reference or by ARN.
fn role_of<'s>(
    snapshot: &'s Snapshot,
    roles: &BTreeMap<&str, Vec<&'s Object>>,
    object: &Object,
) -> Option<&'s Object> {
    if let Some(reference) = references(object).iter().find(|it| it.to.is(ROLE)) {
        return snapshot.objects.get(&reference.to);
    }
    let arn = ROLE_FIELDS.iter().map(|it| text(object.spec(), it)).find(|it| !it.is_empty())?;
    roles.get(arn.rsplit('/').next()?)?.iter().copied().find(|role| {
        match text(role.status(), "/ackResourceMetadata/arn") {
            "" => role.metadata.namespace == object.metadata.namespace,
            known => known == arn,
        }
    })
}

/// The service that an object's role must trust and the policy that it needs, where that is known.
fn needs(object: &Object) -> Option<(&'static str, &'static str)> {
    match object.kind.as_str() {
        _ if !object.api_version.starts_with("eks.") => None,
        "Cluster" => Some(("eks.amazonaws.com", "AmazonEKSClusterPolicy")),
        "Nodegroup" => Some(("ec2.amazonaws.com", "AmazonEKSWorkerNode")),
        "FargateProfile" => Some(("eks-fargate-pods.amazonaws.com", "")),
        _ => None,
    }
}

/// What keeps a role from serving an object, if anything does.
fn lack(object: &Object, role: &Object) -> Option<String> {
    let (service, policy) = needs(object)?;
    let has_policy = items(role.spec(), "/policies").iter().any(|it| text(it, "").contains(policy));
    // Late initialisation comes after the role and its policies were written.
    let is_written = condition(role, "ACK.ResourceSynced", "True").is_some()
        || condition(role, "ACK.LateInitialized", "False").is_some();
    if !text(role.spec(), "/assumeRolePolicyDocument").contains(service) {
        Some(format!("does not trust {service}"))
    } else if !has_policy && !policy.is_empty() {
        Some(format!("has no {policy} in spec.policies"))
    } else {
        let is_terminal = condition(role, "ACK.Terminal", "True").is_some();
        (!is_written || is_terminal).then(|| "is not synced".into())
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{assert_finds, load};
    use super::*;

    #[test]
    fn it_says_whether_the_cause_has_gone() {
        let expected =
            ["error Cluster live/gone", "error Cluster live/other", "error Cluster live/remains"];
        let found = assert_finds(&CHECK, &expected);
        assert_eq!(found[0].fix, "kubectl -n ack rollout restart deployment.apps/eks");
        assert!(found[1].message.contains("nothing here shows"));
        assert!(found[2].message.ends_with("has no AmazonEKSClusterPolicy in spec.policies"));
    }

    #[test]
    fn only_a_refusal_of_trust_that_can_be_checked_has_gone() {
        let has_gone = |kind: &str, message: &str| {
            let mut snapshot = load(&["terminal-not-retried.yaml"]);
            let gone = snapshot.objects.values_mut().find(|it| it.metadata.name == "gone").unwrap();
            gone.kind = kind.into();
            gone.body["status"]["conditions"][0]["message"] = message.into();
            run(&snapshot)[0].cause.contains("has gone")
        };
        assert!(has_gone("Cluster", "The role could not be assumed"));
        assert!(!has_gone("Cluster", "The nodeRole cannot be changed"));
        assert!(!has_gone("PodIdentityAssociation", "The role could not be assumed"));
    }
}
