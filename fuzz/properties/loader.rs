//! What holds for the manifest loader, whatever the bytes.

use std::collections::BTreeSet;

use kedge_api::load::{self, Loaded, Options, Source};
use kedge_api::{Object, Severity};

const SECRET: &str = "hunter2hunter2";

pub fn check(input: &[u8]) {
    let loaded = load(input);
    is_safe_to_print(&loaded, input);
    is_sound(&loaded);
    if input.len() < 256 && !String::from_utf8_lossy(input).contains(SECRET) {
        quotes_no_secret(input);
    }
}

fn load(bytes: &[u8]) -> Loaded {
    load::load(&[Source::bytes("in.yaml", bytes)], &Options::default())
}

/// Also, each finding says what to do, and is at a place that the file has.
fn is_safe_to_print(loaded: &Loaded, input: &[u8]) {
    let lines = 1 + input.iter().filter(|byte| matches!(byte, b'\n' | b'\r')).count();
    for finding in &loaded.findings {
        let text = finding.to_string().replacen("\n  fix: ", "", 1);
        assert!(!text.contains(char::is_control), "{text:?}");
        assert!(!finding.message.is_empty() && !finding.fix.is_empty(), "{finding}");
        assert!((1..=lines).contains(&finding.location.line), "{finding}");
    }
    for note in &loaded.notes {
        assert!(!note.to_string().contains(char::is_control), "{note:?}");
    }
}

/// What it lets through is valid, comes back from a store as it was, and loads as itself.
fn is_sound(loaded: &Loaded) {
    let mut keys = BTreeSet::new();
    for object in &loaded.objects {
        assert!(keys.insert(object.key()) && loaded.locations.contains_key(&object.key()));
        assert!(!kedge_api::check(object).iter().any(|it| it.is_error()), "{object:?}");
    }
    let written = serde_json::to_vec(&loaded.objects).unwrap();
    assert_eq!(serde_json::from_slice::<Vec<Object>>(&written).unwrap(), loaded.objects);
    if !loaded.objects.is_empty() {
        let again = load(&written);
        let errors = again.findings.iter().filter(|it| it.severity == Severity::Error);
        assert_eq!(again.objects, loaded.objects, "{:?}", Vec::from_iter(errors));
    }
}

/// Whatever follows a Secret's value, no finding has it.
fn quotes_no_secret(rest: &[u8]) {
    for field in ["data", "stringData"] {
        let start = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}";
        let loaded = load(&[format!("{start}\n{field}:\n  a: {SECRET}").as_bytes(), rest].concat());
        let said = format!("{:?} {:?}", loaded.findings, loaded.notes);
        assert!(!said.contains(SECRET), "{said}");
    }
}
