//! The promise, under seeded edits and faults.

use std::collections::BTreeSet;

use kedge_api::kinds::{self, Kind};
use kedge_sim::capi::Eks;
use kedge_sim::workers::Workers;
use kedge_store::Mode;

use crate::support::*;

/// One of each sort of story. They run twice.
const REPLAYED: [u64; 4] = [7, 4, 8, 16];

const ACK: [u64; 11] = [1, 2, 3, 5, 6, 9, 10, 11, 13, 14, 15];
const POOLS: [u64; 3] = [12, 44, 60];
const MACHINES: [u64; 2] = [24, 72];
const ANYWHERE: [u64; 1] = [0];

fn keeps_the_promise(seeds: &[u64]) {
    let failure = |seed: &u64| {
        let broken = kedge_sim::simulate(*seed).verdict.err()?;
        Some(format!("{broken}\n  replay: cargo run -p kedge-sim -- {seed}"))
    };
    let failures = Vec::from_iter(seeds.iter().filter_map(failure));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_promise_holds_for_ack() {
    keeps_the_promise(&ACK);
}

#[test]
fn the_promise_holds_for_managed_pools() {
    keeps_the_promise(&POOLS);
}

#[test]
fn the_promise_holds_for_machines() {
    keeps_the_promise(&MACHINES);
}

#[test]
fn the_promise_holds_for_eks_anywhere() {
    keeps_the_promise(&ANYWHERE);
}

#[tokio::test(start_paused = true)]
async fn the_seeds_have_every_kind_that_kedge_manages() {
    // EKS Anywhere's manifests are only the first of its objects.
    let parts = running(&kedge_sim::fleet_of(ANYWHERE[0])).await.objects().await;
    let seeds = [&REPLAYED[..], &ACK, &POOLS, &MACHINES, &ANYWHERE].concat();
    let kinds = seeds.into_iter().flat_map(kedge_sim::fleet_of).map(|it| it.key());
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
    let trace = |seed| {
        let outcome = kedge_sim::simulate(seed);
        assert_eq!(outcome.verdict, Ok(()), "replay: cargo run -p kedge-sim -- {seed}");
        outcome.trace
    };
    let traces = REPLAYED.map(|seed| {
        let (first, again) = std::thread::scope(|scope| {
            let again = scope.spawn(|| trace(seed));
            (trace(seed), again.join().unwrap())
        });
        assert_eq!(first.iter().zip(&again).find(|(first, again)| first != again), None);
        assert_eq!(first.len(), again.len());
        first
    });
    assert_eq!(BTreeSet::from(traces).len(), REPLAYED.len());
}
