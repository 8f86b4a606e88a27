//! `kubeadm init`, and the control plane that it and `kubeadm join` set up.

use jiff::SignedDuration;
use serde_json::{Value, json};

use super::boot::{Boot, Outcome, Setback, ensure};
use super::cluster::{self, Cluster};
use super::config::{text, texts};
use super::guest::ApiServer;
use super::store::{DEPLOYMENTS, NAMESPACES, Store};
use super::{hazard, minor, node};
use crate::kubernetes::api::{CONFIG_MAPS, DAEMON_SETS};
use crate::{entropy, etcd, tls};

/// What every control-plane machine must have the same.
const SHARED: [&str; 6] =
    ["ca.crt", "ca.key", "sa.pub", "sa.key", "front-proxy-ca.crt", "front-proxy-ca.key"];

/// From this minor on, `admin.conf` has no rights until `kubeadm init` is over.
const SUPER_ADMIN_SINCE: u32 = 29;

pub fn run(boot: &mut Boot) -> Outcome {
    let settings = boot.config.get("ClusterConfiguration");
    let version = text(&settings["kubernetesVersion"]);
    let wanted = minor(version).ok_or("kubernetesVersion is not a version".to_owned())?;
    let installed = minor(boot.installed(version)).unwrap_or_default();
    ensure(
        installed == wanted,
        format!("kubeadm and the kubelet are 1.{installed}, and not {version}"),
    )?;
    boot.config.check(installed)?;
    node::check(boot)?;

    let own = format!("{}:6443", boot.address());
    let endpoint = settings["controlPlaneEndpoint"].as_str().unwrap_or(&own);
    let endpoint =
        if endpoint.contains(':') { endpoint.to_owned() } else { format!("{endpoint}:6443") };
    let server = api_server(boot, settings, &endpoint, &boot.config.node()["localAPIEndpoint"]);
    ensure(server.takes_endpoint, format!("kube-vip does not hold {endpoint}"))?;
    if let Some(manifest) = kube_vip(boot).filter(|_| wanted >= SUPER_ADMIN_SINCE) {
        let has_rights =
            manifest.contains("super-admin.conf") || boot.setup.mentions("super-admin");
        ensure(has_rights, "kube-vip has no rights without super-admin.conf")?;
    }
    let etcd = match server.external_etcd.is_empty() {
        true => boot.found_etcd()?,
        false => external_etcd(boot, settings)?,
    };
    let is_at_endpoint = |key: &String| {
        boot.world.kubeadm_clusters.get(key).is_some_and(|it| it.endpoint == endpoint)
    };
    if boot
        .world
        .guests
        .under("")
        .any(|it| it.api_server.is_some() && it.cluster.as_ref().is_some_and(is_at_endpoint))
    {
        let deed = format!("{} founded the cluster at {endpoint} again", boot.guest.name);
        hazard::record(boot.world, boot.now, &deed);
    }
    let key = cluster::key(&etcd);
    let cluster = Cluster {
        name: settings["clusterName"].as_str().unwrap_or("kubernetes").to_owned(),
        authority: boot.pki("ca.crt").to_owned(),
        keys: SHARED.iter().map(|it| (it.to_string(), entropy::hex(boot.pki(it), 16))).collect(),
        kubelets: boot
            .world
            .kubeadm_clusters
            .get(&key)
            .map(|it| it.kubelets.clone())
            .unwrap_or_default(),
        endpoint,
        etcd,
    };
    boot.world.kubeadm_clusters.insert(key.clone(), cluster);
    furnish(boot, &key, settings);
    node::register(boot, &key, version, Some(server));
    Ok(None)
}

fn kube_vip<'a>(boot: &Boot<'a>) -> Option<&'a String> {
    let mut manifests =
        boot.setup.files.iter().filter(|it| it.0.starts_with("/etc/kubernetes/manifests/"));
    manifests.find(|it| it.1.contains("kube-vip")).map(|it| it.1)
}

