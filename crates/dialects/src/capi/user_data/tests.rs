use std::io::Read;
use std::process::Command;

use flate2::read::GzDecoder;

use super::packing::LONGEST;
use super::*;

const HOSTILE: &str =
    "it's \"$HOME\" `id` \\ # x: y\n--==KEDGE==--\n\tgr\u{fc}n \u{85}\u{7f} \u{1f980}";

const TERN: Destination = Destination {
    name: "tern",
    endpoint: "https://tern.example",
    certificate_authority: "Q0E=",
    service_cidr: "172.20.0.0/16",
};

fn script(config: Value) -> Bootstrap {
    Bootstrap::Script(serde_json::from_value(config).unwrap())
}

fn nodeadm(config: Value) -> Bootstrap {
    Bootstrap::Nodeadm(serde_json::from_value(config).unwrap())
}

fn vault(secret: &SecretKey) -> Pending<Vec<u8>> {
    Ok(if secret.key == "binary" { vec![0xff, 0] } else { b"hunter2\n".into() })
}

fn rendered(config: &Bootstrap, to: &Destination) -> UserData {
    config.user_data(to, &vault).unwrap()
}

/// The body of each MIME part, by its type.
fn parts(data: &UserData) -> Vec<(String, String)> {
    let text = std::str::from_utf8(data.reveal()).unwrap();
    assert!(text.is_ascii());
    let parts = text.strip_suffix("\n--==KEDGE==--\n").unwrap().split("\n--==KEDGE==\n").skip(1);
    let part = |part: &str| {
        let (head, body) = part.split_once("\n\n").unwrap();
        let kind = head.lines().next().unwrap().strip_prefix("Content-Type: ").unwrap();
        let decoded = || String::from_utf8(BASE64_STANDARD.decode(body).unwrap()).unwrap();
        (kind.to_owned(), if head.contains("base64") { decoded() } else { body.to_owned() })
    };
    parts.map(part).collect()
}

fn parsed(yaml: &str) -> Value {
    serde_saphyr::from_str(yaml).unwrap()
}

/// The arguments that a shell gives the command of a config.
fn arguments(mut config: Value, to: &Destination) -> Vec<String> {
    config["boostrapCommandOverride"] = "printf '%s\\0'\n".into();
    let commands = &parsed(&parts(&rendered(&script(config), to))[0].1)["runcmd"];
    let output = Command::new("sh").args(["-c", commands[0].as_str().unwrap()]).output().unwrap();
    String::from_utf8(output.stdout).unwrap().split_terminator('\0').map(Into::into).collect()
}

#[test]
fn the_script_gets_each_value_as_one_argument() {
    let config = json!({
        "kubeletExtraArgs": {"node-labels": HOSTILE, "v": "2"},
        "containerRuntime": "containerd",
        "useMaxPods": false,
        "apiRetryAttempts": 5,
        "pauseContainer": {"accountNumber": "602401143452", "version": "3.9"},
        "dockerConfigJson": HOSTILE,
    });
    let expected = format!(
        "tern|--apiserver-endpoint|https://tern.example|--b64-cluster-ca|Q0E=|--dns-cluster-ip|\
         172.20.0.10|--kubelet-extra-args|--node-labels={HOSTILE} --v=2|--container-runtime|\
         containerd|--use-max-pods|false|--aws-api-retry-attempts|5|--pause-container-account|\
         602401143452|--pause-container-version|3.9|--docker-config-json|{HOSTILE}"
    );
    assert_eq!(arguments(config, &TERN).join("|"), expected);

    let ipv6 = arguments(json!({}), &Destination { service_cidr: "fd12:3456::/108", ..TERN });
    let expected = "fd12:3456::a --ip-family ipv6 --service-ipv6-cidr fd12:3456::/108";
    assert_eq!(ipv6[6..].join(" "), expected);
}

