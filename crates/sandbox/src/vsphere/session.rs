//! Sessions, which end when they lie idle.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::key;
use crate::context::Context;
use crate::state::Row;

/// vCenter's default.
const IDLE: SignedDuration = SignedDuration::from_mins(30);

/// A session of the SOAP API or of the tag API. Neither is good for the other.
#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    used: Timestamp,
    pub is_soap: bool,
    /// The types that each of its views holds.
    pub views: BTreeMap<String, Vec<String>>,
    /// The objects that each unfinished retrieval has yet to give.
    pub pages: BTreeMap<String, Vec<String>>,
}

impl Row for Session {}

impl Session {
    pub fn is_open(&self, now: Timestamp) -> bool {
        now < self.used + IDLE
    }
}

/// Opens a session, and gives its ID.
pub fn open(cx: &mut Context, user: &str, password: &str, is_soap: bool) -> Option<String> {
    let (server, now) = (&cx.call.account, cx.now());
    let wanted = cx.world.vcenters.get(server)?.password.as_deref();
    if user.is_empty() || password.is_empty() || wanted.is_some_and(|it| it != password) {
        return None;
    }
    let idle = cx.world.vcenter_sessions.entries("").filter(|(_, it)| !it.is_open(now));
    for key in Vec::from_iter(idle.map(|(key, _)| key.clone())) {
        cx.world.vcenter_sessions.remove(&key);
    }
    let id = cx.fresh_uuid();
    let session = Session { used: now, is_soap, views: BTreeMap::new(), pages: BTreeMap::new() };
    cx.world.vcenter_sessions.insert(key(server, &id), session);
    Some(id)
}

/// The session with this ID, if it is open. It stays so for longer.
pub fn resume<'a>(cx: &'a mut Context, id: &str, is_soap: bool) -> Option<&'a mut Session> {
    let now = cx.now();
    let session = cx.world.vcenter_sessions.get_mut(&key(&cx.call.account, id));
    let session = session.filter(|it| it.is_open(now) && it.is_soap == is_soap)?;
    session.used = now;
    Some(session)
}

pub fn close(cx: &mut Context, id: &str) {
    cx.world.vcenter_sessions.remove(&key(&cx.call.account, id));
}
