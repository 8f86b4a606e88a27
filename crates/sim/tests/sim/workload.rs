//! What a control plane sets inside its cluster.

use kedge_api::GroupKind;
use kedge_plan::resources::kubeconfig::Kubeconfig;
use kedge_sandbox::{KUBERNETES, Outcome};
use kedge_sim::capi::{Eks, Pool};
use serde_json::Value;

use crate::support::*;

const AWS_AUTH: &str = "/api/v1/namespaces/kube-system/configmaps/aws-auth";
const AWS_NODE: &str = "/apis/apps/v1/namespaces/kube-system/daemonsets/aws-node";
const KUBE_PROXY: &str = "/apis/apps/v1/namespaces/kube-system/daemonsets/kube-proxy";
const ROLES: &str = "iamAuthenticatorConfig.mapRoles";

fn get(stage: &Stage, path: &str) -> Value {
    stage.sandbox.administer("tern", &format!("GET {path}"), &Value::Null).unwrap_or_default()
}

/// Changes an object as the cluster's administrator.
fn edit(stage: &Stage, path: &str, change: impl FnOnce(&mut Value)) {
    let mut object = get(stage, path);
    change(&mut object);
    let put = || stage.sandbox.administer("tern", &format!("PUT {path}"), &object);
    assert!(put().is_some() && put().is_none(), "a resourceVersion is good for one write");
}

fn entries(stage: &Stage, list: &str) -> Vec<Value> {
    serde_saphyr::from_str(get(stage, AWS_AUTH)["data"][list].as_str().unwrap()).unwrap()
}

fn usernames(stage: &Stage) -> Vec<String> {
    let name = |entry: &Value| entry["username"].as_str().unwrap().to_owned();
    let mut names = Vec::from_iter(entries(stage, "mapRoles").iter().map(name));
    names.sort();
    names
}

fn mapping(role: &str, groups: &[&str]) -> Value {
    json!({"rolearn": role_arn(role), "username": role, "groups": groups})
}

fn variable(stage: &Stage, name: &str) -> Value {
    let set = get(stage, AWS_NODE);
    let mut env =
        set["spec"]["template"]["spec"]["containers"][0]["env"].as_array().unwrap().iter();
    env.find(|it| it["name"] == name).map_or(Value::Null, |it| it["value"].clone())
}

fn changes_inside(stage: &Stage, mark: Mark) -> Vec<String> {
    let calls = stage.calls_since(mark).into_iter();
    calls.filter(|it| it.service == KUBERNETES && it.mutating).map(|it| it.operation).collect()
}

#[tokio::test(start_paused = true)]
async fn a_role_removed_from_map_roles_loses_access_and_entries_made_by_others_stay() {
    const NODE: &str = "system:node:{{EC2PrivateDNSName}}";
    let (admins, viewers) =
        (mapping("admins", &["system:masters"]), mapping("viewers", &["a", "b"]));
    let eks = Eks::new("tern").with(ROLES, [&admins, &viewers]);
    let pool = Pool::new("general", "tern");
    let pool = Pool { machine_pool: pool.machine_pool.with("replicas", 60), ..pool };
    let mut stage = Stage::new(0);
    stage
        .sandbox
        .inject(Fault::new(Effect::LoseReply).service(KUBERNETES).mutating_only().times(1));
    converge(&mut stage, eks.all().into_iter().chain(pool.all())).await;
    let status = stored(&stage, &pool.machine_pool).await.status().clone();
    assert_eq!(status["nodeRefs"].as_array().map(Vec::len), Some(60), "more than one page");
    assert_eq!(usernames(&stage), ["admins", NODE, "viewers"]);
    assert_eq!(condition(&stage, &eks.control_plane, "IAMAuthenticatorConfigured").await, "True");

    // Another spelling of the same is no difference, also to a store that has no record.
    let mut theirs = entries(&stage, "mapRoles");
    let of_nodes = theirs.iter().find(|it| it["username"] == NODE).unwrap().clone();
    theirs.retain(|it| it["username"] != "viewers");
    theirs.extend([mapping("by-hand", &["c"]), mapping("viewers", &["b", "a"])]);
    let intact = json!(theirs).to_string();
    edit(&stage, AWS_AUTH, |it| it["data"]["mapRoles"] = intact.clone().into());
    stage.replace_store("main");
    let eks = eks.with(ROLES, [&admins, &viewers, &of_nodes]);
    assert_eq!(converge(&mut stage, eks.all().into_iter().chain(pool.all())).await, NONE);

    edit(&stage, AWS_AUTH, |it| it["data"]["mapRoles"] = "- rolearn: [".into());
    let eks = eks.with(ROLES, [&admins]);
    assert_eq!(attempt(&mut stage, eks.all()).await, NONE);
    assert!(wait(&stage, &eks.control_plane, "unreadable").await.message.contains("mapRoles"));
    assert_eq!(condition(&stage, &eks.control_plane, "IAMAuthenticatorConfigured").await, "False");

    edit(&stage, AWS_AUTH, |it| it["data"]["mapRoles"] = intact.into());
    stage.until_at_rest().await.unwrap();
    assert_eq!(usernames(&stage), ["admins", "by-hand", NODE]);
    let warnings = summary(&stage, &eks.control_plane).await.warnings;
    assert!(warnings.iter().any(|it| it.contains("node group tern/general")), "{warnings:?}");

    // Without the whole field, too.
    remove(&mut stage, pool.all()).await;
    let eks = eks.with("iamAuthenticatorConfig", ());
    converge(&mut stage, eks.all()).await;
    assert_eq!(usernames(&stage), ["by-hand"]);
    let mark = stage.mark();
    stage.pass(minutes(30)).await;
    assert!(stage.calls_since(mark).iter().all(|call| call.service != KUBERNETES));
}

