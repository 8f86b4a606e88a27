//! Bundles, Cilium and the cloud controller of an EKS Anywhere cluster.

use kedge_api::anywhere::{CLOUD_CONTROLLER, GROUP, VERSION};
use kedge_plan::Keys;
use serde_json::Value;

use crate::anywhere::{Quay, vcenter};
use crate::support::*;

const DAEMON_SETS: &str = "/apis/apps/v1/namespaces/kube-system/daemonsets";
const CORE: &str = "/api/v1/namespaces/kube-system";
const CILIUM: &str = "clusterNetwork.cniConfig.cilium";

fn at_release(version: &str) -> Quay {
    Quay::small().with("Cluster", "bundlesRef", Value::Null).with("Cluster", "eksaVersion", version)
}

fn inside(stage: &Stage, request: String) -> Value {
    stage.sandbox.administer("quay", &request, &Value::Null).unwrap_or_default()
}

/// The tag of a DaemonSet's image; empty if there is no such DaemonSet.
fn tag(stage: &Stage, name: &str) -> String {
    let found = inside(stage, format!("GET {DAEMON_SETS}/{name}"));
    let image = found["spec"]["template"]["spec"]["containers"][0]["image"].as_str();
    image.unwrap_or_default().rsplit(':').next().unwrap().into()
}

/// The values that the sandbox's chart was rendered with.
fn values(stage: &Stage) -> Value {
    let config = inside(stage, format!("GET {CORE}/configmaps/cilium-config"));
    serde_json::from_str(config["data"]["values"].as_str().unwrap()).unwrap()
}

fn lose_the_internet(stage: &Stage) {
    stage.sandbox.inject(Fault::new(Effect::ErrorBefore).service("releases"));
}

#[tokio::test(start_paused = true)]
async fn with_every_url_dead_a_cluster_still_scales_and_has_its_drift_repaired() {
    let quay = Quay::small().with("Cluster", "bundlesRef", Value::Null);
    let mut stage = running(&quay.0).await;
    lose_the_internet(&stage);
    let mark = stage.mark();
    stage.restart();
    inside(&stage, format!("DELETE {DAEMON_SETS}/cilium"));
    assert_eq!(tag(&stage, "cilium"), "");

    converge(&mut stage, &quay.with_workers(0, "count", 2.into()).0).await;
    assert_eq!((tag(&stage, "cilium").as_str(), vcenter(&stage).clones()), ("v1.18.0", 3));
    assert!(stage.calls_since(mark).iter().all(|call| call.service != "releases"));
}

#[tokio::test(start_paused = true)]
async fn cilium_moves_one_minor_at_a_time_and_only_after_its_check() {
    let mut stage = running(&at_release("v0.23.0").0).await;
    let leap = at_release("v0.25.0");
    attempt(&mut stage, &leap.0).await;
    let blocked = wait(&stage, leap.cluster(), "upgrade-blocked").await;
    assert!(blocked.message.contains("from v1.15.0 to v1.17.0"), "{blocked:?}");
    assert_eq!(tag(&stage, "cilium"), "v1.15.0");

    let next = at_release("v0.24.0");
    let route = stage.plan(&next.0).await;
    let steps =
        Vec::from_iter(route.steps.iter().map(|it| it.what.replace("eksa-system/quay/", "")));
    let check = ["install", "remove"].map(|verb| format!("{verb} add-on cilium-preflight"));
    assert_eq!(steps, [&check[0], "upgrade add-on cilium", &check[1]]);
    let mut writes = converge(&mut stage, &next.0).await;
    writes.retain(|it| it.contains("DaemonSet"));
    assert_eq!(writes, ["ApplyDaemonSet quay", "ApplyDaemonSet quay", "DeleteDaemonSet quay"]);
    assert_eq!([tag(&stage, "cilium"), tag(&stage, "cilium-pre-flight-check")], ["v1.16.0", ""]);
    assert_eq!(values(&stage)["upgradeCompatibility"], "1.15");
    assert_eq!(vcenter(&stage).clones(), 2);
}

#[tokio::test(start_paused = true)]
async fn cilium_takes_its_fields_under_helm_values_and_loses_what_they_no_longer_give() {
    let cilium = json!({
        "policyEnforcementMode": "always",
        "routingMode": "direct",
        "ipv4NativeRoutingCIDR": "192.168.0.0/16",
        "cniExclusive": false,
        "helmValues": {"cni": {"chainingMode": "none"}},
    });
    let mut stage = running(&Quay::small().with("Cluster", CILIUM, cilium).0).await;
    let set = values(&stage);
    assert_eq!(set["cni"], json!({"chainingMode": "none", "exclusive": false}));
    assert_eq!([&set["routingMode"], &set["ipv4NativeRoutingCIDR"]], ["native", "192.168.0.0/16"]);
    let policies = "/apis/networking.k8s.io/v1/namespaces/kube-system/networkpolicies";
    let exemption = |stage: &Stage| inside(stage, format!("GET {policies}/allow-all-kube-system"));
    assert!(exemption(&stage).is_object());

    converge(&mut stage, &Quay::small().0).await;
    assert!(exemption(&stage).is_null() && values(&stage)["routingMode"] == "tunnel");
}

