//! A tree per cluster, with what each object is waiting for.

use std::collections::BTreeMap;

use jiff::Timestamp;
use kedge_api::summary::{Actor, State, Wait};
use kedge_plan::Code;

use super::forest::{Node, arrange};
use super::text::between;
use super::{Line, Tone};
use crate::board::{Board, Standing, is_root_cause};
use crate::terminal::Size;

/// Room for `blocked for 119s, next check in 119s`, so that the column of states stays put.
const STATE_WIDTH: usize = 36;

/// How much is shown. Each level leaves out more than the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Detail {
    Everything,
    RootCauses,
    Unready,
}

/// The whole forest.
pub fn render(board: &Board, now: Timestamp, width: usize) -> Vec<Line> {
    draw(board, &arrange(board), now, width, Detail::Everything)
}

/// As much of the forest as fits on a screen, and a line that counts the states.
pub fn fit(board: &Board, now: Timestamp, Size { width, height }: Size) -> Vec<Line> {
    let (trees, room) = (arrange(board), height.saturating_sub(2));
    let roomy = [Detail::Everything, Detail::RootCauses].into_iter();
    let roomy =
        roomy.filter(|_| board.0.len() <= room).map(|it| draw(board, &trees, now, width, it));
    let mut lines = { roomy }
        .find(|lines| lines.len() <= room)
        .unwrap_or_else(|| draw(board, &trees, now, width, Detail::Unready));
    let is_cut = lines.len() > room;
    lines.truncate(room);
    lines.push(Line::of(Tone::Faint, if is_cut { "…" } else { "" }));
    lines.push(Line::of(Tone::Faint, tally(board)));
    lines
}

/// `3 ready, 1 blocked`.
fn tally(board: &Board) -> String {
    let mut counts = BTreeMap::<State, usize>::new();
    board.0.values().for_each(|it| *counts.entry(it.summary.state).or_default() += 1);
    let counts = counts.iter().map(|(state, count)| format!("{count} {state}").to_lowercase());
    counts.collect::<Vec<_>>().join(", ")
}

fn draw(board: &Board, trees: &[Node], now: Timestamp, width: usize, detail: Detail) -> Vec<Line> {
    let widest = trees.iter().map(label_width).max().unwrap_or_default();
    let column = (widest + 3).min(width.saturating_sub(STATE_WIDTH).max(width / 2));
    let mut page = Page { board, lines: Vec::new(), now, width, column, detail };
    let mut was_tall = false;
    for tree in trees.iter().filter(|tree| detail < Detail::Unready || !tree.is_all_ready()) {
        let is_tall = !tree.children.is_empty();
        if (was_tall || is_tall) && !page.lines.is_empty() && detail < Detail::Unready {
            page.lines.push(Line::default());
        }
        page.node(tree, Line::of(Tone::Strong, tree.key.to_string()), "");
        was_tall = is_tall;
    }
    page.lines
}

fn label_width(node: &Node) -> usize {
    let below = node.children.iter().map(|child| label_width(child) + 3);
    below.fold(node.key.to_string().len(), usize::max)
}

struct Page<'b> {
    board: &'b Board,
    lines: Vec<Line>,
    now: Timestamp,
    width: usize,
    /// Where the states start.
    column: usize,
    detail: Detail,
}

impl Page<'_> {
    fn node(&mut self, node: &Node, label: Line, stem: &str) {
        let Self { detail, width, .. } = *self;
        let (tone, state) = self.state(node.standing);
        let label = label.cut(width.saturating_sub(state.len() + 2).max(width / 2));
        self.lines.push(label.plain("  ").pad(self.column).then(tone, state));

        let summary = &node.standing.summary;
        let waits = summary.waits.iter().take(if detail == Detail::Everything { 5 } else { 1 });
        let is_plain_to_see = |wait: &Wait| {
            wait.code == Code::DependencyNotReady.as_str()
                && wait.waits_for.as_ref().is_some_and(|key| node.has_below(key))
        };
        let waits = waits.filter(|wait| match detail {
            Detail::Everything => !is_plain_to_see(wait),
            Detail::RootCauses => wait.waits_for.is_none() || is_root_cause(wait),
            Detail::Unready => is_root_cause(wait),
        });
        let warnings = summary.warnings.iter().filter(|_| detail == Detail::Everything);
        let children =
            node.children.iter().filter(|it| detail < Detail::Unready || !it.is_all_ready());

        let mut left = waits.clone().count() + warnings.clone().count() + children.clone().count();
        let mut branch = || {
            left -= 1;
            let (fork, rest) = if left == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            (Line::of(Tone::Faint, format!("{stem}{fork}")), format!("{stem}{rest}"))
        };
        for wait in waits {
            let (fork, stem) = branch();
            let wait = Wait { message: self.own_words(wait).into(), ..wait.clone() };
            self.lines.extend(explain(&wait, fork, &Line::of(Tone::Faint, stem), width));
        }
        for warning in warnings {
            let (fork, stem) = branch();
            let (start, margin) = (fork.then(Tone::Busy, "warning: "), Line::of(Tone::Faint, stem));
            self.lines.extend(start.wrap_under(&margin, Tone::Plain, warning, width));
        }
        for child in children {
            let (fork, stem) = branch();
            self.node(child, fork.plain(child.key.to_string()), &stem);
        }
    }

    /// A message without the root cause that it ends in, if that has its own place on the page.
    fn own_words<'w>(&self, wait: &'w Wait) -> &'w str {
        let next = |wait: &&Wait| self.board.0.get(wait.waits_for.as_ref()?)?.cause();
        let chain = std::iter::successors(next(&wait), next);
        let root = chain.take(self.board.0.len()).find(|it| is_root_cause(it));
        let own = root.and_then(|it| wait.message.strip_suffix(&it.message)?.strip_suffix(": "));
        own.unwrap_or(&wait.message)
    }

    fn state(&self, standing: &Standing) -> (Tone, String) {
        let word = standing.summary.state.to_string().to_lowercase();
        let Some(wait) = standing.cause() else { return (tone(standing), word) };
        let age = between(wait.since, self.now);
        let text = match wait.actor {
            Actor::User if !standing.is_paused() => {
                let next = between(self.now, wait.next_check(self.now));
                format!("blocked for {age}, next check in {next}")
            }
            _ => format!("{word} for {age}"),
        };
        (tone(standing), text)
    }
}

