//! The JSON gateway that each member has on its client port.

use bytes::Bytes;
use http::{Method, Request};
use serde_json::{Value, json};

use super::membership::{self, Refusal, TIMED_OUT};
use super::{Cluster, Member, SERVICE};
use crate::cloud::Cloud;
use crate::context::Context;
use crate::exchange::{Served, Subject, Trouble};
use crate::kubeadm::hazard;
use crate::{Reply, tls};

pub const PORT: u16 = 2379;

const VERSION: &str = "3.5.21";

/// Paths, their operations, and whether those change anything.
const OPERATIONS: [(&str, &str, bool); 10] = [
    ("/health", "Health", false),
    ("/version", "Version", false),
    ("/v3/cluster/member/list", "MemberList", false),
    ("/v3/cluster/member/add", "MemberAdd", true),
    ("/v3/cluster/member/remove", "MemberRemove", true),
    ("/v3/cluster/member/promote", "MemberPromote", true),
    ("/v3/kv/range", "Range", false),
    ("/v3/maintenance/status", "Status", false),
    ("/v3/maintenance/alarm", "Alarm", false),
    ("/v3/maintenance/transfer-leadership", "MoveLeader", true),
];

/// Whether a request for this path changes anything.
pub fn is_write(path: &str) -> bool {
    OPERATIONS.iter().any(|it| it.0 == path && it.2)
}

impl Cloud {
    /// Answers for the member at the request's host. A client without a good certificate gets no
    /// further than the handshake.
    pub fn etcd(&mut self, request: &Request<Bytes>) -> Reply {
        let host = request.uri().host().unwrap_or_default();
        let Some((cluster, member)) = super::at(&self.world, host) else { return Reply::Lost };
        if !tls::trusts(request, &cluster.authority)
            || tls::sender(request, &cluster.authority, self.now).is_none()
        {
            return Reply::Lost;
        }
        let path = request.uri().path();
        let method = if path.starts_with("/v3/") { Method::POST } else { Method::GET };
        let found = OPERATIONS.iter().find(|it| it.0 == path && request.method() == method);
        let Some(&(_, operation, mutating)) = found else {
            return Reply::Response(refused(Refusal(5, "Not Found")).response);
        };
        let (key, id) = (cluster.key(), member.id);
        let subject = Subject {
            service: SERVICE,
            server: host.to_owned(),
            operation: operation.to_owned(),
            resource: member.process.iter().map(|it| it.name.as_str()).collect(),
            mutating,
            parameters: serde_json::from_slice(request.body()).unwrap_or_default(),
        };
        let refuse = |trouble| {
            refused(match trouble {
                Trouble::Throttled => Refusal(8, "etcdserver: too many requests"),
                Trouble::Failed => TIMED_OUT,
                Trouble::Denied => Refusal(7, "etcdserver: permission denied"),
            })
        };
        self.exchange(subject, refuse, |cx| match operation {
            "Health" => health(cx, &key, id),
            "Version" => Served::json(200, &json!({"etcdserver": VERSION, "etcdcluster": "3.5.0"})),
            _ => answer(cx, &key, id).map_or_else(refused, |it| Served::json(200, &it)),
        })
    }
}

fn health(cx: &Context, key: &str, asked: u64) -> Served {
    let cluster = cx.world.etcds.get(key).filter(|it| it.leader.is_some());
    let reason = match cluster.and_then(|it| it.member(asked)) {
        Some(_) => return Served::json(200, &json!({"health": "true", "reason": ""})),
        None => "RAFT NO LEADER",
    };
    Served::json(503, &json!({"health": "false", "reason": reason})).failing(reason)
}

fn answer(cx: &mut Context, key: &str, asked: u64) -> Result<Value, Refusal> {
    let (call, now) = (cx.call, cx.now());
    let (operation, input) = (call.operation.as_str(), &call.parameters);
    let cluster = cx.world.etcds.get(key).ok_or(TIMED_OUT)?;
    let is_learner = cluster.member(asked).is_some_and(|it| it.is_learner);
    let is_local = operation == "Status" || input["serializable"] == true;
    if is_learner && !is_local {
        return Err(Refusal(14, "etcdserver: rpc not supported for learner"));
    }
    let mut output = json!({"header": {
        "cluster_id": key, "member_id": asked.to_string(), "raft_term": cluster.term.to_string(),
    }});
    match operation {
        "Status" => {
            output["version"] = VERSION.into();
            output["leader"] = json!(cluster.leader.map(|id| id.to_string()));
            output["raftTerm"] = cluster.term.to_string().into();
            output["isLearner"] = json!(is_learner.then_some(true));
        }
        "MemberList" if input["linearizable"] != true => {}
        _ if !is_local && cluster.leader.is_none() => return Err(TIMED_OUT),
        "MemberAdd" => {
            let url = input["peerURLs"][0].as_str().filter(|it| it.starts_with("https://"));
            let url = url.ok_or(Refusal(3, "etcdserver: given member URLs are invalid"))?;
            let id = hazard::watch(cx.world, now, &format!("adding the member {url}"), |world| {
                membership::add(world, key, url, input["isLearner"] == true, now)
            })?;
            output["member"] =
                json!(cx.world.etcds.get(key).and_then(|it| it.member(id)).map(view));
        }
        "MemberRemove" => {
            let id = number(&input["ID"])?;
            let deed = format!("removing the member {}", name(cluster, id));
            hazard::watch(cx.world, now, &deed, |world| membership::remove(world, key, id, now))?;
        }
        "MemberPromote" => membership::promote(cx.world, key, number(&input["ID"])?, now)?,
        "MoveLeader" => membership::move_leader(cx.world, key, asked, number(&input["targetID"])?)?,
        _ => {}
    }
    if operation.starts_with("Member") {
        let mut members = Vec::from_iter(cx.world.etcds.get(key).iter().flat_map(|it| &it.members));
        members.sort_by_key(|it| it.id);
        output["members"] = members.into_iter().map(view).collect();
    }
    crate::wire::drop_nulls(&mut output);
    Ok(output)
}

fn name(cluster: &Cluster, id: u64) -> &str {
    cluster.member(id).map_or("", |it| it.process.as_ref().map_or(&it.peer_url, |it| &it.name))
}

/// A 64-bit number, which the gateway takes as text too.
fn number(value: &Value) -> Result<u64, Refusal> {
    let number = value.as_u64().or_else(|| value.as_str()?.parse().ok());
    number.ok_or(Refusal(3, "invalid value for uint64 type"))
}

fn view(member: &Member) -> Value {
    json!({
        "ID": member.id.to_string(),
        "name": member.process.as_ref().map(|it| &it.name),
        "peerURLs": [member.peer_url],
        "clientURLs": member.process.as_ref().map(|it| [it.client_url()]),
        "isLearner": member.is_learner.then_some(true),
    })
}

fn refused(Refusal(code, words): Refusal) -> Served {
    let status = match code {
        3 | 9 => 400,
        5 => 404,
        7 => 403,
        8 => 429,
        14 => 503,
        _ => 500,
    };
    let body = json!({"error": words, "code": code, "message": words});
    Served::json(status, &body).failing(words.trim_start_matches("etcdserver: "))
}
