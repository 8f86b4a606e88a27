//! Watches objects until they settle, and runs the engine whenever nobody else does.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use futures::StreamExt;
use jiff::{SignedDuration, Timestamp};
use kedge_api::ObjectKey;
use kedge_api::summary::State;
use kedge_engine::Clock;
use kedge_store::Store;
use tokio::time::{Instant, MissedTickBehavior};

use crate::Exit;
use crate::args::ChangeArgs;
use crate::board::{Board, Standing, may_be_brought};
use crate::candidate::{Candidate, Election, Seat};
use crate::host::Host;
use crate::render::progress::Progress;
use crate::render::{Tone, json, tree};
use crate::signals::Stop;
use crate::site::{Policy, Site};
use crate::terminal::{self, Stream};

/// How long the user gets, on the engine's clock, to clear what only they can.
const PATIENCE: SignedDuration = SignedDuration::from_mins(2);

/// How long, on the engine's clock, the reports of a cluster's parts may lag behind its own.
const LAG: SignedDuration = SignedDuration::from_secs(30);

/// How often the screen is redrawn.
const TICK: Duration = Duration::from_millis(100);

/// What an object is to become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Ready.
    Ready,
    /// No longer in the store.
    Gone,
    /// Either of those: its group may replace it.
    ReadyOrGone,
    /// No longer Kedge's.
    Released,
}

/// The objects to wait for.
pub type Goals = BTreeMap<ObjectKey, Goal>;

/// Why the wait is over.
#[derive(Clone, Debug, PartialEq, Eq)]
enum End {
    Reached,
    Paused,
    Blocked,
    /// Someone else deleted an object that we applied, or the other way round.
    Overruled(ObjectKey),
    TimedOut,
    Interrupted,
}

/// How things stood when the wait was over.
pub struct Outcome {
    end: End,
    board: Board,
    /// The objects that were released, if that was the goal. They are on no board.
    released: Option<Vec<ObjectKey>>,
    /// The time on the engine's clock.
    pub now: Timestamp,
}

/// Waits for the goals, showing progress on standard error.
pub async fn follow(
    site: &Site,
    store: &Arc<dyn Store>,
    clock: Clock,
    goals: &Goals,
    timeout: Duration,
    mut stop: Stop,
) -> Result<Outcome> {
    let deadline = Instant::now() + timeout;
    let is_goal = |key: &ObjectKey| goals.contains_key(key);
    let mut started = clock.now();
    let matters = |key: &ObjectKey| is_goal(key) || may_be_brought(key);
    let mut known = Board::of(store.list().await?.iter().filter(|it| matters(&it.key())), started);
    let mut board = known.chosen(is_goal);
    let mut batches = store.watch().ready_chunks(usize::from(u16::MAX));
    let mut ticks = tokio::time::interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut progress = Progress::new(Stream::Err, started);
    let is_release = goals.values().any(|goal| *goal == Goal::Released);
    if is_release {
        progress.call_the_end("released");
    }
    let (mut candidate, mut host, mut told) = (Candidate::stand_in(site), None, false);
    let mut reached = None;
    let end = loop {
        let now = clock.now();
        match verdict(&board, goals, started, now) {
            // Stopping the engine now would leave a part with a report that is out of date.
            Some(End::Reached)
                if !board.is_ready() && now.duration_since(*reached.get_or_insert(now)) < LAG => {}
            Some(end) => break end,
            None => reached = None,
        }
        tokio::select! {
            () = stop.requested() => break End::Interrupted,
            () = tokio::time::sleep_until(deadline) => break End::TimedOut,
            // The engine would try again for ever, and cannot write a status that says why.
            failure = store.failed() => bail!("{failure}. Then run the same command again"),
            ended = ended(&mut host) => {
                if let Some(host) = host.take() {
                    host.stop().await;
                }
                ended?;
            }
            Some(changes) = batches.next() => {
                changes.into_iter().for_each(|change| known.absorb(change, clock.now(), matters));
                board = known.chosen(is_goal);
                progress.log(&board, clock.now());
            }
            _ = ticks.tick() => {
                if host.is_none() && Instant::now() >= candidate.next_try() {
                    let news = match candidate.stand().await? {
                        Election::Won(seat) => {
                            host = Some(stand_in(seat, site, store, &clock).await?);
                            started = clock.now();
                            None
                        }
                        Election::Lost => Some("another process runs the engine".into()),
                        Election::Undecided(reason) => Some(format!("{reason}, so a controller must run the engine")),
                    };
                    if let Some(news) = news.filter(|_| !std::mem::replace(&mut told, true)) {
                        terminal::note(format!("{news}; following its work"));
                    }
                }
                progress.draw(&board, clock.now());
            }
        }
    };
    if let Some(host) = host {
        host.stop().await;
    }
    let left_board = goals.keys().filter(|key| !board.0.contains_key(key));
    let released = is_release.then(|| left_board.cloned().collect());
    Ok(Outcome { end, board, released, now: clock.now() })
}

/// Runs the engine as the store's own controller would.
async fn stand_in(seat: Seat, site: &Site, store: &Arc<dyn Store>, clock: &Clock) -> Result<Host> {
    let policy = Policy::deployed(site).await?;
    let store = match site.kubernetes() {
        Some(all) => Arc::new(policy.confined(all)),
        None => store.clone(),
    };
    Host::start(seat, site, &store, clock, &policy.options(site)?).await
}

