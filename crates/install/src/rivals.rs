//! Other controllers of the kinds that Kedge manages. Two writers would undo each other's work.

use std::fmt;

use jiff::{SignedDuration, Timestamp};
use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::coordination::v1::Lease;
use k8s_openapi::api::core::v1::Container;
use kube::api::ListParams;
use kube::{Api, Client, ResourceExt};

use crate::server::in_time;

/// How to know an upstream controller.
struct Upstream {
    title: &'static str,
    /// Its Deployment's name or `app.kubernetes.io/name`, from its manifests and from its chart.
    names: &'static [&'static str],
    /// The last part of its image's name, which a mirror keeps.
    image: &'static str,
    /// The part of the image's name before that, and how its variables start. Either tells its
    /// image from a stranger's of the same name.
    publisher: &'static str,
    variable_prefix: &'static str,
    /// Its leader election IDs, in new releases and in old ones.
    leases: &'static [&'static str],
    /// Whether it is a rival only where Kedge serves Cluster API's kinds.
    is_cluster_api: bool,
}

const UPSTREAMS: &[Upstream] = &[
    Upstream {
        title: "ACK's EKS controller",
        names: &["ack-eks-controller", "eks-chart"],
        image: "eks-controller",
        publisher: "aws-controllers-k8s",
        variable_prefix: "ACK_",
        leases: &["ack-eks.services.k8s.aws", "eks.services.k8s.aws"],
        is_cluster_api: false,
    },
    Upstream {
        title: "ACK's IAM controller",
        names: &["ack-iam-controller", "iam-chart"],
        image: "iam-controller",
        publisher: "aws-controllers-k8s",
        variable_prefix: "ACK_",
        leases: &["ack-iam.services.k8s.aws", "iam.services.k8s.aws"],
        is_cluster_api: false,
    },
    Upstream {
        title: "Cluster API",
        names: &["capi-controller-manager"],
        image: "cluster-api-controller",
        publisher: "cluster-api",
        variable_prefix: "POD_",
        leases: &["controller-leader-election-capi"],
        is_cluster_api: true,
    },
    Upstream {
        title: "Cluster API's AWS provider",
        names: &["capa-controller-manager"],
        image: "cluster-api-aws-controller",
        publisher: "cluster-api-aws",
        variable_prefix: "AWS_",
        leases: &["controller-leader-elect-capa"],
        is_cluster_api: true,
    },
    Upstream {
        title: "Cluster API's vSphere provider",
        names: &["capv-controller-manager"],
        image: "cluster-api-vsphere-controller",
        publisher: "cluster-api-vsphere",
        variable_prefix: "POD_",
        leases: &["capv-controller-manager-runtime"],
        is_cluster_api: true,
    },
    Upstream {
        title: "Cluster API's kubeadm bootstrap provider",
        names: &["capi-kubeadm-bootstrap-controller-manager"],
        image: "kubeadm-bootstrap-controller",
        publisher: "cluster-api",
        variable_prefix: "POD_",
        leases: &["kubeadm-bootstrap-manager-leader-election-capi"],
        is_cluster_api: true,
    },
    Upstream {
        title: "Cluster API's kubeadm control plane provider",
        names: &["capi-kubeadm-control-plane-controller-manager"],
        image: "kubeadm-control-plane-controller",
        publisher: "cluster-api",
        variable_prefix: "POD_",
        leases: &["kubeadm-control-plane-manager-leader-election-capi"],
        is_cluster_api: true,
    },
    Upstream {
        title: "EKS Anywhere's controller",
        names: &["eksa-controller-manager"],
        image: "eks-anywhere-cluster-controller",
        publisher: "eks-anywhere",
        variable_prefix: "EKSA_",
        leases: &["f64ae69e.eks.amazonaws.com"],
        is_cluster_api: true,
    },
];

fn upstreams(cluster_api: bool) -> impl Iterator<Item = &'static Upstream> {
    UPSTREAMS.iter().filter(move |upstream| cluster_api || !upstream.is_cluster_api)
}

