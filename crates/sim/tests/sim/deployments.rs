//! MachineDeployments and MachineSets: scaling, rolls, and what changes in place.

use kedge_api::Object;
use kedge_api::capi::{GROUP, annotations};
use kedge_plan::Verb;
use kedge_sandbox::Instance;
use kedge_sim::capi::{Eks, object};
use kedge_sim::workers::Workers;
use serde_json::Value;

use crate::support::*;

pub const LARGER: &str = "m5.xlarge";

/// An account that has the usual instance profile.
pub fn with_profile() -> Stage {
    let (stage, name) = (Stage::new(0), Workers::PROFILE);
    let arn = format!("arn:aws:iam::{ACCOUNT}:instance-profile/{name}");
    stage.sandbox.assume_instance_profile_exists(&arn).unwrap();
    stage
}

/// The cluster `tern` with these objects, all ready.
pub async fn ready_with<'a>(eks: &'a Eks, others: impl IntoIterator<Item = &'a Manifest>) -> Stage {
    let mut stage = with_profile();
    bring_about(&mut stage, eks.all().into_iter().chain(others)).await;
    stage
}

pub async fn bring_about<'a>(stage: &mut Stage, manifests: impl IntoIterator<Item = &'a Manifest>) {
    stage.apply(manifests).await;
    stage.until_ready().await.unwrap();
}

pub fn live(stage: &Stage) -> Vec<Instance> {
    stage.sandbox.instances().into_iter().filter(Instance::is_live).collect()
}

pub fn ids(instances: &[Instance]) -> Vec<&str> {
    instances.iter().map(|it| it.id.as_str()).collect()
}

pub async fn all(stage: &Stage, kind: &str) -> Vec<Object> {
    stage.objects().await.into_iter().filter(|it| it.kind == kind).collect()
}

pub fn pair() -> Workers {
    Workers::new("web", "tern").with("replicas", 2)
}

fn serving(stage: &Stage) -> usize {
    stage.sandbox.inside("tern").nodes().iter().filter(|it| it.is_ready && !it.is_cordoned).count()
}

#[tokio::test(start_paused = true)]
async fn a_deployment_scales_reports_as_upstream_does_and_goes_without_a_trace() {
    let (eks, workers) = (Eks::new("tern"), Workers::new("web", "tern").with("replicas", ()));
    let mut stage = ready_with(&eks, workers.all()).await;
    let deployment = stored(&stage, &workers.deployment).await;
    let selector = "cluster.x-k8s.io/cluster-name=tern,cluster.x-k8s.io/deployment-name=web";
    assert_eq!(deployment.spec()["replicas"], 1);
    assert_eq!(deployment.status()["selector"], selector);

    let workers = workers
        .with("replicas", 3)
        .with("machineNaming.template", "{{ .cluster.name }}-x-{{ .random }}");
    let route = stage.plan(workers.all()).await;
    bring_about(&mut stage, workers.all()).await;
    let machines = all(&stage, "Machine").await;
    let created =
        route.steps.iter().filter(|it| it.what.starts_with("create")).map(|it| it.what.clone());
    let named = machines.iter().filter(|it| it.metadata.name.starts_with("tern-x-"));
    assert_eq!(
        std::collections::BTreeSet::from_iter(created),
        named.map(|it| format!("create {}", it.key())).collect()
    );
    let status = stored(&stage, &workers.deployment).await.status().clone();
    let counts = ["replicas", "readyReplicas", "availableReplicas", "upToDateReplicas"];
    assert_eq!(
        (counts.map(|it| &status[it]), &status["phase"]),
        ([&json!(3); 4], &json!("Running"))
    );
    assert_eq!(stored(&stage, &eks.cluster).await.status()["workers"]["availableReplicas"], 3);
    let set = all(&stage, "MachineSet").await.remove(0);
    assert_eq!([&set.spec()["replicas"], &set.status()["readyReplicas"]], [3, 3]);
    let owner = |it: &Object| {
        it.metadata
            .owner_references
            .iter()
            .map(|it| (it.kind.clone(), it.controller))
            .collect::<Vec<_>>()
    };
    assert_eq!(owner(&set), [("MachineDeployment".into(), Some(true))]);
    assert_eq!(owner(&machines[0]), [("MachineSet".into(), Some(true))]);
    assert_eq!(machines[0].status()["phase"], "Running");

    // As cluster-autoscaler does it: the machine is marked, and then the count is lowered.
    let mut marked = machines[1].clone();
    marked.metadata.annotations.insert(annotations::DELETE_MACHINE.into(), "now".into());
    stage.store().update(&marked).await.unwrap();
    bring_about(&mut stage, workers.with("replicas", 2).all()).await;
    let names = Vec::from_iter(all(&stage, "Machine").await.into_iter().map(|it| it.metadata.name));
    assert_eq!(names, [0, 2].map(|it| machines[it].metadata.name.clone()));

    // A manifest that leaves the count to an autoscaler takes no machine away.
    assert_eq!(converge(&mut stage, workers.with("replicas", ()).all()).await, NONE);
    remove(&mut stage, [&workers.deployment]).await;
    assert_eq!((live(&stage).len(), stage.sandbox.inside("tern").nodes().len()), (0, 0));
    let left = Vec::from_iter(stage.objects().await.into_iter().map(|it| it.kind));
    assert!(
        !left
            .iter()
            .any(|it| ["Machine", "MachineSet", "AWSMachine", "NodeadmConfig"].contains(&&**it)),
        "{left:?}"
    );
}

