//! `kedge crds` and `kedge install`, on a real API server.

use std::collections::BTreeMap;

use jiff::Timestamp;
use kedge_testbed::ControlPlane;
use serde_json::{Value, json};

use crate::support::manifests::trust;
use crate::support::{Outcome, SHOP, Server, User};

const ROLES: &str = "roles.iam.services.k8s.aws";
const EXPORTS: &str = "fieldexports.services.k8s.aws";
const FIELDS: &str = "/spec/versions/0/schema/openAPIV3Schema/properties";

/// The administrator of an empty cluster.
pub struct Admin {
    pub user: User,
    pub plane: ControlPlane,
}

impl Admin {
    pub fn new() -> Self {
        let (user, plane) = (User::offline(), ControlPlane::start());
        user.write("kube", &std::fs::read_to_string(plane.kubeconfig()).unwrap());
        Self { user, plane }
    }

    #[track_caller]
    pub fn kubectl(&self, line: &str) -> String {
        self.plane.kubectl(&Vec::from_iter(line.split(' ')))
    }

    #[track_caller]
    pub fn get(&self, what: &str) -> Value {
        serde_json::from_str(&self.kubectl(&format!("get {what} -o json"))).unwrap()
    }

    pub fn has(&self, what: &str) -> bool {
        !self.kubectl(&format!("get {what} --ignore-not-found -o name")).is_empty()
    }

    /// Applies an object as another tool would.
    #[track_caller]
    pub fn put(&self, object: &Value) {
        self.try_put(object).unwrap();
    }

    fn try_put(&self, object: &Value) -> Result<String, String> {
        let apply = ["apply", "--server-side", "--force-conflicts", "-f", "-"];
        self.plane.try_kubectl(&apply, &object.to_string())
    }

    #[track_caller]
    pub fn install(&self, flags: &str) -> Outcome {
        self.user.run(&format!("install {flags}"))
    }

    /// Whether the controller may do something, such as `get secrets -n team`.
    fn may(&self, what: &str) -> bool {
        let line = format!("auth can-i --as system:serviceaccount:kedge-system:kedge {what}");
        self.plane.try_kubectl(&Vec::from_iter(line.split(' ')), "").is_ok()
    }

    fn versions(&self) -> Vec<Value> {
        let kinds = "crd,clusterroles.rbac.authorization.k8s.io,clusterrolebindings,rolebindings,\
                     serviceaccounts,configmaps,poddisruptionbudgets,deployments";
        let all = self.get(&format!("{kinds} -n kedge-system"));
        all["items"].as_array().unwrap().iter().map(|it| it["metadata"].clone()).collect()
    }
}

/// The documents of a YAML stream, by kind, namespace and name.
pub fn documents(yaml: &str) -> BTreeMap<String, Value> {
    let all: Vec<Value> = serde_saphyr::from_multiple(yaml).unwrap();
    let title = |object: &Value| {
        let parts = ["/kind", "/metadata/namespace", "/metadata/name"].into_iter();
        Vec::from_iter(parts.filter_map(|it| object.pointer(it)?.as_str())).join("/")
    };
    all.into_iter().filter(Value::is_object).map(|object| (title(&object), object)).collect()
}

/// One of Kedge's CRDs, after an edit of its top-level fields.
pub fn crd_with(name: &str, edit: impl FnOnce(&mut Value)) -> Value {
    let mut crds = kedge_api::crds::all().into_iter();
    let mut crd = crds.find(|crd| crd["metadata"]["name"] == name).unwrap();
    edit(crd.pointer_mut(FIELDS).unwrap());
    crd
}

/// Makes the fields like those of ACK's CRDs.
pub fn without_summary(fields: &mut Value) {
    fields["status"]["properties"].as_object_mut().unwrap().remove("kedge").unwrap();
}

/// Makes the fields like those of a later release.
pub fn with_novelty(fields: &mut Value) {
    fields["spec"]["properties"]["novelty"] = json!({"type": "string"});
}

