//! VMs on vSphere, and the session that they are made in.

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::SignedDuration;
use kedge_api::capi::{GROUP, INFRASTRUCTURE_GROUP};
use kedge_sim::capi::{object, referring_to};
use serde_json::Value;

use crate::anywhere::{Quay, TEMPLATE, vcenter, vms};
use crate::support::*;

fn infrastructure(kind: &str, name: &str, spec: Value) -> Manifest {
    Manifest::of(&format!("{INFRASTRUCTURE_GROUP}/v1beta1"), kind, name, json!({"spec": spec}))
}

fn secret(password: &str) -> Manifest {
    let [username, password, value] =
        ["kedge", password, "#cloud-config\n"].map(|text| BASE64_STANDARD.encode(text));
    let data = json!({"username": username, "password": password, "value": value});
    Manifest::of("v1", "Secret", "dock", json!({"data": data}))
}

fn infrastructure_cluster() -> Manifest {
    let spec = json!({
        "server": "vcenter.example.com",
        "identityRef": {"kind": "Secret", "name": "dock"},
        "controlPlaneEndpoint": {"host": "192.0.2.10"},
    });
    infrastructure("VSphereCluster", "dock", spec)
}

fn host(name: &str) -> Manifest {
    let spec = json!({
        "datacenter": "DC0",
        "template": TEMPLATE,
        "datastore": "LocalDS_0",
        "resourcePool": "*/Resources",
        "folder": "/DC0/vm/dock",
        "network": {"devices": [{"networkName": "VM Network", "dhcp4": true}]},
    });
    infrastructure("VSphereMachine", name, spec)
}

/// A cluster of these hosts. It has no control plane, so that there is nothing to it but VMs.
fn dock(hosts: &[Manifest]) -> Vec<Manifest> {
    let control_plane =
        object("controlplane.cluster.x-k8s.io", "KubeadmControlPlane", "dock", json!({}));
    let cluster = json!({
        "infrastructureRef": referring_to(&infrastructure_cluster()),
        "controlPlaneRef": referring_to(&control_plane),
    });
    let mut all =
        vec![secret("first"), infrastructure_cluster(), object(GROUP, "Cluster", "dock", cluster)];
    for host in hosts {
        let machine = json!({
            "clusterName": "dock",
            "bootstrap": {"dataSecretName": "dock"},
            "infrastructureRef": referring_to(host),
        });
        all.extend([object(GROUP, "Machine", &host.key().name, machine), host.clone()]);
    }
    all
}

async fn docked(hosts: &[Manifest]) -> Stage {
    let mut stage = Stage::new(0);
    attempt(&mut stage, &dock(hosts)).await;
    stage
}

fn running_vms(stage: &Stage) -> usize {
    vcenter(stage).vms().iter().filter(|vm| vm.is_on).count()
}

#[tokio::test(start_paused = true)]
async fn fifty_machines_share_one_session_which_is_renewed_when_it_expires() {
    let hosts = Vec::from_iter((0..50).map(|number| host(&format!("vm-{number}"))));
    let mut stage = Stage::new(0);
    let start = stage.mark();
    stage.apply(&dock(&hosts)).await;
    stage.pass(minutes(5)).await;
    assert_eq!((running_vms(&stage), calls(&stage, start, "Login").len()), (50, 1));

    let restart = stage.mark();
    stage.restart();
    stage.pass(minutes(1)).await;
    assert_eq!(calls(&stage, restart, "Login").len(), 1);
    assert!(stage.calls_since(restart).len() < 25, "{:#?}", stage.calls_since(restart));

    let expiry = stage.mark();
    vcenter(&stage).expire_sessions();
    stage.pass(minutes(11)).await;
    assert_eq!((calls(&stage, expiry, "Login").len(), vcenter(&stage).sessions()), (1, 1));
    assert_eq!(stage.mutations_since(restart), NONE);
    assert_ready(&stage, &hosts[49]).await;
}

