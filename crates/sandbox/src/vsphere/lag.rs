//! A stale read of a vCenter. Its inventory is its own, but it hears from the hosts what runs.

use jiff::{SignedDuration, Timestamp};

use crate::state::{AnyTable, World};

/// Gives VMs the power state and the guests that they had so long ago.
pub fn lag_behind_hosts(world: &mut World, now: Timestamp, lag: SignedDuration) {
    world.machines.rewind(now, lag);
    let earlier =
        Vec::from_iter(world.machines.entries("").map(|(key, it)| (key.clone(), it.booted)));
    world.machines.roll_back();
    for (key, booted) in earlier {
        world.machines.get_mut(&key).into_iter().for_each(|it| it.booted = booted);
    }
    world.guests.rewind(now, lag);
}

/// Undoes that.
pub fn catch_up_with_hosts(world: &mut World) {
    world.machines.roll_back();
    world.guests.roll_back();
}
