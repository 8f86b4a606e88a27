//! Whose credentials a Cluster API cluster gets, and when it gets none.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kedge_api::capi::INFRASTRUCTURE_GROUP;
use kedge_sim::capi::{Eks, object};
use serde_json::Value;

use crate::support::*;

const SECOND: &str = "444455556666";
const THIRD: &str = "777788889999";

const ROLE: &str = "AWSClusterRoleIdentity";
const STATIC: &str = "AWSClusterStaticIdentity";
const CONTROLLER: &str = "AWSClusterControllerIdentity";

fn identity(kind: &str, name: &str, spec: Value) -> Manifest {
    object(INFRASTRUCTURE_GROUP, kind, name, spec)
        .moved("", name)
        .with("allowedNamespaces", json!({}))
}

fn naming(identity: &Manifest) -> Value {
    json!({"kind": identity.key().kind, "name": identity.key().name})
}

fn own() -> Manifest {
    identity(CONTROLLER, "default", json!({}))
}

/// The identity of a role that exists.
fn assuming(stage: &Stage, account: &str, name: &str, source: &Manifest) -> Manifest {
    let arn = format!("arn:aws:iam::{account}:role/{name}");
    stage.sandbox.assume_role_exists(&arn).unwrap();
    identity(ROLE, name, json!({"roleARN": arn, "sourceIdentityRef": naming(source)}))
}

/// To the sandbox, a key that is an account's ID belongs to that account.
fn keys(id: &str, secret: &str) -> Manifest {
    let [id, secret] = [id, secret].map(|it| STANDARD.encode(format!("{it}\n")));
    let data = json!({"data": {"AccessKeyID": id, "SecretAccessKey": secret}});
    Manifest::of("v1", "Secret", "", data).moved("kedge-system", "keys")
}

/// A cluster with a small network of its own, so that it fits into any account.
fn cluster_of(identity: &Manifest) -> Eks {
    let network = json!({"vpc": {"availabilityZoneUsageLimit": 2}});
    Eks::new("tern").with("network", network).with("identityRef", naming(identity))
}

fn accounts_changed(stage: &Stage) -> Vec<String> {
    let changes = stage.calls_since(Mark::default()).into_iter().filter(|call| call.mutating);
    Vec::from_iter(std::collections::BTreeSet::from_iter(changes.map(|call| call.account)))
}

#[tokio::test(start_paused = true)]
async fn a_chain_of_roles_is_assumed_on_its_terms_and_renewed_within_its_lifetime() {
    let mut stage = Stage::new(0);
    let hub = assuming(&stage, SECOND, "hub", &own());
    let policy = r#"{"Statement":[{"Effect":"Allow","Action":"*","Resource":"*"}]}"#;
    let narrower = "arn:aws:iam::aws:policy/PowerUserAccess";
    let spoke = assuming(&stage, THIRD, "spoke", &hub)
        .with("externalID", "tenant-7")
        .with("sessionName", "tern")
        .with("durationSeconds", 900)
        .with("inlinePolicy", policy)
        .with("policyARNs", [narrower]);
    let tern = cluster_of(&spoke);
    let all = Vec::from_iter([&hub, &spoke].into_iter().chain(tern.all()));
    converge(&mut stage, all.clone()).await;
    assert_eq!(accounts_changed(&stage), [THIRD]);

    let everything = stage.calls_since(Mark::default());
    let renewals = calls(&stage, Mark::default(), "AssumeRole");
    let renewals = Vec::from_iter(renewals.iter().filter(|call| call.account == SECOND));
    let asked = &renewals[0].parameters;
    let terms = ["ExternalId", "RoleSessionName", "Policy"].map(|name| &asked[name]);
    assert_eq!(terms, ["tenant-7", "tern", policy]);
    assert!(asked["PolicyArns"].to_string().contains(narrower), "{asked}");
    for call in everything.iter().filter(|call| call.account == THIRD) {
        let covers = |start| start <= call.time && call.time < start + minutes(15);
        assert!(renewals.iter().any(|renewal| covers(renewal.time)), "{call:?}");
    }

    stage.delete([&hub]).await;
    stage.pass(minutes(1)).await;
    wait(&stage, &hub, "in-use").await;
    remove(&mut stage, all).await;
    assert_eq!((stage.objects().await, stage.sandbox.resources()), (vec![], vec![]));
}

