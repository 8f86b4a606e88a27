//! Stand-ins for what EKS Anywhere publishes: its list of releases, their bundles, the releases of
//! EKS Distro, and Cilium's chart. Each is JSON, which is YAML too.
//!
//! Release `v0.N.0` has Cilium `1.(N - 8)`. Any other bundle is like that of the latest.

use bytes::Bytes;
use http::Request;
use serde_json::{Value, json};

use crate::Reply;
use crate::cloud::Cloud;
use crate::exchange::{Served, Subject, Trouble};

const HOST: &str = "https://releases.sandbox.invalid";
const REGISTRY: &str = "registry.sandbox.invalid";

const RELEASES: std::ops::RangeInclusive<u32> = 20..=26;
const MINORS: std::ops::RangeInclusive<u32> = 28..=36;

impl Cloud {
    /// The reply to a request for a manifest or a chart, on whichever host.
    pub fn releases(&mut self, request: &Request<Bytes>) -> Reply {
        let uri = request.uri();
        let parts = Vec::from_iter(uri.path().split('/').skip(1));
        let query = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
        let subject = Subject {
            service: "releases",
            server: uri.host().unwrap_or_default().into(),
            operation: if parts.first() == Some(&"charts") { "Render" } else { "Get" }.into(),
            resource: uri.path().into(),
            mutating: false,
            parameters: query.collect(),
        };
        let refuse = |trouble| {
            let status = match trouble {
                Trouble::Throttled => 429,
                Trouble::Failed => 503,
                Trouble::Denied => 403,
            };
            Served::new(status, "text/plain", "").failing(status.to_string())
        };
        self.exchange(subject, refuse, |cx| {
            let number = |text: &str| text.parse().ok();
            let documents = match parts.as_slice() {
                ["charts", _] => {
                    let values = cx.call.parameters["values"].as_str();
                    let values = values.and_then(|it| serde_json::from_str(it).ok());
                    chart(&values.unwrap_or_default())
                }
                ["distro", minor] => Vec::from_iter(number(minor).map(distro)),
                ["anywhere", release] => Vec::from_iter(number(release).map(bundles)),
                ["bundles", namespace, name] => {
                    cx.assume("Bundles", &format!("{namespace}/{name}"));
                    vec![bundles(*RELEASES.end())]
                }
                _ => {
                    cx.assume("manifest", &uri.to_string());
                    vec![any_manifest(uri.path())]
                }
            };
            let yaml = String::from_iter(documents.iter().map(|it| format!("---\n{it}\n")));
            Served::new(200, "application/yaml", yaml)
        })
    }
}

/// What a URL that the sandbox did not give out is meant to be cannot be told, so it is all three.
fn any_manifest(path: &str) -> Value {
    let listed = |release| {
        let url = format!("{HOST}/anywhere/{release}");
        json!({"version": format!("v0.{release}.0"), "bundleManifestUrl": url})
    };
    let minor = MINORS.into_iter().find(|minor| path.contains(&format!("1-{minor}")));
    let mut manifest = minor.map_or_else(|| json!({}), distro);
    manifest["spec"] = bundles(*RELEASES.end())["spec"].take();
    manifest["spec"]["latestVersion"] = format!("v0.{}.0", RELEASES.end()).into();
    manifest["spec"]["releases"] = RELEASES.map(listed).collect();
    manifest
}

fn bundles(release: u32) -> Value {
    let artifact = |name: &str, tag: &str| json!({"uri": format!("{REGISTRY}/{name}:{tag}")});
    let cilium = format!("v1.{}.0", release.saturating_sub(8));
    let bundle = |minor| {
        json!({
            "kubeVersion": format!("1.{minor}"),
            "eksD": {
                "name": format!("kubernetes-1-{minor}-eks-1"),
                "manifestUrl": format!("{HOST}/distro/{minor}"),
            },
            "vSphere": {
                "kubeVip": artifact("kube-vip/kube-vip", "v1.0.0"),
                "manager": artifact("vsphere/manager", &format!("v1.{minor}.0")),
            },
            "cilium": {
                "version": cilium,
                "cilium": artifact("cilium/cilium", &cilium),
                "operator": artifact("cilium/operator-generic", &cilium),
                "helmChart": artifact("cilium/charts/cilium", &cilium[1..]),
            },
        })
    };
    json!({"kind": "Bundles", "spec": {"versionsBundles": Value::from_iter(MINORS.map(bundle))}})
}

fn distro(minor: u32) -> Value {
    let asset = |(project, name, version): (&str, &str, &str)| {
        let uri = format!("{REGISTRY}/{project}/{name}:{version}-eks-1-{minor}-1");
        json!({"name": format!("{name}-image"), "image": {"uri": uri}})
    };
    let kubernetes = format!("v1.{minor}.4");
    let assets = [
        ("kubernetes", "kube-apiserver", kubernetes.as_str()),
        ("kubernetes", "pause", &kubernetes),
        ("etcd-io", "etcd", "v3.5.21"),
        ("coredns", "coredns", "v1.12.1"),
    ];
    json!({"kind": "Release", "status": {"components": [{"assets": assets.map(asset)}]}})
}

/// The outline of Cilium. Its ConfigMap holds the values that it was rendered with.
fn chart(values: &Value) -> Vec<Value> {
    let workload = |kind: &str, name: &str, image: &Value| {
        let part = |name| image[name].as_str().unwrap_or_default();
        let image = format!("{}:{}", part("repository"), part("tag"));
        let labels = json!({"k8s-app": name});
        let pod = json!({
            "hostNetwork": true,
            "tolerations": [{"operator": "Exists"}],
            "containers": [{"name": name, "image": image}],
        });
        let template = json!({"metadata": {"labels": labels}, "spec": pod});
        let spec = json!({"selector": {"matchLabels": labels}, "template": template});
        json!({"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": spec})
    };
    if values["preflight"]["enabled"] == true {
        let image = &values["preflight"]["image"];
        return vec![workload("DaemonSet", "cilium-pre-flight-check", image)];
    }
    let mut operator = workload("Deployment", "cilium-operator", &values["operator"]["image"]);
    operator["spec"]["replicas"] = values["operator"]["replicas"].clone();
    let config = json!({
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "cilium-config"},
        "data": {"values": values.to_string()},
    });
    vec![config, workload("DaemonSet", "cilium", &values["image"]), operator]
}
