//! The keys of a kubeadm cluster, its kubeconfig, and the tokens that its machines join with.

use kedge_api::anywhere::SYSTEM_NAMESPACE;
use kedge_api::summary::{Summary, Wait};
use kedge_api::{GroupKind, Metadata, Object, ObjectKey};
use kedge_plan::resources::child::Child;
use kedge_plan::resources::kubeadm::BootData;
use serde_json::Value;

use crate::anywhere::{Quay, TEMPLATE, parts, vcenter, vms};
use crate::support::*;

const ROOTS: [&str; 4] = ["quay-ca", "quay-etcd", "quay-proxy", "quay-sa"];

fn key(name: &str) -> ObjectKey {
    GroupKind::SECRET.key(SYSTEM_NAMESPACE, name)
}

async fn text(stage: &Stage, secret: &str, entry: &str) -> String {
    let secret = Child(stage.get(&key(secret)).await.unwrap());
    String::from_utf8(BootData::entry(&secret, entry).unwrap()).unwrap()
}

/// The Secrets, as a backup has them.
async fn saved(stage: &Stage, names: &[&str]) -> Vec<Object> {
    let mut secrets = parts(stage, "Secret").await;
    secrets.retain(|it| names.contains(&it.metadata.name.as_str()));
    for Object { metadata, .. } in &mut secrets {
        let Metadata { name, namespace, labels, annotations, .. } = metadata.clone();
        *metadata = Metadata { name, namespace, labels, annotations, ..Metadata::default() };
    }
    secrets
}

async fn restore(stage: &Stage, secrets: &[Object]) {
    for secret in secrets {
        stage.store().create(secret).await.unwrap();
    }
}

async fn lament(stage: &Stage) -> Wait {
    let summary = Summary::of(&parts(stage, "KubeadmControlPlane").await[0]).unwrap();
    let wait = summary.waits.iter().find(|it| it.code == "keys-lost");
    wait.unwrap_or_else(|| panic!("{summary:#?}")).clone()
}

/// The tokens that Kedge has in the cluster.
fn tokens(stage: &Stage) -> Vec<Value> {
    let path = "GET /api/v1/namespaces/kube-system/secrets";
    let listed = stage.sandbox.administer("quay", path, &Value::Null).unwrap();
    let mut secrets = listed["items"].as_array().cloned().unwrap_or_default();
    secrets.retain(|it| it["type"] == "bootstrap.kubernetes.io/token");
    secrets
}

#[tokio::test(start_paused = true)]
async fn with_the_store_lost_nothing_is_made_until_the_keys_are_restored() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    let (backup, machines) = (saved(&stage, &ROOTS).await, vms(&stage));

    let instance = stage.options.settings.instance.clone();
    stage.replace_store(&instance);
    assert_eq!(attempt(&mut stage, &quay.0).await, NONE);
    assert!(lament(&stage).await.fix.ends_with(&ROOTS.join(", ")));
    assert_eq!(saved(&stage, &ROOTS).await, []);

    restore(&stage, &backup[..2]).await;
    assert_eq!(attempt(&mut stage, &quay.0).await, NONE);
    assert!(lament(&stage).await.fix.ends_with("Secret quay-proxy, quay-sa"));

    restore(&stage, &backup[2..]).await;
    stage.until_at_rest().await.unwrap();
    assert_eq!((vms(&stage), vcenter(&stage).clones()), (machines, 2));
    assert_eq!(saved(&stage, &ROOTS).await, backup);

    converge(&mut stage, &quay.with_workers(0, "count", 2.into()).0).await;
    assert_eq!(vcenter(&stage).vms().iter().filter(|it| it.has_joined).count(), 3);
}

#[tokio::test(start_paused = true)]
async fn the_keys_found_no_second_cluster_under_another_instance_name() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    let mut keys = saved(&stage, &ROOTS).await;
    keys.iter_mut().for_each(|it| it.metadata.annotations.clear());
    // No RSA key of 2048 bits is shorter, and no elliptic one so long.
    assert!(text(&stage, "quay-sa", "tls.crt").await.len() > 400);

    stage.replace_store("other");
    restore(&stage, &keys).await;
    assert_eq!(attempt(&mut stage, &quay.0).await, NONE);
    assert_eq!(parts(&stage, "Machine").await, []);
    let plane = parts(&stage, "KubeadmControlPlane").await.remove(0).into();
    assert!(wait(&stage, &plane, "other-instance").await.fix.ends_with("--instance main"));
}

