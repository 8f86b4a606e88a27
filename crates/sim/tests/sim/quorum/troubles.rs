//! Machines that fail, and users who delete them.

use jiff::SignedDuration;
use kedge_api::capi::{GROUP, labels};
use kedge_sim::capi::object;

use super::plain::*;
use crate::deployments::{all, bring_about};
use crate::support::*;

#[tokio::test(start_paused = true)]
async fn a_learner_that_never_started_is_removed_and_joins_go_on() {
    for wren in [Wren::stacked(3), Wren::external(3)] {
        let mut stage = Stage::new(0);
        vcenter(&stage).fail_joins(1);
        wren.come_up(&mut stage).await;
        assert_whole(&stage, 3);
        assert_eq!(calls(&stage, Mark::default(), "MemberRemove").len(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_restart_between_removing_a_member_and_deleting_its_machine_finishes_the_removal() {
    let mut stage = Wren::stacked(3).running().await;
    let (doomed, mark) = (machines(&stage).await.remove(0), stage.mark());
    stage.delete([&doomed]).await;
    until(&mut stage, 10, async |it| !calls(it, mark, "MemberRemove").is_empty()).await;
    stage.stop();
    assert!(vms(&stage).contains(&doomed.key().name));

    stage.restart();
    stage.until_at_rest().await.unwrap();
    assert_eq!(comings_and_goings(&stage, mark), "- +");
    assert_whole(&stage, 3);
}

#[tokio::test(start_paused = true)]
async fn a_roll_ends_wherever_kedge_is_killed() {
    for wren in [Wren::stacked(1), Wren::external(1)] {
        let mut stage = wren.running().await;
        let (before, clones) = (vms(&stage), vcenter(&stage).clones());
        stage.apply(wren.at(NEW).all()).await;
        for edges in (1..8).cycle().take(120) {
            stage.crash_after(Some(edges));
            stage.pass(SignedDuration::from_secs(15)).await;
        }
        stage.crash_after(None);
        stage.until_ready().await.unwrap();
        assert!(vms(&stage).iter().all(|it| !before.contains(it)));
        assert_eq!([vms(&stage).len(), vcenter(&stage).clones()], [clones, 2 * clones]);
        assert_whole(&stage, 1);
    }
}

#[tokio::test(start_paused = true)]
async fn machines_that_are_deleted_by_hand_stay_until_others_stand_in() {
    for (wren, deleted, story) in [(Wren::stacked(1), 1, "+ -"), (Wren::stacked(3), 2, "+ - - +")] {
        let mut stage = wren.running().await;
        let (all, mark) = (machines(&stage).await, stage.mark());
        stage.delete(&all[..deleted]).await;
        stage.pass(minutes(1)).await;
        wait(&stage, &all[0], "quorum-at-stake").await;
        stage.until_at_rest().await.unwrap();
        assert_eq!(comings_and_goings(&stage, mark), story);
        assert_whole(&stage, all.len());
    }
}

#[tokio::test(start_paused = true)]
async fn a_node_is_deleted_although_the_endpoint_is_slow_to_move() {
    let wren = Wren::stacked(1);
    let mut stage = wren.running().await;
    stage.sandbox.inject(Fault::new(Effect::Hang).operation("DeleteNode").times(3));
    let mark = stage.mark();
    converge(&mut stage, wren.at(NEW).all()).await;
    assert_eq!(calls(&stage, mark, "DeleteNode").len(), 4);
    assert_eq!(stage.sandbox.inside("wren").nodes().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn an_etcd_is_not_deleted_from_under_its_cluster() {
    let wren = Wren::external(1);
    let mut stage = wren.running().await;
    let mark = stage.mark();
    stage.delete(&wren.etcd).await;
    stage.pass(minutes(20)).await;
    assert_eq!(stage.mutations_since(mark), NONE);
    let held = summary(&stage, wren.etcd.as_ref().unwrap()).await;
    assert!(held.waits[0].message.contains("its cluster is not"), "{held:?}");

    remove(&mut stage, [&wren.cluster]).await;
    assert_eq!(vms(&stage), NONE);
}

#[tokio::test(start_paused = true)]
async fn a_sick_cluster_gets_its_new_spec_as_far_as_the_quorum_allows() {
    let wren = Wren::stacked(3);
    let mut stage = wren.running().await;
    let (mark, sick) = (stage.mark(), vms(&stage).remove(1));
    assert!(vcenter(&stage).kill(&sick));
    stage.pass(minutes(20)).await;
    assert_eq!(condition(&stage, &wren.control_plane, "EtcdClusterHealthy").await, "False");

    bring_about(&mut stage, wren.cloned_from("mended").all()).await;
    assert_eq!(comings_and_goings(&stage, mark), "- + + - + -");
    assert_eq!(calls(&stage, mark, "Destroy_Task")[0].resource, sick);
    assert_whole(&stage, 3);

    let mark = stage.mark();
    vms(&stage)[..2].iter().for_each(|it| assert!(vcenter(&stage).kill(it)));
    stage.pass(minutes(5)).await;
    attempt(&mut stage, wren.all()).await;
    assert_eq!(stage.mutations_since(mark), NONE);
    let waits = summary(&stage, &wren.control_plane).await.waits;
    assert!(waits.iter().any(|it| it.code == "quorum-lost"), "{waits:#?}");
}

#[tokio::test(start_paused = true)]
async fn a_health_check_has_a_dead_machine_replaced_as_often_as_the_spec_allows() {
    let wren = Wren::stacked(3).with("remediation.maxRetry", 0);
    let mut stage = wren.running().await;
    let spec =
        json!({"clusterName": "wren", "selector": {"matchLabels": {labels::CONTROL_PLANE: ""}}});
    stage.apply([&object(GROUP, "MachineHealthCheck", "wren", spec)]).await;
    let (first, mark) = (vms(&stage), stage.mark());
    assert!(vcenter(&stage).kill(&first[0]));
    stage.pass(minutes(12)).await;
    assert_whole(&stage, 3);
    let status = stored(&stage, &wren.control_plane).await.status().clone();
    assert_eq!(status["lastRemediation"]["machine"], first[0]);

    let replacement = vms(&stage).into_iter().find(|it| !first.contains(it)).unwrap();
    assert!(vcenter(&stage).kill(&replacement));
    stage.pass(minutes(12)).await;
    let held = wait(&stage, &wren.control_plane, "backing-off").await;
    assert_eq!(held.field.as_deref(), Some("spec.remediation.maxRetry"));
    assert_eq!(comings_and_goings(&stage, mark), "- +");
}

#[tokio::test(start_paused = true)]
async fn a_member_whose_machine_went_without_its_last_tasks_is_removed() {
    let mut stage = Wren::stacked(3).running().await;
    let gone = vms(&stage).remove(0);
    stage.stop();
    assert!(vcenter(&stage).destroy(&gone));
    for mut part in stage.objects().await.into_iter().filter(|it| it.metadata.name == gone) {
        part.metadata.finalizers.clear();
        stage.store().update(&part).await.unwrap();
        stage.store().delete(&[part.key()]).await.unwrap();
    }
    stage.restart();
    stage.pass(minutes(5)).await;
    assert_whole(&stage, 3);
}

#[tokio::test(start_paused = true)]
async fn a_machine_with_a_new_address_is_replaced_if_the_quorum_allows() {
    for wren in [Wren::stacked(3), Wren::external(3)] {
        let mut stage = wren.running().await;
        let moved = stage.sandbox.etcds()[0].members[0].name.clone();
        assert!(vcenter(&stage).readdress(&moved));
        stage.pass(minutes(15)).await;
        stage.until_ready().await.unwrap();
        assert!(!vms(&stage).contains(&moved));
        assert_whole(&stage, 3);
    }
}

#[tokio::test(start_paused = true)]
async fn a_restart_and_a_lost_record_do_not_make_etcds_certificates_younger() {
    let mut stage = Wren::external(1).running().await;
    let expiry = async |stage: &Stage| {
        let etcd = all(stage, "Machine").await.into_iter();
        let mut etcd = etcd.filter(|it| it.metadata.name.contains("etcd"));
        etcd.next().unwrap().status()["certificatesExpiryDate"].as_str().unwrap().to_owned()
    };
    let first = expiry(&stage).await;
    assert!(vcenter(&stage).power_off(&stage.sandbox.etcds()[0].members[0].name));
    stage.pass(minutes(15)).await;
    let mut backup = stage.objects().await;
    for machine in backup.iter_mut().filter(|it| it.kind == "Machine") {
        machine.metadata.annotations.remove(kedge_api::annotations::RECORD);
    }
    stage.restore(&backup).await;
    stage.until_ready().await.unwrap();
    assert_eq!(expiry(&stage).await, first);
}

#[tokio::test(start_paused = true)]
async fn the_only_member_keeps_its_new_address_and_says_so() {
    let mut stage = Wren::stacked(1).running().await;
    let (only, mark) = (machines(&stage).await.remove(0), stage.mark());
    assert!(vcenter(&stage).readdress(&only.key().name));
    stage.pass(minutes(40)).await;
    let address = vcenter(&stage).vms().remove(0).address.unwrap();
    let waits = summary(&stage, &only).await.waits;
    assert!(
        waits.iter().any(|it| it.code == "address-changed" && it.message.contains(&address)),
        "{waits:#?}"
    );
    assert_eq!(stage.mutations_since(mark), NONE);
}

#[tokio::test(start_paused = true)]
async fn a_node_without_a_provider_id_gets_it_and_is_not_stranded() {
    let external = json!([{"name": "cloud-provider", "value": "external"}]);
    let path = "kubeadmConfigSpec.initConfiguration.nodeRegistration.kubeletExtraArgs";
    let (wren, mut stage) = (Wren::stacked(1).with(path, external), Stage::new(0));
    vcenter(&stage).withhold_provider_ids();
    wren.come_up(&mut stage).await;

    let nodes = inside(&stage, "GET /api/v1/nodes", &serde_json::Value::Null);
    let (spec, vm) = (&nodes["items"][0]["spec"], vcenter(&stage).vms().remove(0));
    assert_eq!(spec["providerID"], format!("vsphere://{}", vm.bios_uuid));
    assert!(!spec["taints"].to_string().contains("uninitialized"), "{spec}");
    assert_eq!(stored(&stage, &machines(&stage).await[0]).await.status()["phase"], "Running");
}
