//! The add-ons, access entries and identity provider that a control plane lists.

use kedge_plan::resources::eks::addon::WantedAddon;
use kedge_plan::resources::eks::{Addon, Cluster, Life, Status};
use kedge_plan::{Claim, Declaration, Dynamic, Field, Model, Scope, Want, owner};
use kedge_sim::capi::{Eks, Pool, Shop};
use serde_json::Value;

use crate::control_planes::{addon, assert_has, sorted, staff};
use crate::support::*;

const CNI: &str = "v1.20.1-eksbuild.1";
const DNS: &str = "v1.11.4-eksbuild.2";

async fn status(stage: &Stage, eks: &Eks) -> Value {
    stored(stage, &eks.control_plane).await.status().clone()
}

#[tokio::test(start_paused = true)]
async fn an_identity_provider_is_associated_replaced_and_dropped() {
    let with = |provider: Value| Eks::new("tern").with("oidcIdentityProviderConfig", provider);
    let mut first = staff("staff");
    let settings = json!({
        "usernameClaim": "email",
        "usernamePrefix": "user:",
        "groupsClaim": "teams",
        "groupsPrefix": "team:",
        "requiredClaims": {"hd": "example.com"},
        "tags": {"tier": "b"},
    });
    first.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    let tern = with(first);
    let mut stage = running(tern.all()).await;
    assert_has(&in_cloud(&stage, "identity_providers", "tern/staff"), settings);
    assert_eq!(status(&stage, &tern).await["identityProviderStatus"]["status"], "ACTIVE");

    stage.replace_store("main");
    assert_eq!(converge(&mut stage, tern.all()).await, NONE);

    let swap = ["DisassociateIdentityProviderConfig tern", "AssociateIdentityProviderConfig tern"];
    let plainer = tern.with("oidcIdentityProviderConfig.groupsPrefix", ());
    assert_eq!(converge(&mut stage, plainer.all()).await, swap);
    assert_eq!(in_cloud(&stage, "identity_providers", "tern/staff")["groupsPrefix"], Value::Null);

    assert_eq!(converge(&mut stage, with(staff("crew")).all()).await, swap);
    let reported = &status(&stage, &tern).await["identityProviderStatus"];
    assert!(reported["status"] == "ACTIVE" && reported["arn"].to_string().contains("/crew/"));

    assert_eq!(converge(&mut stage, with(Value::Null).all()).await, swap[..1]);
    assert_eq!(status(&stage, &tern).await["identityProviderStatus"], Value::Null);
}

#[tokio::test(start_paused = true)]
async fn a_new_clusters_pools_begin_before_its_identity_provider_unless_they_are_stuck() {
    let mut stage = Stage::new(0);
    Shop::prepare(&stage);
    stage.sandbox.inject(Fault::new(Effect::ErrorBefore).resource("shop-c").mutating_only());
    // A launch template that takes a second try must not cost its pool eight minutes.
    let slow = Fault::new(Effect::ErrorBefore).operation("CreateLaunchTemplate").times(2);
    stage.sandbox.inject(slow);
    stage.apply(Shop::load().all()).await;
    stage.pass(minutes(11)).await;

    let mut calls = stage.sandbox.calls();
    calls.retain(|it| it.outcome == kedge_sandbox::Outcome::Ok);
    let count = |operation: &str| calls.iter().filter(|it| it.operation == operation).count();
    let begun = ["CreateNodegroup", "CreateAddon", "AssociateIdentityProviderConfig"].map(count);
    assert_eq!(begun, [3, 3, 1]);
}

