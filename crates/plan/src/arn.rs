//! Amazon Resource Names.

use std::fmt;

use serde::Serialize;

use crate::Scope;

/// `arn:partition:service:region:account:resource`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Arn(String);

impl Arn {
    /// The ARN of a resource of `service` in `scope`.
    pub fn new(scope: &Scope, service: &str, resource: &str) -> Self {
        let Scope { partition, account, region } = scope;
        Self(format!("arn:{partition}:{service}:{region}:{account}:{resource}"))
    }

    /// Reads an ARN; `None` if the text lacks one of its six parts.
    pub fn parse(text: &str) -> Option<Self> {
        (text.starts_with("arn:") && text.splitn(6, ':').count() == 6).then(|| Self(text.into()))
    }

    /// The whole text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The partition, account and region that it names.
    pub fn scope(&self) -> Scope {
        Scope {
            partition: self.part(1).into(),
            region: self.part(3).into(),
            account: self.part(4).into(),
        }
    }

    /// The last part, such as `role/team/tern`.
    pub fn resource(&self) -> &str {
        self.part(5)
    }

    /// What follows the last slash: the name, without type or path.
    pub fn name(&self) -> &str {
        self.resource().rsplit('/').next().unwrap_or_default()
    }

    fn part(&self, index: usize) -> &str {
        self.0.splitn(6, ':').nth(index).unwrap_or_default()
    }
}

impl fmt::Display for Arn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
