//! Counting the Machines of a group.

use kedge_api::{Object, ObjectKey};
use kedge_plan::resources::machine::{Group, Vitals};
use kedge_plan::{Claim, Code, Inquiry, Pending, Recipe, Report, Want};

use crate::capi::facts::{Census, Headcount};

#[derive(Debug, PartialEq)]
struct Counting {
    /// Each Machine, whether it is being deleted, and the version of its spec.
    machines: Vec<(ObjectKey, bool, Option<String>)>,
    replicas: Option<i32>,
    /// Whether it speaks for its machines, as a deployment's set does, which has no planner.
    follows: bool,
}

pub(super) fn claim(members: &Group, replicas: Option<i32>, follows: bool) -> Claim {
    let brief =
        |it: &Object| (it.key(), it.is_deleting(), it.spec()["version"].as_str().map(Into::into));
    let machines = members.machines.iter().map(brief).collect();
    Claim::nameless(Census::SLOT, Want::derived(Counting { machines, replicas, follows }))
}

pub(super) fn reported(report: &Report) -> Option<&Headcount> {
    report.known(Census::SLOT)
}

impl Recipe for Counting {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let chosen = || {
            cx.claim_in(cx.object(), Claim::MAIN)?
                .wanted::<Group>()?
                .as_ref()?
                .replicas
                .try_into()
                .ok()
        };
        let mut count =
            Headcount { desired: self.replicas.or_else(chosen), ..Headcount::default() };
        for (machine, is_deleting, stated) in &self.machines {
            count.replicas += 1;
            let vitals = match Vitals::of(machine, cx) {
                Ok(vitals) if !is_deleting => vitals,
                Err(reading) if !is_deleting && reading.code() == Code::Observing => {
                    return Err(reading);
                }
                _ => continue,
            };
            count.ready += i32::from(vitals.is_ready);
            count.available += i32::from(vitals.is_available);
            count.up_to_date += i32::from(vitals.is_up_to_date);
            let running = vitals.node.as_ref().map(|it| &it.info.kubelet_version);
            if let Some(version) = running.or(stated.as_ref().filter(|_| vitals.has_served)) {
                *count.versions.entry(version.clone()).or_default() += 1;
            }
        }
        let followed = self.machines.iter().filter(|_| self.follows).map(|(key, ..)| key);
        if let Some(first) = cx.most_pressing(followed) {
            let message = format!("waiting for {}", first.object());
            cx.wait(cx.behind(first, Code::AwaitingMachines, &message));
        }
        Ok(Want::known(count))
    }
}