/// The colour of an object's state.
pub fn tone(standing: &Standing) -> Tone {
    match standing.cause() {
        _ if standing.is_ready() => Tone::Good,
        Some(wait) if wait.actor == Actor::User && !standing.is_paused() => Tone::Bad,
        _ => Tone::Busy,
    }
}

/// A wait's message after `start`, and its fix if this is where the user must act.
pub fn explain(wait: &Wait, start: Line, margin: &Line, width: usize) -> Vec<Line> {
    let Wait { code, message, fix, field, .. } = wait;
    if !is_root_cause(wait) {
        return start.wrap_under(margin, Tone::Faint, message, width);
    }
    let mut lines = start.wrap_under(margin, Tone::Plain, message, width);
    let aside = |lines: &mut Vec<Line>, margin: &Line, text: String| {
        let fits = |last: &mut Line| last.width() + 2 + text.len() <= width;
        let start = lines.pop_if(fits).map_or_else(|| margin.clone(), |last| last.plain("  "));
        lines.push(start.then(Tone::Faint, text));
    };
    if let Some(field) = field.as_ref().filter(|field| !message.contains(*field)) {
        aside(&mut lines, margin, format!("({field})"));
    }
    let (start, margin) =
        (margin.clone().then(Tone::Strong, "fix: "), margin.clone().plain("     "));
    lines.extend(start.wrap_under(&margin, Tone::Plain, fix, width));
    aside(&mut lines, &margin, format!("(kedge explain {code})"));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::samples::{at, fleet, key, plain, standing, wait};

    #[test]
    fn the_root_cause_comes_first_with_its_fix() {
        insta::assert_snapshot!(plain(&render(&fleet(), at(250), 120)));
    }

    #[test]
    fn a_narrow_terminal_wraps_messages_inside_the_tree() {
        let lines = render(&fleet(), at(250), 72);
        assert!(lines.iter().all(|line| line.width() <= 72));
        insta::assert_snapshot!(plain(&lines));
    }

    #[test]
    fn a_short_terminal_keeps_what_is_not_ready() {
        insta::assert_snapshot!(plain(&fit(&fleet(), at(250), Size { width: 80, height: 12 })));
        for height in 2..30 {
            assert!(fit(&fleet(), at(250), Size { width: 80, height }).len() <= height);
        }
    }

    #[test]
    fn a_cycle_is_a_root_cause_and_gets_its_fix() {
        let waiter = |name, other| {
            let cycle = wait(Code::DependencyCycle, "a and b wait for each other");
            let cycle = Wait { waits_for: Some(key("Role", other)), ..cycle };
            (key("Role", name), standing(State::Blocked, vec![cycle]))
        };
        let board = Board([waiter("a", "b"), waiter("b", "a")].into());
        assert!(plain(&render(&board, at(0), 200)).contains("(kedge explain dependency-cycle)"));
    }

    #[test]
    fn objects_that_use_each_other_are_each_shown_once() {
        let user = |name, other| {
            let mut standing = standing(State::Ready, Vec::new());
            standing.summary.uses.push(key("Role", other));
            (key("Role", name), standing)
        };
        let board = Board([user("a", "b"), user("b", "a")].into());
        let expected = "Role platform/a      ready\n└─ Role platform/b   ready\n";
        assert_eq!(plain(&render(&board, at(0), usize::MAX)), expected);
    }
}
