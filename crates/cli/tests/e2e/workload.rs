//! A workload cluster that is a real API server, which checks Kedge's tokens by webhook.
//!
//! The engine runs in this process, so that it can share a fast clock with the sandbox: a token's
//! fifteen minutes then pass in fifteen seconds, for its signer and its judge alike.

use std::sync::Arc;

use futures::FutureExt;
use jiff::Timestamp;
use kedge_api::capi::INFRASTRUCTURE_GROUP;
use kedge_aws::Aws;
use kedge_engine::{Clock, Cloud, Engine, Keyring, Options};
use kedge_plan::resources::kubeconfig::Kubeconfig;
use kedge_sandbox::{Config, Reply, Sandbox};
use kedge_sim::capi::{Eks, Pool, object};
use kedge_sim::manifests::{Manifest, NAMESPACE, role_arn};
use kedge_sim::{ACCOUNT, REGION};
use kedge_store::kubernetes::{Connection, KubeStore, Source};
use kedge_testbed::{ControlPlane, Port};
use kedge_workload::Workload;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::support::{Cluster, each, eventually};

const SPEED: u32 = 60;

/// The engine, with the rights of the controller's pod.
async fn run_engine(source: Source, sandbox: Sandbox, clock: Clock) {
    let connection = Connection::open(&source).await.unwrap();
    let store = KubeStore::new(connection, "kedge-system", "prod".parse().unwrap());
    let send = move |request| match sandbox.handle(request) {
        Reply::Response(response) => futures::future::ready(Some(response)).boxed(),
        Reply::Lost | Reply::Hang => futures::future::ready(None).boxed(),
    };
    let time = clock.clone();
    let aws = Arc::new(Aws::in_process(ACCOUNT, REGION, move || time.now(), send));
    let drivers = Workload::new(aws.clone()).join(aws.drivers());
    let cloud = Cloud { drivers, identity: aws.clone(), admission: Keyring::around(aws).into() };
    Engine::new(Arc::new(store), cloud, clock, Options::new("prod")).run().await;
}

/// What EKS puts into a new cluster.
fn furnish(workload: &ControlPlane) {
    let labels = json!({"k8s-app": "aws-node"});
    let env = json!([{"name": "WARM_ENI_TARGET", "value": "1"}]);
    let pod = json!({"containers": [{"name": "aws-node", "image": "cni", "env": env}]});
    let template = json!({"metadata": {"labels": labels}, "spec": pod});
    let nodes = "- rolearn: arn:aws:iam::123456789012:role/nodes\n  username: node\n";
    let items = json!([
        {"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": {"name": "aws-node"},
            "spec": {"selector": {"matchLabels": labels}, "template": template}},
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "aws-auth"},
            "data": {"mapRoles": nodes}},
    ]);
    workload.kubectl_with(&["create", "-n", "kube-system", "-f", "-"], &list(items));
}

fn list(items: Value) -> String {
    json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()
}

