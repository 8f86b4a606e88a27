//! The vSphere cloud controller, which gives Nodes their addresses.

use kedge_api::GroupKind;
use kedge_api::anywhere::{DatacenterConfigSpec, SYSTEM_NAMESPACE, VSPHERE_SECRET};
use kedge_plan::resources::addons::{Addon, Source, WantedAddon};
use kedge_plan::{Code, Inquiry, Keys, Pending, Recipe, ResourceId, View, Want};
use serde_json::{Value, json};

use super::{Target, object, removed, required};
use crate::Context;
use crate::capi::vsphere::login_part;

const NAME: &str = "vsphere-cloud-controller-manager";
const CREDENTIALS: &str = "cloud-provider-vsphere-credentials";
const CONFIG: &str = "vsphere-cloud-config";
const RBAC: &str = "rbac.authorization.k8s.io";

#[derive(Debug, PartialEq)]
pub(super) struct CloudController {
    pub target: Target,
    /// `None` if the user does without.
    pub datacenter: Option<DatacenterConfigSpec>,
    /// `None` if it signs in as Kedge does.
    pub login: Pending<Option<Keys>>,
}

/// The login that a cluster is to hold in place of Kedge's, where upstream keeps it.
pub(super) fn own_login(context: &Context) -> Pending<Option<Keys>> {
    let key = GroupKind::SECRET.key(SYSTEM_NAMESPACE, VSPHERE_SECRET);
    let value = |name| login_part(context.objects.get(&key)?, name);
    match (value("usernameCP"), value("passwordCP")) {
        (Some(id), Some(secret)) => Ok(Some(Keys { id, secret, token: None })),
        (None, None) => Ok(None),
        _ => Err(Code::NoCredentials
            .because(format!("{key} has only one of usernameCP and passwordCP"))
            .fix("give it both, or neither")),
    }
}

impl Recipe for CloudController {
    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        Some(self.target.addon("cloud-controller", view))
    }

    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let found = self.target.observe("cloud-controller", cx)?;
        let Some(datacenter) = &self.datacenter else {
            return Ok(removed(&found));
        };
        // It must not be newer than the API servers. A new password does not wait for those.
        let release = self.target.release(cx);
        let wanted = release.and_then(|it| required(&it.cloud_controller, "vSphere.manager"));
        let image = match (found.version(), wanted) {
            (Some(installed), Ok(wanted)) if wanted != installed && self.target.is_upgraded(cx) => {
                wanted
            }
            (Some(installed), _) => installed,
            (None, wanted) => wanted?,
        };
        let own = self.login.clone()?;
        let keys = own.as_ref().or(cx.access().keys.as_ref());
        let keys =
            keys.ok_or_else(|| Code::NoCredentials.because("vCenter's password is not set"))?;
        let (host, _) = host_and_port(&datacenter.server);
        let login =
            json!({format!("{host}.username"): keys.id, format!("{host}.password"): keys.secret});
        let config = config(datacenter);
        let mut objects = rights();
        objects.extend([
            // The controller watches it, and so needs no restart.
            object("v1", "Secret", CREDENTIALS, json!({"stringData": login})),
            object("v1", "ConfigMap", CONFIG, json!({"data": {"vsphere.conf": config}})),
            daemon_set(image, &config),
        ]);
        let source = Source { version: image.into(), chart: None, objects };
        Ok(Want::spec::<Addon>(WantedAddon::From(source)))
    }
}

fn host_and_port(server: &str) -> (&str, u16) {
    let split = server.rsplit_once(':').filter(|(host, _)| !host.contains(':'));
    split.and_then(|(host, port)| Some((host, port.parse().ok()?))).unwrap_or((server, 443))
}

/// JSON, which is YAML with every value quoted.
fn config(datacenter: &DatacenterConfigSpec) -> String {
    let (host, port) = host_and_port(&datacenter.server);
    let is_insecure = datacenter.insecure == Some(true);
    let global = json!({
        "port": port,
        "insecureFlag": is_insecure,
        "thumbprint": datacenter.pinned().unwrap_or_default(),
        "secretName": CREDENTIALS,
        "secretNamespace": "kube-system",
    });
    let vcenter = json!({host: {"server": host, "datacenters": [datacenter.datacenter]}});
    json!({"global": global, "vcenter": vcenter}).to_string()
}

fn daemon_set(image: &str, config: &str) -> Value {
    let labels = json!({"k8s-app": NAME});
    let pod = json!({
        "serviceAccountName": NAME,
        // It runs before the network plugin, and on a Node that it has yet to initialise.
        "hostNetwork": true,
        "tolerations": [{"operator": "Exists"}],
        "nodeSelector": {"node-role.kubernetes.io/control-plane": ""},
        "priorityClassName": "system-node-critical",
        "containers": [{
            "name": NAME,
            "image": image,
            "args": ["--cloud-provider=vsphere", "--cloud-config=/etc/cloud/vsphere.conf", "--v=2"],
            "resources": {"requests": {"cpu": "200m"}},
            "volumeMounts": [{"name": "config", "mountPath": "/etc/cloud", "readOnly": true}],
        }],
        "volumes": [{"name": "config", "configMap": {"name": CONFIG}}],
    });
    // It reads its settings only when it starts.
    let metadata = json!({"labels": labels, "annotations": {"kedge/cloud-config": config}});
    let spec = json!({"selector": {"matchLabels": labels}, "template": {"metadata": metadata, "spec": pod}});
    object("apps/v1", "DaemonSet", NAME, json!({"spec": spec}))
}

fn rights() -> Vec<Value> {
    let rule = |group: &str, resources: &str, verbs: &str| {
        let [resources, verbs] = [resources, verbs].map(|it| Vec::from_iter(it.split(' ')));
        json!({"apiGroups": [group], "resources": resources, "verbs": verbs})
    };
    let everywhere = json!([
        rule("", "nodes", "get list watch patch update delete"),
        rule("", "nodes/status services/status", "patch update"),
        rule("", "services", "get list watch patch update"),
        rule("", "events", "create patch update"),
        // Its informer lists the Secrets of every namespace.
        rule("", "secrets", "get list watch"),
    ]);
    let at_home = json!([
        rule("coordination.k8s.io", "leases", "get list watch create update"),
        rule("", "configmaps", "get list watch"),
        rule("", "serviceaccounts", "get list watch create"),
    ]);
    let version = format!("{RBAC}/v1");
    let mut objects = vec![object("v1", "ServiceAccount", NAME, json!({}))];
    for (kind, rules) in [("ClusterRole", everywhere), ("Role", at_home)] {
        let binding = json!({
            "roleRef": {"apiGroup": RBAC, "kind": kind, "name": NAME},
            "subjects": [{"kind": "ServiceAccount", "namespace": "kube-system", "name": NAME}],
        });
        objects.push(object(&version, kind, NAME, json!({"rules": rules})));
        objects.push(object(&version, &format!("{kind}Binding"), NAME, binding));
    }
    objects
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thumbprint_is_written_in_capitals_with_colons() {
        for given in ["ab:0c:de", "AB0CDE", " ab0cde\n"] {
            let thumbprint = Some(given.into());
            let datacenter = DatacenterConfigSpec { thumbprint, ..DatacenterConfigSpec::default() };
            assert!(config(&datacenter).contains(r#""thumbprint":"AB:0C:DE""#), "{given}");
        }
    }
}
