use std::collections::BTreeMap;

use kedge_api::Object;
use kedge_api::load::{self, Source};
use kedge_plan::resources::addons::{Cilium, Image};

use super::*;
use crate::anywhere::installed::{Stored, labels_for};

const EVERYTHING: &str = include_str!("everything.yaml");

fn release(minor: &str) -> (Minor, Release) {
    let image =
        |tag: &str| Image { repository: "registry.example.com/distro".into(), tag: tag.into() };
    let [version, chart, agent, operator, pause, cloud_controller] = Default::default();
    let release = Release {
        name: format!("distro-{minor}"),
        kubernetes: image(&format!("v{minor}.4")),
        etcd: image("v3.5.21"),
        coredns: image("v1.12.1"),
        kube_vip: "registry.example.com/kube-vip:v0.9.2".into(),
        cilium: Cilium { version, chart, agent, operator },
        pause,
        cloud_controller,
    };
    (Minor::parse(minor).unwrap(), release)
}

fn parts(text: &str) -> Vec<Part> {
    let loaded = load::load(&[Source::bytes("in.yaml", text)], &load::Options::default());
    assert_eq!(loaded.findings, []);
    let objects = BTreeMap::from_iter(loaded.objects.iter().map(|it| (it.key(), it.clone())));
    let config = Config::read(&loaded.objects[0], &objects).unwrap();
    let releases = BTreeMap::from(["1.32", "1.33", "1.34"].map(release));
    expand(&config, |minor| Ok(&releases[&minor]))
}

fn object(part: &Part) -> Object {
    let labels = labels_for(&part_key::<ClusterSpec>("wharf"));
    let wanted = part.renewed(&labels).unwrap();
    let mut object = Object::named(&part.key, &wanted.api_version);
    object.metadata.annotations = wanted.annotations.value.into();
    object.metadata.labels = wanted.labels.value.into();
    Object { body: wanted.fields.value, ..object }
}

/// The parts that an edit makes or changes: those whose form it changes, and then the others.
fn touched(from: &str, to: &str) -> [Vec<String>; 2] {
    assert!(EVERYTHING.contains(from), "the fixture has no {from:?}");
    let before = parts(EVERYTHING);
    let mut touched = [Vec::new(), Vec::new()];
    for part in parts(&EVERYTHING.replacen(from, to, 1)) {
        let old = before.iter().find(|it| it.key == part.key);
        let name = match old {
            Some(_) => format!("{} {}", part.key.kind, part.key.name),
            None => format!("new {}", part.key.kind),
        };
        if old.is_none_or(|old| object(old) != object(&part)) {
            touched[usize::from(old.is_some_and(|old| old.form == part.form))].push(name);
        }
    }
    touched
}

/// The names of templates are in here too. If one changes, every installed cluster rolls.
#[test]
fn every_field_reaches_its_part() {
    let shown = parts(EVERYTHING).into_iter().map(|part| {
        let mut object = object(&part);
        object.metadata.labels.clear();
        let mut value = json!(object);
        value.sort_all_objects();
        serde_saphyr::to_string(&value).unwrap()
    });
    insta::assert_snapshot!(Vec::from_iter(shown).join("---\n"));
}

#[test]
fn every_part_passes_the_checks_of_its_kind() {
    let stacked = EVERYTHING.replacen(
        "  externalEtcdConfiguration:\n    count: 3\n    machineGroupRef: {kind: VSphereMachineConfig, name: plain}\n",
        "",
        1,
    );
    assert_ne!(stacked, EVERYTHING);
    for part in [EVERYTHING, &stacked].into_iter().flat_map(parts) {
        let source = Source::bytes("part.json", json!(object(&part)).to_string());
        assert_eq!(load::load(&[source], &load::Options::default()).findings, [], "{}", part.key);
    }
}