#[tokio::test(start_paused = true)]
async fn labels_and_taints_change_in_place_and_a_template_edit_rolls_even_a_protected_cluster() {
    let mut eks = Eks::new("tern");
    eks.cluster = eks.cluster.annotated("kedge/deletion-protection", "true");
    let role = "node-role.kubernetes.io/web";
    let mut stage = ready_with(&eks, pair().all()).await;
    let marked = pair().with("template.metadata.labels", json!({role: ""})).with(
        "template.spec.taints",
        [json!({"key": "web", "effect": "NoSchedule", "propagation": "Always"})],
    );
    for (workers, is_marked) in [(marked, true), (pair(), false)] {
        bring_about(&mut stage, workers.all()).await;
        for node in stage.sandbox.inside("tern").nodes() {
            let (labels, taints) =
                (&node.object["metadata"]["labels"], &node.object["spec"]["taints"]);
            assert_eq!([labels.get(role).is_some(), taints[0]["key"] == "web"], [is_marked; 2]);
        }
    }
    assert_eq!(stage.sandbox.instances().len(), 2);

    let larger = pair().launching("instanceType", LARGER);
    let route = stage.plan(larger.all()).await;
    let of_machines = route.steps.iter().filter(|it| it.what.contains("Machine "));
    let verbs = Vec::from_iter(of_machines.map(|it| it.verb));
    assert_eq!(verbs, [Verb::Update, Verb::Replace, Verb::Update, Verb::Replace], "{route:#?}");
    assert_eq!(route.waits, []);
    bring_about(&mut stage, larger.all()).await;
    assert_eq!(Vec::from_iter(live(&stage).into_iter().map(|it| it.instance_type)), [LARGER; 2]);
    assert_eq!((all(&stage, "MachineSet").await.len(), stage.sandbox.instances().len()), (1, 4));

    // Only the group's own choices get past the protection.
    let doomed = all(&stage, "Machine").await.remove(0);
    stage.store().delete(&[doomed.key()]).await.unwrap();
    stage.pass(minutes(10)).await;
    wait(&stage, &doomed.into(), "deletion-protected").await;
    assert_eq!(serving(&stage), 3);

    // Nor do they once the cluster is being deleted, where nothing would be drained.
    stage.delete([&eks.cluster]).await;
    stage.apply([&larger.with("replicas", 1).deployment]).await;
    stage.pass(minutes(3)).await;
    assert_eq!(serving(&stage), 3);
}

#[tokio::test(start_paused = true)]
async fn the_machines_of_a_protected_deployment_that_was_forced_out_are_not_drained() {
    let mut workers = Workers::new("web", "tern");
    workers.deployment = workers.deployment.annotated("kedge/deletion-protection", "true");
    let mut stage = ready_with(&Eks::new("tern"), workers.all()).await;
    stage.stop();
    stage.delete([&workers.deployment]).await;
    let mut forced = stored(&stage, &workers.deployment).await;
    forced.metadata.finalizers.clear();
    assert_eq!(stage.store().update(&forced).await, Ok(None));
    // As the garbage collector of Kubernetes then does.
    stage.store().delete(&[all(&stage, "MachineSet").await[0].key()]).await.unwrap();
    stage.restart();
    stage.pass(minutes(3)).await;
    wait(&stage, &all(&stage, "Machine").await.remove(0).into(), "deletion-protected").await;
    assert_eq!(serving(&stage), 1);
}

#[tokio::test(start_paused = true)]
async fn a_deployment_or_a_set_whose_cluster_never_existed_can_be_deleted() {
    let (mut stage, workers) = (Stage::new(0), pair());
    let set = object(GROUP, "MachineSet", "lone", workers.deployment.object().spec().clone());
    stage.apply([&workers.deployment, &set]).await;
    stage.pass(minutes(1)).await;
    wait(&stage, &set, "reference-missing").await;
    remove(&mut stage, [&workers.deployment, &set]).await;
    assert_eq!(stage.objects().await, []);
}

#[tokio::test(start_paused = true)]
async fn a_bad_template_stalls_the_roll_with_the_old_nodes_serving_and_a_revert_recovers() {
    let mut stage = ready_with(&Eks::new("tern"), pair().all()).await;
    let old = live(&stage);
    let never_joins =
        pair().booting("NodeadmConfigTemplate", &json!({"preNodeadmCommands": ["exit 7"]}));
    let never_launches = pair().launching("sshKeyName", "missing");
    for (bad, code, words) in [
        (never_joins, "backing-off", "a bootstrap command failed"),
        (never_launches, "awaiting-machines", "missing"),
    ] {
        stage.apply(bad.all()).await;
        stage.pass(minutes(44)).await;
        let wait = wait(&stage, &bad.deployment, code).await;
        assert!(wait.message.contains(words), "{wait:?}");
        assert_eq!(serving(&stage), 2);
        bring_about(&mut stage, pair().all()).await;
        assert_eq!(ids(&live(&stage)), ids(&old));
    }
}

