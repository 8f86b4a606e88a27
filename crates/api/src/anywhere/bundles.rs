//! Bundles, and the two other published manifests that lead to a release's versions and images.
//!
//! These describe far more than a cluster on vSphere needs, so any other field is let through.

use schemars::Schema;

use super::{GROUP, NoStatus};
use crate::GroupKind;
use crate::fields::manifest;
use crate::kinds::Spec;

/// On a Cluster: the URL or absolute path of its Bundles manifest.
pub const BUNDLES_URL: &str = "kedge/bundles-url";

/// On a Cluster: the URL or absolute path of the manifest in which `eksaVersion` is looked up.
pub const RELEASES_URL: &str = "kedge/releases-url";

/// On a Cluster: the reference or absolute path of the Cilium chart, in place of the bundle's.
pub const CILIUM_CHART: &str = "kedge/cilium-chart";

/// `"false"` on a Cluster: run no vSphere cloud controller in it. `"none"`, also on a Cluster API
/// Cluster: nobody else runs one either, so no Node is to wait for it.
pub const CLOUD_CONTROLLER: &str = "kedge/cloud-controller";

/// On a Cluster that manages itself: the image with which it is to host Kedge.
pub const CONTROLLER_IMAGE: &str = "kedge/controller-image";

impl Spec for BundlesSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "Bundles" };
    const PLURAL: &str = "bundles";
    type Status = NoStatus;
}

fn open(schema: &mut Schema) {
    schema.remove("required");
    schema.insert("x-kubernetes-preserve-unknown-fields".into(), true.into());
}

manifest! {
    /// The versions and images of one release of EKS Anywhere.
    #[schemars(transform = open)]
    pub struct BundlesSpec {
        /// One entry for each minor version of Kubernetes.
        pub versions_bundles: Vec<VersionsBundle>,
    }

    /// What goes with one minor version of Kubernetes.
    #[schemars(transform = open)]
    pub struct VersionsBundle {
        /// The minor version, such as `1.33`.
        pub kube_version: String,
        /// The release of EKS Distro.
        pub eks_d: DistroLink,
        /// What a cluster on vSphere runs.
        pub v_sphere: VsphereBundle,
        /// The network plugin.
        pub cilium: CiliumBundle,
    }

    /// Names a release of EKS Distro.
    #[schemars(transform = open)]
    pub struct DistroLink {
        /// Its name, which a template has in its tag `eksdRelease`.
        pub name: String,
        /// The URL or absolute path of its manifest.
        pub manifest_url: String,
    }

    /// The images of a cluster on vSphere.
    #[schemars(transform = open)]
    pub struct VsphereBundle {
        /// kube-vip.
        pub kube_vip: Artifact,
        /// The cloud controller.
        pub manager: Artifact,
    }

    /// Cilium's chart and images.
    #[schemars(transform = open)]
    pub struct CiliumBundle {
        /// Its version.
        pub version: String,
        /// The agent's image.
        pub cilium: Artifact,
        /// The operator's image.
        pub operator: Artifact,
        /// The chart: a reference in an OCI registry, a URL, or an absolute path.
        pub helm_chart: Artifact,
    }

    /// An image or a chart.
    #[schemars(transform = open)]
    pub struct Artifact {
        /// Where it is.
        pub uri: String,
    }

    /// What Kedge reads of a published manifest, whichever of the three it is.
    pub struct Publication {
        /// That of a Bundles manifest, or of the list of releases.
        pub spec: PublicationSpec,
        /// That of a release of EKS Distro.
        pub status: DistroStatus,
    }

    /// The fields of a Bundles manifest, and of the list of releases.
    pub struct PublicationSpec {
        /// As in [`BundlesSpec`].
        pub versions_bundles: Vec<VersionsBundle>,
        /// The newest release of EKS Anywhere.
        pub latest_version: String,
        /// Every release of EKS Anywhere.
        pub releases: Vec<ListedRelease>,
    }

    /// A release of EKS Anywhere.
    pub struct ListedRelease {
        /// Its version, as `eksaVersion` has it.
        pub version: String,
        /// Where its Bundles manifest is.
        pub bundle_manifest_url: String,
    }

    /// What a release of EKS Distro holds.
    pub struct DistroStatus {
        /// Its projects.
        pub components: Vec<DistroComponent>,
    }

    /// One project of EKS Distro.
    pub struct DistroComponent {
        /// What is built from it.
        pub assets: Vec<DistroAsset>,
    }

    /// An image or an archive of EKS Distro.
    pub struct DistroAsset {
        /// Such as `etcd-image`.
        pub name: String,
        /// The image, if it is one.
        pub image: Option<Artifact>,
    }
}

impl DistroStatus {
    /// The image of the asset with this name.
    pub fn image(&self, name: &str) -> Option<&str> {
        let assets = self.components.iter().flat_map(|it| &it.assets);
        assets.filter(|it| it.name == name).find_map(|it| Some(it.image.as_ref()?.uri.as_str()))
    }
}
