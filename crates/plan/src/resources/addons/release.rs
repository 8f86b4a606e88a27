//! The versions and images that a cluster runs, and the published manifests that name them.

use kedge_api::anywhere::{ProxyConfiguration, Publication};
use serde::{Deserialize, Serialize};

use crate::{Observable, ResourceId, Scope};

/// All that goes with one minor version of Kubernetes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Release {
    /// The name of its release of EKS Distro, which a template has in its tag `eksdRelease`.
    pub name: String,
    /// Kubernetes. The tag is the exact version.
    pub kubernetes: Image,
    /// etcd.
    pub etcd: Image,
    /// CoreDNS.
    pub coredns: Image,
    /// The image that holds a pod's namespaces.
    pub pause: String,
    /// The image of kube-vip.
    pub kube_vip: String,
    /// The image of the vSphere cloud controller.
    pub cloud_controller: String,
    /// The network plugin.
    pub cilium: Cilium,
}

/// An image as kubeadm names one, which adds the last part of the path itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    /// The path without its last part.
    pub repository: String,
    /// The tag.
    pub tag: String,
}

impl Image {
    /// Reads `registry/path/name:tag`.
    pub fn parse(uri: &str) -> Option<Self> {
        let (name, tag) = split_tag(uri);
        Some(Self { repository: name.rsplit_once('/')?.0.into(), tag: tag?.into() })
    }
}

/// An image or a chart without its tag and digest, and the tag.
pub fn split_tag(uri: &str) -> (&str, Option<&str>) {
    let uri = uri.split_once('@').map_or(uri, |(named, _)| named);
    // A colon before a slash is that of a port.
    let tagged = uri.rsplit_once(':').filter(|(_, tag)| !tag.contains('/') && !tag.is_empty());
    tagged.map_or((uri, None), |(name, tag)| (name, Some(tag)))
}

/// Cilium's chart and images.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cilium {
    /// Its version.
    pub version: String,
    /// The chart, as the bundle names it.
    pub chart: String,
    /// The agent's image.
    pub agent: String,
    /// The operator's image.
    pub operator: String,
}

/// A manifest at a URL or in a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Published {
    /// What it says.
    Read(Publication),
    /// Why it cannot be had. A dead URL says nothing about the cloud, and so is no fault.
    Unavailable(String),
}

impl Observable for Published {
    const KIND: &'static str = "releases-manifest";
}

impl Published {
    /// Begins the address of a Bundles object that the store lacks. Only a sandbox has one there.
    pub const UNDECLARED: &str = "bundles://";

    /// The lookup of a URL or an absolute path.
    pub fn at(address: &str) -> ResourceId {
        ResourceId::new::<Self>(Scope::default(), address)
    }

    /// The same through a cluster's proxy. That takes the place of a region, since what can be had
    /// depends on it, and since no message shows it: it may hold a password.
    pub fn through(address: &str, proxy: &ProxyConfiguration) -> ResourceId {
        let region = format!("{} {}", proxy.https_proxy, proxy.no_proxy.join(","));
        ResourceId::new::<Self>(Scope { region, ..Scope::default() }, address)
    }

    /// The URL of a lookup's proxy, and the hosts that are reached without it.
    pub fn proxy(id: &ResourceId) -> Option<(&str, &str)> {
        id.scope.region.split_once(' ')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_port_and_a_digest_are_not_taken_for_the_tag() {
        let image = Image::parse("mirror:5000/distro/etcd:v3.5.21-eks-1@sha256:ab").unwrap();
        assert_eq!((&*image.repository, &*image.tag), ("mirror:5000/distro", "v3.5.21-eks-1"));
        assert_eq!(Image::parse("mirror:5000/distro/etcd"), None);
    }
}
