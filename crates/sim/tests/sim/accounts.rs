//! Other accounts and regions, as ACK's annotations choose them.

use kedge_api::ack::annotations::{
    self, ACCOUNT_MAP, DEFAULT_REGION, OWNER_ACCOUNT_ID, TEAM_ID, TEAM_MAP,
};
use serde_json::Value;

use crate::support::*;

const SECOND: &str = "444455556666";
const THIRD: &str = "777788889999";

fn deployer(account: &str) -> String {
    format!("arn:aws:iam::{account}:role/deployer")
}

fn namespace(name: &str, annotation: &str, value: &str) -> Manifest {
    Manifest::of("v1", "Namespace", name, json!({})).annotated(annotation, value)
}

fn map(name: &str, roles: Value) -> Manifest {
    Manifest::of("v1", "ConfigMap", "", json!({"data": roles})).moved("kedge-system", name)
}

/// The namespaces `second` and `third`, for those accounts, by account ID and by team.
async fn three_accounts() -> Stage {
    let stage = Stage::new(0);
    for account in [SECOND, THIRD] {
        stage.sandbox.assume_role_exists(&deployer(account)).unwrap();
    }
    let settings = [
        namespace("second", OWNER_ACCOUNT_ID, SECOND),
        namespace("third", TEAM_ID, "blue"),
        map(ACCOUNT_MAP, json!({SECOND: deployer(SECOND)})),
        map(TEAM_MAP, json!({"blue": deployer(THIRD)})),
    ];
    stage.apply(&settings).await;
    stage
}

fn within(namespace: &str, manifest: &Manifest) -> Manifest {
    manifest.moved(namespace, &manifest.key().name)
}

/// The cluster `tern` with all its parts, in whichever account the namespace is for.
fn tern_in(namespace: &str) -> Vec<Manifest> {
    let mut tern = Tern::new();
    tern.cluster = tern.cluster.with("roleARN", ()).with("roleRef", reference("control-plane"));
    tern.all().map(|it| within(namespace, it)).into()
}

/// The account, region and name of every resource.
fn places(stage: &Stage, kind: &str) -> Vec<String> {
    let place = |arn: &str| {
        let [_, _, _, region, account, name] = Vec::from_iter(arn.split(':'))[..] else { panic!() };
        Some(format!("{account} {region} {}", name.strip_prefix(kind)?.strip_prefix('/')?))
    };
    let mut places =
        Vec::from_iter(stage.sandbox.resources().iter().filter_map(|it| place(&it.arn)));
    places.sort();
    places
}

