//! How the embedded store treats objects, beyond the contract.

use kedge_api::Object;
use kedge_store::{Change, Error, Mode, Store};
use serde_json::{Value, json};

use crate::support::{apply, described, held_role, in_memory_at, next, on_disk, reset, role};

#[tokio::test]
async fn applying_an_object_takes_its_deletion_back() {
    let store = in_memory_at(0);
    let first = apply(&store, held_role("a")).await;
    store.delete(&[first.key()]).await.unwrap();
    let again = apply(&store, held_role("a")).await;
    assert!(!again.is_deleting());
    assert_eq!((again.metadata.uid, again.metadata.generation), (first.metadata.uid, Some(3)));
}

#[tokio::test]
async fn an_object_that_is_only_referred_to_keeps_the_status_of_its_manifest() {
    let store = in_memory_at(0);
    for id in ["subnet-1", "subnet-2"] {
        let subnet = json!({
            "apiVersion": "ec2.services.k8s.aws/v1alpha1", "kind": "Subnet",
            "metadata": {"namespace": "default", "name": "a"}, "status": {"subnetID": id},
        });
        let stored = apply(&store, serde_json::from_value(subnet).unwrap()).await;
        assert_eq!(stored.status()["subnetID"], id);
    }
}

#[tokio::test]
async fn what_could_not_be_read_back_is_refused() {
    let with = |name: &str, value| {
        let mut role = role("a");
        role.body.insert(name.into(), value);
        vec![role]
    };
    let deep = (0..200).fold(Value::Null, |inner, _| json!([inner]));
    for manifests in [with("spec", deep), with("kind", "Role".into()), vec![role("a"), role("a")]] {
        let result = in_memory_at(0).apply(&manifests, Mode::Write).await;
        assert!(matches!(result, Err(Error::Refused { .. })), "{result:?}");
    }
}

#[test]
fn a_store_in_memory_needs_no_runtime_and_depends_only_on_its_clock() {
    let run =
        |second| -> Object { futures::executor::block_on(apply(&in_memory_at(second), role("a"))) };
    assert_eq!(run(7), run(7));
    assert_ne!(run(7).metadata.uid, run(8).metadata.uid);
}

#[tokio::test]
async fn a_watcher_too_far_behind_starts_again() {
    let store = in_memory_at(0);
    let mut watch = store.watch();
    assert_eq!(next(&mut watch).await, Change::Reset(vec![]));
    let roles: Vec<_> = (0..2100).map(|number| role(&format!("r{number}"))).collect();
    store.apply(&roles, Mode::Write).await.unwrap();
    store.delete(&roles[1..].iter().map(Object::key).collect::<Vec<_>>()).await.unwrap();
    assert_eq!(next(&mut watch).await, reset(&store.list().await.unwrap()));
}

#[tokio::test]
async fn a_watch_sees_the_writes_of_another_connection() {
    let folder = tempfile::tempdir().unwrap();
    let writer = on_disk(folder.path());
    let mut watch = on_disk(folder.path()).watch();
    assert_eq!(next(&mut watch).await, Change::Reset(vec![]));
    let (change, written) = tokio::join!(next(&mut watch), apply(&writer, role("a")));
    assert_eq!(change, Change::Put(written.into()));
}

#[tokio::test]
async fn of_several_writers_from_one_version_exactly_one_wins() {
    let folder = tempfile::tempdir().unwrap();
    let object = apply(&on_disk(folder.path()), role("a")).await;
    let edit = async |text| on_disk(folder.path()).update(&described(object.clone(), text)).await;
    let results = futures::future::join_all(["1", "2", "3", "4"].map(edit)).await;
    let errors: Vec<_> = results.into_iter().filter_map(Result::err).collect();
    assert_eq!(errors, vec![Error::Conflict(object.key()); 3]);
}