#[test]
fn cloud_init_reads_back_every_field_as_it_was_written() {
    let from = |key| json!({"secret": {"name": "vault", "key": key}});
    let config = script(json!({
        "preBootstrapCommands": [HOSTILE],
        "postBootstrapCommands": ["yes"],
        "files": [
            {"path": HOSTILE, "content": HOSTILE, "permissions": "0640", "append": true},
            {"path": "/key", "contentFrom": from("text"), "owner": "root:root"},
            {"path": "/blob", "contentFrom": from("binary"), "encoding": "gzip"},
        ],
        "users": [{"name": "no", "gecos": HOSTILE, "passwdFrom": from("text"), "lockPassword": false}],
        "ntp": {"enabled": true, "servers": ["time.example"]},
        "diskSetup": {
            "partitions": [{"device": "/dev/sdb", "layout": true, "tableType": "gpt"}],
            "filesystems": [{"device": "/dev/sdb", "filesystem": "xfs", "label": "1e3"}],
        },
        "mounts": [["LABEL=1e3", "/data"]],
    }));
    let data = rendered(&config, &TERN);
    let [(kind, body)] = &parts(&data)[..] else { panic!("one part is expected") };
    assert_eq!((kind.as_str(), body.lines().next()), ("text/cloud-config", Some("#cloud-config")));
    let join = "/etc/eks/bootstrap.sh tern --apiserver-endpoint https://tern.example \
                --b64-cluster-ca Q0E= --dns-cluster-ip 172.20.0.10";
    let expected = json!({
        "runcmd": [HOSTILE, join, "yes"],
        "write_files": [
            {"path": HOSTILE, "content": HOSTILE, "permissions": "0640", "append": true},
            {"path": "/key", "content": "hunter2\n", "owner": "root:root"},
            {"path": "/blob", "content": "/wA=", "encoding": "gzip+base64"},
        ],
        "users": [{"name": "no", "gecos": HOSTILE, "passwd": "hunter2", "lock_passwd": false}],
        "ntp": {"enabled": true, "servers": ["time.example"]},
        "disk_setup": {"/dev/sdb": {"layout": true, "table_type": "gpt"}},
        "fs_setup": [{"device": "/dev/sdb", "filesystem": "xfs", "label": "1e3"}],
        "mounts": [["LABEL=1e3", "/data"]],
    });
    assert_eq!(parsed(body), expected);
    assert!(!format!("{data:?} {:?}", config.resolved(&vault)).contains("hunter2"));
}

#[test]
fn nodeadm_gets_the_cluster_and_the_commands_cannot_end_their_part() {
    let mut spec = json!({
        "kubelet": {"flags": [HOSTILE], "config": {"maxPods": 58}},
        "containerd": {"config": HOSTILE, "baseRuntimeSpec": {"process": {"cwd": "/"}}},
        "featureGates": {"InstanceIdNodeName": true},
    });
    let mut config = spec.clone();
    config["preNodeadmCommands"] = json!(["true\n--==KEDGE==\n", "date"]);
    config["ntp"] = json!({"enabled": false});
    let (kinds, bodies): (Vec<_>, Vec<_>) =
        parts(&rendered(&nodeadm(config), &TERN)).into_iter().unzip();

    assert_eq!(kinds, ["application/node.eks.aws", "text/cloud-config", "text/x-shellscript"]);
    spec["cluster"] = json!({
        "name": "tern",
        "apiServerEndpoint": "https://tern.example",
        "certificateAuthority": "Q0E=",
        "cidr": "172.20.0.0/16",
    });
    assert_eq!(parsed(&bodies[0])["spec"], spec);
    assert_eq!(parsed(&bodies[1]), json!({"ntp": {"enabled": false}}));
    assert_eq!(bodies[2], "#!/bin/bash\nset -euo pipefail\ntrue\n--==KEDGE==\n\ndate\n");
}