/// Without kube-vip, a load balancer is taken to lead from the endpoint to every API server.
pub fn api_server(boot: &Boot, settings: &Value, endpoint: &str, local: &Value) -> ApiServer {
    let (host, port) = endpoint.rsplit_once(':').unwrap_or_default();
    let bound = local["bindPort"].as_u64().filter(|it| *it > 0).unwrap_or(6443);
    let lifetime = text(&settings["certificateValidityPeriod"]).parse();
    ApiServer {
        version: text(&settings["kubernetesVersion"]).to_owned(),
        address: boot.address().to_owned(),
        port: bound,
        external_etcd: texts(&settings["etcd"]["external"]["endpoints"]),
        takes_endpoint: kube_vip(boot)
            .is_none_or(|it| it.contains(host) && port == bound.to_string()),
        has_kube_vip: kube_vip(boot).is_some(),
        expires: boot.now + lifetime.unwrap_or(SignedDuration::from_hours(365 * 24)),
    }
}

/// The key of the external etcd, which must let this machine in. As kubeadm's own check does, it
/// insists on every endpoint.
pub fn external_etcd(boot: &Boot, settings: &Value) -> Result<String, Setback> {
    let external = &settings["etcd"]["external"];
    let file = |name: &str| boot.setup.file(text(&external[name])).trim();
    let mut key = None;
    for url in texts(&external["endpoints"]) {
        let host = url.strip_prefix("https://").and_then(|it| it.strip_suffix(":2379"));
        let found = host.and_then(|it| etcd::at(boot.world, it));
        let (cluster, _) = found.ok_or_else(|| {
            Setback::NotYet(format!("the external etcd does not answer at {url}"))
        })?;
        let is_let_in = file("caFile") == cluster.authority
            && !file("keyFile").is_empty()
            && tls::verify(file("certFile"), &cluster.authority, boot.now).is_some();
        ensure(is_let_in, format!("the external etcd at {url} refuses the certificate"))?;
        if cluster.leader.is_none() {
            return Err(Setback::NotYet("the external etcd has no leader".into()));
        }
        key = Some(cluster.key());
    }
    Ok(key.unwrap_or_default())
}

/// Stores what kubeadm leaves in a new cluster.
fn furnish(boot: &mut Boot, cluster: &str, settings: &Value) {
    let yaml = |it: &Value| serde_saphyr::to_string(it).unwrap_or_default();
    let object = |kind: &str, name: &str| json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}});
    let config_map = |name: &str, key: &str, text: &str| {
        let mut map = object("ConfigMap", name);
        map["data"] = json!({key: text});
        (CONFIG_MAPS, map)
    };
    let workload = |kind: &str, name: &str, image: String| {
        let labels = json!({"k8s-app": name});
        let pod = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": name, "image": image}]}});
        json!({"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name},
            "spec": {"selector": {"matchLabels": labels}, "template": pod}})
    };
    let namespaces = ["default", "kube-node-lease", "kube-public", "kube-system"];
    let mut objects = Vec::from(namespaces.map(|it| (NAMESPACES, object("Namespace", it))));
    let kubelet = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\ncgroupDriver: systemd\n";
    objects.push(config_map("kubeadm-config", "ClusterConfiguration", &yaml(settings)));
    objects.push(config_map("kubelet-config", "kubelet", kubelet));

    let skipped = texts(&boot.config.node()["skipPhases"]);
    let is_wanted = |phase: &str, part: &str| {
        settings[part]["disabled"] != true && !skipped.iter().any(|it| it == phase || it == "addon")
    };
    let repository = settings["imageRepository"].as_str().unwrap_or("registry.k8s.io");
    if is_wanted("addon/kube-proxy", "proxy") {
        let image = format!("{repository}/kube-proxy:{}", text(&settings["kubernetesVersion"]));
        objects.push((DAEMON_SETS, workload("DaemonSet", "kube-proxy", image)));
    }
    if is_wanted("addon/coredns", "dns") {
        let repository = settings["dns"]["imageRepository"].as_str().unwrap_or(repository);
        let tag = settings["dns"]["imageTag"].as_str().unwrap_or("v1.12.0");
        let mut dns = workload("Deployment", "coredns", format!("{repository}/coredns:{tag}"));
        dns["spec"]["replicas"] = 2.into();
        objects.extend([(DEPLOYMENTS, dns), config_map("coredns", "Corefile", ".:53 {\n}\n")]);
    }
    let mut store = Store { world: boot.world, cluster, now: boot.now };
    for (collection, object) in objects {
        let path = format!("{collection}/{}", text(&object["metadata"]["name"]));
        store.apply(&path, object, "kubeadm", true).ok();
    }
}