#[tokio::test(start_paused = true)]
async fn kedge_waits_to_be_let_in_and_never_shuts_itself_out() {
    let role = |name: &str| {
        let source = json!({"kind": "AWSClusterControllerIdentity", "name": "default"});
        let spec = json!({"roleARN": role_arn(name), "durationSeconds": 900, "allowedNamespaces": {}, "sourceIdentityRef": source});
        let group = kedge_api::capi::INFRASTRUCTURE_GROUP;
        kedge_sim::capi::object(group, "AWSClusterRoleIdentity", name, spec).moved("", name)
    };
    let admins = mapping("admins", &["system:masters"]);
    let eks = Eks::new("tern").with(ROLES, [&admins]);
    let mut stage = running(eks.all()).await;

    // An entry for the creator would replace the rights that it has without one.
    let creator = format!("arn:aws:iam::{ACCOUNT}:user/sandbox");
    let creator = json!({"userarn": creator, "username": "me", "groups": ["viewers"]});
    let demoted = eks.with("iamAuthenticatorConfig.mapUsers", [creator]);
    assert_eq!(attempt(&mut stage, demoted.all()).await, NONE);
    assert!(wait(&stage, &eks.control_plane, "last-access").await.fix.contains("system:masters"));

    // The cluster knows its creator, and not this role.
    stage.sandbox.assume_role_exists(&role_arn("later")).unwrap();
    let later = mapping("later", &["system:masters"]);
    let eks = eks.with("identityRef", json!({"kind": "AWSClusterRoleIdentity", "name": "later"}));
    let eks = eks.with(ROLES, [&admins, &later]).with("additionalTags", json!({"a": "b"}));
    let changes = attempt(&mut stage, eks.all().into_iter().chain([&role("later")])).await;
    assert!(changes.iter().any(|it| it.starts_with("TagResource")), "{changes:?}");
    let refusal = wait(&stage, &eks.control_plane, "cluster-refuses").await;
    assert!(refusal.message.contains("role/later"), "{refusal:?}");
    let mut refused = calls(&stage, Mark::default(), "GetConfigMap");
    refused.retain(|call| call.outcome == Outcome::Error("Unauthorized".into()));
    let pause =
        |index: usize| refused[index + 1].time.duration_since(refused[index].time).as_secs();
    assert!(pause(0) == 0 && pause(1) > 0, "a 401 gets one more try at once");

    edit(&stage, AWS_AUTH, |it| it["data"]["mapRoles"] = json!([admins, later]).to_string().into());
    stage.until_at_rest().await.unwrap();
    let eks = eks.with(ROLES, json!([]));
    attempt(&mut stage, eks.all()).await;
    wait(&stage, &eks.control_plane, "last-access").await;
    assert_eq!(usernames(&stage), ["later"]);

    // With no new session to be had, a token claims no more time than the last one has.
    let last = calls(&stage, Mark::default(), "AssumeRole").pop().unwrap().time;
    stage.sandbox.inject(Fault::new(Effect::Throttle).operation("AssumeRole"));
    stage.pass(minutes(20)).await;
    let secret = stage.get(&GroupKind::SECRET.key(NAMESPACE, "tern-kubeconfig")).await.unwrap();
    assert!(Kubeconfig(secret).expires().unwrap() <= last + minutes(15));
}

