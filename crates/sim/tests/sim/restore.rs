//! A store that comes back from a backup, with new UIDs and no status.

use kedge_api::summary::State;

use crate::anywhere::{Quay, WORKERS, parts, vcenter, vms, workers};
use crate::support::*;

/// Restores a backup of `then` into a world that has gone on to `now`. Nothing may change, before
/// the present manifests are applied again or after.
async fn goes_back(then: &Quay, now: &Quay) {
    let mut stage = running(&then.0).await;
    let backup = stage.objects().await;
    converge(&mut stage, &now.0).await;
    let (machines, mark) = (vms(&stage), stage.mark());

    stage.restore(&backup).await;
    stage.pass(minutes(40)).await;
    assert_eq!(stage.mutations_since(mark), NONE);
    let found = summary(&stage, then.cluster()).await;
    assert_eq!(found.state, State::Blocked, "{found:#?}");
    let said = &found.waits[0].message;
    assert!(said.contains("1.34") && said.contains("1.33"), "{found:#?}");

    let nodes = |stage: &Stage| {
        let nodes = stage.sandbox.inside("quay").nodes().into_iter();
        Vec::from_iter(nodes.map(|it| it.object["metadata"]["annotations"].clone()))
    };
    let annotations = nodes(&stage);
    let changes = converge(&mut stage, &now.0).await;
    assert_eq!(nodes(&stage), annotations);
    // A group that is dropped may have had a token made for it first.
    assert!(
        changes.iter().all(|it| !it.contains("VM_Task") && !it.contains("Destroy")),
        "{changes:?}"
    );
    assert_eq!(vms(&stage), machines);
    assert_eq!(stage.sandbox.hazards(), NONE);
    remove(&mut stage, &now.0).await;
    assert_eq!(vcenter(&stage).vms().len(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_backup_from_before_an_upgrade_creates_deletes_and_downgrades_nothing() {
    let then = (Quay::full().with("Cluster", WORKERS, [workers("md-0", 1)])).with(
        "Cluster",
        "controlPlaneConfiguration.count",
        1,
    );
    goes_back(&then, &then.upgraded()).await;
}

#[tokio::test(start_paused = true)]
async fn nor_does_it_bring_back_a_group_or_take_away_the_workers_that_came_since() {
    let then = Quay::small().with("Cluster", WORKERS, [workers("md-0", 1), workers("old", 1)]);
    let now = then.upgraded().with("Cluster", WORKERS, [workers("md-0", 2), workers("new", 1)]);
    goes_back(&then, &now).await;
}

#[tokio::test(start_paused = true)]
async fn a_copy_of_the_store_from_before_a_roll_finds_the_machines_that_came_since() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    let copy = stage.copy_store().await;
    for machine in parts(&stage, "Machine").await {
        remove(&mut stage, [&machine.into()]).await;
    }
    let machines = vms(&stage);

    stage.go_back_to(copy);
    converge(&mut stage, []).await;
    assert_eq!((vms(&stage), vcenter(&stage).clones()), (machines, 4));
    assert_eq!(stage.sandbox.hazards(), NONE);
}

#[tokio::test(start_paused = true)]
async fn a_current_backup_is_ready_again_without_a_change() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    let backup = stage.objects().await;
    stage.restore(&backup).await;
    assert_eq!(converge(&mut stage, []).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn a_clone_that_was_under_way_when_the_store_was_lost_gets_its_machine_back() {
    let (one, two) = (Quay::small(), Quay::small().with_workers(0, "count", 2.into()));
    let mut stage = running(&one.0).await;
    let backup = stage.objects().await;
    stage.apply(&two.0).await;
    until(&mut stage, 1000, async |it| vcenter(it).vms().len() == 3).await;
    stage.restore(&backup).await;
    stage.until_at_rest().await.unwrap();
    assert_eq!((vcenter(&stage).clones(), vms(&stage).len()), (3, 2));
}
