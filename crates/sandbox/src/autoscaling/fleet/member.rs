//! An instance as its group sees it, with the lifecycle hooks that hold it up.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::autoscaling::Group;
use crate::autoscaling::hook::{LAUNCHING, TERMINATING};
use crate::context::Context;
use crate::ec2::instance::{self, Instance, State};
use crate::ec2::launch_template::Chosen;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Pending,
    #[serde(rename = "Pending:Wait")]
    PendingWait,
    InService,
    #[serde(rename = "Terminating:Wait")]
    TerminatingWait,
    Terminating,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Member {
    pub id: String,
    pub kind: String,
    pub subnet: String,
    pub zone: String,
    pub is_spot: bool,
    /// The ID and the name of its launch template, and the number of the version.
    pub template: (String, String, u32),
    pub phase: Phase,
    /// When it reached that phase.
    pub since: Timestamp,
    pub is_healthy: bool,
    /// The hooks that it waits for, with when each times out and whether it then abandons.
    pub waits: BTreeMap<String, (Timestamp, bool)>,
}

impl Member {
    pub fn is_leaving(&self) -> bool {
        matches!(self.phase, Phase::TerminatingWait | Phase::Terminating)
    }

    pub fn is_from(&self, version: &Chosen) -> bool {
        self.template.0 == version.id && self.template.2 == version.number
    }

    pub fn render(&self) -> Value {
        let (id, name, version) = &self.template;
        json!({
            "AvailabilityZone": self.zone,
            "HealthStatus": if self.is_healthy { "Healthy" } else { "Unhealthy" },
            "InstanceId": self.id,
            "InstanceType": self.kind,
            "LaunchTemplate": {
                "LaunchTemplateId": id,
                "LaunchTemplateName": name,
                "Version": version,
            },
            "LifecycleState": self.phase,
            "ProtectedFromScaleIn": false,
        })
    }

    /// Starts to terminate it, by way of the group's hooks.
    pub fn dismiss(&mut self, cx: &mut Context, group: &Group) {
        self.enter(Phase::TerminatingWait, cx.now());
        self.waits = group.waits(TERMINATING, cx.now());
        self.proceed(cx, group);
    }

    /// Terminates it, whatever it waits for.
    pub fn end(&mut self, cx: &mut Context) {
        self.enter(Phase::Terminating, cx.now());
        instance::end(cx, &self.id);
    }

    /// Goes as far as its instance and its hooks let it. A hook that was deleted holds nothing up,
    /// and abandons a launch.
    pub fn proceed(&mut self, cx: &mut Context, group: &Group) {
        let now = cx.now();
        let is_up = cx.get::<Instance>(&self.id).is_some_and(|it| it.state == State::Running);
        if self.phase == Phase::Pending && is_up {
            self.enter(Phase::PendingWait, now);
            self.waits = group.waits(LAUNCHING, now);
        }
        let mut is_abandoned = false;
        self.waits.retain(|name, (deadline, abandons)| {
            let (is_deleted, is_over) = (!group.hooks.contains_key(name), *deadline <= now);
            is_abandoned |= is_deleted || (is_over && *abandons);
            !(is_deleted || is_over)
        });
        match self.phase {
            Phase::PendingWait if is_abandoned => self.dismiss(cx, group),
            Phase::PendingWait if self.waits.is_empty() => self.enter(Phase::InService, now),
            Phase::TerminatingWait if is_abandoned || self.waits.is_empty() => self.end(cx),
            _ => {}
        }
    }

    fn enter(&mut self, phase: Phase, now: Timestamp) {
        (self.phase, self.since) = (phase, now);
        self.waits.clear();
    }
}
