//! The name of a store.

use std::fmt;
use std::str::FromStr;

/// Names a store in the ownership tags of its resources. It is a DNS label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance(String);

/// A name is not a DNS label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "an instance name is 1 to 63 lower-case letters, digits and hyphens, and neither starts nor \
     ends with a hyphen"
)]
pub struct InvalidInstance;

impl Instance {
    /// A name that no other store has.
    pub fn generate() -> Self {
        // The first 48 bits of a version 4 UUID are all random.
        Self(format!("kedge-{:012x}", uuid::Uuid::new_v4().as_u128() >> 80))
    }

    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Instance {
    type Err = InvalidInstance;

    fn from_str(name: &str) -> Result<Self, InvalidInstance> {
        let allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        let valid = (1..=63).contains(&name.len())
            && name.bytes().all(allowed)
            && name.trim_matches('-') == name;
        valid.then(|| Self(name.into())).ok_or(InvalidInstance)
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_dns_label_is_a_name() {
        for name in ["a", "prod-1", &"a".repeat(63)] {
            assert_eq!(name.parse::<Instance>().unwrap().as_str(), name);
        }
        for name in ["", "-a", "a-", "Prod", "a/b", "a.b", "é", &"a".repeat(64)] {
            assert_eq!(name.parse::<Instance>(), Err(InvalidInstance), "{name}");
        }
    }

    #[test]
    fn generated_names_are_valid_and_differ() {
        let name = Instance::generate();
        assert_eq!(name.as_str().parse().as_ref(), Ok(&name));
        assert_ne!(name, Instance::generate());
    }
}
