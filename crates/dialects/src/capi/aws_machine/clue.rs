//! Why the instance of an AWSMachine has not joined.

use std::cell::Cell;

use jiff::SignedDuration;
use kedge_api::ObjectKey;
use kedge_api::capi::SecretKey;
use kedge_plan::resources::ec2::{Console, Vm};
use kedge_plan::resources::machine::{Clue, Host, Vitals};
use kedge_plan::{Claim, Code, Inquiry, Pending, Recipe, View, Want};

use crate::capi::Lowering;
use crate::capi::joining::Joining;
use crate::capi::user_data::{Bootstrap, secrets};

/// How often the console is read while its machine is overdue.
const POLL: SignedDuration = SignedDuration::from_mins(5);

#[derive(Debug, PartialEq)]
struct Sleuthing {
    machine: ObjectKey,
    config: Option<Bootstrap>,
}

/// `None` for an AWSMachine that has no Machine.
pub(super) fn claim(joining: &Joining, cx: &Lowering) -> Option<Claim> {
    let config = joining.bootstrap().clone().ok().flatten();
    let recipe = Sleuthing { machine: cx.family.machine?.key(), config };
    Some(Claim::nameless(Clue::SLOT, Want::derived(recipe)))
}

impl Sleuthing {
    /// What the config takes from Secrets, once each of them has been read.
    fn secrets(&self, view: &View) -> Pending<Vec<String>> {
        let (read, unread) = (secrets(view), Cell::new(None));
        let noting = |key: &SecretKey| {
            read(key).inspect_err(|cause| {
                if cause.code() == Code::Observing {
                    unread.set(Some(cause.clone()));
                }
            })
        };
        let values = self.config.iter().flat_map(|it| it.secret_values(&noting)).collect();
        unread.take().map_or(Ok(values), Err)
    }
}

impl Recipe for Sleuthing {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let host = cx.claim_in(cx.object(), Host::SLOT).and_then(|it| it.known::<Host>());
        let instance = host.and_then(|it| Vm::named_by(&it.computer()?.provider_id));
        let Some(instance) = instance.filter(|_| Vitals::is_overdue(&self.machine, cx)) else {
            return Ok(Want::known(Clue(None)));
        };
        cx.poll(POLL);
        let clue = Console::clue(&cx.access().scope, instance, &self.secrets(cx)?, cx)?;
        Ok(Want::known(Clue(clue)))
    }
}
