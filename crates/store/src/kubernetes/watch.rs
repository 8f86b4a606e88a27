//! Follows every feed, and merges them into one stream of changes.

use std::collections::BTreeMap;
use std::pin::Pin;
use std::time::Duration;

use futures::stream::{self, BoxStream};
use futures::{AsyncBufReadExt, Stream, StreamExt};
use kedge_api::{Object, ObjectKey};
use tokio::time::{Instant, sleep_until, timeout};

use super::connection::{Connection, Failure};
use super::decode::{self, Event, Happened};
use super::feed::Feed;
use crate::Change;

/// The server ends each watch after this long, so a longer silence is a dead connection.
const WATCH_SECONDS: u32 = 60;
const SILENCE: Duration = Duration::from_secs(WATCH_SECONDS as u64 + 15);

/// The least and the most time from one list or watch of a feed to the next.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LAST_PAUSE: Duration = Duration::from_secs(8);

/// Sends one [`Change::Reset`], when every feed has been listed. A feed that is listed again
/// sends what differs, as a reset would mix its present with the other feeds' past.
pub(super) fn follow(connection: Connection, feeds: Vec<Feed>) -> BoxStream<'static, Change> {
    let start = async move {
        let mut followers: Vec<_> =
            feeds.into_iter().map(|feed| Follower::new(connection.clone(), feed)).collect();
        let lists = futures::future::join_all(followers.iter_mut().map(Follower::list)).await;
        followers.iter_mut().zip(&lists).for_each(|(it, list)| it.known = versions(list));
        let mut objects: Vec<_> = lists.into_iter().flatten().collect();
        objects.sort_by_cached_key(Object::key);
        let changes = followers.into_iter().map(|follower| {
            let next = |mut it: Follower| async { Some((stream::iter(it.next().await), it)) };
            stream::unfold(follower, next).flatten().boxed()
        });
        let changes = stream::select_all(changes);
        stream::iter([Change::Reset(objects)]).chain(changes)
    };
    stream::once(start).flatten().boxed()
}

type Lines = Pin<Box<dyn Stream<Item = std::io::Result<String>> + Send>>;

/// The UID and resource version of each object.
type Versions = BTreeMap<ObjectKey, (Option<String>, Option<String>)>;

fn versions<'o>(objects: impl IntoIterator<Item = &'o Object>) -> Versions {
    let version = |it: &Object| (it.metadata.uid.clone(), it.metadata.resource_version.clone());
    objects.into_iter().map(|object| (object.key(), version(object))).collect()
}

struct Follower {
    connection: Connection,
    feed: Feed,
    /// What has been sent.
    known: Versions,
    /// Where a watch can resume; without it, the feed must be listed.
    version: Option<String>,
    lines: Option<Lines>,
    pause: Duration,
    not_before: Instant,
}

impl Follower {
    fn new(connection: Connection, feed: Feed) -> Self {
        let (known, version, lines) = Default::default();
        let (pause, not_before) = (FIRST_PAUSE, Instant::now());
        Self { connection, feed, known, version, lines, pause, not_before }
    }

    /// Tries until it has the feed's objects.
    async fn list(&mut self) -> Vec<Object> {
        loop {
            sleep_until(self.not_before).await;
            match self.feed.list(&self.connection).await {
                Ok((objects, version)) => {
                    self.version = Some(version);
                    return objects;
                }
                // A server that is starting may deny what it has granted before.
                Err(failure)
                    if self.feed.does_without(&failure)
                        && (self.known.is_empty() || failure.is_unknown_kind()) =>
                {
                    self.not_before = Instant::now() + LAST_PAUSE;
                    return Vec::new();
                }
                // A CRD that stays away took its objects with it, and must not hold up the rest.
                Err(failure) if failure.is_unknown_kind() && self.pause == LAST_PAUSE => {
                    self.back_off(&failure);
                    return Vec::new();
                }
                Err(failure) => self.back_off(&failure),
            }
        }
    }

    /// The changes of one list or event, which may be none.
    async fn next(&mut self) -> Vec<Change> {
        let Some(version) = self.version.clone() else {
            let objects = self.list().await;
            return self.catch_up(objects);
        };
        self.read(&version).await.unwrap_or_else(|failure| {
            (self.version, self.lines) = (None, None);
            self.back_off(&failure);
            Vec::new()
        })
    }

    async fn read(&mut self, version: &str) -> Result<Vec<Change>, Failure> {
        let Some(lines) = &mut self.lines else {
            sleep_until(self.not_before).await;
            self.not_before = Instant::now() + FIRST_PAUSE;
            let body = self.connection.stream(self.feed.watch(version, WATCH_SECONDS)).await?;
            self.lines = Some(body.lines().boxed());
            return Ok(Vec::new());
        };
        let silent = |_| Failure::Unanswered("the watch fell silent".into());
        let Some(line) = timeout(SILENCE, lines.next()).await.map_err(silent)? else {
            (self.lines, self.pause) = (None, FIRST_PAUSE);
            return Ok(Vec::new());
        };
        let line = line.map_err(|error| Failure::Unanswered(error.to_string()))?;
        let Event { what, object } = serde_json::from_str(&line)?;
        if what == Happened::Error {
            return Err(Failure::Denied(serde_json::from_str(object.get())?));
        }
        let object = decode::object(self.feed.kind, object.get())?;
        (self.version, self.pause) = (object.metadata.resource_version.clone(), FIRST_PAUSE);
        Ok(match what {
            Happened::Added | Happened::Modified => {
                self.known.extend(versions([&object]));
                vec![Change::Put(object.into())]
            }
            Happened::Deleted => {
                self.known.remove(&object.key());
                vec![Change::Removed(object.key())]
            }
            Happened::Bookmark | Happened::Error => Vec::new(),
        })
    }

    /// The changes from what has been sent to `objects`.
    fn catch_up(&mut self, mut objects: Vec<Object>) -> Vec<Change> {
        let before = std::mem::replace(&mut self.known, versions(&objects));
        objects.retain(|it| before.get(&it.key()) != self.known.get(&it.key()));
        let gone = before
            .into_iter()
            .filter(|(key, (uid, _))| self.known.get(key).is_none_or(|(now, _)| now != uid));
        let puts = objects.into_iter().map(|object| Change::Put(object.into()));
        gone.map(|(key, _)| Change::Removed(key)).chain(puts).collect()
    }

    fn back_off(&mut self, failure: &Failure) {
        // That a watch expires is routine.
        if failure.code() != Some(410) {
            let (kind, error) = (self.feed.kind.plural, self.feed.error(&self.connection, failure));
            tracing::warn!(kind, %error, "cannot watch the store; trying again");
        }
        self.not_before = Instant::now() + self.pause;
        self.pause = (self.pause * 2).min(LAST_PAUSE);
    }
}
