//! Examining a machine of a control plane or of an external etcd: what it runs counts, and not
//! only its Node.

use jiff::SignedDuration;
use kedge_api::ObjectKey;

use super::council::{RollCall, with_quorum};
use super::{Ailment, Charter, Computer, Council, Examination, JOIN_DEADLINE, Role, Stage, Vitals};
use crate::resources::workload::StaticPods;
use crate::{Code, Inquiry, Pending};

/// A restart of etcd or of an API server is over in far less.
const DOWN_LIMIT: SignedDuration = SignedDuration::from_mins(5);

/// The notes of the earliest sign of its computer, that it has served, at which address it first
/// did, and when it stopped.
const BORN: &str = "born";
const SERVED: &str = "served";
const SERVED_AT: &str = "servedAt";
const DOWN: &str = "down";

/// Those that hold for good.
pub(super) const LASTING: [&str; 3] = [BORN, SERVED, SERVED_AT];

impl Examination {
    /// Fills in what is known of a group's machine even if its computer cannot be read.
    pub(super) fn recall_service(
        &self,
        group: &ObjectKey,
        vitals: &mut Vitals,
        cx: &mut Inquiry,
    ) -> Pending<()> {
        vitals.has_served = cx.recall(SERVED) == Some(true);
        let charter = Charter::of(group, cx)?;
        let Some(machine) = charter.machines.iter().find(|it| it.key() == *cx.object()) else {
            return Ok(());
        };
        let signs = [
            vitals.computer.as_ref().map(|it| it.born_at.unwrap_or(it.started_at)),
            vitals.node.as_ref().map(|it| it.created_at),
        ];
        let born = signs.into_iter().chain([cx.recall(BORN)]).flatten().min();
        born.into_iter().for_each(|time| cx.note(BORN, time));
        vitals.certificates_expiry = born.map(|time| charter.expiry(machine, time));

        let endpoints = Council::etcd_of(charter, cx)?.and_then(|it| it.settled);
        let outdated_at =
            charter.outdated_at(machine, vitals.certificates_expiry, endpoints.as_deref());
        outdated_at.into_iter().for_each(|time| cx.wake_at(time));
        vitals.is_up_to_date = outdated_at.is_none_or(|time| cx.now() < time);
        Ok(())
    }

    pub(super) fn judge_service(
        &self,
        group: &ObjectKey,
        computer: &Computer,
        vitals: &mut Vitals,
        cx: &mut Inquiry,
    ) -> Pending<()> {
        let charter = Charter::of(group, cx)?;
        let (has_served, served_at) =
            (cx.recall(SERVED) == Some(true), cx.recall::<String>(SERVED_AT));
        let call = RollCall::of(charter, cx)?;
        let member = call.member(&cx.object().name);
        let former =
            member.filter(|it| !it.is_healthy).map(|it| &it.address).or(served_at.as_ref());
        if let Some((former, now)) =
            former.zip(computer.address()).filter(|(it, _)| !computer.has_address(it))
        {
            vitals.stage = Stage::Joined;
            let what = format!(
                "has the address {now} now, and its certificates and peers know it as {former}"
            );
            vitals.ail(Code::AddressChanged, what);
            return Ok(());
        }

        let limit = self.join_limit();
        // A computer joins on its first start, and one that is being deleted is powered off.
        let born = cx.recall(BORN).unwrap_or(computer.started_at);
        let deadline = born.max(vitals.seen_since) + limit.unwrap_or(JOIN_DEADLINE);
        vitals.is_settling = !has_served && cx.now() < deadline;
        let as_node = match charter.role {
            Role::Etcd => Ok(()),
            _ => self.judge_as_node(computer, vitals, cx),
        };
        let is_decided = as_node.as_ref().is_err_and(|it| it.code() == Code::Observing);
        if is_decided
            || vitals.ailment.is_some()
            || (charter.role != Role::Etcd && vitals.node.is_none())
        {
            return as_node;
        }

        let stage =
            if has_served || vitals.node.is_some() { Stage::Joined } else { Stage::Booting };
        let shortfall = shortfall(charter, &call, vitals, cx).inspect_err(|_| {
            (vitals.stage, vitals.is_ready, vitals.is_available) = (Stage::Unknown, false, false);
        });
        let Some(why) = shortfall? else {
            self.take_office(charter, computer, vitals, cx);
            return as_node;
        };
        (vitals.stage, vitals.is_ready, vitals.is_available) = (stage, false, false);

        let due = if has_served { cx.since(DOWN) + DOWN_LIMIT } else { deadline };
        vitals.is_suspect |= has_served;
        cx.wake_at(due);
        if cx.now() < due || (!has_served && limit.is_none()) {
            return Err(self.blockage(cx).unwrap_or(Code::Joining.because(why)));
        }
        cx.refresh_all(due)?;
        match limit.filter(|_| !has_served) {
            Some(limit) => {
                let what = format!("has not come up within {limit:#}: {why}");
                let witness = Some(self.infrastructure.clone());
                vitals.ailment = Some(Ailment { code: Code::NeverJoined, what, witness });
            }
            // As with any Node, only a health check has a machine replaced that may be repaired.
            None if charter.role != Role::Etcd && self.checks.is_empty() => {
                return Err(Code::NodeUnhealthy.because(why));
            }
            None => {
                vitals.ail(Code::NodeUnhealthy, format!("has been down for {DOWN_LIMIT:#}: {why}"))
            }
        }
        Ok(())
    }

    fn take_office(
        &self,
        charter: &Charter,
        computer: &Computer,
        vitals: &mut Vitals,
        cx: &mut Inquiry,
    ) {
        cx.note(SERVED, true);
        if cx.recall::<String>(SERVED_AT).is_none() {
            computer.address().into_iter().for_each(|address| cx.note(SERVED_AT, address));
        }
        (vitals.stage, vitals.is_serving, vitals.is_settling) = (Stage::Joined, true, false);
        if charter.role == Role::Etcd {
            (vitals.is_ready, vitals.is_available) = (true, true);
        }
    }
}

/// What of all that a machine runs is not healthy. Without a quorum nothing tells against any one.
fn shortfall(
    charter: &Charter,
    call: &RollCall,
    vitals: &Vitals,
    cx: &Inquiry,
) -> Pending<Option<String>> {
    if cx.is_prediction() {
        return Ok(None);
    }
    if let Some((_, roster)) = call.roster {
        if charter.has_lived {
            with_quorum(roster)?;
        }
        let why = match call.member(&cx.object().name) {
            None if !charter.has_lived => Some("its etcd does not answer".into()),
            None => Some("it is not a member of etcd".into()),
            Some(it) if it.name.is_empty() => Some(format!("{it} has not started")),
            Some(it) if !it.is_healthy => Some(format!("{it} is not healthy")),
            Some(it) => it.is_learner.then(|| format!("{it} has no vote yet")),
        };
        if why.is_some() {
            return Ok(why);
        }
    }
    let Some(node) = &vitals.node else { return Ok(None) };
    let unready = StaticPods::of(&charter.cluster, cx)?.unready_on(&node.name);
    let unready = node.is_unreachable().then_some("the kubelet").or(unready);
    Ok(unready.map(|it| {
        format!("{it} is not ready on Node {} in cluster {}", node.name, charter.cluster.name)
    }))
}