#[tokio::test(start_paused = true)]
async fn the_cni_gets_its_settings_after_its_addon_and_loses_those_that_are_dropped() {
    let env = |names: &[&str]| {
        Vec::from_iter(names.iter().map(|it| json!({"name": it, "value": "true"})))
    };
    let addon = json!({"name": "vpc-cni", "version": "v1.20.1-eksbuild.1"});
    let eks = Eks::new("tern").with("network", ()).with("secondaryCidrBlock", "100.64.0.0/16");
    let eks = eks.with("addons", [&addon]).with("vpcCni.env", env(&["ENABLE_POD_ENI", "OURS"]));
    let eks = eks.with("kubeProxy.disable", true).with(ROLES, [mapping("admins", &["a"])]);

    let mut stage = Stage::new(0);
    let route = stage.plan(eks.all()).await;
    assert_eq!(route.waits, []);
    let place = |what: &str| {
        let place = route.steps.iter().position(|step| step.what.contains(what));
        place.unwrap_or_else(|| panic!("no step to {what}: {:#?}", route.steps))
    };
    assert!(place("vpc-cni") < place("set the environment of DaemonSet tern/aws-node"));
    for step in ["remove DaemonSet tern/kube-proxy", "aws-auth", "ENIConfigs", "tern-kubeconfig"] {
        assert!(place("create EKS cluster") < place(step));
    }

    converge(&mut stage, eks.all()).await;
    let sets = |mark| calls(&stage, mark, "UpdateDaemonSet").len();
    assert_eq!((sets(Mark::default()), variable(&stage, "ENABLE_POD_ENI")), (1, json!("true")));
    assert_eq!(get(&stage, KUBE_PROXY), Value::Null);
    let configs = get(&stage, "/apis/crd.k8s.amazonaws.com/v1alpha1/eniconfigs");
    assert_eq!(configs["items"][0]["metadata"]["name"], format!("{REGION}a"));
    assert!(configs["items"][0]["spec"]["securityGroups"][0].is_string(), "{configs:#}");
    assert_eq!(stage.plan(eks.all()).await.steps, []);

    // An update of the add-on puts its own values back, and Kedge does not wait for a resync.
    let mut addon = addon;
    addon["configuration"] = r#"{"env": {"WARM_IP_TARGET": "5"}}"#.into();
    let (eks, mark) = (eks.with("addons", [&addon]), stage.mark());
    stage.apply(eks.all()).await;
    stage.until_ready().await.unwrap();
    assert_eq!(changes_inside(&stage, mark), ["UpdateDaemonSet"]);
    assert_eq!(variable(&stage, "ENABLE_POD_ENI"), "true");

    let eks = eks.with("vpcCni.env", env(&["ENABLE_POD_ENI", "WARM_IP_TARGET"]));
    attempt(&mut stage, eks.all()).await;
    assert!(
        wait(&stage, &eks.control_plane, "invalid-spec").await.message.contains("WARM_IP_TARGET")
    );
    assert_eq!(
        [variable(&stage, "OURS"), variable(&stage, "WARM_ENI_TARGET")],
        [json!(()), json!("1")]
    );

    let eks = eks.with("addons", ()).with("secondaryCidrBlock", "100.64.0.0/16");
    converge(&mut stage, eks.with("vpcCni", json!({"disable": true})).all()).await;
    assert_eq!(get(&stage, AWS_NODE), Value::Null);
    assert_eq!(
        get(&stage, "/apis/rbac.authorization.k8s.io/v1/clusterroles/aws-node"),
        Value::Null
    );
    assert_eq!(get(&stage, "/apis/crd.k8s.amazonaws.com/v1alpha1/eniconfigs")["items"], json!([]));
}

