//! The bounds on a group's machines, checked at each change with none of Kedge's code or status.

mod limits;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use kedge_api::{Object, ObjectKey, annotations};
use kedge_sandbox::{Node, Sandbox};

use self::limits::Limits;

/// How old the specs and the Nodes may be that a choice rests on.
const LAG: SignedDuration = SignedDuration::from_secs(15);

/// The instance of a Machine.
#[derive(Clone, Debug)]
pub(crate) struct Computer {
    pub id: String,
    /// The Machine's name.
    pub machine: String,
    pub is_live: bool,
    /// Since when its Node has been ready, if it is live and the Node is not cordoned.
    pub serving_since: Option<Timestamp>,
}

impl Computer {
    fn is_serving(&self) -> bool {
        self.serving_since.is_some()
    }

    /// All that were ever launched.
    pub fn all(sandbox: &Sandbox, cluster: &str) -> Vec<Self> {
        let mut nodes = sandbox.inside(cluster).nodes();
        nodes.retain(|it| it.is_ready && !it.is_cordoned);
        let of = |it: kedge_sandbox::Instance| {
            let node = nodes.iter().find(|node| Some(&node.name) == it.node.as_ref());
            Some(Self {
                machine: it.tags.get("MachineName")?.rsplit('/').next()?.into(),
                is_live: it.is_live(),
                serving_since: node.filter(|_| it.is_live()).map(ready_since),
                id: it.id,
            })
        };
        sandbox.instances().into_iter().filter_map(of).collect()
    }
}

fn ready_since(node: &Node) -> Timestamp {
    let mut conditions = node.object["status"]["conditions"].as_array().into_iter().flatten();
    let ready = conditions.find(|it| it["type"] == "Ready");
    ready.and_then(|it| it["lastTransitionTime"].as_str()?.parse().ok()).unwrap_or_default()
}

/// The latest Machine of one name.
#[derive(Clone, Default)]
struct Machine {
    is_stored: bool,
    has_had_instance: bool,
    /// When it was chosen to go.
    left_at: Option<Timestamp>,
}

/// Follows the MachineDeployments and MachineSets that are applied. A Machine is in the group
/// whose name its own begins with.
#[derive(Clone, Default)]
pub(crate) struct Bounds {
    /// Each group's limits, with the time from which they held.
    groups: BTreeMap<String, Vec<(Timestamp, Limits)>>,
    machines: BTreeMap<String, Machine>,
    /// The serving computers that somebody else has put out of service, and when their Nodes show it.
    losses: Vec<(Timestamp, Computer)>,
    /// When Kedge last took a Node that it knew to serve.
    taken_at: Option<Timestamp>,
}

impl Bounds {
    pub fn applied(&mut self, manifest: &Object, now: Timestamp) {
        if let Some(limits) = Limits::of(manifest) {
            self.groups.entry(manifest.metadata.name.clone()).or_default().push((now, limits));
        }
    }

    /// A group that is deleted, alone or with its Cluster, need keep no machine.
    pub fn deleted(&mut self, key: &ObjectKey, now: Timestamp) {
        let is_group = ["MachineDeployment", "MachineSet"].contains(&key.kind.as_str());
        for (name, history) in &mut self.groups {
            if key.kind == "Cluster" || (is_group && key.name == *name) {
                history.extend(history.last().map(|(_, it)| (now, Limits { floor: 0, ..*it })));
            }
        }
    }

    pub fn store_lost(&mut self) {
        self.machines.values_mut().for_each(|it| it.is_stored = false);
    }

    pub fn lost(&mut self, computer: Computer, shows_at: Timestamp) {
        self.losses.extend(computer.is_serving().then_some((shows_at, computer)));
    }

