//! The sandbox over HTTP, with its control API.

use std::io;
use std::net::Ipv4Addr;
use std::num::NonZeroU16;

use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post};
use axum::{Json, Router};
use bytes::Bytes;
use http::request::Parts;
use http::{Request, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::{Existing, Fault, Reply, Sandbox, eks};

type Shared = State<Sandbox>;
type Refusal = (StatusCode, String);

/// Serves the AWS APIs, and the control API under `/_sandbox/`, until the future is dropped.
pub async fn serve(sandbox: Sandbox, listener: TcpListener) -> io::Result<()> {
    let mut address = listener.local_addr()?;
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    sandbox.set_served_at(format!("http://{address}"));
    let router = Router::new()
        .route("/_sandbox/token-review/{cluster}", post(review))
        .route("/_sandbox/calls", get(calls))
        .route("/_sandbox/world", get(async |State(it): Shared| Json(it.world())))
        .route("/_sandbox/resources", get(async |State(it): Shared| Json(it.resources())))
        .route("/_sandbox/instances", get(async |State(it): Shared| Json(it.instances())))
        .route("/_sandbox/instances/{id}/{deed}", post(disturb))
        .route("/_sandbox/faults", post(inject).delete(clear_faults))
        .route("/_sandbox/assume", post(declare).get(async |State(it): Shared| Json(it.assumed())))
        .route("/_sandbox/delays", get(async || Json(eks::delays())))
        .route("/_sandbox/haste/{factor}", post(hasten))
        .route("/_sandbox/{*unknown}", any(StatusCode::NOT_FOUND))
        .fallback(aws)
        .with_state(sandbox);
    axum::serve(listener, router).await
}

async fn aws(State(sandbox): Shared, parts: Parts, body: Bytes) -> Response {
    match sandbox.handle(Request::from_parts(parts, body)) {
        Reply::Response(response) => response.map(Body::from),
        Reply::Hang => std::future::pending().await,
        Reply::Lost => {
            // A body that fails at once makes hyper close the connection before it sends the head.
            let failure = Err::<Bytes, _>(io::Error::from(io::ErrorKind::ConnectionAborted));
            Response::new(Body::from_stream(futures::stream::iter([failure])))
        }
    }
}

/// The webhook of a real API server that stands for a cluster.
async fn review(
    State(sandbox): Shared,
    Path(cluster): Path<String>,
    Json(asked): Json<Value>,
) -> Json<Value> {
    let status = sandbox.review(&cluster, asked["spec"]["token"].as_str().unwrap_or_default());
    Json(json!({"apiVersion": asked["apiVersion"], "kind": "TokenReview", "status": status}))
}

#[derive(Deserialize)]
struct Since {
    #[serde(default)]
    after: u64,
}

async fn calls(State(sandbox): Shared, Query(since): Query<Since>) -> impl IntoResponse {
    Json(sandbox.calls_after(since.after))
}

async fn disturb(State(sandbox): Shared, Path((id, deed)): Path<(String, String)>) -> StatusCode {
    let done = match deed.as_str() {
        "stop" => sandbox.stop_instance(&id),
        "terminate" => sandbox.terminate_instance(&id),
        _ => false,
    };
    if done { StatusCode::NO_CONTENT } else { StatusCode::NOT_FOUND }
}

async fn hasten(State(sandbox): Shared, Path(factor): Path<NonZeroU16>) -> StatusCode {
    sandbox.lock().config.haste = factor;
    StatusCode::NO_CONTENT
}

async fn inject(State(sandbox): Shared, body: Bytes) -> Result<StatusCode, Refusal> {
    let faults: Vec<Fault> = one_or_many(&body)?;
    if faults.iter().filter_map(|it| it.probability).any(|chance| !(0.0..=1.0).contains(&chance)) {
        return Err(refusal("probability must be from 0 to 1"));
    }
    faults.into_iter().for_each(|fault| sandbox.inject(fault));
    Ok(StatusCode::NO_CONTENT)
}

async fn clear_faults(State(sandbox): Shared) -> StatusCode {
    sandbox.clear_faults();
    StatusCode::NO_CONTENT
}

async fn declare(State(sandbox): Shared, body: Bytes) -> Result<StatusCode, Refusal> {
    for existing in one_or_many::<Existing>(&body)? {
        sandbox.declare(existing).map_err(refusal)?;
    }
    Ok(StatusCode::NO_CONTENT)
}

fn one_or_many<T: DeserializeOwned>(body: &[u8]) -> Result<Vec<T>, Refusal> {
    let items = match serde_json::from_slice(body).map_err(refusal)? {
        Value::Array(items) => items,
        item => vec![item],
    };
    items.into_iter().map(|item| serde_json::from_value(item).map_err(refusal)).collect()
}

fn refusal(reason: impl std::fmt::Display) -> Refusal {
    (StatusCode::BAD_REQUEST, format!("{reason}\n"))
}
