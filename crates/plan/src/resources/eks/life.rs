//! What every EKS resource has: an ARN, a status, health issues and tags.

use std::fmt;

use jiff::Timestamp;

use crate::{Arn, Cause, Code, Phase, ResourceId, Tags};

/// The part of an EKS resource that is the same for every kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Life {
    /// Its ARN.
    pub arn: Arn,
    /// Its state.
    pub status: Status,
    /// What EKS finds wrong with it.
    pub issues: Vec<Issue>,
    /// Its tags.
    pub tags: Tags,
    /// When it was made.
    pub created: Option<Timestamp>,
    /// When it last changed.
    pub modified: Option<Timestamp>,
}

/// A state, in EKS's own word: it adds to them.
#[derive(Clone, Debug, PartialEq)]
pub struct Status(pub String);

impl Status {
    /// At rest, and working.
    pub const ACTIVE: &str = "ACTIVE";
    /// Working, while an update runs.
    pub const UPDATING: &str = "UPDATING";
    /// At rest, with health issues.
    pub const DEGRADED: &str = "DEGRADED";
    /// At rest, after an update that failed. Only add-ons say so.
    pub const UPDATE_FAILED: &str = "UPDATE_FAILED";

    /// Whether it is this state.
    pub fn is(&self, state: &str) -> bool {
        self.0 == state
    }
}

/// A health issue, or an error of an update.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Issue {
    /// EKS's name for this kind of issue.
    pub code: String,
    /// EKS's description of it.
    pub message: String,
    /// The AWS resources concerned.
    pub resources: Vec<String>,
}

impl Issue {
    /// All of these in one sentence; `None` if there are none.
    pub fn summary(issues: &[Self]) -> Option<String> {
        let issues: Vec<_> = issues.iter().map(ToString::to_string).collect();
        (!issues.is_empty()).then(|| issues.join("; "))
    }
}

impl fmt::Display for Issue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code, self.message.trim_end_matches('.'))?;
        match self.resources.as_slice() {
            [] => Ok(()),
            resources => write!(f, " ({})", resources.join(", ")),
        }
    }
}

impl Life {
    /// That of a resource which is predicted to be made. `kind` is as its ARN spells it.
    pub fn predicted(id: &ResourceId, kind: &str, tags: Tags) -> Self {
        let cluster = id.parent().map(|cluster| format!("{}/", cluster.name)).unwrap_or_default();
        Self::active(Arn::new(&id.scope, "eks", &format!("{kind}/{cluster}{}", id.name)), tags)
    }

    /// That of a resource which works, and of which no more is known.
    pub fn active(arn: Arn, tags: Tags) -> Self {
        let status = Status(Status::ACTIVE.into());
        Self { arn, status, issues: Vec::new(), tags, created: None, modified: None }
    }

    /// Where it is in its life.
    pub fn phase(&self) -> Phase {
        match self.status.0.as_str() {
            "CREATING" | "PENDING" => Phase::Creating,
            "DELETING" => Phase::Deleting,
            "FAILED" | "CREATE_FAILED" => Phase::Stillborn(
                Issue::summary(&self.issues).unwrap_or_else(|| "EKS gives no reason".into()),
            ),
            _ => Phase::Live,
        }
    }

    /// The wait for what EKS is doing to it, if anything.
    pub fn activity(&self, id: &ResourceId) -> Option<Cause> {
        let (code, doing) = match self.phase() {
            Phase::Creating => (Code::Creating, "created"),
            Phase::Deleting => (Code::Deleting, "deleted"),
            _ if self.status.is(Status::UPDATING) => (Code::Updating, "updated"),
            _ => return None,
        };
        Some(code.because(format!("{id} is being {doing}")))
    }

    /// What is wrong with it. While EKS is at work on it, issues come and go, and do not count.
    pub fn trouble(&self, id: &ResourceId) -> Option<Cause> {
        let state = if self.status.is(Status::ACTIVE) { "unhealthy" } else { &self.status.0 };
        let message = match Issue::summary(&self.issues) {
            _ if self.activity(id).is_some() => return None,
            Some(issues) => format!("{id} is {state}: {issues}"),
            None if self.status.is(Status::ACTIVE) => return None,
            None => format!("{id} is {state}"),
        };
        Some(Code::Unhealthy.because(message))
    }

    /// Predicts that the work on it has succeeded.
    pub fn recover(&mut self) {
        self.status = Status(Status::ACTIVE.into());
        self.issues.clear();
    }
}

/// The methods of [`Resource`](crate::Resource) that follow from a field `life`, and from an
/// action `Retag(Arn, Retag)`.
macro_rules! from_life {
    ($action:ident) => {
        fn owner(&self) -> Option<&str> {
            self.life.tags.get($crate::owner::TAG).map(String::as_str)
        }

        // A cluster's ARN is the same for each of its name.
        fn incarnation(&self) -> String {
            format!("{} {}", self.life.arn, self.life.created.unwrap_or_default())
        }

        fn arn(&self) -> Option<&$crate::Arn> {
            Some(&self.life.arn)
        }

        fn phase(&self) -> $crate::Phase {
            self.life.phase()
        }

        fn adopt(&self, owner: &str) -> $action {
            $action::Retag(self.life.arn.clone(), $crate::resources::Retag::owner(owner))
        }

        fn unmark(&self, cx: &mut $crate::Planner<Self>) -> $crate::Pending<()> {
            cx.untag(&self.life.tags, |retag| $action::Retag(self.life.arn.clone(), retag));
            Ok(())
        }

        fn at_rest(mut self) -> Option<Self> {
            let phase = self.life.phase();
            let is_updating = self.life.status.is($crate::resources::eks::Status::UPDATING);
            if phase == $crate::Phase::Creating || is_updating {
                self.life.recover();
            }
            (phase != $crate::Phase::Deleting).then_some(self)
        }
    };
}
pub(super) use from_life;