#[test]
fn a_real_cluster_is_configured_and_its_kubeconfig_outlives_its_first_token() {
    let runtime = Runtime::new().unwrap();
    let clock = Clock::starting_at(Timestamp::now(), SPEED);
    let time = clock.clone();
    let sandbox = Sandbox::new(Config { assume_existing: true, ..Config::new(move || time.now()) });
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let webhook = format!("http://{}/_sandbox/token-review/tern", listener.local_addr().unwrap());
    runtime.spawn(kedge_sandbox::serve(sandbox.clone(), listener));
    // Every object is in the stored version, so the conversion webhook is never called.
    let unused = Port::reserve();
    let management =
        Cluster::installed_with(&format!("--external-url https://127.0.0.1:{}", unused.number));
    let workload = ControlPlane::with_token_webhook(&webhook);
    sandbox.point_at("tern", &workload.url(), &workload.authority());
    sandbox.assume_role_exists(&role_arn("provisioner")).unwrap();
    furnish(&workload);

    let source = json!({"kind": "AWSClusterControllerIdentity", "name": "default"});
    let role = role_arn("provisioner");
    let spec = json!({"roleARN": role, "allowedNamespaces": {}, "sourceIdentityRef": source});
    let identity = object(INFRASTRUCTURE_GROUP, "AWSClusterRoleIdentity", "own", spec);
    let mapped =
        |role: &str| json!([{"rolearn": role_arn(role), "username": role, "groups": ["a"]}]);
    let from_field = json!({"fieldRef": {"fieldPath": "spec.nodeName"}});
    let eks = Eks::new("tern")
        .with("identityRef", json!({"kind": "AWSClusterRoleIdentity", "name": "own"}))
        .with("iamAuthenticatorConfig.mapRoles", mapped("admins"))
        .with(
            "vpcCni.env",
            json!([{"name": "A", "value": "b"}, {"name": "C", "valueFrom": from_field}]),
        );
    let apply = |manifests: &[&Manifest]| {
        management
            .kubectl_on("apply", list(manifests.iter().map(|it| json!(it.object())).collect()));
    };
    management.kubectl(&format!("create namespace {NAMESPACE}"));
    apply(&[&identity.moved("", "own")]);
    apply(&eks.all());
    apply(&Pool::new("general", "tern").all());
    let pod = Source::Kubeconfig { file: Some(management.user.path("pod")), context: None };
    runtime.spawn(run_engine(pod, sandbox.clone(), clock));

    let inside = |what: &str| workload.kubectl(&["get", what, "-n", "kube-system", "-o", "json"]);
    let aws_auth = |role: &str| Some(inside("configmap/aws-auth")).filter(|it| it.contains(role));
    assert!(eventually("aws-auth", || aws_auth("role/admins")).contains("role/nodes"));
    let export = |file: &str| {
        let secret = management.get(&format!("secret tern-kubeconfig -n {NAMESPACE}"));
        let secret = Kubeconfig(serde_json::from_value(secret).unwrap());
        management.user.write(file, &secret.file("value").unwrap());
    };
    let whoami = |file: &str| {
        let path = management.user.path(file);
        workload.try_kubectl(&["--kubeconfig", path.to_str().unwrap(), "auth", "whoami"], "")
    };
    let has_secret = ["get", "secret", "tern-kubeconfig", "-n", NAMESPACE];
    eventually("the Secret", || management.plane.try_kubectl(&has_secret, "").ok());
    let exported_works = |file: &str| {
        export(file);
        whoami(file).ok()
    };
    assert!(eventually("a token", || exported_works("first")).contains("assumed-role/provisioner"));

    // No kubelet runs, so the test registers the Nodes of the sandbox's instances.
    let mut nodes = eventually("instances", || {
        let nodes = sandbox.administer("tern", "GET /api/v1/nodes", &Value::Null)?;
        nodes["items"].as_array().filter(|it| it.len() == 2).cloned()
    });
    for node in &mut nodes {
        (node["apiVersion"], node["kind"]) = ("v1".into(), "Node".into());
    }
    workload.kubectl_with(&["create", "--validate=false", "-f", "-"], &list(json!(nodes)));
    let references = eventually("nodeRefs", || {
        let pool = management.get(&format!("machinepool general -n {NAMESPACE}"));
        pool["status"]["nodeRefs"].as_array().filter(|it| it.len() == 2).cloned()
    });
    let registered = workload.kubectl(&["get", "nodes", "-o", "json"]);
    assert!(
        each(&json!(references), "/uid")
            .iter()
            .all(|uid| registered.contains(&format!("\"{uid}\"")))
    );

    assert!(eventually("the first token's end", || whoami("first").err()).contains("Unauthorized"));
    eventually("a renewed token", || exported_works("later"));
    apply(&eks.with("iamAuthenticatorConfig.mapRoles", mapped("others")).all());
    let after = eventually("the edit", || aws_auth("role/others"));
    assert!(after.contains("role/nodes") && !after.contains("role/admins"), "{after}");

    let aws_node: Value = serde_json::from_str(&inside("daemonset/aws-node")).unwrap();
    let env = &aws_node["spec"]["template"]["spec"]["containers"][0]["env"];
    assert_eq!(each(env, "/name"), ["WARM_ENI_TARGET", "A", "C"]);
    let writes = workload.audit_log().into_iter().filter(|it| it.user.contains("provisioner"));
    assert_eq!(writes.filter(|it| it.resource == "daemonsets").count(), 1);
    let printed = management.user.run("kubeconfig tern --kubeconfig kube").ok();
    printed.prints(&workload.url()).prints("aws-iam-authenticator");
}
