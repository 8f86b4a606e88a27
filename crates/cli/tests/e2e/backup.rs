//! `kedge backup`, and each way to restore from it, under `--sandbox`.

use std::fs;

use kedge_store::Store;
use kedge_store::sqlite::SqliteStore;
use kedge_testbed::{ControlPlane, Port};

use crate::support::{User, each, eventually};

const QUAY: &str = include_str!("../../../sim/fixtures/vsphere.yaml");

/// The sandbox's world, which is in the same folder, stays.
fn lose_the_store(user: &User) {
    for file in ["kedge.db", "kedge.db-wal", "kedge.db-shm", "kedge.db-seen"] {
        fs::remove_file(user.path(&format!("state/{file}"))).ok();
    }
}

/// As the backup tools of Kubernetes do.
#[tokio::main(flavor = "current_thread")]
async fn erase_status(user: &User) {
    let (_, profile) = SqliteStore::open_read_only(&user.path("state")).unwrap().unwrap();
    let store = SqliteStore::open(&user.path("state"), &profile).unwrap();
    for mut object in store.list().await.unwrap() {
        object.body.remove("status");
        store.update_status(&object).await.unwrap();
    }
}

#[test]
fn a_backup_from_before_an_upgrade_changes_nothing_and_says_what_it_found() {
    let user = crate::anywhere::harbor();
    let vms = || {
        let vcenter = user.rehearsal().vcenter("vcenter.example.com");
        (Vec::from_iter(vcenter.vms().into_iter().map(|vm| vm.name)), vcenter.clones())
    };
    let uid = || user.get("clusters.anywhere harbor")["metadata"]["uid"].clone();
    user.run("apply --sandbox -f harbor.yaml").ok();
    user.run("backup monday").ok();
    user.edit("harbor.yaml", "1.33", "1.34");
    user.edit("harbor.yaml", "1-33", "1-34");
    user.run("apply -f harbor.yaml").ok();
    let (upgraded, first_uid, world) = (vms(), uid(), user.rehearsal().world());

    lose_the_store(&user);
    fs::copy(user.path("monday/kedge.db"), user.path("state/kedge.db")).unwrap();
    erase_status(&user);
    assert_ne!(uid(), first_uid);
    let controller = user.controller("");
    let is_found = || {
        let groups = ["kcp", "md"].map(|it| user.get(&format!("{it} -n eksa-system")));
        groups.iter().all(|it| each(&it["items"], "/status/kedge/waits/0/code") == ["newer-found"])
    };
    eventually("the newer machines to be found", || is_found().then_some(()));
    user.run("status harbor").exits(3).prints("1.34").prints("apply the manifests");
    drop(controller);
    assert_eq!((vms(), user.rehearsal().world()), (upgraded.clone(), world));

    user.run("apply -f harbor.yaml").ok();
    assert_eq!(vms(), upgraded);
}

#[test]
fn a_backup_of_either_store_brings_a_clusters_keys_back() {
    let (user, plane, unused) = (User::offline(), ControlPlane::start(), Port::reserve());
    fs::copy(plane.kubeconfig(), user.path("kube")).unwrap();
    let url = format!("https://127.0.0.1:{}", unused.number);
    let install = user.start(&format!("install --kubeconfig kube --external-url {url}"));
    user.run("backup early").fails_with("has never been used");
    user.write("quay.yaml", &QUAY.replace("count: 3", "count: 1"));
    user.run("apply --sandbox --instance gannet -f quay.yaml").ok();
    let vms = || user.rehearsal().vcenter("vcenter.example.com").clones();
    let secret =
        |name: &str, store: &str| user.get(&format!("secret {name} -n eksa-system {store}"));
    let (made, authority) = (vms(), secret("quay-ca", "")["data"].clone());

    let controller = user.controller("");
    user.run("backup monday").ok().says("Backed up:");
    user.run("backup monday").fails_with("exists already");
    drop(controller);

    lose_the_store(&user);
    let apply = "apply --sandbox --instance gannet -f quay.yaml";
    user.run(&format!("{apply} --timeout 1s")).exits(3);
    let controller = user.controller("");
    let planes = || user.get("kubeadmcontrolplanes -A").to_string();
    eventually("the keys to be missed", || planes().contains("keys-lost").then_some(()));
    drop(controller);
    user.apply(
        &["quay-ca", "quay-etcd", "quay-proxy", "quay-sa"].map(|it| secret(it, "--state monday")),
    );
    user.run(apply).ok();
    assert_eq!((vms(), &secret("quay-ca", "")["data"]), (made, &authority));

    install.finish().ok();
    user.run("move --yes --state monday --to-kubeconfig kube").ok();
    user.run("backup tuesday --state monday --kubeconfig kube").ok();
    assert_eq!(secret("quay-ca", "--state tuesday")["data"], authority);
    user.run("apply --state tuesday -f quay.yaml").ok().prints("No changes.");
}
