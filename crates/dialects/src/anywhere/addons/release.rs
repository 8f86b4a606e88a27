//! From `bundlesRef`, `eksaVersion` or a URL to the [`Release`] of each minor version.
//!
//! What was found is pinned in the Cluster's record, and is looked up again only when the user names
//! or edits a bundle. So a newer Kedge, a newer release or a dead URL changes nothing.

use std::collections::{BTreeMap, BTreeSet};

use kedge_api::anywhere::{
    BUNDLES_URL, BundlesSpec, ClusterSpec, ProxyConfiguration, Publication, RELEASES_URL,
    VersionsBundle,
};
use kedge_api::{Object, ObjectKey};
use kedge_plan::resources::addons::{Cilium, Image, Published, Release};
use kedge_plan::{Cause, Claim, Code, Inquiry, Minor, Pending, Recipe, View, Want};
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::spec::{faulty, spec_of, text};

pub(in crate::anywhere) const SLOT: &str = "release";
const PINS: &str = "pins";

/// Where EKS Anywhere lists its releases.
const RELEASES: &str = "https://anywhere-assets.eks.amazonaws.com/releases/eks-a/manifest.yaml";

/// The assets of EKS Distro that kubeadm needs.
const ASSETS: [&str; 4] = ["kube-apiserver-image", "etcd-image", "coredns-image", "pause-image"];

#[derive(Debug, PartialEq)]
struct Releases(BTreeMap<Minor, Pending<Release>>);

#[derive(Debug, PartialEq)]
struct Resolving {
    origin: Origin,
    minors: BTreeSet<Minor>,
    proxy: Option<ProxyConfiguration>,
}

/// Where manifests are looked up.
struct Library<'l, 'a> {
    view: &'l View<'a>,
    proxy: Option<&'l ProxyConfiguration>,
}

/// How a Cluster names its bundle.
#[derive(Debug, PartialEq)]
enum Origin {
    Address(String),
    /// With the object's spec, if the store has it.
    Stored(ObjectKey, Option<Pending<BundlesSpec>>),
    /// A version in a list of releases, or else the latest at the time of the first use.
    Listed {
        list: String,
        version: Option<String>,
    },
}

/// What was found for one minor version.
#[derive(Clone, Serialize, Deserialize)]
struct Pin {
    origin: String,
    /// Where the Bundles manifest was, unless that was in the store.
    address: Option<String>,
    bundle: VersionsBundle,
    /// The images of [`ASSETS`].
    images: [String; 4],
}

type Pins = BTreeMap<String, Pin>;

/// The claim that resolves the versions of the control plane and of every group.
pub(in crate::anywhere) fn claim(object: &Object, spec: &ClusterSpec, context: &Context) -> Claim {
    let origin = match (object.annotation(BUNDLES_URL), spec.bundles()) {
        (Some(address), _) => Origin::Address(address.into()),
        (None, Some(key)) => {
            let read = |it: &Object| spec_of(it).map_err(|cause| faulty(it, &cause));
            let spec = context.objects.manifest(&key).map(read);
            Origin::Stored(key, spec)
        }
        (None, None) => Origin::Listed {
            list: object.annotation(RELEASES_URL).unwrap_or(RELEASES).into(),
            version: text(&spec.eksa_version),
        },
    };
    let versions = spec.worker_groups().filter_map(|(_, group)| group.version());
    let minors = versions.chain([spec.kubernetes_version.as_str()]).filter_map(Minor::parse);
    let (minors, proxy) = (minors.collect(), spec.proxy_configuration.clone());
    Claim::nameless(SLOT, Want::derived(Resolving { origin, minors, proxy }))
}

/// The release of one of the versions that a Cluster asks for.
pub(in crate::anywhere) fn of<'a>(
    view: &View<'a>,
    cluster: &ObjectKey,
    minor: Minor,
) -> Pending<&'a Release> {
    let reading = || Code::Observing.because(format!("reading the bundle of {cluster}"));
    let Releases(all) = view.claim_in(cluster, SLOT).ok_or_else(reading)?.knows()?;
    all.get(&minor).ok_or_else(reading)?.as_ref().map_err(Cause::clone)
}

impl Recipe for Resolving {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let earlier: Pins = cx.recall(PINS).unwrap_or_default();
        let (mut pins, mut releases) = (Pins::new(), BTreeMap::new());
        for &minor in &self.minors {
            let library = Library { view: cx, proxy: self.proxy.as_ref() };
            let release = self.origin.pin(minor, &earlier, &library).and_then(|pin| {
                let release = pin.release()?;
                pins.insert(minor.to_string(), pin);
                Ok(release)
            });
            releases.insert(minor, release.map_err(|cause| cause.at(self.origin.field())));
        }
        // An edit that leads nowhere may yet be taken back.
        if let Some(cause) = releases.values().find_map(|it| it.as_ref().err()) {
            cx.wait(cause.clone());
            pins = earlier.into_iter().chain(pins).collect();
        }
        cx.note(PINS, pins);
        Ok(Want::known(Releases(releases)))
    }
}

impl Origin {
    /// What a pin remembers it by.
    fn name(&self) -> String {
        match self {
            Self::Address(address) => address.clone(),
            Self::Stored(key, _) => format!("Bundles {}/{}", key.namespace, key.name),
            Self::Listed { version: Some(version), .. } => format!("EKS Anywhere {version}"),
            Self::Listed { version: None, .. } => "the installed release of EKS Anywhere".into(),
        }
    }

