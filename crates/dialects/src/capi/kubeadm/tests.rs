use kedge_api::capi::{ClusterNetwork, SecretKey};
use kedge_plan::Pending;
use kedge_plan::resources::kubeadm::{Cluster, EtcdPlace, Pair, Purpose, TokenText};
use serde_json::{Value, json};

use super::boot::{Boot, Role};
use super::settings::Setting;

const HOSTILE: &str = "it's \"$HOME\" ${#all[@]} {{.ID}} {{{ x }} {% if %} \\{{ \\\n\tgr\u{fc}n: #";

const MEMBERS: [&str; 2] = ["https://192.0.2.21:2379", "https://192.0.2.22:2379"];

fn boot(role: Role, etcd: EtcdPlace, spec: Value) -> Boot {
    let network = json!({
        "pods": {"cidrBlocks": ["10.244.0.0/16", "fd00:1::/56"]},
        "services": {"cidrBlocks": ["10.96.0.0/16", "fd00:2::/112"]},
    });
    let network: ClusterNetwork = serde_json::from_value(network).unwrap();
    let setting =
        Setting { name: "quay".into(), endpoint: "192.0.2.10:6443".into(), network, etcd };
    Boot {
        spec: serde_json::from_value(spec).unwrap(),
        version: "v1.33.4".into(),
        members: MEMBERS.map(String::from).into(),
        knows_provider_id: true,
        setting,
        role,
    }
}

fn vault(_: &SecretKey) -> Pending<Vec<u8>> {
    Ok(HOSTILE.into())
}

fn rendered(boot: &Boot) -> Pending<String> {
    let pair = |it: Purpose| Pair {
        certificate: format!("certificate of {it:?}\n"),
        key: format!("private key of {it:?}\n"),
        flaw: None,
    };
    let pairs = Purpose::ALL.map(|it| (it, pair(it))).into();
    let keys = Cluster { pairs, pin: format!("sha256:{}", "0".repeat(64)), ..Cluster::default() };
    boot.render(&keys, &TokenText::from_seed(b"seed"), &vault)
}

fn parsed(boot: &Boot) -> Value {
    serde_saphyr::from_str(&rendered(boot).unwrap()).unwrap()
}

/// The files but for Kedge's scripts, and then all the other modules.
fn outline(boot: &Boot) -> String {
    let mut modules = parsed(boot);
    let files = modules.as_object_mut().unwrap().remove("write_files").unwrap();
    let shown = files.as_array().unwrap().iter().map(|file| {
        let [path, mode, content] =
            ["path", "permissions", "content"].map(|it| file[it].as_str().unwrap_or_default());
        let content = content.split("\n# ").next().unwrap().trim_end();
        format!("==> {path} {mode}\n{content}\n")
    });
    format!("{}==> modules\n{modules:#}", String::from_iter(shown))
}

/// Sets something of every sort.
fn full() -> Value {
    let node = json!({
        "nodeRegistration": {
            "name": "{{ ds.meta_data[\"local_hostname\"] }}",
            "criSocket": "unix:///run/containerd/containerd.sock",
            "imagePullSerial": false,
            "kubeletExtraArgs": [{"name": "cloud-provider", "value": "external"}],
            "taints": [],
        },
        "patches": {"directory": "/etc/kubernetes/patches"},
        "timeouts": {"etcdAPICallSeconds": 90, "tlsBootstrapSeconds": 400},
    });
    let mut init = node.clone();
    init["skipPhases"] = json!(["addon/kube-proxy"]);
    json!({
        "clusterConfiguration": {
            "apiServer": {
                "certSANs": ["quay.example.com"],
                "extraArgs": [{"name": "audit-log-path", "value": "-"}],
                "extraEnvs": [{"name": "GOGC", "value": "80"}],
                "extraVolumes": [{"name": "logs", "hostPath": "/logs", "mountPath": "/logs"}],
            },
            "caCertificateValidityPeriodDays": 1000,
            "certificateValidityPeriodDays": 100,
            "encryptionAlgorithm": "ECDSA-P256",
            "imageRepository": "registry.example.com/kubernetes",
        },
        "initConfiguration": init,
        "joinConfiguration": node,
        "bootCommands": ["echo early"],
        "preKubeadmCommands": ["echo before"],
        "postKubeadmCommands": ["echo after"],
        "files": [{"path": "/etc/motd", "content": "hello", "permissions": "0644"}],
        "users": [{"name": "ops", "sshAuthorizedKeys": ["ssh-ed25519 AAAA"]}],
        "ntp": {"enabled": true, "servers": ["ntp.example.com"]},
        "diskSetup": {
            "partitions": [{"device": "/dev/sdb", "layout": true}],
            "filesystems": [{"device": "/dev/sdb1", "filesystem": "ext4", "label": "data"}],
        },
        "mounts": [["LABEL=data", "/var/lib/etcd"]],
        "verbosity": 2,
    })
}

#[test]
fn the_first_machine_founds_the_cluster_with_all_of_its_config() {
    insta::assert_snapshot!(outline(&boot(Role::Founder, EtcdPlace::Stacked, full())));
}

#[test]
fn a_control_plane_with_external_etcd_gets_a_client_certificate_and_not_etcds_key() {
    let founder = boot(Role::Founder, EtcdPlace::External, json!({}));
    insta::assert_snapshot!(outline(&founder));
    let later = Boot { role: Role::ControlPlane, ..founder.clone() };
    for machine in [founder, later] {
        assert!(!rendered(&machine).unwrap().contains("private key of Etcd\\n"));
    }
}