#[test]
fn installing_again_changes_nothing_and_an_upgrade_keeps_earlier_choices() {
    let admin = Admin::new();
    admin.kubectl("create namespace kedge-system");
    admin.kubectl("label namespace kedge-system pod-security.kubernetes.io/enforce=restricted");
    let flags = "--instance main --region eu-west-1 --deletion-policy retain --observe-only";
    admin.install(flags).ok().says("created Deployment kedge-system/kedge");
    let before = admin.versions();
    admin.install("").ok().says("Nothing needed to change").says("the instance main");
    assert_eq!(admin.versions(), before);
    admin.install("--instance other").fails_with("holds the instance main");
    admin.install("--system-namespace other").fails_with("already installed in the namespace");

    let pod = || admin.get("deployment kedge -n kedge-system")["spec"]["template"].clone();
    admin.install("--image kedge:next --observe-only false").ok().says("updated Deployment");
    let text = pod().to_string();
    assert!(["kedge:next", "=retain", "eu-west-1"].iter().all(|it| text.contains(it)), "{text}");
    assert!(!text.contains("observe-only"), "{text}");
    let (metadata, spec) = (json!({"name": "a", "namespace": "kedge-system"}), &pod()["spec"]);
    admin.put(&json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}));

    admin.install("--reset").ok();
    assert!(!pod().to_string().contains("retain"));
    admin.install("--external-url https://127.0.0.1:9443").ok().says("deleted Deployment");
    assert!(!admin.has("deployment,poddisruptionbudget kedge -n kedge-system"));
}

#[test]
fn the_controller_gets_few_rights_and_loses_those_that_are_switched_off() {
    let admin = Admin::new();
    admin.install("").ok();
    for right in ["patch secrets -n a", "update leases/kedge -n kedge-system", "list deployments"] {
        assert!(admin.may(right), "{right}");
    }
    for made in ["machinesets", "machines", "awsmachines", "eksconfigs", "nodeadmconfigs"] {
        assert!(admin.may(&format!("create {made}")), "{made}");
    }
    assert!(admin.may("delete machines") && !admin.may("create machinepools"));
    let (delete, crd) = (format!("delete {ROLES}"), format!("patch crd/{ROLES}"));
    let wide = ["list secrets", "watch secrets", "list configmaps", "update leases/kedge"];
    for right in
        wide.into_iter().chain([&delete, &crd, "delete clusters.anywhere.eks.amazonaws.com"])
    {
        assert!(!admin.may(right), "{right}");
    }

    admin.install("--watch-namespace a").fails_with("the namespace a does not exist");
    admin.kubectl("create namespace a");
    admin.kubectl("create namespace b");
    admin.install("--watch-namespace a").ok();
    assert!(admin.may("get secrets -n a") && !admin.may("get secrets -n b"));
    admin.install("--watch-namespace b --no-secrets").ok();
    assert!(admin.may("patch configmaps -n b") && !admin.may("patch configmaps -n a"));
    for right in ["get secrets -n b", "list secrets -n kedge-system", "patch mp"] {
        assert!(!admin.may(right), "{right}");
    }
}

#[test]
fn those_rights_are_enough_to_delete_a_watched_namespace_with_its_resources() {
    let (admin, server) = (Admin::new(), Server::start());
    admin.kubectl("create namespace a");
    admin.install("--watch-namespace a --no-secrets").ok();
    let kubeconfig = admin.plane.service_account_kubeconfig("kedge-system", "kedge");
    let (user, before) = (server.user(), server.resources());
    let flags = format!("--kubeconfig {} --watch-namespace a", kubeconfig.display());
    let _controller = user.controller(&flags);
    admin.put(&json!({
        "apiVersion": "iam.services.k8s.aws/v1alpha1",
        "kind": "Role",
        "metadata": {"name": "tern", "namespace": "a"},
        "spec": {"name": "tern", "assumeRolePolicyDocument": trust("eks").to_string()},
    }));
    admin.kubectl(&format!("wait {ROLES}/tern -n a --for condition=Ready --timeout 5m"));
    assert_ne!(server.resources(), before);
    admin.kubectl("delete namespace a --timeout 5m");
    assert_eq!(server.resources(), before);
}

