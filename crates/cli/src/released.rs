//! Which objects are released with a cluster, and taking them back.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use kedge_api::annotations::{ADOPT, RELEASED, RELEASING};
use kedge_api::summary::Summary;
use kedge_api::{Object, ObjectKey, kinds};

/// The value of the annotation on all that is released with a cluster.
pub fn mark_of(cluster: &ObjectKey) -> String {
    let [group, _, namespace, name] = cluster.fields();
    format!("{group}/{namespace}/{name}")
}

fn mark(object: &Object) -> Option<&str> {
    object.annotation(RELEASING).or(object.annotation(RELEASED))
}

/// Whether an object is marked as released with this cluster.
pub fn goes_with(object: &Object, cluster: &ObjectKey) -> bool {
    mark(object).is_some_and(|it| it == mark_of(cluster))
}

/// A cluster, its parts, and what they use unless something that stays uses it too.
pub fn parts(cluster: &ObjectKey, objects: &[Object]) -> BTreeSet<ObjectKey> {
    let is_kedges = |it: &&Object| kinds::is_managed(it) || mark(it).is_some();
    let all: BTreeMap<_, _> = objects.iter().filter(is_kedges).map(|it| (it.key(), it)).collect();
    let mut wholes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut uses = BTreeMap::new();
    for (key, object) in &all {
        let (whole, used) = Summary::of(object).map(|it| (it.part_of, it.uses)).unwrap_or_default();
        // The engine may not have seen it yet.
        let named = kedge_dialects::references(object).into_iter().filter(|it| it == cluster);
        wholes.insert(key, whole.into_iter().chain(named).collect());
        uses.insert(key, used);
    }
    let marked = all.iter().filter(|(key, it)| *key == cluster || goes_with(it, cluster));
    let mut parts = BTreeSet::from_iter(marked.map(|(key, _)| key.clone()));
    let is_free = |key: &ObjectKey, parts: &BTreeSet<ObjectKey>| {
        let stays = |other: &ObjectKey| !parts.contains(other) && mark(all[other]).is_none();
        let users = Vec::from_iter(uses.iter().filter(|(_, used)| used.contains(key)));
        // A cluster that a part only uses is no part of this one.
        let stands_alone = wholes[key].is_empty() && key.kind != cluster.kind;
        stands_alone
            && mark(all[key]).is_none()
            && users.iter().any(|(user, _)| parts.contains(**user))
            && !users.iter().any(|(user, _)| stays(user))
    };
    loop {
        let belongs = |key: &&ObjectKey| {
            !parts.contains(*key)
                && (wholes[*key].iter().any(|it| parts.contains(it)) || is_free(key, &parts))
        };
        let more = Vec::from_iter(all.keys().filter(belongs).cloned());
        if more.is_empty() {
            return parts;
        }
        parts.extend(more);
    }
}

/// The released objects that applying these manifests takes back, Clusters first. Only an adoption
/// may, and it brings all that was released together.
pub fn taken_back<'a>(
    manifests: &[Object],
    stored: impl IntoIterator<Item = &'a Object>,
) -> Result<Vec<ObjectKey>> {
    let marked = stored.into_iter().filter_map(|it| Some((it.key(), mark(it)?)));
    let marked = BTreeMap::from_iter(marked);
    let mut marks = BTreeSet::new();
    for manifest in manifests {
        let Some((key, mark)) = marked.get_key_value(&manifest.key()) else { continue };
        if manifest.annotation(ADOPT) != Some("true") {
            bail!("{key} was released, so nothing was changed; to take it back, add --adopt");
        }
        marks.insert(mark);
    }
    let keys = marked.iter().filter(|(_, mark)| marks.contains(mark)).map(|(key, _)| key.clone());
    let mut keys = Vec::from_iter(keys);
    keys.sort_by_key(|key| key.kind != "Cluster");
    Ok(keys)
}

/// Makes an object Kedge's again.
pub fn take_back(object: &mut Object) {
    let annotations = &mut object.metadata.annotations;
    annotations.retain(|name, _| name != RELEASING && name != RELEASED);
    annotations.insert(ADOPT.into(), "true".into());
}
