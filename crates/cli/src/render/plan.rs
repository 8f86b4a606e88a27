//! A route, grouped by object and field by field.

use std::collections::{BTreeMap, BTreeSet};

use kedge_api::ObjectKey;
use kedge_api::summary::Wait;
use kedge_plan::resources::addons::Addon;
use kedge_plan::resources::child::Child;
use kedge_plan::{Change, PlannedStep, Route, Verb};
use serde_json::Value;

use super::text::count;
use super::{Line, Tone, tree};

/// What a route has for one object.
#[derive(Default)]
struct Section<'r> {
    steps: Vec<&'r PlannedStep>,
    waits: Vec<&'r Wait>,
    warnings: Vec<&'r str>,
}

/// The objects in the order in which work on them starts, and a closing count. An object comes
/// again for each further hop, so that an upgrade reads in the order in which it runs.
///
/// The `lasting` objects are there before and after, so a part that comes or goes only updates them.
pub fn render(route: &Route, lasting: &BTreeSet<ObjectKey>, width: usize) -> Vec<Line> {
    let mut route = route.clone();
    for step in route.steps.iter_mut().filter(|it| lasting.contains(&it.object)) {
        let is_part = step.resource.is::<Child>() || step.resource.is::<Addon>();
        if is_part && matches!(step.verb, Verb::Create | Verb::Delete) {
            step.verb = Verb::Update;
        }
    }
    let mut sections = Sections::default();
    route.steps.iter().for_each(|step| sections.add(step));
    route.waits.iter().for_each(|(key, wait)| sections.of(key).waits.push(wait));
    route.warnings.iter().for_each(|(key, warning)| sections.of(key).warnings.push(warning));

    let mut lines = Vec::new();
    for (key, section) in &sections.in_order {
        section.render(key, width, &mut lines);
        lines.push(Line::default());
    }
    lines.push(Line::of(Tone::Strong, tally(&route)));
    lines
}

#[derive(Default)]
struct Sections<'r> {
    in_order: Vec<(&'r ObjectKey, Section<'r>)>,
    places: BTreeMap<&'r ObjectKey, usize>,
}

impl<'r> Sections<'r> {
    fn add(&mut self, step: &'r PlannedStep) {
        let is_other_latest = self.in_order.last().is_some_and(|(key, _)| **key != step.object);
        let earlier = self.places.get(&step.object).map(|place| &self.in_order[*place].1.steps);
        let earlier = earlier.map_or(&[][..], Vec::as_slice);
        // As an add-on follows its control plane, but only after the nodes.
        let follows_whole = verb(earlier) == Some(Verb::Update)
            && earlier.iter().any(|it| step.resource.parent() == Some(&it.resource));
        if is_other_latest && (follows_whole || earlier.iter().any(|it| goes_on_from(step, it))) {
            self.places.remove(&step.object);
        }
        self.of(&step.object).steps.push(step);
    }

    fn of(&mut self, key: &'r ObjectKey) -> &mut Section<'r> {
        let place = *self.places.entry(key).or_insert_with(|| {
            self.in_order.push((key, Section::default()));
            self.in_order.len() - 1
        });
        &mut self.in_order[place].1
    }
}

/// Whether a step changes a field from the value that an earlier one gave it.
fn goes_on_from(step: &PlannedStep, earlier: &PlannedStep) -> bool {
    let was_set = |now: &Change| {
        earlier.changes.iter().any(|before| before.path == now.path && before.to == now.from)
    };
    step.changes.iter().any(|change| !change.from.is_null() && was_set(change))
}

/// What these steps make of a resource as a whole.
fn verb(steps: &[&PlannedStep]) -> Option<Verb> {
    let verbs = [Verb::Replace, Verb::Delete, Verb::Create, Verb::Adopt, Verb::Update];
    verbs.into_iter().find(|verb| steps.iter().any(|step| step.verb == *verb))
}

impl Section<'_> {
    fn render(&self, key: &ObjectKey, width: usize, lines: &mut Vec<Line>) {
        let (tone, sign) = match verb(&self.steps) {
            Some(Verb::Create) => (Tone::Good, "+ "),
            Some(Verb::Update | Verb::Adopt) => (Tone::Busy, "~ "),
            Some(Verb::Replace) => (Tone::Bad, "-/+ "),
            Some(Verb::Delete) => (Tone::Bad, "- "),
            None => (Tone::Busy, "! "),
        };
        lines.push(Line::of(tone, sign).then(Tone::Strong, key.to_string()));
        let margin = Line::default().pad(4);
        for step in &self.steps {
            lines.extend(margin.clone().wrap(Tone::Plain, &step.what, width));
            lines.extend(step.changes.iter().flat_map(|change| field(change, width)));
        }
        for wait in &self.waits {
            let start = margin.clone().then(Tone::Busy, "waits: ");
            lines.extend(tree::explain(wait, start, &Line::default().pad(6), width));
        }
        for warning in &self.warnings {
            let start = margin.clone().then(Tone::Busy, "warning: ");
            lines.extend(start.wrap(Tone::Plain, warning, width));
        }
    }
}

