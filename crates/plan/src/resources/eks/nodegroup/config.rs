//! The settings of a node group that change without replacing nodes.

use std::collections::BTreeMap;

use super::{Nodegroup, NodegroupAction};
use crate::{Change, Field, Planner, Step, Tags};

/// How many nodes there are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sizes {
    /// The fewest.
    pub min: Option<i64>,
    /// The number to run.
    pub desired: Option<i64>,
    /// The most.
    pub max: Option<i64>,
}

/// How many nodes an update may take away at once: one of the two.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Unavailable {
    /// As a count.
    pub count: Option<i64>,
    /// As a percentage.
    pub percentage: Option<i64>,
}

/// Taints. A node holds one for each key and effect, so their values are kept by `key:EFFECT`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Taints(BTreeMap<String, String>);

impl Taints {
    /// Adds a taint, and returns the value that it replaces. One without a value has an empty one.
    pub fn insert(&mut self, key: &str, value: &str, effect: &str) -> Option<String> {
        self.0.insert(format!("{key}:{effect}"), value.into())
    }

    /// The key, value and effect of each.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<&str>, &str)> {
        self.0.iter().filter_map(|(slot, value)| {
            let (key, effect) = slot.rsplit_once(':')?;
            Some((key, Some(value.as_str()).filter(|it| !it.is_empty()), effect))
        })
    }
}

/// The settings that a node group has, or that a call gives it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Config {
    /// How many nodes there are.
    pub sizes: Sizes,
    /// How many an update may take away at once.
    pub unavailable: Unavailable,
    /// The labels on each node.
    pub labels: Tags,
    /// The taints on each node.
    pub taints: Taints,
    /// Whether EKS replaces unhealthy nodes.
    pub repair: Option<bool>,
}

/// The settings that a node group should have.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WantedConfig {
    /// The fewest nodes.
    pub min_size: Field<Option<i64>>,
    /// The number to run. Where the terms ignore it, it is only the number to begin with.
    pub desired_size: Field<Option<i64>>,
    /// The most nodes.
    pub max_size: Field<Option<i64>>,
    /// How many an update may take away at once.
    pub max_unavailable: Field<Option<i64>>,
    /// The same, as a percentage.
    pub max_unavailable_percentage: Field<Option<i64>>,
    /// The labels on each node.
    pub labels: Field<Tags>,
    /// The taints on each node.
    pub taints: Field<Taints>,
    /// Whether EKS replaces unhealthy nodes.
    pub repair: Field<Option<bool>>,
}

/// A change to a node group's settings.
#[derive(Clone, Debug, PartialEq)]
pub struct ConfigEdit {
    /// What to add or change.
    pub set: Config,
    /// The labels to remove.
    pub unlabel: Vec<String>,
    /// The taints to remove.
    pub untaint: Taints,
}

impl Sizes {
    /// EKS wants all three numbers for a new node group, or none.
    fn completed(self) -> Self {
        if self == Self::default() {
            return self;
        }
        let desired = self.bounded(self.desired.or(self.min).unwrap_or(1));
        Self {
            min: self.min.or(Some(desired.min(1))),
            desired: Some(desired),
            max: self.max.or(Some(desired.max(1))),
        }
    }

    fn bounded(self, desired: i64) -> i64 {
        desired.max(self.min.unwrap_or(desired)).min(self.max.unwrap_or(i64::MAX))
    }
}

impl Config {
    pub(super) fn initial(
        wanted: &WantedConfig,
        cx: &mut Planner<Nodegroup>,
        changes: &mut Vec<Change>,
    ) -> Self {
        let sizes = Sizes {
            min: cx.initial(&wanted.min_size, changes),
            desired: cx.initial(&wanted.desired_size, changes),
            max: cx.initial(&wanted.max_size, changes),
        };
        Self {
            sizes: sizes.completed(),
            unavailable: Unavailable {
                count: cx.initial(&wanted.max_unavailable, changes),
                percentage: cx.initial(&wanted.max_unavailable_percentage, changes),
            },
            labels: cx.initial_keys(&wanted.labels, changes),
            taints: Taints(cx.initial_keys(&wanted.taint_values(), changes)),
            repair: cx.initial_droppable(&wanted.repair, changes),
        }
    }

