//! What the lab has in place of an EKS Anywhere release: templates, images and a bundle.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::images::{self, Content, Image, REGISTRY};
use super::source;
use crate::Inventory;

/// The versions of Kubernetes on the disk. `scripts/tools/lab` installs them.
const VERSIONS: [Version; 2] = [
    Version { minor: "1.33", exact: "v1.33.4", etcd: "v3.5.21", coredns: "v1.12.0" },
    Version { minor: "1.34", exact: "v1.34.3", etcd: "v3.5.21", coredns: "v1.12.1" },
];

/// Those that the kubeadm of either version looks for.
const PAUSE_TAGS: [&str; 2] = ["3.10", "3.10.1"];

/// A version of Kubernetes. The tags of etcd and CoreDNS are only names, each for one program.
struct Version {
    minor: &'static str,
    exact: &'static str,
    etcd: &'static str,
    coredns: &'static str,
}

impl Version {
    /// The name of its EKS Distro release.
    fn release(&self) -> String {
        format!("kubernetes-{}-eks-1", self.minor.replace('.', "-"))
    }

    /// Its tag, in the form that EKS Distro gives it.
    fn tag(&self) -> String {
        format!("{}-eks-{}-1", self.exact, self.minor.replace('.', "-"))
    }

    fn images(&self) -> Vec<Image> {
        let (tag, exact) = (self.tag(), self.exact);
        let servers = ["kube-apiserver", "kube-controller-manager", "kube-scheduler"];
        let mut images = Vec::from(servers.map(|server| {
            let program = Content::Link(format!("/opt/kubernetes/{exact}/{server}"));
            Image::new(&format!("kubernetes/{server}:{tag}"), server, program)
        }));
        let proxy = Content::Bytes(stand_in("kube-proxy").replace("$VERSION", exact).into());
        let etcd = Content::Link("/opt/etcd".into());
        let coredns = Content::Bytes(stand_in("coredns").into());
        images.extend([
            Image::new(&format!("kubernetes/kube-proxy:{tag}"), "kube-proxy", proxy),
            Image::new(&format!("etcd-io/etcd:{}", self.etcd), "etcd", etcd),
            Image::new(&format!("coredns/coredns:{}", self.coredns), "coredns", coredns),
        ]);
        images
    }

    /// Its entry in the bundle, which points to a manifest that this writes into `folder`.
    fn publish(&self, folder: &Path) -> Value {
        let image = |name: &str| json!({"uri": format!("{REGISTRY}/{name}")});
        let assets = [
            ("kube-apiserver", format!("kubernetes/kube-apiserver:{}", self.tag())),
            ("pause", format!("kubernetes/pause:{}", PAUSE_TAGS[0])),
            ("etcd", format!("etcd-io/etcd:{}", self.etcd)),
            ("coredns", format!("coredns/coredns:{}", self.coredns)),
        ]
        .map(|(asset, name)| json!({"name": format!("{asset}-image"), "image": image(&name)}));
        let manifest = folder.join(format!("{}.json", self.release()));
        let release = json!({"status": {"components": [{"assets": assets}]}});
        fs::write(&manifest, release.to_string()).unwrap();
        json!({
            "kubeVersion": self.minor,
            "eksD": {"name": self.release(), "manifestUrl": manifest},
            "vSphere": {"kubeVip": image("kube-vip:v1"), "manager": image("absent:v1")},
            "cilium": {
                "version": "v1.17.0",
                "cilium": image("cni:v1"),
                "operator": image("absent:v1"),
                "helmChart": {"uri": source("stand-ins/chart")},
            },
        })
    }
}

/// Makes the templates, and writes `images/release.tar` and `bundles.json` into `folder`.
pub(super) fn publish(folder: &Path, disk: &Path, vcenter: &Inventory) {
    for version in &VERSIONS {
        let tags = ["os:ubuntu", &format!("eksdRelease:{}", version.release())];
        vcenter.add_template(&format!("/DC0/vm/ubuntu-{}", version.minor), &tags);
    }

    let mut images = Vec::from_iter(VERSIONS.iter().flat_map(Version::images));
    for name in ["kube-vip", "cni"] {
        images.push(Image::new(&format!("{name}:v1"), name, Content::Bytes(stand_in(name).into())));
    }
    images.push(Image::new("shell:v1", "shell", Content::Link("/bin/bash".into())));
    // A pod's first container has no mounts, so it needs a whole program of its own.
    let busybox = fs::read(disk.join("bin/busybox")).unwrap();
    images.extend(PAUSE_TAGS.map(|tag| Image {
        arguments: &["2147483647"],
        ..Image::new(&format!("kubernetes/pause:{tag}"), "sleep", Content::Bytes(busybox.clone()))
    }));
    images::write_archive(&folder.join("images/release.tar"), &images);

    let bundles = json!({
        "apiVersion": "anywhere.eks.amazonaws.com/v1alpha1",
        "kind": "Bundles",
        "metadata": {"name": "bundles-1", "namespace": "eksa-system"},
        "spec": {"number": 1, "versionsBundles": VERSIONS.map(|it| it.publish(folder))},
    });
    fs::write(folder.join("bundles.json"), format!("{bundles:#}")).unwrap();
}

/// The version of Kubernetes in the template of this name.
pub(super) fn version_in(template: &str) -> &'static str {
    let version = VERSIONS.iter().find(|it| template == format!("ubuntu-{}", it.minor));
    version.unwrap_or_else(|| panic!("{template} is not a template of the lab")).exact
}

fn stand_in(name: &str) -> String {
    fs::read_to_string(source("stand-ins").join(name)).unwrap()
}