fn tally(route: &Route) -> String {
    let mut by_object = BTreeMap::<_, Vec<_>>::new();
    route.steps.iter().for_each(|step| by_object.entry(&step.object).or_default().push(step));
    let verbs = [
        (Verb::Create, "create"),
        (Verb::Adopt, "adopt"),
        (Verb::Update, "update"),
        (Verb::Replace, "replace"),
        (Verb::Delete, "delete"),
    ];
    let parts = verbs.into_iter().filter_map(|(wanted, word)| {
        // An adoption that changes something counts as an update too.
        let counts = |steps: &&Vec<&PlannedStep>| match (verb(steps), wanted) {
            (Some(Verb::Adopt), Verb::Update) => steps.iter().any(|it| it.verb == wanted),
            (whole, _) => whole == Some(wanted),
        };
        let number = by_object.values().filter(counts).count();
        (number > 0).then(|| format!("{number} to {word}"))
    });
    let steps = match parts.collect::<Vec<_>>().join(", ") {
        parts if parts.is_empty() => "No changes".into(),
        parts => format!("Plan: {parts}"),
    };
    match BTreeSet::from_iter(route.waits.iter().map(|(key, _)| key)).len() {
        0 => format!("{steps}."),
        waiting => format!("{steps}; {} waiting.", count(waiting, "object")),
    }
}

/// One line if the change fits on it; otherwise the old and the new value under the path.
fn field(Change { path, from, to }: &Change, width: usize) -> Vec<Line> {
    let (tone, sign, text) = match (from, to) {
        (Value::Null, _) => (Tone::Good, '+', flow(to)),
        (_, Value::Null) => (Tone::Bad, '-', flow(from)),
        _ => (Tone::Busy, '~', format!("{} → {}", flow(from), flow(to))),
    };
    let head = Line::of(tone, format!("      {sign} ")).then(Tone::Faint, format!("{path}:"));
    let short = head.clone().plain(" ").plain(text);
    if short.width() <= width.min(100) {
        return vec![short];
    }
    let (old, new) = (rows(from), rows(to));
    let (was, will_be) = (BTreeSet::from_iter(&old), BTreeSet::from_iter(&new));
    let mut lines = vec![head];
    let mut show = |tone, mark: &str, row: &String| {
        let mark = if sign == '~' { mark } else { "" };
        let start = Line::default().pad(10).then(tone, mark);
        let margin = Line::default().pad(start.width() + 2);
        lines.extend(start.wrap_under(&margin, Tone::Plain, row, width.saturating_sub(2)));
    };
    old.iter().filter(|row| !will_be.contains(row)).for_each(|row| show(Tone::Bad, "- ", row));
    for row in &new {
        show(Tone::Good, if was.contains(row) { "  " } else { "+ " }, row);
    }
    lines
}

/// A value in the pieces that are compared: a policy's statements, a list's items, a map's fields.
fn rows(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(flow).collect(),
        Value::Object(fields) => (fields.iter())
            .flat_map(|(name, value)| match value {
                Value::Array(items) if name == "Statement" => items.iter().map(flow).collect(),
                _ => vec![format!("{name}: {}", flow(value))],
            })
            .collect(),
        Value::String(text) => match serde_json::from_str(text) {
            Ok(document @ Value::Object(_)) => rows(&document),
            _ => text.lines().map(str::to_owned).collect(),
        },
        _ => vec![flow(value)],
    }
}

/// A value on one line, much as YAML's flow style has it.
fn flow(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", "))
        }
        Value::Object(fields) => {
            let fields = fields.iter().map(|(name, value)| format!("{name}: {}", flow(value)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
        Value::String(text) => match serde_json::from_str(text) {
            Ok(document @ Value::Object(_)) => flow(&document),
            _ if text.is_empty() || text.trim() != text => value.to_string(),
            _ => text.clone(),
        },
        _ => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::samples::{plain, route};

    #[test]
    fn a_plan_is_grouped_by_object_and_shows_each_field() {
        insta::assert_snapshot!(plain(&render(&route(), &BTreeSet::new(), 80)));
    }

    #[test]
    fn an_empty_plan_says_so() {
        assert_eq!(plain(&render(&Route::default(), &BTreeSet::new(), 80)), "No changes.\n");
    }
}