#[test]
fn counts_labels_taints_and_the_thumbprint_replace_no_machine() {
    for (from, to, part) in [
        ("count: 3", "count: 5", "KubeadmControlPlane wharf"),
        ("{tier: control}", "{tier: core}\n    taints: []", "KubeadmControlPlane wharf"),
        ("work: batch}", "work: night}", "MachineDeployment wharf-batch"),
        ("effect: NoSchedule", "effect: NoExecute", "MachineDeployment wharf-batch"),
        ("maxCount: 5", "maxCount: 9", "MachineDeployment wharf-batch"),
        ("maxUnhealthy: 2", "maxUnhealthy: 3", "MachineHealthCheck wharf-batch-worker-unhealthy"),
        ("00:11:22", "FF:11:22", "VSphereCluster wharf"),
    ] {
        assert_eq!(touched(from, to), [vec![], vec![part]], "{to}");
    }
}

#[test]
fn a_change_of_form_reaches_only_the_groups_that_have_it() {
    let batch = "MachineDeployment wharf-batch";
    for (from, to, parts) in [
        ("numCPUs: 16", "numCPUs: 8", vec!["new VSphereMachineTemplate", batch]),
        ("maxPods: 50", "maxPods: 60", vec!["new KubeadmConfigTemplate", batch]),
        ("time.example", "clock.example", vec!["new KubeadmConfigTemplate", batch]),
        ("[api.example.com]", "[k8s.example.com]", vec!["KubeadmControlPlane wharf"]),
        ("Claim: email", "Claim: sub", vec!["KubeadmControlPlane wharf"]),
        ("first-password", "second-password", vec!["Secret wharf-host-files"]),
        (
            "\"1.33\"",
            "\"1.34\"",
            vec![
                "EtcdCluster wharf-etcd",
                "KubeadmControlPlane wharf",
                "MachineDeployment wharf-md-0",
            ],
        ),
    ] {
        assert_eq!(touched(from, to), [parts, vec![]], "{to}");
    }
}

#[test]
fn the_password_of_a_proxy_is_only_in_the_secret() {
    let parts = parts(&EVERYTHING.replace("http://proxy", "http://me:hunter2@proxy"));
    assert!(parts.iter().all(|part| !json!(object(part)).to_string().contains("hunter2")));
    let secret = object(parts.iter().find(|it| it.key == secret_key("wharf")).unwrap());
    assert!(secret.body["data"]["http-proxy.conf"].is_string());
}

#[test]
fn a_form_that_another_release_wrote_stays_and_one_that_was_edited_does_not() {
    let key = part_key::<KubeadmControlPlaneSpec>("wharf");
    let ours = parts(EVERYTHING).into_iter().find(|it| it.key == key).unwrap();
    let mut theirs = ours.clone();
    let commands = "/kubeadmConfigSpec/preKubeadmCommands";
    *theirs.form.as_mut().unwrap().spec.pointer_mut(commands).unwrap() = json!(["true"]);

    let mut stored = Stored::of(&object(&theirs));
    assert!(ours.is_installed_as(&stored));
    let kept = ours.kept(&[].into(), &stored, false);
    assert_eq!(kept.fields.value, object(&theirs).body);

    stored.spec["version"] = "v1.34.0".into();
    assert!(!ours.is_installed_as(&stored));
}

/// A field of the VMs of the group `batch`, after an edit.
fn of_batch(from: &str, to: &str, field: &str) -> Value {
    assert!(EVERYTHING.contains(from), "the fixture has no {from:?}");
    let parts = parts(&EVERYTHING.replacen(from, to, 1));
    let mut templates = parts.iter().filter(|it| it.key.kind == "VSphereMachineTemplate");
    let template = templates.find(|it| it.key.name.starts_with("wharf-batch")).unwrap();
    object(template).spec()["template"]["spec"][field].clone()
}

#[test]
fn the_pool_of_a_failure_domain_is_below_that_of_its_cluster() {
    for (pool, path) in [
        ("Resources", "West/Resources"),
        ("web", "West/Resources/web"),
        ("Resources/web", "West/Resources/web"),
        ("/A/host/East/Resources", "/A/host/East/Resources"),
    ] {
        let edit = format!("resourcePool: {pool},");
        assert_eq!(of_batch("resourcePool: Resources,", &edit, "resourcePool"), path);
    }
}

#[test]
fn no_machine_has_less_memory_than_kubeadm_needs() {
    assert_eq!(of_batch("memoryMiB: 65536", "memoryMiB: 1024", "memoryMiB"), 2048);
}