#[tokio::test(start_paused = true)]
async fn a_cluster_without_its_authority_keeps_its_machines_and_can_be_deleted() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    stage.store().delete(&[key("quay-ca")]).await.unwrap();
    assert_eq!(attempt(&mut stage, &quay.with_workers(0, "count", 2.into()).0).await, NONE);
    assert!(lament(&stage).await.fix.ends_with("in namespace eksa-system: Secret quay-ca"));

    let mut damaged = saved(&stage, &["quay-etcd"]).await;
    damaged[0].metadata.name = "quay-ca".into();
    damaged[0].body["data"]["tls.key"] = "".into();
    restore(&stage, &damaged).await;
    assert_eq!(attempt(&mut stage, []).await, NONE);
    assert!(lament(&stage).await.message.contains("quay-ca cannot be used: it has no tls.key"));

    remove(&mut stage, &quay.0).await;
    assert_eq!((vms(&stage).len(), stage.objects().await), (0, vec![]));
}

#[tokio::test(start_paused = true)]
async fn a_protected_clusters_keys_outlast_their_deletion() {
    let protected = |value| Quay::small().annotated("kedge/deletion-protection", value);
    let mut stage = running(&protected("true").0).await;
    stage.store().delete(&ROOTS.map(key)).await.unwrap();
    stage.until_at_rest().await.unwrap();
    assert_eq!(saved(&stage, &ROOTS).await.len(), 4);

    stage.apply(&protected("false").0).await;
    remove(&mut stage, &protected("false").0).await;
    assert_eq!((vms(&stage).len(), stage.objects().await), (0, vec![]));
}

#[tokio::test(start_paused = true)]
async fn an_authority_that_the_user_brought_is_used_and_never_deleted() {
    let quay = Quay::small();
    let mut other = Stage::new(0);
    other.apply(&quay.0).await;
    other.pass(minutes(1)).await;
    other.stop();
    let mut brought = saved(&other, &["quay-etcd"]).await;
    brought[0].metadata.name = "quay-ca".into();
    brought[0].metadata.annotations.clear();

    let mut stage = Stage::new(1);
    restore(&stage, &brought).await;
    converge(&mut stage, &quay.0).await;
    let authority = brought[0].body["data"]["tls.crt"].as_str().unwrap();
    assert!(text(&stage, "quay-kubeconfig", "value").await.contains(authority));

    remove(&mut stage, &quay.0).await;
    assert_eq!((saved(&stage, &ROOTS).await, stage.objects().await.len()), (brought, 1));
}

#[tokio::test(start_paused = true)]
async fn a_token_lives_while_its_machine_has_yet_to_join_and_no_longer() {
    let quay = Quay::small().with("Cluster", "machineHealthCheck.nodeStartupTimeout", "2h");
    let mut stage = running(&quay.0).await;
    assert_eq!(tokens(&stage), [] as [Value; 0]);

    vcenter(&stage).break_template(TEMPLATE);
    stage.apply(&quay.with_workers(0, "count", 2.into()).0).await;
    stage.pass(minutes(50)).await;
    let [token] = &tokens(&stage)[..] else { panic!("{:?}", tokens(&stage)) };
    let token = Child(serde_json::from_value(token.clone()).unwrap());
    let entry = |name| String::from_utf8(BootData::entry(&token, name).unwrap()).unwrap();
    let left = entry("expiration").parse::<jiff::Timestamp>().unwrap().duration_since(stage.now());
    assert!((minutes(9)..=minutes(20)).contains(&left), "{left:#}");

    let worker = vcenter(&stage).vms().into_iter().find(|it| !it.has_joined).unwrap();
    let data = text(&stage, &worker.name, "value").await;
    assert!(data.contains(&entry("token-secret")) && !data.contains("PRIVATE KEY"));
    let mut public = stage.objects().await;
    public.retain(|it| it.kind != "Secret");
    let shown = format!("{}{:?}{:?}", json!(public), stage.plan(&quay.0).await, stage.trace());
    assert!(!shown.contains(&entry("token-secret")) && !shown.contains("PRIVATE KEY"));
}

#[tokio::test(start_paused = true)]
async fn the_kubeconfig_is_written_again_when_it_is_lost_and_before_it_expires() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    let first = text(&stage, "quay-kubeconfig", "value").await;
    stage.store().delete(&[key("quay-kubeconfig")]).await.unwrap();
    assert_eq!(converge(&mut stage, []).await, NONE);
    let second = text(&stage, "quay-kubeconfig", "value").await;
    assert_ne!(first, second);

    for (days, is_renewed) in [(180, false), (5, true)] {
        stage.stop();
        tokio::time::sleep(std::time::Duration::from_hours(days * 24)).await;
        stage.restart();
        assert_eq!(converge(&mut stage, []).await, NONE);
        assert_eq!(text(&stage, "quay-kubeconfig", "value").await != second, is_renewed);
    }
}

#[tokio::test(start_paused = true)]
async fn a_plan_shows_the_keys_and_makes_none() {
    let stage = Stage::new(0);
    let route = stage.plan(&Quay::small().0).await;
    let made = format!("make the keys in Secret {}", ROOTS.join(", "));
    assert!(route.steps.iter().any(|it| it.what == made), "{route:#?}");
    assert_eq!(stage.objects().await, []);
}
