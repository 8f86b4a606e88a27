//! AWSMachinePool: Auto Scaling groups of self-managed nodes.

use base64::prelude::{BASE64_STANDARD, Engine};
use kedge_api::capi::{BOOTSTRAP_GROUP, INFRASTRUCTURE_GROUP};
use kedge_sandbox::Instance;
use kedge_sim::capi::{Eks, Pool, object, referring_to};
use kedge_sim::workers::Workers;
use serde_json::Value;

use crate::control_planes::assert_has;
use crate::routes::shown;
use crate::support::*;

pub const START: &str = "StartInstanceRefresh";

/// A pool of two nodes that follow their cluster's version.
#[derive(Clone)]
pub struct Fleet {
    pub machines: Manifest,
    pub pool: Manifest,
    pub config: Manifest,
}

impl Fleet {
    pub fn new() -> Self {
        let spec = json!({
            "maxSize": 4,
            "subnets": SUBNETS.map(|id| json!({"id": id})),
            "awsLaunchTemplate": {"instanceType": "t3.large", "iamInstanceProfile": Workers::PROFILE},
            "refreshPreferences": {"instanceWarmup": 30},
        });
        let pool = object(INFRASTRUCTURE_GROUP, "AWSMachinePool", "web", spec);
        let config = object(BOOTSTRAP_GROUP, "EKSConfig", "web", json!({}));
        let machines = (Pool::new("web", "tern").machine_pool)
            .with("template.spec.infrastructureRef", referring_to(&pool))
            .with("template.spec.bootstrap", json!({"configRef": referring_to(&config)}));
        Self { machines, pool, config }
    }

    pub fn with(&self, path: &str, value: impl serde::Serialize) -> Self {
        Self { pool: self.pool.with(path, value), ..self.clone() }
    }

    pub fn all(&self) -> [&Manifest; 3] {
        [&self.machines, &self.pool, &self.config]
    }

    /// A config with which no node joins.
    pub fn bad_config(&self) -> Manifest {
        self.config.with("preBootstrapCommands", ["exit 1"])
    }

    pub async fn running(&self) -> Stage {
        let mut stage = cluster_up().await;
        converge(&mut stage, self.all()).await;
        stage
    }

    /// Lets time pass until the pool has a wait with this code, and gives its message.
    pub async fn until_wait(&self, stage: &mut Stage, code: &str) -> String {
        for _ in 0..120 {
            stage.pass(minutes(1) / 2).await;
            let waits = summary(stage, &self.pool).await.waits;
            if let Some(wait) = waits.into_iter().find(|wait| wait.code == code) {
                return wait.message;
            }
        }
        panic!("expected {code}: {:#?}", summary(stage, &self.pool).await);
    }
}

pub fn new_stage() -> Stage {
    let stage = Stage::new(0);
    let profile = format!("arn:aws:iam::{ACCOUNT}:instance-profile/{}", Workers::PROFILE);
    stage.sandbox.assume_instance_profile_exists(&profile).unwrap();
    stage
}

pub async fn cluster_up() -> Stage {
    let mut stage = new_stage();
    converge(&mut stage, Eks::new("tern").all()).await;
    stage
}

pub fn live(stage: &Stage) -> Vec<Instance> {
    stage.sandbox.instances().into_iter().filter(Instance::is_live).collect()
}

pub fn ids(instances: &[Instance]) -> Vec<&str> {
    instances.iter().map(|it| it.id.as_str()).collect()
}

pub fn group(stage: &Stage) -> Value {
    in_cloud(stage, "auto_scaling_groups", "web")["fleet"].clone()
}

pub fn count(stage: &Stage, since: Mark, operation: &str) -> usize {
    calls(stage, since, operation).len()
}

fn lose_a_reply(stage: &Stage, operation: &str) {
    stage.sandbox.inject(Fault::new(Effect::LoseReply).operation(operation).times(1));
}

