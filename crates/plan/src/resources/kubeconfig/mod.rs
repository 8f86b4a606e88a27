//! A Secret in Kedge's own store that holds a cluster's kubeconfig.
//!
//! A token in it is renewed from what the Secret itself says, so that neither an error in the
//! manifest nor a cluster that cannot be read lets it expire.

mod file;

use std::collections::BTreeMap;
use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::{SignedDuration, Timestamp};
use kedge_api::{GroupKind, Object, ObjectKey, OwnerReference};
use serde_json::Value;

pub use self::file::{SignIn, TOKEN_FILE, VALUE, file};
use super::child::SECRET;
use super::eks::Cluster;
use crate::driver::{ApiServer, Token};
use crate::{
    Arn, Change, Code, Observable, Observed, Pending, Phase, Planner, Resource, ResourceId, Step,
    Tags, Verb, owner,
};

/// The annotation that says when the token expires.
pub const EXPIRES: &str = "kedge/token-expires";

/// The annotation of a Secret that was adopted, and still holds what another tool wrote.
const INHERITED: &str = "kedge/awaiting-content";

/// What is left of a token when it is replaced. A mounted Secret can lag by two minutes, and a
/// new leader needs one.
const MARGIN: SignedDuration = SignedDuration::from_mins(7);

/// No token lasts that long, even by the clock of another replica.
const INCREDIBLE: SignedDuration = SignedDuration::from_mins(20);

/// The Secret.
#[derive(Clone, PartialEq)]
pub struct Kubeconfig(pub Object);

impl fmt::Debug for Kubeconfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kubeconfig({})", self.0.key())
    }
}

/// The Secret, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedKubeconfig {
    /// Its `type`, which cannot change once it is made.
    pub r#type: &'static str,
    /// Its labels. Those that others add stay.
    pub labels: Tags,
    /// The object that it belongs to.
    pub owner: OwnerReference,
    /// The cluster's API server.
    pub server: ApiServer,
    /// How its user signs in.
    pub sign_in: SignIn,
}

/// What the driver can do to the Secret. No action holds a token: the driver mints it.
#[derive(Clone, Debug, PartialEq)]
pub enum KubeconfigAction {
    /// Makes it, or brings it into line, with this proof of ownership.
    Write(Box<WantedKubeconfig>, String),
    /// Gives it this proof of ownership.
    Adopt(String),
    /// Takes off all that only Kedge reads.
    Disown,
    /// Replaces its token, if it still has this proof of ownership.
    Renew(String),
    /// Deletes it.
    Delete,
}

impl Kubeconfig {
    /// The Secret with this key, for a cluster. The cluster is on record as its parent, so no edit
    /// of the Secret gets anyone a token for another.
    pub fn id(cluster: &ResourceId, secret: &ObjectKey) -> ResourceId {
        cluster.part::<Self>(&format!("{}/{}", secret.namespace, secret.name))
    }

    /// The Secret that a resource is.
    pub fn key(id: &ResourceId) -> ObjectKey {
        let (namespace, name) = id.name.split_once('/').unwrap_or_default();
        GroupKind::SECRET.key(namespace, name)
    }

    /// The text under one of its keys.
    pub fn file(&self, key: &str) -> Option<String> {
        self.0.secret_text(key)
    }

    /// When its token expires, if it has one of Kedge's.
    pub fn expires(&self) -> Option<Timestamp> {
        self.0.annotation(EXPIRES)?.parse().ok()
    }

    fn token(&self) -> Option<String> {
        self.file(TOKEN_FILE).filter(|token| !token.is_empty())
    }

    fn put(&mut self, files: BTreeMap<&str, String>, token: Option<&Token>, now: Timestamp) {
        let data = self.0.body.entry("data").or_insert(Value::Null);
        files.into_iter().for_each(|(key, text)| data[key] = BASE64_STANDARD.encode(text).into());
        let expires = token.map(|token| (EXPIRES.into(), format!("{:.0}", now + token.lasts)));
        self.0.metadata.annotations.extend(expires);
    }

