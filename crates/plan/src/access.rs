//! The credentials with which resources are reached.

use std::fmt;
use std::time::Duration;

use crate::{Arn, ResourceId, Scope, digest};

/// The credentials with which an object's resources are read and changed.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Access {
    /// The account that the credentials lead to, and the object's region.
    pub scope: Scope,
    /// The keys to begin with; Kedge's own credentials otherwise.
    pub keys: Option<Keys>,
    /// The roles to assume from there, each with the session of the one before.
    pub roles: Vec<Assumption>,
    /// Which server to believe, where the manifests say where to go.
    pub trust: Trust,
}

/// Which server to believe.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Trust {
    /// One that the system's authorities vouch for.
    #[default]
    System,
    /// The one whose certificate has this SHA-1 or SHA-256.
    Thumbprint(String),
    /// Any.
    Insecure,
}

impl Access {
    /// A user's way into a vCenter. The keys' ID is the user's name, and their secret the password.
    pub fn vsphere(server: &str, keys: Keys, trust: Trust) -> Self {
        Self { scope: Scope::vsphere(server), keys: Some(keys), roles: Vec::new(), trust }
    }

    /// The same credentials, for the region that a resource on record is in.
    pub fn in_region_of(&self, id: &ResourceId) -> Self {
        let scope = Scope { region: id.scope.region.clone(), ..self.scope.clone() };
        Self { scope, ..self.clone() }
    }

    /// Whether a resource is in the account that these credentials lead to, or in none.
    pub fn reaches(&self, id: &ResourceId) -> bool {
        id.scope.account.is_empty() || id.scope.account == self.scope.account
    }

    /// The role that calls are made as, if one is assumed.
    pub fn role(&self) -> Option<&Arn> {
        self.roles.last().map(|last| &last.role)
    }
}

/// One role to assume, and on what terms.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Assumption {
    /// The role.
    pub role: Arn,
    /// The session's name, as CloudTrail shows it.
    pub session_name: String,
    /// How long the session lasts.
    pub lifetime: Duration,
    /// What the role's trust policy may ask for.
    pub external_id: Option<String>,
    /// A policy document that narrows the session.
    pub policy: Option<String>,
    /// Managed policies that narrow the session.
    pub policy_arns: Vec<String>,
}

impl Assumption {
    /// An hour with all that the role allows.
    pub fn of(role: Arn) -> Self {
        Self {
            role,
            session_name: "kedge".into(),
            lifetime: Duration::from_hours(1),
            external_id: None,
            policy: None,
            policy_arns: Vec::new(),
        }
    }
}

/// An access key. It cannot be serialised, and shows only as its fingerprint.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Keys {
    /// The key's ID.
    pub id: String,
    /// Its secret.
    pub secret: String,
    /// The token, if the key is that of a session.
    pub token: Option<String>,
}

impl Keys {
    /// Tells keys apart, and gives nothing away.
    pub fn fingerprint(&self) -> String {
        digest(&self.id)[..12].into()
    }
}

impl fmt::Debug for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Keys({})", self.fingerprint())
    }
}
