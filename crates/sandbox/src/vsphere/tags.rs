//! The tag API, which has sessions of its own.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use http::Request;
use serde_json::{Value, json};

use super::{SERVICE, key, session};
use crate::cloud::Cloud;
use crate::context::Context;
use crate::exchange::{Served, Subject, Trouble};
use crate::{Reply, entropy};

/// A status, and the name of the error.
type Refusal = (u16, &'static str);

const NOT_FOUND: Refusal = (404, "not_found");
const STRANGER: Refusal = (401, "unauthenticated");
const FORBIDDEN: Refusal = (403, "unauthorized");

/// The ID of the tag of this name.
pub fn id(name: &str) -> String {
    format!("urn:vmomi:InventoryServiceTag:{}:GLOBAL", entropy::uuid(name))
}

impl Cloud {
    pub(super) fn tags(&mut self, server: &str, request: &Request<Bytes>) -> Reply {
        let path = percent_encoding::percent_decode_str(request.uri().path()).decode_utf8_lossy();
        let path = path.trim_start_matches("/rest/com/vmware/cis");
        let (path, tag) = path.split_once("/id:").unwrap_or((path, ""));
        let operation = match (request.method().as_str(), path, request.uri().query()) {
            ("POST", "/session", None) => "CreateSession",
            ("DELETE", "/session", None) => "DeleteSession",
            ("GET", "/tagging/tag", None) => "GetTag",
            ("POST", "/tagging/tag-association", Some("~action=attach")) => "AttachTag",
            ("POST", "/tagging/tag-association", Some("~action=list-attached-tags")) => {
                "ListAttachedTags"
            }
            _ => return Reply::Response(refused(NOT_FOUND).response),
        };
        let body: Value = serde_json::from_slice(request.body()).unwrap_or_default();
        let machine = key(server, body["object_id"]["id"].as_str().unwrap_or_default());
        let subject = Subject {
            service: SERVICE,
            server: server.to_owned(),
            operation: operation.to_owned(),
            resource: self
                .world
                .machines
                .get(&machine)
                .map(|it| it.name.clone())
                .unwrap_or_default(),
            mutating: operation == "AttachTag",
            parameters: json!({"tag": tag}),
        };
        let refuse = |trouble| {
            refused(match trouble {
                Trouble::Throttled => (503, "service_unavailable"),
                Trouble::Failed => (500, "internal_server_error"),
                Trouble::Denied => FORBIDDEN,
            })
        };
        self.exchange(subject, refuse, |cx| {
            run(cx, request, tag, &machine)
                .map_or_else(refused, |it| Served::json(200, &json!({"value": it})))
        })
    }
}

fn run(
    cx: &mut Context,
    request: &Request<Bytes>,
    tag: &str,
    machine: &str,
) -> Result<Value, Refusal> {
    let header =
        |name| request.headers().get(name).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let call = cx.call;
    if call.operation == "CreateSession" {
        let basic = BASE64_STANDARD.decode(header("authorization").trim_start_matches("Basic "));
        let basic = String::from_utf8(basic.unwrap_or_default()).unwrap_or_default();
        let (user, password) = basic.split_once(':').ok_or(STRANGER)?;
        return session::open(cx, user, password, false).map(Value::from).ok_or(STRANGER);
    }
    let id = header("vmware-api-session-id");
    session::resume(cx, id, false).ok_or(STRANGER)?;
    let server = cx.world.vcenters.get(&call.account).ok_or(NOT_FOUND)?;
    let name = server.tags.get(tag).ok_or(NOT_FOUND);
    match call.operation.as_str() {
        "GetTag" => return Ok(json!({"id": tag, "name": name?})),
        "ListAttachedTags" => {
            return Ok(json!(cx.world.machines.get(machine).ok_or(NOT_FOUND)?.tags));
        }
        "AttachTag" if server.denied.contains("InventoryService.Tagging.AttachTag") => {
            return Err(FORBIDDEN);
        }
        "AttachTag" => {
            name?;
            cx.world.machines.get_mut(machine).ok_or(NOT_FOUND)?.tags.insert(tag.to_owned());
        }
        _ => session::close(cx, id),
    }
    Ok(Value::Null)
}

fn refused((status, name): Refusal) -> Served {
    let body =
        json!({"type": format!("com.vmware.vapi.std.errors.{name}"), "value": {"messages": []}});
    Served::json(status, &body).failing(name)
}
