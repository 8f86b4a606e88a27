use kedge_sandbox::{Config, Effect, Fault, Outcome, RateLimit, Reply, Sandbox};
use serde_json::json;

use crate::client::{CLUSTER, Client, assert_has};
use crate::nodegroups::{POOL, roll, with_pool};

#[test]
fn a_call_takes_effect_only_if_the_fault_comes_after_it() {
    let error = |code: &str| Outcome::Error(code.to_owned());
    for (effect, outcome, status) in [
        (Effect::Throttle, error("ThrottlingException"), "ACTIVE"),
        (Effect::TooManyRequests, error("TooManyRequestsException"), "ACTIVE"),
        (Effect::AccessDenied, error("AccessDeniedException"), "ACTIVE"),
        (Effect::ErrorBefore, error("ServerException"), "ACTIVE"),
        (Effect::ErrorAfter, error("ServerException"), "DELETING"),
        (Effect::LoseRequest, Outcome::Lost, "ACTIVE"),
        (Effect::LoseReply, Outcome::Lost, "DELETING"),
        (Effect::Hang, Outcome::Lost, "ACTIVE"),
    ] {
        let aws = Client::with_cluster();
        aws.sandbox.inject(Fault::new(effect.clone()).mutating_only());
        let reply = aws.send("eks", "DELETE", CLUSTER, String::new());
        assert_eq!(matches!(reply, Reply::Hang), effect == Effect::Hang);
        assert_eq!(aws.sandbox.calls().pop().unwrap().outcome, outcome);
        assert_eq!(aws.describe(CLUSTER)["status"], status, "{effect:?}");
    }
}

#[test]
fn a_fault_hits_only_the_calls_that_it_selects() {
    let aws = Client::new();
    let fault = Fault::new(Effect::Throttle).operation("GetRole").resource("a");
    aws.sandbox.inject(fault.account("123456789012").skip(1).times(1));
    let throttled =
        |aws: &Client, name| aws.iam("GetRole", &[("RoleName", name)]).code == "Throttling";
    assert!(!throttled(&aws.as_key("111122223333"), "a"));
    assert_eq!(["a", "b", "a", "a"].map(|name| throttled(&aws, name)), [false, false, true, false]);
}

#[test]
fn the_seed_decides_which_calls_a_probable_fault_hits() {
    let statuses = |seed| {
        let aws = Client::over(|config| Sandbox::new(Config { seed, ..config }));
        aws.sandbox.inject(Fault::new(Effect::ErrorBefore).probability(0.5));
        [(); 32].map(|()| aws.get("/clusters").status)
    };
    assert_eq!(statuses(1), statuses(1));
    assert_ne!(statuses(1), statuses(2));
}

#[test]
fn a_stale_read_misses_recent_changes_and_loses_none() {
    let aws = Client::new();
    aws.create_cluster(json!({})).ok();
    aws.sandbox.inject(Fault::new(Effect::StaleRead));
    aws.get(CLUSTER).refused("ResourceNotFoundException", "tern");
    aws.wait(540);
    assert_eq!(aws.describe(CLUSTER)["status"], "CREATING");
    aws.wait(10);
    assert_eq!(aws.describe(CLUSTER)["status"], "ACTIVE");
}

#[test]
fn a_doomed_cluster_ends_failed_with_its_issue() {
    let aws = Client::new();
    aws.sandbox.inject(Fault::new(Effect::CreateFails { code: "InternalFailure".to_owned() }));
    let cluster = aws.and_cluster().describe(CLUSTER);
    assert_eq!(cluster["status"], "FAILED");
    assert_eq!(cluster["health"]["issues"][0]["code"], "InternalFailure");
}

#[test]
fn force_gets_past_eviction_failures_and_insights() {
    let aws = with_pool(json!({}));
    aws.sandbox.inject(Fault::new(Effect::UpdateFails { code: "PodEvictionFailure".to_owned() }));
    aws.sandbox.inject(Fault::new(Effect::UpgradeInsight));
    let rolled = |force| aws.finish(roll(&aws, json!({"force": force})), "nodegroupName=pool");
    assert_eq!(rolled(false)["errors"][0]["errorCode"], "PodEvictionFailure");
    assert_eq!(rolled(true)["status"], "Successful");
    aws.upgrade("1.33").refused("InvalidStateException", "insights");
    aws.post("/clusters/tern/updates", json!({"version": "1.33", "force": true})).ok();
}

#[test]
fn degradation_lasts_until_an_update_or_until_it_is_cleared() {
    let aws = with_pool(json!({}));
    let fault = Fault::new(Effect::Degraded { code: "AccessDenied".to_owned() }).resource("pool");
    aws.sandbox.inject(fault.clone());
    assert_eq!(aws.describe(POOL)["status"], "DEGRADED");
    aws.finish(roll(&aws, json!({})), "nodegroupName=pool");
    assert_eq!(aws.describe(POOL)["status"], "ACTIVE");
    aws.sandbox.inject(fault);
    assert_eq!(aws.describe(POOL)["health"]["issues"][0]["code"], "AccessDenied");
    aws.sandbox.clear_faults();
    assert_has(&aws.describe(POOL), &json!({"status": "ACTIVE", "health": {"issues": []}}));
}

#[test]
fn patching_holds_the_update_lock_for_its_time() {
    let aws = Client::with_cluster();
    aws.sandbox.inject(Fault::new(Effect::Patching { seconds: 600 }));
    aws.wait(599);
    assert_eq!(aws.describe(CLUSTER)["status"], "UPDATING");
    aws.upgrade("1.33").refused("ResourceInUseException", "in progress");
    aws.wait(1);
    aws.upgrade("1.33").ok();
}

#[test]
fn each_account_has_its_own_token_bucket() {
    let rate_limit = Some(RateLimit { burst: 2, per_second: 1 });
    let aws = Client::over(|config| Sandbox::new(Config { rate_limit, ..config }));
    assert_eq!([(); 3].map(|()| aws.get("/clusters").status), [200, 200, 429]);
    aws.as_key("111122223333").get("/clusters").ok();
    aws.wait(1);
    assert_eq!([(); 2].map(|()| aws.get("/clusters").status), [200, 429]);
}
