//! The API server's flags, files and volumes.

use std::collections::BTreeSet;

use kedge_api::anywhere::EtcdEncryption;
use kedge_plan::{Code, Minor, Pending};
use serde_json::{Value, json};

use super::CIPHER_SUITES;
use super::host::Host;
use crate::anywhere::config::Config;
use crate::spec::text;

const AUDIT_POLICY: &str = "/etc/kubernetes/audit-policy.yaml";
const AUDIT_LOGS: &str = "/var/log/kubernetes";
const ENCRYPTION: &str = "/etc/kubernetes/encryption-config.json";
const ISSUER: &str = "service-account-issuer";

/// Who did what, and never the contents, which may be secret. Heartbeats would drown the rest.
const DEFAULT_AUDIT_POLICY: &str = r#"apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- level: None
  nonResourceURLs: ["/healthz*", "/livez*", "/readyz*", "/version"]
- level: None
  resources:
  - {group: "", resources: [events]}
  - {group: coordination.k8s.io, resources: [leases]}
- level: Metadata
"#;

type Flags = Vec<(String, String)>;

/// kubeadm's `apiServer`. Its files are added to the host's.
pub(super) fn api_server(config: &Config, minor: Minor, host: &mut Host) -> Pending<Value> {
    let plane = &config.spec.control_plane_configuration;
    let policy = text(&plane.audit_policy_content);
    host.file(AUDIT_POLICY, policy.as_deref().unwrap_or(DEFAULT_AUDIT_POLICY), "0600");
    let mut volumes =
        vec![volume("audit-policy", AUDIT_POLICY, true), volume("audit-logs", AUDIT_LOGS, false)];

    let encrypted = config.spec.etcd_encryption.as_deref().unwrap_or_default();
    if !encrypted.is_empty() {
        let mut configuration = encryption(encrypted);
        configuration.sort_all_objects();
        host.file(ENCRYPTION, &format!("{configuration:#}\n"), "0600");
        volumes.push(volume("encryption-config", ENCRYPTION, true));
        let sockets = encrypted.iter().flat_map(|it| &it.providers);
        let folders = sockets.filter_map(|it| {
            Some(it.kms.socket_listen_address.strip_prefix("unix://")?.rsplit_once('/')?.0)
        });
        let folders = BTreeSet::from_iter(folders).into_iter().enumerate();
        volumes.extend(folders.map(|(index, path)| volume(&format!("kms-{index}"), path, false)));
    }
    let flags = flags(config, minor, !encrypted.is_empty())?;
    let flags = flags.into_iter().map(|(name, value)| json!({"name": name, "value": value}));
    Ok(json!({
        "certSANs": plane.cert_sans,
        "extraArgs": Value::from_iter(flags),
        "extraVolumes": volumes,
    }))
}

fn volume(name: &str, path: &str, is_file: bool) -> Value {
    let r#type = if is_file { "File" } else { "DirectoryOrCreate" };
    json!({"name": name, "hostPath": path, "mountPath": path, "pathType": r#type, "readOnly": is_file})
}

fn flags(config: &Config, minor: Minor, encrypts: bool) -> Pending<Flags> {
    let is_from = |version| Some(minor) >= Minor::parse(version);
    let log = format!("{AUDIT_LOGS}/api-audit.log");
    let defaults = [
        ("audit-policy-file", AUDIT_POLICY),
        ("audit-log-path", &log),
        ("audit-log-maxage", "30"),
        ("audit-log-maxbackup", "10"),
        ("audit-log-maxsize", "512"),
        ("profiling", "false"),
        ("tls-cipher-suites", CIPHER_SUITES),
    ];
    let mut single =
        kedge_plan::Tags::from(defaults.map(|(name, value)| (name.into(), value.into())));
    single.extend(encrypts.then(|| ("encryption-provider-config".into(), ENCRYPTION.into())));
    let own = config.spec.control_plane_configuration.api_server_extra_args.clone();
    single.extend(own.into_iter().flatten().filter(|(_, value)| !value.is_empty()));
    if encrypts && is_from("1.29") {
        let gates = single.remove("feature-gates").map(|it| it + ",").unwrap_or_default();
        single.insert("feature-gates".into(), gates + "KMSv1=true");
    }

    // The configuration of kubeadm can repeat a flag from v1beta4 on.
    let can_repeat = is_from("1.31");
    let mut flags = Flags::new();
    if let Some(pod_iam) = &config.spec.pod_iam_config {
        // The first issuer signs. The second keeps the tokens good that pods hold already.
        let usual = can_repeat.then(|| "https://kubernetes.default.svc.cluster.local".into());
        let issuers =
            [Some(pod_iam.service_account_issuer.clone()), single.remove(ISSUER).or(usual)];
        flags.extend(issuers.into_iter().flatten().map(|it| (ISSUER.into(), it)));
        flags.dedup();
    }
    flags.extend(single);
    if let Some(oidc) = &config.oidc {
        let named = [
            ("issuer-url", &oidc.issuer_url),
            ("client-id", &oidc.client_id),
            ("username-claim", &oidc.username_claim),
            ("username-prefix", &oidc.username_prefix),
            ("groups-claim", &oidc.groups_claim),
            ("groups-prefix", &oidc.groups_prefix),
        ];
        let named = named.into_iter().filter(|(_, value)| !value.is_empty());
        flags.extend(named.map(|(name, value)| (format!("oidc-{name}"), value.clone())));
        let claims = oidc.required_claims.iter().map(|it| format!("{}={}", it.claim, it.value));
        flags.extend(claims.map(|it| ("oidc-required-claim".into(), it)));
    }
    match flags.windows(2).find(|pair| pair[0].0 == pair[1].0 && !can_repeat) {
        Some(pair) => Err(Code::InvalidSpec
            .because(format!("kubeadm {minor} cannot give the API server --{} twice", pair[0].0))
            .fix("keep one value, or use Kubernetes 1.31 or later")),
        None => Ok(flags),
    }
}

/// The plugins speak version 1 of the KMS API, as upstream's do. What was stored in the clear stays
/// readable.
fn encryption(all: &[EtcdEncryption]) -> Value {
    let resources = all.iter().map(|encryption| {
        let providers = encryption.providers.iter().map(|provider| {
            let kms = &provider.kms;
            json!({"kms": {
                "apiVersion": "v1",
                "name": kms.name,
                "endpoint": kms.socket_listen_address,
                "cachesize": kms.cachesize.unwrap_or(1000),
                "timeout": text(&kms.timeout).unwrap_or_else(|| "3s".into()),
            }})
        });
        let providers = Value::from_iter(providers.chain([json!({"identity": {}})]));
        json!({"resources": encryption.resources, "providers": providers})
    });
    json!({
        "apiVersion": "apiserver.config.k8s.io/v1",
        "kind": "EncryptionConfiguration",
        "resources": Value::from_iter(resources),
    })
}
