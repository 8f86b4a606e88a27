//! The user data of one machine, which is the same for Ubuntu and RHEL.

use std::fmt;

use kedge_api::capi::{File, KubeadmConfigSpec};
use kedge_plan::resources::kubeadm::{Cluster, EtcdPlace, Purpose, TokenText};
use kedge_plan::{Code, Pending};
use serde_json::{Value, json};

use super::jinja;
use super::settings::{Setting, document, fill, lists, pki, push, section};
use crate::capi::user_data::{CloudConfig, Secrets, fill_in, shell_word, yaml};

/// Keeps pods off a worker until its Node has the Machine's labels.
const UNINITIALIZED: &str = "node.cluster.x-k8s.io/uninitialized";

/// Without a kubeconfig, a kubelet runs only the pods in its folder.
const STANDALONE: &str = "[Service]\nEnvironment=\"KUBELET_KUBECONFIG_ARGS=\"\n";

/// What a machine is to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    /// The first of the control plane.
    Founder,
    /// A later one.
    ControlPlane,
    /// A worker.
    Worker,
    /// A member of an external etcd: the first, unless it has peers.
    Etcd,
}

impl Role {
    /// Whether it joins the cluster with a token.
    pub fn joins(self) -> bool {
        matches!(self, Self::ControlPlane | Self::Worker)
    }
}

/// All that the manifests say of how a machine boots.
#[derive(Clone, PartialEq)]
pub(super) struct Boot {
    pub spec: KubeadmConfigSpec,
    pub setting: Setting,
    pub role: Role,
    /// The version of Kubernetes.
    pub version: String,
    /// The URLs of the members of an external etcd.
    pub members: Vec<String>,
    /// Whether its provider tells cloud-init its provider ID.
    pub knows_provider_id: bool,
}

/// A config may hold passwords and keys.
impl fmt::Debug for Boot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Boot({:?})", self.role)
    }
}

fn file(path: &str, permissions: &str, content: String) -> File {
    let (permissions, content) = (Some(permissions.into()), Some(content));
    File { path: path.into(), permissions, content, ..File::default() }
}

fn documents(path: &str, documents: &[Value]) -> File {
    file(path, "0600", Vec::from_iter(documents.iter().map(yaml)).join("---\n"))
}

/// A script, after the variables that it reads.
fn script(path: &str, variables: &[(&str, &str)], body: &str) -> File {
    let lines = variables.iter().map(|(name, value)| format!("{name}={}\n", shell_word(value)));
    file(path, "0700", format!("#!/bin/sh\n{}{body}", String::from_iter(lines)))
}

fn command<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(words.into_iter().map(shell_word)).join(" ")
}

fn flag(name: &str, value: &str) -> Value {
    json!({"name": name, "value": value})
}

impl Boot {
    /// The user data.
    pub fn render(&self, keys: &Cluster, token: &TokenText, secrets: Secrets) -> Pending<String> {
        let mut spec = self.spec.clone();
        fill_in(&mut spec.files, &mut spec.users, secrets)?;
        let (own, start) = match self.role {
            Role::Founder => self.kubeadm("init", "kubeadm.yaml", &self.init()?),
            Role::Etcd => self.etcd()?,
            _ => self.kubeadm("join", "kubeadm-join-config.yaml", &[self.join(keys, token)?]),
        };
        let files = spec.files.into_iter().flatten().chain(self.keys(keys)?).chain(own);
        let (before, after) = (spec.pre_kubeadm_commands, spec.post_kubeadm_commands);
        let commands =
            before.into_iter().flatten().chain([start]).chain(after.into_iter().flatten());
        let config = CloudConfig {
            files: &Some(files.collect()),
            users: &spec.users,
            ntp: &spec.ntp,
            disks: &spec.disk_setup,
            mounts: &spec.mounts,
            commands: commands.collect(),
        };
        let mut modules = config.modules();
        let early = spec.boot_commands.filter(|it| !it.is_empty());
        modules.extend(early.map(|it| ("bootcmd".into(), it.into())));
        Ok(format!(
            "## template: jinja\n#cloud-config\n{}",
            jinja::template(&yaml(&modules.into()))
        ))
    }

    fn cluster(&self) -> Value {
        let mut cluster = self.setting.cluster(&self.spec, &self.version);
        if self.setting.etcd == EtcdPlace::External && !self.members.is_empty() {
            cluster["etcd"]["external"]["endpoints"] = self.members.clone().into();
        }
        cluster
    }

    /// The keys that it needs, and no others.
    fn keys(&self, keys: &Cluster) -> Pending<Vec<File>> {
        let within = |name: &str| format!("{}/{name}", pki(&self.spec));
        let both =
            |it, name: &str| (it, within(&format!("{name}.crt")), within(&format!("{name}.key")));
        let mut places = match self.role {
            Role::Worker => Vec::new(),
            Role::Etcd => vec![both(Purpose::Etcd, "etcd/ca")],
            Role::Founder | Role::ControlPlane => vec![
                both(Purpose::Cluster, "ca"),
                both(Purpose::FrontProxy, "front-proxy-ca"),
                (Purpose::ServiceAccounts, within("sa.pub"), within("sa.key")),
            ],
        };
        if matches!(self.role, Role::Founder | Role::ControlPlane) {
            let cluster = self.cluster();
            let path =
                |key: &str| cluster["etcd"]["external"][key].as_str().unwrap_or_default().into();
            places.extend(match self.setting.etcd {
                EtcdPlace::Stacked => vec![both(Purpose::Etcd, "etcd/ca")],
                _ => vec![
                    (Purpose::Etcd, path("caFile"), String::new()),
                    (Purpose::EtcdClient, path("certFile"), path("keyFile")),
                ],
            });
        }
        let mut files = Vec::new();
        for (purpose, certificate, key) in places {
            let unmade = || Code::DependencyNotReady.because("waiting for the cluster's keys");
            let pair = keys.pairs.get(&purpose).ok_or_else(unmade)?;
            files.push(file(&certificate, "0644", pair.certificate.clone()));
            files.push(file(&key, "0600", pair.key.clone()));
        }
        files.retain(|it| !it.path.is_empty());
        Ok(files)
    }

