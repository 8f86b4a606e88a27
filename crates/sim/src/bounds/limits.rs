//! What a manifest allows its group.

use kedge_api::Object;
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Limits {
    /// The most machines.
    pub ceiling: usize,
    /// The fewest Nodes that Kedge leaves in service.
    pub floor: usize,
}

impl Limits {
    /// `None` if it is not of a group, or does not say how large that is.
    pub fn of(manifest: &Object) -> Option<Self> {
        let replicas = usize::try_from(manifest.spec()["replicas"].as_u64()?).ok()?;
        let roll = &manifest.spec()["rollout"]["strategy"]["rollingUpdate"];
        let hundredths = |it: &Value| match it.as_str() {
            Some(text) => Some(text.strip_suffix('%')?.parse::<usize>().ok()? * replicas),
            None => usize::try_from(it.as_u64()? * 100).ok(),
        };
        let surge = hundredths(&roll["maxSurge"]).map_or(1, |it| it.div_ceil(100));
        let unavailable = hundredths(&roll["maxUnavailable"]).map_or(0, |it| it / 100);
        let (surge, unavailable) = match (manifest.kind.as_str(), surge, unavailable) {
            ("MachineSet", ..) => (0, 0),
            ("MachineDeployment", 0, 0) => (0, 1),
            ("MachineDeployment", ..) => (surge, unavailable),
            _ => return None,
        };
        Some(Self { ceiling: replicas + surge, floor: replicas.saturating_sub(unavailable) })
    }
}
