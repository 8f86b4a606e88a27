//! On a terminal: the question, and the live tree.

use crate::support::manifests::role;
use crate::support::{KEDGE, Process, Server, User};

/// Runs a shell command, in which `$0` is `kedge`, on a pseudo-terminal of 80 by 24.
fn on_a_terminal(user: &User, line: &str) -> Process {
    let spawn = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
    let line = format!("stty cols 80 rows 24; {line}");
    let mut command = user.program("python3");
    Process::start(command.env("TERM", "xterm").args(["-c", spawn, "sh", "-c", &line, KEDGE]))
}

#[test]
fn a_real_change_waits_for_a_yes_even_if_the_manifests_come_through_a_pipe() {
    let server = Server::start();
    let user = server.user();
    user.declare(&[role("tern")]);
    let answer = |line, answer| {
        let mut apply = on_a_terminal(&user, line);
        apply.await_text("[y/N]");
        apply.send(answer);
        apply.finish().prints("account 123456789012 in us-west-2")
    };
    answer("\"$0\" apply -f app.json", "\n").exits(1).prints("nothing was changed");
    assert!(server.mutations().is_empty() && !user.path("state").exists());
    answer("cat app.json | \"$0\" apply -f -", "y\n").ok();
    assert_eq!(server.resources().len(), 1);
}

#[test]
fn a_store_that_a_controller_makes_while_the_question_is_open_is_used() {
    let server = Server::start();
    let user = server.user();
    user.declare(&[role("tern")]);
    let mut apply = on_a_terminal(&user, "\"$0\" apply -f app.json");
    apply.await_text("[y/N]");
    let _controller = user.controller("--instance prod");
    apply.send("y\n");
    apply.finish().ok();
    assert!(server.resources()[0].tags["kedge/owner"].starts_with("prod/"));
}

#[test]
fn the_example_is_redrawn_in_place_and_fits_80_columns() {
    let user = User::offline();
    let line = "\"$0\" apply --sandbox -f examples/eks.yaml --state s";
    let apply = on_a_terminal(&user, line).finish().ok().prints("progressing for").prints("\x1b[J");
    for line in console::strip_ansi_codes(&apply.stdout).split(['\r', '\n']) {
        assert!(line.chars().count() <= 80, "too wide: {line}");
    }
}