#[tokio::test(start_paused = true)]
async fn with_skip_upgrade_cilium_is_installed_once_and_then_left_to_the_user() {
    let own = |version| at_release(version).with("Cluster", CILIUM, json!({"skipUpgrade": true}));
    let mut stage = running(&own("v0.23.0").0).await;
    inside(&stage, format!("DELETE {CORE}/configmaps/cilium-config"));
    assert_eq!(converge(&mut stage, &own("v0.26.0").0).await, NONE);
    assert_eq!(tag(&stage, "cilium"), "v1.15.0");
}

#[tokio::test(start_paused = true)]
async fn the_cloud_controller_gets_a_new_password_which_shows_nowhere_and_can_be_left_out() {
    const PASSWORD: &str = "new-secret-1";
    const ENCODED: &str = "bmV3LXNlY3JldC0x";
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    vcenter(&stage).set_password(PASSWORD);
    let login = stage.options.defaults.vsphere.take().unwrap();
    stage.options.defaults.vsphere = Some(Keys { secret: PASSWORD.into(), ..login });
    let route = stage.plan(&quay.0).await;
    assert_eq!(route.steps.len(), 1, "{route:#?}");
    stage.restart();
    stage.until_at_rest().await.unwrap();

    let secret = format!("GET {CORE}/secrets/cloud-provider-vsphere-credentials");
    assert_eq!(inside(&stage, secret.clone())["data"]["vcenter.example.com.password"], ENCODED);
    let shown = format!("{route:?} {}", json!(stage.objects().await));
    assert!(!shown.contains(PASSWORD) && !shown.contains(ENCODED));

    let own = json!({"data": {"usernameCP": "cmVhZGVy", "passwordCP": "b3du"}});
    let own = Manifest::of("v1", "Secret", "vsphere-credentials", own);
    stage.apply([&own.moved("eksa-system", "vsphere-credentials")]).await;
    stage.pass(minutes(1)).await;
    assert_eq!(inside(&stage, secret.clone())["data"]["vcenter.example.com.password"], "b3du");

    converge(&mut stage, &quay.annotated(CLOUD_CONTROLLER, "false").0).await;
    assert_eq!(tag(&stage, "vsphere-cloud-controller-manager"), "");
    assert_eq!((inside(&stage, secret), vcenter(&stage).clones()), (Value::Null, 2));
}

#[tokio::test(start_paused = true)]
async fn no_node_waits_for_a_cloud_controller_that_is_declared_absent() {
    let mut took = Vec::new();
    for value in ["none", "false"] {
        let started = tokio::time::Instant::now();
        let mut stage = Stage::new(0);
        stage.apply(&Quay::small().annotated(CLOUD_CONTROLLER, value).0).await;
        stage.until_ready().await.unwrap();
        took.push(started.elapsed().as_secs());
        let nodes = inside(&stage, "GET /api/v1/nodes".into()).to_string();
        assert!(nodes.contains("InternalIP") && !nodes.contains("uninitialized"), "{nodes}");
    }
    assert!(took[0] + 120 < took[1], "virtual seconds: {took:?}");
}

#[tokio::test(start_paused = true)]
async fn nothing_is_made_until_a_bundle_has_the_version() {
    let bundles = |minor: &str| {
        let uri = |name: &str| json!({"uri": format!("registry.example/{name}:v1.17.3")});
        let bundle = json!({
            "kubeVersion": minor,
            "eksD": {"name": "own", "manifestUrl": "https://distro.example/1-33.yaml"},
            "vSphere": {"kubeVip": uri("vip"), "manager": uri("manager"), "metadata": uri("other")},
            "cilium": {"cilium": uri("cilium"), "helmChart": uri("chart")},
        });
        let body = json!({"spec": {"number": 7, "versionsBundles": [bundle]}});
        let manifest = Manifest::of(&format!("{GROUP}/{VERSION}"), "Bundles", "bundles-1", body);
        manifest.moved("eksa-system", "bundles-1")
    };
    let (quay, mut stage) = (Quay::small(), Stage::new(0));
    assert_eq!(attempt(&mut stage, quay.0.iter().chain([&bundles("1.32")])).await, NONE);
    let lacking = wait(&stage, quay.cluster(), "bundle-unavailable").await;
    assert!(lacking.message.contains("no Kubernetes 1.33"), "{lacking:?}");

    converge(&mut stage, [&bundles("1.33")]).await;
    assert_eq!(tag(&stage, "cilium"), "v1.17.3");
    lose_the_internet(&stage);
    assert_eq!(remove(&mut stage, [&bundles("1.33")]).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn a_cluster_that_holds_the_store_is_not_deleted_by_any_of_its_objects() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    stage.options.defaults.hosted_by = Some("quay".into());
    stage.restart();
    let mut roots = stage.objects().await;
    roots.retain(|it| ["Cluster", "KubeadmControlPlane", "VSphereCluster"].contains(&&*it.kind));
    assert_eq!(roots.len(), 4);

    let mark = stage.mark();
    for root in roots.into_iter().map(Manifest::from) {
        stage.delete([&root]).await;
        stage.pass(minutes(15)).await;
        assert!(wait(&stage, &root, "self-hosted").await.fix.contains("kedge move"));
    }
    assert_eq!(stage.mutations_since(mark), NONE);
    assert_eq!(stage.objects().await.iter().filter(|it| it.is_deleting()).count(), 4);
}
