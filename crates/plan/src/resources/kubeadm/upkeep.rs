//! What `kubeadm upgrade` would change inside a cluster, which is never run where machines are
//! replaced: kubeadm's own configuration, kube-proxy and CoreDNS.

use crate::resources::workload::place;
use crate::{
    Change, Code, Field, Observable, Pending, Planner, Resource, ResourceId, Step, View, digest,
};

/// The ConfigMap `kubeadm-config`, from which a joining control plane takes its version, its flags
/// and its etcd.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// The digest of what Kedge last wrote. kubeadm adds defaults, so the texts cannot be compared.
    pub rendered: Option<String>,
}

/// A ClusterConfiguration to store.
#[derive(Clone, Debug, PartialEq)]
pub struct Configuration {
    /// Its Kubernetes version.
    pub version: String,
    /// The document.
    pub text: String,
}

impl Configuration {
    /// What marks the ConfigMap as holding it.
    pub fn digest(&self) -> String {
        digest(&self.text)[..16].into()
    }
}

impl Observable for Settings {
    const KIND: &'static str = "workload-kubeadm-config";
}

impl Settings {
    /// Those of a cluster.
    pub fn id(cluster: &ResourceId) -> ResourceId {
        cluster.part::<Self>("kubeadm-config")
    }

    /// Waits until a machine that joins would get this configuration.
    pub fn hold(cluster: &ResourceId, wanted: &Configuration, view: &View) -> Pending<()> {
        let id = Self::id(cluster);
        match view.observe::<Self>(&id).known()? {
            Some(found) if found.rendered == Some(wanted.digest()) => Ok(()),
            None if view.is_prediction() => Ok(()),
            _ => Err(Code::DependencyNotReady.because(format!("waiting for {id}"))),
        }
    }
}

impl Resource for Settings {
    const NOUN: &'static str = "ConfigMap";
    const IS_CONSISTENT: bool = true;
    /// `None` leaves it as it is.
    type Wanted = Option<Configuration>;
    type Action = Configuration;

    place!();

    fn vacated() -> Option<Self::Wanted> {
        Some(None)
    }

    fn create(_: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<Step<Configuration>> {
        Err(Code::DependencyNotReady.because(format!("waiting for {} to show", cx.id)))
    }

    fn update(&self, wanted: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<()> {
        if let Some(wanted) = wanted.as_ref().filter(|it| self.rendered != Some(it.digest())) {
            let what = format!("have {} describe the control plane at {}", cx.id, wanted.version);
            cx.step(Step::new(what, wanted.clone(), Vec::new()));
        }
        Ok(())
    }

    fn predict(_: &ResourceId, _: Option<Self>, written: &Configuration) -> Option<Self> {
        Some(Self { rendered: Some(written.digest()) })
    }
}

/// The image of software that kubeadm installs; `None` if somebody has removed that.
#[derive(Clone, Debug, PartialEq)]
pub struct SystemImage(pub Option<String>);

/// The parts of an image's name that are to change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WantedImage {
    /// All that precedes the last part of its path.
    pub repository: Option<String>,
    /// Its tag.
    pub tag: Option<String>,
}

impl SystemImage {
    /// The DaemonSet of the service proxy, and its container.
    pub const PROXY: &str = "kube-proxy";
    /// The Deployment of the cluster's DNS, and its container.
    pub const DNS: &str = "coredns";
}

impl WantedImage {
    fn applied_to(&self, image: &str) -> String {
        let (repository, rest) = image.rsplit_once('/').unwrap_or(("", image));
        let (name, version) = rest.split_at(rest.find([':', '@']).unwrap_or(rest.len()));
        let repository = self.repository.as_deref().unwrap_or(repository).trim_end_matches('/');
        // A tag cannot hold the `+` of a version.
        let tag = self.tag.as_ref().map(|tag| format!(":{}", tag.replace('+', "_")));
        let tag = tag.filter(|tag| version.split('@').next() != Some(tag));
        let image = format!("{repository}/{name}{}", tag.as_deref().unwrap_or(version));
        image.trim_start_matches('/').into()
    }
}

impl Observable for SystemImage {
    const KIND: &'static str = "workload-system-image";
}

impl Resource for SystemImage {
    const NOUN: &'static str = "image of";
    const IS_CONSISTENT: bool = true;
    type Wanted = Field<WantedImage>;
    /// The new image.
    type Action = String;

    place!();

    fn vacated() -> Option<Self::Wanted> {
        Some(Field::default())
    }

    fn create(_: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<Step<String>> {
        Err(Code::DependencyNotReady.because(format!("waiting for the cluster of the {}", cx.id)))
    }

    fn update(&self, wanted: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<()> {
        let Some(found) = &self.0 else { return Ok(()) };
        let image = wanted.value.applied_to(found);
        if image != *found {
            let changes = vec![Change::new(wanted.path, found, &image)];
            cx.step(Step::new(format!("have {} run {image}", cx.id.name), image, changes));
        }
        Ok(())
    }

    fn predict(_: &ResourceId, _: Option<Self>, image: &String) -> Option<Self> {
        Some(Self(Some(image.clone())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_wanted_parts_of_an_image_change() {
        for (found, repository, tag, expected) in [
            (
                "mirror:5000/k8s/kube-proxy:v1.33.4",
                None,
                Some("v1.34.1+b1"),
                "mirror:5000/k8s/kube-proxy:v1.34.1_b1",
            ),
            (
                "old.example/coredns/coredns:v1",
                Some("new.example/dns"),
                None,
                "new.example/dns/coredns:v1",
            ),
            ("coredns:v1@sha256:ab", None, Some("v2"), "coredns:v2"),
            ("coredns:v1@sha256:ab", None, Some("v1"), "coredns:v1@sha256:ab"),
        ] {
            let wanted =
                WantedImage { repository: repository.map(Into::into), tag: tag.map(Into::into) };
            assert_eq!(wanted.applied_to(found), expected);
        }
    }
}
