//! The objects in a cluster, and what EKS does to them.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::api::{BINDINGS, CONFIG_MAPS, DAEMON_SETS, ROLES, SERVICE_ACCOUNTS};
use crate::arn::Arn;
use crate::eks;
use crate::state::{Row, World};

const AWS_AUTH: &str = "aws-auth";
const CNI: &str = "aws-node";
const RBAC: &str = "rbac.authorization.k8s.io/v1";

/// Some of what the CNI comes with. Installing or updating its add-on puts these back.
const CNI_DEFAULTS: [(&str, &str); 3] =
    [("ENABLE_POD_ENI", "false"), ("ENABLE_PREFIX_DELEGATION", "false"), ("WARM_ENI_TARGET", "1")];

/// What one cluster holds.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Inside {
    /// By path.
    objects: BTreeMap<String, Value>,
    revision: u64,
    /// The roles that EKS has put into `aws-auth`.
    node_roles: BTreeSet<String>,
    /// The latest change to the CNI's add-on that has been carried out here.
    cni_change: Option<String>,
    pub has_had_cni: bool,
    /// The Nodes that have been written to, by UID; null for one that was deleted.
    #[serde(default)]
    pub nodes: BTreeMap<String, Value>,
    /// Kubelets that register from this time on meet no cloud controller.
    #[serde(default)]
    pub withheld_since: Option<Timestamp>,
}

impl Row for Inside {}

impl Inside {
    /// The cluster's objects, with all done to them that EKS has had to do by now.
    pub fn of(world: &World, key: &str) -> Self {
        let mut inside = world.insides.get(key).cloned().unwrap_or_else(|| {
            let mut new = Self::default();
            if world.clusters.get(key).is_some_and(|it| it.settings.bootstrap_addons) {
                new.put(DAEMON_SETS, daemon_set("kube-proxy"));
                new.install_cni();
            }
            new
        });
        let addon = world.addons.get(&format!("{key}/vpc-cni"));
        let change = addon.and_then(eks::Addon::latest_change);
        if change.is_some() && change != inside.cni_change {
            inside.cni_change = change;
            inside.install_cni();
        }
        if world.clusters.get(key).is_some_and(eks::Cluster::reads_aws_auth) {
            inside.follow_node_roles(world, key);
        }
        inside
    }

    pub fn get(&self, collection: &str, name: &str) -> Option<&Value> {
        self.objects.get(&format!("{collection}/{name}"))
    }

    pub fn all(&self, collection: &str) -> Vec<Value> {
        let prefix = format!("{collection}/");
        let objects = self.objects.iter().filter(|(path, _)| path.starts_with(&prefix));
        objects.map(|(_, object)| object.clone()).collect()
    }

    /// The objects of a namespaced kind, such as `pods`, in every namespace.
    pub fn everywhere(&self, plural: &str) -> Vec<Value> {
        let objects = self.objects.iter().filter(|(it, _)| it.rsplit('/').nth(1) == Some(plural));
        objects.map(|(_, object)| object.clone()).collect()
    }

    pub fn next_revision(&mut self) -> u64 {
        self.revision += 1;
        self.revision
    }

    pub fn put(&mut self, collection: &str, mut object: Value) -> Value {
        object["metadata"]["resourceVersion"] = self.next_revision().to_string().into();
        let name = object["metadata"]["name"].as_str().unwrap_or_default();
        self.objects.insert(format!("{collection}/{name}"), object.clone());
        object
    }

    pub fn remove(&mut self, collection: &str, name: &str) -> Option<Value> {
        self.objects.remove(&format!("{collection}/{name}"))
    }

    /// The entries of a list in `aws-auth`; `None` if it cannot be parsed.
    pub fn mappings(&self, list: &str) -> Option<Vec<Value>> {
        let text = self.get(CONFIG_MAPS, AWS_AUTH).and_then(|it| it["data"][list].as_str());
        let text = text.filter(|text| !text.trim().is_empty());
        text.map_or(Some(Vec::new()), |text| serde_saphyr::from_str(text).ok())
    }

    fn install_cni(&mut self) {
        self.has_had_cni = true;
        let mut set = self.get(DAEMON_SETS, CNI).cloned().unwrap_or_else(|| daemon_set(CNI));
        if let Some(Value::Array(env)) = set.pointer_mut("/spec/template/spec/containers/0/env") {
            env.retain(|it| CNI_DEFAULTS.iter().all(|(name, _)| it["name"] != *name));
            env.extend(CNI_DEFAULTS.map(|(name, value)| json!({"name": name, "value": value})));
        }
        self.put(DAEMON_SETS, set);
        self.put(SERVICE_ACCOUNTS, object("v1", "ServiceAccount", CNI));
        self.put(ROLES, object(RBAC, "ClusterRole", CNI));
        self.put(BINDINGS, object(RBAC, "ClusterRoleBinding", CNI));
    }

    /// EKS maps a role when the first node group or Fargate profile gets it, and takes it out
    /// with the last. In between, it does not look.
    fn follow_node_roles(&mut self, world: &World, key: &str) {
        let parts = format!("{key}/");
        let groups = world.nodegroups.under(&parts).map(|it| (it.role(), "EC2PrivateDNSName"));
        let profiles = world.fargate_profiles.under(&parts).map(|it| (it.role(), "SessionName"));
        let in_use: BTreeMap<_, _> =
            groups.chain(profiles).map(|(role, name)| (without_path(role), name)).collect();
        if in_use.keys().eq(&self.node_roles) {
            return;
        }
        let Some(mut entries) = self.mappings("mapRoles") else { return };
        let gone = Vec::from_iter(self.node_roles.iter().filter(|it| !in_use.contains_key(*it)));
        entries.retain(|entry| gone.iter().all(|role| entry["rolearn"] != **role));
        for (role, name) in in_use.iter().filter(|(role, _)| !self.node_roles.contains(*role)) {
            if entries.iter().all(|entry| entry["rolearn"] != *role) {
                let username = format!("system:node:{{{{{name}}}}}");
                let groups = ["system:bootstrappers", "system:nodes"];
                entries.push(json!({"rolearn": role, "username": username, "groups": groups}));
            }
        }
        let stored = self.get(CONFIG_MAPS, AWS_AUTH).cloned();
        let mut config_map = stored.unwrap_or_else(|| object("v1", "ConfigMap", AWS_AUTH));
        config_map["data"]["mapRoles"] =
            serde_saphyr::to_string(&entries).unwrap_or_default().into();
        self.put(CONFIG_MAPS, config_map);
        self.node_roles = in_use.into_keys().collect();
    }
}

/// A role as `aws-auth` must name it.
pub fn without_path(principal: &str) -> String {
    match Arn::iam(principal, "role") {
        Some(it) => format!("arn:{}:iam::{}:role/{}", it.partition, it.account, it.name()),
        None => principal.to_owned(),
    }
}

fn object(api_version: &str, kind: &str, name: &str) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}})
}

fn daemon_set(name: &str) -> Value {
    let mut set = object("apps/v1", "DaemonSet", name);
    set["spec"] = json!({"template": {"spec": {"containers": [{"name": name, "env": []}]}}});
    set
}