#[tokio::test(start_paused = true)]
async fn every_identity_of_a_chain_must_allow_the_namespace_or_there_are_no_credentials() {
    let mut stage = Stage::new(0);
    let hub = assuming(&stage, SECOND, "hub", &own());
    let spoke = assuming(&stage, THIRD, "spoke", &hub);
    let tern = cluster_of(&spoke);
    let mut namespace = Manifest::of("v1", "Namespace", NAMESPACE, json!({})).object().clone();
    namespace.metadata.labels.insert("tier".into(), "live".into());
    stage.apply(tern.all().into_iter().chain([&namespace.into()])).await;

    let allowing =
        |identity: &Manifest, allowed: Value| identity.with("allowedNamespaces", allowed);
    let selecting = |operator: &str| {
        let requirement = json!({"key": "tier", "operator": operator, "values": ["live"]});
        json!({"selector": {"matchExpressions": [requirement]}})
    };
    let refusal = "hub does not allow the namespace";
    let chinese = "arn:aws-cn:iam::777788889999:role/spoke";
    let cases = [
        (vec![spoke.clone()], "reference-missing", "hub does not exist"),
        (vec![allowing(&hub, Value::Null)], "no-credentials", refusal),
        (vec![allowing(&hub, json!({"list": []}))], "no-credentials", refusal),
        (
            vec![allowing(&hub, json!({"list": ["other"], "selector": {}}))],
            "no-credentials",
            refusal,
        ),
        (vec![allowing(&hub, selecting("NotIn"))], "no-credentials", refusal),
        (
            vec![hub.with("sourceIdentityRef", naming(&spoke))],
            "dependency-cycle",
            "spoke > hub > spoke",
        ),
        (vec![hub.with("roleARN", "hub")], "no-credentials", "hub cannot be used"),
        (
            vec![allowing(&own(), Value::Null), hub.clone()],
            "no-credentials",
            "default does not allow",
        ),
        (vec![spoke.with("roleARN", chinese), own()], "no-credentials", "its identity in aws-cn"),
    ];
    for (identities, code, words) in cases {
        stage.apply(&identities).await;
        stage.pass(minutes(1)).await;
        let wait = wait(&stage, &tern.control_plane, code).await;
        assert!(wait.message.contains(words), "{wait:?}");
    }
    let calls = stage.calls_since(Mark::default());
    assert_eq!(calls.iter().find(|call| call.operation != "GetCallerIdentity"), None);

    let labelled = json!({"list": ["other"], "selector": {"matchLabels": {"tier": "live"}}});
    let listed = allowing(&own(), json!({"list": [NAMESPACE]}));
    let allowed = [listed, allowing(&hub, selecting("In")), allowing(&spoke, labelled)];
    stage.apply(&allowed).await;
    stage.pass(minutes(1)).await;
    assert_eq!(accounts_changed(&stage), [THIRD]);
}

#[tokio::test(start_paused = true)]
async fn static_keys_are_traced_rotated_never_shown_and_kept_until_their_cluster_has_gone() {
    let mut stage = Stage::new(0);
    let user = identity(STATIC, "user", json!({"secretRef": "keys"}));
    let (tern, first) = (cluster_of(&user), keys("AKIAFIRST", "swordfish"));
    let with = |secret| Vec::from_iter([secret, &user].into_iter().chain(tern.all()));
    let elsewhere = keys(SECOND, "swordfish");
    let route = stage.plan(with(&elsewhere)).await;
    let accounts = Vec::from_iter(route.steps.iter().map(|step| &*step.resource.scope.account));
    assert!(accounts.contains(&SECOND) && !accounts.contains(&ACCOUNT), "{route:#?}");

    stage.sandbox.inject(Fault::new(Effect::AccessDenied).operation("GetCallerIdentity"));
    assert_eq!(attempt(&mut stage, with(&first)).await, NONE);
    assert!(wait(&stage, &tern.control_plane, "access-denied").await.fix.contains("valid keys"));
    stage.sandbox.clear_faults();
    converge(&mut stage, []).await;

    // Deleted alone, the Secret goes, and makes way for one with new keys.
    stage.delete([&first]).await;
    stage.pass(minutes(2)).await;
    wait(&stage, &tern.control_plane, "reference-missing").await;
    let (mark, second) = (stage.mark(), keys("AKIASECOND", "marlin"));
    assert_eq!(converge(&mut stage, [&second]).await, NONE);
    let used = Vec::from_iter(stage.calls_since(mark).into_iter().map(|call| call.access_key));
    assert!(used.contains(&"AKIASECOND".into()) && !used.contains(&"AKIAFIRST".into()));

    let mut objects = stage.objects().await;
    objects.retain(|it| it.kind != "Secret");
    let shown = format!("{route:?} {objects:?}");
    assert!(["AKIA", "swordfish", "marlin"].iter().all(|it| !shown.contains(it)), "{shown}");

    stage.stop();
    stage.delete(with(&second)).await;
    stage.restart();
    stage.until_at_rest().await.unwrap();
    assert_eq!((stage.objects().await, stage.sandbox.resources()), (vec![], vec![]));
}

#[tokio::test(start_paused = true)]
async fn new_keys_do_not_wait_for_the_turn_of_a_cluster_that_rests() {
    let user = identity(STATIC, "user", json!({"secretRef": "keys"}));
    let (tern, first) = (cluster_of(&user), keys("AKIAFIRST", "swordfish"));
    let mut stage = running([&first, &user].into_iter().chain(tern.all())).await;
    stage.until_at_rest().await.unwrap();

    (stage.options.rest_above, stage.options.settings.resync) = (Some(0), minutes(60 * 24));
    let mark = stage.mark();
    stage.restart();
    stage.pass(minutes(1)).await;
    assert!(calls(&stage, mark, "DescribeVpcs").is_empty());
    stage.apply([&keys("AKIASECOND", "marlin")]).await;
    stage.pass(minutes(1)).await;
    assert!(calls(&stage, mark, "DescribeVpcs").iter().any(|it| it.access_key == "AKIASECOND"));
}
