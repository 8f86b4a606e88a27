//! A cluster and its role find each other in any order, and find their resources again.

use kedge_sandbox::{Call, Outcome};
use serde_json::{Value, json};

use crate::support::manifests::{CLUSTER_POLICY, Manifest, SUBNETS, reference, role_arn, trust};
use crate::support::{Boto, Server, User, each, eventually};

const MANIFESTS: &str = include_str!("role_race.yaml");
const ROLE: &str = "tern-control-plane";

/// The cluster, its role, the nodes' role, the node group and the add-on.
fn documents() -> [Value; 5] {
    serde_saphyr::from_multiple::<Value>(MANIFESTS).unwrap().try_into().unwrap()
}

fn by_reference(cluster: Value) -> Value {
    cluster.with("roleARN", ()).with("roleRef", reference(ROLE))
}

/// The status of a condition of an object such as `role tern-nodes`.
fn condition(user: &User, object: &str, name: &str) -> Option<String> {
    let conditions = user.get(&format!("{object} -n platform"))["status"]["conditions"].take();
    let found = conditions.as_array()?.iter().find(|it| it["type"] == name)?;
    Some(found["status"].as_str()?.into())
}

fn attempts(server: &Server, operation: &str) -> Vec<Call> {
    server.calls().into_iter().filter(|call| call.operation == operation).collect()
}

#[test]
fn the_file_converges_as_it_is_and_optional_fields_hold_nothing_back() {
    let server = Server::start();
    let user = server.user();
    user.write("tern.yaml", MANIFESTS);
    user.run("apply --yes -f tern.yaml").ok().says("Ready: 5 objects");
    assert_eq!(condition(&user, "role tern-nodes", "ACK.ResourceSynced").unwrap(), "True");
    user.run("plan -f tern.yaml --detailed-exitcode").ok().prints("No changes.");
    user.run("delete --yes -f tern.yaml").ok();
    assert_eq!(server.resources(), []);
}

#[test]
fn documents_that_arrive_one_by_one_converge_to_the_same_world_in_any_order() {
    let converge = |order: [usize; 5]| {
        let (server, documents) = (Server::start(), documents());
        let user = server.user();
        let _controller = user.controller("--instance prod");
        for place in order {
            user.declare(&documents[place..=place]);
            let apply = user.run("apply --yes -f app.json --timeout 100ms");
            assert!(matches!(apply.code, Some(0 | 3)), "{apply}");
        }
        user.await_ready();
        assert_eq!(server.resources().len(), 5);
        server.world()
    };
    let roles_first = converge([1, 2, 0, 3, 4]);
    for order in [[0, 1, 2, 3, 4], [4, 3, 2, 1, 0], [3, 0, 4, 2, 1]] {
        assert_eq!(converge(order), roles_first, "{order:?}");
    }
}

#[test]
fn the_cluster_is_not_tried_before_its_declared_role_is_complete() {
    let [cluster, role, ..] = documents();
    for cluster in [by_reference(cluster.clone()), cluster] {
        let server = Server::start();
        let user = server.user();
        server.inject(&json!({"effect": "accessDenied", "operation": "PutRolePolicy"}));
        user.declare(&[cluster, role.clone()]);
        let apply = user.start("apply --yes -f app.json");
        eventually("a second try", || (attempts(&server, "PutRolePolicy").len() > 1).then_some(()));
        assert_eq!(attempts(&server, "CreateCluster"), []);
        server.lift_faults();
        apply.finish().ok();
    }
}

#[test]
fn a_refusal_while_iam_propagates_is_retried_quietly() {
    // At the real speed, as a fast clock would have IAM propagate before the first try.
    let server = Server::at_speed(1);
    let user = server.user();
    user.declare(&documents()[..2]);
    let mut apply = user.start("apply --yes -f app.json");
    apply.await_text("(creating)");
    let tries = attempts(&server, "CreateCluster");
    assert!(matches!(tries[0].outcome, Outcome::Error(_)), "{tries:#?}");
    let apply = apply.signal("INT").says("(iam-propagating)");
    assert!(!apply.stderr.contains("Blocked"), "{apply}");
}

#[test]
fn the_cluster_waits_for_a_role_that_someone_else_makes_later() {
    let server = Server::start();
    let (user, mut boto) = (server.user(), Boto::of(&server.url));
    user.declare(&documents()[..1]);
    let mut apply = user.start("apply --yes -f app.json");
    apply.await_text("(role-not-ready)");
    let role = json!({"RoleName": ROLE, "AssumeRolePolicyDocument": trust("eks").to_string()});
    boto.call("iam.create_role", role);
    boto.call("iam.attach_role_policy", json!({"RoleName": ROLE, "PolicyArn": CLUSTER_POLICY}));
    apply.finish().ok();
    assert_eq!(boto.call("iam.list_role_tags", json!({"RoleName": ROLE}))["Tags"], json!([]));
}

#[test]
fn a_spec_that_cannot_work_is_marked_terminal_and_still_checked() {
    let server = Server::start();
    let user = server.user();
    let [mut cluster, role, ..] = documents();
    cluster["spec"]["resourcesVPCConfig"]["subnetIDs"] = json!([SUBNETS[0], "subnet-0123abcd"]);
    user.declare(&[cluster, role]);
    let mut apply = user.start("apply --yes -f app.json");
    apply.await_text("(refused)");
    let terminal = || condition(&user, "cluster tern", "ACK.Terminal");
    assert_eq!(eventually("the condition", terminal), "True");

    server.add_subnet("subnet-0123abcd", "c");
    apply.finish().ok();
    assert_eq!(terminal(), None);
}

fn retained_objects_reattach(cluster: Value) {
    let server = Server::start();
    let [_, role, ..] = documents();
    let objects = [cluster, role]
        .map(|object| object.annotated("services.k8s.aws/deletion-policy", "retain"));
    let apply = |user: &User| {
        user.declare(&objects);
        let outcome = user.run("apply --yes -f app.json --instance prod").ok();
        let arns = |kind| {
            let items = user.get(&format!("{kind} -A"))["items"].take();
            each(&items, "/status/ackResourceMetadata/arn").concat()
        };
        assert_eq!(arns("role"), role_arn(ROLE));
        assert_eq!(arns("cluster"), "arn:aws:eks:us-west-2:123456789012:cluster/tern");
        outcome
    };
    let user = server.user();
    apply(&user);
    let before = (server.world(), server.mutations());

    user.run("delete --yes -f app.json").ok().prints("is left in place");
    let status = user.run("status --orphans -o json").ok().json();
    assert_eq!(status["objects"], json!([]));
    assert_eq!(status["orphans"].as_array().unwrap().len(), 2);

    apply(&user).prints("No changes.");
    apply(&server.user()).prints("No changes.");
    assert_eq!((server.world(), server.mutations()), before);
}

#[test]
fn retained_objects_reattach_by_arn_in_the_same_store_and_in_a_new_one() {
    let [cluster, ..] = documents();
    retained_objects_reattach(cluster);
}

#[test]
fn retained_objects_reattach_by_reference_in_the_same_store_and_in_a_new_one() {
    let [cluster, ..] = documents();
    retained_objects_reattach(by_reference(cluster));
}
