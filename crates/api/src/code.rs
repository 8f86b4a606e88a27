//! The stable names of what can be wrong with a manifest.

use std::fmt;

use serde::{Serialize, Serializer};

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The manifest cannot be used.
    Error,
    /// The manifest works, though perhaps not as its author thinks.
    Warning,
}

/// `error` or `warning`.
impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// Declares the codes. A variant's documentation is also its explanation for users.
macro_rules! codes {
    ($($(#[doc = $line:literal])+ $variant:ident = $name:literal,)*) => {
        /// What is wrong with a manifest.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum FindingCode {
            $($(#[doc = $line])+ $variant,)*
        }

        impl FindingCode {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that reports show and `kedge explain` takes.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// A paragraph on what the code means and what to do about it.
            pub fn explain(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!($($line),+).trim_start(),)*
                }
            }
        }
    };
}

codes! {
    /// A file or folder could not be read. Check the path and its permissions.
    UnreadableInput = "unreadable-input",
    /// A file or stream that was named as input holds no document. Often the command that should
    /// have written it has failed.
    EmptyInput = "empty-input",
    /// A file is not UTF-8 or UTF-16 text. Save it as UTF-8.
    InvalidEncoding = "invalid-encoding",
    /// The input is past a limit on size, nesting or alias expansion, far above what a real fleet
    /// needs. Check that the path holds manifests, or split the input over several runs.
    InputLimit = "input-limit",
    /// A document is not valid YAML or JSON. The cause is often a little before the position
    /// shown: an unclosed quote or bracket, or a missing colon.
    InvalidSyntax = "invalid-syntax",
    /// YAML nests by leading spaces, and these are missing, or are tabs or no-break spaces.
    /// Pasting from a web page or a chat does that. Copy the raw text again, or indent with spaces.
    BadIndentation = "bad-indentation",
    /// The file is a template. Render it first: `helm template . | kedge apply -f -`.
    UnrenderedTemplate = "unrendered-template",
    /// A variable such as `${NAME}` was never replaced. Write the value, or run the file through
    /// envsubst. IAM policy variables such as `${aws:username}` are fine.
    UnreplacedVariable = "unreplaced-variable",
    /// A document is not a Kubernetes-style object with an apiVersion and a kind.
    NotAnObject = "not-an-object",
    /// The apiVersion or kind is close to one that Kedge serves, but does not exist. It is refused
    /// rather than skipped, so that a slip cannot leave part of a cluster out.
    UnknownKind = "unknown-kind",
    /// The kind or its version belongs to Cluster API, and Kedge does not serve it. Kedge makes EKS
    /// clusters and their nodes. The fix names what to use instead.
    UnservedKind = "unserved-kind",
    /// A reference names a version that does not exist. Kedge follows a reference by its group,
    /// kind and name, so it works, and is kept as written. Other tools may fail on it.
    UnknownVersion = "unknown-version",
    /// Upstream has this field, and Kedge does not do what it asks for. It is refused rather than
    /// ignored, so that no cluster differs from its manifest unnoticed.
    RefusedField = "refused-field",
    /// The kind has no such field at that place. Correct its spelling or its level, or remove it.
    UnknownField = "unknown-field",
    /// A field's name differs from the real one only in case. Kedge reads it as the real one;
    /// kubectl does not, so correct it.
    FieldCase = "field-case",
    /// A field holds the wrong type of value, such as a map where text belongs.
    WrongType = "wrong-type",
    /// A map has the same key twice, so one value would be lost. If the key is apiVersion or kind,
    /// a `---` line is missing between two objects.
    DuplicateKey = "duplicate-key",
    /// Two documents have the same kind, namespace and name. Remove or rename one.
    DuplicateObject = "duplicate-object",
    /// A field that the resource needs is not set. Objects that adopt or only observe a resource
    /// need just the fields that identify it.
    MissingField = "missing-field",
    /// Two fields exclude or contradict each other, such as a value and a reference for it.
    ConflictingFields = "conflicting-fields",
    /// Kubernetes or AWS would refuse this value. The message gives the rule.
    InvalidValue = "invalid-value",
    /// A document inside a text field, such as an IAM policy or an add-on's configuration, cannot
    /// be parsed or lacks its basic shape.
    InvalidDocument = "invalid-document",
    /// An annotation that Kedge acts on has a value that it does not know. Kedge never guesses
    /// here, because a misspelt `retain` would delete a resource.
    InvalidAnnotation = "invalid-annotation",
    /// An annotation looks meant for Kedge, but would have no effect. Correct or remove it.
    UnknownAnnotation = "unknown-annotation",
    /// Tags that begin with `aws:` belong to AWS, and `kedge/owner` to Kedge. Remove the tag.
    ReservedTag = "reserved-tag",
}

impl FindingCode {
    /// The code with this name.
    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.as_str() == name)
    }
}

impl fmt::Display for FindingCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for FindingCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
