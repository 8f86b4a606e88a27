//! A controller that starts on a fleet which is ready.

use std::collections::{BTreeMap, BTreeSet};

use jiff::SignedDuration;
use kedge_sandbox::{Call, KUBERNETES};
use kedge_sim::anywhere::Quay;
use kedge_sim::capi::Shop;

use crate::support::*;

const FLEET: usize = 8;

fn to_aws(stage: &Stage, mark: Mark) -> Vec<Call> {
    stage.calls_since(mark).into_iter().filter(|call| call.service != KUBERNETES).collect()
}

fn groups_read(stage: &Stage, mark: Mark) -> usize {
    let reads = calls(stage, mark, "DescribeNodegroup").into_iter();
    BTreeSet::from_iter(reads.map(|call| call.resource)).len()
}

fn scale_down(stage: &Stage, shop: usize) {
    let request = format!("POST /clusters/shop{shop}_eu-west-1/node-groups/shop{shop}-a");
    let body = json!({"scalingConfig": {"maxSize": 7}});
    assert!(stage.outsider().eks(&format!("{request}/update-config"), &body));
}

#[tokio::test(start_paused = true)]
async fn a_ready_fleet_is_read_in_turns_but_an_edit_is_acted_on_at_once() {
    let shops = Vec::from_iter((0..FLEET).map(Shop::copy));
    let mut stage = Stage::new(0);
    Shop::prepare(&stage);
    for shop in &shops {
        stage.apply(shop.all()).await;
    }
    stage.until_at_rest().await.unwrap();
    stage.options.rest_above = Some(0);

    // Every cluster is checked within one interval, and none long before its turn.
    let (mark, start) = (stage.mark(), stage.now());
    stage.restart();
    stage.pass(minutes(10) + SignedDuration::from_secs(5)).await;
    let (all, mut each_minute) = (to_aws(&stage, mark), BTreeMap::<_, usize>::new());
    for call in &all {
        *each_minute.entry(call.time.duration_since(start).as_mins()).or_default() += 1;
    }
    assert!(each_minute.values().all(|calls| *calls < all.len() / 2), "{each_minute:?}");
    assert_eq!(groups_read(&stage, mark), 4 * FLEET);
    let mut templates = BTreeMap::<_, usize>::new();
    for call in calls(&stage, mark, "DescribeLaunchTemplateVersions") {
        *templates.entry(call.time.duration_since(start).as_mins()).or_default() += 1;
    }
    assert!(templates.len() > 2 && templates.values().sum::<usize>() == 4 * FLEET, "{templates:?}");
    assert_eq!(stage.noise_since(mark), NONE);
    assert_eq!(stage.expired_tokens().await, NONE);

    // An edit from before the start, one from after it, and drift.
    let grown = |shop: usize| shops[shop].with("AWSManagedMachinePool", "scaling.maxSize", 30);
    let is_updated = |stage: &Stage, mark, shop: usize| {
        let updates = calls(stage, mark, "UpdateNodegroupConfig");
        updates.iter().any(|call| call.resource.contains(&format!("shop{shop}-")))
    };
    stage.stop();
    stage.apply(grown(0).all()).await;
    (2..FLEET).for_each(|shop| scale_down(&stage, shop));
    let mark = stage.mark();
    stage.restart();
    stage.pass(SignedDuration::from_secs(5)).await;
    stage.apply(grown(1).all()).await;
    stage.pass(SignedDuration::from_secs(5)).await;
    assert!(is_updated(&stage, mark, 0) && is_updated(&stage, mark, 1));
    assert!(!(2..FLEET).all(|shop| is_updated(&stage, mark, shop)));
    stage.pass(minutes(10)).await;
    assert!((2..FLEET).all(|shop| is_updated(&stage, mark, shop)));

    // Whatever is in the account may turn out to use what is deleted.
    stage.until_at_rest().await.unwrap();
    let mark = stage.mark();
    stage.restart();
    stage.delete(shops[0].of_kind("MachinePool").take(1)).await;
    stage.pass(minutes(1)).await;
    assert_eq!(groups_read(&stage, mark), 4 * FLEET);

    // Tokens that ran out while no engine ran wait for no turn.
    stage.until_at_rest().await.unwrap();
    stage.stop();
    stage.pass(minutes(20)).await;
    let mark = stage.mark();
    stage.restart();
    stage.pass(SignedDuration::from_secs(10)).await;
    let renewed = stage.writes_since(mark).into_iter().filter(|it| it.starts_with("renew"));
    assert_eq!(renewed.count(), FLEET);
}

#[tokio::test(start_paused = true)]
async fn a_start_waits_only_briefly_for_an_account_that_does_not_answer() {
    let quay = Quay::small();
    let mut stage = running(quay.0.iter().chain([&role("app")])).await;
    stage.options.rest_above = Some(0);
    stage.stop();
    stage.sandbox.inject(Fault::new(Effect::Hang).operation("GetCallerIdentity"));
    stage.apply(&quay.with_workers(0, "count", json!(2)).0).await;
    let mark = stage.mark();
    stage.restart();
    stage.pass(SignedDuration::from_secs(2)).await;
    assert_eq!(stage.writes_since(mark), NONE);
    stage.pass(SignedDuration::from_secs(4)).await;
    let writes = stage.writes_since(mark);
    assert!(writes.iter().any(|it| it.contains("MachineDeployment")), "{writes:#?}");
}
