//! The edits of an ACK story.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::parts::{PARTS, Part, Place};
use super::{Ack, eks, iam};
use crate::manifests::{Manifest, reference};
use crate::story::dice::Dice;
use crate::story::{Edit, Pen, Story};

struct Author {
    pen: Pen,
    seed: u64,
    clusters: Vec<String>,
    drops: bool,
    /// The manifests that are applied, by cluster and part.
    applied: BTreeMap<(usize, usize), Manifest>,
    minors: Vec<u32>,
    /// The part that another team provides.
    provided: Option<(usize, usize)>,
}

/// The story of a seed.
pub fn write(seed: u64) -> Story {
    let mut pen = Pen::new(seed);
    let count = if pen.random.random_ratio(1, 5) { 2 } else { 1 };
    let clusters = ["tern", "skua"].into_iter().take(count).map(str::to_owned).collect();
    let drops = pen.random.random_ratio(2, 3);
    let provided = pen.random.random_ratio(1, 6).then_some((0, 0));
    let (applied, minors) = (BTreeMap::new(), vec![31; count]);
    Author { pen, seed, clusters, drops, applied, minors, provided }.write()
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
        slots.shuffle(&mut self.pen.random);
        for &slot in &slots {
            if !parts(self.seed)[slot.1].optional || self.pen.random.random_ratio(3, 5) {
                self.apply(slot);
                self.pen.pause(40);
            }
        }
        for _ in 0..self.pen.random.random_range(2..9) {
            self.pen.pause(900);
            let slot = slots[self.pen.random.random_range(0..slots.len())];
            self.edit(slot);
        }
        if let Some(slot) = self.provided {
            let (name, time) = (self.place(slot.0).name("control-plane"), self.pen.time / 2);
            self.pen.edits.push((time, Edit::ProvideRole(name)));
        }
        let fleet = Vec::from_iter(self.applied.into_values());
        Story {
            dialect: Box::new(Ack),
            edits: self.pen.edits,
            bad_specs: self.pen.bad_specs,
            farewell: fleet.clone(),
            fleet,
            clusters: self.clusters,
            drops: self.drops,
        }
    }

    fn slots(&self) -> Vec<(usize, usize)> {
        let clusters = 0..self.clusters.len();
        let slots = clusters.flat_map(|cluster| (0..PARTS.len()).map(move |part| (cluster, part)));
        let slots = slots.chain((PARTS.len()..parts(self.seed).len()).map(|part| (0, part)));
        slots.filter(|slot| Some(*slot) != self.provided).collect()
    }

    fn edit(&mut self, slot: (usize, usize)) {
        let part = parts(self.seed)[slot.1];
        let of_cluster = self.applied.keys().copied().filter(|other| other.0 == slot.0);
        let of_cluster: Vec<_> = of_cluster.collect();
        match (self.pen.random.random_range(0..10), self.applied.get(&slot).cloned()) {
            (0 | 1, _) if self.minors[slot.0] < 33 => {
                self.minors[slot.0] += self.pen.random.random_range(1..=2);
                of_cluster.into_iter().for_each(|slot| self.apply(slot));
            }
            (2 | 3, Some(good)) => {
                self.pen.tell(Edit::Apply((part.spoil)(&good)));
                self.pen.bad_specs += 1;
                self.pen.pause(600);
                self.apply(slot);
            }
            (4 | 5, Some(manifest)) if self.drops && part.optional => {
                self.applied.remove(&slot);
                self.pen.tell(Edit::Delete(manifest));
            }
            // Deleted and applied again, before or after it has gone.
            (4..=6, Some(_)) if self.drops => {
                let slots = if self.pen.random.random() { of_cluster } else { vec![slot] };
                for slot in &slots {
                    self.pen.tell(Edit::Delete(self.applied[slot].clone()));
                }
                self.pen.pause(1200);
                slots.into_iter().for_each(|slot| self.apply(slot));
            }
            _ => self.apply(slot),
        }
    }

    fn apply(&mut self, slot: (usize, usize)) {
        let Part { draft, .. } = parts(self.seed)[slot.1];
        let object = self.seed << 16 | (slot.0 << 8 | slot.1) as u64;
        let mut dice = Dice::new(object, self.pen.random.random(), self.drops);
        let mut manifest = draft(&self.place(slot.0), &mut dice);
        if slot == (0, 1) && self.provided.is_some() {
            let role = crate::manifests::role_arn(&self.place(0).name("control-plane"));
            manifest = manifest.with("roleRef", ()).with("roleARN", role);
        }
        // A role that another team makes has no object to refer to.
        let [provided, other] =
            ["control-plane", "nodes"].map(|it| reference(&self.place(0).name(it)));
        if self.provided.is_some() && manifest.object().spec()["roleRef"] == provided {
            manifest = manifest.with("roleRef", other);
        }
        self.applied.insert(slot, manifest.clone());
        self.pen.tell(Edit::Apply(manifest));
    }

    fn place(&self, cluster: usize) -> Place {
        let version = format!("1.{}", self.minors[cluster]);
        Place { cluster: self.clusters[cluster].clone(), version }
    }
}
