//! The edits of a story of EKS Anywhere.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use kedge_api::ObjectKey;
use rand::RngExt;

use super::draft::{CLUSTER, Draft, FIRST};
use crate::manifests::Manifest;
use crate::story::{Edit, Pen, Story};

const CPUS: [u64; 3] = [2, 4, 8];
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
    // In turn, so that a few seeds have every layout.
    let layouts = [(1, Some(3)), (3, None), (1, None), (1, Some(1))];
    let (api_servers, etcd) = layouts[(seed / 16) as usize % layouts.len()];
    let draft = Draft {
        minor: FIRST,
        api_servers,
        etcd,
        workers: 1,
        has_spare: pen.random.random_ratio(1, 4),
        label: pen.random.random_ratio(1, 2).then_some("red"),
        control_plane_cpus: CPUS[0],
        worker_cpus: CPUS[0],
        spoiled: None,
        heals_all: false,
    };
    Author { drops: pen.random.random(), pen, draft, applied: BTreeMap::new() }.write()
}

impl Author {
    fn write(mut self) -> Story {
        self.commit();
        // Most edits are for a cluster that is up, and the rest for one on its way.
        self.pen.time += SignedDuration::from_mins(self.pen.random.random_range(3..20));
        // Every story replaces members of etcd, which the other edits may run into.
        self.draft.minor += 1;
        for _ in 0..self.pen.random.random_range(1..4) {
            self.commit();
            self.pen.pause(600);
            self.edit();
        }
        // Mishaps can hit more workers than a health check allows to be replaced.
        self.draft.heals_all = true;
        self.commit();
        self.pen.conclude(self.draft, CLUSTER, self.applied.into_values().collect(), self.drops)
    }

    fn edit(&mut self) {
        let (draft, pen) = (&mut self.draft, &mut self.pen);
        match pen.random.random_range(0..10) {
            0 => draft.workers = 3 - draft.workers,
            1 if self.drops || draft.label.is_none() => {
                draft.label = pen.another(draft.label, &TEAMS);
            }
            2 if self.drops || !draft.has_spare => draft.has_spare = !draft.has_spare,
            3 => draft.api_servers = 4 - draft.api_servers,
            4 => draft.control_plane_cpus = pen.another(draft.control_plane_cpus, &CPUS),
            5 | 6 => self.spoil(),
            7 => self.misname(),
            8 if self.drops => self.delete(),
            _ => draft.worker_cpus = pen.another(draft.worker_cpus, &CPUS),
        }
    }

    /// Names a template that never boots, and takes that back.
    fn spoil(&mut self) {
        let configs = [Some("quay"), Some("quay-cp"), self.draft.etcd.map(|_| "quay-etcd")];
        self.draft.spoiled = self.pen.another(None, &configs);
        self.pen.bad_specs += 1;
        self.commit();
        self.pen.time += SignedDuration::from_secs(self.pen.random.random_range(0..1200));
        self.draft.spoiled = None;
    }

    /// Names a config that does not exist. The next draft takes that back.
    fn misname(&mut self) {
        let field = ["datacenterRef.name", "controlPlaneConfiguration.machineGroupRef.name"];
        let field = field[self.pen.random.random_range(0..field.len())];
        let cluster = self.draft.manifests().swap_remove(0).with(field, "no");
        self.pen.commit(&mut self.applied, &[cluster]);
        self.pen.bad_specs += 1;
        self.pen.pause(600);
    }

    /// Deletes the Cluster. The next draft has it again, before or after it has gone.
    fn delete(&mut self) {
        let cluster = self.draft.manifests().swap_remove(0);
        self.applied.remove(&cluster.key());
        self.pen.tell(Edit::Delete(cluster));
        self.pen.pause(400);
    }

    fn commit(&mut self) {
        self.pen.commit(&mut self.applied, &self.draft.manifests());
    }
}
