//! The record of what clients did that hurt a cluster.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::state::{Row, World};

/// One such deed, in words.
#[derive(Clone, Serialize, Deserialize)]
pub struct Hazard(pub String);

impl Row for Hazard {}

pub fn record(world: &mut World, now: Timestamp, what: &str) {
    let key = format!("{:012}", world.next_serial());
    world.hazards.insert(key, Hazard(format!("{now:.0} {what}")));
}

/// Does something for a client, and records what it costs.
pub fn watch<T>(
    world: &mut World,
    now: Timestamp,
    deed: &str,
    run: impl FnOnce(&mut World) -> T,
) -> T {
    let (quorate, connected) = (quorate(world), connected(world, true));
    let result = run(world);
    let (still_quorate, cut_off) = (self::quorate(world), self::connected(world, false));
    if quorate.iter().any(|it| !still_quorate.contains(it)) {
        record(world, now, &format!("{deed} cost etcd its quorum"));
    }
    for name in connected.iter().filter(|it| cut_off.contains(it)) {
        record(
            world,
            now,
            &format!("{deed} left the API server on {name} with no live etcd endpoint"),
        );
    }
    result
}

fn quorate(world: &World) -> Vec<u64> {
    world.etcds.under("").filter(|it| it.has_quorum(world)).map(|it| it.id).collect()
}

/// The live machines whose API servers do, or do not, know a live member of their external etcd.
fn connected(world: &World, wanted: bool) -> Vec<String> {
    let alive = world.guests.under("").filter(|it| it.is_alive());
    let chosen = alive.filter(|guest| {
        let external = guest.api_server.as_ref().filter(|it| !it.external_etcd.is_empty());
        external.is_some_and(|server| {
            let etcd = guest.etcd(world);
            etcd.is_some_and(|it| it.answers_at(&server.external_etcd, world)) == wanted
        })
    });
    chosen.map(|it| it.name.clone()).collect()
}
