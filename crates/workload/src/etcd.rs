//! etcd's members, through the JSON gateway that every release from 3.4 on has at its client port.

use std::collections::BTreeMap;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use futures::future::join_all;
use http::header::CONTENT_TYPE;
use http::{Request, Uri};
use kedge_net::{ClientCertificate, Deadline, Tls, Trust};
use kedge_plan::driver::{
    ApiServer, Certificate, Driver, Observer, Order, Receipt, Service, Sighting,
};
use kedge_plan::resources::etcd::{
    Amendment, Member, Membership, Motion, Roster, client_url, peer_url,
};
use kedge_plan::{Access, Fault, FaultKind, ResourceId};
use serde_json::{Value, json};

use crate::Workload;

/// A member that works answers a read in milliseconds, and one that is down holds up the others.
const READING: Duration = Duration::from_secs(4);

/// etcd gives up on a proposal after seven seconds, and says so.
const WRITING: Duration = Duration::from_secs(15);

const OPERATION: &str = "etcd";

/// One cluster's etcd.
struct Gateway<'a> {
    workload: &'a Workload,
    tls: Tls,
}

/// What a member says of itself.
struct Status {
    id: u64,
    /// 0 without one.
    leader: u64,
    is_learner: bool,
    alarm: Option<String>,
}

impl Workload {
    /// The etcd of the cluster that something is a part of; `None` while that has no keys.
    async fn gateway<'a>(&'a self, id: &'a ResourceId) -> Sighting<Gateway<'a>> {
        let Some(cluster) = id.parent() else { return Ok(None) };
        let found = self.admission.certificate(cluster, Service::Etcd).await?;
        Ok(found.map(|Certificate { authority, certificate, key }| {
            let client = Some(ClientCertificate { certificate, key });
            Gateway { workload: self, tls: Tls { trust: Trust::Authority(authority), client } }
        }))
    }
}

impl Gateway<'_> {
    /// Asks at these addresses, and at those of any members that they tell of.
    async fn roster<'a>(&self, addresses: impl Iterator<Item = &'a str>) -> Roster {
        let mut answers = self.statuses(addresses).await;
        let voters = answers
            .iter()
            .filter_map(|(at, it)| Some((at, it.as_ref().ok().filter(|it| !it.is_learner)?)));
        // The leader's list is never behind.
        let best = voters.max_by_key(|(_, it)| (it.leader == it.id, it.leader != 0));
        let listed = match best {
            Some((address, _)) => {
                self.call(address, "cluster/member/list", json!({}), READING).await
            }
            None => {
                let silence = answers.into_values().find_map(Result::err).map(|it| it.message);
                let trouble = silence.or(Some("no machine of it has an address and a vote".into()));
                return Roster { members: Vec::new(), trouble };
            }
        };
        let mut members = match listed {
            Ok(list) => {
                Vec::from_iter(list["members"].as_array().into_iter().flatten().map(member))
            }
            Err(fault) => return Roster { members: Vec::new(), trouble: Some(fault.message) },
        };
        let unasked =
            members.iter().filter(|it| !it.name.is_empty() && !answers.contains_key(&it.address));
        let more = self.statuses(unasked.map(|it| it.address.as_str())).await;
        answers.extend(more);

        for member in &mut members {
            let answer = answers.get(&member.address).and_then(|it| it.as_ref().ok());
            let Some(status) = answer.filter(|it| it.id == member.id) else { continue };
            member.is_healthy = status.leader != 0 && status.alarm.is_none();
            member.is_leader = status.leader == member.id;
        }
        members.sort_by_key(|it| it.id);
        let alarm = answers.into_values().find_map(|it| it.ok()?.alarm);
        Roster { trouble: alarm.filter(|_| members.iter().all(|it| !it.is_healthy)), members }
    }

    async fn statuses<'a>(
        &self,
        addresses: impl Iterator<Item = &'a str>,
    ) -> BTreeMap<String, Result<Status, Fault>> {
        let addresses = Vec::from_iter(addresses.map(str::to_owned));
        let answers = join_all(
            addresses.iter().map(|it| self.call(it, "maintenance/status", json!({}), READING)),
        )
        .await;
        addresses.into_iter().zip(answers.into_iter().map(|it| it.map(status))).collect()
    }

    async fn call(
        &self,
        address: &str,
        path: &str,
        body: Value,
        deadline: Duration,
    ) -> Result<Value, Fault> {
        let server = ApiServer { url: client_url(address), authority: String::new() };
        let fault =
            |kind, what: String| Fault::new(kind, OPERATION, format!("{} {what}", server.url));
        let request = Request::post(format!("/v3/{path}"))
            .header(CONTENT_TYPE, "application/json")
            .extension(self.tls.clone())
            .extension(Deadline(deadline))
            .body(Bytes::from(body.to_string()))
            .map_err(|error| fault(FaultKind::Invalid, format!("cannot be asked: {error}")))?;
        let response = self.workload.send(&server, request).await;
        let response = response
            .map_err(|why| fault(FaultKind::Unanswered, format!("does not answer: {why}")))?;
        let answer = serde_json::from_slice::<Value>(response.body()).ok();
        tracing::debug!(address, path, status = %response.status(), "called etcd");
        match answer {
            Some(answer) if response.status().is_success() => Ok(answer),
            // What it refuses is a matter of seconds: a learner behind, or peers that have just met.
            answer => {
                let words = answer.as_ref().and_then(|it| it["message"].as_str());
                Err(fault(
                    FaultKind::Busy,
                    format!("says: {}", words.unwrap_or(response.status().as_str())),
                ))
            }
        }
    }
}

