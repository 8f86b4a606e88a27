//! Input past a limit is refused; a large fleet is not.

use kedge_api::FindingCode;
use kedge_api::load::limits::{MAX_DEPTH, MAX_FINDINGS, MAX_INPUT_BYTES};
use kedge_api::load::{self, Options, Source};

use crate::support::*;

#[test]
fn a_fleet_loads_whole() {
    let fleet: Vec<_> = (0..200).map(|n| CLUSTER.replace("tern", &format!("tern{n}"))).collect();
    assert_eq!(clean(fleet.join("---\n")).len(), 1000);
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_INPUT_BYTES + 1).unwrap();
    let findings = load::load(&[Source::path(file.path())], &Options::default()).findings;
    assert_eq!(findings[0].code, FindingCode::InputLimit);
}

#[test]
fn deep_nesting_is_refused_in_any_style() {
    let json = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    for text in [json, "{a: ".repeat(100_000), "- ".repeat(100_000)] {
        assert_eq!(finding(text).code, FindingCode::InputLimit);
    }
}

#[test]
fn nesting_through_aliases_counts() {
    let chain: String = (0..MAX_DEPTH).map(|n| format!("k{n}: &a{} [*a{n}]\n", n + 1)).collect();
    assert!(finding(format!("k: &a0 x\n{chain}")).message.contains("nested"));
}

#[test]
fn aliases_that_multiply_are_refused() {
    let level = |n| format!("k{n}: &a{} [{}]\n", n + 1, format!("*a{n}, ").repeat(10));
    let levels: String = (0..30).map(level).collect();
    assert!(finding(format!("k: &a0 x\n{levels}")).message.contains("aliases expand"));
}

#[test]
fn an_alias_inside_its_own_anchor_is_refused() {
    assert_finding("a: &loop [*loop]", "invalid-syntax", "1:11", "inside the value");
}

#[test]
fn loading_stops_when_there_are_too_many_findings() {
    let findings = load(format!("[{}]", "1,".repeat(MAX_FINDINGS + 10))).findings;
    assert_eq!(findings.len(), MAX_FINDINGS + 1);
    assert_eq!(findings[MAX_FINDINGS].code, FindingCode::InputLimit);
}
