//! The edits of a Cluster API story.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::drafts::{FIRST, PROVIDED_ROLE, spoil};
use super::shape::{CLUSTER, Image, Part, Shape};
use crate::manifests::Manifest;
use crate::story::dice::Dice;
use crate::story::{Edit, Pen, Story};

struct Author {
    pen: Pen,
    seed: u64,
    shape: Shape,
    drops: bool,
    minor: usize,
    applied: BTreeMap<Part, Manifest>,
}

/// The story of a seed.
pub fn write(seed: u64) -> Story {
    let mut pen = Pen::new(seed);
    let (shape, drops) = (Shape::new(&mut pen.random), pen.random.random_ratio(2, 3));
    Author { pen, seed, shape, drops, minor: FIRST, applied: BTreeMap::new() }.write()
}

impl Author {
    fn write(mut self) -> Story {
        self.commit(self.shape.parts());
        // Most edits are for a cluster that is up, and the rest for one on its way.
        if self.pen.random.random_ratio(3, 4) {
            self.pen.time += jiff::SignedDuration::from_mins(15);
        }
        for _ in 0..self.pen.random.random_range(2..6) {
            self.pen.pause(900);
            self.edit();
        }
        if self.shape.is_role_provided {
            self.pen.edits.push((self.pen.time / 4, Edit::ProvideRole(PROVIDED_ROLE.into())));
        }
        self.pen.conclude(self.shape, CLUSTER, self.applied.into_values().collect(), self.drops)
    }

    fn edit(&mut self) {
        let parts = Vec::from_iter(self.applied.keys().copied());
        let any = parts[self.pen.random.random_range(0..parts.len())];
        // One custom image serves one version, and there are two of them.
        let last = FIRST + if self.shape.has(Image::Custom) { 1 } else { 2 };
        match self.pen.random.random_range(0..12) {
            0..3 if self.minor < last => {
                self.minor = self.pen.random.random_range(self.minor + 1..=last);
                self.commit_where(|it| {
                    matches!(it, Part::ControlPlane | Part::MachinePool(_) | Part::ManagedPool(_))
                });
            }
            3..6 => {
                let mut dice = self.dice();
                self.pen.tell(Edit::Apply(spoil(any, &self.applied[&any], &mut dice)));
                self.pen.bad_specs += 1;
                self.pen.pause(600);
                self.apply(any);
            }
            6..8 if self.drops => self.delete(),
            8 => self.commit_where(|it| {
                matches!(it, Part::NodeadmConfig | Part::EksConfig | Part::FargateProfile)
            }),
            9 => self.apply(Part::ControlPlane),
            _ => self.commit_where(|it| it == any || matches!(it, Part::ManagedPool(_))),
        }
    }

    /// Deletes a pool or the Fargate profile: for good, or to apply it again before or after it
    /// has gone.
    fn delete(&mut self) {
        let index = self.pen.random.random_range(0..self.shape.pools.len());
        let parts = match self.shape.has_fargate && self.pen.random.random() {
            true => vec![Part::FargateProfile],
            false => vec![Part::MachinePool(index), Part::ManagedPool(index)],
        };
        let is_for_good = parts[0] != Part::MachinePool(0) && self.pen.random.random();
        // A MachinePool that Kedge has not yet seen takes nothing along.
        let named = if !is_for_good && self.pen.random.random() { &parts[..1] } else { &parts };
        for manifest in named.iter().filter_map(|part| self.applied.remove(part)) {
            self.pen.tell(Edit::Delete(manifest));
        }
        if !is_for_good {
            self.pen.pause(900);
            // In the other order, a MachinePool that is still going would take its pool again.
            parts.into_iter().for_each(|part| self.apply(part));
        }
    }

    fn commit_where(&mut self, is_edited: impl Fn(Part) -> bool) {
        self.commit(self.applied.keys().copied().filter(|it| is_edited(*it)).collect());
    }

    /// Applies new drafts, in any order.
    fn commit(&mut self, mut parts: Vec<Part>) {
        parts.shuffle(&mut self.pen.random);
        for part in parts {
            self.apply(part);
            self.pen.pause(40);
        }
    }

    fn apply(&mut self, part: Part) {
        let mut dice = self.dice();
        let manifest = self.shape.draft(part, self.minor, &mut dice);
        self.applied.insert(part, manifest.clone());
        self.pen.tell(Edit::Apply(manifest));
    }

    fn dice(&mut self) -> Dice {
        Dice::new(self.seed, self.pen.random.random(), self.drops)
    }
}
