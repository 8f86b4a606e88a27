//! A stand-in for the Kubernetes API of each cluster that is up.
//!
//! It signs callers in as EKS does, and holds the few kinds that a cluster manager touches. It has
//! no RBAC: whoever is not an administrator may do nothing.

pub mod api;
mod auth;
mod control;
mod inside;
pub mod nodes;
mod pods;
mod token;

use bytes::Bytes;
use http::{Method, Request, Response, StatusCode};
use jiff::Timestamp;
use serde_json::{Value, json};

use self::api::{Answer, Route, refusal};
pub use self::control::{Node, Workloads};
pub use self::inside::Inside;
use self::nodes::Nodes;
use self::token::Token;
use crate::cloud::{Cloud, on_the_wire};
use crate::state::World;
use crate::{Call, Effect, Outcome, Reply, kubeadm};

/// The service that calls to a cluster are logged under, and that faults select them by.
pub const SERVICE: &str = "kubernetes";

/// Where a server has each cluster, under its ID. In process, that is in the name of the host.
pub const PREFIX: &str = "/_kubernetes/";

/// The ID of the cluster that a request is for, and its path there.
pub fn addressee(request: &Request<Bytes>) -> Option<(&str, &str)> {
    let uri = request.uri();
    match uri.path().strip_prefix(PREFIX) {
        Some(rest) => rest.split_at_checked(rest.find('/')?),
        None if uri.path().starts_with("/api") => {
            Some((uri.host()?.split('.').next()?, uri.path()))
        }
        None => None,
    }
}

impl Cloud {
    /// Answers a request to the cluster with this ID. Where there is none, nobody does.
    pub fn kubernetes(&mut self, id: &str, path: &str, request: &Request<Bytes>) -> Reply {
        let Some(key) = self.behind_endpoint(id) else { return Reply::Lost };
        let query = request.uri().query().unwrap_or_default();
        let Some(route) = Route::parse(request.method(), path, query) else {
            return respond(Err(refusal(404, "the server could not find the requested resource")));
        };
        let bearer = request.headers().get("authorization").and_then(|it| it.to_str().ok());
        let token = bearer.and_then(|it| Token::parse(it.strip_prefix("Bearer ")?));
        let mut call = self.call_to(&key, &route, token.as_ref());

        let effect = self.faults.strike(&call, |effect| on_the_wire(effect, &call));
        let failure = || Err(refusal(500, "Internal error occurred"));
        let answer = match effect {
            Some(Effect::LoseRequest | Effect::Hang) => None,
            Some(Effect::Throttle | Effect::TooManyRequests) => {
                Some(Err(refusal(429, "Too many requests, please try again later.")))
            }
            Some(Effect::ErrorBefore) => Some(failure()),
            _ => Some(match token.and_then(|token| self.sign_in(&key, &token)) {
                None => Err(refusal(401, "Unauthorized")),
                Some(user) if !user.is_admin() || effect == Some(Effect::AccessDenied) => {
                    Err(refusal(403, format!("User {:?} cannot {}", user.name, call.operation)))
                }
                Some(_) => self.run_inside(&key, &route, request.body()),
            }),
        };
        let answer = match effect {
            Some(Effect::LoseReply) => None,
            Some(Effect::ErrorAfter) => Some(failure()),
            _ => answer,
        };
        call.outcome = match &answer {
            Some(Ok(_)) => Outcome::Ok,
            Some(Err(refusal)) => Outcome::Error(refusal.reason().into()),
            None => Outcome::Lost,
        };
        self.log.record(call, self.config.call_log_limit);
        match answer {
            Some(answer) => respond(answer),
            None if effect == Some(Effect::Hang) => Reply::Hang,
            None => Reply::Lost,
        }
    }

    /// Carries out a request such as `GET /api/v1/nodes` for the administrator of a cluster.
    pub fn administer(&mut self, cluster: &str, request: &str, body: &Value) -> Option<Value> {
        let key = self.named(cluster)?;
        let (method, path) = request.split_once(' ')?;
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        let (method, body) = (&Method::try_from(method).ok()?, body.to_string());
        if kubeadm::is_key(&key) {
            let asked =
                kubeadm::Asked { method, path, query, content_type: "", body: body.as_bytes() };
            let answer = asked.run(&mut self.world, &key, self.now);
            return self.commit(self.now).ok().and(answer.ok());
        }
        self.run_inside(&key, &Route::parse(method, path, query)?, body.as_bytes()).ok()
    }

