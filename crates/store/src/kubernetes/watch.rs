//! Follows every feed, and merges them into one stream of changes.

use std::collections::BTreeMap;
use std::pin::Pin;
use std::time::Duration;

use futures::future::{join_all, select_all};
use futures::stream::{self, BoxStream};
use futures::{AsyncBufReadExt, FutureExt, Stream, StreamExt};
use kedge_api::{ObjectKey, Packed};
use tokio::time::{Instant, sleep_until, timeout};

use super::connection::{Connection, Failure};
use super::decode::{self, Event, Happened, Version};
use super::feed::Feed;
use crate::Change;

/// The server ends each watch after this long, so a longer silence is a dead connection.
const WATCH_SECONDS: u32 = 60;
const SILENCE: Duration = Duration::from_secs(WATCH_SECONDS as u64 + 15);

/// The least and the most time from one list or watch of a feed to the next.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LAST_PAUSE: Duration = Duration::from_secs(8);

/// A managed kind that has not been listed in this time no longer holds up the others.
const PATIENCE: Duration = Duration::from_secs(4);

/// Sends one [`Change::Reset`], when every feed has been listed. A feed that is listed again
/// sends what differs, as a reset would mix its present with the other feeds' past.
///
/// If some managed kinds cannot be listed, it sends [`Change::Partial`] instead, and begins anew
/// when one of them can.
pub(super) fn follow(connection: Connection, feeds: Vec<Feed>) -> BoxStream<'static, Change> {
    let round = move |()| begin(connection.clone(), feeds.clone());
    stream::repeat(()).then(round).flatten().boxed()
}

async fn begin(connection: Connection, feeds: Vec<Feed>) -> BoxStream<'static, Change> {
    let followers = feeds.into_iter().map(|feed| Follower::new(connection.clone(), feed));
    let (managed, mut followers): (Vec<_>, Vec<_>) =
        followers.partition(|it| it.feed.kind.is_managed());
    // These go first and have no limit, so that an outage is not taken for every kind's fault.
    let lists = join_all(followers.iter_mut().map(Follower::first_list)).await;
    let mut objects = Vec::from_iter(lists.into_iter().flatten());
    let (mut unlisted, mut recoveries) = (BTreeMap::new(), Vec::new());
    for (mut follower, listed) in join_all(managed.into_iter().map(Follower::try_list)).await {
        match listed {
            Ok(list) => {
                objects.extend(list);
                followers.push(follower);
            }
            Err(reason) => {
                unlisted.insert(follower.feed.kind.group_kind, reason);
                recoveries.push(async move { follower.list().await }.boxed());
            }
        }
    }
    objects.sort_by(|a, b| a.key().cmp(b.key()));
    let changes = stream::select_all(followers.into_iter().map(|follower| {
        let next = |mut it: Follower| async { Some((stream::iter(it.next().await), it)) };
        stream::unfold(follower, next).flatten().boxed()
    }));
    if unlisted.is_empty() {
        return stream::iter([Change::Reset(objects)]).chain(changes).boxed();
    }
    let changes = changes.take_until(select_all(recoveries));
    stream::iter([Change::Partial(objects, unlisted)]).chain(changes).boxed()
}

type Lines = Pin<Box<dyn Stream<Item = std::io::Result<String>> + Send>>;

type Versions = BTreeMap<ObjectKey, Version>;
type List = Vec<(Packed, Version)>;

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

    async fn first_list(&mut self) -> Vec<Packed> {
        let list = self.list().await;
        self.take_as_known(list)
    }

    fn take_as_known(&mut self, list: List) -> Vec<Packed> {
        let (objects, versions): (Vec<_>, Vec<_>) = list.into_iter().unzip();
        self.known = objects.iter().map(|it| it.key().clone()).zip(versions).collect();
        objects
    }

    /// The feed's objects, or why they were not to be had for a while.
    async fn try_list(mut self) -> (Self, Result<Vec<Packed>, String>) {
        let limit = Instant::now() + PATIENCE;
        let listed = loop {
            match self.list_once().await {
                Ok(list) => break Ok(self.take_as_known(list)),
                Err(reason) if self.not_before > limit => break Err(reason),
                Err(_) => {}
            }
        };
        (self, listed)
    }

    /// Tries until it has the feed's objects.
    async fn list(&mut self) -> List {
        loop {
            if let Ok(objects) = self.list_once().await {
                return objects;
            }
        }
    }

    async fn list_once(&mut self) -> Result<List, String> {
        sleep_until(self.not_before).await;
        match self.feed.list(&self.connection, decode::packed).await {
            Ok((objects, version)) => {
                self.version = Some(version);
                Ok(objects)
            }
            // A server that is starting may deny what it has granted before.
            Err(failure)
                if self.feed.does_without(&failure)
                    && (self.known.is_empty() || failure.is_unknown_kind()) =>
            {
                self.not_before = Instant::now() + LAST_PAUSE;
                Ok(Vec::new())
            }
            Err(failure) => {
                self.back_off(&failure);
                Err(self.feed.error(&self.connection, &failure).to_string())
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
                self.known.insert(object.key(), decode::version(&object.metadata));
                vec![Change::Put(object.into())]
            }
            Happened::Deleted => {
                self.known.remove(&object.key());
                vec![Change::Removed(object.key())]
            }
            Happened::Bookmark | Happened::Error => Vec::new(),
        })
    }

    /// The changes from what has been sent to a new list.
    fn catch_up(&mut self, list: List) -> Vec<Change> {
        let before = std::mem::take(&mut self.known);
        let mut objects = self.take_as_known(list);
        objects.retain(|it| before.get(it.key()) != self.known.get(it.key()));
        let gone = before
            .into_iter()
            .filter(|(key, (uid, _))| self.known.get(key).is_none_or(|(now, _)| now != uid));
        let puts = objects.into_iter().map(|object| Change::Put(object.unpack().into()));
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