#[tokio::test(start_paused = true)]
async fn one_name_in_several_accounts_and_regions_is_so_many_clusters() {
    let mut stage = three_accounts().await;
    let [home, second, third] = [NAMESPACE, "second", "third"].map(tern_in);
    let north = second[2].moved("second", "north").annotated(annotations::REGION, "eu-north-1");
    let east = namespace("third", TEAM_ID, "blue").annotated(DEFAULT_REGION, "us-east-2");
    let fleet = [&home[..], &second, &third, std::slice::from_ref(&north)].concat();
    converge(&mut stage, fleet.iter().chain([&east])).await;
    let expected =
        [(ACCOUNT, REGION), (SECOND, "eu-north-1"), (SECOND, REGION), (THIRD, "us-east-2")];
    assert_eq!(places(&stage, "cluster"), expected.map(|(a, b)| format!("{a} {b} tern")));
    for (cluster, (account, region)) in
        [&home[2], &north, &second[2], &third[2]].iter().zip(expected)
    {
        let reported = stored(&stage, cluster).await.status()["ackResourceMetadata"].clone();
        assert_eq!(
            (&reported["ownerAccountID"], &reported["region"]),
            (&json!(account), &json!(region))
        );
    }

    let mark = stage.mark();
    converge(&mut stage, [&second[2].with("version", "1.32")]).await;
    remove(&mut stage, &third).await;
    let mut changed = Vec::from_iter(stage.calls_since(mark).into_iter().filter(|it| it.mutating));
    changed.retain(|call| {
        call.account != THIRD && (&*call.account, &*call.region) != (SECOND, REGION)
    });
    assert_eq!(changed, []);
    assert_eq!(places(&stage, "cluster").len(), 3);

    remove(&mut stage, &fleet).await;
    assert_eq!(stage.sandbox.resources().len(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_team_wins_over_an_account_and_a_wrong_entry_never_means_the_default_account() {
    let mut stage = three_accounts().await;
    let app = within("second", &role("app"));
    let both = namespace("second", OWNER_ACCOUNT_ID, SECOND).annotated(TEAM_ID, "blue");
    for (settings, words) in [
        (map(ACCOUNT_MAP, json!({SECOND: deployer(THIRD)})), "for another account"),
        (map(ACCOUNT_MAP, json!({SECOND: "deployer"})), "has no role"),
        (map(ACCOUNT_MAP, json!({SECOND: format!("arn:aws:iam::{SECOND}:role/no")})), "role/no"),
        (both.annotated(TEAM_ID, "red"), TEAM_MAP),
    ] {
        assert_eq!(attempt(&mut stage, [&settings, &app]).await, NONE);
        let wait = wait(&stage, &app, "no-credentials").await;
        assert!(wait.message.contains(words), "{wait:?}");
    }
    stage.apply([&both]).await;
    stage.pass(minutes(1) / 10).await;
    assert_eq!(places(&stage, "role"), [format!("{THIRD}  app")]);
}

#[tokio::test(start_paused = true)]
async fn an_object_waits_for_its_namespace_and_then_for_the_map_and_so_does_its_deletion() {
    let mut stage = Stage::new(0);
    stage.sandbox.assume_role_exists(&deployer(THIRD)).unwrap();
    stage.options.defaults.namespaces_are_objects = true;
    stage.restart();
    let (app, teams) = (role("app"), map(TEAM_MAP, json!({"blue": deployer(THIRD)})));
    assert_eq!(attempt(&mut stage, [&app]).await, NONE);
    assert_eq!(attempt(&mut stage, [&namespace(NAMESPACE, TEAM_ID, "blue")]).await, NONE);
    assert_eq!(converge(&mut stage, [&teams]).await, ["CreateRole app"]);

    stage.delete([&teams, &app]).await;
    assert_eq!(attempt(&mut stage, []).await, NONE);
    wait(&stage, &app, "no-credentials").await;
    assert_eq!(converge(&mut stage, [&teams]).await, ["DeleteRole app"]);
}

#[tokio::test(start_paused = true)]
async fn a_session_is_shared_and_renewed_before_its_hour_is_over_without_a_write() {
    let mut stage = three_accounts().await;
    let roles = Vec::from_iter((0..20).map(|it| within("second", &role(&format!("app-{it}")))));
    converge(&mut stage, roles.iter().chain(&tern_in("second"))).await;
    let mark = stage.mark();
    stage.pass(minutes(180)).await;
    assert_eq!(stage.noise_since(mark), NONE);

    let renewals = calls(&stage, Mark::default(), "AssumeRole");
    assert!(renewals.windows(2).all(|pair| pair[1].time >= pair[0].time + minutes(20)));
    for call in stage.calls_since(mark).iter().filter(|call| call.account == SECOND) {
        let covers = |start| start <= call.time && call.time < start + minutes(60);
        assert!(renewals.iter().any(|renewal| covers(renewal.time)), "{call:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_session_outlasts_an_outage_of_sts_and_a_role_that_is_taken_away_is_a_wait() {
    let mut stage = three_accounts().await;
    let (app, mark) = (within("second", &role("app")), stage.mark());
    converge(&mut stage, [&app]).await;
    let (began, mark) = (calls(&stage, mark, "AssumeRole")[0].time, stage.mark());
    stage.sandbox.inject(Fault::new(Effect::ErrorBefore).operation("AssumeRole"));
    stage.pass(stage.now().duration_until(began + minutes(50))).await;
    assert!(!calls(&stage, mark, "AssumeRole").is_empty());
    assert_eq!(stage.noise_since(mark), NONE);

    stage.sandbox.clear_faults();
    stage.sandbox.inject(Fault::new(Effect::AccessDenied).operation("AssumeRole"));
    assert_eq!(attempt(&mut stage, []).await, NONE);
    assert!(wait(&stage, &app, "no-credentials").await.fix.contains("trusts Kedge's"));
    stage.sandbox.clear_faults();
    assert_eq!(converge(&mut stage, []).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn throttling_or_hanging_in_one_account_holds_up_no_other() {
    for effect in [Effect::Throttle, Effect::Hang] {
        let mut stage = three_accounts().await;
        stage.sandbox.inject(Fault::new(effect).account(SECOND));
        let stuck = Vec::from_iter((0..30).map(|it| within("second", &policy(&format!("p{it}")))));
        stage.apply(&stuck).await;
        stage.pass(minutes(2)).await;

        let free = [policy("p0"), within("third", &policy("p0"))];
        stage.apply(&free).await;
        stage.pass(minutes(1) / 10).await;
        assert_eq!(places(&stage, "policy"), [ACCOUNT, THIRD].map(|it| format!("{it}  p0")));
        stage.sandbox.clear_faults();
        assert_eq!(converge(&mut stage, []).await.len(), stuck.len());
    }
}

#[tokio::test(start_paused = true)]
async fn a_team_whose_role_fails_holds_up_no_other_team_of_that_account() {
    let mut stage = three_accounts().await;
    let teams = json!({"blue": deployer(SECOND), "red": format!("arn:aws:iam::{SECOND}:role/no")});
    let [fleet, broken] = ["third", "a-red"].map(tern_in);
    let settings = [map(TEAM_MAP, teams), namespace("a-red", TEAM_ID, "red")];
    let watchers = broken.iter().map(|it| it.annotated(annotations::READ_ONLY, "true"));
    let all = Vec::from_iter(watchers.chain(settings).chain(fleet.clone()));
    attempt(&mut stage, &all).await;
    for manifest in &fleet {
        assert_ready(&stage, manifest).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_cluster_stays_in_its_region_and_is_deleted_there_when_the_namespaces_changes() {
    let fleet = tern_in(NAMESPACE);
    let region = |region| namespace(NAMESPACE, DEFAULT_REGION, region);
    let mut stage = running(fleet.iter().chain([&region("us-east-2")])).await;
    assert_eq!(attempt(&mut stage, [&region("eu-north-1")]).await, NONE);
    wait(&stage, &fleet[2], "immutable-field").await;
    remove(&mut stage, &fleet).await;
    assert_eq!(stage.sandbox.resources().len(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_region_that_cannot_be_one_is_named_and_never_called() {
    let tern = cluster("tern", "control-plane");
    for (settings, place) in [
        (namespace(NAMESPACE, DEFAULT_REGION, "Ireland"), "Namespace fleet"),
        (tern.annotated(annotations::REGION, ""), "Cluster fleet/tern"),
    ] {
        let mut stage = Stage::new(0);
        stage.apply([&tern]).await;
        attempt(&mut stage, [&settings]).await;
        assert!(wait(&stage, &tern, "invalid-spec").await.message.contains(place));
        assert!(stage.calls_since(Mark::default()).iter().all(|call| call.service == "sts"));
        assert_eq!(remove(&mut stage, [&tern]).await, NONE);
    }
}
