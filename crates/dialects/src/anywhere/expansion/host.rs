//! What every machine is given before kubeadm runs: users, time, trust, a proxy and a mirror.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use kedge_api::anywhere::{ProxyConfiguration, RegistryMirror, SYSTEM_NAMESPACE};
use kedge_api::{GroupKind, ObjectKey};
use serde_json::{Value, json};

use super::{CIPHER_SUITES, Part};
use crate::anywhere::config::{Config, Group, Role};
use crate::spec::text;

/// Where kubeadm looks for patches. A template may bring some of its own.
const PATCHES: &str = "/etc/kubernetes/patches";

const REGISTRIES: &str = "/etc/containerd/certs.d";
const CONTAINERD_CONFIG: &str = "/etc/containerd/config.toml";
const PROXY_UNIT: &str = "/etc/systemd/system/containerd.service.d/http-proxy.conf";
const AUTHORIZATION: &str = "/etc/containerd/mirror-authorization.toml";

/// Keeps pods off a new Node until Kedge has put the group's labels and taints on it.
const UNLABELLED: &str = "node.cluster.x-k8s.io/uninitialized";

/// The Secret that holds the files of a cluster's machines that have a password in them.
pub(in crate::anywhere) fn secret_key(cluster: &str) -> ObjectKey {
    GroupKind::SECRET.key(SYSTEM_NAMESPACE, &format!("{cluster}-host-files"))
}

/// That Secret, if there is such a file. A new password changes nothing else, and so rolls nothing.
pub(super) fn secret(config: &Config) -> Option<Part> {
    let proxy = config.spec.proxy_configuration.as_ref().filter(|it| has_password(it));
    if proxy.is_none() && config.mirror_keys.is_none() {
        return None;
    }
    let form = config.mirror_keys.clone().transpose().map(|keys| {
        let header = keys.map(|keys| {
            let basic = STANDARD.encode(format!("{}:{}", keys.id, keys.secret));
            format!("authorization = \"Basic {basic}\"\n")
        });
        let data = json!({
            file_name(PROXY_UNIT): proxy.map(|it| STANDARD.encode(proxy_unit(config, it))),
            file_name(AUTHORIZATION): header.map(|it| STANDARD.encode(it)),
        });
        (Value::Null, json!({"data": data}))
    });
    Some(Part::new(secret_key(config.name()), json!({})).formed(&["/data"], form))
}

/// The beginnings of a group's KubeadmConfig.
pub(super) struct Host {
    /// All of the user's fields that went into it.
    pub inputs: Value,
    pub files: Vec<Value>,
    pub commands: Vec<String>,
    /// What `initConfiguration` and `joinConfiguration` have in common.
    pub start: Value,
    users: Vec<Value>,
    ntp: Option<Value>,
}

impl Host {
    pub fn of(config: &Config, group: &Group) -> Self {
        let (spec, machine) = (&config.spec, &group.machine);
        let settings = machine.host_os_configuration.clone().unwrap_or_default();
        let (kubelet, resolver) = match &group.role {
            Role::Etcd => (&None, None),
            Role::ControlPlane => (
                &spec.control_plane_configuration.kubelet_configuration,
                spec.cluster_network.resolv_conf(),
            ),
            Role::Workers(group) => {
                (&group.kubelet_configuration, spec.cluster_network.resolv_conf())
            }
        };
        // As text, since an empty list means something there.
        let patch = kubelet.clone().filter(Value::is_object).map(|mut patch| {
            patch["apiVersion"] = "kubelet.config.k8s.io/v1beta1".into();
            patch["kind"] = "KubeletConfiguration".into();
            patch.sort_all_objects();
            format!("{patch:#}\n")
        });
        // A flag would win over the file, and the group's word is the nearer one.
        let resolver = resolver.filter(|_| kubelet.iter().all(|it| it["resolvConf"].is_null()));
        let is_usual = kubelet.iter().all(|it| it["tlsCipherSuites"].is_null());
        let users = machine.users.iter().map(|user| {
            let keys = user.ssh_authorized_keys.iter().map(|key| key.trim());
            json!({
                "name": if user.name.is_empty() { "capv" } else { &user.name },
                "sshAuthorizedKeys": Vec::from_iter(keys.filter(|key| !key.is_empty())),
                "sudo": "ALL=(ALL) NOPASSWD:ALL",
            })
        });
        let mut host = Self {
            inputs: json!({
                "proxy": spec.proxy_configuration,
                "mirror": spec.registry_mirror_configuration,
                "osFamily": machine.os_family,
                "settings": machine.host_os_configuration,
                "users": machine.users,
                "kubelet": patch,
                "resolvConf": resolver,
            }),
            files: Vec::new(),
            commands: vec![format!("mkdir -p {PATCHES}")],
            start: json!({"patches": {"directory": PATCHES}}),
            users: users.collect(),
            ntp: settings
                .ntp_configuration
                .map(|it| json!({"enabled": true, "servers": it.servers})),
        };
        if group.role != Role::Etcd {
            host.kubelet(patch.as_deref(), resolver, is_usual.then_some(CIPHER_SUITES));
        }

        let plain = (host.files.len(), host.commands.len());
        let (anchors, update) = match machine.os_family.as_str() {
            "redhat" => ("/etc/pki/ca-trust/source/anchors", "update-ca-trust extract"),
            _ => ("/usr/local/share/ca-certificates", "update-ca-certificates"),
        };
        for bundle in &settings.cert_bundles {
            host.file(&format!("{anchors}/{}.crt", bundle.name), &bundle.data, "0644");
        }
        host.commands.extend((!settings.cert_bundles.is_empty()).then(|| update.into()));
        match &spec.proxy_configuration {
            Some(proxy) if has_password(proxy) => host.secret_file(config, PROXY_UNIT),
            Some(proxy) => host.file(PROXY_UNIT, &proxy_unit(config, proxy), "0644"),
            None => {}
        }
        spec.registry_mirror_configuration.iter().for_each(|it| host.mirror(config, it));
        if plain != (host.files.len(), host.commands.len()) {
            host.commands.push("systemctl daemon-reload && systemctl restart containerd".into());
        }
        host
    }

