//! The objects of a cluster, of any kind, and the ways to write them.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Step, fields};
use crate::entropy;
use crate::kubernetes::api::{Answer, Refusal, check_preconditions, field, refusal};
use crate::state::{Row, World};

pub const SECRETS: &str = "/api/v1/namespaces/kube-system/secrets";
pub const DEPLOYMENTS: &str = "/apis/apps/v1/namespaces/kube-system/deployments";
pub const NAMESPACES: &str = "/api/v1/namespaces";

/// How long the pods of a workload take to start.
pub const ROLLOUT: SignedDuration = SignedDuration::from_secs(20);

/// An object, under the key of its cluster and its path.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stored {
    pub object: Value,
    /// When its spec last changed.
    pub changed: Timestamp,
    /// What each manager last applied.
    applied: BTreeMap<String, Value>,
}

impl Row for Stored {}

/// The objects of one cluster.
pub struct Store<'a> {
    pub world: &'a mut World,
    pub cluster: &'a str,
    pub now: Timestamp,
}

/// The object at a path in a cluster.
pub fn get<'a>(world: &'a World, cluster: &str, path: &str) -> Option<&'a Value> {
    world.objects.get(&format!("{cluster}{path}")).map(|it| &it.object)
}

/// A value of a Secret, as text.
pub fn secret_text(secret: &Value, key: &str) -> Option<String> {
    String::from_utf8(BASE64_STANDARD.decode(secret["data"][key].as_str()?).ok()?).ok()
}

/// When a bootstrap token ends.
pub fn expiry(secret: &Value) -> Option<Timestamp> {
    let is_token = secret["type"] == "bootstrap.kubernetes.io/token";
    secret_text(secret, "expiration").filter(|_| is_token)?.parse().ok()
}

