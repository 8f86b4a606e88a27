//! Letting self-managed nodes into a cluster, and keeping it within their reach.

use kedge_api::summary::{State, Summary, Wait};
use kedge_sim::capi::{Eks, Pool};
use kedge_sim::workers::Workers;
use serde_json::Value;

use crate::control_planes::addon;
use crate::support::*;

const AWS_AUTH: &str = "GET /api/v1/namespaces/kube-system/configmaps/aws-auth";
const MODE: &str = "accessConfig.authenticationMode";
const VERSION: &str = "template.spec.version";

/// A role with a path, and an instance profile of the same name that holds it.
fn identity(name: &str) -> [Manifest; 2] {
    let profile = instance_profile(name).with("roleRef", reference(name));
    [node_role(name).with("path", "/fleet/"), profile]
}

fn workers(name: &str) -> Workers {
    Workers::new(name, "tern").launching("iamInstanceProfile", name)
}

fn entry(stage: &Stage, role: &str) -> Value {
    in_cloud(stage, "access_entries", &format!("tern/{}", role_arn(&format!("fleet/{role}"))))
}

fn mapped(stage: &Stage) -> Vec<String> {
    let config_map = stage.sandbox.administer("tern", AWS_AUTH, &Value::Null).unwrap();
    let roles: Vec<Value> =
        serde_saphyr::from_str(config_map["data"]["mapRoles"].as_str().unwrap()).unwrap();
    roles.iter().map(|it| it["rolearn"].as_str().unwrap().to_owned()).collect()
}

/// The attempts at these operations that succeeded, by their names alone.
fn only<'a>(operations: &[&str], attempts: &'a [String]) -> Vec<&'a str> {
    let names =
        attempts.iter().filter(|it| !it.contains(": ")).filter_map(|it| it.split(' ').next());
    names.filter(|it| operations.contains(it)).collect()
}

/// What the one AWSMachine waits for.
async fn machine_wait(stage: &Stage) -> Wait {
    let machine = stage.objects().await.into_iter().find(|it| it.kind == "AWSMachine").unwrap();
    Summary::current(&machine).unwrap().waits.remove(0)
}

async fn ready<'a>(
    stage: &mut Stage,
    manifests: impl IntoIterator<Item = &'a Manifest>,
) -> Vec<String> {
    let mark = stage.mark();
    stage.apply(manifests).await;
    stage.until_ready().await.unwrap();
    stage.mutations_since(mark)
}

#[tokio::test(start_paused = true)]
async fn a_role_has_its_access_entry_from_before_the_first_launch_until_after_the_last_node() {
    const STEPS: &[&str] =
        &["CreateAccessEntry", "RunInstances", "TerminateInstances", "DeleteAccessEntry"];
    let (eks, blue) = (Eks::new("tern").with(MODE, "api"), workers("blue"));
    let mut stage = Stage::new(0);
    assert_eq!(
        only(STEPS, &attempt(&mut stage, eks.all().into_iter().chain(blue.all())).await),
        NONE
    );
    assert_ready(&stage, &eks.control_plane).await;
    assert_eq!(machine_wait(&stage).await.message, "instance profile blue does not exist");

    let made = ready(&mut stage, &identity("blue")).await;
    assert_eq!(only(STEPS, &made), STEPS[..2]);
    assert_eq!(entry(&stage, "blue")["type"], "EC2_LINUX");

    // Machines come and go, all the way to none, and the control plane takes no notice.
    stage.pass(minutes(1)).await;
    let mark = stage.mark();
    for replicas in [2, 0, 1] {
        let changed = ready(&mut stage, blue.with("replicas", replicas).all()).await;
        assert_eq!(only(&[STEPS[0], STEPS[3]], &changed), NONE);
    }
    let writes = stage.writes_since(mark);
    assert!(!writes.iter().any(|it| it.contains("AWSManagedControlPlane")), "{writes:#?}");
    let (reads, resyncs) = (calls(&stage, mark, "ListAccessEntries").len(), 1);
    assert!(reads <= resyncs, "{reads}");

    // A new template, whose role has an entry that somebody else made.
    ready(&mut stage, &identity("green")).await;
    stage.pass(minutes(1)).await;
    let theirs = json!({"principalArn": role_arn("fleet/green"), "type": "EC2_LINUX"});
    assert!(stage.outsider().eks("POST /clusters/tern/access-entries", &theirs));
    let green = workers("green");
    let rolled = blue.with("template.spec.infrastructureRef.name", "green");
    let changed = converge(&mut stage, [&rolled.deployment, &green.template]).await;
    assert_eq!(only(STEPS, &changed), STEPS[1..]);
    assert!(entry(&stage, "blue").is_null());

    let mark = stage.mark();
    remove(&mut stage, [&rolled.deployment]).await;
    stage.until_at_rest().await.unwrap();
    assert_eq!(only(STEPS, &stage.mutations_since(mark)), ["TerminateInstances"]);
    assert!(entry(&stage, "green").is_object());
}

