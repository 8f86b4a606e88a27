//! Which version a group may go to: the next minor at most, and never back.

use super::Council;
use crate::resources::machine::{Group, Survivor};
use crate::resources::workload::Node;
use crate::{Cause, Code, Minor, Pending};

/// How many minor versions a kubelet may be behind the API server.
const SKEW: u16 = 3;

impl Council {
    /// Waits unless new machines may have this version. One that never worked holds no data of its
    /// version, so an upgrade that failed at once can be taken back.
    pub fn admits(&self, version: &str, nodes: &[Node]) -> Pending<()> {
        let Some(goal) = Minor::parse(version) else { return Ok(()) };
        let running = self.seats.iter().filter(|it| it.has_served);
        let running = running.filter_map(|it| Some((Minor::parse(it.version.as_ref()?)?, it)));
        if let Some((found, seat)) = running.clone().find(|(it, _)| *it > goal) {
            return Err(newer(&format!("Machine {}", seat.name), &found.to_string(), version));
        }
        let Some(oldest) = running.map(|(it, _)| it).min().filter(|it| *it < goal) else {
            return Ok(());
        };
        if goal > oldest.next() {
            let message = format!(
                "kubeadm goes one minor version at a time, and {oldest} cannot become {goal}"
            );
            let fix = format!("go to {} first, with an image of that version", oldest.next());
            return Err(Code::InvalidSpec.because(message).fix(fix));
        }
        let kubelets = nodes.iter().filter_map(|it| Some((Minor::parse(&it.kubelet_version)?, it)));
        match kubelets.min_by_key(|(it, _)| *it) {
            Some((behind, Node { name, .. })) if behind < goal && behind.distance(goal) > SKEW => {
                let message = format!(
                    "Node {name} runs {behind}, which is too old for a control plane at {goal}"
                );
                Err(Code::InvalidSpec.because(message).fix("upgrade the workers first"))
            }
            _ => Ok(()),
        }
    }
}

impl Group {
    /// Waits if a computer that has no Machine is newer than the spec. The store is then older
    /// than the cluster.
    pub fn none_newer(&self, survivors: &[Survivor], version: &str) -> Pending<()> {
        let lost = survivors
            .iter()
            .filter(|it| self.machines.iter().all(|own| own.metadata.name != it.name));
        let mut versions = lost.filter_map(|it| Some((&it.name, it.version.as_ref()?)));
        match versions.find(|(_, found)| numbers(found) > numbers(version)) {
            Some((name, found)) => Err(newer(&format!("the computer {name}"), found, version)),
            None => Ok(()),
        }
    }
}

fn newer(what: &str, found: &str, wanted: &str) -> Cause {
    Code::NewerFound
        .because(format!(
            "{what} runs {found}, which is newer than {wanted}, so no machine is made or deleted"
        ))
        .fix(format!("apply the manifests that the cluster was last given, at {found}"))
}

/// Major, minor and patch, without what a distribution adds.
pub(super) fn numbers(version: &str) -> Vec<u32> {
    let parts = version.trim_start_matches('v').split(['.', '-', '+']);
    parts.take(3).map_while(|it| it.parse().ok()).collect()
}