async fn ended(host: &mut Option<Host>) -> Result<()> {
    match host {
        Some(host) => host.ended().await,
        None => std::future::pending().await,
    }
}

/// A wait older than the command counts from the command's start, as its cause may just have gone.
fn verdict(board: &Board, goals: &Goals, started: Timestamp, now: Timestamp) -> Option<End> {
    let mut end = End::Reached;
    for (key, goal) in goals {
        let standing = board.0.get(key);
        let is_leaving = standing.is_none_or(|it| it.summary.state == State::Deleting);
        if matches!(goal, Goal::Ready | Goal::Gone) && is_leaving != (*goal == Goal::Gone) {
            return Some(End::Overruled(key.clone()));
        }
        let is_due = |it: &&Standing| *goal == Goal::Released || !it.is_ready();
        let Some(standing) = standing.filter(is_due) else { continue };
        if !standing.is_paused() {
            let since = standing.stuck_since()?.max(started);
            end = (now.duration_since(since) >= PATIENCE).then_some(End::Blocked)?;
        } else if end == End::Reached {
            end = End::Paused;
        }
    }
    Some(end)
}

impl Outcome {
    /// Whether every goal was reached.
    pub fn is_reached(&self) -> bool {
        self.end == End::Reached
    }

    /// Prints the objects that are left, and why the wait ended if it was cut short.
    pub fn report(&self, args: ChangeArgs) -> Result<Exit> {
        if args.output.is_json() {
            Stream::Out.write(&match &self.released {
                Some(released) => json::release(&self.board, released, self.now),
                None => json::objects(&self.board, self.now),
            })?;
        } else if !self.board.0.is_empty() {
            Stream::Out.print(&tree::render(&self.board, self.now, Stream::Out.width()))?;
        }
        let why = match &self.end {
            End::Reached => return Ok(Exit::Done),
            End::Paused => "all that is left is paused".into(),
            End::Blocked => "all that is left is waiting for you".into(),
            End::Overruled(key) => format!("someone else has applied or deleted {key}"),
            End::TimedOut => format!("timed out after {}", kedge_api::span(args.timeout.as_secs())),
            End::Interrupted => "interrupted".into(),
        };
        let message = format!("{why}. Nothing is lost: run the same command again to resume.");
        terminal::remark(Tone::Busy, "Not settled: ", message);
        Ok(Exit::Unsettled)
    }
}

#[cfg(test)]
mod tests {
    use kedge_plan::Code;

    use super::*;
    use crate::render::samples::{at, key, standing, wait};

    fn verdict_at(second: i64, goal: Goal, standings: &[Standing]) -> Option<End> {
        let keys = ["a", "b"].map(|name| key("Role", name));
        let board = Board(keys.iter().cloned().zip(standings.iter().cloned()).collect());
        verdict(&board, &keys.map(|key| (key, goal)).into(), at(1000), at(second))
    }

    fn waiting(state: State, codes: &[Code]) -> Standing {
        standing(state, codes.iter().map(|code| wait(*code, "")).collect())
    }

    #[test]
    fn the_user_gets_two_minutes_from_the_start_of_the_command() {
        let board = [waiting(State::Ready, &[]), waiting(State::Blocked, &[Code::NotOurs])];
        assert_eq!(verdict_at(1119, Goal::Ready, &board), None);
        assert_eq!(verdict_at(1120, Goal::Ready, &board), Some(End::Blocked));
    }

    #[test]
    fn work_under_way_is_waited_for_although_something_is_blocked() {
        let blocked = waiting(State::Blocked, &[Code::NotOurs]);
        let creating = waiting(State::Progressing, &[Code::Creating]);
        let both = waiting(State::Blocked, &[Code::ImmutableField, Code::Updating]);
        assert_eq!(verdict_at(9999, Goal::Ready, &[blocked.clone(), creating]), None);
        assert_eq!(verdict_at(9999, Goal::Ready, &[blocked, both]), None);
    }

    #[test]
    fn a_machine_that_its_group_replaces_is_waited_for_and_overrules_nothing() {
        let going = waiting(State::Deleting, &[Code::Updating]);
        assert_eq!(verdict_at(1000, Goal::ReadyOrGone, &[going]), None);
        let ready = waiting(State::Ready, &[]);
        assert_eq!(verdict_at(1000, Goal::ReadyOrGone, &[ready]), Some(End::Reached));
    }

    #[test]
    fn nothing_paused_is_waited_for() {
        let board = [waiting(State::Ready, &[]), waiting(State::Paused, &[Code::Paused])];
        assert_eq!(verdict_at(1000, Goal::Ready, &board), Some(End::Paused));
        let board = [waiting(State::Deleting, &[Code::Paused])];
        assert_eq!(verdict_at(1000, Goal::Gone, &board), Some(End::Paused));
    }

    #[test]
    fn an_absent_object_ends_a_deletion_well_and_an_apply_badly() {
        assert_eq!(verdict_at(1000, Goal::Gone, &[]), Some(End::Reached));
        assert_eq!(verdict_at(1000, Goal::Ready, &[]), Some(End::Overruled(key("Role", "a"))));
    }
}
