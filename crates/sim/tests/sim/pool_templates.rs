//! The launch templates of managed pools: what makes a version, and what rolls nodes.

use kedge_api::capi::BOOTSTRAP_GROUP;
use kedge_api::summary::State;
use kedge_sim::capi::{Eks, Pool, SECURITY_GROUP, Shop, object, referring_to};

use crate::pools::running_with;
use crate::routes::shown;
use crate::support::*;

const ROLL: &str = "UpdateNodegroupVersion general";

/// A pool on a looked-up image, and its config of this kind.
fn configured(kind: &str) -> (Pool, Manifest) {
    let config = object(BOOTSTRAP_GROUP, kind, "nodes", json!({}));
    let mut pool = Pool::new("general", "tern").with("amiType", ());
    pool.machine_pool =
        pool.machine_pool.with("template.spec.bootstrap.configRef", referring_to(&config));
    (pool.with("awsLaunchTemplate", json!({"instanceType": "m6i.large"})), config)
}

async fn up(eks: &Eks, pool: &Pool, config: &Manifest) -> Stage {
    running_with(eks, pool.all().into_iter().chain([config])).await
}

fn declare_image(stage: &Stage, id: &str, name: &str) {
    let image = json!({"kind": "image", "region": REGION, "id": id, "name": name});
    stage.sandbox.declare(serde_json::from_value(image).unwrap()).unwrap();
}

fn operations(changes: &[String]) -> Vec<&str> {
    changes.iter().filter_map(|it| it.split(' ').next()).collect()
}

