//! The check `poisoned-last-applied`.

use std::collections::BTreeSet;

use kedge_api::{ObjectKey, Severity, anywhere, kinds};
use serde_json::Value;

use super::support::{
    Fleet, LAST_APPLIED, between, error_if, in_groups, is_dialect, kubectl, mentions, scrub, text,
};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "poisoned-last-applied",
    meaning: "The annotation that kubectl apply compares with holds a resourceVersion. It gets \
              there when an exported object is applied. The next apply of a clean manifest then \
              removes the field, and fails with \"metadata.resourceVersion: Invalid value: 0x0: must \
              be specified for an update\". So does eksctl anywhere upgrade. Kedge repairs it.",
    fix: "Remove the annotation. The next apply writes a clean one.",
    run,
};

const CAUSE: &str = "the last-applied annotation holds a resourceVersion, so kubectl apply fails";

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let fleet = Fleet::of(snapshot);
    let logged = mentions(snapshot, "must be specified for an update", refused);
    let mut seen = BTreeSet::new();
    let mut found = Vec::new();
    for object in in_groups(snapshot, is_dialect) {
        let key = object.key();
        let name = (key.group.clone(), key.kind.clone(), key.name.clone());
        let applied = object.annotation(LAST_APPLIED).filter(|it| it.contains("resourceVersion"));
        let applied: Value =
            applied.and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default();
        let version = text(&applied, "/metadata/resourceVersion");
        if !version.is_empty() {
            let mut evidence =
                vec![format!("{LAST_APPLIED} has resourceVersion {}", scrub(version))];
            evidence.extend(logged.get(&name).map(|it| it.evidence()));
            found.push(symptom(error_if(!fleet.is_kedges(&key)), key, evidence));
        }
        if logged.contains_key(&name) {
            seen.insert(name);
        }
    }
    // An object that can be seen speaks for itself: it may have been repaired since.
    for ((group, kind, name), mention) in logged.into_iter().filter(|it| !seen.contains(&it.0)) {
        // Of the tools whose logs are read, only eksctl anywhere runs kubectl apply.
        let is_part = group != anywhere::GROUP;
        let namespace = if is_part { anywhere::SYSTEM_NAMESPACE } else { "default" };
        let key = ObjectKey::new(&group, &kind, namespace, &name);
        found.push(symptom(Severity::Error, key, vec![mention.evidence()]));
    }
    found
}

/// The group, kind and name in `… plural.group "name" is invalid: …`.
fn refused(line: &str) -> Option<(String, String, String)> {
    const END: &str = " is invalid: metadata.resourceVersion";
    let name = between(line, " ", END)?;
    let resource = line.split_once(END)?.0.rsplit(' ').nth(1)?.rsplit(['"', '\t']).next()?;
    let kind = kinds::all().iter().find(|it| it.full_name() == resource)?.group_kind;
    is_dialect(kind.group).then(|| (kind.group.into(), kind.kind.into(), name.into()))
}

fn symptom(severity: Severity, object: ObjectKey, evidence: Vec<String>) -> Symptom {
    Symptom {
        severity,
        cause: CAUSE.into(),
        message: "the next kubectl apply of it will be refused, also inside an upgrade".into(),
        evidence,
        fix: format!("{} {LAST_APPLIED}-", kubectl("annotate", &object)),
        follows_from: vec![],
        object,
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{assert_finds, load};
    use super::*;

    #[test]
    fn only_the_objects_own_resource_version_is_poison() {
        assert_finds(
            &CHECK,
            &["error KubeadmControlPlane live/exported", "warning KubeadmControlPlane live/kedge"],
        );
    }

    #[test]
    fn the_log_alone_names_the_object() {
        let found = run(&load(&["cases/4-poisoned-apply.log"]));
        assert_eq!(found[0].object.to_string(), "KubeadmControlPlane eksa-system/quay");
    }
}