impl Store<'_> {
    fn stored(&self, path: &str) -> Option<&Stored> {
        self.world.objects.get(&format!("{}{path}", self.cluster))
    }

    fn existing(&self, path: &str) -> Result<Stored, Refusal> {
        self.stored(path).cloned().ok_or_else(|| missing(path))
    }

    pub fn create(&mut self, collection: &str, object: Value) -> Answer {
        let path = format!("{collection}/{}", field(&object, "name"));
        match self.stored(&path) {
            Some(_) => Err(refusal(409, format!("{:?} already exists", field(&object, "name")))),
            None => self.write(&path, object, BTreeMap::new()),
        }
    }

    pub fn update(&mut self, path: &str, object: Value) -> Answer {
        let stored = self.existing(path)?;
        check_preconditions(&stored.object, &object["metadata"])?;
        self.write(path, object, stored.applied)
    }

    /// A merge patch. A strategic one merges lists by the names of their items.
    pub fn patch(&mut self, path: &str, patch: &Value, is_strategic: bool) -> Answer {
        let Stored { mut object, applied, .. } = self.existing(path)?;
        check_preconditions(&object, &patch["metadata"])?;
        fields::merge(&mut object, patch, is_strategic);
        self.write(path, object, applied)
    }

    /// Server-side apply.
    pub fn apply(&mut self, path: &str, wanted: Value, manager: &str, force: bool) -> Answer {
        if manager.is_empty() {
            return Err(refusal(422, "fieldManager: Required value: is required for apply patch"));
        }
        let stored = self.stored(path).cloned();
        let (mut object, mut applied) =
            stored.map(|it| (it.object, it.applied)).unwrap_or_default();
        check_preconditions(&object, &wanted["metadata"])?;
        let before = applied.remove(manager).unwrap_or_default();
        if let Some((other, _)) = applied.iter().find(|it| !force && fields::clash(it.1, &wanted)) {
            return Err(refusal(409, format!("Apply failed: conflict with {other:?}")));
        }
        let kept = Vec::from_iter(applied.values().chain([&wanted]));
        fields::prune(&mut object, &before, &kept);
        fields::merge(&mut object, &wanted, true);
        applied.insert(manager.to_owned(), wanted);
        self.write(path, object, applied)
    }

    pub fn delete(&mut self, path: &str, options: &Value) -> Answer {
        let Stored { object, .. } = self.existing(path)?;
        check_preconditions(&object, &options["preconditions"])?;
        self.world.objects.remove(&format!("{}{path}", self.cluster));
        if path.starts_with("/apis/apps/") {
            self.tend_at(self.now + ROLLOUT);
        }
        Ok(object)
    }

    fn write(&mut self, path: &str, mut object: Value, applied: BTreeMap<String, Value>) -> Answer {
        self.admit(path, &mut object)?;
        let old = self.stored(path);
        let (mut changed, mut generation) = (self.now, 1);
        match old {
            Some(Stored { object: old, changed: earlier, .. }) => {
                let fixed = ["/spec/selector", "/type", "/roleRef"].into_iter();
                let mut fixed = fixed.filter(|_| object["kind"] != "Service");
                if let Some(it) = fixed.find(|it| old.pointer(it) != object.pointer(it)) {
                    return Err(refusal(422, format!("{it}: field is immutable")));
                }
                for name in ["uid", "creationTimestamp", "resourceVersion"] {
                    object["metadata"][name] = old["metadata"][name].clone();
                }
                generation = old["metadata"]["generation"].as_u64().unwrap_or(1);
                match old["spec"] == object["spec"] {
                    true => changed = *earlier,
                    false => generation += 1,
                }
            }
            None => {
                let uid = entropy::uuid(&format!("{}{path}{}", self.cluster, self.now));
                object["metadata"]["uid"] = uid.into();
                object["metadata"]["creationTimestamp"] = format!("{:.0}", self.now).into();
            }
        }
        if object.get("spec").is_some() {
            object["metadata"]["generation"] = generation.into();
        }
        if old.is_none_or(|it| it.object != object) {
            object["metadata"]["resourceVersion"] = self.world.next_serial().to_string().into();
            let is_workload = path.starts_with("/apis/apps/");
            if let Some(at) = expiry(&object).or(is_workload.then(|| self.now + ROLLOUT)) {
                self.tend_at(at.max(self.now));
            }
        }
        let stored = Stored { object: object.clone(), changed, applied };
        self.world.objects.insert(format!("{}{path}", self.cluster), stored);
        Ok(object)
    }

    /// Checks an object against its path, and gives it the form in which it is stored.
    fn admit(&self, path: &str, object: &mut Value) -> Result<(), Refusal> {
        let name = field(object, "name");
        let is_typed = object["kind"].is_string() && object["apiVersion"].is_string();
        if !is_typed || name.is_empty() || path.rsplit('/').next() != Some(name) {
            return Err(refusal(400, "the body is not the object that the URL names"));
        }
        if let Some((namespace, _)) =
            path.split_once("/namespaces/").and_then(|it| it.1.split_once('/'))
        {
            self.existing(&format!("{NAMESPACES}/{namespace}"))?;
            if !["", namespace].contains(&field(object, "namespace")) {
                return Err(refusal(400, "the namespace of the object is not that of the URL"));
            }
            object["metadata"]["namespace"] = namespace.into();
        }
        let Some(members) = object.as_object_mut() else { return Ok(()) };
        members.remove("status");
        if let Some(Value::Object(plain)) = members.remove("stringData") {
            for (key, text) in plain {
                object["data"][key] =
                    BASE64_STANDARD.encode(text.as_str().unwrap_or_default()).into();
            }
        }
        if object["kind"] == "Secret" && object["type"].is_null() {
            object["type"] = json!("Opaque");
        }
        let mut data = object["data"].as_object().into_iter().flatten();
        match data.find(|it| !it.1.is_string()) {
            Some((key, _)) => Err(refusal(400, format!("data[{key}] is not a string"))),
            None => Ok(()),
        }
    }

    fn tend_at(&mut self, at: Timestamp) {
        self.world.schedule(at, Step::Tend(self.cluster.to_owned()).into());
    }
}

pub fn missing(path: &str) -> Refusal {
    let mut parts = path.rsplit('/');
    let [name, plural] = [(); 2].map(|()| parts.next().unwrap_or_default());
    refusal(404, format!("{plural} {name:?} not found"))
}
