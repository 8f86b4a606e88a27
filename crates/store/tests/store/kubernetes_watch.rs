//! The Kubernetes store on a control plane of its own, where things are missing or break.

use std::collections::BTreeMap;

use futures::stream::BoxStream;
use kedge_api::{GroupKind, Object, ObjectKey};
use kedge_store::kubernetes::KubeStore;
use kedge_store::{Change, Error, Mode, Store};
use kedge_testbed::ControlPlane;
use serde_json::{Value, json};

use crate::cluster::{SYSTEM, ack_crds, connect, install, open};
use crate::support::{apply, described, next, role};

/// What a reader of a watch knows.
struct Mirror {
    watch: BoxStream<'static, Change>,
    objects: BTreeMap<ObjectKey, Object>,
}

impl Mirror {
    async fn of(mut watch: BoxStream<'static, Change>) -> Self {
        let Change::Reset(objects) = next(&mut watch).await else { panic!("no reset came first") };
        Self { watch, objects: objects.iter().map(|it| (it.key().clone(), it.unpack())).collect() }
    }

    /// Reads until it holds what the store lists, and gives the changes that took.
    async fn catch_up(&mut self, store: &dyn Store) -> Vec<Change> {
        let (listed, mut changes) = (store.list().await.unwrap(), Vec::new());
        while !self.objects.values().eq(&listed) {
            changes.push(next(&mut self.watch).await);
            match changes.last().unwrap() {
                Change::Put(object) => self.objects.insert(object.key(), *object.clone()),
                Change::Removed(key) => self.objects.remove(key),
                Change::Reset(_) | Change::Partial(..) => panic!("a second list"),
            };
        }
        changes
    }
}

fn subnets_crd() -> Value {
    let schema = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let version = json!({
        "name": "v1alpha1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema},
    });
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "subnets.ec2.services.k8s.aws"},
        "spec": {
            "group": "ec2.services.k8s.aws", "scope": "Namespaced", "versions": [version],
            "names": {"kind": "Subnet", "plural": "subnets"},
        },
    })
}

fn subnet(name: &str, spec: &Value) -> Object {
    serde_json::from_value(json!({
        "apiVersion": "ec2.services.k8s.aws/v1alpha1", "kind": "Subnet",
        "metadata": {"namespace": "default", "name": name},
        "spec": spec, "status": {"subnetID": name},
    }))
    .unwrap()
}

#[tokio::test]
async fn missing_crds_are_named_and_a_watch_takes_in_the_optional_kinds_as_they_come() {
    let plane = ControlPlane::start();
    let store = open(plane.kubeconfig()).await;
    let errors = [
        store.check_installed().await.err(),
        store.list().await.err(),
        store.get(&role("a").key()).await.err(),
        store.apply(&[role("a")], Mode::DryRun).await.err(),
    ];
    for error in errors {
        assert!(error.unwrap().to_string().ends_with(".services.k8s.aws; run `kedge install`"));
    }
    install(&plane, &ack_crds());
    let mut mirror = Mirror::of(store.watch()).await;
    let plain = subnet("plain", &json!({}));
    assert_eq!(store.get(&plain.key()).await, Ok(None));
    assert!(matches!(store.create(&plain).await, Err(Error::Refused { .. })));

    install(&plane, &[subnets_crd()]);
    plane.kubectl_with(&["create", "-f", "-"], &json!(plain).to_string());
    mirror.catch_up(&store).await;
    assert_eq!(mirror.objects[&plain.key()].status()["subnetID"], "plain");

    // The server takes this, and serde_json does not.
    let deep = subnet("deep", &(0..200).fold(json!(1), |inner, _| json!({"in": inner})));
    plane.kubectl_with(&["create", "-f", "-"], &json!(deep).to_string());
    let role = apply(&store, role("a")).await;
    mirror.catch_up(&store).await;
    assert_eq!(mirror.objects[&role.key()], role);
    assert_eq!(Vec::from_iter(mirror.objects[&deep.key()].body.keys()), ["status"]);

    for namespace in [SYSTEM, "ack-system"] {
        plane.kubectl(&["create", "namespace", namespace]);
        plane.kubectl(&["create", "configmap", "ack-role-team-map", "-n", namespace]);
        plane.kubectl(&["create", "configmap", "other", "-n", namespace]);
    }
    mirror.catch_up(&store).await;
    let maps = mirror.objects.keys().filter(|key| key.kind == "ConfigMap");
    assert_eq!(Vec::from_iter(maps.map(|key| &key.name)), ["ack-role-team-map"; 2]);
}

