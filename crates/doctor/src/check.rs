//! What a check is, and what it finds.

use kedge_api::{ObjectKey, Severity};

use crate::Snapshot;

/// One kind of fault.
pub struct Check {
    /// Its stable code, such as `hot-loop`.
    pub code: &'static str,
    /// What it means, for `kedge explain`. The first sentence stands alone in a list.
    pub meaning: &'static str,
    /// How it is usually fixed, for `kedge explain`.
    pub fix: &'static str,
    /// Finds it.
    pub run: fn(&Snapshot) -> Vec<Symptom>,
}

/// A fault as one object shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Symptom {
    /// An error blocks a cluster now, or will fail its next change.
    pub severity: Severity,
    /// The object that shows it.
    pub object: ObjectKey,
    /// The cause, in a sentence that names no object. Symptoms of one check with the same cause are
    /// shown as one finding.
    pub cause: String,
    /// What is wrong with this object.
    pub message: String,
    /// The values and log lines that show it. None holds a secret.
    pub evidence: Vec<String>,
    /// The exact command or edit that fixes it for this object.
    pub fix: String,
    /// The symptoms that would explain this one, each by its code and its object. If one of them
    /// was found, this is shown under it as a consequence.
    pub follows_from: Vec<(&'static str, ObjectKey)>,
}
