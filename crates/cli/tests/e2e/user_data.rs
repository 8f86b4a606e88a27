//! The user data that instances are given, before the real cloud-init and a real shell.

use std::fs;
use std::process::Output;

use kedge_sim::capi::Eks;
use kedge_sim::workers::Workers;
use serde_json::{Value, json};

use crate::support::User;

const AWKWARD: &str = "it's \"$HOME\" `id` \\ # x: y\n\tgr\u{fc}n \u{85} \u{1f980}\n";

/// `plain`, compressed by gzip, in base64.
const PACKED: &str = "H4sIAAAAAAAAAyvISczMAwDPYiAZBQAAAA==";

/// Every field that goes to cloud-init.
fn common(padding: usize) -> Value {
    json!({
        "files": [
            {"path": "/etc/it's $a gr\u{fc}n", "content": AWKWARD, "permissions": "0640", "append": true},
            {"path": "/secret", "contentFrom": {"secret": {"name": "vault", "key": "awkward"}}},
            {"path": "/packed", "content": PACKED, "encoding": "gzip+base64", "owner": "root:root"},
            {"path": "/padding", "content": "x".repeat(padding)},
        ],
        "users": [{
            "name": "no", "gecos": "Gr\u{fc}n \"$x\"", "groups": "adm, wheel", "homeDir": "/home/no",
            "inactive": true, "lockPassword": false, "passwd": "$6$salt$hash", "shell": "/bin/sh",
            "primaryGroup": "users", "sshAuthorizedKeys": ["ssh-ed25519 AAAA no"],
            "sudo": "ALL=(ALL) NOPASSWD:ALL",
        }],
        "ntp": {"enabled": true, "servers": ["time.example"]},
        "diskSetup": {
            "partitions": [{"device": "/dev/sdb", "layout": true, "overwrite": false, "tableType": "gpt"}],
            "filesystems": [
                {"device": "/dev/sdb", "filesystem": "xfs", "label": "1e3", "partition": "none"},
                {"device": "/dev/sdc", "filesystem": "ext4", "label": "b", "partition": "auto",
                 "overwrite": true, "extraOpts": ["-E", "lazy_itable_init=1"]},
            ],
        },
        "mounts": [["LABEL=1e3", "/data"]],
    })
}

fn run(user: &User, program: &str, arguments: &[&str]) -> Output {
    let output = user.program(program).args(arguments).output();
    output.unwrap_or_else(|error| panic!("{program}: {error}; run the tests with scripts/test"))
}

#[track_caller]
fn printed(output: Output) -> String {
    let (out, err) = (String::from_utf8(output.stdout).unwrap(), output.stderr);
    assert!(output.status.success(), "{out}{}", String::from_utf8_lossy(&err));
    out
}

fn check(user: &User) -> Output {
    run(user, "cloud-init", &["schema", "--config-file", "cloud-config"])
}

/// Checks an instance's cloud-config and its files. Gives its NodeConfig, and what its commands print.
fn boot(user: &User, data: &[u8], padding: usize) -> (Value, String) {
    fs::write(user.path("user-data"), data).unwrap();
    let arguments = ["-c", include_str!("support/boot.py"), "user-data", "cloud-config"];
    let booted: Value = serde_json::from_str(&printed(run(user, "python3", &arguments))).unwrap();
    printed(check(user));
    let files = json!({
        "/etc/it's $a gr\u{fc}n": AWKWARD,
        "/secret": AWKWARD,
        "/packed": "plain",
        "/padding": "x".repeat(padding),
    });
    assert_eq!(booted["files"], files);

    user.write("bootstrap.sh", "printf '%s\\0' \"$@\"");
    let script = booted["script"].as_str().unwrap();
    user.write("script", &script.replace("/etc/eks/bootstrap.sh", "sh bootstrap.sh"));
    let shell = script.lines().next().unwrap().strip_prefix("#!").unwrap();
    (booted["node"].clone(), printed(run(user, shell, &["script"])))
}

#[test]
fn cloud_init_accepts_the_user_data_and_awkward_values_arrive_intact() {
    const PADDING: usize = 20_000;
    let command = format!("printf '%s\\0' '{}'", AWKWARD.replace('\'', r"'\''"));
    let label = "team=gr\u{fc}n,price=\"$5\",it's=`id`";

    let mut script = common(1);
    script["preBootstrapCommands"] = json!([command]);
    script["postBootstrapCommands"] = json!(["printf after"]);
    script["kubeletExtraArgs"] = json!({"node-labels": label});
    script["dockerConfigJson"] = json!({"note": AWKWARD}).to_string().into();
    let mut nodeadm = common(PADDING);
    nodeadm["preNodeadmCommands"] = json!([command]);
    nodeadm["kubelet"] = json!({"flags": [format!("--node-labels={label}")]});
    nodeadm["containerd"] = json!({"config": AWKWARD});

    let eks = Eks::new("tern").with("network", Value::Null);
    let groups =
        [("script", "EKSConfigTemplate", &script), ("nodeadm", "NodeadmConfigTemplate", &nodeadm)];
    let groups = groups.map(|(name, kind, spec)| {
        Workers::new(name, "tern").launching("subnet", ()).booting(kind, spec)
    });
    let manifests = eks.all().into_iter().chain(groups.iter().flat_map(Workers::all));
    let mut objects = Vec::from_iter(manifests.map(|it| json!(it.object())));
    objects.push(json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": "vault", "namespace": "fleet"},
        "stringData": {"awkward": AWKWARD},
    }));
    let user = User::offline();
    user.declare(&objects);
    user.run("apply --sandbox --yes -f app.json").ok();
    let instances = user.rehearsal().instances();
    assert!(instances.iter().all(|it| it.joined));
    let (packed, plain): (Vec<_>, Vec<_>) =
        instances.iter().map(|it| &it.user_data).partition(|it| it.starts_with(b"\x1f\x8b"));

    let (node, said) = boot(&user, packed[0], PADDING);
    assert_eq!(said, format!("{AWKWARD}\0"));
    for field in ["kubelet", "containerd"] {
        assert_eq!(node["spec"][field], nodeadm[field]);
    }

    let (_, said) = boot(&user, plain[0], 1);
    let words = Vec::from_iter(said.split('\0'));
    let given = |option: &str| words[words.iter().position(|it| *it == option).unwrap() + 1];
    assert_eq!([words[0], words[1], words[words.len() - 1]], [AWKWARD, "tern", "after"]);
    assert_eq!(given("--kubelet-extra-args"), format!("--node-labels={label}"));
    assert_eq!(given("--docker-config-json"), script["dockerConfigJson"]);
    assert_eq!(given("--apiserver-endpoint"), node["spec"]["cluster"]["apiServerEndpoint"]);

    user.edit("cloud-config", "\"append\": true", "\"append\": \"$x\"");
    let refusal = check(&user);
    assert!(!refusal.status.success());
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("append"));
}