#[tokio::test(start_paused = true)]
async fn access_outlasts_a_managed_group_with_the_same_role_and_the_objects_of_retained_nodes() {
    let (eks, blue) = (Eks::new("tern").with(MODE, "api_and_config_map"), workers("blue"));
    let (pool, identity) =
        (Pool::new("general", "tern").with("roleName", "blue"), identity("blue"));
    let mut stage = Stage::new(0);
    ready(&mut stage, eks.all().into_iter().chain(pool.all()).chain(&identity)).await;
    let kept = blue.deployment.annotated("kedge/deletion-policy", "retain");
    let made = ready(&mut stage, [&kept, &blue.template, &blue.config]).await;
    assert_eq!(only(&["CreateAccessEntry"], &made), NONE, "EKS's own is used");

    let mark = stage.mark();
    stage.delete(pool.all()).await;
    stage.pass(minutes(1)).await;
    // EKS may take a group's entry away with it, whoever else has come to rely on that.
    let principal = role_arn("fleet/blue").replace('/', "%2F");
    let request = format!("DELETE /clusters/tern/access-entries/{principal}");
    assert!(stage.outsider().eks(&request, &Value::Null));
    stage.until_ready().await.unwrap();
    stage.pass(minutes(1)).await;
    assert_eq!(calls(&stage, mark, "CreateAccessEntry").len(), 1);

    remove(&mut stage, [&kept]).await;
    stage.until_at_rest().await.unwrap();
    assert!(entry(&stage, "blue").is_object());
    let warnings = summary(&stage, &eks.control_plane).await.warnings;
    assert!(warnings.iter().any(|it| it.ends_with("instance profile blue")), "{warnings:?}");

    for instance in stage.sandbox.instances().iter().filter(|it| it.is_live()) {
        stage.sandbox.terminate_instance(&instance.id);
    }
    stage.pass(minutes(12)).await;
    assert!(entry(&stage, "blue").is_null());
}