#[tokio::test(start_paused = true)]
async fn an_add_on_that_is_dropped_goes_as_it_last_said_and_one_installed_by_hand_stays() {
    let cni = json!({
        "name": "vpc-cni",
        "version": CNI,
        "conflictResolution": "preserve",
        "configuration": "env: {A: '1'}",
        "serviceAccountRoleARN": role_arn("cni"),
    });
    let mut addons = [cni, addon("kube-proxy", "v1.32.6-eksbuild.6")];
    addons[1]["preserveOnDelete"] = true.into();
    let (mut stage, tern) = (Stage::new(0), Eks::new("tern"));
    stage.sandbox.assume_role_exists(&role_arn("cni")).unwrap();
    converge(&mut stage, tern.with("addons", &addons).all()).await;
    let made = json!({
        "configurationValues": "env: {A: '1'}",
        "serviceAccountRoleArn": role_arn("cni"),
        "tags": {"kubernetes.io/cluster/tern": "owned"},
    });
    assert_has(&in_cloud(&stage, "addons", "tern/vpc-cni"), made);
    let reported = json!([{"name": "kube-proxy"}, {"version": CNI, "status": "ACTIVE"}]);
    assert_has(&status(&stage, &tern).await["addons"], reported);
    let by_hand = json!({"addonName": "eks-pod-identity-agent"});
    assert!(stage.outsider().eks("POST /clusters/tern/addons", &by_hand));

    addons[0]["version"] = "v1.20.4-eksbuild.1".into();
    (addons[0]["preserveOnDelete"], addons[1]["preserveOnDelete"]) = (true.into(), false.into());
    converge(&mut stage, tern.with("addons", &addons).all()).await;
    stage.restart();
    converge(&mut stage, tern.all()).await;

    let sent = |operation, parameter: &str| {
        let calls = calls(&stage, Mark::default(), operation).into_iter();
        sorted(calls.map(|it| format!("{} {}", it.resource, it.parameters[parameter])).collect())
    };
    let created = [r#"kube-proxy "OVERWRITE""#, r#"vpc-cni "NONE""#];
    assert_eq!(sent("CreateAddon", "resolveConflicts"), created);
    assert_eq!(sent("UpdateAddon", "resolveConflicts"), [r#"vpc-cni "PRESERVE""#]);
    assert_eq!(sent("DeleteAddon", "preserve"), [r#"kube-proxy "false""#, r#"vpc-cni "true""#]);
    assert_ne!(in_cloud(&stage, "addons", "tern/eks-pod-identity-agent"), Value::Null);
}

#[tokio::test(start_paused = true)]
async fn an_add_on_that_keeps_failing_holds_up_nothing_else() {
    let mut stage = Stage::new(0);
    let fault = Fault::new(Effect::CreateFails { code: "ConfigurationConflict".into() });
    stage.sandbox.inject(fault.resource("vpc-cni"));
    let tern = (Eks::new("tern").with("oidcIdentityProviderConfig", staff("staff")))
        .with("addons", [addon("vpc-cni", CNI), addon("coredns", DNS)]);
    let pool = Pool::new("general", "tern");
    stage.apply(tern.all().into_iter().chain(pool.all())).await;
    stage.pass(minutes(40)).await;
    assert_ready(&stage, &pool.managed_pool).await;
    let going = json!({"ready": true, "identityProviderStatus": {"status": "ACTIVE"}});
    assert_has(&status(&stage, &tern).await, going);
    assert_eq!(status(&stage, &tern).await["addons"][0]["status"], "ACTIVE");
    assert_eq!(condition(&stage, &tern.control_plane, "EKSAddonsConfigured").await, "False");
    assert_eq!(condition(&stage, &tern.cluster, "Available").await, "True");

    attempt(&mut stage, tern.with("version", "v1.33.0").all()).await;
    assert_eq!(in_cloud(&stage, "clusters", "tern")["version"], "1.33");
    stage.sandbox.clear_faults();
    stage.until_at_rest().await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_control_plane_is_ready_in_the_wave_before_the_nodes_that_its_add_on_needs() {
    let tern = Eks::new("tern").with("addons", [addon("coredns", DNS)]);
    let mut stage = running(tern.all()).await;
    let warnings = summary(&stage, &tern.control_plane).await.warnings;
    assert_eq!(warnings, ["add-on tern/coredns has no nodes to run on yet"]);
    assert_eq!(status(&stage, &tern).await["addons"][0]["status"], "DEGRADED");

    converge(&mut stage, Pool::new("general", "tern").all()).await;
    assert_eq!(summary(&stage, &tern.control_plane).await.warnings, NONE);
    assert_eq!(status(&stage, &tern).await["addons"][0]["status"], "ACTIVE");

    let code = "InsufficientNumberOfReplicas".into();
    stage.sandbox.inject(Fault::new(Effect::Degraded { code }).resource("coredns"));
    stage.pass(minutes(15)).await;
    wait(&stage, &tern.control_plane, "unhealthy").await;
}

#[tokio::test(start_paused = true)]
async fn access_entries_come_and_go_but_for_that_of_kedge_itself() {
    let (mut stage, ours) = (Stage::new(0), format!("arn:aws:iam::{ACCOUNT}:user/sandbox"));
    stage.sandbox.assume_role_exists(&role_arn("ops")).unwrap();
    let mut viewer = access_policy("AmazonEKSViewPolicy");
    viewer["accessScope"] = json!({"type": "namespace", "namespaces": ["shop"]});
    let ops = json!({
        "principalARN": role_arn("ops"),
        "username": "ops",
        "kubernetesGroups": ["viewers"],
        "accessPolicies": [viewer],
    });
    let admin = [access_policy("AmazonEKSClusterAdminPolicy")];
    let entries = [ops, json!({"principalARN": ours, "accessPolicies": admin})];
    let config = json!({"authenticationMode": "api_and_config_map", "bootstrapClusterCreatorAdminPermissions": false});
    let tern = Eks::new("tern").with("accessConfig", config);
    attempt(&mut stage, tern.all()).await;
    let warnings = summary(&stage, &tern.control_plane).await.warnings;
    assert!(warnings[0].contains("none for Kedge's own credentials"), "{warnings:?}");
    let tern = tern.with("accessConfig.authenticationMode", "api");
    assert_eq!(attempt(&mut stage, tern.all()).await, NONE);
    wait(&stage, &tern.control_plane, "last-access").await;

    converge(&mut stage, tern.with("accessEntries", &entries).all()).await;
    assert_eq!(in_cloud(&stage, "clusters", "tern")["accessConfig"]["authenticationMode"], "API");
    assert_eq!(summary(&stage, &tern.control_plane).await.warnings, NONE);
    let policies = json!({viewer["policyARN"].as_str().unwrap(): viewer["accessScope"]});
    let made =
        json!({"username": "ops", "kubernetesGroups": ["viewers"], "accessPolicies": policies});
    assert_has(&in_cloud(&stage, "access_entries", &format!("tern/{}", role_arn("ops"))), made);

    let changes = attempt(&mut stage, tern.all()).await;
    assert_eq!(changes, [format!("DeleteAccessEntry {}", role_arn("ops"))]);
    let wait = wait(&stage, &tern.control_plane, "last-access").await;
    assert_eq!(wait.fix, "put it back in the spec");
}

/// The sandbox finishes every create in a minute, so this is put to the planner itself.
#[test]
fn an_add_on_that_stays_creating_for_want_of_nodes_comes_to_be_only_a_warning() {
    let (start, object) = (jiff::Timestamp::UNIX_EPOCH, Eks::new("tern").control_plane.key());
    let id = Cluster::id(&Scope::default(), "tern").part::<Addon>("coredns");
    let wanted = WantedAddon {
        version: Field::default(),
        configuration: Field::default(),
        role: Field::default(),
        identities: Field::default(),
        resolve_conflicts: None,
        preserve: false,
        is_part_of_cluster: true,
        tags: Field::default(),
    };
    let tags = [(owner::TAG.into(), owner::of("main", &object))].into();
    let life = Life::predicted(&id, "addon", tags);
    let creating = Addon {
        life: Life { status: Status("CREATING".into()), created: Some(start), ..life },
        version: None,
        configuration: Default::default(),
        role: None,
        identities: Default::default(),
        origin: Default::default(),
    };
    let mut model = Model::new(kedge_engine::Options::new("main").settings);
    let declaration = Declaration {
        object: object.clone(),
        uid: String::new(),
        revision: String::new(),
        deleting: false,
        goes_with: None,
        access: Ok(Default::default()),
        terms: Default::default(),
        claims: vec![Claim::new(Claim::MAIN, id.clone(), Want::spec::<Addon>(wanted))],
        unsure: None,
        record: None,
        waits: Vec::new(),
    };
    model.declare(&declaration, start);
    for (now, waits, warnings) in [(start + minutes(1), 1, 0), (start + minutes(7), 0, 1)] {
        model.replan(now);
        while let readings @ [_, ..] = &model.take_readings(now)[..] {
            for reading in readings {
                let found = (reading.id == id).then(|| Dynamic::new(creating.clone()));
                model.observed(&reading.id, Ok(found), now, now);
            }
            model.replan(now);
        }
        let summary = model.report(&object).unwrap().summary;
        assert_eq!((summary.waits.len(), summary.warnings.len()), (waits, warnings), "{summary:?}");
    }
}