#[tokio::test(start_paused = true)]
async fn only_a_real_change_makes_a_version_and_rolls_once() {
    let (eks, (pool, config)) = (Eks::new("tern"), configured("NodeadmConfig"));
    let pool = pool.with("awsLaunchTemplate.rootVolume", json!({"size": 50}));
    let mut stage = up(&eks, &pool, &config).await;
    let sent = calls(&stage, Mark::default(), "CreateLaunchTemplate")[0].parameters.to_string();
    for expected in ["tern-general", SECURITY_GROUP, "/dev/xvda"] {
        assert!(sent.contains(expected), "{expected}: {sent}");
    }

    let no_key = pool.with("awsLaunchTemplate.sshKeyName", "");
    let mark = stage.mark();
    assert_eq!(converge(&mut stage, no_key.all()).await, NONE);
    stage.replace_store("main");
    assert_eq!(
        converge(&mut stage, eks.all().into_iter().chain(pool.all()).chain([&config])).await,
        NONE
    );
    // So no newer image can make a difference.
    assert!(calls(&stage, mark, "GetParameter").is_empty());

    let vault = |value| Manifest::of("v1", "Secret", "vault", json!({"data": {"key": value}}));
    let file = json!({"path": "/key", "contentFrom": {"secret": {"name": "vault", "key": "key"}}});
    let config = config.with("files", [file]);
    assert_eq!(attempt(&mut stage, [&config]).await, NONE);
    assert!(wait(&stage, &config, "reference-missing").await.message.contains("vault"));

    let lost = Fault::new(Effect::LoseReply).operation("CreateLaunchTemplateVersion").times(1);
    stage.sandbox.inject(lost);
    for (value, pruned) in [("MQ==", false), ("Mg==", false), ("Mw==", false), ("NA==", true)] {
        let changes = converge(&mut stage, [&vault(value)]).await;
        let mut expected = vec!["CreateLaunchTemplateVersion", "UpdateNodegroupVersion"];
        expected.extend(pruned.then_some("DeleteLaunchTemplateVersions"));
        assert_eq!(operations(&changes), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn a_bad_command_is_shown_and_its_correction_is_applied() {
    let (pool, good) = configured("EKSConfig");
    let bad = good.with("preBootstrapCommands", ["exit 1"]);
    let mut stage = running(Eks::new("tern").all()).await;
    stage.apply(pool.all().into_iter().chain([&bad])).await;
    let has_failed = async |stage: &Stage, code: &str| {
        let object = stored(stage, &pool.managed_pool).await;
        object.status()["kedge"]["waits"][0]["code"] == code
    };
    for (code, config) in
        [("create-failed", good.clone()), ("update-failed", good.with("useMaxPods", false))]
    {
        let deadline = stage.now() + minutes(90);
        while !has_failed(&stage, code).await {
            assert!(stage.now() < deadline, "{:#?}", summary(&stage, &pool.managed_pool).await);
            stage.pass(minutes(1) / 2).await;
        }
        assert_eq!(condition(&stage, &bad, "Ready").await, "True");
        converge(&mut stage, [&config]).await;
        stage.apply([&bad]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn an_edited_config_is_not_done_before_its_pools_have_taken_it_up() {
    let (pool, config) = configured("EKSConfig");
    let mut stage = up(&Eks::new("tern"), &pool, &config).await;
    stage.sandbox.inject(Fault::new(Effect::Throttle).operation("CreateLaunchTemplateVersion"));
    attempt(&mut stage, [&config.with("useMaxPods", false)]).await;
    wait(&stage, &config, "dependency-not-ready").await;
    assert_eq!(stored(&stage, &config).await.status()["ready"], true);

    stage.sandbox.clear_faults();
    until(&mut stage, 5000, async |it| summary(it, &config).await.state == State::Ready).await;
    assert_eq!(summary(&stage, &pool.managed_pool).await.state, State::Progressing);
}

#[tokio::test(start_paused = true)]
async fn adopting_a_template_with_other_bytes_rolls_nothing() {
    let (pool, config) = configured("EKSConfig");
    let mut stage = Stage::new(0);
    let theirs = json!({"kind": "launchTemplate", "region": REGION, "id": "lt-1", "versions": 2,
                        "name": "tern-general", "imageId": Shop::IMAGE, "userData": "#cloud-config"});
    stage.sandbox.declare(serde_json::from_value(theirs).unwrap()).unwrap();
    converge(&mut stage, Eks::new("tern").all().into_iter().chain([&node_role("nodes")])).await;
    let group = json!({
        "nodegroupName": "general",
        "nodeRole": role_arn("nodes"),
        "subnets": SUBNETS,
        "scalingConfig": {"minSize": 1, "desiredSize": 2, "maxSize": 2},
        "launchTemplate": {"id": "lt-1", "version": "2"},
    });
    assert!(stage.outsider().eks("POST /clusters/tern/node-groups", &group));
    stage.pass(minutes(10)).await;

    let mut pool = pool.with("awsLaunchTemplate", json!({"ami": {"id": Shop::IMAGE}}));
    pool.managed_pool = pool.managed_pool.annotated("kedge/adopt", "true");
    let changes = converge(&mut stage, pool.all().into_iter().chain([&config])).await;
    assert!(operations(&changes).iter().all(|it| it.contains("Tag")), "{changes:?}");
    let changes = converge(&mut stage, [&config.with("useMaxPods", false)]).await;
    assert_eq!(operations(&changes), ["CreateLaunchTemplateVersion", "UpdateNodegroupVersion"]);
}

#[tokio::test(start_paused = true)]
async fn the_same_names_in_two_namespaces_get_a_template_each() {
    let eks = Eks::new("tern");
    let (pool, config) = configured("EKSConfig");
    let mut all = Vec::from_iter(eks.all().into_iter().chain(pool.all()).chain([&config]).cloned());
    let twin = eks.with("eksClusterName", "twin");
    let twins = twin.all().into_iter().chain(pool.all()).chain([&config]);
    all.extend(twins.map(|it| it.moved("other", &it.key().name)));
    let stage = running(&all).await;
    assert_eq!(calls(&stage, Mark::default(), "CreateLaunchTemplate").len(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_looked_up_image_follows_each_hop_once_it_has_left_amazon_linux_2() {
    let (eks, (old_pool, script)) = (Eks::new("tern"), configured("EKSConfig"));
    let mut stage = up(&eks, &old_pool, &script).await;
    let upgraded = eks.with("version", "v1.34.0");
    assert_eq!(attempt(&mut stage, [&upgraded.control_plane]).await, NONE);
    let held = summary(&stage, &eks.control_plane).await.waits;
    assert!(held.iter().any(|it| it.fix.contains("NodeadmConfig")), "{held:#?}");

    converge(&mut stage, [&eks.control_plane]).await;
    let (pool, config) = configured("NodeadmConfig");
    converge(&mut stage, [&pool.machine_pool, &config]).await;
    let route = shown(&stage.plan([&upgraded.control_plane]).await);
    for version in ["1.33", "1.34"] {
        let step = format!("upgrade node group tern/general to {version}, replacing its 2 nodes");
        assert!(route.contains(&step), "{route}");
    }
    let changes = converge(&mut stage, [&upgraded.control_plane]).await;
    assert_eq!(changes.iter().filter(|it| *it == ROLL).count(), 2, "{changes:?}");
    assert_eq!(in_cloud(&stage, "nodegroups", "tern/general")["version"], "1.34");

    assert_eq!(attempt(&mut stage, [&old_pool.machine_pool]).await, NONE);
    assert!(wait(&stage, &pool.managed_pool, "invalid-spec").await.fix.contains("NodeadmConfig"));
}

#[tokio::test(start_paused = true)]
async fn a_custom_image_waits_for_its_control_plane_or_catches_up_with_it() {
    let (eks, (pool, config)) = (Eks::new("tern"), configured("NodeadmConfig"));
    let on = |image: &str| pool.with("awsLaunchTemplate.ami.id", image);
    let at = |version: &str| eks.with("version", version).control_plane;
    let mut stage = running(eks.all()).await;
    let [first, second, third] = ["ami-00000032", "ami-00000033", "ami-00000034"];
    declare_image(&stage, first, "eks-node-1.32");
    declare_image(&stage, second, "eks-node-1.33");
    declare_image(&stage, third, "golden");
    converge(&mut stage, on(first).all().into_iter().chain([&config])).await;

    // Its nodes would never join.
    declare_image(&stage, "ami-00000002", "amazon-eks-node-1.32-v20251101");
    assert_eq!(attempt(&mut stage, on("ami-00000002").all()).await, NONE);
    assert!(wait(&stage, &pool.managed_pool, "invalid-spec").await.message.contains("nodeadm"));

    assert!(!attempt(&mut stage, on(second).all()).await.contains(&ROLL.into()));
    assert!(wait(&stage, &pool.managed_pool, "invalid-spec").await.fix.contains("1.33"));
    assert_eq!(converge(&mut stage, [&at("v1.33.0")]).await, ["UpdateClusterVersion tern", ROLL]);

    // Nothing shows this one's version until the MachinePool does.
    assert!(converge(&mut stage, on(third).all()).await.contains(&ROLL.into()));
    let (pinned, control_plane) = (pool.pinned("v1.34.0").machine_pool, at("v1.34.0"));
    let changes = converge(&mut stage, [&pinned, &control_plane]).await;
    assert_eq!(changes, ["UpdateClusterVersion tern", ROLL]);
    assert_eq!(in_cloud(&stage, "nodegroups", "tern/general")["version"], "1.34");
}

#[tokio::test(start_paused = true)]
async fn nodes_are_replaced_once_even_if_eks_keeps_their_old_version_on_record() {
    let (eks, (pool, config)) = (Eks::new("tern"), configured("NodeadmConfig"));
    let on = |minor: u8| pool.with("awsLaunchTemplate.ami.id", format!("ami-000000{minor}"));
    let mut stage = running(eks.all()).await;
    for minor in [32, 33] {
        declare_image(&stage, &format!("ami-000000{minor}"), &format!("eks-node-1.{minor}"));
    }
    converge(&mut stage, on(32).all().into_iter().chain([&config])).await;

    stage.sandbox.inject(Fault::new(Effect::KeepsVersion));
    let mark = stage.mark();
    stage
        .apply(on(33).all().into_iter().chain([&eks.with("version", "v1.33.0").control_plane]))
        .await;
    for _ in 0..2 {
        stage.pass(minutes(180)).await;
        stage.restart();
    }
    stage.pass(minutes(5)).await;
    assert_eq!(stage.mutations_since(mark).iter().filter(|it| *it == ROLL).count(), 1);
    wait(&stage, &pool.managed_pool, "difference-remains").await;
}
