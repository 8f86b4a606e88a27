//! Runs the checks, and groups what they find by root cause.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use kedge_api::{ObjectKey, Severity};

use crate::{CHECKS, Check, Snapshot, Symptom, Unseen};

/// What is wrong, and what could not be seen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// Root causes, worst first, each followed by its consequences.
    pub findings: Vec<Finding>,
    /// What could not be read or checked.
    pub unseen: Vec<Unseen>,
}

/// One cause, with every object that shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The code of its check.
    pub code: &'static str,
    /// The worst among its objects and its consequences.
    pub severity: Severity,
    /// The cause, in a sentence that names no object.
    pub cause: String,
    /// For a consequence, the code of the root cause that it is listed under.
    pub follows_from: Option<&'static str>,
    /// At least one, the worst first.
    pub affected: Vec<Affected>,
}

/// An object that shows a cause.
#[derive(Clone, Debug, PartialEq)]
pub struct Affected {
    /// The object.
    pub object: ObjectKey,
    /// What is wrong with it.
    pub message: String,
    /// The values and log lines that show it.
    pub evidence: Vec<String>,
    /// The command or edit that fixes it.
    pub fix: String,
    /// Where it is in a file.
    pub location: Option<String>,
}

impl Report {
    /// Each root cause with its consequences.
    pub fn causes(&self) -> impl Iterator<Item = (&Finding, &[Finding])> {
        let groups = self.findings.chunk_by(|_, next| next.follows_from.is_some());
        groups.filter_map(<[Finding]>::split_first)
    }

    /// How many root causes are of this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.causes().filter(|(root, _)| root.severity == severity).count()
    }
}

/// Runs every check.
pub fn diagnose(snapshot: &Snapshot) -> Report {
    run(CHECKS, snapshot)
}

/// A symptom, with the position of its check.
type Found = (usize, Symptom);

fn run(checks: &[Check], snapshot: &Snapshot) -> Report {
    let (mut found, mut unseen) = (Vec::new(), snapshot.unseen.clone());
    for (position, check) in checks.iter().enumerate() {
        match catch_unwind(AssertUnwindSafe(|| (check.run)(snapshot))) {
            Ok(symptoms) => found.extend(symptoms.into_iter().map(|it| (position, it))),
            Err(_) => unseen.push(Unseen {
                what: format!("the check {}", check.code),
                why: "it failed, which is a bug in Kedge; please report it with --bundle".into(),
            }),
        }
    }

    let cause = |index: usize| (found[index].0, found[index].1.cause.as_str());
    let mut groups = BTreeMap::<_, BTreeMap<_, Vec<&Symptom>>>::new();
    for (index, root) in roots(checks, &found).into_iter().enumerate() {
        let own = (cause(index) != cause(root), cause(index));
        groups.entry(cause(root)).or_default().entry(own).or_default().push(&found[index].1);
    }
    let findings = groups.into_iter().map(|((root, _), members)| {
        let findings = members.into_iter().map(|((follows, (check, _)), symptoms)| {
            finding(checks[check].code, follows.then_some(checks[root].code), symptoms, snapshot)
        });
        let mut findings = Vec::from_iter(findings);
        findings[1..].sort_by_key(|it| it.severity);
        findings[0].severity =
            findings.iter().map(|it| it.severity).fold(Severity::Warning, Ord::min);
        findings
    });
    let mut findings = Vec::from_iter(findings);
    findings.sort_by_key(|group| group[0].severity);
    Report { findings: findings.concat(), unseen }
}

/// For each symptom, the one at the end of its chain of explanations. A ring ends where it closes.
fn roots(checks: &[Check], found: &[Found]) -> Vec<usize> {
    let keys = found.iter().map(|(check, symptom)| (checks[*check].code, &symptom.object));
    let index = BTreeMap::from_iter(keys.enumerate().rev().map(|(index, key)| (key, index)));
    let mut roots = vec![None; found.len()];
    let root_of = |start: usize| {
        let (mut at, mut chain) = (start, BTreeSet::new());
        while roots[at].is_none() && chain.insert(at) {
            let causes = found[at].1.follows_from.iter();
            let mut causes =
                causes.filter_map(|(code, object)| index.get(&(*code, object)).copied());
            at = causes.find(|cause| *cause != at).unwrap_or(at);
        }
        let root = roots[at].unwrap_or(at);
        chain.into_iter().for_each(|link| roots[link] = Some(root));
        root
    };
    (0..found.len()).map(root_of).collect()
}

fn finding(
    code: &'static str,
    follows_from: Option<&'static str>,
    mut symptoms: Vec<&Symptom>,
    snapshot: &Snapshot,
) -> Finding {
    symptoms.sort_by_key(|it| (it.severity, &it.object));
    let affected = symptoms.iter().map(|symptom| Affected {
        object: symptom.object.clone(),
        message: symptom.message.clone(),
        evidence: symptom.evidence.clone(),
        fix: symptom.fix.clone(),
        location: snapshot.locations.get(&symptom.object).cloned(),
    });
    let (severity, cause) = (symptoms[0].severity, symptoms[0].cause.clone());
    Finding { code, severity, cause, follows_from, affected: affected.collect() }
}

#[cfg(test)]
mod tests {
    use kedge_api::GroupKind;
    use kedge_api::Severity::{Error, Warning};

    use super::*;

    fn check(code: &'static str, run: fn(&Snapshot) -> Vec<Symptom>) -> Check {
        Check { code, meaning: "", fix: "", run }
    }

    /// A symptom in each of so many objects, which the check `after` would explain.
    fn symptoms(count: usize, severity: Severity, after: &'static str) -> Vec<Symptom> {
        let symptom = |object: ObjectKey| Symptom {
            severity,
            cause: String::new(),
            message: String::new(),
            evidence: Vec::new(),
            fix: object.name.clone(),
            follows_from: vec![(after, object.clone())],
            object,
        };
        (0..count).map(|it| symptom(GroupKind::SECRET.key("", &it.to_string()))).collect()
    }

    fn outline(checks: &[Check]) -> Vec<(&'static str, Severity, Option<&'static str>, usize)> {
        let findings = run(checks, &Snapshot::default()).findings.into_iter();
        findings.map(|it| (it.code, it.severity, it.follows_from, it.affected.len())).collect()
    }

    #[test]
    fn a_cause_is_shown_once_before_its_consequences_and_is_as_bad_as_they_are() {
        let checks = [
            check("aside", |_| symptoms(1, Warning, "")),
            check("last", |_| symptoms(30, Error, "middle")),
            check("middle", |_| symptoms(31, Warning, "root")),
            check("root", |_| symptoms(30, Warning, "")),
        ];
        let expected = [
            ("root", Error, None, 30),
            ("last", Error, Some("root"), 30),
            ("middle", Warning, Some("root"), 30),
            ("aside", Warning, None, 1),
            ("middle", Warning, None, 1),
        ];
        assert_eq!(outline(&checks), expected);
    }

    #[test]
    fn symptoms_that_explain_each_other_are_not_lost() {
        let checks =
            [check("a", |_| symptoms(1, Error, "b")), check("b", |_| symptoms(1, Error, "a"))];
        assert_eq!(outline(&checks), [("a", Error, None, 1), ("b", Error, Some("a"), 1)]);
    }

    #[test]
    fn a_check_that_panics_affects_only_itself() {
        let checks = [check("bad", |_| panic!()), check("good", |_| symptoms(1, Error, ""))];
        let Report { findings, unseen } = run(&checks, &Snapshot::default());
        assert_eq!((findings[0].code, unseen[0].what.as_str()), ("good", "the check bad"));
    }
}
