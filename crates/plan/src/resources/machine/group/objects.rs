//! The MachineSets and Machines of a group, as they should be.

use std::collections::BTreeMap;

use kedge_api::annotations::INHERITED;
use kedge_api::capi::{
    self, MachineSetSpec, MachineSpec, MachineTemplate, TemplateMetadata, annotations, labels,
    naming,
};
use kedge_api::{GroupKind, Object, ObjectKey, Spec, kinds};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Blueprint, Group, WantedGroup};
use crate::resources::machine::{BLUEPRINT, GROUP};
use crate::{Code, Pending, digest};

/// The letters of Kubernetes' generated names, which spell no words.
const LETTERS: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";

/// The fields of a Machine's spec that change in place.
const IN_PLACE: [&str; 4] = ["deletion", "minReadySeconds", "readinessGates", "taints"];

/// How many names an earlier set may have passed over, for sets of its template that were going.
const MOST_NAMESAKES: usize = 8;

type Strings = BTreeMap<String, String>;

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Inherited {
    labels: Vec<String>,
    annotations: Vec<String>,
}

/// Makes the objects of one group.
pub(super) struct Workshop<'a> {
    /// The object whose group it is.
    pub group: &'a ObjectKey,
    /// Its proof of ownership.
    pub owner: &'a str,
    pub wanted: &'a WantedGroup,
}

impl Workshop<'_> {
    /// A MachineSet for a blueprint, under a name that none of these has.
    pub fn set(&self, blueprint: &Blueprint, others: &[Object]) -> Object {
        let stem =
            self.group.name.get(..57).unwrap_or(&self.group.name).trim_end_matches(['-', '.']);
        let names = (0..).map(|serial| format!("{stem}-{}", suffix(&blueprint.digest, serial)));
        let mut free = names.filter(|name| others.iter().all(|it| it.metadata.name != *name));
        // The Nodes of computers that are found again point to the set that they were made in.
        let is_borne = |set: &String| self.wanted.survivors.iter().any(|it| it.name.contains(set));
        let name = free.clone().take(MOST_NAMESAKES).find(is_borne).or_else(|| free.next());
        let spec = json!({"clusterName": blueprint.spec.cluster_name, "template": {"spec": blueprint.spec}});
        let mut set = blank(MachineSetSpec::KIND, &name.unwrap_or_default(), spec);
        self.sign(&mut set, &blueprint.digest);
        set
    }

    /// What owns the Machines of this set. A group that keeps a quorum is its own only set.
    pub fn set_key(&self, name: &str) -> ObjectKey {
        match self.wanted.quorum {
            Some(_) => self.group.clone(),
            None => MachineSetSpec::KIND.key(&self.group.namespace, name),
        }
    }

    /// A MachineSet as it mirrors the deployment, with this many machines.
    pub fn mirrored(&self, set: &Object, replicas: usize, revision: u64) -> Object {
        let WantedGroup { selector, naming, deletion, .. } = self.wanted;
        let (mut set, mut selector) = (set.clone(), selector.clone());
        let hash = hash_of(&set).map(|it| (labels::TEMPLATE_HASH.to_owned(), it.to_owned()));
        let TemplateMetadata { annotations, .. } = self.metadata();
        let labels = Strings::from_iter(self.labels().into_iter().chain(hash.clone()));
        selector.match_labels.get_or_insert_default().extend(hash);

        let spec = set.body.entry("spec").or_insert(Value::Null);
        put(spec, "replicas", json!(replicas));
        put(spec, "selector", json!(selector));
        put(spec, "machineNaming", json!(naming));
        put(spec, "deletion", json!(deletion));
        put(
            &mut spec["template"],
            "metadata",
            json!(TemplateMetadata { annotations, labels: Some(labels.clone()) }),
        );
        self.set_in_place(&mut spec["template"]["spec"]);
        set.metadata.annotations.insert(annotations::REVISION.into(), revision.to_string());
        inherit(&mut set, labels, Strings::new());
        set
    }

    /// The name of the nth Machine that the group makes.
    pub fn name(&self, set: &str, serial: u64) -> Pending<String> {
        let template = self.wanted.naming.as_ref().and_then(|it| it.template.as_deref());
        let template = template.filter(|it| !it.is_empty()).unwrap_or(naming::DEFAULT);
        naming::render(template, &self.spec().cluster_name, set, &suffix(set, serial)).map_err(
            |why| Code::InvalidSpec.because(format!("it {why}")).at("spec.machineNaming.template"),
        )
    }

    /// A Machine in a set, and then the objects that it names. `digest` is what its computer was
    /// made from, or will be, and all of them are annotated with `marks`.
    pub fn machine(
        &self,
        name: &str,
        set: &str,
        blueprint: &Blueprint,
        digest: &str,
        marks: &Strings,
    ) -> Vec<Object> {
        let (spec, clones) = blueprint.cast(name);
        let mut machine = self.kept_up(&blank(MachineSpec::KIND, name, json!(spec)));
        if self.wanted.quorum.is_none() {
            machine.metadata.labels.insert(labels::SET_NAME.into(), set.into());
            let stored = self.wanted.watched.sets.iter().find(|it| it.metadata.name == set);
            let hash = stored.and_then(hash_of).unwrap_or(&blueprint.digest);
            machine.metadata.labels.insert(labels::TEMPLATE_HASH.into(), hash.into());
        }
        let labels = machine.metadata.labels.clone();
        let mut objects = [vec![machine], clones].concat();
        for object in &mut objects {
            object.metadata.labels.extend(labels.clone());
            object.metadata.annotations.extend(marks.clone());
            self.sign(object, digest);
        }
        objects
    }

    /// A Machine with all that changes in place as the template has it.
    pub fn kept_up(&self, machine: &Object) -> Object {
        let mut machine = machine.clone();
        self.set_in_place(machine.body.entry("spec").or_insert(Value::Null));
        inherit(&mut machine, self.labels(), self.metadata().annotations.unwrap_or_default());
        machine
    }

    fn set_in_place(&self, spec: &mut Value) {
        let wanted = json!(self.spec());
        IN_PLACE.into_iter().for_each(|field| put(spec, field, wanted[field].clone()));
    }

    /// The labels of every member.
    fn labels(&self) -> Strings {
        let mut all = self.metadata().labels.unwrap_or_default();
        all.extend(self.wanted.selector.match_labels.clone().unwrap_or_default());
        all.insert(labels::CLUSTER_NAME.into(), self.spec().cluster_name);
        all.insert(Group::label(self.group).into(), self.group.name.clone());
        all
    }

    /// It has its finalizer from birth, since it may be deleted before the engine has seen it.
    fn sign(&self, object: &mut Object, digest: &str) {
        object.metadata.namespace.clone_from(&self.group.namespace);
        object.metadata.finalizers.extend(kinds::of(&object.key()).and_then(|it| it.finalizer()));
        self.mark(object, digest);
    }

    /// Says whose member an object is, and what it was made from.
    pub fn mark(&self, object: &mut Object, digest: &str) {
        let marks = [(GROUP, self.owner), (BLUEPRINT, digest)];
        object.metadata.annotations.extend(marks.map(|(key, value)| (key.into(), value.into())));
    }

    fn metadata(&self) -> TemplateMetadata {
        self.wanted.template.metadata.clone().unwrap_or_default()
    }

    fn spec(&self) -> MachineSpec {
        let MachineTemplate { spec, .. } = &self.wanted.template;
        spec.clone().unwrap_or_default()
    }
}

