//! Work under way: a live tree on a terminal, and a line per change of state elsewhere.

use std::collections::BTreeMap;

use jiff::Timestamp;
use kedge_api::ObjectKey;
use kedge_api::summary::State;
use kedge_plan::Code;

use super::{Line, Tone, tree};
use crate::board::Board;
use crate::terminal::{Canvas, Stream};

/// Shows a board as it changes. Dropping it erases the live tree.
pub struct Progress {
    stream: Stream,
    canvas: Option<Canvas>,
    log: Log,
}

impl Progress {
    /// Progress whose lines count time from `started`.
    pub fn new(stream: Stream, started: Timestamp) -> Self {
        Self {
            stream,
            canvas: Canvas::on(stream),
            log: Log { end: "deleted", started, said: BTreeMap::new() },
        }
    }

    /// Sets the word for an object that leaves the board.
    pub fn call_the_end(&mut self, word: &'static str) {
        self.log.end = word;
    }

    /// On a terminal, redraws the tree.
    pub fn draw(&mut self, board: &Board, now: Timestamp) {
        if let Some(canvas) = &mut self.canvas {
            canvas.draw(|size| tree::fit(board, now, size));
        }
    }

    /// Off a terminal, says what has changed.
    pub fn log(&mut self, board: &Board, now: Timestamp) {
        if self.canvas.is_none() {
            self.stream.print(&self.log.news(board, now)).ok();
        }
    }
}

struct Log {
    /// What is said of an object that has left the board.
    end: &'static str,
    started: Timestamp,
    /// What was last said of each object.
    said: BTreeMap<ObjectKey, Gist>,
}

/// A state, its cause's code, and the object that is waited for.
type Gist = (State, Option<String>, Option<ObjectKey>);

impl Log {
    fn news(&mut self, board: &Board, now: Timestamp) -> Vec<Line> {
        let elapsed = now.duration_since(self.started).as_secs().max(0);
        let time = format!("{:3}:{:02}  ", elapsed / 60, elapsed % 60);
        let about = |key: &ObjectKey| Line::of(Tone::Faint, &time).plain(format!("{key}: "));
        let gone = self.said.extract_if(.., |key, _| !board.0.contains_key(key));
        let mut lines: Vec<_> = gone.map(|(key, _)| about(&key).plain(self.end)).collect();
        for (key, standing) in &board.0 {
            let (state, cause) = (standing.summary.state, standing.cause());
            let waits_for = cause.and_then(|wait| wait.waits_for.clone());
            let news = (state, cause.map(|wait| wait.code.clone()), waits_for);
            let last = self.said.get(key);
            // The engine looks and acts between any two waits, which is no news.
            let is_passing = matches!(
                news.1.as_deref().and_then(Code::parse),
                Some(Code::Observing | Code::Changing)
            );
            if last.is_some_and(|last| *last == news || is_passing && last.0 == state) {
                continue;
            }
            let why = cause.map(|wait| format!(": {} ({})", wait.message, wait.code));
            let line = about(key).then(tree::tone(standing), state.to_string());
            lines.push(line.plain(why.filter(|_| !is_passing).unwrap_or_default()));
            self.said.insert(key.clone(), news);
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::samples::{at, key, plain, standing, wait};

    #[test]
    fn each_change_of_state_or_cause_is_said_once() {
        let history = [
            Some((State::Progressing, Some(Code::Observing))),
            Some((State::Progressing, Some(Code::Creating))),
            Some((State::Progressing, Some(Code::Creating))),
            Some((State::Progressing, Some(Code::Changing))),
            Some((State::Ready, None)),
            None,
        ];
        let mut log = Log { end: "deleted", started: at(0), said: BTreeMap::new() };
        let lines = history.into_iter().zip(0..).flat_map(|(entry, step)| {
            let entry = entry.map(|(state, code)| {
                let waits = Vec::from_iter(code.map(|code| wait(code, "EKS is at work")));
                (key("Cluster", "tern"), standing(state, waits))
            });
            log.news(&Board(entry.into_iter().collect()), at(step * 45))
        });
        insta::assert_snapshot!(plain(&lines.collect::<Vec<_>>()));
    }
}
