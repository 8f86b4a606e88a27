//! Which versions of an add-on run on which versions of Kubernetes.

use std::collections::BTreeSet;

use super::Addon;
use crate::{Cause, Code, Minor, Observable, Observed, Pending, Planner, ResourceId, View};

/// How many versions a message offers.
const SUGGESTIONS: usize = 3;

/// The versions of one add-on, newest first, each with the Kubernetes versions that it runs on.
/// There are none for an add-on that EKS does not know. Its ID has the add-on's name.
#[derive(Clone, Debug, PartialEq)]
pub struct AddonVersions(pub Vec<(String, BTreeSet<Minor>)>);

impl Observable for AddonVersions {
    const KIND: &'static str = "eks-addon-versions";
}

impl AddonVersions {
    fn on(&self, kubernetes: Minor) -> impl Iterator<Item = &str> {
        let fitting = self.0.iter().filter(move |(_, minors)| minors.contains(&kubernetes));
        fitting.map(|(version, _)| version.as_str())
    }
}

/// What an add-on's version has to fit. It is not sent, but explains a refusal.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    versions: ResourceId,
    kubernetes: Option<Minor>,
}

impl Fit {
    /// That of the add-on being planned. A version that fits only further on in the cluster's
    /// upgrade waits for that; any other is left for EKS to judge.
    pub(super) fn of(version: Option<&String>, cx: &Planner<Addon>) -> Pending<Self> {
        let versions = ResourceId::new::<AddonVersions>(cx.id.scope.clone(), &cx.id.name);
        let (kubernetes, goal) = (cx.cluster()?.version, cx.cluster_goal());
        let Some((version, running)) = version.zip(kubernetes).filter(|_| goal > kubernetes) else {
            return Ok(Self { versions, kubernetes });
        };
        let offered = cx.view.observe::<AddonVersions>(&versions).if_permitted()?;
        let minors = offered.and_then(|it| it.0.iter().find(|(name, _)| name == version));
        match minors.and_then(|(_, minors)| minors.range(running..).next()) {
            Some(&first) if first > running && Some(first) <= goal => {
                Err(cx.awaiting_cluster(first))
            }
            _ => Ok(Self { versions, kubernetes }),
        }
    }

    /// Why EKS refused, if that is for the add-on's name or version.
    pub(super) fn explain(&self, version: Option<&str>, view: &View) -> Option<Cause> {
        let (name, kubernetes) = (&self.versions.name, self.kubernetes?);
        let offered = match view.observe::<AddonVersions>(&self.versions) {
            Observed::Present(offered) => offered,
            Observed::Unknown(cause) if cause.code() == Code::Observing => return Some(cause),
            _ => return None,
        };
        let fitting: Vec<_> = offered.on(kubernetes).collect();
        if fitting.is_empty() {
            let message = format!("EKS offers no add-on {name} for Kubernetes {kubernetes}");
            return Some(Code::Refused.because(message).fix("correct the add-on's name"));
        }
        let version = version.filter(|version| !fitting.contains(version))?;
        let newest = fitting[..fitting.len().min(SUGGESTIONS)].join(", ");
        let message = format!("{name} {version} is not offered for Kubernetes {kubernetes}");
        Some(Code::Refused.because(message).fix(format!("choose one that is, such as {newest}")))
    }
}