/// The value that a set selects its Machines by. An adopted set keeps the one that they bear.
pub(super) fn hash_of(set: &Object) -> Option<&str> {
    set.metadata.labels.get(labels::TEMPLATE_HASH).map(String::as_str).or(set.annotation(BLUEPRINT))
}

fn blank(kind: GroupKind, name: &str, spec: Value) -> Object {
    let api_version = format!("{}/{}", kind.group, capi::VERSION);
    let mut object = Object { api_version, kind: kind.kind.into(), ..Object::default() };
    object.metadata.name = name.into();
    object.body.insert("spec".into(), spec);
    object
}

/// Sets a field, or removes it for null.
fn put(parent: &mut Value, field: &str, value: Value) {
    match parent.as_object_mut() {
        Some(fields) if value.is_null() => drop(fields.remove(field)),
        _ => parent[field] = value,
    }
}

/// Gives an object these labels and annotations in place of those that it was last given.
fn inherit(object: &mut Object, labels: Strings, annotations: Strings) {
    let before = object.annotation(INHERITED).and_then(|it| serde_json::from_str(it).ok());
    let (before, metadata): (Inherited, _) = (before.unwrap_or_default(), &mut object.metadata);
    let keys = |map: &Strings| map.keys().cloned().collect();
    let after = Inherited { labels: keys(&labels), annotations: keys(&annotations) };
    metadata.labels.retain(|key, _| !before.labels.contains(key));
    metadata.labels.extend(labels);
    metadata.annotations.retain(|key, _| !before.annotations.contains(key));
    metadata.annotations.extend(annotations);
    metadata.annotations.insert(INHERITED.into(), json!(after).to_string());
}

/// Five letters that look random, and are the same after a crash.
fn suffix(seed: &str, serial: u64) -> String {
    let bits =
        u64::from_str_radix(&digest(&format!("{seed} {serial}"))[..16], 16).unwrap_or_default();
    let base = LETTERS.len() as u64;
    (0..5).map(|place| char::from(LETTERS[(bits / base.pow(place) % base) as usize])).collect()
}
