//! What keeps a group from having all its nodes ready.

use super::joining::Muster;
use super::settings::{LAUNCH, TERMINATE};
use super::{PoolGroup, WantedPoolGroup, count};
use crate::{Cause, Code, Planner};

impl Muster<'_> {
    /// Reports a wait for each thing that is amiss.
    pub(super) fn report(&self, wanted: &WantedPoolGroup, cx: &mut Planner<PoolGroup>) {
        if cx.view.is_prediction() {
            return;
        }
        self.report_failures(cx);
        if let Some(cause) = self.size_trouble(wanted, cx) {
            cx.wait(cause);
        }
        let (id, live) = (cx.id, self.group.live());
        if let Err(unknown) = &self.nodes {
            return live.take(1).for_each(|_| cx.wait(unknown.clone()));
        }
        let awaited = live.filter(|it| !self.is_ready(it) && !self.overdue.contains(it));
        if let Some(first) = awaited.clone().next() {
            let others = match awaited.count() - 1 {
                0 => String::new(),
                others => format!(" and {others} more"),
            };
            let message = format!("waiting for the Node of the instance {}{others}", first.id);
            cx.wait(Code::Joining.because(message));
        } else if self.overdue.is_empty() && self.group.has_newcomers() {
            cx.wait(Code::Updating.because(format!("{id} is putting instances in service")));
        }
    }

    fn report_failures(&self, cx: &mut Planner<PoolGroup>) {
        if let Some((_, reason)) = self.failed.first() {
            cx.wait(Code::NeverJoined.because(reason));
        }
        match self.setbacks.to_note() {
            Some(setbacks) if self.pause.is_some() || self.limit.is_some() => {
                cx.wait(setbacks.cause(cx.view.now()));
            }
            Some(setbacks) if setbacks.next_trial().is_some() => {
                cx.wait(Code::NeverJoined.because(setbacks.reason()));
            }
            Some(setbacks) => cx.warn(format!("an instance was replaced: {}", setbacks.reason())),
            None => {}
        }
        let mut spared = self.overdue.iter();
        let Some(member) = spared.find(|it| self.failed.iter().all(|(failed, _)| failed != *it))
        else {
            return;
        };
        let id = &member.id;
        if let Some(node) = self.node_of(member) {
            let message = format!("the Node {} of the instance {id} is not ready", node.name);
            let fix = "look at the Node, or terminate the instance to have it replaced";
            cx.wait(Code::NodeUnhealthy.because(message).fix(fix));
        } else if let Some((_, doubt)) = self.doubts.iter().find(|(it, _)| it == member) {
            cx.wait(doubt.clone());
        }
    }

    fn size_trouble(&self, wanted: &WantedPoolGroup, cx: &Planner<PoolGroup>) -> Option<Cause> {
        let (group, id) = (self.group, cx.id);
        let (has, desired) = (count(group.live()), group.desired());
        let state = format!("{id} has {has} instances, and should have {desired}");
        let process = if has < desired { LAUNCH } else { TERMINATE };
        let is_launching = has < desired || group.running_refresh().is_some();
        Some(match &group.launch_failure {
            _ if self.pause.is_some() => return None,
            _ if has != desired && wanted.suspends(&[process]) => Code::Unhealthy
                .because(format!("{state}, but {process} is suspended"))
                .fix(format!("stop suspending {process}"))
                .at(wanted.suspended.path),
            Some(reason) if is_launching => {
                Code::Unhealthy.because(format!("{id} cannot launch an instance: {reason}"))
            }
            _ if group.is_refreshing() => return None,
            _ if has != desired => Code::Updating.because(state),
            _ => {
                let going = group.members.iter().find(|it| it.is_going())?;
                Code::Updating.because(format!("{id} is terminating the instance {}", going.id))
            }
        })
    }
}
