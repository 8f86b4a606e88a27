//! The Kubernetes API of a kubeadm cluster, at its endpoint and at each of its servers.

use bytes::Bytes;
use http::{Method, Request};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::store::{self, Store, Stored};
use super::{cluster, controllers, node};
use crate::cloud::Cloud;
use crate::exchange::{Served, Subject, Trouble};
use crate::kubernetes::api::{Answer, Route, refusal};
use crate::kubernetes::{SERVICE, with_inside};
use crate::state::World;
use crate::{Reply, tls};

const ADMINISTRATORS: [&str; 2] = ["system:masters", "kubeadm:cluster-admins"];
const LISTS_OF_STATIC_PODS: [&str; 2] = ["/api/v1/pods", "/api/v1/namespaces/kube-system/pods"];

/// A request, apart from who made it.
pub struct Asked<'a> {
    pub method: &'a Method,
    pub path: &'a str,
    pub query: &'a str,
    pub content_type: &'a str,
    pub body: &'a [u8],
}

/// A path such as `/apis/apps/v1/namespaces/a/daemonsets/b`, in its parts.
struct Target<'a> {
    root: String,
    namespace: Option<&'a str>,
    plural: &'a str,
    name: Option<&'a str>,
}

impl<'a> Target<'a> {
    fn parse(path: &'a str) -> Option<Self> {
        let parts = Vec::from_iter(path.split('/'));
        let (root, rest) = match *parts.get(1)? {
            "api" => parts.split_at_checked(3)?,
            "apis" => parts.split_at_checked(4)?,
            _ => return None,
        };
        let (namespace, plural, name) = match *rest {
            [plural] => (None, plural, None),
            [plural, name] => (None, plural, Some(name)),
            ["namespaces", namespace, plural] => (Some(namespace), plural, None),
            ["namespaces", namespace, plural, name] => (Some(namespace), plural, Some(name)),
            _ => return None,
        };
        Some(Self { root: root.join("/"), namespace, plural, name })
    }
}

impl Cloud {
    /// Answers for the API server at the request's host, if one is up there.
    pub fn kubeadm(&mut self, request: &Request<Bytes>) -> Reply {
        let uri = request.uri();
        let place = format!("{}:{}", uri.host().unwrap_or_default(), uri.port_u16().unwrap_or(443));
        let Some((key, cluster, server)) = cluster::at(&self.world, &place, self.now) else {
            return Reply::Lost;
        };
        if !tls::trusts(request, &cluster.authority) {
            return Reply::Lost;
        }
        let holder = tls::sender(request, &cluster.authority, self.now);
        let content_type = request.headers().get("content-type").and_then(|it| it.to_str().ok());
        let path = percent_encoding::percent_decode_str(uri.path()).decode_utf8_lossy();
        let asked = Asked {
            method: request.method(),
            path: &path,
            query: uri.query().unwrap_or_default(),
            content_type: content_type.unwrap_or_default(),
            body: request.body(),
        };
        let (key, version) = (key.to_owned(), server.version.clone());
        let subject = asked.subject(&cluster.name, place);
        let refuse = |trouble| {
            served(Err(match trouble {
                Trouble::Throttled => refusal(429, "Too many requests, please try again later."),
                Trouble::Failed => refusal(500, "Internal error occurred"),
                Trouble::Denied => refusal(403, "the request is forbidden"),
            }))
        };
        self.exchange(subject, refuse, |cx| match (asked.path, holder) {
            ("/healthz" | "/livez" | "/readyz", _) => Served::new(200, "text/plain", "ok"),
            ("/version", _) => {
                let minor = super::minor(&version).unwrap_or_default().to_string();
                served(Ok(json!({"major": "1", "minor": minor, "gitVersion": version})))
            }
            (_, None) => served(Err(refusal(401, "Unauthorized"))),
            (_, Some(it)) if !it.groups.iter().any(|it| ADMINISTRATORS.contains(&it.as_str())) => {
                served(Err(refusal(
                    403,
                    format!("User {:?} cannot {}", it.name, cx.call.operation),
                )))
            }
            _ => served(asked.run(cx.world, &key, cx.call.time)),
        })
    }
}

fn served(answer: Answer) -> Served {
    match answer {
        Ok(body) => Served::json(200, &body),
        Err(it) => Served::json(it.code, &it.render()).failing(it.reason()),
    }
}