    /// The step that brings these settings into line, if any differs.
    pub(super) fn update(
        &self,
        wanted: &WantedConfig,
        cx: &mut Planner<Nodegroup>,
    ) -> Option<Step<NodegroupAction>> {
        let mut changes = Vec::new();
        let sizes = self.resize(wanted, cx, &mut changes);
        let Unavailable { count, percentage } = &self.unavailable;
        let unavailable = Unavailable {
            count: cx.changed(&wanted.max_unavailable, count.as_ref(), &mut changes),
            percentage: (cx).changed(
                &wanted.max_unavailable_percentage,
                percentage.as_ref(),
                &mut changes,
            ),
        };
        let is_repaired = self.repair.unwrap_or_default();
        let repair = cx.changed_or_reset(&wanted.repair, &is_repaired, false, &mut changes);
        let labels = cx.changed_keys(&wanted.labels, &self.labels);
        let taints = cx.changed_keys(&wanted.taint_values(), &self.taints.0);
        changes.extend([labels.setting, labels.removing, taints.setting, taints.removing].concat());

        let mut untaint = self.taints.clone();
        untaint.0.retain(|slot, _| taints.remove.contains(slot));
        let set = Self {
            sizes,
            unavailable,
            labels: labels.set.into(),
            taints: Taints(taints.set),
            repair,
        };
        let edit = Box::new(ConfigEdit { set, unlabel: labels.remove, untaint });
        (!changes.is_empty()).then(|| {
            Step::new(format!("update {}", cx.id), NodegroupAction::Configure(edit), changes)
        })
    }

    /// A count that others manage stands, unless the new bounds leave it outside.
    fn resize(
        &self,
        wanted: &WantedConfig,
        cx: &Planner<Nodegroup>,
        changes: &mut Vec<Change>,
    ) -> Sizes {
        let mut sizes = Sizes {
            min: cx.changed(&wanted.min_size, self.sizes.min.as_ref(), changes),
            desired: cx.changed(&wanted.desired_size, self.sizes.desired.as_ref(), changes),
            max: cx.changed(&wanted.max_size, self.sizes.max.as_ref(), changes),
        };
        if let Some(running) = self.sizes.desired.filter(|_| sizes.desired.is_none())
            && sizes.bounded(running) != running
        {
            sizes.desired = Some(sizes.bounded(running));
            changes.push(Change::new(wanted.desired_size.path, running, sizes.desired));
        }
        sizes
    }

    /// Makes a change to a predicted node group.
    pub(super) fn apply(&mut self, ConfigEdit { set, unlabel, untaint }: ConfigEdit) {
        self.sizes = Sizes {
            min: set.sizes.min.or(self.sizes.min),
            desired: set.sizes.desired.or(self.sizes.desired),
            max: set.sizes.max.or(self.sizes.max),
        };
        if set.unavailable != Unavailable::default() {
            self.unavailable = set.unavailable;
        }
        self.repair = set.repair.or(self.repair);
        self.labels.retain(|key, _| !unlabel.contains(key));
        self.labels.extend(set.labels);
        self.taints.0.retain(|slot, _| !untaint.0.contains_key(slot));
        self.taints.0.extend(set.taints.0);
    }
}

impl WantedConfig {
    fn taint_values(&self) -> Field<BTreeMap<String, String>> {
        self.taints.with(self.taints.value.0.clone())
    }
}

#[cfg(test)]
mod tests {
    use proptest::option::of;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_new_node_group_gets_three_sizes_in_order_and_keeps_its_bounds(
            min in of(0..5_i64), desired in of(0..12_i64), max in of(5..9_i64),
        ) {
            let given = Sizes { min, desired, max };
            prop_assume!(given != Sizes::default());
            let sizes = given.completed();
            prop_assert!(Some(0) <= sizes.min && sizes.min <= sizes.desired);
            prop_assert!(sizes.desired <= sizes.max && Some(1) <= sizes.max);
            prop_assert_eq!((min.or(sizes.min), max.or(sizes.max)), (sizes.min, sizes.max));
        }
    }
}