#[tokio::test(start_paused = true)]
async fn nodes_get_in_through_aws_auth_and_stay_in_while_the_mode_changes() {
    let (eks, blue, identity) = (Eks::new("tern"), workers("blue"), identity("blue"));
    let mut stage = Stage::new(0);
    ready(&mut stage, eks.all().into_iter().chain(&identity)).await;
    stage.sandbox.inside("tern").cut_off();
    stage.apply(blue.all()).await;
    stage.pass(minutes(3)).await;
    let unreachable = machine_wait(&stage).await;
    assert_eq!(unreachable.code, "cluster-unreachable");
    assert!(unreachable.fix.contains(MODE), "{unreachable:?}");
    assert!(stage.sandbox.instances().is_empty());
    assert_ready(&stage, &eks.control_plane).await;

    stage.sandbox.clear_faults();
    let admins = json!({"rolearn": role_arn("admins"), "username": "admin", "groups": ["admins"]});
    let eks = eks.with("iamAuthenticatorConfig.mapRoles", [admins]);
    ready(&mut stage, eks.all()).await;
    let mut roles = mapped(&stage);
    roles.sort();
    assert_eq!(roles, [role_arn("admins"), role_arn("blue")], "without the role's path");
    assert!(stage.sandbox.instances()[0].joined);

    let refusal = Fault::new(Effect::AccessDenied).operation("CreateAccessEntry");
    stage.sandbox.inject(refusal);
    let eks = eks.with(MODE, "api");
    let changed = attempt(&mut stage, eks.all()).await;
    assert_eq!(only(&["UpdateClusterConfig"], &changed).len(), 1, "aws-auth still counts");
    assert!(mapped(&stage).contains(&role_arn("blue")));
    let held = summary(&stage, &eks.control_plane).await.waits;
    assert!(held.iter().any(|it| it.message.contains("CreateAccessEntry")), "{held:#?}");

    stage.sandbox.clear_faults();
    let changed = converge(&mut stage, eks.all()).await;
    let steps = ["CreateAccessEntry", "UpdateClusterConfig"];
    assert_eq!(only(&steps, &changed), steps);
    assert_eq!(mapped(&stage), [role_arn("admins")]);

    // An instance goes on for a while with the role that was taken out of its profile.
    let swapped =
        [node_role("next").with("path", "/fleet/"), identity[1].with("roleRef", reference("next"))];
    attempt(&mut stage, &swapped).await;
    assert!(entry(&stage, "next").is_object() && entry(&stage, "blue").is_object());
    stage.pass(minutes(45)).await;
    assert!(entry(&stage, "blue").is_null());
    assert_eq!(stage.sandbox.instances().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_node_registers_with_its_taints_and_outlives_the_secret_that_it_booted_from() {
    let vault = Manifest::of("v1", "Secret", "vault", json!({"data": {"key": "aHVudGVyMg=="}}));
    let file = json!({"path": "/key", "contentFrom": {"secret": {"name": "vault", "key": "key"}}});
    let taint = json!({"key": "gpu", "effect": "NoSchedule", "propagation": "OnInitialization"});
    let blue = workers("blue").booting("EKSConfigTemplate", &json!({"files": [file]}));
    let (blue, identity) = (blue.with("template.spec.taints", [taint]), identity("blue"));
    let eks = Eks::new("tern");
    let all = || eks.all().into_iter().chain(blue.all()).chain(&identity).chain([&vault]);
    let mut stage = Stage::new(0);
    let plan = format!("{:?}", stage.plan(all()).await);
    assert!(plan.contains("update the roles of nodes") && !plan.contains("hunter2"), "{plan}");
    ready(&mut stage, all()).await;
    let data = String::from_utf8(stage.sandbox.instances().remove(0).user_data).unwrap();
    assert!(data.contains("--register-with-taints=gpu:NoSchedule") && data.contains("hunter2"));

    stage.delete([&vault]).await;
    stage.pass(minutes(1)).await;
    wait(&stage, &blue.config, "reference-missing").await;
    let mut clones = stage.objects().await;
    clones.retain(|it| ["EKSConfig", "AWSMachine", "Machine"].contains(&it.kind.as_str()));
    let states = clones.iter().map(|it| Summary::current(it).unwrap().state);
    assert_eq!(Vec::from_iter(states), [State::Ready; 3]);
}

#[tokio::test(start_paused = true)]
async fn a_control_plane_stays_within_three_versions_of_its_machines() {
    const HOP: &str = "UpdateClusterVersion";
    let (eks, blue, identity) =
        (Eks::new("tern").with(MODE, "api"), workers("blue"), identity("blue"));
    let mut stage = Stage::new(0);
    ready(&mut stage, eks.all().into_iter().chain(blue.all()).chain(&identity)).await;

    // Whether they stay or wait for the last hop, they would be four versions behind.
    let eks = eks.with("version", "v1.36.0");
    for version in ["v1.32.0", "v1.36.0"] {
        let mark = stage.mark();
        stage.apply(eks.all().into_iter().chain(blue.with(VERSION, version).all())).await;
        stage.pass(minutes(3)).await;
        assert_eq!(stage.mutations_since(mark), NONE);
        let blocked = wait(&stage, &eks.control_plane, "upgrade-blocked").await;
        assert!(blocked.message.starts_with("MachineDeployment fleet/blue has nodes at 1.32"));
        assert!(blocked.fix.contains("to 1.35 first"), "{blocked:?}");
    }

    let changed = ready(&mut stage, blue.with(VERSION, "v1.35.0").all()).await;
    let route = [HOP, HOP, HOP, "RunInstances", "TerminateInstances", HOP];
    assert_eq!(only(&route, &changed), route);
}

#[tokio::test(start_paused = true)]
async fn an_add_on_without_pods_holds_up_no_hop_that_its_nodes_wait_for() {
    let metrics = addon("metrics-server", "v0.8.0-eksbuild.2");
    let eks = Eks::new("tern").with(MODE, "api").with("addons", [metrics]);
    let (blue, identity) = (workers("blue").with(VERSION, "v1.34.0"), identity("blue"));
    let mut stage = Stage::new(0);
    attempt(&mut stage, eks.all().into_iter().chain(blue.all()).chain(&identity)).await;
    assert_ready(&stage, &eks.control_plane).await;
    assert!(stage.sandbox.instances().is_empty(), "a kubelet may not be the newer");

    let eks = eks.with("version", "v1.34.0");
    let route = ["UpdateClusterVersion", "UpdateClusterVersion", "RunInstances"];
    assert_eq!(only(&route, &ready(&mut stage, eks.all()).await), route);

    // Once there are nodes, it has no excuse.
    let starved = Effect::Degraded { code: "InsufficientNumberOfReplicas".into() };
    stage.sandbox.inject(Fault::new(starved).resource("metrics-server"));
    stage.pass(minutes(16)).await;
    wait(&stage, &eks.control_plane, "unhealthy").await;
}
