//! Each request's verb and object, with the API server's rules on versions.

use http::Method;
use serde_json::{Value, json};

use super::{Inside, Nodes, pods};

pub const CONFIG_MAPS: &str = "/api/v1/namespaces/kube-system/configmaps";
pub const DAEMON_SETS: &str = "/apis/apps/v1/namespaces/kube-system/daemonsets";
pub const SERVICE_ACCOUNTS: &str = "/api/v1/namespaces/kube-system/serviceaccounts";
pub const ROLES: &str = "/apis/rbac.authorization.k8s.io/v1/clusterroles";
pub const BINDINGS: &str = "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings";
const ENI_CONFIGS: &str = "/apis/crd.k8s.amazonaws.com/v1alpha1/eniconfigs";
const NODES: &str = "/api/v1/nodes";
const ALL_PODS: &str = "/api/v1/pods";
const BUDGET: &str = "PodDisruptionBudget";

const KINDS: [(&str, &str); 7] = [
    (CONFIG_MAPS, "ConfigMap"),
    (DAEMON_SETS, "DaemonSet"),
    (SERVICE_ACCOUNTS, "ServiceAccount"),
    (ROLES, "ClusterRole"),
    (BINDINGS, "ClusterRoleBinding"),
    (ENI_CONFIGS, "ENIConfig"),
    (NODES, "Node"),
];

/// A server may give fewer items than were asked for.
const LONGEST_PAGE: usize = 50;

pub type Answer = Result<Value, Refusal>;

pub struct Refusal {
    pub code: u16,
    message: String,
}

pub fn refusal(code: u16, message: impl Into<String>) -> Refusal {
    Refusal { code, message: message.into() }
}

/// A text field of an object's metadata.
pub fn field<'a>(object: &'a Value, name: &str) -> &'a str {
    object["metadata"][name].as_str().unwrap_or_default()
}

/// Refuses a write that is meant for an object of another UID, or for another version of it.
pub fn check_preconditions(object: &Value, wanted: &Value) -> Result<(), Refusal> {
    let differs = |name: &&str| wanted[name].as_str().is_some_and(|it| it != field(object, name));
    match ["uid", "resourceVersion"].into_iter().find(differs) {
        Some(name) => Err(refusal(409, format!("the object has another {name}"))),
        None => Ok(()),
    }
}

impl Refusal {
    pub fn reason(&self) -> &'static str {
        match self.code {
            401 => "Unauthorized",
            403 => "Forbidden",
            404 => "NotFound",
            409 => "Conflict",
            422 => "Invalid",
            429 => "TooManyRequests",
            500 => "InternalError",
            _ => "BadRequest",
        }
    }

    pub fn render(&self) -> Value {
        let (code, message, reason) = (self.code, &self.message, self.reason());
        json!({"apiVersion": "v1", "kind": "Status", "status": "Failure",
            "code": code, "reason": reason, "message": message})
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verb {
    Get,
    List,
    Create,
    Update,
    Patch,
    Delete,
    Evict,
}

/// A request that was understood.
pub struct Route {
    verb: Verb,
    collection: String,
    kind: &'static str,
    /// The object's; for a list, that of the first one on the page.
    pub name: String,
    /// The Node that a list of pods is narrowed to.
    on_node: Option<String>,
    limit: usize,
}

/// The kind of the objects in a collection.
fn kind_in(path: &str) -> Option<&'static str> {
    match Vec::from_iter(path.split('/'))[1..] {
        ["api", "v1", "pods"] | ["api", "v1", "namespaces", _, "pods"] => Some("Pod"),
        ["apis", "policy", "v1", "namespaces", _, "poddisruptionbudgets"] => Some(BUDGET),
        _ => KINDS.into_iter().find(|(collection, _)| *collection == path).map(|(_, kind)| kind),
    }
}

