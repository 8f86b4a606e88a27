//! The groups that clients make, whose instances are EC2's.

mod activity;
mod calls;
mod member;
mod refresh;
mod settings;
mod source;
mod tend;

use std::collections::{BTreeSet, VecDeque};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub use activity::describe as describe_activities;
pub use calls::{
    complete_action, create, delete, record_heartbeat, resume, set_desired_capacity, suspend,
    terminate, update,
};
pub use refresh::{
    cancel as cancel_refresh, describe as describe_refreshes, start as start_refresh,
};
pub use tend::{notice_loss, tend};

use super::{GROUP, Group, Owner};
use crate::context::Context;
use crate::wire::{Input, Result};
use member::Member;
use source::Source;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Fleet {
    min: usize,
    desired: usize,
    max: usize,
    source: Source,
    pub subnets: BTreeSet<String>,
    /// The settings that are described as they were given.
    options: Map<String, Value>,
    suspended: BTreeSet<String>,
    is_deleting: bool,
    /// Oldest first.
    members: Vec<Member>,
    /// Newest first.
    activities: VecDeque<Value>,
    /// Newest first.
    refreshes: VecDeque<refresh::Refresh>,
    /// When Auto Scaling next looks at it.
    next_look: Option<Timestamp>,
    /// When it tries again after a launch has failed.
    retry_at: Option<Timestamp>,
    /// Since when no launch has led to an instance in service.
    troubled_since: Option<Timestamp>,
}

impl Fleet {
    /// Its entry in the inventory.
    pub fn settings(&self) -> Value {
        let mut settings = Value::from(self.options.clone());
        settings["sizes"] = json!([self.min, self.desired, self.max]);
        settings["source"] = self.source.for_inventory();
        settings["subnets"] = json!(self.subnets);
        settings["suspended"] = json!(self.suspended);
        settings
    }

    /// Its part of a group's description.
    pub fn render(&self) -> Value {
        let suspended = self.suspended.iter().map(
            |name| json!({"ProcessName": name, "SuspensionReason": "User suspended the process."}),
        );
        let mut view = self.source.render();
        for (name, value) in &self.options {
            view[name] = value.clone();
        }
        view["DesiredCapacity"] = json!(self.desired);
        view["Instances"] = self.members.iter().map(Member::render).collect();
        view["MaxSize"] = json!(self.max);
        view["MinSize"] = json!(self.min);
        view["Status"] = json!(self.is_deleting.then_some("Delete in progress"));
        view["SuspendedProcesses"] = suspended.collect();
        view
    }

    fn does(&self, process: &str) -> bool {
        !self.suspended.contains(process)
    }

    /// The members that count towards the desired capacity.
    fn staying(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|it| !it.is_leaving())
    }
}

/// The client's group that a call names.
fn find<'a>(cx: &'a Context, input: &Input) -> Result<&'a Fleet> {
    let name = input.required(GROUP)?;
    match cx.world.auto_scaling_groups.get(&cx.key(name)).map(|it| &it.owner) {
        Some(Owner::Client { fleet }) => Ok(fleet),
        Some(Owner::Eks { .. }) => {
            Err(input.invalid(format!("The sandbox cannot do this to {name}, which is EKS's.")))
        }
        None => Err(input.invalid(format!("AutoScalingGroup name not found - {name}"))),
    }
}

/// Changes the client's group of this name, if there is one. `change` gets the two halves apart.
fn edit<T>(
    cx: &mut Context,
    name: &str,
    change: impl FnOnce(&mut Context, &Group, &mut Fleet) -> T,
) -> Option<T> {
    let key = cx.key(name);
    let mut group = cx.world.auto_scaling_groups.get(&key)?.clone();
    let Owner::Client { fleet } = &mut group.owner else { return None };
    let mut fleet = std::mem::take(fleet);
    let result = change(cx, &group, &mut fleet);
    group.owner = Owner::Client { fleet };
    cx.world.auto_scaling_groups.insert(key, group);
    Some(result)
}
