//! The status that ACK's users, and their tools, read.

use jiff::Timestamp;
use kedge_api::Object;
use kedge_api::ack::{CommonStatus, Condition, ResourceMetadata};
use kedge_api::summary::{Summary, Wait};
use kedge_plan::{Code, Report, Resource};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{AckKind, SLOT};
use crate::fields;

/// The waits that only an edit of the object can end. Other tools read these as terminal; Kedge
/// goes on checking all the same.
const TERMINAL: &[Code] = &[
    Code::InvalidSpec,
    Code::ImmutableField,
    Code::VersionDowngrade,
    Code::Refused,
    Code::NotOurs,
    Code::OtherInstance,
    Code::ClaimedTwice,
    Code::DependencyCycle,
];

/// The waits after a failure that can pass without an edit of the object.
const RECOVERABLE: &[Code] = &[
    Code::Throttled,
    Code::CloudUnavailable,
    Code::NoCredentials,
    Code::AccessDenied,
    Code::QuotaExceeded,
    Code::RoleNotReady,
    Code::AuthenticationMode,
    Code::ResourceMissing,
    Code::CreateFailed,
    Code::UpdateFailed,
    Code::DifferenceRemains,
];

pub(super) fn status<K: AckKind>(
    object: &Object,
    report: &Report,
    now: Timestamp,
) -> Map<String, Value> {
    let stored = || object.status().as_object().cloned().unwrap_or_default();
    let earlier = CommonStatus::deserialize(object.status()).unwrap_or_default();
    let resource = report.observed::<K::Resource>(SLOT);
    let (mut status, ack_resource_metadata) = if report.has_seen(SLOT) {
        let metadata = report.id(SLOT).map(|id| ResourceMetadata {
            arn: resource.and_then(Resource::arn).map(ToString::to_string),
            owner_account_id: id.scope.account.clone(),
            partition: Some(id.scope.partition.clone()),
            region: match id.scope.region.as_str() {
                "" => report.region.clone().unwrap_or_default(),
                region => region.into(),
            },
        });
        (resource.map(|it| fields(K::status(it))).unwrap_or_default(), metadata)
    } else {
        (stored(), earlier.ack_resource_metadata)
    };
    let conditions = conditions(object, report, &earlier.conditions.unwrap_or_default(), now);
    status.extend(fields(CommonStatus { ack_resource_metadata, conditions: Some(conditions) }));
    status.insert(Summary::FIELD.into(), fields(&report.summary).into());

    let steady = |mut status: Map<String, Value>| {
        status.retain(|field, _| !K::TICKING.contains(&field.as_str()));
        status
    };
    let only_ticks = !K::TICKING.is_empty() && steady(status.clone()) == steady(stored());
    if only_ticks { stored() } else { status }
}

pub(super) fn conditions(
    object: &Object,
    report: &Report,
    earlier: &[Condition],
    now: Timestamp,
) -> Vec<Condition> {
    let waits = &report.summary.waits;
    let first_of = |codes: &[Code]| {
        waits.iter().find(|wait| codes.iter().any(|code| code.as_str() == wait.code))
    };
    let condition = |r#type: &str, holds: bool, wait: Option<&Wait>| {
        let status = if holds { "True" } else { "False" };
        let unchanged = earlier.iter().find(|it| it.r#type == r#type && it.status == status);
        let since = unchanged.and_then(|it| it.last_transition_time);
        Condition {
            r#type: r#type.into(),
            status: status.into(),
            reason: wait.map(|wait| wait.code.clone()),
            message: wait.map(|wait| wait.message.clone()),
            observed_generation: object.metadata.generation,
            last_transition_time: since.or(Timestamp::from_second(now.as_second()).ok()),
        }
    };

    let in_the_way = waits.first().filter(|_| !report.settled);
    let unresolved = first_of(&[Code::ReferenceMissing, Code::DependencyNotReady]);
    let mut conditions = vec![
        condition(Condition::READY, report.settled, in_the_way),
        condition(Condition::RESOURCE_SYNCED, report.settled, in_the_way),
        condition(Condition::REFERENCES_RESOLVED, unresolved.is_none(), unresolved),
    ];
    // Upstream has these only while they hold, and some tools look no further than that.
    for (r#type, codes) in [(Condition::TERMINAL, TERMINAL), (Condition::RECOVERABLE, RECOVERABLE)]
    {
        conditions.extend(first_of(codes).map(|wait| condition(r#type, true, Some(wait))));
    }
    conditions
}
