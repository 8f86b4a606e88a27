//! Looking at each of the engine's writes as it lands.

use std::ops::Range;
use std::sync::Arc;

use jiff::SignedDuration;
use kedge_api::{Object, ObjectKey};
use kedge_sandbox::Sandbox;

use super::Stage;
use super::process::Process;
use crate::bounds::{Bounds, Computer};

/// Says what is wrong with the sandbox's latest call, or with the world just after it.
type Auditor = Arc<dyn Fn(&Sandbox) -> Option<String> + Send + Sync>;

/// Who looks, and what they have found.
#[derive(Clone, Default)]
pub(super) struct Audit {
    auditor: Option<Auditor>,
    /// The cluster whose machines are counted.
    cluster: Option<String>,
    pub bounds: Bounds,
    objections: Vec<String>,
    /// How many hazards there were when a Cluster was deleted, until it has a new control plane.
    before_deletion: Option<usize>,
    /// The places of those that came with a deletion.
    excused: Vec<Range<usize>>,
}

impl Process {
    /// Lets a write reach the sandbox, and looks at what it does.
    pub fn audit_call<T>(&self, sandbox: &Sandbox, call: impl FnOnce() -> T) -> T {
        let audit = &mut self.state().audit;
        let computers = || audit.cluster.as_ref().map(|it| Computer::all(sandbox, it));
        let (before, reply, after) = (computers(), call(), computers());
        if let Some((before, after)) = before.zip(after) {
            audit.objections.extend(audit.bounds.called(&before, &after, self.clock.now()));
        }
        audit.objections.extend(audit.auditor.as_ref().and_then(|auditor| auditor(sandbox)));
        reply
    }

    /// Whether the writes to this object are looked at.
    pub fn audits(&self, key: &ObjectKey) -> bool {
        key.kind == "Machine" && self.state().audit.cluster.is_some()
    }

    /// Looks at an object that has just been created.
    pub fn audit_creation(&self, key: &ObjectKey, sandbox: &Sandbox) {
        let audit = &mut self.state().audit;
        if let Some(first) = audit.before_deletion.take_if(|_| key.kind == "KubeadmControlPlane") {
            audit.excused.push(first..sandbox.hazards().len());
        }
        if let Some(cluster) = audit.cluster.as_ref().filter(|_| key.kind == "Machine") {
            let all = Computer::all(sandbox, cluster);
            audit.objections.extend(audit.bounds.created(&key.name, &all, self.clock.now()));
        }
    }

    /// Looks at what another write has left of an object.
    pub fn audit_write(&self, key: &ObjectKey, stored: Option<&Object>) {
        if self.audits(key) {
            self.state().audit.bounds.written(&key.name, stored, self.clock.now());
        }
    }
}

impl Stage {
    /// Has each of the engine's writes to the cloud looked at as it lands.
    pub(crate) fn audit(
        &self,
        auditor: impl Fn(&Sandbox) -> Option<String> + Send + Sync + 'static,
    ) {
        self.process.state().audit.auditor = Some(Arc::new(auditor));
    }

    /// Has the machines of this cluster, which must have none yet, counted at each of the engine's
    /// writes. It [objects](Self::objections) where a group leaves the bounds of its manifest, or a
    /// Machine is launched twice.
    pub fn count_machines(&self, cluster: &str) {
        self.process.state().audit.cluster = Some(cluster.into());
    }

    /// Says that somebody else is about to put this instance out of service, and how long its Node
    /// will go on saying that it is ready.
    pub(crate) fn excuse_loss_of(&self, instance: &str, unseen_for: SignedDuration) {
        let shows_at = self.now() + unseen_for;
        let audit = &mut self.process.state().audit;
        let all = audit.cluster.iter().flat_map(|it| Computer::all(&self.sandbox, it));
        all.filter(|it| it.id == instance).for_each(|it| audit.bounds.lost(it, shows_at));
    }

    /// Looks at a deletion that the owners ask for.
    pub(super) fn audit_deletion(&self, key: &ObjectKey) {
        let audit = &mut self.process.state().audit;
        audit.bounds.deleted(key, self.now());
        if key.kind == "Cluster" {
            audit.before_deletion.get_or_insert(self.sandbox.hazards().len());
        }
    }

    /// The sandbox's hazards, but for switching off the machines of a deleted cluster. `is_gone`
    /// says that the latest deletion was not taken back.
    pub(crate) fn hazards(&self, is_gone: bool) -> Vec<String> {
        let audit = &self.process.state().audit;
        let last = audit.before_deletion.filter(|_| is_gone).map(|first| first..usize::MAX);
        let is_excused = |place| audit.excused.iter().chain(&last).any(|it| it.contains(&place));
        let hazards = self.sandbox.hazards().into_iter().enumerate();
        let hazards = hazards.filter(|(at, it)| !(is_excused(*at) && it.contains("powering off")));
        hazards.map(|(_, hazard)| hazard).collect()
    }

    /// What has been found wrong with the engine's writes.
    pub fn objections(&self) -> Vec<String> {
        self.process.state().audit.objections.clone()
    }
}
