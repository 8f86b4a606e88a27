//! Small manifests, and short ways to load them.

use kedge_api::Object;
use kedge_api::load::{self, Finding, Loaded, Options, Source};

/// A cluster with its roles, a node group and an add-on.
pub const CLUSTER: &str = include_str!("../fixtures/cluster.yaml");

pub fn load(text: impl AsRef<[u8]>) -> Loaded {
    load::load(&[Source::bytes("in.yaml", text.as_ref())], &Options::default())
}

/// The objects of an input that has no findings.
#[track_caller]
pub fn clean(text: impl AsRef<[u8]>) -> Vec<Object> {
    let loaded = load(text);
    assert_eq!(loaded.findings, []);
    loaded.objects
}

/// The only finding of an input.
#[track_caller]
pub fn finding(text: impl AsRef<[u8]>) -> Finding {
    let mut findings = load(text).findings;
    assert_eq!(findings.len(), 1, "{findings:#?}");
    findings.remove(0)
}

/// Asserts that the only finding has this code and `line:column`, and says these words.
#[track_caller]
pub fn assert_finding(text: impl AsRef<[u8]>, code: &str, position: &str, words: &str) {
    let finding = finding(text);
    assert_eq!(finding.code.as_str(), code, "{finding}");
    assert_eq!(finding.location.to_string(), format!("in.yaml:{position}"), "{finding}");
    assert!(finding.to_string().contains(words), "{finding}");
}

/// [`CLUSTER`] with the first `from` replaced.
#[track_caller]
pub fn edited(from: &str, to: &str) -> String {
    assert!(CLUSTER.contains(from), "the fixture has no {from:?}");
    CLUSTER.replacen(from, to, 1)
}

/// A valid Addon of seven lines, and then `more`.
pub fn addon(more: &str) -> String {
    format!(
        "apiVersion: eks.services.k8s.aws/v1alpha1\nkind: Addon\nmetadata:\n  name: dns\n\
         spec:\n  name: coredns\n  clusterName: tern\n{more}"
    )
}

/// A Secret of four lines, and then `more`.
pub fn secret(more: &str) -> String {
    format!("apiVersion: v1\nkind: Secret\nmetadata:\n  name: login\n{more}")
}
