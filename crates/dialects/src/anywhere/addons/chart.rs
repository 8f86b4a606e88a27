//! Cilium's chart and its values, from `cniConfig` and the bundle.

use kedge_api::Object;
use kedge_api::anywhere::{CILIUM_CHART, Cilium, ClusterSpec, RegistryMirror};
use kedge_plan::Pending;
use kedge_plan::resources::addons::{Chart, Registry, Release, Source, split_tag};
use serde_json::{Value, json};

use super::{object, required, series};
use crate::Context;
use crate::anywhere::config::mirror_keys;
use crate::spec::text;

/// The taints of a Node that has yet to be made usable, for which the operator is needed.
const EARLY_TAINTS: [&str; 6] = [
    "node-role.kubernetes.io/control-plane",
    "node.kubernetes.io/not-ready",
    "node.cilium.io/agent-not-ready",
    "node.cloudprovider.kubernetes.io/uninitialized",
    "node.cluster.x-k8s.io/uninitialized",
    "CriticalAddonsOnly",
];

/// What a Cluster says of Cilium.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Settings {
    cilium: Cilium,
    /// In place of the bundle's.
    chart: Option<String>,
    mirror: Option<RegistryMirror>,
    registry: Pending<Registry>,
    has_one_node: bool,
    control_plane_taints: Vec<String>,
    /// Where Kedge runs, if it may come to run in this cluster.
    kedge_namespace: Option<String>,
}

impl Settings {
    pub fn of(object: &Object, spec: &ClusterSpec, context: &Context) -> Self {
        let control_plane = &spec.control_plane_configuration;
        let taints = control_plane.taints.iter().flatten().map(|it| it.key.clone());
        let is_self_managed = spec.is_self_managed(&object.metadata.name);
        Self {
            cilium: spec.cluster_network.cilium(),
            chart: object.annotation(CILIUM_CHART).map(str::to_owned),
            mirror: spec.registry_mirror_configuration.clone(),
            registry: registry(spec, context),
            has_one_node: spec.worker_groups().next().is_none()
                && control_plane.count.unwrap_or(1) == 1,
            control_plane_taints: taints.filter(|it| !EARLY_TAINTS.contains(&&**it)).collect(),
            kedge_namespace: is_self_managed.then(|| context.defaults.system_namespace.clone()),
        }
    }

    pub fn is_left_to_user(&self) -> bool {
        self.cilium.skip_upgrade == Some(true)
    }

    /// The version of Cilium in a release.
    pub fn version(release: &Release) -> &str {
        let cilium = &release.cilium;
        let tag = split_tag(&cilium.agent).1.filter(|_| cilium.version.is_empty());
        tag.unwrap_or(&cilium.version)
    }

    /// Cilium, for a cluster that began with the series `first`.
    pub fn source(&self, release: &Release, first: Option<(u32, u32)>) -> Pending<Source> {
        let (version, mut values) = (Self::version(release), self.defaults(release));
        if let Some((major, minor)) = first.filter(|_| first < series(version)) {
            values["upgradeCompatibility"] = format!("{major}.{minor}").into();
        }
        self.overlay(&mut values);
        let is_strict = values["policyEnforcementMode"] == "always";
        let objects = if is_strict { self.exemptions() } else { Vec::new() };
        Ok(Source { version: version.into(), chart: Some(self.chart(release, values)?), objects })
    }

    /// Its pre-flight check. Nothing else of that render is taken, since it is the old version's.
    pub fn preflight(&self, release: &Release) -> Pending<Source> {
        let mut values = self.defaults(release);
        self.overlay(&mut values);
        let check = json!({
            "enabled": true,
            "image": values["image"],
            "tolerations": [{"operator": "Exists"}],
        });
        merge(
            &mut values,
            json!({"preflight": check, "agent": false, "operator": {"enabled": false}}),
        );
        let chart = Chart { only_named: Some("pre-flight"), ..self.chart(release, values)? };
        let version = Self::version(release).into();
        Ok(Source { version, chart: Some(chart), objects: Vec::new() })
    }

    fn defaults(&self, release: &Release) -> Value {
        let image = |uri| {
            let (repository, tag) = split_tag(uri);
            // The chart adds this to the operator's name.
            let repository = repository.trim_end_matches("-generic");
            json!({"repository": repository, "tag": tag, "useDigest": false})
        };
        let taints = self.control_plane_taints.iter().map(String::as_str).chain(EARLY_TAINTS);
        let mut values = json!({
            "ipam": {"mode": "kubernetes"},
            "identityAllocationMode": "crd",
            "cni": {"chainingMode": "portmap"},
            "routingMode": "tunnel",
            "tunnelProtocol": "geneve",
            "rollOutCiliumPods": true,
            "prometheus": {"enabled": true},
            "envoy": {"enabled": false},
            "operator": {
                "replicas": if self.has_one_node { 1 } else { 2 },
                "rollOutPods": true,
                "prometheus": {"enabled": true},
                // With the chart's own, which tolerate all, it would return to a drained node.
                "tolerations": Value::from_iter(taints.map(|it| json!({"key": it, "operator": "Exists"}))),
            },
        });
        if !release.cilium.agent.is_empty() {
            values["image"] = image(&release.cilium.agent);
        }
        if !release.cilium.operator.is_empty() {
            values["operator"]["image"] = image(&release.cilium.operator);
        }
        values
    }

