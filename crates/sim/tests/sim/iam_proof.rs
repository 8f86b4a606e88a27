//! Whose a group or a service-linked role is, though its create leaves no tag.

use kedge_api::ack::annotations::{ADOPTION_FIELDS, ADOPTION_POLICY};
use kedge_api::annotations::{ADOPT, PAUSED};
use kedge_plan::Route;

use crate::support::*;

pub const AUTO_SCALING: &str = "AWSServiceRoleForAutoScaling";

/// The two kinds whose create leaves no tag, each with that call.
fn born_untagged() -> [(Manifest, &'static str); 2] {
    [(group("admins"), "CreateGroup"), (linked_role("autoscaling"), "CreateServiceLinkedRole")]
}

fn make_by_hand(stage: &Stage, create: &str) {
    let names = [("GroupName", "admins"), ("AWSServiceName", "autoscaling.amazonaws.com")];
    assert!(stage.outsider().iam(create, &names));
}

fn by_role_name(name: &str) -> Manifest {
    let adopter = Manifest::ack("iam", "ServiceLinkedRole", name, json!({}));
    let fields = json!({"roleName": AUTO_SCALING}).to_string();
    adopter.annotated(ADOPTION_POLICY, "adopt").annotated(ADOPTION_FIELDS, &fields)
}

fn steps(route: &Route) -> Vec<&str> {
    route.steps.iter().map(|step| step.what.as_str()).collect()
}

#[tokio::test(start_paused = true)]
async fn a_crash_at_any_write_neither_loses_nor_duplicates_what_is_born_untagged() {
    for (manifest, _) in born_untagged() {
        for edge in 0..20 {
            let mut stage = Stage::new(0);
            stage.crash_after(Some(edge));
            stage.apply([&manifest]).await;
            stage.until_ready().await.unwrap();
            assert_eq!(stage.sandbox.resources().len(), 1);
            stage.crash_after(Some(edge));
            remove(&mut stage, [&manifest]).await;
            assert_eq!(stage.sandbox.resources(), [], "edge {edge}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn lagging_reads_and_lost_replies_disown_nothing_that_is_made_again_and_again() {
    let all = born_untagged().map(|(manifest, _)| manifest);
    for seed in 0..10 {
        let mut stage = Stage::new(seed);
        stage.sandbox.inject(Fault::new(Effect::StaleRead).probability(0.5));
        stage.sandbox.inject(Fault::new(Effect::LoseReply).service("iam").probability(0.3));
        for _ in 0..3 {
            stage.apply(&all).await;
            stage.until_ready().await.unwrap();
            stage.pass(minutes(2)).await;
            stage.until_ready().await.unwrap();
            assert_eq!(stage.sandbox.resources().len(), all.len(), "seed {seed}");
            remove(&mut stage, &all).await;
            assert_eq!(stage.sandbox.resources(), [], "seed {seed}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn what_came_of_an_unanswered_create_is_ours_even_a_day_later() {
    for (manifest, create) in born_untagged() {
        let mut stage = Stage::new(0);
        stage.sandbox.inject(Fault::new(Effect::LoseReply).operation(create));
        stage.apply([&manifest]).await;
        until(&mut stage, 1, async |it| !calls(it, Mark::default(), create).is_empty()).await;
        stage.stop();
        stage.pass(minutes(24 * 60)).await;
        stage.restart();
        remove(&mut stage, [&manifest]).await;
        assert_eq!(stage.sandbox.resources(), []);
    }
}

#[tokio::test(start_paused = true)]
async fn what_somebody_made_long_after_our_lost_request_is_not_ours() {
    for (manifest, create) in born_untagged() {
        let mut stage = Stage::new(0);
        stage.sandbox.inject(Fault::new(Effect::LoseRequest).operation(create).times(1));
        stage.apply([&manifest]).await;
        stage.pass(jiff::SignedDuration::from_secs(10)).await;
        assert_eq!(calls(&stage, Mark::default(), create).len(), 1);
        stage.stop();
        stage.pass(minutes(10)).await;
        make_by_hand(&stage, create);
        stage.restart();
        assert_eq!(attempt(&mut stage, []).await, NONE);
        wait(&stage, &manifest, "not-ours").await;
        assert_eq!(remove(&mut stage, [&manifest]).await, NONE);
    }
}

#[tokio::test(start_paused = true)]
async fn another_group_of_the_same_name_is_not_ours() {
    let admins = group("admins");
    let mut stage = running([&admins]).await;
    assert!(stage.outsider().iam("DeleteGroup", &[("GroupName", "admins")]));
    make_by_hand(&stage, "CreateGroup");
    let edited = admins.with("policies", [aws_policy("AdministratorAccess")]);
    assert_eq!(attempt(&mut stage, [&edited]).await, NONE);
    wait(&stage, &admins, "not-ours").await;
}

#[tokio::test(start_paused = true)]
async fn after_a_lost_store_a_group_waits_to_be_adopted_once() {
    let admins = group("admins");
    let mut stage = running([&admins]).await;
    stage.replace_store("main");
    assert_eq!(attempt(&mut stage, [&admins]).await, NONE);
    assert!(wait(&stage, &admins, "not-ours").await.message.contains("record"));

    let adopting = admins.annotated(ADOPT, "true");
    assert_eq!(steps(&stage.plan([&adopting]).await), ["adopt IAM group admins"]);
    attempt(&mut stage, [&adopting.annotated(PAUSED, "true")]).await;
    assert!(wait(&stage, &admins, "paused").await.message.contains("would adopt"));
    assert_eq!(converge(&mut stage, [&adopting]).await, NONE);
    assert_eq!(converge(&mut stage, [&admins]).await, NONE);
    assert_eq!(remove(&mut stage, [&admins]).await, ["DeleteGroup admins"]);
}

#[tokio::test(start_paused = true)]
async fn a_second_object_cannot_adopt_what_the_first_manages() {
    let (admins, linked) = (group("admins"), linked_role("autoscaling").annotated(ADOPT, "true"));
    let mut stage = running([&admins, &linked]).await;
    let rivals = [admins.moved(NAMESPACE, "a").annotated(ADOPT, "true"), by_role_name("a")];
    assert_eq!(attempt(&mut stage, &rivals).await, NONE);
    for rival in &rivals {
        wait(&stage, rival, "claimed-twice").await;
    }
    assert_eq!(remove(&mut stage, &rivals).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn a_role_adopted_by_name_stays_ours_without_the_annotations_and_is_no_orphan() {
    let mut stage = Stage::new(0);
    make_by_hand(&stage, "CreateServiceLinkedRole");
    assert!(stage.outsider().tag_role(AUTO_SCALING, "team", "a"));
    let adopter = by_role_name("autoscaling");
    assert_eq!(converge(&mut stage, [&adopter]).await, [format!("TagRole {AUTO_SCALING}")]);
    let status = stored(&stage, &adopter).await.status().clone();
    assert_eq!(status["tags"], json!([{"key": "team", "value": "a"}]));
    assert_eq!(converge(&mut stage, [&linked_role("autoscaling")]).await, NONE);
    let orphans =
        kedge_engine::orphans(stage.objects().await, &stage.cloud(), &stage.options).await;
    assert_eq!(orphans.unwrap(), []);
    remove(&mut stage, [&adopter]).await;
    assert_eq!(stage.sandbox.resources(), []);
}

#[tokio::test(start_paused = true)]
async fn roles_of_one_service_are_told_apart_by_their_suffixes() {
    let plain = linked_role("autoscaling");
    let suffixed = |suffix| plain.moved(NAMESPACE, "a").with("customSuffix", suffix);
    let (long, short) = (suffixed("dark_blue"), suffixed("blue").moved(NAMESPACE, "b"));
    let mut stage = running([&long]).await;
    converge(&mut stage, [&plain, &short]).await;
    assert_eq!(stage.sandbox.resources().len(), 3);
    let deletion = format!("DeleteServiceLinkedRole {AUTO_SCALING}_blue");
    assert_eq!(remove(&mut stage, [&short]).await, [deletion]);
}

#[tokio::test(start_paused = true)]
async fn a_name_in_another_case_does_not_take_what_another_object_manages() {
    for first in [role("app"), user("app"), group("app"), instance_profile("app")] {
        let first = first.annotated(ADOPT, "true");
        let mut stage = running([&first]).await;
        let second = first.moved(NAMESPACE, "a").with("name", "APP");
        assert_eq!(attempt(&mut stage, [&second]).await, NONE);
        wait(&stage, &second, "claimed-twice").await;
        assert_eq!(remove(&mut stage, [&second]).await, NONE);
        assert_ready(&stage, &first).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_role_object_cannot_adopt_a_service_linked_role() {
    let mut stage = Stage::new(0);
    make_by_hand(&stage, "CreateServiceLinkedRole");
    let adopter = role("a").with("name", AUTO_SCALING).annotated(ADOPT, "true");
    assert_eq!(attempt(&mut stage, [&adopter]).await, NONE);
    assert!(wait(&stage, &adopter, "not-ours").await.fix.contains("ServiceLinkedRole"));
    assert_eq!(remove(&mut stage, [&adopter]).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn a_role_name_of_another_service_gives_a_warning() {
    let fields = json!({"roleName": "AWSServiceRoleForRDS"}).to_string();
    let linked = linked_role("autoscaling").annotated(ADOPTION_POLICY, "adopt-or-create");
    let stage = running([&linked.annotated(ADOPTION_FIELDS, &fields)]).await;
    let warnings = summary(&stage, &linked).await.warnings;
    assert!(warnings.iter().any(|it| it.contains("names AWSServiceRoleForRDS")), "{warnings:?}");
}
