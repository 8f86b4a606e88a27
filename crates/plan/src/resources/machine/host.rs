//! What a provider says of the computer behind a Machine. Nothing else here knows a provider.

use jiff::Timestamp;
use kedge_api::ObjectKey;

use crate::{Code, Pending, View};

/// The computer behind a Machine: the [known](crate::Want::Known) value of one slot of the
/// Machine's infrastructure object.
#[derive(Clone, Debug, PartialEq)]
pub enum Host {
    /// It has not been made yet.
    Unborn,
    /// It exists.
    Live(Computer),
    /// It existed, and is gone or going, for this reason. It is never made again.
    Gone(String),
}

impl Host {
    /// The slot.
    pub const SLOT: &str = "host";

    /// What an infrastructure object says now.
    pub fn of<'a>(infrastructure: &ObjectKey, view: &View<'a>) -> Pending<&'a Self> {
        if let Some(claim) = view.claim_in(infrastructure, Self::SLOT) {
            return claim.knows();
        }
        view.await_object(infrastructure)?;
        Err(Code::ReferenceMissing.because(format!("{infrastructure} does not exist")))
    }

    /// The computer, while it exists.
    pub fn computer(&self) -> Option<&Computer> {
        match self {
            Self::Live(computer) => Some(computer),
            _ => None,
        }
    }
}

/// An instance, or a virtual machine.
#[derive(Clone, Debug, PartialEq)]
pub struct Computer {
    /// What its Node's `spec.providerID` should be.
    pub provider_id: String,
    /// When it was last started.
    pub started_at: Timestamp,
    /// When it was first started, where the provider knows that.
    pub born_at: Option<Timestamp>,
    /// Its failure domain.
    pub zone: Option<String>,
    /// Its addresses and host names. Its Node is called by one of those names.
    pub addresses: Vec<Address>,
    /// What its Node reports as `systemUUID`, where the provider knows that.
    pub uuid: Option<String>,
    /// Whether the provider may take it back at any time.
    pub is_interruptible: bool,
}

impl Computer {
    /// The IP address at which its cluster reaches it, once its provider knows one.
    pub fn address(&self) -> Option<&str> {
        self.addresses.iter().find(|it| it.kind == "InternalIP").map(|it| it.value.as_str())
    }

    /// Whether this is one of its IP addresses.
    pub fn has_address(&self, ip: &str) -> bool {
        self.addresses.iter().any(|it| it.is_ip() && it.value == ip)
    }

    /// Its host names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.addresses.iter().filter(|it| !it.is_ip()).map(|it| it.value.as_str())
    }
}

impl Address {
    fn is_ip(&self) -> bool {
        self.kind.ends_with("IP")
    }
}

/// An address or a host name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    /// `Hostname`, `InternalDNS`, `InternalIP`, `ExternalDNS` or `ExternalIP`.
    pub kind: String,
    /// The value.
    pub value: String,
}

/// The likely reason why a computer has not joined, with secrets removed: the known value of one
/// slot of the infrastructure object. A provider looks for one only while the Machine
/// [is overdue](super::Vitals::is_overdue).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clue(pub Option<String>);

impl Clue {
    /// The slot.
    pub const SLOT: &str = "clue";
}

/// A computer that a group made, found by its tags after the group's record was lost.
#[derive(Clone, Debug, PartialEq)]
pub struct Survivor {
    /// The name of its Machine, which its infrastructure object had too.
    pub name: String,
    /// Its [`BLUEPRINT`](super::BLUEPRINT).
    pub blueprint: String,
    /// The Kubernetes version that it was made for, where its provider keeps that.
    pub version: Option<String>,
    /// Its [`ETCD_ENDPOINTS`](super::ETCD_ENDPOINTS), if it was given any.
    pub etcd_endpoints: Option<String>,
    /// Its provider ID, where that is known from its launch on. A Machine that has one never gets
    /// another computer.
    pub provider_id: Option<String>,
    /// Whether the computer itself shows that Kedge has never seen it join.
    pub is_untried: bool,
}