    /// Adds the user's fields, and over those `helmValues`.
    fn overlay(&self, values: &mut Value) {
        let cilium = &self.cilium;
        for (name, value) in [
            ("policyEnforcementMode", &cilium.policy_enforcement_mode),
            ("egressMasqueradeInterfaces", &cilium.egress_masquerade_interfaces),
            ("ipv4NativeRoutingCIDR", &cilium.ipv4_native_routing_cidr),
            ("ipv6NativeRoutingCIDR", &cilium.ipv6_native_routing_cidr),
        ] {
            text(value).into_iter().for_each(|value| values[name] = value.into());
        }
        cilium.cni_exclusive.into_iter().for_each(|it| values["cni"]["exclusive"] = it.into());
        if cilium.routing_mode.as_deref() == Some("direct") {
            merge(values, json!({"routingMode": "native", "autoDirectNodeRoutes": true}));
        }
        cilium
            .helm_values
            .iter()
            .filter(|it| it.is_object())
            .for_each(|it| merge(values, it.clone()));
    }

    /// Where all traffic needs a policy, these let the cluster's own pods go on working.
    fn exemptions(&self) -> Vec<Value> {
        let policy = |namespace: &str| {
            let spec = json!({
                "podSelector": {},
                "policyTypes": ["Ingress", "Egress"],
                "ingress": [{}],
                "egress": [{}],
            });
            let (version, name) = ("networking.k8s.io/v1", format!("allow-all-{namespace}"));
            let mut policy = object(version, "NetworkPolicy", &name, json!({"spec": spec}));
            policy["metadata"]["namespace"] = namespace.into();
            policy
        };
        let own = self.kedge_namespace.iter();
        let own = own.flat_map(|it| [object("v1", "Namespace", it, json!({})), policy(it)]);
        own.chain([policy("kube-system")]).collect()
    }

    fn chart(&self, release: &Release, values: Value) -> Pending<Chart> {
        let named = self.chart.as_deref();
        let named =
            named.map_or_else(|| required(&release.cilium.chart, "cilium.helmChart"), Ok)?;
        let named = named.trim_start_matches("file://").trim_start_matches("oci://");
        let is_oci = !named.starts_with('/') && !named.contains("://");
        let (reference, tag) = if is_oci { split_tag(named) } else { (named, None) };
        let mirrored =
            self.mirror.as_ref().filter(|_| is_oci).and_then(|it| through(it, reference));
        let mut registry = self.registry.clone();
        if mirrored.is_none() {
            // The mirror's password and authority are for no other server.
            let proxy = registry.map(|it| it.proxy).unwrap_or_default();
            registry = Ok(Registry { proxy, ..Registry::default() });
        }
        let reference = mirrored.as_deref().unwrap_or(reference);
        let version = release.kubernetes.tag.split('-').next().unwrap_or_default();
        Ok(Chart {
            release: "cilium".into(),
            reference: if is_oci { format!("oci://{reference}") } else { reference.into() },
            version: tag.map(str::to_owned),
            kubernetes: version.into(),
            values,
            only_named: None,
            registry: registry?,
        })
    }
}

/// Where a mirror has a chart, if it has that registry's.
fn through(mirror: &RegistryMirror, reference: &str) -> Option<String> {
    let (registry, path) = reference.split_once('/')?;
    let authority = mirror.authority();
    if [&authority, &mirror.endpoint].iter().any(|it| *it == registry) {
        return Some(reference.into());
    }
    let (_, namespace) = mirror.namespaces().into_iter().find(|(of, _)| *of == registry)?;
    let parts = [&authority, namespace, path].into_iter().filter(|it| !it.is_empty());
    Some(Vec::from_iter(parts).join("/"))
}

fn registry(spec: &ClusterSpec, context: &Context) -> Pending<Registry> {
    let mirror = spec.registry_mirror_configuration.clone().unwrap_or_default();
    let proxy = spec.proxy_configuration.iter().flat_map(|it| {
        [("HTTPS_PROXY", it.https_proxy.clone()), ("NO_PROXY", it.no_proxy.join(","))]
    });
    Ok(Registry {
        authority: text(&mirror.ca_cert_content),
        is_insecure: mirror.insecure_skip_verify == Some(true),
        login: spec.signs_in_to_mirror().then(|| mirror_keys(context.objects)).transpose()?,
        proxy: proxy.collect(),
    })
}

/// As Helm lays one file of values over another.
fn merge(values: &mut Value, over: Value) {
    match (values, over) {
        (Value::Object(values), Value::Object(over)) => {
            for (key, value) in over {
                merge(values.entry(key).or_insert(Value::Null), value);
            }
        }
        (values, over) => *values = over,
    }
}

#[cfg(test)]
mod tests {
    use kedge_api::anywhere::OciNamespace;

    use super::*;

    #[test]
    fn a_mirror_serves_only_the_registries_that_it_names() {
        let namespace = OciNamespace { namespace: "eks".into(), registry: "charts.example".into() };
        let (endpoint, oci_namespaces) = ("mirror.example".into(), vec![namespace]);
        let mirror = RegistryMirror { endpoint, oci_namespaces, ..RegistryMirror::default() };
        let found = through(&mirror, "charts.example/cilium/cilium");
        assert_eq!(found.as_deref(), Some("mirror.example:443/eks/cilium/cilium"));
        assert_eq!(through(&mirror, "other.example/cilium"), None);
    }
}