/// The gateway writes a 64-bit number as text, and leaves out 0.
fn number(value: &Value) -> u64 {
    value.as_str().and_then(|it| it.parse().ok()).or(value.as_u64()).unwrap_or(0)
}

fn status(answer: Value) -> Status {
    Status {
        id: number(&answer["header"]["member_id"]),
        leader: number(&answer["leader"]),
        is_learner: answer["isLearner"] == true,
        alarm: answer["errors"][0].as_str().map(|it| it.trim().to_owned()),
    }
}

fn member(listed: &Value) -> Member {
    let peer = listed["peerURLs"][0].as_str().and_then(|it| it.parse::<Uri>().ok());
    Member {
        id: number(&listed["ID"]),
        name: listed["name"].as_str().unwrap_or_default().into(),
        address: peer
            .as_ref()
            .and_then(Uri::host)
            .unwrap_or_default()
            .trim_matches(['[', ']'])
            .into(),
        is_learner: listed["isLearner"] == true,
        ..Member::default()
    }
}

#[async_trait]
impl Observer<Roster> for Workload {
    async fn observe(&self, _: &Access, id: &ResourceId) -> Sighting<Roster> {
        Ok(Some(match self.gateway(id).await? {
            Some(gateway) => gateway.roster(Roster::addresses(id)).await,
            None => {
                Roster { members: Vec::new(), trouble: Some("the store lacks its keys".into()) }
            }
        }))
    }
}

#[async_trait]
impl Observer<Membership> for Workload {
    async fn observe(&self, _: &Access, _: &ResourceId) -> Sighting<Membership> {
        Ok(Some(Membership))
    }
}

#[async_trait]
impl Driver<Membership> for Workload {
    async fn execute(&self, order: Order<'_>, amendment: &Amendment) -> Result<Receipt, Fault> {
        let changed =
            || Fault::new(FaultKind::Busy, OPERATION, "the members have changed meanwhile");
        let Amendment { roster, motion } = amendment;
        let gateway = self.gateway(order.id).await?.ok_or_else(changed)?;
        // etcd has no conditional change of members, so this is as close to one as it gets.
        let started = roster.members.iter().filter(|it| !it.name.is_empty());
        if gateway.roster(started.map(|it| it.address.as_str())).await != *roster {
            return Err(changed());
        }
        let (path, body) = match motion {
            Motion::Admit(at) => {
                ("cluster/member/add", json!({"peerURLs": [peer_url(at)], "isLearner": true}))
            }
            Motion::Promote(id) => ("cluster/member/promote", json!({"ID": id.to_string()})),
            Motion::Elect(id) => {
                ("maintenance/transfer-leadership", json!({"targetID": id.to_string()}))
            }
            Motion::Remove(id) => ("cluster/member/remove", json!({"ID": id.to_string()})),
        };
        let able =
            roster.members.iter().filter(|it| it.votes() && *motion != Motion::Remove(it.id));
        let chair = able.max_by_key(|it| it.is_leader).ok_or_else(changed)?;
        gateway.call(&chair.address, path, body, WRITING).await.map(|_| Receipt::Done)
    }
}
