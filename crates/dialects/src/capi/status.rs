//! The conditions that Cluster API's users, and their dashboards, read.

use jiff::Timestamp;
use kedge_api::Object;
use kedge_api::capi::{Condition, LegacyCondition};
use kedge_api::summary::{Actor, State, Summary, Wait};
use kedge_plan::Report;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::CapiKind;
use super::kin::Kin;
use crate::fields;

/// Where each of the two kinds of condition can be in a status.
const LISTS: [&str; 3] = ["/conditions", "/deprecated/v1beta1/conditions", "/v1beta2/conditions"];

/// One object being reported on.
pub(crate) struct Reporting<'a> {
    pub object: &'a Object,
    pub report: &'a Report,
    pub now: Option<Timestamp>,
}

pub(super) fn status<K: CapiKind>(
    object: &Object,
    report: &Report,
    now: Timestamp,
) -> Map<String, Value> {
    let cx = Reporting { object, report, now: Timestamp::from_second(now.as_second()).ok() };
    let earlier = K::Status::deserialize(object.status()).unwrap_or_default();
    let mut status = Value::from(fields(K::status(&cx, earlier)));
    for list in LISTS {
        let earlier = object.status().pointer(list).and_then(Value::as_array);
        for condition in
            status.pointer_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
        {
            let is_same =
                |it: &&Value| ["type", "status"].iter().all(|key| it[key] == condition[key]);
            if let Some(before) = earlier.into_iter().flatten().find(is_same) {
                condition["lastTransitionTime"] = before["lastTransitionTime"].clone();
            }
        }
    }
    let mut summary = report.summary.clone();
    Kin::reported(report).into_iter().for_each(|kin| kin.place(&mut summary));
    status[Summary::FIELD] = fields(summary).into();
    fields(status)
}

impl Reporting<'_> {
    /// The most pressing wait, unless all is as it should be.
    pub fn wait(&self) -> Option<&Wait> {
        self.report.summary.waits.first().filter(|_| !self.report.settled)
    }

    pub fn is(&self, state: State) -> bool {
        self.report.summary.state == state
    }

    /// A condition of the newer kind. A wait, if there is one, gives its reason and message.
    pub fn condition(&self, r#type: &str, holds: bool, why: Option<&Wait>) -> Condition {
        let plain = || if holds { r#type.into() } else { format!("Not{type}") };
        Condition {
            r#type: r#type.into(),
            status: truth(holds),
            reason: why.map_or_else(plain, reason),
            message: why.map(|wait| wait.message.clone()).unwrap_or_default(),
            observed_generation: self.object.metadata.generation,
            last_transition_time: self.now,
        }
    }

    /// One that the most pressing wait explains, unless it holds.
    pub fn unless(&self, r#type: &str, holds: bool) -> Condition {
        self.condition(r#type, holds, self.wait().filter(|_| !holds))
    }

    /// `Paused` and `Deleting`, which each of Cluster API's own kinds has.
    pub fn common_conditions(&self) -> [Condition; 2] {
        [("Paused", State::Paused), ("Deleting", State::Deleting)].map(|(r#type, state)| {
            self.condition(r#type, self.is(state), self.wait().filter(|_| self.is(state)))
        })
    }

    /// A condition of the older kind, which says why only where it does not hold.
    pub fn legacy(&self, r#type: &str, holds: bool, why: Option<&Wait>) -> LegacyCondition {
        let why = why.filter(|_| !holds);
        let severity = |wait: &Wait| if wait.actor == Actor::User { "Error" } else { "Info" };
        LegacyCondition {
            r#type: r#type.into(),
            status: truth(holds),
            severity: why.map(|wait| severity(wait).into()),
            reason: why.map(reason),
            message: why.map(|wait| wait.message.clone()),
            last_transition_time: self.now,
        }
    }

    /// One that holds unless a slot that begins like this is waiting.
    pub fn legacy_for(&self, r#type: &str, slots: &str) -> LegacyCondition {
        let wait = self.report.wait_in(slots);
        self.legacy(r#type, wait.is_none(), wait)
    }

    /// `Ready`, which holds when all is as it should be.
    pub fn legacy_ready(&self) -> LegacyCondition {
        self.legacy("Ready", self.report.settled, self.wait())
    }
}

fn truth(holds: bool) -> String {
    if holds { "True" } else { "False" }.into()
}

/// A code as Kubernetes wants a reason: `role-not-ready` is `RoleNotReady`.
fn reason(wait: &Wait) -> String {
    let words = wait.code.split('-').filter_map(|word| word.split_at_checked(1));
    words.map(|(first, rest)| first.to_uppercase() + rest).collect()
}
