//! Makes a snapshot of whatever it is given. Nothing gets into one without losing its secrets.

mod archive;
mod documents;
mod object;
mod sniff;
mod support;
mod time;
mod yaml;

use std::collections::BTreeSet;

use jiff::Timestamp;
use kedge_api::{GroupKind, Object, ObjectKey};
use serde_json::Value;

use self::documents::Document;
use self::sniff::Format;
use self::support::Part;
use crate::{Log, Snapshot, Unseen, bundle, scrub};

/// An `apiVersion` and a kind, for the items of a list that leave them out.
type Implied<'a> = Option<(&'a str, &'a str)>;

/// Reads files, each with its name: manifests, dumps, logs and bundles.
pub fn files(files: &[(String, Vec<u8>)]) -> Snapshot {
    let mut reader = Reader::new("default");
    reader.files(files);
    reader.finish(None)
}

/// Gathers a snapshot.
#[derive(Default)]
pub struct Reader {
    snapshot: Snapshot,
    default_namespace: String,
    listed: BTreeSet<(String, String)>,
    latest: time::Latest,
    /// When the latest of Kedge's bundles was made.
    bundled: Option<Timestamp>,
}

impl Reader {
    /// A reader that puts manifests without a namespace into this one.
    pub fn new(default_namespace: &str) -> Self {
        Self { default_namespace: default_namespace.into(), ..Self::default() }
    }

    /// What has been read so far.
    pub fn so_far(&self) -> &Snapshot {
        &self.snapshot
    }

    /// Takes an object from a store. It replaces an earlier one of the same name.
    pub fn object(&mut self, value: Value) {
        if let Some(object) = self.admit(value, "an object") {
            self.snapshot.objects.insert(object.key(), object);
        }
    }

    /// Takes all Nodes of a workload cluster.
    pub fn nodes(&mut self, cluster: ObjectKey, nodes: Vec<Value>) {
        let nodes = nodes.into_iter().filter_map(|node| self.admit(node, "a Node")).collect();
        self.snapshot.nodes.insert(cluster, nodes);
    }

    /// Takes a controller's log.
    pub fn log(&mut self, source: &str, text: &str) {
        self.latest.see_log(text);
        self.snapshot.logs.push(Log { source: source.into(), text: scrub::text(text) });
    }

    /// Notes that every object of a kind was read.
    pub fn listed(&mut self, group: &str, kind: &str) {
        self.listed.insert((group.into(), kind.into()));
    }

    /// Notes that something could not be read.
    pub fn unseen(&mut self, what: impl Into<String>, why: impl AsRef<str>) {
        self.snapshot.unseen.push(Unseen { what: what.into(), why: scrub::text(why.as_ref()) });
    }

    /// The snapshot, as of `now` or else of the time that its sources tell.
    pub fn finish(self, now: Option<Timestamp>) -> Snapshot {
        let now = now.or(self.bundled).unwrap_or_else(|| self.latest.get());
        Snapshot { now, listed: self.listed.into_iter().collect(), ..self.snapshot }
    }

    /// Takes files, each with its name.
    pub fn files(&mut self, files: &[(String, Vec<u8>)]) {
        let (archives, plain): (Vec<_>, Vec<_>) =
            files.iter().partition(|(_, bytes)| archive::is_archive(bytes));
        self.plain_files(&plain);
        for (name, bytes) in archives {
            let (members, failure) = archive::unpack(name, bytes);
            self.plain_files(&Vec::from_iter(&members));
            if let Some(failure) = failure {
                self.unseen(format!("the rest of {name}"), failure.to_string());
            }
        }
    }

    fn plain_files(&mut self, files: &[&(String, Vec<u8>)]) {
        let roots = support::Roots::among(files.iter().map(|(name, _)| name.as_str()));
        for (name, bytes) in files {
            match roots.part(name) {
                Part::Irrelevant => {}
                Part::Content(implied) => self.file(name, bytes, implied),
                Part::Errors => {
                    if let Some(errors) = support::errors(bytes) {
                        self.unseen(name, format!("the bundle's collector failed: {errors}"));
                    }
                }
            }
        }
    }

