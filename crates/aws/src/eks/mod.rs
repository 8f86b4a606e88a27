//! EKS, and what the drivers of a cluster and of its parts share.

mod access_entry;
mod addon;
mod capability;
mod cluster;
mod fargate_profile;
mod identity_provider;
mod node_entries;
mod nodegroup;
mod pod_identity;

use std::collections::HashMap;

use aws_sdk_eks::Client;
use aws_sdk_eks::operation::describe_update::builders::DescribeUpdateFluentBuilder;
use aws_sdk_eks::types::{Update, UpdateStatus};
use kedge_plan::driver::{Receipt, Sighting};
use kedge_plan::lookups::Operation;
use kedge_plan::resources::Retag;
use kedge_plan::resources::eks::{Issue, Names};
use kedge_plan::{Access, Arn, Fault, FaultKind, Observable, ResourceId, Scope, Tags};

use crate::Aws;
use crate::calls::{Answer, int32, required};

/// The [`Life`](kedge_plan::resources::eks::Life) of a described resource. Each kind has types of
/// its own for these fields, with the same names. Without `$modified`, only the ARN and the tags
/// are read, and the resource counts as active.
macro_rules! life {
    ($found:ident, $arn:ident, $operation:expr) => {
        kedge_plan::resources::eks::Life::active(
            $crate::calls::arn($found.$arn(), $operation)?,
            $found.tags.clone().into_iter().flatten().collect(),
        )
    };
    ($found:ident, $arn:ident, $modified:expr, $operation:expr) => {
        kedge_plan::resources::eks::Life {
            status: kedge_plan::resources::eks::Status($crate::calls::required(
                $crate::eks::text($found.status()),
                $operation,
            )?),
            issues: ($found.health().iter().flat_map(|health| health.issues()))
                .map(|it| $crate::eks::issue(it.code(), it.message(), it.resource_ids()))
                .collect(),
            created: $found.created_at().and_then($crate::calls::timestamp),
            modified: $modified.and_then($crate::calls::timestamp),
            ..$crate::eks::life!($found, $arn, $operation)
        }
    };
}
use life;

impl Aws {
    /// The client for a resource's own region, which need not be that of the object that asks.
    async fn eks_in(&self, access: &Access, scope: &Scope) -> Result<Client, Fault> {
        let scope = Scope { region: scope.region.clone(), ..access.scope.clone() };
        self.eks(&Access { scope, ..access.clone() }).await
    }
}

/// The name of the cluster that this is, or is a part of.
fn cluster_name(id: &ResourceId) -> &str {
    &id.parent().unwrap_or(id).name
}

/// The parts of a cluster that have these names; none if the cluster is gone.
fn parts<T: Observable>(cluster: &ResourceId, names: Option<Vec<String>>) -> Vec<ResourceId> {
    names.iter().flatten().map(|name| cluster.part::<T>(name)).collect()
}

/// The result of a call that changes something.
trait Request<T>: Answer<T> {
    /// As [`Answer::of`]. EKS calls a request invalid that only came at the wrong moment.
    fn asked(self, operation: &str) -> Result<T, Fault> {
        self.of(operation).map_err(|fault| {
            let words = fault.message.to_lowercase();
            let is_early = ["not in active", "not active", "in progress"]
                .iter()
                .any(|phrase| words.contains(phrase));
            match fault.kind {
                FaultKind::Invalid if is_early => Fault { kind: FaultKind::Busy, ..fault },
                _ => fault,
            }
        })
    }

    /// For a call whose progress shows in the resource's own status.
    fn done(self, operation: &str) -> Result<Receipt, Fault> {
        self.asked(operation).map(|_| Receipt::Done)
    }

    /// For a deletion, which has nothing left to do if the resource is gone.
    fn deleted(self, operation: &str) -> Result<Receipt, Fault> {
        match self.done(operation) {
            Err(fault) if fault.kind == FaultKind::NotFound => Ok(Receipt::Done),
            answer => answer,
        }
    }

    /// For a call that starts an update, which is then followed by its ID.
    fn running(self, operation: &str, update: fn(T) -> Option<Update>) -> Result<Receipt, Fault> {
        let id = update(self.asked(operation)?).and_then(|update| update.id);
        required(id, operation).map(Receipt::Running)
    }
}

impl<T, A: Answer<T>> Request<T> for A {}

/// Reads an update of a cluster, or of the part that `call` already names.
async fn follow(
    call: DescribeUpdateFluentBuilder,
    id: &ResourceId,
    update: &str,
) -> Sighting<Operation> {
    let answer = call.name(cluster_name(id)).update_id(update).send().await;
    let update = answer.if_found("eks:DescribeUpdate")?.and_then(|it| it.update);
    Ok(update.map(|update| match update.status() {
        Some(UpdateStatus::Successful) => Operation::Succeeded,
        Some(UpdateStatus::Cancelled) => Operation::Failed("the update was cancelled".into()),
        Some(UpdateStatus::Failed) => {
            let errors = update.errors().iter();
            let errors =
                errors.map(|it| issue(it.error_code(), it.error_message(), it.resource_ids()));
            let reason = Issue::summary(&errors.collect::<Vec<_>>());
            Operation::Failed(reason.unwrap_or_else(|| "EKS gives no reason".into()))
        }
        _ => Operation::Running,
    }))
}

async fn retag(eks: &Client, arn: &Arn, change: &Retag) -> Result<Receipt, Fault> {
    match change {
        Retag::Set(tags) => {
            let call = eks.tag_resource().resource_arn(arn.as_str()).set_tags(map(tags));
            call.send().await.done("eks:TagResource")
        }
        Retag::Remove(keys) => {
            let call = eks.untag_resource().resource_arn(arn.as_str());
            call.set_tag_keys(Some(keys.clone())).send().await.done("eks:UntagResource")
        }
    }
}

fn issue(code: Option<impl AsRef<str>>, message: Option<&str>, resources: &[String]) -> Issue {
    let (code, message) = (text(code).unwrap_or_default(), text(message).unwrap_or_default());
    Issue { code, message, resources: resources.to_vec() }
}

/// A text or an enumerated value from an answer, unless it is empty.
fn text(value: Option<impl AsRef<str>>) -> Option<String> {
    value.map(|it| it.as_ref().to_owned()).filter(|text| !text.is_empty())
}

/// A list from an answer, where a missing one is an empty one.
fn names(list: &[String]) -> Option<Names> {
    Some(list.iter().cloned().collect())
}

/// An enumerated value for a request. One that the SDK does not know is left for EKS to judge.
fn word<T: for<'a> From<&'a str>>(value: &Option<String>) -> Option<T> {
    value.as_deref().map(T::from)
}

/// A list for a request.
fn list(names: &Option<Names>) -> Option<Vec<String>> {
    names.as_ref().map(|names| names.iter().cloned().collect())
}

/// A list for a request, unless it is empty.
fn filled_list(names: &Names) -> Option<Vec<String>> {
    (!names.is_empty()).then(|| names.iter().cloned().collect())
}

/// A map for a request, unless it is empty.
fn map(tags: &Tags) -> Option<HashMap<String, String>> {
    (!tags.is_empty()).then(|| tags.clone().into_iter().collect())
}

/// A number for a request.
fn number(value: Option<i64>) -> Option<i32> {
    value.map(int32)
}

/// A member of a request, unless nothing is set in it.
fn unless_blank<B: Default + PartialEq, T>(builder: B, build: fn(B) -> T) -> Option<T> {
    (builder != B::default()).then(|| build(builder))
}