const PAGE_SIZE: u32 = 200;

/// An upstream controller that runs, or is about to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rival {
    controller: &'static str,
    /// Whether Kedge could run beside it by leaving Cluster API's kinds alone.
    pub is_cluster_api: bool,
    namespace: String,
    name: String,
    evidence: Evidence,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Evidence {
    Deployment,
    Lease { holder: String },
}

impl fmt::Display for Rival {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { controller, namespace, name, evidence, .. } = self;
        match evidence {
            Evidence::Deployment => {
                write!(f, "{controller} runs as the Deployment {namespace}/{name}")
            }
            Evidence::Lease { holder } => {
                write!(f, "{controller} holds the Lease {namespace}/{name} as {holder:?}")
            }
        }
    }
}

/// What to add to a refusal for these rivals, if leaving Cluster API to them would end it.
pub fn way_around(rivals: &[Rival]) -> &'static str {
    match rivals.iter().all(|rival| rival.is_cluster_api) {
        true => ", or leave its kinds to it with --cluster-api false",
        false => "",
    }
}

/// The search failed, which does not show that there is no rival.
#[derive(Debug, thiserror::Error)]
#[error("cannot list {what} to look for other controllers: {reason}")]
pub struct SearchError {
    what: &'static str,
    reason: String,
}

/// Every upstream controller, in any namespace, that has replicas or holds its Lease. Those of
/// Cluster API count only if Kedge is to serve its kinds.
pub async fn find(client: Client, cluster_api: bool) -> Result<Vec<Rival>, SearchError> {
    let failed = |what| move |reason| SearchError { what, reason };
    let mut rivals = Vec::new();

    let deployments = Api::<Deployment>::all(client.clone());
    let mut params = ListParams::default().limit(PAGE_SIZE);
    loop {
        let page = in_time(deployments.list(&params)).await.map_err(failed("Deployments"))?;
        rivals.extend(page.items.iter().filter_map(deployed));
        params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        if params.continue_token.is_none() {
            break;
        }
    }
    rivals.retain(|rival| cluster_api || !rival.is_cluster_api);

    let leases = Api::<Lease>::all(client);
    for upstream in upstreams(cluster_api) {
        for name in upstream.leases {
            // With this selector, a right to list Leases of these names is enough.
            let params = ListParams::default().fields(&format!("metadata.name={name}"));
            let found = in_time(leases.list(&params)).await.map_err(failed("Leases"))?;
            rivals.extend(found.iter().filter_map(|it| held(upstream, it, Timestamp::now())));
        }
    }
    Ok(rivals)
}

/// The names of the Leases that [`find`] lists.
pub fn lease_names(cluster_api: bool) -> Vec<&'static str> {
    upstreams(cluster_api).flat_map(|upstream| upstream.leases).copied().collect()
}

fn deployed(deployment: &Deployment) -> Option<Rival> {
    let spec = deployment.spec.as_ref()?;
    let remaining = deployment.status.as_ref().and_then(|status| status.replicas);
    if spec.replicas == Some(0) && remaining.unwrap_or_default() == 0 {
        return None;
    }
    let name = deployment.name_any();
    let label = deployment.labels().get("app.kubernetes.io/name");
    let containers = spec.template.spec.as_ref().map_or(&[][..], |pod| &pod.containers);
    let upstream = UPSTREAMS.iter().find(|upstream| {
        label.into_iter().chain([&name]).any(|it| upstream.names.contains(&it.as_str()))
            || containers.iter().any(|container| runs(upstream, container))
    })?;
    let namespace = deployment.namespace()?;
    let Upstream { title: controller, is_cluster_api, .. } = *upstream;
    Some(Rival { controller, is_cluster_api, namespace, name, evidence: Evidence::Deployment })
}

