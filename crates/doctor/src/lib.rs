//! Diagnosis of a management cluster, whoever runs it. Nothing here does I/O or reads a clock.

pub mod bundle;
mod check;
mod checks;
mod html;
mod migration;
pub mod read;
mod report;
mod scrub;
mod snapshot;
mod tree;

pub use check::{Check, Symptom};
pub use checks::{CHECKS, redact_secret};
pub use html::html;
pub use migration::{Refusal, Verdict, is_cluster_group, migration};
pub use report::{Affected, Finding, Report, diagnose};
pub use snapshot::{Log, Snapshot, Unseen};
