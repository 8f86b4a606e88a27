//! What AWS takes in one call, and reads that cover many resources.

use kedge_plan::Access;
use kedge_plan::resources::ec2::Network;
use kedge_plan::resources::eks::Cluster;
use kedge_sim::capi::Eks;
use serde_json::Map;

use crate::networks::ids;
use crate::scaling_pools::Fleet;
use crate::support::*;

#[tokio::test(start_paused = true)]
async fn a_group_gets_and_loses_more_tags_than_one_call_takes() {
    let tags = Map::from_iter((0..30).map(|n| (format!("cost-{n}"), json!("yes"))));
    let fleet = Fleet::new().with("additionalTags", tags);
    let mut stage = fleet.running().await;
    let costs = |stage: &Stage| {
        let group =
            stage.sandbox.resources().into_iter().find(|it| it.arn.contains(":autoscaling:"));
        group.unwrap().tags.keys().filter(|key| key.starts_with("cost-")).count()
    };
    assert_eq!(costs(&stage), 30);
    let creates = calls(&stage, Mark::default(), "CreateAutoScalingGroup");
    assert!(creates[0].parameters["Tags"].to_string().contains("kedge/owner"));

    converge(&mut stage, Fleet::new().all()).await;
    assert_eq!(costs(&stage), 0);
}

#[tokio::test(start_paused = true)]
async fn a_policy_may_name_what_latin_1_cannot_spell() {
    let text = allowing(&["s3:GetObject"]).replace(r#""*""#, r#""arn:aws:s3:::café/海/🦆""#);
    let inline = role("app").with("inlinePolicies", json!({"read": text}));
    let mut stage = running([&policy("read").with("policyDocument", &text), &inline]).await;
    let stored = in_cloud(&stage, "policies", "read");
    assert_eq!(stored["document"]["Statement"][0]["Resource"], "arn:aws:s3:::café/海/🦆");
    assert_eq!(attempt(&mut stage, [&inline]).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn a_vpc_that_cannot_be_read_leaves_the_others_of_its_batch_known() {
    let network = json!({"vpc": {"availabilityZoneUsageLimit": 2}});
    let clusters = ["auk", "tern"].map(|name| Eks::new(name).with("network", &network));
    let mut stage = running(clusters.iter().flat_map(Eks::all)).await;
    stage.stop();
    let fault = Fault::new(Effect::ErrorBefore).operation("DescribeVpcAttribute");
    stage.sandbox.inject(fault.resource(&ids(&stage, "auk-vpc")[0]));

    let cloud = stage.cloud();
    let scope = cloud.identity.scope().await.unwrap();
    let networks = ["auk", "tern"].map(|name| Network::id(&Cluster::id(&scope, name), name));
    let access = Access { scope, ..Access::default() };
    let read = cloud.drivers.observe_all(&access, &networks).await.unwrap();
    assert!(matches!(read[..], [Err(_), Ok(Some(_))]), "{read:?}");
}

#[tokio::test(start_paused = true)]
async fn changes_that_undo_each_other_are_not_repeated_at_speed() {
    let tags = ["a", "b"].map(|key| json!({"key": key, "value": "ours"}));
    let app = role("app").with("tags", tags);
    let mut stage = running([&app]).await;
    let mark = stage.mark();
    stage.outsider().tag_role("app", "a", "theirs");
    stage.restart();

    // Whichever tag Kedge puts right, the other is spoilt before it looks again.
    let mut answered = 0;
    for _ in 0..1500 {
        stage.pass(minutes(1) / 3000).await;
        for call in &calls(&stage, mark, "TagRole")[answered..] {
            let other = if call.parameters["Tags"][0]["Key"] == "a" { "b" } else { "a" };
            stage.outsider().tag_role("app", other, "theirs");
            answered += 1;
        }
    }
    assert!((3..=6).contains(&answered), "{answered}");
}
