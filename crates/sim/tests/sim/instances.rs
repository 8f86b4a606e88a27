//! The instance of a lone Machine: launched once, kept in line, and terminated.

use kedge_plan::resources::machine;
use kedge_sandbox::Instance;
use kedge_sim::capi::{Eks, SECURITY_GROUP};
use kedge_sim::lone::Lone;
use kedge_sim::workers::Workers;

use crate::networks::assert_nothing_left;
use crate::support::*;

/// An account that has the instance profile, and the key pair `ops`.
fn stage() -> Stage {
    let stage = Stage::new(0);
    stage.sandbox.assume_instance_profile_exists(Lone::PROFILE).unwrap();
    let key = json!({"kind": "keyPair", "region": REGION, "name": "ops"});
    stage.sandbox.declare(serde_json::from_value(key).unwrap()).unwrap();
    stage
}

/// One on which the cluster and these machines have come to rest.
async fn up(machines: &[&Lone]) -> Stage {
    let mut stage = stage();
    converge(&mut stage, tern().all().into_iter().chain(machines.iter().flat_map(|it| it.all())))
        .await;
    stage
}

/// A Machine of the cluster `tern` that names no subnet.
fn named(name: &str) -> Lone {
    Lone::new(name, "tern").launching("subnet", ())
}

/// Every instance that was ever launched under its name.
fn instances(stage: &Stage, lone: &Lone) -> Vec<Instance> {
    let mut all = stage.sandbox.instances();
    all.retain(|it| it.tags.get("Name") == Some(&lone.host.key().name));
    all
}

/// The same, which must be just one.
fn only(stage: &Stage, lone: &Lone) -> Instance {
    let mut all = instances(stage, lone);
    assert_eq!(all.len(), 1, "{}: {all:#?}", lone.host.key());
    all.remove(0)
}

/// Applies it, and stops within a second of the launch.
async fn launch(stage: &mut Stage, lone: &Lone) {
    stage.apply(lone.all()).await;
    for _ in 0..120 {
        if instances(stage, lone).is_empty() {
            stage.pass(minutes(1) / 60).await;
        }
    }
}

/// A cluster on a network of its own, in two zones.
fn tern() -> Eks {
    Eks::new("tern").with("network", json!({"vpc": {"availabilityZoneUsageLimit": 2}}))
}

/// Launches an instance like this one, with these tags, as somebody else would.
fn launch_like(stage: &Stage, like: &Instance, tags: &[(&str, &str)]) -> String {
    let key = |n, part| format!("TagSpecification.1.Tag.{n}.{part}");
    let pairs = |(n, (k, v)): (usize, &(&str, &str))| {
        [(key(n, "Key"), k.to_string()), (key(n, "Value"), v.to_string())]
    };
    let tags = Vec::from_iter((1..).zip(tags).flat_map(pairs));
    let mut parameters = vec![
        ("ImageId", like.image.as_str()),
        ("InstanceType", &like.instance_type),
        ("SubnetId", &like.subnet),
        ("MinCount", "1"),
        ("MaxCount", "1"),
        ("TagSpecification.1.ResourceType", "instance"),
    ];
    parameters.extend(tags.iter().map(|(k, v)| (k.as_str(), v.as_str())));
    assert!(stage.outsider().ec2("RunInstances", &parameters));
    stage.sandbox.instances().pop().unwrap().id
}

