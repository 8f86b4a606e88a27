//! How a control plane or an external etcd stands, for its status.

use jiff::{SignedDuration, Timestamp};
use kedge_api::capi::Condition;
use kedge_api::summary::State;
use kedge_plan::resources::etcd::client_url;
use kedge_plan::resources::machine::Council;
use kedge_plan::{Claim, Inquiry, Pending, Recipe, Want};

use super::group_status::shared_conditions;
use crate::capi::Reporting;
use crate::capi::facts::Headcount;

/// How often the members and the API servers of a group at rest are asked how they are.
const POLL: SignedDuration = SignedDuration::from_mins(2);

const DAY: SignedDuration = SignedDuration::from_hours(24);

/// From here on the days are counted. Before, the date will do, and needs no daily write.
const COUNTDOWN_DAYS: i64 = 90;

/// The known value of one slot.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::capi) struct Session {
    pub selector: String,
    pub has_lived: bool,
    /// Whether a machine serves, and its etcd has a quorum.
    pub is_available: bool,
    pub is_etcd_healthy: bool,
    pub are_all_serving: bool,
    /// The oldest that a machine has.
    pub version: Option<String>,
    /// The URLs of the members that have a vote.
    pub endpoints: Vec<String>,
    /// When the first certificates expire, and whose they are.
    expiry: Option<(Timestamp, String)>,
    /// How many whole days are left of those, once they are counted.
    days_left: Option<i64>,
}

#[derive(Debug, PartialEq)]
struct Minutes {
    selector: String,
}

pub(super) fn claim(selector: String) -> Claim {
    Claim::nameless(Session::SLOT, Want::derived(Minutes { selector }))
}

impl Recipe for Minutes {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        cx.poll(POLL);
        let council = Council::of(cx.object(), cx)?;
        let (quorum, seats) = (council.quorum(), council.seats.iter());
        let roster = quorum.as_ref().ok().copied().flatten();
        let has_etcd = quorum.is_ok() && council.etcd.as_ref().is_none_or(|it| !it.live.is_empty());
        let expiry = seats.clone().filter_map(|it| Some((it.expiry?, it.name.clone()))).min();
        let days = |(end, _): &(Timestamp, _)| {
            end.duration_since(cx.now()).as_secs().div_euclid(DAY.as_secs())
        };
        let mut endpoints = Vec::from_iter(
            roster.into_iter().flat_map(|it| it.voters()).map(|it| client_url(&it.address)),
        );
        endpoints.sort();
        Ok(Want::known(Session {
            selector: self.selector.clone(),
            has_lived: council.has_lived,
            is_available: has_etcd && seats.clone().any(|it| it.is_serving),
            is_etcd_healthy: has_etcd
                && council.has_lived
                && roster.is_none_or(|it| it.voters().all(|it| it.votes())),
            are_all_serving: council.has_lived && seats.clone().all(|it| it.is_serving),
            version: council.oldest().filter(|_| council.has_lived).map(str::to_owned),
            days_left: expiry
                .as_ref()
                .map(days)
                .filter(|it| *it <= COUNTDOWN_DAYS)
                .map(|it| it.max(-1)),
            endpoints,
            expiry,
        }))
    }
}

impl Session {
    pub const SLOT: &str = "session";

    /// The conditions that both kinds have.
    pub fn conditions(&self, cx: &Reporting, count: &Headcount) -> Vec<Condition> {
        let mut conditions = vec![
            cx.unless("Available", self.is_available && !cx.is(State::Deleting)),
            cx.unless("Initialized", self.has_lived),
            cx.unless("EtcdClusterHealthy", self.is_etcd_healthy),
            cx.condition("RollingOut", count.up_to_date < count.replicas, None),
        ];
        conditions.extend(self.expiry.as_ref().map(|(end, machine)| {
            let date = end.strftime("%Y-%m-%d");
            let when = match self.days_left {
                None => format!("expire on {date}"),
                Some(..=-1) => format!("expired on {date}"),
                Some(1) => format!("expire on {date}: 1 day left"),
                Some(days) => format!("expire on {date}: {days} days left"),
            };
            let message = format!("the certificates of Machine {machine} {when}");
            Condition {
                message,
                ..cx.condition("CertificatesValid", self.days_left.is_none_or(|it| it >= 0), None)
            }
        }));
        conditions.extend(shared_conditions(cx, count));
        conditions
    }
}
