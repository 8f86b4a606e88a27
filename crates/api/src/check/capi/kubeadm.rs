//! The rules of a KubeadmConfig and its template.

use std::collections::BTreeSet;

use super::bootstrap::{CLOUD_INIT, sources};
use super::rule::Rule::{self, Annotations, Fields, Filled, Labels, OneOf, Range, Text, UniqueBy};
use super::rule::{LARGEST, excluded};
use super::{CapiSpec, check_template};
use crate::FindingCode::ConflictingFields;
use crate::Object;
use crate::capi::{ClusterConfiguration, KubeadmConfigSpec, KubeadmConfigTemplateSpec};
use crate::check::field::Field;
use crate::check::metadata;
use crate::text::quoted;

/// For how many days kubeadm makes certificates valid, if nothing says otherwise.
pub(super) const CERTIFICATE_DAYS: i32 = 365;
const AUTHORITY_DAYS: i32 = 3650;

const STATIC_POD: &[(&str, Rule)] = &[
    ("extraArgs[].name extraEnvs[].name", Filled),
    ("extraArgs[].name", Text(flag)),
    ("extraVolumes", UniqueBy("name")),
    ("extraVolumes[].name extraVolumes[].hostPath extraVolumes[].mountPath", Filled),
    (
        "extraVolumes[].pathType",
        OneOf("DirectoryOrCreate Directory FileOrCreate File Socket CharDevice BlockDevice"),
    ),
];

const CLUSTER: &[(&str, Rule)] = &[
    ("apiServer controllerManager scheduler etcd.local", Fields(STATIC_POD)),
    ("apiServer.certSANs[] etcd.local.peerCertSANs[] etcd.local.serverCertSANs[]", Filled),
    ("caCertificateValidityPeriodDays", Range(1, 36500)),
    ("certificateValidityPeriodDays", Range(1, 1095)),
    ("certificatesDir etcd.local.dataDir", Text(absolute_path)),
    ("encryptionAlgorithm", OneOf("RSA-2048 RSA-3072 RSA-4096 ECDSA-P256 ECDSA-P384")),
];

const NODE: &[(&str, Rule)] = &[
    ("localAPIEndpoint.bindPort controlPlane.localAPIEndpoint.bindPort", Range(1, 65535)),
    ("nodeRegistration.imagePullPolicy", OneOf("Always IfNotPresent Never")),
    ("nodeRegistration.kubeletExtraArgs[].name", Filled),
    ("nodeRegistration.kubeletExtraArgs[].name", Text(flag)),
    ("nodeRegistration.taints[].key nodeRegistration.taints[].effect", Filled),
    ("nodeRegistration.taints[].key", Text(metadata::qualified_name)),
    ("nodeRegistration.taints[].effect", OneOf("NoSchedule PreferNoSchedule NoExecute")),
    ("patches.directory caCertPath", Text(absolute_path)),
    (
        "timeouts.controlPlaneComponentHealthCheckSeconds timeouts.discoverySeconds \
         timeouts.etcdAPICallSeconds timeouts.kubeletHealthCheckSeconds \
         timeouts.kubernetesAPICallSeconds timeouts.tlsBootstrapSeconds",
        Range(0, LARGEST),
    ),
];

impl CapiSpec for KubeadmConfigSpec {
    const RULES: &[(&str, Rule)] = &[
        ("", Fields(CLOUD_INIT)),
        ("clusterConfiguration", Fields(CLUSTER)),
        ("format", OneOf("cloud-config ignition")),
        ("initConfiguration joinConfiguration", Fields(NODE)),
        ("verbosity", Range(0, LARGEST)),
    ];

    fn check(&self, root: &Field, _: &Object) {
        config(&root.at("spec"), self);
    }
}

impl CapiSpec for KubeadmConfigTemplateSpec {
    const RULES: &[(&str, Rule)] =
        &[("template.metadata.annotations", Annotations), ("template.metadata.labels", Labels)];

    fn check(&self, root: &Field, object: &Object) {
        if let Some(config) = &self.template.spec {
            check_template(config, root, object);
        }
    }
}

/// The rules between the fields of a config, wherever it is held.
pub(super) fn config(field: &Field, config: &KubeadmConfigSpec) {
    sources(field, &config.files, &config.users);
    let mut paths = BTreeSet::new();
    field.at("files").each(&config.files, |field, file| {
        if !paths.insert(&file.path) && file.append != Some(true) {
            let predicate = format!("repeats {}", quoted(&file.path));
            field.at("path").error(ConflictingFields, predicate, "list it once, or set append");
        }
    });
    if let Some(settings) = &config.cluster_configuration {
        cluster(&field.at("clusterConfiguration"), settings);
    }
}

fn cluster(field: &Field, settings: &ClusterConfiguration) {
    if let Some(etcd) = settings.etcd.as_ref().filter(|etcd| etcd.local.is_some()) {
        let external = field.at("etcd").between("external", "local");
        excluded(&external, etcd.external.is_some(), "local", "keep one of the two");
    }
    let days = settings.certificate_validity_period_days.unwrap_or(CERTIFICATE_DAYS);
    let authority = settings.ca_certificate_validity_period_days.unwrap_or(AUTHORITY_DAYS);
    if days > authority {
        let predicate =
            format!("is {authority}, less than the {days} of the certificates it signs");
        field.between("caCertificateValidityPeriodDays", "certificateValidityPeriodDays").error(
            ConflictingFields,
            predicate,
            "let the authority last at least as long",
        );
    }
}

fn flag(field: &Field, name: &str) {
    if name.starts_with('-') || name.contains(['=', ' ']) {
        field.invalid(name, "a flag's name", "leave out the dashes, and put its value in value");
    }
}

fn absolute_path(field: &Field, path: &str) {
    if !path.starts_with('/') {
        field.invalid(path, "an absolute path", "begin it with /");
    }
}