    fn changes(&self, id: &ResourceId, wanted: &WantedKubeconfig) -> Vec<Change> {
        let metadata = &self.0.metadata;
        let labels = wanted.labels.iter().filter(|(key, to)| metadata.labels.get(*key) != Some(to));
        let mut changes = Vec::from_iter(labels.map(|(key, to)| {
            Change::new(format!("metadata.labels.{key}"), metadata.labels.get(key), to)
        }));
        if !metadata.owner_references.iter().any(|it| wanted.is_owner(it)) {
            changes.push(Change::new("metadata.ownerReferences", (), &wanted.owner.name));
        }
        let token = self.token().filter(|_| self.expires().is_some());
        for (key, text) in wanted.files(id, token.as_deref().unwrap_or("?")) {
            let found = self.file(key);
            if found.as_ref() != Some(&text) || (key == TOKEN_FILE && token.is_none()) {
                changes.push(Change::new(format!("data.{key}"), found.map(|_| SECRET), SECRET));
            }
        }
        changes
    }
}

impl WantedKubeconfig {
    fn files(&self, id: &ResourceId, token: &str) -> BTreeMap<&'static str, String> {
        let cluster = id.parent().map_or("", |cluster| &cluster.name);
        file::files(cluster, &self.server, &self.sign_in, token)
    }

    fn is_owner(&self, other: &OwnerReference) -> bool {
        (&other.kind, &other.uid) == (&self.owner.kind, &self.owner.uid)
    }

    fn step(&self, verb: &str, changes: Vec<Change>, cx: &Planner<Kubeconfig>) -> Step<Action> {
        let action = Action::Write(self.clone().into(), cx.owner.into());
        Step::new(format!("{verb} {}", Kubeconfig::key(cx.id)), action, changes)
    }
}

type Action = KubeconfigAction;

impl KubeconfigAction {
    /// Whether it takes a new token.
    pub fn needs_token(&self) -> bool {
        match self {
            Self::Write(wanted, _) => wanted.sign_in == SignIn::Token,
            action => matches!(action, Self::Renew(_)),
        }
    }

