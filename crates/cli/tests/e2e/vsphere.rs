//! Kedge against vcsim, which owes nothing to Kedge's idea of vCenter. No guest boots here.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use kedge_net::Network;
use kedge_plan::driver::{Driver, Observer, Order, Sighting};
use kedge_plan::resources::vsphere::{
    Cloning, Inventory, NewVm, Part, Placement, Template, Vcenter, VirtualMachine, VmAction,
};
use kedge_plan::{Access, FaultKind, Keys, Observable, ResourceId, Trust};
use kedge_testbed::Vcsim;
use kedge_vsphere::Vsphere;
use serde_json::{Value, json};

use crate::support::{User, eventually};

const USER_DATA: &str = "#cloud-config\nruncmd: ['echo <a> && true']\n";

fn access(vcsim: &Vcsim, password: &str, trust: Trust) -> Access {
    let keys = Keys { id: Vcsim::USERNAME.into(), secret: password.into(), token: None };
    Access::vsphere(&vcsim.server(), keys, trust)
}

async fn look_up<T: Observable>(access: &Access, name: &str) -> Sighting<T>
where
    Vsphere: Observer<T>,
{
    let vsphere = Vsphere::new(Arc::new(Network::new()));
    vsphere.observe(access, &ResourceId::new::<T>(access.scope.clone(), name)).await
}

#[tokio::test]
async fn a_vcenter_is_believed_only_by_its_own_thumbprint_and_a_refusal_shows_that() {
    let vcsim = Vcsim::start();
    let [sha1, sha256] = ["sha1", "sha256"].map(|digest| vcsim.inventory.thumbprint(digest));
    for trust in [Trust::System, Trust::Thumbprint(["AB"; 20].join(":"))] {
        let fault = look_up::<Vcenter>(&access(&vcsim, Vcsim::PASSWORD, trust), "").await;
        let fault = fault.unwrap_err();
        assert!(fault.message.contains(&sha1) && fault.message.contains(&sha256), "{fault}");
    }
    let refusal = look_up::<Vcenter>(&access(&vcsim, "a guess", Trust::Insecure), "").await;
    assert_eq!(refusal.unwrap_err().kind, FaultKind::Credentials);
    assert_eq!(vcsim.inventory.sessions(), 0);

    for thumbprint in [sha1.to_lowercase(), sha256] {
        let access = access(&vcsim, Vcsim::PASSWORD, Trust::Thumbprint(thumbprint));
        assert!(!look_up::<Vcenter>(&access, "").await.unwrap().unwrap().version.is_empty());
    }
}

#[tokio::test]
async fn one_lookup_tells_of_the_template_and_of_all_that_is_wrong() {
    let vcsim = Vcsim::start();
    vcsim.inventory.add_template("/DC0/vm/ubuntu", &["os:ubuntu", "eksdRelease:one"]);
    let placement = Placement {
        datacenter: "DC0".into(),
        template: "ubuntu".into(),
        networks: vec!["VM Network".into(), "elsewhere".into()],
        datastore: Some("/DC0/datastore/none".into()),
        folder: Some("to/be/made".into()),
        // vcsim has a cluster, and a host beside it.
        resource_pool: Some("*/Resources".into()),
        storage_policy: None,
        tags: vec!["urn:no such tag".into()],
    };
    let access = access(&vcsim, Vcsim::PASSWORD, Trust::Insecure);
    let found = look_up::<Inventory>(&access, &json!(placement).to_string()).await;
    let Inventory { problems, template, networks, .. } = found.unwrap().unwrap();
    assert_eq!(networks, ["/DC0/network/VM Network"]);
    let parts = Vec::from_iter(problems.iter().map(|it| it.part));
    assert_eq!(parts, [Part::Network, Part::Datastore, Part::ResourcePool, Part::Tags]);
    assert!(problems[2].message.contains("/DC0/host/DC0_C0/Resources"), "{problems:?}");
    let (path, tags) =
        ("/DC0/vm/ubuntu".into(), vec!["eksdRelease:one".into(), "os:ubuntu".into()]);
    assert_eq!(template, Some(Template { path, tags, has_snapshot: true, disk_gib: 20 }));
}

#[tokio::test]
async fn a_disk_that_is_smaller_than_its_templates_is_refused_before_the_clone() {
    let vcsim = Vcsim::start();
    vcsim.inventory.add_template("/DC0/vm/ubuntu", &[]);
    let access = &access(&vcsim, Vcsim::PASSWORD, Trust::Insecure);
    let id = &VirtualMachine::id(&access.scope, "default/quay", "small");
    let resource_pool = Some("DC0_C0/Resources".into());
    let clone = VmAction::Clone(Box::new(NewVm {
        instance_uuid: VirtualMachine::instance_uuid(id, "nobody"),
        placement: Placement { template: "ubuntu".into(), resource_pool, ..Placement::default() },
        cloning: Cloning::Full,
        disks_gib: vec![19],
        settings: Default::default(),
    }));
    let vsphere = Vsphere::new(Arc::new(Network::new()));
    let refusal = vsphere.execute(Order { access, id, token: "" }, &clone).await.unwrap_err();
    assert_eq!(refusal.message, "disk 1 of /DC0/vm/ubuntu has 20 GiB, more than 19 GiB");
    assert_eq!(vcsim.inventory.vms(), []);
}

