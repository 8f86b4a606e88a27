//! One edit takes a Cluster API cluster, its pools and its add-ons through each hop.

use kedge_api::summary::State;
use kedge_sim::capi::{Eks, Pool, Shop};

use crate::control_planes::addon;
use crate::routes::shown;
use crate::support::*;

const CONTROL_PLANE: &str = "AWSManagedControlPlane";
const POOL: &str = "AWSManagedMachinePool";

async fn with_pools(eks: &Eks, pools: &[&Pool]) -> Stage {
    running(eks.all().into_iter().chain(pools.iter().flat_map(|pool| pool.all()))).await
}

/// The engine's attempts to update anything in EKS, each with the version that it asks for.
fn updates(stage: &Stage, since: Mark) -> Vec<String> {
    let mut calls = stage.calls_since(since);
    calls.retain(|call| call.service == "eks" && call.operation.starts_with("Update"));
    let described = calls.iter().map(|call| {
        assert_eq!(call.outcome, kedge_sandbox::Outcome::Ok, "{call:?}");
        let version = ["version", "addonVersion"].map(|it| call.parameters[it].as_str());
        Vec::from_iter([Some(&*call.resource), version[0], version[1]].into_iter().flatten())
            .join(" ")
    });
    described.collect()
}

#[tokio::test(start_paused = true)]
async fn one_edit_walks_control_plane_nodes_and_add_ons_through_each_hop() {
    let at = |version, proxy, dns| {
        let addons = [addon("kube-proxy", proxy), addon("coredns", dns)];
        Eks::new("tern").with("version", version).with("addons", addons)
    };
    let tern = at("v1.32.0", "v1.22.6-eksbuild.1", "v1.11.4-eksbuild.2");
    let mut stage = with_pools(&tern, &[&Pool::new("general", "tern")]).await;
    let (edited, mark) = (at("v1.34.0", "v1.34.0-eksbuild.2", "v1.12.3-eksbuild.1"), stage.mark());
    insta::assert_snapshot!(shown(&stage.plan(edited.all()).await));

    stage.apply(edited.all()).await;
    stage.pass(minutes(2)).await;
    let plan = stored(&stage, &tern.cluster).await.status()["controlPlane"]["upgradePlan"].clone();
    assert_eq!(plan, json!([{"version": "v1.33.0"}, {"version": "v1.34.0"}]));
    for _ in 0..6 {
        stage.restart();
        stage.pass(minutes(5)).await;
    }
    stage.until_at_rest().await.unwrap();
    let mut updates = updates(&stage, mark);
    updates[2..4].sort();
    let route = [
        "tern 1.33",
        "general 1.33",
        "coredns v1.12.3-eksbuild.1",
        "kube-proxy v1.33.3-eksbuild.4",
        "tern 1.34",
        "general 1.34",
        "kube-proxy v1.34.0-eksbuild.2",
    ];
    assert_eq!(updates, route);
}