    fn file(&mut self, name: &str, bytes: &[u8], implied: Implied) {
        let Some(text) = sniff::decode(bytes) else {
            return self.unseen(name, "it is not text");
        };
        let documents = match sniff::format(name, &text) {
            _ if text.trim().is_empty() => return,
            Format::Log => return self.log(name, &text),
            Format::Json => documents::json(&text),
            Format::Yaml => yaml::documents(&text),
        };
        let mut places = documents::Places::new(name, &text);
        for document in documents {
            match document {
                Ok(document) => self.document(document, implied, &mut places),
                Err((at, why)) => self.unseen(places.of(at), why),
            }
        }
    }

    fn document(&mut self, document: Document, implied: Implied, places: &mut documents::Places) {
        let Document { mut value, at, items: starts } = document;
        if value["kind"] == bundle::KIND {
            return match bundle::parse(value) {
                Ok(snapshot) => self.merge(snapshot),
                Err(why) => self.unseen(places.of(at), why),
            };
        }
        let [version, kind] = ["apiVersion", "kind"].map(|it| value[it].as_str().map(String::from));
        let item_kind = kind.as_deref().map_or(Some(""), |kind| kind.strip_suffix("List"));
        let items = match &mut value {
            Value::Null => return,
            Value::Array(items) => std::mem::take(items),
            Value::Object(list) if item_kind.is_some() && list.contains_key("items") => {
                list["items"].as_array_mut().map(std::mem::take).unwrap_or_default()
            }
            _ => return self.place(value, places.of(at), false),
        };
        let implied = version.as_deref().zip(item_kind.filter(|it| !it.is_empty())).or(implied);
        for (index, mut item) in items.into_iter().enumerate() {
            if let Some((version, kind)) = implied {
                imply(&mut item, version, kind);
            }
            self.place(item, places.of(starts.get(index).copied().unwrap_or(at)), true);
        }
    }

    fn place(&mut self, value: Value, location: String, is_item: bool) {
        let Some(object) = self.admit(value, &location) else { return };
        let key = object.key();
        if key.is(object::NODE) {
            self.snapshot.locations.insert(key, location);
            return match object::cluster_of_node(&object) {
                Some(cluster) => self.snapshot.nodes.entry(cluster).or_default().push(object),
                None => self.snapshot.loose_nodes.push(object),
            };
        }
        // Most of these are made by controllers or kept out of Git, so a few say nothing of the rest.
        let is_kept_apart = key.is(GroupKind::SECRET) || key.is(GroupKind::CONFIG_MAP);
        if !is_kept_apart || is_item && object::was_stored(&object) {
            self.listed(&key.group, &key.kind);
        }
        // A dump knows more than the manifest of the same object.
        let earlier = self.snapshot.objects.get(&key);
        if object::was_stored(&object) || !earlier.is_some_and(object::was_stored) {
            self.snapshot.locations.insert(key.clone(), location);
            self.snapshot.objects.insert(key, object);
        }
    }

    fn admit(&mut self, value: Value, location: &str) -> Option<Object> {
        self.latest.see(&value);
        object::read(value, &self.default_namespace).map_err(|why| self.unseen(location, why)).ok()
    }

    fn merge(&mut self, mut other: Snapshot) {
        // An older Kedge may have known fewer secrets, and anybody may have added to the file.
        let nodes = other.nodes.values_mut().flatten().chain(&mut other.loose_nodes);
        other.objects.values_mut().chain(nodes).for_each(scrub::object);
        let texts = other.logs.iter_mut().map(|log| &mut log.text);
        for text in texts.chain(other.unseen.iter_mut().map(|it| &mut it.why)) {
            *text = scrub::text(text);
        }
        let Snapshot { now, objects, locations, nodes, loose_nodes, logs, listed, unseen } = other;
        self.bundled = self.bundled.max(Some(now));
        self.listed.extend(listed);
        self.snapshot.objects.extend(objects);
        self.snapshot.locations.extend(locations);
        self.snapshot.nodes.extend(nodes);
        self.snapshot.loose_nodes.extend(loose_nodes);
        self.snapshot.logs.extend(logs);
        self.snapshot.unseen.extend(unseen);
    }
}

/// Gives an item of a typed list the `apiVersion` and `kind` that it leaves out.
pub fn imply(item: &mut Value, api_version: &str, kind: &str) {
    if let Some(fields) = item.as_object_mut() {
        fields.entry("apiVersion").or_insert_with(|| api_version.into());
        fields.entry("kind").or_insert_with(|| kind.into());
    }
}

#[cfg(test)]
mod tests;
