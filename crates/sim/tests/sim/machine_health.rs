//! Machines that go unhealthy or vanish, and when they are left alone.

use kedge_api::capi::{GROUP, annotations};
use kedge_sim::capi::{Eks, object};
use kedge_sim::workers::Workers;
use serde_json::Value;

use crate::deployments::{all, bring_about, ids, live, ready_with};
use crate::support::*;

fn check(tolerated: impl serde::Serialize) -> Manifest {
    let rule = |status| json!({"type": "Ready", "status": status, "timeoutSeconds": 300});
    let spec = json!({
        "clusterName": "tern",
        "selector": {"matchLabels": {"cluster.x-k8s.io/deployment-name": "web"}},
        "checks": {
            "unhealthyNodeConditions": [rule("False"), rule("Unknown")],
            // A Machine is so for longer than this while its control plane is being made.
            "unhealthyMachineConditions": [{"type": "NodeReady", "status": "False", "timeoutSeconds": 300}],
        },
        "remediation": {"triggerIf": {"unhealthyLessThanOrEqualTo": tolerated}},
    });
    object(GROUP, "MachineHealthCheck", "web", spec)
}

fn sicken(stage: &Stage, place: usize) {
    let node = live(stage).remove(place).node.unwrap();
    assert!(stage.sandbox.inside("tern").set_condition(&node, "Ready", "False"));
}

fn launched(stage: &Stage) -> usize {
    stage.sandbox.instances().len()
}

#[tokio::test(start_paused = true)]
async fn an_unhealthy_machine_is_replaced_after_its_timeout_unless_too_many_are() {
    let (workers, strict) = (Workers::new("web", "tern").with("replicas", 3), check("40%"));
    let mut stage = ready_with(&Eks::new("tern"), workers.all().into_iter().chain([&strict])).await;
    let first = live(&stage);
    sicken(&stage, 0);
    stage.pass(minutes(4)).await;
    assert_eq!(ids(&live(&stage)), ids(&first));
    stage.pass(minutes(3)).await;
    stage.until_ready().await.unwrap();
    assert_eq!((&ids(&live(&stage))[..2], launched(&stage)), (&ids(&first)[1..], 4));

    // The second falls ill while the first is still within its timeout.
    sicken(&stage, 0);
    stage.pass(minutes(3)).await;
    sicken(&stage, 1);
    stage.pass(minutes(20)).await;
    let held = wait(&stage, &workers.deployment, "too-many-unhealthy").await;
    assert!(held.message.contains("2 of 3 machines"), "{held:?}");
    let status = stored(&stage, &strict).await.status().clone();
    assert_eq!([&status["expectedMachines"], &status["currentHealthy"]], [3, 1]);
    assert_eq!(condition(&stage, &strict, "RemediationAllowed").await, "False");
    assert_eq!(launched(&stage), 4);

    stage.apply([&check(2), &workers.with("remediation.maxInFlight", 1).deployment]).await;
    for _ in 0..60 {
        stage.pass(jiff::SignedDuration::from_secs(5)).await;
        assert!(all(&stage, "Machine").await.iter().filter(|it| it.is_deleting()).count() <= 1);
    }
    stage.until_at_rest().await.unwrap();
    assert_eq!([launched(&stage), live(&stage).len()], [6, 3]);
}

#[tokio::test(start_paused = true)]
async fn without_a_health_check_only_a_machine_that_vanishes_or_is_marked_is_replaced() {
    let workers = Workers::new("web", "tern").with("replicas", 2);
    let mut stage = ready_with(&Eks::new("tern"), workers.all()).await;
    let first = live(&stage);
    assert!(stage.sandbox.terminate_instance(&first[0].id));
    assert!(stage.sandbox.inside("tern").delete_node(first[1].node.as_ref().unwrap()));
    stage.pass(minutes(11)).await;
    stage.until_ready().await.unwrap();
    assert_eq!([launched(&stage), live(&stage).len()], [4, 2]);

    sicken(&stage, 0);
    stage.pass(minutes(30)).await;
    let held = wait(&stage, &workers.deployment, "awaiting-machines").await;
    assert!(held.message.ends_with("in cluster tern is not ready"), "{held:?}");
    assert_eq!(launched(&stage), 4);

    let is_sick = |it: &kedge_api::Object| held.message.contains(&it.metadata.name);
    let mut sick = all(&stage, "Machine").await.into_iter().find(is_sick).unwrap();
    sick.metadata.annotations.insert(annotations::REMEDIATE_MACHINE.into(), String::new());
    stage.store().update(&sick).await.unwrap();
    stage.until_ready().await.unwrap();
    assert_eq!([launched(&stage), live(&stage).len()], [5, 2]);
}

#[tokio::test(start_paused = true)]
async fn nothing_is_replaced_or_rolled_away_while_the_cluster_cannot_be_reached() {
    let workers = Workers::new("web", "tern").with("replicas", 2);
    let mut stage =
        ready_with(&Eks::new("tern"), workers.all().into_iter().chain([&check("100%")])).await;
    let first = live(&stage);
    stage.sandbox.inside("tern").cut_off();
    stage.pass(minutes(11)).await;
    let eager = workers
        .launching("instanceType", "m5.large")
        .with("rollout.strategy.rollingUpdate", json!({"maxSurge": 1, "maxUnavailable": 2}));
    stage.apply(eager.all()).await;
    stage.pass(minutes(45)).await;

    assert_eq!((ids(&live(&stage)), launched(&stage)), (ids(&first), 2));
    let machines = all(&stage, "Machine").await;
    assert!(machines.iter().all(|machine| !machine.is_deleting()));
    let had_nodes = machines.into_iter().filter(|it| it.status()["nodeRef"].is_object());
    let had_nodes = Vec::from_iter(had_nodes.map(Manifest::from));
    assert_eq!(had_nodes.len(), 2);
    for machine in had_nodes {
        wait(&stage, &machine, "cluster-unreachable").await;
        assert_eq!(
            condition(&stage, &machine, "HealthCheckSucceeded").await,
            Value::from("Unknown")
        );
    }
    stage.sandbox.clear_faults();
    bring_about(&mut stage, []).await;
    assert_eq!([launched(&stage), live(&stage).len()], [4, 2]);
}