    pub fn file(&mut self, path: &str, content: &str, permissions: &str) {
        self.files.push(
            json!({"path": path, "content": content, "owner": "root:root", "permissions": permissions}),
        );
    }

    /// A KubeadmConfig's spec: these fields, and what every machine has.
    pub fn into_spec(self, mut spec: Value) -> Value {
        spec["files"] = self.files.into();
        spec["preKubeadmCommands"] = self.commands.into();
        spec["users"] = self.users.into();
        spec["ntp"] = self.ntp.into();
        spec
    }

    fn secret_file(&mut self, config: &Config, path: &str) {
        let from =
            json!({"secret": {"name": secret_key(config.name()).name, "key": file_name(path)}});
        self.files.push(
            json!({"path": path, "contentFrom": from, "owner": "root:root", "permissions": "0600"}),
        );
    }

    fn kubelet(&mut self, patch: Option<&str>, resolver: Option<&str>, suites: Option<&str>) {
        let flags = [
            ("cloud-provider", Some("external")),
            // The default route's address. Without it a Node has none until a cloud controller
            // runs, and so no logs, and kube-proxy starts half a minute late.
            ("node-ip", Some("0.0.0.0")),
            ("resolv-conf", resolver),
            ("tls-cipher-suites", suites),
        ];
        let flags =
            flags.into_iter().filter_map(|(name, it)| Some(json!({"name": name, "value": it?})));
        self.start["nodeRegistration"] = json!({
            "kubeletExtraArgs": Value::from_iter(flags),
            "taints": [{"key": UNLABELLED, "effect": "NoSchedule"}],
        });
        if let Some(patch) = patch {
            self.file(&format!("{PATCHES}/kubeletconfiguration0+strategic.json"), patch, "0644");
        }
    }

    fn mirror(&mut self, config: &Config, mirror: &RegistryMirror) {
        let authority = mirror.authority();
        let mut options =
            "capabilities = [\"pull\", \"resolve\"]\noverride_path = true\n".to_owned();
        if let Some(certificate) = text(&mirror.ca_cert_content) {
            let path = format!("{REGISTRIES}/{authority}/ca.crt");
            self.file(&path, &certificate, "0644");
            options += &format!("ca = \"{path}\"\n");
        }
        if mirror.insecure_skip_verify == Some(true) {
            options += "skip_verify = true\n";
        }
        let signs_in = config.mirror_keys.is_some();
        if signs_in {
            self.secret_file(config, AUTHORIZATION);
        }
        // Images that name the mirror itself need its certificate and its password too.
        let others = mirror.namespaces().into_iter().filter(|(registry, _)| *registry != authority);
        for (registry, namespace) in others.chain([(authority.as_str(), "")]) {
            let url = format!("https://{authority}/v2/{namespace}");
            let (url, path) =
                (url.trim_end_matches('/'), format!("{REGISTRIES}/{registry}/hosts.toml"));
            let mut hosts =
                format!("server = \"https://{registry}\"\n\n[host.\"{url}\"]\n{options}");
            if signs_in {
                hosts += &format!("\n[host.\"{url}\".header]\n");
                self.commands.push(format!("cat {AUTHORIZATION} >> '{path}'"));
            }
            self.file(&path, &hosts, "0600");
        }
        // Newer templates have the setting, and TOML takes no table twice.
        self.commands.push(format!(
            "grep -q {REGISTRIES} {CONTAINERD_CONFIG} || printf '\\n%s\\n%s\\n' \
             '[plugins.\"io.containerd.grpc.v1.cri\".registry]' 'config_path = \"{REGISTRIES}\"' \
             >> {CONTAINERD_CONFIG}"
        ));
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn has_password(proxy: &ProxyConfiguration) -> bool {
    proxy.http_proxy.contains('@') || proxy.https_proxy.contains('@')
}

fn proxy_unit(config: &Config, proxy: &ProxyConfiguration) -> String {
    let (network, server) = (&config.spec.cluster_network, &config.datacenter.server);
    let ranges = network.pods.cidr_blocks.iter().chain(&network.services.cidr_blocks);
    let endpoint = config.spec.control_plane_configuration.endpoint.host_and_port().0;
    let mut direct = Vec::from_iter(ranges.chain(&proxy.no_proxy).map(String::as_str));
    direct.extend(["localhost", "127.0.0.1", ".svc", server, endpoint]);
    let variables =
        [("HTTP", &proxy.http_proxy), ("HTTPS", &proxy.https_proxy), ("NO", &direct.join(","))];
    // To systemd, a percent sign begins a specifier.
    let lines = variables.map(|(name, value)| {
        format!("Environment=\"{name}_PROXY={}\"\n", value.replace('%', "%%"))
    });
    format!("[Service]\n{}", lines.concat())
}
