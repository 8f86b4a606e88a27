//! The check `dangling-reference`.

use kedge_api::{Object, ObjectKey, Severity};

use super::support::{Fleet, MINUTE, Reference, age, in_groups, is_dialect, kubectl, references};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "dangling-reference",
    meaning: "An object refers to another that does not exist. Its controller waits for that \
              object, or fails when it next needs it. In files, an object counts as missing only \
              if others of its kind were given.",
    fix: "Create the object, or correct the reference.",
    run,
};

/// Objects that are applied together arrive in any order.
const GRACE: i64 = 5 * MINUTE;

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let fleet = Fleet::of(snapshot);
    let mut found = Vec::new();
    for object in in_groups(snapshot, is_dialect).filter(|it| needs_its_references(snapshot, it)) {
        let key = object.key();
        let missing = references(object).into_iter().filter(|it| is_missing(snapshot, &it.to));
        // Kedge waits for what it misses, which `blocked` reports.
        found.extend(missing.filter(|_| !fleet.is_kedges(&key)).map(|it| describe(&key, &it)));
    }
    found
}

fn needs_its_references(snapshot: &Snapshot, object: &Object) -> bool {
    let is_history = object.kind == "MachineSet" && object.spec()["replicas"] == 0;
    !is_history
        && !object.is_deleting()
        && age(snapshot, object.created()).is_none_or(|it| it >= GRACE)
}

fn is_missing(snapshot: &Snapshot, key: &ObjectKey) -> bool {
    let is_implied = key.kind == "AWSClusterControllerIdentity" && key.name == "default";
    // A kind that is not known may have no namespace, or have been given the default one.
    let other = if key.namespace.is_empty() { "default" } else { "" };
    !is_implied
        && snapshot.lacks(key)
        && snapshot.lacks(&ObjectKey::new(&key.group, &key.kind, other, &key.name))
}

fn describe(key: &ObjectKey, reference: &Reference) -> Symptom {
    let (field, to) = (reference.field(), &reference.to);
    Symptom {
        severity: Severity::Error,
        object: key.clone(),
        cause: format!("a reference names a {} that does not exist", to.kind),
        message: format!("{field} names {to}, which does not exist"),
        evidence: vec![format!("it is not among the {} objects of {}", to.kind, to.group)],
        fix: format!("create {to}, or correct {field}: {}", kubectl("edit", key)),
        follows_from: vec![],
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::assert_finds;
    use super::*;

    #[test]
    fn an_object_is_missing_only_if_its_kind_was_read() {
        assert_finds(
            &CHECK,
            &[
                "error Cluster live/quay",
                "error MachineDeployment live/typo",
                "error Nodegroup live/elsewhere",
            ],
        );
    }
}