    fn field(&self) -> &'static str {
        match self {
            Self::Address(_) => "metadata.annotations",
            Self::Stored(..) => "spec.bundlesRef",
            Self::Listed { .. } => "spec.eksaVersion",
        }
    }

    fn pin(&self, minor: Minor, earlier: &Pins, library: &Library) -> Pending<Pin> {
        let origin = self.name();
        let old = earlier.get(&minor.to_string());
        let (address, bundles) = match (self, old.filter(|it| it.origin == origin)) {
            (Self::Stored(_, Some(spec)), _) => {
                (None, &spec.as_ref().map_err(Cause::clone)?.versions_bundles)
            }
            (_, Some(pinned)) => return Ok(pinned.clone()),
            (_, None) => {
                let mut siblings = earlier.values().filter(|it| it.origin == origin);
                let address = siblings.find_map(|it| it.address.clone());
                let address = address.map_or_else(|| self.address(library), Ok)?;
                let bundles = &self.read(&address, library)?.spec.versions_bundles;
                (Some(address), bundles)
            }
        };
        let found = bundles.iter().find(|it| Minor::parse(&it.kube_version) == Some(minor));
        let bundle = found.cloned().ok_or_else(|| lacks(&origin, minor, bundles))?;
        let images = match old.filter(|it| it.bundle.eks_d == bundle.eks_d) {
            Some(same) => same.images.clone(),
            None => {
                let distro = &self.read(&bundle.eks_d.manifest_url, library)?.status;
                ASSETS.map(|name| distro.image(name).unwrap_or_default().into())
            }
        };
        Ok(Pin { origin, address, bundle, images })
    }

    /// Where the Bundles manifest is.
    fn address(&self, library: &Library) -> Pending<String> {
        let (list, version) = match self {
            Self::Address(address) => return Ok(address.clone()),
            Self::Stored(key, _) => {
                return Ok(format!("{}{}/{}", Published::UNDECLARED, key.namespace, key.name));
            }
            Self::Listed { list, version } => (list, version),
        };
        let listed = &self.read(list, library)?.spec;
        let (latest, version) = (&listed.latest_version, version.as_ref());
        let version = version.unwrap_or(latest);
        let release =
            listed.releases.iter().find(|it| it.version == *version).ok_or_else(|| {
                let cause =
                    Code::BundleUnavailable.because(format!("{list} has no release {version}"));
                cause.fix(format!("set spec.eksaVersion to one that it has, such as {latest}"))
            })?;
        Ok(release.bundle_manifest_url.clone())
    }

    fn read<'a>(&self, address: &str, library: &Library<'_, 'a>) -> Pending<&'a Publication> {
        let id = match library.proxy {
            Some(proxy) => Published::through(address, proxy),
            None => Published::at(address),
        };
        match library.view.observe(&id).known()? {
            Some(Published::Read(publication)) => Ok(publication),
            Some(Published::Unavailable(why)) => {
                Err(Code::BundleUnavailable.because(format!("cannot read {address:?}: {why}")))
            }
            None => Err(Code::ReferenceMissing.because(format!("{} does not exist", self.name())).fix(
                "apply it in that namespace, or remove spec.bundlesRef and set spec.eksaVersion",
            )),
        }
    }
}

fn lacks(origin: &str, minor: Minor, bundles: &[VersionsBundle]) -> Cause {
    let has = Vec::from_iter(bundles.iter().map(|it| it.kube_version.as_str())).join(", ");
    let has = if has.is_empty() { "none" } else { &has };
    Code::BundleUnavailable
        .because(format!("{origin} has no Kubernetes {minor}; of versions, it has {has}"))
        .fix("choose one of these, or name a newer release in spec.eksaVersion or spec.bundlesRef")
}

impl Pin {
    fn release(&self) -> Pending<Release> {
        let Self { origin, bundle, images, .. } = self;
        let VersionsBundle { kube_version, eks_d, v_sphere, cilium } = bundle;
        let flawed = |what: String| {
            let message = format!("for Kubernetes {kube_version}, {origin} leads to {what}");
            Code::BundleUnavailable.because(message).fix("correct that manifest, or name another")
        };
        let image = |index: usize| {
            let missing = || flawed(format!("no {} with a tag", ASSETS[index]));
            Image::parse(&images[index]).ok_or_else(missing)
        };
        let kubernetes = image(0)?;
        if Minor::parse(&kubernetes.tag) != Minor::parse(kube_version) {
            return Err(flawed(format!("the version {}", kubernetes.tag)));
        }
        Ok(Release {
            name: eks_d.name.clone(),
            kubernetes,
            etcd: image(1)?,
            coredns: image(2)?,
            pause: image(3).map(|_| images[3].clone())?,
            kube_vip: v_sphere.kube_vip.uri.clone(),
            cloud_controller: v_sphere.manager.uri.clone(),
            cilium: Cilium {
                version: cilium.version.clone(),
                chart: cilium.helm_chart.uri.clone(),
                agent: cilium.cilium.uri.clone(),
                operator: cilium.operator.uri.clone(),
            },
        })
    }
}
