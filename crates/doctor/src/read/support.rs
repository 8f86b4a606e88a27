//! The layout of the support bundles that EKS Anywhere makes with troubleshoot.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Implied;

/// The folder by which a bundle is known.
const RESOURCES: &str = "cluster-resources/";

/// The built-in kinds that matter, by their file or folder. Older bundles leave the kinds out.
const KINDS: &[(&str, &str, &str)] = &[
    ("custom-resource-definitions", "apiextensions.k8s.io/v1", "CustomResourceDefinition"),
    ("deployments", "apps/v1", "Deployment"),
    ("endpointslices", "discovery.k8s.io/v1", "EndpointSlice"),
    ("events", "v1", "Event"),
    ("leases", "coordination.k8s.io/v1", "Lease"),
    ("namespaces", "v1", "Namespace"),
    ("nodes", "v1", "Node"),
    ("services", "v1", "Service"),
];

/// What a file is to its bundle.
pub(super) enum Part {
    /// Objects or a log. Any file outside a bundle is this.
    Content(Implied<'static>),
    /// What a collector could not read.
    Errors,
    /// Nothing that a check reads.
    Irrelevant,
}

/// The folders that are bundles, each empty or ending in a slash.
pub(super) struct Roots<'n>(BTreeSet<&'n str>);

impl<'n> Roots<'n> {
    /// A repository may have a folder of that name too, but not with these in it.
    pub fn among(names: impl Iterator<Item = &'n str>) -> Self {
        let marks = ["nodes.json", "namespaces.json", "custom-resources/"];
        let split = names.filter_map(|name| name.rsplit_once(RESOURCES));
        let marked = split.filter(|(_, rest)| marks.iter().any(|mark| rest.starts_with(mark)));
        Self(marked.map(|(root, _)| root).collect())
    }

    pub fn part(&self, name: &str) -> Part {
        let mut ends = name.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
        match ends.find(|end| self.0.contains(&name[..*end])) {
            Some(end) => part(&name[end..]),
            None => Part::Content(None),
        }
    }
}

fn part(path: &str) -> Part {
    let Some(resource) = path.strip_prefix(RESOURCES) else {
        // `crds` holds what `kubectl get -o json` printed, as the logs of the pods that ran it.
        let matters =
            path.ends_with(".log") && (path.starts_with("logs/") || path.starts_with("crds/"));
        return if matters { Part::Content(None) } else { Part::Irrelevant };
    };
    let folder = resource.split(['/', '.']).next().unwrap_or_default();
    let kind = KINDS.iter().find(|(name, ..)| *name == folder.trim_end_matches("-errors"));
    match kind {
        None if !folder.starts_with("custom-resources") => Part::Irrelevant,
        _ if resource.ends_with("-errors.json") => Part::Errors,
        _ => Part::Content(kind.map(|(_, version, kind)| (*version, *kind))),
    }
}

/// Whether a member of an archive is worth the memory. The logs of hosts are most of a bundle.
pub(super) fn may_matter(path: &str) -> bool {
    let is_hidden = path.rsplit('/').next().is_some_and(|name| name.starts_with('.'));
    let is_text = [".yaml", ".yml", ".json", ".log", ".txt"].iter().any(|it| path.ends_with(it));
    is_text && !is_hidden && !path.contains("hostLogs/")
}

/// The first of the errors in a file of them, if it has any.
pub(super) fn errors(bytes: &[u8]) -> Option<String> {
    match serde_json::from_slice(bytes).ok()? {
        Value::Array(errors) => Some(errors.first()?.as_str()?.into()),
        Value::Object(errors) => Some(errors.values().next()?.as_str()?.into()),
        _ => None,
    }
}
