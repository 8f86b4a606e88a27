//! What a fleet's owners do in one seed: the same with faults and without.

mod ack;
mod anywhere;
mod capi;
mod dice;
mod machines;

use std::collections::BTreeMap;

use jiff::SignedDuration;
use kedge_api::{Object, ObjectKey};
use kedge_sandbox::Fault;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

pub(crate) use self::machines::blur_instances;
use crate::Stage;
use crate::impostor::Prey;
use crate::manifests::Manifest;
use crate::verdict::Verdict;

/// The name of what no manifest names.
pub(crate) const BYSTANDER: &str = "bystander";

/// Something that the owners do.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Apply(Manifest),
    Delete(Manifest),
    /// Another team makes the role that a cluster has been naming.
    ProvideRole(String),
}

/// The edits of one seed.
pub(crate) struct Story {
    pub dialect: Box<dyn Dialect>,
    /// Each edit, with its time since the beginning.
    pub edits: Vec<(SignedDuration, Edit)>,
    /// The manifests that stand in the end.
    pub fleet: Vec<Manifest>,
    /// Those whose deletion must take all that the fleet has in the cloud.
    pub farewell: Vec<Manifest>,
    pub clusters: Vec<String>,
    /// Whether an edit may take something away. Only a record shows what that was, so the store
    /// must then not be lost.
    pub drops: bool,
    /// How many times a spec cannot work.
    pub bad_specs: usize,
}

/// All that the promise and the mishaps need to know of a story's kinds.
pub(crate) trait Dialect {
    /// Makes exist what the manifests name, and do not declare.
    fn prepare(&self, _stage: &Stage) {}

    /// Whether the world is as the manifests say, as far as can be told without Kedge's help.
    fn check(&self, stage: &Stage, fleet: &[Manifest], stored: &[Object]) -> Verdict;

    /// Takes from a world what may rightly depend on the route to it.
    fn blur(&self, world: &mut Value);

    /// Turns a fault on what only these kinds call, or leaves it as it is.
    fn aim(&self, fault: Fault, _random: &mut StdRng) -> Fault {
        fault
    }

    /// A crash comes within this many edges of writes.
    fn longest_fuse(&self) -> u32 {
        24
    }

    /// Somebody changes what a manifest sets. Says whether that worked: the resource may not be
    /// there yet.
    fn drift(&self, stage: &Stage, cluster: &str, how: u32, applied: &[Manifest]) -> bool;

    /// What an impostor takes the place of.
    fn prey(&self, cluster: &str) -> Prey;

    /// Somebody puts things of their own beside ours. Says whether that worked.
    fn meddle(&self, stage: &Stage, cluster: &str) -> bool;

    /// How long the world is watched at rest.
    fn silence(&self) -> SignedDuration {
        SignedDuration::from_hours(24)
    }

    /// The manifests, as their owners apply them to a store that has lost its records.
    fn for_a_new_store(&self, fleet: &[Manifest]) -> Vec<Manifest> {
        fleet.to_vec()
    }

    /// Whether an object has no other copy than the store's, so that it comes from a backup.
    fn is_backed_up(&self, _object: &Object) -> bool {
        false
    }

    /// What goes wrong while everything is deleted.
    fn last_fault(&self) -> Option<Fault> {
        None
    }
}

/// What a story tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Genre {
    /// ACK's kinds
    Ack,
    /// A Cluster API cluster with managed pools
    Pools,
    /// One with self-managed machines
    Machines,
    /// An EKS Anywhere cluster
    Anywhere,
}

impl Genre {
    /// That of a seed.
    pub fn of(seed: u64) -> Self {
        match seed % 16 {
            4 | 12 => Self::Pools,
            8 => Self::Machines,
            0 => Self::Anywhere,
            _ => Self::Ack,
        }
    }
}

crate::display_as_argument!(Genre);

