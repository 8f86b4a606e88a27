//! Why the instance of an AWSMachine has not joined.

use jiff::SignedDuration;
use kedge_api::ObjectKey;
use kedge_plan::resources::ec2::{Console, Vm};
use kedge_plan::resources::machine::{Clue, Host, Vitals};
use kedge_plan::{Claim, Inquiry, Pending, Recipe, Want};

use crate::capi::Lowering;
use crate::capi::joining::Joining;

/// How often the console is read while its machine is overdue.
const POLL: SignedDuration = SignedDuration::from_mins(5);

#[derive(Debug, PartialEq)]
struct Sleuthing {
    machine: ObjectKey,
    joining: Joining,
}

/// `None` for an AWSMachine that has no Machine.
pub(super) fn claim(joining: &Joining, cx: &Lowering) -> Option<Claim> {
    let recipe = Sleuthing { machine: cx.family.machine?.key(), joining: joining.clone() };
    Some(Claim::nameless(Clue::SLOT, Want::derived(recipe)))
}

impl Recipe for Sleuthing {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let host = cx.claim_in(cx.object(), Host::SLOT).and_then(|it| it.known::<Host>());
        let instance = host.and_then(|it| Vm::named_by(&it.computer()?.provider_id));
        let Some(instance) = instance.filter(|_| Vitals::is_overdue(&self.machine, cx)) else {
            return Ok(Want::known(Clue(None)));
        };
        cx.poll(POLL);
        let clue = Console::clue(&cx.access().scope, instance, &self.joining.secrets(cx), cx)?;
        Ok(Want::known(Clue(clue)))
    }
}
