//! The add-ons on offer. The versions are plausible, not a copy of AWS's list.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use crate::context::Context;
use crate::eks::minor::Minor;
use crate::eks::{invalid, page};
use crate::wire::{Answer, Input, Result};

struct Offer {
    name: &'static str,
    kind: &'static str,
    /// It runs as a Deployment. A DaemonSet is healthy with no nodes at all.
    needs_nodes: bool,
    /// Newest first.
    releases: &'static [Release],
}

/// A version, the Kubernetes minors that it runs on, and the first of them that it can be the
/// default for. The newest release that can be the default is.
struct Release(&'static str, RangeInclusive<u8>, u8);

const NEVER: u8 = u8::MAX;

/// What an add-on that is only assumed offers.
const ASSUMED: Offer = Offer {
    name: "",
    kind: "other",
    needs_nodes: false,
    releases: &[Release("v1.0.0-eksbuild.1", 28..=36, 28)],
};

const fn daemon(name: &'static str, kind: &'static str, releases: &'static [Release]) -> Offer {
    Offer { name, kind, needs_nodes: false, releases }
}

const fn deployment(name: &'static str, kind: &'static str, releases: &'static [Release]) -> Offer {
    Offer { name, kind, needs_nodes: true, releases }
}

/// By name.
#[rustfmt::skip]
const OFFERS: &[Offer] = &[
    deployment("amazon-cloudwatch-observability", "observability", &[
        Release("v4.4.0-eksbuild.1", 28..=36, 28),
    ]),
    deployment("aws-ebs-csi-driver", "storage", &[
        Release("v1.52.1-eksbuild.1", 28..=36, 34),
        Release("v1.48.0-eksbuild.1", 28..=36, 28),
        Release("v1.44.0-eksbuild.1", 28..=33, NEVER),
    ]),
    deployment("aws-efs-csi-driver", "storage", &[Release("v2.1.11-eksbuild.1", 28..=36, 28)]),
    daemon("aws-mountpoint-s3-csi-driver", "storage", &[Release("v1.15.0-eksbuild.1", 28..=36, 28)]),
    deployment("coredns", "networking", &[
        Release("v1.12.3-eksbuild.1", 33..=36, 33),
        Release("v1.11.4-eksbuild.14", 29..=36, NEVER),
        Release("v1.11.4-eksbuild.2", 29..=36, 29),
        Release("v1.11.3-eksbuild.1", 29..=32, NEVER),
        Release("v1.10.1-eksbuild.18", 28..=29, 28),
        Release("v1.8.7-eksbuild.1", 28..=32, NEVER),
    ]),
    daemon("eks-node-monitoring-agent", "observability", &[Release("v1.4.0-eksbuild.2", 28..=36, 28)]),
    daemon("eks-pod-identity-agent", "security", &[
        Release("v1.3.8-eksbuild.2", 28..=36, 28),
        Release("v1.3.4-eksbuild.1", 28..=33, NEVER),
    ]),
    daemon("kube-proxy", "networking", &[
        Release("v1.36.0-eksbuild.2", 36..=36, 36),
        Release("v1.35.0-eksbuild.2", 35..=36, 35),
        Release("v1.34.0-eksbuild.2", 34..=36, 34),
        Release("v1.33.3-eksbuild.4", 33..=36, 33),
        Release("v1.32.6-eksbuild.6", 32..=35, 32),
        Release("v1.31.10-eksbuild.6", 31..=34, 31),
        Release("v1.30.14-eksbuild.6", 30..=33, 30),
        Release("v1.29.15-eksbuild.10", 29..=32, 29),
        Release("v1.28.15-eksbuild.25", 28..=31, 28),
        Release("v1.22.6-eksbuild.1", 28..=32, NEVER),
    ]),
    deployment("metrics-server", "observability", &[Release("v0.8.0-eksbuild.2", 28..=36, 28)]),
    deployment("snapshot-controller", "storage", &[Release("v8.3.0-eksbuild.1", 28..=36, 28)]),
    daemon("vpc-cni", "networking", &[
        Release("v1.20.4-eksbuild.1", 28..=36, 34),
        Release("v1.20.1-eksbuild.1", 28..=36, 28),
        Release("v1.19.2-eksbuild.1", 28..=33, NEVER),
        Release("v1.11.0-eksbuild.1", 28..=32, NEVER),
    ]),
];

impl Offer {
    fn named(name: &str) -> Option<&'static Self> {
        OFFERS.iter().find(|offer| offer.name == name)
    }

    fn on(&self, minor: u8) -> impl Iterator<Item = &Release> {
        self.releases.iter().filter(move |release| release.1.contains(&minor))
    }

    fn default_on(&self, minor: u8) -> Option<&'static str> {
        self.on(minor).find(|release| release.2 <= minor).map(|release| release.0)
    }

    fn render(&self, name: &str, only: Option<Minor>) -> Value {
        let versions = self.releases.iter().filter_map(|Release(version, minors, _)| {
            let minors = minors.clone().rev().filter(|it| only.is_none_or(|only| only.0 == *it));
            let compatibility = |minor| {
                json!({
                    "clusterVersion": Minor(minor).to_string(),
                    "platformVersions": ["*"],
                    "defaultVersion": self.default_on(minor) == Some(version),
                })
            };
            let compatibilities: Vec<_> = minors.map(compatibility).collect();
            (!compatibilities.is_empty()).then(|| {
                json!({
                    "addonVersion": version,
                    "architecture": ["amd64", "arm64"],
                    "compatibilities": compatibilities,
                    "requiresConfiguration": false,
                })
            })
        });
        json!({
            "addonName": name,
            "type": self.kind,
            "owner": "aws",
            "publisher": "eks",
            "defaultNamespace": namespace(name),
            "addonVersions": versions.collect::<Value>(),
        })
    }
}

