//! Whether Kedge supports every kind and field that each cluster uses.

use std::collections::{BTreeMap, BTreeSet};

use kedge_api::load::{self, Source};
use kedge_api::{Object, ObjectKey, Severity, anywhere, capi};

use crate::scrub::REDACTED;
use crate::{Snapshot, tree};

/// What stands between a cluster and Kedge.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// The cluster; none for the objects that belong to no cluster.
    pub cluster: Option<ObjectKey>,
    /// How many objects were checked.
    pub objects: usize,
    /// Empty if Kedge supports all of it.
    pub refusals: Vec<Refusal>,
}

/// A kind, field or value that Kedge does not take.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// The code that `validate` gives it.
    pub code: &'static str,
    /// What is refused.
    pub message: String,
    /// What to do instead.
    pub fix: String,
    /// The objects that have it.
    pub objects: Vec<ObjectKey>,
}

/// A code, a message and a fix.
type Reason = (&'static str, String, String);

/// Whether an API group is one of Cluster API, EKS Anywhere, or ACK for EKS and IAM.
pub fn is_cluster_group(group: &str) -> bool {
    let exact = [
        anywhere::GROUP,
        "packages.eks.amazonaws.com",
        "eks.services.k8s.aws",
        "iam.services.k8s.aws",
        "services.k8s.aws",
    ];
    exact.contains(&group) || capi::is_group(group)
}

/// A verdict for each cluster, and one for the objects outside any if some of those are refused.
pub fn migration(snapshot: &Snapshot) -> Vec<Verdict> {
    let (mut verdicts, mut placed) = (Vec::new(), BTreeSet::new());
    let mut known = BTreeMap::new();
    for tree in tree::trees(snapshot) {
        let cluster = tree[0].1.key();
        placed.extend(tree.iter().map(|(_, object)| object.key()));
        let members = tree.into_iter().map(|(_, object)| object).filter(|object| {
            let group = object.key().group.clone();
            // Kedge makes the Cluster API objects of an EKS Anywhere cluster itself.
            !group.is_empty() && (cluster.group != anywhere::GROUP || !capi::is_group(&group))
        });
        verdicts.push(verdict(Some(cluster.clone()), members, &mut known));
    }
    // clusterctl's inventory and EKS Anywhere's releases describe upstream's own installation.
    let others = snapshot.objects.iter().filter(|(key, _)| {
        let is_inventory = key.group.starts_with("clusterctl.")
            || ["EKSARelease", "PackageBundle", "PackageBundleController"].contains(&&*key.kind);
        is_cluster_group(&key.group) && !is_inventory && !placed.contains(key)
    });
    let others = verdict(None, others.map(|(_, object)| object), &mut known);
    verdicts.extend(Some(others).filter(|it| !it.refusals.is_empty()));
    verdicts
}

fn verdict<'s>(
    cluster: Option<ObjectKey>,
    members: impl Iterator<Item = &'s Object>,
    known: &mut BTreeMap<ObjectKey, Vec<Reason>>,
) -> Verdict {
    let (mut refused, mut objects) = (BTreeMap::<Reason, Vec<ObjectKey>>::new(), 0);
    for object in members {
        objects += 1;
        for reason in known.entry(object.key()).or_insert_with(|| reasons(object)) {
            refused.entry(reason.clone()).or_default().push(object.key());
        }
    }
    let refusal = |((code, message, fix), objects)| Refusal { code, message, fix, objects };
    Verdict { cluster, objects, refusals: refused.into_iter().map(refusal).collect() }
}

/// What `validate` would say of the object, in whatever version it is.
fn reasons(object: &Object) -> Vec<Reason> {
    let source = Source::bytes("", serde_json::to_vec(object).unwrap_or_default());
    let loaded = load::load(&[source], &load::Options::default());
    let unserved = load::FindingCode::UnservedKind;
    let findings = loaded.findings.into_iter().filter(|it| {
        // What was taken out as secret is not the user's mistake.
        (it.severity == Severity::Error || it.code == unserved) && !it.message.contains(REDACTED)
    });
    let skipped = loaded.notes.first().map(|_| {
        let message = format!("Kedge does not manage {} of {}", object.kind, object.api_version);
        (unserved.as_str(), message, "keep the controller of this kind running".into())
    });
    findings.map(|it| (it.code.as_str(), it.message, it.fix)).chain(skipped).collect()
}
