//! Boards and routes for tests.

use jiff::Timestamp;
use kedge_api::ObjectKey;
use kedge_api::summary::{Actor, State, Summary, Wait};
use kedge_plan::resources::iam::Role;
use kedge_plan::{Change, Code, PlannedStep, Route, Scope, Verb};
use serde_json::json;

use super::Line;
use crate::board::{Board, Standing};

pub fn plain(lines: &[Line]) -> String {
    lines.iter().map(|line| line.paint(false) + "\n").collect()
}

pub fn at(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap()
}

pub fn key(kind: &str, name: &str) -> ObjectKey {
    let service = if kind == "Role" { "iam" } else { "eks" };
    let group = format!("{service}.services.k8s.aws");
    ObjectKey::new(&group, kind, "platform", name)
}

pub fn wait(code: Code, message: &str) -> Wait {
    Wait {
        code: code.as_str().into(),
        message: message.into(),
        fix: "do as the message says, and apply the manifest again".into(),
        actor: code.actor(),
        field: None,
        waits_for: None,
        since: at(0),
        pace: code.pace(),
    }
}

pub fn standing(state: State, waits: Vec<Wait>) -> Standing {
    let summary = Summary {
        revision: String::new(),
        state,
        resource: String::new(),
        waits,
        warnings: Vec::new(),
        part_of: None,
        uses: Vec::new(),
    };
    Standing { api_version: "iam.services.k8s.aws/v1alpha1".into(), summary }
}

/// A cluster that is being created, and one that its role holds up.
pub fn fleet() -> Board {
    let (tern, role) = (key("Cluster", "tern"), key("Role", "tern-control-plane"));
    let refusal = "cannot attach the policy AmazonEKSClusterPolice to IAM role tern-control-plane";
    let behind = |other: &ObjectKey| {
        let wait = wait(Code::DependencyNotReady, &format!("waiting for {other}: {refusal}"));
        standing(
            State::Blocked,
            vec![Wait { actor: Actor::User, waits_for: Some(other.clone()), ..wait }],
        )
    };
    let refused = Wait { field: Some("spec.policies".into()), ..wait(Code::Refused, refusal) };

    let mut cluster = behind(&role);
    cluster.summary.uses = vec![role.clone()];
    let mut nodes = behind(&tern);
    nodes.summary.part_of = Some(tern.clone());
    nodes.summary.uses = vec![tern.clone(), key("Role", "tern-nodes")];
    let mut node_role = standing(State::Ready, Vec::new());
    node_role.summary.warnings.push("the tag team was not set by Kedge, and stays".into());
    let creating = wait(Code::Creating, "EKS cluster auk is being created");
    Board(
        [
            (key("Cluster", "auk"), standing(State::Progressing, vec![creating])),
            (tern, cluster),
            (role, standing(State::Blocked, vec![refused])),
            (key("Nodegroup", "tern-general"), nodes),
            (key("Role", "tern-nodes"), node_role),
            (key("Role", "spare"), standing(State::Ready, Vec::new())),
        ]
        .into(),
    )
}

/// A route with a step of each common sort, a wait and a warning.
pub fn route() -> Route {
    let step = |name: &str, verb, what: &str, changes| PlannedStep {
        object: key("Role", name),
        resource: Role::id(&Scope::default(), name),
        verb,
        what: format!("{what} IAM role {name}"),
        changes,
    };
    let policy = |services: &[&str]| {
        let statements = services.iter().map(|service| {
            json!({"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": service}})
        });
        json!({"Version": "2012-10-17", "Statement": Vec::from_iter(statements)})
    };
    let (eks, ec2, pods) = ("eks.amazonaws.com", "ec2.amazonaws.com", "pods.eks.amazonaws.com");
    let trust = "spec.assumeRolePolicyDocument";
    let created = vec![Change::new(trust, (), policy(&[eks])), Change::new("spec.path", (), "/")];
    let trusted = vec![Change::new(trust, policy(&[eks, ec2]), policy(&[eks, pods]).to_string())];
    let updated = vec![
        Change::new("spec.maxSessionDuration", 3600, 7200),
        Change::new("spec.description", "old", ()),
    ];
    Route {
        steps: vec![
            step("new", Verb::Create, "create", created),
            step("edited", Verb::Update, "change the trust policy of", trusted),
            step("old", Verb::Delete, "delete", Vec::new()),
            step("edited", Verb::Update, "update", updated),
        ],
        waits: vec![(key("Role", "theirs"), wait(Code::NotOurs, "IAM role theirs is not ours"))],
        warnings: vec![(key("Role", "kept"), "IAM role kept is left in place".into())],
    }
}
