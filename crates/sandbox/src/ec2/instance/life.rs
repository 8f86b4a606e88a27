//! The states that an instance goes through.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::{GROUP_TAG, Instance, State, boot};
use crate::autoscaling;
use crate::context::Context;
use crate::ec2::{Interface, Origin, Volume, derived_id};
use crate::state::Event;

const START: SignedDuration = SignedDuration::from_secs(20);
const KERNEL: SignedDuration = SignedDuration::from_secs(25);
const SHUTDOWN: SignedDuration = SignedDuration::from_secs(30);
const AFTERLIFE: SignedDuration = SignedDuration::from_hours(1);

/// Something that happens later to an instance.
#[derive(Clone, Serialize, Deserialize)]
pub enum Step {
    Started,
    Boots(boot::Stage),
    Terminated,
    Forgotten,
}

pub(super) fn later(cx: &mut Context, id: &str, delay: SignedDuration, step: Step) {
    cx.after(delay, Event::Instance(cx.key(id), step));
}

pub(super) fn begin(cx: &mut Context, id: &str) {
    later(cx, id, START, Step::Started);
}

/// Starts to terminate an instance, unless that has begun.
pub fn end(cx: &mut Context, id: &str) -> Option<()> {
    leave(cx, id, State::ShuttingDown)?;
    later(cx, id, SHUTDOWN, Step::Terminated);
    Some(())
}

/// Stops an instance, unless it is terminating.
pub fn halt(cx: &mut Context, id: &str) -> Option<()> {
    leave(cx, id, State::Stopped)
}

fn leave(cx: &mut Context, id: &str, state: State) -> Option<()> {
    let (now, place) = (cx.now(), cx.place());
    let instance = cx.world.item_mut::<Instance>(&place, id).filter(|it| !it.state.is_ending())?;
    instance.state = state;
    if let Some(kubelet) = &mut instance.kubelet {
        kubelet.silent_since.get_or_insert(now);
    }
    if let Some(group) = instance.tags.get(GROUP_TAG).cloned() {
        autoscaling::notice_loss(cx, &group);
    }
    Some(())
}

impl Step {
    pub fn happen(self, cx: &mut Context, id: &str) -> Option<()> {
        let (state, place) = (cx.get::<Instance>(id)?.state, cx.place());
        match self {
            Self::Started if state == State::Pending => {
                cx.world.item_mut::<Instance>(&place, id)?.state = State::Running;
                later(cx, id, KERNEL, Self::Boots(boot::Stage::UserData));
            }
            Self::Boots(stage) if state == State::Running => boot::advance(cx, id, stage)?,
            Self::Started | Self::Boots(_) => {}
            Self::Terminated => {
                let instance = cx.world.item_mut::<Instance>(&place, id)?;
                instance.state = State::Terminated;
                let disks = std::mem::take(&mut instance.disks);
                release(cx, id, &disks);
                later(cx, id, AFTERLIFE, Self::Forgotten);
            }
            Self::Forgotten => {
                let key = cx.key(id);
                let instance = cx.world.instances.remove(&key)?;
                cx.world.past_instances.insert(key, crate::Instance::of(&instance));
            }
        }
        Some(())
    }
}

/// Deletes the interface and the volumes that go with an instance, and detaches the others.
fn release(cx: &mut Context, id: &str, disks: &[(String, String)]) {
    let place = cx.place();
    cx.discard::<Interface>(&derived_id("eni", id));
    let held = cx.all::<Interface>().filter(|it| it.holder.as_deref() == Some(id));
    for interface in held.map(|it| it.id.clone()).collect::<Vec<_>>() {
        if let Some(interface) = cx.world.item_mut::<Interface>(&place, &interface) {
            interface.holder = None;
        }
    }
    for (_, volume) in disks {
        match cx.world.item_mut::<Volume>(&place, volume).filter(|it| it.outlives_instance) {
            Some(kept) => (kept.instance, kept.origin) = (None, Origin::Client),
            None => cx.discard::<Volume>(volume),
        }
    }
}
