//! The promise, under seeded edits and faults.

use std::collections::BTreeSet;
use std::ops::Range;

use kedge_api::kinds::{self, Kind};
use kedge_sim::capi::Eks;
use kedge_sim::workers::Workers;
use kedge_store::Mode;

use crate::support::*;

/// One of each dialect. They run twice in a test of their own, and so in no other.
const REPLAYED: [u64; 3] = [7, 4, 152];

fn keeps_the_promise(seeds: Range<u64>) {
    let failure = |seed| {
        let broken = kedge_sim::simulate(seed).verdict.err()?;
        Some(format!("{broken}\n  replay: cargo run -p kedge-sim -- {seed}"))
    };
    let failures: Vec<_> = seeds.filter(|it| !REPLAYED.contains(it)).filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Several tests, so that they run side by side.
macro_rules! seeds {
    ($($name:ident: $seeds:expr),*) => {
        $(#[test] fn $name() { keeps_the_promise($seeds) })*
    };
}

seeds!(
    the_promise_holds_for_seeds_000_to_024: 0..25,
    the_promise_holds_for_seeds_025_to_049: 25..50,
    the_promise_holds_for_seeds_050_to_074: 50..75,
    the_promise_holds_for_seeds_075_to_099: 75..100,
    the_promise_holds_for_seeds_100_to_124: 100..125,
    the_promise_holds_for_seeds_125_to_149: 125..150,
    the_promise_holds_for_seeds_150_to_174: 150..175,
    the_promise_holds_for_seeds_175_to_199: 175..200
);

#[tokio::test(start_paused = true)]
async fn the_seeds_have_every_kind_that_kedge_manages() {
    // EKS Anywhere's manifests are only the first of its objects.
    let parts = running(&kedge_sim::fleet_of(0)).await.objects().await;
    let kinds = (0..200).flat_map(kedge_sim::fleet_of).map(|it| it.key());
    let kinds = kinds.chain(parts.iter().map(|it| it.key()));
    let kinds = BTreeSet::from_iter(kinds.filter_map(|key| Some(kinds::of(&key)?.full_name())));
    let missing = kinds::managed().map(Kind::full_name).filter(|it| !kinds.contains(it));
    assert_eq!(Vec::from_iter(missing), [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn the_count_of_machines_objects_to_a_roll_that_is_bolder_than_its_manifest() {
    let (eks, workers, mut stage) = (Eks::new("tern"), Workers::new("web", "tern"), Stage::new(0));
    let profile = format!("arn:aws:iam::{ACCOUNT}:instance-profile/{}", Workers::PROFILE);
    stage.sandbox.assume_instance_profile_exists(&profile).unwrap();
    stage.count_machines("tern");
    converge(&mut stage, eks.all().into_iter().chain(workers.all())).await;
    assert_eq!(stage.objections(), NONE);

    // Written past the stage, so that the count goes by the earlier manifest.
    let bold = (workers.with("replicas", 3).launching("instanceType", "m6i.large"))
        .with("rollout.strategy.type", "RollingUpdate")
        .with("rollout.strategy.rollingUpdate", json!({"maxUnavailable": 3}));
    stage.store().apply(&bold.all().map(|it| it.object().clone()), Mode::Write).await.unwrap();
    stage.until_ready().await.unwrap();
    let objections = stage.objections().join("\n");
    assert!(objections.contains("makes 3 Machines of 2"), "{objections}");
    assert!(objections.contains("leaves 0 Nodes of 1"), "{objections}");
}

#[test]
fn a_seed_always_gives_the_same_trace() {
    let [ack, capi, machines] = REPLAYED.map(|seed| {
        let [first, again] = [seed; 2].map(kedge_sim::simulate).map(|outcome| {
            assert_eq!(outcome.verdict, Ok(()), "replay: cargo run -p kedge-sim -- {seed}");
            outcome.trace
        });
        assert_eq!(first.iter().zip(&again).find(|(first, again)| first != again), None);
        assert_eq!(first.len(), again.len());
        first
    });
    assert!(ack != capi && capi != machines);
}
