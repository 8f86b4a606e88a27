//! What a load has to say about its input.

use std::fmt;
use std::sync::Arc;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::limits::MAX_FINDINGS;
use crate::{FindingCode, ObjectKey, Severity};

/// A place in the input, shown as `file:line:column`, or as `file` if it is the file as a whole.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    /// The path as it was given, or the source's name, with control characters escaped.
    pub file: Arc<str>,
    /// The line, from 1; 0 for the file as a whole.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
}

impl Location {
    pub(super) fn whole(file: Arc<str>) -> Self {
        Self { file, line: 0, column: 0 }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.file),
            line => write!(f, "{}:{line}:{}", self.file, self.column),
        }
    }
}

impl Serialize for Location {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A problem in the input. All of its text is safe to print, and none of it is a Secret's value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// What sort of problem it is.
    pub code: FindingCode,
    /// Whether the input can be used all the same.
    pub severity: Severity,
    /// The object, unless the problem keeps it from being recognised.
    #[serde(serialize_with = "without_group")]
    pub object: Option<ObjectKey>,
    /// What is wrong.
    pub message: String,
    /// What to change.
    pub fix: String,
    /// Where it is.
    pub location: Location,
}

fn without_group<S: Serializer>(key: &Option<ObjectKey>, serializer: S) -> Result<S::Ok, S::Error> {
    let Some(key) = key else { return serializer.serialize_none() };
    let mut object = serializer.serialize_struct("object", 3)?;
    object.serialize_field("kind", &key.kind)?;
    object.serialize_field("namespace", &key.namespace)?;
    object.serialize_field("name", &key.name)?;
    object.end()
}

/// Two lines: the location, severity, object and message; then the fix and the code.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}: ", self.location, self.severity)?;
        if let Some(object) = &self.object {
            write!(f, "{object}: ")?;
        }
        write!(f, "{}\n  fix: {} [{}]", self.message, self.fix, self.code)
    }
}

/// Says that a document was skipped because it is not Kedge's business.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Note {
    /// What was skipped, and why.
    pub message: String,
    /// Where it is.
    pub location: Location,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.message)
    }
}

/// A finding that knows only its byte offset in the text so far.
#[derive(Debug)]
pub(super) struct Flaw {
    pub at: usize,
    pub code: FindingCode,
    pub severity: Severity,
    pub message: String,
    pub fix: String,
}

impl Flaw {
    pub fn new(
        at: usize,
        code: FindingCode,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self { at, code, severity: Severity::Error, message: message.into(), fix: fix.into() }
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn too_many() -> Self {
        let message = format!("stopped after {MAX_FINDINGS} findings");
        Self::new(0, FindingCode::InputLimit, message, "correct these, and run again")
    }

    pub fn into_finding(self, location: Location, object: Option<ObjectKey>) -> Finding {
        let Self { code, severity, message, fix, .. } = self;
        Finding { code, severity, object, message, fix, location }
    }
}