impl Route {
    pub fn parse(method: &Method, path: &str, query: &str) -> Option<Self> {
        let evicted = path.strip_suffix("/eviction");
        let path = evicted.unwrap_or(path);
        let (collection, name) = match kind_in(path) {
            Some(_) => (path, None),
            None => path.rsplit_once('/').map(|(path, name)| (path, Some(name)))?,
        };
        let kind = kind_in(collection)?;
        let verb = match (method.as_str(), name, kind) {
            ("POST", Some(_), "Pod") if evicted.is_some() => Verb::Evict,
            _ if evicted.is_some() => return None,
            ("GET", None, _) => Verb::List,
            ("GET", ..) => Verb::Get,
            ("DELETE", Some(_), _) => Verb::Delete,
            ("PATCH", Some(_), "Node") => Verb::Patch,
            (.., "Node") => return None,
            ("POST", None, _) => Verb::Create,
            ("PUT", Some(_), _) => Verb::Update,
            _ => return None,
        };
        let parameter = |name: &str| {
            let mut pairs = form_urlencoded::parse(query.as_bytes());
            pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
        };
        let name = name.map(str::to_owned).or_else(|| parameter("continue")).unwrap_or_default();
        let limit = parameter("limit").and_then(|it| it.parse::<usize>().ok()).filter(|it| *it > 0);
        let limit = limit.map_or(usize::MAX, |limit| limit.min(LONGEST_PAGE));
        let on_node = match parameter("fieldSelector") {
            Some(selector) => Some(selector.strip_prefix("spec.nodeName=")?.to_owned()),
            None => None,
        };
        Some(Self { verb, collection: collection.into(), kind, name, on_node, limit })
    }

    /// Such as `UpdateConfigMap` or `ListNodes`.
    pub fn operation(&self) -> String {
        format!("{:?}{}{}", self.verb, self.kind, if self.verb == Verb::List { "s" } else { "" })
    }

    pub fn is_mutating(&self) -> bool {
        !matches!(self.verb, Verb::Get | Verb::List)
    }

    pub fn run(&self, inside: &mut Inside, body: &[u8], nodes: &Nodes) -> Answer {
        let Self { verb, collection, kind, name, .. } = self;
        // The CNI brings the definition with it.
        if collection == ENI_CONFIGS && !inside.has_had_cni {
            return Err(refusal(404, "the server could not find the requested resource"));
        }
        let missing = || refusal(404, format!("{kind} {name:?} not found"));
        let object: Value = serde_json::from_slice(body).unwrap_or_default();
        let node = |inside: &Inside| nodes.get(inside, name).ok_or_else(missing);
        match verb {
            Verb::List if collection == NODES => Ok(self.page(nodes.all(inside))),
            Verb::Get if collection == NODES => node(inside),
            Verb::Delete if collection == NODES => Nodes::delete(node(inside)?, &object, inside),
            Verb::Patch => Nodes::patch(node(inside)?, &object, inside),
            Verb::Evict => {
                let pod = inside.get(collection, name).cloned().ok_or_else(missing)?;
                pods::evict(pod, &object, inside, nodes.now)
            }
            Verb::List if collection == ALL_PODS => Ok(self.page(inside.everywhere("pods"))),
            Verb::List => Ok(self.page(inside.all(collection))),
            Verb::Get => inside.get(collection, name).cloned().ok_or_else(missing),
            Verb::Delete => inside.remove(collection, name).ok_or_else(missing),
            Verb::Create | Verb::Update => {
                let named = object["metadata"]["name"].as_str().filter(|_| object["kind"] == *kind);
                let named = named.filter(|it| *verb == Verb::Create || it == name);
                let named =
                    named.ok_or_else(|| refusal(400, format!("the body is not that {kind}")))?;
                let version = &object["metadata"]["resourceVersion"];
                match (verb, inside.get(collection, named)) {
                    (Verb::Update, None) => Err(missing()),
                    (Verb::Create, Some(_)) => {
                        Err(refusal(409, format!("{named:?} already exists")))
                    }
                    (_, Some(stored))
                        if !version.is_null()
                            && *version != stored["metadata"]["resourceVersion"] =>
                    {
                        Err(refusal(409, "the object has been modified"))
                    }
                    _ => Ok(inside.put(collection, object.clone())),
                }
            }
        }
    }

    fn page(&self, mut items: Vec<Value>) -> Value {
        let name = |item: &Value| format!("{}/{}", field(item, "namespace"), field(item, "name"));
        items.retain(|it| self.on_node.as_ref().is_none_or(|node| it["spec"]["nodeName"] == *node));
        items.sort_by_cached_key(name);
        items.retain(|item| name(item) >= self.name);
        let next = items.get(self.limit).map(name);
        items.truncate(self.limit);
        let mut page =
            json!({"kind": format!("{}List", self.kind), "metadata": {"continue": next}});
        page["items"] = items.into();
        page
    }
}
