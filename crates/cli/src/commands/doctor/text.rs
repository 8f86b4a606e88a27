//! A report for a terminal.

use jiff::Timestamp;
use kedge_api::{ObjectKey, Severity};
use kedge_doctor::{Affected, Finding, Report, Snapshot, Verdict};

use crate::render::text::count;
use crate::render::{Line, Tone};

/// How many objects of a root cause are shown, and how many of a consequence.
const OF_A_CAUSE: usize = 3;
const OF_A_CONSEQUENCE: usize = 1;

/// `1 error, 2 warnings`, counting root causes, and then what stands in the way of a migration.
pub fn headline(report: &Report, migration: &[Verdict]) -> String {
    let [errors, warnings] = [Severity::Error, Severity::Warning].map(|it| report.count(it));
    let found = format!("{}, {}", count(errors, "error"), count(warnings, "warning"));
    match (errors + warnings, migration.iter().map(|it| it.refusals.len()).sum()) {
        (0, 0) if report.unseen.is_empty() => "No problems found".into(),
        (0, 0) => "No problems found in what could be seen".into(),
        (_, 0) => found,
        (_, refusals) => format!("{found}, {} to migrate", count(refusals, "refusal")),
    }
}

/// What was read.
pub fn extent(snapshot: &Snapshot) -> String {
    let nodes = snapshot.nodes.values().map(Vec::len).sum::<usize>() + snapshot.loose_nodes.len();
    let (objects, logs) =
        (count(snapshot.objects.len(), "object"), count(snapshot.logs.len(), "log"));
    let is_dated = snapshot.now != Timestamp::default();
    let time = if is_dated { format!(", as of {:.0}", snapshot.now) } else { String::new() };
    format!("Read {objects}, {} and {logs}{time}.", count(nodes, "Node"))
}

pub struct Layout {
    pub width: usize,
    /// Whether no object is left out.
    pub all: bool,
}

/// What starts the first line of a branch, and what starts its other lines.
fn branch(margin: &Line, is_last: bool) -> (Line, Line) {
    let (first, other) = if is_last { ("└─ ", "   ") } else { ("├─ ", "│  ") };
    (margin.clone().then(Tone::Faint, first), margin.clone().then(Tone::Faint, other))
}

fn tone(severity: Severity) -> Tone {
    if severity == Severity::Error { Tone::Bad } else { Tone::Busy }
}

impl Layout {
    pub fn report(
        &self,
        report: &Report,
        migration: &[Verdict],
        headline: &str,
        read: &str,
    ) -> Vec<Line> {
        let mut lines = Vec::new();
        for (root, consequences) in report.causes() {
            lines.extend(self.finding(root, consequences, Default::default()));
            lines.push(Line::default());
        }
        if !report.unseen.is_empty() {
            lines.push(Line::of(Tone::Strong, "Not seen"));
            for (index, unseen) in report.unseen.iter().enumerate() {
                let (start, margin) = branch(&Line::default(), index + 1 == report.unseen.len());
                let text = format!("{}: {}", unseen.what, unseen.why);
                lines.extend(start.wrap_under(&margin, Tone::Plain, &text, self.width));
            }
            lines.push(Line::default());
        }
        if !migration.is_empty() {
            lines.extend(migration.iter().flat_map(|verdict| self.verdict(verdict)));
            lines.push(Line::default());
        }
        lines.push(Line::of(Tone::Strong, format!("{headline}. ")).then(Tone::Faint, read));
        lines
    }

    fn finding(
        &self,
        finding: &Finding,
        consequences: &[Finding],
        starts: (Line, Line),
    ) -> Vec<Line> {
        let (label, most) = match finding.follows_from {
            None => (format!("{}: ", finding.severity), OF_A_CAUSE),
            Some(_) => ("as a result: ".into(), OF_A_CONSEQUENCE),
        };
        let (start, margin) = starts;
        let start = start.then(tone(finding.severity), label);
        let under = margin.clone().then(Tone::Faint, "│  ");
        let mut lines = start.wrap_under(&under, Tone::Strong, &finding.cause, self.width);
        lines.push(under.then(Tone::Faint, format!("(kedge explain {})", finding.code)));

        let shown =
            if self.all { finding.affected.len() } else { finding.affected.len().min(most) };
        let hidden = finding.affected.len() - shown;
        let mut left = shown + usize::from(hidden > 0) + consequences.len();
        let mut next = || {
            left -= 1;
            branch(&margin, left == 0)
        };
        for affected in &finding.affected[..shown] {
            lines.extend(self.affected(affected, next()));
        }
        if hidden > 0 {
            lines.push(next().0.plain(format!("and {hidden} more; --all shows each with its fix")));
        }
        for consequence in consequences {
            lines.extend(self.finding(consequence, &[], next()));
        }
        lines
    }

    fn affected(&self, affected: &Affected, (start, margin): (Line, Line)) -> Vec<Line> {
        let place = affected.location.as_ref().map(|it| format!("  {it}")).unwrap_or_default();
        let name = start.then(Tone::Strong, affected.object.to_string());
        let mut lines = vec![name.then(Tone::Faint, place)];
        lines.extend(margin.clone().wrap_under(
            &margin,
            Tone::Plain,
            &affected.message,
            self.width,
        ));
        for evidence in &affected.evidence {
            let (start, under) =
                (margin.clone().then(Tone::Faint, "· "), margin.clone().plain("  "));
            lines.extend(start.wrap_under(&under, Tone::Faint, evidence, self.width));
        }
        lines.extend(fix(&margin, &affected.fix));
        lines
    }

    fn verdict(&self, Verdict { cluster, objects, refusals }: &Verdict) -> Vec<Line> {
        let name =
            cluster.as_ref().map_or("Objects outside any cluster".into(), ObjectKey::to_string);
        let name = Line::of(Tone::Strong, format!("{name}: "));
        if refusals.is_empty() {
            let words = format!("Kedge supports all of it ({})", count(*objects, "object"));
            return vec![name.then(Tone::Good, words)];
        }
        let mut lines = vec![name.then(Tone::Bad, "Kedge does not support this")];
        for (index, refusal) in refusals.iter().enumerate() {
            let (start, margin) = branch(&Line::default(), index + 1 == refusals.len());
            lines.extend(start.wrap_under(&margin, Tone::Plain, &refusal.message, self.width));
            let shown = refusal.objects.iter().take(if self.all { usize::MAX } else { OF_A_CAUSE });
            let mut names = Vec::from_iter(shown.map(ObjectKey::to_string));
            let hidden = refusal.objects.len() - names.len();
            names.extend((hidden > 0).then(|| format!("and {hidden} more")));
            let names = format!("in {}", names.join(", "));
            lines.extend(margin.clone().wrap_under(&margin, Tone::Faint, &names, self.width));
            lines.extend(fix(&margin, &refusal.fix));
        }
        lines
    }
}

/// A fix is not wrapped, so that a command in it can be copied.
fn fix(margin: &Line, fix: &str) -> Vec<Line> {
    let labels = std::iter::once("fix: ").chain(std::iter::repeat("     "));
    labels
        .zip(fix.lines())
        .map(|(label, it)| margin.clone().then(Tone::Good, label).plain(it))
        .collect()
}
