//! Telling a VM that has gone from one that the user may not see. vCenter leaves both out of every
//! list, and tells them apart only when it is asked for one by its reference.

use crate::{Code, Observable, Pending, ResourceId, View};

/// A VM that vCenter still has. The lookup's name is its [reference](super::Vm::reference).
#[derive(Clone, Debug, PartialEq)]
pub struct Trace;

impl Observable for Trace {
    const KIND: &'static str = "vsphere-vm-trace";
}

impl Trace {
    /// The note of the reference that a machine's VM has.
    pub(super) const NOTE: &str = "reference";

    /// For a VM that was not found: waits until vCenter denies the reference that was noted.
    pub(super) fn none_of(vm: &ResourceId, noted: Option<String>, view: &View) -> Pending<()> {
        // A VM that is only predicted to go is still there.
        let Some(reference) = noted.filter(|_| !view.is_prediction()) else { return Ok(()) };
        let id = ResourceId::new::<Self>(vm.scope.clone(), &reference);
        let trace = view.observe::<Self>(&id);
        if trace.is_forbidden() {
            return Err(Code::AccessDenied
                .because(format!("the vSphere user may not see {vm}"))
                .fix("give the user read access to it, or sign in as the user that made it"));
        }
        match trace.known().map_err(|cause| cause.naming(&id.to_string(), &vm.to_string()))? {
            None => Ok(()),
            Some(_) => Err(Code::NotOurs
                .because(format!("vCenter still has {reference}, but does not show it as {vm}"))
                .fix("give that VM its name back and adopt it, or delete it")),
        }
    }
}
