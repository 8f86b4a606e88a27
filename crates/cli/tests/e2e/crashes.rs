//! `kill -9` at moments that a seed picks. `KEDGE_KILL_SEED` tries other seeds.

use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::{Process, Server, User, eventually};

const APPLY: &str = "apply --yes --instance prod -f examples/eks.yaml";
const DELETE: &str = "delete --yes -f examples/eks.yaml";

/// After this many kills, a command is left to finish.
const MOST_KILLS: usize = 12;

/// Runs `test` for some seeds side by side, in threads named after them.
fn for_seeds(count: u64, test: impl Fn(&mut StdRng) + Sync) {
    let first = std::env::var("KEDGE_KILL_SEED").map_or(0, |seed| seed.parse().unwrap());
    let test = &test;
    std::thread::scope(|scope| {
        for seed in first..first + count {
            let thread = std::thread::Builder::new().name(format!("seed {seed}"));
            thread.spawn_scoped(scope, move || test(&mut StdRng::seed_from_u64(seed))).unwrap();
        }
    });
}

/// Starts a command again and again, killing it whenever `wait` returns, until it ends by itself.
fn run_through_kills(user: &User, line: &str, mut wait: impl FnMut(&mut Process)) {
    let mut kills = 0;
    while kills < MOST_KILLS {
        let mut process = user.start(line);
        wait(&mut process);
        if !process.is_running() {
            process.finish().ok();
            break;
        }
        kills += 1;
    }
    println!("{:?}: {kills} kills of {line}", std::thread::current().name());
    assert!(kills > 0, "it finished before the first kill");
    user.run(line).ok();
}

/// The world that the example makes when nothing goes wrong.
fn undisturbed() -> Value {
    let server = Server::start();
    server.user().run(APPLY).ok();
    assert_eq!(server.resources().len(), 7);
    server.world()
}

fn assert_store_is_empty(user: &User) {
    assert_eq!(user.run("status -o json").ok().json(), json!({"objects": []}));
}

#[test]
fn kills_just_after_a_change_over_http_duplicate_and_leak_nothing() {
    let expected = undisturbed();
    for_seeds(3, |rng| {
        let server = Server::start();
        let user = server.user();
        let mut after_a_change = |process: &mut Process| {
            let (mut seen, mut changes) = (server.calls().len(), rng.random_range(1..=3));
            eventually("a change", || {
                let calls = server.calls_after(seen);
                seen += calls.len();
                changes -= calls.iter().filter(|call| call.mutating).count() as i64;
                (changes <= 0 || !process.is_running()).then_some(())
            });
            std::thread::sleep(Duration::from_micros(rng.random_range(0..20_000)));
        };
        run_through_kills(&user, APPLY, &mut after_a_change);
        assert_eq!(server.world(), expected);
        let mutations = server.mutations();
        assert!(!mutations.iter().any(|it| it.starts_with("Delete")), "{mutations:#?}");

        run_through_kills(&user, DELETE, &mut after_a_change);
        assert_eq!(server.resources(), []);
        assert_store_is_empty(&user);
    });
}

#[test]
fn kills_at_any_moment_of_a_rehearsal_duplicate_and_leak_nothing() {
    let apply = format!("{APPLY} --sandbox");
    let calm = User::offline();
    calm.run(&apply).ok();
    assert_eq!(calm.rehearsal().resources().len(), 7);
    for_seeds(4, |rng| {
        let user = User::offline();
        // Short lives at first, to hit the making of the store too. The sandbox's delays alone
        // keep either command running for longer than the first.
        let mut run = |line| {
            let mut longest = 100;
            run_through_kills(&user, line, |_| {
                std::thread::sleep(Duration::from_millis(rng.random_range(0..longest)));
                longest += 150;
            });
        };
        run(&apply);
        assert_eq!(user.rehearsal().world(), calm.rehearsal().world());
        run(DELETE);
        assert_eq!(user.rehearsal().resources(), []);
        assert_store_is_empty(&user);
    });
}
