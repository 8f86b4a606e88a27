//! Shorthand for scenarios.

use jiff::SignedDuration;
use kedge_api::Object;
use kedge_api::summary::{State, Summary, Wait};
use kedge_sandbox::Call;
pub use kedge_sandbox::{Effect, Fault};
pub use kedge_sim::manifests::*;
pub use kedge_sim::{ACCOUNT, Mark, REGION, Stage};
use serde_json::Value;
pub use serde_json::json;

pub const RETAIN: (&str, &str) = ("services.k8s.aws/deletion-policy", "retain");

pub fn minutes(count: i64) -> SignedDuration {
    SignedDuration::from_mins(count)
}

/// The cluster `tern`, with its two roles and the node group `general`.
pub struct Tern {
    pub cluster_role: Manifest,
    pub node_role: Manifest,
    pub cluster: Manifest,
    pub nodes: Manifest,
}

impl Tern {
    pub fn new() -> Self {
        Self {
            cluster_role: cluster_role("control-plane"),
            node_role: node_role("nodes"),
            cluster: cluster("tern", "control-plane"),
            nodes: node_group("general", "tern", "nodes"),
        }
    }

    pub fn all(&self) -> [&Manifest; 4] {
        [&self.cluster_role, &self.node_role, &self.cluster, &self.nodes]
    }

    pub async fn running() -> (Stage, Self) {
        let tern = Self::new();
        (running(tern.all()).await, tern)
    }
}

/// A stage on which these manifests have come to rest.
pub async fn running<'a>(manifests: impl IntoIterator<Item = &'a Manifest>) -> Stage {
    let mut stage = Stage::new(0);
    converge(&mut stage, manifests).await;
    stage
}

/// Applies manifests, waits for rest, and returns the attempts to change the cloud.
pub async fn converge<'a>(
    stage: &mut Stage,
    manifests: impl IntoIterator<Item = &'a Manifest>,
) -> Vec<String> {
    let mark = stage.mark();
    stage.apply(manifests).await;
    stage.until_at_rest().await.unwrap();
    stage.mutations_since(mark)
}

/// Applies manifests, lets half an hour pass, and returns the attempts to change the cloud.
pub async fn attempt<'a>(
    stage: &mut Stage,
    manifests: impl IntoIterator<Item = &'a Manifest>,
) -> Vec<String> {
    let mark = stage.mark();
    stage.apply(manifests).await;
    stage.pass(minutes(30)).await;
    stage.mutations_since(mark)
}

/// Deletes objects, waits for them to go, and returns the attempts to change the cloud.
pub async fn remove<'a>(
    stage: &mut Stage,
    manifests: impl IntoIterator<Item = &'a Manifest>,
) -> Vec<String> {
    let mark = stage.mark();
    stage.delete(manifests).await;
    stage.until_ready().await.unwrap();
    stage.mutations_since(mark)
}

/// Lets time pass in steps of so many milliseconds until this holds, which it must within an hour.
pub async fn until(stage: &mut Stage, step: i64, holds: impl AsyncFn(&Stage) -> bool) {
    let deadline = stage.now() + minutes(60);
    while !holds(stage).await {
        assert!(stage.now() < deadline, "the awaited moment never came");
        stage.pass(SignedDuration::from_millis(step)).await;
    }
}

/// Goes on with a new store, which has nothing but the keys of kubeadm clusters.
pub async fn keep_only_keys(stage: &mut Stage) {
    let mut keys = stage.objects().await;
    keys.retain(|it| it.kind == "Secret" && it.body["data"].get("tls.key").is_some());
    stage.restore(&keys).await;
}

pub async fn stored(stage: &Stage, manifest: &Manifest) -> Object {
    stage.get(&manifest.key()).await.unwrap_or_else(|| panic!("{} is gone", manifest.key()))
}

pub async fn summary(stage: &Stage, manifest: &Manifest) -> Summary {
    Summary::current(&stored(stage, manifest).await).expect("a current summary")
}

/// The object's first wait, which must have this code.
pub async fn wait(stage: &Stage, manifest: &Manifest, code: &str) -> Wait {
    let summary = summary(stage, manifest).await;
    let first = summary.waits.first().filter(|wait| wait.code == code);
    first.unwrap_or_else(|| panic!("expected {code}: {summary:#?}")).clone()
}

pub async fn assert_ready(stage: &Stage, manifest: &Manifest) {
    let summary = summary(stage, manifest).await;
    assert_eq!(summary.state, State::Ready, "{summary:#?}");
}

/// The status of one of the object's conditions; null if it has none of that type.
pub async fn condition(stage: &Stage, manifest: &Manifest, r#type: &str) -> Value {
    let object = stored(stage, manifest).await;
    let mut conditions = object.status()["conditions"].as_array().into_iter().flatten();
    conditions.find(|it| it["type"] == r#type).map_or(Value::Null, |it| it["status"].clone())
}

/// A resource as the sandbox has it; null if there is none.
pub fn in_cloud(stage: &Stage, kind: &str, name: &str) -> Value {
    let world = &stage.sandbox.world()[ACCOUNT];
    [&world["global"], &world[REGION]].into_iter().find_map(|it| it[kind].get(name)).cloned().into()
}

/// The engine's calls of one operation.
pub fn calls(stage: &Stage, since: Mark, operation: &str) -> Vec<Call> {
    stage.calls_since(since).into_iter().filter(|call| call.operation == operation).collect()
}

pub const NONE: [&str; 0] = [];
