//! `kedge anywhere`, and what the other commands make of an EKS Anywhere cluster.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::Value;

use crate::install::Admin;
use crate::support::{CLOSED_PORT, KEDGE, Outcome, Process, User, each, eventually};

const EXAMPLE: &str = include_str!("../../../../examples/anywhere.yaml");
const CREATE: &str = "anywhere create cluster --sandbox -f harbor.yaml";
const KUBECONFIG: &str = "harbor/harbor-eks-a-cluster.kubeconfig";
const CONFIG: &str = "harbor/harbor-eks-a-cluster.yaml";

const PASSWORD: &str = "correct horse";
const AUTHORITY: &str = "-----BEGIN CERTIFICATE-----\nMAA=\n-----END CERTIFICATE-----\n";
const BUNDLE: &str = r#"
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: Bundles
metadata: {name: pinned}
spec:
  versionsBundles:
  - kubeVersion: "1.33"
    eksD: {name: kubernetes-1-33-eks-1, manifestUrl: "https://example.com/kubernetes-1-33.yaml"}
    vSphere: {kubeVip: {uri: "example.com/kube-vip:v1"}, manager: {uri: "example.com/manager:v1"}}
    cilium:
      version: v1.17.0
      cilium: {uri: "example.com/cilium:v1.17.0"}
      operator: {uri: "example.com/operator-generic:v1.17.0"}
      helmChart: {uri: "example.com/charts/cilium:1.17.0"}
"#;

/// Writes the example to `harbor.yaml`, with one control plane machine and one worker.
fn declare(user: &User) {
    let (start, end) = (EXAMPLE.find("  - name: ingress").unwrap(), EXAMPLE.find("---").unwrap());
    user.write("harbor.yaml", &EXAMPLE.replace(&EXAMPLE[start..end], ""));
    user.edit("harbor.yaml", "count: 3", "count: 1");
    user.edit("harbor.yaml", "count: 2", "count: 1");
}

pub fn harbor() -> User {
    let user = User::offline();
    declare(&user);
    user
}

/// Points `harbor.yaml` at a closed port, and gives the arguments that create it for a second.
fn unreachable(user: &User) -> String {
    user.edit("harbor.yaml", "vcenter.example.com", "127.0.0.1:1");
    user.edit("harbor.yaml", "198.51.100.10", "'127.0.0.1:1'");
    format!("create cluster -f harbor.yaml --bundles-override {CLOSED_PORT} --timeout 1s")
}

fn read(user: &User, name: &str) -> String {
    fs::read_to_string(user.path(name)).unwrap()
}

fn names(user: &User, kind: &str) -> Vec<String> {
    let list = user.get(&format!("{kind} -A"));
    each(&list["items"], "/metadata/name").into_iter().map(String::from).collect()
}

fn machines(user: &User) -> usize {
    user.rehearsal().vcenter("vcenter.example.com").vms().len()
}

/// Runs the binary under the name that `eksctl` looks for.
#[track_caller]
fn plugin(user: &User, line: &str) -> Outcome {
    let link = user.path("eksctl-anywhere");
    if !link.exists() {
        symlink(KEDGE, &link).unwrap();
    }
    let mut command = user.program(link.to_str().unwrap());
    command.envs([("REGISTRY_USERNAME", "puller"), ("REGISTRY_PASSWORD", PASSWORD)]);
    Process::start(command.args(line.split(' '))).finish()
}

