//! `status.kedge`: where an object stands, in the same words for every dialect.
//!
//! Commands read this block and nothing else of a status, so they work the same whether the
//! engine runs in their own process or in another.

use std::fmt;

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Object, ObjectKey, annotations, anywhere, capi};

/// Where an object stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// Identifies the spec and annotations that this summary is about.
    pub revision: String,
    /// The state, in one word.
    pub state: State,
    /// The resource that the object stands for, such as `IAM role tern`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub resource: String,
    /// What the object is waiting for, most pressing first. Empty when it is ready.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waits: Vec<Wait>,
    /// What is worth knowing, but holds nothing up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The object of the cluster that this one is a part of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part_of: Option<ObjectKey>,
    /// The objects that this one needs, whether it names them by reference or by ARN.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uses: Vec<ObjectKey>,
}

impl Summary {
    /// The field of `status` that holds the summary.
    pub const FIELD: &str = "kedge";

    /// The summary in an object's status, whichever revision it is about.
    pub fn of(object: &Object) -> Option<Self> {
        Self::deserialize(object.status().get(Self::FIELD)?).ok()
    }

    /// The summary in an object's status, if the engine has seen the object as it is now.
    pub fn current(object: &Object) -> Option<Self> {
        Self::of(object).filter(|summary| summary.revision == revision(object))
    }
}

/// Identifies all that a user can say through an object.
///
/// The generation alone would miss annotations, which pause, adopt and protect.
pub fn revision(object: &Object) -> String {
    let mut digest = Sha256::new();
    digest.update(object.metadata.uid.as_deref().unwrap_or_default());
    for (name, value) in &object.metadata.annotations {
        let ours = name.starts_with("kedge/")
            || name.contains("services.k8s.aws/")
            || capi::annotations::BEHAVIOURAL.contains(&name.as_str())
            || anywhere::annotations::BEHAVIOURAL.contains(&name.as_str());
        if ours && name != annotations::RECORD {
            digest.update(format!("\0{name}\0{value}"));
        }
    }
    let digest: String = digest.finalize()[..4].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}-{digest}", object.metadata.generation.unwrap_or_default())
}

/// The state of an object, in one word.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum State {
    /// The cloud matches the manifest.
    Ready,
    /// Kedge or the cloud is working on it.
    Progressing,
    /// Only the user can move it on.
    Blocked,
    /// Its deletion was asked for.
    Deleting,
    /// Kedge was told to change nothing.
    Paused,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// Who must act for a wait to end.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Actor {
    /// The user.
    User,
    /// The cloud.
    Cloud,
    /// Kedge itself.
    Kedge,
}

/// Something that an object is waiting for. It always has a next check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Wait {
    /// A stable code, which `kedge explain` describes.
    pub code: String,
    /// What is the matter, in plain words.
    pub message: String,
    /// What to do about it.
    pub fix: String,
    /// Who must act.
    pub actor: Actor,
    /// The field of the manifest that it concerns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// The object whose own wait is the root of this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waits_for: Option<ObjectKey>,
    /// When the wait began.
    #[schemars(with = "String")]
    pub since: Timestamp,
    /// How often it is checked.
    pub pace: Pace,
}

impl Wait {
    /// The latest time at which the engine looks again.
    ///
    /// It follows from the start of the wait, so no status has to be rewritten to keep it true.
    pub fn next_check(&self, now: Timestamp) -> Timestamp {
        let (divisor, shortest, longest) = match self.pace {
            Pace::Brisk => (2, 1, 20),
            Pace::Patient => (1, 5, 300),
        };
        let elapsed = now.duration_since(self.since).as_secs().max(0);
        let mut check = 0;
        while check <= elapsed {
            let interval = (check / divisor).clamp(shortest, longest);
            let intervals = if interval == longest { (elapsed - check) / longest + 1 } else { 1 };
            check += interval * intervals;
        }
        // A start in the future comes from another machine's clock, and must not delay the check.
        self.since.min(now) + SignedDuration::from_secs(check)
    }
}

/// How often a wait is checked. Both slow down as the wait grows old.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Pace {
    /// From every second to every twenty: for work under way, whose end should be seen soon.
    Brisk,
    /// From every five seconds to every five minutes.
    Patient,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checks(pace: Pace, count: usize) -> Vec<i64> {
        let since = Timestamp::UNIX_EPOCH;
        let wait = Wait {
            code: String::new(),
            message: String::new(),
            fix: String::new(),
            actor: Actor::User,
            field: None,
            waits_for: None,
            since,
            pace,
        };
        let times = std::iter::successors(Some(since), |&now| Some(wait.next_check(now)));
        times.skip(1).take(count).map(|time| time.as_second()).collect()
    }

    #[test]
    fn a_patient_wait_doubles_up_to_five_minutes() {
        assert_eq!(checks(Pace::Patient, 10), [5, 10, 20, 40, 80, 160, 320, 620, 920, 1220]);
    }

    #[test]
    fn a_brisk_wait_is_never_left_for_more_than_twenty_seconds() {
        let checks = checks(Pace::Brisk, 200);
        assert_eq!(checks[..3], [1, 2, 3]);
        assert_eq!(checks.windows(2).map(|pair| pair[1] - pair[0]).max(), Some(20));
    }

    #[test]
    fn the_revision_follows_our_annotations_but_not_the_record() {
        let annotated = |name: &str| {
            let mut object = Object::default();
            object.metadata.annotations.insert(name.into(), "true".into());
            revision(&object)
        };
        let plain = revision(&Object::default());
        assert_ne!(annotated(annotations::PAUSED), plain);
        assert_ne!(annotated("services.k8s.aws/read-only"), plain);
        assert_ne!(annotated(capi::annotations::PAUSED), plain);
        assert_ne!(annotated(capi::annotations::REPLICAS_MANAGED_BY), plain);
        assert_eq!(annotated(capi::annotations::CONVERSION_DATA), plain);
        assert_eq!(annotated(annotations::RECORD), plain);
        assert_eq!(annotated("argocd.argoproj.io/tracking-id"), plain);
    }
}