#[tokio::test(start_paused = true)]
async fn what_the_last_update_of_a_dropped_addon_puts_back_is_undone_without_a_resync() {
    let env = json!({"env": [{"name": "ENABLE_POD_ENI", "value": "true"}]});
    let mut found = Vec::new();
    for cni in [&env, &json!({"disable": true})] {
        let mut addon = json!({"name": "vpc-cni", "version": "v1.20.1-eksbuild.1"});
        let eks = Eks::new("tern").with("addons", [&addon]).with("vpcCni", &env);
        let mut stage = Stage::new(0);
        converge(&mut stage, eks.all()).await;

        addon["configuration"] = r#"{"env": {"WARM_IP_TARGET": "5"}}"#.into();
        let (eks, mark) = (eks.with("addons", [&addon]), stage.mark());
        stage.apply(eks.all()).await;
        until(&mut stage, 1000, async |it| !calls(it, mark, "UpdateAddon").is_empty()).await;
        stage.apply(eks.with("addons", ()).with("vpcCni", cni).all()).await;
        until(&mut stage, 1000, async |it| !calls(it, mark, "DeleteAddon").is_empty()).await;
        stage.pass(jiff::SignedDuration::from_secs(5)).await;
        found.push((!get(&stage, AWS_NODE).is_null()).then(|| variable(&stage, "ENABLE_POD_ENI")));
    }
    assert_eq!(found, [Some(json!("true")), None]);
}

#[tokio::test(start_paused = true)]
async fn a_cluster_out_of_reach_holds_up_nothing_in_aws_and_a_foreign_one_is_not_entered() {
    let eks = Eks::new("tern").with(ROLES, [mapping("admins", &["a"])]);
    let pool = Pool::new("general", "tern");
    let mut stage = Stage::new(0);
    stage.sandbox.inject(Fault::new(Effect::Hang).service(KUBERNETES));
    attempt(&mut stage, eks.all().into_iter().chain(pool.all())).await;
    let unreachable = wait(&stage, &eks.control_plane, "cluster-unreachable").await;
    assert!(unreachable.message.starts_with("cannot reach the API server of EKS cluster tern"));
    assert_eq!(stored(&stage, &eks.control_plane).await.status()["ready"], true);
    assert_eq!(in_cloud(&stage, "nodegroups", "tern/general")["status"], "ACTIVE");
    assert_eq!(stage.expired_tokens().await, NONE);

    stage.replace_store("other");
    let mark = stage.mark();
    attempt(&mut stage, eks.all()).await;
    wait(&stage, &eks.control_plane, "other-instance").await;
    assert!(stage.calls_since(mark).iter().all(|call| call.service != KUBERNETES));
    assert_eq!(stage.objects().await.len(), 3);

    stage.replace_store("main");
    attempt(&mut stage, eks.all().into_iter().chain(pool.all())).await;
    remove(&mut stage, [&eks.cluster]).await;
    assert_eq!((stage.objects().await, stage.sandbox.resources()), (vec![], vec![]));
}

#[tokio::test(start_paused = true)]
async fn naming_another_namespaces_cluster_gives_no_token_and_puts_nothing_into_it() {
    let tern = Eks::new("tern").with("accessConfig.authenticationMode", "api_and_config_map");
    let mut stage = running(tern.all()).await;
    let copy = (tern.with(ROLES, [mapping("guests", &["system:masters"])]))
        .with("kubeProxy.disable", true)
        .with("addons", [json!({"name": "vpc-cni", "version": "v1.20.1-eksbuild.1"})]);
    let pool = Pool::new("general", "tern");
    let objects = copy.all().into_iter().chain(pool.all());
    let objects = Vec::from_iter(objects.map(|it| it.moved("other", &it.key().name)));
    let mark = stage.mark();
    let changes = attempt(&mut stage, &objects).await;
    assert!(changes.iter().all(|it| it.contains("Role")), "{changes:?}");
    assert!(stage.calls_since(mark).iter().all(|call| call.service != KUBERNETES));
    assert_eq!(stage.get(&GroupKind::SECRET.key("other", "tern-kubeconfig")).await, None);
    wait(&stage, &objects[2], "claimed-twice").await;

    remove(&mut stage, &objects).await;
    assert_ready(&stage, &tern.control_plane).await;
}