impl Story {
    pub fn new(seed: u64) -> Self {
        match Genre::of(seed) {
            Genre::Ack => ack::write(seed),
            Genre::Pools => capi::write(seed),
            Genre::Machines => machines::write(seed),
            Genre::Anywhere => anywhere::write(seed),
        }
    }

    /// When the last edit is made.
    pub fn length(&self) -> SignedDuration {
        self.edits.iter().map(|(time, _)| *time).max().unwrap_or_default()
    }
}

/// The manifests that stand at the end of a seed's story.
pub fn fleet_of(seed: u64) -> Vec<Manifest> {
    Story::new(seed).fleet
}

/// Somebody labels every Node of a cluster. Says whether that worked.
fn label_nodes(stage: &Stage, cluster: &str) -> bool {
    let patch = json!({"metadata": {"labels": {BYSTANDER: "yes"}}});
    stage.sandbox.inside(cluster).nodes().iter().all(|node| {
        let request = format!("PATCH /api/v1/nodes/{}", node.name);
        stage.sandbox.administer(cluster, &request, &patch).is_some()
    })
}

/// Somebody changes a label on a Node that has it. Says whether there was one.
fn relabel_node(stage: &Stage, cluster: &str, label: &str) -> bool {
    let patch = json!({"metadata": {"labels": {label: "other"}}});
    let nodes = stage.sandbox.inside(cluster).nodes();
    let node = nodes.iter().find(|it| it.object["metadata"]["labels"].get(label).is_some());
    let request = node.map(|it| format!("PATCH /api/v1/nodes/{}", it.name));
    request.and_then(|it| stage.sandbox.administer(cluster, &it, &patch)).is_some()
}

/// Writes edits down, one after another.
struct Pen {
    random: StdRng,
    time: SignedDuration,
    edits: Vec<(SignedDuration, Edit)>,
    bad_specs: usize,
}

impl Pen {
    fn new(seed: u64) -> Self {
        let random = StdRng::seed_from_u64(seed);
        Self { random, time: SignedDuration::ZERO, edits: Vec::new(), bad_specs: 0 }
    }

    fn tell(&mut self, edit: Edit) {
        self.edits.push((self.time, edit));
    }

    /// Applies those that differ from what was applied before, in any order.
    fn commit(&mut self, applied: &mut BTreeMap<ObjectKey, Manifest>, manifests: &[Manifest]) {
        let is_new = |it: &&Manifest| applied.get(&it.key()) != Some(it);
        let mut changed = Vec::from_iter(manifests.iter().filter(is_new).cloned());
        changed.shuffle(&mut self.random);
        for manifest in changed {
            applied.insert(manifest.key(), manifest.clone());
            self.tell(Edit::Apply(manifest));
            self.pause(10);
        }
    }

    /// The story of one cluster. Its farewell is the Cluster alone, or else the whole fleet.
    fn conclude(
        mut self,
        dialect: impl Dialect + 'static,
        cluster: &str,
        fleet: Vec<Manifest>,
        drops: bool,
    ) -> Story {
        let is_alone: bool = self.random.random();
        let farewell = fleet.iter().filter(|it| !is_alone || it.key().kind == "Cluster");
        Story {
            dialect: Box::new(dialect),
            farewell: farewell.cloned().collect(),
            edits: self.edits,
            bad_specs: self.bad_specs,
            clusters: vec![cluster.into()],
            fleet,
            drops,
        }
    }

    /// One of these that is not the present one.
    fn another<T: Clone + PartialEq>(&mut self, present: T, choices: &[T]) -> T {
        let others = Vec::from_iter(choices.iter().filter(|it| **it != present));
        others[self.random.random_range(0..others.len())].clone()
    }

    /// Often no time at all, since edits that race are the interesting ones.
    fn pause(&mut self, longest_seconds: i64) {
        let longest = [0, 2, longest_seconds, longest_seconds][self.random.random_range(0..4)];
        self.time += SignedDuration::from_millis(self.random.random_range(0..=longest * 1000));
    }
}
