//! The promise, under seeded edits and faults, and through crashes.

use std::collections::BTreeSet;
use std::time::Duration;

use kedge_api::kinds::{self, Kind};
use kedge_sim::capi::Eks;
use kedge_sim::crashes::{self, Example};
use kedge_sim::workers::Workers;
use kedge_sim::{Campaign, Genre, KEPT, Pool, Strike, fleet_of};
use kedge_store::Mode;

use crate::support::*;

/// These run twice.
const REPLAYED: [u64; 2] = [7, 4];

const ACK: [u64; 11] = [1, 2, 3, 5, 6, 9, 10, 11, 13, 14, 15];
const POOLS: [u64; 3] = [12, 44, 60];
const ANYWHERE: u64 = 48;

/// Other tests run beside these in the same process, so its CPU time says nothing of a hang.
const POOL: Pool = Pool { jobs: 1, patience: Duration::MAX };

/// A story of machines is dear, so this is the first that has all of their kinds.
fn machines() -> u64 {
    let kinds =
        ["AWSMachinePool", "EKSConfigTemplate", "Machine", "MachineHealthCheck", "MachineSet"];
    let has_all = |fleet: Vec<Manifest>| {
        kinds.iter().all(|kind| fleet.iter().any(|it| it.object().kind == *kind))
    };
    (0..).find(|seed| Genre::of(*seed) == Genre::Machines && has_all(fleet_of(*seed))).unwrap()
}

fn keeps_the_promise(seeds: impl IntoIterator<Item = u64>) -> Campaign {
    let mut failures = String::new();
    let campaign = Campaign::run(POOL, seeds, |seed, broken| {
        failures += &format!("{broken}\n  cargo run -p kedge-sim -- replay {seed}\n");
    });
    assert!(failures.is_empty(), "{failures}");
    campaign
}

#[test]
fn the_promise_holds_for_ack_under_every_fault() {
    let campaign = keeps_the_promise(ACK);
    assert!(Strike::ALL.iter().all(|(strike, _)| campaign.count(*strike) > 0), "{campaign}");
}

#[test]
fn the_promise_holds_for_managed_pools() {
    keeps_the_promise(POOLS);
}

#[test]
fn the_promise_holds_for_machines() {
    keeps_the_promise([machines()]);
}

#[test]
fn the_promise_holds_for_eks_anywhere() {
    keeps_the_promise([ANYWHERE]);
}

#[test]
fn the_promise_holds_for_the_cheap_seeds_that_once_broke_it() {
    let seeds = KEPT.iter().map(|(seed, _)| *seed);
    keeps_the_promise(seeds.filter(|seed| Genre::of(*seed) == Genre::Ack));
}

#[test]
fn every_example_is_known_to_the_crashes() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
    let files = BTreeSet::from_iter(files.map(|it| it.unwrap().file_name().into_string().unwrap()));
    assert_eq!(files, Example::ALL.map(|it| format!("{it}.yaml")).into());
}

#[test]
fn the_smaller_examples_recover_from_a_sample_of_their_crashes() {
    // The life of each of the others costs more than all of this.
    for (example, every) in [(Example::Eks, 10), (Example::ClusterApi, 40)] {
        let counts = crashes::run(POOL, example, every, |failure| panic!("{example} {failure}"));
        assert!(counts.iter().all(|it| it.tried() > 0), "{example} has too few crashes");
    }
}

#[tokio::test(start_paused = true)]
async fn the_seeds_have_every_kind_that_kedge_manages() {
    // EKS Anywhere's manifests are only the first of its objects.
    let parts = running(&fleet_of(ANYWHERE)).await.objects().await;
    let seeds = [&REPLAYED[..], &ACK, &POOLS, &[machines(), ANYWHERE]].concat();
    let kinds = seeds.into_iter().flat_map(fleet_of).map(|it| it.key());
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
        let outcome = kedge_sim::replay(seed);
        assert_eq!(outcome.verdict, Ok(()), "cargo run -p kedge-sim -- replay {seed}");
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

#[tokio::test(start_paused = true)]
async fn machines_always_come_up_with_the_same_trace() {
    for fleet in [fleet_of(8), fleet_of(ANYWHERE)] {
        let trace = async || {
            let mut stage = crate::deployments::with_profile();
            stage.apply(&fleet).await;
            stage.pass(minutes(16)).await;
            stage.trace()
        };
        let (first, again) = (trace().await, trace().await);
        assert_eq!(first.iter().zip(&again).find(|(first, again)| first != again), None);
        assert!(first.iter().any(|it| it.contains("RunInstances") || it.contains("CloneVM_Task")));
    }
}
