//! The embedded store, as commands meet it.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::manifests::role;
use crate::support::{KEDGE, Process, Server, User};

fn with_a_sandbox_store(flags: &str) -> User {
    let user = User::offline();
    user.declare(&[role("tern")]);
    user.run(&format!("apply --sandbox -f app.json {flags}")).ok();
    user
}

#[test]
fn all_state_is_private_whatever_the_umask() {
    let user = User::offline();
    let line = ["-c", "umask 0; exec \"$0\" controller --sandbox", KEDGE];
    let mut controller = Process::start(user.program("sh").args(line));
    controller.await_text("running the engine");
    user.apply(&[role("tern")]);

    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(user.path("state")), 0o700);
    assert!(user.path("state/kedge.db-wal").exists() && user.path("state/sandbox.jsonl").exists());
    for file in fs::read_dir(user.path("state")).unwrap().map(|entry| entry.unwrap().path()) {
        assert_eq!(mode(file.clone()), 0o600, "{}", file.display());
    }
}

#[test]
fn a_newer_format_is_refused_and_left_as_it_is() {
    let user = with_a_sandbox_store("");
    let raise = "import sqlite3; db = sqlite3.connect('state/kedge.db'); \
                 db.execute('PRAGMA user_version = 99'); db.close()";
    Process::start(user.program("python3").args(["-c", raise])).finish().ok();
    let files = user.files();
    for line in ["status", "get role", "apply -f app.json", "delete role tern", "controller"] {
        user.run(line).fails_with("has format 99, which is newer").says("upgrade Kedge");
    }
    assert!(user.files() == files);
}

#[test]
fn the_instance_name_is_fixed_at_first_use() {
    let user = with_a_sandbox_store("--instance prod");
    let owner = &user.rehearsal().resources()[0].tags["kedge/owner"];
    assert_eq!(owner, "prod/iam.services.k8s.aws/Role/default/tern");
    user.run("apply -f app.json --instance test").fails_with("is the instance prod");
}

#[test]
fn a_generated_instance_name_is_shown() {
    let user = User::offline();
    user.declare(&[role("tern")]);
    let apply = user.run("apply --sandbox -f app.json").ok();
    let owner = &user.rehearsal().resources()[0].tags["kedge/owner"];
    apply.says(&format!("as the instance {}.", owner.split('/').next().unwrap()));
}

#[test]
fn sandbox_and_real_state_never_mix() {
    let server = Server::start();
    let (rehearser, operator) = (server.user(), server.user());
    rehearser.declare(&[role("tern")]);
    rehearser.run("apply --sandbox -f app.json").ok();
    rehearser.apply(&[role("auk")]);
    assert_eq!((rehearser.rehearsal().resources().len(), server.calls()), (2, vec![]));

    operator.apply(&[role("tern")]);
    operator.run("apply --sandbox -f app.json").fails_with("cannot be used with --sandbox");
}