#[test]
fn a_cluster_is_created_scaled_and_deleted_with_upstreams_verbs_and_files() {
    let user = harbor();
    user.write("bundle.yaml", BUNDLE);
    user.run("anywhere upgrade cluster --sandbox -f harbor.yaml").fails_with("`create cluster`");
    user.run(&format!("{CREATE} --bundles-override harbor.yaml")).fails_with("one Bundles");
    user.run(&format!("{CREATE} --controller-image kedge")).fails_with("with these flags");
    let create = format!("{CREATE} --skip-ip-check --bundles-override bundle.yaml");
    user.run(&create).ok().says(KUBECONFIG).prints("Machine eksa-system/");
    assert_eq!(machines(&user), 2);

    let mode = fs::metadata(user.path(KUBECONFIG)).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
    let yaml = |text: &str| serde_saphyr::from_str::<Value>(text).unwrap();
    let kubeconfig = yaml(&read(&user, KUBECONFIG));
    assert_eq!(kubeconfig["clusters"][0]["cluster"]["server"], "https://198.51.100.10:6443");
    assert_eq!(yaml(&user.run("kubeconfig harbor").ok().stdout), kubeconfig);
    let written = read(&user, CONFIG);
    assert!(written.contains("skip-ip-check") && written.contains("name: pinned"), "{written}");

    // The written config says what was applied, and creating again only resumes.
    let plan = user.run(&format!("anywhere upgrade plan cluster -f {CONFIG} -o json")).ok().json();
    assert_eq!(plan["steps"], Value::Array(Vec::new()));
    user.run(CREATE).ok().says("the override pinned stays");

    // A cluster that has been ready is not for `create` to change, even while it is blocked.
    let wrong = "  eksaVersion: v9.9.9\n  clusterNetwork:";
    user.write("wrong.yaml", &read(&user, "harbor.yaml").replace("  clusterNetwork:", wrong));
    user.run("anywhere upgrade cluster -f wrong.yaml").exits(3).prints("bundle-unavailable");
    user.run(CREATE).exits(1).says("use `upgrade cluster`");
    let flags = "-w none --skip-validations=pod-disruption --per-machine-wait-timeout 10m0s";
    user.run(&format!("anywhere upgrade cluster -f harbor.yaml {flags}"))
        .ok()
        .says("the override pinned stays")
        .says("--skip-validations has no effect");
    user.write("more.yaml", &read(&user, "harbor.yaml").replace("name: apps", "name: more"));
    user.run("anywhere upgrade plan cluster -f more.yaml").ok().prints("~ Cluster default/harbor");

    user.edit("harbor.yaml", "apps\n    count: 1", "apps\n    count: 2");
    user.run(CREATE).exits(1).says("use `upgrade cluster`");
    user.run("anywhere upgrade plan cluster -f harbor.yaml").ok().prints("harbor-apps");
    assert_eq!(machines(&user), 2);
    // As if a real cluster of that name had been made from this folder.
    user.write(KUBECONFIG, "real");
    plugin(&user, "upgrade cluster -f harbor.yaml -v 1")
        .ok()
        .says("not from a rehearsal")
        .says("INFO");
    assert_eq!((machines(&user), read(&user, KUBECONFIG)), (3, "real".into()));

    plugin(&user, "delete cluster harbour").fails_with("there is no Cluster harbour");
    plugin(&user, "delete cluster harbor --bundles-override bundle.yaml -w none")
        .ok()
        .says("Deleted: 4 objects");
    assert_eq!((machines(&user), names(&user, "clusters")), (0, Vec::new()));
    assert_eq!(names(&user, "bundles"), ["pinned"]);
    plugin(&user, "delete cluster -f harbor.yaml").fails_with("there is no Cluster harbor");
}

