//! The check `contract-skew`.

use std::collections::BTreeMap;

use kedge_api::{GroupKind, Object, ObjectKey, Severity, capi};

use super::support::{CRD, DEPLOYMENT, LOG, Line, error_if, items, mentions, text};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "contract-skew",
    meaning: "A provider is too old for the installed Cluster API. From 1.11, Cluster API writes \
              owner references in v1beta2, which a provider built on an earlier release may not be \
              able to read. A provider also needs a contract whose version is still served.",
    fix: "Upgrade the providers first, and Cluster API no further until they have caught up.",
    run,
};

const PROVIDER: GroupKind = GroupKind { group: "clusterctl.cluster.x-k8s.io", kind: "Provider" };
const CORE: &str = "cluster-api";

/// Each provider's name for clusterctl, and a part of the name of its image.
const IMAGES: [(&str, &str); 6] = [
    (CORE, "/cluster-api-controller"),
    ("bootstrap-kubeadm", "/kubeadm-bootstrap-controller"),
    ("control-plane-kubeadm", "/kubeadm-control-plane-controller"),
    ("infrastructure-aws", "/cluster-api-aws-controller"),
    ("infrastructure-vsphere", "/cluster-api-vsphere-controller"),
    ("infrastructure-vsphere", "/cluster-api-provider-vsphere/"),
];

/// Major and minor.
type Release = (u32, u32);

/// The first Cluster API that writes v1beta2.
const V1BETA2: Release = (1, 11);

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let installed = installed(snapshot);
    let unread = mentions(snapshot, "is registered for version", |line| {
        let version = line.split_once("is registered for version")?.1;
        let is_cores = version.trim_start_matches([' ', '\\', '"']).starts_with(capi::GROUP);
        is_cores.then(|| Line::parse(line).object().map(|it| it.kind.clone()))
    });
    let mut found = contracts(snapshot);
    let Some((core, _)) = installed.get(CORE).filter(|_| installed.len() > 1) else {
        found.extend(unread.values().next().map(|mention| {
            Symptom {
                severity: Severity::Error,
                object: LOG.key("", mention.source),
                cause: "a provider cannot read the version that Cluster API writes".into(),
                message: "its controller does not know the version in an owner reference".into(),
                evidence: unread.values().map(|it| it.evidence()).collect(),
                fix:
                    "run `clusterctl upgrade plan`, and upgrade this provider before anything else"
                        .into(),
                follows_from: vec![],
            }
        }));
        return found;
    };
    for (&name, (release, object)) in &installed {
        // Only the AWS provider is known to break. Cluster API bridges the others for now.
        let (flag, provider, least, breaks) = match name {
            "infrastructure-aws" if *core >= V1BETA2 => ("infrastructure", "aws", (2, 10), true),
            "infrastructure-vsphere" if *core >= V1BETA2 => {
                ("infrastructure", "vsphere", (1, 14), false)
            }
            "bootstrap-kubeadm" => ("bootstrap", "kubeadm", *core, false),
            "control-plane-kubeadm" => ("control-plane", "kubeadm", *core, false),
            _ => continue,
        };
        if *release >= least {
            continue;
        }
        let [has, least, core] = [*release, least, *core].map(|it| format!("v{}.{}", it.0, it.1));
        let mut evidence = vec![format!("{name} is {has}, and {CORE} is {core}")];
        evidence.extend(unread.values().filter(|_| breaks).map(|it| it.evidence()));
        found.push(Symptom {
            severity: error_if(breaks),
            object: object.clone(),
            cause: format!("the provider {name} is too old for the installed Cluster API"),
            message: format!("it is {has}, and Cluster API {core} needs {least} or later"),
            evidence,
            fix: format!(
                "first `clusterctl upgrade apply --{flag} {provider}:{least}.0` (or a later \
                 release); only then upgrade Cluster API again, or move manifests to v1beta2"
            ),
            follows_from: vec![],
        });
    }
    found
}

/// The release of each provider. What runs counts for more than what clusterctl remembers.
fn installed(snapshot: &Snapshot) -> BTreeMap<&str, (Release, ObjectKey)> {
    let mut installed = BTreeMap::new();
    for provider in snapshot.of(PROVIDER) {
        if let Some(release) = provider.body.get("version").and_then(|it| release(it.as_str()?)) {
            installed.insert(provider.metadata.name.as_str(), (release, provider.key()));
        }
    }
    for deployment in snapshot.of(DEPLOYMENT).filter(|it| it.spec()["replicas"] != 0) {
        for container in items(deployment.spec(), "/template/spec/containers") {
            let image = text(container, "/image").split('@').next().unwrap_or_default();
            let name = IMAGES.iter().find(|(_, part)| image.contains(part));
            let release = image.rsplit_once(':').and_then(|(_, tag)| release(tag));
            if let (Some((name, _)), Some(release)) = (name, release) {
                installed.insert(*name, (release, deployment.key()));
            }
        }
    }
    installed
}

fn release(version: &str) -> Option<Release> {
    let mut parts = version.strip_prefix('v')?.split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

/// The CRDs whose labels offer only contracts that Cluster API no longer serves.
fn contracts(snapshot: &Snapshot) -> Vec<Symptom> {
    let Some(core) = snapshot.objects.get(&CRD.key("", "clusters.cluster.x-k8s.io")) else {
        return vec![];
    };
    let versions = items(core.spec(), "/versions").iter().filter(|it| it["served"] == true);
    let served: Vec<_> = versions.map(|it| text(it, "/name")).collect();
    let examine = |crd: &Object| {
        let labels =
            crd.metadata.labels.keys().filter_map(|it| it.strip_prefix("cluster.x-k8s.io/"));
        let offered: Vec<_> = labels.filter(|it| it.starts_with("v1")).collect();
        let is_met = offered.is_empty() || offered.iter().any(|it| served.contains(it));
        (!is_met && !served.is_empty()).then(|| Symptom {
            severity: Severity::Error,
            object: crd.key(),
            cause: "a provider keeps no contract that the installed Cluster API serves".into(),
            message: format!("its provider keeps only the contract {}", offered.join(", ")),
            evidence: vec![format!("Cluster API serves {}", served.join(", "))],
            fix: "run `clusterctl upgrade plan`, and upgrade its provider before anything else"
                .into(),
            follows_from: vec![],
        })
    };
    snapshot.of(CRD).filter_map(examine).collect()
}

#[cfg(test)]
mod tests {
    use super::super::testing::{assert_finds, load};
    use super::*;

    #[test]
    fn a_provider_is_judged_by_its_image_and_by_its_contracts() {
        let found = assert_finds(
            &CHECK,
            &[
                "error CustomResourceDefinition relics.infrastructure.cluster.x-k8s.io",
                "warning Provider capi-system/bootstrap-kubeadm",
                "error Deployment capa-system/capa-controller-manager",
            ],
        );
        assert!(found[2].fix.contains("--infrastructure aws:v2.10.0"));
    }

    #[test]
    fn the_log_alone_shows_it() {
        assert_eq!(run(&load(&["cases/2-shared-bootstrap.log"])).len(), 1);
    }
}
