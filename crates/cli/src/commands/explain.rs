//! `kedge explain`.

use anyhow::{Result, bail};
use clap::Args;
use kedge_api::FindingCode;
use kedge_api::summary::Actor;
use kedge_plan::Code;

use crate::Exit;
use crate::render::{Line, Tone};
use crate::terminal::Stream;

#[derive(Args)]
pub struct Explain {
    /// A code from status, plan, validate or doctor; all are listed if it is left out
    code: Option<String>,
}

/// What there is to say about a code.
struct Entry {
    code: &'static str,
    heading: &'static str,
    meaning: &'static str,
    fix: Option<&'static str>,
}

fn entries() -> Vec<Entry> {
    let mut waits = Code::ALL.to_vec();
    waits.sort_by_key(|code| code.actor());
    let waits = waits.into_iter().map(|code| Entry {
        code: code.as_str(),
        heading: match code.actor() {
            Actor::User => "Waiting for you",
            Actor::Cloud => "Waiting for the cloud",
            Actor::Kedge => "Waiting for Kedge",
        },
        meaning: code.meaning(),
        fix: Some(code.fix()),
    });
    let findings = FindingCode::ALL.iter().map(|code| Entry {
        code: code.as_str(),
        heading: "Found in a manifest",
        meaning: code.explain(),
        fix: None,
    });
    let checks = kedge_doctor::CHECKS.iter().map(|check| Entry {
        code: check.code,
        heading: "Found by doctor",
        meaning: check.meaning,
        fix: Some(check.fix),
    });
    waits.chain(findings).chain(checks).collect()
}

impl Explain {
    pub fn run(self) -> Result<Exit> {
        let width = Stream::Out.width();
        let lines = match &self.code {
            Some(code) => describe(code, width.min(100))?,
            None => list(width),
        };
        Stream::Out.print(&lines)?;
        Ok(Exit::Done)
    }
}

fn describe(typed: &str, width: usize) -> Result<Vec<Line>> {
    let (entries, wanted) = (entries(), typed.to_lowercase().replace('_', "-"));
    let Some(entry) = entries.iter().find(|entry| entry.code == wanted) else {
        let codes = entries.iter().map(|it| (strsim::osa_distance(it.code, &wanted), it.code));
        let is_near = |(distance, code): &(usize, &str)| *distance <= 3 || code.contains(&wanted);
        match codes.filter(is_near).min() {
            Some((_, near)) => bail!("unknown code {typed:?}; did you mean {near}?"),
            None => bail!("unknown code {typed:?}; `kedge explain` lists them all"),
        }
    };
    let title =
        Line::of(Tone::Strong, entry.code).then(Tone::Faint, format!("  {}", entry.heading));
    let mut lines = vec![title, Line::default()];
    lines.extend(Line::default().wrap(Tone::Plain, entry.meaning, width));
    if let Some(fix) = entry.fix {
        lines.push(Line::default());
        lines.extend(Line::of(Tone::Strong, "fix: ").wrap(Tone::Plain, fix, width));
    }
    Ok(lines)
}

fn list(width: usize) -> Vec<Line> {
    let entries = entries();
    let column = entries.iter().map(|entry| entry.code.len() + 4).max().unwrap_or_default();
    let mut lines = Vec::new();
    for group in entries.chunk_by(|one, next| one.heading == next.heading) {
        lines.push(Line::of(Tone::Strong, group[0].heading));
        for Entry { code, meaning, .. } in group {
            let sentence = meaning.split_inclusive(". ").next().unwrap_or_default().trim_end();
            let start = Line::of(Tone::Plain, format!("  {code}")).pad(column);
            lines.push(start.then(Tone::Faint, sentence).cut(width));
        }
        lines.push(Line::default());
    }
    lines.pop();
    lines
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_code_hides_another() {
        let entries = entries();
        assert_eq!(BTreeSet::from_iter(entries.iter().map(|it| it.code)).len(), entries.len());
    }

    #[test]
    fn a_slip_gets_a_suggestion() {
        let error = |typed| describe(typed, 80).unwrap_err().to_string();
        assert!(error("role-not-redy").ends_with("did you mean role-not-ready?"));
        assert!(error("immutable").ends_with("did you mean immutable-field?"));
        assert!(error("xylophone").ends_with("lists them all"));
    }
}
