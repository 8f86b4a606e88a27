//! What stops a command before it starts. None of it may leave anything behind.

use serde_json::json;

use crate::support::manifests::{Manifest, role};
use crate::support::{CLOSED_PORT, Server, User, each};

/// Each command that needs AWS fails with one line, and makes no store.
#[track_caller]
fn assert_refused(user: &User, unset: &[&str], sentence: &str) {
    let (files, unset) = (user.files(), Vec::from_iter(unset.iter().map(|name| (*name, None))));
    for line in ["plan -f examples", "apply --yes -f examples", "status --orphans"] {
        user.run_with(&unset, line).fails_with(sentence);
    }
    assert!(user.files() == files);
}

#[test]
fn missing_credentials_get_one_sentence() {
    let keys = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"];
    assert_refused(&User::offline(), &keys, "no AWS credentials were found: set AWS_PROFILE");
}

#[test]
fn a_missing_region_gets_one_sentence() {
    let regions = ["AWS_REGION", "AWS_DEFAULT_REGION"];
    assert_refused(&User::offline(), &regions, "no AWS region is configured: set AWS_REGION");
}

#[test]
fn an_unreachable_endpoint_gets_one_sentence() {
    assert_refused(&User::offline(), &[], &format!("cannot reach AWS at {CLOSED_PORT}"));
}

#[test]
fn rejected_credentials_get_one_sentence() {
    let server = Server::start();
    server.inject(&json!({"effect": "accessDenied", "service": "sts"}));
    assert_refused(&server.user(), &[], "AWS does not accept the credentials");
}

#[test]
fn one_invalid_object_keeps_all_from_being_stored() {
    let server = Server::start();
    let user = server.user();
    user.declare(&[role("good"), role("bad").with("maxSessionDuration", "long")]);
    let files = user.files();
    let apply = user.run("apply --yes -f app.json -o json").exits(1).says("nothing was changed");
    assert_eq!(each(&apply.says("app.json:").json()["findings"], "/code"), ["wrong-type"]);
    assert!(user.files() == files);
    assert_eq!(server.calls(), []);
}

#[test]
fn off_a_terminal_a_real_change_needs_yes() {
    let server = Server::start();
    let user = server.user();
    user.declare(&[role("tern")]);
    let files = user.files();
    let refusal = user.run("apply -f app.json").exits(1).prints("Plan: 1 to create.");
    let store = user.path("state").display().to_string();
    refusal.says("needs --yes").says("account 123456789012 in us-west-2").says(&store);
    assert!(user.files() == files);
    assert_eq!(server.mutations(), [""; 0]);

    user.run("apply --yes -f app.json").ok();
    user.run("apply -f app.json").ok().prints("No changes.");
    user.run("delete role tern").exits(1).says("needs --yes");
    user.run("status").ok();
    assert_eq!(server.resources().len(), 1);
}