#[test]
fn a_later_machine_joins_the_control_plane() {
    let mut later = boot(Role::ControlPlane, EtcdPlace::Stacked, json!({}));
    later.setting.network.api_server_port = Some(8443);
    insta::assert_snapshot!(outline(&later));
}

#[test]
fn a_worker_joins_with_a_token_and_no_key() {
    let spec = json!({"joinConfiguration": full()["joinConfiguration"]});
    let worker = boot(Role::Worker, EtcdPlace::Stacked, spec);
    assert!(!rendered(&worker).unwrap().contains("private key"));
    insta::assert_snapshot!(outline(&worker));
}

#[test]
fn a_member_of_etcd_has_only_etcds_keys_and_asks_its_peers_for_its_place() {
    let spec = json!({"clusterConfiguration": {"etcd": {"local": {"imageTag": "3.5.21-0"}}}});
    let later = boot(Role::Etcd, EtcdPlace::External, spec);
    insta::assert_snapshot!(outline(&later));
    let first = parsed(&Boot { members: Vec::new(), ..later });
    assert_eq!(first["runcmd"], json!(["sh /run/kubeadm/etcd.sh /run/kubeadm/etcd.yaml"]));
    assert!(!first["write_files"][2]["content"].as_str().unwrap().contains('@'));
}

#[test]
fn a_kubeadm_before_1_31_gets_the_older_form_and_nothing_that_it_would_ignore() {
    let old =
        |spec| Boot { version: "v1.30.9".into(), ..boot(Role::Founder, EtcdPlace::Stacked, spec) };
    let flag = json!({"name": "service-account-issuer", "value": "https://example.com"});
    let flags = |flags| old(json!({"clusterConfiguration": {"apiServer": {"extraArgs": flags}}}));
    insta::assert_snapshot!(outline(&flags(json!([flag]))));
    let refusal = |boot: &Boot| rendered(boot).unwrap_err().message().to_owned();
    assert!(refusal(&flags(json!([flag, flag]))).contains("service-account-issuer twice"));
    let timed = old(json!({"initConfiguration": {"timeouts": {"discoverySeconds": 5}}}));
    assert!(refusal(&timed).contains("cannot take timeouts"));
}

#[test]
fn the_users_own_provider_id_stands() {
    let flags = json!([{"name": "provider-id", "value": ""}]);
    let spec = json!({"joinConfiguration": {"nodeRegistration": {"kubeletExtraArgs": flags}}});
    assert!(!rendered(&boot(Role::Worker, EtcdPlace::Stacked, spec)).unwrap().contains("{{"));
}

#[test]
fn only_cloud_inits_own_variables_are_left_to_its_template_engine() {
    let secret = json!({"secret": {"name": "vault", "key": "text"}});
    let spec = json!({
        "files": [{"path": "/a", "content": HOSTILE}, {"path": "/b", "contentFrom": secret}],
        "users": [{"name": "ops", "passwdFrom": secret}],
        "preKubeadmCommands": [HOSTILE, "echo {{ ds.meta_data[\"name\"] }} {{ v1.", "}}"],
    });
    let worker = Boot { knows_provider_id: false, ..boot(Role::Worker, EtcdPlace::Stacked, spec) };
    let text = rendered(&worker).unwrap().replace("{{ ds.meta_data['name'] }}", "NAME");
    assert!(["{{", "{%", "{#"].iter().all(|opening| !text.contains(opening)), "{text}");
    let read: Value = serde_saphyr::from_str(&text).unwrap();
    for place in
        ["/write_files/0/content", "/write_files/1/content", "/users/0/passwd", "/runcmd/0"]
    {
        assert_eq!(read.pointer(place).unwrap(), HOSTILE);
    }
    assert_eq!(read["runcmd"][1], "echo NAME {{ v1.");
}

/// A `kubeadm` that fails twice, and a `sleep` that returns at once, stand in for the real ones.
#[test]
fn a_failed_join_is_tried_again_until_it_works() {
    let stand_ins = r#"
        tries=0
        kubeadm() { tries=$((tries + 1)); echo "kubeadm $1"; [ $tries -gt 2 ]; }
        sleep() { echo "sleep $1"; }
        mkdir() { exit 0; }
    "#;
    let script = format!("{stand_ins}{}", include_str!("retry.sh"));
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", &script, "retry", "kubeadm", "join"]).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed, "kubeadm join\nsleep 5\nkubeadm join\nsleep 10\nkubeadm join\n");
}

#[test]
fn a_joining_kubelet_uses_its_own_api_server_where_kubeadm_has_to_be_told() {
    let gate = |version: &str, gates: Value| {
        let spec = json!({"clusterConfiguration": {"featureGates": gates}});
        let Boot { setting, spec, .. } = boot(Role::Founder, EtcdPlace::Stacked, spec);
        setting.cluster(&spec, version)["featureGates"]["ControlPlaneKubeletLocalMode"].as_bool()
    };
    let gates = ["v1.30.9", "v1.31.0", "v1.32.4", "v1.33.0"].map(|it| gate(it, json!({})));
    assert_eq!(gates, [None, Some(true), Some(true), None]);
    assert_eq!(gate("v1.31.0", json!({"ControlPlaneKubeletLocalMode": false})), Some(false));
}