pub fn needs_nodes(name: &str) -> bool {
    Offer::named(name).is_some_and(|offer| offer.needs_nodes)
}

pub fn namespace(name: &str) -> &'static str {
    if name == "amazon-cloudwatch-observability" { "amazon-cloudwatch" } else { "kube-system" }
}

/// The version that is asked for if it is on offer, or else the default.
pub fn version(cx: &mut Context, name: &str, asked: Option<&str>, minor: Minor) -> Result<String> {
    let offer = Offer::named(name).or_else(|| cx.assume("add-on", name).then_some(&ASSUMED));
    let offer = offer.ok_or_else(|| invalid(format!("Addon {name} specified is not supported")))?;
    let offered = |version: &&str| {
        offer.on(minor.0).any(|release| release.0 == *version)
            || (is_well_formed(version) && cx.assume("add-on", &format!("{name} {version}")))
    };
    let version = asked.or(offer.default_on(minor.0)).filter(offered);
    version.map(str::to_owned).ok_or_else(|| {
        invalid(format!("Addon version specified is not supported on Kubernetes {minor}"))
    })
}

/// `v1.2.3`, perhaps with a suffix such as `-eksbuild.1`.
fn is_well_formed(version: &str) -> bool {
    let numbers = version.strip_prefix('v').and_then(|rest| rest.split('-').next());
    numbers.is_some_and(|it| it.split('.').map(|n| n.parse::<u32>().is_ok()).eq([true; 3]))
}

pub fn describe_versions(cx: &mut Context, input: &Input) -> Answer {
    let minor = input.text("kubernetesVersion").map(Minor::parse).transpose()?;
    let kinds: Vec<String> = input.list("types")?;
    let offers: Vec<_> = match input.text("addonName") {
        None => OFFERS.iter().map(|offer| (offer.name, offer)).collect(),
        Some(name) => {
            let offer = Offer::named(name).or(cx.config.assume_existing.then_some(&ASSUMED));
            offer.map(|offer| (name, offer)).into_iter().collect()
        }
    };
    let wanted = |offer: &Offer| kinds.is_empty() || kinds.iter().any(|kind| kind == offer.kind);
    let offers = offers.into_iter().filter(|(_, offer)| wanted(offer));
    page(input, "addons", offers.map(|(name, offer)| (name, offer.render(name, minor))))
}