#[tokio::test(start_paused = true)]
async fn an_instance_is_launched_as_written_changed_in_place_and_goes_before_its_network() {
    let eks = tern().with("sshKeyName", "ops");
    let lone = named("one")
        .launching("additionalTags", json!({"team": "shop"}))
        .launching("rootVolume", json!({"size": 50, "type": "gp3"}))
        .launching("nonRootVolumes", json!([{"deviceName": "/dev/sdb", "size": 77}]))
        .launching("spotMarketOptions", json!({"maxPrice": "0.31"}))
        .launching("privateDnsName", json!({"hostnameType": "resource-name"}))
        .launching("publicIP", true);
    let mut stage = stage();
    let route = stage.plan(eks.all().into_iter().chain(lone.all())).await;
    let is_planned =
        route.steps.iter().any(|it| it.what.starts_with("launch instance tern/one in"));
    assert!(is_planned, "{:#?}", route.waits);
    converge(&mut stage, eks.all().into_iter().chain(lone.all())).await;

    let sent = calls(&stage, Mark::default(), "RunInstances")[0].parameters.to_string();
    for value in ["ops", "/dev/xvda", "gp3", "77", "0.31", "resource-name", "required", "nodes"] {
        assert!(sent.contains(&format!("\"{value}\"")), "{value}: {sent}");
    }
    let instance = only(&stage, &lone);
    assert!(instance.joined && instance.groups.len() == 2, "{instance:#?}");
    assert_eq!(instance.tags["kubernetes.io/cluster/tern"], "owned");
    let object = stored(&stage, &lone.host).await;
    assert_eq!(object.spec()["providerID"], format!("aws:///{REGION}a/{}", instance.id));
    let status = object.status();
    assert_eq!([&status["ready"], &status["interruptible"]], [true, true]);
    assert!(status["addresses"].to_string().contains("ExternalIP"), "{status}");

    let mark = stage.mark();
    stage.pass(minutes(15)).await;
    assert_eq!(stage.noise_since(mark), NONE);
    assert_eq!(calls(&stage, mark, "GetConsoleOutput").len(), 0);

    let own = instance.groups.first().unwrap();
    let changed = lone
        .launching("additionalTags", json!({"tier": "web"}))
        .launching("securityGroupOverrides", json!({"node": own, "node-eks-additional": own}))
        .launching("instanceMetadataOptions", json!({"httpPutResponseHopLimit": 1}))
        .launching("rootVolume.size", 60);
    let changes = attempt(&mut stage, changed.all()).await;
    assert_eq!(changes.len(), 4, "{changes:?}");
    let now = only(&stage, &lone);
    assert_eq!((now.tags.get("team"), now.tags["tier"].as_str()), (None, "web"));
    assert_eq!(Vec::from_iter(&now.groups), [own]);
    let field = wait(&stage, &lone.host, "immutable-field").await.field;
    assert_eq!(field.as_deref(), Some("spec.rootVolume"));
    assert_eq!(converge(&mut stage, lone.all()).await.len(), 4);

    stage.replace_store("main");
    assert_eq!(converge(&mut stage, eks.all().into_iter().chain(lone.all())).await, NONE);
    let changes = remove(&mut stage, [&eks.cluster]).await;
    assert!(changes[0].starts_with("TerminateInstances"), "{changes:?}");
    assert_eq!(only(&stage, &lone).state, "terminated");
    assert_nothing_left(&stage);
}

#[tokio::test(start_paused = true)]
async fn no_lost_reply_or_crash_launches_a_second_instance_or_leaks_one() {
    let mut stage = up(&[]).await;
    stage.sandbox.inject(Fault::new(Effect::StaleRead).service("ec2").probability(0.5));
    let effects = [Effect::LoseReply, Effect::ErrorAfter, Effect::LoseRequest];
    let mut all = Vec::new();
    for (number, effect) in effects.into_iter().enumerate() {
        stage.sandbox.inject(Fault::new(effect).operation("RunInstances").times(1));
        all.push(named(&format!("lost-{number}")));
        launch(&mut stage, &all[number]).await;
    }
    stage.until_ready().await.unwrap();

    // Each machine is held until all else is written, so that few writes surround its launch.
    let hold = async |stage: &mut Stage, lone: &Lone| {
        stage.apply([&lone.machine, &lone.config, &lone.host.with("iamInstanceProfile", ())]).await;
        stage.pass(minutes(1) / 6).await;
    };
    all.push(named("plain"));
    hold(&mut stage, &all[3]).await;
    let mark = stage.mark();
    launch(&mut stage, &all[3]).await;
    let writes = u32::try_from(stage.noise_since(mark).len()).unwrap();
    stage.until_ready().await.unwrap();
    assert!(all.iter().all(|lone| only(&stage, lone).joined));
    remove(&mut stage, all.iter().map(|it| &it.machine)).await;
    stage.sandbox.clear_faults();
    for edges in 0..2 * writes {
        let lone = named(&format!("crash-{edges}"));
        hold(&mut stage, &lone).await;
        stage.crash_after(Some(edges));
        launch(&mut stage, &lone).await;
        stage.pass(minutes(1) / 2).await;
        assert_eq!(stored(&stage, &lone.host).await.spec()["instanceID"], only(&stage, &lone).id);
        remove(&mut stage, [&lone.machine]).await;
    }

    // It is gone before it was ever seen, and the next try asks for something else.
    let (lone, lose) = (named("brief"), Fault::new(Effect::LoseReply));
    stage.sandbox.inject(lose.clone().operation("RunInstances").times(1));
    launch(&mut stage, &lone).await;
    stage.stop();
    stage.sandbox.terminate_instance(&only(&stage, &lone).id);
    stage.apply(lone.launching("instanceType", "m6i.xlarge").all()).await;
    stage.pass(minutes(2)).await;
    stage.restart();
    stage.pass(minutes(2)).await;
    wait(&stage, &lone.host, "machine-lost").await;
    only(&stage, &lone);

    let unanswered = named("unanswered");
    stage.sandbox.inject(lose.operation("RunInstances").times(1));
    launch(&mut stage, &unanswered).await;
    remove(&mut stage, [&lone.machine, &unanswered.machine]).await;
    assert!(stage.sandbox.instances().iter().all(|it| it.state == "terminated"));
}

