//! Known phrases in logs. Evidence gives the phrase and its place, never the rest of the line,
//! which may hold anything.

use std::collections::BTreeMap;

use crate::Snapshot;

/// The lines that have a phrase and are about the same thing.
pub struct Mention<'s> {
    /// The log that has the first.
    pub source: &'s str,
    number: usize,
    phrase: &'static str,
    pub count: usize,
}

impl Mention<'_> {
    pub fn evidence(&self) -> String {
        let Self { source, number, phrase, count } = self;
        match count {
            1 => format!("{source}:{number} says \"{phrase}\""),
            _ => format!("{source}:{number} says \"{phrase}\" ({count} such lines)"),
        }
    }
}

/// The lines with a phrase, by what each is about.
pub fn mentions<'s, K: Ord>(
    snapshot: &'s Snapshot,
    phrase: &'static str,
    about: impl Fn(&'s str) -> Option<K>,
) -> BTreeMap<K, Mention<'s>> {
    let mut found = BTreeMap::new();
    for log in snapshot.logs.iter().filter(|log| log.text.contains(phrase)) {
        for (line, number) in log.text.lines().zip(1..).filter(|it| it.0.contains(phrase)) {
            if let Some(subject) = about(line) {
                let first = Mention { source: &log.source, number, phrase, count: 0 };
                found.entry(subject).or_insert(first).count += 1;
            }
        }
    }
    found
}

/// The name that stands right before `end` and after the last `start`, however it was quoted.
pub fn between<'l>(line: &'l str, start: &str, end: &str) -> Option<&'l str> {
    let name = line.split_once(end)?.0.rsplit_once(start)?.1.trim_matches(['"', '\\']);
    let is_name = name.chars().all(|it| it.is_ascii_alphanumeric() || "-./".contains(it));
    (is_name && !name.is_empty()).then_some(name)
}
