//! Checks of what an object means, which need no file, store or cloud.
//!
//! They refuse only what is sure to fail or to mislead. Whatever AWS may accept is left to AWS.

mod ack;
mod annotations;
mod anywhere;
mod aws;
mod capi;
mod documents;
mod eks;
mod export;
mod field;
mod iam;
mod metadata;

use std::cell::RefCell;

pub(crate) use ack::{AckSpec, check_ack};
pub(crate) use anywhere::{AnywhereSpec, check_anywhere};
pub use aws::is_region;
pub(crate) use capi::{CapiSpec, check_capi};
pub(crate) use export::check_export;
pub(crate) use field::Field;

use crate::{FieldPath, FindingCode, GroupKind, Object, Severity, kinds};

/// Something wrong with one field of an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// What sort of problem it is.
    pub code: FindingCode,
    /// Whether the object can be used all the same.
    pub severity: Severity,
    /// The field, which may be one that is missing.
    pub path: FieldPath,
    /// The other field, if the problem lies between two.
    pub related: Option<FieldPath>,
    /// How many bytes into the field's text the problem is, if that is a document of its own.
    pub offset: Option<usize>,
    /// A sentence that begins with the path.
    pub message: String,
    /// What to change.
    pub fix: String,
}

impl Problem {
    /// Whether the object cannot be used.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Every problem with an object. One of a kind that Kedge does not know has none.
pub fn check(object: &Object) -> Vec<Problem> {
    let problems = RefCell::default();
    if let Some(kind) = kinds::of(&object.key()) {
        let root = Field::root(&problems);
        metadata::check(object, kind, &root.at("metadata"));
        if kind.is_managed() || kind.group_kind == GroupKind::NAMESPACE {
            let field = root.at("metadata").at("annotations");
            annotations::check(&object.metadata.annotations, kind, &field);
        }
        (kind.check)(object, &root);
    }
    problems.into_inner()
}