#[tokio::test(start_paused = true)]
async fn a_pool_waits_for_its_cluster_is_made_as_written_and_goes_without_a_trace() {
    let hook = json!({"name": "prepare", "heartbeatTimeout": "1m", "defaultResult": "CONTINUE",
                      "lifecycleTransition": "autoscaling:EC2_INSTANCE_LAUNCHING"});
    let mix = json!({"overrides": [{"instanceType": "m6i.large"}, {"instanceType": "m5.large"}],
                     "instancesDistribution": {"onDemandPercentageAboveBaseCapacity": 0}});
    let fleet = Fleet::new()
        .with("subnets", ())
        .with("availabilityZones", [format!("{REGION}a")])
        .with("mixedInstancesPolicy", mix)
        .with("capacityRebalance", true)
        .with("defaultCoolDown", "1m")
        .with("suspendProcesses.processes.azRebalance", true)
        .with("additionalTags", json!({"team": "shop"}))
        .with("lifecycleHooks", [hook]);
    let (eks, mut stage) = (Eks::new("tern"), new_stage());
    let before = stage.sandbox.world();
    let all = || eks.all().into_iter().chain(fleet.all());
    let route = stage.plan(all()).await;
    assert!(
        route.waits.is_empty() && shown(&route).contains("create Auto Scaling group web"),
        "{}",
        shown(&route)
    );

    lose_a_reply(&stage, "CreateAutoScalingGroup");
    stage.apply(all()).await;
    fleet.until_wait(&mut stage, "joining").await;
    assert_eq!(stored(&stage, &fleet.pool).await.status()["ready"], false);
    stage.until_at_rest().await.unwrap();
    let made = json!({"sizes": [1, 2, 4], "subnets": [SUBNETS[0]], "suspended": ["AZRebalance"],
                      "CapacityRebalance": "true", "DefaultCooldown": "60", "DefaultInstanceWarmup": "300"});
    assert_has(&group(&stage), made);
    let changes = stage.mutations_since(Mark::default());
    let mut order = changes.iter().filter(|it| it.contains("ConfigMap") || it.contains("Scaling"));
    assert!(order.next().unwrap().contains("ConfigMap"), "{changes:?}");
    let sent = |operation| calls(&stage, Mark::default(), operation)[0].parameters.to_string();
    assert!(sent("CreateAutoScalingGroup").contains("prepare"));
    assert!(sent("CreateLaunchTemplate").contains(r#"HttpTokens":"required"#));
    let instances = stage.sandbox.instances();
    assert_eq!(instances.len(), 2);
    for Instance { joined, instance_type, tags, .. } in &instances {
        assert!(*joined && instance_type.starts_with('m') && !tags.contains_key("kedge/owner"));
        assert_eq!([&tags["team"], &tags["kubernetes.io/cluster/tern"]], ["shop", "owned"]);
    }

    let pool = stored(&stage, &fleet.pool).await;
    assert_has(pool.status(), json!({"ready": true, "replicas": 2, "launchTemplateVersion": "1"}));
    assert!(pool.status()["instances"][1]["version"].as_str().unwrap().starts_with("v1.32."));
    assert!(pool.spec()["providerID"].as_str().unwrap().starts_with("arn:aws:autoscaling:"));
    let machines = stored(&stage, &fleet.machines).await;
    assert_has(machines.status(), json!({"phase": "Running", "readyReplicas": 2}));
    assert!(machines.spec()["providerIDList"].to_string().contains(&instances[0].id));
    assert_eq!(stored(&stage, &eks.cluster).await.status()["workers"]["readyReplicas"], 2);

    let mark = stage.mark();
    stage.restart();
    stage.pass(minutes(11)).await;
    assert_eq!(stage.noise_since(mark), NONE);
    let orphans = kedge_engine::orphans(Vec::new(), &stage.cloud(), &stage.options).await;
    assert!(orphans.unwrap().iter().any(|(id, _)| id.to_string() == "Auto Scaling group web"));

    stage.sandbox.inside("tern").cut_off();
    lose_a_reply(&stage, "DeleteAutoScalingGroup");
    let changes = remove(&mut stage, all()).await;
    let place = |operation| changes.iter().position(|it| it.starts_with(operation)).unwrap();
    let order = ["DeleteAutoScalingGroup", "DeleteLaunchTemplate", "DeleteCluster"].map(place);
    assert!(order.is_sorted(), "{changes:?}");
    assert_eq!((live(&stage), stage.sandbox.world()), (Vec::new(), before));
}

#[tokio::test(start_paused = true)]
async fn edits_of_the_group_replace_no_node_and_an_autoscalers_count_stands() {
    let fleet = Fleet::new();
    let mut stage = fleet.running().await;
    let (mark, first) = (stage.mark(), live(&stage));

    let edited = fleet
        .with("mixedInstancesPolicy.overrides", json!([{"instanceType": "m5.large"}]))
        .with("subnets", json!([{"filters": [{"name": "subnet-id", "values": SUBNETS}]}]))
        .with("suspendProcesses", json!({"processes": {"scheduledActions": true}}));
    converge(&mut stage, [&edited.pool]).await;
    assert_eq!(group(&stage)["suspended"], json!(["ScheduledActions"]));
    stage.replace_store("main");
    converge(&mut stage, Eks::new("tern").all().into_iter().chain(fleet.all())).await;
    assert_eq!(group(&stage)["suspended"], json!([]));
    assert_eq!((count(&stage, mark, START), ids(&live(&stage))), (0, ids(&first)));
    // So no newer image can make a difference.
    assert_eq!(count(&stage, mark, "GetParameter"), 0);

    stage.apply([&fleet.machines.with("replicas", 5)]).await;
    let message = fleet.until_wait(&mut stage, "invalid-spec").await;
    assert!(message.contains("5 replicas") && message.contains("1 to 4"), "{message}");
    stage.sandbox.inject(Fault::new(Effect::NoCapacity));
    stage.apply([&fleet.machines.with("replicas", 3)]).await;
    let message = fleet.until_wait(&mut stage, "unhealthy").await;
    assert!(message.contains("cannot launch") && message.contains("capacity"), "{message}");
    stage.sandbox.clear_faults();

    let scaled = fleet.machines.annotated("cluster.x-k8s.io/replicas-managed-by", "autoscaler");
    converge(&mut stage, [&scaled]).await;
    let resize = [("AutoScalingGroupName", "web"), ("DesiredCapacity", "4")];
    assert!(stage.outsider().autoscaling("UpdateAutoScalingGroup", &resize));
    stage.pass(minutes(10)).await;
    assert_eq!(stored(&stage, &fleet.machines).await.status()["readyReplicas"], 4);

    stage.apply([&scaled.with("template.spec.version", "v1.33.0")]).await;
    assert!(fleet.until_wait(&mut stage, "invalid-spec").await.contains("1.33"));
    assert_eq!(count(&stage, mark, "CreateLaunchTemplateVersion"), 0);
}

#[tokio::test(start_paused = true)]
async fn a_new_template_rolls_once_through_a_crash_and_drains_within_the_budget() {
    let fleet = Fleet::new().with("refreshPreferences.disable", true);
    let mut stage = fleet.running().await;
    let (mark, old, inside) = (stage.mark(), live(&stage), stage.sandbox.inside("tern"));
    let larger = fleet.with("awsLaunchTemplate.instanceType", "m5.large");
    converge(&mut stage, [&larger.pool]).await;
    assert_eq!(ids(&live(&stage)), ids(&old));
    assert_eq!(stored(&stage, &fleet.machines).await.status()["upToDateReplicas"], 0);

    let rolling = larger.with("refreshPreferences.disable", ());
    let route = shown(&stage.plan([&rolling.pool]).await);
    assert!(route.contains("refresh Auto Scaling group web, replacing 2"), "{route}");
    assert!(!route.contains("waits"), "{route}");
    let node = old[0].node.as_ref().unwrap();
    assert!(inside.add_pod("shop-0", node, "ReplicaSet", &[("app", "shop")]));
    assert!(inside.set_budget("shop", 1));
    lose_a_reply(&stage, START);
    stage.apply([&rolling.pool]).await;
    let message = fleet.until_wait(&mut stage, "disruption-budget").await;
    assert!(message.contains("shop-0") && ids(&live(&stage)).contains(&&*old[0].id), "{message}");

    stage.restart();
    assert!(inside.set_budget("shop", 0));
    let began = stage.now();
    stage.until_ready().await.unwrap();
    assert!(stage.now() < began + minutes(20), "no hook had to run out");
    stage.until_at_rest().await.unwrap();
    assert_eq!((count(&stage, mark, START), stage.sandbox.instances().len()), (1, 4));
    assert!(live(&stage).iter().all(|it| it.joined && it.instance_type == "m5.large"));
    assert_eq!(count(&stage, mark, "DeleteLifecycleHook"), 1);
}

#[tokio::test(start_paused = true)]
async fn a_bad_template_stalls_with_the_old_nodes_serving_and_reverting_it_recovers() {
    let fleet = Fleet::new();
    let mut stage = fleet.running().await;
    let (mark, old) = (stage.mark(), live(&stage));

    stage.apply([&fleet.bad_config()]).await;
    fleet.until_wait(&mut stage, "backing-off").await;
    stage.pass(minutes(2)).await;
    assert_eq!(ids(&live(&stage)), ids(&old));
    assert_eq!(count(&stage, mark, "CancelInstanceRefresh"), 1);
    assert_eq!(stored(&stage, &fleet.machines).await.status()["readyReplicas"], 2);

    // The next try is under way when the spec changes again.
    fleet.until_wait(&mut stage, "joining").await;
    converge(&mut stage, [&fleet.config]).await;
    assert_eq!((ids(&live(&stage)), &group(&stage)["suspended"]), (ids(&old), &json!([])));
    assert_eq!([START, "CancelInstanceRefresh"].map(|it| count(&stage, mark, it)), [2, 2]);
}

#[tokio::test(start_paused = true)]
async fn instances_that_never_join_are_named_and_replaced_ever_more_slowly() {
    let (fleet, mut stage) = (Fleet::new(), cluster_up().await);
    stage.apply([&fleet.machines, &fleet.pool, &fleet.bad_config()]).await;
    let message = fleet.until_wait(&mut stage, "backing-off").await;
    assert!(message.contains("did not join in 20 minutes: "), "{message}");
    let instances = stage.sandbox.instances();
    assert!(instances.iter().any(|it| message.contains(&it.id)), "{message}");

    lose_a_reply(&stage, "ResumeProcesses");
    stage.restart();
    stage.pass(minutes(110)).await;
    let instances = stage.sandbox.instances();
    let gaps = instances[3..].windows(2).map(|it| it[1].launched.duration_since(it[0].launched));
    // Each has twenty minutes, and is tried alone after a pause of five, ten and twenty.
    assert_eq!(Vec::from_iter(gaps.map(|gap| gap.as_mins() / 5 * 5)), [25, 30, 40]);
    assert_eq!((live(&stage), &group(&stage)["suspended"]), (Vec::new(), &json!(["Launch"])));

    let began = stage.now();
    stage.apply([&fleet.config]).await;
    stage.until_ready().await.unwrap();
    stage.pass(minutes(5)).await;
    assert_has(&group(&stage), json!({"sizes": [1, 2, 4], "suspended": []}));
    let launched = stage.sandbox.instances().into_iter().filter(|it| it.launched >= began);
    assert_eq!(Vec::from_iter(launched.map(|it| it.joined)), [true, true]);
}

#[tokio::test(start_paused = true)]
async fn nothing_is_replaced_while_the_cluster_cannot_be_reached() {
    let fleet = Fleet::new();
    let mut stage = fleet.running().await;
    let (mark, old, inside) = (stage.mark(), live(&stage), stage.sandbox.inside("tern"));
    assert!(inside.delete_node(old[0].node.as_ref().unwrap()));
    fleet.until_wait(&mut stage, "joining").await;

    inside.cut_off();
    attempt(&mut stage, [&fleet.config.with("useMaxPods", false)]).await;
    wait(&stage, &fleet.pool, "cluster-unreachable").await;
    assert_eq!((count(&stage, mark, START), ids(&live(&stage))), (0, ids(&old)));

    // A refresh that is under way stands still, for longer than a hook can hold an instance.
    stage.sandbox.clear_faults();
    let deadline = stage.now() + minutes(15);
    while count(&stage, mark, START) == 0 {
        assert!(stage.now() < deadline, "{:#?}", summary(&stage, &fleet.pool).await);
        stage.pass(minutes(1) / 12).await;
    }
    inside.cut_off();
    stage.pass(minutes(130)).await;
    assert!(ids(&live(&stage)).contains(&&*old[1].id));
    assert_eq!(group(&stage)["suspended"], json!(["InstanceRefresh"]));

    stage.sandbox.clear_faults();
    stage.until_at_rest().await.unwrap();
    let new = live(&stage);
    assert!(new.len() == 2 && new.iter().all(|it| it.joined && !ids(&old).contains(&&*it.id)));
}

#[tokio::test(start_paused = true)]
async fn adopting_a_group_that_launches_the_latest_version_rolls_nothing() {
    let fleet = Fleet::new();
    let mut stage = fleet.running().await;
    let model = live(&stage).remove(0);
    let (outsider, user_data) = (stage.outsider(), BASE64_STANDARD.encode(&model.user_data));
    let template = [
        ("LaunchTemplateName", "old"),
        ("LaunchTemplateData.ImageId", &model.image),
        ("LaunchTemplateData.InstanceType", &model.instance_type),
        ("LaunchTemplateData.IamInstanceProfile.Name", Workers::PROFILE),
        ("LaunchTemplateData.UserData", &user_data),
        ("TagSpecification.1.ResourceType", "launch-template"),
        ("TagSpecification.1.Tag.1.Key", "kubernetes.io/cluster/tern"),
        ("TagSpecification.1.Tag.1.Value", "owned"),
    ];
    assert!(outsider.ec2("CreateLaunchTemplate", &template));
    let group = [
        ("AutoScalingGroupName", "old"),
        ("LaunchTemplate.LaunchTemplateName", "old"),
        ("LaunchTemplate.Version", "$Latest"),
        ("DefaultInstanceWarmup", "300"),
        ("MinSize", "1"),
        ("DesiredCapacity", "2"),
        ("MaxSize", "4"),
        ("VPCZoneIdentifier", &SUBNETS.join(",")),
        ("Tags.member.1.Key", "kubernetes.io/cluster/tern"),
        ("Tags.member.1.Value", "owned"),
    ];
    assert!(outsider.autoscaling("CreateAutoScalingGroup", &group));
    stage.pass(minutes(3)).await;

    let pool = fleet.pool.moved(&fleet.pool.key().namespace, "old");
    let machines = (fleet.machines.moved(&pool.key().namespace, "old"))
        .with("template.spec.infrastructureRef", referring_to(&pool));
    stage.apply([&machines, &pool]).await;
    stage.pass(minutes(2)).await;
    wait(&stage, &pool, "not-ours").await;
    let pool = pool.annotated("kedge/adopt", "true");
    let route = stage.plan([&pool]).await;
    let mut others = route.steps.iter().filter(|it| it.verb != kedge_plan::Verb::Adopt);
    assert!(others.all(|it| it.what.contains("hook")), "{:#?}", route.steps);
    let changes = converge(&mut stage, [&pool]).await;
    assert!(!changes.iter().any(|it| it.starts_with("CreateLaunch")), "{changes:?}");
    assert_eq!((stage.sandbox.instances().len(), live(&stage).len()), (4, 4));
}

#[tokio::test(start_paused = true)]
async fn an_instance_whose_node_lacks_its_provider_id_is_not_replaced() {
    let (fleet, mut stage) = (Fleet::new(), cluster_up().await);
    assert!(stage.sandbox.inside("tern").withhold_provider_ids());
    attempt(&mut stage, fleet.all()).await;
    assert!(wait(&stage, &fleet.pool, "node-in-doubt").await.fix.contains("kubectl patch node"));
    assert_eq!((stage.sandbox.instances().len(), live(&stage).len()), (2, 2));
}
