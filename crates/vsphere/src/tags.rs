//! Tags, which only the REST API has.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use http::{Method, Request, Response, StatusCode, header};
use kedge_plan::{Fault, FaultKind};
use serde_json::{Value, json};

use crate::session::Client;
use crate::soap::{garbled, refused};
use crate::xml::Reference;

const BASE: &str = "/rest/com/vmware/cis";
const TOKEN: &str = "vmware-api-session-id";

impl Client {
    /// The names of an object's tags.
    pub async fn tags_of(&self, object: &Reference) -> Result<Vec<String>, Fault> {
        let path = "/tagging/tag-association?~action=list-attached-tags";
        let ids = self.tagging("ListAttachedTags", path, Some(object)).await?;
        let mut names = Vec::new();
        for id in ids.as_array().into_iter().flatten().filter_map(Value::as_str) {
            names.extend(self.tag_name(id).await?);
        }
        names.sort();
        Ok(names)
    }

    /// The name of the tag with this ID, if there is one.
    pub async fn tag_name(&self, id: &str) -> Result<Option<String>, Fault> {
        match self.tagging("GetTag", &format!("/tagging/tag/id:{}", quoted(id)), None).await {
            Err(fault) if fault.kind == FaultKind::NotFound => Ok(None),
            tag => Ok(tag?["name"].as_str().map(Into::into)),
        }
    }

    /// Attaches a tag. To do so again changes nothing.
    pub async fn attach(&self, id: &str, object: &Reference) -> Result<(), Fault> {
        let path = format!("/tagging/tag-association/id:{}?~action=attach", quoted(id));
        let attached = self.tagging("AttachTag", &path, Some(object)).await;
        let naming =
            |fault: Fault| Fault { message: format!("tag {id}: {}", fault.message), ..fault };
        attached.map(drop).map_err(naming)
    }

    pub async fn stop_tagging(&self, token: &str) -> Result<(), Fault> {
        let request = Request::delete(self.url(&format!("{BASE}/session"))).header(TOKEN, token);
        value("DeleteSession", &self.send("DeleteSession", request, Bytes::new()).await?).map(drop)
    }

    /// Posts a call that is about an object, and gets any other.
    async fn tagging(
        &self,
        operation: &str,
        path: &str,
        object: Option<&Reference>,
    ) -> Result<Value, Fault> {
        let body = object.map(|it| json!({ "object_id": { "id": it.id, "type": it.kind } }));
        let method = if body.is_some() { Method::POST } else { Method::GET };
        let body = Bytes::from(body.map(|it| it.to_string()).unwrap_or_default());
        let request = |token: &str| {
            let request =
                Request::builder().method(&method).uri(self.url(&format!("{BASE}{path}")));
            request.header(TOKEN, token).header(header::CONTENT_TYPE, "application/json")
        };
        let token = self.token(None).await?;
        let mut response = self.send(operation, request(&token), body.clone()).await?;
        if response.status() == StatusCode::UNAUTHORIZED {
            let token = self.token(Some(&token)).await?;
            response = self.send(operation, request(&token), body).await?;
        }
        value(operation, &response)
    }

    /// The token of the shared session, which is opened if there is none but the `expired` one.
    async fn token(&self, expired: Option<&str>) -> Result<String, Fault> {
        const OPERATION: &str = "CreateSession";
        let mut state = self.state.lock().await;
        state.tagging.take_if(|token| Some(token.as_str()) == expired);
        if let Some(token) = &state.tagging {
            return Ok(token.clone());
        }
        self.check_refusal(&state)?;
        let basic = BASE64_STANDARD.encode(format!("{}:{}", self.keys.id, self.keys.secret));
        let request = Request::post(self.url(&format!("{BASE}/session")))
            .header(header::AUTHORIZATION, format!("Basic {basic}"))
            .header(header::CONTENT_LENGTH, 0)
            .header("vmware-use-header-authn", "true");
        let response = self.send(OPERATION, request, Bytes::new()).await?;
        if response.status() == StatusCode::UNAUTHORIZED {
            return Err(self.note_refusal(&mut state));
        }
        let token = value(OPERATION, &response)?;
        let token = token.as_str().ok_or_else(|| garbled(OPERATION))?;
        Ok(state.tagging.insert(token.into()).clone())
    }
}

fn value(operation: &str, response: &Response<Bytes>) -> Result<Value, Fault> {
    if !response.status().is_success() {
        return Err(refused(operation, response.status()));
    }
    if response.body().is_empty() {
        return Ok(Value::Null);
    }
    let answer = serde_json::from_slice::<Value>(response.body());
    Ok(answer.map_err(|_| garbled(operation))?["value"].clone())
}

/// An ID as one segment of a path.
fn quoted(id: &str) -> String {
    String::from_iter(id.bytes().map(|byte| match byte {
        b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'-' | b':' | b'_' => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    }))
}
