//! The driver of add-ons, with the real `helm` and a real API server.

use std::fs;

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::SignedDuration;
use kedge_plan::driver::{Admission, ApiServer, Driver, Observer, Order, Sighting, Token};
use kedge_plan::resources::addons::{Addon, AddonAction, Chart, Published, Source};
use kedge_plan::resources::kubeadm::Cluster;
use kedge_plan::{Access, Fault, ResourceId};
use kedge_testbed::ControlPlane;
use kedge_workload::{HelmProgram, Workload};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

/// It makes up a certificate, and writes much that an API server stores in another way.
const TEMPLATES: &str = r#"
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  annotations:
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostPID: false
      containers:
        - {name: agent, image: "agent:{{ .Values.tag }}", resources: {requests: {cpu: 0.5}}}
      volumes: [{name: tls, secret: {secretName: tls, defaultMode: 0400}}]
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
stringData: {ca.crt: {{ (genCA "agent" 1).Cert | quote }}}
{{- range .Values.extras }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: {{ . }}}
spec: {maxUnavailable: 1}
{{- end }}
"#;

/// Signs in with a ServiceAccount's token.
struct Bearer(ApiServer, String);

#[async_trait::async_trait]
impl Admission for Bearer {
    async fn api_server(&self, _: &Access, _: &ResourceId) -> Sighting<ApiServer> {
        Ok(Some(self.0.clone()))
    }

    async fn token(&self, _: &Access, _: &ResourceId) -> Result<Token, Fault> {
        Ok(Token { text: self.1.clone(), lasts: SignedDuration::from_hours(1) })
    }

    fn distrust(&self, _: &Access) {}
}

#[test]
fn a_chart_is_rendered_once_repaired_without_helm_and_pruned() {
    let (plane, folder) = (ControlPlane::start(), tempfile::tempdir().unwrap());
    let kubectl =
        |line: &str| plane.kubectl(&Vec::from_iter(line.split(' ').chain(["-n", "kube-system"])));
    kubectl("create serviceaccount driver");
    kubectl(
        "create clusterrolebinding driver --clusterrole cluster-admin --serviceaccount kube-system:driver",
    );
    let authority = BASE64_STANDARD.encode(plane.authority());
    let token = kubectl("create token driver").trim().into();
    let workload =
        Workload::new(Arc::new(Bearer(ApiServer { url: plane.url(), authority }, token)));
    let without_helm = workload.clone().with_helm(HelmProgram(folder.path().join("helm")));
    fs::create_dir(folder.path().join("templates")).unwrap();
    fs::write(folder.path().join("templates/all.yaml"), TEMPLATES).unwrap();
    fs::write(folder.path().join("Chart.yaml"), "apiVersion: v2\nname: a\nversion: 1.0.0").unwrap();

    let (runtime, access) = (Runtime::new().unwrap(), Access::default());
    let id = Cluster::id("team", "quay").part::<Addon>("agent");
    let look = || -> Addon { runtime.block_on(workload.observe(&access, &id)).unwrap().unwrap() };
    let run = |driver: &Workload, action: AddonAction| {
        let order = Order { access: &access, id: &id, token: "" };
        runtime.block_on(Driver::<Addon>::execute(driver, order, &action)).map(drop)
    };
    let install = |values: Value| {
        let (release, kubernetes) = ("agent".into(), "v1.33.4".into());
        let reference = folder.path().display().to_string();
        let chart = Some(Chart { release, reference, kubernetes, values, ..Chart::default() });
        AddonAction::Install(Source { version: "1".into(), chart, objects: Vec::new() })
    };
    let first = || install(json!({"tag": "1", "extras": ["dropped", "taken"]}));

    assert_eq!(run(&without_helm, first()).unwrap_err().operation, Addon::FINDING_HELM);
    let broken = run(&workload, install(json!({"extras": "text"}))).unwrap_err();
    assert!(
        broken.operation == Addon::RENDERING && broken.message.contains("all.yaml"),
        "{broken}"
    );
    assert_eq!(look(), Addon::default());

    run(&workload, first()).unwrap();
    let unready = ["DaemonSet kube-system/agent has yet to start its pods".into()].into();
    assert_eq!(Addon { installed: None, ..look() }, Addon { unready, ..Addon::default() });
    assert_eq!(kubectl("get daemonset agent -o jsonpath={..defaultMode}"), "256");
    let certificate = kubectl("get secret tls -o jsonpath={.data}");
    let writes = || plane.audit_log().iter().filter(|it| it.user.ends_with(":driver")).count();
    kubectl("annotate daemonset agent example.com/note=theirs");
    let before = writes();
    run(&workload, first()).unwrap();
    assert_eq!(writes(), before);

    kubectl("delete secret tls");
    kubectl("set image daemonset/agent agent=other");
    assert_eq!(look().drifted, ["Secret kube-system/tls", "DaemonSet kube-system/agent"]);
    run(&without_helm, AddonAction::Apply).unwrap();
    assert_eq!(kubectl("get secret tls -o jsonpath={.data}"), certificate);
    assert_eq!(kubectl("get daemonset agent -o jsonpath={..image}"), "agent:1");

    kubectl("label poddisruptionbudget taken kedge/addon-");
    run(&workload, install(json!({"tag": "2"}))).unwrap();
    assert_eq!((look().dropped.len(), look().drifted.len()), (2, 0));
    run(&workload, AddonAction::Prune).unwrap();
    assert_eq!(kubectl("get poddisruptionbudgets -o jsonpath={.items[*].metadata.name}"), "taken");
    run(&workload, AddonAction::Remove).unwrap();
    assert_eq!(
        (kubectl("get daemonsets,secrets -o name"), look()),
        (String::new(), Addon::default())
    );

    // A manifest is read from a file, and no other file is quoted.
    let read = |name: &str, text: &str| -> Published {
        fs::write(folder.path().join(name), text).unwrap();
        let id = Published::at(&format!("file://{}", folder.path().join(name).display()));
        runtime.block_on(workload.observe(&access, &id)).unwrap().unwrap()
    };
    let bundles = "spec:\n  number: 3\n  versionsBundles:\n  - {kubeVersion: 1.30, flux: {}}\n";
    let Published::Read(found) = read("bundles.yaml", bundles) else { panic!("not read") };
    assert_eq!(found.spec.versions_bundles[0].kube_version, "1.30");
    assert_eq!(read("key", "secret"), Published::Unavailable("it is not such a manifest".into()));
}
