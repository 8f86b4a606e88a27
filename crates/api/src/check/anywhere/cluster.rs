//! The rules of a Cluster as a whole.

use serde_json::json;

use super::{AnywhereSpec, certificates, groups, host, https_url, network, one_word};
use crate::FindingCode::{ConflictingFields, InvalidValue, RefusedField};
use crate::anywhere::{ClusterSpec, DatacenterConfigSpec, GROUP, OidcConfigSpec, Ref, VERSION};
use crate::check::capi::refused::refuse;
use crate::check::capi::rule::Rule::{self, Fields, Range, Text, UniqueBy};
use crate::check::capi::rule::{self, LARGEST};
use crate::check::field::{Field, is_set};
use crate::check::metadata;
use crate::text::{is_made_of, quoted};
use crate::{Object, Spec};

/// The names of its parts, down to the VMs, begin with it and must fit in a label.
const LONGEST_NAME: usize = 35;

const MIRROR: &[(&str, Rule)] = &[
    ("endpoint", Text(host)),
    ("port", Text(port)),
    ("caCertContent", Text(certificates)),
    ("ociNamespaces", UniqueBy("registry")),
    ("ociNamespaces[].registry", Text(super::authority)),
    ("ociNamespaces[].namespace", Text(repository)),
];

const KMS: &[(&str, Rule)] = &[
    ("socketListenAddress", Text(socket)),
    ("timeout", Text(rule::length_of_time)),
    ("cachesize", Range(-LARGEST, LARGEST)),
];

impl AnywhereSpec for ClusterSpec {
    const RULES: &[(&str, Rule)] = &[
        ("kubernetesVersion", Text(groups::version)),
        ("clusterNetwork", Fields(network::RULES)),
        ("controlPlaneConfiguration", Fields(groups::CONTROL_PLANE)),
        ("externalEtcdConfiguration.count", Range(1, LARGEST)),
        ("workerNodeGroupConfigurations[]", Fields(groups::WORKERS)),
        ("machineHealthCheck", Fields(groups::HEALTH)),
        ("podIamConfig.serviceAccountIssuer", Text(https_url)),
        ("proxyConfiguration.httpProxy proxyConfiguration.httpsProxy", Text(one_word)),
        ("proxyConfiguration.noProxy[]", Text(one_word)),
        ("registryMirrorConfiguration", Fields(MIRROR)),
        ("etcdEncryption[].providers[].kms", Fields(KMS)),
        ("managementCluster.name", Text(metadata::name)),
    ];

    const REQUIRED: &[&str] = &[
        "kubernetesVersion clusterNetwork controlPlaneConfiguration datacenterRef",
        "datacenterRef.kind datacenterRef.name bundlesRef.name bundlesRef.namespace",
        "clusterNetwork.pods clusterNetwork.pods.cidrBlocks",
        "clusterNetwork.services clusterNetwork.services.cidrBlocks",
        "controlPlaneConfiguration.count controlPlaneConfiguration.machineGroupRef",
        "controlPlaneConfiguration.endpoint controlPlaneConfiguration.endpoint.host",
        "externalEtcdConfiguration.count externalEtcdConfiguration.machineGroupRef",
        "workerNodeGroupConfigurations[].machineGroupRef",
        "identityProviderRefs[].kind identityProviderRefs[].name",
        "podIamConfig.serviceAccountIssuer registryMirrorConfiguration.endpoint",
        "registryMirrorConfiguration.ociNamespaces[].registry",
        "proxyConfiguration.httpProxy proxyConfiguration.httpsProxy",
        "etcdEncryption[].providers etcdEncryption[].resources etcdEncryption[].providers[].kms",
        "etcdEncryption[].providers[].kms.name",
        "etcdEncryption[].providers[].kms.socketListenAddress",
    ];

    fn check(&self, root: &Field, object: &Object) {
        let (spec, name) = (root.at("spec"), &object.metadata.name);
        let field = root.at("metadata").at("name");
        field.at_most(name, LONGEST_NAME);
        if name.contains('.') {
            field.invalid(name, "fit for the host names of its machines", "leave out the dots");
        }
        references(&spec, self);
        refused(&spec, self);
        network::check(&spec, self);
        groups::check(&spec, self, name);
        if self.bundles_ref.is_some() && is_set(&self.eksa_version) {
            let predicate = "cannot be set together with spec.bundlesRef";
            spec.between("eksaVersion", "bundlesRef").error(
                ConflictingFields,
                predicate,
                "keep one",
            );
        }
        let served = format!("{GROUP}/{VERSION}");
        if self.bundles_ref.iter().any(|it| !it.api_version.is_empty() && it.api_version != served)
        {
            let field = spec.at("bundlesRef").at("apiVersion");
            let predicate = "has no effect, since Bundles have one version";
            field.warn(InvalidValue, predicate, format!("write {served}"));
        }
        if is_set(&self.license_token) {
            let predicate = "has no effect, since Kedge checks no licence";
            spec.at("licenseToken").warn(RefusedField, predicate, "you can remove it");
        }
    }
}

fn references(spec: &Field, cluster: &ClusterSpec) {
    let fix = "Kedge runs EKS Anywhere on vSphere only; write VSphereDatacenterConfig";
    served(
        &spec.at("datacenterRef"),
        &cluster.datacenter_ref,
        DatacenterConfigSpec::KIND.kind,
        fix,
    );

    let providers = spec.at("identityProviderRefs");
    providers.each(&cluster.identity_provider_refs, |field, provider| {
        let fix = "remove it, and sign in with an OIDCConfig or a client certificate";
        served(field, provider, OidcConfigSpec::KIND.kind, fix);
    });
    let all = cluster.identity_provider_refs.iter().flatten();
    if all.filter(|it| it.kind == OidcConfigSpec::KIND.kind).count() > 1 {
        providers.error(InvalidValue, "names several OIDCConfigs", "keep one");
    }
}

/// Refuses a reference to any kind but this one.
pub(super) fn served(field: &Field, reference: &Ref, kind: &str, fix: &str) {
    if !reference.kind.is_empty() && reference.kind != kind {
        let predicate = format!("is {}, which Kedge does not serve", quoted(&reference.kind));
        field.at("kind").error(RefusedField, predicate, fix);
    }
}

fn refused(spec: &Field, cluster: &ClusterSpec) {
    if cluster.git_ops_ref.as_ref().is_some_and(|it| *it != Ref::default()) {
        refuse(&spec.at("gitOpsRef"), "remove it and its FluxConfig, and install Flux yourself");
    }
    if cluster.packages.as_ref().is_some_and(|it| it["disable"] != true && *it != json!({})) {
        let fix = "remove it, or write disable: true, and install packages with Helm";
        refuse(&spec.at("packages"), fix);
    }
}

fn port(field: &Field, text: &str) {
    if !text.parse::<u16>().is_ok_and(|port| port > 0) {
        field.invalid(text, "a port", "write a number from 1 to 65535");
    }
}

fn repository(field: &Field, text: &str) {
    if !is_made_of(text, 1..=255, "-._/") {
        field.invalid(text, "a path in a registry", "use letters, digits, -, _, . and /");
    }
}

fn socket(field: &Field, text: &str) {
    if !text.strip_prefix("unix:///").is_some_and(|path| path.contains('/')) {
        let fix = "write one like unix:///var/run/kmsplugin/socket.sock";
        field.invalid(text, "a socket in a folder of its own", fix);
    }
}
