//! Self-managed nodes on the embedded store, under `--sandbox`.

use kedge_sandbox::Instance;
use serde_json::{Value, json};

use crate::support::{User, each};

const SKUA: &str = include_str!("../../../sim/fixtures/early-nodes.yaml");
const CLUSTER: &str = include_str!("../../../../examples/cluster-api.yaml");
const MACHINES: &str = include_str!("../../../../examples/machines.yaml");

fn set_faults(user: &User, faults: Value) {
    user.write("state/sandbox-faults.json", &faults.to_string());
}

fn live(user: &User) -> Vec<Instance> {
    user.rehearsal().instances().into_iter().filter(Instance::is_live).collect()
}

fn joined(user: &User) -> Vec<bool> {
    user.rehearsal().instances().iter().map(|it| it.joined).collect()
}

/// Brings up a pool and a deployment, and adds a node to each while the cluster is UPDATING for
/// half an hour.
fn grow_while_updating(manifests: &str) -> User {
    let user = User::offline();
    user.write("skua.yaml", manifests);
    user.run("apply --sandbox -f skua.yaml").ok();
    assert_eq!(joined(&user), [true; 4]);
    set_faults(&user, json!([{"effect": {"patching": {"seconds": 1800}}}]));
    user.write("skua.yaml", &manifests.replace("replicas: 2", "replicas: 3"));
    user.run("apply -f skua.yaml").ok();
    user
}

#[test]
fn early_nodes_join_while_the_cluster_is_updating_and_those_of_a_bad_image_are_named() {
    let user = grow_while_updating(SKUA);
    assert_eq!(joined(&user), [true; 6]);

    set_faults(&user, json!([{"effect": {"brokenImage": {"image": live(&user)[0].image}}}]));
    user.write(
        "skua.yaml",
        &SKUA.replace("replicas: 2", "replicas: 4").replace("maxSize: 3", "maxSize: 4"),
    );
    user.run("apply -f skua.yaml").exits(3);
    for object in ["md skua-workers", "awsmachinepool skua-pool"] {
        let wait = &user.get(object)["status"]["kedge"]["waits"][0];
        assert_eq!(wait["code"], "backing-off", "{wait}");
        assert!(wait["message"].as_str().unwrap().contains("Kernel panic"), "{wait}");
    }
    assert_eq!((&joined(&user)[6..], live(&user).len()), (&[false; 4][..], 6));

    user.run("delete -f skua.yaml").ok();
    let status = user.run("status --orphans -o json").ok().json();
    assert_eq!(status, json!({"objects": [], "orphans": []}));
    assert_eq!(live(&user).len(), 0);
}

/// The control of the test above.
#[test]
fn early_nodes_whose_user_data_asks_eks_never_join() {
    let is_config = |line: &str| line.contains("configRef");
    let lines =
        SKUA.lines().map(|it| if is_config(it) { "        dataSecretName: asking" } else { it });
    let secret = json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": "asking"},
        "stringData": {"value": "#!/bin/bash\n/etc/eks/bootstrap.sh default_skua\n"},
    });
    let user =
        grow_while_updating(&format!("{}\n---\n{secret}\n", Vec::from_iter(lines).join("\n")));
    assert_eq!(joined(&user)[4..], [false, false, true, true]);
}

#[test]
fn the_example_rolls_through_kills_and_lost_replies_and_launches_each_machine_once() {
    let user = User::offline();
    user.write("cluster.yaml", CLUSTER);
    user.write("machines.yaml", MACHINES);
    user.run("apply --sandbox -f cluster.yaml -f machines.yaml").ok().says("Ready: 10 objects");
    user.run("apply -f machines.yaml").ok().prints("No changes.");

    user.write("state/sandbox-faults.json", "{");
    user.edit("machines.yaml", "m6i.large", "m6i.xlarge");
    user.run("plan -f machines.yaml").ok().prints("-/+ MachineDeployment default/gannet-web");
    user.run("apply -f machines.yaml").exits(1).says("cannot read a list of faults");
    set_faults(&user, json!([{"effect": "loseReply", "operation": "RunInstances", "times": 1}]));
    for done in ["0 of 3", "1 of 3", "2 of 3"] {
        user.start("apply -f machines.yaml").await_text(done);
        assert!((3..=4).contains(&live(&user).len()));
    }
    user.run("apply -f machines.yaml").ok();
    assert_eq!(
        Vec::from_iter(live(&user).into_iter().map(|it| it.instance_type)),
        ["m6i.xlarge"; 3]
    );
    assert_eq!(joined(&user), [true; 6]);
    assert_eq!(each(&user.get("machines")["items"], "/status/phase"), ["Running"; 3]);
}
