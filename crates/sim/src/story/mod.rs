//! What a fleet's owners do in one seed: the same with faults and without.

mod dice;
mod eks;
mod exports;
pub(crate) mod iam;
mod parts;

use std::collections::BTreeMap;

use jiff::SignedDuration;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use self::dice::Dice;
pub(crate) use self::exports::check_exports;
use self::parts::{PARTS, Part, Place};
use crate::manifests::Manifest;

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
    /// Each edit, with its time since the beginning.
    pub edits: Vec<(SignedDuration, Edit)>,
    /// The manifests that stand in the end.
    pub fleet: Vec<Manifest>,
    pub clusters: Vec<String>,
    /// Whether an edit may take something away. Only a record shows what that was, so the store
    /// must then not be lost.
    pub drops: bool,
}

struct Author {
    random: StdRng,
    seed: u64,
    time: SignedDuration,
    story: Story,
    /// The manifests that are applied, by cluster and part.
    applied: BTreeMap<(usize, usize), Manifest>,
    minors: Vec<u32>,
    /// The part that another team provides.
    provided: Option<(usize, usize)>,
}

impl Story {
    pub fn new(seed: u64) -> Self {
        let mut random = StdRng::seed_from_u64(seed);
        let count = if random.random_ratio(1, 5) { 2 } else { 1 };
        let clusters = ["tern", "skua"].into_iter().take(count).map(str::to_owned).collect();
        let story =
            Self { edits: vec![], fleet: vec![], clusters, drops: random.random_ratio(2, 3) };
        let provided = random.random_ratio(1, 6).then_some((0, 0));
        let (time, applied, minors) = (SignedDuration::ZERO, BTreeMap::new(), vec![31; count]);
        Author { random, seed, time, story, applied, minors, provided }.write()
    }

    /// When the last edit is made.
    pub fn length(&self) -> SignedDuration {
        self.edits.iter().map(|(time, _)| *time).max().unwrap_or_default()
    }
}

/// The parts of a seed's fleet. Those that only some fleets have are numbered after the others.
fn parts(seed: u64) -> Vec<&'static Part> {
    let rare = [(iam::PARTS, iam::is_in(seed)), (eks::PARTS, eks::is_in(seed))];
    let rare = rare.into_iter().filter(|(_, is_in)| *is_in).flat_map(|(parts, _)| parts);
    PARTS.iter().chain(rare).collect()
}

impl Author {
    fn write(mut self) -> Story {
        let mut slots = self.slots();
        slots.shuffle(&mut self.random);
        for &slot in &slots {
            if !parts(self.seed)[slot.1].optional || self.random.random_ratio(3, 5) {
                self.apply(slot);
                self.pause(40);
            }
        }
        for _ in 0..self.random.random_range(2..9) {
            self.pause(900);
            let slot = slots[self.random.random_range(0..slots.len())];
            self.edit(slot);
        }
        if let Some(slot) = self.provided {
            let (name, time) = (self.place(slot.0).name("control-plane"), self.time / 2);
            self.story.edits.push((time, Edit::ProvideRole(name)));
        }
        self.story.fleet = self.applied.into_values().collect();
        self.story
    }

    fn slots(&self) -> Vec<(usize, usize)> {
        let clusters = 0..self.story.clusters.len();
        let slots = clusters.flat_map(|cluster| (0..PARTS.len()).map(move |part| (cluster, part)));
        let slots = slots.chain((PARTS.len()..parts(self.seed).len()).map(|part| (0, part)));
        slots.filter(|slot| Some(*slot) != self.provided).collect()
    }

    fn edit(&mut self, slot: (usize, usize)) {
        let part = parts(self.seed)[slot.1];
        let of_cluster = self.applied.keys().copied().filter(|other| other.0 == slot.0);
        let of_cluster: Vec<_> = of_cluster.collect();
        match (self.random.random_range(0..10), self.applied.get(&slot).cloned()) {
            (0 | 1, _) if self.minors[slot.0] < 33 => {
                self.minors[slot.0] += self.random.random_range(1..=2);
                of_cluster.into_iter().for_each(|slot| self.apply(slot));
            }
            (2 | 3, Some(good)) => {
                self.tell(Edit::Apply((part.spoil)(&good)));
                self.pause(600);
                self.apply(slot);
            }
            (4 | 5, Some(manifest)) if self.story.drops && part.optional => {
                self.applied.remove(&slot);
                self.tell(Edit::Delete(manifest));
            }
            // Deleted and applied again, before or after it has gone.
            (4..=6, Some(_)) if self.story.drops => {
                let slots = if self.random.random() { of_cluster } else { vec![slot] };
                slots.iter().for_each(|slot| self.tell(Edit::Delete(self.applied[slot].clone())));
                self.pause(1200);
                slots.into_iter().for_each(|slot| self.apply(slot));
            }
            _ => self.apply(slot),
        }
    }

    fn apply(&mut self, slot: (usize, usize)) {
        let Part { draft, .. } = parts(self.seed)[slot.1];
        let object = self.seed << 16 | (slot.0 << 8 | slot.1) as u64;
        let mut dice = Dice::new(object, self.random.random(), self.story.drops);
        let mut manifest = draft(&self.place(slot.0), &mut dice);
        if slot == (0, 1) && self.provided.is_some() {
            let role = crate::manifests::role_arn(&self.place(0).name("control-plane"));
            manifest = manifest.with("roleRef", ()).with("roleARN", role);
        }
        self.applied.insert(slot, manifest.clone());
        self.tell(Edit::Apply(manifest));
    }

    fn place(&self, cluster: usize) -> Place {
        let version = format!("1.{}", self.minors[cluster]);
        Place { cluster: self.story.clusters[cluster].clone(), version }
    }

    fn tell(&mut self, edit: Edit) {
        self.story.edits.push((self.time, edit));
    }

    /// Often no time at all, since edits that race are the interesting ones.
    fn pause(&mut self, longest_seconds: i64) {
        let longest = [0, 2, longest_seconds, longest_seconds][self.random.random_range(0..4)];
        self.time += SignedDuration::from_millis(self.random.random_range(0..=longest * 1000));
    }
}
