//! The computers of a group whose store was lost: each is found again, and none is made twice.

use kedge_sim::StoreFaults;
use kedge_sim::capi::Eks;
use kedge_sim::workers::Workers;

use crate::anywhere::{Quay, vcenter, vms};
use crate::deployments::{LARGER, all, bring_about, ids, live, pair, ready_with};
use crate::support::*;

/// Applies these to a new store, whose watch misses some objects for two minutes.
async fn find_again<'a>(
    stage: &mut Stage,
    manifests: impl IntoIterator<Item = &'a Manifest>,
    unwatched: &'static str,
) {
    keep_only_keys(stage).await;
    stage.set_store_faults(StoreFaults { unwatched: Some(unwatched), ..StoreFaults::default() });
    stage.apply(manifests).await;
    stage.pass(minutes(2)).await;
    stage.set_store_faults(StoreFaults::default());
    assert!(stage.objects().await.iter().any(|it| it.key().to_string().starts_with(unwatched)));
}

#[tokio::test(start_paused = true)]
async fn a_vm_that_was_found_again_is_not_spare_while_the_watch_misses_its_objects() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    let before = vms(&stage);
    let is_for_workers =
        |it: &Manifest| it.key().kind == "VSphereMachineConfig" && it.key().name == "quay";
    let larger =
        quay.edited(|it| if is_for_workers(it) { it.with("memoryMiB", 32768) } else { it.clone() });
    find_again(&mut stage, &larger.0, "VSphereMachine eksa-system/quay-md-0").await;
    let staying = all(&stage, "Machine").await.into_iter().filter(|it| !it.is_deleting());
    assert!(before.is_subset(&staying.map(|it| it.metadata.name).collect()));
    stage.until_at_rest().await.unwrap();
    assert_eq!((vms(&stage).intersection(&before).count(), vcenter(&stage).clones()), (1, 3));
}

#[tokio::test(start_paused = true)]
async fn a_set_that_was_named_around_a_namesake_gets_that_name_again() {
    let (eks, workers) = (Eks::new("tern"), Workers::new("web", "tern"));
    let mut stage = ready_with(&eks, workers.all()).await;
    let names =
        async |it: &Stage| Vec::from_iter(all(it, "MachineSet").await.iter().map(|it| it.key()));
    let first = names(&stage).await;
    stage.delete([&workers.deployment]).await;
    stage.pass(minutes(1) / 60).await;
    converge(&mut stage, workers.all()).await;
    let second = names(&stage).await;
    assert_ne!(first, second);

    stage.replace_store("main");
    assert_eq!(converge(&mut stage, eks.all().into_iter().chain(workers.all())).await, NONE);
    assert_eq!(names(&stage).await, second);
}

#[tokio::test(start_paused = true)]
async fn an_instance_that_was_found_again_and_then_vanishes_is_not_launched_under_its_old_name() {
    let (eks, workers) = (Eks::new("tern"), Workers::new("web", "tern"));
    let mut stage = ready_with(&eks, workers.all()).await;
    let first = live(&stage).remove(0);
    find_again(&mut stage, eks.all().into_iter().chain(workers.all()), "AWSMachine ").await;
    assert!(stage.sandbox.terminate_instance(&first.id));
    stage.until_at_rest().await.unwrap();
    assert_ne!(live(&stage)[0].tags["MachineName"], first.tags["MachineName"]);
}

#[tokio::test(start_paused = true)]
async fn a_launch_that_ec2_does_not_show_yet_is_found_by_a_new_store() {
    let (eks, workers) = (Eks::new("tern"), Workers::new("web", "tern"));
    let mut stage = ready_with(&eks, workers.all()).await;
    let larger = workers.launching("instanceType", LARGER);
    stage.apply(larger.all()).await;
    until(&mut stage, 100, async |it| live(it).len() == 2).await;
    stage.sandbox.inject(Fault::new(Effect::StaleRead).operation("DescribeInstances"));
    stage.replace_store("main");
    bring_about(&mut stage, eks.all().into_iter().chain(workers.all())).await;
    assert_eq!((live(&stage).len(), stage.sandbox.instances().len()), (1, 2));
}

#[tokio::test(start_paused = true)]
async fn an_outdated_instance_is_not_left_behind_by_a_crash_while_it_gets_its_machine_back() {
    let (eks, workers) = (Eks::new("tern"), Workers::new("web", "tern"));
    let mut stage = ready_with(&eks, workers.all()).await;
    stage.replace_store("main");
    stage.apply(eks.all().into_iter().chain(workers.launching("instanceType", LARGER).all())).await;
    stage.pass(minutes(1) / 4).await;
    until(&mut stage, 2, async |it| !all(it, "Machine").await.is_empty()).await;
    stage.restart();
    assert_eq!(all(&stage, "AWSMachine").await, []);
    stage.until_at_rest().await.unwrap();
    assert_eq!(Vec::from_iter(live(&stage).into_iter().map(|it| it.instance_type)), [LARGER]);
}

#[tokio::test(start_paused = true)]
async fn an_instance_that_was_found_again_moves_to_its_own_set_when_its_template_comes_back() {
    let (eks, workers) = (Eks::new("tern"), Workers::new("web", "tern"));
    let mut stage = ready_with(&eks, workers.all()).await;
    let (before, spoiled) = (live(&stage), workers.launching("iamInstanceProfile", "no"));
    stage.replace_store("main");
    stage.apply(eks.all().into_iter().chain(spoiled.all())).await;
    stage.pass(minutes(2)).await;
    converge(&mut stage, workers.all()).await;
    assert_eq!((ids(&live(&stage)), all(&stage, "MachineSet").await.len()), (ids(&before), 1));
}

#[tokio::test(start_paused = true)]
async fn with_the_store_lost_the_same_manifests_find_the_same_instances() {
    let eks = Eks::new("tern");
    let mut stage = ready_with(&eks, pair().all()).await;
    let larger = pair().launching("instanceType", LARGER).with("replicas", 3);
    bring_about(&mut stage, larger.all()).await;
    let before = live(&stage);

    stage.replace_store("main");
    let autoscaled = larger.with("replicas", ());
    assert_eq!(converge(&mut stage, eks.all().into_iter().chain(autoscaled.all())).await, NONE);
    assert_eq!((ids(&live(&stage)), all(&stage, "Machine").await.len()), (ids(&before), 3));

    // Those of another template are rolled, and not left behind, even if a backup has kept the
    // deployment's record.
    let mut backup = stored(&stage, &larger.deployment).await;
    (backup.metadata.uid, backup.metadata.resource_version) = (None, None);
    stage.replace_store("main");
    stage.store().create(&backup).await.unwrap();
    bring_about(&mut stage, eks.all().into_iter().chain(pair().all())).await;
    assert_eq!(
        Vec::from_iter(live(&stage).into_iter().map(|it| it.instance_type)),
        ["t3.large"; 2]
    );
}