#[test]
fn every_command_takes_a_cluster_and_its_parts_as_one_and_apart_from_others() {
    let user = harbor();
    user.run("apply --sandbox -f harbor.yaml").ok();
    for scope in ["", "harbor", "-n default"] {
        let tree = user.run(&format!("status {scope}")).ok().stdout;
        let roots = tree.lines().filter(|line| line.starts_with(char::is_alphabetic));
        assert_eq!(roots.count(), 1, "{tree}");
        assert!(tree.starts_with("Cluster default/harbor"), "{tree}");
        assert_eq!(tree.matches("─ Machine eksa-system/").count(), 2, "{tree}");
    }
    let named = |line: &str| user.run(&format!("get {line} -o name")).ok().stdout;
    assert_eq!(named("clusters -A"), "cluster.anywhere.eks.amazonaws.com/harbor\n");
    assert_eq!(named("clusters -n eksa-system"), "cluster.cluster.x-k8s.io/harbor\n");
    user.run("get kcp -n eksa-system").ok().prints("INITIALIZED");
    for part in ["cluster", "kcp"] {
        let line = format!("delete {part} harbor -n eksa-system");
        user.run(&line).fails_with("is part of Cluster default/harbor");
    }

    // It shares two configs, and gets no machine while its OIDCConfig is missing.
    let head = "name: dock\nspec:\n  managementCluster: {name: harbor}\n  \
                identityProviderRefs: [{kind: OIDCConfig, name: missing}]";
    let dock = read(&user, "harbor.yaml").replacen("name: harbor\nspec:", head, 1);
    user.write("dock.yaml", &dock.replace("harbor-workers", "dock").replace(".100.10", ".100.11"));
    user.run("anywhere create cluster -f dock.yaml").exits(3).prints("OIDCConfig");
    // It has never been ready, so `create` takes a correction, but none to what it shares.
    user.edit("dock.yaml", "name: missing", "name: absent");
    user.run("anywhere create cluster -f dock.yaml").exits(3).prints("absent");
    user.edit("dock.yaml", "vcenter.example.com", "other.example.com");
    for verb in ["create", "upgrade"] {
        let line = format!("anywhere {verb} cluster -f dock.yaml");
        user.run(&line).exits(1).says("which Cluster default/harbor uses too");
    }
    user.run("anywhere delete cluster harbor").fails_with("manages Cluster default/dock");
    user.run("anywhere delete cluster dock").ok().says("Deleted: 2 objects");
    assert_eq!(names(&user, "vspheremachineconfigs"), ["harbor-control", "harbor-workers"]);
    assert_eq!(machines(&user), 2);

    user.run("delete cluster harbor").ok();
    assert_eq!(machines(&user), 0);
}

#[test]
fn only_under_eksctls_name_is_a_real_cloud_changed_unasked() {
    let user = harbor();
    let line = unreachable(&user);
    let mirror = "registryMirrorConfiguration: {endpoint: 127.0.0.1, authenticate: true}";
    user.edit("harbor.yaml", "  clusterNetwork:", &format!("  {mirror}\n  clusterNetwork:"));
    user.run(&format!("anywhere {line}")).exits(1).says("needs --yes");
    assert!(!user.path("state").exists() && !user.path("harbor").exists());

    let outcome = plugin(&user, &line).exits(3);
    assert_eq!(names(&user, "secrets"), ["registry-credentials"]);
    assert_eq!(
        user.get("cluster harbor")["metadata"]["annotations"]["kedge/bundles-url"],
        CLOSED_PORT
    );
    let shown = format!("{outcome}{}", read(&user, CONFIG));
    assert!(!shown.contains(PASSWORD) && !shown.contains("kind: Secret"), "{shown}");

    // A second cluster does not change the login that the first pulls with.
    let dock = read(&user, "harbor.yaml").replacen("name: harbor\nspec:", "name: dock\nspec:", 1);
    user.write("dock.yaml", &dock);
    let login = [("REGISTRY_USERNAME", Some("puller")), ("REGISTRY_PASSWORD", Some("mistyped"))];
    user.run_with(&login, "anywhere create cluster -f dock.yaml --yes --timeout 1s")
        .exits(1)
        .says("registry-credentials, which Cluster default/harbor uses too");

    // Upstream's flow without the internet: a certificate in a file, and paths from this folder.
    user.write("bundle.yaml", &BUNDLE.replace("https://example.com/", "downloads/"));
    let line = format!("anywhere {} --yes", line.replace(CLOSED_PORT, "bundle.yaml"));
    let authority = [("EKSA_REGISTRY_MIRROR_CA", Some("ca.pem"))];
    user.run_with(&authority, &line).exits(1).says("cannot read ca.pem");
    user.write("ca.pem", AUTHORITY);
    for variables in [&authority[..], &[]] {
        user.run_with(variables, &line).exits(3);
        let mirror = &user.get("cluster harbor")["spec"]["registryMirrorConfiguration"];
        assert_eq!(mirror["caCertContent"], AUTHORITY);
    }
    let bundles = user.get("bundles pinned -n eksa-system");
    let path = bundles["spec"]["versionsBundles"][0]["eksD"]["manifestUrl"].as_str().unwrap();
    assert!(path.starts_with('/') && path.ends_with("/downloads/kubernetes-1-33.yaml"), "{path}");
}

