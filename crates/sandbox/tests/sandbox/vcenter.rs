//! A vCenter's sessions, tasks and inventory.

use kedge_sandbox::{Effect, Fault, Sandbox, VSPHERE};
use serde_json::{Value, json};

use crate::client::Client;
use crate::premises::{Premises, SERVER, text};

#[test]
fn a_session_ends_when_idle_and_outlasts_a_change_of_password() {
    let it = Premises::new();
    let read = || it.read("Folder", "<obj type=\"Folder\">group-d1</obj>", "name");
    it.vcenter.set_password("c<d");
    assert!(it.log_in("a&amp;b").contains("InvalidLogin"));
    it.client.wait(29 * 60);
    assert_eq!(text(&read(), "val"), "Datacenters");
    it.client.wait(31 * 60);
    assert!(read().contains("NotAuthenticated"));
    assert!(it.log_in("c&lt;d").contains("LoginResponse"));
    assert_eq!(it.vcenter.sessions(), 1);
}

#[test]
fn a_clone_takes_its_name_at_once_and_its_configuration_at_the_end() {
    let it = Premises::new();
    let first = it.start_clone("a", "<instanceUuid>chosen</instanceUuid>");
    let object = format!("<obj type=\"VirtualMachine\">{}</obj>", it.id("VirtualMachine", "a"));
    let uuid = || it.read("VirtualMachine", &object, "config.instanceUuid");
    assert_eq!((text(&it.info(&first), "state"), text(&uuid(), "val")), ("running", ""));
    assert!(it.info(&it.start_clone("a", "")).contains("DuplicateName"));
    it.client.wait(40);
    assert_eq!((text(&it.info(&first), "state"), text(&uuid(), "val")), ("success", "chosen"));
    assert_eq!(it.vcenter.clones(), 1);
}

#[test]
fn a_clone_whose_reply_is_lost_is_made_all_the_same() {
    let it = Premises::new();
    it.client.sandbox.inject(Fault::new(Effect::ErrorAfter).service(VSPHERE).resource("a"));
    assert!(it.start_clone("a", "").contains("SystemError"));
    it.client.wait(40);
    assert_eq!(it.client.sandbox.resources()[0].arn, "vsphere:/dc/vm/tern/a");
}

#[test]
fn a_task_refuses_what_the_machine_cannot_do() {
    let it = Premises::new();
    it.start_clone("a", "");
    it.client.wait(40);
    let shrink = "<spec><deviceChange><operation>edit</operation><device xsi:type=\"VirtualDisk\">\
        <key>2000</key><capacityInKB>1024</capacityInKB></device></deviceChange></spec>";
    assert!(it.task("ReconfigVM_Task", "a", shrink).contains("cannot shrink"));
    let stale = "<spec><changeVersion>0</changeVersion></spec>";
    assert!(it.task("ReconfigVM_Task", "a", stale).contains("ConcurrentAccess"));
    it.task("PowerOnVM_Task", "a", "");
    assert!(it.task("Destroy_Task", "a", "").contains("InvalidPowerState"));
    it.task("PowerOffVM_Task", "a", "");
    it.task("Destroy_Task", "a", "");
    assert!(it.vcenter.vms().is_empty());
}

#[test]
fn what_manifests_name_is_taken_to_exist_unless_it_was_taken_away() {
    let sandbox = Client::new().sandbox;
    sandbox.vcenter(SERVER).take_away("/dc/datastore/gone");
    let site = json!({"server": SERVER, "datacenter": "dc", "network": "VM Network"});
    let machine =
        json!({"template": "t/ubuntu", "datastore": "gone", "resourcePool": "*/Resources"});
    sandbox
        .assume_vsphere([("VSphereMachineConfig", &machine), ("VSphereDatacenterConfig", &site)])
        .unwrap();
    assert_eq!(
        Vec::from_iter(sandbox.assumed().iter().map(ToString::to_string)),
        [
            "datacenter /dc",
            "network /dc/network/VM Network",
            "resource pool /dc/host/Cluster/Resources",
            "template /dc/vm/t/ubuntu",
            "vCenter vcenter.example.com",
        ]
    );
}

#[test]
fn a_saved_world_keeps_its_machines_and_their_cluster() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world");
    let it = Premises::over(Client::over(|config| Sandbox::open(&path, config).unwrap()));
    it.init("cp", Value::Null);
    let copy = Client::over(|config| Sandbox::open_copy(&path, config).unwrap()).sandbox;
    assert!(copy.vcenter(SERVER).vms()[0].has_joined);
    assert_eq!(copy.inside("tern").nodes()[0].name, "cp");
}
