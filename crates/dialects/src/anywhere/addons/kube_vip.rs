//! kube-vip, the static pod that holds the control plane's address by ARP.

use kedge_api::anywhere::ClusterSpec;
use kedge_plan::Minor;
use kedge_plan::resources::addons::Release;
use serde_json::{Value, json};

const PATH: &str = "/etc/kubernetes/manifests/kube-vip.yaml";
const KUBECONFIG: &str = "/etc/kubernetes/admin.conf";

/// What a control-plane machine needs to run kube-vip.
pub(in crate::anywhere) struct KubeVip {
    /// Where the manifest goes.
    pub path: &'static str,
    pub content: String,
    /// What to run before kubeadm.
    pub command: Option<String>,
}

/// `None` for a cluster that brings a load balancer of its own.
pub(in crate::anywhere) fn kube_vip(spec: &ClusterSpec, release: &Release) -> Option<KubeVip> {
    let control_plane = &spec.control_plane_configuration;
    if control_plane.skip_load_balancer_deployment == Some(true) {
        return None;
    }
    let (address, port) = control_plane.endpoint.host_and_port();
    let (port, prefix) = (port.to_string(), if address.contains(':') { "128" } else { "32" });
    let settings = [
        ("address", address),
        ("port", &port),
        // The name of this setting changed in kube-vip 0.9.
        ("vip_cidr", prefix),
        ("vip_subnet", if has_subnet_setting(&release.kube_vip) { prefix } else { "" }),
        ("vip_arp", "true"),
        ("cp_enable", "true"),
        ("cp_namespace", "kube-system"),
        ("vip_leaderelection", "true"),
        ("vip_leaseduration", "15"),
        ("vip_renewdeadline", "10"),
        ("vip_retryperiod", "2"),
    ];
    let set = settings.into_iter().filter(|(_, value)| !value.is_empty());
    let environment = Value::from_iter(set.map(|(name, it)| json!({"name": name, "value": it})));
    let pod = json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "kube-vip", "namespace": "kube-system"},
        "spec": {
            "hostNetwork": true,
            "priorityClassName": "system-node-critical",
            // It asks its own machine's API server, since the endpoint is not up without it.
            "hostAliases": [{"ip": "127.0.0.1", "hostnames": ["kubernetes"]}],
            "containers": [{
                "name": "kube-vip",
                "image": release.kube_vip,
                "imagePullPolicy": "IfNotPresent",
                "args": ["manager"],
                "env": environment,
                "securityContext": {"capabilities": {"add": ["NET_ADMIN", "NET_RAW"]}},
                "volumeMounts": [{"name": "kubeconfig", "mountPath": KUBECONFIG, "readOnly": true}],
            }],
            // A joining machine has no such file at first, and a folder must not take its place.
            "volumes": [{"name": "kubeconfig", "hostPath": {"path": KUBECONFIG, "type": "File"}}],
        },
    });
    // From 1.29, admin.conf has no rights until `kubeadm init` has reached the endpoint.
    let needs_super_admin = Minor::parse(&release.kubernetes.tag) >= Minor::parse("1.29");
    let command = needs_super_admin.then(|| {
        let edit = r#"/"path":/s#/admin.conf#/super-admin.conf#"#;
        format!("if [ -f /run/kubeadm/kubeadm.yaml ]; then sed -i '{edit}' {PATH}; fi")
    });
    Some(KubeVip { path: PATH, content: format!("{pod:#}\n"), command })
}

fn has_subnet_setting(image: &str) -> bool {
    let tag = kedge_plan::resources::addons::split_tag(image).1;
    tag.and_then(super::series).is_some_and(|series| series >= (0, 9))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn release(version: &str) -> Release {
        let image = json!({"repository": "distro", "tag": version});
        serde_json::from_value(json!({
            "name": "", "kubernetes": image, "etcd": image, "coredns": image, "pause": "",
            "kubeVip": "kube-vip:v1.0.0", "cloudController": "",
            "cilium": {"version": "", "chart": "", "agent": "", "operator": ""},
        }))
        .unwrap()
    }

    #[test]
    fn it_holds_the_endpoint_with_super_admin_from_1_29_unless_it_is_skipped() {
        let mut spec = ClusterSpec::default();
        spec.control_plane_configuration.endpoint.host = "192.0.2.10:8443".into();
        assert_eq!(kube_vip(&spec, &release("v1.28.15")).unwrap().command, None);
        let KubeVip { content, command, .. } = kube_vip(&spec, &release("v1.29.0")).unwrap();
        assert!(command.unwrap().contains("super-admin.conf"));
        let pod: Value = serde_json::from_str(&content).unwrap();
        let environment = &pod["spec"]["containers"][0]["env"];
        assert_eq!([&environment[0]["value"], &environment[1]["value"]], ["192.0.2.10", "8443"]);

        spec.control_plane_configuration.skip_load_balancer_deployment = Some(true);
        assert!(kube_vip(&spec, &release("v1.29.0")).is_none());
    }
}