#[tokio::test(start_paused = true)]
async fn a_refused_password_is_seldom_tried_and_a_new_one_in_the_secret_is_taken_at_once() {
    let hosts = [host("one"), host("two"), host("three")];
    let mut stage = docked(&hosts).await;
    let change = stage.mark();
    vcenter(&stage).set_password("second");
    vcenter(&stage).expire_sessions();
    stage.pass(minutes(30)).await;
    let refusal = wait(&stage, &hosts[0], "no-credentials").await;
    assert_eq!(refusal.message, "vCenter vcenter.example.com refuses the password of kedge");
    assert!(calls(&stage, change, "Login").len() <= 6);

    stage.apply([&secret("second")]).await;
    stage.pass(minutes(1)).await;
    assert_ready(&stage, &hosts[0]).await;
    assert_ready(&stage, &infrastructure_cluster()).await;

    // The session of a password that was replaced in good time is closed.
    vcenter(&stage).set_password("third");
    attempt(&mut stage, [&secret("third")]).await;
    assert_eq!(vcenter(&stage).sessions(), 1);
    assert_eq!(stage.mutations_since(change), NONE);
}

#[tokio::test(start_paused = true)]
async fn a_new_password_rolls_no_machine_and_no_vm_keeps_its_user_data() {
    let mut stage = running(&Quay::small().0).await;
    assert!(vcenter(&stage).vms().iter().all(|vm| vm.has_joined && vm.user_data.is_empty()));
    let before = vms(&stage);
    vcenter(&stage).set_password("second");
    vcenter(&stage).expire_sessions();
    stage.options.defaults.vsphere.as_mut().unwrap().secret = "second".into();
    stage.restart();
    stage.until_at_rest().await.unwrap();
    assert_eq!((vms(&stage), vcenter(&stage).clones()), (before, 2));
}

