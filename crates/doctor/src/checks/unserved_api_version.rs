//! The check `unserved-api-version`.

use std::collections::BTreeMap;

use kedge_api::{Object, ObjectKey, Severity, capi, kinds};
use serde_json::Value;

use super::support::{
    CRD, LAST_APPLIED, in_groups, is_dialect, items, kubectl, quote, references, text,
};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "unserved-api-version",
    meaning: "An object or a reference is in a version that does not exist or is no longer served. \
              The API server refuses such an object. Cluster API rewrites such a reference, and a \
              GitOps tool then writes it back. The garbage collector cannot follow such an owner.",
    fix: "Write a version that is served, in the manifest that the object comes from.",
    run,
};

/// The served versions of each `(group, kind)` that has a CRD in the snapshot, the stored one last.
type Served<'s> = BTreeMap<(&'s str, &'s str), Vec<&'s str>>;

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let mut served = Served::new();
    for crd in snapshot.of(CRD).map(Object::spec) {
        let mut versions: Vec<_> = items(crd, "/versions").iter().collect();
        versions.retain(|it| it["served"] == true);
        versions.sort_by_key(|it| it["storage"] == true);
        let names = versions.into_iter().map(|it| text(it, "/name")).collect();
        served.insert((text(crd, "/group"), text(crd, "/names/kind")), names);
    }
    in_groups(snapshot, is_dialect).flat_map(|object| examine(object, &served)).collect()
}

fn examine(object: &Object, served: &Served) -> Vec<Symptom> {
    let key = object.key();
    let mut found = Vec::new();
    let mut test = |severity, field: &str, api_version: &str, kind: &str, is_manifests: bool| {
        let Some((group, version)) = api_version.rsplit_once('/') else { return };
        let versions = served.get(&(group, kind)).cloned().unwrap_or_else(|| known(group, kind));
        let Some(best) = versions.last().filter(|_| !versions.contains(&version)) else { return };
        let best = format!("{group}/{best}");
        found.push(Symptom {
            severity,
            object: key.clone(),
            cause: format!("{kind} is not served in {api_version}"),
            message: format!("{field} names {api_version}, in which no {kind} is served"),
            evidence: vec![format!("{kind} is served in {}", versions.join(", "))],
            fix: fix(&key, field, &best, is_manifests),
            follows_from: vec![],
        });
    };
    test(Severity::Error, "apiVersion", &object.api_version, &object.kind, true);
    let applied = object.annotation(LAST_APPLIED).and_then(|it| serde_json::from_str(it).ok());
    let applied: Value = applied.unwrap_or_default();
    let applied = text(&applied, "/apiVersion");
    if applied != object.api_version {
        test(Severity::Error, "the apiVersion that was last applied", applied, &object.kind, true);
    }
    for it in references(object).iter().filter(|it| !it.api_version.is_empty()) {
        let field = format!("{}.apiVersion", it.field());
        test(Severity::Warning, &field, it.api_version, &it.to.kind, true);
    }
    for (index, owner) in object.metadata.owner_references.iter().enumerate() {
        let pointer = format!("/metadata/ownerReferences/{index}/apiVersion");
        test(Severity::Warning, &pointer, &owner.api_version, &owner.kind, false);
    }
    found
}

fn fix(key: &ObjectKey, field: &str, best: &str, is_manifests: bool) -> String {
    if is_manifests {
        return format!("in its manifest, set {field} to {best}, with the fields of that version");
    }
    let patch = serde_json::json!([{"op": "replace", "path": field, "value": best}]);
    format!("{} --type json -p {}", kubectl("patch", key), quote(&patch.to_string()))
}

/// Without a CRD, the versions that some supported release of upstream serves.
fn known(group: &str, kind: &str) -> Vec<&'static str> {
    match kinds::get(group, kind).filter(|_| is_dialect(group)) {
        Some(known) if capi::is_group(group) => {
            let mut versions = vec![capi::OLDER_VERSION, capi::VERSION];
            versions.sort_by_key(|it| *it == known.version);
            versions
        }
        Some(known) => vec![known.version],
        None => vec![],
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::assert_finds;
    use super::*;

    #[test]
    fn a_crd_decides_what_is_served_and_an_unknown_kind_may_have_any_version() {
        let found = assert_finds(
            &CHECK,
            &[
                "warning Cluster live/mistyped",
                "error MachinePool live/applied-old",
                "error Role live/invented",
                "warning AWSManagedMachinePool live/owned",
            ],
        );
        assert!(found[0].fix.contains("to controlplane.cluster.x-k8s.io/v1beta2"));
    }
}