fn runs(upstream: &Upstream, container: &Container) -> bool {
    let mut parts = container.image.as_deref().unwrap_or_default().rsplit('/');
    let mut variables = container.env.iter().flatten();
    parts.next().and_then(|last| last.split([':', '@']).next()) == Some(upstream.image)
        && (parts.next() == Some(upstream.publisher)
            || variables.any(|variable| variable.name.starts_with(upstream.variable_prefix)))
}

fn held(upstream: &Upstream, lease: &Lease, now: Timestamp) -> Option<Rival> {
    let spec = lease.spec.as_ref()?;
    let holder = spec.holder_identity.clone().filter(|holder| !holder.is_empty())?;
    let renewed = spec.renew_time.as_ref().or(spec.acquire_time.as_ref())?;
    let age = SignedDuration::from_secs(now.as_second() - renewed.0.as_second());
    (age <= SignedDuration::from_secs(spec.lease_duration_seconds?.into())).then_some(Rival {
        controller: upstream.title,
        is_cluster_api: upstream.is_cluster_api,
        namespace: lease.namespace()?,
        name: lease.name_any(),
        evidence: Evidence::Lease { holder },
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn is_rival(label: &str, container: Value, replicas: [i32; 2]) -> bool {
        let labels = json!({"app.kubernetes.io/name": label});
        let deployment = json!({
            "metadata": {"name": "some", "namespace": "ack", "labels": labels},
            "spec": {"replicas": replicas[0], "template": {"spec": {"containers": [container]}}},
            "status": {"replicas": replicas[1]},
        });
        deployed(&serde_json::from_value(deployment).unwrap()).is_some()
    }

    #[test]
    fn a_deployment_is_known_by_its_label_or_its_image() {
        let env = json!([{"name": "ACK_SYSTEM_NAMESPACE"}]);
        assert!(is_rival("iam-chart", json!({"image": "renamed"}), [1, 0]));
        assert!(is_rival("x", json!({"image": "aws-controllers-k8s/eks-controller:1"}), [1, 0]));
        let mirrored = json!({"image": "mirror:5000/eks-controller@sha256:0f", "env": env});
        assert!(is_rival("x", mirrored, [1, 0]));
    }

    #[test]
    fn the_controllers_of_an_eks_anywhere_management_cluster_are_rivals() {
        for name in ["capv", "capi-kubeadm-bootstrap", "capi-kubeadm-control-plane", "eksa"] {
            let label = format!("{name}-controller-manager");
            assert!(is_rival(&label, json!({"image": "mirror/manager:1"}), [1, 1]), "{name}");
        }
    }

    #[test]
    fn other_controllers_are_no_rivals() {
        let s3 = json!({"image": "aws-controllers-k8s/s3-controller:1"});
        assert!(!is_rival("s3-chart", s3, [1, 1]));
        assert!(!is_rival("x", json!({"image": "team/iam-controller:1"}), [1, 1]));
    }

    #[test]
    fn a_deployment_scaled_to_zero_counts_until_its_pods_go() {
        assert!(is_rival("eks-chart", json!({}), [0, 1]));
        assert!(!is_rival("eks-chart", json!({}), [0, 0]));
    }

    #[test]
    fn a_lease_counts_until_it_is_released_or_runs_out() {
        let is_held = |holder: &str, now: &str| {
            let lease = json!({
                "metadata": {"name": "ack-eks.services.k8s.aws", "namespace": "ack"},
                "spec": {
                    "holderIdentity": holder,
                    "leaseDurationSeconds": 15,
                    "renewTime": "2026-01-01T00:00:00.000000Z",
                },
            });
            held(&UPSTREAMS[0], &serde_json::from_value(lease).unwrap(), now.parse().unwrap())
        };
        assert!(is_held("pod", "2026-01-01T00:00:15Z").is_some());
        assert_eq!(is_held("pod", "2026-01-01T00:00:16Z"), None);
        assert_eq!(is_held("", "2026-01-01T00:00:01Z"), None);
    }
}