    /// Objects if a Machine was made that there was no room for.
    pub fn created(&mut self, name: &str, all: &[Computer], now: Timestamp) -> Option<String> {
        // One that is made for a computer from before the store was lost adds nothing.
        let has_had_instance = all.iter().any(|it| it.machine == name && it.is_live);
        let machine = Machine { is_stored: true, has_had_instance, left_at: None };
        self.machines.insert(name.into(), machine);
        let group = self.group_of(name).filter(|_| !has_had_instance)?;
        let (count, ceiling) = (self.stored(group), self.widest(group, now).ceiling);
        (count > ceiling).then(|| format!("{name} makes {count} Machines of {ceiling} at {now}"))
    }

    /// Takes note of what a write has left of a Machine.
    pub fn written(&mut self, name: &str, stored: Option<&Object>, now: Timestamp) {
        let machine = self.machines.entry(name.into()).or_default();
        machine.is_stored = stored.is_some();
        if stored
            .is_some_and(|it| it.is_deleting() || it.annotation(annotations::DISMISSED).is_some())
        {
            machine.left_at.get_or_insert(now);
        }
    }

    /// Objects to what one of Kedge's calls has done.
    pub fn called(
        &mut self,
        before: &[Computer],
        after: &[Computer],
        now: Timestamp,
    ) -> Vec<String> {
        let mut objections = Vec::new();
        for computer in after {
            objections.extend(match before.iter().find(|it| it.id == computer.id) {
                None => self.launched(&computer.machine, after, now),
                Some(was) if !computer.is_serving() => self.taken(was, after, now),
                Some(_) => None,
            });
        }
        objections
    }

    fn launched(&mut self, name: &str, all: &[Computer], now: Timestamp) -> Option<String> {
        let machine = self.machines.entry(name.into()).or_default();
        if std::mem::replace(&mut machine.has_had_instance, true) {
            return Some(format!("{name} was launched again at {now}"));
        }
        let group = self.group_of(name)?;
        let count = all.iter().filter(|it| it.is_live && is_in(&it.machine, group)).count();
        // Machines that there was room for when they were made may outlast a scale-down.
        let ceiling = self.widest(group, now).ceiling.max(self.stored(group));
        (count > ceiling).then(|| format!("{name} makes {count} instances of {ceiling} at {now}"))
    }

    /// A Machine that has been chosen to go is not called back, so what happens after that choice
    /// does not count against it.
    fn taken(&mut self, was: &Computer, all: &[Computer], now: Timestamp) -> Option<String> {
        let (name, since) = (&was.machine, was.serving_since?);
        let chosen_at = self.machines.get(name).and_then(|it| it.left_at).unwrap_or(now);
        // It was still booting, for all that could be known, and no other has gone in its favour.
        if since >= chosen_at - LAG && self.taken_at.is_none_or(|at| at < since) {
            return None;
        }
        self.taken_at = Some(now);
        let group = self.group_of(name)?;
        let lost = self.losses.iter().filter(|(time, _)| *time >= chosen_at - LAG).map(|it| &it.1);
        let serving =
            all.iter().chain(lost).filter(|it| it.is_serving() && is_in(&it.machine, group));
        let (count, floor) = (serving.count(), self.widest(group, chosen_at).floor);
        (count < floor).then(|| format!("{name} leaves {count} Nodes of {floor} at {now}"))
    }

    fn group_of(&self, machine: &str) -> Option<&str> {
        self.groups.keys().map(String::as_str).find(|group| is_in(machine, group))
    }

    fn stored(&self, group: &str) -> usize {
        self.machines.iter().filter(|(name, it)| it.is_stored && is_in(name, group)).count()
    }

    /// All that any spec allows which has held since just before this time.
    fn widest(&self, group: &str, since: Timestamp) -> Limits {
        let history = &self.groups[group];
        let first = history.iter().rposition(|(time, _)| *time < since - LAG).unwrap_or(0);
        history[first..].iter().fold(history[first].1, |widest, (_, it)| Limits {
            ceiling: widest.ceiling.max(it.ceiling),
            floor: widest.floor.min(it.floor),
        })
    }
}

/// Whether a Machine is in the group of this name.
pub(crate) fn is_in(machine: &str, group: &str) -> bool {
    machine.strip_prefix(group).is_some_and(|rest| rest.starts_with('-'))
}
