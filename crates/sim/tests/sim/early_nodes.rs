//! Nodes that boot too early never join: `fixtures/early-nodes.yaml`, with a pool and a deployment.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use jiff::Timestamp;
use kedge_api::load::{self, Source};
use kedge_sandbox::{Call, Instance, KUBERNETES};

use crate::deployments::{bring_about, live, with_profile};
use crate::support::*;

const NAME: &str = "default_skua";
const GROUPS: [&str; 2] = ["MachinePool", "MachineDeployment"];

struct Skua(Vec<Manifest>);

impl Skua {
    fn load() -> Self {
        let source = Source::bytes("skua.yaml", include_str!("../../fixtures/early-nodes.yaml"));
        let loaded = load::load(&[source], &load::Options::default());
        Self(loaded.objects.into_iter().map(Manifest::from).collect())
    }

    fn the(&self, kind: &str) -> &Manifest {
        self.0.iter().find(|it| it.object().kind == kind).unwrap()
    }

    /// With a field set in the spec of both the pool and the deployment.
    fn with(&self, path: &str, value: impl serde::Serialize) -> Self {
        let edit = |it: &Manifest| match GROUPS.contains(&&*it.object().kind) {
            true => it.with(path, &value),
            false => it.clone(),
        };
        Self(self.0.iter().map(edit).collect())
    }

    async fn running(&self) -> Stage {
        let mut stage = with_profile();
        bring_about(&mut stage, &self.0).await;
        stage
    }
}

fn hold_in_updating(stage: &Stage) {
    stage.sandbox.inject(Fault::new(Effect::Patching { seconds: 1800 }).resource(NAME));
}

fn is_in_pool(instance: &Instance) -> bool {
    instance.tags.contains_key("aws:autoscaling:groupName")
}

#[tokio::test(start_paused = true)]
async fn no_node_launches_before_it_can_be_admitted_and_none_needs_the_cluster_to_be_active() {
    let skua = Skua::load();
    let mut stage = skua.running().await;
    let changes = stage.calls_since(Mark::default()).into_iter().filter(|it| it.mutating);
    let before_launch = changes
        .take_while(|it| !["RunInstances", "CreateAutoScalingGroup"].contains(&&*it.operation));
    let is_mapping = |it: &Call| it.service == KUBERNETES && it.operation.ends_with("ConfigMap");
    assert_eq!(before_launch.filter(is_mapping).count(), 1);
    assert_eq!(Vec::from_iter(stage.sandbox.instances().iter().map(|it| it.joined)), [true; 4]);

    hold_in_updating(&stage);
    stage.apply(&skua.with("replicas", 3).0).await;
    stage.pass(minutes(5)).await;
    assert_eq!(stored(&stage, skua.the("AWSManagedControlPlane")).await.status()["ready"], true);
    let endpoint =
        stored(&stage, skua.the("Cluster")).await.spec()["controlPlaneEndpoint"]["host"].clone();
    for instance in stage.sandbox.instances() {
        let text = String::from_utf8(instance.user_data).unwrap();
        for part in [endpoint.as_str().unwrap(), "--b64-cluster-ca", "--dns-cluster-ip"] {
            assert!(text.contains(part), "{part} is not in {text}");
        }
    }
    assert_eq!(Vec::from_iter(stage.sandbox.instances().iter().map(|it| it.joined)), [true; 6]);

    stage.until_at_rest().await.unwrap();
    remove(&mut stage, &skua.0).await;
    assert_eq!((stage.sandbox.resources().len(), stage.objects().await.len()), (0, 0));
}

/// The control: the sandbox lets such nodes fail as AWS does, so the test above can fail.
#[tokio::test(start_paused = true)]
async fn with_user_data_that_asks_eks_the_same_nodes_never_join() {
    let script = STANDARD.encode(format!("#!/bin/bash\n/etc/eks/bootstrap.sh {NAME}\n"));
    let secret = Manifest::of("v1", "Secret", "asking", json!({"data": {"value": script}}));
    let mut skua =
        Skua::load().with("template.spec.bootstrap", json!({"dataSecretName": "asking"}));
    skua.0.push(secret.moved("default", "asking"));
    let mut stage = skua.running().await;

    hold_in_updating(&stage);
    stage.apply(&skua.with("replicas", 3).0).await;
    stage.pass(minutes(25)).await;
    let joined = Vec::from_iter(stage.sandbox.instances().iter().map(|it| it.joined));
    assert_eq!(joined[..6], [true, true, true, true, false, false]);

    // Their replacements join once the cluster is active again.
    stage.until_ready().await.unwrap();
    assert_eq!([stage.sandbox.instances().len(), live(&stage).len()], [8, 6]);
}

#[tokio::test(start_paused = true)]
async fn a_node_that_never_joins_is_named_with_its_cause_and_replaced_ever_more_slowly() {
    let skua = Skua::load().with("replicas", 1);
    let mut stage = skua.running().await;
    let image = live(&stage).remove(0).image;
    stage.sandbox.inject(Fault::new(Effect::BrokenImage { image }));
    stage.apply(&skua.with("replicas", 3).0).await;
    stage.pass(minutes(135)).await;

    for (kind, in_pool) in GROUPS.into_iter().zip([true, false]) {
        let waits = summary(&stage, skua.the(kind)).await.waits;
        let words = ["times in a row", "join", "Kernel panic"];
        assert!(
            waits.iter().any(|it| words.iter().all(|word| it.message.contains(word))),
            "{waits:#?}"
        );

        let failed = stage
            .sandbox
            .instances()
            .into_iter()
            .filter(|it| !it.joined && is_in_pool(it) == in_pool);
        let times: Vec<Timestamp> = failed.map(|it| it.launched).collect();
        let gaps = Vec::from_iter(times.windows(2).map(|it| it[1].duration_since(it[0]).as_mins()));
        // Two are launched, and two again at their deadline. From then on it is one at a time.
        let rounds = Vec::from_iter(gaps.iter().filter(|gap| **gap > 5));
        assert_eq!((times.len(), rounds.len()), (7, 4), "{kind}: {gaps:?}");
        assert!(rounds.is_sorted_by(|earlier, later| earlier < later), "{kind}: {gaps:?}");
    }

    stage.sandbox.clear_faults();
    stage.until_ready().await.unwrap();
    assert_eq!(Vec::from_iter(live(&stage).iter().map(|it| it.joined)), [true; 6]);
}
