//! Numbers of machines that may be given as a share.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// A number, or a percentage of a total.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a whole number, or a percentage such as 25%")]
pub enum IntOrPercent {
    /// So many.
    Int(i32),
    /// Text such as `25%`.
    Percent(String),
}

impl IntOrPercent {
    /// How many that is out of `total`. Text that the checks refuse counts as 0.
    pub fn of(&self, total: usize, round_up: bool) -> usize {
        let written = self.number().and_then(|it| usize::try_from(it).ok()).unwrap_or(0);
        match self {
            Self::Int(_) => written,
            Self::Percent(_) if round_up => written.saturating_mul(total).div_ceil(100),
            Self::Percent(_) => written.saturating_mul(total) / 100,
        }
    }

    /// The number that is written, with or without `%`; `None` for text that is no percentage.
    pub(crate) fn number(&self) -> Option<i32> {
        match self {
            Self::Int(number) => Some(*number),
            Self::Percent(text) => digits(text.strip_suffix('%')?),
        }
    }
}

impl fmt::Display for IntOrPercent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(f),
            Self::Percent(text) => text.fmt(f),
        }
    }
}

impl JsonSchema for IntOrPercent {
    fn schema_name() -> Cow<'static, str> {
        "IntOrPercent".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"x-kubernetes-int-or-string": true})
    }
}

/// A number with no sign.
pub(super) fn digits(text: &str) -> Option<i32> {
    text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()))
}