#[tokio::test]
async fn a_kind_that_cannot_be_listed_is_named_and_holds_up_no_other() {
    let plane = ControlPlane::start();
    let is_export = |crd: &Value| crd["spec"]["names"]["kind"] == "FieldExport";
    let (exports, others): (Vec<_>, Vec<_>) = ack_crds().into_iter().partition(is_export);
    install(&plane, &others);
    plane.kubectl(&["create", "namespace", SYSTEM]);
    plane.kubectl(&["create", "secret", "generic", "keys", "-n", SYSTEM]);
    plane.kubectl(&["create", "secret", "generic", "elsewhere"]);
    let store = KubeStore::new(connect(plane.kubeconfig()).await, SYSTEM, "test".parse().unwrap());
    assert!(!store.clone().as_served().await.unwrap().has_cluster_api());
    let store = store.expecting_cluster_api().await.unwrap();

    let mut watch = store.watch();
    let Change::Partial(objects, unlisted) = next(&mut watch).await else { panic!("a reset") };
    let secrets = objects.iter().filter(|it| it.key().kind == "Secret").map(|it| &it.key().name);
    assert_eq!(Vec::from_iter(secrets), ["keys"]);
    let has_exports =
        |unlisted: &BTreeMap<GroupKind, _>| unlisted.keys().any(|it| it.kind == "FieldExport");
    assert!(has_exports(&unlisted) && unlisted.values().all(|why| why.contains("has no CRD")));
    let role = apply(&store, role("a")).await;
    while next(&mut watch).await != Change::Put(role.clone().into()) {}

    install(&plane, &exports);
    let Change::Partial(objects, unlisted) = next(&mut watch).await else { panic!("no new list") };
    assert!(!has_exports(&unlisted) && objects.iter().any(|it| it.unpack() == role));
}

#[tokio::test]
async fn a_watch_outlives_its_server_and_sends_only_what_it_missed() {
    let plane = ControlPlane::start();
    install(&plane, &ack_crds());
    let store = open(plane.kubeconfig()).await;
    store.apply(&["same", "edited", "gone", "remade"].map(role), Mode::Write).await.unwrap();
    let mut mirror = Mirror::of(store.watch()).await;
    apply(&store, role("seen")).await;
    mirror.catch_up(&store).await;

    plane.restart_api_server();
    // The restart blocked the runtime, so the old client has not seen its connections close.
    let store = open(plane.kubeconfig()).await;
    store.delete(&["gone", "remade"].map(|name| role(name).key())).await.unwrap();
    let edited = apply(&store, described(role("edited"), "new")).await;
    let remade = apply(&store, role("remade")).await;
    let removed = ["gone", "remade"].map(|name| Change::Removed(role(name).key()));
    let put = [edited, remade].map(|object| Change::Put(object.into()));
    assert_eq!(mirror.catch_up(&store).await, [removed, put].concat());

    // This one has listed, and first asks for changes when the server has forgotten them.
    let mut expired = Mirror::of(store.watch()).await;
    let missed = apply(&store, role("missed")).await;
    plane.restart_api_server();
    let store = open(plane.kubeconfig()).await;
    let version = expired.objects[&role("remade").key()].metadata.resource_version.clone().unwrap();
    let url = format!(
        "/apis/iam.services.k8s.aws/v1alpha1/roles?watch=1&timeoutSeconds=30&resourceVersion={version}"
    );
    store.list().await.unwrap();
    assert!(plane.kubectl(&["get", "--raw", &url]).contains("\"code\":410"));
    assert_eq!(expired.catch_up(&store).await, [Change::Put(missed.into())]);
}

#[tokio::test(start_paused = true)]
async fn a_server_that_never_answers_is_given_up_on() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let server = format!("http://{}", listener.local_addr().unwrap());
    let kubeconfig = json!({
        "current-context": "c",
        "contexts": [{"name": "c", "context": {"cluster": "c"}}],
        "clusters": [{"name": "c", "cluster": {"server": server}}],
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, kubeconfig.to_string()).unwrap();
    let store = open(file.path().into()).await;
    let words = format!("cannot reach the API server at {server}: no answer within 15s");
    assert_eq!(store.list().await, Err(Error::Unavailable(words)));
}