impl Asked<'_> {
    /// Nodes, pods and the budgets of users are the same as in an EKS cluster.
    fn route(&self) -> Option<Route> {
        let is_shared = |part: &str| match part {
            "poddisruptionbudgets" => !self.path.contains("/kube-system/"),
            _ => part == "nodes" || part == "pods",
        };
        let is_shared = self.path.split('/').any(is_shared);
        is_shared.then(|| Route::parse(self.method, self.path, self.query))?
    }

    fn parameter(&self, name: &str) -> Option<String> {
        let mut pairs = form_urlencoded::parse(self.query.as_bytes());
        pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }

    fn is_apply(&self) -> bool {
        self.content_type.starts_with("application/apply-patch")
    }

    fn is_dry_run(&self) -> bool {
        self.parameter("dryRun").is_some()
    }

    fn subject(&self, cluster: &str, server: String) -> Subject {
        let target = Target::parse(self.path);
        let name = target.as_ref().and_then(|it| it.name);
        let verb = match (self.method.as_str(), &target) {
            ("GET", Some(Target { name: None, .. })) => "List",
            ("POST", _) => "Create",
            ("PUT", _) => "Update",
            ("PATCH", _) if self.is_apply() => "Apply",
            ("PATCH", _) => "Patch",
            ("DELETE", _) => "Delete",
            _ => "Get",
        };
        let kind = kind(target.as_ref().map_or(self.path.trim_matches('/'), |it| it.plural));
        let (operation, name) = match self.route() {
            Some(route) => (route.operation(), json!(route.name)),
            None => (format!("{verb}{kind}{}", if verb == "List" { "s" } else { "" }), json!(name)),
        };
        Subject {
            service: SERVICE,
            server,
            operation,
            resource: cluster.to_owned(),
            mutating: self.method != Method::GET && !self.is_dry_run(),
            parameters: json!({"name": name}),
        }
    }

    /// Carries it out for an administrator of the cluster with this key.
    pub fn run(&self, world: &mut World, cluster: &str, now: Timestamp) -> Answer {
        let mut answer = match self.route() {
            Some(route) => {
                with_inside(world, cluster, now, |it, nodes| route.run(it, self.body, nodes))
            }
            None => self.run_in(Store { world, cluster, now }),
        }?;
        if self.is_dry_run() {
            world.roll_back();
        }
        let is_last_page = answer["metadata"]["continue"].is_null();
        if let Some(Value::Array(items)) = answer.get_mut("items") {
            if is_last_page && LISTS_OF_STATIC_PODS.contains(&self.path) {
                let node = self.parameter("fieldSelector");
                let node = node.as_deref().and_then(|it| it.strip_prefix("spec.nodeName="));
                items.extend(node::static_pods(world, cluster, node, now));
            }
            if let Some(selector) = self.parameter("labelSelector") {
                items.retain(|it| selects(&selector, &it["metadata"]["labels"]));
            }
        }
        Ok(answer)
    }

    fn run_in(&self, mut store: Store) -> Answer {
        let unknown = || refusal(404, "the server could not find the requested resource");
        let target = Target::parse(self.path).ok_or_else(unknown)?;
        let mut body = serde_json::from_slice(self.body).ok();
        if body.is_none() && self.is_apply() {
            body = serde_saphyr::from_str(&String::from_utf8_lossy(self.body)).ok();
        }
        let (body, path): (Value, _) = (body.unwrap_or_default(), self.path);
        let Store { cluster, now, .. } = store;
        let view = |world: &World, it: &Stored| controllers::with_status(world, cluster, it, now);
        match (self.method.as_str(), target.name) {
            ("GET", Some(_)) => {
                let stored = store.world.objects.get(&format!("{cluster}{path}"));
                stored.map(|it| view(store.world, it)).ok_or_else(|| store::missing(path))
            }
            ("GET", None) => {
                let prefix = if target.namespace.is_some() { path } else { &target.root };
                let all = store.world.objects.entries(&format!("{cluster}{prefix}/"));
                let all = all.filter(|(key, _)| key.rsplit('/').nth(1) == Some(target.plural));
                let items = Vec::from_iter(all.map(|(_, it)| view(store.world, it)));
                let kind = format!("{}List", kind(target.plural));
                Ok(json!({"kind": kind, "metadata": {}, "items": items}))
            }
            ("DELETE", Some(_)) => store.delete(path, &body),
            _ if !body["metadata"].is_object() && body.get("metadata").is_some()
                || !body.is_object() =>
            {
                Err(refusal(400, "the body is not an object"))
            }
            ("POST", None) => store.create(path, body),
            ("PUT", Some(_)) => store.update(path, body),
            ("PATCH", Some(_)) if self.is_apply() => {
                let force = self.parameter("force").is_some_and(|it| it == "true");
                store.apply(path, body, &self.parameter("fieldManager").unwrap_or_default(), force)
            }
            ("PATCH", Some(_)) => store.patch(path, &body, self.content_type.contains("strategic")),
            _ => Err(unknown()),
        }
    }
}

/// Whether labels meet a selector of the terms `a`, `!a`, `a=b` and `a!=b`.
fn selects(selector: &str, labels: &Value) -> bool {
    selector.split(',').all(|term| match (term.split_once("!="), term.split_once('=')) {
        (Some((key, value)), _) => labels[key] != value,
        (_, Some((key, value))) => labels[key] == value.trim_start_matches('='),
        _ => labels[term.trim_start_matches('!')].is_null() == term.starts_with('!'),
    })
}

/// The kind that a plural stands for, as far as the log needs it.
fn kind(plural: &str) -> String {
    const COMPOUNDS: [&str; 6] = [
        "ConfigMap",
        "DaemonSet",
        "ServiceAccount",
        "ClusterRole",
        "ClusterRoleBinding",
        "RoleBinding",
    ];
    let singular = plural.strip_suffix('s').unwrap_or(plural);
    let known = COMPOUNDS.into_iter().find(|it| it.eq_ignore_ascii_case(singular));
    let mut kind = known.unwrap_or(singular).to_owned();
    kind.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    kind
}
