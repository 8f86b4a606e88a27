//! When in each interval something is checked for drift.

use jiff::{SignedDuration, Timestamp};
use kedge_api::ObjectKey;

use super::claims::Claims;
use crate::{ResourceId, digest};

/// A place in the interval, so that a fleet is not read in one burst. It follows from a name, so
/// a restart does not move it. It is a whole second: waking up costs more than a read does.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Moment(u32);

impl Moment {
    /// The parts of a cluster share its moment, and so one connection to it. Those of a kind that
    /// is read together share one in each account and region.
    pub fn of(id: &ResourceId) -> Self {
        let whole = id.whole();
        let name = if whole.is_read_together() { "" } else { &whole.name };
        Self::named(&[&whole.kind, &whole.scope.account, &whole.scope.region, name])
    }

    /// That of the cluster which its resources are in, if they are in one.
    pub fn of_object(key: &ObjectKey, claims: &Claims) -> Self {
        let recorded = claims.of(key).filter_map(|(_, entry)| entry.memory.id.as_ref());
        let anchor =
            recorded.filter(|id| !id.is_read_together()).max_by_key(|id| id.parent().is_some());
        anchor.map_or_else(|| Self::named(&key.fields()), Self::of)
    }

    fn named(words: &[&str]) -> Self {
        Self(u32::from_str_radix(&digest(&words.join(" "))[..8], 16).unwrap_or_default())
    }

    /// The first time that it comes after `now`.
    pub fn next(self, now: Timestamp, interval: SignedDuration) -> Timestamp {
        let interval = i64::try_from(interval.as_millis()).unwrap_or(i64::MAX).max(1);
        let since = (now.as_millisecond() - i64::from(self.0) * 1000).rem_euclid(interval);
        now + SignedDuration::from_millis(interval - since)
    }
}
