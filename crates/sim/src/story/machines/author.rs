//! The edits of a story of machines.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use kedge_api::ObjectKey;
use rand::RngExt;
use serde_json::{Value, json};

use super::draft::{CLUSTER, Draft, FIRST};
use crate::manifests::Manifest;
use crate::story::{Edit, Pen, Story};

const TYPES: [&str; 3] = ["t3.large", "m6i.large", "m6i.xlarge"];
const TEAMS: [Option<&str>; 3] = [None, Some("red"), Some("green")];

struct Author {
    pen: Pen,
    draft: Draft,
    drops: bool,
    applied: BTreeMap<ObjectKey, Manifest>,
}

/// The story of a seed.
pub fn write(seed: u64) -> Story {
    let mut pen = Pen::new(seed);
    let roll = rolls()[pen.random.random_range(0..rolls().len())].clone();
    let replicas = pen.random.random_range(2..=3);
    let mut one_in = |count| pen.random.random_ratio(1, count);
    let draft = Draft {
        has_access_entries: one_in(2),
        has_nodeadm: one_in(2),
        has_health_check: one_in(2),
        has_lone_machine: one_in(5),
        spares: one_in(4).then_some(1),
        pool: one_in(4).then_some(1),
        label: one_in(2).then_some("red"),
        taint: one_in(3).then_some("red"),
        minor: FIRST,
        template: 0,
        instance_type: TYPES[0],
        command: "echo story-0".into(),
        replicas,
        roll,
    };
    Author { drops: one_in(2), pen, draft, applied: BTreeMap::new() }.write()
}

fn rolls() -> [Value; 6] {
    let roll = |surge: Value, unavailable: Value| json!({"maxSurge": surge, "maxUnavailable": unavailable});
    [
        json!({}),
        roll(0.into(), 1.into()),
        roll(1.into(), 1.into()),
        roll(2.into(), 0.into()),
        roll("25%".into(), "25%".into()),
        roll("0%".into(), "40%".into()),
    ]
}

impl Author {
    fn write(mut self) -> Story {
        self.commit(&self.draft.manifests());
        // Most edits are for machines that are up, and the rest for those on their way.
        self.pen.time += SignedDuration::from_mins(self.pen.random.random_range(9..18));
        // Every story has a roll, which the other edits may run into.
        self.remake();
        for _ in 0..self.pen.random.random_range(2..5) {
            self.commit(&self.draft.manifests());
            self.pen.pause(300);
            self.edit();
        }
        self.commit(&self.draft.manifests());
        self.pen.conclude(self.draft, CLUSTER, self.applied.into_values().collect(), self.drops)
    }

    fn edit(&mut self) {
        match self.pen.random.random_range(0..12) {
            0..3 => {
                self.draft.replicas = self.pen.another(self.draft.replicas, &[1, 2, 3, 4]);
                self.draft.spares = self.draft.spares.map(|it| 3 - it);
                self.draft.pool = self.draft.pool.map(|it| 3 - it);
            }
            3 | 4 => {
                self.draft.label = self.pen.another(self.draft.label, &TEAMS);
                self.draft.taint = self.pen.another(self.draft.taint, &TEAMS);
            }
            5..8 => self.spoil(),
            8 if self.draft.minor == FIRST => self.draft.minor += 1,
            9 if self.drops => {
                let deployment = self.draft.workers().deployment;
                self.applied.remove(&deployment.key());
                self.pen.tell(Edit::Delete(deployment));
                self.pen.pause(200);
            }
            10 => self.draft.roll = self.pen.another(self.draft.roll.clone(), &rolls()),
            _ => self.remake(),
        }
    }

    /// Changes what machines are made from: in a new template, or in place.
    fn remake(&mut self) {
        let how = self.pen.random.random_range(0..3);
        self.draft.template += u32::from(how == 0);
        match how {
            0 | 1 => self.draft.instance_type = self.pen.another(self.draft.instance_type, &TYPES),
            _ => self.draft.command = format!("echo story-{}", self.pen.edits.len()),
        }
    }

    /// Applies what cannot work. The next draft reverts that, or fixes it.
    fn spoil(&mut self) {
        self.pen.bad_specs += 1;
        let (good, workers) = (self.draft.clone(), self.draft.workers());
        let how = self.pen.random.random_range(0..4);
        self.commit(&match how {
            0 => vec![workers.with("template.spec.infrastructureRef.name", "no").deployment],
            1 => vec![workers.launching("iamInstanceProfile", "no").template],
            _ => Draft { command: "exit 1".into(), ..good }.manifests(),
        });
        self.pen.time += SignedDuration::from_secs(self.pen.random.random_range(0..900));
        if self.pen.random.random() {
            self.remake();
        }
    }

    fn commit(&mut self, manifests: &[Manifest]) {
        self.pen.commit(&mut self.applied, manifests);
    }
}