#[tokio::test(start_paused = true)]
async fn no_lost_reply_makes_a_second_vm_or_leaves_one() {
    let (mut stage, hosts) =
        (Stage::new(0), [host("one").with("dataDisks", [json!({"name": "a", "sizeGiB": 1})])]);
    for (operation, times) in [
        ("CreateFolder", 1),
        ("CloneVM_Task", 1),
        ("ReconfigVM_Task", 2),
        ("PowerOnVM_Task", 1),
        ("PowerOffVM_Task", 1),
        ("Destroy_Task", 1),
    ] {
        stage.sandbox.inject(Fault::new(Effect::LoseReply).operation(operation).times(times));
    }
    attempt(&mut stage, &dock(&hosts)).await;
    assert_ready(&stage, &hosts[0]).await;
    assert_eq!((vcenter(&stage).clones(), running_vms(&stage)), (1, 1));
    remove(&mut stage, &dock(&hosts)).await;
    assert!(vms(&stage).is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_crash_while_a_vm_is_built_makes_no_second_one() {
    let hosts = [host("one")];
    let build = async |edges| {
        let mut stage = Stage::new(0);
        let start = stage.mark();
        stage.crash_after(edges);
        stage.apply(&dock(&hosts)).await;
        let deadline = stage.now() + minutes(15);
        while stored(&stage, &hosts[0]).await.status()["ready"] != true {
            assert!(stage.now() < deadline, "stuck after {edges:?} edges");
            stage.pass(SignedDuration::from_secs(10)).await;
        }
        (stage.noise_since(start).len(), stage)
    };
    let (writes, _) = build(None).await;
    // An odd stride meets both the moments before writes and those after them.
    for edges in (0..2 * u32::try_from(writes).unwrap()).step_by(3) {
        let (_, stage) = build(Some(edges)).await;
        assert_eq!(vcenter(&stage).clones(), 1, "after {edges} edges");
    }
}

#[tokio::test(start_paused = true)]
async fn a_machine_that_is_deleted_while_it_is_being_cloned_leaves_no_vm() {
    let (mut stage, all) = (Stage::new(0), dock(&[host("one").with("cloneMode", "fullClone")]));
    let start = stage.mark();
    stage.apply(&all).await;
    until(&mut stage, 200, async |it| !calls(it, start, "CloneVM_Task").is_empty()).await;
    remove(&mut stage, &all).await;
    stage.pass(minutes(10)).await;
    assert_eq!((vcenter(&stage).clones(), vms(&stage).len()), (1, 0));
}

#[tokio::test(start_paused = true)]
async fn a_vm_that_is_powered_off_is_started_and_one_that_is_destroyed_is_not_made_again() {
    let hosts = [host("off"), host("gone")];
    let mut stage = docked(&hosts).await;
    assert!(vcenter(&stage).power_off("off") && vcenter(&stage).destroy("gone"));
    stage.pass(minutes(15)).await;
    assert_ready(&stage, &hosts[0]).await;
    wait(&stage, &hosts[1], "machine-lost").await;
    assert_eq!((vcenter(&stage).clones(), running_vms(&stage)), (2, 1));
}

#[tokio::test(start_paused = true)]
async fn a_vm_of_the_same_name_is_left_alone_unless_it_is_adopted() {
    let (mut stage, hosts) = (Stage::new(0), [host("theirs"), host("given")]);
    vcenter(&stage).add_foreign_vm("/DC0/vm/dock/theirs");
    vcenter(&stage).add_foreign_vm("/DC0/vm/dock/given");
    assert_eq!(attempt(&mut stage, &dock(&hosts)).await, NONE);
    wait(&stage, &hosts[0], "not-ours").await;

    attempt(&mut stage, [&hosts[1].annotated("kedge/adopt", "true")]).await;
    remove(&mut stage, &dock(&hosts)).await;
    assert!(vcenter(&stage).has("/DC0/vm/dock/theirs"));
    assert!(!vcenter(&stage).has("/DC0/vm/dock/given"));
}

#[tokio::test(start_paused = true)]
async fn a_vm_is_found_again_from_an_empty_store_and_deleted_with_a_broken_spec() {
    let hosts = [host("one").with("powerOffMode", "trySoft"), host("two")];
    let mut stage = docked(&hosts).await;
    stage.replace_store("main");
    assert_eq!(attempt(&mut stage, &dock(&hosts)).await, NONE);

    assert_eq!(attempt(&mut stage, [&hosts[1].with("numCPUs", 8)]).await, NONE);
    wait(&stage, &hosts[1], "immutable-field").await;
    attempt(&mut stage, [&hosts[1].with("network", "none")]).await;
    let end = stage.mark();
    remove(&mut stage, &dock(&hosts)).await;
    assert!(vms(&stage).is_empty());
    let stopped =
        |operation| Vec::from_iter(calls(&stage, end, operation).into_iter().map(|it| it.resource));
    assert_eq!(
        (stopped("ShutdownGuest"), stopped("PowerOffVM_Task")),
        (vec!["one".into()], vec!["two".into()])
    );
}

#[tokio::test(start_paused = true)]
async fn a_copy_of_a_vm_outlasts_the_vm_and_its_machine() {
    let (hosts, copy) = ([host("one")], "/DC0/vm/backups/one");
    let mut stage = docked(&hosts).await;
    assert!(vcenter(&stage).copy("one", copy));
    remove(&mut stage, &dock(&hosts)).await;
    assert!(vms(&stage).is_empty() && vcenter(&stage).has(copy));
}

#[tokio::test(start_paused = true)]
async fn a_vm_that_the_user_may_not_see_is_not_taken_for_gone() {
    let hosts = [host("one")];
    let mut stage = docked(&hosts).await;
    vcenter(&stage).hide_vms(true);
    stage.restart();
    stage.pass(minutes(15)).await;
    assert!(stored(&stage, &hosts[0]).await.status()["failureMessage"].is_null());
    wait(&stage, &hosts[0], "access-denied").await;

    stage.delete(&dock(&hosts)[1..]).await;
    stage.pass(minutes(15)).await;
    assert!(stage.get(&hosts[0].key()).await.is_some());
    vcenter(&stage).hide_vms(false);
    stage.pass(minutes(30)).await;
    assert_eq!((vms(&stage).len(), stage.get(&hosts[0].key()).await), (0, None));
}
