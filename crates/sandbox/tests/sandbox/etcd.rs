//! etcd's membership, and the record of what hurt it.

use serde_json::{Value, json};

use crate::premises::{Premises, settings};

/// A cluster with a stacked member on each of these machines.
fn stacked(names: &[&str]) -> Premises {
    let it = Premises::new();
    it.init(names[0], Value::Null);
    assert!(names[1..].iter().all(|name| it.join(name, true).has_joined));
    it
}

fn id(it: &Premises, asked: &str, name: Option<&str>) -> Value {
    let list = it.etcd(asked, "cluster/member/list", json!({}));
    list["members"].as_array().unwrap().iter().find(|it| it["name"] == json!(name)).unwrap()["ID"]
        .clone()
}

#[test]
fn a_learner_that_never_started_blocks_joins_until_it_is_removed() {
    let it = stacked(&["a"]);
    it.vcenter.fail_joins(1);
    assert!(!it.join("b", true).has_joined);
    assert!(it.join("c", true).boot_log[0].contains("too many learner members"));
    let learner = json!({"ID": id(&it, "a", None)});
    let refusal = it.etcd("a", "cluster/member/promote", learner.clone());
    assert!(refusal["message"].as_str().unwrap().contains("in sync with leader"));
    it.etcd("a", "cluster/member/remove", learner);
    it.client.wait(30);
    assert!(it.vm("c").has_joined);
}

#[test]
fn with_a_voter_down_only_that_one_can_be_removed_and_none_added() {
    let it = stacked(&["a", "b", "c"]);
    it.vcenter.readdress("c");
    let remove =
        |name| it.etcd("a", "cluster/member/remove", json!({"ID": id(&it, "a", Some(name))}));
    let learner = json!({"peerURLs": ["https://192.0.2.9:2380"], "isLearner": true});
    assert_eq!(
        it.etcd("a", "cluster/member/add", learner)["message"],
        "etcdserver: unhealthy cluster"
    );
    assert_eq!(remove("b")["message"], "etcdserver: unhealthy cluster");
    assert_eq!(remove("c")["members"].as_array().unwrap().len(), 2);
}

#[test]
fn only_the_leader_hands_over() {
    let it = stacked(&["a", "b"]);
    let to_b = json!({"targetID": id(&it, "a", Some("b"))});
    let hand_over = |asked| it.etcd(asked, "maintenance/transfer-leadership", to_b.clone());
    assert_eq!(hand_over("b")["message"], "etcdserver: not leader");
    hand_over("a");
    assert_eq!(it.etcd("a", "maintenance/status", json!({}))["leader"], to_b["targetID"]);
}

#[test]
fn a_power_off_that_costs_quorum_is_recorded_and_silences_the_api() {
    let it = stacked(&["a", "b", "c"]);
    let is_up = || it.kubernetes("GET /version", Value::Null).is_some();
    it.vcenter.kill("a");
    assert!(is_up() && it.client.sandbox.hazards().is_empty());
    it.task("PowerOffVM_Task", "b", "");
    assert!(
        !is_up() && it.client.sandbox.hazards()[0].ends_with("powering off b cost etcd its quorum")
    );
    it.task("PowerOnVM_Task", "b", "");
    it.client.wait(15);
    assert!(is_up());
}

#[test]
fn removing_the_last_external_member_that_an_api_server_knows_is_recorded() {
    let it = Premises::new();
    let config = [settings("v1.33.4", Value::Null)];
    let first = it.boot("e1", "kubeadm init phase etcd local", &config).address.unwrap();
    let (url, pki) = (format!("https://{first}:2379"), "/etc/kubernetes/pki");
    let external = json!({"endpoints": [url], "caFile": format!("{pki}/etcd/ca.crt"),
        "certFile": format!("{pki}/client.crt"), "keyFile": format!("{pki}/etcd/ca.key")});
    assert!(it.init("cp", json!({"external": external})).has_joined);

    let second = it.boot("e2", &format!("await {url}; kubeadm init phase etcd local"), &config);
    let learner = json!({"peerURLs": [format!("https://{}:2380", second.address.unwrap())], "isLearner": true});
    let learner = json!({"ID": it.etcd("e1", "cluster/member/add", learner)["member"]["ID"]});
    it.client.wait(30);
    it.etcd("e1", "cluster/member/promote", learner);
    it.etcd("e2", "cluster/member/remove", json!({"ID": id(&it, "e2", Some("e1"))}));
    assert!(it.client.sandbox.etcds()[0].has_quorum);
    assert!(it.client.sandbox.hazards()[0].contains("left the API server on cp with no live"));
}

#[test]
fn founding_a_cluster_twice_is_recorded() {
    let it = stacked(&["a"]);
    it.init("b", Value::Null);
    assert!(it.client.sandbox.hazards().iter().any(|it| it.contains("b founded the cluster at")));
}