#[tokio::test(start_paused = true)]
async fn a_commit_of_version_images_and_add_ons_arrives_in_any_order() {
    let shop = Shop::load();
    let mut addons = shop.the(CONTROL_PLANE).object().spec()["addons"].clone();
    addons[0]["version"] = "v1.33.3-eksbuild.4".into();
    let next = (shop.with(CONTROL_PLANE, "version", "v1.33.0"))
        .with(CONTROL_PLANE, "addons", addons)
        .with(POOL, "awsLaunchTemplate.ami.id", Shop::NEXT_IMAGE);
    let pools = Vec::from_iter(next.of_kind(POOL));
    for pools_before in [1, 4] {
        let mut stage = Stage::new(0);
        Shop::prepare(&stage);
        stage.apply(shop.all()).await;
        stage.until_ready().await.unwrap();
        let (mark, (early, late)) = (stage.mark(), pools.split_at(pools_before));
        stage.apply(early.iter().copied()).await;
        stage.pass(minutes(5)).await;
        assert_eq!(updates(&stage, mark), NONE, "no node may be newer than its control plane");
        attempt(&mut stage, [next.the(CONTROL_PLANE)]).await;
        let warnings = summary(&stage, next.the(CONTROL_PLANE)).await.warnings;
        let behind = warnings.iter().filter(|it| it.contains("stays one version behind 1.33"));
        assert_eq!(behind.count(), late.len(), "{warnings:#?}");
        stage.apply(late.iter().copied()).await;
        stage.until_ready().await.unwrap();

        let mut updates = updates(&stage, mark);
        assert_eq!(updates.remove(0), format!("{} 1.33", Shop::NAME));
        updates.sort();
        assert_eq!(
            updates,
            ["kube-proxy v1.33.3-eksbuild.4", "shop-a", "shop-b", "shop-c", "shop-metrics"]
        );
        for pool in &pools {
            let name = format!("{}/{}", Shop::NAME, pool.key().name);
            assert_eq!(in_cloud(&stage, "nodegroups", &name)["version"], "1.33");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn all_that_cannot_follow_is_named_at_once_and_nothing_starts() {
    let mut stage = Stage::new(0);
    Shop::prepare(&stage);
    let tern = (Eks::new("tern").with("network.vpc.id", "vpc-00000000000000001"))
        .with("addons", [addon("vpc-cni", "v1.19.2-eksbuild.1")]);
    let template = json!({"instanceType": "m6i.large", "ami": {"id": Shop::IMAGE}});
    let mut custom =
        Pool::new("custom", "tern").with("amiType", ()).with("awsLaunchTemplate", template);
    let config = Shop::load().the("EKSConfig").moved(NAMESPACE, "custom");
    let bootstrap = json!({"configRef": kedge_sim::capi::referring_to(&config)});
    custom.machine_pool = custom.machine_pool.with("template.spec.bootstrap", bootstrap);
    let (pinned, old) = (
        Pool::new("pinned", "tern").pinned("v1.32.0"),
        Pool::new("old", "tern").with("amiType", ()),
    );
    let (free, pools) = (Pool::new("free", "tern"), [&custom, &old, &pinned]);
    let pools = pools.into_iter().chain([&free]).flat_map(Pool::all);
    converge(&mut stage, tern.all().into_iter().chain(pools).chain([&config])).await;
    let role = &in_cloud(&stage, "nodegroups", "tern/free")["nodeRole"];
    let stray = json!({"nodegroupName": "stray", "nodeRole": role, "subnets": SUBNETS});
    assert!(stage.outsider().eks("POST /clusters/tern/node-groups", &stray));
    stage.pass(minutes(10)).await;

    let (far, mark) = (tern.with("version", "v1.34.0"), stage.mark());
    let route = stage.plan(far.all()).await;
    assert_eq!(route.steps, []);
    assert_eq!(attempt(&mut stage, far.all()).await, NONE);
    let waits = summary(&stage, &tern.control_plane).await.waits;
    let said = waits.iter().map(|it| {
        assert!(route.waits.iter().any(|(_, planned)| planned.message == it.message), "{it:?}");
        format!(
            "{} at {}: {}\n  fix: {}\n",
            it.code,
            it.field.as_ref().unwrap(),
            it.message,
            it.fix
        )
    });
    insta::assert_snapshot!(said.collect::<String>());

    // One hop leaves them one version behind, which an Amazon Linux 2 pool must be told to be.
    let near = tern.with("version", "v1.33.0");
    assert_eq!(attempt(&mut stage, near.all()).await, NONE);
    let waits = summary(&stage, &tern.control_plane).await.waits;
    assert!(waits.len() == 1 && waits[0].message.contains("tern/old"), "{waits:#?}");
    let old = old.pinned("v1.32.0");
    let route = stage.plan(old.all()).await;
    let behind = route.warnings.iter().filter(|(_, it)| it.contains("stays one version behind"));
    assert_eq!(behind.count(), 4, "{}", shown(&route));
    converge(&mut stage, old.all()).await;
    assert_eq!(updates(&stage, mark), ["tern 1.33", "free 1.33"]);
}

#[tokio::test(start_paused = true)]
async fn a_hop_waits_for_the_last_to_be_complete_and_healthy_and_forces_nothing() {
    let proxy = |version| [addon("kube-proxy", version)];
    let (tern, pool) = (
        Eks::new("tern").with("addons", proxy("v1.22.6-eksbuild.1")),
        Pool::new("general", "tern"),
    );
    let mut stage = with_pools(&tern, &[&pool]).await;
    let fails =
        |code: &str, name| Fault::new(Effect::UpdateFails { code: code.into() }).resource(name);
    let edited = tern.with("version", "v1.34.0").with("addons", proxy("v1.34.0-eksbuild.2"));
    // What a pool with an error would do cannot be known.
    let (broken, mark) = (pool.with("capacityType", "cheap"), stage.mark());
    stage.apply(broken.all().into_iter().chain(edited.all())).await;
    stage.pass(minutes(5)).await;
    assert_eq!(stage.mutations_since(mark), NONE);
    let waiting = wait(&stage, &tern.control_plane, "dependency-not-ready").await;
    assert_eq!(waiting.waits_for, Some(pool.managed_pool.key()));

    stage.apply(pool.all()).await;
    for (code, name) in
        [("PodEvictionFailure", "general"), ("AdmissionRequestDenied", "kube-proxy")]
    {
        stage.sandbox.clear_faults();
        stage.sandbox.inject(fails(code, name));
        stage.pass(minutes(40)).await;
        // Between two tries, that is.
        let deadline = stage.now() + minutes(30);
        while summary(&stage, &tern.control_plane).await.state != State::Blocked {
            assert!(stage.now() < deadline, "{:#?}", summary(&stage, &tern.control_plane).await);
            stage.pass(jiff::SignedDuration::from_secs(20)).await;
        }
        let wait = &summary(&stage, &tern.control_plane).await.waits[0];
        assert!(wait.message.contains(code) && wait.message.contains(name), "{wait:#?}");
        assert_eq!(in_cloud(&stage, "clusters", "tern")["version"], "1.33");
    }
    stage.sandbox.clear_faults();
    stage.until_ready().await.unwrap();
    assert_eq!(in_cloud(&stage, "nodegroups", "tern/general")["version"], "1.34");
    let rolls = calls(&stage, Mark::default(), "UpdateNodegroupVersion");
    assert!(rolls.iter().all(|call| call.parameters["force"] != true));
}

#[tokio::test(start_paused = true)]
async fn an_image_that_shows_no_version_counts_for_an_upgrade_that_follows_it_soon() {
    let (tern, pool) = (Eks::new("tern").with("version", "v1.32.0"), Pool::new("custom", "tern"));
    let on = |id| {
        let template = json!({"instanceType": "m6i.large", "ami": {"id": id}});
        pool.with("amiType", ()).with("awsLaunchTemplate", template)
    };
    for (pause, reached) in [(10, "1.33"), (200, "1.32")] {
        let mut stage = Stage::new(0);
        for id in [Shop::IMAGE, Shop::NEXT_IMAGE] {
            let image = json!({"kind": "image", "region": REGION, "id": id, "name": "hardened"});
            stage.sandbox.declare(serde_json::from_value(image).unwrap()).unwrap();
        }
        converge(&mut stage, tern.all().into_iter().chain(on(Shop::IMAGE).all())).await;
        converge(&mut stage, on(Shop::NEXT_IMAGE).all()).await;
        stage.pass(minutes(pause)).await;
        converge(&mut stage, tern.with("version", "v1.33.0").all()).await;
        stage.until_at_rest().await.unwrap();
        assert_eq!(in_cloud(&stage, "nodegroups", "tern/custom")["version"], reached);
    }
}

#[tokio::test(start_paused = true)]
async fn a_pool_that_looks_up_its_next_image_is_in_no_cycle_with_its_control_plane() {
    let example = |version| {
        let text =
            include_str!("../../../../examples/cluster-api.yaml").replace("v1.32.0", version);
        let source = kedge_api::load::Source::bytes("example.yaml", text);
        let loaded = kedge_api::load::load(&[source], &Default::default());
        Vec::from_iter(loaded.objects.into_iter().map(Manifest::from))
    };
    let mut stage = running(&example("v1.32.0")).await;
    converge(&mut stage, &example("v1.34.0")).await;
    assert_eq!(stage.unexplained(), NONE);
}

#[tokio::test(start_paused = true)]
async fn an_add_on_that_lacks_nodes_holds_up_no_hop_that_they_are_waiting_for() {
    let at = |version, dns| {
        Eks::new("tern").with("version", version).with("addons", [addon("coredns", dns)])
    };
    let (old, new) = (at("v1.31.0", "v1.11.4-eksbuild.2"), at("v1.33.0", "v1.12.3-eksbuild.1"));
    let pool = Pool::new("general", "tern").pinned("v1.33.0");
    for added in [&[][..], &pool.all()] {
        let mut stage = with_pools(&old, &[]).await;
        converge(&mut stage, new.all().into_iter().chain(added.iter().copied())).await;
        assert_eq!(stage.unexplained(), NONE);
        let route = ["tern 1.32", "tern 1.33", "coredns v1.12.3-eksbuild.1"];
        assert_eq!(updates(&stage, Mark::default()), route);
    }
}