#[test]
fn a_management_cluster_is_given_vcenters_password_only_if_it_has_none() {
    let admin = Admin::new();
    admin.install("--crds-only").ok();
    declare(&admin.user);
    let line = format!("anywhere {} --kubeconfig kube --yes", unreachable(&admin.user));
    for password in ["first", "mistyped"] {
        let login =
            [("EKSA_VSPHERE_USERNAME", Some("kedge")), ("EKSA_VSPHERE_PASSWORD", Some(password))];
        admin.user.run_with(&login, &line).exits(3);
        let secret = admin.get("secret vsphere-credentials -n eksa-system");
        assert_eq!(secret["data"]["password"], "Zmlyc3Q=");
    }

    let limited =
        [("EKSA_VSPHERE_CP_USERNAME", Some("reader")), ("EKSA_VSPHERE_CP_PASSWORD", Some("own"))];
    admin.user.run_with(&limited[..1], &line).exits(1).says("set both");
    admin.user.run_with(&limited, &line).exits(3);
    let data = &admin.get("secret vsphere-credentials -n eksa-system")["data"];
    assert_eq!([&data["password"], &data["passwordCP"]], ["Zmlyc3Q=", "b3du"]);
}

#[test]
fn on_an_api_server_a_cluster_is_created_scaled_past_a_broken_annotation_and_deleted() {
    let admin = Admin::new();
    let user = &admin.user;
    admin.install("").ok();
    declare(user);
    user.write("empty.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: empty}}");
    user.run("apply --sandbox --kubeconfig kube -f empty.yaml").ok();
    let own = admin.plane.service_account_kubeconfig("kedge-system", "kedge");
    let start = || user.controller(&format!("--kubeconfig {}", own.display()));
    let controller = start();

    user.run(&format!("{CREATE} --kubeconfig kube")).ok().says("another process runs the engine");
    assert!(read(user, KUBECONFIG).contains("client-key-data"));
    let machines = || admin.kubectl("get machines -n eksa-system -o name");
    let first = machines();
    assert_eq!(first.lines().count(), 2);
    controller.signal("TERM").ok();

    // An export that is applied leaves its resourceVersion in kubectl's annotation.
    let apply = |manifests: &str| admin.plane.try_kubectl(&["apply", "-f", "-"], manifests);
    apply(&read(user, "harbor.yaml")).unwrap();
    apply(&admin.kubectl("get clusters.anywhere.eks.amazonaws.com harbor -o yaml")).unwrap();
    let scaled = read(user, "harbor.yaml").replace("apps\n    count: 1", "apps\n    count: 2");
    assert!(apply(&scaled).unwrap_err().contains("must be specified for an update"));
    let _controller = start();
    eventually("the repair", || apply(&scaled).ok());
    let all = eventually("a new worker", || Some(machines()).filter(|it| it.lines().count() == 3));
    assert!(first.lines().all(|it| all.contains(it)), "{all}");

    user.run("anywhere delete cluster harbor --kubeconfig kube").ok();
    assert_eq!(admin.kubectl("get kedge,secrets -n eksa-system -o name"), "");
}

#[test]
fn a_generated_config_passes_every_check_whatever_its_name_looks_like() {
    let user = User::offline();
    user.write("new.yaml", &plugin(&user, "generate clusterconfig 123 -p vsphere").ok().stdout);
    user.run("validate -f new.yaml").ok().prints("5 objects: 0 errors, 0 warnings");
    user.write("harbor.yaml", EXAMPLE);
    user.run(&format!("{CREATE} -f new.yaml")).fails_with("and this has 2");
    let plan = user.run("plan --sandbox -f new.yaml -o json").ok().json();
    assert!(!each(&plan["waits"], "/cause/actor").contains(&"user"), "{plan:#}");

    let generate = |line: &str| user.run(&format!("anywhere generate {line}"));
    generate("clusterconfig a -p docker").fails_with("use -p vsphere");
    generate("clusterconfig a\"b -p vsphere").fails_with("lower-case letters");
    generate(&format!("clusterconfig {} -p vsphere", "a".repeat(36)))
        .fails_with("shorten it to 35");
    generate("support-bundle -f new.yaml --since 1h").fails_with("cannot use the kubeconfig");
}