    /// The Secret after the action, with a token that was minted at this time; `None` if there is
    /// none to store.
    pub fn apply(
        &self,
        id: &ResourceId,
        before: Option<Kubeconfig>,
        token: Option<&Token>,
        now: Timestamp,
    ) -> Option<Kubeconfig> {
        let text = token.map_or("", |token| &token.text);
        match self {
            Self::Write(wanted, owner) => {
                let mut secret = before.unwrap_or_else(|| blank(id, wanted.r#type, owner));
                if secret.owner() != Some(owner) {
                    return None;
                }
                let metadata = &mut secret.0.metadata;
                metadata.labels.extend(wanted.labels.clone());
                metadata.annotations.remove(INHERITED);
                if !metadata.owner_references.iter().any(|it| wanted.is_owner(it)) {
                    // Kubernetes refuses a second controller.
                    metadata.owner_references.retain(|it| it.controller != Some(true));
                    metadata.owner_references.push(wanted.owner.clone());
                }
                secret.put(wanted.files(id, text), token, now);
                Some(secret)
            }
            Self::Adopt(owner) => {
                let mut secret = before?;
                secret.0.metadata.annotations.insert(owner::TAG.into(), owner.clone());
                secret.0.metadata.annotations.insert(INHERITED.into(), "true".into());
                Some(secret)
            }
            Self::Disown => {
                let mut secret = before?;
                secret.0.metadata.annotations.retain(|name, _| !name.starts_with("kedge/"));
                Some(secret)
            }
            Self::Renew(owner) => {
                let mut secret = before.filter(|it| it.owner() == Some(owner))?;
                let value = secret.file(VALUE)?.replace(&secret.token()?, text);
                secret.put([(VALUE, value), (TOKEN_FILE, text.into())].into(), token, now);
                Some(secret)
            }
            Self::Delete => None,
        }
    }
}

fn blank(id: &ResourceId, r#type: &str, owner: &str) -> Kubeconfig {
    let mut object = Object::named(&Kubeconfig::key(id), "v1");
    object.metadata.annotations.insert(owner::TAG.into(), owner.into());
    object.body.insert("type".into(), r#type.into());
    Kubeconfig(object)
}

/// Whether the cluster was this object's when last seen. It is not read for this, and where it
/// cannot be read at all, the record has to do.
fn is_cluster_ours(cx: &Planner<Kubeconfig>) -> bool {
    let Some(id) = cx.id.parent().filter(|id| cx.view.declared(id).is_some()) else { return false };
    let observations = &cx.view.model.observations;
    match (observations.last(id), observations.get(id)) {
        (Some(seen), _) => seen.and_then(|it| it.get::<Cluster>()?.owner()) == Some(cx.owner),
        (None, seen) => matches!(seen, Observed::Unknown(why) if why.code() != Code::Observing),
    }
}

impl Observable for Kubeconfig {
    const KIND: &'static str = "kubeconfig-secret";
}

impl Resource for Kubeconfig {
    const NOUN: &'static str = "kubeconfig";
    const SHORT_LIVED: bool = true;
    type Wanted = WantedKubeconfig;
    type Action = KubeconfigAction;

    fn owner(&self) -> Option<&str> {
        self.0.annotation(owner::TAG)
    }

    fn incarnation(&self) -> String {
        self.0.metadata.uid.clone().unwrap_or_default()
    }

    fn arn(&self) -> Option<&Arn> {
        None
    }

    fn phase(&self) -> Phase {
        if self.0.is_deleting() { Phase::Deleting } else { Phase::Live }
    }

    fn create(wanted: &WantedKubeconfig, cx: &mut Planner<Self>) -> Pending<Step<Action>> {
        Ok(wanted.step("create", Vec::new(), cx))
    }

    fn adopt(&self, owner: &str) -> Action {
        Action::Adopt(owner.into())
    }

    fn unmark(&self, cx: &mut Planner<Self>) -> Pending<()> {
        if self.owner().is_some() {
            cx.step(Step::new(
                format!("stop renewing {}", self.0.key()),
                Action::Disown,
                Vec::new(),
            ));
        }
        Ok(())
    }

    fn update(&self, wanted: &WantedKubeconfig, cx: &mut Planner<Self>) -> Pending<()> {
        let changes = self.changes(cx.id, wanted);
        if self.0.annotation(INHERITED).is_some() {
            let step = wanted.step("put Kedge's own credentials into", changes, cx);
            cx.step(Step { verb: Verb::Adopt, ..step });
        } else if !changes.is_empty() {
            cx.step(wanted.step("update", changes, cx));
        }
        Ok(())
    }

    fn renewal(&self, cx: &mut Planner<Self>) -> Option<(Timestamp, Step<Action>)> {
        let (expires, now) = (self.expires()?, cx.view.now());
        let is_ours = self.owner() == Some(cx.owner) && is_cluster_ours(cx);
        let what = format!("renew the token in {}", self.0.key());
        let due = if expires > now + INCREDIBLE { now } else { expires.max(now) - MARGIN };
        // After a start, the cluster may not have had its first read yet.
        if let Some(cluster) = cx.id.parent().filter(|it| cx.view.model.observations.is_put_off(it))
        {
            match due <= now {
                true => cx.view.press_for(cluster),
                false => cx.wake_at(due),
            }
        }
        is_ours.then(|| (due, Step::new(what, Action::Renew(cx.owner.into()), Vec::new())))
    }

    fn delete(&self, _: Option<&Self::Wanted>, _: &mut Planner<Self>) -> Pending<Step<Action>> {
        Ok(Step::new(format!("delete {}", self.0.key()), Action::Delete, Vec::new()))
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &Action) -> Option<Self> {
        let token = Token { text: SECRET.into(), lasts: SignedDuration::ZERO };
        action.apply(id, before, action.needs_token().then_some(&token), Timestamp::UNIX_EPOCH)
    }

    fn at_rest(self) -> Option<Self> {
        (!self.0.is_deleting()).then_some(self)
    }
}
