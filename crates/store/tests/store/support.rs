//! Objects and stores for the tests.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use futures::StreamExt;
use futures::stream::BoxStream;
use jiff::Timestamp;
use kedge_api::{Object, Packed};
use kedge_store::sqlite::SqliteStore;
use kedge_store::{Change, Mode, Profile, Store};
use serde_json::json;

pub const FINALIZER: &str = "finalizers.iam.services.k8s.aws/Role";

thread_local! {
    /// Where this test's objects go. Tests that share an API server each have their own.
    pub static NAMESPACE: RefCell<String> = RefCell::new("default".into());
}

pub fn role(name: &str) -> Object {
    serde_json::from_value(json!({
        "apiVersion": "iam.services.k8s.aws/v1alpha1",
        "kind": "Role",
        "metadata": {"namespace": NAMESPACE.with_borrow(String::clone), "name": name},
        "spec": {"name": name, "assumeRolePolicyDocument": "{}"},
    }))
    .unwrap()
}

pub fn secret(name: &str) -> Object {
    serde_json::from_value(json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"namespace": NAMESPACE.with_borrow(String::clone), "name": name},
        "data": {"key": "YQ=="},
    }))
    .unwrap()
}

/// A role that a deletion only marks.
pub fn held_role(name: &str) -> Object {
    let mut role = role(name);
    role.metadata.finalizers.push(FINALIZER.into());
    role
}

pub fn described(mut role: Object, description: &str) -> Object {
    role.body["spec"]["description"] = description.into();
    role
}

pub fn with_status(mut role: Object, id: &str) -> Object {
    role.body.insert("status".into(), json!({"roleID": id}));
    role
}

pub async fn apply(store: &dyn Store, manifest: Object) -> Object {
    store.apply(&[manifest], Mode::Write).await.unwrap().remove(0)
}

pub async fn roles(store: &dyn Store) -> Vec<Object> {
    store.list().await.unwrap().into_iter().filter(|object| object.kind == "Role").collect()
}

/// The next change. The deadline only turns a hang into a failure.
pub async fn next(watch: &mut BoxStream<'static, Change>) -> Change {
    let deadline = std::time::Duration::from_secs(60);
    tokio::time::timeout(deadline, watch.next()).await.unwrap().unwrap()
}

pub fn profile(instance: &str) -> Profile {
    Profile { instance: instance.parse().unwrap(), sandbox: None }
}

pub fn on_disk(folder: &Path) -> SqliteStore {
    SqliteStore::open(folder, &profile("test")).unwrap()
}

/// Changes a store behind Kedge's back.
pub fn sql(folder: &Path, statements: &str) {
    rusqlite::Connection::open(folder.join("kedge.db")).unwrap().execute_batch(statements).unwrap();
}

pub fn in_memory_at(second: i64) -> SqliteStore {
    SqliteStore::in_memory("test", Arc::new(move || Timestamp::from_second(second).unwrap()))
}

/// What a watch begins with.
pub fn reset(objects: &[Object]) -> Change {
    Change::Reset(objects.iter().map(Packed::from).collect())
}
