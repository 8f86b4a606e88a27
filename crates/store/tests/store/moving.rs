//! A move between two embedded stores, stopped at every write.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use jiff::Timestamp;
use kedge_api::{Object, OwnerReference, annotations};
use kedge_store::moving::{End, Movable, Move, MoveError};
use kedge_store::sqlite::SqliteStore;
use kedge_store::{Profile, SandboxScope, Standing, Store};
use serde_json::json;

use crate::support::{apply, described, held_role, in_memory_at, role, secret, with_status};

const BORN: i64 = 1000;

fn empty(instance: &str) -> SqliteStore {
    SqliteStore::in_memory(instance, Arc::new(|| Timestamp::from_second(BORN * 2).unwrap()))
}

fn part(kind: &str, owner: Option<&Object>) -> Object {
    let metadata = json!({"namespace": "default", "name": "web"});
    let object =
        json!({"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": kind, "metadata": metadata});
    let mut object: Object = serde_json::from_value(object).unwrap();
    object.metadata.owner_references.extend(owner.map(|owner| OwnerReference {
        kind: owner.kind.clone(),
        uid: owner.metadata.uid.clone().unwrap(),
        ..OwnerReference::default()
    }));
    object
}

/// A role, a Secret, and a deployment with its set and a Machine.
async fn stocked() -> SqliteStore {
    let store = in_memory_at(BORN);
    let mut tern = apply(&store, described(role("tern"), "seabird")).await;
    tern.metadata.finalizers = held_role("tern").metadata.finalizers;
    let tern = store.update(&tern).await.unwrap().unwrap();
    store.update_status(&with_status(tern, "AROA1")).await.unwrap();
    apply(&store, secret("keys")).await;
    let mut deployment = apply(&store, part("MachineDeployment", None)).await;
    let record = json!({"searched": deployment.metadata.uid}).to_string();
    deployment.metadata.annotations.insert(annotations::RECORD.into(), record);
    store.update(&deployment).await.unwrap();
    let set = store.create(&part("MachineSet", Some(&deployment))).await.unwrap();
    store.create(&part("Machine", Some(&set))).await.unwrap();
    store
}

fn between<'m>(source: &'m SqliteStore, target: &'m SqliteStore) -> Move<'m> {
    let (source, target) = (End { store: source, place: "A" }, End { store: target, place: "B" });
    Move { source, target, may_write: &|| true }
}

async fn run(source: &SqliteStore, target: &SqliteStore, writes: usize) -> Result<(), MoveError> {
    let made = AtomicUsize::new(0);
    let may_write = || made.fetch_add(1, Ordering::Relaxed) < writes;
    let moving = Move { may_write: &may_write, ..between(source, target) };
    moving.finish(moving.fill().await?.as_ref()).await
}

async fn may_act(store: &SqliteStore) -> bool {
    let papers = store.papers().await.unwrap();
    papers.standing == Standing::Active && papers.profile.instance.as_str() == "test"
}

async fn assert_whole(store: &SqliteStore) {
    let [keys, machine, deployment, set, tern] = &store.list().await.unwrap()[..] else {
        panic!("{:#?}", store.list().await)
    };
    assert_eq!(keys.body, secret("keys").body);
    assert_eq!(tern.body, with_status(described(role("tern"), "seabird"), "AROA1").body);
    assert_eq!(tern.metadata.finalizers, held_role("tern").metadata.finalizers);
    for (owned, owner) in [(machine, set), (set, deployment)] {
        assert_eq!(Some(&owned.metadata.owner_references[0].uid), owner.metadata.uid.as_ref());
    }
    let record = json!({"searched": deployment.metadata.uid}).to_string();
    assert_eq!(deployment.annotation(annotations::RECORD), Some(record.as_str()));
    assert_eq!(machine.created().map(Timestamp::as_second), Some(BORN));
}

#[tokio::test]
async fn a_move_there_and_back_that_stops_at_any_write_has_one_owner_and_loses_nothing() {
    for writes in 0.. {
        let (first, second, mut stops) = (stocked().await, empty("other"), 0);
        for (source, target) in [(&first, &second), (&second, &first)] {
            match run(source, target, writes).await {
                Err(MoveError::Stopped) => stops += 1,
                ended => ended.unwrap(),
            }
            let is_committed = between(source, target).is_committed().await.unwrap();
            assert_eq!(may_act(source).await, !is_committed, "after {writes} writes");
            assert!(is_committed || !may_act(target).await, "after {writes} writes");
            assert_whole(if is_committed { target } else { source }).await;

            run(source, target, usize::MAX).await.unwrap();
            assert_eq!((may_act(source).await, may_act(target).await), (false, true));
            assert_whole(target).await;
            let left = source.list().await.unwrap();
            assert!(left.len() == 5 && left.iter().all(|it| it.metadata.finalizers.is_empty()));
        }
        if stops == 0 {
            assert!(writes > 10);
            break;
        }
    }
}

#[tokio::test]
async fn what_is_dropped_after_a_move_is_removed_and_does_not_return_with_a_move_back() {
    let (first, second) = (stocked().await, empty("other"));
    run(&first, &second, usize::MAX).await.unwrap();
    assert!(apply(&second, role("tern")).await.spec()["description"].is_null());
    second.delete(&[part("Machine", None).key(), secret("keys").key()]).await.unwrap();
    run(&second, &first, usize::MAX).await.unwrap();
    let back = first.list().await.unwrap();
    assert_eq!((back.len(), &back[2].body["spec"]), (3, role("tern").spec()));
}

#[tokio::test]
async fn a_move_can_be_given_up_only_before_its_commit_point() {
    let (source, target) = (stocked().await, empty("other"));
    let moving = between(&source, &target);
    let copied = moving.fill().await.unwrap();
    apply(&source, role("late")).await;
    let error = moving.finish(copied.as_ref()).await.unwrap_err();
    assert!(error.to_string().contains("changed while it was copied"), "{error}");
    moving.abandon().await.unwrap();
    assert_eq!((may_act(&source).await, may_act(&target).await), (true, false));
    assert_eq!(target.list().await.unwrap(), []);
    assert_eq!(target.papers().await.unwrap().standing, Standing::Active);

    run(&source, &target, usize::MAX).await.unwrap();
    assert!(moving.abandon().await.unwrap_err().to_string().contains("already moved"));
}

#[tokio::test]
async fn an_unsafe_move_is_refused_before_any_write() {
    async fn assert_refused(source: &SqliteStore, target: &SqliteStore, words: &str) {
        let error = run(source, target, 0).await.unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let (source, target) = (stocked().await, empty("other"));
    assert_refused(&source, &source, "the source itself").await;
    apply(&target, role("theirs")).await;
    assert_refused(&source, &target, "already holds Role default/theirs").await;

    let (elsewhere, sandbox) = (in_memory_at(1), empty("other"));
    run(&target, &elsewhere, usize::MAX).await.unwrap();
    assert_refused(&source, &target, "a move of the instance other").await;
    assert_refused(&target, &source, "has moved to").await;
    let scope = SandboxScope { account: "1".into(), region: "r".into() };
    let profile = Profile { instance: "other".parse().unwrap(), sandbox: Some(scope) };
    sandbox.mark(&profile, &Standing::Active).await.unwrap();
    assert_refused(&source, &sandbox, "only one of them is a sandbox").await;

    source.delete(&[role("tern").key()]).await.unwrap();
    assert_refused(&source, &empty("other"), "Role default/tern is being deleted").await;
}
