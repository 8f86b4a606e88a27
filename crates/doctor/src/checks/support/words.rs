//! The wording of evidence and fixes.

use std::fmt::Display;

use kedge_api::{Object, ObjectKey};
use serde_json::Value;

use super::{DEPLOYMENT, items, text};
use crate::Snapshot;

/// A message is cut here: some hold a whole manifest.
const LONGEST: usize = 400;

/// One word for a POSIX shell.
pub fn quote(word: &str) -> String {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "-_./:=@,".contains(it);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// A kubectl command on one object. It names the group, as three dialects have a Cluster.
pub fn kubectl(verb: &str, key: &ObjectKey) -> String {
    let kind = format!("{}.{}", key.kind.to_lowercase(), key.group);
    let object = quote(&format!("{}/{}", kind.trim_matches(['.', '-']), key.name));
    match key.namespace.as_str() {
        "" => format!("kubectl {verb} {object}"),
        namespace => format!("kubectl -n {} {verb} {object}", quote(namespace)),
    }
}

/// The command that merges a patch into an object.
pub fn merge(key: &ObjectKey, patch: &Value) -> String {
    format!("{} --type merge -p {}", kubectl("patch", key), quote(&patch.to_string()))
}

/// The command that restarts the ACK controller of a group.
pub fn restart_ack(snapshot: &Snapshot, group: &str) -> String {
    let service = group.split('.').next().unwrap_or_default();
    let image = format!("aws-controllers-k8s/{service}-controller");
    let runs_it = |deployment: &&Object| {
        let containers = items(deployment.spec(), "/template/spec/containers");
        containers.iter().any(|it| text(it, "/image").contains(&image))
    };
    match snapshot.of(DEPLOYMENT).find(runs_it) {
        Some(deployment) => kubectl("rollout restart", &deployment.key()),
        None => {
            let label = quote(&format!("app.kubernetes.io/name={service}-chart"));
            format!("kubectl -n ack-system rollout restart deployment -l {label}")
        }
    }
}

/// The first few of a list, and how many follow.
pub fn listing(all: &[impl Display]) -> String {
    let shown: Vec<_> = all.iter().take(4).map(ToString::to_string).collect();
    match all.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A condition, as evidence.
pub fn said(condition: &Value) -> String {
    let words = [text(condition, "/reason"), text(condition, "/message")];
    let words: Vec<_> = words.into_iter().filter(|it| !it.is_empty()).map(scrub).collect();
    let head = format!("{}={}", text(condition, "/type"), text(condition, "/status"));
    [vec![head], words].concat().join(": ")
}

/// Someone else's message on one line, cut off where a credential may begin.
pub fn scrub(message: &str) -> String {
    let mut kept = String::new();
    for word in message.split_whitespace() {
        if kept.len() + word.len() > LONGEST {
            return kept + "…";
        }
        if may_be_secret(word) {
            return kept + "[rest withheld]";
        }
        kept.extend([word, " "]);
    }
    kept.trim_end().into()
}

fn may_be_secret(word: &str) -> bool {
    const MARKS: [&str; 7] =
        ["-----begin", "k8s-aws-v1.", "bearer", "--token", "--password", "-key-data", "x-amz-"];
    const NAMES: [&str; 7] =
        ["password", "passwd", "token", "secret", "secretaccesskey", "_key", "authorization"];
    let bare = word.to_lowercase().replace(['"', '\'', '\\'], "");
    let is_assigned = |name: &&str| {
        bare.match_indices(*name).any(|(at, _)| bare[at + name.len()..].starts_with([':', '=']))
    };
    let has_login = bare.split_once("://").is_some_and(|(_, rest)| rest.contains('@'));
    // Names in AWS can be as long, but seldom mix digits with both cases.
    let is_random = |run: &str| {
        let tests = [char::is_ascii_digit, char::is_ascii_lowercase, char::is_ascii_uppercase];
        run.len() >= 32 && tests.iter().all(|test| run.chars().any(|it| test(&it)))
    };
    let mut runs = word.split(|it: char| !it.is_ascii_alphanumeric() && !"+/".contains(it));
    MARKS.iter().any(|it| bare.contains(it))
        || NAMES.iter().any(is_assigned)
        || has_login
        || word.contains("eyJ")
        || (!bare.contains("arn:") && runs.any(is_random))
}

#[cfg(test)]
mod tests {
    use super::super::ROLE;
    use super::*;

    #[test]
    fn a_name_stays_one_word_in_a_shell() {
        let command = kubectl("get", &ROLE.key("a b", "it's $(x)"));
        assert_eq!(command, r"kubectl -n 'a b' get 'role.iam.services.k8s.aws/it'\''s $(x)'");
    }

    #[test]
    fn a_message_ends_where_a_credential_begins() {
        for secret in [
            "password: hunter2",
            r#"{\"token\":\"hunter2\"}"#,
            "Bearer hunter2",
            "https://root:hunter2@vcenter.example.com/sdk",
            "--token hunter2",
            "AWS_SECRET_ACCESS_KEY=hunter2",
            "-----BEGIN PRIVATE KEY-----\nhunter2",
            "aHVudGVyMmh1bnRlcjJodW50ZXIyaHVudGVyMg==",
        ] {
            assert_eq!(scrub(&format!("refused {secret}")), "refused [rest withheld]");
        }
        let plain = "the token of arn:aws:iam::123456789012:role/tern has expired";
        assert_eq!(scrub(plain), plain);
    }
}
