//! Changing a cluster's settings, one kind of update at a time.

use serde::Serialize;

use super::settings::{Difference, Topic};
use super::{Cluster, ClusterAction, Logs, Settings, WantedSettings};
use crate::resources::iam::Role;
use crate::{Arn, Field, Pending, Planner, Step};

/// A cluster moves through these only forwards, and one at a time.
const AUTHENTICATION_MODES: [&str; 3] = ["CONFIG_MAP", "API_AND_CONFIG_MAP", "API"];

impl Cluster {
    /// A log that the spec turned on, and has dropped, is turned off. Others are left alone.
    pub(super) fn configure_logs(&self, wanted: &Field<Logs>, cx: &mut Planner<Self>) {
        let mut observed: Logs = wanted.value.keys().map(|log| (log.clone(), false)).collect();
        observed.extend(self.logs.iter().map(|log| (log.clone(), true)));
        let edit = cx.changed_keys(wanted, &observed);
        let mut logs = edit.set;
        logs.extend(edit.remove.into_iter().map(|log| (log, false)));
        if !logs.is_empty() {
            // EKS does not promise to keep a log that the call leaves out.
            for log in self.logs.iter() {
                logs.entry(log.clone()).or_insert(true);
            }
            let what = format!("change the logging of {}", cx.id);
            let changes = [edit.setting, edit.removing].concat();
            cx.update_in_turn(&self.life, Step::new(what, ClusterAction::Log(logs), changes));
        }
    }

    pub(super) fn configure(&self, wanted: WantedSettings, cx: &mut Planner<Self>) {
        let wanted = self.attainable(wanted, cx);
        let differences = self.settings.differences(&wanted, cx);
        let needs_access_entries = self.settings.authentication.as_deref() == Some("CONFIG_MAP")
            && differences.iter().any(|it| it.topic == Topic::Authentication);
        for difference in differences {
            // These grant access through access entries, so the authentication mode goes first.
            if needs_access_entries && matches!(difference.topic, Topic::AutoMode | Topic::Remote) {
                continue;
            }
            if let Some(step) = cx.or_wait(self.step(difference, &wanted, cx)) {
                cx.update_in_turn(&self.life, step);
            }
        }
    }

    /// What one update of each topic can reach from here. Reports what none ever can.
    fn attainable(&self, mut wanted: WantedSettings, cx: &mut Planner<Self>) -> WantedSettings {
        let has = &self.settings;
        let rank = |mode: &Option<String>| {
            AUTHENTICATION_MODES.iter().position(|it| Some(*it) == mode.as_deref())
        };
        match rank(&has.authentication).zip(rank(&wanted.authentication.value)) {
            Some((from, to)) if to < from => {
                fix(&mut wanted.authentication, &has.authentication, cx);
            }
            Some((from, to)) if to > from => {
                wanted.authentication.value = Some(AUTHENTICATION_MODES[from + 1].into());
            }
            _ => {}
        }

        // Only KMS knows which key an alias stands for.
        let is_alias = |key: &Option<String>| key.as_ref().map(|key| key.contains(":alias/"));
        match is_alias(&has.key) {
            None => {}
            sort if sort == is_alias(&wanted.key.value) => fix(&mut wanted.key, &has.key, cx),
            _ => {
                if wanted.key.value.take().is_some() {
                    let (path, key) = (wanted.key.path, has.key.as_deref().unwrap_or_default());
                    cx.warn(format!("{path} is taken to mean {key}, which cannot be changed"));
                }
            }
        }

        if wanted.public_access.value.or(has.public_access) == Some(false) {
            moot(&mut wanted.public_cidrs, &has.public_cidrs, "the public endpoint", cx);
        }
        if wanted.auto_compute.value.or(has.auto_compute) != Some(true) {
            moot(&mut wanted.node_pools, &has.node_pools, "Auto Mode", cx);
            moot(&mut wanted.node_role, &has.node_role, "Auto Mode", cx);
        } else if has.node_role.is_some() {
            fix(&mut wanted.node_role, &has.node_role, cx);
        }
        wanted
    }

    /// The update for a difference, with the unchanged settings that EKS wants along with it.
    fn step(
        &self,
        Difference { topic, mut settings, changes }: Difference,
        wanted: &WantedSettings,
        cx: &Planner<Self>,
    ) -> Pending<Step<ClusterAction>> {
        let mut after = self.settings.clone();
        after.overlay(settings.clone());
        match topic {
            Topic::Placement => {
                (settings.subnets, settings.security_groups) =
                    (after.subnets, after.security_groups);
            }
            Topic::Endpoint => {
                (settings.public_access, settings.private_access) =
                    (after.public_access, after.private_access);
                // Left out, the ranges could fall back to the whole internet.
                settings.public_cidrs = (after.public_cidrs)
                    .filter(|cidrs| !cidrs.is_empty() && after.public_access == Some(true));
            }
            Topic::Components => {
                if settings.min_node_port.or(settings.max_node_port).is_some() {
                    (settings.min_node_port, settings.max_node_port) =
                        (after.min_node_port, after.max_node_port);
                }
                if settings.scoring.is_some() || settings.scoring_weights.is_some() {
                    (settings.scoring, settings.scoring_weights) =
                        (after.scoring, after.scoring_weights);
                }
            }
            Topic::AutoMode => {
                await_node_role(&wanted.node_role, cx)?;
                let is_on = after.auto_compute == Some(true);
                settings = Settings {
                    auto_compute: Some(is_on),
                    auto_load_balancing: after.auto_load_balancing.or(Some(false)),
                    auto_storage: after.auto_storage.or(Some(false)),
                    node_pools: after.node_pools.filter(|_| is_on),
                    node_role: after.node_role.filter(|_| is_on),
                    ..Settings::default()
                };
            }
            _ => {}
        }
        let action = match settings.key {
            Some(key) => ClusterAction::Encrypt(key),
            None => ClusterAction::Configure(Box::new(settings)),
        };
        Ok(Step::new(format!("change the {} of {}", topic.noun(), cx.id), action, changes))
    }
}

/// Waits for the role of Auto Mode's nodes, if one is named.
pub(super) fn await_node_role(role: &Field<Option<Arn>>, cx: &Planner<Cluster>) -> Pending<()> {
    let link = role.value.as_ref().map(|arn| role.with(Ok(Role::link(arn))));
    link.map_or(Ok(()), |link| cx.role(&link, None).map(drop))
}

/// Takes a field out of the comparison, since it can no longer change.
fn fix<T: Clone + PartialEq + Serialize>(
    field: &mut Field<Option<T>>,
    observed: &Option<T>,
    cx: &mut Planner<Cluster>,
) {
    cx.immutable(field, observed.as_ref());
    field.value = None;
}

/// Takes a field out of the comparison, since it belongs to a feature that is off.
fn moot<T: PartialEq>(
    field: &mut Field<Option<T>>,
    observed: &Option<T>,
    feature: &str,
    cx: &mut Planner<Cluster>,
) {
    if field.value.take().is_some_and(|wanted| Some(&wanted) != observed.as_ref()) {
        cx.warn(format!("{} has no effect while {feature} is off", field.path));
    }
}