#[test]
fn install_refuses_beside_an_upstream_controller_and_writes_nothing() {
    let admin = Admin::new();
    admin.kubectl("create deployment mine --image aws-controllers-k8s/eks-controller:1.20.0");
    let lease = |holder: &str| {
        let now = format!("{:.6}", Timestamp::now());
        admin.put(&json!({
            "apiVersion": "coordination.k8s.io/v1",
            "kind": "Lease",
            "metadata": {"name": "ack-iam.services.k8s.aws"},
            "spec": {"holderIdentity": holder, "leaseDurationSeconds": 3600, "renewTime": now},
        }));
    };
    lease("pod-1");
    admin
        .install("")
        .fails_with("ACK's EKS controller runs as the Deployment default/mine")
        .says("ACK's IAM controller holds the Lease default/ack-iam.services.k8s.aws");
    assert!(!admin.has("crd") && !admin.has("namespace kedge-system"));

    admin.kubectl("scale deployment mine --replicas 0");
    lease("");

    // Beside Cluster API, Kedge serves ACK's kinds alone, until all of upstream's is out of the way.
    admin.kubectl("create deployment capa --image cluster-api-aws/cluster-api-aws-controller:v2");
    let service = json!({"service": {"namespace": "capi-system", "name": "capi-webhook-service"}});
    let admission = json!({
        "name": "validation.cluster.x-k8s.io", "clientConfig": service, "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    });
    admin.put(&json!({
        "apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration",
        "metadata": {"name": "capi"}, "webhooks": [admission],
    }));
    let names = ["clusters.cluster.x-k8s.io", "awsmanagedclusters.infrastructure.cluster.x-k8s.io"];
    for mut crd in names.map(|name| crd_with(name, |_| {})) {
        let webhook = json!({"conversionReviewVersions": ["v1"], "clientConfig": service});
        crd["spec"]["conversion"] = json!({"strategy": "Webhook", "webhook": webhook});
        crd["spec"]["names"]["categories"] = json!(["cluster-api"]);
        crd["metadata"]["annotations"] = json!({"cert-manager.io/inject-ca-from": "capi/cert"});
        admin.put(&crd);
    }
    for flags in ["", "--crds-only"] {
        admin.install(flags).fails_with("AWS provider runs as").says("--cluster-api false");
    }
    admin.install("--cluster-api false").ok();
    admin.user.write("shop.yaml", SHOP);
    admin.user.run("plan --kubeconfig kube -f shop.yaml").exits(1).says("--cluster-api true");
    admin.user.controller("--kubeconfig kube").signal("TERM").ok().says("leaving Cluster API's");

    admin.kubectl("scale deployment capa --replicas 0");
    let flags = "--cluster-api true --external-url https://127.0.0.1:9443";
    admin.install(flags).fails_with("ValidatingWebhookConfiguration capi");
    admin.kubectl("delete validatingwebhookconfiguration capi");
    admin.install(flags).ok();
    for crd in names.map(|name| admin.get(&format!("crd {name}")).to_string()) {
        assert!(!crd.contains("capi-webhook-service") && !crd.contains("cert-manager.io"));
    }
}

#[test]
fn a_crd_is_widened_but_never_narrowed() {
    let admin = Admin::new();
    let mut later = crd_with(ROLES, with_novelty);
    let mut version = later["spec"]["versions"][0].clone();
    (version["name"], version["storage"]) = (json!("v2"), json!(false));
    later["spec"]["versions"].as_array_mut().unwrap().push(version);
    admin.put(&later);
    admin
        .install("")
        .fails_with(&format!("{ROLES} would lose the field spec.novelty, the version v2"));
    assert_eq!(admin.get("crd")["items"].as_array().unwrap().len(), 1);

    admin.put(&crd_with(ROLES, without_summary));
    admin.put(&crd_with(EXPORTS, |fields| {
        without_summary(fields);
        with_novelty(fields);
    }));
    admin.install("--cluster-api false").ok();
    let fields = |name| admin.get(&format!("crd {name}")).pointer(FIELDS).unwrap().clone();
    assert!(fields(ROLES)["status"]["properties"]["kedge"].is_object());
    assert!(fields(EXPORTS)["status"]["properties"]["kedge"].is_object());
    assert!(fields(EXPORTS)["spec"]["properties"]["novelty"].is_object());
    admin.install("").ok().says("Nothing needed to change");
}

#[test]
fn an_immutable_field_can_be_filled_or_put_right_but_not_swapped() {
    let admin = Admin::new();
    admin.install("--crds-only --cluster-api false").ok();
    let group = |spec: Value| {
        let mut object = json!({"kind": "Nodegroup", "metadata": {"name": "a"}, "spec": spec});
        object["apiVersion"] = "eks.services.k8s.aws/v1alpha1".into();
        object.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        admin.try_put(&object)
    };
    group(Value::Null).unwrap();
    group(json!({"name": "", "remoteAccess": {}})).unwrap();
    group(json!({"name": "a", "remoteAccess": {"ec2SshKey": "k"}, "version": "1.33"})).unwrap();
    group(json!({"name": "a", "remoteAccess": {"ec2SshKey": "k"}, "version": "1.34"})).unwrap();
    let swapped = json!({"name": "b", "remoteAccess": {"ec2SshKey": "l"}});
    let refusal = group(swapped.clone()).unwrap_err();
    let words = ["spec.name", "spec.remoteAccess", "cannot change"];
    assert!(words.iter().all(|it| refusal.contains(it)), "{refusal}");

    let blocked = json!({"status": {"kedge": {"state": "Blocked"}}});
    admin.kubectl(&format!("patch nodegroup a --subresource status --type merge -p {blocked}"));
    group(swapped).unwrap();
}

#[test]
fn a_dry_run_writes_nothing_and_prints_what_kubectl_can_install() {
    let admin = Admin::new();
    let yaml = admin.install("--dry-run --instance main").ok().stdout;
    assert!(!admin.has("crd") && !admin.has("namespace kedge-system"));
    assert_eq!(User::offline().run("install --dry-run --instance main").ok().stdout, yaml);
    admin.plane.kubectl_with(&["apply", "-f", "-"], &yaml);
    assert_eq!(admin.install("--dry-run").ok().stdout, yaml);
    admin.install("").ok().says("Nothing needed to change");
}

#[test]
fn the_controller_takes_the_arguments_that_its_pod_is_given() {
    let user = User::offline();
    let flags = "--watch-namespace a --deletion-policy retain --resource-tag a=b --resync 5m \
                 --allow-cross-namespace --observe-only --max-concurrent-upgrades 1";
    let objects = documents(&user.run(&format!("install --dry-run {flags}")).ok().stdout);
    let pod = &objects["Deployment/kedge-system/kedge"]["spec"]["template"]["spec"];
    let line = crate::support::each(&pod["containers"][0]["args"], "").join(" ");
    user.run(&line.replace("0.0.0.0", "127.0.0.1")).fails_with("--in-cluster needs a pod");
}

#[test]
fn a_bad_flag_is_refused_before_any_cluster_is_asked() {
    let user = User::offline();
    for flags in [
        "--external-url http://a:1",
        "--external-url https://a:99999",
        "--external-url https://a:1/path",
        "--external-url https://a:1 --replicas 1",
        "--crds-only --image a",
        "--role-arn arn:aws:iam::123456789012:user/a",
        "--resource-tag a",
        "--endpoint-url a",
    ] {
        user.run(&format!("install {flags}")).exits(2);
    }
    user.run("install").fails_with("kubeconfig");
    user.run("install --dry-run --kubeconfig missing").fails_with("kubeconfig");
}

#[test]
fn the_wildcards_of_the_iam_policy_match_only_calls_that_kedge_makes() {
    const LIST: &str = "
import botocore.session, fnmatch, sys
for pattern in sys.argv[1:]:
    service, ending = pattern.lower().split(':')
    names = botocore.session.Session().get_service_model(service).operation_names
    print(*(f'{service}:{it}' for it in names if fnmatch.fnmatchcase(it.lower(), ending)))";
    let user = User::offline();
    let policy = user.run("iam-policy").ok().json();
    let own = policy["Statement"].as_array().unwrap().iter().find(|it| it["Sid"] == "Calls");
    let actions = own.unwrap()["Action"].as_array().unwrap().iter().filter_map(|it| it.as_str());
    let patterns = Vec::from_iter(actions.filter(|it| it.contains('*')));

    let output = user.program("python3").args(["-c", LIST]).args(&patterns).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let matched = String::from_utf8(output.stdout).unwrap();
    assert_eq!(matched.lines().filter(|it| !it.is_empty()).count(), patterns.len());
    let calls = kedge_aws::permissions::calls();
    let spare = matched.split_whitespace().filter(|it| !calls.iter().any(|call| call == it));
    assert_eq!(Vec::from_iter(spare), [""; 0]);
}

#[test]
fn the_iam_policy_can_be_limited_to_the_roles_of_the_maps() {
    let role = "arn:aws:iam::111111111111:role/kedge";
    let policy = User::offline().run(&format!("iam-policy --assume-role {role}")).ok().json();
    let mut statements = policy["Statement"].as_array().unwrap().clone();
    statements.retain(|it| it["Action"].to_string().contains("sts:AssumeRole"));
    assert_eq!(Vec::from_iter(statements.iter().map(|it| &it["Resource"])), [&json!([role])]);
}