#[tokio::test(start_paused = true)]
async fn what_others_do_to_an_instance_is_named_and_never_answered_with_a_launch() {
    let [lost, halted, kept] = ["lost", "halted", "kept"].map(named);
    let eks = tern();
    let mut stage = up(&[&lost, &halted, &kept]).await;
    let original = only(&stage, &kept);
    let tags = Vec::from_iter(original.tags.iter().map(|(k, v)| (k.as_str(), v.as_str())));
    launch_like(&stage, &original, &tags);
    stage.sandbox.terminate_instance(&only(&stage, &lost).id);
    let id = only(&stage, &halted).id;
    stage.sandbox.stop_instance(&id);
    let untag =
        [("ResourceId.1", id.as_str()), ("Tag.1.Key", "kedge/machine"), ("Tag.2.Key", "Name")];
    assert!(stage.outsider().ec2("DeleteTags", &untag));
    stage.pass(minutes(15)).await;

    assert_eq!(
        Vec::from_iter(instances(&stage, &kept).iter().map(Instance::is_live)),
        [true, false]
    );
    assert!(wait(&stage, &lost.host, "machine-lost").await.message.contains("someone terminated"));
    assert!(wait(&stage, &halted.host, "unhealthy").await.message.ends_with("is stopped"));

    // With the record gone, and the instance forgotten by EC2, the spec still shows that it was.
    let provider_id = stored(&stage, &lost.host).await.spec()["providerID"].clone();
    let restored = lost.launching("providerID", provider_id);
    stage.replace_store("main");
    stage.pass(minutes(60)).await;
    assert_eq!(attempt(&mut stage, eks.all().into_iter().chain(restored.all())).await, NONE);
    assert!(wait(&stage, &lost.host, "machine-lost").await.message.contains("no longer exists"));
    let orphans =
        kedge_engine::orphans(stage.objects().await, &stage.cloud(), &stage.options).await;
    let orphans = Vec::from_iter(orphans.unwrap().into_iter().map(|(id, _)| id.to_string()));
    assert_eq!(orphans, ["instance tern/halted", "instance tern/kept"]);

    let upstream = ("sigs.k8s.io/cluster-api-provider-aws/cluster/tern", "owned");
    launch_like(&stage, &original, &[("Name", "by-tags"), upstream]);
    let id = launch_like(&stage, &original, &[("Name", "by-id")]);
    stage.pass(minutes(1)).await;
    for lone in [named("by-tags"), named("by-id").launching("instanceID", id)] {
        stage.apply(lone.all()).await;
        stage.pass(minutes(1)).await;
        wait(&stage, &lone.host, "not-ours").await;
        stage.apply([&lone.host.annotated("kedge/adopt", "true")]).await;
        stage.pass(minutes(2)).await;
        assert_ready(&stage, &lone.host).await;
        assert!(only(&stage, &lone).tags.contains_key("kedge/owner"));
    }
}