#[test]
fn more_than_ec2_takes_is_a_wait() {
    let config = nodeadm(json!({"files": [{"path": "/big", "content": "x".repeat(LONGEST)}]}));
    let cause = config.user_data(&TERN, &vault).unwrap_err();
    assert!(cause.message().ends_with("and EC2 takes 16384"), "{}", cause.message());
}

/// If this fails, the release would replace every node of every user.
#[test]
fn the_digest_of_the_same_config_never_changes() {
    let inputs = |config| rendered(&config, &TERN).inputs().to_owned();
    let file = json!([{"path": "/key", "contentFrom": {"secret": {"name": "vault", "key": "k"}}}]);
    let configs = [
        script(json!({"useMaxPods": false, "files": file})),
        nodeadm(json!({"kubelet": {"flags": ["--v=2"]}})),
        Bootstrap::Secret("vault".into()),
    ];
    assert_eq!(
        configs.map(inputs),
        [
            "abcc3ced66597fac49344edf5fef862e",
            "3f9ec433adb2b266c9fc571d373f5027",
            "890626c828b7f1d7d0462600b93b6326"
        ]
    );
    let blank = script(json!({"files": [], "containerRuntime": "", "kubeletExtraArgs": {}}));
    assert_eq!(inputs(blank), inputs(script(json!({}))));
}

#[test]
fn what_is_too_long_is_compressed_where_the_boot_can_read_that() {
    let packed = |config: &Bootstrap, packing| config.packed(&TERN, &vault, packing);
    let with = |content: String| {
        let files = json!([{"path": "/small"}, {"path": "/big", "content": content}]);
        nodeadm(json!({"files": files}))
    };
    let small = with("x".into());
    assert_eq!(
        packed(&small, Packing::IfTooLong).unwrap().reveal(),
        rendered(&small, &TERN).reveal()
    );

    let big = with("x".repeat(LONGEST));
    let (data, mut text) = (packed(&big, Packing::IfTooLong).unwrap(), String::new());
    GzDecoder::new(data.reveal()).read_to_string(&mut text).unwrap();
    assert!(text.contains(&"x".repeat(LONGEST)) && text.contains(TERN.endpoint));
    assert_eq!(data.reveal()[4..8], [0; 4], "the header has no time");
    let refusal = format!("{:?}", packed(&big, Packing::Forbidden).unwrap_err());
    assert!(refusal.contains(&format!("has {} bytes", text.len())), "{refusal}");
    assert!(refusal.contains("uncompressedUserData") && refusal.contains("/big"), "{refusal}");

    let digest = |n: usize| UserData::new(Vec::new(), &n).inputs().to_owned();
    let noise = with((0..LONGEST / 8).map(digest).collect());
    assert!(packed(&noise, Packing::IfTooLong).unwrap_err().message().contains("even when"));

    let own = |start: &'static str| move |_: &SecretKey| Ok(start.repeat(LONGEST).into_bytes());
    let secret = Bootstrap::Secret("own".into());
    assert!(secret.packed(&TERN, &own("#!/bin/sh\n"), Packing::IfTooLong).is_ok());
    assert!(secret.packed(&TERN, &own("[settings]\n"), Packing::IfTooLong).is_err());
}

#[test]
fn a_machines_taints_join_those_that_the_user_registers_with() {
    let taints = ["gpu=yes:NoSchedule".to_owned()];
    let all = "own:NoExecute,gpu=yes:NoSchedule";
    let flag = |value| json!({"kubeletExtraArgs": {"register-with-taints": value}});
    assert_eq!(script(flag("gpu=no:NoSchedule,own:NoExecute")).tainted(&taints), script(flag(all)));
    assert_eq!(script(json!({})).tainted(&[]), script(json!({})));

    let config = json!({"registerWithTaints": [{"key": "own", "effect": "NoExecute"}]});
    let flags = [format!("--register-with-taints={all}")];
    let expected = nodeadm(json!({"kubelet": {"config": config, "flags": flags}}));
    assert_eq!(nodeadm(json!({"kubelet": {"config": config}})).tainted(&taints), expected);
}
