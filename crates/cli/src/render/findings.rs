//! Problems in manifests, in the form that editors jump to.

use kedge_api::Severity;
use kedge_api::load::Finding;

use super::text::count;
use super::{Line, Tone};

/// Two lines for each finding.
pub fn list(findings: &[Finding]) -> Vec<Line> {
    findings.iter().flat_map(lines).collect()
}

fn lines(finding: &Finding) -> [Line; 2] {
    let Finding { code, severity, object, message, fix, location } = finding;
    let tone = if *severity == Severity::Error { Tone::Bad } else { Tone::Busy };
    let object = object.as_ref().map(|key| format!("{key}: ")).unwrap_or_default();
    [
        Line::of(Tone::Strong, format!("{location}: "))
            .then(tone, format!("{severity}: "))
            .plain(object + message),
        Line::of(Tone::Plain, format!("  fix: {fix}"))
            .then(Tone::Faint, format!("  (kedge explain {code})")),
    ]
}

/// `2 errors, 1 warning`.
pub fn tally(findings: &[Finding]) -> String {
    let of = |severity| findings.iter().filter(|it| it.severity == severity).count();
    format!("{}, {}", count(of(Severity::Error), "error"), count(of(Severity::Warning), "warning"))
}

#[cfg(test)]
mod tests {
    use kedge_api::load::{Options, Source, load};

    use super::*;
    use crate::render::samples::plain;

    #[test]
    fn a_finding_gives_its_place_fix_and_code() {
        let text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndta: {}\n";
        let findings = load(&[Source::bytes("a.yaml", text)], &Options::default()).findings;
        insta::assert_snapshot!(plain(&list(&findings)) + &tally(&findings));
    }
}