#[tokio::test(start_paused = true)]
async fn machines_that_are_still_booting_are_not_given_up_for_a_bad_template() {
    let mut stage = ready_with(&Eks::new("tern"), []).await;
    stage.apply(pair().all()).await;
    until(&mut stage, 5000, async |it| live(it).len() == 2).await;
    stage.apply(pair().launching("sshKeyName", "missing").all()).await;
    stage.pass(minutes(5)).await;
    assert_eq!(serving(&stage), 2);

    // Nor does a restart make the order of a deletion look like a cycle.
    let mark = stage.mark();
    stage.delete([&pair().deployment]).await;
    stage.pass(jiff::SignedDuration::from_secs(5)).await;
    stage.restart();
    stage.until_ready().await.unwrap();
    assert_eq!(stage.writes_since(mark).iter().find(|it| it.contains("dependency-cycle")), None);
}

#[tokio::test(start_paused = true)]
async fn a_group_whose_goal_has_to_wait_goes_on_scaling_as_it_was() {
    let (eks, one) = (Eks::new("tern"), Workers::new("web", "tern"));
    let mut stage = ready_with(&eks, one.all()).await;
    let newer = one.with("template.spec.version", "v1.33.0");
    let held = [
        (one.with("template.spec.infrastructureRef.name", "next"), "reference-missing"),
        (newer.clone(), "invalid-spec"),
        (one.with("template.spec.failureDomain", "eu-west-1a").with("paused", true), "paused"),
    ];
    for (count, (workers, code)) in (2..).zip(held) {
        stage.apply(workers.with("replicas", count).all()).await;
        stage.pass(minutes(5)).await;
        wait(&stage, &workers.deployment, code).await;
        assert_eq!([serving(&stage), stage.sandbox.instances().len()], [count; 2], "{code}");
    }

    let upgraded = eks.with("version", "v1.33.0");
    stage.apply(upgraded.all().into_iter().chain(newer.all())).await;
    stage.pass(minutes(3)).await;
    wait(&stage, &newer.deployment, "cluster-upgrading").await;
    stage.until_ready().await.unwrap();
    let versions = stored(&stage, &newer.deployment).await.status()["versions"].clone();
    assert!(versions[0]["version"].as_str().unwrap().starts_with("v1.33."), "{versions}");
    assert_eq!((&versions[0]["replicas"], &versions[1]), (&json!(1), &Value::Null));
}

#[tokio::test(start_paused = true)]
async fn rollout_after_replaces_each_machine_once_when_its_time_has_come() {
    let one = Workers::new("web", "tern");
    let mut stage = ready_with(&Eks::new("tern"), one.all()).await;
    stage.apply(one.with("rollout.after", stage.now() + minutes(10)).all()).await;
    stage.pass(minutes(9)).await;
    assert_eq!(stage.sandbox.instances().len(), 1);
    stage.pass(minutes(30)).await;
    assert_eq!([stage.sandbox.instances().len(), live(&stage).len()], [2, 1]);
}

#[tokio::test(start_paused = true)]
async fn a_lone_set_and_on_delete_replace_an_outdated_machine_only_when_it_is_deleted() {
    let workers = Workers::new("web", "tern").with("rollout.strategy.type", "OnDelete");
    let spec = Workers::new("web", "tern").deployment.object().spec().clone();
    let set = object(GROUP, "MachineSet", "lone", spec);
    let mut stage = ready_with(&Eks::new("tern"), workers.all().into_iter().chain([&set])).await;
    assert_eq!(converge(&mut stage, workers.launching("instanceType", LARGER).all()).await, NONE);
    for group in [&workers.deployment, &set] {
        assert!(summary(&stage, group).await.warnings[0].contains("outdated"));
        assert_eq!(stored(&stage, group).await.status()["upToDateReplicas"], 0);
    }
    let keys = Vec::from_iter(all(&stage, "Machine").await.iter().map(Object::key));
    stage.store().delete(&keys).await.unwrap();
    stage.until_ready().await.unwrap();
    assert_eq!(Vec::from_iter(live(&stage).into_iter().map(|it| it.instance_type)), [LARGER; 2]);
}

#[tokio::test(start_paused = true)]
async fn a_taint_that_is_dropped_while_a_node_boots_is_taken_off_it() {
    let (eks, workers) = (Eks::new("tern"), Workers::new("web", "tern"));
    let mut stage = ready_with(&eks, workers.with("replicas", 0).all()).await;
    let taint = json!({"key": "web", "effect": "NoSchedule", "propagation": "Always"});
    stage.apply(workers.with("template.spec.taints", [taint]).all()).await;
    until(&mut stage, 1000, async |it| !live(it).is_empty()).await;
    bring_about(&mut stage, workers.all()).await;
    let nodes = stage.sandbox.inside("tern").nodes();
    assert_eq!((nodes.len(), nodes[0].object["spec"]["taints"].get(0)), (1, None));
}
