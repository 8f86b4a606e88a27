//! Things that calls refer to and that no client made: declared, or taken to exist.

mod image;
mod instance_profile;
mod launch_template;
mod network;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use image::Image;
pub use launch_template::LaunchTemplate;
pub use network::{NetworkInterface, SecurityGroup, Subnet, Vpc};

use crate::arn::{Arn, DEFAULT_ACCOUNT};
use crate::context::Context;
use crate::ec2::{KeyPair, Origin};
use crate::iam::{Policy, Role};
use crate::state::{Row, World};

/// Something to [declare](crate::Sandbox::declare). Declaring it again replaces it, except that a
/// role, policy or instance profile is left as it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Existing {
    /// A VPC.
    Vpc(Vpc),
    /// A subnet.
    Subnet(Subnet),
    /// A security group.
    SecurityGroup(SecurityGroup),
    /// A network interface.
    NetworkInterface(NetworkInterface),
    /// A machine image.
    Image(Image),
    /// An SSH key pair.
    KeyPair {
        /// Where it is.
        #[serde(flatten)]
        place: Place,
        /// Its name.
        name: String,
    },
    /// A launch template.
    LaunchTemplate(LaunchTemplate),
    /// A KMS key or alias.
    Key {
        /// Its ARN.
        arn: String,
    },
    /// An outpost.
    Outpost {
        /// Its ARN.
        arn: String,
    },
    /// A role that passes every check.
    Role {
        /// Its ARN.
        arn: String,
    },
    /// An instance profile, which holds a role of the same name.
    InstanceProfile {
        /// Its ARN.
        arn: String,
    },
    /// A managed policy.
    Policy {
        /// Its ARN.
        arn: String,
    },
}

/// An account and a region.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The account; 123456789012 if left out.
    #[serde(default = "default_account")]
    pub account: String,
    /// The region.
    pub region: String,
}

fn default_account() -> String {
    DEFAULT_ACCOUNT.to_owned()
}

impl Place {
    /// A region of the default account.
    pub fn region(region: impl Into<String>) -> Self {
        Self { account: default_account(), region: region.into() }
    }

    /// The place of the row with this key.
    pub(crate) fn of_key(key: &str) -> Self {
        let mut parts = key.split('/');
        let [account, region] = [(); 2].map(|()| parts.next().unwrap_or_default().to_owned());
        Self { account, region }
    }

    pub(crate) fn key(&self, name: &str) -> String {
        format!("{}/{}/{name}", self.account, self.region)
    }
}

/// Why something could not be declared.
#[derive(Debug, thiserror::Error)]
pub enum DeclareError {
    /// The ARN is malformed, or names another kind of thing.
    #[error("{0:?} is not an ARN of the right kind")]
    Arn(String),
    /// An interface names a subnet that cannot take it.
    #[error("the subnet {0} does not exist, or is full")]
    Subnet(String),
    /// The world could not be saved.
    #[error("the sandbox cannot save its state: {0}")]
    Save(#[from] std::io::Error),
}

/// Something that was taken to exist.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Assumed {
    /// What it is, in words: `subnet`, `security group`, `role`...
    pub kind: String,
    /// Its ID, name or ARN.
    pub id: String,
}

impl Row for Assumed {}

impl std::fmt::Display for Assumed {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} {}", self.kind, self.id)
    }
}

/// Something of which only the ARN matters.
#[derive(Clone, Serialize, Deserialize)]
pub struct Opaque {
    arn: String,
}

impl Row for Opaque {}

impl Existing {
    pub(crate) fn add_to(self, world: &mut World, now: Timestamp) -> Result<(), DeclareError> {
        let malformed = |arn: &str| DeclareError::Arn(arn.to_owned());
        match self {
            Self::Vpc(it) => it.add_to(world),
            Self::Subnet(it) => it.add_to(world),
            Self::SecurityGroup(it) => it.add_to(world),
            Self::NetworkInterface(it) => it.add_to(world)?,
            Self::Image(it) => it.add_to(world),
            Self::KeyPair { place, name } => KeyPair::put(world, &place, &name, Origin::Given),
            Self::LaunchTemplate(it) => it.add_to(world, now),
            Self::Key { arn } | Self::Outpost { arn } => {
                Arn::parse(&arn).ok_or_else(|| malformed(&arn))?;
                world.opaque.insert(arn.clone(), Opaque { arn });
            }
            Self::Role { arn } => {
                let parsed = Arn::iam(&arn, "role").ok_or_else(|| malformed(&arn))?;
                if world.roles.get(&parsed.iam_key()).is_none() {
                    world.roles.insert(parsed.iam_key(), Role::assumed(&arn, parsed, now));
                    note(world, "role", &arn);
                }
            }
            Self::InstanceProfile { arn } => instance_profile::add(world, &arn, now)?,
            Self::Policy { arn } => {
                let parsed = Arn::iam(&arn, "policy").ok_or_else(|| malformed(&arn))?;
                if world.policies.get(&parsed.iam_key()).is_none() {
                    world.policies.insert(parsed.iam_key(), Policy::assumed(&arn, parsed, now));
                    note(world, "policy", &arn);
                }
            }
        }
        Ok(())
    }
}

/// Removes the role, policy or instance profile of this name, if it was only assumed.
pub fn forget(world: &mut World, arn: Arn) {
    let key = arn.iam_key();
    let forgotten = match arn.resource.split('/').next() {
        Some("role") if world.roles.get(&key).is_some_and(|role| role.assumed) => {
            world.roles.remove(&key).map(|role| format!("role/{}", role.arn))
        }
        Some("policy") if world.policies.get(&key).is_some_and(|policy| policy.assumed) => {
            world.policies.remove(&key).map(|policy| format!("policy/{}", policy.arn))
        }
        Some("instance-profile") => instance_profile::forget(world, arn),
        _ => None,
    };
    if let Some(note) = forgotten {
        world.assumed.remove(&note);
    }
}

pub fn note(world: &mut World, kind: &str, id: &str) {
    let key = format!("{kind}/{id}");
    if world.assumed.get(&key).is_none() {
        world.assumed.insert(key, Assumed { kind: kind.to_owned(), id: id.to_owned() });
    }
}

impl Context<'_> {
    /// Takes something unknown to exist, if the sandbox is set up to.
    pub fn assume(&mut self, kind: &str, id: &str) -> bool {
        if self.config.assume_existing {
            note(self.world, kind, id);
        }
        self.config.assume_existing
    }

    /// Whether there is a key or an outpost with this ARN.
    pub fn exists(&mut self, kind: &str, arn: &str) -> bool {
        self.world.opaque.get(arn).is_some() || self.assume(kind, arn)
    }
}
