//! The kubeconfig Secrets, and the renewal of their token.

use std::collections::BTreeSet;

use jiff::SignedDuration;
use kedge_api::GroupKind;
use kedge_plan::resources::kubeconfig::Kubeconfig;
use kedge_sandbox::KUBERNETES;
use kedge_sim::StoreFaults;
use kedge_sim::capi::{Eks, Shop};
use serde_json::Value;

use crate::support::*;

const RENEWAL: &str = "renew Secret fleet/tern-kubeconfig";

async fn secret(stage: &Stage, name: &str) -> Kubeconfig {
    Kubeconfig(stage.get(&GroupKind::SECRET.key(NAMESPACE, name)).await.expect("the Secret"))
}

fn user(secret: &Kubeconfig, key: &str) -> Value {
    serde_saphyr::from_str::<Value>(&secret.file(key).unwrap()).unwrap()["users"][0].clone()
}

#[tokio::test(start_paused = true)]
async fn a_token_is_renewed_with_one_write_whatever_else_is_wrong() {
    let eks = Eks::new("tern").with("tokenMethod", "aws-cli");
    let mut stage = running(eks.all()).await;
    let (admin, other) =
        (secret(&stage, "tern-kubeconfig").await, secret(&stage, "tern-user-kubeconfig").await);
    let token = admin.file("token-file").unwrap();
    assert_eq!(user(&admin, "value"), json!({"name": "tern-capi-admin", "user": {"token": token}}));
    assert_eq!(user(&admin, "relative")["user"], json!({"tokenFile": "./token-file"}));
    let arguments = json!(["eks", "get-token", "--cluster-name", "tern"]);
    assert_eq!(user(&other, "value")["user"]["exec"]["args"], arguments);
    for Kubeconfig(secret) in [&admin, &other] {
        assert_eq!(secret.body["type"], "cluster.x-k8s.io/secret");
        assert_eq!(secret.metadata.labels["cluster.x-k8s.io/cluster-name"], "tern");
        assert_eq!(secret.metadata.owner_references[0].kind, "AWSManagedControlPlane");
    }

    // Restarts neither add a renewal nor lose one.
    let mark = stage.mark();
    for _ in 0..8 {
        stage.restart();
        stage.pass(minutes(4)).await;
    }
    assert_eq!(stage.writes_since(mark), [RENEWAL; 4]);
    assert_eq!(stage.sandbox.review("tern", &token)["authenticated"], false);

    stage.sandbox.inject(Fault::new(Effect::ErrorBefore).operation("DescribeCluster"));
    stage.apply(eks.with("version", json!({"not": "text"})).all()).await;
    stage.restart();
    stage.pass(minutes(40)).await;
    stage.sandbox.clear_faults();
    stage.sandbox.inject(Fault::new(Effect::Patching { seconds: 1800 }));
    converge(&mut stage, eks.all()).await;
    assert_eq!(stage.expired_tokens().await, NONE);

    stage.set_store_faults(StoreFaults { refusing: true, ..StoreFaults::default() });
    stage.pass(minutes(20)).await;
    let failure = wait(&stage, &eks.control_plane, "refused").await;
    assert!(failure.message.starts_with("cannot renew the token in Secret"), "{failure:?}");
    assert!(!stage.expired_tokens().await.is_empty());
    assert_eq!(stage.plan(eks.all()).await.steps, []);
    stage.set_store_faults(StoreFaults::default());
    stage.pass(minutes(1)).await;
    assert_ready(&stage, &eks.control_plane).await;

    let mut edited = secret(&stage, "tern-kubeconfig").await.0;
    edited.body["data"]["value"] = "b29wcw==".into();
    stage.store().update(&edited).await.unwrap();
    stage.store().delete(&[other.0.key()]).await.unwrap();
    stage.pass(minutes(1)).await;
    assert_eq!(secret(&stage, "tern-user-kubeconfig").await.0.body, other.0.body);
    let token = user(&secret(&stage, "tern-kubeconfig").await, "value")["user"]["token"].clone();
    assert_eq!(stage.sandbox.review("tern", token.as_str().unwrap())["authenticated"], true);
    let control_plane = stored(&stage, &eks.control_plane).await;
    assert!(!format!("{control_plane:?} {:?}", stage.trace()).contains("k8s-aws-v1"));

    // They serve until the cluster has gone.
    stage.delete([&eks.cluster]).await;
    stage.pass(minutes(2)).await;
    secret(&stage, "tern-kubeconfig").await;
    stage.until_ready().await.unwrap();
    assert_eq!(stage.objects().await, []);
}

#[tokio::test(start_paused = true)]
async fn a_fleet_is_silent_for_a_day_and_keeps_its_tokens_while_as_many_again_are_made() {
    let size = std::env::var("KEDGE_FLEET").map_or(10, |it| it.parse().expect("a number"));
    let shops = Vec::from_iter((0..2 * size).map(Shop::copy));
    let (first, second) = shops.split_at(size);
    let mut stage = Stage::new(0);
    Shop::prepare(&stage);
    for shop in first {
        stage.apply(shop.all()).await;
    }
    stage.pass(minutes(25)).await;
    stage.until_at_rest().await.unwrap();

    // A token is for one cluster.
    let key = GroupKind::SECRET.key("live", "shop0.eu-west-1.example-kubeconfig");
    let token = Kubeconfig(stage.get(&key).await.unwrap()).file("token-file").unwrap();
    let takes = |cluster| stage.sandbox.review(cluster, &token)["authenticated"] == true;
    assert!(takes("shop0_eu-west-1") && !takes("shop1_eu-west-1"));

    let mark = stage.mark();
    stage.pass(minutes(10)).await;
    let to_aws = stage.calls_since(mark).iter().filter(|call| call.service != KUBERNETES).count();
    println!("{to_aws} calls to AWS in ten minutes, for {size} clusters");
    assert!(to_aws <= 20 * size, "{to_aws} calls");

    // Every resync at rest is the same, and each costs real time.
    stage.options.settings.resync = SignedDuration::from_hours(12);
    stage.restart();
    stage.pass(SignedDuration::from_hours(24)).await;
    assert_eq!(stage.noise_since(mark), NONE);
    let each = stage.writes_since(mark).len() / size;
    assert!((180..=183).contains(&each), "{each} renewals of each token");

    // One interval between renewals, in the busiest minutes.
    let mark = stage.mark();
    stage.sandbox.inject(Fault::new(Effect::Throttle).probability(0.3));
    for shop in second {
        stage.apply(shop.all()).await;
    }
    stage.pass(minutes(8)).await;
    let renewed = stage.writes_since(mark).into_iter().filter(|it| it.starts_with("renew"));
    assert_eq!(BTreeSet::from_iter(renewed).len(), size);
    assert!(!calls(&stage, mark, "CreateCluster").is_empty());
    assert_eq!(stage.expired_tokens().await, NONE);
}