    /// What an InitConfiguration and a JoinConfiguration both get.
    fn register(&self, node: &mut Value) {
        let registration = &mut node["nodeRegistration"];
        if self.knows_provider_id
            && !lists(&registration["kubeletExtraArgs"], "name", "provider-id")
        {
            let id = flag("provider-id", "{{ ds.meta_data.provider_id }}");
            push(&mut registration["kubeletExtraArgs"], id);
        }
        if self.role == Role::Worker && !lists(&registration["taints"], "key", UNINITIALIZED) {
            push(
                &mut registration["taints"],
                json!({"key": UNINITIALIZED, "effect": "NoSchedule"}),
            );
        }
    }

    fn listen(&self, holder: &mut Value) {
        if let Some(port) = self.setting.network.api_server_port {
            fill(&mut holder["localAPIEndpoint"]["bindPort"], port);
        }
    }

    fn init(&self) -> Pending<[Value; 2]> {
        let mut init = section(&self.spec.init_configuration);
        self.register(&mut init);
        self.listen(&mut init);
        // kubeadm insists on making a token, prints it, and would let it last for a day.
        init["bootstrapTokens"] = json!([{"ttl": "1m"}]);
        Ok([
            document("ClusterConfiguration", self.cluster(), &self.version)?,
            document("InitConfiguration", init, &self.version)?,
        ])
    }

    fn join(&self, keys: &Cluster, token: &TokenText) -> Pending<Value> {
        let mut join = section(&self.spec.join_configuration);
        self.register(&mut join);
        if self.role == Role::ControlPlane {
            fill(&mut join["controlPlane"], json!({}));
            self.listen(&mut join["controlPlane"]);
        } else if !join["controlPlane"].is_null() {
            let message = "a worker cannot join the control plane";
            return Err(Code::InvalidSpec
                .because(message)
                .at("spec.joinConfiguration.controlPlane"));
        }
        let discovery = &mut join["discovery"]["bootstrapToken"];
        fill(&mut discovery["apiServerEndpoint"], self.setting.endpoint.as_str());
        fill(&mut discovery["caCertHashes"], [keys.pin.as_str()].as_slice());
        discovery["token"] = token.reveal().into();
        document("JoinConfiguration", join, &self.version)
    }

    /// The files and the command of a machine that gets a Node.
    fn kubeadm(&self, verb: &str, name: &str, config: &[Value]) -> (Vec<File>, String) {
        let (path, runner) = (format!("/run/kubeadm/{name}"), "/run/kubeadm/retry.sh");
        // The flag takes the place of the config's own list.
        let phases = config.iter().filter_map(|it| it["skipPhases"].as_array()).flatten();
        let skipped =
            Vec::from_iter(phases.filter_map(Value::as_str).chain(["preflight"])).join(",");
        let retry = script(runner, &[("skipped", &skipped)], include_str!("retry.sh"));
        let verbosity = self.spec.verbosity.map(|it| it.to_string());
        let words = ["sh", runner, "kubeadm", verb, "--config", &path].into_iter();
        let start = command(words.chain(verbosity.iter().flat_map(|it| ["--v", it])));
        (vec![documents(&path, config), retry], start)
    }

    /// The files and the command of a member of an external etcd.
    fn etcd(&self) -> Pending<(Vec<File>, String)> {
        let stacked = Setting { etcd: EtcdPlace::Stacked, ..self.setting.clone() };
        let mut cluster = stacked.cluster(&self.spec, &self.version);
        let mut init = section(&self.spec.init_configuration);
        if !self.members.is_empty() {
            // The script fills these in, once Kedge has made room for the member.
            init["localAPIEndpoint"]["advertiseAddress"] = "@ADDRESS@".into();
            let flags = [
                ("name", "@NAME@"),
                ("initial-cluster", "@MEMBERS@"),
                ("initial-cluster-state", "existing"),
            ];
            for (name, value) in flags {
                push(&mut cluster["etcd"]["local"]["extraArgs"], flag(name, value));
            }
        }
        let pki = pki(&self.spec);
        // With no API server to ask who may do what, it listens to this machine alone.
        let kubelet = json!({
            "apiVersion": "kubelet.config.k8s.io/v1beta1",
            "kind": "KubeletConfiguration",
            "address": "127.0.0.1",
            "authentication": {
                "webhook": {"enabled": false},
                "x509": {"clientCAFile": format!("{pki}/etcd/ca.crt")},
            },
            "authorization": {"mode": "AlwaysAllow"},
        });
        let config = [
            document("ClusterConfiguration", cluster, &self.version)?,
            document("InitConfiguration", init, &self.version)?,
            kubelet,
        ];
        let (path, runner) = ("/run/kubeadm/etcd.yaml", "/run/kubeadm/etcd.sh");
        let verbosity = self.spec.verbosity.unwrap_or_default().to_string();
        let drop_in = "/etc/systemd/system/kubelet.service.d/20-standalone.conf";
        let files = vec![
            documents(path, &config),
            file(drop_in, "0644", STANDALONE.into()),
            script(runner, &[("pki", pki), ("verbosity", &verbosity)], include_str!("etcd.sh")),
        ];
        let peers = self.members.iter().map(String::as_str);
        Ok((files, command(["sh", runner, path].into_iter().chain(peers))))
    }
}
