//! Whether the address that a new cluster is to have is in use.

use crate::{Observable, Pending, ResourceId, Scope, View};

/// A host that answers, if only to refuse. The lookup's name is its host and port, as in a URL.
#[derive(Clone, Debug, PartialEq)]
pub struct Occupant;

impl Observable for Occupant {
    const KIND: &'static str = "endpoint-occupant";
}

impl Occupant {
    /// Whether there is one at this host and port.
    pub fn is_at(host: &str, port: u16, view: &View) -> Pending<bool> {
        let name = match host.contains(':') {
            true => format!("[{host}]:{port}"),
            false => format!("{host}:{port}"),
        };
        let id = ResourceId::new::<Self>(Scope::default(), &name);
        Ok(view.observe::<Self>(&id).known()?.is_some())
    }
}
