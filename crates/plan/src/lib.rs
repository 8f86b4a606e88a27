//! Resources and the pure planners that turn a difference into steps and waits.
//!
//! Nothing here does I/O or reads a clock. A dialect [declares](Model::declare) what objects
//! want, the engine feeds in what drivers [observed](Model::observed), and the [`Model`] answers
//! with what to read, what to do, and what each object is waiting for.
//!
//! A [`Resource`] says only what is particular to its kind. What all kinds share (ownership,
//! settling, retries, order of deletion) is written once, in `lifecycle`.

mod access;
mod arn;
mod cause;
mod claim;
mod code;
mod declared;
mod diff;
pub mod driver;
mod dynamic;
mod fault;
mod id;
mod lifecycle;
pub mod lookups;
mod minor;
mod model;
pub mod owner;
mod planner;
mod recipe;
mod record;
mod resource;
pub mod resources;
mod route;
mod step;
mod tags;
mod view;
mod waiting;

pub use access::{Access, Assumption, Keys, Trust};
pub use arn::Arn;
pub use cause::{Cause, Pending};
pub use claim::{
    Claim, ClaimFields, ClaimKey, Declaration, Field, Guardians, Link, Naming, Terms, Want,
};
pub use code::Code;
pub use declared::Declared;
pub use diff::MapEdit;
pub use dynamic::Dynamic;
pub use fault::{Fault, FaultKind};
pub use id::{IdFields, ResourceId, Scope};
pub use lifecycle::backoff;
pub use minor::Minor;
pub use model::{Batch, Model, Reading, Renewal, Report, Settings};
pub use planner::Planner;
pub use recipe::{Derivation, Inquiry, Recipe};
pub use record::Record;
pub use resource::{Kind, Observable, Phase, Resource};
pub use route::{PlannedStep, Route};
pub use step::{Change, Lock, Step, Verb};
pub use tags::Tags;
pub use view::{Observed, View};

use sha2::{Digest, Sha256};

/// The SHA-256 of a text, in hexadecimal.
pub(crate) fn digest(text: &str) -> String {
    let bytes = Sha256::digest(text);
    let half = |bytes: &[u8]| bytes.try_into().map_or(0, u128::from_be_bytes);
    format!("{:032x}{:032x}", half(&bytes[..16]), half(&bytes[16..]))
}
