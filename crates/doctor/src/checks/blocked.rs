//! The check `blocked`.

use kedge_api::Object;
use kedge_api::summary::{self, Actor, Summary, Wait};

use super::support::error_if;
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "blocked",
    meaning: "Kedge is waiting for something that only you can do. The finding is the wait from the \
              object's status. Objects that merely wait for that one are left out.",
    fix: "Do what the wait says. `kedge explain` with the wait's own code tells more.",
    run,
};

/// The waits that the user asked for.
const CHOSEN: [&str; 2] = ["paused", "observe-only"];

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let mut found = Vec::new();
    for object in snapshot.objects.values() {
        let Some(summary) = Summary::of(object) else { continue };
        let roots = summary.waits.iter().filter(|it| is_root(it));
        found.extend(roots.map(|wait| describe(object, &summary, wait)));
    }
    found
}

/// In a cycle, every object is the root.
fn is_root(wait: &Wait) -> bool {
    wait.actor == Actor::User && (wait.waits_for.is_none() || wait.code == "dependency-cycle")
}

fn describe(object: &Object, summary: &Summary, wait: &Wait) -> Symptom {
    let mut evidence =
        vec![format!("waiting since {:.0} (kedge explain {})", wait.since, wait.code)];
    evidence.extend(wait.field.as_ref().map(|it| format!("it concerns {it}")));
    if summary.revision != summary::revision(object) {
        evidence.push("Kedge has not yet reported on the latest edit".into());
    }
    Symptom {
        severity: error_if(!CHOSEN.contains(&wait.code.as_str())),
        object: object.key(),
        cause: format!("Kedge is waiting for you: {}", wait.code),
        message: wait.message.clone(),
        evidence,
        fix: wait.fix.clone(),
        follows_from: vec![],
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::assert_finds;
    use super::*;

    #[test]
    fn only_the_root_of_a_wait_on_the_user_is_shown() {
        let found = assert_finds(&CHECK, &["error Cluster live/root", "warning Role live/paused"]);
        assert_eq!(found[0].fix, "add it to spec.policies");
    }
}
