//! Which cluster an object is a part of, and what else is wrong in that cluster.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use kedge_api::{GroupKind, Object, ObjectKey, anywhere, capi};

use super::{ANYWHERE_CLUSTER, CLUSTER, in_groups, is_kedge, references, text};
use crate::checks::left_paused;
use crate::{Check, Snapshot, Symptom};

/// The Cluster API clusters of a snapshot.
pub struct Fleet<'s> {
    snapshot: &'s Snapshot,
    /// The cluster of each object that is referred to, for those that bear no label.
    referred: OnceCell<BTreeMap<ObjectKey, ObjectKey>>,
}

impl<'s> Fleet<'s> {
    pub fn of(snapshot: &'s Snapshot) -> Self {
        Self { snapshot, referred: OnceCell::new() }
    }

    /// The key of the Cluster that an object belongs to. Neither need be in the snapshot.
    pub fn cluster(&self, key: &ObjectKey) -> Option<ObjectKey> {
        if key.is(CLUSTER) {
            return Some(key.clone());
        }
        if key.is(ANYWHERE_CLUSTER) {
            return Some(CLUSTER.key(anywhere::SYSTEM_NAMESPACE, &key.name));
        }
        let named = self.snapshot.objects.get(key).and_then(named_cluster);
        if named.is_none() && key.is(GroupKind::SECRET) {
            return Some(CLUSTER.key(&key.namespace, key.name.strip_suffix("-kubeconfig")?));
        }
        named.or_else(|| self.referred.get_or_init(|| self.follow()).get(key).cloned())
    }

    /// Whether Kedge runs an object, or the cluster of one that has no status of its own.
    pub fn is_kedges(&self, key: &ObjectKey) -> bool {
        let reports = |key: &ObjectKey| self.snapshot.objects.get(key).is_some_and(is_kedge);
        reports(key) || self.cluster(key).is_some_and(|it| reports(&it))
    }

    fn follow(&self) -> BTreeMap<ObjectKey, ObjectKey> {
        let mut referred = BTreeMap::new();
        for object in in_groups(self.snapshot, |group| group == capi::GROUP) {
            let own = Some(object.key()).filter(|key| key.is(CLUSTER));
            if let Some(cluster) = own.or_else(|| named_cluster(object)) {
                referred.extend(references(object).into_iter().map(|it| (it.to, cluster.clone())));
            }
        }
        referred
    }
}

fn named_cluster(object: &Object) -> Option<ObjectKey> {
    let label = object.metadata.labels.get(capi::labels::CLUSTER_NAME).map(String::as_str);
    let field = Some(text(object.spec(), "/clusterName"))
        .filter(|name| !name.is_empty() && capi::is_group(&object.key().group));
    Some(CLUSTER.key(&object.metadata.namespace, label.or(field)?))
}

/// The key of a Cluster's control plane.
pub fn control_plane(snapshot: &Snapshot, cluster: &ObjectKey) -> Option<ObjectKey> {
    let mut references = references(snapshot.objects.get(cluster)?).into_iter();
    references.find(|it| it.pointer == "/spec/controlPlaneRef").map(|it| it.to)
}

/// Makes each symptom follow from what these checks find in the same cluster.
pub fn trace(snapshot: &Snapshot, mut symptoms: Vec<Symptom>, causes: &[&Check]) -> Vec<Symptom> {
    if symptoms.is_empty() {
        return symptoms;
    }
    let fleet = Fleet::of(snapshot);
    let clusters: Vec<_> = symptoms.iter().map(|it| fleet.cluster(&it.object)).collect();
    for check in causes {
        let mut roots = BTreeMap::new();
        let found = (check.run)(snapshot).into_iter();
        // A warning blocks nothing, so it explains nothing. A pause stops all that it covers.
        let is_pause = check.code == left_paused::CHECK.code;
        let explains = |it: &Symptom| match is_pause {
            true => it.object.is(CLUSTER) || it.object.is(ANYWHERE_CLUSTER),
            false => it.severity == kedge_api::Severity::Error,
        };
        for root in found.filter(explains) {
            if let Some(cluster) = fleet.cluster(&root.object) {
                roots.entry(cluster).or_insert(root.object);
            }
        }
        for (symptom, cluster) in symptoms.iter_mut().zip(&clusters) {
            let root = cluster.as_ref().and_then(|it| roots.get(it));
            symptom.follows_from.extend(root.map(|it| (check.code, it.clone())));
            symptom.follows_from.extend(is_pause.then(|| (check.code, symptom.object.clone())));
        }
    }
    symptoms
}