fn object(group: &str, kind: &str, name: &str, spec: Value) -> Value {
    let version = if kind.starts_with("VSphere") { "v1beta1" } else { "v1beta2" };
    let api_version = format!("{group}cluster.x-k8s.io/{version}");
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

fn infrastructure(kind: &str, name: &str) -> Value {
    json!({"apiGroup": "infrastructure.cluster.x-k8s.io", "kind": kind, "name": name})
}

fn machine(name: &str, mut vm: Value) -> [Value; 2] {
    vm["template"] = json!("ubuntu");
    vm["folder"] = json!("/DC0/vm/clusters/quay");
    vm["resourcePool"] = json!("DC0_C*/Resources");
    let machine = json!({
        "clusterName": "quay",
        "bootstrap": {"dataSecretName": "quay"},
        "infrastructureRef": infrastructure("VSphereMachine", name),
    });
    [object("", "Machine", name, machine), object("infrastructure.", "VSphereMachine", name, vm)]
}

/// A cluster of two machines that are written out, with no control plane.
fn manifests(vcsim: &Vcsim) -> Vec<Value> {
    let data =
        json!({"username": Vcsim::USERNAME, "password": Vcsim::PASSWORD, "value": USER_DATA});
    let secret = json!({
        "apiVersion": "v1", "kind": "Secret", "metadata": {"name": "quay"}, "stringData": data,
    });
    let vcenter = json!({
        "server": vcsim.server(),
        "thumbprint": vcsim.inventory.thumbprint("sha256"),
        "identityRef": {"kind": "Secret", "name": "quay"},
        "controlPlaneEndpoint": {"host": "127.0.0.1", "port": 1},
    });
    let cluster = json!({
        "infrastructureRef": infrastructure("VSphereCluster", "quay"),
        "controlPlaneRef":
            {"apiGroup": "controlplane.cluster.x-k8s.io", "kind": "KubeadmControlPlane", "name": "quay"},
    });
    let full = json!({
        "cloneMode": "fullClone", "numCPUs": 4, "memoryMiB": 4096, "diskGiB": 25,
        "dataDisks": [{"name": "etcd", "sizeGiB": 2, "provisioningMode": "Thin"}],
        "storagePolicyName": "vSAN Default Storage Policy",
        "customVMXKeys": {"example.note": "<&>"},
        "network": {"devices": [
            {"networkName": "VM Network", "dhcp4": true},
            {"networkName": "DC0_DVPG0", "ipAddrs": ["192.0.2.7/24"], "macAddr": "00:50:56:00:00:07"},
        ]},
    });
    let linked = json!({
        "snapshot": "root", "diskGiB": 25,
        "network": {"devices": [{"networkName": "/DC0/network/VM Network", "dhcp4": true}]},
    });
    let mut all = vec![secret, object("", "Cluster", "quay", cluster)];
    all.push(object("infrastructure.", "VSphereCluster", "quay", vcenter));
    all.extend([machine("full", full), machine("linked", linked)].concat());
    all
}

#[test]
fn vms_are_cloned_fitted_started_and_deleted_and_no_session_outlasts_a_process() {
    let (vcsim, user) = (Vcsim::start(), User::offline());
    let inventory = &vcsim.inventory;
    inventory.add_template("/DC0/vm/ubuntu", &[]);
    user.declare(&manifests(&vcsim));
    user.run("plan -f app.json").prints("clone ubuntu");
    assert_eq!((inventory.sessions(), inventory.vms().len()), (0, 0));

    let applying = user.start("apply --yes -f app.json");
    let mut vms = eventually("both VMs to be on", || {
        Some(inventory.vms()).filter(|vms| vms.iter().filter(|vm| vm.is_on).count() == 2)
    });
    vms.sort_by_key(|vm| vm.name.clone());
    let sizes = vms.iter().map(|vm| (vm.cpus, vm.memory_mib, vm.disk_gib, vm.macs.len()));
    assert_eq!(Vec::from_iter(sizes), [(4, 4096, 27, 2), (2, 2048, 20, 1)]);
    let full = &vms[0];
    assert_eq!(full.extra_config["example.note"], "<&>");
    let guestinfo = |key: &str| BASE64_STANDARD.decode(&full.extra_config[key]).unwrap();
    assert_eq!(guestinfo("guestinfo.userdata"), USER_DATA.as_bytes());
    let metadata: Value = serde_json::from_slice(&guestinfo("guestinfo.metadata")).unwrap();
    let ethernets = &metadata["network"]["ethernets"];
    assert_eq!(ethernets["id0"]["match"]["macaddress"], full.macs[0]);
    assert_eq!(ethernets["id1"]["match"]["macaddress"], "00:50:56:00:00:07");
    assert_eq!(metadata["provider_id"], format!("vsphere://{}", full.bios_uuid));

    inventory.report_address(full, "192.0.2.5").unwrap();
    let stored = eventually("its address to show", || {
        Some(user.get("vspheremachine full")).filter(|it| it["status"]["ready"] == true)
    });
    assert_eq!(stored["status"]["addresses"][0]["address"], "192.0.2.5");
    assert_eq!(stored["spec"]["providerID"], metadata["provider_id"]);
    assert_eq!(inventory.sessions(), 1);

    applying.signal("INT").exits(3);
    assert_eq!(inventory.sessions(), 0);

    user.run("delete --yes -f app.json").ok();
    assert_eq!((inventory.sessions(), inventory.vms().len()), (0, 0));
}
