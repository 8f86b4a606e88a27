//! The switches that count only while a cluster is made.
//!
//! EKS does not report them reliably, so the record keeps what was asked for.

use super::{Cluster, Settings, WantedSettings};
use crate::{Field, Planner};

impl WantedSettings {
    /// Notes what a new cluster is made with. Each switch is on by default.
    pub(super) fn note_bootstrap(&self, cx: &mut Planner<Cluster>) {
        for switch in [&self.bootstrap_addons, &self.creator_is_admin] {
            let is_on = switch.value.unwrap_or(true);
            cx.memory.set.remove(&note(switch, !is_on));
            cx.memory.set.insert(note(switch, is_on));
        }
    }
}

impl Settings {
    /// Reports a switch that is not as the cluster was made, or that cannot be checked.
    pub(super) fn check_bootstrap(&self, wanted: &WantedSettings, cx: &mut Planner<Cluster>) {
        for (switch, reported) in [
            (&wanted.bootstrap_addons, self.bootstrap_addons),
            (&wanted.creator_is_admin, self.creator_is_admin),
        ] {
            let noted =
                [true, false].into_iter().find(|it| cx.memory.set.contains(&note(switch, *it)));
            match reported.or(noted) {
                Some(was) => cx.immutable(switch, Some(&was)),
                None if switch.value.is_some() => cx.warn(format!(
                    "{} counts only at creation, and EKS does not say what it was",
                    switch.path
                )),
                None => {}
            }
        }
    }
}

fn note(switch: &Field<Option<bool>>, is_on: bool) -> String {
    format!("{}={is_on}", switch.path)
}