#[tokio::test(start_paused = true)]
async fn peers_spread_over_zones_and_what_stops_a_launch_or_a_join_is_said_plainly() {
    let peers = ["a", "b", "c", "d"].map(|name| {
        let lone = named(name);
        let host = lone.host.annotated(machine::GROUP, "g").annotated(machine::BLUEPRINT, "1");
        Lone { host, ..lone }
    });
    let mut stage = up(&peers.each_ref()).await;
    let subnets = peers.each_ref().map(|it| only(&stage, it).subnet);
    assert_eq!(subnets.iter().filter(|it| **it == subnets[0]).count(), 2, "{subnets:?}");

    let bare = named("bare").launching("iamInstanceProfile", ());
    let astray =
        named("astray").launching("additionalSecurityGroups", json!([{"id": SECURITY_GROUP}]));
    let filters = json!([{"name": "subnet-id", "values": [subnets[1]]}]);
    let mut placed = named("placed").launching("subnet.filters", filters);
    let secret = Manifest::of("v1", "Secret", "login", json!({"data": {"it": "aHVudGVyMg=="}}));
    let source = json!({"secret": {"name": "login", "key": "it"}});
    placed.config =
        placed.config.with("files", json!([{"path": "/etc/login", "contentFrom": source}]));
    stage.apply([&secret]).await;
    stage.apply([&bare, &astray, &placed].into_iter().flat_map(Lone::all)).await;
    stage.pass(minutes(2)).await;
    let field = wait(&stage, &bare.host, "invalid-spec").await.field;
    assert_eq!(field.as_deref(), Some("spec.iamInstanceProfile"));
    assert!(wait(&stage, &astray.host, "refused").await.message.contains(SECURITY_GROUP));
    assert_eq!(only(&stage, &placed).subnet, subnets[1]);
    assert!(summary(&stage, &placed.host).await.warnings[0].contains("content from Secrets"));
    assert!(!format!("{:?}", stored(&stage, &placed.host).await).contains("hunter2"));
    stage.delete([&bare.machine, &astray.machine]).await;

    let (scarce, mark) = (named("scarce"), stage.mark());
    stage.sandbox.inject(Fault::new(Effect::NoCapacity));
    stage.apply(scarce.all()).await;
    stage.pass(minutes(1) * 3 / 4).await;
    let message = wait(&stage, &scarce.host, "busy").await.message;
    assert_eq!(message, format!("EC2 has no on-demand t3.large to spare in {REGION}b"));
    assert!(calls(&stage, mark, "RunInstances").len() < 12);
    stage.sandbox.clear_faults();

    stage.sandbox.inject(Fault::new(Effect::BrokenImage { image: only(&stage, &placed).image }));
    stage.pass(minutes(25)).await;
    let message = wait(&stage, &scarce.machine, "never-joined").await.message;
    assert!(message.contains("the image does not boot; its console says"), "{message}");
    stage.sandbox.inject(Fault::new(Effect::AccessDenied).operation("GetConsoleOutput"));
    stage.pass(minutes(6)).await;
    assert!(!wait(&stage, &scarce.machine, "never-joined").await.message.contains("console"));
}

#[tokio::test(start_paused = true)]
async fn a_template_reports_what_its_nodes_would_offer_once_it_has_a_cluster() {
    let workers =
        Workers::new("nodes", "tern").with("replicas", 0).launching("instanceType", "m6g.large");
    let mut stage = running([&workers.template]).await;
    assert_eq!(calls(&stage, Mark::default(), "DescribeInstanceTypes").len(), 0);

    stage.apply(Eks::new("tern").all().into_iter().chain(workers.all())).await;
    stage.pass(minutes(1)).await;
    let object = stored(&stage, &workers.template).await;
    assert_eq!(object.status()["capacity"], json!({"cpu": "2", "memory": "8192Mi"}));
    assert_eq!(object.status()["nodeInfo"]["architecture"], "arm64");
}
