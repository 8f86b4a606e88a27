//! The embedded store on a full disk and with a damaged file, and what the cloud sees of that.
//!
//! A limit on the size of files stands in for the full disk, since it needs no root.
#![cfg(target_os = "linux")]

use std::fs;

use crate::support::manifests::{Manifest, role};
use crate::support::{KEDGE, Process, Server, User, eventually};

/// Room for SQLite's index and for what a command prints, and less than the log of a busy store.
const LITTLE_ROOM: &str = "33000";

/// Starts `kedge` so that a write past the limit fails, and does not end the process.
fn start(user: &User, limit: &str, line: &str) -> Process {
    let script = format!("trap '' XFSZ; exec prlimit --fsize={limit}: \"$0\" {line}");
    Process::start(user.program("sh").args(["-c", &script, KEDGE]))
}

fn limit(user: &User, process: &Process, limit: &str) {
    let flags = [format!("--pid={}", process.id()), format!("--fsize={limit}:")];
    Process::start(user.program("prlimit").args(flags)).finish().ok();
}

#[test]
fn without_room_nothing_is_half_stored_and_a_backup_says_that_it_is_incomplete() {
    let server = Server::start();
    let user = server.user();
    user.apply(&[role("tern").annotated("example.com/bulk", &"x".repeat(40_000))]);
    let (stored, mutations) = (user.get("roles"), server.mutations());

    user.declare(&Vec::from_iter((0..30).map(|number| role(&format!("r{number}")))));
    let apply = start(&user, LITTLE_ROOM, "apply --yes -f app.json").finish();
    apply.exits(1).says("state/kedge.db").says("that the disk has room");
    let backup = start(&user, "100000", "backup monday").finish();
    backup.fails_with("monday/kedge.db").says("is incomplete");
    assert_eq!((user.get("roles"), server.mutations()), (stored, mutations));
}

#[test]
fn a_controller_takes_no_step_that_it_cannot_record_and_goes_on_once_there_is_room() {
    let server = Server::start();
    let user = server.user();
    let mut controller = start(&user, "unlimited", "controller");
    controller.await_text("running the engine");
    user.apply(&[role("tern")]);
    let mutations = server.mutations();

    limit(&user, &controller, LITTLE_ROOM);
    user.declare(&[role("auk")]);
    let apply = user.start("apply --yes -f app.json");
    controller.await_text("that the disk has room");
    assert_eq!(server.mutations(), mutations);

    limit(&user, &controller, "unlimited");
    apply.finish().ok();
    assert_eq!(server.resources().len(), 2);
}

#[test]
fn an_apply_whose_disk_fills_on_the_way_says_so_and_resumes() {
    let server = Server::start();
    let user = server.user();
    server.inject(&serde_json::json!({"effect": "accessDenied", "operation": "CreateRole"}));
    user.declare(&[role("tern")]);
    let apply = start(&user, "unlimited", "apply --yes -f app.json");
    eventually("a first try", || server.mutations().pop());
    limit(&user, &apply, LITTLE_ROOM);
    server.lift_faults();
    apply.finish().exits(1).says("that the disk has room").says("run the same command again");
    user.run("apply --yes -f app.json").ok();
    assert_eq!(server.resources().len(), 1);
}

#[test]
fn one_flipped_bit_stops_a_controller_and_every_command_before_the_cloud_hears_of_it() {
    let server = Server::start();
    let user = server.user();
    user.apply(&[role("tern").with("maxSessionDuration", 7200)]);
    let mutations = server.mutations();

    let controller = user.controller("--resync 1s");
    let mut bytes = fs::read(user.path("state/kedge.db")).unwrap();
    for at in 0..bytes.len() {
        if bytes[at..].starts_with(br#""maxSessionDuration":7200"#) {
            bytes[at + 21] ^= 1;
        }
    }
    let mut file = fs::File::options().write(true).open(user.path("state/kedge.db")).unwrap();
    std::io::Write::write_all(&mut file, &bytes).unwrap();

    let damage = "state/kedge.db is damaged (Role default/tern is not as it was written); restore";
    controller.finish().exits(1).says(damage);
    for line in ["status", "apply --yes -f app.json", "delete --yes role tern", "controller"] {
        user.run(line).fails_with(damage);
    }
    assert_eq!(server.mutations(), mutations);
}