    /// The key of the EKS or kubeadm cluster of this name, if it is up.
    fn named(&mut self, name: &str) -> Option<String> {
        let eks = self.running(|it| it.name == name);
        eks.or_else(|| kubeadm::named(&self.world, name, self.now))
    }

    /// The `status` of a TokenReview.
    pub fn review(&mut self, cluster: &str, token: &str) -> Value {
        let key = self.running(|it| it.name == cluster);
        match key.zip(Token::parse(token)).and_then(|(key, token)| self.sign_in(&key, &token)) {
            Some(user) => {
                json!({"authenticated": true, "user": {"username": user.name, "groups": user.groups}})
            }
            None => json!({"authenticated": false}),
        }
    }

    /// The key of the cluster with this ID, if it is up. Only the first call searches the world.
    fn behind_endpoint(&mut self, id: &str) -> Option<String> {
        let is_it = |cluster: &crate::eks::Cluster| cluster.id.eq_ignore_ascii_case(id);
        if !self.endpoints.contains_key(id) {
            let key = self.running(is_it)?;
            self.endpoints.insert(id.to_owned(), key);
        }
        self.catch_up().ok()?;
        let key = self.endpoints.get(id)?;
        self.world.clusters.get(key).filter(|it| is_it(it) && it.has_api_server())?;
        Some(key.clone())
    }

    /// The key of the first such cluster that has an API server.
    fn running(&mut self, is_it: impl Fn(&crate::eks::Cluster) -> bool) -> Option<String> {
        self.catch_up().ok()?;
        let mut clusters = self.world.clusters.entries("");
        clusters.find(|(_, it)| is_it(it) && it.has_api_server()).map(|(key, _)| key.clone())
    }

    fn sign_in(&self, key: &str, token: &Token) -> Option<auth::User> {
        let now = self.config.signers_clock.as_ref().map_or(self.now, |clock| clock());
        auth::sign_in(&self.world, key, token, now)
    }

    fn run_inside(&mut self, key: &str, route: &Route, body: &[u8]) -> Answer {
        self.change_inside(key, |inside, nodes| route.run(inside, body, nodes))
    }

    fn change_inside(
        &mut self,
        key: &str,
        change: impl FnOnce(&mut Inside, &Nodes) -> Answer,
    ) -> Answer {
        let answer = with_inside(&mut self.world, key, self.now, change);
        self.commit(self.now).map_err(|error| refusal(500, error.to_string()))?;
        answer
    }

    fn call_to(&self, key: &str, route: &Route, token: Option<&Token>) -> Call {
        let mut parts = key.splitn(3, '/').map(str::to_owned);
        let [account, region, resource] = [(); 3].map(|()| parts.next().unwrap_or_default());
        Call {
            seq: self.log.next_seq(),
            time: self.now,
            access_key: token.map(|token| token.access_key.clone()).unwrap_or_default(),
            service: SERVICE.to_owned(),
            operation: route.operation(),
            mutating: route.is_mutating(),
            parameters: json!({"name": route.name}),
            outcome: Outcome::Lost,
            account,
            region,
            resource,
        }
    }
}

/// Works on the Nodes and pods of the cluster with this key, once they have caught up.
pub fn with_inside(
    world: &mut World,
    key: &str,
    now: Timestamp,
    change: impl FnOnce(&mut Inside, &Nodes) -> Answer,
) -> Answer {
    let mut inside = Inside::of(world, key);
    let nodes = Nodes { world, key, now };
    pods::catch_up(&mut inside, &nodes);
    let answer = change(&mut inside, &nodes);
    if world.insides.get(key) != Some(&inside) {
        world.insides.insert(key.to_owned(), inside);
    }
    answer
}

fn respond(answer: Answer) -> Reply {
    let (code, body) = answer.map_or_else(|it| (it.code, it.render()), |body| (200, body));
    let mut response = Response::new(Bytes::from(body.to_string()));
    *response.status_mut() = StatusCode::from_u16(code).unwrap_or(StatusCode::BAD_REQUEST);
    response
        .headers_mut()
        .insert("content-type", http::HeaderValue::from_static("application/json"));
    Reply::Response(response)
}
