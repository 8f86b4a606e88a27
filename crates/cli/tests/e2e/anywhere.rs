//! `kedge anywhere`, and what the other commands make of an EKS Anywhere cluster.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::Value;

use crate::support::{KEDGE, Outcome, Process, User, each};

const EXAMPLE: &str = include_str!("../../../../examples/anywhere.yaml");
const CREATE: &str = "anywhere create cluster --sandbox -f harbor.yaml";
const KUBECONFIG: &str = "harbor/harbor-eks-a-cluster.kubeconfig";
const CONFIG: &str = "harbor/harbor-eks-a-cluster.yaml";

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

/// A user whose `harbor.yaml` is the example, with one machine in each group.
fn harbor() -> User {
    let user = User::offline();
    user.write("harbor.yaml", EXAMPLE);
    user.edit("harbor.yaml", "count: 3", "count: 1");
    user.edit("harbor.yaml", "count: 2", "count: 1");
    user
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
    Process::start(user.program(link.to_str().unwrap()).args(line.split(' '))).finish()
}

#[test]
fn a_cluster_is_created_scaled_and_deleted_with_upstreams_verbs_and_files() {
    let user = harbor();
    user.run("anywhere upgrade cluster --sandbox -f harbor.yaml").fails_with("`create cluster`");
    user.run(&format!("{CREATE} --skip-ip-check")).ok().says(KUBECONFIG).prints("Machine eksa-");
    assert_eq!(machines(&user), 3);

    let mode = fs::metadata(user.path(KUBECONFIG)).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
    let yaml = |text: &str| serde_saphyr::from_str::<Value>(text).unwrap();
    let kubeconfig = yaml(&read(&user, KUBECONFIG));
    assert_eq!(kubeconfig["clusters"][0]["cluster"]["server"], "https://198.51.100.10:6443");
    assert_eq!(yaml(&user.run("kubeconfig harbor").ok().stdout), kubeconfig);
    assert!(read(&user, CONFIG).contains("skip-ip-check"));

    // The written config says the same as the user's, and creating again only resumes.
    let plan = user.run(&format!("anywhere upgrade plan cluster -f {CONFIG} -o json")).ok().json();
    assert_eq!(plan["steps"], Value::Array(Vec::new()));
    user.run(CREATE).ok();

    user.edit("harbor.yaml", "apps\n    count: 1", "apps\n    count: 2");
    user.run(CREATE).fails_with("use `upgrade cluster`");
    user.run("anywhere upgrade plan cluster -f harbor.yaml").ok().prints("harbor-apps");
    assert_eq!(machines(&user), 3);
    // As if a real cluster of that name had been made from this folder.
    user.write(KUBECONFIG, "real");
    plugin(&user, "upgrade cluster -f harbor.yaml -v 1").ok().says("not from a rehearsal");
    assert_eq!((machines(&user), read(&user, KUBECONFIG)), (4, "real".into()));

    plugin(&user, "delete cluster harbor").ok().says("Deleted: 4 objects");
    assert_eq!(machines(&user), 0);
    user.run("status").ok().says("no managed objects");
    plugin(&user, "delete cluster -f harbor.yaml").ok().says("Nothing to delete");
}

#[test]
fn the_cluster_and_its_parts_in_another_namespace_are_one_cluster_to_every_command() {
    let user = harbor();
    user.run("apply --sandbox -f harbor.yaml").ok();
    for scope in ["", "harbor", "-n default"] {
        let tree = user.run(&format!("status {scope}")).ok().stdout;
        let roots = tree.lines().filter(|line| line.starts_with(char::is_alphabetic));
        assert_eq!(roots.count(), 1, "{tree}");
        assert!(tree.starts_with("Cluster default/harbor"), "{tree}");
        assert_eq!(tree.matches("─ Machine eksa-system/").count(), 3, "{tree}");
    }
    let named = |line: &str| user.run(&format!("get {line} -o name")).ok().stdout;
    assert_eq!(named("clusters -A"), "cluster.anywhere.eks.amazonaws.com/harbor\n");
    assert_eq!(named("clusters -n eksa-system"), "cluster.cluster.x-k8s.io/harbor\n");
    user.run("get kcp -n eksa-system").ok().prints("INITIALIZED");

    for part in ["cluster", "kcp"] {
        let line = format!("delete {part} harbor -n eksa-system");
        user.run(&line).fails_with("is part of Cluster default/harbor");
    }
    user.run("delete cluster harbor").ok();
    assert_eq!(machines(&user), 0);
}

#[test]
fn deleting_a_cluster_spares_the_configs_of_another_and_waits_for_those_it_manages() {
    let user = harbor();
    let text = read(&user, "harbor.yaml");
    let dock = text.split("---").last().unwrap().to_owned();
    let cluster = text[text.find("apiVersion").unwrap()..].split("---").next().unwrap();
    let cluster = cluster
        .replace(
            "  name: harbor\nspec:",
            "  name: dock\nspec:\n  managementCluster: {name: harbor}",
        )
        .replace("198.51.100.10", "198.51.100.11")
        .replace("harbor-workers", "dock-workers");
    user.write(
        "dock.yaml",
        &format!("{cluster}---{}", dock.replace("harbor-workers", "dock-workers")),
    );
    user.run("anywhere create cluster --sandbox -f harbor.yaml -f dock.yaml").fails_with("has 2");
    user.run("apply --sandbox -f harbor.yaml -f dock.yaml").ok();

    user.run("anywhere delete cluster harbor").fails_with("manages Cluster default/dock");
    user.run("anywhere delete cluster dock").ok();
    assert_eq!(names(&user, "vspheremachineconfigs"), ["harbor-control", "harbor-workers"]);
    assert_eq!(names(&user, "vspheredatacenterconfigs"), ["harbor"]);
    assert_eq!(machines(&user), 3);
}

#[test]
fn a_bundle_from_a_file_is_stored_and_stays_when_the_flag_is_left_out() {
    let user = harbor();
    user.write("bundle.yaml", BUNDLE);
    user.run(&format!("{CREATE} --bundles-override harbor.yaml"))
        .fails_with("one Bundles manifest");
    user.run(&format!("{CREATE} --bundles-override bundle.yaml")).ok();
    assert_eq!(names(&user, "bundles"), ["pinned"]);
    user.run("anywhere upgrade cluster -f harbor.yaml").ok().says("spec.bundlesRef stays");
    let reference = &user.get("cluster harbor")["spec"]["bundlesRef"];
    assert_eq!([&reference["namespace"], &reference["name"]], ["eksa-system", "pinned"]);
}

#[test]
fn a_generated_config_passes_every_check_whatever_its_name_looks_like() {
    let user = User::offline();
    user.write("new.yaml", &plugin(&user, "generate clusterconfig 123 -p vsphere").ok().stdout);
    user.run("validate -f new.yaml").ok().prints("5 objects: 0 errors, 0 warnings");
    let plan = user.run("plan --sandbox -f new.yaml -o json").ok().json();
    assert!(!each(&plan["waits"], "/cause/actor").contains(&"user"), "{plan:#}");

    let generate = |line: &str| user.run(&format!("anywhere generate {line}"));
    generate("clusterconfig a -p docker").fails_with("use -p vsphere");
    generate("clusterconfig a\"b -p vsphere").fails_with("lower-case letters");
    generate(&format!("clusterconfig {} -p vsphere", "a".repeat(36)))
        .fails_with("shorten it to 35");
    generate("support-bundle -f new.yaml --since 1h").fails_with("not supported yet");
}
